"""Paint, as a 3D texture round the resting body, in which any mesh can look its colour up."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import FEATURES
from oe.blueprint.edits.mark_edits import BrushStroke, falloff, strokes
from oe.blueprint.marks import Brush, Effect
from oe.blueprint.parameters import rgb
from oe.core.arrays import Array
from oe.geometry.frames import smoothstep
from oe.mesh.coverings import patterns

EFFECTS: tuple[Effect, ...] = ("paint", "erase", "bare", "cover")
MOST_CELLS, CELLS_A_RADIUS = 2_500_000, 12
BOX_STEP = 1 / 8  # of the creature's size. The block grows in such steps, so that most strokes only add to it.
BARE = {"beak": ("#eab545", "#d08a2c"), "horn": ("#5a4636", "#33261e"), "bone": ("#e9e0c8", "#cfc2a2")}


class Block(NamedTuple):
    """A box of cubic cells."""

    low: tuple[float, ...]  # metres
    high: tuple[float, ...]
    cell: float

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of cells along Z, Y and X."""
        return tuple(math.ceil((high - low) / self.cell) for low, high in zip(self.low, self.high, strict=True))[::-1]


class Paint(NamedTuple):
    cells: Array  # (z, y, x, 4) bytes. Colours are already multiplied by alpha.
    block: Block


class Painter:
    """Rasterises brush strokes. It caches all but the last, so that a stroke under way is quick to redo."""

    def __init__(self) -> None:
        self._kept: tuple[list[object], Paint] | None = None

    def paint(self, blueprint: Blueprint, size: float, most_cells: int = MOST_CELLS) -> Paint | None:
        """`size` is the creature's diagonal."""
        found = list(strokes(blueprint, EFFECTS))
        if not found:
            self._kept = None
            return None
        centres, radii = np.vstack([s.centres for s in found]), np.concatenate([s.radii for s in found])
        block = block_round(centres, radii, size, None, most_cells)
        keys: list[object] = [(block, size)]
        keys += [(s.brush, s.centres.tobytes(), s.radii.tobytes()) for s in found]
        done, paint = self._kept or ([], None)
        if paint is None or done != keys[: len(done)] or len(done) == len(keys):
            done = keys[:1]
            paint = Paint(np.zeros((*block.shape, 4), np.uint8), block)
        for stroke in found[len(done) - 1 : -1]:
            _apply_stroke(paint, stroke, size)
        self._kept, paint = (keys[:-1], paint), paint._replace(cells=paint.cells.copy())
        _apply_stroke(paint, found[-1], size)
        return paint


def block_round(
    centres: Array, radii: Array, size: float, holding: Block | None, most_cells: int = MOST_CELLS
) -> Block:
    """A block that holds these dabs, and any other block, in cells that are fine enough for both."""
    step = BOX_STEP * 2 ** round(math.log2(size))
    low = np.floor((centres - 1.1 * radii[:, None]).min(0) / step) * step
    high = np.ceil((centres + 1.1 * radii[:, None]).max(0) / step) * step
    finest = 2 ** (round(2 * math.log2(radii.min() / CELLS_A_RADIUS)) / 2)
    if holding:
        low, high, finest = np.minimum(low, holding.low), np.maximum(high, holding.high), min(finest, holding.cell)
    cell = max(finest, math.cbrt((high - low).prod() / most_cells), (high - low).max() / 1024)
    return Block(tuple(low.tolist()), tuple(high.tolist()), float(cell))


def mixed(under: Array, colours: Array, alphas: Array) -> Array:
    """Cells with a stroke laid over them."""
    over: Array = under + (255 * colours - under) * alphas[:, None] + 0.5
    return over


def _apply_stroke(paint: Paint, stroke: BrushStroke, size: float) -> None:
    index, alphas, colours = stroke_cells(paint.block, stroke, size)
    cells = paint.cells.reshape(-1, 4)
    cells[index] = mixed(cells[index], colours, alphas)


def stroke_cells(block: Block, stroke: BrushStroke, size: float) -> tuple[Array, Array, Array]:
    """The flat index of each cell that a stroke touches, the stroke's strength there, and its colour."""
    brush, shape = stroke.brush, np.array(block.shape)
    centres = ((stroke.centres - block.low) / block.cell - 0.5)[:, ::-1]
    radii = np.maximum(stroke.radii / block.cell, 1.2)
    lows, highs = (np.clip(np.ceil(centres + way * radii[:, None]).astype(int), 1, shape - 1) for way in (-1, 1))
    corner = lows.min(0)
    away, facing = np.full(highs.max(0) - corner, 1, np.float32), np.zeros(highs.max(0) - corner, np.uint8)
    axes = np.abs(stroke.normals).argmax(1)
    for centre, radius, low, high, axis in zip(centres, radii, lows, highs, axes, strict=True):
        z, y, x = (
            ((np.arange(a, b) - c) / radius).astype(np.float32) ** 2 for a, b, c in zip(low, high, centre, strict=True)
        )
        window, own = tuple(map(slice, low - corner, high - corner)), z[:, None, None] + y[:, None] + x
        facing[window][own < away[window]] = axis
        np.minimum(away[window], own, out=away[window])
    touched = np.nonzero(away < 1)
    hard = brush.changed(softness=0, opacity=1) if brush.effect in ("bare", "cover") else brush
    alphas = falloff(hard, np.sqrt(away[touched]), min(1.5 / radii.min(), 1))
    index = np.column_stack(touched) + corner
    colours = np.zeros((len(index), 4), np.float32)
    if brush.effect in ("paint", "bare"):
        colours[:, :3] = _colours(brush, (block.low + (index[:, ::-1] + 0.5) * block.cell) / size, facing[touched])
        colours[:, 3] = 1
    return index @ (shape[1] * shape[2], shape[2], 1), alphas, colours


def _colours(brush: Brush, points: Array, facing: Array) -> Array:
    """`points` are in the creature's sizes. The texture is laid flat across the axis that the skin there faces."""
    if brush.effect == "paint" and brush.texture == "plain":
        return np.array(rgb(brush.tint))
    pattern = "base" if brush.effect == "bare" or brush.texture == "plain" else brush.texture
    x, y, z = points.T * brush.scale / FEATURES.get(pattern, 4)
    across, along = np.where(facing == 0, z, np.abs(x)), np.where(facing == 1, z, y)
    pixels = tuple((values * patterns.SIDE).astype(int) % patterns.SIDE for values in (across, along))
    tone, alpha = (values[pixels][:, None] / 255 for values in patterns.picture(pattern, 0, 0.5))
    names = (
        (BARE[brush.bares][0], *BARE[brush.bares])
        if brush.effect == "bare"
        else (brush.tint, brush.second, brush.third)
    )
    ground, first, second = np.array([rgb(name) for name in names])
    alpha = smoothstep(0.44, 0.56, alpha) if pattern in patterns.HARD_EDGED else alpha
    colours: Array = ground + (first + (second - first) * tone - ground) * alpha
    return colours
