"""What is at a place, and whether an animal can go there."""

import math

from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.rates import FORAGE_CELL
from oe.core.arrays import Array
from oe.core.elements import AIR
from oe.core.vectors import Row, clamp
from oe.habitat.kernels import grid_height

BOUNDS = 440.0  # metres from the middle. The rim keeps everything in.
CHECK_SPACING, MOST_CHECKS = 3.0, 16  # The metres between the points that are checked along a path, and their number.
SHALLOWEST, ABOVE_OBSTACLES = 0.5, 2  # In body sizes: the water that a swimmer needs, and that clears rough ground.
OPEN, ROUGH, TOO_WET, TOO_DRY = range(4)


@kernel
def floor_at(ground: GroundGrids, x: float, y: float) -> float:
    return grid_height(ground.heights, ground.cell, x, y)


@kernel
def cell_of(grid: Array, cell: float, x: float, y: float) -> tuple[int, int]:
    last = len(grid) - 1
    return int(clamp(x / cell + last / 2 + 0.5, 0, last)), int(clamp(y / cell + last / 2 + 0.5, 0, last))


@kernel
def patch_of(ground: GroundGrids, x: float, y: float) -> tuple[int, int]:
    return cell_of(ground.forage, FORAGE_CELL, x, y)


@kernel
def barrier_at(animal: Row, body: Row, ground: GroundGrids, level: float, x: float, y: float) -> int:
    """What keeps an animal from a place: ROUGH, TOO_WET, TOO_DRY, or OPEN if nothing does. `level` is the water's."""
    depth = level - floor_at(ground, x, y)
    if depth > animal.deepest * animal.stature and not body.afloat:
        return TOO_WET
    if depth < SHALLOWEST * animal.size and not body.ashore:
        return TOO_DRY
    rough = depth < ABOVE_OBSTACLES * animal.size and ground.rough[cell_of(ground.rough, ground.cell, x, y)]
    return ROUGH if rough or x * x + y * y > BOUNDS**2 else OPEN


@kernel
def can_reach(animal: Row, body: Row, ground: GroundGrids, level: float, place: Array) -> bool:
    """Whether an animal could stand at a place, with at most one obstacle on the way. It cannot plan round more."""
    x, y, east, north = place[0], place[1], animal.place[0] - place[0], animal.place[1] - place[1]
    checks = min(int(math.sqrt(east * east + north * north) / CHECK_SPACING), MOST_CHECKS) * (animal.element != AIR)
    blocked = 0
    for k in range(checks):
        along_x, along_y = x + east * (k + 0.5) / checks, y + north * (k + 0.5) / checks
        blocked += barrier_at(animal, body, ground, level, along_x, along_y) != OPEN
    return blocked < 2 and barrier_at(animal, body, ground, level, x, y) == OPEN


@kernel
def distance(a: Array, b: Array) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def bearing(start: Array, end: Array) -> float:
    return math.atan2(start[0] - end[0], end[1] - start[1])


@kernel
def wrapped(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)
