"""How every drawn bone has moved from rest, given where the rig's links are."""

import numpy as np

from oe.arrays import Array, Table
from oe.geometry.frames import dual_quaternions


def bone_motions(bones: Table, links: Table, poses: Array) -> Array:
    """(bones, 2, 4) dual quaternions. `poses` is laid out like the links' `pose` column."""
    rotations = poses[:, :3, :3].transpose(0, 2, 1).astype(float)
    motions = dual_quaternions(rotations, poses[:, 3, :3] - (rotations @ links["centre"][:, :, None])[:, :, 0])
    own, partner = motions[bones["link"]], motions[bones["partner"]]
    partner *= np.where((own[:, 0] * partner[:, 0]).sum(1) < 0, -1, 1)[:, None, None]
    blended: Array = own + (partner - own) * bones["lean"][:, None, None]
    return blended
