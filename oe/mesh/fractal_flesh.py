"""The meshes of fractal flesh. Each is closed, and its rings follow its proportions, so that it has no slivers."""

import math

import numpy as np

from oe.body.components import BONES, FLESHES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.capsules import capsule
from oe.geometry.frames import vec
from oe.geometry.mesh import VERTEX, Mesh, face_sums
from oe.geometry.noise import multifractal
from oe.mesh.skin_attributes import paint_coat

SLENDEREST, MOST_TAPER, FLATTEST = 60.0, 4.0, 1.6  # Flesh is drawn with its proportions clamped to these ratios.
RELAXATIONS, ROUNDING = 4, 0.15  # Passes of smoothing, and how much each may blunt a crest.
COARSEST, FINEST = 3, 8  # Limits on the vertices in a ring, divided by 8.
DEPTH, LUMPS, SHARED_LENGTH = 0.85, 0.45, 3.0  # In radii: crest to hollow; lumps in one; and the shared shape's length.


def make_flesh(world: World, triangles: int) -> Mesh:
    rows = world[FLESHES]
    shapes = [_proportions(row) for row in rows]
    area = sum(radii.mean() * (2 * radii.mean() + length) * math.tau for radii, length, _ in shapes)
    edge, pieces, faces, count = math.sqrt(2 * area / triangles), [], [], 0
    for row, (radii, length, squash) in zip(rows, shapes, strict=True):
        half = min(max(round(radii.mean() * math.pi / 4 / edge), COARSEST), FINEST)
        growth = radii[1] / radii[0] * (1 + 1e-6)  # Rings are as far apart as they are wide.
        slant = math.hypot(length, radii[1] - radii[0]) / radii[0] * math.log(growth) / (growth - 1)
        along, outward, own = capsule(half, rings := round(slant * half * 4 / math.pi))
        radius = radii[0] * growth**along if rings else np.full(len(along), radii.mean())
        share = (growth**along - 1) / (growth - 1) if rings else along + 0.5
        axis = row["start"] + np.outer(share * length + (row["length"] - length) / 2, row["frame"][:, 1])
        stretch = slant if row["own"] else min(SHARED_LENGTH, 2 * slant)
        offset = np.random.default_rng([int(row["seed"]), int(row["own"])]).uniform(0, 200, 3)
        spots = LUMPS * (outward + np.outer(along - 0.5, (0, stretch, 0))) + offset
        reach = (outward * radius[:, None] * vec(squash[0], 1, squash[1])) @ row["frame"].T
        pieces.append((axis, reach, spots))
        faces.append(count + (own if np.linalg.det(row["frame"]) > 0 else own[:, ::-1]))
        count += len(along)
    owners = rows[np.repeat(np.arange(len(rows)), [len(piece[0]) for piece in pieces])]
    axis, reach, spots = map(np.concatenate, zip(*pieces, strict=True))
    height, vertices = owners["roughness"] * (multifractal(spots, 3) - 0.45), np.zeros(count, VERTEX)
    points = _relaxed(axis + reach * (1 + DEPTH * height)[:, None], corners := np.concatenate(faces))
    vertices["vertex"], vertices["normal"] = points, _normals(points, corners)
    vertices["bones"][:, 0], vertices["weights"][:, 0], vertices["mark"][:, 0] = owners["bone"], 1, owners["part"]
    paint_coat(vertices, world[BONES])
    vertices["paint"][:, 1] = np.clip(0.9 + 1.3 * height, 0.3, 1)  # Hollows are in shade.
    return Mesh(vertices, corners)


def _proportions(row: Table) -> tuple[Array, float, Array]:
    """The radii, length and squash at which a piece of flesh is drawn."""
    squash = np.maximum(row["squash"], row["squash"].max() / FLATTEST)
    mean = math.sqrt(squash.prod())
    radii = row["radii"] * mean
    radii = np.maximum(radii, max(radii.max() / MOST_TAPER, row["length"] / SLENDEREST))
    return radii, max(float(row["length"]), 1.5 * float(np.ptp(radii))), squash / mean


def _relaxed(points: Array, triangles: Array) -> Array:
    """Each vertex slides towards the middle of its neighbours, which evens out the triangles on steep lumps."""
    own, next_to = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    counts = np.bincount(own)[:, None]
    for _ in range(RELAXATIONS):
        pull = np.column_stack([np.bincount(own, column[next_to]) for column in points.T]) / counts - points
        normals = _normals(points, triangles)
        points = points + 0.8 * (pull - (1 - ROUNDING) * normals * (pull * normals).sum(1, keepdims=True))
    return points


def _normals(points: Array, triangles: Array) -> Array:
    sums = face_sums(points, triangles)
    normals: Array = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return normals
