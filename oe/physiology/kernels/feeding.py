"""What gestures do for a body in Bullet, and its injuries to them: grazing and browsing, drinking, and limping."""

from oe.control.gesture.kinds import DRINKING
from oe.control.mover import Movers
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row
from oe.physiology.components import MEAT, VEGETATION
from oe.physiology.kernels.metabolism import CLEARING

MEAL_SECONDS, DRINK_SECONDS = 6.0, 3.0  # to fill the gut, and to drink its fill
REFRESHED_SECONDS = 60.0  # for a drink to wear off
RECOVERY_SECONDS = 20.0  # Just after a drink, resting gives back a whole reserve in this time, besides the usual.
TORN_LAMENESS = 2.0  # A leg is wholly lame when its worst muscle has lost one part in this many of its strength.


@system
def feed(gesturers: Table, movers: Movers, vitals: Table, axes: Table, muscles: Table, dt: float) -> None:
    """Runs after `living.live`, which sees to a swimmer's food."""
    for own in gesturers:
        mover, life = mover_at(movers, own.entity), vitals[own.entity]
        if life.death or not life.needy:
            continue
        refresh(own, life, mover.energy, own.feeding_time > 0 and own.shown == DRINKING, dt)
        if own.feeding_time and own.shown != DRINKING and life.gut_capacity:
            life.feeding = True
            swallow(life, VEGETATION, dt)
        own.lameness = 0.0
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            hurt = min(TORN_LAMENESS * muscles[row].torn + muscles[row].broken, 1.0)
            if axes[row].leg >= 0 and hurt > own.lameness:
                own.lameness, own.lame_leg = hurt, axes[row].leg - mover.build.first_leg


@kernel
def swallow(life: Row, food: int, dt: float) -> None:
    room = life.gut_capacity - life.gut[VEGETATION] - life.gut[MEAT]
    mouthful = max(min(life.gut_capacity * dt / MEAL_SECONDS, room), 0.0)
    life.gut[food] += mouthful
    life.eaten += mouthful


@kernel
def refresh(drinker: Row, life: Row, stamina: Row, drinking: bool, dt: float) -> None:
    """No body needs to drink. One that has drunk gets its stamina back sooner for a while, and flushes out poison.

    `drinker` has the column `refreshed`. The test drive and the sandbox share this.
    """
    change = dt / DRINK_SECONDS if drinking else -dt / REFRESHED_SECONDS
    drinker.refreshed = min(max(drinker.refreshed + change, 0.0), 1.0)
    life.poison = max(life.poison - drinker.refreshed * dt / CLEARING, 0.0)
    if stamina.power < stamina.sustained:
        stamina.reserve = min(stamina.reserve + drinker.refreshed * dt / RECOVERY_SECONDS, 1.0)
