"""Giving a limb flight feathers that are large enough to carry the creature."""

import math

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import shaded
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Feathers, Wing
from oe.blueprint.parts.skeleton.bone import Limb
from oe.body import flight
from oe.body.components import BODIES, BONES
from oe.body.grow import grow
from oe.body.growth.limb_wings import main_line
from oe.core.errors import InputError
from oe.core.quantities import format_quantity, rounded_text
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import about_axis, angle_between, cross, unit, vec

HEAVIEST = 20.0  # kg. The heaviest birds that fly are about this.
TRAILING, TIP = 0.62, 1.0  # The usual feathers' lengths, in the limb's.
SHORTEST, LONGEST = 0.6, 1.7  # The range of lengths to try, over the usual.
EASY_LOADING = 7.0  # kg/m2 for a body of 1 kg. It goes with the cube root of mass, as it does in birds.
RAISED, ZIGZAG = 0.3, (-0.2, 0.3, 0.0)  # radians: above level, and each bone's turn forwards


def add_flight_feathers(blueprint: Blueprint, part_id: int) -> tuple[Blueprint, int]:
    """Feather the limb that a part is in, and hold it out sideways. Also returns the id of the feathers or wing."""
    part = blueprint.part(part_id)
    if isinstance(part, Wing):
        return edits.set_values(blueprint, part_id, covering="feathers"), part_id
    root = _first_bone(blueprint, part_id)
    for old in blueprint.children(root):
        if isinstance(old, Feathers):
            blueprint = edits.delete(blueprint, old.id)
    blueprint = _held_out(blueprint, root)
    world = grow(blueprint)
    mass, row = float(world[BODIES]["mass"][0]), int((world[BONES]["part"] == root).argmax())
    if mass > HEAVIEST:
        weight, most = (format_quantity(value, "kg") for value in (mass, HEAVIEST))
        raise InputError(f"No feathers would carry it. It weighs {weight}, and muscle can flap about {most} aloft.")
    reach, wanted = arc_lengths(main_line(world, row)[1])[-1], mass / (EASY_LOADING * math.cbrt(mass))
    colours = {"tint": (ground := blueprint.coat.layers[0].colour), "fringe": shaded(ground, 0.35)}
    for share in np.geomspace(SHORTEST, LONGEST, 9):
        feathers = Feathers(id=1).changed(length=TRAILING * reach * share, tip=TIP * reach * share, **colours)
        fledged, added = placing.graft(blueprint, [feathers], root)
        if (area := flight.wing_area(grow(fledged))) >= wanted:
            return fledged, added
    longer = format_quantity(reach * math.sqrt(1.2 * wanted / max(area, 1e-30)), "m")
    raise InputError(
        f"No feathers would carry it. It needs {rounded_text(wanted, 2)} m² of wing, and the longest that this limb "
        f"can hold gives {rounded_text(area, 2)} m². Make the limb {longer} long."
    )


def _first_bone(blueprint: Blueprint, part_id: int) -> int:
    layout, part, found = lay_out(blueprint), blueprint.part(part_id), 0
    while not layout.is_central(part.id):
        found, part = part.id if isinstance(part, Limb) else found, blueprint.part(part.parent)
    if not found:
        raise InputError("Feathers grow on a limb of bones or segments, at the side of the body.")
    if not {1, -1} <= set(layout.sides(found)):
        raise InputError("No feathers would carry it. This limb has no twin, and flying takes two wings.")
    return found


def _held_out(blueprint: Blueprint, root: int) -> Blueprint:
    """Turn the first bones of a limb out to the side, each with all that it carries, and free its shoulder."""
    world = grow(blueprint)
    line, _ = main_line(world, int((world[BONES]["part"] == root).argmax()))
    for step, part_id in enumerate(dict.fromkeys(world[BONES]["part"][line].tolist())):
        if (now := blueprint.part(part_id).limb_axis) is not None:
            wanted = unit(vec(math.cos(RAISED), math.tan(ZIGZAG[min(step, 2)]), math.sin(RAISED)))
            turn = about_axis(unit(cross(now, wanted) + vec(0, 1e-9, 0)), angle_between(now, wanted))
            blueprint = edits.replace(blueprint, *(piece.rotated(turn) for piece in blueprint.branch(part_id)))
        if step >= 2:
            break
    shoulder = blueprint.part(root).parent
    return edits.set_ranges(blueprint, shoulder, Wing(id=1).ranges)
