"""Leaving marks on a creature's surface, and finding where they lie now."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.marks import FARTHEST, MAX_DABS, Brush, BrushMark, Dab, Effect
from oe.blueprint.rails import Rail
from oe.core.arrays import Array
from oe.geometry.frames import unit

SIDES = {"both": (-1, 0, 1), "right": (0, 1), "left": (-1, 0)}


class BrushStroke(NamedTuple):
    """One brush stroke in the creature's own coordinates, with the dabs of all its mirror images and copies."""

    brush: Brush
    centres: Array  # (n, 3)
    radii: Array
    normals: Array
    ways: Array  # that the brush was moving

    def weights(self, points: Array) -> tuple[Array, Array, Array]:
        """The indices of the points that the stroke touches, its strength at each, and the nearest dab to each."""
        low, high = (self.centres - self.radii[:, None]).min(0), (self.centres + self.radii[:, None]).max(0)
        near = np.flatnonzero(((points > low) & (points < high)).all(1))
        best, which = np.full(len(near), np.inf, np.float32), np.zeros(len(near), int)
        x, y, z = points[near].T.astype(np.float32)
        for k, ((a, b, c), radius) in enumerate(zip(self.centres.tolist(), self.radii.tolist(), strict=True)):
            away = ((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2) / radius**2
            which[away < best], best = k, np.minimum(best, away)
        touched = best < 1
        return near[touched], falloff(self.brush, np.sqrt(best[touched])), which[touched]


def falloff(brush: Brush, away: Array, least: float = 0.1) -> Array:
    """The brush's strength at a distance `away`, in dab radii. The edge fades over at least `least` of a radius."""
    inside = np.clip((1 - away) / max(brush.softness, least), 0, 1)
    weights: Array = brush.opacity * inside * inside * (3 - 2 * inside)
    return weights


def dab_at(rail: Rail, point: Array, radius: float) -> Dab:
    at, offset = rail.locate(point)
    x, y, z = (np.clip(offset, -FARTHEST, FARTHEST).round(3) + 0.0).tolist()
    return round(at, 4), x, y, z, min(float(f"{radius / rail.site(at).radii[::2].mean():.3g}"), FARTHEST)


def add_marks(blueprint: Blueprint, brush: Brush, dabs: dict[tuple[int, str], list[Dab]]) -> Blueprint:
    """Add one brush stroke. `dabs` is keyed by the part, and by which of the part's sides the dabs go on."""
    order = 1 + last_order(blueprint)
    for (part, sides), own in dabs.items():
        mark = BrushMark(order=order, brush=brush, dabs=tuple(own[:MAX_DABS])).changed(sides=sides)
        blueprint = edits.set_values(blueprint, part, marks=(*blueprint.part(part).marks, mark))
    return blueprint


def last_order(blueprint: Blueprint) -> int:
    """The number of the latest brush stroke, or 0."""
    return max((mark.order for part in blueprint.parts for mark in part.marks), default=0)


def keep_marks(blueprint: Blueprint, wanted: Callable[[BrushMark], bool]) -> Blueprint:
    thinned = [
        p.changed(marks=tuple(filter(wanted, p.marks))) for p in blueprint.parts if not all(map(wanted, p.marks))
    ]
    return edits.replace(blueprint, *thinned) if thinned else blueprint


def clear_marks(blueprint: Blueprint, effects: Sequence[Effect]) -> Blueprint:
    return keep_marks(blueprint, lambda mark: mark.brush.effect not in effects)


def moved_to_rail(marks: tuple[BrushMark, ...], before: Rail, after: Rail) -> tuple[BrushMark, ...]:
    """Move a part's marks from its old rail to its new one, after the points of its path have changed."""
    steps = np.linspace(0, 1, 33)
    moved = [after.locate(before.site(at).position)[0] for at in steps]
    return tuple(
        mark.changed(dabs=tuple((round(float(np.interp(at, steps, moved)), 4), *rest) for at, *rest in mark.dabs))
        for mark in marks
    )


def strokes(blueprint: Blueprint, effects: Sequence[Effect], after: int = -1) -> Iterator[BrushStroke]:
    """The creature's brush strokes that have one of these effects and a number above `after`, oldest first."""
    layout, found = lay_out(blueprint), dict[tuple[int, Brush], list[Array]]()
    marks = ((part, mark) for part in blueprint.parts for mark in part.marks)
    for part, mark in (pair for pair in marks if pair[1].order > after and pair[1].brush.effect in effects):
        dabs = np.array(mark.dabs)
        centres, normals, radii = layout.rails[part.id].places(dabs[:, 0], dabs[:, 1:4])
        ways = unit(np.gradient(centres, axis=0)) if len(dabs) > 1 else 0 * centres
        for copy in (copy for copy in layout.copies[part.id] if copy.side in SIDES[mark.sides]):
            for flip in ((1, 1, 1), (-1, 1, 1)) if copy.central and mark.sides == "both" else ((1, 1, 1),):
                turned = [vectors @ copy.matrix.T * flip for vectors in (normals, ways)]
                rows = np.column_stack([copy.placed(centres) * flip, dabs[:, 4] * radii[:, ::2].mean(1), *turned])
                found.setdefault((mark.order, mark.brush), []).append(rows)
    for (_, brush), pieces in sorted(found.items(), key=lambda pair: pair[0][0]):
        rows = np.vstack(pieces)
        yield BrushStroke(brush, rows[:, :3], rows[:, 3], rows[:, 4:7], rows[:, 7:])
