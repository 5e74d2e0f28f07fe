"""Scatters points evenly over a skin, at places that stay put when the body is edited and meshed again.

Each bone has a jittered grid on each face of a cube round it. A triangle takes the points that it covers on the face
that it is turned to. Every random number is hashed from a point's place in its grid.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table
from oe.geometry.mesh import Mesh

MEAN_FACING = 0.83  # The mean cosine between a surface's normal and the nearest of the six axes.
SPACINGS_PER_OCTAVE = 8  # The spacing comes in steps, since any change to it moves every point.


class Scattered(NamedTuple):
    points: Table  # as vertices
    seeds: Array
    spacing: float  # between neighbours, in metres


def scatter(skin: Mesh, bones: Table, count: int) -> Scattered:
    """About `count` points."""
    corners = (skin.vertices["vertex"] - skin.vertices["lift"])[skin.triangles]
    carriers = skin.vertices["bones"][skin.triangles[:, 0], 0].astype(np.intp)
    starts, frames = (bones[name].astype(np.float32)[carriers] for name in ("start", "frame"))
    local = (corners - starts[:, None]) @ frames
    normals = np.cross(local[:, 1] - local[:, 0], local[:, 2] - local[:, 0])
    area = max(float(np.sqrt(np.einsum("ni,ni->n", normals, normals, dtype=float)).sum()) / 2, 1e-30)
    spacing = 2 ** (round(math.log2(area / count) / 2 * SPACINGS_PER_OCTAVE) / SPACINGS_PER_OCTAVE)

    every, axes = np.arange(len(local)), np.abs(normals).argmax(1)
    grids = 6 * carriers + 2 * axes + (normals[every, axes] > 0)
    pitch = np.float32(spacing * math.sqrt(MEAN_FACING))
    u, v = (np.ascontiguousarray(local[every, :, (axes + turn) % 3].T) / pitch for turn in (1, 2))
    rows, columns, lines = _cells_under(u, v)
    seeds = _mixed(_mixed(_mixed(grids[rows].astype(np.uint32)) + columns.astype(np.uint32)) + lines.astype(np.uint32))
    u = u[:, rows] - (columns + uniform(seeds, 0)).astype(np.float32)
    v = v[:, rows] - (lines + uniform(seeds, 1)).astype(np.float32)
    shares = u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]
    inside = (shares > 0).all(0) | (shares < 0).all(0)

    triangles, shares = skin.triangles[rows[inside]], shares[:, inside].T
    shares /= shares.sum(1, keepdims=True)
    points = skin.vertices[triangles[:, 0]]
    for column in ("vertex", "normal", "lift"):
        points[column] = (shares[:, None] @ skin.vertices[column][triangles])[:, 0]
    return Scattered(points, seeds[inside], spacing)


def uniform(seeds: Array, draw: int) -> Array:
    """For each seed, its random number of that name, from 0 to 1."""
    numbers: Array = _mixed(seeds + np.uint32(draw + 1)) / 2.0**32
    return numbers


def _cells_under(u: Array, v: Array) -> tuple[Array, Array, Array]:
    """Each cell in each triangle's box: the triangle, and the cell's column and line. `u` and `v` are (3, n)."""
    lefts, bottoms, rights, tops = (
        np.floor(ends).astype(np.int32) for ends in (u.min(0), v.min(0), u.max(0), v.max(0))
    )
    widths = rights - lefts + 1
    counts = widths * (tops - bottoms + 1)
    rows = np.repeat(np.arange(len(counts)), counts)
    lines, columns = np.divmod(np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows], widths[rows])
    return rows, lefts[rows] + columns, bottoms[rows] + lines


def _mixed(numbers: Array) -> Array:
    """A hash of unsigned 32-bit numbers."""
    for _ in range(2):
        numbers = (numbers ^ (numbers >> 15)) * np.uint32(2654435761)
    hashed: Array = numbers ^ (numbers >> 15)
    return hashed
