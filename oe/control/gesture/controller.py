"""Gestures, as changes to the stance that the other controllers hold. So a body keeps its balance while it makes them.

This runs before `carry`. It moves the angles that the neck, back, tail, arms and jaws return to, and asks `posture`
for a crouch and a tip.
"""

import math

from oe.control.components import CRAWLING, FREE_LIMB, NECK, TAIL, WALKING
from oe.control.gesture import rhythms
from oe.control.gesture.feeding import body_share, head_lift, neck_share, reach_for_food
from oe.control.gesture.kinds import CALLING, DISPLAYING, DRINKING, NO_GESTURE, SLEEPING
from oe.control.gesture.limping import limp
from oe.control.gesture.measures import (
    CALLING_GAPE,
    CHEWING_GAPE,
    FRESH,
    GLANCE,
    LAPPING_GAPE,
    PANTING_GAPE,
    SPENT,
    WIDEST_GAZE,
)
from oe.control.gesture.posture import DEEPEST_CROUCH
from oe.control.ground import ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import on_heading
from oe.core.vectors import Row, clamp, eased, minus, of

# Rates, in sqrt(g / h).
LYING_RATE, WAKING_RATE, SHOWING_GAIN, GAZE_GAIN, FASTEST_GAZE = 0.24, 0.4, 1.2, 1.6, 0.7
FOLDING_PACE = 1.3  # The legs fold this much faster than it crouches.
# Radians.
STEEPEST_GAZE = 0.35
BREATHING_NOD, PANTING_NOD, PANTING_DROOP, DISPLAY_SWAY, DISPLAY_BOB, SLEEPING_TURN = 0.012, 0.02, 0.15, 0.4, 0.12, 0.8
WEIGHT_SHIFT, DISPLAY_ROCK = 0.035, 0.05  # of the trunk's roll
DISPLAY_REAR = 0.14  # It lifts its chest by this much.
CALLING_RAISE, DISPLAY_RAISE = 0.9, 0.6  # shares of the neck's highest
TOO_LOW_TO_GO = 0.45  # With more crouch and tip than this from a gesture, it must rise before it can set off.
FIDGETING_LEGS = 4  # A body with more does not shift its weight.
breath, chew, cry, flick = kernel(rhythms.breath), kernel(rhythms.chew), kernel(rhythms.cry), kernel(rhythms.flick)
glance, shift, sway = kernel(rhythms.glance), kernel(rhythms.shift), kernel(rhythms.sway)


@system
def gesture(
    gesturers: Table,
    bends: Table,
    postures: Table,
    flights: Table,
    movers: Movers,
    steps: Table,
    links: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    for own in gesturers:
        mover, posture = mover_at(movers, own.entity), postures[own.entity]
        beats = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height) * dt
        upright = mover.status.mode == WALKING and not (mover.status.fallen or mover.controls.limp)
        _choose(own, mover, upright, dt)
        reach_for_food(own, mover, posture, links, ground_under(layers, mover), mediums[0].water_level, beats, dt)
        _ease_shares(own, upright, beats)
        _turn_head(own, mover, upright, beats)
        panting = _work_jaws(own, mover)
        _ask_posture(own, mover, posture, upright)
        nod = limp(own, mover, posture, steps) if upright else 0.0
        nod += own.breath * (BREATHING_NOD + PANTING_NOD * panting) - PANTING_DROOP * panting * (1 - mover.walk.racing)
        _bend(own, mover, bends, habits, nod, upright)
        if own.displaying and mover.build.winged:
            for flight in flights:
                if flight.entity == own.entity:
                    flight.opened = max(flight.opened, own.displaying * (0.85 + 0.15 * sway(2 * own.shown_time)))


@kernel
def _is_going(mover: Mover) -> bool:
    asked = mover.controls
    return bool(asked.forward or asked.sideways or asked.turn or asked.rise > 0)


@kernel
def _choose(own: Row, mover: Mover, upright: bool, dt: float) -> None:
    """Take up the gesture that is asked for, if the body is free to make it."""
    wanted, lies = own.gesture, mover.status.mode == CRAWLING and not mover.controls.limp
    if wanted == CALLING:
        able = not mover.controls.limp
    elif wanted == SLEEPING:
        rolled_over = own.shown == SLEEPING and mover.status.fallen and not mover.controls.limp
        able = (upright or lies or rolled_over) and not _is_going(mover)
    else:
        able = (upright or lies) and not (mover.status.running or mover.walk.jump_time)
    if not own.clock:  # So that a herd does not fidget in step.
        own.clock = (7 * mover.now.centre[0] + 13 * mover.now.centre[1]) % 100
    own.clock, own.shown_time = own.clock + dt / own.moment, own.shown_time + dt / own.moment
    if own.shown != (wanted if able else NO_GESTURE):
        own.caution = 0.0
        own.shown, own.shown_time, own.feeding_time, own.straining = wanted if able else NO_GESTURE, 0.0, 0.0, 0.0


@kernel
def _faded(share: float, on: bool, step: float) -> float:
    share = eased(share, 1.0 * on, step)
    return share if on or share > 0.01 else 0.0


@kernel
def _ease_shares(own: Row, upright: bool, beats: float) -> None:
    own.calling = _faded(own.calling, own.shown == CALLING, SHOWING_GAIN * beats)
    own.displaying = _faded(own.displaying, own.shown == DISPLAYING, SHOWING_GAIN * beats)
    change = (LYING_RATE if own.shown == SLEEPING else -WAKING_RATE) * beats
    if not (upright or own.shown == SLEEPING):
        own.lying = own.folding = 0.0
    elif own.folding or (own.fold_count and own.lying == 1 and change > 0):
        own.folding = clamp(own.folding + FOLDING_PACE * change, 0.0, 1.0)
    else:
        own.lying = clamp(own.lying + change, 0.0, 1.0)


