"""Bringing the mouth to food or water. The neck goes first, and the trunk and legs add what it lacks."""

import math

from oe.control.chains import reach_towards
from oe.control.components import WALKING
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import BROWSING, DRINKING, GRAZING, SLEEPING
from oe.control.gesture.measures import BITE, HOVER, WALKING_STOOP
from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, on_heading
from oe.core.vectors import UP, Row, clamp, of, plus, store

NECK_DONE, BODY_STARTS = 0.7, 0.2  # The stoops at which the neck has gone as far as it can, and the body begins to.
DOZING = 0.3  # The stoop of one that sleeps on its feet.
STOOPING_RATE, RISING_RATE, STOOPING_GAIN = 0.24, 0.5, 1.1  # in sqrt(g / h)
BIPED_PACE = 0.6  # of those, on two legs
LIFT = 0.16  # The share by which the neck comes back, to chew.
LAGGING = 0.25  # It stoops no farther while its trunk is this many radians from where it was asked to be.
STEADY_STOOP, ROLLING = 0.6, 0.09  # It stoops past the first only while it has rolled less than the second.
DRAWING_BACK, CAUTION_FADING = 0.5, 0.02  # in sqrt(g / h)
PICKING_GAIN = 1.6  # in sqrt(g / h)
CRAWLER_NECK = 3  # links
NEAREST_PICK = 0.3  # A limb picks at least this far ahead of its root, in its reach.
lift = kernel(rhythms.lift)


@kernel
def is_feeding(gesture: int) -> bool:
    return gesture in (GRAZING, BROWSING, DRINKING)


@kernel
def neck_share(own: Row) -> float:
    return min(math.fabs(own.stoop) / NECK_DONE, 1.0)


@kernel
def body_share(own: Row) -> float:
    return max(math.fabs(own.stoop) - BODY_STARTS, 0.0) / (1 - BODY_STARTS)


@kernel
def head_lift(own: Row) -> float:
    return float(LIFT * lift(own.feeding_time) * (own.shown != DRINKING and own.picker < 0))


@kernel
def reach_for_food(
    own: Row, mover: Mover, posture: Row, links: Table, ground: HeightGrid, level: float, beats: float, dt: float
) -> None:
    """Stoop or stretch until the mouth is at the height of the food. A sleeper lowers its chin in the same way."""
    h, picks = mover.build.hip_height, own.picker >= 0
    store(own.mouth, carried(links[own.head], of(own.muzzle)))
    store(
        own.morsel, carried(links[own.picker], of(own.picker_tip)) if picks else carried(links[own.head], of(own.lips))
    )
    x, y, z = carried(links[own.picker_base], of(own.picker_root)) if picks else of(own.mouth)
    floor, arm = ground_height(ground, x, y) + mover.walk.rock_height, own.picker_reach if picks else own.muzzle_radius
    own.reached[0], own.reached[1] = z - arm - floor, z + arm - floor
    if mover.status.fallen or mover.controls.limp:
        own.stoop = 0.0
    elif own.shown == SLEEPING:
        x, y, z = of(own.mouth)
        gap = (z - own.muzzle_radius - ground_height(ground, x, y)) / h - HOVER
        _stoop_by(
            own,
            gap if own.stoop > 0 else max(gap, 0.0),
            own.lying * (NECK_DONE if own.fold_count or own.resting[0] else DOZING),
            beats,
        )
    elif is_feeding(own.shown) and not own.lying:
        wet = level > ground_height(ground, own.morsel[0], own.morsel[1])
        height = max(level - floor, 0.0) if own.shown == DRINKING else own.food_height
        _feed_at(own, mover, posture, height, wet or own.shown != DRINKING, beats, dt)
    elif own.lying and own.stoop > 0:  # A long neck that rose before the legs did would tip the body back.
        own.stoop = min(own.stoop, NECK_DONE * own.lying)
    else:
        step = RISING_RATE * beats * (BIPED_PACE if mover.build.leg_count == 2 else 1.0)
        own.stoop -= clamp(own.stoop, -step, step)


