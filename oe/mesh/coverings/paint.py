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


class Paint(NamedTuple):
    cells: Array  # (z, y, x, 4) bytes. Colours are already multiplied by alpha.
    low: Array
    cell: float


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
        centres, radii = np.vstack([s.centres for s in found]), np.concatenate([s.radii for s in found])[:, None]
        step = BOX_STEP * 2 ** round(math.log2(size))
        low = np.floor((centres - 1.1 * radii).min(0) / step) * step
        high = np.ceil((centres + 1.1 * radii).max(0) / step) * step
        finest = 2 ** (round(2 * math.log2(radii.min() / CELLS_A_RADIUS)) / 2)
        cell = max(finest, math.cbrt((high - low).prod() / most_cells), (high - low).max() / 1024)
        keys: list[object] = [(*low, *high, cell, size)]
        keys += [(s.brush, s.centres.tobytes(), s.radii.tobytes()) for s in found]
        done, paint = self._kept or ([], None)
        if paint is None or done != keys[: len(done)] or len(done) == len(keys):
            done = keys[:1]
            paint = Paint(np.zeros((*np.ceil((high - low) / cell).astype(int)[::-1], 4), np.uint8), low, cell)
        for stroke in found[len(done) - 1 : -1]:
            _apply_stroke(paint, stroke, size)
        self._kept, paint = (keys[:-1], paint), paint._replace(cells=paint.cells.copy())
        _apply_stroke(paint, found[-1], size)
        return paint


def _apply_stroke(paint: Paint, stroke: BrushStroke, size: float) -> None:
    brush, shape = stroke.brush, np.array(paint.cells.shape[:3])
    centres = ((stroke.centres - paint.low) / paint.cell - 0.5)[:, ::-1]
    radii = np.maximum(stroke.radii / paint.cell, 1.2)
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
    alpha = falloff(hard, np.sqrt(away[touched]), min(1.5 / radii.min(), 1))[:, None]
    index = np.column_stack(touched) + corner
    before, colours = paint.cells[tuple(index.T)], np.zeros((len(index), 4), np.float32)
    if brush.effect in ("paint", "bare"):
        colours[:, :3] = _colours(brush, (paint.low + (index[:, ::-1] + 0.5) * paint.cell) / size, facing[touched])
        colours[:, 3] = 1
    paint.cells[tuple(index.T)] = before + (255 * colours - before) * alpha + 0.5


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
