"""Walking, for any number of legs. It controls the feet, and lets the joints follow.

A planted foot moves against the motion that the body should make. A lifted one arcs to where it will catch the
body. All that comes out is a speed for each motor.
"""

import math
from typing import NamedTuple

from oe.arrays import Array, Table
from oe.motion.components import SANK, TIPPED_BACKWARDS, TIPPED_FORWARDS, TIPPED_SIDEWAYS, WALKING
from oe.motion.gaits import Gait
from oe.motion.kernels.compiler import kernel, system
from oe.motion.kernels.leap import CROUCHED
from oe.motion.kernels.medium import footing, ground_height, ground_slope
from oe.motion.kernels.reach import brace, drive, move_tip, turn_foot
from oe.motion.kernels.vectors import (
    ZERO,
    Row,
    Vec,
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
    unit,
)

FALLEN_TILT = 0.5  # The cosine of the lean at which a body counts as fallen.
FALLEN_HEIGHT = 0.45  # And the share of its standing height.
STANDING_HEIGHT = 0.985
SLOWEST = 0.4  # of walking speed, when it is wading or spent
BACKWARDS, SIDEWAYS = 0.6, 0.5  # shares of walking speed
# Gains, in sqrt(g / h).
POSTURE_GAIN, SWING_GAIN, TURN_EASE, PACE_EASE, BALANCE_GAIN = 6.0, 10.0, 1.5, 0.25, 0.7
TRIM_GAIN = 0.1
HEADING_GAIN = 1.5
MOST_ASTRAY = 0.35  # The sine of the heading that it will turn back to recover, while it is being steered.
MOST_SWUNG = 0.8  # And while it is not: a narrow biped's hips swing that far with its stride.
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


