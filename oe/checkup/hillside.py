"""The ground of the card's land trials: a rough slope, as steep as the steeper parts of the crater's island."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal
from oe.habitat.conditions import DRY, Conditions
from oe.habitat.landscape import Landscape
from oe.sim.placement import Placement
from oe.tasks.autopilot import Course, body_length
from oe.tasks.scenarios import SPACING, WAYPOINTS, Scenario

SLOPE = 0.16  # rise over run: 9 degrees
BUMPS, BUMP_LENGTH = 0.14, 3.3  # Their height and their length, in body sizes.
TURNS = (0.4, math.pi / 2)  # The gentlest and the sharpest at a waypoint, in radians.
CELLS, ROAMING = 64, 8.0  # along a side, each one body across; and how far out a course turns for home, in lengths
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # Seeds in a row set off in well-spread directions.


@dataclass(frozen=True)
class Hillside:
    """A Venue for the land. Its courses turn both ways, and so go up, down and across."""

    conditions: Conditions = DRY

    def __call__(self, creature: World, element: Element, seed: int, /) -> Scenario:
        chance, length = np.random.default_rng([seed, 3]), body_length(creature)
        point, heading = chance.uniform(-3, 3, 2) * length, seed * GOLDEN_ANGLE % math.tau
        start, points = Placement(point[0], point[1], heading), []
        for _ in range(WAYPOINTS):
            turn = chance.uniform(*TURNS) * chance.choice((-1, 1))
            if math.hypot(*point) > ROAMING * length:
                turn = math.copysign(TURNS[1], -point @ _ahead(heading + math.pi / 2))
            heading += turn
            point = point + _ahead(heading) * SPACING * length
            points.append((*point, 0.0))
        conditions = self.conditions.changed(water_level=DRY.water_level)
        return Scenario(
            _ground(float(creature[BUILDS]["size"][0])), conditions, Course(start, np.array(points), length)
        )


def _ahead(heading: float) -> Array:
    return np.array((-math.sin(heading), math.cos(heading)))


@lru_cache(maxsize=2)
def _ground(size: float) -> Landscape:
    steps = np.arange(CELLS + 1.0)
    heights = SLOPE * steps[:, None] + BUMPS * fractal(steps[:, None] / BUMP_LENGTH, steps / BUMP_LENGTH, 2)
    return Landscape.bare(Heightfield(heights * size, size))
