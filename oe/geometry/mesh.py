"""The vertex format and the mesh type in which all of a creature's surfaces are drawn."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oe.core.arrays import Array, Table
from oe.geometry.frames import unit
from oe.geometry.surface_nets import Surface

BONES_PER_VERTEX = 4
VERTEX = np.dtype(
    [
        ("vertex", np.float32, 3),  # metres, in the rest pose
        ("normal", np.float32, 3),
        ("bones", np.float32, BONES_PER_VERTEX),  # rows of the bones table
        ("weights", np.float32, BONES_PER_VERTEX),  # these sum to 1
        # Skin: paleness, openness to the sky, metres along the skeleton, and signed distance from a seam.
        # Fittings: red, green, blue and gloss.
        ("paint", np.float32, 4),
        ("mark", np.float32, 2),  # the part's id, and the strength of the seam: negative if it is a mouth that opens
        ("lift", np.float32, 3),  # From its place on the plain body, where its coat and paint are looked up.
        # How bare skin is, or minus a shell's gloss. Then fur's kind, or 1 on a fitting that takes no paint.
        ("trim", np.float32, 2),
    ]
)


class Mesh(NamedTuple):
    vertices: Table  # of VERTEX
    triangles: Array  # (n, 3)


def joined(meshes: Iterable[Mesh]) -> Mesh:
    blocks, triangles, count = [np.zeros(0, VERTEX)], [np.zeros((0, 3), int)], 0
    for mesh in meshes:
        blocks.append(mesh.vertices)
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(blocks, dtype=VERTEX), np.concatenate(triangles))


def connected_pieces(groups: Array, count: int) -> Array:
    """For each of `count` things, the number of its connected piece. Each row of `groups` joins some of them."""
    labels = np.arange(count)
    while ((own := labels[groups]) != (least := own.min(1, keepdims=True))).any():
        np.minimum.at(labels, own, least)
        labels = labels[labels[labels]]
    return np.unique(labels, return_inverse=True)[1]


def face_sums(points: Array, triangles: Array) -> Array:
    """At each vertex, the sum of its triangles' normals, each as long as twice its area."""
    a, b, c = points[triangles.T]
    faces = np.cross(b - a, c - a)
    return np.column_stack([np.bincount(triangles.T.ravel(), np.tile(column, 3), len(points)) for column in faces.T])


def displaced(mesh: Mesh, offsets: Array) -> Mesh:
    """A copy of a mesh with its vertices moved by `offsets`, and its normals turned with its faces."""
    vertices = mesh.vertices.copy()
    moved = mesh.triangles[np.asarray(offsets.any(1))[mesh.triangles].any(1)]
    vertices["vertex"] += offsets
    vertices["lift"] += offsets
    for sign, points in ((-1, mesh.vertices["vertex"]), (1, vertices["vertex"])):
        sums = face_sums(points, moved)
        vertices["normal"] += sign * unit(sums / (np.abs(sums).max(initial=0) + 1e-30))
    vertices["normal"] = unit(vertices["normal"])
    return Mesh(vertices, mesh.triangles)


def coloured(
    surface: Surface, colours: ArrayLike, gloss: float, part: int, grain: ArrayLike = 0, bone: int = 0
) -> Mesh:
    """A mesh that moves rigidly with one bone. `grain` counts the fibres of a tissue, across it."""
    vertices = np.zeros(len(surface.points), VERTEX)
    vertices["vertex"], vertices["normal"] = surface.points, surface.normals
    vertices["bones"][:, 0], vertices["weights"][:, 0] = bone, 1
    vertices["paint"][:, :3], vertices["paint"][:, 3] = colours, gloss
    vertices["mark"][:, 0], vertices["mark"][:, 1] = part, grain
    return Mesh(vertices, surface.triangles)
