"""Tubes along paths, and blobs: round cones melted together."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from oe.core.arrays import Array
from oe.geometry.frames import frame_along, unit, vec
from oe.geometry.lathe import sheet
from oe.geometry.surface_nets import Surface, surface_net


def rounded(points: Array, passes: int = 3) -> Array:
    """A polyline with its corners cut off and its ends kept. Columns past the third are smoothed alike."""
    for _ in range(passes):
        inner = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[:1], inner.reshape(-1, points.shape[1])[1:-1], points[-1:]])
    return points


def swept(points: Array, radii: ArrayLike, sides: int = 8) -> Surface:
    """A tube with closed ends, of `len(points) + 2` rows of `sides + 1` vertices."""
    tangents, across, frames = np.gradient(points, axis=0), vec(1, 0.02, 0.01), []
    for tangent in tangents:
        frames.append(frame_along(tangent, across))
        across = frames[-1][:, 0]
    rows, turn = np.r_[0, : len(points), len(points) - 1], np.linspace(0, 2 * np.pi, sides + 1)
    girths = np.broadcast_to(radii, len(points))[rows]
    centres = points[rows]
    centres[[0, -1]] += unit(tangents[[0, -1]]) * (girths[[0, -1]] * (-0.5, 0.5))[:, None]
    girths[[0, -1]] = 0
    ring = np.column_stack([np.cos(turn), 0 * turn, np.sin(turn)])
    return sheet(centres[:, None] + girths[:, None, None] * (ring @ np.array(frames)[rows].transpose(0, 2, 1)))


def blob(
    ends: Array, radii: Array, blend: float, cells: int = 44, relief: Callable[[Array], Array] | None = None
) -> tuple[Surface, Array, Array]:
    """Melt round cones of (n, 2, 3) ends and (n, 2) radii together. Also returns cone weights and openness."""

    def distances(points: Array) -> Array:
        found = []
        for (start, end), (first, last) in zip(ends.astype(np.float32), radii.tolist(), strict=True):
            along = np.clip((points - start) @ (end - start) / max((end - start) @ (end - start), 1e-9), 0, 1)
            offsets = points - start - along[:, None] * (end - start)
            found.append(np.sqrt(np.einsum("ni,ni->n", offsets, offsets)) - first - (last - first) * along)
        return np.array(found)

    def field(points: Array) -> Array:
        each = distances(points)
        least = each.min(0)
        values: Array = least - blend * np.log(np.exp(np.maximum((least - each) / blend, -30)).sum(0))
        return values + relief(points) if relief else values

    margin = radii[:, :, None] + 3 * blend + 0.08 * radii.max()
    low, high = (ends - margin).min((0, 1)), (ends + margin).max((0, 1))
    cell = float((high - low).prod() ** (1 / 3) / cells)
    grid = np.indices(np.ceil((high - low) / cell).astype(int) + 1, np.float32)
    values = field(grid.reshape(3, -1).T * np.float32(cell) + low.astype(np.float32)).reshape(grid.shape[1:])
    surface, _ = surface_net(np.pad(values, 1, constant_values=cell))
    points = (surface.points - 1) * cell + low
    each, step = distances(points), 0.22 * radii.max()
    shares = np.exp((each.min(0) - each) / (0.5 * cell)).T
    openness = np.clip(field(points + surface.normals * step) / step, 0, 1)
    return surface._replace(points=points), shares / shares.sum(1, keepdims=True), openness
