"""Flying under water. A flipper or a wing beats up and down, and is feathered so that its lift points ahead."""

import math

from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.swim.controller import FASTEST_TRACKING, is_swimming, swimming_axes
from oe.control.swim.tables import PITCH, ROLL, YAW
from oe.control.walk.reach import drive, solve
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import turned
from oe.core.vectors import Row, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, unit

SUBMERGED = (0.9, 0.99)  # Wings begin to stroke between these shares of the body under water.
TRACKING = 5.0  # How fast a flipper closes on its path, against the stroke's angular frequency.
DAMPING = 0.04  # Of the least squares that share its turning among its axes.


@system
def fly_under_water(movers: Movers, flippers: Table, links: Table, axes: Table, habits: Table, dt: float) -> None:
    for flipper in flippers:
        mover, link = mover_at(movers, flipper.entity), links[flipper.link]
        share = clamp(3 * mover.swim.streamlined - 1, 0.0, 1.0) * is_swimming(mover)
        if flipper.is_wing:  # At the surface it is left to the flying controller.
            under = (mover.now.wet - SUBMERGED[0]) / (SUBMERGED[1] - SUBMERGED[0])
            share *= clamp(under, 0.0, 1.0)
            link.furl += (flipper.furl - link.furl) * share
        if share > 0.01 and flipper.sculls:
            _scull(mover, flipper, axes, habits, share, dt)
        elif share > 0.01:
            _fly(mover, flipper, link, axes, habits, share, dt)


@kernel
def _size(mover: Mover, flipper: Row) -> float:
    """The share of a full stroke that it makes, which is less on the inside of a turn."""
    inside = max(-flipper.side * mover.swim.steering[YAW], 0.0)
    turning = 1 - flipper.yawing * inside * (inside if flipper.sculls else 1.0)
    return float(mover.swim.throttle * turning * mover.build.amplitude_scale[mover.status.mode])


@kernel
def _scull(mover: Mover, flipper: Row, axes: Table, habits: Table, share: float, dt: float) -> None:
    tempo, size = 2 * math.pi * mover.swim.rate, _size(mover, flipper)
    gain, turn = min(TRACKING * tempo, FASTEST_TRACKING / dt), 2 * math.pi * mover.status.phase
    for k in range(flipper.axis_count):
        axis, habit = axes[flipper.first_axis + k], habits[flipper.first_axis + k]
        middle, swing, lag = of(flipper.stroke[:, k])
        middle += dot(of(flipper.rudders[:, 0, k]), of(mover.swim.steering))
        swing += dot(of(flipper.rudders[:, 1, k]), of(mover.swim.steering))
        angle = turn + flipper.hurry * math.sin(turn) - 2 * math.pi * lag
        rate = size * swing * math.cos(angle) * tempo * (1 + flipper.hurry * math.cos(turn))
        rate += gain * (middle + size * swing * math.sin(angle) - axis.angle)
        drive(axis, habit, axis.command + (rate - axis.command) * share, tempo, dt)


@kernel
def _path(mover: Mover, flipper: Row, phase: float) -> tuple[Vec, Vec]:
    """Where its span points at this phase, and how fast that changes."""
    state = mover.swim
    swing = flipper.swing * _size(mover, flipper)
    flap = swing * math.sin(2 * math.pi * phase) - flipper.pitching[0] * state.steering[PITCH]
    flapping = swing * math.cos(2 * math.pi * phase) * 2 * math.pi * state.rate
    out, up = math.cos(flap) * math.cos(flipper.sweep), math.sin(flap) * math.cos(flipper.sweep)
    way = swimming_axes(mover, (flipper.side * out, -math.sin(flipper.sweep), up))
    return way, swimming_axes(mover, (-flipper.side * up * flapping, 0.0, out * flapping))


@kernel
def _feathering(mover: Mover, flipper: Row, span: Vec, normal: Vec) -> tuple[float, float]:
    """How far it must turn about its span to lie flat, and how much more to meet the coming flow as it should."""
    state, radius = mover.swim, norm(of(flipper.span))
    flow = plus(of(mover.now.velocity), _path(mover, flipper, mover.status.phase + flipper.lead)[1], radius)
    ahead = unit(plus(of(mover.now.ahead), span, -dot(of(mover.now.ahead), span)))
    up = scaled(cross(span, ahead), flipper.side)
    inflow = math.atan2(dot(flow, up), max(dot(flow, ahead), 0.0) + 1e-9)
    nose_up = inflow - clamp(inflow / 2, -flipper.attack, flipper.attack)
    nose_up += flipper.pitching[1] * state.steering[PITCH] - flipper.rolling * flipper.side * state.steering[ROLL]
    return math.atan2(dot(cross(normal, up), span), dot(normal, up)), flipper.side * nose_up


@kernel
def _fly(mover: Mover, flipper: Row, link: Row, axes: Table, habits: Table, share: float, dt: float) -> None:
    """Feather it with its twisting axis, and keep it on its path with the others."""
    tempo = 2 * math.pi * mover.swim.rate
    gain, span = min(TRACKING * tempo, FASTEST_TRACKING / dt), unit(turned(link, of(flipper.span)))
    way, moving = _path(mover, flipper, mover.status.phase)
    wanted = plus(moving, minus(way, span), gain)
    if flipper.twist >= 0:
        axis, habit = axes[flipper.twist], habits[flipper.twist]
        flat, feather = _feathering(mover, flipper, span, turned(link, of(flipper.normal)))
        # Either face can be up, so it takes the half turn that is nearest to the middle of its range.
        sense, middle = math.copysign(1.0, dot(span, of(axis.direction))), (habit.low + habit.high) / 2
        target = axis.angle + sense * flat
        target += sense * feather - math.pi * math.floor((target - middle) / math.pi + 0.5)
        drive(axis, habit, axis.command + (gain * (target - axis.angle) - axis.command) * share, tempo, dt)
        wanted = plus(wanted, cross(of(axis.direction), span), -axis.command)
    x, y, z = (DAMPING, 0.0, 0.0), (0.0, DAMPING, 0.0), (0.0, 0.0, DAMPING)
    for row in range(flipper.first_axis, flipper.first_axis + flipper.axis_count):
        if row != flipper.twist:
            lever = cross(of(axes[row].direction), span)
            x, y, z = plus(x, lever, lever[0]), plus(y, lever, lever[1]), plus(z, lever, lever[2])
    pull = solve(x, y, z, wanted)
    for row in range(flipper.first_axis, flipper.first_axis + flipper.axis_count):
        if row != flipper.twist:
            axis, rate = axes[row], dot(cross(of(axes[row].direction), span), pull)
            drive(axis, habits[row], axis.command + (rate - axis.command) * share, tempo, dt)
