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
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import UP, cross, minus, of, plus, scaled
from oe.habitat.conditions import EARTH_GRAVITY

CROUCHED, CROUCH_TIME = 0.72, 1.5  # of its standing height, and in sqrt(h / g)
TAKE_OFF = 1.25  # The speed that the legs push for, in sqrt(g h) on Earth.
PUSH_LEAD = 0.5  # They ask for at most this much more than the body has, in the same unit.
LEAST_UPRIGHT = 0.85  # The cosine of the greatest lean from which it jumps.
AIRBORNE, LANDED, READY = 1.02, 0.98, 0.95  # In standing heights. The last is how far down it holds its feet to land.
TUCKED = (0.0, -0.85, -0.35)  # A trailing foot, from its hip, in leg lengths.
LANDING_LEAD = 0.5  # Feet land ahead by this much travel, in sqrt(h / g),
LONGEST_LEAD = 0.3  # up to this many leg lengths.
REACH_GAIN, LEVELLING = 5.0, 2.0  # in sqrt(g / h)


@system
def leap(
    movers: Movers, legs: Table, steps: Table, links: Table, axes: Table, habits: Table, layers: Array, dt: float
) -> None:
    """Crouch, push with every leg at once, and then reach for the ground."""
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        build, now, walk = mover.build, mover.now, mover.walk
        jumping = walk.jump_time > 0 or (mover.delayed.rise > 0 and now.up[2] > LEAST_UPRIGHT)
        on_foot = mover.status.mode == WALKING and not (mover.status.fallen or mover.status.running)
        if mover.controls.manual or not (on_foot and jumping):
            walk.jump_time = 0.0
            continue
        tempo, ground = math.sqrt(EARTH_GRAVITY / build.hip_height), ground_under(layers, mover)
        walk.jump_time += tempo * dt
        if walk.jump_time < CROUCH_TIME:
            continue  # The walk does the crouching.
        if walk.jump_time > LEAP_LAUNCH or now.height > AIRBORNE * build.stand_height:
            walk.jump_time = max(walk.jump_time, LEAP_LAUNCH + tempo * dt)
            hold_feet(mover, legs, links, axes, habits, 1.0, tempo, dt)
            if now.velocity[2] < 0 and now.height < LANDED * build.stand_height:
                walk.jump_time, mover.status.stepping = 0.0, True
            continue
        spin = scaled(cross(of(now.up), UP), LEVELLING * tempo)
        for row in range(build.first_leg, build.first_leg + build.leg_count):
            leg, steps[row].swinging = legs[row], False
            tip = carried(links[leg.tip_link], of(leg.tip))
            clearance = tip[2] - leg.sole - ground_height(ground, tip[0], tip[1])
            unit_speed = build.amplitude_scale[WALKING] * tempo * build.hip_height
            speed = min(now.velocity[2] + PUSH_LEAD * unit_speed, TAKE_OFF * unit_speed)
            climb = speed + clearance * min(2 * REACH_GAIN * tempo, FIRM_TICK / dt)
            velocity = minus(cross(minus(tip, of(now.centre)), spin), (now.velocity[0], now.velocity[1], climb))
            shin = move_tip(leg, axes, habits, tip, velocity, False, tempo, dt)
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
            levelling = scaled(cross(turned(links[leg.foot_link], UP), UP), gain)
            turn_foot(leg, axes, habits, minus(levelling, shin), tempo, dt)
