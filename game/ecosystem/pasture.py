"""The crater as somewhere to live: where it is rough, how it is lit, and the turf and plankton that grow wild."""

from functools import lru_cache

import numpy as np

from game.crater.crater import Crater
from game.crater.flora import KINDS
from game.crater.garden import TURF_LITTER
from game.crater.terrain import CELL
from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.rates import FORAGE_CELL
from oe.core.arrays import Array, Table
from oe.habitat.conditions import Conditions
from oe.physiology.rates import CAVE_LIGHT, DAY, LEAF_POWER, leaf_power

STEEPEST, LOWEST_SOLID, TURF_LINE, DEEPEST_SHADE = (
    0.45,
    1.5,
    30.0,
    0.3,
)  # a slope, metres, metres, and a share of the sun
EVERY = round(FORAGE_CELL / CELL)


class Pasture:
    _growth: Array  # J a day, in each cell

    def __init__(self, crater: Crater) -> None:
        rough, light = _survey(crater)
        self._floor, self._bare = crater.terrain.floor[::EVERY, ::EVERY], crater.terrain.lava[::EVERY, ::EVERY] > 0.2
        self.ground = Ground(
            np.ascontiguousarray(crater.terrain.floor, float),
            rough,
            light,
            CELL,
            np.zeros(self._floor.shape),
            np.zeros(self._floor.shape),
        )
        trees = np.vstack([crater.flora[name] for name, kind in KINDS.items() if kind.shade])
        self._wild_litter, self._growth = (
            TURF_LITTER + self._spread(trees[:, :2], trees[:, 3] ** 2),
            np.zeros(self._floor.shape),
        )

    def set_climate(self, conditions: Conditions, richness: float) -> None:
        sun = leaf_power(conditions.daylight, 0.0, conditions.air.pressure * conditions.air.co2) / LEAF_POWER
        fertile = (self._floor < conditions.water_level) | ((self._floor < TURF_LINE) & ~self._bare)
        self._growth = rates.FORAGE * richness * sun * FORAGE_CELL**2 * DAY * fertile

    def fill(self) -> None:
        self.ground.forage[:] = self._growth * rates.FORAGE_DAYS

    def grow(self, days: float, crops: Table, sorts: Table, animals: Table) -> None:
        """Dead matter gathers under leaves, and round carcasses."""
        forage = self.ground.forage
        forage += (self._growth * rates.FORAGE_DAYS - forage) * days / rates.FORAGE_DAYS
        if sorts["feeding_area"].any():
            carcasses = animals[animals["death"] > 0]
            fallen = self._spread(crops["place"], 4 * sorts["lit_area"][crops["species"]] * crops["grown"] ** 2)
            self.ground.litter[:] = np.minimum(
                self._wild_litter + fallen + self._spread(carcasses["place"], carcasses["mass"]), 1
            )

    def _spread(self, places: Array, areas: Array) -> Array:
        side = len(self._floor)
        i, j = np.clip(places[:, :2] / FORAGE_CELL + side / 2, 0, side - 1).astype(int).T
        return np.bincount(i * side + j, areas / FORAGE_CELL**2, side * side).reshape(side, side)


@lru_cache(maxsize=1)
def _survey(crater: Crater) -> tuple[Array, Array]:
    ground, solids = crater.land.ground, crater.land.solids
    rough = np.hypot(*np.gradient(ground.heights, CELL)) > STEEPEST
    corners = solids["centre"][:, None] + solids["points"]
    low = corners[..., 2] < ground.height_at(corners[..., 0], corners[..., 1]) + LOWEST_SOLID
    for points in (points[own, :2] for points, own in zip(corners, low, strict=True) if own.any()):
        (left, bottom), (right, top) = np.round(
            (np.stack([points.min(0), points.max(0)]) + ground.half_width) / CELL
        ).astype(int)
        rough[left : right + 1, bottom : top + 1] = True
    sun = np.maximum(crater.maps.relief[..., 2].T / 255, DEEPEST_SHADE)
    return np.ascontiguousarray(rough), np.ascontiguousarray(
        np.where(crater.land.tops.heights > ground.heights, CAVE_LIGHT, sun)
    )
