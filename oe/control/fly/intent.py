"""From a flyer's controls to the acceleration, heading and pitch that it should have."""

import math
from typing import NamedTuple

from oe.control.components import FLYING, RUNNING_UP
from oe.control.flight_gains import Piloting
from oe.control.fly.pacing import choose_pace
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import UP, Row, Vec, clamp, eased, minus, norm, plus, scaled

HOVER_BELOW = 0.45  # Below this share of its cruising speed, a flyer begins to steer as in a hover.
HOMING = 0.08  # The rate at which it closes on a perch, in bandwidths.
SIDESTEP = 0.3  # of its top speed
HARDEST_TURN, HARDEST_CLIMB = 0.8, 0.6  # accelerations, in g
HARDEST_BRAKE, HOVER_BRAKE, HARDEST_PUSH, HOVER_PUSH = 0.3, 0.8, 0.34, 0.42  # in g: each, and what a hover adds to it
SLOW_FLARE = 0.6  # radians more, half way to a hover. Braking costs little only with the body reared right up.
LANDING_GAIN = (2.0, 5.0)  # Against the usual gain on speed: in a light flyer, and a heavy one that cannot linger.
LEAST_REARING = 0.36  # of its hovering pitch, at the ground. A flatter hover leaves the stroke no room to steer.
PITCH_LAG = 1.5  # The time that it takes to pitch, over its bandwidth.
LIFT_OFF_SPEED = 0.15  # of its cruising speed. From a standstill to this, its wings take over its weight.
STOPPING_SHARE = 0.5  # of the next two, as it runs to a stop. Idle wings could not keep its balance.
ON_LEGS, AFLOAT = 0.68, 0.4  # The shares of its weight that its wings leave to the ground and to the water, at first.
LEAST_PUSH, SPENT, DEAR_SLOWNESS = 0.08, 0.35, 0.32  # In g, a reserve, and the slowness above which flight is dear.
TRIM_GAIN, WIDEST_TRIM = 0.05, 0.12  # in bandwidths, and in g
GENTLEST_TURN, FIT_TO_TURN = 0.4, (0.3, 0.7)  # A tired heavy flyer turns this share as hard, between these reserves.
TURN_LIMIT, FASTEST_TURN = 0.15, 6.0  # in bandwidths, and in rad/s
TURN_EASING, THRUST_EASING = 0.4, 0.6  # rates, in bandwidths
STEERED_ERROR = 0.4  # The sine of the largest heading error that a hovering flyer turns back to recover.
FLARE_PITCH, CRUISING_PITCH, STEEPEST = 0.7, 0.08, 1.25  # radians
HOVER_LEAN = 0.37  # radians of pitch for each g of acceleration


class Aim(NamedTuple):
    push: Vec  # the force that the wings should give each kilogram
    facing: Vec  # level
    pitch: float


@kernel
def gains_of(flight: Row) -> Piloting:
    g = flight.gains
    return Piloting(g[0], g[1], g[2], g[3], g[4], g[5], g[6], g[7], g[8])


