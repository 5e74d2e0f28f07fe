"""How the members of a crowd differ in shape from the model that they share. `varying.glsl` applies this."""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table

VARIATION = np.dtype([("variation", np.float32, 3)])  # A further vertex array, as `varying.glsl` describes it.
OFFSETS_A_ROW = 1024


class Variation(NamedTuple):
    """A mesh's morph targets. Few of them move any one vertex, so each vertex lists only those that do."""

    vertices: Table  # of VARIATION
    offsets: Array  # (rows, OFFSETS_A_ROW, 4)

    @staticmethod
    def of(targets: Array, coated: Array, least: float = 0.0) -> "Variation":
        """`targets` is (vertices, targets, 3): the offsets at a weight of 1, of which those under `least` are dropped.

        The vertices that are `coated` change colour with the coat.
        """
        moved = np.linalg.norm(targets, axis=2) > least
        counts, (rows, columns) = moved.sum(1), np.nonzero(moved)
        offsets = np.zeros((len(rows) // OFFSETS_A_ROW + 1, OFFSETS_A_ROW, 4), np.float32)
        offsets.reshape(-1, 4)[: len(rows)] = np.column_stack([targets[rows, columns], columns])
        vertices = np.zeros(len(targets), VARIATION)
        vertices["variation"] = np.column_stack([counts.cumsum() - counts, counts, coated])
        return Variation(vertices, offsets)
