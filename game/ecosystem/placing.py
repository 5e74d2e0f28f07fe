"""Where released animals and plants are put."""

import math
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table
from oe.core.elements import WATER
from oe.geometry.heightfield import Heightfield

TRIES = 30  # random places for each organism
PLANT_SPREAD, HERD_SPREAD = 0.7, 0.8  # A group's least radius, in spacings or body sizes, over the root of its number.
GILLED_DEPTH = 1.5  # An animal with gills starts this many body sizes under the surface.


class ReleaseSite(NamedTuple):
    x: float
    y: float
    spread: float  # The radius in metres. It widens if the group needs more room.
    ground: Heightfield
    rough: Array  # as `GroundGrids.rough`
    water_level: float

    @property
    def is_wet(self) -> bool:
        return bool(self.ground.height_at(self.x, self.y) < self.water_level)

    def plant_places(self, count: int, spacing: float, rng: np.random.Generator) -> Array:
        return self._scatter(count, PLANT_SPREAD * spacing, 0.0, rng)

    def place_animals(self, animals: Table, gilled: Array, rng: np.random.Generator) -> None:
        """Set the place and element of new rows of ANIMALS."""
        size = float(animals["size"].max())
        animals["place"] = self._scatter(len(animals), HERD_SPREAD * size, size / 2, rng)
        heights = animals["place"][:, 2]
        heights += animals["stand_height"]
        if self.is_wet:
            animals["element"] = WATER
            heights[:] = np.maximum(heights, self.water_level - GILLED_DEPTH * size * gilled)

    def _scatter(self, count: int, spacing: float, least_depth: float, rng: np.random.Generator) -> Array:
        """(count, 3) points on the ground. Each is the first of its tries that is open, and as wet as the middle."""
        radius = max(self.spread, spacing * math.sqrt(count - 1))
        offsets = np.exp(1j * rng.uniform(0, math.tau, (count, TRIES))) * radius * np.sqrt(rng.random((count, TRIES)))
        x, y = offsets.real + self.x, offsets.imag + self.y
        depths = self.water_level - self.ground.height_at(x, y)
        suits: Array = depths > least_depth if self.is_wet else depths < 0
        suits &= ~self.rough[nearest_cells(self.ground, x, y)]
        firsts = np.dstack([x, y])[np.arange(count), suits.argmax(1)]
        places = np.where(suits.any(1, keepdims=True), firsts, (self.x, self.y))
        return np.column_stack([places, self.ground.height_at(*places.T)])


def nearest_cells(ground: Heightfield, x: Array, y: Array) -> tuple[Array, Array]:
    """Indices into the ground's grid."""
    i, j = np.round((np.stack([x, y]) + ground.half_width) / ground.cell).astype(int).clip(0, len(ground.heights) - 1)
    return i, j
