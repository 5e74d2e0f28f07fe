"""Boxes, spheres and cylinders with rounded edges."""

import numpy as np

from oe.core.arrays import Array
from oe.geometry.lathe import lathe, sphere_outline
from oe.geometry.surface_nets import Surface

BOX, SPHERE, CYLINDER = range(3)
ROUNDING = 0.24  # of the least half size


def rounding(form: int, half: Array) -> float:
    return float(half.min()) * (1 if form == SPHERE else ROUNDING)


def solid(form: int, half: Array) -> Surface:
    """A rounded box, sphere or cylinder, made by pulling apart the octants or the halves of a ball."""
    radius, quarter = rounding(form, half), np.linspace(0, np.pi / 2, 11 if form == SPHERE else 5)
    outline = sphere_outline(np.concatenate([[np.pi], np.pi - quarter, np.pi / 2 - quarter, [0]]))
    turns = np.concatenate([*(quarter + k * np.pi / 2 for k in range(4)), [0]])
    turns = turns if form == BOX else np.linspace(0, 2 * np.pi, 41)
    along, out = outline.T[:, :, None]
    normals = np.dstack(np.broadcast_arrays(out * np.cos(turns), along, out * np.sin(turns)))
    towards = np.pi / 4 + np.pi / 2 * (np.arange(len(turns)) // len(quarter)) if form == BOX else turns
    section = np.column_stack([np.cos(towards), 0 * towards, np.sin(towards)]) * (np.sqrt(2) if form == BOX else 1)
    apart = np.tile(section, (len(outline), 1, 1))
    apart[[0, -1]] = 0
    apart[..., 1] = np.repeat((-1, 1), len(outline) // 2)[:, None]
    triangles = lathe(outline, len(turns) - 1).triangles
    return Surface((radius * normals + apart * (half - radius)).reshape(-1, 3), normals.reshape(-1, 3), triangles)
