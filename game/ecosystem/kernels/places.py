"""What is at a place, and whether an animal can go there."""

import math

from game.ecosystem.components import Ground
from game.ecosystem.rates import FORAGE_CELL
from oe.control.medium import grid_height
from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp

BOUNDS = 440.0  # metres from the middle. The rim keeps everything in.
STRIDE, MOST_STRIDES = 3.0, 16  # metres between the places that it checks on a way
OPEN, ROUGH, TOO_WET, TOO_DRY = range(4)


@kernel
def floor_at(ground: Ground, x: float, y: float) -> float:
    return grid_height(ground.heights, ground.cell, x, y)


@kernel
def cell_of(grid: Array, cell: float, x: float, y: float) -> tuple[int, int]:
    last = len(grid) - 1
    return int(clamp(x / cell + last / 2 + 0.5, 0, last)), int(clamp(y / cell + last / 2 + 0.5, 0, last))


@kernel
def patch_of(ground: Ground, x: float, y: float) -> tuple[int, int]:
    return cell_of(ground.forage, FORAGE_CELL, x, y)


@kernel
def going(animal: Row, form: Row, ground: Ground, level: float, x: float, y: float) -> int:
    depth = level - floor_at(ground, x, y)
    if depth > 0.8 * animal.stand and not form.afloat:
        return TOO_WET
    if depth < animal.size * 0.5 and not form.ashore:
        return TOO_DRY
    rough = depth < 2 * animal.size and ground.rough[cell_of(ground.rough, ground.cell, x, y)]
    return ROUGH if rough or x * x + y * y > BOUNDS**2 else OPEN


@kernel
def can_reach(animal: Row, form: Row, ground: Ground, level: float, place: Array) -> bool:
    """Whether it could stand there, with no more than a rock in the way. It cannot plan a way round more."""
    x, y, east, north = place[0], place[1], animal.place[0] - place[0], animal.place[1] - place[1]
    steps, blocked = min(int(math.sqrt(east * east + north * north) / STRIDE), MOST_STRIDES) * (animal.way != 2), 0
    for k in range(steps):
        blocked += (
            going(animal, form, ground, level, x + east * (k + 0.5) / steps, y + north * (k + 0.5) / steps) != OPEN
        )
    return blocked < 2 and going(animal, form, ground, level, x, y) == OPEN


@kernel
def gap(a: Array, b: Array) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def bearing(start: Array, end: Array) -> float:
    return math.atan2(start[0] - end[0], end[1] - start[1])


@kernel
def wrapped(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)