@kernel
def _feed_at(own: Row, mover: Mover, posture: Row, height: float, there: bool, beats: float, dt: float) -> None:
    """`there` is whether there is anything to take at that height."""
    h, asked, picks = mover.build.hip_height, mover.controls, own.picker >= 0
    too_high, too_low = (own.reached[0] - height) / h, (height - own.reached[1]) / h
    going, lifted = bool(asked.forward or asked.sideways or asked.turn), head_lift(own) > 0
    _mind_balance(own, mover, beats)
    farthest = WALKING_STOOP if going or mover.status.stepping else 1 - own.caution
    if math.fabs(mover.walk.pitch_error) > LAGGING:
        farthest = min(farthest, math.fabs(own.stoop))
    if not lifted or going:
        gap = too_high - HOVER if own.stoop > 0 or too_high > HOVER else min(-too_low, 0.0) if picks else -too_low
        _stoop_by(own, gap, farthest, beats * (BIPED_PACE if mover.build.leg_count == 2 else 1.0))
    near = there and max(too_high, too_low) < BITE * (2 if own.feeding_time else 1)
    own.feeding_time = own.feeding_time + dt / own.moment if near or (lifted and not going) else 0.0
    arrived = (
        math.fabs(posture.crouched - posture.gesture_crouch) + math.fabs(posture.tipped - posture.gesture_tip) < 0.05
    )
    at_limit = (math.fabs(own.stoop) >= 0.99 - own.caution and arrived) or mover.status.mode != WALKING
    own.straining = own.straining + at_limit * dt / own.moment if not (own.feeding_time or going) else 0.0


@kernel
def _mind_balance(own: Row, mover: Mover, beats: float) -> None:
    """A body that begins to roll draws back, and tries again only slowly."""
    if math.fabs(own.stoop) < STEADY_STOOP:
        own.steady_roll = mover.now.right[2]
    rolling = math.fabs(mover.now.right[2] - own.steady_roll) > ROLLING
    own.caution = clamp(own.caution + (DRAWING_BACK if rolling else -CAUTION_FADING) * beats, 0.0, 1 - STEADY_STOOP)


@kernel
def _stoop_by(own: Row, gap: float, farthest: float, beats: float) -> None:
    """`gap` is how much lower the mouth should be, in hip heights."""
    stoop = own.stoop + clamp(STOOPING_GAIN * gap, -STOOPING_RATE, STOOPING_RATE) * beats
    if math.fabs(stoop) > farthest:
        stoop = math.copysign(max(farthest, math.fabs(own.stoop) - RISING_RATE * beats), stoop)
    own.stoop = stoop


@kernel
def pick(
    own: Row, mover: Mover, links: Table, axes: Table, habits: Table, level: float, tempo: float, dt: float
) -> None:
    """Bring a hand or a trunk to the food, and then to the mouth."""
    root, reach = carried(links[own.picker_base], of(own.picker_root)), own.picker_reach
    floor = root[2] - reach - own.reached[0]
    rise = clamp((max(level, floor) if own.shown == DRINKING else floor + own.food_height) - root[2], -reach, reach)
    ahead = on_heading(mover.now.heading, 0.0, 1.0)
    food = plus(plus(root, UP, rise), ahead, max(0.8 * math.sqrt(reach**2 - rise**2), NEAREST_PICK * reach))
    mouth = plus(plus(of(own.mouth), ahead, own.muzzle_radius), UP, -own.muzzle_radius)
    place = mouth if own.feeding_time / rhythms.MOUTHFUL % 1 > 0.4 else food
    tip = of(own.picker_tip)
    reach_towards(mover, links, axes, habits, own.picker_base, own.picker, tip, place, PICKING_GAIN * tempo, tempo, dt)


@kernel
def lower_head(own: Row, mover: Mover, links: Table, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    """A crawler has no neck of its own, and brings its mouth to its food with the front of its body."""
    base = own.head
    for _ in range(CRAWLER_NECK):
        base = max(links[base].parent, mover.build.first_link)
    food = plus(of(own.mouth), UP, own.food_height - own.reached[0])
    reach_towards(mover, links, axes, habits, base, own.head, of(own.muzzle), food, PICKING_GAIN * tempo, tempo, dt)
