"""Where every part of a blueprint lies, and the copies that its symmetry makes of it."""

import math
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint, shape_only
from oe.blueprint.parts.base import Attached, Part, Seated
from oe.blueprint.parts.mod_meshes import apply_mesh
from oe.blueprint.rails import CENTRE_TOLERANCE, Rail, Site
from oe.blueprint.sketch import NONE, Sketch
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import about_axis, about_y

CENTRE, RIGHT, LEFT = 0, 1, -1
MAX_BONES, MAX_COPIES = 3000, 6000
_SIDES = {"both": (RIGHT, LEFT), "right": (RIGHT,), "left": (LEFT,)}
_UNTURNED, _UNMOVED, _MIRROR = np.eye(3), np.zeros(3), np.array((-1.0, 1, 1))


class Copy(NamedTuple):
    """One of a part's appearances on the body: the stored part, moved by `matrix` and `shift`."""

    matrix: Array
    shift: Array
    side: int
    central: bool  # Whether what it carries may still be mirrored.
    parent: int  # Which copy of its parent it sits on,
    bone: int  # and on which of that parent's bones, as stored.
    turn: float = 0.0  # How far round that parent it is from the stored part,
    step: float = 0.0  # and how far along.

    def placed(self, points: Array) -> Array:
        moved: Array = points @ self.matrix.T + self.shift
        return moved

    def stored(self, point: Array) -> Array:
        back: Array = (point - self.shift) @ self.matrix
        return back


class _Grown(NamedTuple):
    """A part, and the sketch's `row_counts` before and after it grew."""

    part: Part
    before: tuple[int, ...]
    after: tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """Each part's site, rail and copies by part id, parents first. It is cached, so treat it as read-only."""

    sites: dict[int, Site]
    rails: dict[int, Rail]
    copies: dict[int, list[Copy]]
    sketch: Sketch
    grown: dict[int, _Grown]

    def sides(self, part_id: int) -> tuple[int, ...]:
        return tuple(copy.side for copy in self.copies[part_id])

    def is_central(self, part_id: int) -> bool:
        return self.copies[part_id][0].central


def lay_out(blueprint: Blueprint) -> Layout:
    return _lay_out(shape_only(blueprint))


_latest: deque[Layout] = deque(maxlen=1)  # An edit changes few parts, so the next layout copies the rest from this.


@lru_cache(maxsize=8)
def _lay_out(blueprint: Blueprint) -> Layout:
    layout, bones, copies = Layout({}, {}, {}, Sketch(), {}), 0, 0
    earlier, sketch = _latest[0] if _latest else layout, layout.sketch
    before = sketch.row_counts()
    for part in blueprint.branch(blueprint.root.id):
        sketch.part, known = part.id, earlier.grown.get(part.id)
        same_seat = layout.rails.get(part.parent) is earlier.rails.get(part.parent)
        # Rows refer to bones and lobes by number, so those numbers must be the same too.
        if known and same_seat and known.part == part and known.before[:2] == before[:2]:
            layout.sites[part.id], layout.rails[part.id] = earlier.sites[part.id], earlier.rails[part.id]
            layout.copies[part.id] = earlier.copies[part.id]
            sketch.take_rows(earlier.sketch, known.before, known.after)
        else:
            _grow(part, layout)
        after = sketch.row_counts()
        layout.grown[part.id] = _Grown(part, before, after)
        copies += len(layout.copies[part.id])
        bones += (after[0] - before[0]) * len(layout.copies[part.id])
        if bones > MAX_BONES or copies > MAX_COPIES:
            raise InputError(f"The creature would have more than {MAX_BONES} bones or {MAX_COPIES} copies of parts.")
        before = after
    _latest.append(layout)
    return layout


def _grow(part: Part, layout: Layout) -> None:
    if isinstance(part, Seated):
        site = layout.rails[part.parent].site(part.at, part.offset, part.can_leave_skin)
    elif not part.can_be_root:
        site = layout.rails[part.parent].site(1.0)
    else:
        site = Site(np.zeros(3), np.eye(3), np.ones(3), NONE, NONE)
    layout.sites[part.id], layout.rails[part.id] = site, part.grow(site, layout.sketch)
    if part.origin and part.origin.mesh:
        apply_mesh(part, part.origin.mesh, site, layout.sketch)
    if part.flesh and not part.is_plant:
        part.flesh.cover(layout.sketch)
    itself = Copy(_UNTURNED, _UNMOVED, CENTRE, _may_mirror(part), 0, site.bone)
    layout.copies[part.id] = [itself] if part.can_be_root else _copies(part, itself, layout)


def _may_mirror(part: Part) -> bool:
    return not part.is_plant and (part.is_bilateral or not part.can_be_root)


def _copies(part: Part, itself: Copy, layout: Layout) -> list[Copy]:
    """A part's copies. Mirroring starts at the first part off the centre plane, and covers all that it carries."""
    assert isinstance(part, Attached)
    rail, parents, wanted = layout.rails[part.id], layout.copies[part.parent], _SIDES[part.sides]
    variants, radial = [itself], False
    if isinstance(part, Seated) and part.pattern[0] != "bilateral":
        variants, radial = _variants(part, itself, layout), part.pattern[0] == "radial"
    found = []
    for index, parent in enumerate(parents):
        for variant in variants:
            matrix, shift = parent.matrix, parent.shift
            if variant is not itself:
                matrix, shift = matrix @ variant.matrix, parent.placed(variant.shift)
            copy = Copy(matrix, shift, parent.side, False, index, variant.bone, variant.turn, variant.step)
            if radial or not (parent.central or parent.side):
                x = copy.placed(rail.points[-1])[0]
                side = CENTRE if abs(x) < CENTRE_TOLERANCE * rail.radii.max() else RIGHT if x > 0 else LEFT
                found.append(copy._replace(side=parent.side or side))
            elif not parent.central or (part.is_plant and abs(rail.points[0, 0]) < CENTRE_TOLERANCE * rail.radii.max()):
                found.append(copy)
            elif rail.is_central and not part.is_plant:
                found.append(copy._replace(central=True))
            else:
                found += [_on_side(copy, side) for side in wanted]
    return [copy for copy in found if copy.side != -wanted[0] or len(wanted) == 2] or found


def _on_side(copy: Copy, side: int) -> Copy:
    if side == RIGHT:
        return Copy(copy.matrix, copy.shift, side, *copy[3:])
    return Copy(copy.matrix * _MIRROR[:, None], copy.shift * _MIRROR, side, *copy[3:])


def _variants(part: Seated, itself: Copy, layout: Layout) -> list[Copy]:
    """The copies round the parent or along it. Repeats that would run off its end are left out."""
    (symmetry, count), rail, site = part.pattern, layout.rails[part.parent], layout.sites[part.id]
    found = []
    for k in range(count):
        turn, at = (math.tau * k / count, part.at) if symmetry == "radial" else (0.0, part.at + k * part.spacing)
        if 0 <= round(at, 6) <= 1 and (not k or turn or part.spacing):
            seat = rail.site(at, about_y(turn) @ part.offset, part.can_leave_skin)
            matrix = about_axis(site.frame[:, 1], turn)
            shift = seat.position - matrix @ site.position
            found.append(itself._replace(matrix=matrix, shift=shift, bone=seat.bone, turn=turn, step=at - part.at))
    return found
