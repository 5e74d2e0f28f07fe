"""A mesh from a sampled distance field, with one vertex in each cell that the surface crosses."""

from typing import NamedTuple

import numpy as np

from oe.arrays import Array
from oe.geometry.frames import unit


class Surface(NamedTuple):
    points: Array  # (n, 3), in cells from the field's first sample
    normals: Array  # (n, 3)
    triangles: Array  # (m, 3), anticlockwise from outside


def surface_net(field: Array) -> Surface:
    """The surface where `field` is zero. The field must be positive on its outermost samples."""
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

    def gather(per_quad: Array) -> Array:
        sums = [np.bincount(corners.ravel(), np.repeat(row, 4), len(occupied)) for row in per_quad]
        return np.stack(sums, axis=1).astype(np.float32)

    points = gather(np.concatenate(crossings, axis=1)) / np.bincount(corners.ravel())[:, None].astype(np.float32)
    a, b, c, d = points[corners.T]
    normals = unit(gather(np.cross(c - a, d - b).T))
    normals = unit(gather(normals[corners.T].sum(0).T))  # One pass of smoothing hides the grid.
    split_ac = ((c - a) ** 2).sum(1) <= ((d - b) ** 2).sum(1)
    triangles = np.where(split_ac[:, None], corners[:, (0, 1, 2, 0, 2, 3)], corners[:, (0, 1, 3, 1, 2, 3)])
    return Surface(points, normals, triangles.reshape(-1, 3))