@kernel
def _turn_head(own: Row, mover: Mover, upright: bool, beats: float) -> None:
    """Towards what it attends to. A runner needs its head ahead of it, and so does one that is reaching."""
    left, up = GLANCE * glance(own.clock) * (own.fidgets and not mover.status.stepping), 0.0
    if own.attending:
        x, y, z = minus(of(own.attention), of(own.mouth))
        east, north, _ = minus(of(own.attention), of(mover.now.centre))
        right, ahead, _ = on_heading(-mover.now.heading - mover.walk.sidling, east, north)
        left = clamp(math.atan2(-right, ahead), -WIDEST_GAZE, WIDEST_GAZE)
        up = clamp(math.atan2(z, max(math.hypot(x, y), mover.build.size)), -STEEPEST_GAZE, STEEPEST_GAZE)
    free = upright * (1 - mover.walk.racing) * (1 - mover.walk.recovery) * (1 - own.lying)
    busy = min(2 * math.fabs(own.stoop), 1.0)
    left = left * free * (1 - 0.7 * busy) + SLEEPING_TURN * (
        own.folding if own.fold_count else own.resting[0] * own.lying**2
    )
    for k, wanted in enumerate((left, up * free * (1 - busy))):
        own.gaze[k] += clamp(GAZE_GAIN * (wanted - own.gaze[k]), -FASTEST_GAZE, FASTEST_GAZE) * beats


@kernel
def _work_jaws(own: Row, mover: Mover) -> float:
    """Set its breath and its jaws, and return how hard it is panting."""
    alive = not mover.controls.limp
    panting = max(own.panting, clamp((FRESH - mover.energy.reserve) / (FRESH - SPENT), 0.0, 1.0)) * alive
    own.breath = breath(own.clock, panting) * alive
    own.jaw = PANTING_GAPE * panting * (0.8 + 0.2 * own.breath) * (not mover.now.wet)
    if own.feeding_time:
        own.jaw = (LAPPING_GAPE if own.shown == DRINKING else CHEWING_GAPE) * chew(own.feeding_time)
    elif own.shown == CALLING:
        own.jaw = CALLING_GAPE * cry(own.shown_time)
    return float(panting)


@kernel
def _ask_posture(own: Row, mover: Mover, posture: Row, upright: bool) -> None:
    walk, share = mover.walk, body_share(own) * (1 - own.lying)
    pose = own.stooping if own.stoop > 0 else own.stretching
    posture.gesture_crouch = share * pose[0] + own.lying * eased(own.resting[0], DEEPEST_CROUCH, own.folding)
    posture.gesture_tip = share * pose[1] + own.lying * own.resting[1]
    standing = upright and not (mover.status.stepping or _is_going(mover)) and mover.build.leg_count <= FIDGETING_LEGS
    idling = own.fidgets * WEIGHT_SHIFT * shift(own.clock) * (own.shown == NO_GESTURE)
    posture.gesture_tip -= standing * own.displaying * DISPLAY_REAR
    posture.gesture_lean = standing * (idling + own.displaying * DISPLAY_ROCK * sway(own.shown_time))
    if own.stoop > 0 or own.lying:  # It means to have its head and its belly near the ground.
        walk.dragging = 0.0
        for stretch in range(TAIL if own.lying else TAIL + 1, (FREE_LIMB if own.picker >= 0 else NECK) + 1):
            walk.lifting[stretch - TAIL] *= 0.9
    if own.lying or posture.crouched - posture.crouch + math.fabs(posture.tipped - posture.tip) > TOO_LOW_TO_GO:
        mover.delayed.forward = mover.delayed.sideways = mover.delayed.turn = mover.delayed.rise = 0.0


@kernel
def _bend(own: Row, mover: Mover, bends: Table, habits: Table, nod: float, upright: bool) -> None:
    """Move the stance of each axis that gestures turn."""
    reaching, swaying = neck_share(own) * (1 - head_lift(own)), own.displaying * sway(own.shown_time)
    lowered, arched = reaching * (own.stoop > 0), body_share(own) * (own.stoop > 0) * (1 - own.lying)
    raised = max(reaching * (own.stoop < 0), CALLING_RAISE * own.calling, DISPLAY_RAISE * own.displaying)
    left = own.gaze[0] + DISPLAY_SWAY * swaying
    up = own.gaze[1] + nod + DISPLAY_BOB * own.displaying * sway(2 * own.shown_time)
    lash = own.fidgets * flick(own.clock) * (1 - mover.walk.racing) * (1 - own.lying) - 0.5 * swaying
    jaw = own.jaw * (1 - mover.status.jaw)
    for bend in bends[own.first_bend : own.first_bend + own.bend_count]:
        angle = lowered * eased(bend.lowered, bend.drooped, own.lying) + arched * bend.arched + raised * bend.raised
        angle += left * bend.looking[0] + up * bend.looking[1] + lash * bend.flicked
        angle += (
            own.displaying * bend.flaunted
            + (own.folding if own.fold_count else own.resting[0] * own.lying**4) * bend.curled
        )
        habit = habits[bend.axis]
        habit.stance = bend.stance + angle * upright + jaw * bend.gaping
        habit.rest = bend.rest + jaw * bend.gaping