@system
def walk(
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
        tempo = math.sqrt(gravity / mover.hip_height)
        _hold_posture(mover, axes, habits, tempo, dt)
        height, heights = mover.height, footing(layers, cell, of(mover.centre))
        if mover.mode == WALKING and not (mover.fallen or mover.limp):
            if mover.up[2] < FALLEN_TILT or height < FALLEN_HEIGHT * mover.stand_height:
                mover.fallen, mover.struggle, mover.rising = True, 0.0, 0.0
                mover.falls += 1
                if mover.up[2] >= FALLEN_TILT:
                    mover.fall_kind = SANK
                elif math.fabs(mover.right[2]) > math.fabs(mover.ahead[2]):
                    mover.fall_kind = TIPPED_SIDEWAYS
                else:
                    mover.fall_kind = TIPPED_FORWARDS if mover.ahead[2] < 0 else TIPPED_BACKWARDS
        if mover.fallen or mover.mode != WALKING:
            continue
        stray = _decide_to_step(mover, legs, steps, links, tempo)
        slope = ground_slope(heights, cell, of(mover.centre), max(mover.footprint, 0.5 * mover.leg_length))
        intent = _intend(mover, stray, slope, height, gravity, dt)
        mover.phase += intent.cadence * dt
        for row in range(mover.first_leg, mover.first_leg + mover.leg_count):
            _step(mover, legs[row], steps[row], intent, links, axes, habits, heights, cell, dt)


@kernel
def _hold_posture(mover: Row, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    """Hold every joint near rest, bending into turns and swaying with the stride. Legs then overrule this."""
    gain = min(POSTURE_GAIN * tempo, 0.5 / dt)
    mover.clock += tempo * dt
    mover.biting += (mover.bite - mover.biting) * min(BITE_GAIN * dt, 1.0)
    tipping = ZERO if mover.fallen else cross((0.0, 0.0, 1.0), of(mover.up))
    turning = clamp(mover.turning / (0.25 * tempo), -1.0, 1.0)
    striding = min(math.fabs(mover.wanted[1]) / (0.3 * tempo * mover.hip_height), 1.0)
    for row in range(mover.first_axis, mover.first_axis + mover.axis_count):
        axis, habit = axes[row], habits[row]
        target = habit.rest + habit.steer * turning
        if habit.sway:
            target += habit.sway * striding * math.sin(2 * math.pi * (mover.phase - habit.delay))
        if habit.wave:
            swing = math.sin(habit.wave_rate * mover.clock - 2 * math.pi * habit.delay) ** int(habit.snap)
            target += habit.wave * swing * (1 - habit.driven * (1 - math.fabs(mover.will_forward)))
        target += habit.gape * mover.biting + habit.counter * dot(tipping, of(axis.direction))
        drive(axis, habit, gain * (target - axis.angle), tempo, dt)


@kernel
def _decide_to_step(mover: Row, legs: Table, steps: Table, links: Table, tempo: float) -> Vec:
    """Stand still when nothing is asked and the feet can hold the body. Returns how far the feet are off centre."""
    stray, farthest = ZERO, 0.0
    own = range(mover.first_leg, mover.first_leg + mover.leg_count)
    for row in own:
        step, tip = steps[row], carried(links[legs[row].tip_link], of(legs[row].tip))
        stray = plus(stray, _off_station(mover, step, tip), 1 / mover.leg_count)
    for row in own:
        step, tip = steps[row], carried(links[legs[row].tip_link], of(legs[row].tip))
        x, y, _ = minus(_off_station(mover, step, tip), stray)
        farthest = max(farthest, math.hypot(x, y) / mover.leg_length)
    right, ahead, _ = on_heading(
        -mover.heading, mover.velocity[0] / tempo - stray[0], mover.velocity[1] / tempo - stray[1]
    )
    toppling = math.hypot(right / mover.margin[0], ahead / mover.margin[1])
    asked = mover.will_forward != 0 or mover.will_sideways != 0 or mover.will_turn != 0
    coasting = math.hypot(mover.wanted[0], mover.wanted[1]) > 0.02 * tempo * mover.hip_height
    if mover.leap and not asked:
        mover.stepping = False
    elif asked or coasting or toppling > 1.3 or farthest > 2.5 * SETTLED_FOOT:
        mover.stepping = True
    elif toppling < 0.7 and farthest < SETTLED_FOOT:
        mover.stepping = False
    return stray


@kernel
def _off_station(mover: Row, step: Row, tip: Vec) -> Vec:
    x, y, _ = minus(minus(tip, of(mover.centre)), on_heading(mover.heading, step.neutral[0], step.neutral[1]))
    return (x, y, 0.0)


@kernel
def _mixed(mover: Row, field: int) -> float:
    return float(mover.gaits[0, field] + (mover.gaits[1, field] - mover.gaits[0, field]) * mover.pace)


@kernel
def _haste(mover: Row) -> float:
    return float(1 + (mover.haste - 1) * mover.pace)


@kernel
def _intend(mover: Row, stray: Vec, slope: Vec, height: float, gravity: float, dt: float) -> Intent:
    tempo = math.sqrt(gravity / mover.hip_height)
    mover.splay *= 1 - PACE_EASE * tempo * dt
    effort = mover.effort * mover.vigour * max(mover.will_forward, 0.0) * max(1 - 8 * mover.wet, 0.0)
    mover.pace += clamp(effort - mover.pace, -PACE_EASE * tempo * dt, PACE_EASE * tempo * dt)
    w, m = mover, _mixed
    # fmt: off
    gait = Gait(m(w, 0), m(w, 1), m(w, 2), m(w, 3), m(w, 4), m(w, 5), m(w, 6), m(w, 7),
                m(w, 8), m(w, 9), m(w, 10), m(w, 11), m(w, 12), m(w, 13), m(w, 14), m(w, 15))
    # fmt: on
    top = gait.speed * _haste(mover) * tempo * mover.hip_height * max(mover.vigour - 2 * mover.wet, SLOWEST)
    change = gait.haste * gravity * dt
    right, ahead = (
        mover.will_sideways * SIDEWAYS * top,
        mover.will_forward * top * (1.0 if mover.will_forward > 0 else BACKWARDS),
    )
    mover.wanted[0] += clamp(right * (1 - 0.6 * mover.pace) - mover.wanted[0], -change, change)
    mover.wanted[1] += clamp(ahead - mover.wanted[1], -change, change)
    fastest_turn = gait.turn * tempo * min(1.0, mover.hip_height / mover.footprint)
    fastest_turn = min(
        fastest_turn, mover.cornering[WALKING] * HARDEST_CORNER * gravity / (math.fabs(mover.wanted[1]) + 1e-9)
    )
    mover.turning += (mover.will_turn * fastest_turn - mover.turning) * min(TURN_EASE * tempo * dt, 1.0)

    most = MOST_ASTRAY if mover.will_turn or math.fabs(mover.turning) > 0.01 * tempo else MOST_SWUNG
    astray = clamp(math.sin(mover.facing + mover.turning * dt - mover.heading), -most, most)
    mover.facing = mover.heading + math.asin(astray)
    yaw = mover.turning + HEADING_GAIN * tempo * clamp(astray, -MOST_ASTRAY, MOST_ASTRAY)
    velocity = on_heading(mover.facing, mover.wanted[0], mover.wanted[1])
    if mover.stepping:
        error = minus(of(mover.velocity), velocity)
        drift = on_heading(-mover.heading, error[0], error[1])
        for k in range(2):
            widest = WIDEST_TRIM * mover.hip_height * (2 / max(mover.leg_count, 2)) ** 1.5  # More legs drift less.
            mover.trim[k] = clamp(mover.trim[k] + TRIM_GAIN * drift[k] * dt, -widest, widest)
    else:
        velocity = scaled(stray, BALANCE_GAIN * tempo)
    upright = unit((-slope[0] * gait.follow, -slope[1] * gait.follow, 1.0))
    tilt = scaled(cross(of(mover.up), upright), gait.tilt * tempo)
    cadence = gait.cadence * math.sqrt(_haste(mover) * gravity / mover.leg_length)
    too_low = (
        CROUCHED if mover.leap else gait.height if mover.stepping else STANDING_HEIGHT
    ) * mover.stand_height - height
    return Intent(gait, tempo, cadence, velocity, (tilt[0], tilt[1], yaw), slope, too_low)


@kernel
def _step(
    mover: Row,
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
    offset = minus(tip, of(mover.centre))
    clearance = tip[2] - leg.sole - ground_height(heights, cell, tip[0], tip[1])
    phase = (mover.phase + leg.rank * gait.lag + 0.25 * leg.side) % 1
    swung = (phase - gait.duty) / (1 - gait.duty)
    if swung < 0:
        step.swinging = False
    elif mover.stepping and not step.swinging and swung < 0.3:
        step.swinging, step.lifted[0], step.lifted[1] = True, offset[0], offset[1]
    if step.swinging:
        velocity = _swing(mover, step, intent, swung, offset, clearance, dt)
    else:
        velocity = _stance(mover, intent, offset, clearance, dt)
    shin_spin = move_tip(leg, axes, habits, tip, velocity, tempo, dt)
    if leg.ankle_axes:
        foot = links[leg.foot_link]
        off_flat = cross(turned(foot, (0.0, 0.0, 1.0)), unit((-intent.slope[0], -intent.slope[1], 1.0)))
        if step.swinging:
            off_heading = cross(turned(foot, (1.0, 0.0, 0.0)), on_heading(mover.facing, 1.0, 0.0))[2]
            spin = scaled((off_flat[0], off_flat[1], off_heading), min(POSTURE_GAIN * tempo, 0.5 / dt))
        else:
            spin = minus(scaled(off_flat, gait.ankle * tempo), intent.spin)
        turn_foot(leg, axes, habits, minus(spin, shin_spin), tempo, dt)
    brace(leg, axes, habits, not (mover.stepping or step.swinging), tempo, dt)


@kernel
def _stance(mover: Row, intent: Intent, offset: Vec, clearance: float, dt: float) -> Vec:
    actual = of(mover.velocity)
    x, y, _ = plus(actual, minus(intent.velocity, actual), intent.gait.push if mover.stepping else 1.0)
    climb = dot(intent.slope, actual) + min(intent.gait.rise * intent.tempo, 0.8 / dt) * (intent.too_low + clearance)
    return minus(cross(offset, intent.spin), (x, y, climb))


@kernel
def _swing(mover: Row, step: Row, intent: Intent, swung: float, offset: Vec, clearance: float, dt: float) -> Vec:
    gait, actual = intent.gait, of(mover.velocity)
    half_stance, swing_time = gait.duty / intent.cadence / 2, (1 - gait.duty) / intent.cadence
    lead = plus(scaled(actual, half_stance), minus(actual, intent.velocity), gait.place / intent.tempo)
    lead = scaled(lead, min(1.0, LONGEST_STEP * mover.leg_length / (math.hypot(lead[0], lead[1]) + 1e-9)))
    right = step.neutral[0] * gait.width + math.copysign(mover.splay, step.neutral[0]) + mover.trim[0]
    ahead = step.neutral[1] + gait.ahead * mover.hip_height + mover.trim[1]
    landing = plus(on_heading(mover.heading + mover.turning * half_stance, right, ahead), lead, 1.0)

    lifted = (step.lifted[0], step.lifted[1], 0.0)
    stride = minus(landing, lifted)
    gain = min(SWING_GAIN * intent.tempo, 0.8 / dt)
    behind = minus(plus(lifted, stride, swung * swung * (3 - 2 * swung)), offset)
    x, y, _ = plus(scaled(stride, 6 * swung * (1 - swung) / swing_time), behind, gain)
    lift = gait.lift * mover.hip_height
    rising = lift * math.pi * math.cos(math.pi * swung) / swing_time
    return (x, y, rising + gain * (lift * math.sin(math.pi * swung) - clearance))
