"""A fallen body's search for its next pose: one that rolls it onto its belly, or one that puts it on its feet.

A body on the ground tips whichever way lowers its centre of mass. So a good pose is one in which that height falls
all the way from how the body lies to how it should. A few random changes of the best pose so far are tried each tick.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.control.components import CROUCHING
from oe.control.get_up.trial_pose import TrialPose, direction_of, empty_pose, point_of, resting_height, set_pose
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
TIPS, LEAST_RESTORING = (0.2, 0.55), 0.12  # On its belly, each of these rolls should raise it this steeply.
ACROSS = (1.0, 0.0, 0.0)
PITCHES = (0.1, 0.22, 0.4, 0.65)  # A crouch is tried tipped forwards by these angles,
LEAST_PITCH_RESTORING = 0.04  # and each should raise it this steeply.
# The costs of a crouch. FOOT_COST is for a foot that is out of place lengthwise, or for a biped's that is not flat.
RAISED_FOOT_COST, WIDTH_COST, FOOT_COST, LEAN_COST, PITCH_COST, CROUCH_TRAVEL_COST = 6.0, 4.0, 2.0, 4.0, 0.3, 0.1
PITCHING_COST, BIPED_PITCHING_COST = 2.0, 6.0
HOMING_FLOOR = 0.1  # Keeps the cost of homing finite as the roll ends, in square radians.
LARGEST_CHANGE, MOST_JOINTS = 2.0, 4  # of one mutation: in radians, and how many joints unless it is of legs
LEG_CHANGES, SIDE_CHANGES = 0.5, 0.25  # The shares of mutations that change whole legs, and all the legs of a side.


BodyTables = tuple[Table, Table, Table, Table, Table, Table]  # legs, steps, links, axes, habits and colliders


class Attitude(NamedTuple):
    """How a body lies, in the axes of its trunk."""

    down: Vec  # into the ground
    gravity: Vec
    way: Vec  # along the ground, the way that it should roll
    remaining: float  # radians of that roll
    on_belly: bool  # Whether it has rolled far enough to think of staying there.


@kernel
def random_share(mover: Mover) -> float:
    """A random number from 0 to 1, by a linear congruential generator whose state is in the mover's row."""
    mover.get_up.random_state = (mover.get_up.random_state * 48271 + 11) % 2147483647
    return float(mover.get_up.random_state / 2147483647)


@kernel
def improve_aim(mover: Mover, attitude: Attitude, tables: BodyTables, tries: int) -> None:
    """Try changes to the pose that the body is making for, and keep those that help. The way there counts too."""
    legs, _, links, axes, habits, colliders = tables
    body, first, best, crouching = empty_pose(mover), mover.build.first_axis, math.inf, mover.get_up.stage == CROUCHING
    tried, between = np.empty(mover.build.axis_count), np.empty(mover.build.axis_count)
    for attempt in range(tries + 1):
        homing = random_share(mover) if crouching and attempt % 2 else 0.0
        for k in range(mover.build.axis_count):
            tried[k] = habits[first + k].crouch if random_share(mover) < homing**2 else habits[first + k].aim
        if attempt and not homing:
            _mutate(mover, tried, False, legs, habits)
        travel = 0.0
        for k in range(mover.build.axis_count):
            now = axes[first + k].angle
            travel += (tried[k] - (habits[first + k].crouch if crouching else now)) ** 2 / mover.build.axis_count
            between[k] = now + clamp(tried[k] - now, -NEXT_MOVE, NEXT_MOVE)
        if crouching:
            cost = travel * (HOMING[0] + HOMING[1] * mover.get_up.stage_time) / (HOMING_FLOOR + attitude.remaining**2)
        else:
            set_pose(body, tried, mover, links, axes, colliders)
            cost = _roll_cost(body, mover, attitude) + TRAVEL_COST * travel
        if cost - NEXT_WEIGHT * STEEPEST_FALL * sum(ROLL_WEIGHTS) < best:
            set_pose(body, between, mover, links, axes, colliders)
            cost += NEXT_WEIGHT * _roll_cost(body, mover, attitude)
            if cost < best:
                best = cost
                for k in range(mover.build.axis_count):
                    habits[first + k].aim = tried[k]


