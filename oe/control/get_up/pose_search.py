"""A fallen body's search for its next pose: one that rolls it onto its belly, or one that puts it on its feet.

A body on the ground tips whichever way lowers its centre of mass. So a good pose is one in which that height falls
all the way from how the body lies to how it should. A few random changes of the best pose so far are tried each tick.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.control.components import CROUCHING
from oe.control.get_up.trial_pose import Imagined, blank, direction_of, imagine, point_of, resting_height
from oe.control.mover import Mover
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, minus, of, plus, scaled, unit

NEXT_MOVE = 0.35  # radians at each joint. The pose that far along the way to an aim is judged as well as the aim,
NEXT_WEIGHT = 0.35  # and counts for this much.
STEEPEST_FALL = 0.3  # of its centre of mass as it rolls, in standing heights a radian. A steeper one gains nothing.
TRAVEL_COST, HEIGHT_COST, TIPPING_COST = 0.18, 0.5, 1.15
HOMING = (0.25, 0.18)  # The cost of a pose's distance from the crouch, and how that grows in each sqrt(h / g).
CROUCH_WIDTH = 0.3  # How much farther out than usual its feet are, against its standing height.
ROLLS, ROLL_WEIGHTS = (0.2, 0.55, 1.0), (1.0, 0.7, 0.4)  # It looks this many radians ahead, and cares this much.
TIPS, LEAST_RESTORING = (
    (0.2, 0.55),
    0.12,
)  # On its belly it imagines these rolls, and wants to climb this steeply in each.
ACROSS = (1.0, 0.0, 0.0)
PITCHES = (0.1, 0.22, 0.4, 0.65)  # It imagines its crouch tipped forwards by these angles.


Anatomy = tuple[Table, Table, Table, Table, Table, Table]  # legs, steps, links, axes, habits and colliders


class Lie(NamedTuple):
    """How a body lies, in the axes of its trunk."""

    down: Vec  # into the ground
    gravity: Vec
    way: Vec  # along the ground, the way that it should roll
    remaining: float  # radians of that roll
    on_belly: bool  # Whether it has rolled far enough to think of staying there.


@kernel
def chance(mover: Mover) -> float:
    """From 0 to 1, by a linear congruential generator whose state is in the mover's row."""
    mover.get_up.random_state = (mover.get_up.random_state * 48271 + 11) % 2147483647
    return float(mover.get_up.random_state / 2147483647)


@kernel
def improve_aim(mover: Mover, lie: Lie, anatomy: Anatomy, tries: int) -> None:
    """Try changes to the pose that the body is making for, and keep those that help. The way there counts too."""
    legs, _, links, axes, habits, colliders = anatomy
    body, first, best, crouching = blank(mover), mover.build.first_axis, math.inf, mover.get_up.stage == CROUCHING
    tried, between = np.empty(mover.build.axis_count), np.empty(mover.build.axis_count)
    for attempt in range(tries + 1):
        homing = chance(mover) if crouching and attempt % 2 else 0.0
        for k in range(mover.build.axis_count):
            tried[k] = habits[first + k].crouch if chance(mover) < homing**2 else habits[first + k].aim
        if attempt and not homing:
            _mutate(mover, tried, False, legs, habits)
        travel = 0.0
        for k in range(mover.build.axis_count):
            now = axes[first + k].angle
            travel += (tried[k] - (habits[first + k].crouch if crouching else now)) ** 2 / mover.build.axis_count
            between[k] = now + clamp(tried[k] - now, -NEXT_MOVE, NEXT_MOVE)
        if crouching:
            cost = travel * (HOMING[0] + HOMING[1] * mover.get_up.stage_time) / (0.1 + lie.remaining**2)
        else:
            imagine(body, tried, mover, links, axes, colliders)
            cost = _roll_cost(body, mover, lie) + TRAVEL_COST * travel
        if cost - NEXT_WEIGHT * STEEPEST_FALL * sum(ROLL_WEIGHTS) < best:
            imagine(body, between, mover, links, axes, colliders)
            cost += NEXT_WEIGHT * _roll_cost(body, mover, lie)
            if cost < best:
                best = cost
                for k in range(mover.build.axis_count):
                    habits[first + k].aim = tried[k]


