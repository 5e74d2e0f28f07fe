"""Three-vectors as tuples, which numba keeps in registers."""

import math
from typing import Any

from oe.arrays import Array
from oe.motion.kernels.compiler import kernel

Vec = tuple[float, float, float]
Row = Any  # One record of a table.
ZERO = (0.0, 0.0, 0.0)


@kernel
def of(values: Array) -> Vec:
    return (values[0], values[1], values[2])


@kernel
def store(values: Array, a: Vec) -> None:
    values[0], values[1], values[2] = a


@kernel
def plus(a: Vec, b: Vec, times: float) -> Vec:
    """a + b * times"""
    return (a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times)


@kernel
def minus(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@kernel
def scaled(a: Vec, factor: float) -> Vec:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@kernel
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@kernel
def unit(a: Vec) -> Vec:
    return scaled(a, 1 / (math.sqrt(dot(a, a)) + 1e-12))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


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
def ground_height(heights: Array, cell: float, x: float, y: float) -> float:
    """As `Heightfield.height_at`."""
    last = len(heights) - 1
    u, v = x / cell + last / 2, y / cell + last / 2
    # Written so that a NaN also lands inside the array.
    u, v = min(u, last - 1e-6) if u > 0 else 0.0, min(v, last - 1e-6) if v > 0 else 0.0
    i, j = int(u), int(v)
    a, b = u - i, v - j
    if a + b <= 1:
        return float(heights[i, j] * (1 - a - b) + heights[i + 1, j] * a + heights[i, j + 1] * b)
    return float(heights[i + 1, j + 1] * (a + b - 1) + heights[i + 1, j] * (1 - b) + heights[i, j + 1] * (1 - a))


@kernel
def ground_slope(heights: Array, cell: float, at: Vec, span: float) -> Vec:
    """The rise for each metre in X and in Y, measured `span` to each side."""
    x, y = at[0], at[1]
    rise_x = ground_height(heights, cell, x + span, y) - ground_height(heights, cell, x - span, y)
    rise_y = ground_height(heights, cell, x, y + span) - ground_height(heights, cell, x, y - span)
    return (rise_x / (2 * span), rise_y / (2 * span), 0.0)
