"""What a body with long, folded hind legs adds to a jump: it winds up its tendons, and steers itself in the air.

`legs` and `steps` are one creature's rows.
"""

import math

from oe.control.mover import Mover
from oe.control.sense import TENDON_RESILIENCE
from oe.control.walk.launch import HARDEST, folding, lean, pushes
from oe.control.walk.reach import GENTLE_TICK, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading, turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, minus, norm, of, plus, scaled
from oe.habitat.conditions import EARTH_GRAVITY

WOUND_ANGLE = 0.3  # A muscle stretches its tendon by at most the work of turning its joint this far, in radians.
WINDING_TIME = 0.2  # seconds, at any size, since muscle's work and its power both go with its mass
WOUND = 0.99  # It leaps with this share of what it can store.
COILED, NARROWED = 0.8, 0.5  # Its crouch, in standing heights, and how far it draws its hind feet in under its hips.
COILING_GAIN, LANDING_GAIN = 5.0, 3.0  # in sqrt(g / h)
# Its pose for landing: the depth of its short legs and its long ones, in standing heights, and their lead, in h.
PROPPED, DRAWN_UP, LANDING_LEAD = 1.0, 0.7, 0.6
WIDENED = 1.3  # Its track in that pose, against the usual.
# It pedals if it will still be this many standing heights up after this long, in sqrt(h / g).
ALOFT, READYING = 2.0, 0.8
PEDAL_RADIUS, PEDAL_RATE, FULL_TILT = 0.25, 6.5, 0.2  # in leg lengths, in sqrt(g / h), and the tilt that needs it all


@kernel
def wind_tendons(mover: Mover, legs: Table, steps: Table, axes: Table, dt: float) -> bool:
    """Stretch the folded legs' tendons by the work of their muscles. Returns whether they are ready."""
    ready, total = True, 0.0
    for k in range(len(legs)):
        leg, step, torque = legs[k], steps[k], 0.0
        for j in range(leg.limb_axes):
            axis = axes[leg.axes[j]]
            if j == 0 or axes[leg.axes[j - 1]].link != axis.link:  # One muscle works all of a joint's axes.
                torque += axis.strength
        most = folding(mover, leg) * min(step.tendon_capacity, torque * WOUND_ANGLE)
        added = clamp(most - step.spring, 0.0, most * dt / WINDING_TIME)
        step.spring, total, work = step.spring + added, total + most, added / TENDON_RESILIENCE
        mover.energy.stored += work
        mover.energy.work += work
        mover.energy.power += work / dt
        ready &= step.spring >= WOUND * most
    if ready:
        mover.walk.leap_speed = math.sqrt(
            2 * total / mover.build.mass + HARDEST * EARTH_GRAVITY * mover.build.leg_length / 2
        )
    return ready


@kernel
def coil(
    mover: Mover, legs: Table, steps: Table, links: Table, axes: Table, habits: Table, tempo: float, dt: float
) -> None:
    """Crouch. If short front legs can prop it up, it sets its pushing feet behind its weight, in line with the leap."""
    height, middle, count = COILED * mover.build.stand_height, 0.0, 0
    for k in range(len(legs)):
        if pushes(mover, legs, k):
            middle, count = middle + steps[k].neutral[1], count + 1
    shift = 0.0 if pushes(mover, legs, 0) else -lean(mover, legs) * height - middle / count
    for k in range(len(legs)):
        right, ahead = steps[k].neutral
        if pushes(mover, legs, k):
            right, ahead = right + NARROWED * (steps[k].hip_offset[0] - right), ahead + shift
        offset = plus(on_heading(mover.now.heading, right, ahead), UP, legs[k].sole - height)
        _carry_foot(mover, legs[k], steps[k], links, axes, habits, offset, ZERO, COILING_GAIN, tempo, dt)


@kernel
def soar(
    mover: Mover, legs: Table, steps: Table, links: Table, axes: Table, habits: Table, tempo: float, dt: float
) -> None:
    """Hold the feet ahead for the landing. High up they also go round in circles, which turns the body upright."""
    build, now = mover.build, mover.now
    pace = min(math.hypot(now.velocity[0], now.velocity[1]) / (tempo * build.hip_height), 1.0)
    tilt, up, angle = cross(UP, of(now.up)), of(now.up), PEDAL_RATE * mover.walk.jump_time
    across = scaled(cross(tilt, up), 1 / (norm(tilt) + 1e-9))
    outwards = plus(scaled(up, math.cos(angle)), across, math.sin(angle))
    onwards = plus(scaled(across, math.cos(angle)), up, -math.sin(angle))
    for k in range(len(legs)):
        leg, step, velocity = legs[k], steps[k], ZERO
        right, ahead = WIDENED * step.neutral[0], step.neutral[1] + LANDING_LEAD * build.hip_height * pace
        trails = pushes(mover, legs, k) and not pushes(mover, legs, 0)
        depth = leg.sole - (DRAWN_UP if trails else PROPPED) * build.stand_height
        offset = plus(on_heading(now.heading, right, ahead), UP, depth)
        if now.height + min(now.velocity[2], 0.0) * READYING / tempo > ALOFT * build.stand_height:
            radius = PEDAL_RADIUS * leg.reach * math.sqrt(min(norm(tilt) / FULL_TILT, 1.0))
            offset = plus(plus(scaled(of(now.right), right), of(now.ahead), ahead), up, depth)
            offset, velocity = plus(offset, outwards, radius), scaled(onwards, radius * PEDAL_RATE * tempo)
        _carry_foot(mover, leg, step, links, axes, habits, offset, velocity, LANDING_GAIN, tempo, dt)


@kernel
def _carry_foot(
    mover: Mover,
    leg: Row,
    step: Row,
    links: Table,
    axes: Table,
    habits: Table,
    offset: Vec,
    velocity: Vec,
    gain: float,
    tempo: float,
    dt: float,
) -> None:
    """Bring a leg's tip to `offset` from the centre of mass, which moves at `velocity`, and keep its foot level."""
    gain, error = min(gain * tempo, GENTLE_TICK / dt), minus(plus(of(mover.now.centre), offset, 1.0), of(step.tip))
    shin = move_tip(leg, axes, habits, of(step.tip), plus(velocity, error, gain), False, tempo, dt)
    if leg.ankle_axes:
        levelling = scaled(cross(turned(links[leg.foot_link], UP), UP), gain)
        turn_foot(leg, axes, habits, minus(levelling, shin), tempo, dt)
