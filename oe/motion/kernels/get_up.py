"""Getting up, by the same motors: roll onto the belly, gather the feet, and push."""

import math

from oe.arrays import Array, Table
from oe.motion.kernels.compiler import kernel
from oe.motion.kernels.reach import drive, move_tip, turn_foot
from oe.motion.kernels.vectors import (
    Row,
    Vec,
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
from oe.motion.righting import BEATS, LEG_MOVES, RISING, SPINE_MOVES, TIMING

REACH_GAIN, BEND_GAIN = 3.0, 3.0  # in sqrt(g / h)
STOOD_TILT, STOOD_HEIGHT = 0.9, 0.8  # It is up again with this cosine of lean, and this share of its height.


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
        on_belly, patience = walker.righting[RISING], walker.righting[RISING + 1]
        walker.struggle += dt
        if walker.up[2] > (on_belly - 0.25 if walker.rising else on_belly) and walker.rising * tempo < patience:
            walker.rising += dt
            _push_up(walker, legs, steps, links, axes, habits, heights, cell, tempo, dt)
        else:
            _roll(walker, legs, links, axes, habits, tempo, dt)


@kernel
def _roll(walker: Row, legs: Table, links: Table, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    """Go through the beats of a roll. Each attempt has its own rhythm, since no one rhythm suits every body."""
    trunk, moves = links[walker.trunk], walker.righting
    right, up = turned(trunk, (1.0, 0.0, 0.0)), of(walker.up)
    beats = walker.struggle * tempo / moves[TIMING] + moves[TIMING + 1] * math.sin(0.23 * walker.struggle * tempo)
    beat = int(beats) % BEATS
    if walker.rising and walker.up[2] < 0.5 or beat == 0:
        walker.rising = 0.0
    if beat == 0 or walker.up[2] > -0.5:
        walker.roll_side = 1.0 if right[2] < 0 else -1.0
    side = walker.roll_side
    pose = beat + (BEATS if walker.up[2] < -0.5 else 0)
    for row in range(walker.first_axis, walker.first_axis + walker.axis_count):
        axis, habit = axes[row], habits[row]
        if habit.stretch:
            bend = moves[SPINE_MOVES + (pose * 3 + habit.stretch - 1) * 3 + axis.number] * (side if axis.number else 1.0)
            drive(axis, habit, BEND_GAIN * tempo * (bend - axis.angle), tempo, dt)
    for row in range(walker.first_leg, walker.first_leg + walker.leg_count):
        leg = legs[row]
        move = LEG_MOVES + (pose * 2 + (1 if leg.side == side else 0)) * 3
        reach = plus(plus(scaled(right, leg.side * moves[move]), cross(up, right), moves[move + 1]), up, moves[move + 2])
        hip = of(axes[leg.axes[0]].pivot) if leg.limb_axes else of(walker.centre)
        tip = carried(links[leg.tip_link], of(leg.tip))
        move_tip(leg, axes, habits, tip, scaled(minus(plus(hip, reach, leg.reach), tip), REACH_GAIN * tempo), tempo, dt)


@kernel
def _push_up(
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
    gather, heave, wide, tilt, ahead = walker.righting[RISING + 2 : RISING + 7]
    centre = of(walker.centre)
    height = centre[2] - ground_height(heights, cell, centre[0], centre[1])
    spin = scaled(cross(of(walker.up), (0.0, 0.0, 1.0)), tilt * tempo)
    pushing = walker.rising * tempo > gather or height > 0.65 * walker.stand_height
    for row in range(walker.first_leg, walker.first_leg + walker.leg_count):
        leg, neutral = legs[row], steps[row].neutral
        tip = carried(links[leg.tip_link], of(leg.tip))
        offset = minus(tip, centre)
        home = on_heading(walker.heading, neutral[0] + leg.side * wide * leg.reach, neutral[1] + ahead * leg.reach)
        clearance = tip[2] - leg.sole - ground_height(heights, cell, tip[0], tip[1])
        velocity = _gathering(minus(home, offset), clearance, pushing, heave * walker.hip_height, tempo)
        shin_spin = move_tip(leg, axes, habits, tip, plus(velocity, cross(offset, spin), 1.0), tempo, dt)
        if leg.ankle_axes:
            off_flat = cross(turned(links[leg.foot_link], (0.0, 0.0, 1.0)), (0.0, 0.0, 1.0))
            turn_foot(leg, axes, habits, minus(scaled(off_flat, REACH_GAIN * tempo), shin_spin), tempo, dt)
        steps[row].swinging = False
    velocity = of(walker.velocity)
    calm = dot(velocity, velocity) < (0.6 * tempo * walker.hip_height) ** 2
    if calm and walker.up[2] > STOOD_TILT and height > STOOD_HEIGHT * walker.stand_height:
        walker.fallen, walker.stepping, walker.pace, walker.turning = False, True, 0.0, 0.0
        walker.wanted[0] = walker.wanted[1] = walker.trim[0] = walker.trim[1] = 0.0


@kernel
def _gathering(to_home: Vec, clearance: float, pushing: bool, heave: float, tempo: float) -> Vec:
    """A tip's velocity: in to its place, just clear of the ground, and then down."""
    if pushing:
        return scaled((to_home[0], to_home[1], -heave - REACH_GAIN * max(clearance, 0.0)), tempo)
    hover = clamp(0.3 * math.hypot(to_home[0], to_home[1]), 0.0, heave)
    return scaled((to_home[0], to_home[1], hover - clearance), REACH_GAIN * tempo)
