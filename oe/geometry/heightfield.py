"""Ground as a square grid of heights, centred on the origin."""

from dataclasses import dataclass

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import unit


@dataclass(frozen=True)
class Heightfield:
    """A grid of heights. Each cell is drawn and collides as two triangles, split from (i + 1, j) to (i, j + 1)."""

    heights: Array  # (n, n) metres, indexed [x, y]
    cell: float  # metres

    @property
    def half_width(self) -> float:
        return (len(self.heights) - 1) * self.cell / 2

    def height_at(self, x: Array | float, y: Array | float) -> Array:
        last = len(self.heights) - 1.000001
        u = np.minimum(np.maximum((x + self.half_width) / self.cell, 0), last)
        v = np.minimum(np.maximum((y + self.half_width) / self.cell, 0), last)
        i, j = u.astype(int), v.astype(int)
        a, b = u - i, v - j
        h = self.heights
        lower = h[i, j] * (1 - a - b) + h[i + 1, j] * a + h[i, j + 1] * b
        upper = h[i + 1, j + 1] * (a + b - 1) + h[i + 1, j] * (1 - b) + h[i, j + 1] * (1 - a)
        return np.asarray(np.where(a + b <= 1, lower, upper))

    def normals(self) -> Array:
        slope_x, slope_y = np.gradient(self.heights, self.cell)
        normals = np.stack([-slope_x, -slope_y, np.ones_like(slope_x)], axis=-1)
        return unit(normals)
