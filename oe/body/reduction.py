"""Which of a skeleton's many joints the physics keeps. The rest are merged, or lend their range to a neighbour."""

import numpy as np

from oe.arrays import Array
from oe.blueprint.ranges import WIDEST
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, LEGS
from oe.body.legs import bone_spans, limb_path
from oe.ecs.world import World

MAX_LINKS = 40
TAIL_LINKS, NECK_LINKS, BACK_JOINTS, LEGLESS_LINKS, CHAIN_LINKS = 3, 2, 2, 10, 3
SHORTEST_SPINE_LINK = 0.11  # as a share of the spine's length
TINY_BRANCH = 0.04  # A branch shorter than this share of the body is merged into its parent.
SUMMED_STOP = (WIDEST / 2, WIDEST / 4, WIDEST / 2)  # The most that merged joints may add up to, either way.


def kept_joints(world: World) -> dict[int, Array]:
    """For each bone that starts a link of its own, the (3, 2) stops of the joint there."""
    bones, spans = world[BONES], bone_spans(world)
    kept = _spine_joints(world, spans)
    in_leg = {bone for last in world[LEGS]["last"] for bone in limb_path(world, int(last))}
    feet = set(world[LEGS]["foot"].tolist())
    branch_length = bones["length"].copy()
    for bone in range(len(bones) - 1, 0, -1):
        parent = bones["parent"][bone]
        branch_length[parent] = max(branch_length[parent], bones["length"][parent] + branch_length[bone])
    tiny = TINY_BRANCH * (world[BODIES]["high"] - world[BODIES]["low"]).max()

    # A part's joints on both sides are kept or dropped together, so the rig stays symmetric.
    offers: list[tuple[int, float, dict[int, Array]]] = []
    for part in np.unique(bones["part"][bones["role"] != Role.SPINE.value]):
        joints: dict[int, Array] = {}
        for side in np.unique(bones["side"][bones["part"] == part]):
            run = np.flatnonzero((bones["part"] == part) & (bones["side"] == side))
            joints |= _resample(run[:1], 1, spans) | _resample(run[1:], CHAIN_LINKS - 1, spans)
        first = int(run[0])
        priority = 0 if first in in_leg else 1 if bones["role"][first] == Role.HEAD.value else 2 if first in feet else 3
        if priority < 3 or branch_length[first] > tiny:
            offers.append((priority, -branch_length[first], joints))
    for priority, _, joints in sorted(offers, key=lambda offer: offer[:2]):
        # Legs may run over the budget, up to double: a body cannot walk without them.
        if len(kept) + len(joints) < MAX_LINKS * (2 if priority == 0 else 1):
            kept |= joints
    return kept


def _spine_joints(world: World, spans: Array) -> dict[int, Array]:
    """Cut the tail, the back between the outermost hips, and the neck into a few links each."""
    bones = world[BONES]
    count = int((bones["role"] == Role.SPINE.value).sum())
    hips = bones["parent"][world[LEGS]["root"]]
    if not len(hips):
        return _resample(np.arange(1, count), LEGLESS_LINKS - 1, spans)
    shortest = SHORTEST_SPINE_LINK * count
    girdle = max(1, round(shortest / 2))
    rear, front = int(hips.min()), int(hips.max())
    tail, back, neck = (
        np.arange(1, rear - girdle + 1),
        np.arange(rear + 1, front + 1),
        np.arange(front + girdle + 1, count),
    )
    return (
        _resample(tail[::-1], min(TAIL_LINKS, int(len(tail) / shortest + 0.5)), spans, phase=0.0)
        | _resample(back, min(BACK_JOINTS, int(len(back) / shortest / 2 + 0.5)), spans)
        | _resample(neck, min(NECK_LINKS, int(len(neck) / shortest + 0.5)), spans, phase=0.0)
    )


def _resample(run: Array, most: int, spans: Array, phase: float = 0.5) -> dict[int, Array]:
    """Stand in for a run of joints with a few, each at `phase` through its share of those that can move."""
    movable = run[spans[run].any((1, 2))]
    if not most or not len(movable):
        return {}
    kept = {}
    for share in np.array_split(movable, min(most, len(movable))):
        total = spans[share].sum(0)
        if len(share) > 1:
            stop = np.array(SUMMED_STOP)[:, None]
            total = np.clip(total, -stop, stop)
        kept[int(share[int(phase * len(share))])] = total
    return kept
