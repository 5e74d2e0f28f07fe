"""Which limbs are legs: those that end near the ground, and not in a hand."""

from typing import Any

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES, JOINTS, LEGS, PADS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry import cones

GROUND_MARGIN = 0.36  # A limb is a leg if it ends this near the lowest one, as a share of its hip's height.
SOLE_BAND = 0.15  # What is this near a foot's lowest point, as a share of its size, is its sole.
LEAST_DROP = 0.15  # A leg ends at least this far below its hip, as a share of its length.


def bone_spans(world: World) -> Array:
    """(bones, 3, 2): the stops of the joint at each bone's start."""
    spans = np.zeros((len(world[BONES]), 3, 2))
    joints = world[JOINTS][world[JOINTS]["bone"] != NO_ROW]
    spans[joints["bone"]] = joints["spans"]
    return spans


def limb_path(world: World, last: int) -> list[int]:
    """The limb bones from the body down to `last`. A central bone that carries paired limbs counts as the body."""
    parents, roles, sides = (world[BONES][key] for key in ("parent", "role", "side"))
    path = [last]
    while roles[parents[path[0]]] == Role.LIMB.value and sides[parents[path[0]]] == sides[last]:
        path.insert(0, int(parents[path[0]]))
    return path


def palms_of(bones: Table) -> Array:
    """For each bone, the hand or foot that it is part of, or NO_ROW."""
    palms: list[int] = []
    for row, (parent, role) in enumerate(zip(bones["parent"].tolist(), bones["role"].tolist(), strict=True)):
        above = palms[parent] if row else NO_ROW
        palms.append(row if above == NO_ROW and role in (Role.FOOT, Role.HAND) else above)
    return np.array(palms)


def lies_on_belly(world: World) -> bool:
    lowest = world[CONES]["bone"][cones.boxes(world[CONES])[0][:, 2].argmin()]
    return world[BONES]["role"][lowest] not in (Role.LIMB, Role.FOOT, Role.HAND)


def find_legs(world: World) -> None:
    bones = world[BONES]
    palms, movable = palms_of(bones), np.asarray(bone_spans(world).any((1, 2)))
    limbs = np.flatnonzero((bones["role"] == Role.LIMB.value) & (palms == NO_ROW))
    carrying = np.concatenate([bones["parent"][limbs], bones["parent"][bones["role"] == Role.HAND.value]])
    lowest: dict[int, dict[str, Any]] = {}  # Of a branching limb, only the lowest end can be a leg.
    for last in sorted(set(limbs.tolist()) - set(carrying.tolist())):
        path = limb_path(world, last)
        if movable[path].any() and not bones["wag"][last]:
            leg = _describe(world, path, palms)
            if leg["hip"][2] - leg["tip"][2] > LEAST_DROP * leg["reach"]:
                lowest[path[0]] = min(lowest.get(path[0], leg), leg, key=lambda found: found["support"][2])
    floor = min((leg["support"][2] for leg in lowest.values()), default=0.0)
    legs = [leg for leg in lowest.values() if leg["support"][2] - floor < GROUND_MARGIN * (leg["hip"][2] - floor)]
    legs.sort(key=lambda leg: -leg["support"][1])
    for k, leg in enumerate(legs):
        pads = leg.pop("pads")
        world.add(PADS, 0, len(pads), bone=leg["foot"], start=pads[:, :3], radius=pads[:, 3])
        leg["rank"] = sum(other["side"] == leg["side"] for other in legs[:k])
    if legs:
        table = world.add(LEGS, 0, len(legs), **{key: [leg[key] for leg in legs] for key in legs[0]})
        world[BODIES]["hip_height"] = (table["hip"][:, 2] - table["support"][:, 2]).mean()


def _pads(flesh: Table) -> Array:
    """(3, 4): spheres under a foot's heel and its two outermost toes, level with its lowest point."""
    centres = cones.ends(flesh).reshape(-1, 3)
    upright = np.linalg.norm(flesh["frame"][:, 2] * cones.stretch(flesh), axis=1)
    depths = (flesh["radii"] * upright[:, None]).ravel()
    soles, size = centres[:, 2] - depths, float(np.ptp(centres, axis=0).max() + depths.max())
    touching = np.flatnonzero(soles < soles.min() + SOLE_BAND * size)
    middle = centres[touching].mean(0)
    chosen = touching[((centres[touching] - middle) @ np.array(((0, -1, 0), (1, 0.8, 0), (-1, 0.8, 0))).T).argmax(0)]
    radii = np.maximum(depths[chosen], 0.1 * size)
    return np.column_stack([centres[chosen, :2], soles.min() + radii, radii])


def _describe(world: World, path: list[int], palms: Array) -> dict[str, Any]:
    bones, flesh = world[BONES], world[CONES]
    last = bones[path[-1]]
    feet = np.flatnonzero((bones["parent"] == path[-1]) & (bones["role"] == Role.FOOT.value))
    if len(feet):
        foot = int(feet[bones["start"][feet, 2].argmin()])
        tip, pads = bones["start"][foot], _pads(flesh[palms[flesh["bone"]] == foot])
        support = np.array((*(pads[0, :2] + pads[1:, :2].mean(0)) / 2, pads[0, 2] - pads[0, 3]))
    else:
        own, pads, foot = flesh[flesh["bone"] == path[-1]], np.zeros((0, 4)), NO_ROW
        lowest = (cones.ends(own)[:, 1, 2] - own["radii"][:, 1]).argmin()
        tip = cones.ends(own)[lowest, 1]
        support = tip - (0, 0, own["radii"][lowest, 1])
    corners = np.vstack([bones["start"][path], tip])
    return {
        "side": last["side"],
        "root": path[0],
        "last": path[-1],
        "foot": foot,
        "pads": pads,
        "hip": corners[0],
        "tip": tip,
        "sole": tip[2] - support[2],
        "support": support,
        "reach": np.linalg.norm(np.diff(corners, axis=0), axis=1).sum(),
    }
