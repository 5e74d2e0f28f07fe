"""Walking, for any number of legs. It controls the feet, and lets the joints follow.

A planted foot moves against the motion that the body should make. A lifted one arcs to where it will catch the
body. All that comes out is a speed for each motor.
"""

import math
from typing import NamedTuple

from oe.arrays import Array, Table
from oe.motion.gaits import Gait
from oe.motion.kernels.compiler import kernel
from oe.motion.kernels.reach import brace, drive, move_tip, turn_foot
from oe.motion.kernels.vectors import (
    ZERO,
    Row,
    Vec,
    carried,
    clamp,
    cross,
    dot,
    ground_height,
    ground_slope,
    minus,
    of,
    on_heading,
    plus,
    scaled,
    turned,
    unit,
)

FALLEN_TILT = 0.5  # The cosine of the lean at which a body counts as fallen.
FALLEN_HEIGHT = 0.45  # And the share of its standing height.
STANDING_HEIGHT = 0.985
BACKWARDS, SIDEWAYS = 0.6, 0.5  # shares of walking speed
# Gains, in sqrt(g / h).
POSTURE_GAIN, SWING_GAIN, TURN_EASE, PACE_EASE, BALANCE_GAIN = 6.0, 10.0, 1.5, 0.25, 0.7
TRIM_GAIN = 0.1
HEADING_GAIN = 1.5
MOST_ASTRAY = 0.35  # radians of heading that it will turn back to recover
BITE_GAIN = 12.0  # a second
LONGEST_STEP, WIDEST_TRIM = 0.6, 0.2  # shares of leg length and of hip height
SETTLED_FOOT = 0.14  # It stops stepping when every foot is this near its place, as a share of leg length.
HARDEST_CORNER = 0.2  # sideways acceleration, in g


class Intent(NamedTuple):
    """What the trunk should do during this tick, in the world's axes."""

    gait: Gait
    tempo: float  # sqrt(g / h), 1/s
    cadence: float  # strides a second
    velocity: Vec
    spin: Vec
    slope: Vec
    too_low: float  # metres


