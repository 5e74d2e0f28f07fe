"""A jump from a stand or a walk, and what legs do while they are off the ground."""

import math

from oe.control.components import LEAPING_UP, WALKING
from oe.control.dynamics import angular_momentum, release
from oe.control.modes import LEAP_LAUNCH
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.launch import is_leaper, push
from oe.control.walk.leaper import coil, soar, wind_tendons
from oe.control.walk.reach import GENTLE_TICK, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import UP, Row, Vec, cross, minus, norm, of, plus, scaled
from oe.habitat.conditions import EARTH_GRAVITY

CROUCHED, CROUCH_TIME = 0.72, 1.5  # of its standing height, and in sqrt(h / g)
SINKING = 0.13  # One that is walking crouches by only this share of its height in each sqrt(h / g).
WINDING_AT = 0.8  # A leaper's crouch waits at this time until its tendons are wound.
# From this time, a walker's crouch waits for a moment when it is over its feet, and its clock runs this slowly.
STEPPING_CROUCH, DAWDLING = 1.1, 0.15
TOUCHING, LEFT_BEHIND = 0.04, 0.12  # in h
LEAST_UPRIGHT = 0.85  # The cosine of the greatest lean from which it jumps.
FASTEST_COIL = 2.0  # A leaper that runs slower than this, in sqrt(g h), stops to leap. Any other leaps in its stride.
LANDED, READY = 0.98, 0.95  # In standing heights. The last is how far down it holds its feet to land.
SETTLED_HEIGHT, SETTLED_SPEED = 1.2, 0.4  # A leaper has landed below both: in standing heights, and in sqrt(g h).
FINDING_FEET = 4.0  # A leaper waits this long between leaps, in sqrt(h / g).
LONGEST_SKID = 60.0  # Or on a slope, once this long has passed since the jump began, in sqrt(h / g).
TUCKED = (0.0, -0.85, -0.35)  # A trailing foot, from its hip, in leg lengths.
LANDING_LEAD = 0.5  # Feet land ahead by this much travel, in sqrt(h / g),
LONGEST_LEAD = 0.3  # up to this many leg lengths.
REACH_GAIN = 5.0  # in sqrt(g / h)


@system
def leap(
    earlier: Table,
    movers: Movers,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    step: float,
    dt: float,
) -> None:
    """Crouch, push, and then reach for the ground."""
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        build, walk = mover.build, mover.walk
        if mover.controls.manual or not build.leg_count:
            continue
        first, last = build.first_leg, build.first_leg + build.leg_count
        own, tempo = (legs[first:last], steps[first:last]), math.sqrt(EARTH_GRAVITY / build.hip_height)
        if not mover.status.running:  # A push softens the motors, and may be cut short at any tick.
            for leg in own[0]:
                release(leg, axes)
        walk.landing_time = max(walk.landing_time - tempo * dt, 0.0)
        if walk.landing_time or not _is_jumping(mover, own[0], tempo):
            walk.jump_time = walk.leap_speed = 0.0
            continue
        momentum, leaper = angular_momentum(mover, links, earlier, dt), is_leaper(mover, own[0])
        if leaper and walk.jump_time < LEAP_LAUNCH:
            walk.dragging = 0.0  # Its belly is meant to be down.
            if not (wind_tendons(mover, *own, axes, dt) or walk.leap_speed):
                walk.jump_time = min(walk.jump_time, WINDING_AT)
        elif mover.status.stepping and STEPPING_CROUCH < walk.jump_time < CROUCH_TIME:
            ready = _is_over_its_feet(mover, own[1])
            walk.jump_time = CROUCH_TIME if ready else walk.jump_time - (1 - DAWDLING) * tempo * dt
        walk.jump_time += tempo * dt
        if walk.jump_time < CROUCH_TIME:
            if leaper:  # Otherwise the walk does the crouching.
                coil(mover, *own, links, axes, habits, tempo, dt)
            continue
        gravity = mediums[0].felt_gravity
        if walk.jump_time <= LEAP_LAUNCH and push(mover, *own, links, axes, habits, momentum, gravity, step, dt):
            continue
        walk.jump_time = max(walk.jump_time, LEAP_LAUNCH + tempo * dt)
        if leaper:
            soar(mover, *own, links, axes, habits, tempo, dt)
        else:
            hold_feet(mover, legs, links, axes, habits, 1.0, tempo, dt)
        if _has_landed(mover, leaper, tempo):
            walk.jump_time, walk.leap_speed, mover.status.stepping = 0.0, 0.0, True
            walk.landing_time = FINDING_FEET * leaper