@kernel
def intend(
    mover: Mover, flight: Row, medium: Row, velocity: Vec, through_air: Vec, heading: float, bandwidth: float, dt: float
) -> Aim:
    """`bandwidth`, in 1/s, is the rate that the gains multiply."""
    build, delayed, status, walk = mover.build, mover.delayed, mover.status, mover.walk
    gains, gravity, cruise, slowness = gains_of(flight), medium.felt_gravity, flight.cruise, flight.slowness
    speed, top, climb, landing = choose_pace(mover, flight, medium, velocity, through_air, bandwidth, dt)

    # At speed it steers by the air and faces into it. In a hover it steers by the ground and holds its heading.
    hovering = 1.0 if flight.buzzes else clamp(1 - norm(through_air) / (HOVER_BELOW * cruise), 0.0, 1.0)
    moving = plus(through_air, minus(velocity, through_air), hovering)
    aside, onward, _ = on_heading(-heading, moving[0], moving[1])
    banked_turn = build.turn_scale[FLYING] * HARDEST_TURN * gravity / (math.fabs(onward) + 1e-9)
    fit = clamp((mover.energy.reserve - FIT_TO_TURN[0]) / (FIT_TO_TURN[1] - FIT_TO_TURN[0]), 0.0, 1.0)
    banked_turn *= eased(1.0, GENTLEST_TURN, flight.heaviness * max(1 - fit, 2.5 * slowness))
    status.turn_rate = min(banked_turn, TURN_LIMIT * bandwidth, FASTEST_TURN)
    walk.turn_rate = eased(walk.turn_rate, delayed.turn * status.turn_rate, TURN_EASING * bandwidth * dt)
    astray = math.sin(walk.target_heading + walk.turn_rate * dt - heading)
    astray = clamp(astray, -STEERED_ERROR, STEERED_ERROR) * (hovering > 0)
    walk.target_heading = heading + math.asin(astray)
    slip = math.atan2(-aside, math.fabs(onward) + 1e-9) * (1 - hovering) + astray * hovering

    # Accelerations. In flight, `target_velocity` holds the eased forward one.
    homing = scaled(on_heading(-heading, flight.perch[0], flight.perch[1]), HOMING * bandwidth * landing)
    speed_gain = gains.speed * bandwidth * (eased(*LANDING_GAIN, flight.heaviness) if landing else 1.0)
    sidestep = hovering * speed_gain * (delayed.sideways * SIDESTEP * top + homing[0] - aside)
    sideways = clamp(-onward * walk.turn_rate + sidestep, -gravity, gravity)
    brake = (HARDEST_BRAKE + HOVER_BRAKE * slowness) * gravity
    thrust = (HARDEST_PUSH + HOVER_PUSH * slowness) * gravity
    if not flight.buzzes:  # Once it is past the dearest speeds, a spent flyer gathers the rest at its leisure.
        past = clamp((DEAR_SLOWNESS - slowness) / 0.1, 0.0, 1.0)
        thrust = eased(thrust, LEAST_PUSH * gravity, past * clamp((SPENT - mover.energy.reserve) / 0.15, 0.0, 1.0))
    forwards = speed_gain * (speed + homing[1] - onward)
    cruising = speed > 0 and flight.gliding < 0.5 and mover.energy.reserve > SPENT and not flight.buzzes
    trimming = clamp(forwards, -WIDEST_TRIM * gravity, WIDEST_TRIM * gravity) if cruising else -flight.speed_trim
    trim = flight.speed_trim + trimming * (TRIM_GAIN if cruising else THRUST_EASING) * bandwidth * dt
    flight.speed_trim = clamp(trim, -WIDEST_TRIM * gravity, WIDEST_TRIM * gravity)
    forwards = clamp(forwards + flight.speed_trim, -brake, thrust)
    forwards = walk.target_velocity[1] = eased(walk.target_velocity[1], forwards, THRUST_EASING * bandwidth * dt)
    upwards = clamp(gains.climb * bandwidth * (climb - velocity[2]), -HARDEST_CLIMB * gravity, HARDEST_CLIMB * gravity)
    if status.take_off == RUNNING_UP:
        upwards = eased(upwards, -gravity, _borne_by_legs(mover, flight, norm(through_air)))
    push = plus(on_heading(heading + slip, sideways, forwards), UP, medium.gravity + upwards)

    path = math.atan2(through_air[2], max(math.fabs(onward), 0.5 * cruise)) * (1 - slowness)
    braking = clamp(-forwards / (HARDEST_BRAKE * gravity), 0.0, 1.0) * (speed == 0)
    flare = FLARE_PITCH * clamp(1.6 - onward / cruise, 0.4, 1.0) + 4 * slowness * SLOW_FLARE  # Its belly is a brake.
    reared = slowness * (gains.hover_pitch - HOVER_LEAN * forwards / gravity) + (1 - slowness) * flare * braking
    # It rears up less near the ground, so that its feet are under it and its tail is clear as they touch.
    room = max(flight.altitude + min(velocity[2], 0.0) * PITCH_LAG / bandwidth, 0.0)
    upright = min(LEAST_REARING + room / flight.span, 1.0)
    steepest = min(math.asin(min((room + build.stand_height) / flight.tail_length, 1.0)), STEEPEST)
    return Aim(push, on_heading(heading + slip, 0.0, 1.0), min(path + CRUISING_PITCH + reared * upright, steepest))


@kernel
def _borne_by_legs(mover: Mover, flight: Row, airspeed: float) -> float:
    """The share of its weight that a running flyer leaves to the ground or the water."""
    slow = clamp(1 - airspeed / (LIFT_OFF_SPEED * flight.cruise), 0.0, 1.0)
    slow *= STOPPING_SHARE if flight.stopping else 1.0
    return float(slow * flight.heaviness * (AFLOAT if flight.over_water else ON_LEGS) * (mover.build.leg_count > 0))
