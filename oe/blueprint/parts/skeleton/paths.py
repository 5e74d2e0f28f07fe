"""A Bezier path with a cross-section along it, and its handles. Spines, their branches and tentacles are paths."""

from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta

from oe.blueprint.parameters import Record, number, size, tidy
from oe.blueprint.parts.base import Handle
from oe.blueprint.parts.tissues import Muscle
from oe.core.arrays import Array
from oe.geometry import curves
from oe.geometry.frames import vec

MIN_POINTS, MAX_POINTS = 2, 64
FARTHEST = 500.0  # metres from the origin
Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]


class PathPoint(Record, frozen=True, kw_only=True):
    x: Annotated[float, number("Outward", "m", -FARTHEST, FARTHEST, "The point's place, side to side.", "length")] = 0.0
    y: Annotated[float, number("Forward", "m", -FARTHEST, FARTHEST, "The point's place, tail to nose.", "length")]
    z: Annotated[float, number("Height", "m", -FARTHEST, FARTHEST, "The point's height.", "length")]
    girth: Annotated[float, size("Girth", "The radius here, before the three shares below.", "girth")]
    top: Annotated[float, number("Top", "", 0.2, 3, "How far the section reaches above the path, in girths.")] = 1.0
    bottom: Annotated[float, number("Bottom", "", 0.2, 3, "How far it reaches below.")] = 1.0
    width: Annotated[float, number("Side", "", 0.2, 3, "How far it reaches to each side.")] = 0.9
    ribs: Annotated[float, number("Ribs", "", 0, 1, "From drawn back into the spine (0) to wrapped round (1).")] = 0.7
    muscle: Muscle = 1.0
    tangent: tuple[Coordinate, Coordinate, Coordinate] | None = None  # To the next control point. None is automatic.

    @property
    def place(self) -> Array:
        return vec(self.x, self.y, self.z)

    def moved(self, place: Array) -> Self:
        return self.changed(x=place[0], y=place[1], z=place[2])

    def steered(self, tangent: Array | None) -> Self:
        return self.changed(
            tangent=None if tangent is None else tuple(map(tidy, np.clip(tangent, -FARTHEST, FARTHEST)))
        )

    def transformed(self, matrix: Array) -> Self:
        return self.moved(matrix @ self.place).steered(None if self.tangent is None else matrix @ self.tangent)


Points = Annotated[tuple[PathPoint, ...], Meta(min_length=MIN_POINTS, max_length=MAX_POINTS)]


def controls(points: Points) -> tuple[Array, Array, Array]:
    """The knots, and the offsets to the Bezier control points before and after each."""
    knots = np.array([(point.x, point.y, point.z) for point in points], dtype=float)
    before, after = curves.automatic_handles(knots)
    for k, point in enumerate(points):
        if point.tangent:
            after[k], before[k] = point.tangent, np.negative(point.tangent)
    return knots, before, after


def sample(points: Points, at: Array) -> tuple[Array, dict[str, Array]]:
    """The positions at places `at` along a path, and the cross-section's parameters there."""
    knots, before, after = controls(points)
    spans, section = np.linalg.norm(np.diff(knots, axis=0), axis=1), {}
    for name in ("girth", "top", "bottom", "width", "ribs", "muscle"):
        values = np.array([getattr(point, name) for point in points], dtype=float)
        section[name] = curves.smooth_profile(values, spans, at) if np.ptp(values) else np.full(len(at), values[0])
    return curves.bezier(knots, before, after, at), section


def point_handles(points: Points, origin: Array, index: int, frame: Array, planar: bool) -> list[Handle]:
    """The minor handles of one point: two that steer the curve, and three that shape its section."""
    (knots, before, after), point, at = controls(points), points[index], index / (len(points) - 1)
    knot, steer = origin + knots[index], "Drag: steer the curve through this point"
    up, out = frame[:, 2] * point.girth, frame[:, 0] * point.girth
    reaches: list[tuple[str, Any, str]] = [
        ("before", before[index] if index else None, steer),
        ("after", after[index] if at < 1 else None, steer),
        ("top", up * point.top, "Drag: raise or flatten the top of the section"),
        ("bottom", -up * point.bottom, "Drag: deepen or tuck the bottom of the section"),
        ("width", out * point.width, "Drag: widen or narrow the section"),
    ]
    return [
        Handle(name, knot + reach, hint, index, planar, knot, at, sliding=hint != steer)
        for name, reach, hint in reaches
        if reach is not None
    ]


def dragged_point(point: PathPoint, handle: Handle, place: Array) -> PathPoint:
    """A path point after one of its handles is dragged to `place`, in the path's own coordinates."""
    if handle.name == "point":
        return point.moved(place)
    if handle.name in ("before", "after"):
        return point.steered((place - point.place) * (1 if handle.name == "after" else -1))
    return point.changed(**{handle.name: float((place - point.place) @ handle.direction) / point.girth})
