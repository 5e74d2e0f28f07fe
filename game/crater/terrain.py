"""The crater's shape: a rim 900 m across, a lake, and an island 300 m across. The water is at z = 0."""

from functools import cache

import numpy as np

from oe.arrays import Array
from oe.geometry.frames import smoothstep
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal

RIM_RADIUS, ISLAND_RADIUS = 450.0, 150.0
CELL, CELLS = 2.0, 640
WATER_LEVEL = 0.0
# The mean height at each distance from the middle: island, beach, lake, far shore, cliffs, rim and outer flank.
PROFILE = (
    (0, 11),
    (55, 9),
    (105, 4.5),
    (135, 1.3),
    (ISLAND_RADIUS, 0),
    (175, -3.5),
    (225, -24),
    (290, -26),
    (335, -5),
    (352, 0),
    (372, 4),
    (392, 17),
    (410, 48),
    (432, 68),
    (RIM_RADIUS, 76),
    (475, 66),
    (580, 4),
    (625, -25),
)
LEDGE_HEIGHT = 14.0  # metres between the benches that hard strata leave in the cliffs


@cache
def crater_ground() -> Heightfield:
    axis = (np.arange(CELLS + 1) - CELLS / 2) * CELL
    x, y = np.meshgrid(axis, axis, indexing="ij")
    distance = np.hypot(x, y)

    def noise(wavelength: float, octaves: int, shift: float) -> Array:
        return fractal(x / wavelength + shift, y / wavelength + 1.7 * shift, octaves)

    walls = smoothstep(300, 400, distance)
    gullies = np.abs(noise(75, 4, 31.3))
    warped = distance + 34 * noise(130, 3, 11.1) * smoothstep(20, 130, distance) + walls * (56 * gullies - 9)
    radii, levels = np.array(PROFILE).T
    heights = np.mean([np.interp(warped + blur, radii, levels) for blur in (-6, -2, 2, 6)], axis=0)
    cliffs = smoothstep(4, 30, heights) * walls
    heights *= 1 + 0.95 * cliffs * noise(170, 3, 53.7)
    heights += 0.8 * cliffs * np.sin(heights * 2 * np.pi / LEDGE_HEIGHT) * LEDGE_HEIGHT / (2 * np.pi)
    inland = smoothstep(0.3, 6, np.abs(heights))
    heights += noise(52, 4, 77.9) * (0.5 + 6.0 * inland + 5 * cliffs)
    return Heightfield.quantised(heights, CELL)
