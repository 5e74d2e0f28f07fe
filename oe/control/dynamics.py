"""What the controllers that plan forces share: soft motors, a leg's pose a moment ahead, and the body's momentum."""

from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import position, turned, unturned
from oe.core.vectors import ZERO, Row, Vec, cross, minus, of, plus, scaled, store

SOFTEST = 0.9  # Bullet's solver diverges with a softer motor.


@kernel
def release(leg: Row, axes: Table) -> None:
    """Make a leg's motors hold their rates firmly again."""
    for row in leg.axes[: leg.limb_axes + leg.ankle_axes]:
        axes[row].cfm = 0.0


@kernel
def motor_mobility(axis: Row, links: Table) -> float:
    """How much a unit impulse about an axis spins its two links apart, as Bullet's motor reckons it."""
    total = 0.0
    for link in (links[axis.link], links[links[axis.link].parent]):
        x, y, z = unturned(link, of(axis.direction))
        total += x * x / link.inertia[0] + y * y / link.inertia[1] + z * z / link.inertia[2]
    return total


@kernel
def pose_ahead(leg: Row, axes: Table, tip: Vec, seconds: float) -> Vec:
    """Move the pivots and directions of a leg's axes on at their commanded rates, and return where the tip gets to."""
    for k in range(leg.limb_axes - 1, -1, -1):
        axis = axes[leg.axes[k]]
        pivot, turn = of(axis.pivot), scaled(of(axis.direction), axis.command * seconds)
        tip = plus(pivot, _rotated(minus(tip, pivot), turn), 1.0)
        for row in leg.axes[k + 1 : leg.limb_axes + leg.ankle_axes]:
            store(axes[row].pivot, plus(pivot, _rotated(minus(of(axes[row].pivot), pivot), turn), 1.0))
            store(axes[row].direction, _rotated(of(axes[row].direction), turn))
    return tip


@kernel
def _rotated(a: Vec, turn: Vec) -> Vec:
    """By a small rotation vector, to second order."""
    across = cross(turn, a)
    return plus(plus(a, across, 1.0), cross(turn, across), 0.5)


@kernel
def angular_momentum(mover: Mover, links: Table, earlier: Table, dt: float) -> Vec:
    """About the centre of mass and for each kilogram, since the poses in `earlier`, which it then brings up to date."""
    total = ZERO
    for row in range(mover.build.first_link, mover.build.first_link + mover.build.link_count):
        link, turn = links[row], ZERO
        for k in range(3):
            turn = plus(turn, cross(of(earlier[row].pose[k]), of(link.pose[k])), 0.5)
        x, y, z = unturned(link, turn)
        total = plus(total, turned(link, (x * link.inertia[0], y * link.inertia[1], z * link.inertia[2])), 1.0)
        moved = minus(position(link), position(earlier[row]))
        total = plus(total, cross(minus(position(link), of(mover.now.centre)), moved), link.mass)
        for k in range(4):
            store(earlier[row].pose[k], of(link.pose[k]))
    return scaled(total, 1 / (dt * mover.build.mass))
