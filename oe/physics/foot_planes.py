"""A plane under each foot of a lone walker, in place of the land's triangles, which cost ten times as much to test.

Where the ground creases too sharply under a foot for a plane to stand for it, the feet go back to the triangles.
"""

from functools import partial
from typing import Any

import numpy as np
from panda3d.bullet import BulletPlaneShape, BulletRigidBodyNode
from panda3d.core import BitMask32, LPoint3f, LQuaternionf, LVector3f, TransformState, heads_up

from oe.body.components import LEGS, LINKS
from oe.body.self_collision import HULLS
from oe.control.components import WALKING
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, Column, Component, World, boolean, integer, vector
from oe.geometry.heightfield import Heightfield
from oe.physics.bullet_rig import BulletRig
from oe.physics.land_shapes import GROUND_GROUP, LINK_GROUPS, SOLID_GROUP
from oe.physics.space import GROUND_FRICTION

TOLERANCE, ROUGHEST = 0.003, 0.012  # In hip heights: a plane is refitted past the first, and given up past the second.
PATIENCE = 120  # The ticks for which it then keeps to the triangles.
NOWHERE = 1e9  # metres, where a plane waits to be fitted
FOOT_GROUPS = [pair for pair in LINK_GROUPS.items() if pair[0] != GROUND_GROUP]

PLANES = Component(  # One row for each foot.
    "planes",
    link=integer("That of its leg's tip, counted from the creature's first"),
    tip=vector("On that link, at rest", "m"),
    reach=Column("How far the foot spreads round it", "m"),
    tolerance=Column("As TOLERANCE", "m"),
    roughest=Column("As ROUGHEST", "m"),
    point=vector("Now: on the plane", "m"),
    slope=Column("Now: its rise for each metre in X and in Y", shape=(2,)),
    moved=boolean("Now: whether Bullet has yet to be told of it"),
)


class FootPlanes:
    def __init__(self, world: World, rig: BulletRig, ground: Heightfield) -> None:
        self._rig, self._ground, self._wait = rig, ground, 0
        first, height = int(rig.mover.build["first_link"]), float(rig.mover.build["hip_height"])
        legs = world[LEGS][world.rows_of(LEGS, int(rig.mover.build["entity"]))]
        legs = legs[legs["limb_axes"] > 0][: len(FOOT_GROUPS)]
        self._planes = planes = np.zeros(len(legs), PLANES.dtype)
        planes["link"], planes["tip"] = legs["tip_link"] - first, legs["tip"]
        planes["tolerance"], planes["roughest"] = TOLERANCE * height, ROUGHEST * height
        planes["reach"] = [_reach(world[HULLS], leg) + TOLERANCE * height for leg in legs]
        ends = legs[["tip_link", "foot_link"]].tolist()
        self._links = [[link - first for link in links if link != NO_ROW] for links in ends]
        self._bodies: list[BulletRigidBodyNode] = []

    def bind(self) -> None:
        from oe.core.compiler import direct

        heights = np.ascontiguousarray(self._ground.heights, float)
        self._fit = direct(fitting_call(self._planes, self._rig.links, heights, float(self._ground.cell)))

    def follow(self) -> None:
        """Call this at every tick."""
        status = self._rig.mover.status
        self._wait -= 1
        if self._wait > 0 or status["mode"] != WALKING or status["fallen"] or not len(self._planes):
            self.remove()
            return
        if not self._bodies:
            self._planes["point"] = NOWHERE
        if (outcome := self._fit()) < 0:
            self._wait = PATIENCE
            self.remove()
        elif outcome:
            self._bodies = self._bodies or self._lay()
            for k in np.flatnonzero(self._planes["moved"]).tolist():
                self._place(self._bodies[k], self._planes[k])

    def remove(self) -> None:
        if self._bodies:
            for body, links, (_, group) in zip(self._bodies, self._links, FOOT_GROUPS, strict=False):
                self._rig.space.physics.remove(body)
                self._rig.space.physics.set_group_collision_flag(group, SOLID_GROUP, False)
                self._rig.set_mask(self._rig.mask, links)
            self._bodies = []

    def _lay(self) -> list[BulletRigidBodyNode]:
        """Each foot takes a collision group in which it meets its own plane, solids and links, but not the ground."""
        bodies, physics = [], self._rig.space.physics
        for links, (ground, group) in zip(self._links, FOOT_GROUPS, strict=False):
            bodies.append(body := BulletRigidBodyNode("ground"))
            body.add_shape(BulletPlaneShape(LVector3f(0, 0, 1), 0))
            body.set_friction(GROUND_FRICTION)
            body.set_into_collide_mask(BitMask32.bit(ground))
            physics.set_group_collision_flag(group, SOLID_GROUP, True)
            physics.attach(body)
            self._rig.set_mask(BitMask32.bit(group), links)
        return bodies

    def _place(self, body: BulletRigidBodyNode, plane: Table) -> None:
        space, (east, north), turn = self._rig.space, plane["slope"].tolist(), LQuaternionf()
        heads_up(turn, LVector3f(0, 1, north), LVector3f(-east, -north, 1))
        place = LPoint3f(*(plane["point"] - space.origin) / space.unit)
        body.set_transform(TransformState.make_pos_quat_scale(place, turn, (1, 1, 1)))
        plane["moved"] = False


def _reach(hulls: Table, leg: Table) -> float:
    own = hulls[hulls["link"] == leg["foot_link"]]
    return float(np.linalg.norm(own["ends"][..., :2] - leg["tip"][:2], axis=2).max(initial=leg["sole"]))


def fitting_call(planes: Table, links: Table, heights: Array, cell: float) -> partial[Any]:
    from oe.physics.plane_fitting import fit_planes

    return partial(fit_planes, planes, links, heights, cell)


def idle_call() -> partial[Any]:
    """The kernel with no feet, to have it compiled."""
    return fitting_call(np.zeros(0, PLANES.dtype), np.zeros(0, LINKS.dtype), np.zeros((2, 2)), 1.0)
