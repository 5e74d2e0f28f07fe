"""Edits to a skull as a whole: a one-piece head or a group of blocks, with the eyes, teeth and horns on it."""

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint


def skull_of(blueprint: Blueprint, part_id: int) -> int | None:
    """The first block or head of the skull that a part is in, or None if it is in none."""
    part = blueprint.part(part_id)
    if part.is_skull:
        return skull_of(blueprint, part.parent) if blueprint.part(part.parent).is_skull else part.id
    return skull_of(blueprint, part.parent) if part.parent and _is_rigid(blueprint, part_id) else None


def scale(blueprint: Blueprint, part_id: int, factor: float) -> Blueprint:
    """Resize a block or a head with all that is fixed to it. A limb or a tentacle that it carries keeps its size."""
    parts = [blueprint.part(part_id)]
    for part in parts:
        children = blueprint.children(part.id)
        parts.extend(child for child in children if child.is_skull or _is_rigid(blueprint, child.id))
    return edits.replace(blueprint, *(part.scaled(factor, factor) for part in parts))


def _is_rigid(blueprint: Blueprint, part_id: int) -> bool:
    """Whether a part only rides on its parent's bone: neither it nor anything that it carries has bones."""
    return not any(edits.has_bones(blueprint, part.id) for part in blueprint.branch(part_id))
