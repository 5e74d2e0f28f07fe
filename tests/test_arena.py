"""Creatures in one Bullet world."""

import numpy as np
import pytest

from game.crater.setup import Setup
from game.ecosystem.arena import Arena, Entrant, contender
from oe.blueprint import edits
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.parts import Tooth
from oe.core.errors import InputError
from oe.sim.controls import Keys
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.worlds import job_queue

STILL = BehaviourMap(name="Still")


def meet(contest, *entrants, seconds=30, keys=None):
    line_up = [contender(CATALOGUE.creature(one)) if isinstance(one, str) else one for one in entrants]
    arena = Arena(line_up, contest, Setup(), job_queue())
    if keys:
        arena.driven, arena.keys = 0, keys
    while arena.time < seconds and not arena.is_over:
        arena.advance(0.5)
    return arena


def first_bite(hunter, prey, kind="teeth"):
    arena = meet("fight", contender(hunter), Entrant(prey, STILL), seconds=0)
    while not (arena.damage.dealt[0][kind] or arena.is_over):
        arena.advance(arena.tick)
    return arena.damage.dealt[0][kind]


def test_two_that_never_touch_are_never_hurt(strider):
    arena = meet("fight", Entrant(strider, STILL), Entrant(strider, STILL), seconds=3)
    assert (arena.health == 1).all()
    assert not any(arena.damage.dealt)


@pytest.mark.long
def test_a_hunter_wins_with_its_teeth_and_does_less_without_them(strider):
    raptor = CATALOGUE.creature("raptor")
    armed = meet("fight", "raptor", Entrant(strider, STILL))
    assert armed.winner == 0
    assert armed.damage.dealt[0]["teeth"] > 5 * armed.damage.dealt[0]["mass"] > 0
    assert armed.health[1] < 2 / 3
    for tooth in of_kind(raptor, Tooth):
        raptor = edits.delete(raptor, tooth.id)
    assert 0 < first_bite(raptor, strider, "jaws") < 0.4 * first_bite(CATALOGUE.creature("raptor"), strider)


def test_the_player_can_ram_another_which_is_moved_and_hurt_by_mass_alone(strider):
    arena = meet("fight", "elephant", Entrant(strider, STILL), seconds=6, keys=Keys(forward=1, effort=1))
    assert arena.damage.dealt[0]["mass"] > 0 == arena.damage.dealt[0]["teeth"]
    assert arena.health[1] < arena.health[0]


def test_the_heavier_pushes_the_lighter_out_of_the_ring():
    arena = meet("push", "raptor", "elephant")
    assert arena.winner == 1
    assert (arena.health == 1).all()


@pytest.mark.long
def test_the_faster_wins_a_race(strider):
    arena = meet("race", contender(edits.scale(strider, 0.5)), "strider", seconds=25)
    assert list(arena.out) == [1, 0]


def test_a_mouse_and_an_elephant_hold_together_in_one_bullet_world():
    arena = meet("mingle", "mouse", "elephant", seconds=1.5)
    movers = arena.simulation.movers
    assert (arena.simulation.joint_gaps() < 0.02 * movers.build["size"]).all()
    assert not movers.status["falls"].any()
    assert np.linalg.norm(movers.now["velocity"], axis=1).min() > 0.1


@pytest.mark.parametrize(
    ("names", "said"), [(["ant"], "from 2 to 8"), (["ant", "tree"], "rooted"), (["fly", "elephant"], "times as large")]
)
def test_what_cannot_meet_is_refused(names, said):
    with pytest.raises(InputError, match=said):
        Arena([Entrant(CATALOGUE.creature(name)) for name in names], "fight", Setup())
