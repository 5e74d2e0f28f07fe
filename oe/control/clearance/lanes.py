"""A lifted foot keeps out of another leg's lane: it swings wide of a leg that it passes, or holds back behind one.

Each lane moves a foot in one direction only, so the step keeps its height and its timing.
"""

import math

from oe.control.clearance.tables import STUMBLING
from oe.control.clearance.yielding import coming_rate, is_on_its_feet, lever
from oe.control.components import RUNNING_QUICKNESS
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import TIP_DAMPING, drive, solve
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import ZERO, Row, Vec, dot, minus, of, plus, scaled

FORESIGHT, LEAST_NOTICE = 0.5, 0.15  # The most and the least time in which it makes room, in sqrt(h / g).
SPARE, ABREAST = 1.1, 0.7  # It aims for this much of a lane's `gap`, once within this much of its `abreast`.


@system
def keep_to_lanes(
    movers: Movers, lanes: Table, legs: Table, steps: Table, axes: Table, habits: Table, mediums: Table, dt: float
) -> None:
    for lane in lanes:
        mover, one, other = mover_at(movers, lane.entity), lane.legs[0], lane.legs[1]
        lifted = _is_lifted(legs[one], steps[one], axes), _is_lifted(legs[other], steps[other], axes)
        if not (is_on_its_feet(mover) and (lifted[0] or lifted[1]) and lane.applies[int(mover.status.running)]):
            continue
        if max(mover.walk.caution, mover.walk.roughness) > STUMBLING and not mover.status.running:
            continue
        tempo = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height)
        velocity = minus(_tip_velocity(legs[other], steps[other], axes), _tip_velocity(legs[one], steps[one], axes))
        parting = _parting(mover, lane, minus(of(steps[other].tip), of(steps[one].tip)), velocity, tempo, dt)
        quickness = tempo * (RUNNING_QUICKNESS if mover.status.running else 1.0)
        for k, row in enumerate(lane.legs):
            if lifted[k] and dot(parting, parting):
                share = (2 * k - 1) / (lifted[0] + lifted[1])
                _push_tip(legs[row], of(steps[row].tip), scaled(parting, share), axes, habits, quickness, dt)


@kernel
def _is_lifted(leg: Row, step: Row, axes: Table) -> bool:
    """A runner's foot that has landed early has soft motors already."""
    return bool(step.swinging and not axes[leg.axes[0]].cfm)


@kernel
def _tip_velocity(leg: Row, step: Row, axes: Table) -> Vec:
    """Against the trunk."""
    velocity = ZERO
    for k in range(leg.limb_axes):
        velocity = plus(velocity, lever(axes[leg.axes[k]], of(step.tip)), coming_rate(axes[leg.axes[k]]))
    return velocity


@kernel
def _parting(mover: Mover, lane: Row, apart: Vec, velocity: Vec, tempo: float, dt: float) -> Vec:
    """The velocity that two feet lack, to be clear of each other by the time that they are abreast."""
    way, other_way = of(mover.now.right), of(mover.now.ahead)
    if lane.in_file:
        way, other_way = other_way, way
    offset = dot(apart, other_way)
    left, closing = math.fabs(offset) - ABREAST * lane.abreast, -dot(velocity, other_way) * math.copysign(1.0, offset)
    if left > max(closing, 0.0) * FORESIGHT / tempo:
        return ZERO
    time = max(left / closing if left > 0 else 0.0, LEAST_NOTICE / tempo, 2 * dt)
    return scaled(way, max((SPARE * lane.gap - dot(apart, way)) / time - dot(velocity, way), 0.0))


@kernel
def _push_tip(leg: Row, tip: Vec, velocity: Vec, axes: Table, habits: Table, tempo: float, dt: float) -> None:
    """Add a velocity to that of a leg's tip, by damped least squares."""
    damping = (TIP_DAMPING * leg.reach) ** 2
    x, y, z = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping)
    for k in range(leg.limb_axes):
        arm = lever(axes[leg.axes[k]], tip)
        x, y, z = plus(x, arm, arm[0]), plus(y, arm, arm[1]), plus(z, arm, arm[2])
    pull = solve(x, y, z, velocity)
    for k in range(leg.limb_axes):
        axis = axes[leg.axes[k]]
        drive(axis, habits[leg.axes[k]], axis.command + dot(lever(axis, tip), pull), tempo, dt)
