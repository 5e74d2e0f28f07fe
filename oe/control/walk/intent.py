"""From a walker's controls and its balance to what its trunk should do."""

import math
from typing import NamedTuple

from oe.control.components import WALKING
from oe.control.walk.gaits import Gait
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, clamp, cross, dot, minus, norm, of, on_heading, plus, scaled, unit

SLOWEST = 0.4  # of walking speed, when it is wading or spent
BACKWARDS, SIDEWAYS = 0.6, 0.5  # shares of walking speed
# Gains, in sqrt(g / h).
TURN_EASE, PACE_EASE, BALANCE_GAIN = 1.5, 0.25, 0.7
WIDEST_TRIM = 0.2  # in hip heights
SHORT_BASE = 0.7  # Feet that are spread less than this, in hip heights, leave the trunk as upright as its gait likes.
# Caution grows with each radian of tilt and each sqrt(g h) of wrong speed, and falls at a steady rate.
TILT_CAUTION, SPEED_CAUTION, CALMING = 1.3, 0.6, 0.55
MOST_ASTRAY = 0.35  # The sine of the heading that it will turn back to recover, while it is being steered.
MOST_SWUNG = 0.8  # And while it is not: a narrow biped's hips swing that far with its stride.
WALKING_CORNER, HARDEST_CORNER = 0.09, 0.2  # sideways acceleration, in g. The second is in a sprint.
HEADWAY_EASE, LONGEST_LEAD = 1.5, 0.2  # It asks for at most this much more speed than it has, in sqrt(g h).
RECOVERY_CADENCE = 0.4  # How much faster it steps when it has just got up.
STEEPEST_CLIMB, SPRAWLER_CLIMB = 0.5, 0.4  # Rise over run at a walk, and how much more with the widest stance.
CAUTIOUS_SPEED = 0.4  # The share of its speed that it keeps at its most cautious.


class Intent(NamedTuple):
    """What the trunk should do during this tick, in the world's axes."""

    gait: Gait
    tempo: float  # sqrt(g / h), 1/s
    cadence: float  # strides a second
    velocity: Vec
    spin: Vec
    slope: Vec


@kernel
def intend(mover: Row, stray: Vec, slope: Vec, cliff: Vec, gravity: float, dt: float) -> Intent:
    """`stray` is from the centre of mass to where it would be over the feet. `cliff` is the steepest ground near."""
    tempo = math.sqrt(gravity / mover.hip_height)
    mover.recovery = max(mover.recovery - PACE_EASE * tempo * dt, 0.0)
    effort = mover.effort * mover.vigour * max(mover.will_forward, 0.0) * max(1 - 8 * mover.wet, 0.0)
    mover.pace += clamp(effort - mover.pace, -PACE_EASE * tempo * dt, PACE_EASE * tempo * dt)
    gait, haste = _present_gait(mover), 1 + (mover.haste - 1) * mover.pace
    # With no room for a full stride, it takes quicker steps and goes slower.
    cadence = gait.cadence * math.sqrt(haste * gravity / (mover.stride_length * mover.stride_share))
    cadence *= 1 + RECOVERY_CADENCE * mover.recovery
    top = gait.speed * haste * tempo * mover.hip_height * math.sqrt(mover.stride_share)
    top *= (
        max(mover.vigour - 2 * mover.wet, SLOWEST) * (1 - (1 - CAUTIOUS_SPEED) * mover.caution) * (1 - mover.recovery)
    )
    # Held back by a tree or a rival, its feet must not run on without it.
    going = math.hypot(mover.velocity[0], mover.velocity[1])
    mover.headway += (going - mover.headway) * min(HEADWAY_EASE * tempo * dt, 1.0)
    top = min(top, mover.headway + (LONGEST_LEAD + 2 * mover.pace) * tempo * mover.hip_height)
    _gather_speed(mover, top, gait.haste * gravity * dt)
    yaw = _steer(mover, gait, tempo, gravity, dt)
    velocity = _shy_from_cliff(mover, on_heading(mover.facing, mover.wanted[0], mover.wanted[1]), cliff)
    if mover.stepping:
        _trim(mover, gait, minus(of(mover.velocity), velocity), dt)
    else:
        velocity = scaled(stray, BALANCE_GAIN * tempo)
    error = cross(of(mover.up), _upright(mover, gait, slope))
    mover.rearing = -dot(error, of(mover.right))
    wrong = math.hypot(mover.velocity[0] - velocity[0], mover.velocity[1] - velocity[1]) / (tempo * mover.hip_height)
    upset = TILT_CAUTION * math.hypot(error[0], error[1]) + SPEED_CAUTION * wrong * (1 - mover.pace) - CALMING
    mover.caution = clamp(mover.caution + clamp(upset, -0.08, 1.0) * tempo * dt, 0.0, 1.0)
    tilt = scaled(error, gait.tilt * tempo)
    return Intent(gait, tempo, cadence, velocity, (tilt[0], tilt[1], yaw), slope)


