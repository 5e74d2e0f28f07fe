"""Eggs, pregnancy, and young that follow a parent."""

import numpy as np
import pytest

from game.ecosystem import clutches, condition, world_file
from game.ecosystem.kernels import family
from game.scenes.sandbox import inspector
from oe.blueprint import castes, edits
from oe.blueprint.parts import BroodSac
from oe.core.elements import WATER
from oe.core.errors import InputError
from oe.physiology.bearing import lays_eggs
from scenarios.bodies import CATALOGUE, animal, of_kind
from scenarios.families import keeping_up, until
from scenarios.worlds import REEF, empty_world, job_queue, world_of


def bearing(blueprint, what):
    def change(body):
        return edits.replace(body, *(sac.changed(bears=what) for sac in of_kind(body, BroodSac)))

    return castes.each_caste(blueprint, change)


def with_eggs():
    return until(world_of(("strider", 6), forage=1), lambda world: len(world.clutches))


def young_of(world, mother):
    return world.records.lineage[world.records.lineage["mother"] == mother]


def test_a_brood_sac_decides_between_eggs_and_young_and_without_one_the_rest_of_the_body_does(strider):
    assert [lays_eggs(bearing(strider, what)) for what in ("eggs", "young")] == [True, False]
    assert all(lays_eggs(animal(name)) for name in ("fish", "beetle", "ostrich", "octopus", "crab"))
    assert not any(lays_eggs(animal(name)) for name in ("horse", "dolphin", "gorilla"))


def test_eggs_lie_on_the_ground_by_their_mother_and_hatch_there_leaving_shells():
    world = with_eggs()
    clutch = world.clutches[0].copy()
    assert clutch["place"][2] == pytest.approx(world.crater.land.ground.height_at(*clutch["place"][:2]))
    world.advance(clutch["due"] - world.time - 1.5)
    mother = world.animals[world.row_of(clutch["id"])]
    assert not len(young_of(world, clutch["id"])) and not condition.belly(world, mother[None], world.time)
    assert "its 4 eggs hatch in 0:01" in inspector.looks_of(world, mother)
    assert np.linalg.norm(mother["place"] - clutch["place"]) < 3 * mother["size"]
    until(world, lambda world: world.clutches["hatched"][0])
    hatchlings = world.animals[world.records.lineage["mother"][world.animals["id"] - 1] == clutch["id"]]
    assert len(hatchlings) == clutch["count"] == 4
    assert np.linalg.norm((hatchlings["place"] - clutch["place"])[:, :2], axis=1).max() < 0.6 * clutch["size"]
    assert "newborn" in inspector.looks_of(world, hatchlings[0])
    world.advance(clutches.SHELLS_LIE + 1)
    assert clutch["id"] not in world.clutches["id"]


def test_eggs_outlive_their_mother_and_go_with_their_species():
    world = with_eggs()
    clutch = world.clutches[0].copy()
    world.animals["lifespan"][world.row_of(clutch["id"])] = 0
    snapshot = world.snapshot()
    world.remove(0)
    assert not len(world.clutches)
    world.restore(snapshot)
    world.advance(clutch["due"] - world.time + 1)
    assert world.records.lineage["death"][clutch["id"] - 1] and len(young_of(world, clutch["id"])) == 4


def test_eggs_are_saved_with_the_world_and_hatch_the_same():
    world = with_eggs()
    loaded = world_file.unpack(world_file.pack(world), job_queue())
    for twin in (world, loaded):
        twin.advance(50)
    assert len(world.animals) > 6
    assert np.array_equal(world.animals[["id", "genes", "place"]], loaded.animals[["id", "genes", "place"]])


@pytest.mark.parametrize(("column", "value"), [("strain", 7), ("count", 10**6), ("id", 999), ("sire_strain", 3)])
def test_a_world_with_damaged_eggs_is_refused(column, value):
    world = with_eggs()
    world.clutches[column] = value
    with pytest.raises(InputError, match="damaged"):
        world_file.unpack(world_file.pack(world), job_queue())


def test_a_mother_that_bears_live_young_swells_until_the_birth_and_lays_nothing():
    world = until(world_of(("mouse", 6), forage=1), lambda world: world.animals["due"].any())
    mother, bellies = world.animals[world.animals["due"] > 0][0]["id"], []
    assert inspector.looks_of(world, world.animals[world.row_of(mother)])[-1].startswith("pregnant, due in")
    while not len(young_of(world, mother)):
        bellies.append(condition.belly(world, world.animals, world.time)[world.row_of(mother)])
        world.advance(0.5)
        assert not len(world.clutches) and world.time < 400
    assert bellies[0] < 0.1 and bellies[-1] > 0.9 and bellies == sorted(bellies)


def test_a_fish_leaves_its_eggs_in_the_water():
    world = empty_world(forage=1)
    world.release(CATALOGUE.creature("fish"), 12, *REEF)
    clutch = until(world, lambda world: len(world.clutches)).clutches[0]
    floor = world.crater.land.ground.height_at(*clutch["place"][:2])
    assert clutch["element"] == WATER and floor <= clutch["place"][2] <= world.setup.conditions.water_level


def test_the_young_keep_near_their_mothers_as_they_would_not_by_their_maps_alone(monkeypatch):
    def share_near():
        world = world_of(("strider", 12), forage=0.3)
        return keeping_up(until(world, lambda world: len(world.animals) > 12), 100)[0]

    following = share_near()
    monkeypatch.setattr(family, "keep_together", lambda *_: None)
    assert following > 0.5 and following > 1.5 * share_near()