@kernel
def improve_crouch(mover: Mover, slope: float, afresh: bool, anatomy: Anatomy, tries: int) -> None:
    """Search from the best crouch so far, or `afresh` from the stance. The ground rises ahead by `slope` radians."""
    legs, steps, links, axes, habits, colliders = anatomy
    body, own = blank(mover), habits[mover.build.first_axis : mover.build.first_axis + mover.build.axis_count]
    best, tried, least, to_beat = np.empty(len(own)), np.empty(len(own)), math.inf, math.inf
    for attempt in range(tries):  # The first measures the crouch to beat, and the second the pose to start from.
        travel = 0.0
        for k in range(len(own)):
            tried[k] = best[k] if attempt > 1 else own[k].stance if attempt and afresh else own[k].crouch
        if attempt > 1:
            _mutate(mover, tried, True, legs, habits)
        for k in range(len(own)):
            travel += (tried[k] - own[k].stance) ** 2 / len(own)
        imagine(body, tried, mover, links, axes, colliders)
        cost = _crouch_cost(body, mover, slope, legs, steps, links) + 0.1 * travel
        if not attempt:
            to_beat = cost
        elif cost < least:
            least, best, tried = cost, tried, best
    if least < to_beat:
        for k in range(len(own)):
            own[k].crouch = best[k]
        imagine(body, best, mover, links, axes, colliders)
        _, y, z = _feet(body, mover, legs, links)
        mover.get_up.crouch_pitch = math.atan2(y, -z) + slope


@kernel
def _mutate(mover: Mover, angles: Array, symmetric: bool, legs: Table, habits: Table) -> None:
    """Change a few joints, or one whole leg, or every leg of one side alike."""
    size, kind = 2.0 * chance(mover) ** 2, chance(mover)
    if kind < 0.5:
        chosen = legs[mover.build.first_leg + int(chance(mover) * mover.build.leg_count)]
        for k in range(chosen.limb_axes + chosen.ankle_axes * symmetric):
            angle = angles[chosen.axes[k] - mover.build.first_axis] + size * (2 * chance(mover) - 1)
            for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
                leg = legs[row]
                alike = kind < 0.25 and leg.side == chosen.side and leg.limb_axes == chosen.limb_axes
                if leg.root == chosen.root or (alike and k < leg.limb_axes):
                    _set(mover, angles, leg.axes[k], angle, symmetric, habits)
        return
    for _ in range(1 + int(4 * chance(mover))):
        k = int(chance(mover) * mover.build.axis_count)
        _set(mover, angles, mover.build.first_axis + k, angles[k] + size * (2 * chance(mover) - 1), symmetric, habits)


@kernel
def _set(mover: Mover, angles: Array, row: int, angle: float, symmetric: bool, habits: Table) -> None:
    habit = habits[row]
    angle = clamp(angle, habit.low, habit.high)
    if not symmetric or habit.twin < 0:
        angles[row - mover.build.first_axis] = angle
    elif habit.twin != row or habit.twin_sign > 0:  # A central joint may only pitch.
        angles[row - mover.build.first_axis], angles[habit.twin - mover.build.first_axis] = (
            angle,
            habit.twin_sign * angle,
        )


@kernel
def _roll_cost(body: Imagined, mover: Mover, lie: Lie) -> float:
    """How steeply its centre of mass would climb as it rolled."""
    along, scale = cross(lie.way, lie.down), mover.build.stand_height
    height = resting_height(body, lie.down, along)
    cost, rolled = HEIGHT_COST * height / scale, 0.0
    for k in range(len(ROLLS)):
        roll = ROLLS[k] * min(lie.remaining, 1.0)
        down = plus(scaled(lie.down, math.cos(roll)), lie.way, math.sin(roll))
        after = resting_height(body, down, along)
        cost += ROLL_WEIGHTS[k] * max((after - height) / (roll - rolled) / scale, -STEEPEST_FALL)
        height, rolled = after, roll
    return float(cost + TIPPING_COST * _tippiness(body, mover, lie) if lie.on_belly else cost)


