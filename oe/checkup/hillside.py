"""The ground of the card's land trials: a rough slope like the steeper parts of the crater's island, or an easy one."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.frames import unit
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal
from oe.habitat.conditions import DRY, Conditions
from oe.habitat.landscape import FACINGS, Landscape, make_solids
from oe.sim.placement import Placement
from oe.tasks.autopilot import Course, body_length
from oe.tasks.scenarios import SPACING, WAYPOINTS, Scenario

SLOPE = 0.16  # rise over run: 9 degrees
BUMPS, BUMP_LENGTH = 0.14, 3.3  # Their height and their length, in body sizes.
EASY = 0.35  # Easy ground has this share of the slope and of the bumps, and no boulders.
BOULDERS = (0.4, 1 / 3)  # The lowest in metres, as in the crater, and the highest in hip heights.
TURNS = (0.4, math.pi / 2)  # The gentlest and the sharpest at a waypoint, in radians.
CELLS, ROAMING = 64, 8.0  # along a side, each one body across; and how far out a course turns for home, in lengths
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # Seeds in a row set off in well-spread directions.


@dataclass(frozen=True)
class Hillside:
    """A ScenarioSource for the land. Its courses turn both ways, and so go up, down and across."""

    conditions: Conditions = DRY
    easy: bool = False

    def __call__(self, creature: World, element: Element, seed: int, /) -> Scenario:
        rng, length = np.random.default_rng([seed, 3]), body_length(creature)
        point, heading = rng.uniform(-3, 3, 2) * length, seed * GOLDEN_ANGLE % math.tau
        start, points = Placement(point[0], point[1], heading), []
        for _ in range(WAYPOINTS):
            turn = rng.uniform(*TURNS) * rng.choice((-1, 1))
            if math.hypot(*point) > ROAMING * length:
                turn = math.copysign(TURNS[1], -point @ _ahead(heading + math.pi / 2))
            heading += turn
            point = point + _ahead(heading) * SPACING * length
            points.append((*point, 0.0))
        conditions = self.conditions.changed(water_level=DRY.water_level)
        build, course = creature[BUILDS][0], Course(start, np.array(points), length)
        land = _ground(float(build["size"]), EASY if self.easy else 1.0)
        if not self.easy and build["leg_count"]:
            land = _with_boulders(land.ground, course, float(build["hip_height"]), rng) or land
        return Scenario(land, conditions, course)


def _with_boulders(
    ground: Heightfield, course: Course, hip_height: float, rng: np.random.Generator
) -> Landscape | None:
    """One boulder on the way to each waypoint. None for a walker so small that it would go round any boulder."""
    lowest, highest = BOULDERS[0], BOULDERS[1] * hip_height
    if highest < lowest:
        return None
    ends = np.vstack([course.start[:2], course.waypoints[:, :2]])
    x, y = ((ends[1:] + ends[:-1]) / 2 + rng.uniform(-0.5, 0.5, (WAYPOINTS, 2)) * hip_height).T
    centres, radii = np.column_stack([x, y, ground.height_at(x, y)]), rng.uniform(lowest, highest, (WAYPOINTS, 1, 1))
    return Landscape(ground, ground, make_solids(centres[:, None] + radii * unit(FACINGS)))


def _ahead(heading: float) -> Array:
    return np.array((-math.sin(heading), math.cos(heading)))


@lru_cache(maxsize=2)
def _ground(size: float, steepness: float) -> Landscape:
    steps = np.arange(CELLS + 1.0)
    heights = SLOPE * steps[:, None] + BUMPS * fractal(steps[:, None] / BUMP_LENGTH, steps / BUMP_LENGTH, 2)
    return Landscape.bare(Heightfield(heights * steepness * size, size))
