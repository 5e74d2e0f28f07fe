"""Small coloured surfaces, from which flowers, fruit and fungi are put together. Each stands on the origin, along Y."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oe.core.arrays import Array
from oe.geometry.frames import unit
from oe.geometry.lathe import grid_triangles, lathe, sphere_outline


class PlantShape(NamedTuple):
    points: Array
    normals: Array
    colours: Array  # sRGB
    triangles: Array

    def moved(self, matrix: Array, shift: ArrayLike = 0) -> "PlantShape":
        return self._replace(points=self.points @ matrix.T + shift, normals=unit(self.normals @ np.linalg.inv(matrix)))


def merged(shapes: Iterable[PlantShape]) -> PlantShape:
    parts = list(shapes)
    firsts = np.cumsum([0, *(len(shape.points) for shape in parts)])
    points, normals, colours = (np.concatenate([shape[k] for shape in parts]) for k in range(3))
    triangles = np.concatenate([s.triangles + k for s, k in zip(parts, firsts, strict=False)])
    return PlantShape(points, normals, colours, triangles)


def lathed(outline: ArrayLike, sides: int, colours: ArrayLike) -> PlantShape:
    """A surface of revolution from heights and radii, with one colour or a colour for each height."""
    rows = np.array(outline, dtype=float)
    points, normals, triangles = lathe(rows, sides)
    row_colours = np.broadcast_to(np.array(colours), (len(rows), 3))
    return PlantShape(points, normals, row_colours.repeat(sides + 1, axis=0), triangles)


def ball(centre: ArrayLike, radii: ArrayLike, colour: ArrayLike, sides: int = 6) -> PlantShape:
    sphere = lathed(sphere_outline(np.linspace(np.pi, 0, sides // 2 + 2)), sides, colour)
    return sphere.moved(np.eye(3) * np.array(radii), centre)


def rod(start: Array, end: Array, radius: float, colour: ArrayLike) -> PlantShape:
    ring = np.array([(1, 0, 0), (-0.5, 0.3, 0.8), (-0.5, -0.3, -0.8), (1, 0, 0)])
    points = np.vstack([start + radius * ring, end + radius * ring])
    return PlantShape(points, unit(np.vstack([ring, ring])), np.tile(np.array(colour), (8, 1)), grid_triangles(2, 4))


def patch(points: Array, colours: Array) -> PlantShape:
    """A surface from a (rows, columns, 3) grid of points."""
    normals = np.cross(*np.gradient(points, axis=(0, 1)))
    normals[[0, -1]] = normals[[1, -2]]
    shown = np.broadcast_to(colours, points.shape).reshape(-1, 3)
    triangles = grid_triangles(*points.shape[:2])
    return PlantShape(points.reshape(-1, 3), unit(normals.reshape(-1, 3) + 1e-9), shown, triangles)


def blend(first: ArrayLike, second: ArrayLike, shares: ArrayLike) -> Array:
    mixed: Array = np.array(first) + (np.array(second) - np.array(first)) * np.array(shares)[..., None]
    return mixed


def spiral_directions(count: int, widest: float = np.pi) -> Array:
    """Directions spread evenly over a cap round Y."""
    k = np.arange(0.5, count)
    tilt, turn = np.arccos(1 - (1 - np.cos(widest)) * k / count), 2.39996 * k
    return np.column_stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)])
