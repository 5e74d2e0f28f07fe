"""Static friction for the feet of a walker that is standing still.

Bullet gives each contact friction in one direction only, that in which it last slid. A loaded foot then slides the
other way, turn about, and so zigzags down any slope. Here, most of a planted foot's friction is taken from its contacts
and given to a constraint that acts in both directions along the ground. Its limit is still Coulomb's, so it can slip.
"""

import math
from typing import NamedTuple

from panda3d.bullet import BulletGenericConstraint, BulletRigidBodyNode
from panda3d.core import LMatrix4f, LPoint3f, LVector3f, NodePath, TransformState, look_at

from oe.body.components import LEGS, LINKS
from oe.control.mover import WALK_STATE, mover_of
from oe.core.world import NO_ROW, World
from oe.physics.bullet_rig import FREE, BulletRig, Contact

SHARE = 0.85  # of a foot's friction
WEIGH_EVERY = 6  # The load on each foot is measured once in this many ticks.
RETURN = 0.5  # The share of its creep that a foot takes back between two of those.
SLIPPED = 0.04  # A foot that is this many hip heights from its anchor has slid, and takes a new one.


class Anchor(NamedTuple):
    constraint: BulletGenericConstraint
    on_foot: LPoint3f
    on_ground: LMatrix4f  # From Bullet's world to the anchor's own axes, whose X and Z lie along the ground.


class StaticFriction:
    def __init__(self, world: World, entity: int, rig: BulletRig, tick: float) -> None:
        mover, legs, self._rig, self._tick = (
            mover_of(world, entity),
            world[LEGS][world.rows_of(LEGS, entity)],
            rig,
            tick,
        )
        # Each leg's number, by the links that may touch the ground. A small foot's ankle often does.
        ends = legs[["tip_link", "foot_link"]].tolist()
        self._feet = {link: k for k, links in enumerate(ends) for link in links if link != NO_ROW}
        self._bodies = {foot: rig.bodies[foot - mover.build["first_link"]] for foot in self._feet}
        self._frictions = {foot: float(world[LINKS]["friction"][foot]) for foot in self._feet}
        self._planted, self._slipped = (
            world[WALK_STATE]["planted"][entity:],
            SLIPPED * mover.build["hip_height"] / rig.unit,
        )
        self._anchors: dict[int, Anchor] = {}
        self._was_planted, self._ticks = 0, 0

    def apply(self) -> None:
        planted = self._planted.item(0)
        if not (planted or self._anchors):
            return
        self._ticks += 1
        if self._ticks % WEIGH_EVERY and not self._was_planted & ~planted:
            return
        self._was_planted, contacts = planted, [contact for contact in self._rig.contacts() if contact.fixed]
        for foot, k in self._feet.items():
            own = [contact for contact in contacts if contact.link == foot] if planted >> k & 1 else []
            if foot in self._anchors and not (own and self._creep(foot).length() < self._slipped):
                self._rig.physics.remove(self._anchors.pop(foot).constraint)
                self._bodies[foot].set_friction(self._frictions[foot])
            elif own:
                self._hold(foot, own)

    def _creep(self, foot: int) -> LVector3f:
        anchor = self._anchors[foot]
        now = NodePath(self._bodies[foot]).get_mat().xform_point(anchor.on_foot)
        x, _, z = anchor.on_ground.xform_point(now)
        return LVector3f(x, 0, z)

    def _hold(self, foot: int, contacts: list[Contact]) -> None:
        if foot not in self._anchors:
            self._anchors[foot] = self._anchor(self._bodies[foot], max(contacts, key=lambda contact: contact.impulse))
            self._bodies[foot].set_friction((1 - SHARE) * self._frictions[foot])
        most = SHARE * self._frictions[foot] * math.fsum(contact.impulse for contact in contacts)
        motor = self._anchors[foot].constraint.get_translational_limit_motor()
        motor.set_max_motor_force(LVector3f(most / (self._rig.mass_unit * self._rig.unit)))  # Bullet takes an impulse.
        motor.set_target_velocity(self._creep(foot) * (RETURN / (WEIGH_EVERY * self._tick)))  # It counts backwards.

    def _anchor(self, body: BulletRigidBodyNode, contact: Contact) -> Anchor:
        assert contact.normal is not None
        frame = LMatrix4f()
        look_at(frame, LVector3f(*contact.normal), LVector3f(1, 0, 0))
        frame.set_row(3, LVector3f(*(contact.place - self._rig.origin) / self._rig.unit))
        on_foot = NodePath(body).get_transform().invert_compose(TransformState.make_mat(frame))
        constraint = BulletGenericConstraint(body, on_foot, True)
        for axis in range(3):
            constraint.set_linear_limit(axis, *FREE)
            constraint.set_angular_limit(axis, *FREE)
            constraint.get_translational_limit_motor().set_motor_enabled(axis, axis != 1)
        self._rig.physics.attach_constraint(constraint)
        frame.invert_in_place()
        return Anchor(constraint, on_foot.get_pos(), frame)
