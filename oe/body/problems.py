"""Problems on the report card, and the edits that fix those of the skeleton."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import group_edits, placing
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Joint, Wing
from oe.blueprint.parts.base import ranges_of
from oe.blueprint.parts.skeleton.bone import Limb
from oe.geometry.frames import about_x, vec
from oe.mods.catalogue import load_catalogue

KNEE_BEND = 0.35  # radians, either way


class Problem(NamedTuple):
    sentence: str
    part: int = 0  # The id of the part at fault, if any.
    fix: str = ""  # The label of the button that calls `mend`, or why there is no fix.
    mend: Callable[[Blueprint], Blueprint] | None = None
    automatic: bool = False  # Whether it matters only to automatic movement.
    stops: str = ""  # The way of moving that this rules out by estimate. A trial can overrule that.


def link_problems(blueprint: Blueprint) -> list[Problem]:
    sentence = "A link lies loose, and is left out of play. Bring one of its pins to another to snap them together."
    loose = (part.id for part in blueprint.parts if part.is_loose)
    return [Problem(sentence, part, "Remove the link", partial(edits.delete, part_id=part)) for part in loose][:1]


def add_legs(blueprint: Blueprint) -> Blueprint:
    for name, at in (("leg", 0.33), ("foreleg", 0.72)):
        item, spine = load_catalogue().items[f"base:{name}"], blueprint.root.id
        hip = lay_out(blueprint).rails[spine].site(at, vec(1, 0, -0.2)).position
        blueprint, _ = placing.attach(blueprint, item.pieces, spine, hip, item.fit)
    return blueprint


def free_joints(blueprint: Blueprint, parts: Iterable[int]) -> Blueprint:
    """Give some limb bones or wings the usual free axes at their joints."""
    for part in map(blueprint.part, parts):
        holder = blueprint.part(part.parent) if part.needs_joint else part
        if ranges := ranges_of(holder):
            on_limb = blueprint.part(holder.parent).needs_joint
            freed = ranges.as_class("D" if isinstance(part, Wing) else "A" if on_limb else "C")
            blueprint = edits.set_ranges(blueprint, holder.id, freed.changed(stiffness=min(ranges.stiffness, 0)))
    return blueprint


def scale_parts(blueprint: Blueprint, parts: Iterable[int], length: float, girth: float) -> Blueprint:
    return edits.replace(blueprint, *(blueprint.part(part).scaled(length, girth) for part in parts))


def enlarge_wings(blueprint: Blueprint, wings: Iterable[int], factor: float) -> Blueprint:
    return scale_parts(blueprint, [part.id for wing in wings for part in blueprint.branch(wing)], factor, 1)


def shift_limbs(blueprint: Blueprint, roots: Iterable[int], ahead: float) -> Blueprint:
    return group_edits.move(blueprint, Group(frozenset(roots)), vec(0, ahead, 0))


def add_knee(blueprint: Blueprint, part_id: int) -> Blueprint:
    """Halve a bone. What was on its end goes on the end of the lower half."""
    bone = blueprint.part(part_id)
    assert isinstance(bone, Limb)
    half, riders = bone.changed(length=0.53 * bone.length), blueprint.children(part_id)
    upper, lower = (half.rotated(about_x(turn)) for turn in (KNEE_BEND, -KNEE_BEND))
    shin = lower.changed(id=2, parent=1).scaled(1, getattr(bone, "taper", 1))
    edited, knee = placing.graft(edits.replace(blueprint, upper), [Joint(id=1, ranges=placing.ELBOW), shin], part_id)
    shin_id = edited.children(knee)[0].id
    moved = (rider.changed(parent=shin_id) for rider in riders if rider.is_limb_joint)
    return edits.square_hinges(edits.replace(edited, *moved), [part_id, shin_id])
