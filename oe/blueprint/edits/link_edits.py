"""Edits to block creatures: laying links down, moving them, snapping them together and pulling them apart."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import tidy
from oe.blueprint.parts import FreeLink, Joint, Link, Part, Pin, Solid
from oe.blueprint.parts.base import NO_PARENT, Seated
from oe.blueprint.ranges import Ranges
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import vec

Kind = TypeVar("Kind", Link, FreeLink)
PAINTS = ("#d2483a", "#3a86c8", "#e8b13a", "#4aa56a", "#8a62c0", "#e8e2d4")


class PinMatch(NamedTuple):
    """A pin on a loose link, and the joint that it would snap to."""

    pin: int
    joint: int
    copy: int


def new_blocks() -> Blueprint:
    return Blueprint(name="New blocks", parts=(FreeLink(id=1, length=0.8, width=0.4, height=0.25, mass=30.0),))


def put_loose(blueprint: Blueprint, link: Solid, centre: Array) -> tuple[Blueprint, int]:
    if blueprint.is_rooted:
        raise InputError("Links are for creatures, not for plants.")
    return placing.graft(blueprint, [convert_link(FreeLink, link).at(centre)], blueprint.root.id)


def next_paint(blueprint: Blueprint) -> str:
    return PAINTS[sum(part.is_block for part in blueprint.parts) % len(PAINTS)]


def piece_of(blueprint: Blueprint, part_id: int) -> Part:
    """The loose link that a part is carried by, or else the root."""
    part = blueprint.part(part_id)
    return part if part.is_loose or part.parent == NO_PARENT else piece_of(blueprint, part.parent)


def unmatched(blueprint: Blueprint) -> list[Joint]:
    parents = {part.parent for part in blueprint.parts}
    return [part for part in blueprint.parts if isinstance(part, Joint) and part.id not in parents]


def matches(blueprint: Blueprint, moved: int) -> list[tuple[PinMatch, Array, Array]]:
    """Every pair that could snap when a link is moved, with where its two halves are."""
    layout, mover, found = lay_out(blueprint), piece_of(blueprint, moved), []
    free = [(joint, piece_of(blueprint, joint.id)) for joint in unmatched(blueprint)]
    for pin, piece in free:
        if isinstance(pin, Pin) and piece.is_loose and _is_all_links(blueprint, pin):
            for joint, other in free:
                if other is not piece and (piece is mover or (other is mover and not other.is_loose)):
                    found += [
                        (PinMatch(pin.id, joint.id, k), layout.sites[pin.id].position, copy.placed(place))
                        for place in [layout.sites[joint.id].position]
                        for k, copy in enumerate(layout.copies[joint.id])
                    ]
    return found


def snap(blueprint: Blueprint, match: PinMatch) -> Blueprint:
    """Join a loose link's pin to a joint. They become one joint, with the ranges of the one that stays in place."""
    blueprint = _rerooted_at(blueprint, blueprint.part(match.pin).parent)
    pin, matrix = blueprint.part(match.pin), lay_out(blueprint).copies[match.joint][match.copy].matrix
    link = blueprint.part(pin.parent)
    assert isinstance(pin, Pin)
    assert isinstance(link, FreeLink)
    hung = convert_link(Link, link).changed(parent=match.joint, hook=_hook(pin.socket))
    blueprint = edits.replace(edits.delete(blueprint, pin.id), hung)
    if np.linalg.det(matrix) < 0:  # The link snapped to a mirrored copy, so it is stored mirrored.
        blueprint = edits.replace(blueprint, *map(_mirrored, blueprint.branch(link.id)))
        matrix = np.diag((-1.0, 1, 1)) @ matrix
    if not np.allclose(matrix, np.eye(3)):
        blueprint = edits.replace(blueprint, *(part.rotated(matrix.T) for part in blueprint.branch(link.id)))
    return blueprint


def pull_off(blueprint: Blueprint, link_id: int, copy: int = 0) -> Blueprint:
    """Detach one copy of a jointed link where it is, and give it a pin of its own."""
    link, layout = blueprint.part(link_id), lay_out(blueprint)
    assert isinstance(link, Link)
    held, joint = layout.copies[link_id][copy], blueprint.part(link.parent)
    centre = held.placed(link.centre(layout.sites[link_id]))
    if np.linalg.det(held.matrix) < 0:
        blueprint = edits.replace(blueprint, *map(_mirrored, blueprint.branch(link_id)))
        link = blueprint.part(link_id)
        assert isinstance(link, Link)
    assert isinstance(joint, Joint)
    blueprint = edits.replace(blueprint, convert_link(FreeLink, link).changed(parent=blueprint.root.id).at(centre))
    return placing.graft(blueprint, [Pin(id=1, ranges=joint.ranges).in_socket(np.array(link.hook))], link_id)[0]


def move_to(blueprint: Blueprint, link_id: int, centre: Array) -> Blueprint:
    link = blueprint.part(link_id)
    assert isinstance(link, FreeLink)
    return edits.replace(blueprint, link.at(centre if link.is_loose else vec(link.x, *centre[1:])))


def _is_all_links(blueprint: Blueprint, part: Part) -> bool:
    return part.is_loose or (
        part.is_machine_part and not part.can_be_root and _is_all_links(blueprint, blueprint.part(part.parent))
    )


def _rerooted_at(blueprint: Blueprint, link_id: int) -> Blueprint:
    """Turn the joints of a loose piece round, so that the rest of it hangs from this link."""
    link = blueprint.part(link_id)
    if not isinstance(link, Link):
        return blueprint
    blueprint = _rerooted_at(blueprint, blueprint.part(link.parent).parent)
    pin = blueprint.part(link.parent)
    above = blueprint.part(pin.parent)
    assert isinstance(pin, Pin)
    assert isinstance(above, FreeLink)
    centre = link.centre(lay_out(blueprint).sites[link_id])
    leader = convert_link(FreeLink, link).changed(parent=above.parent).at(centre)
    turned = pin.changed(parent=link_id, ranges=_reversed(pin.ranges)).in_socket(np.array(link.hook))
    follower = convert_link(Link, above).changed(parent=pin.id, hook=_hook(pin.socket))
    return edits.replace(blueprint, leader, turned, follower)


def convert_link(kind: Callable[..., Kind], link: Solid) -> Kind:
    return kind(**{key: getattr(link, key) for key in Solid.__struct_fields__})


def _hook(socket: Array) -> tuple[float, ...]:
    return tuple(map(tidy, socket.tolist()))


def _reversed(ranges: Ranges) -> Ranges:
    return ranges.changed(**{axis: (0.0 - getattr(ranges, axis)[1], 0.0 - getattr(ranges, axis)[0]) for axis in "xyz"})


def _mirrored(part: Part) -> Part:
    flipped = {key: -getattr(part, key) for key in ("heading", "spread", "roll") if hasattr(part, key)}
    if isinstance(part, Link):
        return part.changed(hook=_hook(np.array(part.hook) * (-1, 1, 1)), **flipped)
    return part.changed(offset_x=-part.offset_x, **flipped) if isinstance(part, Seated) else part.changed(**flipped)
