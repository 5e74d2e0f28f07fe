"""Edits that put parts on a creature or move them over it."""

from collections.abc import Sequence
from itertools import count
from typing import Literal

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Joint, Link, Organ, Palm, Part, Pin, Solid, Stem
from oe.blueprint.parts.base import NO_PARENT, Seated, far_part_of
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.ranges import even_ranges
from oe.blueprint.sketch import Role
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import about_y, frame_along, heading_angles, heading_frame, mirror_x, vec

Fit = Literal["parent", "ground", "outward", "widest"]
DRAWN_GIRTH = 0.2  # Ready-made parts are drawn to suit a parent of this radius, in metres.
ELBOW = even_ranges(z=75)
LEG_PROPORTIONS = (0.25, 3.0)  # How far a leg may be squashed or stretched to reach the ground.


def attach(
    blueprint: Blueprint, pieces: Sequence[Part], parent_id: int, point: Array, fit: Fit = "parent"
) -> tuple[Blueprint, int]:
    """Drop a tree of parts, root first, at `point` on a part. Also returns the id that its root was given.

    `point` is on the parent's stored, right-hand copy. The pieces are sized to suit the place.
    """
    parent = blueprint.part(parent_id)
    if isinstance(parent, Joint) and isinstance(pieces[0], Joint) and len(pieces) > 1:
        blueprint, pieces = edits.set_ranges(blueprint, parent_id, pieces[0].ranges), pieces[1:]
    elif pieces[0].needs_joint and not isinstance(parent, Joint):
        joint = Pin(id=1) if isinstance(parent, Solid) else Joint(id=1)
        joint = joint.changed(ranges=Pin(id=1).ranges if isinstance(pieces[0], Link) else Joint(id=1).ranges)
        blueprint, parent_id = attach(blueprint, [joint], parent_id, point)
    pieces = _with_free_ids(blueprint, self_contained(pieces), parent_id)
    root = _seat(blueprint, pieces[0], parent_id, point)
    if len(pieces) == 1 and type(root) is Joint and isinstance(parent, Limb):
        root = root.changed(ranges=ELBOW)

    def placed(length: float, girth: float) -> Blueprint:
        sized = (piece.scaled(length, girth) for piece in (root, *pieces[1:]))
        return blueprint.changed(parts=(*blueprint.parts, *sized))

    size = float(lay_out(placed(1, 1)).sites[root.id].radii[1]) / DRAWN_GIRTH
    if fit == "widest":  # The tip of a tail is too thin to go by.
        size = float(lay_out(blueprint).rails[parent_id].radii.max()) / DRAWN_GIRTH
    edited = placed(size, size)
    if isinstance(root, Stem) and isinstance(parent, Stem):  # A limb of a trunk is shorter and thinner than it.
        edited = placed(0.5 * size, 0.7 * float(lay_out(edited).sites[root.id].radii[2]) / root.girth)
    if fit == "ground":
        hip = lay_out(edited).sites[root.id].position[2]
        drop = hip - standing_level(blueprint)
        stretch = 1.0
        for _ in range(4):  # The foot's own depth does not stretch, so this takes a few rounds to settle.
            reached = hip - _lowest(edited, {piece.id for piece in pieces})
            stretch = float(np.clip(stretch * drop / max(reached, 1e-9), *LEG_PROPORTIONS))
            edited = placed(size * stretch, size * stretch**0.4)
    elif len(pieces) == 1 and isinstance(root, Limb) and _on_end_of_limb(edited, root.id):
        edited = _continue_limb(edited, root.id)
    elif fit == "outward":
        edited = _turn_outward(edited, root.id)
    return edited, root.id


def graft(blueprint: Blueprint, pieces: Sequence[Part], parent_id: int) -> tuple[Blueprint, int]:
    """Add a tree of parts, root first, unchanged but for new ids. Also returns the id of its root."""
    pieces = _with_free_ids(blueprint, pieces, parent_id)
    return blueprint.changed(parts=(*blueprint.parts, *pieces)), pieces[0].id


def graft_with_spans(blueprint: Blueprint, pieces: Sequence[Part], parent_id: int, others: Sequence[Part]) -> Blueprint:
    """As `graft`, and also copy each of `others` that reaches one of the pieces, to reach that piece's copy."""
    edited, _ = graft(blueprint, pieces, parent_id)
    twins = {old.id: new.id for old, new in zip(pieces, edited.parts[len(blueprint.parts) :], strict=True)}
    for other in others:
        if far_part_of(other) in twins:
            twin = _with_free_ids(edited, [other.changed(to=NO_PARENT)], other.parent)[0]
            edited = edited.changed(parts=(*edited.parts, twin.changed(to=twins[far_part_of(other)])))
    return edited


def move(blueprint: Blueprint, part_id: int, parent_id: int, point: Array, copy: int = 0) -> Blueprint:
    """Seat a part, with all that it carries, so that one of its copies is at `point` on the same parent or another."""
    if any(part.id == parent_id for part in blueprint.branch(part_id)):
        raise InputError("A part cannot sit on something that it carries.")
    part, held = blueprint.part(part_id), lay_out(blueprint).copies[part_id][copy]
    if (held.turn or held.step) and blueprint.part(parent_id).carries:
        rail = lay_out(blueprint).rails[parent_id]
        at, offset = rail.locate(point)
        point = rail.site(min(max(at - held.step, 0), 1), about_y(-held.turn) @ offset).position
    return edits.replace(blueprint, _seat(blueprint, part, parent_id, point))


