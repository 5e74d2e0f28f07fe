"""Edits to a selection of parts and path points, and to symmetry. A part always takes along all that it carries."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import link_edits, path_edits, placing
from oe.blueprint.layout import LEFT, RIGHT, lay_out
from oe.blueprint.parts import FreeLink, Joint, Link, Part, Pin
from oe.blueprint.parts.base import Attached, Handle, Seated
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import about_axis, about_y, length, mirror_x, vec


class Group(NamedTuple):
    parts: frozenset[int] = frozenset()
    points: frozenset[tuple[int, int]] = frozenset()  # (part, index)


class Clipping(NamedTuple):
    pieces: tuple[Part, ...]  # root first
    fit: placing.Fit


def roots(blueprint: Blueprint, group: Group) -> list[Part]:
    """The parts that no other in the group carries. A limb's first bone stands for the joint that it sits on."""
    found: list[Part] = []
    carried: set[int] = set()
    for part in blueprint.branch(blueprint.root.id):
        if part.id in group.parts and part.id not in carried and isinstance(part, Attached) and part.parent:
            alone = part.needs_joint and len(blueprint.children(part.parent)) == 1
            found.append(blueprint.part(part.parent) if alone else part)
            carried |= {piece.id for piece in blueprint.branch(part.id)}
    return found


def _loose_points(blueprint: Blueprint, group: Group) -> list[tuple[int, int]]:
    """The group's points that still exist, and are not on a part that moves as a whole."""
    whole = {piece.id for root in roots(blueprint, group) for piece in blueprint.branch(root.id)}
    return sorted(
        (part, k)
        for part, k in group.points
        if part not in whole and k < len(getattr(blueprint.find(part), "points", ()))
    )


def _transform_points(blueprint: Blueprint, group: Group, matrix: Array, shift: Array, girth: float = 1) -> Blueprint:
    """Scale or turn the group's path points about their mean position, and shift them."""
    chosen, layout = _loose_points(blueprint, group), lay_out(blueprint)
    places = [layout.sites[part].position + path_edits.strand(blueprint, part).points[k].place for part, k in chosen]
    for (part_id, k), place in zip(chosen, places, strict=True):
        part, middle = path_edits.strand(blueprint, part_id), np.mean(places, axis=0)
        moved = middle + matrix @ (place - middle) + shift - layout.sites[part_id].position
        point = part.points[k].transformed(matrix).moved(moved).scaled(1, girth)
        if layout.is_central(part_id):
            point = point.transformed(np.diag((0.0, 1, 1)))
        blueprint = edits.replace(blueprint, part.with_point(k, point))
    return blueprint


def move(blueprint: Blueprint, group: Group, shift: Array) -> Blueprint:
    """Slide each part as far towards `shift` as it can go on its parent. A central part stays central."""
    layout, edited = lay_out(blueprint), _transform_points(blueprint, group, np.eye(3), shift)
    for root in roots(blueprint, group):
        step = shift * vec(0, 1, 1) if layout.is_central(root.id) else shift
        if isinstance(root, FreeLink):
            edited = edits.replace(edited, root.at(vec(root.x, root.y, root.z) + shift))
        elif isinstance(root, Pin):
            edited = placing.move(edited, root.id, root.parent, layout.sites[root.id].position + step)
        elif isinstance(root, Seated) and not (isinstance(root, Joint) and blueprint.part(root.parent).needs_joint):
            at, offset = lay_out(edited).rails[root.parent].locate(layout.sites[root.id].position + step)
            x, y, z = offset / max(length(offset), 1)
            edited = edits.set_values(edited, root.id, at=at, offset_x=x, offset_y=y, offset_z=z)
        elif isinstance(root, Joint) or root.needs_joint:  # A limb's lower part moves by stretching the bone above.
            bone = blueprint.part(root.parent) if isinstance(root, Joint) else root
            tip = layout.rails[bone.id].points[-1]
            edited = edits.drag(edited, bone.id, Handle("tip", tip, ""), tip + step)
    return edited


def rotate(blueprint: Blueprint, group: Group, axis: Array, angle: float) -> Blueprint:
    """Turn each part about its seat. A central part turns only within the centre plane."""
    layout, rotation = lay_out(blueprint), about_axis(axis, angle)
    free = frozenset(
        point for point in _loose_points(blueprint, group) if abs(axis[0]) == 1 or not layout.is_central(point[0])
    )
    edited = _transform_points(blueprint, group._replace(points=free), rotation, np.zeros(3))
    for root in roots(blueprint, group):
        if abs(axis[0]) == 1 or not all(layout.is_central(piece.id) for piece in blueprint.branch(root.id)[:2]):
            edited = edits.replace(edited, *(piece.rotated(rotation) for piece in blueprint.branch(root.id)))
    if edited == blueprint and abs(axis[0]) != 1:
        raise InputError("What lies on the centre plane can only be pitched. Turn it from the side.")
    return edited


