"""A square of a Landscape that has been laid in a Bullet world. Creatures of like size that are near it share it."""

import math
from operator import sub
from typing import NamedTuple

from panda3d.bullet import BulletRigidBodyNode
from panda3d.core import BitMask32, LVecBase3f

from oe.core.arrays import Array
from oe.habitat.landscape import Landscape
from oe.physics import land_shapes
from oe.physics.land_shapes import SOLID_MASK, STRAY
from oe.physics.space import Space

LIKE = 1.5  # Land that was laid for a size or a margin up to this many times a creature's own also serves it.


class LandNeeds(NamedTuple):
    cell: float  # metres
    size: float  # of the creature
    margin: float  # The thickness of the ground's skin, in metres.
    sight: float  # Solids are laid this many metres farther out, for range sensors.
    close: bool  # Whether trees are laid as a climber meets them: trunks as they are drawn, and no crowns.


class LaidLand:
    def __init__(self, land: Landscape, space: Space, middle: Array, needs: LandNeeds, group: int) -> None:
        """`middle` is on the grid of the needed cells. `group` is the collision group of its bodies."""
        self.space, self.middle, self.needs, self.group = space, middle, needs, group
        self._middle = middle.tolist()
        self.solids = land_shapes.patch_solids(land, middle, needs.size, needs.sight)
        laid = self.solids[~self.solids["tree"]] if needs.close else self.solids
        self._bodies = land_shapes.land_bodies(land, laid, middle, space.unit, needs.size, needs.margin)
        if needs.close:
            self._bodies += land_shapes.trunk_bodies(land, middle, space.unit, needs.size)
        for body in self._bodies:
            attach_fixed(space, body, middle, BitMask32.bit(group) | (body.get_into_collide_mask() & SOLID_MASK))

    def cells_from(self, place: Array) -> float:
        """How far a place is from its middle, along the axis on which it is farthest."""
        farthest: float = max(map(abs, map(sub, place.tolist(), self._middle)))
        return farthest / self.needs.cell

    def serves(self, needs: LandNeeds, place: Array) -> bool:
        """Whether another creature could use it, and would not have to leave it at once."""
        own = self.needs
        alike = (own.cell, own.sight, own.close) == (needs.cell, needs.sight, needs.close)
        alike = alike and abs(math.log(own.size / needs.size)) < math.log(LIKE)
        return (
            alike
            and needs.margin / math.sqrt(LIKE) < own.margin < LIKE * needs.margin
            and self.cells_from(place) < STRAY - 1
        )

    def remove(self) -> None:
        for body in self._bodies:
            self.space.physics.remove(body)


def attach_fixed(space: Space, body: BulletRigidBodyNode, middle: Array, mask: BitMask32) -> None:
    """Attach a body that does not move, and was placed relative to `middle`."""
    local, offset = body.get_transform(), LVecBase3f(*(middle - space.origin) / space.unit)
    body.set_transform(local.set_pos(local.get_pos() + offset))
    body.set_into_collide_mask(mask)
    space.physics.attach(body)