@kernel
def walk(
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
        tempo = math.sqrt(gravity / walker.hip_height)
        _hold_posture(walker, axes, habits, tempo, dt)
        height = walker.centre[2] - ground_height(heights, cell, walker.centre[0], walker.centre[1])
        if walker.leg_count and not walker.fallen:
            if walker.up[2] < FALLEN_TILT or height < FALLEN_HEIGHT * walker.stand_height:
                walker.fallen, walker.struggle, walker.rising = True, 0.0, 0.0
                walker.falls += 1
        if walker.fallen or not walker.leg_count:
            continue
        stray = _decide_to_step(walker, legs, steps, links, tempo)
        slope = ground_slope(heights, cell, of(walker.centre), max(walker.footprint, 0.5 * walker.leg_length))
        intent = _intend(walker, stray, slope, height, gravity, dt)
        walker.phase += intent.cadence * dt
        for row in range(walker.first_leg, walker.first_leg + walker.leg_count):
            _step(walker, legs[row], steps[row], intent, links, axes, habits, heights, cell, dt)


@kernel
def _hold_posture(walker: Row, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    """Hold every joint near rest, bending into turns and swaying with the stride. Legs then overrule this."""
    gain = min(POSTURE_GAIN * tempo, 0.5 / dt)
    walker.clock += tempo * dt
    walker.biting += (walker.bite - walker.biting) * min(BITE_GAIN * dt, 1.0)
    tipping = ZERO if walker.fallen else cross((0.0, 0.0, 1.0), of(walker.up))
    turning = clamp(walker.turning / (0.25 * tempo), -1.0, 1.0)
    striding = min(math.fabs(walker.wanted[1]) / (0.3 * tempo * walker.hip_height), 1.0)
    for row in range(walker.first_axis, walker.first_axis + walker.axis_count):
        axis, habit = axes[row], habits[row]
        target = habit.rest + habit.steer * turning
        if habit.sway:
            target += habit.sway * striding * math.sin(2 * math.pi * (walker.phase - habit.delay))
        if habit.wave:
            swing = math.sin(habit.wave_rate * walker.clock - 2 * math.pi * habit.delay) ** int(habit.snap)
            target += habit.wave * swing * (1 - habit.driven * (1 - math.fabs(walker.forward)))
        target += habit.gape * walker.biting + habit.counter * dot(tipping, of(axis.direction))
        drive(axis, habit, gain * (target - axis.angle), tempo, dt)


@kernel
def _decide_to_step(walker: Row, legs: Table, steps: Table, links: Table, tempo: float) -> Vec:
    """Stand still when nothing is asked and the feet can hold the body. Returns how far the feet are off centre."""
    stray, farthest = ZERO, 0.0
    own = range(walker.first_leg, walker.first_leg + walker.leg_count)
    for row in own:
        step, tip = steps[row], carried(links[legs[row].tip_link], of(legs[row].tip))
        stray = plus(stray, _off_station(walker, step, tip), 1 / walker.leg_count)
    for row in own:
        step, tip = steps[row], carried(links[legs[row].tip_link], of(legs[row].tip))
        x, y, _ = minus(_off_station(walker, step, tip), stray)
        farthest = max(farthest, math.hypot(x, y) / walker.leg_length)
    right, ahead, _ = on_heading(
        -walker.heading, walker.velocity[0] / tempo - stray[0], walker.velocity[1] / tempo - stray[1]
    )
    toppling = math.hypot(right / walker.margin[0], ahead / walker.margin[1])
    asked = walker.forward != 0 or walker.sideways != 0 or walker.turn != 0
    coasting = math.hypot(walker.wanted[0], walker.wanted[1]) > 0.02 * tempo * walker.hip_height
    if asked or coasting or toppling > 1.3 or farthest > 2.5 * SETTLED_FOOT:
        walker.stepping = True
    elif toppling < 0.7 and farthest < SETTLED_FOOT:
        walker.stepping = False
    return stray


@kernel
def _off_station(walker: Row, step: Row, tip: Vec) -> Vec:
    x, y, _ = minus(minus(tip, of(walker.centre)), on_heading(walker.heading, step.neutral[0], step.neutral[1]))
    return (x, y, 0.0)


@kernel
def _mixed(walker: Row, field: int) -> float:
    return float(walker.gaits[0, field] + (walker.gaits[1, field] - walker.gaits[0, field]) * walker.pace)


@kernel
def _intend(walker: Row, stray: Vec, slope: Vec, height: float, gravity: float, dt: float) -> Intent:
    tempo = math.sqrt(gravity / walker.hip_height)
    walker.splay *= 1 - PACE_EASE * tempo * dt
    effort = walker.effort * max(walker.forward, 0.0)
    walker.pace += clamp(effort - walker.pace, -PACE_EASE * tempo * dt, PACE_EASE * tempo * dt)
    w, m = walker, _mixed
    # fmt: off
    gait = Gait(m(w, 0), m(w, 1), m(w, 2), m(w, 3), m(w, 4), m(w, 5), m(w, 6), m(w, 7),
                m(w, 8), m(w, 9), m(w, 10), m(w, 11), m(w, 12), m(w, 13), m(w, 14), m(w, 15))
    # fmt: on
    top = gait.speed * tempo * walker.hip_height
    change = gait.haste * gravity * dt
    right, ahead = walker.sideways * SIDEWAYS * top, walker.forward * top * (1.0 if walker.forward > 0 else BACKWARDS)
    walker.wanted[0] += clamp(right * (1 - 0.6 * walker.pace) - walker.wanted[0], -change, change)
    walker.wanted[1] += clamp(ahead - walker.wanted[1], -change, change)
    fastest_turn = gait.turn * tempo * min(1.0, walker.hip_height / walker.footprint)
    fastest_turn = min(fastest_turn, HARDEST_CORNER * gravity / (math.fabs(walker.wanted[1]) + 1e-9))
    walker.turning += (walker.turn * fastest_turn - walker.turning) * min(TURN_EASE * tempo * dt, 1.0)

    astray = clamp(math.sin(walker.facing + walker.turning * dt - walker.heading), -MOST_ASTRAY, MOST_ASTRAY)
    walker.facing, yaw = walker.heading + math.asin(astray), walker.turning + HEADING_GAIN * tempo * astray
    velocity = on_heading(walker.facing, walker.wanted[0], walker.wanted[1])
    if walker.stepping:
        error = minus(of(walker.velocity), velocity)
        drift = on_heading(-walker.heading, error[0], error[1])
        for k in range(2):
            widest = WIDEST_TRIM * walker.hip_height * (2 / max(walker.leg_count, 2)) ** 1.5  # More legs drift less.
            walker.trim[k] = clamp(walker.trim[k] + TRIM_GAIN * drift[k] * dt, -widest, widest)
    else:
        velocity = scaled(stray, BALANCE_GAIN * tempo)
    upright = unit((-slope[0] * gait.follow, -slope[1] * gait.follow, 1.0))
    tilt = scaled(cross(of(walker.up), upright), gait.tilt * tempo)
    cadence = gait.cadence * math.sqrt(gravity / walker.leg_length)
    too_low = (gait.height if walker.stepping else STANDING_HEIGHT) * walker.stand_height - height
    return Intent(gait, tempo, cadence, velocity, (tilt[0], tilt[1], yaw), slope, too_low)


@kernel
def _step(
    walker: Row,
    leg: Row,
    step: Row,
    intent: Intent,
    links: Table,
    axes: Table,
    habits: Table,
    heights: Array,
    cell: float,
    dt: float,
) -> None:
    gait, tempo = intent.gait, intent.tempo
    tip = carried(links[leg.tip_link], of(leg.tip))
    offset = minus(tip, of(walker.centre))
    clearance = tip[2] - leg.sole - ground_height(heights, cell, tip[0], tip[1])
    phase = (walker.phase + leg.rank * gait.lag + 0.25 * leg.side) % 1
    swung = (phase - gait.duty) / (1 - gait.duty)
    if swung < 0:
        step.swinging = False
    elif walker.stepping and not step.swinging and swung < 0.3:
        step.swinging, step.lifted[0], step.lifted[1] = True, offset[0], offset[1]
    if step.swinging:
        velocity = _swing(walker, step, intent, swung, offset, clearance, dt)
    else:
        velocity = _stance(walker, intent, offset, clearance, dt)
    shin_spin = move_tip(leg, axes, habits, tip, velocity, tempo, dt)
    if leg.ankle_axes:
        foot = links[leg.foot_link]
        off_flat = cross(turned(foot, (0.0, 0.0, 1.0)), unit((-intent.slope[0], -intent.slope[1], 1.0)))
        if step.swinging:
            off_heading = cross(turned(foot, (1.0, 0.0, 0.0)), on_heading(walker.facing, 1.0, 0.0))[2]
            spin = scaled((off_flat[0], off_flat[1], off_heading), min(POSTURE_GAIN * tempo, 0.5 / dt))
        else:
            spin = minus(scaled(off_flat, gait.ankle * tempo), intent.spin)
        turn_foot(leg, axes, habits, minus(spin, shin_spin), tempo, dt)
    brace(leg, axes, habits, not (walker.stepping or step.swinging), tempo, dt)


@kernel
def _stance(walker: Row, intent: Intent, offset: Vec, clearance: float, dt: float) -> Vec:
    actual = of(walker.velocity)
    x, y, _ = plus(actual, minus(intent.velocity, actual), intent.gait.push if walker.stepping else 1.0)
    climb = dot(intent.slope, actual) + min(intent.gait.rise * intent.tempo, 0.8 / dt) * (intent.too_low + clearance)
    return minus(cross(offset, intent.spin), (x, y, climb))


@kernel
def _swing(walker: Row, step: Row, intent: Intent, swung: float, offset: Vec, clearance: float, dt: float) -> Vec:
    gait, actual = intent.gait, of(walker.velocity)
    half_stance, swing_time = gait.duty / intent.cadence / 2, (1 - gait.duty) / intent.cadence
    lead = plus(scaled(actual, half_stance), minus(actual, intent.velocity), gait.place / intent.tempo)
    lead = scaled(lead, min(1.0, LONGEST_STEP * walker.leg_length / (math.hypot(lead[0], lead[1]) + 1e-9)))
    right = step.neutral[0] * gait.width + math.copysign(walker.splay, step.neutral[0]) + walker.trim[0]
    ahead = step.neutral[1] + gait.ahead * walker.hip_height + walker.trim[1]
    landing = plus(on_heading(walker.heading + walker.turning * half_stance, right, ahead), lead, 1.0)

    lifted = (step.lifted[0], step.lifted[1], 0.0)
    stride = minus(landing, lifted)
    gain = min(SWING_GAIN * intent.tempo, 0.8 / dt)
    behind = minus(plus(lifted, stride, swung * swung * (3 - 2 * swung)), offset)
    x, y, _ = plus(scaled(stride, 6 * swung * (1 - swung) / swing_time), behind, gain)
    lift = gait.lift * walker.hip_height
    rising = lift * math.pi * math.cos(math.pi * swung) / swing_time
    return (x, y, rising + gain * (lift * math.sin(math.pi * swung) - clearance))
