"""The flat shapes by which wings and fins collide. A wing has one shape when spread, and another when folded."""

import math

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BONES, LINKS, MEMBRANES, WEBS
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.core.world import Column, Component, World, boolean, reference
from oe.geometry.frames import rigid_motions

CORNERS = 8
THICKNESS = 0.012  # The radius of its edge, against its longest reach.
# A spread wing is solid this far out from its shoulder. The rest would bend on meeting anything, which a link cannot:
# with rigid tips, a bird strikes the stump that it means to settle on.
STIFF_SHARE = 0.55
WING_FRICTION = 0.1  # Feathers brush over the ground.

VANES = Component(
    "vanes",
    link=reference("links", "The link that it is fixed to"),
    folds=boolean("Whether it is a wing"),
    corners=Column("Round its edge when it is spread, and when it is folded", "m", (2, CORNERS, 3)),
    radius=Column("Of a sphere at each corner, whose hull it is", "m"),
)


def add_vanes(world: World) -> None:
    """Give the one creature in a World a vane for each wing, and for each link's share of each fin."""
    bones, links, webs, membranes = world[BONES], world[LINKS], world[WEBS], world[MEMBRANES]
    points = np.concatenate([webs["corners"].reshape(-1, 3), membranes["ribs"].reshape(-1, 3)])
    carriers = np.concatenate([np.column_stack([webs["bone"], webs["other"]]).repeat(2), membranes["bones"].ravel()])
    wanted = np.isin(bones["role"][carriers], (Role.WING.value, Role.FIN.value))
    if not wanted.any():
        return
    points, own = points[wanted], bones[carriers[wanted]]
    folded, is_wing = _folded(world, points, carriers[wanted]), own["role"] == Role.WING.value
    keys = np.column_stack([own["link"], np.where(is_wing, -1, own["part"]), np.where(is_wing, -1, own["copy"])])
    for key in np.unique(keys, axis=0):
        rows = (keys == key).all(1)
        corners = [_outline(points[rows]), _outline(folded[rows])]
        if key[1] < 0:
            corners[0] += (1 - STIFF_SHARE) * (links["pivot"][key[0]] - corners[0])
        radius = THICKNESS * np.linalg.norm(np.ptp(points[rows], axis=0))
        if radius:
            world.add(VANES, 0, 1, link=key[0], folds=key[1] < 0, corners=corners, radius=radius)
    links["friction"][links["role"] == Role.WING.value] = WING_FRICTION


def _folded(world: World, points: Array, carriers: Array) -> Array:
    """Where points are drawn when every wing is folded, and every link is at rest."""
    links, poses = world[LINKS].copy(), np.tile(np.eye(4), (len(world[LINKS]), 1, 1))
    links["furl"], poses[:, 3, :3] = links["role"] == Role.WING.value, links["centre"]
    turns, shifts = rigid_motions(bone_motions(world[BONES], links, poses, np.zeros(1))[carriers])
    moved: Array = (turns @ points[..., None])[..., 0] + shifts
    return moved


def _outline(points: Array) -> Array:
    """The farthest point in each of CORNERS directions, in the plane that the points lie nearest to."""
    offsets, angles = points - points.mean(0), np.arange(CORNERS) * math.tau / CORNERS
    spreads, ways = np.linalg.eigh(offsets.T @ offsets)
    flat = offsets @ ways[:, 1:] / np.sqrt(spreads[1:].clip(1e-9 * spreads[2]) + 1e-30)
    corners: Array = points[(flat @ np.array([np.cos(angles), np.sin(angles)])).argmax(0)]
    return corners
