"""Places at the feet of the crater's trees and cliffs, from which to climb them."""

import math

import numpy as np

from game.crater.crater import Crater, Place
from oe.geometry.frames import length, vec

TRUNK_ROOM = 0.07  # No trunk reaches farther from its tree's middle, against the tree's height.
CLIFF_SLOPE, FOOT_SLOPE = 1.7, 0.4  # rise over run
DRY = 0.3  # metres above the water
MOST_TRIED, LONGEST_DESCENT, STEP = 400, 14.0, 0.1  # cliffs, and metres


def foot_of_tree(crater: Crater, near: Place, size: float, water_level: float) -> Place | None:
    """Facing the nearest oak or pine that stands on dry ground."""
    trees = np.vstack([crater.flora["tree"], crater.flora["pine"]])
    trees = trees[trees[:, 2] > water_level + DRY]
    if not len(trees):
        return None
    x, y, _, height, _ = trees[np.hypot(trees[:, 0] - near.x, trees[:, 1] - near.y).argmin()].tolist()
    heading, away = math.atan2(near.x - x, y - near.y), TRUNK_ROOM * height + size
    return Place(x + away * math.sin(heading), y - away * math.cos(heading), heading)


def foot_of_cliff(crater: Crater, near: Place, size: float, water_level: float) -> Place | None:
    """Facing the nearest cliff that has dry ground under the open sky at its foot."""
    ground = crater.land.ground
    slopes = np.moveaxis(np.array(np.gradient(ground.heights, ground.cell)), 0, -1)
    steep = np.argwhere((np.linalg.norm(slopes, axis=2) > CLIFF_SLOPE) & (ground.heights > water_level))
    spots, along = steep * ground.cell - ground.half_width, np.arange(0, LONGEST_DESCENT, STEP)
    for k in np.linalg.norm(spots - near[:2], axis=1).argsort()[:MOST_TRIED]:
        east, north = slopes[tuple(steep[k])]
        up = vec(east, north, 0)[:2] / length(vec(east, north, 0))
        xs, ys = (spots[k] - along[:, None] * up).T
        heights = ground.height_at(xs, ys)
        for foot in np.flatnonzero(-np.diff(heights) < FOOT_SLOPE * STEP)[:1]:
            x, y = (spots[k] - (along[foot] + 1.5 * size) * up).tolist()
            z, roof = float(ground.height_at(x, y)), float(crater.land.tops.height_at(x, y))
            is_level = abs(z - heights[foot]) < FOOT_SLOPE * 1.5 * size
            if (
                is_level
                and z > water_level + DRY
                and roof <= z
                and not len(crater.land.solids_near(vec(x, y, z), 2 * size))
            ):
                return Place(x, y, math.atan2(-up[0], up[1]))
    return None
