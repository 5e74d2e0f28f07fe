"""Jumping, and what legs do while they are off the ground."""

import math

from oe.control.components import WALKING
from oe.control.ground import ground_height, ground_under
from oe.control.modes import LEAP_LAUNCH
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import FIRM_TICK, GENTLE_TICK, move_tip, turn_foot
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    UP,
    carried,
    cross,
    minus,
    of,
    on_heading,
    plus,
    scaled,
    turned,
)
from oe.habitat.conditions import EARTH_GRAVITY

CROUCHED, CROUCH_TIME = 0.72, 1.5  # of its standing height, and in sqrt(h / g)
TAKE_OFF = 1.25  # The speed that the legs push for, in sqrt(g h) on Earth.
PUSH_LEAD = 0.5  # They ask for at most this much more than the body has, in the same unit.
LEAST_UPRIGHT = 0.85  # The cosine of the greatest lean from which it jumps.
AIRBORNE, LANDED, READY = 1.02, 0.98, 0.95  # In standing heights. The last is how far down it holds its feet to land.
TUCKED = (0.0, -0.85, -0.35)  # A trailing foot, from its hip, in leg lengths.
LANDING_LEAD, LONGEST_LEAD = (
    0.5,
    0.3,
)  # Feet land ahead by this much travel, in sqrt(h / g), up to this many leg lengths.
REACH_GAIN, LEVELLING = 5.0, 2.0  # in sqrt(g / h)


@system
def leap(
    movers: Movers,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    """Crouch, push with every leg at once, and then reach for the ground."""
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if (
            mover.status.mode != WALKING
            or mover.status.fallen
            or mover.controls.manual
            or not (mover.walk.jump_time or (mover.delayed.rise > 0 and mover.now.up[2] > LEAST_UPRIGHT))
        ):
            mover.walk.jump_time = 0.0
            continue
        tempo, ground = math.sqrt(EARTH_GRAVITY / mover.build.hip_height), ground_under(layers, mover)
        mover.walk.jump_time += tempo * dt
        if mover.walk.jump_time < CROUCH_TIME:
            continue  # The walk does the crouching.
        if mover.walk.jump_time > LEAP_LAUNCH or mover.now.height > AIRBORNE * mover.build.stand_height:
            mover.walk.jump_time = max(mover.walk.jump_time, LEAP_LAUNCH + tempo * dt)
            hold_feet(mover, legs, links, axes, habits, 1.0, tempo, dt)
            if mover.now.velocity[2] < 0 and mover.now.height < LANDED * mover.build.stand_height:
                mover.walk.jump_time, mover.status.stepping = 0.0, True
            continue
        spin = scaled(cross(of(mover.now.up), UP), LEVELLING * tempo)
        for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
            leg, steps[row].swinging = legs[row], False
            tip = carried(links[leg.tip_link], of(leg.tip))
            clearance = tip[2] - leg.sole - ground_height(ground, tip[0], tip[1])
            unit_speed = mover.build.amplitude_scale[WALKING] * tempo * mover.build.hip_height
            speed = min(mover.now.velocity[2] + PUSH_LEAD * unit_speed, TAKE_OFF * unit_speed)
            body = (
                mover.now.velocity[0],
                mover.now.velocity[1],
                speed + clearance * min(2 * REACH_GAIN * tempo, FIRM_TICK / dt),
            )
            shin = move_tip(
                leg, axes, habits, tip, minus(cross(minus(tip, of(mover.now.centre)), spin), body), False, tempo, dt
            )
            turn_foot(leg, axes, habits, scaled(shin, -1.0), tempo, dt)


@kernel
def hold_feet(
    mover: Mover, legs: Table, links: Table, axes: Table, habits: Table, lowered: float, tempo: float, dt: float
) -> None:
    """Hold the feet in the air. `lowered` is from trailing behind (0) to ready for the ground (1)."""
    gain = min(REACH_GAIN * tempo, GENTLE_TICK / dt)
    own = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count)
    middle, speed = 0.0, math.hypot(mover.now.velocity[0], mover.now.velocity[1])
    for row in own:
        middle += legs[row].support[1] / mover.build.leg_count
    for row in own:
        leg = legs[row]
        tip, hip = carried(links[leg.tip_link], of(leg.tip)), carried(links[mover.build.trunk], of(leg.hip))
        tucked = plus(hip, turned(links[mover.build.trunk], TUCKED), leg.reach)
        lead = min(LANDING_LEAD * speed / tempo, LONGEST_LEAD * leg.reach)
        ready = plus(of(mover.now.centre), on_heading(mover.now.heading, leg.tip[0], leg.tip[1] - middle + lead), 1.0)
        ready = plus(ready, UP, leg.sole - READY * mover.build.stand_height)
        target = plus(tucked, minus(ready, tucked), lowered)
        shin = move_tip(leg, axes, habits, tip, scaled(minus(target, tip), gain), False, tempo, dt)
        if leg.ankle_axes and lowered > 0.5:
            turn_foot(
                leg, axes, habits, minus(scaled(cross(turned(links[leg.foot_link], UP), UP), gain), shin), tempo, dt
            )
