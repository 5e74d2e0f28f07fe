"""A creature's grips as Bullet constraints, which break at the force that each bears.

A broken hold is mended at the next step, so it gives way with that force, as fingers and claws do, rather than at one
jolt. It is lost for good once it has been dragged away, which the controller decides.
"""

from typing import NamedTuple

import numpy as np
from panda3d.bullet import BulletConstraint, BulletGenericConstraint, BulletRigidBodyNode, BulletSphericalConstraint
from panda3d.core import LPoint3f, TransformState

from oe.control.grip.tables import ON_BOUGH, ON_SURFACE, ON_THING
from oe.core.arrays import Array, Table
from oe.physics.bullet_rig import FREE, BulletRig

RUBBING = 0.3  # The coefficient of friction of a grip that turns on a bough.
CLOSING = 0.3  # The share of the gap between a grip and its hold that is closed in each step.


class Pin(NamedTuple):
    constraint: BulletSphericalConstraint
    friction: BulletGenericConstraint | None  # against turning, on a bough
    made_for: tuple[object, ...]  # When any of this changes, it is made again.


class Holds:
    def __init__(self, rig: BulletRig) -> None:
        self._rig, self._pins = rig, dict[int, Pin]()

    def match(self, grips: Table, thing: BulletRigidBodyNode | None, thing_radius: float) -> None:
        """Make and remove constraints to suit the creature's rows of the grips table. `thing` is what it carries."""
        space = self._rig.space
        common = (space.origin.tobytes(), self._rig.step)
        for k, (on, anchor) in enumerate(zip(grips["on"].tolist(), grips["anchor"].tolist(), strict=True)):
            wanted = (on, thing if on == ON_THING else anchor, *common) if on >= ON_SURFACE else None
            if k in self._pins and self._pins[k].made_for != wanted:
                self._release(k)
            if wanted and k not in self._pins:
                constraint = self._pin(grips[k], thing if on == ON_THING else None, thing_radius)
                self._pins[k] = Pin(constraint, self._friction(grips[k]) if on == ON_BOUGH else None, wanted)

    def mend(self) -> None:
        """Call this before every step."""
        for pin in self._pins.values():
            pin.constraint.set_enabled(True)

    def release_all(self) -> None:
        for k in list(self._pins):
            self._release(k)

    def _release(self, k: int) -> None:
        pin = self._pins.pop(k)
        for constraint in filter(None, (pin.constraint, pin.friction)):
            self._rig.space.physics.remove(constraint)

    def _friction(self, grip: Table) -> BulletGenericConstraint:
        """A grip that is wrapped round a bough rubs on it, which stops a hanging body from spinning."""
        rig, space = self._rig, self._rig.space
        body = rig.bodies[int(grip["link"] - rig.mover.build["first_link"])]
        constraint = BulletGenericConstraint(body, TransformState.make_identity(), True)
        torque = RUBBING * float(grip["bears"] * grip["sole"])
        for axis in range(3):
            constraint.set_linear_limit(axis, *FREE)
            constraint.set_angular_limit(axis, *FREE)
            motor = constraint.get_rotational_limit_motor(axis)
            motor.set_motor_enabled(True)
            motor.set_max_motor_force(torque * rig.step / (space.mass_unit * space.unit**2))  # Bullet takes an impulse.
        space.physics.attach_constraint(constraint)
        return constraint

    def _pin(self, grip: Table, thing: BulletRigidBodyNode | None, radius: float) -> BulletSphericalConstraint:
        rig, space = self._rig, self._rig.space
        link = int(grip["palm_link" if thing else "link"] - rig.mover.build["first_link"])
        point = seat(grip, radius) if thing else grip["point"]
        on_link = LPoint3f(*(point - rig.links["centre"][link]) / space.unit)
        if thing:
            constraint = BulletSphericalConstraint(rig.bodies[link], thing, on_link, LPoint3f())
        else:
            constraint = BulletSphericalConstraint(rig.bodies[link], on_link)
            constraint.set_pivot_b(LPoint3f(*(grip["anchor"] - space.origin) / space.unit))
        constraint.set_param(BulletConstraint.CP_erp, CLOSING)
        constraint.set_breaking_threshold(float(grip["bears"]) * rig.step / (space.mass_unit * space.unit))
        space.physics.attach_constraint(constraint)
        return constraint


def seat(grip: Table, radius: float) -> Array:
    """Where the middle of a thing sits in a grip, in the rest pose."""
    return np.array(grip["palm"] + grip["facing"] * 0.7 * radius)
