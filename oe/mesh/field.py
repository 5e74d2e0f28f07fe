"""The distance field of a body's flesh. Each cone is sampled only in its own small box."""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table
from oe.geometry import cones

TRIANGLES_PER_CELL_FACE = 2.9  # What surface nets give, averaged over all orientations.
THINNEST_CELLS = 0.85  # Flesh thinner than this would break up, so it is drawn this thick.
MARGIN_CELLS = 2.0
MAX_SAMPLES = 24_000_000
SIZES_PER_OCTAVE = 12  # Cell sizes come in steps, so the mesh does not shimmer during a drag.


class Field(NamedTuple):
    values: Array  # (nx, ny, nz) float32: signed distance in metres, true near the surface only
    origin: Array  # of the first sample
    cell: float


def cell_for(flesh: Table, triangles: int) -> float:
    """The cell size that gives about this many triangles."""
    radii, squash = flesh["radii"], flesh["squash"].mean(1)
    flanks = np.pi * radii.sum(1) * np.hypot(flesh["length"], radii[:, 1] - radii[:, 0]) * squash
    area = max(0.86 * flanks.sum(), 4 * np.pi * (radii.max(1) ** 2 * squash).max())
    low, high = cones.boxes(flesh)
    extent = high.max(0) - low.min(0)
    cell = max(np.sqrt(area * TRIANGLES_PER_CELL_FACE / triangles), extent.max() / 2000)
    while np.prod(extent / cell + 4 * MARGIN_CELLS) > min(MAX_SAMPLES, 400 * triangles):
        cell *= 1.1
    return float(2 ** (np.round(np.log2(cell) * SIZES_PER_OCTAVE) / SIZES_PER_OCTAVE))


def thickened(flesh: Table, cell: float) -> Table:
    flesh = flesh.copy()
    thinnest = THINNEST_CELLS * cell
    flesh["radii"] = np.maximum(flesh["radii"], thinnest)
    flesh["squash"] = np.maximum(flesh["squash"], thinnest / flesh["radii"].mean(1, keepdims=True))
    return flesh


def sample_field(flesh: Table, lobes: Table, cell: float, mirrored: bool = False) -> Field:
    """Sample the flesh's signed distance on a grid. A lobe blends into its parent only, so limbs do not fuse.

    If the flesh is `mirrored`, only its right half is sampled, and the field is exactly symmetric.
    """
    shapes = cones.profile(flesh)
    # A fillet needs the parent's field to be true as far out as the fillet reaches.
    low, high = cones.boxes(flesh)
    blends = np.minimum(lobes["blend"], 2 * flesh["radii"].max())
    reach = (blends[flesh["lobe"]] + MARGIN_CELLS * cell)[:, None]
    lobe_starts = np.flatnonzero(np.diff(flesh["lobe"], prepend=-1))
    lobe_low, lobe_high = np.minimum.reduceat(low - reach, lobe_starts), np.maximum.reduceat(high + reach, lobe_starts)
    for child in np.flatnonzero(lobes["parent"] >= 0):
        touched = flesh["lobe"] == lobes["parent"][child]
        touched &= ((low < lobe_high[child]) & (high > lobe_low[child])).all(1)
        reach[touched] = np.maximum(reach[touched], 0.75 * blends[child] + cell)

    reach *= np.maximum(flesh["squash"].max(1) / shapes[:, 4], 1).clip(max=2.5)[:, None]
    low, high = _own_boxes(flesh, low - reach, high + reach, reach)
    first, last = np.floor(low / cell).astype(int), np.ceil(high / cell).astype(int) + 1
    corner, beyond = first.min(0) - 1, last.max(0) + 1
    if mirrored:
        corner[0] = min(corner[0], 1 - beyond[0])
        beyond[0] = 1 - corner[0]
        first[flesh["side"] == 0, 0] = np.minimum(0, last[flesh["side"] == 0, 0] - 1)
    first, last = first - corner, last - corner
    far = np.float32(1e3 * cell + blends.max())
    values = np.full(beyond - corner, far, np.float32)
    matrices = cones.to_local(flesh)
    steps = (matrices * cell).astype(np.float32)
    offsets = np.einsum("nij,nj->ni", matrices, (first + corner) * cell - flesh["start"]).astype(np.float32)
    counting = np.arange(max(values.shape), dtype=np.float32)
    shapes = shapes.astype(np.float32)

    patches: dict[int, tuple[Array, Array]] = {}
    for lobe, members in enumerate(np.split(np.arange(len(flesh)), lobe_starts[1:])):
        if mirrored and lobes["side"][lobe] < 0:
            continue
        start = first[members].min(0)
        patch = np.full(last[members].max(0) - start, far, np.float32)
        for k in members:
            nx, ny, nz = (last[k] - first[k]).tolist()
            step = steps[k, :, :, None]
            along_z = step[:, 2] * counting[:nz] + offsets[k, :, None]
            sheet = (step[:, 1] * counting[:ny])[:, :, None] + along_z[:, None]
            x, y, z = (step[:, 0] * counting[:nx])[:, :, None] + sheet.reshape(3, 1, -1)
            window = patch[_window(first[k] - start, last[k] - start)]
            np.minimum(window, cones.distance(x, y, z, shapes[k]).reshape(nx, ny, nz), out=window)
        patches[lobe] = start, patch
        window = values[_window(start, start + patch.shape)]
        np.minimum(window, patch, out=window)
        if lobes["parent"][lobe] >= 0:
            _fillet(values, patches[lobe], patches[lobes["parent"][lobe]], float(blends[lobe]))
    if mirrored:
        values = np.minimum(values, values[::-1])
    for axis in range(3):  # Whatever the fillets did, the surface must close.
        values.swapaxes(0, axis)[[0, -1]] = far
    return Field(values, corner * cell, cell)


def _own_boxes(flesh: Table, low: Array, high: Array, reach: Array) -> tuple[Array, Array]:
    """Shrink the cones' sampling boxes. Within a chain, a cone's neighbours already cover its round ends."""
    ends, axes, growth = cones.ends(flesh), flesh["frame"][:, :, 1], np.abs(cones.profile(flesh)[:, 2])
    joined = (np.diff(flesh["lobe"]) == 0) & (np.abs(ends[1:, 0] - ends[:-1, 1]).sum(1) < 1e-3 * flesh["length"][1:])
    apart = np.linalg.norm(np.diff(axes, axis=0), axis=1)
    slant = np.where(joined, apart + np.maximum(growth[1:], growth[:-1]), np.inf)
    slant = np.minimum(np.maximum(np.append(slant, np.inf), np.append(np.inf, slant)), 9)[:, None]
    radius = flesh["radii"].max(1, keepdims=True) + reach
    across = np.linalg.norm(flesh["frame"][:, :, ::2] * cones.widest_squash(flesh)[:, None], axis=2)
    extent = radius * (across + 1.2 * slant * np.abs(axes))
    return np.maximum(low, ends.min(1) - extent), np.minimum(high, ends.max(1) + extent)


def _fillet(values: Array, child: tuple[Array, Array], parent: tuple[Array, Array], blend: float) -> None:
    low = np.maximum(child[0], parent[0])
    high = np.minimum(child[0] + child[1].shape, parent[0] + parent[1].shape)
    if (high > low).all():
        a, b = (patch[_window(low - start, high - start)] for start, patch in (child, parent))
        window = values[_window(low, high)]
        np.minimum(window, cones.smooth_minimum(a, b, blend), out=window)


def _window(low: Array, high: Array) -> tuple[slice, ...]:
    return tuple(map(slice, low.tolist(), high.tolist()))
