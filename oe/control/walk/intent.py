"""From a walker's controls and its balance to what its trunk should do."""

import math
from typing import NamedTuple

from oe.control.components import WALKING
from oe.control.ground import HeightGrid
from oe.control.mover import Mover
from oe.control.walk.avoidance import safe_velocity
from oe.control.walks import Gait
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import Vec, clamp, cross, dot, minus, of, plus, scaled, unit

# h is hip height.
SLOWEST, CAUTIOUS_SPEED = 0.4, 0.4  # Shares of walking speed: wading or spent, and at its most cautious.
BACKWARDS, SIDEWAYS = 0.6, 0.5  # shares of walking speed
ROUGH_SLOWING, SPRINT_SIDE_LOSS = 0.2, 0.6  # The share of speed lost among rocks, and of sideways speed in a sprint.
WADING_SLOWING, WADING_EFFORT_LOSS = 2.0, 8.0  # Speed and effort lost, against the share of the body under water.
TURN_GAIN, EFFORT_GAIN, BALANCE_GAIN, SPEED_FILTER_GAIN = 1.5, 0.25, 0.7, 1.5  # in sqrt(g / h)
WALKING_LEAD, SPRINTING_LEAD = 0.2, 2.0  # It asks for at most this much more speed than it has, in sqrt(g h).
WIDEST_TRIM, TRIM_EXPONENT = 0.2, 1.5  # In h, for two legs. More legs drift less, by this power of their number.
SHORT_BASE = 0.7  # Feet that are spread less than this, in h, leave the trunk as upright as its gait likes.
# Caution grows with each radian of tilt and each sqrt(g h) of wrong speed, less an allowance. It falls slowly.
TILT_CAUTION, SPEED_CAUTION, CAUTION_ALLOWANCE, CAUTION_DECAY = 1.3, 0.6, 0.55, 0.08
STEERED_ERROR = 0.35  # The sine of the largest heading error that it turns back to recover, while it is being steered.
UNSTEERED_ERROR = 0.8  # The same while it is not: a narrow biped's hips swing that far with its stride.
LEAST_TURN = 0.01  # A slower turn than this, in sqrt(g / h), is no steering.
WALKING_CORNER, SPRINTING_CORNER = 0.09, 0.2  # the greatest sideways acceleration, in g
RECOVERY_CADENCE = 0.4  # How much faster it steps when it has just got up.


class Intent(NamedTuple):
    """What the trunk should do during this tick, in the world's axes."""

    gait: Gait
    tempo: float  # sqrt(g / h), 1/s
    cadence: float  # strides a second
    velocity: Vec
    spin: Vec
    slope: Vec


@kernel
def plan_trunk(mover: Mover, balance_error: Vec, slope: Vec, ground: HeightGrid, gravity: float, dt: float) -> Intent:
    """`balance_error` is from the centre of mass to where that would be over the feet."""
    build, now, state = mover.build, mover.now, mover.walk
    tempo = math.sqrt(gravity / build.hip_height)
    state.recovery = max(state.recovery - EFFORT_GAIN * tempo * dt, 0.0)
    effort = state.hurry * max(1 - WADING_EFFORT_LOSS * now.wet, 0.0)
    state.effort += clamp(effort - state.effort, -EFFORT_GAIN * tempo * dt, EFFORT_GAIN * tempo * dt)
    gait, speed_scale = _present_gait(mover), 1 + (build.sprint_scale - 1) * state.effort
    # With no room for a full stride, it takes quicker steps and goes slower.
    cadence = gait.cadence * math.sqrt(speed_scale * gravity / (build.stride_length * build.stride_share))
    cadence *= 1 + RECOVERY_CADENCE * state.recovery
    top = gait.speed * speed_scale * tempo * build.hip_height * math.sqrt(build.stride_share)
    throttle_limit = max(mover.energy.throttle_limit - WADING_SLOWING * now.wet, SLOWEST)
    cautious = 1 - (1 - CAUTIOUS_SPEED) * state.caution
    top *= throttle_limit * cautious * (1 - state.recovery) * (1 - ROUGH_SLOWING * state.roughness)
    # Held back by a tree or a rival, its feet must not run on without it.
    speed = math.hypot(now.velocity[0], now.velocity[1])
    state.ground_speed += (speed - state.ground_speed) * min(SPEED_FILTER_GAIN * tempo * dt, 1.0)
    top = min(top, state.ground_speed + (WALKING_LEAD + SPRINTING_LEAD * state.effort) * tempo * build.hip_height)
    _accelerate(mover, top, gait.acceleration * gravity * dt)
    yaw = _steer(mover, gait, tempo, gravity, dt)
    velocity = safe_velocity(mover, slope, ground)
    if mover.status.stepping:
        velocity = plus(velocity, balance_error, state.roughness * tempo)  # Among rocks it waits for its feet.
        _trim(mover, gait, minus(of(now.velocity), velocity), dt)
    else:
        velocity = scaled(balance_error, BALANCE_GAIN * tempo)
    tilt = cross(of(now.up), _upright(mover, gait, slope))
    state.pitch_error = -dot(tilt, of(now.right))
    speed_error = math.hypot(now.velocity[0] - velocity[0], now.velocity[1] - velocity[1]) / (tempo * build.hip_height)
    upset = TILT_CAUTION * math.hypot(tilt[0], tilt[1]) + SPEED_CAUTION * speed_error * (1 - state.effort)
    state.caution = clamp(state.caution + clamp(upset - CAUTION_ALLOWANCE, -CAUTION_DECAY, 1.0) * tempo * dt, 0.0, 1.0)
    levelling = scaled(tilt, gait.tilt * tempo)
    return Intent(gait, tempo, cadence, velocity, (levelling[0], levelling[1], yaw), slope)


