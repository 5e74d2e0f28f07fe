"""Recording how a body strikes and stalks in Bullet, for the animals that are only replayed."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from oe.body.components import LINKS
from oe.body.rig import carried_links
from oe.control.gesture.posture_table import POSTURES
from oe.control.strike.workspace import joints_between
from oe.core.arrays import Array
from oe.sim.combat import Combat
from oe.sim.landscape import LandscapeSimulation

Frame = TypeVar("Frame")
STALKING_CROUCH = 0.25  # of its standing height
CROUCHING = 3.0  # How long it is given to get down, in sqrt(h / g).


class RecordedStrike(NamedTuple, Generic[Frame]):
    sent: Frame
    wound_up: Frame
    moved: Array  # For each link: whether the strike moves it.


class RecordedStrikes(NamedTuple, Generic[Frame]):
    ends: tuple[RecordedStrike[Frame], ...]  # With its best weapon ahead, and its best behind.
    crouched: Frame


def record_strikes(simulation: LandscapeSimulation, frame: Callable[[], Frame]) -> RecordedStrikes[Frame]:
    """For one body that stands on the level, and is left as it was. With no weapon at an end, it keeps still."""
    world, creature, combat, ends = simulation.world, simulation.creatures[0], Combat(simulation), []
    combat.enter(1, 0)
    standing, fighter = creature.get_state(), combat.fighter(1)
    for facing in (1, -1):
        wound_up, joints = frame(), []
        if strike := combat.strike_the_air(1, facing):
            weapon = fighter.weapons[strike.weapon]
            joints = [link for link, _ in joints_between(world[LINKS], int(weapon["link"]), int(weapon["base"]))]
        while fighter.strike and not fighter.is_striking:
            simulation.advance(simulation.tick)
            wound_up = frame()
        while fighter.strike:
            simulation.advance(simulation.tick)
        ends.append(RecordedStrike(frame(), wound_up, np.asarray(carried_links(world)[joints].any(0))))
        creature.set_state(standing)
    world[POSTURES]["crouch"] = STALKING_CROUCH
    simulation.advance(CROUCHING * fighter.beat)
    crouched, fell = frame(), simulation.movers.status["fallen"][0]
    creature.set_state(standing)
    return RecordedStrikes(tuple(ends), frame() if fell else crouched)
