"""One creature's hold on another: a constraint between two links, whose force has a limit, so that it can slip."""

import numpy as np
from panda3d.bullet import BulletGenericConstraint
from panda3d.core import LPoint3f, LVector3f, NodePath, TransformState

from oe.core.arrays import Array
from oe.physics.bullet_rig import FREE, BulletRig

CLOSING = 0.15  # The share of its slip that a hold takes back in each step.
LEAST_SHARE = 0.3  # of its force, along each axis that is square to the slip


class Seizure:
    def __init__(self, holder: BulletRig, link: int, held: BulletRig, held_link: int, place: Array) -> None:
        """Join two links at a place in the world. Each link is counted from its creature's first."""
        self._rig, space = holder, holder.space
        bodies, point = (holder.bodies[link], held.bodies[held_link]), LPoint3f(*(place - space.origin) / space.unit)
        self._paths = [NodePath(body) for body in bodies]
        self._anchors = [path.get_transform().get_inverse().get_mat().xform_point(point) for path in self._paths]
        own, other = map(TransformState.make_pos, self._anchors)
        self._constraint = BulletGenericConstraint(*bodies, own, other, True)
        for axis in range(3):
            self._constraint.set_linear_limit(axis, *FREE)
            self._constraint.set_angular_limit(axis, *FREE)
            self._constraint.get_translational_limit_motor().set_motor_enabled(axis, True)
        space.physics.attach_constraint(self._constraint)

    def pull(self, force: float) -> float:
        """Hold with at most this many newtons in the steps that follow. Returns how far it has slipped, in metres."""
        space, step, (own, other) = self._rig.space, self._rig.step, self._paths
        slip = other.get_transform(own).get_mat().xform_point(self._anchors[1]) - self._anchors[0]
        shares = np.abs(np.array(slip.normalized())) + LEAST_SHARE
        impulses = shares / np.linalg.norm(shares) * force * step / (space.mass_unit * space.unit)
        motor = self._constraint.get_translational_limit_motor()
        motor.set_max_motor_force(LVector3f(*impulses))  # Bullet takes an impulse.
        motor.set_target_velocity(slip * (CLOSING / step))
        return slip.length() * space.unit

    def release(self) -> None:
        self._rig.space.physics.remove(self._constraint)
