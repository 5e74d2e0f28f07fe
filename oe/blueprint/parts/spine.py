"""The spine: a Bezier curve on the centre plane, with a girth along it. It is an E system."""

from typing import Annotated, ClassVar, Self

import numpy as np
from msgspec import Meta

from oe.arrays import Array
from oe.blueprint.parameters import Record, number, size, tidy
from oe.blueprint.parts.base import Handle, Part, ranges_of
from oe.blueprint.rails import Rail, Site
from oe.blueprint.ranges import Override, Ranges, even_ranges
from oe.blueprint.sketch import NONE, Role, Shape, Sketch
from oe.geometry import curves
from oe.geometry.frames import frame_along, length, vec

MIN_POINTS, MAX_POINTS = 2, 64
FARTHEST = 500.0  # metres from the origin
CURVE_STEPS = 16  # in each span, for measuring the curve
Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]


class SpinePoint(Record, frozen=True, kw_only=True):
    y: Annotated[float, number("Forward", "m", -FARTHEST, FARTHEST, "The point's place, nose to tail.", "length")]
    z: Annotated[float, number("Height", "m", -FARTHEST, FARTHEST, "The point's height.", "length")]
    girth: Annotated[float, size("Girth", "The body's radius here, from spine to belly.", "girth")]
    width: Annotated[float, number("Width", "", 0.3, 2.5, "The body's width here, against its depth.")] = 0.9
    tangent: tuple[Coordinate, Coordinate] | None = None  # To the next Bezier control point. None is automatic.


class Spine(Part, frozen=True, kw_only=True, tag="spine"):
    """Its points run from tail to neck."""

    points: Annotated[tuple[SpinePoint, ...], Meta(min_length=MIN_POINTS, max_length=MAX_POINTS)]
    bones: Annotated[int, number("Vertebrae", "", 4, 120, "How many bones the spine has.")] = 28
    ranges: Ranges = even_ranges(8, 5, 10)
    overrides: tuple[Override, ...] = ()

    label: ClassVar[str] = "Spine"

    def scaled(self, length: float, girth: float) -> Self:
        points = []
        for point in self.points:
            tangent = point.tangent and _tangent(vec(0, *point.tangent) * length)
            points.append(point.scaled(length, girth).changed(tangent=tangent))
        return self.changed(points=tuple(points))

    def controls(self) -> tuple[Array, Array, Array]:
        """The knots, and the offsets to the Bezier control points before and after each."""
        knots = np.array([(0, point.y, point.z) for point in self.points], dtype=float)
        before, after = curves.automatic_handles(knots)
        for k, point in enumerate(self.points):
            if point.tangent:
                after[k, 1:] = point.tangent
                before[k] = -after[k]
        return knots, before, after

    def sample(self, at: Array) -> tuple[Array, Array, Array]:
        """Position, girth and width along the curve."""
        knots, before, after = self.controls()
        spans = np.linalg.norm(np.diff(knots, axis=0), axis=1)
        girths, widths = np.array([(point.girth, point.width) for point in self.points]).T
        positions = curves.bezier(knots, before, after, at)
        return positions, curves.smooth_profile(girths, spans, at), curves.smooth_profile(widths, spans, at)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        fine = np.linspace(0, 1, CURVE_STEPS * (len(self.points) - 1) + 1)
        # The small addition keeps `at` rising even where points coincide.
        travelled = curves.arc_lengths(curves.bezier(*self.controls(), fine)) + fine * 1e-9
        at = np.interp(np.linspace(0, travelled[-1], self.bones + 1), travelled, fine)
        points, girths, widths = self.sample(at)
        across, largest = vec(1, 0, 0), 0.16 * girths.max()
        lobe = sketch.lobe(NONE, 0.0)
        bones, frames = [NONE], []
        for k, chord in enumerate(np.diff(points, axis=0)):
            frame, span = frame_along(chord, across), length(chord)
            bone = sketch.bone(bones[-1], Role.SPINE, points[k], frame, span, -frame[:, 2])
            if k:
                sketch.joint(bone, ranges_of(self, k) or self.ranges, number=k)
            sketch.flesh(
                bone, lobe, points[k : k + 2], girths[k : k + 2], across, ((widths[k] + widths[k + 1]) / 2, 1.0)
            )
            sketch.ivory(bone, Shape.VERTEBRA, points[k], frame, span, min(0.6 * girths[k], largest))
            bones.append(bone)
            frames.append(frame)
        radii = np.stack([girths * widths, girths, girths], axis=1)
        return Rail(at, points, np.array([*frames, frames[-1]]), radii, tuple(bones[1:]), lobe)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        knots, before, after = self.controls()
        hint = "Drag: bend the spine   Wheel: girth here   Delete: remove the point"
        places = np.linspace(0, 1, len(knots)).tolist()
        found = [Handle("point", knot, hint, k, True, at=places[k]) for k, knot in enumerate(knots)]
        if focus is not None and focus < len(knots):
            knot, at, hint = knots[focus], places[focus], "Drag: steer the curve through this point"
            if focus > 0:
                found.append(Handle("before", knot + before[focus], hint, focus, True, knot, at))
            if focus < len(knots) - 1:
                found.append(Handle("after", knot + after[focus], hint, focus, True, knot, at))
            up = rail.site(at).frame[:, 2] * self.points[focus].girth
            found.append(Handle("girth", knot + up, "Drag: set the girth here", focus, True, knot, at))
        return found

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        point = self.points[handle.number]
        reach = vec(0, target[1] - point.y, target[2] - point.z)
        match handle.name:
            case "point":
                point = point.changed(y=target[1], z=target[2])
            case "girth":
                point = point.changed(girth=length(reach))
            case _:
                point = point.changed(tangent=_tangent(reach if handle.name == "after" else -reach))
        return self.with_point(handle.number, point)

    def bulked(self, factor: float, at: float) -> Self:
        place = at * (len(self.points) - 1)
        shares = (max(0.0, 1 - abs(k - place)) for k in range(len(self.points)))
        return self.changed(points=tuple(p.scaled(1, factor**s) for p, s in zip(self.points, shares, strict=True)))

    def with_point(self, index: int, point: SpinePoint) -> Self:
        return self.changed(points=(*self.points[:index], point, *self.points[index + 1 :]))


def _tangent(reach: Array) -> tuple[float, float]:
    y, z = np.clip(reach[1:], -FARTHEST, FARTHEST)
    return tidy(y), tidy(z)
