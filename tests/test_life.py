"""The living crater with no window: feeding, fighting, breeding, growing and adapting."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ecosystem import components as c
from game.ecosystem import job_queue
from game.ecosystem.components import NODE_KINDS, TRANSFER_METHODS
from game.ecosystem.nearby import Focus
from game.ecosystem.reports import summary
from oe.blueprint import castes, edits
from oe.blueprint.parts import Eye, Transfer
from oe.geometry.frames import vec
from oe.habitat.conditions import AIRS, EARTH
from oe.physiology.fit import add_organ, connect_organs, stock_organ
from oe.physiology.species import other_sex
from scenarios import worlds
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.worlds import MEADOW, REEF, empty_world, minded, world_of


def births(world):
    return world.records.lineage[world.records.lineage["mother"] > 0]


def put(world, blueprint, east, north=0.0, caste=0):
    world.release(blueprint, 1, MEADOW[0] + east, MEADOW[1] + north, caste=caste)
    return len(world.animals) - 1


def test_a_grazer_fattens_on_turf_and_starves_without_it_and_its_ledger_balances():
    fed, hungry = (world_of(("strider", 1), forage=forage) for forage in (1, 0))
    before = fed.animals[0].copy()
    for world in (fed, hungry):
        world.advance(300)
    after = fed.animals[0]
    assert after["fat"] > 1.2 * before["fat"]
    stores = [row["sugar"] + row["fat"] - row["wasted"] + row["gut"].sum() for row in (before, after)]
    assert after["eaten"] - after["spent"] - after["excreted"] == pytest.approx(stores[1] - stores[0], rel=1e-6)
    assert hungry.records.deaths()["starved"] == 1


def test_each_eats_only_what_its_gut_and_its_reach_allow():
    world = world_of(("raptor", 1), forage=1)
    world.advance(30)
    assert world.animals["eaten"][0] == 0
    world = world_of(("tree", 4), ("strider", 3), forage=0)
    world.advance(60)
    assert world.animals["eaten"].any()  # fallen fruit
    assert world.plants["leaves"].min() == 1


def test_a_hunter_kills_its_prey_and_feeds_on_the_carcass():
    world = empty_world(forage=0)
    prey, hunter = put(world, minded("strider", ("rest", (), {})), 0), put(world, CATALOGUE.creature("raptor"), 6)
    world.advance(9)
    assert 0 < world.animals["health"][prey] < 1 or world.animals["death"][prey]
    world.advance(25)
    assert world.records.deaths()["killed"] == 1
    assert world.animals["eaten"][hunter] > 1e7


def test_a_grazer_flees_a_hunter_and_only_if_it_has_the_senses():
    moved = []
    for blind in (False, True):
        world, strider = empty_world(forage=0), CATALOGUE.creature("strider")
        strider = edits.delete(strider, of_kind(strider, Eye)[0].id) if blind else strider
        put(world, minded(strider, ("sight", (), {"of": "stranger"}), ("flee", (1,), {"hurry": 1.0})), 0)
        put(world, minded("raptor", ("rest", (), {})), 5)
        world.advance(6)
        moved.append(MEADOW[0] - world.animals["place"][0, 0])
    assert moved[0] > 4
    assert moved[1] == 0


def actions(blueprint, seconds, *others):
    world, seen = empty_world(forage=0), []
    for k, body in enumerate((blueprint, *others)):
        put(world, body, 2.2 * k)
    for _ in range(2 * seconds):
        world.advance(0.5)
        seen.append(NODE_KINDS[world.animals["action"][0]][0])
    return "".join(seen), world


def test_timers_conditions_and_priorities_pick_the_action():
    assert actions(minded("strider", ("every", (), {"seconds": 2}), ("wander", (1,), {})), 4)[0] == "rrwwwwrr"
    hungry = ("hunger", (), {})
    assert actions(minded("strider", hungry, ("after", (1,), {"seconds": 2}), ("wander", (2,), {})), 3)[0] == "rrrwww"
    blink = ("every", (), {"seconds": 3}), ("not", (1,), {}), ("hold", (2,), {"seconds": 1.5}), ("wander", (3,), {})
    assert actions(minded("strider", *blink), 5)[0] == "wwwwwwrrrr"
    for test, threshold, expected in (
        ("above", 0.1, "w"),
        ("above", 0.9, "r"),
        ("below", 0.9, "w"),
        ("below", 0.1, "r"),
    ):
        assert (
            actions(minded("strider", hungry, (test, (1,), {"threshold": threshold}), ("wander", (2,), {})), 1)[0][0]
            == expected
        )
    for test, expected in (("all", "r"), ("any", "w")):
        assert (
            actions(minded("strider", hungry, ("pain", (), {}), (test, (1, 2), {}), ("wander", (3,), {})), 1)[0][0]
            == expected
        )
    for level, expected in ((2, "r"), (9, "w")):
        rivals = ("priority", (), {"level": level}), ("wander", (1,), {}), ("priority", (), {}), ("rest", (3,), {})
        assert actions(minded("strider", *rivals), 1)[0][0] == expected


def test_a_grab_holds_a_creature_that_would_otherwise_wander_off():
    holder = minded("raptor", ("touch", (), {"of": "stranger"}), ("grab", (1,), {}))
    seen, world = actions(holder, 1, minded("strider", ("after", (), {})))
    assert seen == "gg"
    world.advance(6)
    assert world.animals["held"][1] > 0
    assert world.animals["health"][1] == 1


def test_a_bird_takes_off_and_lands_and_a_diver_surfaces_for_air():
    world = world_of((minded("bird", ("every", (), {"seconds": 10}), ("take off", (1,), {}), ("wander", (), {})), 1))
    world.advance(19)
    ground = world.crater.land.ground.height_at
    assert world.animals["place"][0, 2] > ground(*world.animals["place"][0, :2]) + 10
    world.advance(10)
    assert world.animals["element"][0] != 2
    world = empty_world()
    world.release(minded("strider", ("breath", (), {}), ("surface", (1,), {})), 1, 0, 257)
    world.animals["place"][0, 2] = -5
    world.advance(8)
    assert world.animals["oxygen"][0] < 1
    world.advance(30)
    assert world.animals["oxygen"][0] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"air": AIRS["volcanic"]}, "poisoned"),
        ({"air": AIRS["vacuum"]}, "suffocated"),
        ({"water_level": 40}, "drowned"),
    ],
)
def test_a_change_of_air_or_water_kills_what_cannot_live_in_it(change, cause):
    world = world_of(("ant", 4))
    world.set_conditions(EARTH.changed(**change))
    world.advance(120)
    assert not len(world.living)
    deaths = world.records.deaths()
    assert max(deaths, key=deaths.get) == cause


def test_animals_grow_up_and_die_of_old_age():
    world = world_of(("ant", 8), forage=1)
    world.advance(420)
    assert world.records.deaths()["old age"] >= 8
    assert world.living["stature"].max() == 1 > world.living["stature"].min()


@pytest.mark.parametrize("method", TRANSFER_METHODS)
def test_each_way_of_transferring_genes_gives_young(method):
    beetle = CATALOGUE.creature("beetle")
    if method == "self":
        beetle = connect_organs(add_organ(beetle, stock_organ("testis"))[0])
    organ = of_kind(beetle, Transfer)[0]
    beetle = edits.set_values(beetle, organ.id, method=method)
    afar = method in ("pollen", "spores", "any contact", "self")  # These need no courting.
    world = empty_world(forage=1)
    world.release(minded(beetle, ("wander", (), {})) if afar else beetle, 1 if method == "self" else 12, *MEADOW)
    world.advance(45)
    young = births(world)
    assert len(young)
    assert ((young["mother"] == young["father"]) == (method == "self")).all()


def test_organs_that_do_not_match_give_no_young(strider):
    male = castes.set_caste(other_sex(castes.add_caste(strider)), needed=True)
    for method, fertile in (("organ contact", True), ("pollen", False)):
        world = world_of((edits.set_values(male, of_kind(male, Transfer)[0].id, method=method), 6), forage=1)
        world.advance(130)
        assert bool(len(births(world))) == fertile


@pytest.mark.long
def test_births_follow_the_shares_and_stop_when_a_needed_caste_is_gone():
    world = empty_world(forage=1)
    world.release(CATALOGUE.creature("ant"), 400, *MEADOW, 40)
    world.advance(150)
    counts = np.bincount(births(world)["caste"])
    assert counts.sum() > 500
    assert counts / counts.sum() == pytest.approx(np.array((14, 2, 3)) / 19, abs=0.05)
    for caste, goes_on in ((0, True), (2, False)):  # The workers are not needed, and the drones are.
        world.animals["lifespan"][world.animals["caste"] == caste] = 0
        world.advance(0.2)
        before = len(births(world))
        world.advance(60)
        assert (len(births(world)) > before) == goes_on


def test_workers_carry_food_to_a_queen_that_does_not_forage():
    ant = castes.with_active_named(CATALOGUE.creature("ant"), "queen")
    world = empty_world(forage=1)
    world.release(minded(ant, ("rest", (), {})), 8, *MEADOW)
    world.advance(40)
    assert world.animals["eaten"][world.animals["caste"] == 1].min() > 0


def test_plants_grow_fruit_and_spread_and_wither_in_the_dark():
    world = world_of(("tree", 3), ("mushroom", 20))
    world.advance(200)
    young = world.plants[world.plants["generation"] > 0]
    assert set(young["species"]) == {0, 1}
    assert young["grown"].max() > 1.5 * young["grown"].min()
    assert world.plants["fruit"].max() > 0
    world.set_conditions(EARTH.changed(daylight=0))
    world.advance(80)
    assert 0 not in world.plants["species"]


@pytest.mark.long
def test_a_new_body_runs_trials_of_its_own_and_is_inherited():
    world = world_of(("strider", 4), forage=1, new_bodies=0.5, seed=1)
    while world.registry.strain_count == 1 and world.time < 400:
        world.advance(1)
    strain = world.registry.strains[1]
    assert strain.changes
    assert strain.blueprint != world.registry.strains[0].blueprint
    assert (births(world)["strain"] == 1).any()
    assert world.registry.castes(1)[0].row["speeds"][0, 0, 0] > 0


@pytest.mark.long
def test_a_new_body_is_worked_out_by_the_job_that_breeds_it_and_not_at_its_birth(monkeypatch):
    world = world_of(("strider", 4), forage=1, new_bodies=0.5, seed=2)
    queue, at_birth = world.registry.job_queue, []
    ask = queue.body_type

    def watched(body, conditions):
        with monkeypatch.context() as patch:
            patch.setattr(job_queue, "make_body_type", lambda *_: pytest.fail("It was made at the birth."))
            at_birth.append(ask(body, conditions))
        return at_birth[-1]

    monkeypatch.setattr(queue, "body_type", watched)
    while world.registry.strain_count == 1 and world.time < 400:
        world.advance(1)
    assert [body_type.blueprint.caste.name for body_type in at_birth[:2]] == ["Female", "Male"]


@pytest.mark.long
def test_thin_air_selects_for_larger_lungs_against_a_control():
    selected, control = (
        [worlds.breathing_after(seed, 600, selection=on)[0] for seed in (0, 1)] for on in (True, False)
    )
    assert min(selected) > max(control)


@pytest.mark.long
def test_the_ready_made_world_lives_with_every_animal_accounted_for():
    world = worlds.persists(0, until=2, new_bodies=0)
    assert None not in worlds.generations(world)
    figures = summary(world)
    assert 166 + figures["births"] - sum(figures["deaths"].values()) == figures["alive"] == len(world.living)
    assert figures["deaths"]["killed"] > 50
    young, lineage = births(world), world.records.lineage
    mothers = lineage[young["mother"] - 1]
    assert ((mothers["born"] < young["born"]) & ((mothers["death"] == 0) | (mothers["died"] >= young["born"]))).all()


@pytest.mark.long
def test_a_mouse_and_an_elephant_share_the_crater_in_bullet():
    world = world_of(("mouse", 2), ("elephant", 2), forage=0)
    world.nearby.focus, start = Focus(room=100, reach=math.inf), world.animals["place"].copy()
    world.advance(4)
    assert len(world.nearby.reports) == 4
    assert (np.linalg.norm(world.animals["place"] - start, axis=1) > 0.2 * world.animals["size"]).all()


def test_a_walker_keeps_its_pace_and_place_as_bullet_takes_it_and_hands_it_back():
    world, steps = world_of((minded("strider", ("wander", (), {})), 1)), []
    world.advance(3)
    for room in (1, 0, 1):
        world.nearby.focus = Focus(vec(*MEADOW, 5), room)
        for _ in range(15):
            world.tick()
            steps.append(world.animals["place"][0] - world.animals["previous"][0, :3])
        assert world.animals["near"][0] == bool(room)
    speeds = np.linalg.norm(steps, axis=1) / 0.1 / world.registry.body_types["speeds"][0, 0, 0]
    assert speeds.min() > 0.55
    assert speeds.max() < 1.45


def test_a_runner_gathers_speed_and_keeps_running_as_bullet_takes_it_and_hands_it_back():
    world, speeds = world_of((minded("strider", ("wander", (), {"hurry": 1.0})), 1)), []
    for room, ticks in ((0, 35), (1, 15), (0, 5)):
        world.nearby.focus = Focus(vec(*MEADOW, 5), room, reach=math.inf)
        for _ in range(ticks):
            world.tick()
            speeds.append(float(world.animals["speed"][0]))
        assert world.animals["near"][0] == bool(room)
    assert speeds[9] < 3.5
    assert min(speeds[35:]) > 3 * world.registry.body_types["speeds"][0, 0, 0]


def test_a_killed_helper_is_replaced_and_no_animal_is_lost():
    world = empty_world()
    world.nearby = type(world.nearby)(world.crater.land, processes=1)
    world.release(CATALOGUE.creature("fish"), 2, *REEF)
    world.nearby.focus = Focus(room=10, reach=math.inf)
    world.advance(0.5)
    world.nearby._pool._pools[0].process.kill()
    world.advance(11)
    assert len(world.nearby.reports) == len(world.living) == 2
    world.close()


@given(
    st.lists(st.tuples(st.sampled_from([*NODE_KINDS, "odd"]), st.lists(st.integers(1, 12), max_size=4)), max_size=12)
)
def test_any_map_runs(nodes):
    world = world_of(
        (minded("ant", *((kind, tuple(inputs), {}) for kind, inputs in nodes)).changed(other_castes=()), 2)
    )
    world.advance(3)
    assert np.isfinite(world.animals["place"]).all()
    assert ((world.animals["action"] >= c.WANDER) & (world.animals["action"] < len(NODE_KINDS))).all()
