"""Names for bones, as riggers write them: `thigh.L`, `tail.03`. Mirror images differ only in their last letter."""

from collections import Counter

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Spine, Tentacle
from oe.blueprint.parts.skeleton.strands import Strand
from oe.blueprint.sketch import Role
from oe.body.components import BONES, LEGS
from oe.body.growth.legs import limb_path, palms_of
from oe.core.arrays import Table
from oe.core.world import NO_ROW, World

LEG, FORELEG, ARM = ("thigh", "shin", "shank"), ("upper_arm", "forearm", "cannon"), ("upper_arm", "forearm", "wrist")
WING = ("wing_shoulder", "wing_arm", "wing_forearm", "wing_hand")


def bone_names(blueprint: Blueprint, world: World) -> list[str]:
    """A name for each bone. Those that would share one are numbered, outwards from the hips or the shoulders."""
    bones = world[BONES]
    words = [blueprint.part(part).label.lower().replace(" ", "_") for part in bones["part"].tolist()]
    tail = _name_spine(blueprint, bones, words)
    _name_limbs(blueprint, world, words)
    keys = list(zip(words, bones["side"].tolist(), strict=True))
    totals, counts, names = Counter(keys), Counter[tuple[str, int]](), [""] * len(bones)
    for row in (*tail, *(row for row in range(len(bones)) if row not in tail)):
        word, side = keys[row]
        counts[word, side] += 1
        number = f".{counts[word, side]:02}" if totals[word, side] > 1 else ""
        names[row] = word + number + ("", ".R", ".L")[side]
    return names


def _name_spine(blueprint: Blueprint, bones: Table, words: list[str]) -> list[int]:
    """What lies behind the last limbs is tail, and before the first is neck. Returns the tail's rows, root first."""
    if not isinstance(blueprint.root, Spine):
        return []
    spine = np.flatnonzero(bones["part"] == blueprint.root.id)
    spine = spine[bones["along"][spine].argsort()]
    is_limb = np.isin(bones["role"], (Role.LIMB, Role.WING)) & ~bones["wag"].astype(bool)
    girdles = np.flatnonzero(np.isin(spine, bones["parent"][is_limb]))
    if not len(girdles):
        return []
    for row in spine[: girdles[0]]:
        words[row] = "tail"
    words[spine[girdles[0]]] = "hips"
    for row in spine[girdles[-1] + 1 :] if len(girdles) > 1 else spine[max(girdles[0] + 1, len(spine) - 3) :]:
        words[row] = "neck"
    return [*spine[: girdles[0]][::-1].tolist()]


def _name_limbs(blueprint: Blueprint, world: World, words: list[str]) -> None:
    bones, legs, palms = world[BONES], world[LEGS], palms_of(world[BONES])
    paths = {int(leg["root"]): (limb_path(world, int(leg["last"])), int(leg["rank"])) for leg in legs}
    pairs, in_wing = int(legs["rank"].max(initial=0)) + 1, Counter[int]()
    limbs: dict[int, tuple[str, tuple[str, ...], int]] = {}  # By row: its limb's prefix and words, and its place in it.
    for row, (parent, role, number, wag) in enumerate(bones[["parent", "role", "part", "wag"]].tolist()):
        part, above = blueprint.part(number), limbs.get(parent)
        if row in paths:
            rank = paths[row][1]
            is_fore = pairs == 2 and rank == 0
            limbs[row] = f"leg{rank + 1}_" * (pairs > 2), FORELEG if is_fore else LEG, 0
        elif above:
            limbs[row] = above[0], above[1], above[2] + 1
        elif role == Role.LIMB and bones["side"][row]:
            limbs[row] = "", ARM, 0
        prefix, names, place = limbs.get(row, ("", LEG, 0))
        is_leg, is_past_palm = names is LEG, palms[row] not in (NO_ROW, row)
        if role == Role.WING:
            in_wing[number] = in_wing[number] + 1 if row and bones["part"][parent] == number else 0
            is_arm = not in_wing[number] or (in_wing[number] < len(WING) and parent == row - 1)
            words[row] = WING[in_wing[number]] if is_arm else "wing_ray"
        elif is_past_palm:
            words[row] = prefix + ("toe" if is_leg else "finger")
        elif palms[row] == row:
            words[row] = prefix + ("foot" if is_leg else "forefoot" if names is FORELEG else "hand")
        elif wag and not isinstance(part, Tentacle):
            words[row] = "tail"
        elif role == Role.LIMB and row in limbs and not isinstance(part, Strand):
            words[row] = prefix + names[min(place, len(names) - 1)]
        elif role in (Role.HEAD, Role.JAW):
            words[row] = "head" if role == Role.HEAD else "jaw"