@kernel
def improve_crouch(mover: Mover, slope: float, afresh: bool, tables: BodyTables, tries: int) -> None:
    """Search from the best crouch so far, or `afresh` from the stance. The ground rises ahead by `slope` radians."""
    legs, steps, links, axes, habits, colliders = tables
    body, own = empty_pose(mover), habits[mover.build.first_axis : mover.build.first_axis + mover.build.axis_count]
    best, tried, least, to_beat = np.empty(len(own)), np.empty(len(own)), math.inf, math.inf
    for attempt in range(tries):  # The first measures the crouch to beat, and the second the pose to start from.
        travel = 0.0
        for k in range(len(own)):
            tried[k] = best[k] if attempt > 1 else own[k].stance if attempt and afresh else own[k].crouch
        if attempt > 1:
            _mutate(mover, tried, True, legs, habits)
        for k in range(len(own)):
            travel += (tried[k] - own[k].stance) ** 2 / len(own)
        set_pose(body, tried, mover, links, axes, colliders)
        cost = _crouch_cost(body, mover, slope, legs, steps, links) + CROUCH_TRAVEL_COST * travel
        if not attempt:
            to_beat = cost
        elif cost < least:
            least, best, tried = cost, tried, best
    if least < to_beat:
        for k in range(len(own)):
            own[k].crouch = best[k]
        set_pose(body, best, mover, links, axes, colliders)
        _, y, z = _feet(body, mover, legs, links)
        mover.get_up.crouch_pitch = math.atan2(y, -z) + slope


@kernel
def _mutate(mover: Mover, angles: Array, symmetric: bool, legs: Table, habits: Table) -> None:
    """Change a few joints, or one whole leg, or every leg of one side alike."""
    size, kind = LARGEST_CHANGE * random_share(mover) ** 2, random_share(mover)
    if kind < LEG_CHANGES:
        chosen = legs[mover.build.first_leg + int(random_share(mover) * mover.build.leg_count)]
        for k in range(chosen.limb_axes + chosen.ankle_axes * symmetric):
            angle = angles[chosen.axes[k] - mover.build.first_axis] + size * (2 * random_share(mover) - 1)
            for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
                leg = legs[row]
                alike = kind < SIDE_CHANGES and leg.side == chosen.side and leg.limb_axes == chosen.limb_axes
                if leg.root == chosen.root or (alike and k < leg.limb_axes):
                    _set(mover, angles, leg.axes[k], angle, symmetric, habits)
        return
    for _ in range(1 + int(MOST_JOINTS * random_share(mover))):
        k = int(random_share(mover) * mover.build.axis_count)
        angle = angles[k] + size * (2 * random_share(mover) - 1)
        _set(mover, angles, mover.build.first_axis + k, angle, symmetric, habits)


@kernel
def _set(mover: Mover, angles: Array, row: int, angle: float, symmetric: bool, habits: Table) -> None:
    habit = habits[row]
    angle = clamp(angle, habit.low, habit.high)
    if not symmetric or habit.twin < 0:
        angles[row - mover.build.first_axis] = angle
    elif habit.twin != row or habit.twin_sign > 0:  # A central joint may only pitch.
        angles[row - mover.build.first_axis] = angle
        angles[habit.twin - mover.build.first_axis] = habit.twin_sign * angle


@kernel
def _roll_cost(body: TrialPose, mover: Mover, attitude: Attitude) -> float:
    """How steeply the centre of mass would climb as the body rolled in this pose."""
    along, scale = cross(attitude.way, attitude.down), mover.build.stand_height
    height = resting_height(body, attitude.down, along)
    cost, rolled = HEIGHT_COST * height / scale, 0.0
    for k in range(len(ROLLS)):
        roll = ROLLS[k] * min(attitude.remaining, 1.0)
        down = plus(scaled(attitude.down, math.cos(roll)), attitude.way, math.sin(roll))
        after = resting_height(body, down, along)
        cost += ROLL_WEIGHTS[k] * max((after - height) / (roll - rolled) / scale, -STEEPEST_FALL)
        height, rolled = after, roll
    return float(cost + TIPPING_COST * _instability(body, mover, attitude) if attitude.on_belly else cost)


