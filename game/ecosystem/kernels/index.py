"""Finding the nearest few of a group. Each group has a grid to suit its numbers, so crowding costs no more."""

import math
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.core.compiler import kernel

ATTENTION = 24  # It looks at no more than about this many.
LEFT, BOTTOM, CELL, SIDE, FIRST = range(5)


class Index(NamedTuple):
    grids: Array  # for each group, in the order of LEFT to FIRST, which is its first cell
    starts: Array  # Each cell's first entry, and then the end.
    entries: Array  # x, y and a row, by cell


@kernel
def make_index(listed: Array, groups: int) -> Index:
    """Each of `listed` is x, y, a row and a group."""
    boxes, grids, cells = np.zeros((groups, 5)), np.zeros((groups, 5)), 0
    for k in range(len(listed)):
        x, y, box = listed[k, 0], listed[k, 1], boxes[int(listed[k, 3])]
        if not box[4]:
            box[0], box[1], box[2], box[3] = x, y, x, y
        box[0], box[1], box[2], box[3] = min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y)
        box[4] += 1
    for group in range(groups):
        box, grid = boxes[group], grids[group]
        side = math.ceil(math.sqrt(box[4]))
        grid[LEFT], grid[BOTTOM], grid[SIDE], grid[FIRST] = box[0], box[1], side, cells
        grid[CELL], cells = (max(box[2] - box[0], box[3] - box[1]) + 1e-3) / max(side, 1), cells + side * side
    starts, homes = np.zeros(cells + 2, np.int64), np.zeros(len(listed), np.int64)
    for k in range(len(listed)):
        grid = grids[int(listed[k, 3])]
        i, j = _cell(grid, listed[k, 0], listed[k, 1])
        homes[k] = int(grid[FIRST] + i * grid[SIDE] + j)
        starts[homes[k] + 2] += 1
    for cell in range(2, cells + 2):
        starts[cell] += starts[cell - 1]
    entries = np.zeros((len(listed), 3))
    for k in range(len(listed)):
        at = starts[homes[k] + 1]
        entries[at, 0], entries[at, 1], entries[at, 2] = listed[k, 0], listed[k, 1], listed[k, 2]
        starts[homes[k] + 1] += 1
    return Index(grids, starts, entries)


@kernel
def enlist(listed: Array, count: int, place: Array, row: int, group: int) -> int:
    listed[count, 0], listed[count, 1], listed[count, 2], listed[count, 3] = place[0], place[1], row, group
    return count + 1


@kernel
def nearest(index: Index, group: int, x: float, y: float, reach: float, found: Array, wanted: int) -> int:
    """Fills the first rows of `found` with a distance and a row, nearest first, and returns how many."""
    grid, count, looked = index.grids[group], 0, 0
    side, entries, starts = int(grid[SIDE]), index.entries, index.starts
    half = side * grid[CELL] / 2
    if not side or max(abs(x - grid[LEFT] - half), abs(y - grid[BOTTOM] - half)) > half + reach:
        return 0
    home_i, home_j = _cell(grid, x, y)
    for ring in range(side):
        if (ring - 1) * grid[CELL] > reach or looked >= ATTENTION:
            break
        for i in range(max(home_i - ring, 0), min(home_i + ring + 1, side)):
            for j in range(home_j - ring, home_j + ring + 1, 1 if abs(i - home_i) == ring else 2 * ring):
                if not 0 <= j < side:
                    continue
                cell = int(grid[FIRST]) + i * side + j
                for k in range(starts[cell], min(starts[cell + 1], starts[cell] + 2 * ATTENTION)):
                    squared, looked = (entries[k, 0] - x) ** 2 + (entries[k, 1] - y) ** 2, looked + 1
                    if squared < reach * reach:
                        away, count = math.sqrt(squared), min(count + 1, wanted)
                        at = count - 1
                        while at and found[at - 1, 0] > away:
                            found[at, 0], found[at, 1], at = found[at - 1, 0], found[at - 1, 1], at - 1
                        found[at, 0], found[at, 1] = away, entries[k, 2]
                        reach = found[count - 1, 0] if count == wanted else reach
    return count


@kernel
def _cell(grid: Array, x: float, y: float) -> tuple[int, int]:
    last = grid[SIDE] - 1
    return int(min(max((x - grid[LEFT]) / grid[CELL], 0), last)), int(
        min(max((y - grid[BOTTOM]) / grid[CELL], 0), last)
    )
