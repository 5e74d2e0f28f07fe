"""From a flyer's controls to the acceleration, heading and pitch that it should have."""

import math
from typing import NamedTuple

from oe.control.components import FLYING
from oe.control.flight_gains import Piloting
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import UP, Row, Vec, clamp, eased, minus, norm, plus
from oe.habitat.kernels import THIN_LAYER

# Shares of the speed at which the wings cruise. Below HOVER_BELOW, a flyer begins to steer as in a hover.
GLIDE, SPRINT, BUZZING_CRUISE, BUZZING_SPRINT, CLIMB, DIVE, HOVER_BELOW = 0.85, 1.5, 0.25, 0.65, 0.16, 0.3, 0.45
BUZZING_CLIMB, SIDESTEP = 0.6, 0.3  # shares of its top speed
HARDEST_TURN, HARDEST_CLIMB = 0.8, 0.6  # accelerations, in g
HARDEST_BRAKE, HOVER_BRAKE, HARDEST_PUSH, HOVER_PUSH = 0.3, 0.25, 0.25, 0.3  # in g: each, and what a hover adds to it
TURN_LIMIT, FASTEST_TURN = 0.15, 6.0  # in bandwidths, and in rad/s
TURN_EASING, THRUST_EASING, GLIDE_EASING = 0.4, 0.6, 0.7  # rates, in bandwidths
STEERED_ERROR = 0.4  # The sine of the largest heading error that a hovering flyer turns back to recover.
FLARE_HEIGHT, FLARE_PITCH, CRUISING_PITCH = 3.0, 0.7, 0.08  # spans, and radians
HOVER_LEAN = 0.6  # radians of pitch for each g of acceleration
SLOWING_SECONDS = 0.25  # While landing, it keeps this many metres of height for each m/s that it has still to lose.
CEILING_SECONDS = 4  # It climbs no faster than would reach the thin air under a ceiling in this time.


class Aim(NamedTuple):
    push: Vec  # the force that the wings should give each kilogram
    facing: Vec  # level
    pitch: float


@kernel
def gains_of(flight: Row) -> Piloting:
    g = flight.gains
    return Piloting(g[0], g[1], g[2], g[3], g[4], g[5], g[6], g[7], g[8], g[9], g[10])


@kernel
def intend(
    mover: Mover, flight: Row, medium: Row, velocity: Vec, through_air: Vec, heading: float, bandwidth: float, dt: float
) -> Aim:
    """`bandwidth`, in 1/s, is the rate that the gains multiply."""
    build, delayed, status, walk = mover.build, mover.delayed, mover.status, mover.walk
    gains, gravity, cruise, slowness = gains_of(flight), medium.felt_gravity, flight.cruise, flight.slowness
    slow, fast = (BUZZING_CRUISE, BUZZING_SPRINT) if flight.buzzes else (1.0, SPRINT)
    fresh = clamp(4 * mover.energy.reserve - 2, 0.0, 1.0)  # It eases out of a sprint before it tires, and in a turn.
    sprinting = (fast - slow) * mover.controls.effort * fresh * (1 - math.fabs(delayed.turn))
    top = build.amplitude_scale[FLYING] * cruise * (slow + sprinting)
    height = min(mover.now.height - build.stand_height, mover.now.centre[2] - medium.water_level)
    speed, climb, landing = _speed_and_climb(mover, flight, medium, top, height, velocity, through_air, bandwidth, dt)

    # At speed it steers by the air and faces into it. In a hover it steers by the ground and holds its heading.
    hovering = 1.0 if flight.buzzes else clamp(1 - norm(through_air) / (HOVER_BELOW * cruise), 0.0, 1.0)
    moving = plus(through_air, minus(velocity, through_air), hovering)
    aside, onward, _ = on_heading(-heading, moving[0], moving[1])
    banked_turn = build.turn_scale[FLYING] * HARDEST_TURN * gravity / (math.fabs(onward) + 1e-9)
    status.turn_rate = min(banked_turn, TURN_LIMIT * bandwidth, FASTEST_TURN)
    walk.turn_rate = eased(walk.turn_rate, delayed.turn * status.turn_rate, TURN_EASING * bandwidth * dt)
    astray = math.sin(walk.target_heading + walk.turn_rate * dt - heading)
    astray = clamp(astray, -STEERED_ERROR, STEERED_ERROR) * (hovering > 0)
    walk.target_heading = heading + math.asin(astray)
    slip = math.atan2(-aside, math.fabs(onward) + 1e-9) * (1 - hovering) + astray * hovering

    # Accelerations. In flight, `target_velocity` holds the eased forward one.
    sidestep = hovering * gains.speed * bandwidth * (delayed.sideways * SIDESTEP * top - aside)
    sideways = clamp(-onward * walk.turn_rate + sidestep, -gravity, gravity)
    brake, thrust = (HARDEST_BRAKE + HOVER_BRAKE * slowness) * gravity, (HARDEST_PUSH + HOVER_PUSH * slowness) * gravity
    forwards = clamp(gains.speed * bandwidth * (speed - onward) * (1 + landing), -brake, thrust)
    forwards = walk.target_velocity[1] = eased(walk.target_velocity[1], forwards, THRUST_EASING * bandwidth * dt)
    upwards = clamp(gains.climb * bandwidth * (climb - velocity[2]), -HARDEST_CLIMB * gravity, HARDEST_CLIMB * gravity)
    push = plus(on_heading(heading + slip, sideways, forwards), UP, medium.gravity + upwards)

    path = math.atan2(through_air[2], max(math.fabs(onward), 0.5 * cruise)) * (1 - slowness)
    least = 0.15 if landing else 0.35  # It rears up less near the ground, so that its feet are under it as they touch.
    upright = clamp(least + height / flight.span, least, 1.0)
    flare = FLARE_PITCH * clamp(-forwards / (HARDEST_BRAKE * gravity), 0.0, 1.0) * (speed == 0)  # Its belly is a brake.
    reared = slowness * (gains.hover_pitch - HOVER_LEAN * forwards / gravity) + (1 - slowness) * flare
    return Aim(push, on_heading(heading + slip, 0.0, 1.0), path + CRUISING_PITCH + reared * upright)


