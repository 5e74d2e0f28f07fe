"""The crater's shape: a rim 900 m across, a lake, and an island 300 m across whose shore is at z = 0."""

import math
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import smoothstep
from oe.geometry.heightfield import Heightfield
from oe.geometry.noise import fractal

RIM_RADIUS, ISLAND_RADIUS = 450.0, 150.0
CELL, CELLS = 2.0, 640
ISLAND_TOP = 15.0  # metres. Nothing on the island is higher.
# The mean height at each distance from the middle: island, beach, lake, far shore, cliffs, rim and outer flank.
PROFILE = (
    (0, 7.5),
    (55, 6.5),
    (105, 4),
    (135, 1.3),
    (ISLAND_RADIUS, 0),
    (172, -4),
    (186, -11),
    (215, -58),
    (298, -62),
    (326, -12),
    (338, -4),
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
CAVE_HALF_WIDTH, CAVE_REACH, THINNEST_ROOF = 6.0, 52.0, 1.5  # metres


class Sites(NamedTuple):
    """Where the island's features are, as x and y."""

    crag: Array  # A cave runs through it from west to east.
    headland: Array  # A flooded cave runs through it from south to north.
    vents: Array  # (n, 3): also the radius of the cone. Lava has run from the first to the lake.
    hills: Array

    @staticmethod
    def pick(rng: np.random.Generator) -> "Sites":
        def near(*spots: tuple[float, float]) -> Array:
            shifted: Array = CELL * np.round((np.array(spots) + rng.uniform(-10, 10, (len(spots), 2))) / CELL)
            return shifted

        vents = np.column_stack([near((30, -84), (-84, -50), (-262, 250)), (30, 15, 26)])
        return Sites(near((22, 44))[0], near((152, 8))[0], vents, near((-30, -10), (-92, 30), (70, -16)))


class TerrainGrids(NamedTuple):
    """The crater's grids, each indexed [x, y]."""

    floor: Array
    tops: Array  # The same, but over a cave it is the top of the roof.
    ceiling: Array  # The underside of a roof, or NaN.
    lava: Array  # From 0 to 1.
    heat: Array  # From 0 to 1, where the lava glows.


def make_terrain(sites: Sites, seed: int) -> TerrainGrids:
    axis = (np.arange(CELLS + 1) - CELLS / 2) * CELL
    x, y = np.meshgrid(axis, axis, indexing="ij")
    distance, shifts = np.hypot(x, y), np.random.default_rng([seed, 1]).uniform(0, 900, 2)

    def noise(wavelength: float, octaves: int, shift: float) -> Array:
        return fractal(x / wavelength + shift + shifts[0], y / wavelength + 1.7 * shift + shifts[1], octaves)

    def away(spot: Array) -> Array:
        return np.asarray(np.hypot(x - spot[0], y - spot[1]))

    walls, bumps, crags = smoothstep(300, 400, distance), noise(52, 4, 77.9), noise(13, 3, 5.5)
    warped = distance + 30 * noise(130, 3, 11.1) * smoothstep(20, 130, distance)
    warped += walls * (56 * np.abs(noise(75, 4, 31.3)) - 9)
    radii, levels = np.array(PROFILE).T
    heights = np.mean([np.interp(warped + blur, radii, levels) for blur in (-6, -2, 2, 6)], axis=0)
    cliffs = smoothstep(4, 30, heights) * walls
    heights *= 1 + 0.95 * cliffs * noise(170, 3, 53.7)
    heights += 0.8 * cliffs * np.sin(heights * 2 * np.pi / LEDGE_HEIGHT) * LEDGE_HEIGHT / (2 * np.pi)
    heights += bumps * (0.5 + 5.5 * smoothstep(0.3, 6, np.abs(heights)) + 5 * cliffs)
    for hill in sites.hills:
        heights += 4.5 * np.exp(-((away(hill) / 27) ** 2))

    cave_floor = float(heights[away(sites.crag) < 40].mean()) - 1.5
    heights += (ISLAND_TOP - 1 + 2 * crags - heights) * smoothstep(30, 23, away(sites.crag) + 11 * crags)
    # The headland rises gently from inland, and ends in cliffs.
    along, across = x - sites.headland[0], np.abs(y - sites.headland[1])
    sheer = smoothstep(25, 17, np.hypot(np.maximum(along - 8, 0), across) + 9 * crags)
    heights += np.maximum(12 + 1.5 * crags - heights, 0) * sheer * smoothstep(-62, -14, along)

    lava, heat = np.zeros_like(heights), np.zeros_like(heights)
    for vent in sites.vents:
        out = away(vent) / vent[2]
        cone = smoothstep(1.15, 0.1, out) - 0.75 * smoothstep(0.3, 0.1, out)
        heights += 0.42 * vent[2] * cone * (1 + 0.25 * crags)
        lava = np.maximum(lava, smoothstep(1.2, 0.9, out + 0.5 * crags))
        heat = np.maximum(heat, smoothstep(0.3, 0.08, out))
    down = (sites.vents[0, 1] - y) / 90
    flow = np.abs(x - sites.vents[0, 0] - 14 * np.sin(4 * down)) / (12 + 20 * np.clip(down, 0, 1)) + 0.9 * crags
    flow = smoothstep(1.1, 0.8, flow) * smoothstep(0, 0.1, down) * smoothstep(1.15, 1, down)
    heights, lava = heights + flow * (0.5 + 0.7 * crags), np.maximum(lava, flow)
    heat = np.maximum(heat, 0.5 * flow * smoothstep(0.7, 0.1, down))
    lid = ISLAND_TOP - 2 + 2 * np.tanh((heights - ISLAND_TOP + 2) / 2)
    heights = np.where((distance < 250) & (heights > ISLAND_TOP - 2), lid, heights)

    terrain = TerrainGrids(heights.copy(), heights.copy(), np.full_like(heights, np.nan), lava, heat)
    _dig_cave(terrain, heights, x - sites.crag[0], y - sites.crag[1], cave_floor, 6.0, crags)
    _dig_cave(terrain, heights, y - sites.headland[1], x - sites.headland[0], -6.0, 11.0, crags)
    return terrain


def cave_bend(along: Array | float) -> Array:
    """How far a cave has wandered from its straight line."""
    return np.asarray(3.5 * np.sin(along * math.pi / 22))


def _dig_cave(
    terrain: TerrainGrids, heights: Array, along: Array, across: Array, level: float, height: float, rough: Array
) -> None:
    """Cut a trench, and leave a roof over the stretch where the rock is deep enough."""
    out = np.abs(across - cave_bend(along)) / CAVE_HALF_WIDTH
    cut = smoothstep(1.35, 0.6, out) * smoothstep(CAVE_REACH, 0.6 * CAVE_REACH, np.abs(along))
    dug = cut > 0
    terrain.floor[dug] = terrain.tops[dug] = (heights - cut * np.maximum(heights - level, 0))[dug]
    shallow = along[dug & (out < 0.7) & (heights < level + height + THINNEST_ROOF)]
    first, last = shallow[shallow < 0].max(initial=-CAVE_REACH), shallow[shallow > 0].min(initial=CAVE_REACH)
    roofed = (first < along) & (along < last) & (out < 1.8)
    arch = level + height * np.sqrt(np.maximum(1 - (out / 1.5) ** 2, 0)) + 1.2 * rough
    terrain.tops[roofed], terrain.ceiling[roofed] = heights[roofed], np.minimum(arch, heights - 0.4)[roofed]


def roof_prisms(terrain: TerrainGrids) -> Array:
    """(n, 2, 3, 3): the top and the underside of each triangle of roof, anticlockwise from above."""
    corners = np.array([((0, 0), (1, 0), (0, 1)), ((1, 0), (1, 1), (0, 1))])
    cells = np.argwhere(np.isfinite(terrain.ceiling))
    i, j = (cells[:, None, None] + corners).reshape(-1, 3, 2).transpose(2, 0, 1)
    kept = np.isfinite(terrain.ceiling[i, j]).all(1) & (terrain.tops[i, j] > terrain.floor[i, j]).any(1)
    i, j, half = i[kept], j[kept], Heightfield(terrain.floor, CELL).half_width
    return np.stack(
        [np.dstack([i * CELL - half, j * CELL - half, z[i, j]]) for z in (terrain.tops, terrain.ceiling)], 1
    )
