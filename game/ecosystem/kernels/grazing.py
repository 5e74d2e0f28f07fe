"""Finding a patch of turf or plankton that is worth grazing."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import OPEN, barrier_at, floor_at, patch_of
from oe.core.elements import LAND
from oe.core.vectors import Row, Vec, clamp, of
from oe.physiology.components import MEAT, VEGETATION

WORTH_GRAZING = 2.5e6  # J in a patch. With less, a grazer moves on.
WORTH_STOPPING = 0.5  # On its way to a patch, it stops only for this share of that, or it would stoop every few steps.
PROBES, OUTER_PROBES = 9, 5  # How many patches are tried, and the first of the farther.
PROBE_TURN, PROBE_REACH = 1.57, 0.3  # radians, and the distance of the nearer patches against the senses' range
WORTH_LEAVING = 4.0  # A hungry slow grazer leaves for a patch this many times as rich, so that a crowd spreads.
INSIDE = 0.4  # A slow grazer makes for a point within this many widths of a patch's middle.


@kernel
def forage_at(body: Row, ground: GroundGrids, level: float, x: float, y: float) -> float:
    """The joules of wild food that suit a body type at a place: turf ashore, and plankton and small fry in water."""
    wet, grazes = floor_at(ground, x, y) < level, body.eats[VEGETATION]
    suits = (
        body.afloat and (grazes or body.eats[MEAT])
        if wet
        else body.ashore and grazes and body.lowest_bite < rates.TURF_HEIGHT
    )
    return float(ground.forage[patch_of(ground, x, y)]) if suits else 0.0


@kernel
def is_slow(body: Row) -> bool:
    """Whether a body type lives on land, and takes days to walk across a patch."""
    return bool(not body.afloat and body.speeds[LAND, c.CRUISING] * body.day_length < rates.FORAGE_CELL / 2)


@kernel
def probe_patches(
    animal: Row, body: Row, ground: GroundGrids, reach: float, state: Row, level: float
) -> tuple[float, Vec]:
    """The first rich place that it finds underfoot, straight ahead or all round, and before that how far it is."""
    turn, goal = math.tau * rng.draw(state, animal.id, rng.FORAGE_SEARCH), animal.target_place
    x, y, z = of(animal.place)
    for k in range(PROBES):
        away = max(rates.FORAGE_CELL, PROBE_REACH * reach * (1 + k // OUTER_PROBES)) if k else 0.0
        heading, least = animal.heading + (turn + PROBE_TURN * k if k > 1 else 0.0), WORTH_GRAZING
        east, north = x - away * math.sin(heading), y + away * math.cos(heading)
        if k == 0 and animal.element == LAND and animal.target_kind == c.WILD_FOOD and animal.throttle > 0:
            least = max(least, WORTH_STOPPING * forage_at(body, ground, level, goal[0], goal[1]))
        rich = forage_at(body, ground, level, east, north) > least
        if rich and barrier_at(animal, body, ground, level, east, north) == OPEN:
            return away, (east, north, z)
    return math.inf, (x, y, z)


@kernel
def next_patch(animal: Row, body: Row, ground: GroundGrids, level: float) -> tuple[float, Vec]:
    """As `probe_patches`, for a slow walker, which must always make for the same one."""
    (x, y, z), width = of(animal.place), rates.FORAGE_CELL
    underfoot = forage_at(body, ground, level, x, y)
    grazing = underfoot > WORTH_GRAZING
    if grazing and animal.hunger < rates.FED_ENOUGH:
        return 0.0, (x, y, z)
    least = WORTH_LEAVING * underfoot if grazing else WORTH_GRAZING
    best, distance, place = 0.0, 0.0 if grazing else math.inf, (x, y, z)
    for k in range(9):
        middle_x, middle_y = (round(x / width) + k // 3 - 1) * width, (round(y / width) + k % 3 - 1) * width
        east = clamp(x, middle_x - INSIDE * width, middle_x + INSIDE * width)
        north = clamp(y, middle_y - INSIDE * width, middle_y + INSIDE * width)
        away = math.sqrt((east - x) ** 2 + (north - y) ** 2)
        appeal = (forage_at(body, ground, level, east, north) - least) / (away + animal.size)
        if appeal > best and barrier_at(animal, body, ground, level, east, north) == OPEN:
            best, distance, place = appeal, away, (east, north, z)
    return distance, place
