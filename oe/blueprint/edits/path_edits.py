"""Edits to spines, branches and tentacles: their points, ribs and forks."""

from typing import Any

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import mark_edits, placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Branch, Part, Tentacle, Tube
from oe.blueprint.parts.base import Seated, Spanning
from oe.blueprint.parts.skeleton import paths
from oe.blueprint.parts.skeleton.paths import MAX_POINTS, MIN_POINTS, PathPoint, Points
from oe.blueprint.parts.skeleton.strands import Strand
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry import curves
from oe.geometry.frames import about_axis

FORK_ANGLE = 0.55  # radians from straight on
STROKE_TOLERANCE = 0.025  # as a share of the stroke's length
THINNEST_END = 0.2  # A drawn path tapers to this share of its girth.


def strand(blueprint: Blueprint, part_id: int) -> Strand:
    part = blueprint.part(part_id)
    if not isinstance(part, Strand):
        raise InputError(f"This works on a spine or a tentacle, not on the {part.label.lower()}.")
    return part


def set_point(blueprint: Blueprint, part_id: int, index: int, **values: Any) -> Blueprint:
    part = strand(blueprint, part_id)
    return edits.replace(blueprint, part.with_point(index, part.points[index].changed(**values)))


def wrap_ribs(blueprint: Blueprint, part_id: int, amount: float, at: float) -> Blueprint:
    part = strand(blueprint, part_id)
    points = (p.changed(ribs=p.ribs + amount * share) for p, share in zip(part.points, part.shares(at), strict=True))
    return edits.set_values(blueprint, part_id, points=tuple(points))


def add_point(blueprint: Blueprint, part_id: int, at: float) -> Blueprint:
    """Add a point on the curve, or past a free end if `at` is 0 or 1."""
    part = strand(blueprint, part_id)
    points = part.points
    if len(points) == MAX_POINTS:
        raise InputError(f"A path has at most {MAX_POINTS} points.")
    if 0 < at < 1:
        places, section = paths.sample(points, np.array([at]))
        point = points[0].moved(places[0]).changed(**{name: values[0] for name, values in section.items()})
    elif at <= 0 and not part.is_main_spine:
        raise InputError("This end is fixed to the body.")
    else:
        end, inner = points[:2] if at <= 0 else points[:-3:-1]
        point = end.moved(1.5 * end.place - 0.5 * inner.place)
    index = new_point_index(len(points), at)
    return _repoint(blueprint, part_id, (*points[:index], point.steered(None), *points[index:]))


def new_point_index(count: int, at: float) -> int:
    """Where a point added `at` goes, among `count` others."""
    return min(int(at * (count - 1)) + 1, count) if at > 0 else 0


def remove_point(blueprint: Blueprint, part_id: int, index: int) -> Blueprint:
    part = strand(blueprint, part_id)
    if not index and not part.is_main_spine:
        return edits.delete(blueprint, part_id)
    if len(part.points) == MIN_POINTS:
        raise InputError(f"A path needs at least {MIN_POINTS} points.")
    return _repoint(blueprint, part_id, (*part.points[:index], *part.points[index + 1 :]))


def redraw(blueprint: Blueprint, part_id: int, stroke: Array) -> Blueprint:
    """Make a path follow a drawn stroke. A tentacle tapers to its tip, and a whole body to both ends."""
    part, extent = strand(blueprint, part_id), float(curves.arc_lengths(stroke)[-1])
    if extent < 1e-6:
        raise InputError("The stroke has no length. Drag to draw a path.")
    knots = curves.simplified(stroke, STROKE_TOLERANCE * extent)[:MAX_POINTS]
    if len(knots) == MIN_POINTS:
        knots = np.linspace(knots[0], knots[1], 4)
    along = curves.arc_lengths(knots) / curves.arc_lengths(knots)[-1]
    if part.is_main_spine:
        knots = (knots if knots[0, 1] <= knots[-1, 1] else knots[::-1]) * (0, 1, 1)
        girths = 0.06 * extent * np.maximum(np.sin(np.pi * (0.9 * along)) ** 0.5, THINNEST_END)
    else:
        knots, girths = knots - knots[0], part.points[0].girth * (1 - (1 - THINNEST_END) * along)
    points = (
        PathPoint(y=0, z=0, girth=1, width=1).moved(k).changed(girth=g) for k, g in zip(knots, girths, strict=True)
    )
    return edits.set_values(blueprint, part_id, points=tuple(points))


def split(blueprint: Blueprint, part_id: int, end: int, ways: int) -> Blueprint:
    """Fork an end (0 or 1) in two or three. Whatever sat on that end goes on the end of each fork."""
    part, layout = strand(blueprint, part_id), lay_out(blueprint)
    end = end if part.is_main_spine else 1
    site, tip = layout.rails[part_id].site(end), part.points[-1 if end else 0]
    fork_length = max(3 * tip.girth, 0.25 * curves.arc_lengths(layout.rails[part_id].points)[-1])
    onward = site.frame[:, 1] * (1 if end else -1) * fork_length
    riders = [child for child in blueprint.children(part_id) if isinstance(child, Seated) and child.at == end]
    riders = [rider for rider in riders if rider.moves_to_forks]
    carried = [blueprint.branch(rider.id) for rider in riders]
    moving = {piece.id for pieces in carried for piece in pieces}
    ties = [
        other for other in blueprint.parts if isinstance(other, Tube) and other.to in moving and other.id not in moving
    ]
    blueprint = blueprint.changed(parts=tuple(other for other in blueprint.parts if other not in ties))
    for rider in riders:
        blueprint = edits.delete(blueprint, rider.id)
    # On the centre plane one fork stands for a mirrored pair.
    turns = [FORK_ANGLE] if layout.is_central(part_id) else [FORK_ANGLE, -FORK_ANGLE]
    for turn in [*turns, 0.0] if ways == 3 else turns:
        reach = about_axis(site.frame[:, 2], turn) @ onward
        reach[0] = abs(reach[0]) if len(turns) == 1 else reach[0]
        places = (0 * reach, 0.55 * reach, 0.6 * reach + 0.4 * onward + 0.15 * (reach - onward))
        points = tuple(
            tip.moved(place).steered(None).scaled(1, share)
            for place, share in zip(places, (0.9, 0.8, 0.75), strict=True)
        )
        kind = Branch if part.has_vertebrae else Tentacle
        fork: Part = kind(id=1, at=float(end), points=points, ranges=part.ranges)
        blueprint, fork_id = placing.graft(blueprint, [fork], part_id)
        for pieces in carried:
            blueprint = placing.graft_with_spans(blueprint, [pieces[0].changed(at=1), *pieces[1:]], fork_id, ties)
    return blueprint


def _repoint(blueprint: Blueprint, part_id: int, points: Points) -> Blueprint:
    """Give a path other points. What sits on it stays in place, and what sits on an end stays on that end."""
    edited = edits.set_values(blueprint, part_id, points=points)
    before, after = lay_out(blueprint).rails[part_id], lay_out(edited).rails[part_id]
    riders = [part for part in blueprint.children(part_id) if isinstance(part, Seated) and 0 < part.at < 1]
    reseated = [part.changed(at=after.locate(before.site(part.at).position)[0]) for part in riders]
    edited = edits.replace(edited, *reseated)
    marks = mark_edits.moved_to_rail(edited.part(part_id).marks, before, after)
    edited = edits.set_values(edited, part_id, marks=marks)
    straps = [part for part in edited.parts if isinstance(part, Spanning) and part.to == part_id]
    return edits.replace(edited, *(s.changed(to_at=after.locate(before.site(s.to_at).position)[0]) for s in straps))