@kernel
def _tippiness(body: Imagined, mover: Mover, lie: Lie) -> float:
    """0 if the body would rock back to level from either side, and more the more readily it would roll on."""
    level = unit((0.0, lie.down[1], lie.down[2]))
    along, downhill = cross(level, ACROSS), lie.gravity[0] - lie.down[0]
    flat, cost = resting_height(body, level, along), 0.0
    for side in (-1.0, 1.0):
        height, rolled = flat, 0.0
        for roll in TIPS:
            after = resting_height(body, plus(scaled(level, math.cos(roll)), ACROSS, side * math.sin(roll)), along)
            climb = (after - height) / (roll - rolled) - side * downhill * height
            cost += max(LEAST_RESTORING - climb / mover.build.stand_height, 0.0) * (1 + side * lie.down[0])
            height, rolled = after, roll
    return cost


@kernel
def _crouch_cost(body: Imagined, mover: Mover, slope: float, legs: Table, steps: Table, links: Table) -> float:
    """A good crouch is low, has its weight over flat, spread feet, and cannot come to rest on its face."""
    own, share, scale = (
        range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count),
        1 / mover.build.leg_count,
        mover.build.stand_height,
    )
    feet = _feet(body, mover, legs, links)
    pitch, reach = math.atan2(feet[1], -feet[2]) + slope, math.hypot(feet[1], feet[2])
    down, ahead = (0.0, math.sin(pitch), -math.cos(pitch)), (0.0, math.cos(pitch), math.sin(pitch))
    height = _depth(body, down)
    cost = 0.5 * height / scale + 0.3 * (pitch - math.atan2(-mover.build.stance_up[1], mover.build.stance_up[2])) ** 2
    for row in own:
        leg, neutral, sole = legs[row], steps[row].neutral, _sole(body, mover, legs[row], links)
        cost += 6 * share * math.fabs(height - dot(sole, down)) / scale  # Each foot should be on the ground.
        cost += 4 * share * ((leg.side * sole[0] - math.fabs(neutral[0])) / scale - CROUCH_WIDTH) ** 2
        if mover.build.leg_count > 2:
            cost += 2 * share * ((dot(minus(sole, feet), ahead) - neutral[1]) / scale) ** 2
        elif leg.ankle_axes:
            cost += 2 * share * (1 + dot(direction_of(body, mover, leg.foot_link, UP), down))
        hip = point_of(body, mover, links, steps[row].girdle, of(leg.hip))
        cost += (
            4 * share * max(dot(hip, ahead) - neutral[1], 0.0) / scale * (mover.build.leg_count == 2)
        )  # It must not lean back.
    before = 0.0
    for tipped in PITCHES:
        after = _depth(body, (0.0, math.sin(pitch + tipped), -math.cos(pitch + tipped))) + reach * slope * tipped
        cost += (6 if mover.build.leg_count == 2 else 2) * max((height - after) / scale + 0.04 * (tipped - before), 0.0)
        height, before = after, tipped
    return float(cost)


@kernel
def _feet(body: Imagined, mover: Mover, legs: Table, links: Table) -> Vec:
    middle = ZERO
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        middle = plus(middle, _sole(body, mover, legs[row], links), 1 / mover.build.leg_count)
    return middle


@kernel
def _sole(body: Imagined, mover: Mover, leg: Row, links: Table) -> Vec:
    return point_of(body, mover, links, leg.foot_link if leg.ankle_axes else leg.tip_link, of(leg.support))


@kernel
def _depth(body: Imagined, down: Vec) -> float:
    deepest = -math.inf
    for k in range(len(body.spheres)):
        deepest = max(deepest, body.spheres[k, 1] * down[1] + body.spheres[k, 2] * down[2] + body.spheres[k, 3])
    return deepest
