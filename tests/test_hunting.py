"""Hunts in the sandbox's far model."""

import numpy as np
import pytest

from game.ecosystem import components as c
from game.ecosystem import rates
from oe.blueprint import edits
from oe.blueprint.parts import Tooth
from oe.body.components import CONES
from oe.body.grow import grow
from oe.geometry import cones
from oe.physiology.weapons import TOUGHNESS
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.worlds import minded, world_of

HUNTS = ("sight", (), {"of": "prey"}), ("bite", (1,), {"hurry": 1.0})
BOLTS = ("threat", (), {}), ("above", (1,), {"threshold": 0.6}), ("flee", (2,), {"hurry": 1.0})
STANDS = (("after", (), {}),)


def hunt(hunter, prey, apart, seed=0, prey_heading=0.0):
    """A hungry hunter, with prey due north of it."""
    world = world_of((hunter, 1), (prey, 1), seed=seed)
    animals = world.animals
    animals["place"][0, :2] = animals["place"][1, :2] - (0, apart)
    animals["heading"], animals["fat"] = (0.0, prey_heading), 0
    animals["action"], animals["target_kind"], animals["separation"] = c.REST, c.NOTHING, 0
    return world


def test_a_hunter_stalks_slowly_and_so_gets_nearer_before_it_is_noticed():
    world, paces = hunt(minded("raptor", *HUNTS), minded("strider", *BOLTS), 16), []
    hunter, prey = world.animals
    while prey["action"] != c.FLEE:
        world.tick()
        paces += [hunter["speed"]] * int(hunter["stalking"])
    walk = world.registry.body_types["speeds"][hunter["body_type"], 0, c.CRUISING]
    assert len(paces) > 30 and max(paces) < 0.8 * walk
    usual = (1 - 0.6) * rates.SIGHT * prey["size"]
    assert np.linalg.norm(hunter["place"] - prey["place"]) < 0.7 * usual
    world.advance(1.5)
    assert not hunter["stalking"] and hunter["speed"] > 2 * walk


def test_a_bite_marks_the_skin_on_the_side_that_it_came_from_and_the_mark_heals(strider):
    world = hunt(minded("raptor", *HUNTS), minded("strider", *STANDS), 3)
    while world.animals["health"][1] == 1:
        world.tick()
    ((*point, severity),) = [mark for mark in world.animals["marks"][1] if mark[3]]
    assert point[1] < 0 and severity > 0.5
    assert abs(cones.distances(grow(strider)[CONES], np.array([point])).min()) < 0.04
    world.remove(0)
    world.advance(30)
    assert 0 < world.living["marks"][0, :, 3].max() < severity
    world.advance(90)
    assert not world.living["marks"][0, :, 3].any()


def struggles(hunter, prey_heading=0.0):
    """Over many bites of prey that is healed after each: the share that it tore free of, and the harm that it did."""
    world = hunt(minded(hunter, *HUNTS), minded("strider", *STANDS), 1.5, prey_heading=prey_heading)
    free, harm, places = [], [], world.animals["place"].copy()
    while len(free) < 60:
        world.animals["health"], world.animals["held"] = 1, 0
        world.animals["place"] = places
        world.tick()
        if world.animals["health"][1] < 1:
            free.append(not world.animals["held"][1])
            harm.append((1 - world.animals["health"][0]) * world.animals["mass"][0] * TOUGHNESS)
    return np.mean(free), next(filter(None, harm)), world.registry.body_types["blows"][world.animals["body_type"][1]]


def test_prey_tears_free_of_a_weak_grip_more_often_and_hits_back_with_the_end_that_is_attacked():
    toothless = raptor = CATALOGUE.creature("raptor")
    for tooth in of_kind(raptor, Tooth):
        toothless = edits.delete(toothless, tooth.id)
    free, kicked, (butt, kick) = struggles(raptor)
    freer, butted, _ = struggles(edits.scale(toothless, 0.8), np.pi)
    assert 0 < free < freer - 0.1
    assert (kicked, butted) == pytest.approx((kick, butt), rel=0.02)
    assert abs(kick - butt) > 0.1 * butt
