"""Estimates of what wings can do, for the report card. The simulation decides whether a creature flies."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Flap
from oe.blueprint.sketch import Role
from oe.body.components import BONES, JOINTS, SURFACES
from oe.body.growth.legs import bone_spans
from oe.core.arrays import Array
from oe.core.world import World
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY

HEAVIEST_LOADING = 25.0  # kg/m2, near the most that any bird carries in Earth's air
QUICKEST_BEAT = 1.6  # The fastest wingbeat that muscle can manage, over the usual one on Earth.
CRUISING_LIFT = 0.55  # The lift coefficient of an easy cruise.
HOVER_COST = 2.3  # The power of a hover, against the least that momentum allows.
SHORTEST_ARM_BONE = 0.1  # of the whole arm
THRIFTY_POWER = 0.7  # The least power at which it flies level, against that of its cruise.
LIFT_TO_DRAG = 7.0  # In flapping flight, as Bullet gives it for flyers of 20 g to 20 kg.


class FlapStyle(NamedTuple):
    rate: float  # against the usual
    amplitude: float
    tilt: float  # radians more, from upright
    about: str


FLAPS: dict[Flap, FlapStyle] = {
    "steady": FlapStyle(rate=1.0, amplitude=1.0, tilt=0.0, about="An even beat."),
    "deep": FlapStyle(rate=0.85, amplitude=1.35, tilt=0.0, about="Slow, with a long stroke."),
    "quick": FlapStyle(rate=1.3, amplitude=0.7, tilt=0.0, about="Fast and shallow."),
    "rowing": FlapStyle(rate=1.0, amplitude=1.1, tilt=0.3, about="Down and forwards, then up and back."),
}


def wing_area(world: World) -> float:
    surfaces = world[SURFACES]
    return float(surfaces["area"][world[BONES]["role"][surfaces["bone"]] == Role.WING.value].sum())


def wing_span(world: World) -> float:
    """The distance from tip to tip with the wings held level, in metres."""
    bones, surfaces = world[BONES][world[SURFACES]["bone"]], world[SURFACES]
    return 2 * float((abs(bones["start"][:, 0]) + surfaces["reach"])[bones["role"] == Role.WING.value].max(initial=0))


def shoulders(world: World) -> Array:
    """The first bone of each wing that is not bare."""
    bones = world[BONES]
    is_wing = bones["role"] == Role.WING.value
    rows: Array = (is_wing & ~is_wing[bones["parent"]]).nonzero()[0]
    return rows[np.isin(rows, world[SURFACES]["bone"])]


def flapping_shoulders(world: World) -> Array:
    """The first bone of each wing that faces ahead and can beat."""
    rows = shoulders(world)
    flapping: Array = rows[bone_spans(world)[rows, 0].any(1) & (world[BONES]["frame"][rows, 1, 0] < -0.5)]
    return flapping


def arm_bones(world: World, shoulder: int) -> list[int]:
    """The long bones of a wing's arm, from the shoulder outwards. The rays and feathers that they carry are not arm."""
    bones = world[BONES]
    carrying = np.isin(np.arange(len(bones)), bones["parent"]) | np.isin(np.arange(len(bones)), world[JOINTS]["bone"])
    line = [shoulder]
    while len(next_bones := np.flatnonzero((bones["parent"] == line[-1]) & carrying)):
        line.append(int(next_bones[bones["length"][next_bones].argmax()]))
    return [row for row in line if bones["length"][row] > SHORTEST_ARM_BONE * bones["length"][line].sum()]


def loading_allowed(air_density: float, gravity: float) -> float:
    """The greatest wing loading in kg/m2. Power a kilogram goes as g v, and v as sqrt(g loading / density)."""
    return HEAVIEST_LOADING * air_density / EARTH_AIR * (EARTH_GRAVITY / max(gravity, 1e-3)) ** 3


def cruising_power(mass: float, area: float, air_density: float, gravity: float) -> float:
    """The power needed for level flight, in watts."""
    speed = math.sqrt(2 * mass * gravity / (air_density * area * CRUISING_LIFT))
    return mass * gravity * speed / LIFT_TO_DRAG


def wingbeat(mass: float, span: float, area: float) -> float:
    """The wingbeat frequency on Earth in hertz, by Pennycuick's formula."""
    powers = map(math.pow, (mass, span, area, EARTH_AIR), (3 / 8, -23 / 24, -1 / 3, -3 / 8))
    return math.sqrt(EARTH_GRAVITY) * math.prod(powers)
