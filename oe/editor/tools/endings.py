"""Finds the hand, foot or claw that a dropped one would replace."""

from collections.abc import Set

from oe.blueprint.edits.ending_edits import ending_at
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Part
from oe.blueprint.parts.skeleton.extremities import Extremity
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Workbench
from oe.editor.tools.state import Pointer
from oe.geometry.frames import length


def ending_under(bench: Workbench, pointer: Pointer, carried: Part, ignoring: Set[int] = frozenset()) -> Hit | None:
    """The ending that a carried part would replace, with the point where it is seated.

    Inside a bubble, a hand is built on the digits instead of replacing what is being edited.
    """
    if not carried.ends_limb or (bench.bubble and isinstance(carried, Extremity)):
        return None
    blueprint, hit = bench.history.present, bench.pick(pointer.x, pointer.y, ignoring)
    old = ending_at(blueprint, carried, hit.part) if hit else None
    if hit is None or old is None:
        return None
    layout = lay_out(blueprint)
    seats = [Hit(old.id, k, copy.placed(layout.sites[old.id].position)) for k, copy in enumerate(layout.copies[old.id])]
    return min(seats, key=lambda seat: length(seat.point - hit.point))
