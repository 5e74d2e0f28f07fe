"""Where parts attach: every grown part offers a rail, and each child sits at a site on it."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from oe.blueprint.ranges import Ranges
from oe.core.arrays import Array
from oe.geometry.frames import frame_along, length, unit

CENTRE_TOLERANCE = 1e-4  # as a share of the part's thickness
SEARCH_STEPS = 201
_ENDS = np.array((0.0, 1.0))


class Site(NamedTuple):
    position: Array
    frame: Array
    radii: Array  # The flesh's reach along each axis of the frame, in metres.
    bone: int
    lobe: int
    joint: tuple[int, Ranges] | None = None  # On a joint: that part's id and ranges.


class Rail(NamedTuple):
    """A line through a part, as n stations. Stretch k, between stations k and k + 1, belongs to `bones[k]`."""

    at: Array  # (n,), rising from 0 to 1
    points: Array  # (n, 3)
    frames: Array  # (n, 3, 3)
    radii: Array  # (n, 3)
    bones: tuple[int, ...]
    lobe: int
    joint: tuple[int, Ranges] | None = None
    reversible: bool = False  # Whether the part is the same from either end.

    def site(self, at: float, offset: Array | None = None, can_leave_skin: bool = False) -> Site:
        """The site at `at`. `offset` is in the flesh's radii, so a part keeps its depth when the flesh swells."""
        ats = self.at.tolist()
        k = min(max(bisect_right(ats, at) - 1, 0), len(self.bones) - 1)
        t = (at - ats[k]) / max(ats[k + 1] - ats[k], 1e-12)
        point, frame, radii = (v[k] + (v[k + 1] - v[k]) * t for v in (self.points, self.frames, self.radii))
        frame = frame_along(frame[:, 1], frame[:, 0])
        if offset is not None and (reach := length(offset)):
            point = point + frame @ (offset / (1 if can_leave_skin else max(reach, 1)) * radii)
        return Site(point, frame, radii, self.bones[k], self.lobe, self.joint)

    def places(self, ats: Array, offsets: Array) -> tuple[Array, Array, Array]:
        """Positions, outward directions and flesh radii for many sites at once. Offsets may reach past the skin."""
        columns = np.hstack([self.points, self.radii, self.frames.reshape(-1, 9)])
        found = np.column_stack([np.interp(ats, self.at, column) for column in columns.T])
        frames, radii = found[:, 6:].reshape(-1, 3, 3), found[:, 3:6]
        reach, outward = ((frames @ (offsets * scale)[..., None])[..., 0] for scale in (radii, 1 / radii))
        return found[:, :3] + reach, unit(outward), radii

    def locate(self, point: Array) -> tuple[float, Array]:
        """The `at` and `offset` of a point: the inverse of `site`."""
        steps = np.linspace(0, 1, SEARCH_STEPS)
        centres = np.stack([np.interp(steps, self.at, column) for column in self.points.T], axis=1)
        at = float(steps[np.linalg.norm(centres - point, axis=1).argmin()])
        site = self.site(at)
        return at, site.frame.T @ (point - site.position) / site.radii

    def snapped_to_centre(self, offset: Array, within: float) -> Array:
        """On a central part, an offset that is `within` this many radii of the centre plane is moved onto it."""
        across = self.frames[0, 0].round()
        return offset - across * (offset @ across) if self.is_central and abs(offset @ across) < within else offset

    def skin_near(self, point: Array) -> Array:
        """The point of this part's own surface that lies out from its axis through `point`."""
        at, offset = self.locate(point)
        return self.site(at, offset / length(offset) if offset.any() else np.array((0.0, 0, -1))).position

    @property
    def is_central(self) -> bool:
        """Whether the part is its own mirror image."""
        if self.reversible and abs(self.frames[0, 0, 1]) > 1 - CENTRE_TOLERANCE:
            return bool(abs(self.points[:, 0].mean()) < CENTRE_TOLERANCE * self.radii.max())
        if np.abs(self.points[:, 0]).max() > CENTRE_TOLERANCE * self.radii.max():
            return False
        return bool(np.abs(self.frames[0, 0, ::2]).max() > 1 - CENTRE_TOLERANCE)


def straight_rail(points: Array, frame: Array, radii: Array, bone: int, lobe: int) -> Rail:
    """A rail along one bone, with its stations evenly spaced in `at`."""
    count = len(points)
    return Rail(
        np.arange(count) / (count - 1), points, frame[None].repeat(count, 0), radii, (bone,) * (count - 1), lobe
    )


def point_rail(site: Site, frame: Array, radius: float) -> Rail:
    """The rail of a part that has no length."""
    points, radii = site.position[None].repeat(2, 0), np.array((radius,) * 6, float).reshape(2, 3)
    return Rail(_ENDS, points, frame[None].repeat(2, 0), radii, (site.bone,), site.lobe)
