"""Motors that follow rates from outside, such as a learned policy's, in place of the controllers."""

from oe.control.components import WALKING
from oe.control.mover import Movers
from oe.control.rows import mover_at
from oe.control.walk.falling import is_upright
from oe.control.walk.reach import STOPPING
from oe.core.arrays import Table
from oe.core.compiler import system
from oe.core.vectors import clamp


@system
def follow_manual_rates(movers: Movers, axes: Table, habits: Table, dt: float) -> None:
    """Each rate is eased into its joint's stops. A walker counts as fallen for as long as it is down."""
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if not mover.controls.manual:
            continue
        fallen = mover.status.mode == WALKING and not is_upright(mover)
        mover.status.falls += fallen and not mover.status.fallen
        mover.status.fallen = fallen
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            axis, habit = axes[row], habits[row]
            lowest, highest = STOPPING * (habit.low - axis.angle) / dt, STOPPING * (habit.high - axis.angle) / dt
            axis.command = clamp(habit.manual_rate, lowest, highest)
