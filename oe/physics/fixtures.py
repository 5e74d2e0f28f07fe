"""Solids that come and go while a simulation runs, such as the stems of plants and carcasses. They do not move."""

import numpy as np
from panda3d.bullet import BulletRigidBodyNode
from panda3d.core import BitMask32

from oe.core.arrays import Table
from oe.habitat.landscape import SOLID
from oe.physics.laid_land import attach_fixed
from oe.physics.land_shapes import LOOSE_GROUP, SOLID_MASK, solid_body
from oe.physics.space import Space


class Fixtures:
    def __init__(self) -> None:
        self.solids: Table = np.zeros(0, SOLID)
        self._bodies: dict[bytes, BulletRigidBodyNode] = {}

    def replace(self, solids: Table, space: Space) -> None:
        """Those that are the same as before keep their bodies, and so their contacts."""
        wanted = {solid.tobytes(): solid for solid in solids}
        for key in [key for key in self._bodies if key not in wanted]:
            space.physics.remove(self._bodies.pop(key))
        for key, solid in wanted.items():
            if key not in self._bodies:
                self._bodies[key] = body = solid_body(solid, solid["centre"], space.unit)
                attach_fixed(space, body, solid["centre"], BitMask32.bit(LOOSE_GROUP) | SOLID_MASK)
        self.solids = solids
