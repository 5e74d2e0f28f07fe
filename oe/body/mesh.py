"""The form in which all of a creature's surfaces reach the view."""

from typing import NamedTuple

import numpy as np

from oe.arrays import Array, Table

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

    def joined(self, other: "Mesh") -> "Mesh":
        triangles = np.concatenate([self.triangles, other.triangles + len(self.vertices)])
        return Mesh(np.concatenate([self.vertices, other.vertices]), triangles)
