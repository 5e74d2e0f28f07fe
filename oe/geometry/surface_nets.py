"""A mesh from a sampled distance field, with one vertex in each cell that the surface crosses."""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array


class Surface(NamedTuple):
    points: Array  # (n, 3), in cells from the field's first sample
    normals: Array  # (n, 3)
    triangles: Array  # (m, 3), anticlockwise from outside


def surface_net(field: Array) -> tuple[Surface, Array]:
    """The surface where `field` is zero. The field must be positive on its outermost samples.

    Vertices come in the order of their cells: by X, then Y, then Z. Each one's cell's X is returned too.
    """
    values = field.ravel()
    inside = values < 0
    strides = (field.shape[1] * field.shape[2], field.shape[2], 1)
    quads, crossings = [], []
    for axis in range(3):
        step, u, v = (strides[(axis + turn) % 3] for turn in range(3))
        edges = np.flatnonzero(inside[:-step] != inside[step:])
        near, far = values[edges], values[edges + step]
        crossing = np.array(np.unravel_index(edges, field.shape), dtype=np.float32)
        crossing[axis] += near / (near - far)
        # The four cells round each crossed edge, in the order that faces outwards.
        quads.append(edges[:, None] - np.where((near < 0)[:, None], (u + v, v, 0, u), (u + v, u, 0, v)))
        crossings.append(crossing)
    cells = np.concatenate(quads)
    used = np.zeros(len(values), bool)
    used[cells] = True
    occupied = np.flatnonzero(used)
    numbering = np.empty(len(values), np.int32)
    numbering[occupied] = np.arange(len(occupied))
    corners = numbering[cells].astype(np.intp)

    by_corner = np.ascontiguousarray(corners.T)

    def gather(per_quad: Array) -> Array:
        """(3, quads) to (3, vertices): the sum over the quads that each vertex is in."""
        return np.array([np.bincount(by_corner.ravel(), np.tile(row, 4)) for row in per_quad], np.float32)

    points = gather(np.concatenate(crossings, axis=1)) / np.bincount(by_corner.ravel()).astype(np.float32)
    a, b, c, d = (points.take(corner, axis=1) for corner in by_corner)
    ac, bd = c - a, d - b
    normals = _unit_columns(gather(ac[[1, 2, 0]] * bd[[2, 0, 1]] - ac[[2, 0, 1]] * bd[[1, 2, 0]]))
    normals = _unit_columns(gather(normals.take(by_corner, axis=1).sum(1)))  # One pass of smoothing hides the grid.
    # Split each quad along its shorter diagonal.
    corners = np.where((ac * ac).sum(0) <= (bd * bd).sum(0), by_corner, by_corner[[1, 2, 3, 0]])
    triangles = corners[[0, 1, 2, 0, 2, 3]].T.reshape(-1, 3)
    return Surface(points.T.copy(), normals.T.copy(), triangles), occupied // strides[0]


def _unit_columns(vectors: Array) -> Array:
    units: Array = vectors / np.maximum(np.sqrt((vectors * vectors).sum(0)), 1e-12)
    return units
