"""From the links' poses to what a creature feels: joint angles, balance, heading and effort."""

import math

from oe.arrays import Table
from oe.motion.kernels.compiler import kernel
from oe.motion.kernels.vectors import (
    ZERO,
    Row,
    Vec,
    carried,
    clamp,
    cross,
    dot,
    minus,
    of,
    plus,
    scaled,
    store,
    turned,
    unit,
)


@kernel
def sense(walkers: Table, links: Table, axes: Table, elapsed: float, step: float) -> None:
    """`elapsed` is the time since the last call, or 0 at the first. `step` is the physics step."""
    per_second = 1 / elapsed if elapsed > 0 else 0.0
    for walker in walkers:
        walker.power = 0.0
        for row in range(walker.first_axis, walker.first_axis + walker.axis_count):
            axis = axes[row]
            before = axis.angle
            _measure(axis, links[axis.link], links[links[axis.link].parent])
            axis.rate = (axis.angle - before) * per_second
            walker.power += max(axis.impulse / step * axis.rate, 0.0)
        walker.work += walker.power * elapsed

        centre = ZERO
        for row in range(walker.first_link, walker.first_link + walker.link_count):
            centre = plus(centre, carried(links[row], of(links[row].centre)), links[row].mass / walker.mass)
        store(walker.velocity, scaled(minus(centre, of(walker.centre)), per_second))
        store(walker.centre, centre)
        right = turned(links[walker.trunk], (1.0, 0.0, 0.0))
        walker.heading = math.atan2(right[1], right[0])
        store(walker.up, turned(links[walker.trunk], of(walker.level)))


@kernel
def _frame_axis(link: Row, carrier: Row, number: int) -> Vec:
    return turned(carrier, (link.frame[0, number], link.frame[1, number], link.frame[2, number]))


@kernel
def _measure(axis: Row, link: Row, parent: Row) -> None:
    """A joint turns about its parent's X, then about Y, then about its child's Z."""
    parent_x, child_z = _frame_axis(link, parent, 0), _frame_axis(link, link, 2)
    if axis.number == 0:
        angle = math.atan2(-dot(_frame_axis(link, parent, 1), child_z), dot(_frame_axis(link, parent, 2), child_z))
        direction = parent_x
    elif axis.number == 1:
        angle = math.asin(clamp(dot(parent_x, child_z), -1.0, 1.0))
        direction = unit(cross(child_z, parent_x))
    else:
        angle = math.atan2(-dot(parent_x, _frame_axis(link, link, 1)), dot(parent_x, _frame_axis(link, link, 0)))
        direction = child_z
    middle = (axis.low + axis.high) / 2
    axis.angle = (angle - middle + math.pi) % (2 * math.pi) - math.pi + middle
    store(axis.direction, direction)
    store(axis.pivot, carried(link, of(link.pivot)))
