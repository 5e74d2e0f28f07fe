"""UV unwrapping. Each patch is projected along the axis that it faces most, and patches are packed in rows.

xatlas packs tighter, but takes half a minute over one skin, and overlaps mirror images when it only packs.
"""

import numpy as np

from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.mesh import Mesh, connected_pieces

SIDE, PADDING = 2048, 3  # pixels


def unwrapped(mesh: Mesh) -> tuple[Mesh, Array]:
    """The mesh split at its seams, and each vertex's texture coordinates."""
    facing = mesh.vertices["normal"][mesh.triangles].sum(1)
    keys, corners = np.unique(6 * mesh.triangles + np.hstack([facing, -facing]).argmax(1)[:, None], return_inverse=True)
    vertices, triangles = mesh.vertices[keys // 6], corners.reshape(-1, 3)
    flat = np.take_along_axis(vertices["vertex"], (keys[:, None] + (1, 2)) % 3, 1).astype(float)
    patches = connected_pieces(triangles, len(keys))
    low, high = np.full((patches.max() + 1, 2), np.inf), np.full((patches.max() + 1, 2), -np.inf)
    np.minimum.at(low, patches, flat)
    np.maximum.at(high, patches, flat)
    sizes, flat = high - low, flat - low[patches]
    tall = sizes[:, 1] > sizes[:, 0]
    sizes[tall], flat[tall[patches]] = sizes[tall, ::-1], flat[tall[patches], ::-1]
    scale = (SIDE - 2 * PADDING) / max(sizes.max(), np.sqrt(sizes.prod(1).sum()))
    while (places := _packed(sizes * scale + 2 * PADDING)) is None:
        scale *= 0.96
        if scale * sizes.max() < 1:
            raise InputError("Its skin is in too many pieces to fit one picture. Take some parts off.")
    return Mesh(vertices, triangles), (places[patches] + PADDING + flat * scale) / SIDE


def _packed(sizes: Array) -> Array | None:
    """Pack rectangles in rows, tallest first. Returns their corners, or None if they do not fit."""
    places, x, y, row = np.zeros_like(sizes), 0.0, 0.0, 0.0
    for k in np.argsort(-sizes[:, 1]):
        width, height = sizes[k]
        if x + width > SIDE:
            x, y, row = 0.0, y + row, 0.0
        places[k], x, row = (x, y), x + width, max(row, height)
    return places if y + row <= SIDE else None
