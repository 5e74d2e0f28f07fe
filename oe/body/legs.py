"""Which limbs are legs: those that start on the spine and end near the ground."""

from typing import Any

import numpy as np

from oe.arrays import Array
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES, JOINTS, LEGS, PADS
from oe.ecs.world import NO_ROW, World

GROUND_MARGIN = 0.36  # A limb is a leg if it ends this near the lowest one, as a share of its hip's height.
LEAST_DROP = 0.15  # A leg ends at least this far below its hip, as a share of its length.


def bone_spans(world: World) -> Array:
    """(bones, 3, 2): the stops of the joint at each bone's start."""
    spans = np.zeros((len(world[BONES]), 3, 2))
    joints = world[JOINTS][world[JOINTS]["bone"] != NO_ROW]
    spans[joints["bone"]] = joints["spans"]
    return spans


def limb_path(world: World, last: int) -> list[int]:
    """The limb bones from the body down to `last`."""
    parents, roles = world[BONES]["parent"], world[BONES]["role"]
    path = [last]
    while roles[parents[path[0]]] == Role.LIMB.value:
        path.insert(0, int(parents[path[0]]))
    return path


def find_legs(world: World) -> None:
    bones = world[BONES]
    limbs = np.flatnonzero(bones["role"] == Role.LIMB.value)
    movable = np.asarray(bone_spans(world).any((1, 2)))
    lowest: dict[int, dict[str, Any]] = {}  # Of a branching limb, only the lowest end can be a leg.
    for last in sorted(set(limbs.tolist()) - set(bones["parent"][limbs].tolist())):
        path = limb_path(world, int(last))
        if bones["role"][bones["parent"][path[0]]] == Role.SPINE.value and movable[path].any():
            leg = _describe(world, path)
            if leg["hip"][2] - leg["tip"][2] > LEAST_DROP * leg["reach"]:
                lowest[path[0]] = min(lowest.get(path[0], leg), leg, key=lambda found: found["support"][2])
    floor = min((leg["support"][2] for leg in lowest.values()), default=0.0)
    legs = [leg for leg in lowest.values() if leg["support"][2] - floor < GROUND_MARGIN * (leg["hip"][2] - floor)]
    legs.sort(key=lambda leg: -leg["support"][1])
    for k, leg in enumerate(legs):
        leg["rank"] = sum(other["side"] == leg["side"] for other in legs[:k])
    if legs:
        table = world.add(LEGS, 0, len(legs), **{key: [leg[key] for leg in legs] for key in legs[0]})
        world[BODIES]["hip_height"] = (table["hip"][:, 2] - table["support"][:, 2]).mean()


def _describe(world: World, path: list[int]) -> dict[str, Any]:
    bones, flesh = world[BONES], world[CONES]
    last = bones[path[-1]]
    feet = np.flatnonzero((bones["parent"] == path[-1]) & (bones["role"] == Role.FOOT.value))
    if len(feet):
        foot = int(feet[bones["start"][feet, 2].argmin()])
        pads = world[PADS][world[PADS]["bone"] == foot]
        tip = bones["start"][foot]
        heel, toes = pads["start"][0], pads["start"][1:].mean(0)
        support = np.array((*(heel + toes)[:2] / 2, (pads["start"][:, 2] - pads["radius"]).min()))
    else:
        foot, tip = NO_ROW, last["start"] + last["frame"][:, 1] * last["length"]
        support = tip - (0, 0, flesh["radii"][flesh["bone"] == path[-1]][-1, 1])
    corners = np.vstack([bones["start"][path], tip])
    return {
        "side": last["side"],
        "root": path[0],
        "last": path[-1],
        "foot": foot,
        "hip": corners[0],
        "tip": tip,
        "sole": tip[2] - support[2],
        "support": support,
        "reach": np.linalg.norm(np.diff(corners, axis=0), axis=1).sum(),
    }
