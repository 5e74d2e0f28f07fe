"""At every tick: orders pass down the nerves, and muscles work, tire and tear."""

import math

from oe.control.components import FLYING, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.control.muscle_speed import pull_at_speed
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, clamp
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.components import REMEMBERED_ORDERS
from oe.physiology.kernels import metabolism

CRUISING, SPRINTING = 0.95, 4.0  # A swimmer aims at this much of its sustained power, and this much more in a sprint.
PACING, WORST_EXCESS = 0.025, 8.0  # It eases its stroke by this much a stroke for each unit of excess, up to this.
SLOWEST_STROKE = 0.55  # of its usual rate
COLLAPSING = 0.05  # With its reserve this far below empty, a body's muscles stop.
YIELDING = 2.0  # A muscle pays out unharmed at up to this rate, in sqrt(g / h) on Earth.
STRAINING, TEARING = 0.97, 0.8  # A muscle at this share of its strength tears when forced back by this many radians.
EASING = 1.5  # 1/s: how fast a strain fades
FLINCHING = 0.4  # The share of a tear at which an unloaded muscle eases, and of its strength that it keeps.
TEAR, WORST_TEAR, BROKEN = 0.35, 0.85, 0.95  # The shares of strength lost to a tear, to many, and to a broken leg.
STRENGTH_STEPS = 50  # Strength heals in steps, since Bullet must be told of every change.


@system
def react(movers: Movers, vitals: Table, dt: float) -> None:
    """Delay the controls by each body's reaction time. A winded walker ignores them."""
    for entity in range(len(movers.build)):
        mover, life = mover_at(movers, entity), vitals[entity]
        controls, delayed = mover.controls, mover.delayed
        every = int(life.reaction / dt / REMEMBERED_ORDERS) + 1  # A slow body remembers only some ticks.
        now, late = life.ticks // every, int(life.reaction / (dt * every))
        new, old = life.orders[now % REMEMBERED_ORDERS], life.orders[(now - late) % REMEMBERED_ORDERS]
        new[0], new[1], new[2], new[3] = controls.forward, controls.sideways, controls.turn, controls.rise
        delayed.forward, delayed.sideways, delayed.turn, delayed.rise = old
        life.ticks += 1
        if mover.build.planar:
            delayed.sideways = delayed.turn = 0.0
        life.winded = mover.status.mode == WALKING and metabolism.is_winded(life, mover.energy)
        if life.winded:
            delayed.forward = delayed.sideways = delayed.turn = delayed.rise = 0.0


@system
def exert(movers: Movers, vitals: Table, steps: Table, axes: Table, muscles: Table, step: float, dt: float) -> None:
    """Tire each body, and limit its motors by its stamina and its injuries."""
    for entity in range(len(movers.build)):
        mover, life = mover_at(movers, entity), vitals[entity]
        metabolism.tire(life, mover.energy, life.flight_muscle if mover.status.mode == FLYING else life.muscle, dt)
        if mover.status.mode == SWIMMING:
            _pace_stroke(mover, dt)
        limp = mover.controls.limp = mover.controls.limp or life.death > 0
        responsive = clamp(1 + mover.energy.reserve / COLLAPSING, 0.0, 1.0)
        yielding = YIELDING * math.sqrt(EARTH_GRAVITY / mover.build.hip_height)
        unloaded = mover.status.fallen or mover.status.mode == SWIMMING  # With nothing to hold up, it can let go.
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            axis, own = axes[row], muscles[row]
            axis.command *= responsive
            taut = mover.status.taut and axis.leg >= 0
            if life.needy and own.firm and not limp:
                _strain(axis, own, axis.rate * (1 - axis.tendon * taut), yielding, step, dt)
            health = math.ceil(STRENGTH_STEPS * (1 - own.torn) * (1 - BROKEN * (own.broken > 0))) / STRENGTH_STEPS
            axis.torque_scale = 0.0 if limp else health
            if axis.leg >= 0 and mover.status.mode == WALKING:
                axis.torque_scale *= pull_at_speed(axis, axis.command - axis.rate, taut and steps[axis.leg].spring > 0)
            on_the_wing = mover.status.mode == FLYING and axis.leg >= 0
            if (unloaded or on_the_wing) and math.fabs(own.strain) > FLINCHING * TEARING:
                axis.torque_scale = min(axis.torque_scale, FLINCHING)
            elif mover.energy.exertion:
                axis.torque_scale = min(axis.torque_scale, axis.gentle * mover.energy.exertion)


@kernel
def _pace_stroke(mover: Mover, dt: float) -> None:
    """Slow a swimmer's stroke to the power that it can afford, which goes as the cube of the stroke's rate."""
    energy = mover.energy
    spare = 1 - energy.power / (energy.sustained * (CRUISING + SPRINTING * mover.controls.effort) + 1e-30)
    change = PACING * mover.build.stroke_rate * max(spare, -WORST_EXCESS) * dt
    energy.stroke_scale = clamp(energy.stroke_scale + change, SLOWEST_STROKE, 1.0)


@kernel
def _strain(axis: Row, muscle: Row, rate: float, yielding: float, step: float, dt: float) -> None:
    """A muscle tears when a load forces it back, far and fast, although it is pulling as hard as it can."""
    muscle.strain *= 1 - EASING * dt
    if axis.impulse * axis.rate < 0 and math.fabs(axis.impulse) > STRAINING * axis.torque_scale * axis.strength * step:
        muscle.strain += (rate - clamp(rate, -yielding, yielding)) * dt * min(axis.torque_scale, 1.0) ** 2
    if math.fabs(muscle.strain) > TEARING:
        muscle.strain, muscle.torn = 0.0, min(muscle.torn + TEAR, WORST_TEAR)
