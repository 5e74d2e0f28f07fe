"""How every drawn bone has moved from rest, given where the rig's links are."""

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.sketch import Role
from oe.body.components import BONES
from oe.body.legs import bone_spans, palms_of
from oe.ecs.world import NO_ROW, World
from oe.geometry.frames import dual_quaternions

GRIP = 0.9  # radians at each joint of a digit, if its range allows


def add_grip(world: World) -> None:
    """Digits are too small for links of their own, so a grip is a pose: each joint folds towards its wider stop."""
    bones, (low, high) = world[BONES], bone_spans(world)[:, 2].T
    palms = palms_of(bones)
    digits = (palms != NO_ROW) & (palms != np.arange(len(bones))) & bones["grasps"][palms]
    bones["fold"][digits] = np.where(high > -low, np.minimum(high, GRIP), np.maximum(low, -GRIP))[digits]


def bone_motions(bones: Table, links: Table, poses: Array, grips: Array) -> Array:
    """(bones, 2, 4) dual quaternions. `poses` is laid out like the links' `pose` column. `grips` is by entity."""
    rotations = poses[:, :3, :3].transpose(0, 2, 1)
    motions = dual_quaternions(rotations, poses[:, 3, :3] - (rotations @ links["centre"][:, :, None])[:, :, 0])
    own, partner = motions[bones["link"]], motions[bones["partner"]]
    partner *= np.where((own[:, 0] * partner[:, 0]).sum(1) < 0, -1, 1)[:, None, None]
    blended: Array = own + (partner - own) * bones["lean"][:, None, None]
    amounts = np.where(bones["role"] == Role.WING.value, links["furl"][bones["link"]], grips[bones["entity"]])
    angles = bones["fold"] * amounts
    if not angles.any():
        return blended
    # Each bone turns about its own start, and then with each folding bone above it.
    axes = bones["frame"][:, :, 2] * np.sin(angles / 2)[:, None]
    turns = np.zeros_like(blended)
    turns[:, 0, :3], turns[:, 0, 3], turns[:, 1, :3] = axes, np.cos(angles / 2), np.cross(bones["start"], axes)
    rows = np.arange(1, len(bones))[bones["parent"][1:] != NO_ROW]
    folds, above = turns.copy(), bones["parent"][rows]
    while (going := bones["fold"][above] != 0).any():
        rows, above = rows[going], above[going]
        folds[rows], above = _after(turns[above], folds[rows]), bones["parent"][above]
    return _after(blended, folds)


def _after(second: Array, first: Array) -> Array:
    real = _times(second[:, 0], first[:, 0])
    return np.stack([real, _times(second[:, 0], first[:, 1]) + _times(second[:, 1], first[:, 0])], axis=1)


def _times(a: Array, b: Array) -> Array:
    vector = a[:, 3:] * b[:, :3] + b[:, 3:] * a[:, :3] + np.cross(a[:, :3], b[:, :3])
    return np.column_stack([vector, a[:, 3] * b[:, 3] - (a[:, :3] * b[:, :3]).sum(1)])
