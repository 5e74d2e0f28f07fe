"""The form in which all of a creature's surfaces reach the view."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oe.arrays import Array, Table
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


def coloured(
    surface: Surface, colours: ArrayLike, gloss: float, part: int, grain: ArrayLike = 0, bone: int = 0
) -> Mesh:
    """A rigid piece. `grain` counts the fibres of a tissue, across it."""
    vertices = np.zeros(len(surface.points), VERTEX)
    vertices["vertex"], vertices["normal"] = surface.points, surface.normals
    vertices["bones"][:, 0], vertices["weights"][:, 0] = bone, 1
    vertices["paint"][:, :3], vertices["paint"][:, 3] = colours, gloss
    vertices["mark"][:, 0], vertices["mark"][:, 1] = part, grain
    return Mesh(vertices, surface.triangles)
