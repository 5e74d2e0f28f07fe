"""The World's links and axes as Bullet bodies and motors, and the fast copies between the two."""

import math
from collections import deque

import numpy as np
from panda3d.bullet import (
    BulletConstraint,
    BulletGenericConstraint,
    BulletMultiSphereShape,
    BulletRigidBodyNode,
    BulletRotationalLimitMotor,
    BulletWorld,
)
from panda3d.core import (
    BitMask32,
    LMatrix4f,
    LVecBase3f,
    NodePath,
    PTA_float,
    PTA_LMatrix4f,
    PTA_LVecBase3f,
    TransformState,
)

from oe.arrays import Array, Table, shared_view
from oe.body.components import AXES, COLLIDERS, LINKS
from oe.ecs.world import NO_ROW, World
from oe.physics.ground import BODY_GROUP

GAP_CLOSING = 0.85  # The share of a gap in a joint that is closed in each step.
FREE = (1.0, -1.0)  # Bullet's way to say that an axis has no limit.


def transform(frame: Array, position: Array) -> TransformState:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[3, :3] = frame.T, position
    return TransformState.make_mat(LMatrix4f(*matrix.ravel()))


class BulletRig:
    """Each joint is one constraint that holds it together and binds its ranges, and one more for each motor.

    A motor has a constraint to itself for two reasons. Bullet switches off a motor that shares a row with a
    stop while the stop is touched, and it reports the impulse of only the last row of a constraint.
    """

    def __init__(self, world: World, physics: BulletWorld, step: float) -> None:
        self._links, self._axes = links, axes = world[LINKS], world[AXES]
        colliders = world[COLLIDERS]
        self.bodies = [_body(link, colliders[colliders["link"] == row]) for row, link in enumerate(links)]
        for body in self.bodies:
            physics.attach(body)
        for row in np.flatnonzero(links["parent"] != NO_ROW):
            physics.attach_constraint(self._joint(int(row)), True)
        self._drives = [self._drive(axis, step) for axis in axes]
        for drive in self._drives:
            physics.attach_constraint(drive, True)
        numbers = axes["number"].tolist()
        self._motors = [drive.get_rotational_limit_motor(k) for drive, k in zip(self._drives, numbers, strict=True)]

        self._paths = [NodePath(body) for body in self.bodies]
        self._matrices = PTA_LMatrix4f.empty_array(len(links))
        self._matrix_view = shared_view(self._matrices)
        self._poses, self._commands, self._impulses = links["pose"], axes["command"], axes["impulse"]

    def read(self) -> None:
        """Copy poses and motor impulses into the World. `map` keeps the loops in C, which is ten times faster."""
        deque(map(self._matrices.set_element, range(len(self._paths)), map(NodePath.get_mat, self._paths)), 0)
        self._poses[:] = self._matrix_view
        self._impulses[:] = list(map(BulletConstraint.get_applied_impulse, self._drives))

    def write(self) -> None:
        """Hand the controllers' commands to the motors."""
        deque(map(BulletRotationalLimitMotor.set_target_velocity, self._motors, self._commands.tolist()), 0)

    def _constraint(self, row: int) -> BulletGenericConstraint:
        link = self._links[row]
        ends = (row, int(link["parent"]))  # Child first, so that X is fixed in the parent and Z in the child.
        child, parent = (transform(link["frame"], link["pivot"] - self._links["centre"][end]) for end in ends)
        return BulletGenericConstraint(self.bodies[ends[0]], self.bodies[ends[1]], child, parent, True)

    def _joint(self, row: int) -> BulletGenericConstraint:
        joint = self._constraint(row)
        for number, (low, high) in enumerate(self._links["spans"][row]):
            joint.set_linear_limit(number, 0, 0)
            joint.set_param(BulletConstraint.CP_stop_erp, GAP_CLOSING, number)
            joint.set_angular_limit(number, math.degrees(low), math.degrees(high))
        return joint

    def _drive(self, axis: Table, step: float) -> BulletGenericConstraint:
        drive = self._constraint(int(axis["link"]))
        for number in range(3):
            drive.set_linear_limit(number, *FREE)
            drive.set_angular_limit(number, *FREE)
        drive.enable_feedback(True)
        motor = drive.get_rotational_limit_motor(int(axis["number"]))
        motor.set_motor_enabled(True)
        motor.set_max_motor_force(float(axis["strength"]) * step)  # Bullet takes an impulse here.
        return drive


def _body(link: Table, colliders: Table) -> BulletRigidBodyNode:
    body = BulletRigidBodyNode("link")
    for collider in colliders:
        # Bullet's capsule is never thinner than 4 cm, and its plain sphere would ignore the ground's crust.
        centres = PTA_LVecBase3f([LVecBase3f(*end) for end in collider["ends"] - link["centre"]])
        shape = BulletMultiSphereShape(centres, PTA_float(collider["radii"].tolist()))
        shape.set_margin(float(collider["radii"].min()))
        body.add_shape(shape)
    body.set_mass(float(link["mass"]))
    body.set_transform(transform(link["pose"][:3, :3].T, link["pose"][3, :3]))
    body.set_inertia(tuple(link["inertia"]))
    body.set_friction(float(link["friction"]))
    body.set_deactivation_enabled(False)
    body.set_into_collide_mask(BitMask32.bit(BODY_GROUP))
    return body
