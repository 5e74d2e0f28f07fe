"""From the motion that a foot should make to the speeds of its leg's motors, by damped least squares."""

import math

from oe.control.components import FASTEST_JOINT
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import ZERO, Row, Vec, clamp, cross, dot, minus, of, plus, scaled

TIP_DAMPING = 0.05  # as a share of the leg's length
HEIGHT_DAMPING = 0.02  # The same for the height of a foot on land, which comes before its place.
ANKLE_DAMPING = 0.15
TWIST_WEIGHT = 0.3  # Twisting a bone is the last choice for moving a foot.
BRACE_GAIN, MOST_GIVE = 6.0, 0.1  # in sqrt(g / h), and radians
RESTING_GAIN, LAND_RESTING_GAIN = 1.0, 2.0  # How fast spare freedom drifts back to the rest pose, in sqrt(g / h).
GENTLE_TICK, FIRM_TICK = 0.5, 0.8  # Caps on a gain, as the share of an error that one tick may close.
STOPPING = 0.5  # A joint may close this share of the gap to its stop in one tick.


@kernel
def drive(axis: Row, habit: Row, rate: float, tempo: float, dt: float) -> None:
    """Ask a motor for a rate, held to its top speed and eased into its stops."""
    rate = clamp(rate, STOPPING * (habit.low - axis.angle) / dt, STOPPING * (habit.high - axis.angle) / dt)
    fastest = FASTEST_JOINT * tempo * axis.quickness
    axis.command = clamp(rate, -fastest, fastest)


@kernel
def solve(x: Vec, y: Vec, z: Vec, wanted: Vec) -> Vec:
    """Solve the 3x3 system with these rows."""
    yz = cross(y, z)
    return scaled((dot(yz, wanted), dot(cross(z, x), wanted), dot(cross(x, y), wanted)), 1 / dot(x, yz))


@kernel
def move_tip(
    leg: Row, axes: Table, habits: Table, tip: Vec, velocity: Vec, on_land: bool, tempo: float, dt: float
) -> Vec:
    """Move the tip at `velocity` against the body. Returns how fast that spins the last bone.

    Spare freedom drifts back to the rest pose. An axis that meets a stop is held, and the others make up for it.
    """
    held = 0  # a bit for each axis
    spin, resting = ZERO, LAND_RESTING_GAIN if on_land else RESTING_GAIN
    for _ in range(2):
        level, upright = (TIP_DAMPING * leg.reach) ** 2, ((HEIGHT_DAMPING if on_land else TIP_DAMPING) * leg.reach) ** 2
        x, y, z = (level, 0.0, 0.0), (0.0, level, 0.0), (0.0, 0.0, upright)
        remaining = velocity
        for k in range(leg.limb_axes):
            axis = axes[leg.axes[k]]
            lever = cross(of(axis.direction), minus(tip, of(axis.pivot)))
            if not held >> k & 1:
                axis.command = resting * tempo * (habits[leg.axes[k]].rest - axis.angle)
                weighted = scaled(lever, TWIST_WEIGHT if axis.number == 1 else 1.0)
                x, y, z = plus(x, weighted, lever[0]), plus(y, weighted, lever[1]), plus(z, weighted, lever[2])
            remaining = plus(remaining, lever, -axis.command)
        pull = solve(x, y, z, remaining)
        held_before, spin = held, ZERO
        for k in range(leg.limb_axes):
            axis = axes[leg.axes[k]]
            if not held_before >> k & 1:
                lever = cross(of(axis.direction), minus(tip, of(axis.pivot)))
                rate = axis.command + dot(lever, pull) * (TWIST_WEIGHT if axis.number == 1 else 1.0)
                drive(axis, habits[leg.axes[k]], rate, tempo, dt)
                fastest = FASTEST_JOINT * tempo * axis.quickness
                if math.fabs(axis.command - rate) > 1e-9 and math.fabs(axis.command) < fastest:
                    held |= 1 << k
            spin = plus(spin, of(axis.direction), axis.command)
        if held == held_before:
            break
    return spin


@kernel
def turn_foot(leg: Row, axes: Table, habits: Table, spin: Vec, tempo: float, dt: float) -> None:
    """Turn the foot at `spin` against the bone above it, as nearly as the ankle allows."""
    damping = ANKLE_DAMPING**2
    x, y, z = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping)
    for k in range(leg.limb_axes, leg.limb_axes + leg.ankle_axes):
        about = of(axes[leg.axes[k]].direction)
        x, y, z = plus(x, about, about[0]), plus(y, about, about[1]), plus(z, about, about[2])
    pull = solve(x, y, z, spin)
    for k in range(leg.limb_axes, leg.limb_axes + leg.ankle_axes):
        axis = axes[leg.axes[k]]
        drive(axis, habits[leg.axes[k]], dot(of(axis.direction), pull), tempo, dt)


@kernel
def brace(leg: Row, axes: Table, habits: Table, standing: bool, tempo: float, dt: float) -> None:
    """Bullet's loaded motors give a little at every step. A standing leg adds that slip up, and turns it back."""
    for row in leg.axes[: leg.limb_axes + leg.ankle_axes]:
        axis, habit = axes[row], habits[row]
        give = clamp(habit.braced - axis.angle, -MOST_GIVE, MOST_GIVE) if standing else 0.0
        habit.braced = axis.angle + give + axis.command * dt
        if standing:
            drive(axis, habit, axis.command + give * min(BRACE_GAIN * tempo, GENTLE_TICK / dt), tempo, dt)
