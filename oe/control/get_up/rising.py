"""The last part of getting up: placing the feet, and pushing the body up over them. Rates are in sqrt(g / h)."""

import math

from oe.control.components import GATHERING
from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.control.walk.reach import brace, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import UP, ZERO, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, unit

REACH_GAIN, BALANCE_GAIN, RISING_GAIN = 2.5, 0.85, 2.0
CLIMBING_RATE, LEVELLING_RATE, BIPED_LEVELLING_RATE = 0.45, 0.8, 0.6  # hip heights, and radians of the trunk
WIDE_STANCE = 0.4  # How much farther out than usual it plants its feet, in hip heights.
TOPPLING = 0.15  # A rising biped topples once its weight is this far outside its feet, in standing heights.
# The cosine of its lean and the share of its height at which it has stood up, and at which a step could catch it.
STOOD, STEPS_FROM = (0.95, 0.82), (0.85, 0.72)
STALLED = 3.5  # A push that has taken this many sqrt(h / g) will get it no higher.
RISES_TO, BENT_LEG, SINKING_RATE = 0.97, 0.96, 0.1  # of its standing height, of a biped's leg, and in hip heights
FOOT_ARC, LOW_FOOT = 0.3, 0.08  # A gathering foot lifts by this share of its way, up to this many hip heights.
LOOSENING = 10.0  # A foot that is a hip height over this off the ground is quite free to move.
# A crouch is good enough with the weight within LEEWAY margins of the feet. The second number is added in each beat.
LEEWAY, LOW_FOOT_GROWTH, LEAST_MARGIN = (1.2, 0.1), 0.3, 0.05  # The last is in hip heights.
LOOK_AHEAD, STATIC_LEEWAY = 0.7, 1.5  # The weight is judged this many beats ahead, and now with this much more leeway.


@kernel
def is_crouched(mover: Mover, legs: Table, links: Table, ground: HeightGrid, tempo: float) -> bool:
    """Whether the weight is over the feet, and the feet are on the ground. The test loosens as time passes."""
    feet, highest, h = ZERO, 0.0, mover.build.hip_height
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        leg = legs[row]
        x, y, z = carried(links[leg.foot_link if leg.ankle_axes else leg.tip_link], of(leg.support))
        feet, highest = plus(feet, (x, y, z), 1 / mover.build.leg_count), max(highest, z - ground_height(ground, x, y))
    forwards = on_heading(mover.now.heading, 0.0, 1.0)
    ahead, speed = dot(minus(of(mover.now.centre), feet), forwards), dot(of(mover.now.velocity), forwards)
    off_feet = max(math.fabs(ahead) / STATIC_LEEWAY, math.fabs(ahead + LOOK_AHEAD * speed / tempo))
    time = mover.get_up.stage_time
    leeway = max(mover.build.margin[1], LEAST_MARGIN * h) * (LEEWAY[0] + LEEWAY[1] * time)
    return bool(time > 1 and highest < LOW_FOOT * h * (1 + LOW_FOOT_GROWTH * time) and off_feet < leeway)


@kernel
def balance_error_of(mover: Mover, legs: Table, steps: Table, links: Table) -> Vec:
    """From its centre of mass to where that would be over its feet."""
    balance_error = ZERO
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        station = on_heading(mover.now.heading, steps[row].neutral[0], steps[row].neutral[1])
        tip = carried(links[legs[row].tip_link], of(legs[row].tip))
        balance_error = plus(balance_error, minus(minus(tip, of(mover.now.centre)), station), 1 / mover.build.leg_count)
    return balance_error


@kernel
def is_toppling(mover: Mover, balance_error: Vec) -> bool:
    limit = mover.build.margin[1] + TOPPLING * mover.build.stand_height
    return bool(mover.build.leg_count == 2 and math.hypot(balance_error[0], balance_error[1]) > limit)


