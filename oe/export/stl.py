"""One watertight, manifold solid for printing, in millimetres.

Every surface is given a thickness, which joins the parts and fattens the thin ones. What is enclosed is then filled.
"""

from collections.abc import Callable

import numpy as np

from oe.core.arrays import Array
from oe.export import voxels
from oe.geometry.frames import unit
from oe.geometry.mesh import joined
from oe.geometry.surface_nets import surface_net
from oe.mesh.coverings.plants import leaf_picture
from oe.mesh.coverings.simplified import LodModel

CELLS_ALONG, MOST_CELLS, BORDER = 320, 7_000_000, 5
THICKENING = 1.2  # cells, on each side of a surface
STRUT_ENDS = 24, 20_000  # How many cells of a loose piece and of the body are tried, as the ends of a strut.
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def make_stl(lod_model: LodModel, warn: Callable[[str], None]) -> bytes:
    """The creature as binary STL."""
    meshes = lod_model.levels[0]
    if len(meshes["fur"].triangles):
        warn("Its fur, down or quills are left out, since they are too fine to print.")
    whole, leaves = joined(meshes[name] for name in ("skin", "outer", "wood", "models")), meshes["leaves"]
    points = np.vstack([whole.vertices["vertex"], leaves.vertices["vertex"]]).astype(float)
    size = np.ptp(points, axis=0)
    cell = max(size.max() / CELLS_ALONG, (size.prod() / MOST_CELLS) ** (1 / 3))
    low = points.min(0) - BORDER * cell
    field = np.full((size / cell).astype(int) + 2 * BORDER + 2, voxels.REACH**2, np.float32)
    cut_outs = [leaf_picture(outline)[..., 3] > 60 for outline in lod_model.outlines]
    for mesh, stencils in ((whole, [np.ones((1, 1), bool)]), (leaves, cut_outs)):
        if len(corners := mesh.vertices[mesh.triangles]):
            layers = corners["bones"][:, 0, 1].astype(np.intp) * (mesh is leaves)
            places = corners["trim"].astype(float).clip(0, 1)
            voxels.splat(field, (corners["vertex"] - low) / cell, places, layers, np.stack(stencils))
    field = np.sqrt(field) - THICKENING
    solid = _filled(field < 0)
    if loose := _add_struts(solid):
        warn(f"Pieces that did not touch the body, {loose:,} in all, are joined to it by thin struts.")
        solid = _filled(solid)
    # Where a cell has changed sides, or would put a vertex on the lattice, it is kept just clear of the surface.
    surface, _ = surface_net(np.where(solid, np.minimum(field, -0.03), np.maximum(field, 0.03)))
    millimetres = (surface.points * cell + low) * 1000
    facets = np.zeros(len(surface.triangles), FACET)
    facets["corners"] = corners = (millimetres - (0, 0, millimetres[:, 2].min()))[surface.triangles]
    facets["normal"] = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / (1000 * cell) ** 2)
    return b"OE, in millimetres".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def _filled(solid: Array) -> Array:
    voxels.unpinch(solid, _pinches())
    filled: Array = _pieces(~solid) != 1  # The first piece of air holds the grid's corner.
    return filled


def _add_struts(solid: Array) -> int:
    """Join each other piece to the largest by a rod three cells thick. Returns how many there were."""
    cells, labels = np.argwhere(solid), _pieces(solid)[solid]
    order, counts = labels.argsort(kind="stable"), np.bincount(labels)[1:]
    *loose, body = sorted(np.split(cells[order], counts.cumsum()[:-1]), key=len)
    body = body[:: len(body) // STRUT_ENDS[1] + 1]
    for piece in loose:
        piece = piece[:: len(piece) // STRUT_ENDS[0] + 1]
        gaps = (piece**2).sum(1)[:, None] + (body**2).sum(1) - 2.0 * piece @ body.T
        own, other = np.unravel_index(gaps.argmin(), gaps.shape)
        for x, y, z in np.linspace(piece[own], body[other], 2 + int(np.sqrt(gaps.min()))).round().astype(int):
            solid[x - 1 : x + 2, y - 1 : y + 2, z - 1 : z + 2] = True
    return len(loose)


def _pieces(cells: Array) -> Array:
    labels, steps = np.zeros(cells.size, np.int32), np.array(cells.strides)
    voxels.label(cells.ravel(), np.concatenate([steps, -steps]), labels)
    return labels.reshape(cells.shape)


def _pinches() -> Array:
    """A surface is no manifold where two cells, of solid or of air, meet only at an edge or a corner."""
    fills = np.zeros(256, np.intp)
    for pattern in range(256):
        solid = [bool(pattern >> corner & 1) for corner in range(8)]
        for corner in (corner for corner in range(8) if not solid[corner]):
            crossed = any(
                solid[corner ^ a] and solid[corner ^ b] and not solid[corner ^ a ^ b]
                for a, b in ((1, 2), (1, 4), (2, 4))
            )
            opposite = sum(solid) in (2, 6) and solid == solid[::-1]
            fills[pattern] = corner + 1 if crossed or opposite else fills[pattern]
    return fills
