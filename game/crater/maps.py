"""The textures that the crater's shaders sample, worked out once from the terrain."""

from functools import cache
from typing import NamedTuple

import numpy as np

from game.crater.terrain import crater_ground
from oe.arrays import Array
from oe.geometry.frames import smoothstep, unit, vec
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal

TOWARDS_SUN = unit(vec(0.62, -0.42, 0.66))
NOISE_SIZE = 256


class Maps(NamedTuple):
    """Each is indexed [y, x, channel]."""

    heights: Array  # float32 metres
    relief: Array  # bytes: the normal's X and Y, sunlight, and openness to the sky
    noise: Array  # bytes: four unrelated fractal noises that tile, from coarse to fine


@cache
def crater_maps() -> Maps:
    ground = crater_ground()
    normals = ground.normals()
    relief = np.dstack([normals[..., :2] / 2 + 0.5, _sunlight(ground), _openness(ground)])
    steps = np.arange(NOISE_SIZE) / NOISE_SIZE
    noises = [
        fractal(steps[:, None] * period, steps * period, octaves, period)
        for period, octaves in ((4, 5), (7, 4), (13, 3), (37, 2))
    ]
    noise = np.dstack([0.5 + values / values.std() / 6 for values in noises])
    return Maps(ground.heights.T[..., None].astype(np.float32), _bytes(relief.transpose(1, 0, 2)), _bytes(noise))


def _sunlight(ground: Heightfield) -> Array:
    """How far the sun clears the highest thing towards it."""
    heights, level = ground.heights, float(np.hypot(*TOWARDS_SUN[:2]))
    index, horizon = np.arange(len(heights)), np.zeros_like(heights)
    for cells in np.geomspace(2, 110, 18):
        i, j = (np.clip(index + round(cells * part / level), 0, len(heights) - 1) for part in TOWARDS_SUN[:2])
        horizon = np.maximum(horizon, (heights[i][:, j] - heights) / (cells * ground.cell))
    return smoothstep(-0.12, 0.12, TOWARDS_SUN[2] / level - horizon)


def _openness(ground: Heightfield) -> Array:
    """Hollows and gullies see less sky."""
    heights, reach = ground.heights, 4
    around = np.mean([np.roll(heights, step, axis) for step in (-reach, reach) for axis in (0, 1)], axis=0)
    openness: Array = np.clip(0.85 + 0.13 * (heights - around), 0.35, 1)
    return openness


def _bytes(values: Array) -> Array:
    return np.ascontiguousarray(np.clip(values * 255 + 0.5, 0, 255).astype(np.uint8))
