"""Going round what a walker cannot cross: steep ground, and solids that are too tall to step onto."""

import math

from oe.control.ground import HeightGrid, ground_height, ground_slope
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import ZERO, Vec, clamp, dot, minus, norm, of, plus, scaled, unit

# Slopes are rise over run.
STEEPEST_CLIMB = 0.5  # at a walk
SPRAWLER_CLIMB, WEAK_CLIMB = 0.4, -0.18  # What the widest stance adds to that, and what heavily loaded legs add.
LIGHT_LOAD, HEAVY_LOAD = 0.33, 0.5  # shares of a leg joint's strength
REFUSAL_RANGE = 0.15  # A slope this much steeper than its limit stops the walker altogether.
EDGING_AWAY = 0.3  # The share of its speed at which it then backs off.
NOSE = 0.4  # How far its nose is ahead of its centre, in body lengths.
# Distances from solids are in hip heights.
TALLEST_CROSSED = 0.35
SIDE_ROOM, FRONT_ROOM = 0.25, 0.3  # It leaves these gaps beside its feet and before them,
SHORTEST_SWERVE = 0.4  # and takes at least this far to step aside.
ROUNDNESS = 0.7  # It should be clear of a solid by this share of the solid's radius before its centre.
SHARPEST_SWERVE = 4.0  # as a tangent
SWERVE_RATE = 0.5  # radians in each sqrt(h / g)
SWERVE_SLOWING = 0.7  # How much longer the way takes for each radian of swerve.


@kernel
def walking_direction(mover: Mover) -> Vec:
    walk = mover.walk
    return unit(on_heading(walk.target_heading, walk.target_velocity[0], walk.target_velocity[1]))


@kernel
def plan_swerve(mover: Mover, obstacles: Table, tops: HeightGrid, elapsed: float) -> None:
    """Ease `swerve` towards the angle that clears the tall solids ahead. `elapsed` is in sqrt(h / g).

    `tops` is the highest ground, which takes in ramps, steps and caves' roofs, so those are not avoided.
    """
    build, h, way = mover.build, mover.build.hip_height, walking_direction(mover)
    right, half_length, to_left, to_right = (way[1], -way[0], 0.0), build.spread[1] / 2, 0.0, 0.0
    for obstacle in obstacles[build.first_obstacle : build.first_obstacle + mover.now.obstacle_count]:
        floor = ground_height(tops, obstacle.centre[0], obstacle.centre[1])
        underfoot, overhead = obstacle.centre[2] < floor, obstacle.bottom > floor + h
        if underfoot or overhead or obstacle.top < floor + mover.walk.rock_height + TALLEST_CROSSED * h:
            continue
        offset = minus(of(obstacle.centre), of(mover.now.centre))
        ahead, aside = dot(offset, way), dot(offset, right)
        overlap = obstacle.girth + build.spread[0] / 2 + SIDE_ROOM * h - math.fabs(aside)
        if overlap > 0 and ahead > -half_length and math.hypot(ahead, aside) > obstacle.girth:
            room = max(ahead - half_length - ROUNDNESS * obstacle.girth - FRONT_ROOM * h, SHORTEST_SWERVE * h)
            if aside > 0:
                to_left = max(to_left, min(overlap / room, SHARPEST_SWERVE))
            else:
                to_right = max(to_right, min(overlap / room, SHARPEST_SWERVE))
    wanted = 0.0 if build.planar or mover.controls.bite else math.atan(to_right - to_left) * (1 - mover.walk.effort)
    mover.walk.swerve += clamp(wanted - mover.walk.swerve, -SWERVE_RATE * elapsed, SWERVE_RATE * elapsed)


@kernel
def safe_velocity(mover: Mover, slope: Vec, ground: HeightGrid) -> Vec:
    """The commanded velocity, turned aside from solids and from ground that is too steep. A sprint ignores both."""
    build, walk = mover.build, mover.walk
    velocity = on_heading(walk.target_heading - walk.swerve, walk.target_velocity[0], walk.target_velocity[1])
    velocity = scaled(velocity, 1 / (1 + SWERVE_SLOWING * math.fabs(walk.swerve)))
    steepest = STEEPEST_CLIMB + SPRAWLER_CLIMB * min(build.spread[0] / build.stand_height / 2, 1.0)
    steepest += WEAK_CLIMB * clamp((build.leg_load - LIGHT_LOAD) / (HEAVY_LOAD - LIGHT_LOAD), 0.0, 1.0)
    cliff = _cliff_ahead(mover, norm(slope) < STEEPEST_CLIMB, ground)
    refusal = clamp((norm(cliff) - steepest) / REFUSAL_RANGE, 0.0, 1.0) * (1 - walk.effort)
    towards = unit(cliff)
    return plus(velocity, towards, -refusal * max(dot(velocity, towards) + EDGING_AWAY * norm(velocity), 0.0))


@kernel
def _cliff_ahead(mover: Mover, avoids_drops: bool, ground: HeightGrid) -> Vec:
    """The steepest ground under the walker's nose, or to either side of where its feet are going.

    The vector points into that ground, whether up a bank or down a drop, and its length is the slope. A walker that is
    already on a steep slope must not avoid drops, since down is the way off.
    """
    build, centre, way = mover.build, of(mover.now.centre), walking_direction(mover)
    span, side = build.leg_length / 2, (way[1], -way[0], 0.0)
    feet, here, steepest = plus(centre, way, build.footprint + span), ground_height(ground, centre[0], centre[1]), ZERO
    for aside in (-1.0, 0.0, 1.0):
        at = plus(feet, side, aside * (build.spread[0] / 2 + 2 * span))
        at = at if aside else plus(feet, way, max(NOSE * build.length - build.footprint, span))
        cliff = ground_slope(ground, at, span)
        if ground_height(ground, at[0], at[1]) < here:
            cliff = scaled(cliff, -1.0 if avoids_drops else 0.0)
        steepest = cliff if norm(cliff) > norm(steepest) else steepest
    return steepest
