"""Finding the nearest few of a group. Each group has a grid to suit its numbers, so crowding costs no more."""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem.kernels.compiling import kernel
from oe.core import compiler
from oe.core.arrays import Array

MOST_CHECKED = 24  # A search looks at no more than about this many entries.
X, Y, ENTRY_ROW, GROUP = range(4)  # The columns of a list of entries.
# Of a grid: its corner, a cell's width, its cells across, and its first cell.
LEFT, BOTTOM, CELL, SIDE, FIRST = range(5)
AWAY, ROW = range(2)  # Of what a search finds.


class SpatialIndex(NamedTuple):
    grids: Array  # One for each group.
    starts: Array  # Each cell's first entry, and then the end.
    entries: Array  # X, Y and ENTRY_ROW, sorted by cell


@compiler.kernel
def make_index(listed: Array, groups: int) -> SpatialIndex:
    """Sort a list of entries into a grid for each group, with about one entry to a cell."""
    boxes, sizes, grids, cells = np.zeros((groups, 4)), np.zeros(groups), np.zeros((groups, 5)), 0
    for k in range(len(listed)):
        x, y, group = listed[k, X], listed[k, Y], int(listed[k, GROUP])
        box = boxes[group]
        left, bottom, right, top = (box[0], box[1], box[2], box[3]) if sizes[group] else (x, y, x, y)
        box[0], box[1], box[2], box[3] = min(left, x), min(bottom, y), max(right, x), max(top, y)
        sizes[group] += 1
    for group in range(groups):
        box, grid = boxes[group], grids[group]
        side = math.ceil(math.sqrt(sizes[group]))
        grid[LEFT], grid[BOTTOM], grid[SIDE], grid[FIRST] = box[0], box[1], side, cells
        grid[CELL], cells = (max(box[2] - box[0], box[3] - box[1]) + 1e-3) / max(side, 1), cells + side * side
    starts, homes = np.zeros(cells + 2, np.int64), np.zeros(len(listed), np.int64)
    for k in range(len(listed)):
        grid = grids[int(listed[k, GROUP])]
        i, j = _cell(grid, listed[k, X], listed[k, Y])
        homes[k] = int(grid[FIRST] + i * grid[SIDE] + j)
        starts[homes[k] + 2] += 1
    for cell in range(2, cells + 2):
        starts[cell] += starts[cell - 1]
    entries = np.zeros((len(listed), 3))
    for k in range(len(listed)):
        at = starts[homes[k] + 1]
        entries[at, X], entries[at, Y], entries[at, ENTRY_ROW] = listed[k, X], listed[k, Y], listed[k, ENTRY_ROW]
        starts[homes[k] + 1] += 1
    return SpatialIndex(grids, starts, entries)


@kernel
def enlist(listed: Array, count: int, place: Array, row: int, group: int) -> int:
    """Write one entry into a list, and return the list's new length."""
    listed[count, X], listed[count, Y], listed[count, ENTRY_ROW], listed[count, GROUP] = place[0], place[1], row, group
    return count + 1


@kernel
def nearest(index: SpatialIndex, group: int, x: float, y: float, reach: float, found: Array, wanted: int) -> int:
    """Fill `found` with up to `wanted` members of a group that are within reach, nearest first. Returns how many."""
    grid, count, looked = index.grids[group], 0, 0
    side, entries, starts = int(grid[SIDE]), index.entries, index.starts
    half = side * grid[CELL] / 2
    if not side or max(abs(x - grid[LEFT] - half), abs(y - grid[BOTTOM] - half)) > half + reach:
        return 0
    home_i, home_j = _cell(grid, x, y)
    for ring in range(side):
        if (ring - 1) * grid[CELL] > reach or looked >= MOST_CHECKED:
            break
        for i in range(max(home_i - ring, 0), min(home_i + ring + 1, side)):
            for j in range(home_j - ring, home_j + ring + 1, 1 if abs(i - home_i) == ring else 2 * ring):
                if not 0 <= j < side:
                    continue
                cell = int(grid[FIRST]) + i * side + j
                for k in range(starts[cell], min(starts[cell + 1], starts[cell] + 2 * MOST_CHECKED)):
                    squared, looked = (entries[k, X] - x) ** 2 + (entries[k, Y] - y) ** 2, looked + 1
                    if squared < reach * reach:
                        away, count = math.sqrt(squared), min(count + 1, wanted)
                        at = count - 1
                        while at and found[at - 1, AWAY] > away:
                            found[at, AWAY], found[at, ROW], at = found[at - 1, AWAY], found[at - 1, ROW], at - 1
                        found[at, AWAY], found[at, ROW] = away, entries[k, ENTRY_ROW]
                        reach = found[count - 1, AWAY] if count == wanted else reach
    return count


@kernel
def _cell(grid: Array, x: float, y: float) -> tuple[int, int]:
    i, j, last = (x - grid[LEFT]) / grid[CELL], (y - grid[BOTTOM]) / grid[CELL], grid[SIDE] - 1
    return int(min(max(i, 0), last)), int(min(max(j, 0), last))
