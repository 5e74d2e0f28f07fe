"""Three-vectors as tuples, which numba keeps in registers."""

import math
from typing import Any

from oe.core.arrays import Array
from oe.core.compiler import kernel

Vec = tuple[float, float, float]
Row = Any  # One record of a table.
ZERO, UP = (0.0, 0.0, 0.0), (0.0, 0.0, 1.0)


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
def add_to(values: Array, a: Vec, times: float) -> None:
    store(values, plus(of(values), a, times))


@kernel
def norm(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@kernel
def unit(a: Vec) -> Vec:
    return scaled(a, 1 / (norm(a) + 1e-30))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def eased(value: float, target: float, share: float) -> float:
    """One step of a low-pass filter: `value`, moved by `share` of the way to `target`, and never past it."""
    return value + (target - value) * min(share, 1.0)
