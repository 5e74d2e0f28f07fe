"""The land, conditions and course of an episode. The game adds the crater to the practice grounds here."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from oe.control.mover import mover_of
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.frames import vec
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal
from oe.habitat.conditions import DRY, HIGHEST_WATER, Conditions
from oe.habitat.landscape import Landscape
from oe.sim.placement import Placement
from oe.tasks.autopilot import Course, body_length

CELLS, BUMPS = 128, 0.03  # along a side, each one body across, and in body sizes
WAYPOINTS, SPACING, AIR_SPACING = 40, 5.0, 100.0  # in body lengths, and in body sizes
DEPTH, ALTITUDE, FLOATING = 4.0, 30.0, 0.02  # in body sizes


class Scenario(NamedTuple):
    land: Landscape
    conditions: Conditions
    course: Course


class ScenarioSource(Protocol):
    """Makes a scenario for a creature and a seed. It is sent to other processes, so it must be small."""

    def __call__(self, creature: World, element: Element, seed: int, /) -> Scenario: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class PracticeGround:
    """A ScenarioSource whose land is open, nearly level and made to the creature's size."""

    conditions: Conditions = DRY
    turns: float = 0.0  # The sharpest in its courses, in radians.
    bumps: float = BUMPS

    def __call__(self, creature: World, element: Element, seed: int, /) -> Scenario:
        build = mover_of(creature).build
        return self.make_scenario(float(build["size"]), body_length(creature), bool(build["planar"]), element, seed)

    def make_scenario(self, size: float, length: float, planar: bool, element: Element, seed: int) -> Scenario:
        rng = np.random.default_rng(seed)
        x, y = rng.uniform(-20, 20, 2) * size
        z, conditions = start_height(size, element), flooded(self.conditions, size, element)
        headings = np.cumsum(rng.uniform(-1, 1, WAYPOINTS)) * self.turns * (not planar)
        legs = np.column_stack([-np.sin(headings), np.cos(headings), 0 * headings])
        spacing = AIR_SPACING * size if element == "air" else SPACING * length * (1 if self.turns else 100)
        waypoints = vec(x, y, z or 0) + np.cumsum(legs, 0) * spacing
        course = Course(Placement(x, y, z=z), waypoints, radius=max(length, 2 * size * (element == "air")))
        return Scenario(_ground(size, self.bumps), conditions, course)


def start_height(size: float, element: Element) -> float | None:
    return {"land": None, "water": min(DEPTH * size, HIGHEST_WATER / 2), "air": min(ALTITUDE * size + 10, 300)}[element]


def flooded(conditions: Conditions, size: float, element: Element) -> Conditions:
    return conditions.changed(water_level=2 * DEPTH * size if element == "water" else DRY.water_level)


def straightened(course: Course) -> Course:
    """A course that runs straight on from the start, to one waypoint that is too far to reach."""
    start, (x, y, z) = course.start, course.waypoints[0]
    way = vec(-math.sin(start.heading), math.cos(start.heading), 0) * 100 * math.dist((x, y), start[:2])
    return course._replace(waypoints=(vec(start.x, start.y, start.z or z) + way)[None])


def from_the_surface(course: Course, size: float, water_level: float = -math.inf) -> Course:
    """The same course for a flyer that must first take off: from the water if there is any, or else from the ground."""
    waypoints = course.waypoints.copy()
    waypoints[:, 2] = max(water_level, 0) + (start_height(size, "air") or 0)
    start = course.start._replace(z=water_level - FLOATING * size if water_level > 0 else None)
    return course._replace(start=start, waypoints=waypoints, aloft=True)


def slalom(course: Course, planar: bool, seed: int) -> Course:
    """Near the first leg of a course, waypoints that each lie well off the way to the last.

    Odd and even seeds set off opposite ways, so that a pair of them cannot be won by a body that ignores its target.
    """
    rng, start = np.random.default_rng([seed, 1]), course.start
    point, heading, points = vec(start.x, start.y, start.z or 0), start.heading, []
    reach = 0.6 * math.dist(point[:2], course.waypoints[0, :2])
    home, reach = point.copy(), min(reach, 3 * course.radius) if start.z is None else reach
    for k in range(WAYPOINTS):
        ways = rng.permutation(2) if k else np.array((seed, seed + 1)) % 2
        turns = math.pi * ways if planar else rng.uniform(1.0, 2.2) * (2 * ways - 1)
        ends = [point + reach * vec(-math.sin(heading + turn), math.cos(heading + turn), 0) for turn in turns]
        best = int(math.dist(ends[0], home) > 1.2 * reach and math.dist(ends[1], home) < math.dist(ends[0], home))
        point, heading = ends[best], heading + turns[best]
        points.append(point)
    return course._replace(waypoints=np.array(points))


@lru_cache(maxsize=2)
def _ground(size: float, bumps: float) -> Landscape:
    return Landscape.bare(Heightfield(_bumps() * bumps * size, size))


@lru_cache(maxsize=1)
def _bumps() -> np.ndarray:
    steps = np.arange(CELLS + 1) / 4.3
    return fractal(steps[:, None], steps, 2)
