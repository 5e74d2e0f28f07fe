"""The speed and the rate of climb that a flyer aims for: what it is asked, as far as its reserve of energy allows.

The reserve is the integral of the power that it has to spare. So a speed or a climb that follows the reserve settles
at what the flyer can keep up.
"""

import math
from typing import NamedTuple

from oe.body.flight import LIFT_TO_DRAG, THRIFTY_POWER
from oe.control.components import FLYING, RUNNING_UP
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, clamp, eased, norm, of
from oe.habitat.kernels import THIN_LAYER

# Shares of the speed at which the wings cruise.
THRIFTY, GLIDE, SPRINT, BUZZING_CRUISE, BUZZING_SPRINT = 0.75, 0.85, 1.5, 0.25, 0.65  # THRIFTY takes the least power.
CLIMB, DIVE, SINK = 0.16, 0.3, 0.1  # The last is that of a glide.
UNDER_WAY, GATHERING = 0.65, 0.1  # A flyer is gathering speed below the first, and wholly so this far below it.
BUZZING_CLIMB = 0.6  # of its top speed
HOVERING = 0.6  # With this much slowness and no throttle, it hovers rather than glides.
FLARING = 0.35  # With this much, it is too late to put off a landing.
GLIDE_EASING = 0.7  # in bandwidths
# Reserves. It keeps the first of each pair, and is at full speed or full climb with the second more.
FOR_CRUISING, FOR_SPRINTING, FOR_CLIMBING, FOR_SLOW_CLIMBING = (0.8, 0.15), (0.5, 0.25), (0.45, 0.3), (0.7, 0.3)
FOR_LANDING = (0.85, 0.95)  # With less than the first, a heavy flyer puts off its landing until it has the second.
WEARY, RESTED = 0.25, 0.6  # With height to spare, it glides from the first until it has the second.
FAILING = 0.25  # With less of its throttle than this, it trades height for speed.
LIFT_OFF = 0.22  # The climb that it asks for in a run-up, in sqrt(g h).
FLARE_HEIGHT, FLARE_TIME = 3.0, 3.0  # It is low within these spans of the ground, and these bandwidths' flight.
SLOWING_SECONDS, HIGHEST_HOLD = 0.5, 2.4  # Landing, it keeps these metres for each m/s too many, up to these spans.
TOUCHING_SPEED, RUNNING_TOUCH = 0.5, 1.8  # It lands at the first, and a heavy flyer this much faster, in sqrt(g h).
SETTLING, DESCENT_GAIN = (0.3, 0.6), (0.12, 0.19)  # The usual, and in a slow heavy flyer: in sqrt(g h), and bandwidths.
OVER_PERCH = 0.2  # It sinks onto a perch when it is within this many spans of its middle.
CEILING_SECONDS = 4  # It climbs no faster than would reach the thin air under a ceiling in this time.


class Pace(NamedTuple):
    speed: float
    top: float  # the speed at full throttle
    climb: float
    landing: bool


