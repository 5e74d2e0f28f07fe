"""Edits that may mend a way of moving. Each is a pure function of a blueprint, as the editor's own are."""

import math
from collections.abc import Iterable

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import group_edits, movement_edits
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.movement import Skill
from oe.blueprint.parameters import tidy
from oe.blueprint.parts import Branch, Eye, Head, Joint, Part, Spine
from oe.blueprint.parts.base import Seated, ranges_of
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.ranges import AXES, LOCKED, USUAL_SWING, USUAL_TWIST, WIDEST
from oe.body import problems
from oe.body.components import BODIES, BONES, LEGS
from oe.body.grow import grow
from oe.body.growth.legs import limb_path
from oe.body.report import leg_parts
from oe.core.world import World
from oe.geometry.frames import about_x, about_y

SETTLING_ROUNDS = 3  # Legs carry some of the weight with them, so they are moved under it more than once.
STEEPEST_SWING = 0.6  # radians
WIDER, LEAST_WIDENING = 0.4, 0.3  # Each stop moves out by this share, or by this many radians.
END_OF_SPINE = 0.05  # A part this near the spine's start is on its tail end.


def leg_pairs(world: World) -> list[tuple[int, ...]]:
    """From the front: the ids of each pair's bones, from the hip down. Copies of one pair count once."""
    paths = (world[BONES]["part"][limb_path(world, int(last))].tolist() for last in world[LEGS]["last"])
    return list(dict.fromkeys(tuple(dict.fromkeys(path)) for path in paths))


def move_legs_under(blueprint: Blueprint, hips: list[int]) -> Blueprint:
    """Slide these legs along the body, until the middle of all its feet is under its weight."""
    for _ in range(SETTLING_ROUNDS):
        world = grow(blueprint)
        moving = np.isin(world[BONES]["part"][world[LEGS]["root"]], hips)
        if moving.any():
            blueprint = problems.shift_limbs(blueprint, hips, _weight_ahead(world) / moving.mean())
    return blueprint


def swing_legs_under(blueprint: Blueprint) -> Blueprint:
    """Swing the legs until the feet are under the weight, with the hips left where they are."""
    world = grow(blueprint)
    swing = math.atan2(_weight_ahead(world), world[BODIES]["hip_height"][0])
    turn = about_x(min(max(swing, -STEEPEST_SWING), STEEPEST_SWING))
    return edits.replace(blueprint, *(blueprint.part(part).rotated(turn) for part in leg_parts(world)))


def _weight_ahead(world: World) -> float:
    return float(world[BODIES]["centre"][0, 1] - world[LEGS]["support"][:, 1].mean())


def spread_legs(blueprint: Blueprint, parts: Iterable[int], angle: float) -> Blueprint:
    """Swing these bones outwards from the hips. The feet stay flat."""
    return edits.replace(blueprint, *(blueprint.part(part).rotated(about_y(-angle)) for part in parts))


def bend_knees(blueprint: Blueprint, pairs: Iterable[tuple[int, ...]], angle: float) -> Blueprint:
    """Bend each knee further the way that it is bent, or forwards if it is straight."""
    for pair in pairs:
        thigh, *below = map(blueprint.part, pair)
        if below and isinstance(thigh, Limb) and isinstance(below[0], Limb):
            turn = angle if thigh.frame[1, 1] >= below[0].frame[1, 1] - 0.05 else -angle
            bent = edits.replace(blueprint, thigh.rotated(about_x(turn)), below[0].rotated(about_x(-turn)))
            blueprint = edits.square_hinges(bent, list(pair))
    return blueprint


def level_feet(blueprint: Blueprint) -> Blueprint:
    """Lengthen and shorten the legs until every foot is at the same height."""
    world = grow(blueprint)
    legs, floor = world[LEGS], world[LEGS]["support"][:, 2].mean()
    for pair in leg_pairs(world):
        own = legs[world[BONES]["part"][legs["root"]] == pair[0]]
        stretch = (own["support"][:, 2].mean() - floor) / (own["hip"][:, 2] - own["tip"][:, 2]).mean()
        if abs(stretch) > 0.02:
            blueprint = problems.scale_parts(blueprint, pair, min(max(1 + stretch, 0.5), 2), 1)
    return blueprint


