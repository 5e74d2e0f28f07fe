"""The crater as somewhere to live: where it is rough, how it is lit, and the turf and plankton that grow wild."""

from functools import lru_cache

import numpy as np

from game.crater.crater import Crater
from game.crater.flora import KINDS
from game.crater.garden import TURF_LITTER
from game.crater.terrain import CELL
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.rates import FORAGE_CELL
from oe.core.arrays import Array, Table
from oe.habitat.conditions import Conditions
from oe.physiology.rates import CAVE_LIGHT, DAY, LEAF_POWER, leaf_power

STEEPEST = 0.45  # A steeper slope is rough ground.
HEADROOM = 1.5  # metres. A solid that comes lower than this is rough ground too.
TURF_LINE, BARE_LAVA = 30.0, 0.2  # Turf grows below this many metres, where there is less than this share of lava.
DEEPEST_SHADE = 0.3  # of the sun
LITTER_FALL = 4  # A plant covers this many times the area of its leaves in dead matter.
STRIDE = round(FORAGE_CELL / CELL)  # The terrain's cells in one of forage.


class Pasture:
    def __init__(self, crater: Crater) -> None:
        terrain, (rough, light) = crater.terrain, _rough_and_light(crater)
        self._floor, self._bare = terrain.floor[::STRIDE, ::STRIDE], terrain.lava[::STRIDE, ::STRIDE] > BARE_LAVA
        self._growth: Array = np.zeros(self._floor.shape)  # J a day, in each cell
        heights = np.ascontiguousarray(terrain.floor, float)
        self.ground = GroundGrids(heights, rough, light, CELL, forage=self._growth.copy(), litter=self._growth.copy())
        trees = np.vstack([crater.flora[name] for name, kind in KINDS.items() if kind.shade])
        self._wild_litter = TURF_LITTER + self._cover(trees[:, :2], trees[:, 3] ** 2)

    def set_climate(self, conditions: Conditions, richness: float) -> None:
        sun = leaf_power(conditions.daylight, 0.0, conditions.air.pressure * conditions.air.co2) / LEAF_POWER
        fertile = (self._floor < conditions.water_level) | ((self._floor < TURF_LINE) & ~self._bare)
        self._growth = rates.FORAGE * richness * sun * FORAGE_CELL**2 * DAY * fertile

    def fill(self) -> None:
        self.ground.forage[:] = self._growth * rates.FORAGE_DAYS

    def grow(self, days: float, plants: Table, plant_types: Table, animals: Table) -> None:
        """Regrow the forage, and lay dead matter under leaves and round carcasses."""
        forage = self.ground.forage
        forage += (self._growth * rates.FORAGE_DAYS - forage) * days / rates.FORAGE_DAYS
        if plant_types["feeding_area"].any():
            carcasses = animals[animals["death"] > 0]
            areas = LITTER_FALL * plant_types["lit_area"][plants["species"]] * plants["grown"] ** 2
            litter = self._wild_litter + self._cover(plants["place"], areas)
            self.ground.litter[:] = np.minimum(litter + self._cover(carcasses["place"], carcasses["mass"]), 1)

    def _cover(self, places: Array, areas: Array) -> Array:
        """The share of each forage cell that is covered by these areas."""
        side = len(self._floor)
        i, j = np.clip(places[:, :2] / FORAGE_CELL + side / 2, 0, side - 1).astype(int).T
        return np.bincount(i * side + j, areas / FORAGE_CELL**2, side * side).reshape(side, side)


@lru_cache(maxsize=1)
def _rough_and_light(crater: Crater) -> tuple[Array, Array]:
    ground, solids = crater.land.ground, crater.land.solids
    rough = np.hypot(*np.gradient(ground.heights, CELL)) > STEEPEST
    corners = solids["centre"][:, None] + solids["points"]
    low = corners[..., 2] < ground.height_at(corners[..., 0], corners[..., 1]) + HEADROOM
    for points in (points[own, :2] for points, own in zip(corners, low, strict=True) if own.any()):
        box = np.stack([points.min(0), points.max(0)])
        (left, bottom), (right, top) = np.round((box + ground.half_width) / CELL).astype(int)
        rough[left : right + 1, bottom : top + 1] = True
    sun = np.maximum(crater.maps.relief[..., 2].T / 255, DEEPEST_SHADE)
    light = np.where(crater.land.tops.heights > ground.heights, CAVE_LIGHT, sun)
    return np.ascontiguousarray(rough), np.ascontiguousarray(light)