@kernel
def _instability(body: TrialPose, mover: Mover, attitude: Attitude) -> float:
    """0 if the body would rock back to level from either side, and more the more readily it would roll on."""
    level = unit((0.0, attitude.down[1], attitude.down[2]))
    along, downhill = cross(level, ACROSS), attitude.gravity[0] - attitude.down[0]
    flat, cost = resting_height(body, level, along), 0.0
    for side in (-1.0, 1.0):
        height, rolled = flat, 0.0
        for roll in TIPS:
            after = resting_height(body, plus(scaled(level, math.cos(roll)), ACROSS, side * math.sin(roll)), along)
            climb = (after - height) / (roll - rolled) - side * downhill * height
            cost += max(LEAST_RESTORING - climb / mover.build.stand_height, 0.0) * (1 + side * attitude.down[0])
            height, rolled = after, roll
    return cost


@kernel
def _crouch_cost(body: TrialPose, mover: Mover, slope: float, legs: Table, steps: Table, links: Table) -> float:
    """A good crouch is low, has its weight over flat, spread feet, and cannot come to rest on its face."""
    own = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count)
    share, scale, up = 1 / mover.build.leg_count, mover.build.stand_height, mover.build.stance_up
    feet = _feet(body, mover, legs, links)
    pitch, reach = math.atan2(feet[1], -feet[2]) + slope, math.hypot(feet[1], feet[2])
    down, ahead = (0.0, math.sin(pitch), -math.cos(pitch)), (0.0, math.cos(pitch), math.sin(pitch))
    height = _depth(body, down)
    cost = HEIGHT_COST * height / scale + PITCH_COST * (pitch - math.atan2(-up[1], up[2])) ** 2
    for row in own:
        leg, neutral, sole = legs[row], steps[row].neutral, _sole(body, mover, legs[row], links)
        cost += RAISED_FOOT_COST * share * math.fabs(height - dot(sole, down)) / scale
        cost += WIDTH_COST * share * ((leg.side * sole[0] - math.fabs(neutral[0])) / scale - CROUCH_WIDTH) ** 2
        if mover.build.leg_count > 2:
            cost += FOOT_COST * share * ((dot(minus(sole, feet), ahead) - neutral[1]) / scale) ** 2
        elif leg.ankle_axes:
            cost += FOOT_COST * share * (1 + dot(direction_of(body, mover, leg.foot_link, UP), down))
        hip = point_of(body, mover, links, steps[row].girdle, of(leg.hip))
        leaning_back = max(dot(hip, ahead) - neutral[1], 0.0)
        cost += LEAN_COST * share * leaning_back / scale * (mover.build.leg_count == 2)
    before = 0.0
    for tipped in PITCHES:
        after = _depth(body, (0.0, math.sin(pitch + tipped), -math.cos(pitch + tipped))) + reach * slope * tipped
        dropping = max((height - after) / scale + LEAST_PITCH_RESTORING * (tipped - before), 0.0)
        cost += (BIPED_PITCHING_COST if mover.build.leg_count == 2 else PITCHING_COST) * dropping
        height, before = after, tipped
    return float(cost)


@kernel
def _feet(body: TrialPose, mover: Mover, legs: Table, links: Table) -> Vec:
    middle = ZERO
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        middle = plus(middle, _sole(body, mover, legs[row], links), 1 / mover.build.leg_count)
    return middle


@kernel
def _sole(body: TrialPose, mover: Mover, leg: Row, links: Table) -> Vec:
    return point_of(body, mover, links, leg.foot_link if leg.ankle_axes else leg.tip_link, of(leg.support))


@kernel
def _depth(body: TrialPose, down: Vec) -> float:
    deepest = -math.inf
    for k in range(len(body.spheres)):
        deepest = max(deepest, body.spheres[k, 1] * down[1] + body.spheres[k, 2] * down[2] + body.spheres[k, 3])
    return deepest
