"""The lab's furniture: ramps, steps and walls as solids, and balls as bodies of their own."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d.bullet import BulletPlaneShape, BulletRigidBodyNode, BulletSphereShape
from panda3d.core import BitMask32, LVector3f, NodePath

from oe.blueprint.movement import Prop
from oe.core.arrays import Array
from oe.geometry.frames import about_z, vec
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import Landscape, make_solids
from oe.physics.land import LandPatch
from oe.physics.land_shapes import BALL_GROUP, BODY_GROUP, FLOOR_GROUP, SOLID_GROUP

CELLS, CELL = 384, 0.2  # Walkers know the heights of the furniture over this many cells, each this many body sizes.
STAIRS, PLATEAU = 3, 0.2  # the number of steps, and the share of a ramp that is level
BALL_MASS, BALL_BOUNCE, BALL_DAMPING = 0.25, 0.6, 0.15  # of the creature's mass, for a ball of its size
CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T - (0.5, 0.5, 0)


def usual_prop(form: str, size: float, stance: float) -> Prop:
    """A new prop that suits a body of this size, whose hips are `stance` metres high."""
    length, height = {
        "ramp": (4 * size, 0.3 * size),
        "steps": (5 * size, 0.36 * stance),
        "wall": (0.15 * size, 0.8 * size),
        "ball": (0.4 * size, 0.4 * size),
    }[form]
    return Prop(form=form).changed(length=length, width=1.4 * size, height=height)  # type: ignore[arg-type]


def hulls_of(prop: Prop) -> Array:
    """A prop's convex solids, (n, 8, 3), with corners in the order of CORNERS. A ramp and steps go up and down."""
    if prop.form == "ramp":
        shapes = [CORNERS * np.where(CORNERS[:, 2:] > 0, (1, PLATEAU, 1), 1)]
    elif prop.form == "steps":
        shapes = [CORNERS * (1, 1 - k / (STAIRS - 0.5), (k + 1) / STAIRS) for k in range(STAIRS)]
    else:
        shapes = [CORNERS] * (prop.form == "wall")
    sized = np.reshape(shapes, (-1, 8, 3)) * (prop.width, prop.length, prop.height)
    hulls: Array = sized @ about_z(prop.heading).T + vec(prop.x, prop.y, 0)
    return hulls


def furnished(props: Sequence[Prop], size: float) -> Landscape:
    """A level floor with these ramps, steps and walls on it."""
    cells = CELLS if any(prop.form in ("ramp", "steps") for prop in props) else 2
    along = (np.arange(cells + 1) - cells / 2) * CELL * size
    tops = np.zeros((cells + 1, cells + 1))
    for prop in (prop for prop in props if prop.form in ("ramp", "steps")):
        local = (along[:, None] - prop.x + 1j * (along - prop.y)) * np.exp(-1j * prop.heading)
        inward = np.where(np.abs(local.real) < prop.width / 2, 1 - 2 * np.abs(local.imag) / prop.length, 0)
        share = inward / (1 - PLATEAU) if prop.form == "ramp" else np.ceil(inward * (STAIRS - 0.5)) / STAIRS
        tops = np.maximum(tops, prop.height * share.clip(0, 1))
    tops[[0, -1]] = tops[:, [0, -1]] = 0
    hulls = np.concatenate([np.zeros((0, 8, 3)), *map(hulls_of, props)])
    return Landscape(Heightfield(np.zeros_like(tops), CELL * size), Heightfield(tops, CELL * size), make_solids(hulls))


class Balls:
    """The lab's balls. They share a creature's Bullet world, and have an endless floor of their own."""

    def __init__(self, patch: LandPatch, props: Sequence[Prop], size: float, mass: float) -> None:
        self._space = patch.rig.space
        self.props = [prop for prop in props if prop.form == "ball"]
        self._bodies: list[NodePath[BulletRigidBodyNode]] = []
        if not self.props:
            return
        for group in (BODY_GROUP, FLOOR_GROUP, SOLID_GROUP):
            self._space.physics.set_group_collision_flag(BALL_GROUP, group, True)
        floor = BulletRigidBodyNode("floor")
        floor.add_shape(BulletPlaneShape(LVector3f(0, 0, 1), 0))
        self._add(floor, vec(0, 0, 0), FLOOR_GROUP)
        for prop in self.props:
            ball = BulletRigidBodyNode("ball")
            ball.add_shape(BulletSphereShape(prop.height / 2 / self._space.unit))
            ball.set_mass(BALL_MASS * mass / self._space.mass_unit * min(max((prop.height / size) ** 2, 0.02), 20))
            ball.set_angular_damping(BALL_DAMPING)
            ball.set_deactivation_enabled(False)
            self._bodies.append(self._add(ball, vec(prop.x, prop.y, prop.height / 2 + 0.6 * size), BALL_GROUP))

    def poses(self) -> list[Array]:
        """Each ball's matrix, laid out as a link's `pose`."""
        poses = [np.array(body.get_mat()) for body in self._bodies]
        for pose in poses:
            pose[3, :3] = pose[3, :3] * self._space.unit + self._space.origin
        return poses

    def take_over(self, old: "Balls") -> None:
        """Give each unchanged ball the pose and velocity that it had in `old`."""
        for prop, body, pose in zip(old.props, old._bodies, old.poses(), strict=True):
            if prop in self.props:
                own = self._bodies[self.props.index(prop)]
                own.set_pos_quat(LVector3f(*(pose[3, :3] - self._space.origin) / self._space.unit), body.get_quat())
                own.node().set_linear_velocity(body.node().get_linear_velocity() * (old._space.unit / self._space.unit))
                own.node().set_angular_velocity(body.node().get_angular_velocity())

    def _add(self, body: BulletRigidBodyNode, place: Array, group: int) -> "NodePath[BulletRigidBodyNode]":
        body.set_friction(0.7)
        body.set_restitution(math.sqrt(BALL_BOUNCE))
        body.set_into_collide_mask(BitMask32.bit(group))
        path = NodePath(body)
        path.set_pos(LVector3f(*(place - self._space.origin) / self._space.unit))
        self._space.physics.attach(body)
        return path
