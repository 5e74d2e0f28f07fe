"""Static friction for the feet of a walker that is standing still.

Bullet gives each contact friction in one direction only, that in which it last slid. A loaded foot then slides the
other way, by turns, and so zigzags down any slope. Here, most of a planted foot's friction is taken from its contacts
and given to a constraint that acts in both directions along the ground. Its limit is still Coulomb's, so it can slip.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

from panda3d.bullet import BulletGenericConstraint, BulletRigidBodyNode
from panda3d.core import LMatrix4f, LPoint3f, LVector3f, NodePath, PandaNode, TransformState, look_at

from oe.core.arrays import Table
from oe.core.world import NO_ROW
from oe.physics.bullet_rig import FREE, BulletRig, Touch
from oe.physics.space import Manifolds, Space

SHARE = 0.85  # of a foot's friction
WEIGH_EVERY = 6  # The load on each foot is measured once in this many ticks.
RETURN = 0.5  # The share of its creep that a foot takes back between two of those.
SLIPPED = 0.04  # A foot that is this many hip heights from its anchor has slid, and takes a new one.


class Anchor(NamedTuple):
    constraint: BulletGenericConstraint
    on_foot: LPoint3f
    on_ground: LMatrix4f  # From Bullet's world to the anchor's own axes, whose X and Z lie along the ground.


class StaticFriction:
    def __init__(self, rig: BulletRig, legs: Table, steps_a_tick: int) -> None:
        self._rig, self._steps_a_tick, first = rig, steps_a_tick, int(rig.mover.build["first_link"])
        # Each leg's number, by the links that may touch the ground. A small foot's ankle often does.
        ends = legs[["tip_link", "foot_link"]].tolist()
        self._feet = {link - first: k for k, links in enumerate(ends) for link in links if link != NO_ROW}
        self._bodies, self._slipped = rig.bodies, SLIPPED * rig.mover.build["hip_height"] / rig.space.unit
        self._frictions = {foot: float(rig.links["friction"][foot]) * rig.space.friction_scale for foot in self._feet}
        self._anchors: dict[int, Anchor] = {}
        self._was_planted, self._ticks = 0, 0

    @property
    def is_holding(self) -> bool:
        return bool(self._anchors)

    def apply(self, planted: int, manifolds: Callable[[Space], Manifolds]) -> None:
        """`planted` has a bit for each foot that the creature is standing still on."""
        if not (planted or self._anchors):
            return
        self._ticks += 1
        if self._ticks % WEIGH_EVERY and not self._was_planted & ~planted:
            return
        touches = [touch for touch in self._rig.touches(manifolds(self._rig.space)) if _grip_of(touch.other)]
        self._was_planted = planted
        for foot, k in self._feet.items():
            own = [touch for touch in touches if touch.link == foot] if planted >> k & 1 else []
            if foot in self._anchors and not (own and self._creep(foot).length() < self._slipped):
                self._release(foot)
            elif own:
                self._hold(foot, own)

    def release_all(self) -> None:
        for foot in list(self._anchors):
            self._release(foot)
        self._was_planted, self._ticks = 0, 0

    def _release(self, foot: int) -> None:
        self._rig.space.physics.remove(self._anchors.pop(foot).constraint)
        self._bodies[foot].set_friction(self._frictions[foot])

    def _creep(self, foot: int) -> LVector3f:
        anchor = self._anchors[foot]
        now = NodePath(self._bodies[foot]).get_mat().xform_point(anchor.on_foot)
        x, _, z = anchor.on_ground.xform_point(now)
        return LVector3f(x, 0, z)

    def _hold(self, foot: int, contacts: list[Touch]) -> None:
        if foot not in self._anchors:
            self._anchors[foot] = self._anchor(self._bodies[foot], max(contacts, key=lambda contact: contact.impulse))
            self._bodies[foot].set_friction((1 - SHARE) * self._frictions[foot])
        space, tick = self._rig.space, self._steps_a_tick * self._rig.step
        load = math.fsum(contact.impulse * _grip_of(contact.other) for contact in contacts)
        motor = self._anchors[foot].constraint.get_translational_limit_motor()
        most = SHARE * self._frictions[foot] * load / (space.mass_unit * space.unit)
        motor.set_max_motor_force(LVector3f(most))  # Bullet takes an impulse.
        motor.set_target_velocity(self._creep(foot) * (RETURN / (WEIGH_EVERY * tick)))  # Bullet's sign is reversed.

    def _anchor(self, body: BulletRigidBodyNode, contact: Touch) -> Anchor:
        frame = LMatrix4f()
        look_at(frame, LVector3f(*contact.normal), LVector3f(1, 0, 0))
        frame.set_row(3, LVector3f(*(contact.place - self._rig.space.origin) / self._rig.space.unit))
        on_foot = NodePath(body).get_transform().invert_compose(TransformState.make_mat(frame))
        constraint = BulletGenericConstraint(body, on_foot, True)
        for axis in range(3):
            constraint.set_linear_limit(axis, *FREE)
            constraint.set_angular_limit(axis, *FREE)
            constraint.get_translational_limit_motor().set_motor_enabled(axis, axis != 1)
        self._rig.space.physics.attach_constraint(constraint)
        frame.invert_in_place()
        return Anchor(constraint, on_foot.get_pos(), frame)


def _grip_of(node: PandaNode) -> float:
    """A body's friction, or 0 if it can move, since an anchor is fixed in the world."""
    fixed = isinstance(node, BulletRigidBodyNode) and node.is_static() and not node.is_kinematic()
    return cast(BulletRigidBodyNode, node).get_friction() if fixed else 0.0
