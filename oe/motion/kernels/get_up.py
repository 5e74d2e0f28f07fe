"""Getting up, by the same motors: roll onto the belly, gather the feet, and push."""

import math

from oe.arrays import Array, Table
from oe.motion.components import NECK, TAIL
from oe.motion.kernels.compiler import kernel, system
from oe.motion.kernels.medium import footing, ground_height
from oe.motion.kernels.reach import brace, drive, move_tip, turn_foot
from oe.motion.kernels.vectors import (
    Row,
    carried,
    clamp,
    cross,
    dot,
    minus,
    of,
    on_heading,
    plus,
    scaled,
    turned,
)

REACH_GAIN, BEND_GAIN = 2.0, 1.5  # in sqrt(g / h)
FURTHEST_BEND = 0.8  # radians at each joint of the spine
ON_ITS_BACK = -0.5  # the cosine of its lean
SLIPPING_BACK = 0.25  # How much that cosine may drop while it rises, before it must roll again.
RHYTHM_DRIFT = 0.3  # No one rhythm suits every body, so the beats speed up and slow down by this share.
STOOD_TILT, STOOD_HEIGHT = 0.9, 0.72  # It is up again with this cosine of lean, and this share of its height.


@system
def get_up(
    movers: Table,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    cell, gravity = mediums[0].cell, mediums[0].felt_gravity
    for mover in movers:
        if not mover.fallen:
            continue
        tempo, heights = math.sqrt(gravity / mover.hip_height), footing(layers, cell, of(mover.centre))
        beat, upright, gather, push, patience = mover.standing_up[:5]
        mover.struggle += dt
        out_of_patience = mover.rising * tempo > gather + push + patience
        if mover.up[2] > upright - (SLIPPING_BACK if mover.rising else 0.0) and not out_of_patience:
            mover.rising += dt
            _rise(mover, legs, steps, links, axes, habits, heights, cell, tempo, dt)
            continue
        time = mover.struggle * tempo / beat
        pose = int(time + 2 * RHYTHM_DRIFT * math.sin(time / 2)) % 3
        if not out_of_patience or pose == 0:
            mover.rising = 0.0
        _roll(mover, pose, legs, links, axes, habits, tempo, dt)


@kernel
def _roll(
    mover: Row, pose: int, legs: Table, links: Table, axes: Table, habits: Table, tempo: float, dt: float
) -> None:
    right, up = turned(links[mover.trunk], (1.0, 0.0, 0.0)), of(mover.up)
    on_back = up[2] < ON_ITS_BACK
    if pose == 0 or not on_back or not mover.roll_side:
        mover.roll_side = 1.0 if right[2] < 0 else -1.0
    beat, side = mover.rolls[1 if on_back else 0, pose], mover.roll_side
    tail_pitch, tail_yaw, neck_pitch, neck_yaw, twist = beat[6:]
    for row in range(mover.first_axis, mover.first_axis + mover.axis_count):
        axis, habit = axes[row], habits[row]
        if habit.stretch:
            forwardness = (habit.stretch - TAIL) / (NECK - TAIL)
            pitch, yaw = (
                tail_pitch + (neck_pitch - tail_pitch) * forwardness,
                tail_yaw + (neck_yaw - tail_yaw) * forwardness,
            )
            bend = clamp((pitch, twist * side, yaw * side)[axis.number], -FURTHEST_BEND, FURTHEST_BEND)
            drive(axis, habit, BEND_GAIN * tempo * (bend - axis.angle), tempo, dt)
    for row in range(mover.first_leg, mover.first_leg + mover.leg_count):
        leg = legs[row]
        out, ahead, high = beat[3:6] if leg.side == side else beat[:3]
        reach = plus(plus(scaled(right, leg.side * out), cross(up, right), ahead), up, high)
        hip = of(axes[leg.axes[0]].pivot) if leg.limb_axes else of(mover.centre)
        tip = carried(links[leg.tip_link], of(leg.tip))
        move_tip(leg, axes, habits, tip, scaled(minus(plus(hip, reach, leg.reach), tip), REACH_GAIN * tempo), tempo, dt)


@kernel
def _rise(
    mover: Row,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    heights: Array,
    cell: float,
    tempo: float,
    dt: float,
) -> None:
    gather, push, _, wide, ahead, tilt, centring = mover.standing_up[2:]
    centre = of(mover.centre)
    height = (centre[2] - ground_height(heights, cell, centre[0], centre[1])) / mover.stand_height
    pushed = (mover.rising * tempo - gather) / push
    too_low = clamp(0.35 + 0.55 * min(pushed, 1.0) - height, -0.1, 0.2) * mover.stand_height
    spin = scaled(cross(of(mover.up), (0.0, 0.0, 1.0)), tilt * tempo)
    for row in range(mover.first_leg, mover.first_leg + mover.leg_count):
        leg, neutral = legs[row], steps[row].neutral
        tip = carried(links[leg.tip_link], of(leg.tip))
        offset = minus(tip, centre)
        x, y, _ = minus(
            on_heading(mover.heading, neutral[0] + leg.side * wide * leg.reach, neutral[1] + ahead * leg.reach), offset
        )
        clearance = tip[2] - leg.sole - ground_height(heights, cell, tip[0], tip[1])
        if pushed < 0:  # Bring the foot in, just clear of the ground.
            velocity = scaled((x, y, min(0.4 * math.hypot(x, y), 0.15 * leg.reach) - clearance), REACH_GAIN * tempo)
        else:
            velocity = plus(
                cross(offset, spin), (x * centring, y * centring, -REACH_GAIN * (too_low + clearance)), tempo
            )
        shin_spin = move_tip(leg, axes, habits, tip, velocity, tempo, dt)
        if leg.ankle_axes:
            off_flat = cross(turned(links[leg.foot_link], (0.0, 0.0, 1.0)), (0.0, 0.0, 1.0))
            turn_foot(leg, axes, habits, minus(scaled(off_flat, REACH_GAIN * tempo), shin_spin), tempo, dt)
        brace(leg, axes, habits, pushed > 0, tempo, dt)
        steps[row].swinging = False
    calm = dot(of(mover.velocity), of(mover.velocity)) < (0.5 * tempo * mover.hip_height) ** 2
    if pushed > 0.5 and calm and mover.up[2] > STOOD_TILT and height > STOOD_HEIGHT:
        mover.fallen, mover.stepping, mover.pace, mover.turning = False, True, 0.0, 0.0
        mover.wanted[0] = mover.wanted[1] = mover.trim[0] = mover.trim[1] = 0.0
        mover.splay = max(wide, 0.0) * mover.leg_length
