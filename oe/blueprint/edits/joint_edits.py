"""Edits along a chain of joints: stiffening it, and marking it as a tail."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Spine
from oe.blueprint.parts.base import joint_count, ranges_of
from oe.core.errors import InputError


def stiffen(blueprint: Blueprint, part_id: int, start: float, end: float, amount: float) -> Blueprint:
    """Add to the stiffness of the joints between two places on a part. A lone bone has just the one it sits on."""
    part = blueprint.part(part_id)
    if part.is_plant:
        return edits.replace(blueprint, part.stiffened(min(start, end), max(start, end), amount))
    count = joint_count(part)
    if not count:
        owner = blueprint.part(part.parent) if part.needs_joint else part
        if not (ranges := ranges_of(owner)):
            return blueprint
        return edits.set_ranges(blueprint, owner.id, ranges.changed(stiffness=ranges.stiffness + amount))
    stations, (low, high) = lay_out(blueprint).rails[part_id].at, sorted((start, end))
    touched = (stations[2:] >= low) & (stations[:-2] <= high)
    stiffer = np.clip((getattr(part, "stiffer", ()) or np.zeros(count)) + amount * touched, -1, 1).round(2)
    return edits.set_values(blueprint, part_id, stiffer=tuple((stiffer + 0.0).tolist()) if stiffer.any() else ())


def mark_tail(blueprint: Blueprint, part_id: int, at: float) -> Blueprint:
    """Make a tail of everything from `at` to the part's free end."""
    part = blueprint.part(part_id)
    if not joint_count(part):
        raise InputError(f"A tail is marked on a spine, a chain or a tentacle, not on the {part.label.lower()}.")
    share = float(np.interp(at, lay_out(blueprint).rails[part_id].at, np.linspace(0, 1, joint_count(part) + 2)))
    return edits.set_values(blueprint, part_id, tail=share if isinstance(part, Spine) else 1 - share)
