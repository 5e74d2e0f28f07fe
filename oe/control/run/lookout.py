"""What a runner sees ahead: the lie of the ground, and solids to swerve round."""

import math

from oe.control.ground import HeightGrid, ground_height, ground_slope
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import Row, Vec, cross, dot, minus, of, plus

BRAKING, GLANCES = 0.3, 6  # It counts on braking at this, in g, and looks at this many places within that distance.
CLIMBING, CAMBER = 0.7, 0.8  # How much a climb and a sideways slope count, against a descent.
WARINESS, WARY_OFFSET = 0.47, 0.4  # On a slope its speed is the first over the slope, less the second, in sqrt(g L).
BUMP = 0.3  # The most that a crest or a hollow may change its weight, in g.
WADING, SIDE_ROOM, STEPPED_OVER, OVERHEAD = 0.4, 0.3, 0.12, 1.5  # in hip heights
SIGHT, NEAR_SIGHT = 1.3, 3.0  # It minds the solids within this many seconds, and this many L more.
SWERVES, WIDEST_SWERVE = 8, 0.8  # Tries to each side, and the last in radians.
# What changing its swerve costs, and how much harder it could turn than it counts on.
STEADINESS, SPARE_TURN = 0.9, 1.5


@kernel
def floor_ahead(mover: Mover, runner: Row, ground: HeightGrid, seconds: float) -> tuple[float, Vec]:
    """The mean height of the ground where the runner will be, and its slope in the runner's own axes."""
    build, heading = mover.build, mover.walk.target_heading
    at, height = plus(of(mover.now.centre), of(mover.now.velocity), seconds), 0.0
    spans = (
        max(build.spread[0], runner.length) / 2,
        max(build.spread[1], runner.speed * runner.period / 2, runner.length) / 2,
    )
    across = along = 0.0
    for side in (-1.0, 1.0):
        x, y, _ = plus(at, on_heading(heading, spans[0], 0.0), side)
        across += side * ground_height(ground, x, y) / (2 * spans[0])
        x, y, _ = plus(at, on_heading(heading, 0.0, spans[1]), side)
        end = ground_height(ground, x, y)
        height, along = height + end / 3, along + side * end / (2 * spans[1])
    return height + ground_height(ground, at[0], at[1]) / 3, (across, along, 0.0)


@kernel
def speed_for_ground(mover: Mover, runner: Row, ground: HeightGrid, water_level: float, gravity: float) -> float:
    """The fastest that leaves room to slow down for each slope, crest and shore ahead."""
    way, centre, size, g = on_heading(mover.walk.target_heading, 0.0, 1.0), of(mover.now.centre), runner.length, gravity
    braking, span = BRAKING * g, max(runner.speed * runner.period / 2, size)
    gap, safe = (runner.speed**2 / (2 * braking) + mover.build.footprint + 2 * size) / GLANCES, math.inf
    for k in range(GLANCES + 1):
        at = plus(centre, way, gap * k)
        slope, here, ends = ground_slope(ground, at, span), ground_height(ground, at[0], at[1]), 0.0
        for side in (-span, span):
            ends += ground_height(ground, at[0] + side * way[0], at[1] + side * way[1])
        climb, camber = dot(slope, way), math.fabs(cross(slope, way)[2])
        steep = math.hypot(max(-climb, CLIMBING * climb), CAMBER * camber)
        runner.steepness = max(steep, runner.steepness * (k > 0))
        speed = math.sqrt(g * size) * max(runner.daring * WARINESS / (steep + 1e-9) - WARY_OFFSET, 0.0)
        speed = min(speed, span * math.sqrt(runner.daring * BUMP * g / (math.fabs(ends - 2 * here) + 1e-30)))
        if here < water_level - WADING * mover.build.hip_height:
            speed = 0.0
        safe = min(safe, math.sqrt(speed**2 + 2 * braking * max(gap * k - mover.build.footprint - size, 0.0)))
    return safe


@kernel
def _first_solid(mover: Mover, obstacles: Table, tops: HeightGrid, heading: float, sight: float) -> tuple[float, float]:
    """The distance to the nearest solid along a heading, up to `sight`, and how far that solid reaches into the way.

    `tops` is the highest ground, which takes in ramps and roofs.
    """
    build, h, way, found = mover.build, mover.build.hip_height, on_heading(heading, 0.0, 1.0), (sight, 0.0)
    for obstacle in obstacles[build.first_obstacle : build.first_obstacle + mover.now.obstacle_count]:
        offset = minus(of(obstacle.centre), of(mover.now.centre))
        ahead = dot(offset, way)
        overlap = obstacle.girth + build.spread[0] / 2 + SIDE_ROOM * h - math.fabs(cross(way, offset)[2])
        if overlap > 0 and ahead > -build.spread[1] / 2 and ahead - obstacle.girth < found[0]:
            floor = ground_height(tops, obstacle.centre[0], obstacle.centre[1])
            underfoot = obstacle.centre[2] < floor - obstacle.girth / 2
            if not underfoot and obstacle.bottom < floor + OVERHEAD * h and obstacle.top > floor + STEPPED_OVER * h:
                found = (max(ahead - obstacle.girth, 0.0), overlap)
    return found


@kernel
def avoid_solids(mover: Mover, runner: Row, obstacles: Table, tops: HeightGrid, gravity: float) -> float:
    """Choose the least swerve that leaves a clear way. Returns the fastest at which it can still swerve, or stop."""
    runner.swerve_to, heading = 0.0, mover.walk.target_heading
    if mover.controls.bite or not mover.now.obstacle_count:
        return math.inf
    sight, best, clear = SIGHT * runner.speed + NEAR_SIGHT * runner.length + mover.build.footprint, math.inf, False
    for k in range(-SWERVES, SWERVES + 1):
        swerve = WIDEST_SWERVE * k / SWERVES * (not mover.build.planar)
        free = _first_solid(mover, obstacles, tops, heading + mover.walk.swerve - swerve, sight)[0] >= sight
        cost = math.fabs(swerve) + STEADINESS * math.fabs(swerve - mover.walk.swerve)
        if free and cost < best:
            best, runner.swerve_to, clear = cost, swerve, True
    distance, overlap = _first_solid(mover, obstacles, tops, heading, sight)
    if distance >= sight:
        return math.inf
    room = max(distance - mover.build.footprint - runner.length, 0.0)
    aside = max(overlap, room * math.fabs(runner.swerve_to - mover.walk.swerve))
    swerving = room * math.sqrt(runner.cornering * gravity / (2 * SPARE_TURN * aside))
    return float(max(swerving * clear, math.sqrt(BRAKING * gravity * room)))
