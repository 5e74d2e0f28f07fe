"""Making a leaf's outline out of a line that a player has drawn."""

import numpy as np

from oe.blueprint.parts.foliage import LEAST_AREA, MOST_CORNERS, Corner
from oe.core.arrays import Array
from oe.core.errors import InputError

OPEN_GAP, SMOOTHING = 0.08, 0.003  # shares of the line's size


def repair_outline(line: Array, mirrored: bool) -> tuple[tuple[Corner, ...], list[str]]:
    """A closed leaf outline from (n, 2) drawn points, tip towards +Y, and a sentence for each repair it needed."""
    if len(line) < 3 - mirrored or not np.isfinite(line).all() or not (size := np.ptp(line, axis=0).max()):
        raise InputError("The outline is empty. Drag in the box to draw one.")
    repairs = []
    if mirrored:
        line = np.column_stack([np.abs(line[:, 0]), line[:, 1]])
        if line[[0, -1], 0].max() > OPEN_GAP * size:
            repairs.append("It was open, so its ends were joined to the rib.")
        line = np.vstack([line[:1] * (0, 1), line, line[-1:] * (0, 1)])
    elif np.linalg.norm(line[0] - line[-1]) > OPEN_GAP * size:
        repairs.append("It was open, so its ends were joined.")
    import shapely  # It is slow to load, and only a drawn leaf needs it.

    ring = shapely.LineString(np.vstack([line, line[:1]]))
    cells = list(shapely.polygonize([shapely.node(ring)]).geoms)
    if sum(cell.area > 1e-3 * size**2 for cell in cells) > 1:
        repairs.append("It crossed itself, so only its outer edge was kept.")
    cells += [shapely.transform(cell, lambda xy: xy * (-1, 1)) for cell in cells] * mirrored
    whole = shapely.union_all([cell.buffer(2e-3 * size, join_style="bevel") for cell in cells])
    largest = max(shapely.get_parts(whole), key=lambda part: part.area, default=None)
    if largest is None or largest.is_empty:
        raise InputError("The outline encloses no area. Draw round the leaf's edge, not along its rib.")
    tolerance = SMOOTHING * size
    while len(corners := shapely.get_coordinates(largest.exterior.simplify(tolerance))[:-1]) > MOST_CORNERS:
        tolerance *= 1.5
    stalk = corners[corners[:, 1].argmin()] * (not mirrored, 1)
    corners = (corners - stalk) / max(np.ptp(corners[:, 1]), np.abs(corners[:, 0] - stalk[0]).max())
    if len(corners) < 3 or shapely.Polygon(corners).area < 2 * LEAST_AREA:
        raise InputError("The outline encloses almost no area. Draw it wider.")
    return tuple((x, y) for x, y in (corners.round(3) + 0.0).tolist()), repairs