def scale_feet(blueprint: Blueprint, factor: float) -> Blueprint:
    world = grow(blueprint)
    feet = world[BONES]["part"][world[LEGS]["foot"][world[LEGS]["foot"] >= 0]]
    return group_edits.scale(blueprint, Group(frozenset(feet.tolist())), factor)


def stretch_tail(blueprint: Blueprint, factor: float) -> Blueprint:
    """Scale the spine behind the hindmost hips, or a tail that is a part of its own. Other parts stay put."""
    spine = blueprint.root
    if not isinstance(spine, Spine):
        return blueprint
    riders = [part for part in blueprint.children(spine.id) if isinstance(part, Seated)]
    if own := [part.id for part in riders if isinstance(part, Branch) and part.at < END_OF_SPINE]:
        return group_edits.scale(blueprint, Group(frozenset(own)), factor)
    legs = set(leg_parts(grow(blueprint)))
    rump = min((part.at for part in riders if legs & {piece.id for piece in blueprint.branch(part.id)}), default=0)
    before = lay_out(blueprint).rails[spine.id]
    root = before.site(rump).position
    points = tuple(
        point.moved(root + (point.place - root) * factor) if k < rump * (len(spine.points) - 1) else point
        for k, point in enumerate(spine.points)
    )
    if points == spine.points:
        return blueprint
    edited = edits.set_values(blueprint, spine.id, points=points)
    after = lay_out(edited).rails[spine.id]
    kept = (part.changed(at=after.locate(before.site(part.at).position)[0]) for part in riders if rump <= part.at < 1)
    return edits.replace(edited, *kept)


def scale_head(blueprint: Blueprint, factor: float) -> Blueprint:
    """Scale the head, which is the first part that carries a face and no leg."""
    legs = set(leg_parts(grow(blueprint)))
    for part in blueprint.branch(blueprint.root.id)[1:]:
        carried = blueprint.branch(part.id)
        has_face = isinstance(part, Head) or any(isinstance(piece, Eye) for piece in carried[1:])
        if has_face and not legs & {piece.id for piece in carried}:
            return group_edits.scale(blueprint, Group(frozenset([part.id])), factor)
    return blueprint


def widen_joints(blueprint: Blueprint, parts: Iterable[int]) -> Blueprint:
    """Widen every free axis of the joints that turn these parts. A limb's joint gets at least the usual range."""
    for holder in _holders(blueprint, parts):
        if ranges := ranges_of(holder):
            usual = (USUAL_SWING, USUAL_TWIST, USUAL_SWING) if isinstance(holder, Joint) else (0.0, 0.0, 0.0)
            stops = zip(AXES, (ranges.x, ranges.y, ranges.z), usual, strict=True)
            spans = {axis: _widened(*span, least) for axis, span, least in stops if span != LOCKED}
            wider = ranges.changed(**spans, stiffness=min(ranges.stiffness, 0))
            blueprint = edits.set_ranges(blueprint, holder.id, wider)
    return blueprint


def _widened(low: float, high: float, least: float) -> tuple[float, float]:
    half = (high - low) / 2
    step = min(max(WIDER * half, LEAST_WIDENING, least - half), max(WIDEST / 2 - half, 0))
    return tidy(low - step), tidy(high + step)


def lengthen_levers(blueprint: Blueprint, parts: Iterable[int], factor: float) -> Blueprint:
    for holder in _holders(blueprint, parts):
        if ranges := ranges_of(holder):
            blueprint = edits.set_ranges(blueprint, holder.id, ranges.changed(lever=ranges.lever * factor))
    return blueprint


def _holders(blueprint: Blueprint, parts: Iterable[int]) -> list[Part]:
    """The parts that hold the joint ranges of `parts`."""
    return [blueprint.part(part.parent) if part.needs_joint else part for part in map(blueprint.part, parts)]


def teach(blueprint: Blueprint, skills: Iterable[Skill]) -> Blueprint:
    for skill in skills:
        blueprint = movement_edits.set_skill(blueprint, skill)
    return blueprint
