"""Hunts in the sandbox, near and far."""

import numpy as np
import pytest

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.nearby import Focus
from game.scenes.sandbox.animated_model import AnimatedModel
from oe.blueprint import edits
from oe.blueprint.parts import Tooth
from oe.body.components import BONES, CONES
from oe.body.grow import grow
from oe.geometry import cones
from oe.physiology.weapons import TOUGHNESS
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.fights import body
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
    chase = [world.tick() or hunter["speed"] for _ in range(20)]
    assert not hunter["stalking"] and max(chase) > 2 * walk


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
    world = hunt(minded(hunter, *HUNTS), minded(body("strider+sting"), *STANDS), 1.5, prey_heading=prey_heading)
    free, harm, places = [], [], world.animals["place"].copy()
    while len(free) < 60:
        world.animals["health"], world.animals["held"] = 1, 0
        world.animals["place"] = places
        world.tick()
        if world.animals["health"][1] < 1:
            free.append(not world.animals["held"][1])
            harm.append((1 - world.animals["health"][0]) * world.animals["mass"][0] * TOUGHNESS)
    return np.mean(free), next(filter(None, harm)), world.registry.body_types["blows"][world.animals["body_type"][1]]


@pytest.mark.long
def test_prey_tears_free_of_a_weak_grip_more_often_and_hits_back_with_the_end_that_is_attacked():
    toothless = raptor = CATALOGUE.creature("raptor")
    for tooth in of_kind(raptor, Tooth):
        toothless = edits.delete(toothless, tooth.id)
    free, kicked, (butt, kick) = struggles(raptor)
    freer, butted, _ = struggles(edits.scale(toothless, 0.8), np.pi)
    assert 0 < free < freer - 0.1
    assert (kicked, butted) == pytest.approx((kick, butt), rel=0.02)
    assert abs(kick - butt) > 0.1 * butt


def test_between_near_animals_only_contacts_hurt_and_the_mark_is_where_the_jaws_were(strider):
    world = hunt(minded("raptor", *HUNTS), minded("strider", *STANDS), 4)
    world.nearby.focus = Focus(world.animals["place"][0].copy(), 2, np.inf)
    prey, bites = world.animals[1], []
    while not prey["seized"] and world.time < 15:
        world.tick()
        bites += [wound for report in world.nearby.reports.values() for wound in report.wounds if wound.victim == 2]
    assert prey["seized"] and prey["attacker"] == 1 and not prey["held"]
    assert 1 - prey["health"] == pytest.approx(sum(bite.share for bite in bites), abs=0.01)
    assert np.linalg.norm(prey["marks"][:, :3] - bites[-1].point, axis=1).min() < 1e-6
    world.nearby.clear(world.animals)
    assert not prey["seized"]


def test_a_far_animal_replays_its_own_lunge_kick_and_crouch():
    world = hunt(minded("raptor", *HUNTS), minded("strider", *STANDS), 30)
    animal, body_type = world.animals[1:], world.registry.bodies[world.animals["body_type"][1]]
    model = AnimatedModel.of(body_type, 600)
    ahead = model.likeness.world[BONES]["centre"][:, 1] > 0

    def moved(**state):
        shown = animal.copy()
        for key, value in state.items():
            shown[key] = value
        before, after = (model.replayed(rows, body_type.row, 0.0)[0] for rows in (animal, shown))
        return np.abs(after - before).max((1, 2)) > 0.02

    midway = rates.STRIKE_DAYS * body_type.row["day_length"][0] / 2
    butt, kick = moved(strike_time=midway), moved(strike_time=midway, kicking=True)
    assert butt[ahead].any() and kick[~ahead].any() and not (butt & kick).any()
    assert moved(crouched=1).mean() > 0.5
