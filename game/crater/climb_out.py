"""The course of a flyer that takes off by itself: a clear runway, and waypoints that rise as fast as it can climb."""

import math

import numpy as np

from game.crater.courses import AIR_REACH, AIR_SPACING, CRUISING_HEIGHT, SHARPEST_TURN, TRIES, WAYPOINTS, pick_course
from game.crater.crater import Crater, load_crater
from game.crater.terrain import ISLAND_TOP
from oe.body import flight
from oe.control.components import FLIGHTS
from oe.control.mover import mover_of
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.frames import vec
from oe.habitat.conditions import EARTH, Conditions
from oe.habitat.landscape import Landscape
from oe.sim import LandscapeSimulation, Placement
from oe.tasks.autopilot import Course, body_length
from oe.tasks.course_trial import CourseTrial

GENTLEST, STEEPEST = 0.015, 0.15  # slopes of the climb
CLIMBING_EFFICIENCY = 0.5  # The share of its spare power that it counts on turning into height.
RUNWAYS, HEADINGS, SAMPLES = 12, 24, 80  # It weighs this many places and directions, at this many points along each.
OVERSHOOT = 1.5  # A leg must be clear for this many times its length, which leaves room to turn.


def climb_out(land: Landscape, conditions: Conditions, creature: World, start: Element, seed: int) -> Course:
    """Where no way is clear, it takes the one that is clear for longest."""
    rng, span, stand = np.random.default_rng(seed), flight.wing_span(creature), mover_of(creature).build["stand_height"]
    spacing, slope, level = AIR_SPACING * span, _climbing_slope(creature, conditions), conditions.water_level
    highest = max(level, ISLAND_TOP) + CRUISING_HEIGHT

    points: list[Array] = []

    def end_of_leg(point: Array, heading: float) -> Array:
        """On the first, it is still paying for its take-off."""
        rise = min((slope if points else max(slope / 4, GENTLEST)) * spacing, max(highest - point[2], 0))
        return point + vec(-spacing * math.sin(heading), spacing * math.cos(heading), rise)

    def clear(point: Array, heading: float) -> float:
        return _clear_share(land, point, point + OVERSHOOT * (end_of_leg(point, heading) - point), span)

    runways = []
    for number in range(RUNWAYS):
        x, y = pick_course(land, conditions, creature, start, seed * RUNWAYS + number, 1).start[:2]
        point = vec(x, y, max(float(land.ground.height_at(x, y)) + stand, level))
        runways += [(point, heading) for heading in rng.uniform(-math.pi, math.pi, HEADINGS)]
    point, heading = max(runways, key=lambda runway: clear(*runway))
    placement = Placement(point[0], point[1], heading, z=level - stand / 4 if start == "water" else None)
    points.append(end_of_leg(point, heading))
    while len(points) < WAYPOINTS:
        ways = heading + rng.uniform(-1, 1, TRIES) * SHARPEST_TURN
        heading = max(ways, key=lambda way: clear(points[-1], way))
        points.append(end_of_leg(points[-1], heading))
    return Course(placement, np.array(points), max(body_length(creature), AIR_REACH * span), aloft=True)


def _climbing_slope(creature: World, conditions: Conditions) -> float:
    mass, wings = float(mover_of(creature).build["mass"]), creature[FLIGHTS][0]
    density, gravity = conditions.air.density or EARTH.air.density, conditions.gravity or EARTH.gravity
    needed = flight.cruising_power(mass, wings["area"], density, gravity)
    spare = wings["power"] / (flight.THRIFTY_POWER * needed) - 1
    return float(np.clip(CLIMBING_EFFICIENCY * spare / flight.LIFT_TO_DRAG, GENTLEST, STEEPEST))


def _clear_share(land: Landscape, start: Array, end: Array, span: float) -> float:
    """The share of a line that passes over the ground, and a wingspan to the side of every solid that is as high."""
    points = start + np.linspace(0, 1, SAMPLES)[:, None] * (end - start)
    under = points[:, 2] < land.tops.height_at(points[:, 0], points[:, 1]) + np.linspace(0, 2 * span, SAMPLES)
    solids = land.solids_near((start + end) / 2, math.dist(start, end) / 2)
    way, offsets = (end - start)[:2], (solids["centre"] - start)[:, :2]
    shares = (offsets @ way / (way @ way)).clip(0, 1)
    girths = np.linalg.norm(solids["points"][..., :2], axis=2).max(1, initial=0)
    beside = np.linalg.norm(offsets - shares[:, None] * way, axis=1) < girths + span
    tops = solids["centre"][:, 2] + solids["points"][..., 2].max(1, initial=0)
    struck = beside & (tops > start[2] + shares * (end - start)[2] - span)
    return float(min(under.argmax() / SAMPLES if under.any() else 1.0, shares[struck].min(initial=1.0)))


def take_off_trial(
    creatures: list[World],
    seed: int,
    effort: float = 0.0,
    start: Element | None = None,
    conditions: Conditions = EARTH,
    crater: Crater | None = None,
) -> CourseTrial:
    """An autopilot trial in the crater, from the land or the water. Creature k flies the course of `seed + k`."""
    land = (crater or load_crater()).land
    courses = [climb_out(land, conditions, creature, start or "land", seed + k) for k, creature in enumerate(creatures)]
    placed = [(creature, course.start) for creature, course in zip(creatures, courses, strict=True)]
    return CourseTrial(LandscapeSimulation(placed, land, conditions), courses, effort)
