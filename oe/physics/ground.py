"""A heightfield as a Bullet collider."""

import numpy as np
from panda3d.bullet import BulletHeightfieldShape, BulletRigidBodyNode, Z_up
from panda3d.core import BitMask32, PNMImage, Texture, TransformState

from oe.geometry.heightfield import LEVELS, Heightfield

GROUND_MASK, BODY_GROUP = BitMask32.bit(0), 1
# The collider is a sheet this far under the surface, with a skin as thick. A bare sheet lets a fast toe through.
# A crust much thicker than a foot makes its contacts unsteady, so small bodies get a thin one.
THICKEST_CRUST, CRUST_SHARE = 0.08, 0.25  # metres, and a share of hip height


def ground_body(ground: Heightfield, crust: float) -> BulletRigidBodyNode:
    low, span = float(ground.heights.min()), max(float(np.ptp(ground.heights)), 1.0)
    levels = np.round((ground.heights - low) / span * LEVELS).astype(np.uint16)
    texture, image = Texture(), PNMImage()
    texture.setup_2d_texture(len(levels), len(levels), Texture.T_unsigned_short, Texture.F_luminance)
    texture.set_ram_image(levels.T.tobytes())
    texture.store(image)
    shape = BulletHeightfieldShape(image, span, Z_up)
    shape.set_use_diamond_subdivision(False)
    shape.set_margin(crust)
    body = BulletRigidBodyNode("ground")
    body.add_shape(shape)
    place, scale = (0, 0, low + span / 2 - crust), (ground.cell, ground.cell, 1)
    body.set_transform(TransformState.make_pos_hpr_scale(place, (0, 0, 0), scale))
    body.set_friction(1.0)  # Bullet multiplies it by the link's own.
    body.set_into_collide_mask(GROUND_MASK)
    return body
