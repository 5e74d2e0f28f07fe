"""Kernels that turn a soup of triangles into one solid block of cells. Places are in cells."""

import math

import numpy as np

from oe.core.arrays import Array
from oe.core.compiler import system

SPACING, REACH = 0.5, 2  # Between the points that stand for a triangle, and how far each is felt.


@system
def splat(field: Array, corners: Array, places: Array, layers: Array, stencils: Array) -> None:
    """Lowers each cell to its squared distance from the triangles. `stencils` cut them out, at their `places`."""
    side = stencils.shape[1] - 1
    for t in range(len(corners)):
        a, ab, ac = corners[t, 0], corners[t, 1] - corners[t, 0], corners[t, 2] - corners[t, 0]
        rows, columns = int(math.sqrt((ab * ab).sum()) / SPACING) + 1, int(math.sqrt((ac * ac).sum()) / SPACING) + 1
        for row in range(rows + 1):
            for column in range(columns + 1):
                s = row / rows
                r = (1 - s) * column / columns
                u = places[t, 0, 0] * (1 - s - r) + places[t, 1, 0] * s + places[t, 2, 0] * r
                v = places[t, 0, 1] * (1 - s - r) + places[t, 1, 1] * s + places[t, 2, 1] * r
                if not stencils[layers[t], int(v * side), int(u * side)]:
                    continue
                x, y, z = a[0] + s * ab[0] + r * ac[0], a[1] + s * ab[1] + r * ac[1], a[2] + s * ab[2] + r * ac[2]
                for i in range(int(x) - REACH + 1, int(x) + REACH + 1):
                    for j in range(int(y) - REACH + 1, int(y) + REACH + 1):
                        for k in range(int(z) - REACH + 1, int(z) + REACH + 1):
                            field[i, j, k] = min(field[i, j, k], (i - x) ** 2 + (j - y) ** 2 + (k - z) ** 2)


@system
def unpinch(solid: Array, pinched: Array) -> None:
    """`pinched` has, for each pattern of 8 cells, 0 or one more than a corner to fill. It leaves no such pattern."""
    changed = True
    while changed:
        changed = False
        for i in range(solid.shape[0] - 1):
            for j in range(solid.shape[1] - 1):
                for k in range(solid.shape[2] - 1):
                    pattern = 0
                    for corner in range(8):
                        pattern |= solid[i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)] << corner
                    gap = pinched[pattern] - 1
                    if gap >= 0:
                        solid[i + (gap & 1), j + (gap >> 1 & 1), k + (gap >> 2)] = True
                        changed = True


@system
def label(cells: Array, strides: Array, labels: Array) -> None:
    """Numbers from 1 each piece of the flat `cells` that are set. Pieces join across faces."""
    waiting, count = np.empty(len(cells), np.int32), 0
    for first in range(len(cells)):
        if not cells[first] or labels[first]:
            continue
        count += 1
        waiting[0], labels[first], top = first, count, 1
        while top:
            top -= 1
            cell = waiting[top]
            for stride in strides:
                if 0 <= cell + stride < len(cells) and cells[cell + stride] and not labels[cell + stride]:
                    waiting[top], labels[cell + stride] = cell + stride, count
                    top += 1
