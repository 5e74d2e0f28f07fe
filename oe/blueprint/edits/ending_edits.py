"""What a limb ends in: a hand, a foot, or a claw or hoof. One that is dropped on another takes its place."""

from collections.abc import Iterator

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import LEFT, RIGHT, lay_out
from oe.blueprint.parts import DigitEnd, Palm, Part
from oe.blueprint.parts.base import Seated
from oe.blueprint.parts.skeleton.extremities import Extremity

SEAT = ("at", "offset_x", "offset_y", "offset_z")
PATTERN = ("symmetry", "count", "spacing")


def can_replace(new: Part, old: Part) -> bool:
    """Any ending can replace any other, except that a claw does not replace a whole hand."""
    return new.ends_limb and old.ends_limb and not (isinstance(new, DigitEnd) and type(old) is Palm)


def ending_at(blueprint: Blueprint, new: Part, part_id: int) -> Part | None:
    """The ending that `new` replaces if it is dropped on a part. For a hand or a foot, a toe counts as its foot."""
    if isinstance(new, Extremity):
        for part in _ancestors(blueprint, part_id):
            if isinstance(part, Extremity):
                return part
    part = blueprint.part(part_id)
    return part if can_replace(new, part) else None


def take_seat(blueprint: Blueprint, new_id: int, old_id: int) -> Blueprint:
    """Seat an ending exactly where another is, with as many copies. A foot also takes a foot's angle and ankle."""
    new, old = blueprint.part(new_id), blueprint.part(old_id)
    values = {name: getattr(old, name) for name in ("parent", *SEAT, *PATTERN)}
    if isinstance(new, Extremity) and isinstance(old, Extremity) and (new.use == "hand") == (old.use == "hand"):
        turn = old.frame @ new.frame.T
        blueprint = edits.replace(blueprint, *(part.rotated(turn) for part in blueprint.branch(new_id)))
        values["ranges"] = old.ranges
    return edits.set_values(blueprint, new_id, **values)


def displace(blueprint: Blueprint, new_id: int) -> Blueprint:
    """Remove the endings that share this one's seat. Of a mirrored pair, one that it does not cover stays."""
    new = blueprint.part(new_id)
    for old in blueprint.children(new.parent):
        if old.id != new_id and can_replace(new, old) and _same_seat(new, old):
            layout = lay_out(blueprint)
            sides = set(layout.sides(old.id))
            uncovered = sides - set(layout.sides(new_id))
            if not uncovered:
                blueprint = edits.delete(blueprint, old.id)
            elif uncovered != sides and uncovered <= {LEFT, RIGHT}:
                blueprint = edits.set_values(blueprint, old.id, sides="left" if LEFT in uncovered else "right")
    return blueprint


def _same_seat(one: Part, other: Part) -> bool:
    return isinstance(one, Seated) and all(getattr(one, name) == getattr(other, name) for name in SEAT)


def _ancestors(blueprint: Blueprint, part_id: int) -> Iterator[Part]:
    """A part, its parent, and so on up to the root."""
    while part := blueprint.find(part_id):
        yield part
        part_id = part.parent
