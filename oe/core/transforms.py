"""For kernels: points and directions, between a body's or a link's own frame and the world's."""

import math

from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, dot, minus, of


@kernel
def on_heading(heading: float, right: float, ahead: float) -> Vec:
    """A level vector in the world, from its parts in a body's own directions."""
    c, s = math.cos(heading), math.sin(heading)
    return (c * right - s * ahead, s * right + c * ahead, 0.0)


@kernel
def turned(link: Row, a: Vec) -> Vec:
    """Where a direction of the rest pose points now."""
    pose = link.pose
    return (
        a[0] * pose[0, 0] + a[1] * pose[1, 0] + a[2] * pose[2, 0],
        a[0] * pose[0, 1] + a[1] * pose[1, 1] + a[2] * pose[2, 1],
        a[0] * pose[0, 2] + a[1] * pose[1, 2] + a[2] * pose[2, 2],
    )


@kernel
def carried(link: Row, point: Vec) -> Vec:
    """Where a point of the rest pose is now."""
    x, y, z = turned(link, minus(point, of(link.centre)))
    return (x + link.pose[3, 0], y + link.pose[3, 1], z + link.pose[3, 2])


@kernel
def unturned(link: Row, a: Vec) -> Vec:
    """The inverse of `turned`."""
    return (dot(a, of(link.pose[0])), dot(a, of(link.pose[1])), dot(a, of(link.pose[2])))


@kernel
def position(link: Row) -> Vec:
    return (link.pose[3, 0], link.pose[3, 1], link.pose[3, 2])


@kernel
def column(frame: Array, number: int) -> Vec:
    return (frame[0, number], frame[1, number], frame[2, number])