@kernel
def _mixed(mover: Row, field: int) -> float:
    return float(mover.gaits[0, field] + (mover.gaits[1, field] - mover.gaits[0, field]) * mover.pace)


@kernel
def _present_gait(mover: Row) -> Gait:
    """Between its walk and its sprint."""
    w, m = mover, _mixed
    # fmt: off
    return Gait(m(w, 0), m(w, 1), m(w, 2), m(w, 3), m(w, 4), m(w, 5), m(w, 6), m(w, 7),
                m(w, 8), m(w, 9), m(w, 10), m(w, 11), m(w, 12), m(w, 13), m(w, 14), m(w, 15),
                m(w, 16), m(w, 17), m(w, 18), m(w, 19), m(w, 20), m(w, 21), m(w, 22))
    # fmt: on


@kernel
def _gather_speed(mover: Row, top: float, change: float) -> None:
    right = mover.will_sideways * top * (1.0 if mover.sidles else SIDEWAYS) * (1 - 0.6 * mover.pace)
    ahead = mover.will_forward * top * (1.0 if mover.will_forward > 0 else BACKWARDS)
    mover.wanted[0] += clamp(right - mover.wanted[0], -change, change)
    mover.wanted[1] += clamp(ahead - mover.wanted[1], -change, change)


@kernel
def _shy_from_cliff(mover: Row, velocity: Vec, cliff: Vec) -> Vec:
    """At a walk it skirts a slope that would tip it over, and edges away from it. A sprint takes it on."""
    steepest = STEEPEST_CLIMB + SPRAWLER_CLIMB * min(mover.spread[0] / mover.stand_height / 2, 1.0)
    wariness = clamp((norm(cliff) - steepest) / 0.15, 0.0, 1.0) * (1 - mover.pace)
    towards, speed = unit(cliff), norm(velocity)
    return plus(velocity, towards, -wariness * max(dot(velocity, towards) + 0.3 * speed, 0.0))


@kernel
def _steer(mover: Row, gait: Gait, tempo: float, gravity: float, dt: float) -> float:
    """Returns how fast the trunk should turn."""
    nimbleness = tempo * min(1.0, mover.hip_height / mover.footprint)
    hardest = WALKING_CORNER + (HARDEST_CORNER - WALKING_CORNER) * mover.pace
    cornering = mover.cornering[WALKING] * hardest * gravity / (math.fabs(mover.wanted[1]) + 1e-9)
    fastest = min(gait.turn * nimbleness, cornering)
    mover.turning += (mover.will_turn * fastest - mover.turning) * min(TURN_EASE * tempo * dt, 1.0)
    most = MOST_ASTRAY if mover.will_turn or math.fabs(mover.turning) > 0.01 * tempo else MOST_SWUNG
    astray = clamp(math.sin(mover.facing + mover.turning * dt - mover.heading), -most, most)
    mover.facing = mover.heading + math.asin(astray)
    # A body that goes better sideways turns its side to the way ahead, and faces that way again to stop or bite.
    sidles = mover.sidles and mover.will_forward != 0 and not (mover.bite or mover.will_sideways or mover.planar)
    quickest = gait.turn * nimbleness * dt
    sidled = clamp((math.pi / 2 if sidles else 0.0) - mover.sidling, -quickest, quickest)
    mover.sidling += sidled
    mover.heading -= sidled
    return float(mover.turning + sidled / dt + gait.steer * nimbleness * clamp(astray, -MOST_ASTRAY, MOST_ASTRAY))


@kernel
def _trim(mover: Row, gait: Gait, error: Vec, dt: float) -> None:
    drift = on_heading(-mover.heading - mover.sidling, error[0], error[1])
    widest = WIDEST_TRIM * mover.hip_height * (2 / max(mover.leg_count, 2)) ** 1.5  # More legs drift less.
    for k in range(2):
        mover.trim[k] = clamp(mover.trim[k] + gait.trim * drift[k] * dt, -widest, widest)


@kernel
def _upright(mover: Row, gait: Gait, slope: Vec) -> Vec:
    """The farther its feet are spread along a slope, the more its trunk must lie with that slope."""
    up = (0.0, 0.0, 1.0)
    for k in range(2):
        way = on_heading(mover.heading + mover.sidling, 1.0 - k, float(k))
        free = min(SHORT_BASE * mover.hip_height / (mover.spread[k] + 1e-9), 1.0)
        up = plus(up, way, -dot(slope, way) * (1 - (1 - gait.follow) * free))
    return unit(up)
