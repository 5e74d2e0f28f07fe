"""The land near one creature, as Bullet colliders in that creature's own units."""

import math

import numpy as np
from panda3d.bullet import (
    BulletConvexHullShape,
    BulletHeightfieldShape,
    BulletMultiSphereShape,
    BulletRigidBodyNode,
    Z_up,
)
from panda3d.core import BitMask32, LVecBase3f, PNMImage, PTA_float, PTA_LVecBase3f, Texture, TransformState

from oe.core.arrays import Array, Table, shared_view
from oe.habitat.landscape import Landscape
from oe.physics.space import GROUND_FRICTION

GROUND_GROUP, BODY_GROUP, SOLID_GROUP, BALL_GROUP, FLOOR_GROUP, LOOSE_GROUP, SPARE_GROUP = range(7)
# Each square of land in a space has a collision group, and the links that stand on it have the one beside it here.
LINK_GROUPS = {GROUND_GROUP: BODY_GROUP} | {k: k + 1 for k in range(SPARE_GROUP, 31, 2)}
GROUND_MASK, SOLID_MASK = BitMask32.bit(GROUND_GROUP), BitMask32.bit(SOLID_GROUP)
SEEN_MASK = SOLID_MASK | BitMask32.bit(BALL_GROUP)
LEVELS = 65535  # Bullet reads heights from a 16-bit image.
CELLS, STRAY = 24, 3  # A patch is this many cells wide, and is laid again when the body strays this many.
MOST_SOLIDS, SMALLEST_SOLID = 200, 0.02  # The nearest, and of those only any over this share of the body's size.
SOLID_MARGIN = 0.005  # in Bullet's units


def patch_cell(land: Landscape, size: float) -> float:
    """The land's own cell, halved or doubled to suit a body. Halving keeps the same surface exactly."""
    cells = size / land.ground.cell
    halvings = math.ceil(math.log2(cells)) if cells < 1 else max(math.ceil(math.log2(cells / 12)), 0)
    return math.ldexp(land.ground.cell, halvings)


def patch_solids(land: Landscape, origin: Array, size: float, sight: float) -> Table:
    """The solids that a body may touch before its patch is laid again, and those `sight` metres farther out."""
    solids = land.solids_near(origin, _reach(land, size) + sight)
    chosen: Table = solids[solids["radius"] > SMALLEST_SOLID * size][:MOST_SOLIDS]
    return chosen


def _reach(land: Landscape, size: float) -> float:
    return (2 * STRAY + 1) * patch_cell(land, size) + 0.7 * size


def land_bodies(
    land: Landscape, solids: Table, origin: Array, unit: float, size: float, margin: float
) -> list[BulletRigidBodyNode]:
    """`origin` is on the patch's grid. The ground is a sheet `margin` metres under the surface, with a skin as thick.

    A bare sheet would let a fast toe through.
    """
    cell = patch_cell(land, size)
    steps = (np.arange(CELLS + 1) - CELLS / 2) * cell
    heights = land.ground.height_at(origin[0] + steps[:, None], origin[1] + steps) - origin[2]
    bodies = [solid_body(solid, origin, unit) for solid in solids]
    if heights.max() > -_reach(land, size) - margin:
        bodies.append(_sheet(heights / unit, cell / unit, margin / unit))
    return bodies


def trunk_bodies(land: Landscape, origin: Array, unit: float, size: float) -> list[BulletRigidBodyNode]:
    """The trunks round a patch's middle, piece by piece."""
    wood, bodies = land.wood_near(origin, _reach(land, size)), []
    for piece in wood[~wood["bough"]][:MOST_SOLIDS]:
        middle, radii = piece["ends"].mean(0), piece["radii"] / unit
        ends = PTA_LVecBase3f([LVecBase3f(*end) for end in (piece["ends"] - middle) / unit])
        shape, body = BulletMultiSphereShape(ends, PTA_float(radii.tolist())), BulletRigidBodyNode("solid")
        shape.set_margin(float(radii.min()))
        body.add_shape(shape)
        body.set_transform(TransformState.make_pos(tuple((middle - origin) / unit)))
        body.set_friction(GROUND_FRICTION)
        body.set_into_collide_mask(GROUND_MASK | SOLID_MASK)
        bodies.append(body)
    return bodies


def _sheet(heights: Array, cell: float, margin: float) -> BulletRigidBodyNode:
    low, span = float(heights.min()), max(float(np.ptp(heights)), 1.0)
    levels = np.round((heights - low) / span * LEVELS).astype(np.uint16)
    texture, image = Texture(), PNMImage()
    texture.setup_2d_texture(len(levels), len(levels), Texture.T_unsigned_short, Texture.F_luminance)
    texture.set_ram_image(levels.T.tobytes())
    texture.store(image)
    shape = BulletHeightfieldShape(image, span, Z_up)
    shape.set_use_diamond_subdivision(False)
    shape.set_margin(margin)
    body = BulletRigidBodyNode("ground")
    body.add_shape(shape)
    body.set_transform(TransformState.make_pos_hpr_scale((0, 0, low + span / 2 - margin), (0, 0, 0), (cell, cell, 1)))
    body.set_friction(GROUND_FRICTION)
    body.set_into_collide_mask(GROUND_MASK)
    return body


def solid_body(solid: Table, origin: Array, unit: float) -> BulletRigidBodyNode:
    corners = PTA_LVecBase3f.empty_array(len(solid["points"]))
    shared_view(corners)[:] = solid["points"] / unit
    shape, body = BulletConvexHullShape(), BulletRigidBodyNode("solid")
    shape.add_array(corners)
    shape.set_margin(SOLID_MARGIN)
    body.add_shape(shape)
    body.set_transform(TransformState.make_pos(tuple((solid["centre"] - origin) / unit)))
    body.set_friction(GROUND_FRICTION)
    body.set_into_collide_mask(GROUND_MASK | SOLID_MASK)
    return body
