"""What a runner sees ahead: the lie of the ground, and solids to swerve round or leap over."""

import math

from oe.control.ground import HeightGrid, ground_height, ground_slope
from oe.control.mover import Mover
from oe.control.run.leaping import leap_duration, start_leap
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import Row, Vec, cross, dot, minus, of, plus

BRAKING, GLANCES = 0.3, 6  # It counts on braking at this, in g, and looks at this many places within that distance.
CLIMBING, CAMBER = 0.7, 0.8  # How much a climb and a sideways slope count, against a descent.
WARINESS, WARY_OFFSET = 0.47, 0.4  # On a slope its speed is the first over the slope, less the second, in sqrt(g L).
BUMP = 0.3  # The most that a crest or a hollow may change its weight, in g.
WADING, SIDE_ROOM, STEPPED_OVER, HIGHEST_LEAP = 0.4, 0.3, 0.12, 0.33  # in hip heights
SIGHT, NEAR_SIGHT = 1.3, 3.0  # It minds the solids within this many seconds, and this many L more.
OVERHEAD, LEAP_NOTICE = (
    1.5,
    1.2,
)  # It passes under a solid this many hip heights up, and plans a leap this many strides off.
LEAPING = 0.5  # what a way with a leap in it costs
STEADINESS, SPARE_TURN = (
    0.9,
    1.5,
)  # What changing its swerve costs, and how much harder it could turn than it counts on.
SWERVES, WIDEST_SWERVE, BLOCKED = 8, 0.8, 2.0  # Tries to each side, the last in radians, and what a blocked way costs.
Solid = tuple[float, float, float, float]  # Its distance, how far it reaches into the way, its height and its radius.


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
        speed = math.sqrt(g * size) * max(runner.daring * WARINESS / (steep + 1e-9) - WARY_OFFSET, 0.0)
        speed = min(speed, span * math.sqrt(runner.daring * BUMP * g / (math.fabs(ends - 2 * here) + 1e-30)))
        if here < water_level - WADING * mover.build.hip_height:
            speed = 0.0
        safe = min(safe, math.sqrt(speed**2 + 2 * braking * max(gap * k - mover.build.footprint - size, 0.0)))
    return safe


@kernel
def _sight(mover: Mover, runner: Row) -> float:
    return float(SIGHT * runner.speed + NEAR_SIGHT * runner.length + mover.build.footprint)


@kernel
def _first_solid(mover: Mover, obstacles: Table, tops: HeightGrid, heading: float, sight: float) -> Solid:
    """The nearest solid in the way along a heading. `tops` is the highest ground, which takes in ramps and roofs."""
    build, h, way, found = mover.build, mover.build.hip_height, on_heading(heading, 0.0, 1.0), (sight, 0.0, 0.0, 0.0)
    for obstacle in obstacles[build.first_obstacle : build.first_obstacle + mover.now.obstacle_count]:
        offset = minus(of(obstacle.centre), of(mover.now.centre))
        ahead = dot(offset, way)
        overlap = obstacle.girth + build.spread[0] / 2 + SIDE_ROOM * h - math.fabs(cross(way, offset)[2])
        if overlap > 0 and ahead > 0 and ahead - obstacle.girth < found[0]:
            floor = ground_height(tops, obstacle.centre[0], obstacle.centre[1])
            underfoot = obstacle.centre[2] < floor - obstacle.girth / 2
            if not underfoot and obstacle.bottom < floor + OVERHEAD * h and obstacle.top > floor + STEPPED_OVER * h:
                found = (max(ahead - obstacle.girth, 0.0), overlap, obstacle.top - floor, obstacle.girth)
    return found


@kernel
def _can_leap(mover: Mover, runner: Row, solid: Solid, gravity: float) -> bool:
    _, _, height, girth = solid
    low = height < HIGHEST_LEAP * mover.build.hip_height
    return bool(mover.status.running and low and 4 * girth < leap_duration(runner, gravity) * runner.speed)


@kernel
def plan_swerve(mover: Mover, runner: Row, obstacles: Table, tops: HeightGrid, gravity: float) -> None:
    """Choose the least swerve from the runner's course that leaves a clear way."""
    runner.swerve_to = 0.0
    if mover.build.planar or mover.controls.bite or not mover.now.obstacle_count:
        return
    sight, best = _sight(mover, runner), math.inf
    for k in range(-SWERVES, SWERVES + 1):
        swerve = WIDEST_SWERVE * k / SWERVES
        solid = _first_solid(mover, obstacles, tops, mover.walk.target_heading + mover.walk.swerve - swerve, sight)
        cost = math.fabs(swerve) + STEADINESS * math.fabs(swerve - mover.walk.swerve)
        if solid[0] < sight:
            cost += LEAPING if _can_leap(mover, runner, solid, gravity) else BLOCKED * (2 - solid[0] / sight)
        if cost < best:
            best, runner.swerve_to = cost, swerve


@kernel
def meet_solid(mover: Mover, runner: Row, strides: Table, obstacles: Table, tops: HeightGrid, gravity: float) -> float:
    """Leap a low solid that is about to be met. Returns the fastest at which a tall one can still be missed."""
    sight, h = _sight(mover, runner), mover.build.hip_height
    distance, overlap, _, girth = solid = _first_solid(mover, obstacles, tops, mover.walk.target_heading, sight)
    if distance >= sight or mover.controls.bite:
        return math.inf
    if _can_leap(mover, runner, solid, gravity):
        flight = leap_duration(runner, gravity) * runner.speed
        if distance + girth - flight / 2 < LEAP_NOTICE * runner.speed * runner.period and overlap > SIDE_ROOM * h:
            start_leap(mover, runner, strides, gravity)
        return math.inf
    room = max(distance - mover.build.footprint, 0.0)
    return float(
        max(
            room * math.sqrt(runner.cornering * gravity / (2 * SPARE_TURN * overlap)),
            math.sqrt(BRAKING * gravity * room),
        )
    )
