"""Changes to a creature. Each is a pure function from blueprint to blueprint."""

from typing import Any

import numpy as np

from oe.blueprint.blueprint import MAX_NAME, Blueprint, is_unprintable
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Joint, Part, Spine, Tube
from oe.blueprint.parts.base import NO_PARENT, Handle, far_part_of, overrides_of
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.parts.skeleton.paths import PathPoint
from oe.blueprint.ranges import Override, Ranges
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import angle_between, length, vec

ROLL_RATE = 1.5  # A hinge turns to its bend at most this much faster than the limb is swung, so it never flips.
CENTRE_SNAP = 0.06  # A central part stays central until its tip is this far out, as a share of its reach.


def new_creature() -> Blueprint:
    """A plain body with no limbs, held above the plinth."""
    outline = ((-0.95, 0.72, 0.035), (-0.4, 0.8, 0.18), (0.25, 0.8, 0.21), (0.72, 0.95, 0.09))
    points = tuple(PathPoint(y=y, z=z, girth=girth) for y, z, girth in outline)
    return Blueprint(name="New creature", parts=(Spine(id=1, points=points, tail=0.25),))


def rename(blueprint: Blueprint, name: str) -> Blueprint:
    name = "".join(" " if is_unprintable(character) else character for character in name).strip()
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A name needs from 1 to {MAX_NAME} characters.")
    return blueprint.changed(name=name)


def set_coat(blueprint: Blueprint, **values: Any) -> Blueprint:
    return blueprint.changed(coat=blueprint.coat.changed(**values))


def set_pelt(blueprint: Blueprint, **values: Any) -> Blueprint:
    return blueprint.changed(pelt=blueprint.pelt.changed(**values))


def set_blood(blueprint: Blueprint, **values: Any) -> Blueprint:
    return blueprint.changed(blood=blueprint.blood.changed(**values))


def replace(blueprint: Blueprint, *parts: Part) -> Blueprint:
    new = {part.id: part for part in parts}
    return blueprint.changed(parts=tuple(new.get(part.id, part) for part in blueprint.parts))


def set_values(blueprint: Blueprint, part_id: int, **values: Any) -> Blueprint:
    return replace(blueprint, blueprint.part(part_id).changed(**values))


def bulk(blueprint: Blueprint, part_id: int, factor: float, at: float = 0.5) -> Blueprint:
    return replace(blueprint, blueprint.part(part_id).bulked(factor, at))


def scale(blueprint: Blueprint, factor: float) -> Blueprint:
    scaled = replace(blueprint, *(part.scaled(factor, factor) for part in blueprint.parts))
    return scaled.changed(movement=blueprint.movement.resized(factor))


def delete(blueprint: Blueprint, part_id: int) -> Blueprint:
    """Remove a part with all that it carries, so that nothing is left floating. A tube that led to it dangles."""
    if part_id == blueprint.root.id:
        why = "Select one of its points to remove that." if blueprint.root.point_count else ""
        what = "first link" if blueprint.root.is_block else blueprint.root.label.lower()
        raise InputError(f"The {what} cannot be deleted. {why}".strip())
    doomed = {part.id for part in blueprint.branch(part_id)}
    kept = [part for part in blueprint.parts if part.id not in doomed]
    kept = [part for part in kept if isinstance(part, Tube) or far_part_of(part) not in doomed]
    parts = tuple(p.changed(to=NO_PARENT) if far_part_of(p) in doomed else p for p in kept)
    return blueprint.changed(parts=parts, movement=blueprint.movement.without(doomed))


def set_ranges(blueprint: Blueprint, part_id: int, ranges: Ranges | None, joint: int = 0) -> Blueprint:
    """Set a part's ranges. In a joint run, `joint` names one joint to override, and None removes its override."""
    part = blueprint.part(part_id)
    if not joint:
        return replace(blueprint, part.changed(ranges=ranges or Ranges()))
    kept = [override for override in overrides_of(part) or () if override.joint != joint]
    kept += [Override(joint=joint, ranges=ranges)] if ranges else []
    return replace(blueprint, part.changed(overrides=tuple(sorted(kept, key=lambda override: override.joint))))


def drag(blueprint: Blueprint, part_id: int, handle: Handle, target: Array, pin: bool = False) -> Blueprint:
    """Move a handle to `target`. With `pin`, the bones that the part carries keep their tips where they are."""
    part, layout = blueprint.part(part_id), lay_out(blueprint)
    site = layout.sites[part_id]
    if layout.is_central(part.parent or part_id) and abs(site.position[0]) < 1e-9 and not handle.sliding:
        if abs(target[0]) < CENTRE_SNAP * length(target - site.position):
            target = target * vec(0, 1, 1)
    moved = part.dragged(handle, target, site)
    edited = replace(blueprint, moved)
    if not isinstance(part, Limb) or not isinstance(moved, Limb):
        return edited
    carried = _next_limbs(blueprint, part_id)
    if pin:
        for limb in carried:
            tip, site = layout.rails[limb.id].points[-1], lay_out(edited).sites[limb.id]
            edited = replace(edited, limb.dragged(Handle("tip", tip, ""), tip, site))
    most = ROLL_RATE * angle_between(part.frame[:, 1], moved.frame[:, 1])
    return square_hinges(edited, [part_id, *(limb.id for limb in carried)], most)


def square_hinges(blueprint: Blueprint, part_ids: list[int], most: float = np.pi) -> Blueprint:
    """Roll limb bones so that each one's Z is square to its bend: with the bone above it, or else the one below."""
    rolled = []
    for part in map(blueprint.part, part_ids):
        if isinstance(part, Limb):
            above = blueprint.part(blueprint.part(part.parent).parent)
            neighbours = [above] if isinstance(above, Limb) else _next_limbs(blueprint, part.id)
            rolled += [part.squared_to(neighbour.frame[:, 1], most) for neighbour in neighbours[:1]]
    return replace(blueprint, *rolled)


def _next_limbs(blueprint: Blueprint, part_id: int) -> list[Limb]:
    joints = [part for part in blueprint.children(part_id) if isinstance(part, Joint)]
    return [part for joint in joints for part in blueprint.children(joint.id) if isinstance(part, Limb)]


def has_bones(blueprint: Blueprint, part_id: int) -> bool:
    return not blueprint.is_rooted and any(bone.part == part_id for bone in lay_out(blueprint).sketch.bones)


def flesh_all(blueprint: Blueprint, flesh: Flesh | None) -> Blueprint:
    """Give every bone this fractal flesh, or smooth flesh."""
    bony = {bone.part for bone in lay_out(blueprint).sketch.bones}
    return replace(blueprint, *(part.changed(flesh=flesh) for part in blueprint.parts if part.id in bony))


def lock(blueprint: Blueprint, part_id: int, locked: bool) -> Blueprint:
    """Lock or unlock a part against mutation, with its joint and, unless it is the root, all that it carries."""
    part = blueprint.part(part_id)
    top = part.parent if part.needs_joint else part_id
    parts = blueprint.branch(top) if part.parent else [part]
    return replace(blueprint, *(part.changed(locked=locked) for part in parts))