@kernel
def can_walk_on(mover: Mover, normal: Vec, balance_error: Vec) -> bool:
    must_step = is_toppling(mover, balance_error) or mover.get_up.stage_time > STALLED
    least_upright, least_height = STEPS_FROM if must_step else STOOD
    upright = dot(of(mover.now.up), _upright(mover, normal))
    return bool(upright > least_upright and mover.now.height > least_height * mover.build.stand_height)


@kernel
def _upright(mover: Mover, normal: Vec) -> Vec:
    return UP if mover.build.leg_count == 2 else unit(plus(UP, normal, 1.0))


@kernel
def _climb(mover: Mover, spin: Vec, legs: Table, steps: Table, links: Table) -> float:
    """How fast its centre of mass should rise, in metres for each sqrt(h / g)."""
    too_low, hips = RISES_TO * mover.build.stand_height - mover.now.height, ZERO
    climb = min(CLIMBING_RATE * mover.build.hip_height, RISING_GAIN * too_low)
    if mover.build.leg_count == 2:  # Its knees stay bent, to keep its balance, and its trunk turns up about its hips.
        for row in range(mover.build.first_leg, mover.build.first_leg + 2):
            leg, step = legs[row], steps[row]
            hip, tip = carried(links[step.girdle], of(leg.hip)), carried(links[leg.tip_link], of(leg.tip))
            longest = min(BENT_LEG * leg.reach, mover.build.stand_height + step.hip_offset[2])
            climb = min(climb, RISING_GAIN * (longest - norm(minus(hip, tip))))
            hips = plus(hips, minus(hip, of(mover.now.centre)), 0.5)
    return float(max(climb, -SINKING_RATE * mover.build.hip_height) + cross(hips, spin)[2])


@kernel
def push_up(
    mover: Mover,
    normal: Vec,
    balance_error: Vec,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    ground: HeightGrid,
    tempo: float,
    dt: float,
) -> None:
    """In the GATHERING stage, bring each foot to its place. After that, push the body up, level and over the feet."""
    h, biped = mover.build.hip_height, mover.build.leg_count == 2
    error, fastest = cross(of(mover.now.up), _upright(mover, normal)), BIPED_LEVELLING_RATE if biped else LEVELLING_RATE
    spin = scaled(error, min(RISING_GAIN, fastest / (norm(error) + 1e-9)))
    climb = _climb(mover, spin, legs, steps, links)
    splay = WIDE_STANCE * h * max(2 - mover.now.height / mover.build.stand_height, 1.0)
    for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
        leg, neutral = legs[row], steps[row].neutral
        tip = carried(links[leg.tip_link], of(leg.tip))
        offset = minus(tip, of(mover.now.centre))
        clearance = tip[2] - leg.sole - ground_height(ground, tip[0], tip[1])
        x, y, _ = minus(on_heading(mover.now.heading, neutral[0] + leg.side * splay, neutral[1]), offset)
        if mover.get_up.stage == GATHERING:
            low = -leg.side * dot(of(mover.now.right), normal)  # The feet on its lower side prop it.
            velocity = scaled((x, y, min(FOOT_ARC * math.hypot(x, y), LOW_FOOT * h) - clearance - low * h), REACH_GAIN)
        else:
            loose = 0.0 if biped else clamp(LOOSENING * clearance / h, 0.0, 1.0)  # A foot in the air can still move.
            x, y, _ = plus(scaled(balance_error, -BALANCE_GAIN * (1 - loose)), (x, y, 0.0), REACH_GAIN * loose)
            velocity = plus(cross(offset, spin), (x, y, -climb - REACH_GAIN * clearance * (not biped)), 1.0)
        shin_spin = move_tip(leg, axes, habits, tip, scaled(velocity, tempo), True, tempo, dt)
        if leg.ankle_axes:
            flattening = scaled(cross(turned(links[leg.foot_link], UP), normal), REACH_GAIN)
            turn_foot(leg, axes, habits, minus(scaled(minus(flattening, spin), tempo), shin_spin), tempo, dt)
        brace(leg, axes, habits, mover.get_up.stage != GATHERING, tempo, dt)
        steps[row].swinging, steps[row].perch = False, 0.0
