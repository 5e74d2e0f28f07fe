"""What a flyer means to do: from its controls to a push, a heading and a pitch."""

import math
from typing import NamedTuple

from oe.control.components import FLYING
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.vectors import (
    UP,
    Row,
    Vec,
    clamp,
    minus,
    norm,
    on_heading,
    plus,
)
from oe.habitat.kernels import THIN_LAYER

GLIDE, SPRINT, BUZZING_CRUISE, BUZZING_SPRINT = 0.85, 1.5, 0.25, 0.65  # shares of the speed at which the wings cruise
HARDEST_TURN, CLIMB, DIVE = 0.8, 0.16, 0.3  # g, and two shares of the cruising speed
FLARE_HEIGHT, FLARE_PITCH, CRUISING_PITCH = 3.0, 0.7, 0.08  # spans, and radians


class Aim(NamedTuple):
    push: Vec  # that the wings should give each kilogram
    facing: Vec  # level
    pitch: float


@kernel
def intend(
    mover: Mover, flight: Row, medium: Row, velocity: Vec, through_air: Vec, heading: float, bandwidth: float, dt: float
) -> Aim:
    """`bandwidth` is the rate that its gains go with."""
    speeding, climbing, hover_pitch = flight.gains[5:8]
    gravity, cruise, slowness = medium.felt_gravity, flight.cruise, flight.slowness
    slow, fast = (BUZZING_CRUISE, BUZZING_SPRINT) if flight.buzzes else (1.0, SPRINT)
    fresh = clamp(4 * mover.energy.reserve - 2, 0.0, 1.0)  # It eases out of a sprint before it tires, and in a turn.
    top = (
        mover.build.amplitude_scale[FLYING]
        * cruise
        * (slow + (fast - slow) * mover.controls.effort * fresh * (1 - math.fabs(mover.delayed.turn)))
    )
    height = min(mover.now.height - mover.build.stand_height, mover.now.centre[2] - medium.water_level)
    speed, climb, landing = _speed_and_climb(
        mover, flight, top, height, velocity, through_air, gravity, medium.ceiling, bandwidth, dt
    )

    # At speed it goes by the air and faces into it. In a hover it goes by the ground and holds its heading.
    hovering = clamp(1 - norm(through_air) / (0.45 * cruise), 0.0, 1.0) if not flight.buzzes else 1.0
    moving = plus(through_air, minus(velocity, through_air), hovering)
    aside, onward, _ = on_heading(-heading, moving[0], moving[1])
    mover.status.turn_rate = min(
        mover.build.turn_scale[FLYING] * HARDEST_TURN * gravity / (math.fabs(onward) + 1e-9), 0.15 * bandwidth, 6.0
    )
    mover.walk.turn_rate += (mover.delayed.turn * mover.status.turn_rate - mover.walk.turn_rate) * min(
        0.4 * bandwidth * dt, 1.0
    )
    astray = clamp(math.sin(mover.walk.target_heading + mover.walk.turn_rate * dt - heading), -0.4, 0.4) * (
        hovering > 0
    )
    mover.walk.target_heading = heading + math.asin(astray)
    slip = math.atan2(-aside, math.fabs(onward) + 1e-9) * (1 - hovering) + astray * hovering
    sideways = -onward * mover.walk.turn_rate + hovering * speeding * bandwidth * (
        mover.delayed.sideways * 0.3 * top - aside
    )
    hardest_brake, hardest_push = (0.3 + 0.25 * slowness) * gravity, (0.25 + 0.3 * slowness) * gravity
    forwards = clamp(speeding * bandwidth * (speed - onward) * (1 + landing), -hardest_brake, hardest_push)
    forwards = mover.walk.target_velocity[1] = mover.walk.target_velocity[1] + (
        forwards - mover.walk.target_velocity[1]
    ) * min(0.6 * bandwidth * dt, 1.0)
    upwards = medium.gravity + clamp(climbing * bandwidth * (climb - velocity[2]), -0.6 * gravity, 0.6 * gravity)
    push = plus(on_heading(heading + slip, clamp(sideways, -gravity, gravity), forwards), UP, upwards)

    path = math.atan2(through_air[2], max(math.fabs(onward), 0.5 * cruise)) * (1 - slowness)
    least = 0.15 if landing else 0.35  # Its feet should be under it when they touch.
    upright = clamp(least + height / flight.span, least, 1.0)
    flare = FLARE_PITCH * clamp(-forwards / (0.3 * gravity), 0.0, 1.0) * (speed == 0)  # Its belly and tail are brakes.
    reared = slowness * (hover_pitch - 0.6 * forwards / gravity) + (1 - slowness) * flare
    return Aim(push, on_heading(heading + slip, 0.0, 1.0), path + CRUISING_PITCH + reared * upright)


@kernel
def _speed_and_climb(
    mover: Mover,
    flight: Row,
    top: float,
    height: float,
    velocity: Vec,
    through_air: Vec,
    gravity: float,
    ceiling: float,
    bandwidth: float,
    dt: float,
) -> tuple[float, float, bool]:
    """Also returns whether it is landing."""
    cruise, airspeed = flight.cruise, norm(through_air)
    pace = math.sqrt(gravity * mover.build.hip_height)
    # To land it sinks only as it slows, so that it touches at a walking pace.
    overhead = height - min(0.25 * max(math.hypot(velocity[0], velocity[1]) - 0.5 * pace, 0.0), 2 * flight.span)
    landing = mover.delayed.rise < 0 and overhead < FLARE_HEIGHT * flight.span + 3 * airspeed / bandwidth
    hangs = flight.buzzes or flight.slowness > 0.6  # With no throttle it hovers, rather than glides.
    idle = not (hangs or mover.delayed.forward or mover.delayed.rise > 0 or landing)
    flight.gliding += (idle - flight.gliding) * min(0.7 * bandwidth * dt, 1.0)
    speed = top * (
        mover.delayed.forward
        if flight.buzzes
        else 1.0
        if mover.delayed.forward > 0
        else 0.0
        if mover.delayed.forward or hangs
        else GLIDE
    )
    mover.status.climb_rate = top * 0.6 if flight.buzzes else CLIMB * cruise
    climb = mover.delayed.rise * (mover.status.climb_rate if mover.delayed.rise > 0 or flight.buzzes else DIVE * cruise)
    if landing:
        speed, climb = 0.0, clamp(-0.3 * pace - 0.1 * bandwidth * overhead, climb, mover.status.climb_rate)
    climb = min(climb, (ceiling - THIN_LAYER - mover.now.centre[2]) / 4)
    # With no power to spare, it trades height for speed.
    too_fast = airspeed / cruise - GLIDE * (1 + 0.6 * max(-mover.delayed.rise, 0.0))
    coasting = airspeed * clamp(too_fast - 0.1, -0.5, 0.25) + velocity[2] - through_air[2]
    spent = 0.0 if flight.buzzes or landing else max(flight.gliding, 1 - mover.energy.throttle_limit)
    return speed, climb + ((coasting if idle else min(coasting, climb)) - climb) * spent, landing
