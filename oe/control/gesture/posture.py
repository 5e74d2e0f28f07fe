"""Crouching and tipping the trunk. Both change the stance that the walker holds, so it keeps its balance as ever."""

import math

from oe.control.components import WALKING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, clamp, of, store

# In sqrt(g / h): the fastest changes of crouch and tip, and the gain that slows them as they arrive.
CROUCHING_RATE, TIPPING_RATE, ARRIVING_GAIN = 0.25, 0.35, 2.0
ARRIVED = 1e-3
DEEPEST_CROUCH = 0.9
BENT_LEG_EXERTION = 8.0  # Bent legs may use this much more of their walking strength, for each unit of crouch or tip.


@system
def hold_postures(movers: Movers, postures: Table, mediums: Table, dt: float) -> None:
    """Runs after the walker. A body that is asked for nothing is left alone."""
    for entity, posture in enumerate(postures):
        crouch, tip = max(posture.crouch, posture.gesture_crouch), posture.tip + posture.gesture_tip
        if crouch or tip or posture.gesture_lean or posture.crouched or posture.tipped or posture.leant:
            mover = mover_at(movers, entity)
            tempo = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height)
            _hold_posture(mover, posture, min(crouch, DEEPEST_CROUCH), tip, tempo * dt)


@kernel
def _hold_posture(mover: Mover, posture: Row, crouch: float, tip: float, beats: float) -> None:
    build, status, before = mover.build, mover.status, (posture.crouched, posture.tipped, posture.leant)
    if before == (0.0, 0.0, 0.0):
        posture.usual_height = build.stand_height
        store(posture.usual_up, of(build.stance_up))
    if status.mode != WALKING or status.fallen or not build.leg_count:
        posture.crouched = posture.tipped = posture.leant = 0.0
    else:
        rising = status.running or mover.walk.jump_time > 0 or mover.walk.hurry > 0
        posture.crouched = _approach(posture.crouched, 0.0 if rising else crouch, CROUCHING_RATE, beats)
        posture.tipped = _approach(posture.tipped, 0.0 if rising else tip, TIPPING_RATE, beats)
        posture.leant = _approach(posture.leant, 0.0 if rising else posture.gesture_lean, TIPPING_RATE, beats)
        mover.energy.exertion *= 1 + BENT_LEG_EXERTION * (posture.crouched + math.fabs(posture.tipped))
    if before != (posture.crouched, posture.tipped, posture.leant):
        mover.walk.settled = 0.0
    (x, y, z), cosine, sine = of(posture.usual_up), math.cos(posture.tipped), math.sin(posture.tipped)
    build.stand_height = posture.usual_height * (1 - posture.crouched)
    store(build.stance_up, (x - posture.leant, y * cosine - z * sine, z * cosine + y * sine))


@kernel
def _approach(value: float, target: float, fastest: float, beats: float) -> float:
    if math.fabs(target - value) < ARRIVED:
        return target
    return value + clamp(ARRIVING_GAIN * (target - value), -fastest, fastest) * beats
