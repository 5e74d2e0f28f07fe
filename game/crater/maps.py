"""The textures that the crater's shaders sample, worked out once from the terrain."""

from typing import NamedTuple

import numpy as np

from game.crater.flora import KINDS
from game.crater.terrain import CELL, TerrainGrids
from oe.core.arrays import Array
from oe.geometry.frames import smoothstep, unit, vec
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal

TOWARDS_SUN = unit(vec(0.62, -0.42, 0.66))
NOISE_SIZE = 256
CAVE_GLOOM = 0.42  # The least share of the sky's light that reaches into a cave.


class Maps(NamedTuple):
    """The terrain's textures, each as bytes indexed [y, x, channel]."""

    relief: Array  # the normal's X and Y, sunlight, and openness to the sky
    noise: Array  # four unrelated fractal noises that tile, from coarse to fine

    def light_at(self, x: float, y: float) -> tuple[float, float]:
        """The shares of sunlight and of skylight that reach the ground at a point."""
        sun, sky = (float(Heightfield(self.relief[..., channel].T, CELL).height_at(x, y)) / 255 for channel in (2, 3))
        return sun, sky


def make_maps(terrain: TerrainGrids, flora: dict[str, Array]) -> Maps:
    ground, roofed = Heightfield(terrain.floor, CELL), np.isfinite(terrain.ceiling) & (terrain.tops > terrain.floor)
    gloom = np.isfinite(terrain.ceiling) * 1.0
    for _ in range(6):
        gloom = np.mean([np.roll(gloom, step, axis) for step in (-1, 0, 1) for axis in (0, 1)], axis=0)
        gloom[np.isfinite(terrain.ceiling) & ~roofed] = 1
    sun = _sunlight(ground) * _under_trees(ground, flora) * ~roofed
    sky = _openness(ground) * (1 - (1 - CAVE_GLOOM) * gloom**2 * roofed)
    relief = np.dstack([ground.normals()[..., :2] / 2 + 0.5, sun, sky])
    steps = np.arange(NOISE_SIZE) / NOISE_SIZE
    noises = [
        fractal(steps[:, None] * period, steps * period, octaves, period)
        for period, octaves in ((4, 5), (7, 4), (13, 3), (37, 2))
    ]
    noise = np.dstack([0.5 + values / values.std() / 6 for values in noises])
    return Maps(_bytes(relief.transpose(1, 0, 2)), _bytes(noise))


def _under_trees(ground: Heightfield, flora: dict[str, Array]) -> Array:
    light, around = np.ones_like(ground.heights), np.arange(-5, 6)
    for name, kind in KINDS.items():
        if kind.shade:
            for x, y, _, size, _ in flora[name]:
                middle = ((x, y) - TOWARDS_SUN[:2] / TOWARDS_SUN[2] * 0.55 * size + ground.half_width) / CELL
                i, j = (round(part) + around for part in middle)
                away = np.hypot(i[:, None] - middle[0], j - middle[1]) * CELL / (kind.shade * size)
                light[np.ix_(i, j)] *= 0.15 + 0.85 * smoothstep(0.6, 1.4, away)
    return light


def _sunlight(ground: Heightfield) -> Array:
    """The sunlight on each cell, from how far the sun clears the highest ground in its direction."""
    heights, level = ground.heights, float(np.hypot(*TOWARDS_SUN[:2]))
    index, horizon = np.arange(len(heights)), np.zeros_like(heights)
    for cells in np.geomspace(2, 110, 18):
        i, j = (np.clip(index + round(cells * part / level), 0, len(heights) - 1) for part in TOWARDS_SUN[:2])
        horizon = np.maximum(horizon, (heights[i][:, j] - heights) / (cells * ground.cell))
    return smoothstep(-0.12, 0.12, TOWARDS_SUN[2] / level - horizon)


def _openness(ground: Heightfield) -> Array:
    """The share of the sky that each cell sees, which is less in hollows and gullies."""
    heights, reach = ground.heights, 4
    around = np.mean([np.roll(heights, step, axis) for step in (-reach, reach) for axis in (0, 1)], axis=0)
    openness: Array = np.clip(0.85 + 0.13 * (heights - around), 0.35, 1)
    return openness


def _bytes(values: Array) -> Array:
    return np.ascontiguousarray(np.clip(values * 255 + 0.5, 0, 255).astype(np.uint8))
