"""Parts that run between two places: adding them, moving their far ends, and the way through the body between."""

from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import tidy
from oe.blueprint.parts import Strap
from oe.blueprint.parts.base import Seated, Spanning
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import length, mirror_x


class PartPoint(NamedTuple):
    part: int
    point: Array  # on the part as it is stored
    copy: int = 0


class SpanEnd(NamedTuple):
    part: int
    copy: int
    at: float
    point: Array  # on that copy


class Stretch(NamedTuple):
    """A stretch of one copy of a part, between two places along it."""

    part: int
    copy: int
    start: float
    end: float


def add_span(blueprint: Blueprint, kind: type[Spanning], start: PartPoint, end: PartPoint) -> tuple[Blueprint, int]:
    """Add a muscle, a web or a wrap between two places. Also returns its id."""
    layout = lay_out(blueprint)
    if len(layout.copies[end.part]) > len(layout.copies[start.part]):  # A span has its parent's copies.
        start, end = end, start
    if kind.starts_on_centre and layout.is_central(start.part):
        start = start._replace(point=start.point * (0, 1, 1))
    span = kind(id=1)
    _check(blueprint, span, start.part)
    edited, added = placing.attach(blueprint, [span], start.part, start.point)
    edited = end_span(edited, added, end, start.copy)
    radii = [layout.rails[k].site(layout.rails[k].locate(point)[0]).radii for k, point, _ in (start, end)]
    placed = edited.part(added)
    assert isinstance(placed, Spanning)
    return edits.replace(edited, placed.sized_for(np.array(radii))), added


def end_span(blueprint: Blueprint, span_id: int, end: PartPoint, from_copy: int = 0) -> Blueprint:
    """Move a spanning part's far end. `from_copy` is the copy of its parent that the player sees it start on."""
    layout, span, point = lay_out(blueprint), blueprint.part(span_id), end.point
    assert isinstance(span, Spanning)
    _check(blueprint, span, end.part)
    if layout.is_central(end.part):
        point = mirror_x(point, -1 if point[0] < 0 else 1) * (not layout.is_central(span_id), 1, 1)
    at, offset = layout.rails[end.part].locate(point)
    x, y, z = map(tidy, offset / max(length(offset), 1) * span.depth)
    step = end.copy - from_copy if end.part == span.parent else 0
    return edits.set_values(blueprint, span_id, to=end.part, to_at=at, to_offset=(x, y, z), to_step=step)


def ends_of(blueprint: Blueprint, span: Spanning, copy: int) -> tuple[SpanEnd, SpanEnd] | None:
    """The two ends of one copy of a spanning part, or None if it has nothing to reach, like the last of a row."""
    layout = lay_out(blueprint)
    own, other = layout.copies[span.id][copy], span.to if span.to in layout.rails else span.parent
    start = SpanEnd(span.parent, own.parent, span.at, own.placed(layout.sites[span.id].position))
    stored, copies = layout.rails[other].site(span.to_at, np.array(span.to_offset)).position, layout.copies[other]
    ends = [
        SpanEnd(other, k, span.to_at, each.placed(stored) * (side, 1, 1))
        for k, each in enumerate(copies)
        for side in ((1, -1) if each.central else (1,))
    ]
    if other == span.parent:
        wanted, ring = own.parent + span.to_step, any(each.turn for each in copies)
        ends = [end for end in ends if end.copy == (wanted % len(copies) if ring else wanted)]
    return (start, min(ends, key=lambda end: length(end.point - start.point))) if ends else None


def path_between(blueprint: Blueprint, start: SpanEnd, end: SpanEnd) -> list[Stretch]:
    """The stretches of the parts that lie between two ends, in order."""
    layout, climbs = lay_out(blueprint), []
    for part, copy, at, _ in (start, end):
        climbs.append([(part, copy, at)])
        while (piece := blueprint.part(part)).parent:
            own = layout.copies[part][copy]
            part, copy, at = piece.parent, own.parent, piece.at + own.step if isinstance(piece, Seated) else 1.0
            climbs[-1].append((part, copy, at))
    up, down = climbs
    while len(up) > 1 and len(down) > 1 and up[-2][:2] == down[-2][:2]:
        up, down = up[:-1], down[:-1]
    return [
        *(Stretch(*step, 0.0) for step in up[:-1]),
        Stretch(*up[-1], down[-1][2]),
        *(Stretch(part, copy, 0.0, at) for part, copy, at in down[-2::-1]),
    ]


def _check(blueprint: Blueprint, span: Spanning, part_id: int) -> None:
    part = blueprint.part(part_id)
    if not span.can_sit_on(part) or (isinstance(span, Strap) and part.has_shell):
        raise InputError(f"A {span.label.lower()} cannot be fixed to the {part.label.lower()}.")