@kernel
def choose_pace(
    mover: Mover, flight: Row, medium: Row, velocity: Vec, through_air: Vec, bandwidth: float, dt: float
) -> Pace:
    forward, rise, status = mover.delayed.forward, mover.delayed.rise, mover.status
    cruise, airspeed, top = flight.cruise, norm(through_air), _top_speed(mover, flight)
    pace, rising_air = math.sqrt(medium.felt_gravity * mover.build.hip_height), velocity[2] - through_air[2]
    status.climb_rate = top * BUZZING_CLIMB if flight.buzzes else CLIMB * cruise
    if status.take_off == RUNNING_UP:
        flight.gliding = 0.0
        if flight.stopping:
            return Pace(0.0, top, -SETTLING[0] * pace, True)
        return Pace(top, top, max(flight.needed_climb, LIFT_OFF * pace), False)

    climb = rise * (status.climb_rate if rise > 0 or flight.buzzes else DIVE * cruise)
    overhead = _height_to_lose(flight, velocity, pace)
    low = overhead < FLARE_HEIGHT * flight.span + FLARE_TIME * airspeed / bandwidth
    hovers = flight.buzzes or flight.slowness > HOVERING
    coasts_in = not (forward or rise) and overhead < flight.span and (flight.heaviness == 1 or not hovers)
    lands = coasts_in or (low and rise < 0 and (forward <= 0 or rise == -1))
    flight.waiting_to_land = lands and _must_recover(mover, flight, medium.gravity)
    if flight.waiting_to_land:
        forward, top = 1.0, THRIFTY * cruise
    elif lands:
        flight.gliding = eased(flight.gliding, 0.0, GLIDE_EASING * bandwidth * dt)
        steepest = climb if rise < 0 else -SINK * cruise
        hurry = flight.heaviness * min(flight.slowness / HOVERING, 1.0)
        settling, gain = eased(*SETTLING, hurry), eased(*DESCENT_GAIN, hurry)
        return Pace(0.0, top, clamp(-settling * pace - gain * bandwidth * overhead, steepest, status.climb_rate), True)

    if flight.heaviness == 1 and rise >= 0 and hovers and not forward:  # It would soon be spent in a hover.
        forward = 1.0
    flight.resting = not (low or hovers) and rise < 1 and mover.energy.reserve < (RESTED if flight.resting else WEARY)
    soars = rising_air - SINK * cruise > climb and airspeed > UNDER_WAY * cruise and not mover.controls.effort
    idle = not hovers and (flight.resting or (soars and not low) or not (forward or rise > 0))
    flight.gliding = eased(flight.gliding, 1.0 * idle, GLIDE_EASING * bandwidth * dt)
    unpowered = 0.0 if forward or hovers else GLIDE * cruise
    speed = top * forward if flight.buzzes else top if forward > 0 else unpowered
    if not flight.buzzes:
        climb = min(climb, _affordable_climb(mover, flight, airspeed, speed) + max(rising_air, 0.0))
    if speed > 0 and (rise >= 0 or forward > 0):
        climb = max(climb, min(flight.needed_climb, status.climb_rate))
    climb = min(climb, (medium.ceiling - THIN_LAYER - mover.now.centre[2]) / CEILING_SECONDS)
    # Without power, it trades height for speed.
    too_fast = airspeed / cruise - GLIDE * (1 + 0.6 * max(-rise, 0.0))
    coasting = airspeed * clamp(too_fast - SINK, -0.5, 0.25) + rising_air
    spent = 0.0 if flight.buzzes else max(flight.gliding, 1 - mover.energy.throttle_limit / FAILING)
    return Pace(speed, top, eased(climb, coasting if idle else min(coasting, climb), spent), False)


@kernel
def _spare(mover: Mover, kept: float, full: float) -> float:
    return clamp((mover.energy.reserve - kept) / full, 0.0, 1.0)


@kernel
def _top_speed(mover: Mover, flight: Row) -> float:
    """A flyer eases off as it tires, down to the speed that takes the least power. It does not sprint in a turn."""
    effort, scale = mover.controls.effort * (1 - math.fabs(mover.delayed.turn)), mover.build.amplitude_scale[FLYING]
    fresh = eased(_spare(mover, *FOR_CRUISING), _spare(mover, *FOR_SPRINTING), effort)
    if flight.buzzes:
        return float(scale * flight.cruise * eased(BUZZING_CRUISE, BUZZING_SPRINT, effort * fresh))
    return float(flight.cruise * eased(THRIFTY, scale * eased(1.0, SPRINT, effort), fresh))


@kernel
def _affordable_climb(mover: Mover, flight: Row, airspeed: float, speed: float) -> float:
    """Slow flight is dear, so a flyer gathers speed before it climbs. A heavy one dives for it, where there is room."""
    gathering = clamp((UNDER_WAY - airspeed / flight.cruise) / GATHERING, 0.0, 1.0) * (speed > 0)
    share = eased(_spare(mover, *FOR_CLIMBING), _spare(mover, *FOR_SLOW_CLIMBING), gathering)
    return eased(share * mover.status.climb_rate, -DIVE * flight.cruise, gathering * flight.heaviness)


@kernel
def _must_recover(mover: Mover, flight: Row, gravity: float) -> bool:
    """A flare takes a burst. A heavy flyer that is short of one skims the land until it has it back, if it can."""
    needed = THRIFTY_POWER * mover.build.mass * gravity * flight.cruise / LIFT_TO_DRAG
    short = mover.energy.reserve < FOR_LANDING[int(flight.waiting_to_land)] * flight.heaviness and not flight.over_water
    return bool(short and flight.slowness < FLARING and mover.energy.sustained > needed)


@kernel
def _height_to_lose(flight: Row, velocity: Vec, pace: float) -> float:
    """To land, a flyer sinks only as it slows, and waits above a perch until it is over the middle."""
    touching = (TOUCHING_SPEED + RUNNING_TOUCH * flight.heaviness) * pace
    excess = max(math.hypot(velocity[0], velocity[1]) - touching, 0.0)
    overhead = flight.altitude - min(SLOWING_SECONDS * excess, HIGHEST_HOLD * flight.span)
    if norm(of(flight.perch)) > OVER_PERCH * flight.span:
        overhead = min(overhead, flight.altitude - flight.span)
    return float(overhead)
