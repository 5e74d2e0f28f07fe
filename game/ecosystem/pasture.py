"""The crater as somewhere to live: its roughness, light, warmth and colour, and its wild turf and plankton."""

from functools import lru_cache

import numpy as np

from game.crater.crater import Crater
from game.crater.flora import KINDS
from game.crater.garden import TURF_LITTER
from game.crater.terrain import CELL
from game.ecosystem import climate, rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.rates import FORAGE_CELL
from oe.core.arrays import Array, Table
from oe.geometry.frames import smoothstep
from oe.habitat.conditions import Conditions
from oe.physiology.rates import CAVE_LIGHT, DAY, LEAF_POWER, leaf_power

STEEPEST = 0.45  # A steeper slope is rough ground.
HEADROOM = 1.5  # metres. A solid that comes lower than this is rough ground too.
TURF_LINE, BARE_LAVA = 30.0, 0.2  # Turf grows below this many metres, where there is less than this share of lava.
DEEPEST_SHADE = 0.3  # of the sun
LITTER_FALL = 4  # A plant covers this many times the area of its leaves in dead matter.
# As the ground is drawn: red, green and blue. Sand gives way to turf at the second of these many metres.
SAND, TURF, ROCK, LAVA = (0.77, 0.7, 0.56), (0.38, 0.45, 0.26), (0.48, 0.36, 0.28), (0.22, 0.21, 0.2)
BEACH, CLIFF = (0.5, 2.0), (0.5, 0.9)  # The second is the slopes over which turf gives way to rock.
LAVA_EDGE = 12.0  # metres over which a flow thins out
STRIDE = round(FORAGE_CELL / CELL)  # The terrain's cells in one of forage.


class Pasture:
    def __init__(self, crater: Crater) -> None:
        terrain, (rough, light) = crater.terrain, _rough_and_light(crater)
        coarse = (grid[::STRIDE, ::STRIDE] for grid in (terrain.floor, terrain.lava, terrain.heat, light))
        self._floor, self._old_lava, self._glow, self._light = coarse
        shape, heights = self._floor.shape, np.ascontiguousarray(terrain.floor, float)
        self._richest: Array = np.zeros(shape)  # The J that each cell grows in a mild day.
        self.growth: Array = np.ones(shape)  # How fast the temperature lets each grow now, against that.
        grids = {name: np.zeros(shape) for name in ("forage", "litter", "lava", "warmth")}
        self.ground = GroundGrids(heights, rough, light, CELL, colours=np.zeros((*shape, 3)), **grids)
        trees = np.vstack([crater.flora[name] for name, kind in KINDS.items() if kind.shade])
        self._wild_litter = TURF_LITTER + self._cover(trees[:, :2], trees[:, 3] ** 2)

    def set_climate(self, conditions: Conditions, richness: float) -> None:
        """Call this after any change to the conditions or to the lava."""
        sun = leaf_power(conditions.daylight, 0.0, conditions.air.pressure * conditions.air.co2) / LEAF_POWER
        turf = ((self._floor < TURF_LINE) & (self._old_lava <= BARE_LAVA)) * (1 - self.ground.lava)
        fertile = np.where(self._floor < conditions.water_level, 1.0, turf)
        self._richest = rates.FORAGE * richness * sun * FORAGE_CELL**2 * DAY * fertile
        lava, slopes = np.maximum(self._old_lava, self.ground.lava), np.hypot(*np.gradient(self._floor, FORAGE_CELL))
        self.ground.warmth[:] = climate.local_warmth(self._floor, self._light, lava, self._glow)
        self.ground.colours[:] = SAND
        for colour, cover in (
            (TURF, smoothstep(*BEACH, self._floor)),
            (ROCK, smoothstep(*CLIFF, slopes)),
            (LAVA, lava),
        ):
            self.ground.colours[:] += (colour - self.ground.colours) * cover[..., None]

    def cover_with_lava(self, x: float, y: float, radius: float) -> None:
        """Bury the turf under dark rock, on which only plants with roots will grow."""
        axis = (np.arange(len(self._floor)) - (len(self._floor) - 1) / 2) * FORAGE_CELL
        cover = 1 - smoothstep(radius - LAVA_EDGE, radius, np.hypot(axis[:, None] - x, axis - y))
        self.ground.lava[:] = np.maximum(self.ground.lava, cover)
        self.ground.forage[:] *= 1 - cover

    def fill(self) -> None:
        self.ground.forage[:] = self._richest * rates.FORAGE_DAYS

    def grow(self, days: float, temperature: float, plants: Table, plant_types: Table, animals: Table) -> None:
        """Regrow the forage, and lay dead matter under leaves and round carcasses. `temperature` is the shore's."""
        forage, self.growth = self.ground.forage, climate.growth_at(temperature + self.ground.warmth)
        forage += (self._richest * self.growth * rates.FORAGE_DAYS - forage) * days / rates.FORAGE_DAYS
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