@kernel
def _speed_and_climb(
    mover: Mover,
    flight: Row,
    medium: Row,
    top: float,
    height: float,
    velocity: Vec,
    through_air: Vec,
    bandwidth: float,
    dt: float,
) -> tuple[float, float, bool]:
    """The forward speed and the rate of climb to aim for, and whether the flyer is landing."""
    forward, rise, status = mover.delayed.forward, mover.delayed.rise, mover.status
    cruise, airspeed, pace = flight.cruise, norm(through_air), math.sqrt(medium.felt_gravity * mover.build.hip_height)
    # To land it sinks only as it slows, so that it touches at a walking pace.
    excess_speed = max(math.hypot(velocity[0], velocity[1]) - 0.5 * pace, 0.0)
    overhead = height - min(SLOWING_SECONDS * excess_speed, 2 * flight.span)
    landing = rise < 0 and overhead < FLARE_HEIGHT * flight.span + 3 * airspeed / bandwidth
    hovers = flight.buzzes or flight.slowness > 0.6  # With no throttle it hovers, rather than glides.
    idle = not (hovers or forward or rise > 0 or landing)
    flight.gliding = eased(flight.gliding, 1.0 * idle, GLIDE_EASING * bandwidth * dt)
    unpowered = 0.0 if forward or hovers else GLIDE
    speed = top * (forward if flight.buzzes else 1.0 if forward > 0 else unpowered)
    status.climb_rate = top * BUZZING_CLIMB if flight.buzzes else CLIMB * cruise
    climb = rise * (status.climb_rate if rise > 0 or flight.buzzes else DIVE * cruise)
    if landing:
        speed, climb = 0.0, clamp(-0.3 * pace - 0.1 * bandwidth * overhead, climb, status.climb_rate)
    climb = min(climb, (medium.ceiling - THIN_LAYER - mover.now.centre[2]) / CEILING_SECONDS)
    # With no power to spare, it trades height for speed.
    too_fast = airspeed / cruise - GLIDE * (1 + 0.6 * max(-rise, 0.0))
    coasting = airspeed * clamp(too_fast - 0.1, -0.5, 0.25) + velocity[2] - through_air[2]
    spent = 0.0 if flight.buzzes or landing else max(flight.gliding, 1 - mover.energy.throttle_limit)
    return speed, climb + ((coasting if idle else min(coasting, climb)) - climb) * spent, landing
