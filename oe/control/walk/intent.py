"""From a walker's controls and its balance to what its trunk should do."""

import math
from typing import NamedTuple

from oe.control.components import WALKING
from oe.control.gaits import Gait
from oe.control.ground import HeightGrid
from oe.control.mover import Mover
from oe.control.walk.avoidance import safe_velocity
from oe.core.compiler import kernel
from oe.core.vectors import Vec, clamp, cross, dot, minus, of, on_heading, plus, scaled, unit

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
ROUGH_SLOWING = 0.2  # The share of its speed that it gives up among rocks.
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
def intend(mover: Mover, stray: Vec, slope: Vec, ground: HeightGrid, gravity: float, dt: float) -> Intent:
    """`stray` is from the centre of mass to where it would be over the feet."""
    tempo = math.sqrt(gravity / mover.build.hip_height)
    mover.walk.recovery = max(mover.walk.recovery - PACE_EASE * tempo * dt, 0.0)
    effort = (
        mover.controls.effort
        * mover.energy.throttle_limit
        * max(mover.delayed.forward, 0.0)
        * max(1 - 8 * mover.now.wet, 0.0)
    )
    mover.walk.effort += clamp(effort - mover.walk.effort, -PACE_EASE * tempo * dt, PACE_EASE * tempo * dt)
    gait, haste = _present_gait(mover), 1 + (mover.build.sprint_scale - 1) * mover.walk.effort
    # With no room for a full stride, it takes quicker steps and goes slower.
    cadence = gait.cadence * math.sqrt(haste * gravity / (mover.build.stride_length * mover.build.stride_share))
    cadence *= 1 + RECOVERY_CADENCE * mover.walk.recovery
    top = gait.speed * haste * tempo * mover.build.hip_height * math.sqrt(mover.build.stride_share)
    top *= (
        max(mover.energy.throttle_limit - 2 * mover.now.wet, SLOWEST)
        * (1 - (1 - CAUTIOUS_SPEED) * mover.walk.caution)
        * (1 - mover.walk.recovery)
        * (1 - ROUGH_SLOWING * mover.walk.roughness)
    )
    # Held back by a tree or a rival, its feet must not run on without it.
    going = math.hypot(mover.now.velocity[0], mover.now.velocity[1])
    mover.walk.ground_speed += (going - mover.walk.ground_speed) * min(HEADWAY_EASE * tempo * dt, 1.0)
    top = min(top, mover.walk.ground_speed + (LONGEST_LEAD + 2 * mover.walk.effort) * tempo * mover.build.hip_height)
    _gather_speed(mover, top, gait.haste * gravity * dt)
    yaw = _steer(mover, gait, tempo, gravity, dt)
    velocity = safe_velocity(mover, slope, ground)
    if mover.status.stepping:
        velocity = plus(velocity, stray, mover.walk.roughness * tempo)  # Among rocks it waits for its feet.
        _trim(mover, gait, minus(of(mover.now.velocity), velocity), dt)
    else:
        velocity = scaled(stray, BALANCE_GAIN * tempo)
    error = cross(of(mover.now.up), _upright(mover, gait, slope))
    mover.walk.pitch_error = -dot(error, of(mover.now.right))
    wrong = math.hypot(mover.now.velocity[0] - velocity[0], mover.now.velocity[1] - velocity[1]) / (
        tempo * mover.build.hip_height
    )
    upset = TILT_CAUTION * math.hypot(error[0], error[1]) + SPEED_CAUTION * wrong * (1 - mover.walk.effort) - CALMING
    mover.walk.caution = clamp(mover.walk.caution + clamp(upset, -0.08, 1.0) * tempo * dt, 0.0, 1.0)
    tilt = scaled(error, gait.tilt * tempo)
    return Intent(gait, tempo, cadence, velocity, (tilt[0], tilt[1], yaw), slope)


@kernel
def _mixed(mover: Mover, field: int) -> float:
    return float(
        mover.build.gaits[0, field] + (mover.build.gaits[1, field] - mover.build.gaits[0, field]) * mover.walk.effort
    )


