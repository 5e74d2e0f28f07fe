"""What the player does to a world and takes from it, with no window: tools, warnings, skips and tables."""

import csv
import io

import numpy as np
import pytest

from game.ecosystem import interventions, tables, world_file
from game.ecosystem.evolution.traits import TRAIT_KEYS
from game.ecosystem.genes.genome import GENES
from game.ecosystem.life_stories import DeathWatch
from game.ecosystem.prospects import release_warnings
from game.ecosystem.skipping import Skip
from oe.core.errors import InputError
from oe.habitat.conditions import AIRS, EARTH
from scenarios.bodies import CATALOGUE
from scenarios.worlds import MEADOW, REEF, empty_world, job_queue, split_off, world_of


def test_the_fed_and_the_protected_outlive_a_famine():
    world = world_of(("strider", 3), forage=0)
    world.animals["sugar"] = world.animals["fat"] = 0
    world.animals["wasted"] = 0.9 * world.animals["flesh_capacity"]
    interventions.feed(world, np.array([1]))
    interventions.protect(world, np.array([2]))
    world.advance(40)
    assert world.living["id"].tolist()[:2] == [1, 2] and world.records.deaths()["starved"] == 1
    with pytest.raises(InputError, match="protected"):
        interventions.cull(world, np.array([2]))
    interventions.protect(world, np.array([1, 2]), on=False)
    interventions.cull(world, np.array([2]))
    assert world.records.deaths()["culled"] == 1 and world.animals["meat"][world.row_of(2)] > 0
    assert world.records.events[-2].text == "You stopped protecting 1 of Strider."


def test_a_breeder_culls_the_bottom_share_of_animals_or_the_top_share_of_plants():
    world = world_of(("strider", 20), ("tree", 10), variation=1)
    necks, heights = np.sort(world.animals["genes"][:, GENES.index("neck")]), np.sort(world.plants["genes"][:, 0])
    interventions.cull_share(world, 0, TRAIT_KEYS.index("neck"), 0.25, highest=False)
    interventions.cull_share(world, 1, TRAIT_KEYS.index("height"), 0.3, highest=True)
    assert np.array_equal(np.sort(world.living["genes"][:, GENES.index("neck")]), necks[5:])
    assert np.array_equal(np.sort(world.plants["genes"][:, 0]), heights[:7])


def test_an_eruption_burns_those_carried_to_the_vent_and_is_saved():
    world = world_of(("strider", 6), ("tree", 3))
    vent = interventions.nearest_vent(world, np.array((30, -80)))
    world.release(CATALOGUE.creature("tree"), 2, vent[0] + 35, vent[1])
    interventions.carry(world, np.array([1, 2]), vent[0] - 35, vent[1])
    world.advance(1)
    interventions.irradiate(world, np.array([3]))
    interventions.erupt(world, vent, 60)
    interventions.set_water_level(world, 1.5)
    interventions.set_temperature(world, -5)
    world = world_file.unpack(world_file.pack(world), job_queue())
    assert world.living[["id", "irradiated"]].tolist() == [(3, True), (4, False), (5, False), (6, False)]
    assert (len(world.plants), world.records.deaths()["burnt"], world.pasture.ground.lava.max()) == (3, 2, 1)
    assert (world.setup.conditions.water_level, world.setup.conditions.air.temperature) == (1.5, -5)
    assert [event.kind for event in world.records.events[-5:]] == ["tool", "tool", "eruption", "tool", "climate"]
    assert world.records.events[-3].place == tuple(vent)


@pytest.mark.parametrize(
    ("name", "place", "air", "forage", "words"),
    [
        ("strider", MEADOW, EARTH.air, 0.5, []),
        ("fish", REEF, EARTH.air, 0.5, []),
        ("tree", MEADOW, EARTH.air, 0.5, []),
        ("strider", MEADOW, EARTH.air, 0, ["nothing to eat"]),
        ("raptor", MEADOW, EARTH.air, 0.5, ["nothing to eat"]),
        ("strider", MEADOW, EARTH.air.adjusted("o2", 0), 0.5, ["too little oxygen"]),
        ("strider", MEADOW, EARTH.air.adjusted("so2", 0.05), 0.5, ["poisoned"]),
        ("strider", MEADOW, EARTH.air.adjusted("temperature", -150), 0.5, ["freeze"]),
        ("tree", MEADOW, AIRS["vacuum"], 0.5, ["to grow"]),
    ],
)
def test_a_release_is_warned_of_what_it_lacks(name, place, air, forage, words):
    world = empty_world(forage=forage)
    world.set_conditions(EARTH.changed(air=air))
    world.release(CATALOGUE.creature(name), 2, *place)
    warnings = release_warnings(world)
    assert len(warnings) == len(words) and all(word in text for word, text in zip(words, warnings, strict=True))


def test_prey_and_bushes_count_as_food():
    world = world_of(("tree", 4), forage=0)
    for name in ("strider", "raptor"):
        world.release(CATALOGUE.creature(name), 2, *MEADOW)
        assert not release_warnings(world)


def test_a_watched_animal_leaves_one_record_even_if_its_carcass_is_gone():
    world = world_of(("strider", 2))
    watch = DeathWatch(world)
    assert not watch.watch(2)
    interventions.cull(world, np.array([2]))
    world.animals["meat"] = 0
    world.advance(1)
    assert world.row_of(2) is None
    assert [watch.watch(2), watch.watch(2)] == [True, False]
    assert [event.text[:20] for event in world.records.events if event.kind == "death"] == ["Strider 2 was culled"]


def test_a_skip_ends_at_its_generation_or_when_all_have_died():
    skip = Skip(world := world_of(("strider", 12)), 1)
    while not skip.is_over:
        skip.step()
    (outcome,) = skip.outcomes()
    assert 1 <= world.living["generation"].mean() < 1.2 and outcome[1:3] == (12, len(world.living))
    skip = Skip(world, 50)
    world.set_conditions(EARTH.changed(air=EARTH.air.adjusted("o2", 0)))
    while not skip.is_over:
        skip.step()
    assert skip.died_out and skip.outcomes()[0].commonest_death == "suffocated"


def test_tables_keep_names_as_text_and_the_tree_has_every_species(strider):
    world = world_of((strider.changed(name="=It's, a"), 6), ("tree", 2))
    for seconds, rows in ((10, [0, 1]), (20, [2])):
        world.advance(seconds)
        split_off(world, 0, world.animals["id"][rows], neck=1.5 + seconds / 100)
    world.advance(10)
    census, living, events = (
        list(csv.DictReader(io.StringIO(write(world).encode().decode("utf-8-sig"))))
        for write in (tables.census_csv, tables.living_csv, tables.events_csv)
    )
    assert {census[0]["name"], living[3]["name"], events[0]["name"]} == {"'=It's, a"}
    assert (len(census), len(living)) == (len(world.records.census), len(world.living) + 2)
    assert [living[0][key] for key in ("neck", "height")] == ["1.6", ""] and living[-1]["height"] == "1"
    names = ["'" + kind.name.replace("'", "''") + "'" for kind in world.registry.species]
    assert tables.newick(world) == "((({0}:10.0,{3}:10.0):20.0,{2}:30.0):10.0,{1}:40.0);\n".format(*names)
