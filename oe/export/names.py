"""Names for bones, as riggers write them."""

from collections import Counter

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BONES
from oe.core.world import World


def bone_names(blueprint: Blueprint, world: World) -> list[str]:
    """A name for each bone, such as `spine.3` or `bone.2.L`. Mirror images differ only in their last letter."""
    counts, names = Counter[tuple[str, int]](), []
    for part, side in world[BONES][["part", "side"]].tolist():
        kind = blueprint.part(part).label.lower().replace(" ", "_")
        counts[kind, side] += 1
        names.append(f"{kind}.{counts[kind, side]}" + ("", ".R", ".L")[side])
    return names