@kernel
def _is_jumping(mover: Mover, legs: Table, tempo: float) -> bool:
    status, now = mover.status, mover.now
    if status.mode != WALKING or status.fallen:
        return False
    asked = status.take_off == LEAPING_UP if mover.build.winged else mover.delayed.rise > 0
    if not (mover.walk.jump_time > 0 or (asked and now.up[2] > LEAST_UPRIGHT)):
        return False
    slow = norm(of(now.velocity)) < FASTEST_COIL * tempo * mover.build.hip_height
    return bool(not status.running or (slow and is_leaper(mover, legs)))


@kernel
def _is_over_its_feet(mover: Mover, steps: Table) -> bool:
    """Whether most of its feet are down, and they have not yet been left behind."""
    h, ahead, count = mover.build.hip_height, 0.0, 0
    for step in steps:
        if step.clearance < TOUCHING * h:
            x, y, _ = minus(of(step.tip), of(mover.now.centre))
            ahead, count = ahead + on_heading(-mover.now.heading, x, y)[1] - step.neutral[1], count + 1
    return bool(2 * count > len(steps) and ahead > -LEFT_BEHIND * h * count)


@kernel
def _has_landed(mover: Mover, leaper: bool, tempo: float) -> bool:
    """A leaper holds its pose until it has stopped bouncing and skidding."""
    now, height = mover.now, mover.now.height / mover.build.stand_height
    if not leaper:
        return bool(now.velocity[2] < 0 and height < LANDED)
    slow = norm(of(now.velocity)) < SETTLED_SPEED * tempo * mover.build.hip_height
    return bool(height < SETTLED_HEIGHT and (slow or mover.walk.jump_time > LONGEST_SKID))


@kernel
def hold_feet(
    mover: Mover, legs: Table, links: Table, axes: Table, habits: Table, lowered: float, tempo: float, dt: float
) -> None:
    """Hold the feet in the air. `lowered` is from trailing behind (0) to ready for the ground (1)."""
    gain = min(REACH_GAIN * tempo, GENTLE_TICK / dt)
    own = range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count)
    middle, speed = middle_of_feet(mover, legs), math.hypot(mover.now.velocity[0], mover.now.velocity[1])
    for row in own:
        leg = legs[row]
        tip, hip = carried(links[leg.tip_link], of(leg.tip)), carried(links[mover.build.trunk], of(leg.hip))
        tucked = plus(hip, turned(links[mover.build.trunk], TUCKED), leg.reach)
        lead = min(LANDING_LEAD * speed / tempo, LONGEST_LEAD * leg.reach)
        ready = plus(of(mover.now.centre), on_heading(mover.now.heading, leg.tip[0], leg.tip[1] - middle + lead), 1.0)
        ready = plus(ready, UP, leg.sole - READY * mover.build.stand_height)
        target = plus(tucked, minus(ready, tucked), lowered)
        shin = move_tip(leg, axes, habits, tip, scaled(minus(target, tip), gain), False, tempo, dt)
        if lowered > 0.5:
            level_foot(leg, links, axes, habits, shin, gain, tempo, dt)


@kernel
def middle_of_feet(mover: Mover, legs: Table) -> float:
    """How far ahead it is, in the rest pose."""
    middle = 0.0
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        middle += legs[row].support[1] / mover.build.leg_count
    return middle


@kernel
def level_foot(
    leg: Row, links: Table, axes: Table, habits: Table, shin: Vec, gain: float, tempo: float, dt: float
) -> None:
    """Turn a foot's sole downwards, while the bone above it spins at `shin`."""
    if leg.ankle_axes:
        levelling = scaled(cross(turned(links[leg.foot_link], UP), UP), gain)
        turn_foot(leg, axes, habits, minus(levelling, shin), tempo, dt)
