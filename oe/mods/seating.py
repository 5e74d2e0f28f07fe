"""Finding the root of a modder's mesh, by which it is seated on a body. The mesh runs along +Y."""

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import unit
from oe.geometry.mesh import connected_pieces

SHARP = 0.64  # The cosine of the angle between two faces, below which their edge is sharp.
FLAT, FACING_BACK = 0.9, 0.3  # An end's net area against its whole area, and the cosine of its most tilt.
BOTTOM, TOUCHING = 0.08, 0.03  # shares of the mesh's length


def root_of(points: Array, triangles: Array) -> Array:
    """The middle of its root.

    That is the cut ends at its bottom, whether they are capped or open. If it has none there, it may curl below its
    root as a ram's horn does, and the root is the largest cut end that faces back. Failing that it is its lowest part.
    """
    points, welded = np.unique(points.round(6) + 0.0, axis=0, return_inverse=True)
    triangles = welded.ravel()[triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(1)]
    heights = (points[:, 1] - points[:, 1].min()) / np.ptp(points[:, 1])
    lowest = points[heights <= TOUCHING]
    middle: Array = np.array((lowest[:, 0].min() + lowest[:, 0].max(), 0, lowest[:, 2].min() + lowest[:, 2].max())) / 2
    middle[1] = points[:, 1].min()
    if not len(triangles):
        return middle
    centres, areas, lows, corners = _cut_ends(points, triangles, heights)
    if (at_bottom := lows <= BOTTOM).any():
        return np.asarray(np.average(centres[at_bottom], axis=0, weights=areas[at_bottom]))
    pieces = connected_pieces(triangles, len(points))
    areas = areas * (pieces[corners] == pieces[heights.argmin()])
    return np.asarray(centres[areas.argmax()] if areas.any() else middle)


def _cut_ends(points: Array, triangles: Array, heights: Array) -> tuple[Array, Array, Array, Array]:
    """The centre, area, least height and a corner of each hole, or flat disc with a sharp rim, that faces back."""
    edges = np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2).reshape(-1, 2)
    owners = np.arange(len(edges)) // 3
    _, numbers, counts = np.unique(np.sort(edges) @ (1 << 32, 1), return_inverse=True, return_counts=True)
    a, b, c = points[triangles.T]
    normals, order = unit(np.cross(b - a, c - a)), numbers.argsort(kind="stable")
    pairs = np.column_stack([order[:-1], order[1:]])[numbers[order[:-1]] == numbers[order[1:]]]
    smooth = pairs[(normals[owners[pairs[:, 0]]] * normals[owners[pairs[:, 1]]]).sum(1) > SHARP]
    patches = connected_pieces(owners[smooth], len(triangles))[owners]
    is_rim = np.ones(len(edges), bool)
    is_rim[smooth] = False

    # Each loop of edges bounds a patch or a hole. A patch with two loops is a ring, or the side of a tube.
    open_edges = edges[counts[numbers] == 1, ::-1]
    ends = np.concatenate([edges[is_rim], open_edges])
    sheets = np.concatenate([patches[is_rim], np.full(len(open_edges), -1)])
    keys, renumbered = np.unique(sheets[:, None] * len(points) + ends, return_inverse=True)
    renumbered = renumbered.reshape(-1, 2)
    loops = connected_pieces(renumbered, len(keys))[renumbered[:, 0]]
    starts, stops = points[ends.T]
    count = loops.max(initial=-1) + 1

    def summed(values: Array) -> Array:
        totals = np.zeros((count, *values.shape[1:]))
        np.add.at(totals, loops, values)
        return totals

    lengths = np.linalg.norm(stops - starts, axis=1)
    centres = summed((starts + stops) / 2 * lengths[:, None]) / summed(lengths)[:, None]
    facing = summed(np.cross(starts, stops)) / 2
    areas, firsts = np.linalg.norm(facing, axis=1), np.unique(loops, return_index=True)[1]
    sheet_of, whole = sheets[firsts], np.bincount(patches[::3], np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2)
    is_alone = np.bincount(sheet_of + 1, minlength=1)[sheet_of + 1] == 1
    is_disc = is_alone & (areas > FLAT * whole[sheet_of])
    is_hole = (sheet_of < 0) & (areas < whole.sum() / 2)  # The outline of a sheet is no hole.
    is_whole_sheet = (sheet_of >= 0) & (whole[sheet_of] > whole.sum() / 2)
    kept = np.where(sheet_of < 0, is_hole, is_disc & ~is_whole_sheet) & (-facing[:, 1] > FACING_BACK * areas)
    lows = np.ones(count)
    np.minimum.at(lows, loops, heights[ends[:, 0]])
    return centres[kept], areas[kept], lows[kept], ends[firsts, 0][kept]
