"""Bending a chain of joints, such as a neck, an arm or a tail, so that a point on its end goes towards a place."""

import math

import numpy as np

from oe.control.components import FASTEST_JOINT
from oe.control.mover import Mover
from oe.control.walk.reach import GENTLE_TICK, TWIST_WEIGHT, drive, solve
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.transforms import carried
from oe.core.vectors import Row, Vec, cross, dot, minus, norm, of, plus, scaled

DAMPING = 0.12  # as a share of the chain's length
FARTHEST_PULL = 0.5  # A place pulls as if it were at most this far off, in the chain's lengths.
RESTING_SHARE = 0.2  # Spare freedom drifts back to the stance with this share of the gain.
PASSES = 3  # Each holds the axes that the one before took to a stop.


@kernel
def reach_towards(
    mover: Mover,
    links: Table,
    axes: Table,
    habits: Table,
    base: int,
    link: int,
    point: Vec,
    place: Vec,
    gain: float,
    tempo: float,
    dt: float,
) -> float:
    """Drive the joints between two links so that a point goes towards a place. Returns the metres still to go.

    `base` is the link that is taken to keep still, and `point` is on `link`, in the rest pose. `place` is in the
    world. `gain` is the share of the gap to close in a second. The chain's earlier commands are replaced.
    """
    tip, signs = carried(links[link], point), chain_signs(mover, links, axes, base, link)
    first, length = mover.build.first_axis, 0.0
    for k, sign in enumerate(signs):
        if sign:
            length = max(length, norm(minus(tip, of(axes[first + k].pivot))))
    gap, gain = minus(place, tip), min(gain, GENTLE_TICK / dt)
    if length:
        velocity = scaled(gap, gain * min(FARTHEST_PULL * length / (norm(gap) + 1e-12), 1.0))
        _move_point(signs, axes[first:], habits[first:], tip, velocity, length, RESTING_SHARE * gain, tempo, dt)
    return norm(gap)


@kernel
def chain_signs(mover: Mover, links: Table, axes: Table, base: int, link: int) -> Array:
    """For each of a creature's axes: 1 or -1 as it turns `link` against `base`, or 0 if it is not between them.

    Links hang from the tip of the tail, so the joints of a tail turn it backwards.
    """
    build, outer, inner = mover.build, link + 0, base + 0
    by_link, signs = np.zeros(build.link_count), np.zeros(build.axis_count)
    while outer != inner:
        if outer > inner:
            by_link[outer - build.first_link], outer = 1.0, links[outer].parent
        else:
            by_link[inner - build.first_link], inner = -1.0, links[inner].parent
    for k in range(build.axis_count):
        signs[k] = by_link[axes[build.first_axis + k].link - build.first_link]
    return signs


@kernel
def _move_point(
    signs: Array,
    axes: Table,
    habits: Table,
    tip: Vec,
    velocity: Vec,
    length: float,
    resting: float,
    tempo: float,
    dt: float,
) -> None:
    """By damped least squares. An axis that meets a stop is held, and the others make up for it."""
    free, damping = signs != 0, (DAMPING * length) ** 2
    for _ in range(PASSES):
        x, y, z, remaining = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping), velocity
        for k, sign in enumerate(signs):
            if sign:
                axis, lever = axes[k], _lever(axes[k], sign, tip)
                if free[k]:
                    axis.command, weighted = resting * (habits[k].stance - axis.angle), scaled(lever, _weight(axis))
                    x, y, z = plus(x, weighted, lever[0]), plus(y, weighted, lever[1]), plus(z, weighted, lever[2])
                remaining = plus(remaining, lever, -axis.command)
        pull, stopped = solve(x, y, z, remaining), False
        for k, sign in enumerate(signs):
            if free[k]:
                axis = axes[k]
                rate = axis.command + dot(_lever(axis, sign, tip), pull) * _weight(axis)
                drive(axis, habits[k], rate, tempo, dt)
                slowed = math.fabs(axis.command - rate) > 1e-9
                if slowed and math.fabs(axis.command) < FASTEST_JOINT * tempo * axis.quickness:
                    free[k], stopped = False, True
        if not stopped:
            break


@kernel
def _lever(axis: Row, sign: float, tip: Vec) -> Vec:
    return scaled(cross(of(axis.direction), minus(tip, of(axis.pivot))), sign)


@kernel
def _weight(axis: Row) -> float:
    return TWIST_WEIGHT if axis.number == 1 else 1.0