def standing_level(blueprint: Blueprint) -> float:
    """The height that a new leg should reach: where the other feet are, or else the plinth at zero."""
    spine = blueprint.root.id
    belly, lowest = _lowest(blueprint, {spine}), _lowest(blueprint, {part.id for part in blueprint.parts})
    has_feet = any(bone.role == Role.FOOT for bone in lay_out(blueprint).sketch.bones)
    return lowest if lowest < 0 or (has_feet and lowest < belly / 2) else 0.0


def _lowest(blueprint: Blueprint, part_ids: set[int]) -> float:
    cones = [cone for cone in lay_out(blueprint).sketch.cones if cone.part in part_ids]
    tips = [cone.start[2] + cone.frame[2, 1] * cone.length - cone.radii[1] for cone in cones]
    return float(min(tips, default=0.0))


def _seat(blueprint: Blueprint, part: Part, parent_id: int, point: Array) -> Part:
    parent, layout = blueprint.part(parent_id), lay_out(blueprint)
    if not part.can_sit_on(parent):
        raise InputError(f"This {part.label.lower()} cannot sit on the {parent.label.lower()}.")
    if not isinstance(part, Seated):
        return part.changed(parent=parent_id)
    if layout.is_central(parent_id) and part.pattern[0] != "radial":
        if part.sides != "both" or (isinstance(part, Organ) and not part.tier.paired):
            part = part.changed(sides="left" if point[0] < 0 else "right")
        point = mirror_x(point, -1 if point[0] < 0 else 1)
    seated = part.seated(parent, layout.rails[parent_id], point)
    return seated.changed(offset_x=0) if blueprint.movement.planar and isinstance(seated, Pin) else seated


def _with_free_ids(blueprint: Blueprint, pieces: Sequence[Part], parent_id: int) -> list[Part]:
    taken = {part.id for part in blueprint.parts}
    free = (number for number in count(1) if number not in taken)
    ids = {piece.id: next(free) for piece in pieces}
    pieces = [p.changed(id=ids[p.id], parent=parent_id if p is pieces[0] else ids[p.parent]) for p in pieces]
    return [piece.changed(to=ids[far_part_of(piece)]) if far_part_of(piece) in ids else piece for piece in pieces]


def self_contained(pieces: Sequence[Part]) -> list[Part]:
    """The pieces, less any tubes and muscles that reach a part which is not among them."""
    own = {NO_PARENT, *(piece.id for piece in pieces)}
    if far_part_of(pieces[0]) not in own:
        raise InputError(f"A {pieces[0].label.lower()} cannot be moved without both of the parts that it joins.")
    return [piece for piece in pieces if far_part_of(piece) in own]


def _on_end_of_limb(blueprint: Blueprint, part_id: int) -> bool:
    joint = blueprint.part(blueprint.part(part_id).parent)
    return isinstance(joint, Joint) and not joint.offset.any() and isinstance(blueprint.part(joint.parent), Limb)


def _continue_limb(blueprint: Blueprint, part_id: int) -> Blueprint:
    part = blueprint.part(part_id)
    above = blueprint.part(blueprint.part(part.parent).parent)
    assert isinstance(part, Limb)
    assert isinstance(above, Limb)
    part = part.continuing(above, float(lay_out(blueprint).sites[part_id].radii[0]))
    return edits.square_hinges(edits.replace(blueprint, part), [part_id, above.id])


def _turn_outward(blueprint: Blueprint, root_id: int) -> Blueprint:
    """Parts that are drawn pointing ahead are turned to point away from what they sit on."""
    root, layout = blueprint.part(root_id), lay_out(blueprint)
    seated = root if isinstance(root, Seated) else blueprint.part(root.parent)
    assert isinstance(seated, Seated)
    frame = layout.rails[seated.parent].site(seated.at).frame
    outward = frame @ (seated.offset if seated.offset.any() else vec(0, 1 if seated.at > 0.5 else -1, 0))
    parent = blueprint.part(seated.parent)
    if isinstance(parent, Solid):  # Point out of the link's face. At an edge, prefer the link's end.
        socket = (seated.offset + vec(0, 2 * seated.at - 1, 0)) * (1, 1.02, 1.01)
        outward = frame @ (socket * (np.arange(3) == np.abs(socket).argmax()))
    if isinstance(parent, Palm):  # A digit lies in the plane of its palm, and favours the front.
        outward = frame @ (seated.offset * (1, 1, 0) + vec(0, 1.2 * seated.at - 0.3, 0))
    heading, pitch, _ = heading_angles(frame_along(outward, vec(1, 0, 0)))
    turn = heading_frame(heading, pitch)
    return edits.replace(blueprint, *(part.rotated(turn) for part in blueprint.branch(root_id)))
