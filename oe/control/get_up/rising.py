"""The last part of getting up: placing the feet, and pushing the body up over them. Rates are in sqrt(g / h)."""

import math

from oe.control.components import GATHERING
from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.control.walk.reach import brace, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import (
    UP,
    ZERO,
    Vec,
    carried,
    clamp,
    cross,
    dot,
    minus,
    norm,
    of,
    on_heading,
    plus,
    scaled,
    turned,
    unit,
)

REACH_GAIN, BALANCE_GAIN = 2.5, 0.85
CLIMBING_RATE, LEVELLING_RATE, BIPED_LEVELLING_RATE = 0.45, 0.8, 0.6  # hip heights, and radians of the trunk
WIDE_STANCE = 0.4  # How much farther out than usual it plants its feet, in hip heights.
TOPPLING = 0.15  # A rising biped topples once its weight is this far outside its feet, in standing heights.
# The cosine of its lean and the share of its height at which it has stood up, and at which a step could catch it.
STOOD, STEPS_FROM = (0.95, 0.82), (0.85, 0.72)
STALLED = 3.5  # A push that has taken this many sqrt(h / g) will get it no higher.


@kernel
def is_crouched(mover: Mover, legs: Table, links: Table, ground: HeightGrid, tempo: float) -> bool:
    """Whether its weight is over its feet, and they are on the ground. It grows less fussy as time passes."""
    feet, highest, h = ZERO, 0.0, mover.build.hip_height
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        leg = legs[row]
        x, y, z = carried(links[leg.foot_link if leg.ankle_axes else leg.tip_link], of(leg.support))
        feet, highest = plus(feet, (x, y, z), 1 / mover.build.leg_count), max(highest, z - ground_height(ground, x, y))
    forwards = on_heading(mover.now.heading, 0.0, 1.0)
    ahead, speed = dot(minus(of(mover.now.centre), feet), forwards), dot(of(mover.now.velocity), forwards)
    ahead = max(math.fabs(ahead) / 1.5, math.fabs(ahead + 0.7 * speed / tempo))
    leeway = max(mover.build.margin[1], 0.05 * h) * (1.2 + 0.1 * mover.get_up.stage_time)
    return bool(
        mover.get_up.stage_time > 1 and highest < 0.08 * h * (1 + 0.3 * mover.get_up.stage_time) and ahead < leeway
    )


@kernel
def stray_of(mover: Mover, legs: Table, steps: Table, links: Table) -> Vec:
    """From its centre of mass to where that would be over its feet."""
    stray = ZERO
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        station = on_heading(mover.now.heading, steps[row].neutral[0], steps[row].neutral[1])
        tip = carried(links[legs[row].tip_link], of(legs[row].tip))
        stray = plus(stray, minus(minus(tip, of(mover.now.centre)), station), 1 / mover.build.leg_count)
    return stray


@kernel
def is_toppling(mover: Mover, stray: Vec) -> bool:
    return bool(
        mover.build.leg_count == 2
        and math.hypot(stray[0], stray[1]) > mover.build.margin[1] + TOPPLING * mover.build.stand_height
    )


@kernel
def can_walk_on(mover: Mover, normal: Vec, stray: Vec) -> bool:
    least_upright, least_height = (
        STEPS_FROM if is_toppling(mover, stray) or mover.get_up.stage_time > STALLED else STOOD
    )
    upright = dot(of(mover.now.up), _upright(mover, normal))
    return bool(upright > least_upright and mover.now.height > least_height * mover.build.stand_height)


@kernel
def _upright(mover: Mover, normal: Vec) -> Vec:
    return UP if mover.build.leg_count == 2 else unit(plus(UP, normal, 1.0))


@kernel
def _climb(mover: Mover, spin: Vec, legs: Table, steps: Table, links: Table) -> float:
    """How fast its centre of mass should rise, in metres for each sqrt(h / g)."""
    climb = min(CLIMBING_RATE * mover.build.hip_height, 2 * (0.97 * mover.build.stand_height - mover.now.height))
    hips = ZERO
    if mover.build.leg_count == 2:  # Its knees stay bent, to keep its balance, and its trunk turns up about its hips.
        for row in range(mover.build.first_leg, mover.build.first_leg + 2):
            leg, step = legs[row], steps[row]
            hip, tip = carried(links[step.girdle], of(leg.hip)), carried(links[leg.tip_link], of(leg.tip))
            longest = min(0.96 * leg.reach, mover.build.stand_height + step.hip_offset[2])
            climb, hips = (
                min(climb, 2 * (longest - norm(minus(hip, tip)))),
                plus(hips, minus(hip, of(mover.now.centre)), 0.5),
            )
    return float(max(climb, -0.1 * mover.build.hip_height) + cross(hips, spin)[2])


@kernel
def push_up(
    mover: Mover,
    normal: Vec,
    stray: Vec,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    ground: HeightGrid,
    tempo: float,
    dt: float,
) -> None:
    """While it is gathering, bring each foot to its place. After that, push the body up, level and over them."""
    h, biped, error = (
        mover.build.hip_height,
        mover.build.leg_count == 2,
        cross(of(mover.now.up), _upright(mover, normal)),
    )
    spin = scaled(error, min(2.0, (BIPED_LEVELLING_RATE if biped else LEVELLING_RATE) / (norm(error) + 1e-9)))
    climb, splay = (
        _climb(mover, spin, legs, steps, links),
        WIDE_STANCE * h * max(2 - mover.now.height / mover.build.stand_height, 1.0),
    )
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        leg, neutral = legs[row], steps[row].neutral
        tip = carried(links[leg.tip_link], of(leg.tip))
        offset = minus(tip, of(mover.now.centre))
        clearance = tip[2] - leg.sole - ground_height(ground, tip[0], tip[1])
        x, y, _ = minus(on_heading(mover.now.heading, neutral[0] + leg.side * splay, neutral[1]), offset)
        if mover.get_up.stage == GATHERING:
            low = -leg.side * dot(of(mover.now.right), normal)  # The feet on its lower side prop it.
            velocity = scaled((x, y, min(0.3 * math.hypot(x, y), 0.08 * h) - clearance - low * h), REACH_GAIN)
        else:
            loose = 0.0 if biped else clamp(10 * clearance / h, 0.0, 1.0)  # A foot in the air can still be moved.
            x, y, _ = plus(scaled(stray, -BALANCE_GAIN * (1 - loose)), (x, y, 0.0), REACH_GAIN * loose)
            velocity = plus(cross(offset, spin), (x, y, -climb - REACH_GAIN * clearance * (not biped)), 1.0)
        shin_spin = move_tip(leg, axes, habits, tip, scaled(velocity, tempo), True, tempo, dt)
        if leg.ankle_axes:
            flattening = scaled(cross(turned(links[leg.foot_link], UP), normal), REACH_GAIN)
            turn_foot(leg, axes, habits, minus(scaled(minus(flattening, spin), tempo), shin_spin), tempo, dt)
        brace(leg, axes, habits, mover.get_up.stage != GATHERING, tempo, dt)
        steps[row].swinging, steps[row].perch = False, 0.0
