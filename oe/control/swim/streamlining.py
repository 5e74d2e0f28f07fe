"""A swimmer's posture: its head and trailing parts keep in line with the flow."""

import math

from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.swim.controller import FASTEST_TRACKING, is_swimming, kick_cycle, swimming_axes
from oe.control.swim.tables import PITCH, YAW
from oe.control.walk.reach import drive
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import turned
from oe.core.vectors import Row, cross, dot, norm, of, plus, unit

AIMING, KICK_AIMING = 5.0, 25.0  # How fast a link closes on its aim, in stroke rates.
UNTWISTING = 0.2  # How fast a joint drifts back to rest, against that.
HEAD_RAISE = 0.7  # The tangent of the angle at which a head is held up for a breath.
SLOW = 0.05  # body sizes a stroke, below which the way of the flow counts for little


@system
def streamline(movers: Movers, aimed: Table, links: Table, axes: Table, habits: Table, dt: float) -> None:
    for row in aimed:
        mover = mover_at(movers, row.entity)
        if is_swimming(mover):
            _aim(mover, row, links[row.link], axes, habits, dt)


@kernel
def _aim(mover: Mover, row: Row, link: Row, axes: Table, habits: Table, dt: float) -> None:
    """Turn a link towards its aim, as far as the body is streamlined. For the rest, it does as it was doing."""
    state, rate, phase = mover.swim, mover.build.stroke_rate, mover.status.phase
    swing = kick_cycle(phase)[1] if row.kicks else math.sin(2 * math.pi * (phase - row.lag))
    right, ahead, up = plus(of(row.aim), of(row.swing), swing * state.throttle)
    rudder, share = row.rudder * (-1.0 if state.reversing else 1.0), state.streamlined
    right, up = right - rudder * state.steering[YAW], up + rudder * state.steering[PITCH]
    velocity = of(mover.now.velocity)
    if ahead * dot(velocity, of(mover.now.ahead)) > 0 and not row.kicks:  # What leads would slew the body round,
        slip = row.weathercock / (norm(velocity) + SLOW * rate * mover.build.size)  # unless it pointed into the flow.
        right, up = right + slip * dot(velocity, of(mover.now.right)), up + slip * dot(velocity, of(mover.now.up))
    if row.breathes:
        up, share = up + HEAD_RAISE * state.gasping, max(share, state.gasping)
    error = cross(turned(link, of(row.chord)), unit(swimming_axes(mover, (right, ahead, up))))
    gain = min((KICK_AIMING if row.kicks else AIMING) * rate, FASTEST_TRACKING / dt)
    for k in range(row.first_axis, row.first_axis + row.axis_count):
        axis, habit = axes[k], habits[k]
        turn = dot(error, of(axis.direction)) + UNTWISTING * (habit.rest - axis.angle) * (axis.number == 1)
        drive(axis, habit, axis.command + (gain * turn - axis.command) * share, 2 * gain / AIMING, dt)
