"""A rounded cylinder of near-equal triangles. It is a box's lattice blown up, so it has no poles and no seam."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import unit


class Capsule(NamedTuple):
    along: Array  # (n,): the point of the axis that a vertex stands on, from 0 to 1
    outward: Array  # (n, 3): the way from there, with Y along the axis
    triangles: Array


@lru_cache(maxsize=256)
def capsule(half: int, rings: int) -> Capsule:
    """A capsule with 8 times `half` vertices round it, and `rings` steps between its round ends."""
    sizes, quads = np.array((2 * half, 2 * half + rings, 2 * half)), []
    for axis in range(3):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        cells = np.indices((sizes @ u, sizes @ v)).reshape(2, -1).T @ np.array((u, v))
        corners = cells[:, None] + np.array((0 * u, u, u + v, v))
        quads += [corners[:, ::-1], corners + sizes * (np.arange(3) == axis)]
    lattice, numbers = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    steps = np.clip(lattice[:, 1] - half, 0, rings)
    outward = unit(np.tan((lattice - half - np.outer(steps, (0, 1, 0))) / half * math.pi / 4))
    points, faces = outward + np.outer(steps, (0, math.pi / 4 / half, 0)), numbers.reshape(-1, 4)
    first, second = (np.linalg.norm(points[faces[:, k]] - points[faces[:, k + 2]], axis=1) for k in (0, 1))
    faces = np.where((first <= second + 1e-9)[:, None], faces, np.roll(faces, 1, axis=1))  # by the shorter diagonal
    return Capsule(steps / max(rings, 1), outward, faces[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3))
