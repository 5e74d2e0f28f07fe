"""Starting places and waypoint courses on the crater's island."""

import math

import numpy as np

from game.crater.terrain import ISLAND_RADIUS, WATER_LEVEL, crater_ground
from oe.ecs.world import World
from oe.geometry.frames import wrap_angle
from oe.geometry.heightfield import Heightfield
from oe.physics.simulation import Placement, Simulation
from oe.physics.trial import Course, Trial, body_length

WAYPOINTS = 100
SPACING, GIANT_SPACING, GIANT_LENGTH = 5.0, 2.0, 30.0  # body lengths, body lengths, metres
SHARPEST_TURN = math.pi / 2
DRY = 0.3  # metres above the water
TRIES = 40
LOOKOUT = (-52.0, 78.0, 0.1)  # x, y and heading


def line_up(sizes: list[float]) -> list[Placement]:
    """Where a test drive starts: side by side on a slope above the beach, looking over the lake."""
    x, y, heading = LOOKOUT
    across = np.cumsum(sizes) - np.array(sizes) / 2 - sizes[0] / 2
    return [Placement(x - 0.6 * gap * math.cos(heading), y - 0.6 * gap * math.sin(heading), heading) for gap in across]


def crater_trial(creatures: list[World], seed: int, effort: float = 0.0) -> Trial:
    """Rigged creatures on the island under the autopilot. Each has the course of the next seed."""
    ground = crater_ground()
    courses = [pick_course(ground, body_length(creature), seed + k) for k, creature in enumerate(creatures)]
    simulation = Simulation(
        [(creature, course.start) for creature, course in zip(creatures, courses, strict=True)], ground
    )
    return Trial(simulation, courses, effort)


def pick_course(ground: Heightfield, length: float, seed: int) -> Course:
    """A spot anywhere on the island's dry land, and waypoints that stay on it where they can."""
    chance = np.random.default_rng(seed)

    def is_dry(x: float, y: float) -> bool:
        return math.hypot(x, y) < 1.3 * ISLAND_RADIUS and float(ground.height_at(x, y)) > WATER_LEVEL + DRY

    spacing = length * (GIANT_SPACING if length > GIANT_LENGTH else SPACING)
    # A start right on the shore could face the lake, with no dry waypoint within a quarter turn.
    inshore = max(ISLAND_RADIUS - 30 - spacing, 1.0)
    x, y = math.inf, math.inf
    while math.hypot(x, y) > inshore or not is_dry(x, y):
        x, y = chance.uniform(-inshore, inshore, 2).tolist()
    heading = chance.uniform(-math.pi, math.pi)
    start, points = Placement(x, y, heading), []
    for _ in range(WAYPOINTS):
        inland = wrap_angle(math.atan2(x, -y) - heading)
        turns = [*chance.uniform(-SHARPEST_TURN, SHARPEST_TURN, TRIES), min(max(inland, -SHARPEST_TURN), SHARPEST_TURN)]
        for turn in turns:
            ahead_x, ahead_y = -spacing * math.sin(heading + turn), spacing * math.cos(heading + turn)
            if is_dry(x + ahead_x, y + ahead_y) and is_dry(x + 2 * ahead_x, y + 2 * ahead_y):
                break
        x, y, heading = x + ahead_x, y + ahead_y, heading + turn
        points.append((x, y, float(ground.height_at(x, y))))
    return Course(start, np.array(points), length)
