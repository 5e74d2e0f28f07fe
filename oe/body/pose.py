"""How every drawn bone has moved from rest, given where the rig's links are."""

import numpy as np

from oe.arrays import Array, Table
from oe.body.components import BONES
from oe.body.legs import bone_spans, palms_of
from oe.ecs.world import NO_ROW, World
from oe.geometry.frames import about_axis, dual_quaternions

GRIP = 0.9  # radians at each joint of a digit, if its range allows
STILL = np.array([(0.0, 0, 0, 1), (0, 0, 0, 0)])


def add_clench(world: World) -> None:
    """Digits are too small for links of their own, so a grip is a pose: each joint folds towards its wider stop."""
    bones, hinges = world[BONES], bone_spans(world)[:, 2]
    palms = palms_of(bones)
    rotations, shifts = np.tile(np.eye(3), (len(bones), 1, 1)), np.zeros((len(bones), 3))
    for row in np.flatnonzero((palms != NO_ROW) & (palms != np.arange(len(bones))) & bones["grasps"][palms]):
        bone, (low, high) = bones[row], hinges[row]
        turn = about_axis(bone["frame"][:, 2], min(high, GRIP) if high > -low else max(low, -GRIP))
        rotations[row] = rotations[bone["parent"]] @ turn
        shifts[row] = shifts[bone["parent"]] + (rotations[bone["parent"]] - rotations[row]) @ bone["start"]
    bones["clench"] = dual_quaternions(rotations, shifts)


def bone_motions(bones: Table, links: Table, poses: Array, grips: Array) -> Array:
    """(bones, 2, 4) dual quaternions. `poses` is laid out like the links' `pose` column. `grips` is by entity."""
    rotations = poses[:, :3, :3].transpose(0, 2, 1).astype(float)
    motions = dual_quaternions(rotations, poses[:, 3, :3] - (rotations @ links["centre"][:, :, None])[:, :, 0])
    own, partner = motions[bones["link"]], motions[bones["partner"]]
    partner *= np.where((own[:, 0] * partner[:, 0]).sum(1) < 0, -1, 1)[:, None, None]
    blended: Array = own + (partner - own) * bones["lean"][:, None, None]
    if grips.any():
        real, dual = (STILL + (bones["clench"] - STILL) * grips[bones["entity"], None, None]).transpose(1, 0, 2)
        first, second = blended.transpose(1, 0, 2)
        blended = np.stack([_times(first, real), _times(first, dual) + _times(second, real)], axis=1)
    return blended


def _times(a: Array, b: Array) -> Array:
    vector = a[:, 3:] * b[:, :3] + b[:, 3:] * a[:, :3] + np.cross(a[:, :3], b[:, :3])
    return np.column_stack([vector, a[:, 3] * b[:, 3] - (a[:, :3] * b[:, :3]).sum(1)])
