"""Paint that follows the brush: each frame adds only the new dabs to a copy of the finished paint."""

from collections.abc import Sequence

import numpy as np

from oe.blueprint.edits.mark_edits import BrushStroke
from oe.blueprint.marks import Brush
from oe.core.arrays import Array
from oe.mesh.coverings.paint import Block, Paint, block_round, mixed, stroke_cells

Dabs = set[tuple[float, ...]]  # each one's centre and radius


class LivePaint:
    def __init__(self, finished: Paint | None) -> None:
        self.paint = self._finished = finished
        self._strokes: list[tuple[Brush, Dabs]] = []  # The brush of each stroke in `paint`, and its dabs so far.
        self._alphas = np.zeros((0, 0, 0), np.uint8)  # How strong the last of those strokes is in each cell.

    def show(self, strokes: Sequence[BrushStroke], size: float) -> bool:
        """Make `paint` the finished paint with these strokes over it. Returns whether it has changed."""
        dabs = [list(map(tuple, np.column_stack([s.centres, s.radii]).tolist())) for s in strokes]
        wanted = [(stroke.brush, set(own)) for stroke, own in zip(strokes, dabs, strict=True)]
        if wanted == self._strokes:
            return False
        if not self._is_start_of(wanted):
            self.paint, self._strokes = self._finished, []
        for k in range(max(len(self._strokes) - 1, 0), len(strokes)):
            is_new = k == len(self._strokes)
            fresh = np.array([is_new or dab not in self._strokes[k][1] for dab in dabs[k]])
            if fresh.any():
                self._add(BrushStroke(strokes[k].brush, *(column[fresh] for column in strokes[k][1:])), is_new, size)
            self._strokes[k:] = [wanted[k]]
        return True

    def _is_start_of(self, wanted: list[tuple[Brush, Dabs]]) -> bool:
        """Whether `wanted` only adds to what is shown: more dabs on its last stroke, or more strokes."""
        last = len(self._strokes) - 1
        if last < 0 or len(wanted) <= last:
            return last < 0
        (brush, dabs), (wanted_brush, wanted_dabs) = self._strokes[last], wanted[last]
        return self._strokes[:last] == wanted[:last] and brush == wanted_brush and dabs <= wanted_dabs

    def _add(self, dabs: BrushStroke, starts_stroke: bool, size: float) -> None:
        old = self.paint.block if self.paint else None
        block = block_round(dabs.centres, dabs.radii, size, old)
        if self.paint is None or old is None:
            cells = np.zeros((*block.shape, 4), np.uint8)
        elif block != old:
            cells = _resampled(self.paint.cells.view(np.uint32)[..., 0], old, block)[..., None].view(np.uint8)
            self._alphas = self._alphas if starts_stroke else _resampled(self._alphas, old, block)
        else:
            cells = self.paint.cells.copy() if self.paint is self._finished else self.paint.cells
        if starts_stroke:
            self._alphas = np.zeros(block.shape, np.uint8)
        self.paint = Paint(cells, block)

        # A stroke is as strong as its nearest dab, so a cell takes only what a new dab adds to that.
        index, alphas, colours = stroke_cells(block, dabs, size)
        had, wanted = self._alphas.ravel()[index], np.round(255 * alphas).astype(np.uint8)
        stronger = wanted > had
        index, had, wanted = index[stronger], had[stronger], wanted[stronger]
        self._alphas.ravel()[index] = wanted
        listed = cells.reshape(-1, 4)
        listed[index] = mixed(listed[index], colours[stronger], (wanted - had) / (255 - had).astype(np.float32))


def _resampled(values: Array, old: Block, new: Block) -> Array:
    """For each cell of the new block, the value of the old cell that holds its centre, or 0."""
    nearest, window = [], []
    for axis in range(3):
        centres = new.low[2 - axis] + (np.arange(new.shape[axis]) + 0.5) * new.cell
        places = ((centres - old.low[2 - axis]) // old.cell).astype(int)
        window.append(slice(*places.searchsorted((0, old.shape[axis]))))
        nearest.append(places[window[-1]])
    resampled, (zs, ys, xs) = np.zeros(new.shape, values.dtype), nearest
    in_sheet = ys[:, None] * old.shape[2] + xs
    for sheet, z in zip(resampled[tuple(window)], zs, strict=True):
        sheet[:] = values[z].take(in_sheet)
    return resampled
