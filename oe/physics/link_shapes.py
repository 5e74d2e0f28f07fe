"""A link's colliders as Bullet shapes. Each is a hull of spheres."""

import numpy as np
from panda3d.bullet import BulletMultiSphereShape
from panda3d.core import LVecBase3f, PTA_float, PTA_LVecBase3f

from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW


def hull_of_spheres(centres: Array, radii: Array) -> BulletMultiSphereShape:
    """Bullet's capsule is never thinner than 4 cm, and its plain sphere would ignore the ground's margin."""
    shape = BulletMultiSphereShape(PTA_LVecBase3f([LVecBase3f(*at) for at in centres]), PTA_float(radii.tolist()))
    shape.set_margin(float(radii.min()))
    return shape


def flesh_shapes(hulls: Table, centre: Array, unit: float) -> list[BulletMultiSphereShape]:
    """For one link's rows of HULLS. All the edges of a block make one shape."""
    blocks, plain = hulls["block"], np.flatnonzero(hulls["block"] == NO_ROW)
    pieces = (*plain[:, None], *(blocks == block for block in np.unique(blocks[blocks != NO_ROW])))
    ends, radii = (hulls["ends"] - centre) / unit, hulls["radii"] / unit
    return [hull_of_spheres(ends[rows].reshape(-1, 3), radii[rows].ravel()) for rows in pieces]


def vane_shape(vane: Table, folded: bool, centre: Array, unit: float) -> BulletMultiSphereShape:
    corners = np.unique(vane["corners"][int(folded)], axis=0)
    return hull_of_spheres((corners - centre) / unit, np.full(len(corners), vane["radius"] / unit))
