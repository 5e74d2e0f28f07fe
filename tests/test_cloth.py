"""Hair and cloth against the drawn skin, between their particles as well as at them."""

import pytest

from oe.blueprint import edits
from oe.blueprint.parts import Wrap
from oe.body.components import BONES
from oe.body.grow import grow
from oe.mesh.coverings.outfit import NO_MOTION, FrameState
from scenarios.bodies import animal, of_kind
from scenarios.dressing import dressed, outfit_of, piece_depths, sprint_in_cloth, stretch


def at_rest(blueprint):
    world, outfit = grow(blueprint), outfit_of(blueprint, 8000)
    return outfit, world, outfit.move(NO_MOTION.repeat(len(world[BONES]), axis=0), FrameState())


def test_the_measure_finds_a_cape_that_is_pushed_into_the_back():
    outfit, world, motions = at_rest(dressed("gorilla", "cape"))
    assert piece_depths(outfit, world, motions) == [0]
    outfit.garments.vertices["vertex"][:, 2] -= 0.2
    assert piece_depths(outfit, world, motions)[0] > 0.3


@pytest.mark.parametrize("name", ["horse", "cheetah", "kangaroo", "crocodile"])
def test_a_cape_and_a_mane_hang_outside_the_skin(name):
    assert max(piece_depths(*at_rest(dressed(name, "cape", "mane")))) < 0.1


def test_a_tight_wrap_clears_a_fat_belly(strider):
    belted = stretch(strider.changed(fatness=1.0), Wrap, (1, 0.45), (1, 0.62), tightness=1)
    assert max(piece_depths(*at_rest(belted))) < 0.05


@pytest.mark.long
def test_the_humans_cape_and_hair_stay_outside_it_at_a_sprint():
    human = animal("human")
    for wrap in of_kind(human, Wrap):
        human = edits.delete(human, wrap.id)
    assert sprint_in_cloth(human, 4)[0] < 0.15


@pytest.mark.long
def test_the_humans_sleeves_go_no_farther_in_than_the_crease_of_a_knee():
    assert sprint_in_cloth(animal("human"), 4)[0] < 0.55
