"""Leaving the ground or the water, and coming back to it.

A flyer that can afford to climb from a hover leaps. A heavier one runs, with its wings already beating, until they
bear it. The same run takes up a landing that is too fast or too tilted to stop at once.
"""

import math

from oe.body.flight import HOVER_COST
from oe.control.components import FLYING, GROUNDED, LEAPING_UP, RESTED, RUNNING_UP, SPREADING, WALKING
from oe.control.fluid import air_round
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.leap import level_foot, middle_of_feet
from oe.control.walk.reach import FIRM_TICK, move_tip
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, on_heading
from oe.core.vectors import UP, Row, clamp, cross, minus, norm, of, plus, scaled
from oe.habitat.conditions import EARTH_GRAVITY

LIGHT, HEAVY = 2.4, 2.8  # The power of a hover, against what the wings' muscles can keep up.
SPENT = 0.03  # The reserve at which it gives up a run-up.
SUBMERGED = 0.97  # With more of its volume under water, it cannot spread its wings.
TOUCHING = 0.15  # Its feet meet the ground below this altitude, in standing heights.
RUNNING_LANDING, STOPPED = 1.9, 1.0  # It runs out a landing that is faster than the first, to the second, in sqrt(g h).
STEADY, CALM = 0.9, 0.45  # The walking controller takes over within this cosine of tilt, and this spin in sqrt(g / h).
TOPPLING = 0.75  # Past this one its wings cannot right it, and it is left to its legs.
# The run. h is hip height.
SWING_TIME, STANCE_LENGTH, FOOT_LIFT = 1.0, 0.9, 0.25  # in sqrt(h / g), leg lengths and h
FOOT_GAIN, HEIGHT_GAIN, QUICKNESS = 14.0, 0.6, 1.5  # In sqrt(g / h), a share of that, and against a walk's joints.
BRAKING, HARDEST_BRAKE = 0.4, 0.4  # A braking foot lags the ground by this share of its speed, up to this sqrt(g h).
BRAKING_LEAD, LONGEST_LEAD = 0.3, 0.25  # It lands this much travel ahead, in sqrt(h / g), up to these leg lengths.


@system
def take_off(
    movers: Movers,
    flights: Table,
    legs: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    thermals: Array,
    dt: float,
) -> None:
    medium = mediums[0]
    for flight in flights:
        mover = mover_at(movers, flight.entity)
        if mover.controls.manual:
            continue
        density, weight = air_round(mover, medium, thermals)[0], mover.build.mass * medium.gravity
        hovering = HOVER_COST * weight * math.sqrt(weight / (density * flight.span**2 + 1e-30)) / flight.power
        flight.heaviness = 0.0 if flight.buzzes else clamp((hovering - LIGHT) / (HEAVY - LIGHT), 0.0, 1.0)
        if mover.status.fallen or mover.controls.limp:
            mover.status.take_off = GROUNDED
        elif mover.status.mode != FLYING:
            mover.status.take_off, flight.stopping = _first_stage(mover, flight), False
        elif _is_on_its_feet(mover, flight, medium.felt_gravity):
            mover.status.take_off = RUNNING_UP
            _patter(mover, flight, legs, links, axes, habits, dt)
        else:
            mover.status.take_off = GROUNDED


@kernel
def _first_stage(mover: Mover, flight: Row) -> int:
    """How a creature that is not flying answers the rise control."""
    if mover.delayed.rise <= 0 or mover.now.wet > SUBMERGED:
        return GROUNDED
    if mover.status.mode == WALKING and (flight.heaviness < 1 or mover.walk.jump_time):
        return LEAPING_UP
    if mover.status.take_off == GROUNDED and mover.energy.reserve < RESTED * flight.heaviness:
        return GROUNDED
    return RUNNING_UP if flight.opened == 1 else SPREADING


@kernel
def _is_on_its_feet(mover: Mover, flight: Row, gravity: float) -> bool:
    """Whether a flyer is running on the ground or the water. Also decides whether it is stopping."""
    build, now, asked = mover.build, mover.now, mover.delayed
    speed = math.hypot(now.velocity[0], now.velocity[1]) / math.sqrt(gravity * build.hip_height)
    steady = now.up[2] > STEADY and norm(of(now.spin)) * math.sqrt(build.hip_height / gravity) < CALM
    unasked = asked.rise < 0 or (asked.rise == 0 and asked.forward <= 0)
    if mover.status.take_off == RUNNING_UP:
        flight.stopping |= unasked or mover.energy.reserve < SPENT
        stopped = flight.stopping and speed < STOPPED and (steady or flight.over_water or now.up[2] < TOPPLING)
        clear = flight.altitude > (1 + flight.over_water + 2 * flight.stopping) * build.stand_height
        return not (clear or stopped)
    has_legs = build.leg_count > 0 and not (flight.buzzes or flight.over_water)
    sinking = flight.altitude < TOUCHING * build.stand_height and now.velocity[2] < 0
    cannot_stop = asked.rise > 0 or speed > RUNNING_LANDING or not steady
    if has_legs and sinking and cannot_stop and mover.status.mode_time * flight.rate > 1:
        flight.stopping = unasked
        return True
    return False


@kernel
def _patter(mover: Mover, flight: Row, legs: Table, links: Table, axes: Table, habits: Table, dt: float) -> None:
    """Keep the feet running under the body, at the speed of the ground. The wings keep its balance."""
    build, now = mover.build, mover.now
    tempo, velocity = math.sqrt(EARTH_GRAVITY / build.hip_height), (now.velocity[0], now.velocity[1], 0.0)
    speed, swing = math.hypot(velocity[0], velocity[1]) + 1e-9, SWING_TIME / tempo
    stance, gain = min(STANCE_LENGTH * build.leg_length / speed, swing), min(FOOT_GAIN * tempo, FIRM_TICK / dt)
    duty, middle = stance / (stance + swing), middle_of_feet(mover, legs)
    lead = flight.stopping * min(BRAKING_LEAD / tempo, LONGEST_LEAD * build.leg_length / speed)
    braking = flight.stopping * min(BRAKING, HARDEST_BRAKE * tempo * build.hip_height / speed)
    flight.stride += dt / (stance + swing)
    for leg in legs[build.first_leg : build.first_leg + build.leg_count]:
        phase, tip = (flight.stride + 0.5 * ((leg.side > 0) + leg.rank)) % 1, carried(links[leg.tip_link], of(leg.tip))
        home = plus(of(now.centre), on_heading(now.heading, leg.tip[0], leg.tip[1] - middle), 1.0)
        home = plus(plus(home, velocity, lead), UP, leg.sole - build.stand_height)
        if phase < duty:
            wanted = plus(scaled(velocity, braking - 1), UP, HEIGHT_GAIN * gain * (home[2] - tip[2]))
        else:
            arc = math.pi * (phase - duty) / (1 - duty)
            target = plus(home, velocity, -0.5 * stance * math.cos(arc))
            wanted = scaled(minus(plus(target, UP, FOOT_LIFT * build.hip_height * math.sin(arc)), tip), gain)
        wanted = minus(wanted, cross(of(links[build.trunk].spin), minus(tip, of(now.centre))))
        shin = move_tip(leg, axes, habits, tip, wanted, True, QUICKNESS * tempo, dt)
        level_foot(leg, links, axes, habits, shin, gain / 2, tempo, dt)
