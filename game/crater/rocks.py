"""The shapes of the crater's rocks. Each stands on the origin, about 1 high."""

import math

import numpy as np

from game.crater.models import DetailLevel, SceneryModel
from oe.geometry.frames import about_x, about_z, unit, vec
from oe.geometry.lathe import lathe, sphere_outline
from oe.render.uploads import vertex_table

# Its radii, and its linear colour at the bottom and at the top.
ROCKS = {
    "boulder": ((1.0, 0.75, 0.8), (0.09, 0.08, 0.07), (0.3, 0.27, 0.22)),
    "lava rock": ((0.8, 0.65, 0.95), (0.03, 0.02, 0.02), (0.075, 0.065, 0.065)),
}


def rock(kind: str) -> SceneryModel:
    rng, (size, low, high) = np.random.default_rng(list(kind.encode())), ROCKS[kind]
    points, _, triangles = lathe(sphere_outline(np.linspace(np.pi, 0, 6)), 6)
    colours = np.array(low) + np.subtract(high, low) * (points[:, 1:2] + 1) / 2
    twists = np.array([about_z(-0.3 * k) @ about_x(math.pi / 2) for k in range(6)]).repeat(7, axis=0)
    points = (twists @ points[:, :, None])[:, :, 0]
    for _ in range(7):  # Chipped by planes, which keeps it convex.
        way = unit(rng.normal(size=3))
        points -= np.outer(np.maximum(points @ way - rng.uniform(0.55, 0.8), 0), way)
    rounded, points, order = unit(points), points * size + vec(0, 0, 0.25), triangles.ravel()
    a, b, c = points[triangles.T]
    normals, plain = unit(0.7 * unit(np.cross(b - a, c - a)).repeat(3, axis=0) + rounded[order]), 0 * points[order]
    paint = np.c_[colours[order], plain[:, 0]]
    vertices = vertex_table(vertex=points[order], normal=normals, paint=paint, leaf=plain - 1)
    level = DetailLevel(vertices, np.arange(len(order)).reshape(-1, 3))
    return SceneryModel([level], [], [np.unique(points.round(6) + 0.0, axis=0)])
