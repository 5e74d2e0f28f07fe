"""Getting up, by the same motors: roll onto the belly, gather the feet, and push."""

import math

from oe.arrays import Array, Table
from oe.motion.components import NECK, TAIL
from oe.motion.kernels.compiler import kernel
from oe.motion.kernels.reach import brace, drive, move_tip, turn_foot
from oe.motion.kernels.vectors import (
    Row,
    carried,
    clamp,
    cross,
    dot,
    ground_height,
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


@kernel
def get_up(
    walkers: Table,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    heights: Array,
    cell: float,
    gravity: float,
    dt: float,
) -> None:
    for walker in walkers:
        if not walker.fallen:
            continue
        tempo = math.sqrt(gravity / walker.hip_height)
        beat, upright, gather, push, patience = walker.rise[:5]
        walker.struggle += dt
        out_of_patience = walker.rising * tempo > gather + push + patience
        if walker.up[2] > upright - (SLIPPING_BACK if walker.rising else 0.0) and not out_of_patience:
            walker.rising += dt
            _rise(walker, legs, steps, links, axes, habits, heights, cell, tempo, dt)
            continue
        time = walker.struggle * tempo / beat
        pose = int(time + 2 * RHYTHM_DRIFT * math.sin(time / 2)) % 3
        if not out_of_patience or pose == 0:
            walker.rising = 0.0
        _roll(walker, pose, legs, links, axes, habits, tempo, dt)


@kernel
def _roll(
    walker: Row, pose: int, legs: Table, links: Table, axes: Table, habits: Table, tempo: float, dt: float
) -> None:
    right, up = turned(links[walker.trunk], (1.0, 0.0, 0.0)), of(walker.up)
    on_back = up[2] < ON_ITS_BACK
    if pose == 0 or not on_back or not walker.roll_side:
        walker.roll_side = 1.0 if right[2] < 0 else -1.0
    beat, side = walker.rolls[1 if on_back else 0, pose], walker.roll_side
    tail_pitch, tail_yaw, neck_pitch, neck_yaw, twist = beat[6:]
    for row in range(walker.first_axis, walker.first_axis + walker.axis_count):
        axis, habit = axes[row], habits[row]
        if habit.stretch:
            forwardness = (habit.stretch - TAIL) / (NECK - TAIL)
            pitch, yaw = (
                tail_pitch + (neck_pitch - tail_pitch) * forwardness,
                tail_yaw + (neck_yaw - tail_yaw) * forwardness,
            )
            bend = clamp((pitch, twist * side, yaw * side)[axis.number], -FURTHEST_BEND, FURTHEST_BEND)
            drive(axis, habit, BEND_GAIN * tempo * (bend - axis.angle), tempo, dt)
    for row in range(walker.first_leg, walker.first_leg + walker.leg_count):
        leg = legs[row]
        out, ahead, high = beat[3:6] if leg.side == side else beat[:3]
        reach = plus(plus(scaled(right, leg.side * out), cross(up, right), ahead), up, high)
        hip = of(axes[leg.axes[0]].pivot) if leg.limb_axes else of(walker.centre)
        tip = carried(links[leg.tip_link], of(leg.tip))
        move_tip(leg, axes, habits, tip, scaled(minus(plus(hip, reach, leg.reach), tip), REACH_GAIN * tempo), tempo, dt)


@kernel
def _rise(
    walker: Row,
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
    gather, push, _, wide, ahead, tilt, centring = walker.rise[2:]
    centre = of(walker.centre)
    height = (centre[2] - ground_height(heights, cell, centre[0], centre[1])) / walker.stand_height
    pushed = (walker.rising * tempo - gather) / push
    too_low = clamp(0.35 + 0.55 * min(pushed, 1.0) - height, -0.1, 0.2) * walker.stand_height
    spin = scaled(cross(of(walker.up), (0.0, 0.0, 1.0)), tilt * tempo)
    for row in range(walker.first_leg, walker.first_leg + walker.leg_count):
        leg, neutral = legs[row], steps[row].neutral
        tip = carried(links[leg.tip_link], of(leg.tip))
        offset = minus(tip, centre)
        x, y, _ = minus(
            on_heading(walker.heading, neutral[0] + leg.side * wide * leg.reach, neutral[1] + ahead * leg.reach), offset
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
    calm = dot(of(walker.velocity), of(walker.velocity)) < (0.5 * tempo * walker.hip_height) ** 2
    if pushed > 0.5 and calm and walker.up[2] > STOOD_TILT and height > STOOD_HEIGHT:
        walker.fallen, walker.stepping, walker.pace, walker.turning = False, True, 0.0, 0.0
        walker.wanted[0] = walker.wanted[1] = walker.trim[0] = walker.trim[1] = 0.0
        walker.splay = max(wide, 0.0) * walker.leg_length