@kernel
def _present_gait(mover: Mover) -> Gait:
    """Between its walk and its sprint."""
    w, m = mover, _mixed
    # fmt: off
    return Gait(m(w, 0), m(w, 1), m(w, 2), m(w, 3), m(w, 4), m(w, 5), m(w, 6), m(w, 7),
                m(w, 8), m(w, 9), m(w, 10), m(w, 11), m(w, 12), m(w, 13), m(w, 14), m(w, 15),
                m(w, 16), m(w, 17), m(w, 18), m(w, 19), m(w, 20), m(w, 21), m(w, 22))
    # fmt: on


@kernel
def _gather_speed(mover: Mover, top: float, change: float) -> None:
    right = mover.delayed.sideways * top * (1.0 if mover.build.sidles else SIDEWAYS) * (1 - 0.6 * mover.walk.effort)
    ahead = mover.delayed.forward * top * (1.0 if mover.delayed.forward > 0 else BACKWARDS)
    mover.walk.target_velocity[0] += clamp(right - mover.walk.target_velocity[0], -change, change)
    mover.walk.target_velocity[1] += clamp(ahead - mover.walk.target_velocity[1], -change, change)


@kernel
def _steer(mover: Mover, gait: Gait, tempo: float, gravity: float, dt: float) -> float:
    """Returns how fast the trunk should turn."""
    nimbleness = tempo * min(1.0, mover.build.hip_height / mover.build.footprint)
    hardest = WALKING_CORNER + (HARDEST_CORNER - WALKING_CORNER) * mover.walk.effort
    cornering = mover.build.turn_scale[WALKING] * hardest * gravity / (math.fabs(mover.walk.target_velocity[1]) + 1e-9)
    fastest = min(gait.turn * nimbleness, cornering)
    mover.walk.turn_rate += (mover.delayed.turn * fastest - mover.walk.turn_rate) * min(TURN_EASE * tempo * dt, 1.0)
    most = MOST_ASTRAY if mover.delayed.turn or math.fabs(mover.walk.turn_rate) > 0.01 * tempo else MOST_SWUNG
    astray = clamp(math.sin(mover.walk.target_heading + mover.walk.turn_rate * dt - mover.now.heading), -most, most)
    mover.walk.target_heading = mover.now.heading + math.asin(astray)
    # A body that goes better sideways turns its side to the way ahead, and faces that way again to stop or bite.
    sidles = (
        mover.build.sidles
        and mover.delayed.forward != 0
        and not (mover.controls.bite or mover.delayed.sideways or mover.build.planar)
    )
    quickest = gait.turn * nimbleness * dt
    sidled = clamp((math.pi / 2 if sidles else 0.0) - mover.walk.sidling, -quickest, quickest)
    mover.walk.sidling += sidled
    mover.now.heading -= sidled
    return float(
        mover.walk.turn_rate + sidled / dt + gait.steer * nimbleness * clamp(astray, -MOST_ASTRAY, MOST_ASTRAY)
    )


@kernel
def _trim(mover: Mover, gait: Gait, error: Vec, dt: float) -> None:
    drift = on_heading(-mover.now.heading - mover.walk.sidling, error[0], error[1])
    widest = WIDEST_TRIM * mover.build.hip_height * (2 / max(mover.build.leg_count, 2)) ** 1.5  # More legs drift less.
    for k in range(2):
        mover.walk.trim[k] = clamp(mover.walk.trim[k] + gait.trim * drift[k] * dt, -widest, widest)


@kernel
def _upright(mover: Mover, gait: Gait, slope: Vec) -> Vec:
    """The farther its feet are spread along a slope, the more its trunk must lie with that slope."""
    up = (0.0, 0.0, 1.0)
    for k in range(2):
        way = on_heading(mover.now.heading + mover.walk.sidling, 1.0 - k, float(k))
        free = min(SHORT_BASE * mover.build.hip_height / (mover.build.spread[k] + 1e-9), 1.0)
        up = plus(up, way, -dot(slope, way) * (1 - (1 - gait.follow) * free))
    return unit(up)
