"""At every tick: orders pass down the nerves, and muscles work, tire and tear."""

import math

from oe.control.components import FLYING, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, clamp
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.components import REMEMBERED_ORDERS
from oe.physiology.rates import BURST, BURST_SECONDS, EFFICIENCY, SUSTAINED

HELD_BREATH = 0.08  # With no air, the oxygen in store pays for this share of its work. The rest is debt.
WINDED, RESTED = 0.03, 0.15  # A walker stops for breath when its reserve falls to the first, until it has the second.
CRUISING, SPRINTING = (
    0.95,
    4.0,
)  # The power that a swimmer aims at, and how much more in a sprint, against the sustained.
PACING, LEAST_THRIFT = 0.025, 0.55
YIELDING = 2.0  # A muscle pays out unharmed at up to this rate, in sqrt(g / h) on Earth.
STRAINING, TEARING, EASING = 0.97, 0.8, 1.5  # Of full strength, radians forced back, and how fast that fades, in 1/s.
FLINCHING = 0.4  # The share of a tear at which an unloaded muscle eases, and of its strength that it keeps.
TEAR, WORST_TEAR, BROKEN = 0.35, 0.85, 0.95  # the shares of strength lost


@system
def react(movers: Movers, vitals: Table, dt: float) -> None:
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        life = vitals[mover.build.entity]
        every = int(life.reaction / dt / REMEMBERED_ORDERS) + 1  # A slow body remembers only some ticks.
        now, late = life.ticks // every, int(life.reaction / (dt * every))
        newest, oldest = life.orders[now % REMEMBERED_ORDERS], life.orders[(now - late) % REMEMBERED_ORDERS]
        newest[0], newest[1], newest[2], newest[3] = (
            mover.controls.forward,
            mover.controls.sideways,
            mover.controls.turn,
            mover.controls.rise,
        )
        mover.delayed.forward, mover.delayed.sideways, mover.delayed.turn, mover.delayed.rise = oldest
        life.ticks += 1
        if mover.build.planar:
            mover.delayed.sideways = mover.delayed.turn = 0.0
        life.winded = mover.status.mode == WALKING and mover.energy.reserve < (RESTED if life.winded else WINDED)
        if life.winded:
            mover.delayed.forward = mover.delayed.sideways = mover.delayed.turn = mover.delayed.rise = 0.0


@system
def exert(movers: Movers, vitals: Table, axes: Table, muscles: Table, step: float, dt: float) -> None:
    """Work past what oxygen pays for drains a reserve, and as that runs out the muscles slow."""
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        life = vitals[mover.build.entity]
        muscle = life.flight_muscle if mover.status.mode == FLYING else life.muscle
        paid = mover.energy.sustained = SUSTAINED * muscle
        if life.needy:
            paid = mover.energy.sustained = clamp(EFFICIENCY * (life.supply - life.basal), 0.0, mover.energy.sustained)
            paid = paid if life.supply > life.basal else HELD_BREATH * mover.energy.power
        spare = (paid - mover.energy.power) / ((BURST - SUSTAINED) * muscle + 1e-30)
        mover.energy.reserve = clamp(mover.energy.reserve + spare * dt / BURST_SECONDS, -0.1, 1.0)
        mover.energy.throttle_limit = math.sqrt(clamp(mover.energy.reserve / 0.4, 0.0, 1.0)) * life.fitness
        if mover.status.mode == SWIMMING:
            _pace_itself(mover, dt)
        mover.controls.limp = mover.controls.limp or life.death > 0
        spent = clamp(1 + mover.energy.reserve / 0.05, 0.0, 1.0)
        yielding = YIELDING * math.sqrt(EARTH_GRAVITY / mover.build.hip_height)
        unloaded = mover.status.fallen or mover.status.mode == SWIMMING  # With nothing to hold up, it can let go.
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            axis, own = axes[row], muscles[row]
            axis.command *= spent
            if life.needy and own.firm and not mover.controls.limp:
                _strain(axis, own, yielding, step, dt)
            # In steps, since Bullet must be told of every change.
            axis.torque_scale = (
                0.0 if mover.controls.limp else math.ceil(50 * (1 - own.torn) * (1 - BROKEN * (own.broken > 0))) / 50
            )
            if unloaded and math.fabs(own.strain) > FLINCHING * TEARING:
                axis.torque_scale = min(axis.torque_scale, FLINCHING)
            elif mover.energy.exertion:
                axis.torque_scale = min(axis.torque_scale, axis.gentle * mover.energy.exertion)


@kernel
def _pace_itself(mover: Mover, dt: float) -> None:
    """Water's cost goes as the cube of the stroke's rate, so a little slower is much cheaper."""
    spare = 1 - mover.energy.power / (mover.energy.sustained * (CRUISING + SPRINTING * mover.controls.effort) + 1e-30)
    mover.energy.stroke_scale = clamp(
        mover.energy.stroke_scale + PACING * mover.build.stroke_rate * max(spare, -8.0) * dt, LEAST_THRIFT, 1.0
    )


@kernel
def _strain(axis: Row, muscle: Row, yielding: float, step: float, dt: float) -> None:
    """A muscle tears when a load forces it back, far and fast, although it is pulling as hard as it can."""
    muscle.strain *= 1 - EASING * dt
    if axis.impulse * axis.rate < 0 and math.fabs(axis.impulse) > STRAINING * axis.torque_scale * axis.strength * step:
        muscle.strain += (axis.rate - clamp(axis.rate, -yielding, yielding)) * dt * axis.torque_scale**2
    if math.fabs(muscle.strain) > TEARING:
        muscle.strain, muscle.torn = 0.0, min(muscle.torn + TEAR, WORST_TEAR)
