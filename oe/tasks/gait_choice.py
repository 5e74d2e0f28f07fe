"""Making a creature use a gait, and finding the times of the gait that it is using."""

import math
from typing import NamedTuple

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.gaits import AUTOMATIC, GAIT_NAMES, GAITS, WALK
from oe.blueprint.movement import Movement
from oe.body.components import LEGS
from oe.body.grow import grow
from oe.control.components import STEPS
from oe.control.mover import Mover, mover_of
from oe.control.run.repertoire import landings, suitable_gaits
from oe.control.walks import Gait
from oe.core import strict
from oe.core.errors import InputError
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.sim.controls import EASY_RUN

WALKING_SPEED, JOGGING_SPEED = 0.4, 1.15  # in sqrt(g h). The second is between the walk and the fast run.
HARDEST_JOG = 0.6  # effort


class Timing(NamedTuple):
    gait: str  # one of GAITS
    landings: list[float]  # When each foot is meant to land, in strides.


def timing_in_use(world: World, movement: Movement) -> Timing:
    """That of the chosen gait, or else of the gait that the World's one creature is in now."""
    legs, mover, steps = world[LEGS], mover_of(world), world[STEPS]
    if movement.gait in suitable_gaits(legs):
        name = movement.gait
        if len(movement.footfalls) == len(legs):
            return Timing(name, list(movement.footfalls))
    else:
        name = GAIT_NAMES[mover.status["gait"]] if mover.status["running"] else WALK
    if name != WALK:
        return Timing(name, landings(legs, name).tolist())
    slow, hurried = (Gait(*numbers).lag for numbers in mover.build["gaits"])
    lag = slow + (hurried - slow) * mover.walk["effort"]
    return Timing(name, (-(steps["offset"] + steps["rank"] * lag) % 1).tolist())


def jogging_effort(mover: Mover) -> float:
    """The effort at which a body uses its slow run. An easy run will not do, since a fast body gallops at that."""
    top = mover.build["top_speed"] / math.sqrt(EARTH_GRAVITY * mover.build["hip_height"])
    if top <= JOGGING_SPEED:
        return EASY_RUN
    return min(float((JOGGING_SPEED - WALKING_SPEED) / (top - WALKING_SPEED)), HARDEST_JOG)


def with_gait(blueprint: Blueprint, typed: str) -> Blueprint:
    """The creature, keeping to the gait of this name. Raises InputError if that does not suit its legs."""
    name, legs = typed.strip().lower(), grow(blueprint)[LEGS]
    choices = [AUTOMATIC, *suitable_gaits(legs)]
    if name in choices:
        return movement_edits.set_gait(blueprint, name)
    if not len(legs):
        raise InputError(f"{blueprint.name} has no legs, so it has no gait to choose.")
    wrong = f"'{name}' does not suit its legs" if name in GAITS else strict.unknown("gait", typed, choices)
    raise InputError(f"{wrong}. {blueprint.name} can use: {', '.join(choices)}.")
