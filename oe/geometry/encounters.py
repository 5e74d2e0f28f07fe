"""For kernels: where two round cones are nearest, and the least change of velocity that keeps them apart."""

import math

from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.vectors import Vec, clamp, dot, minus, norm, of, plus, scaled, unit

REFINEMENTS = 2
STEEPEST_TAPER = 0.99


@kernel
def point_at(ends: Array, share: float) -> Vec:
    return plus(of(ends[0]), minus(of(ends[1]), of(ends[0])), share)


@kernel
def nearest_shares(one: Array, one_radii: Array, other: Array, other_radii: Array) -> tuple[float, float]:
    """How far along each of two cones their surfaces are nearest. The search starts from their axes' nearest points."""
    a, b = minus(of(one[1]), of(one[0])), minus(of(other[1]), of(other[0]))
    between = minus(of(other[0]), of(one[0]))
    skew = dot(a, a) * dot(b, b) - dot(a, b) ** 2
    s, t = 0.5, 0.5
    if skew > 1e-6 * dot(a, a) * dot(b, b):
        s = clamp((dot(between, a) * dot(b, b) - dot(between, b) * dot(a, b)) / skew, 0.0, 1.0)
    for _ in range(REFINEMENTS):
        t = _share_nearest(other, other_radii, point_at(one, s))
        s = _share_nearest(one, one_radii, point_at(other, t))
    return s, t


@kernel
def _share_nearest(ends: Array, radii: Array, point: Vec) -> float:
    axis, offset = minus(of(ends[1]), of(ends[0])), minus(point, of(ends[0]))
    length = norm(axis)
    if not length:
        return 0.0
    along, taper = dot(offset, axis) / length, clamp((radii[1] - radii[0]) / length, -STEEPEST_TAPER, STEEPEST_TAPER)
    aside = math.sqrt(max(dot(offset, offset) - along**2, 0.0) / (1 - taper**2))
    return clamp((along + aside * taper) / length, 0.0, 1.0)


@kernel
def across(velocity: Vec, ends: Array, share: float, apart: Vec) -> Vec:
    """Less its part along a cone that is met in its side, since sliding along a limb does not get past it."""
    if share <= 0 or share >= 1:
        return velocity
    axis, outwards = minus(of(ends[1]), of(ends[0])), unit(apart)
    along = unit(plus(axis, outwards, -dot(axis, outwards)))
    return plus(velocity, along, -dot(velocity, along))


@kernel
def evasion(apart: Vec, velocity: Vec, room: float, horizon: float) -> tuple[Vec, float]:
    """The direction and the size of the least change to `velocity` that keeps two points `room` apart for a time.

    The size is negative if none is needed. The velocities that would meet are a cone with a rounded tip, which is
    called a velocity obstacle. Leaving it by the side is a sidestep, and leaving it by the tip is braking.
    """
    distance, outwards = norm(apart), unit(apart)
    if distance <= room:
        return outwards, (room - distance) / horizon - dot(velocity, outwards)
    from_tip, sine = plus(velocity, apart, 1 / horizon), room / distance
    if dot(from_tip, outwards) > sine * norm(from_tip):
        return unit(from_tip), room / horizon - norm(from_tip)
    aside = unit(plus(velocity, outwards, -dot(velocity, outwards)))
    way = plus(scaled(aside, math.sqrt(1 - sine**2)), outwards, sine)
    return way, -dot(velocity, way)
