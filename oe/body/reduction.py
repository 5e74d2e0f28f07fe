"""Which of a skeleton's many joints the physics keeps. The rest are merged, or lend their range to a neighbour."""

from collections.abc import Container

import numpy as np

from oe.blueprint.ranges import WIDEST
from oe.blueprint.sketch import Role
from oe.body.components import BLOCKS, BODIES, BONES, CONES, LEGS
from oe.body.growth.legs import bone_spans, limb_path, palms_of
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World

MAX_LINKS = 40
TAIL_LINKS, NECK_LINKS, BACK_JOINTS, LEGLESS_LINKS, CHAIN_LINKS = 3, 2, 2, 14, 3
LEGS_A_BACK_JOINT = 6  # A back with many legs gets more joints, so that it can follow the ground.
CHAIN_BUDGET = 24  # links for all the copies of one chain or tentacle
SHORTEST_SPINE_LINK = 0.11  # as a share of the spine's length
TINY_BRANCH = 0.04  # A branch shorter than this share of the body is merged into its parent.
SUMMED_STOP = (WIDEST / 2, WIDEST / 4, WIDEST / 2)  # The most that merged joints may add up to, either way.


def kept_joints(world: World, actuated: Container[int] = ()) -> dict[int, Array]:
    """For each bone that starts a link of its own, the (3, 2) stops of the joint there.

    The parts that are `actuated` keep joints however small they are.
    """
    bones, spans = world[BONES], bone_spans(world)
    kept, palms = _spine_joints(world, spans), palms_of(bones)
    in_leg = {bone for last in world[LEGS]["last"] for bone in limb_path(world, int(last))}
    feet = set(world[LEGS]["foot"].tolist())
    branch_length = bones["length"].copy()
    for bone in range(len(bones) - 1, 0, -1):
        parent = bones["parent"][bone]
        branch_length[parent] = max(branch_length[parent], bones["length"][parent] + branch_length[bone])
    tiny = TINY_BRANCH * (world[BODIES]["high"] - world[BODIES]["low"]).max()

    # The joints of all a part's copies are kept or dropped together, so the rig stays symmetric.
    offers: list[tuple[int, float, dict[int, Array]]] = []
    for part in np.unique(bones["part"][spine_count(world) :]):
        copies = bones["copy"][bones["part"] == part]
        joints: dict[int, Array] = {}
        for copy in np.unique(copies):
            run = np.flatnonzero((bones["part"] == part) & (bones["copy"] == copy))
            most = max(1, min(CHAIN_LINKS + 2 * bool(bones["wag"][run[-1]]), CHAIN_BUDGET // (copies.max() + 1)))
            if bones["role"][run[0]] == Role.LIMB.value:  # Its first joint is a part of its own.
                joints |= _resample(run[:1], 1, spans) | _resample(run[1:], most - 1, spans)
            else:
                joints |= _resample(run, most, spans, phase=0.0)
        first = int(run[0])
        on_head = bones["role"][first] in (Role.HEAD.value, Role.JAW.value)
        wanted = int(part) in actuated or first in world[BLOCKS]["bone"]
        moves_it = wanted or first in in_leg or bones["role"][first] == Role.WING.value
        steers = on_head or bones["role"][first] == Role.FIN.value
        priority = 0 if moves_it else 1 if steers else 2 if first in feet else 3
        is_digit = palms[first] not in (NO_ROW, first) and not wanted
        if not is_digit and (priority < 3 or branch_length[first] > tiny):
            offers.append((priority, -branch_length[first], joints))
    for priority, _, joints in sorted(offers, key=lambda offer: offer[:2]):
        # Legs and wings may run over the budget, up to double: a body cannot move without them.
        if len(kept) + len(joints) < MAX_LINKS * (2 if priority == 0 else 1):
            kept |= joints
    return kept


def spine_count(world: World) -> int:
    """The number of bones in the spine. They are the first rows of BONES."""
    return int((world[BONES]["part"] == world[BONES]["part"][0]).sum())


def hip_vertebrae(world: World) -> Array:
    """For each leg, the bone of the spine that it finally hangs from."""
    count, hips = spine_count(world), world[LEGS]["root"].copy()
    while (hips >= count).any():
        hips = np.where(hips >= count, world[BONES]["parent"][hips], hips)
    return hips


def _spine_joints(world: World, spans: Array) -> dict[int, Array]:
    """Cut the tail, the back between the outermost hips, and the neck into a few links each."""
    bones = world[BONES]
    count, hips = spine_count(world), hip_vertebrae(world)
    if not len(hips):
        girth = 2 * world[CONES]["radii"][world[CONES]["bone"] < count].max()
        links = np.clip(round(2 * bones["length"][:count].sum() / girth) + 1, 2, LEGLESS_LINKS)
        return _resample(np.arange(1, count), int(links) - 1, spans)
    shortest = SHORTEST_SPINE_LINK * count
    girdle = max(1, round(shortest / 2))
    rear, front = int(hips.min()), int(hips.max())
    tail = np.arange(1, rear - girdle + 1)
    back = np.arange(rear + 1, front + 1)
    neck = np.arange(front + girdle + 1, count)
    back_joints = min(BACK_JOINTS, int(len(back) / shortest / 2 + 0.5))
    if len(hips) // LEGS_A_BACK_JOINT > BACK_JOINTS:
        back_joints = len(hips) // LEGS_A_BACK_JOINT
    tail_links = min(TAIL_LINKS + bool(bones["wag"][0]), int(len(tail) / shortest + 0.5))
    neck_links = min(NECK_LINKS, int(len(neck) / shortest + 0.5))
    in_tail = _resample(tail[::-1], tail_links, spans, phase=0.0)
    return in_tail | _resample(back, back_joints, spans) | _resample(neck, neck_links, spans, phase=0.0)


def _resample(run: Array, most: int, spans: Array, phase: float = 0.5) -> dict[int, Array]:
    """Replace a run of joints by at most `most`, each at `phase` through its share of the joints that can move."""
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