def scale(blueprint: Blueprint, group: Group, factor: float) -> Blueprint:
    edited = _transform_points(blueprint, group, np.eye(3) * factor, np.zeros(3), factor)
    pieces = [piece for root in roots(blueprint, group) for piece in blueprint.branch(root.id)]
    return edits.replace(edited, *(piece.scaled(factor, factor) for piece in pieces))


def delete(blueprint: Blueprint, group: Group) -> Blueprint:
    """Delete the group's parts and points. A path keeps its last two points, and the spine is never deleted."""
    points, doomed = _loose_points(blueprint, group), roots(blueprint, group)
    for root in doomed:
        if blueprint.find(root.id):  # An added muscle goes with either of its ends.
            blueprint = edits.delete(blueprint, root.id)
    for part, k in reversed(points):
        if len(getattr(blueprint.find(part), "points", ())) > 2:
            blueprint = path_edits.remove_point(blueprint, part, k)
    return blueprint


def copy(blueprint: Blueprint, group: Group, legs: Container[int] = ()) -> list[Clipping]:
    """Copy the group's parts, scaled like catalogue items to suit any parent. `legs` holds the first bones of legs."""
    layout, clippings = lay_out(blueprint), []
    for root in roots(blueprint, group):
        factor, pieces = placing.DRAWN_GIRTH / float(layout.sites[root.id].radii[1]), blueprint.branch(root.id)
        if isinstance(root, FreeLink):  # It is pasted on a joint.
            factor, pieces[0] = placing.DRAWN_GIRTH / float(root.half[::2].mean()), link_edits.convert_link(Link, root)
        fit: placing.Fit = "ground" if any(piece.id in legs for piece in pieces[:2]) else "parent"
        clippings.append(Clipping(tuple(piece.scaled(factor, factor) for piece in pieces), fit))
    if not clippings:
        raise InputError("Select some parts to copy. The spine itself cannot be copied.")
    return clippings


def paste(blueprint: Blueprint, clippings: list[Clipping], parent_id: int, point: Array) -> Blueprint:
    """Attach copied parts: the first at `point`, and the others in their places relative to the first."""
    rail, first = lay_out(blueprint).rails[parent_id], clippings[0].pieces[0]
    for pieces, fit in clippings:
        root, target = pieces[0], point
        if root is not first and isinstance(root, Seated) and isinstance(first, Seated):
            at = min(max(rail.locate(point)[0] + root.at - first.at, 0), 1)
            side = LEFT if point[0] < 0 and rail.is_central else RIGHT
            target = mirror_x(rail.site(at, root.offset / root.depth).position, side)
        blueprint, _ = placing.attach(blueprint, pieces, parent_id, target, fit)
    return blueprint


def symmetry_holder(blueprint: Blueprint, part_id: int) -> Attached:
    """The part whose settings copy this one: itself, or for a bone the joint that it sits on."""
    part = blueprint.part(part_id)
    part = blueprint.part(part.parent) if part.needs_joint else part
    if not isinstance(part, Attached) or part.can_be_root:
        raise InputError(f"This {part.label.lower()} hangs from nothing, so it has no copies.")
    return part


def break_symmetry(blueprint: Blueprint, part_id: int) -> Blueprint:
    """Undo one level of symmetry: a pattern becomes separate parts, or else a pair becomes a left and a right."""
    layout, holder = lay_out(blueprint), symmetry_holder(blueprint, part_id)
    if len(layout.copies[holder.id]) == 1:
        holder = blueprint.part(part_id)  # type: ignore[assignment]
    pieces, sides = blueprint.branch(holder.id), set(layout.sides(holder.id))
    root, radial = pieces[0], isinstance(holder, Seated) and holder.symmetry == "radial"
    trees: list[list[Part]] = [pieces]
    if isinstance(root, Seated) and root.symmetry != "bilateral":
        trees = []
        for k in range(root.count):
            turn, at = (2 * np.pi * k / root.count, root.at) if radial else (0.0, root.at + k * root.spacing)
            if 0 <= round(at, 6) <= 1:
                x, y, z = about_y(turn) @ root.offset
                rotation = about_axis(layout.sites[root.id].frame[:, 1], turn)
                seated = root.changed(at=at, offset_x=x, offset_y=y, offset_z=z, symmetry="bilateral")
                seated = seated.changed(sides="right") if radial and layout.is_central(root.parent) else seated
                trees.append([piece.rotated(rotation) if turn else piece for piece in (seated, *pieces[1:])])
    elif {RIGHT, LEFT} <= sides:
        trees = [[root.changed(sides=side), *pieces[1:]] for side in ("right", "left")]
    if len(trees) == 1:
        raise InputError(f"This {blueprint.part(part_id).label.lower()} has no copies to part from.")
    edited = edits.replace(blueprint, *trees[0])
    for tree in trees[1:]:
        edited = placing.graft_with_spans(edited, tree, root.parent, [p for p in blueprint.parts if p not in pieces])
    return edited