@kernel
def _mixed(mover: Mover, field: int) -> float:
    gaits = mover.build.gaits
    return float(gaits[0, field] + (gaits[1, field] - gaits[0, field]) * mover.walk.effort)


@kernel
def _present_gait(mover: Mover) -> Gait:
    """The gait at the present effort, between the walk and the sprint."""
    w, m = mover, _mixed
    # fmt: off
    return Gait(m(w, 0), m(w, 1), m(w, 2), m(w, 3), m(w, 4), m(w, 5), m(w, 6), m(w, 7),
                m(w, 8), m(w, 9), m(w, 10), m(w, 11), m(w, 12), m(w, 13), m(w, 14), m(w, 15),
                m(w, 16), m(w, 17), m(w, 18), m(w, 19), m(w, 20), m(w, 21), m(w, 22))
    # fmt: on


@kernel
def _accelerate(mover: Mover, top: float, change: float) -> None:
    """Move the target velocity by at most `change` towards what is asked, whose full speed is `top`."""
    right = mover.delayed.sideways * top * (1.0 if mover.build.sidles else SIDEWAYS)
    right *= 1 - SPRINT_SIDE_LOSS * mover.walk.effort
    ahead = mover.delayed.forward * top * (1.0 if mover.delayed.forward > 0 else BACKWARDS)
    mover.walk.target_velocity[0] += clamp(right - mover.walk.target_velocity[0], -change, change)
    mover.walk.target_velocity[1] += clamp(ahead - mover.walk.target_velocity[1], -change, change)


@kernel
def _steer(mover: Mover, gait: Gait, tempo: float, gravity: float, dt: float) -> float:
    """Update the heading to hold, and return how fast the trunk should turn."""
    build, state, asked = mover.build, mover.walk, mover.delayed
    agility = tempo * min(1.0, build.hip_height / build.footprint)
    hardest = WALKING_CORNER + (SPRINTING_CORNER - WALKING_CORNER) * state.effort
    cornering = build.turn_scale[WALKING] * hardest * gravity / (math.fabs(state.target_velocity[1]) + 1e-9)
    fastest = min(gait.turn * agility, cornering)
    state.turn_rate += (asked.turn * fastest - state.turn_rate) * min(TURN_GAIN * tempo * dt, 1.0)
    most = STEERED_ERROR if asked.turn or math.fabs(state.turn_rate) > LEAST_TURN * tempo else UNSTEERED_ERROR
    error = clamp(math.sin(state.target_heading + state.turn_rate * dt - mover.now.heading), -most, most)
    state.target_heading = mover.now.heading + math.asin(error)
    # A body that goes better sideways turns its side to the way ahead, and faces that way again to stop or bite.
    sidles = build.sidles and asked.forward != 0 and not (mover.controls.bite or asked.sideways or build.planar)
    quickest = gait.turn * agility * dt
    sidled = clamp((math.pi / 2 if sidles else 0.0) - state.sidling, -quickest, quickest)
    state.sidling += sidled
    mover.now.heading -= sidled
    return float(state.turn_rate + sidled / dt + gait.steer * agility * clamp(error, -STEERED_ERROR, STEERED_ERROR))


@kernel
def _trim(mover: Mover, gait: Gait, error: Vec, dt: float) -> None:
    """Integrate the velocity error into a shift of all footholds, which cancels a steady drift."""
    drift = on_heading(-mover.now.heading - mover.walk.sidling, error[0], error[1])
    widest = WIDEST_TRIM * mover.build.hip_height * (2 / max(mover.build.leg_count, 2)) ** TRIM_EXPONENT
    for k in range(2):
        mover.walk.trim[k] = clamp(mover.walk.trim[k] + gait.trim * drift[k] * dt, -widest, widest)


@kernel
def _upright(mover: Mover, gait: Gait, slope: Vec) -> Vec:
    """The way that the trunk should point up. The longer its base along a slope, the more it lies with that slope."""
    up = (0.0, 0.0, 1.0)
    for k in range(2):
        way = on_heading(mover.now.heading + mover.walk.sidling, 1.0 - k, float(k))
        free = min(SHORT_BASE * mover.build.hip_height / (mover.build.spread[k] + 1e-9), 1.0)
        up = plus(up, way, -dot(slope, way) * (1 - (1 - gait.follow) * free))
    return unit(up)
