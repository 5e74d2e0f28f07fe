"""Surfaces of revolution and regular grids of triangles."""

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import unit
from oe.geometry.surface_nets import Surface


def grid_triangles(rows: int, columns: int) -> Array:
    """Triangles over a row-major grid of points, anticlockwise when rows advance in X and columns in Y."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    triangles: Array = (corner + np.array((0, columns, 1, 1, columns, columns + 1))).reshape(-1, 3)
    return triangles


def lathe(outline: Array, sides: int) -> Surface:
    """Spin (y, radius) points about Y. Each gives `sides + 1` vertices. Repeat a point for a sharp edge."""
    y, radius = outline.T
    chords = unit(np.diff(outline, axis=0))
    slope_y, slope_radius = unit(np.vstack([chords[:1], chords[:-1] + chords[1:], chords[-1:]])).T
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    cosine, sine, one = np.cos(angles), np.sin(angles), np.ones(sides + 1)
    points = np.stack([np.outer(radius, cosine), np.outer(y, one), np.outer(radius, sine)], axis=-1)
    normals = np.stack([np.outer(slope_y, cosine), np.outer(-slope_radius, one), np.outer(slope_y, sine)], axis=-1)
    return Surface(points.reshape(-1, 3), normals.reshape(-1, 3), grid_triangles(len(outline), sides + 1))


def sphere_outline(angles: Array) -> Array:
    """The unit sphere's outline at angles from the +Y pole, which should run from pi down to 0."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def sheet(points: Array) -> Surface:
    """A tube from a (rows, columns, 3) grid whose last column repeats its first."""
    around = np.roll(points[:, :-1], -1, axis=1) - np.roll(points[:, :-1], 1, axis=1)
    normals = unit(np.cross(np.gradient(points, axis=0), np.concatenate([around, around[:, :1]], axis=1)))
    normals[[0, -1]] = normals[[1, -2]]  # The ends may be single points, which have no direction round them.
    return Surface(points.reshape(-1, 3), normals.reshape(-1, 3), grid_triangles(*points.shape[:2]))
