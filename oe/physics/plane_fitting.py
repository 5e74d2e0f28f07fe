"""For `FootPlanes`: the plane of the ground under each foot."""

import math

from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, of
from oe.habitat.kernels import grid_height

PROBES = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))  # under the tip, and round it


@system
def fit_planes(planes: Table, links: Table, heights: Array, cell: float) -> int:
    """Refit each plane that has come off the ground under its foot, and mark it as moved.

    Returns how many moved, or -1 if no plane fits the ground under some foot.
    """
    moved = 0
    for plane in planes:
        x, y, _ = carried(links[plane.link], of(plane.tip))
        before = _misfit(plane, x, y, heights, cell)
        if before > plane.tolerance and (x - plane.point[0]) ** 2 + (y - plane.point[1]) ** 2 > plane.tolerance**2:
            span = plane.reach
            plane.point[0], plane.point[1], plane.point[2] = x, y, grid_height(heights, cell, x, y)
            plane.slope[0] = (grid_height(heights, cell, x + span, y) - grid_height(heights, cell, x - span, y)) / (
                2 * span
            )
            plane.slope[1] = (grid_height(heights, cell, x, y + span) - grid_height(heights, cell, x, y - span)) / (
                2 * span
            )
            plane.moved, moved = True, moved + 1
            if _misfit(plane, x, y, heights, cell) > plane.roughest:
                return -1
    return moved


@kernel
def _misfit(plane: Row, x: float, y: float, heights: Array, cell: float) -> float:
    worst = 0.0
    for east, north in PROBES:
        u, v = x + east * plane.reach, y + north * plane.reach
        on_plane = plane.point[2] + plane.slope[0] * (u - plane.point[0]) + plane.slope[1] * (v - plane.point[1])
        worst = max(worst, math.fabs(on_plane - grid_height(heights, cell, u, v)))
    return worst
