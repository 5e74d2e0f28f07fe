"""One creature's links and axes as Bullet bodies and motors, and the fast copies between the two."""

import math
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from panda3d import bullet
from panda3d import core as panda

from oe.blueprint.sketch import Role
from oe.body.components import AXES, LEGS, LINKS
from oe.body.self_collision import HULLS
from oe.body.vanes import VANES
from oe.control.components import FLYING, GROUNDED, WALKING
from oe.control.mover import BUILDS, KINEMATICS, mover_of
from oe.core.arrays import Array, Table, shared_view
from oe.core.world import NO_ROW, World
from oe.physics.link_shapes import flesh_shapes, vane_shape
from oe.physics.self_collision import SelfCollision
from oe.physics.space import Manifolds, Space

GAP_CLOSING = 0.85  # The share of a gap in a joint that is closed in each step.
FREE = (1.0, -1.0)  # Bullet's way to say that an axis has no limit.
FOLDED = 0.6  # A wing that is furled further than this collides as if it were folded away.
SLICK = 0.08  # of a link's friction
LEAVING = 1.5  # The seconds in which a flyer of 1 m gets clear of the edge that it has left.
LINK_TAG = "oe-link"  # Every creature's bodies have this tag.
Body = bullet.BulletRigidBodyNode


class Touch(NamedTuple):
    """A point at which something presses on a link."""

    link: int  # counted from the creature's first
    other: panda.PandaNode
    place: list[float]
    normal: Array  # from the other body into the link
    impulse: float  # N s, in the last step


def transform(frame: Array, position: Array) -> panda.TransformState:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[3, :3] = frame.T, position
    return panda.TransformState.make_mat(panda.LMatrix4f(*matrix.ravel()))


class BulletRig:
    """One creature's bodies and constraints in a Space.

    Each joint is one constraint that holds it together and binds its ranges, and one more for each motor. A motor
    has a constraint to itself for two reasons. Bullet switches off a motor that shares a row with a stop while the
    stop is touched, and it reports the impulse of only the last row of a constraint.
    """

    def __init__(self, world: World, entity: int, space: Space, mask: panda.BitMask32, step: float) -> None:
        """`mask` is the links' collision mask."""
        self.space, self._torque_unit = space, space.mass_unit * space.unit**2
        count = int(world[BUILDS]["link_count"][entity])
        self._matrices = panda.PTA_LMatrix4f.empty_array(count)
        self._vectors = [panda.PTA_LVecBase3f.empty_array(count) for _ in range(2)]  # Speeds out, then forces in.
        self._forces, self._torques = map(list, self._vectors)  # These share the buffers' memory.
        self._sent_carried, self._pressed = np.zeros(count), False
        self._fetch_rows(world, entity, step)
        hulls, links, self.mask = world[HULLS], self.links, mask
        self.bodies = [self._body(link, hulls[hulls["link"] == row]) for row, link in enumerate(links, self._first)]
        self._wings: list[tuple[int, list[bullet.BulletShape]]] = []  # Each one's link, and its two shapes.
        self._is_folded = self._is_slick = self._is_skimming = False
        self._bare_vanes: list[int] = []  # The links that are nothing but a wing or a fin.
        legs = world[LEGS][world.rows_of(LEGS, entity)]
        feet = np.where(legs["foot_link"] == NO_ROW, legs["tip_link"], legs["foot_link"]) - self._first
        self._not_feet = np.setdiff1d(range(count), feet).tolist()
        for vane in world[VANES][world.rows_of(VANES, entity)]:
            self._add_vane(vane)
        self.self_collision = SelfCollision(world, entity, self.bodies)
        self.self_collision.bind(world, entity)
        self.paths, self._rows = [panda.NodePath(body) for body in self.bodies], range(count)
        children = np.flatnonzero(links["parent"] != NO_ROW).tolist()
        self._joints: list[bullet.BulletConstraint] = [self._joint(row) for row in children]
        self._own = set(self.bodies)
        self._drives = [self._drive(axis) for axis in self.axes]
        numbers = self.axes["number"].tolist()
        self._motors = [drive.get_rotational_limit_motor(k) for drive, k in zip(self._drives, numbers, strict=True)]
        self._sent_cfms = self._cfms.tobytes()
        self.attach()

    def bind(self, world: World, entity: int, step: float) -> None:
        """Fetch the creature's rows, as is needed whenever a creature has spawned or despawned."""
        self._fetch_rows(world, entity, step)
        self.self_collision.bind(world, entity)

    def _fetch_rows(self, world: World, entity: int, step: float) -> None:
        from oe.core.compiler import direct
        from oe.physics.copies import give_forces, take_poses, take_speeds

        rows, space = world.rows_of(LINKS, entity), self.space
        self._first, self.step, self.mover = rows.start, step, mover_of(world, entity)
        self.links, self.axes = links, axes = world[LINKS][rows], world[AXES][world.rows_of(AXES, entity)]
        self._commands, self._impulses, self._cfms = axes["command"], axes["impulse"], axes["cfm"]
        self._torque_scales, self._sent_torque_scales = axes["torque_scale"], b""
        self._feels_fluid = world[KINEMATICS]["feels_fluid"][entity:]
        (linear, angular), units = map(shared_view, self._vectors), (space.mass_unit * space.unit, self._torque_unit)
        self._take_poses = direct(partial(take_poses, links, shared_view(self._matrices), space.unit), 0.0, 0.0, 0.0)
        self._take_speeds = direct(partial(take_speeds, links, linear, angular, space.unit))
        self._give_forces = direct(partial(give_forces, links, linear, angular, self._sent_carried, *units))

    def attach(self) -> None:
        for body in self.bodies:
            self.space.physics.attach(body)
        for constraint in (*self._joints, *self._drives):
            self.space.physics.attach_constraint(constraint)

    def detach(self) -> None:
        for thing in (*self._joints, *self._drives, *self.bodies):
            self.space.physics.remove(thing)

    def set_mask(self, mask: panda.BitMask32, links: Sequence[int] = ()) -> None:
        """Set the collision mask of some links for a time, or with none, the `mask` of them all.

        Bullet looks at a body's mask only when it first finds it near another, so each is attached afresh.
        """
        self.mask, bodies = (self.mask, [self.bodies[link] for link in links]) if links else (mask, self.bodies)
        for body in bodies:
            self.space.physics.remove(body)
            body.set_into_collide_mask(mask)
        for body in bodies:
            self.space.physics.attach(body)

    def slicken(self) -> None:
        """While it runs, take most of the friction off all but its feet, so that limbs that brush do not catch."""
        if (running := bool(self.mover.status["running"])) != self._is_slick:
            self._is_slick, scale = running, self.space.friction_scale * (SLICK if running else 1)
            for row in self._not_feet:
                self.bodies[row].set_friction(float(self.links["friction"][row]) * scale)

    @property
    def has_wings(self) -> bool:
        return bool(self._wings)

    def fold_wings(self) -> None:
        """Give the wings the shape that they are drawn with. In flight they keep their full spread.

        Wings and tail are not solid as it takes off and lands. A heavy flyer needs strokes that reach below its feet.
        """
        status, size = self.mover.status, float(self.mover.build["size"])
        is_leaving = status["mode"] == FLYING and status["mode_time"] < LEAVING * math.sqrt(size)
        is_low = self.mover.now["height"] < size or is_leaving
        is_folding = self._is_skimming and self.links["furl"][self._wings[0][0]] < 1 and status["mode"] == WALKING
        is_beating = status["mode"] == FLYING or status["take_off"] != GROUNDED or is_folding
        is_skimming = bool(is_beating and is_low and self._bare_vanes and not self.mover.controls["limp"])
        if is_skimming != self._is_skimming:
            self._is_skimming = is_skimming
            self.set_mask(panda.BitMask32.all_off() if is_skimming else self.mask, self._bare_vanes)
        is_folded = self.mover.status["mode"] != FLYING and self.links["furl"][self._wings[0][0]] > FOLDED
        if is_folded != self._is_folded:
            for link, shapes in self._wings:
                body = self.bodies[link]
                self.space.physics.remove(body)
                body.remove_shape(shapes[int(self._is_folded)])
                body.add_shape(shapes[int(is_folded)])
                self._weigh(body, self.links[link])
                self.space.physics.attach(body)
            self._is_folded = is_folded

    def place(self) -> None:
        """Move the bodies to the poses in the World, and have Bullet forget their contacts."""
        self.detach()
        for body, link in zip(self.bodies, self.links, strict=True):
            body.set_transform(self._transform(link))
        self._sent_carried[:] = self.links["carried"]
        self.reweigh()
        self.self_collision.forget()
        self.attach()
        self.write()

    def read(self) -> None:
        """Copy poses and motor impulses into the World. `map` keeps the loops in C, which is ten times faster."""
        deque(map(self._matrices.set_element, self._rows, map(panda.NodePath.get_mat, self.paths)), 0)
        self._take_poses(*self.space.origin.tolist())
        impulses = np.fromiter(map(bullet.BulletConstraint.get_applied_impulse, self._drives), float, len(self._drives))
        np.multiply(impulses, self._torque_unit, self._impulses)

    def read_speeds(self) -> None:
        if self._feels_fluid[0]:
            velocities, spins = self._vectors
            deque(map(velocities.set_element, self._rows, map(Body.get_linear_velocity, self.bodies)), 0)
            deque(map(spins.set_element, self._rows, map(Body.get_angular_velocity, self.bodies)), 0)
            self._take_speeds()

    def write(self) -> None:
        """Hand over the motors' commands, and what water and air are doing."""
        deque(map(bullet.BulletRotationalLimitMotor.set_target_velocity, self._motors, self._commands.tolist()), 0)
        if (scales := self._torque_scales.tobytes()) != self._sent_torque_scales:
            self._sent_torque_scales = scales
            caps = self._torque_scales * self.axes["strength"] * self.step / self._torque_unit  # Bullet takes impulses.
            deque(map(bullet.BulletRotationalLimitMotor.set_max_motor_force, self._motors, caps.tolist()), 0)
        if (cfms := self._cfms.tobytes()) != self._sent_cfms:
            self._sent_cfms = cfms
            deque(map(bullet.BulletRotationalLimitMotor.set_normal_cfm, self._motors, self._cfms.tolist()), 0)
        self._pressed = self._feels_fluid[0]
        if self._pressed and self._give_forces():
            links = self.links
            for row in (links["carried"] != self._sent_carried).nonzero()[0]:
                self._sent_carried[row] = links["carried"][row]
                self._weigh(self.bodies[row], links[row])

    def reweigh(self) -> None:
        for body, link in zip(self.bodies, self.links, strict=True):
            self._weigh(body, link)

    def apply_fluid_forces(self) -> None:
        """Apply the forces of the last `write` again, since Bullet clears forces after every step."""
        if self._pressed:
            deque(map(Body.apply_central_force, self.bodies, self._forces), 0)
            deque(map(Body.apply_torque, self.bodies, self._torques), 0)

    def twist_trunk(self, impulse: Array) -> None:
        self.bodies[self.mover.build["trunk"] - self._first].apply_torque_impulse(tuple(impulse / self._torque_unit))

    def tug(self, link: int, impulse: Array, arm: Array) -> None:
        scaled = impulse / (self.space.mass_unit * self.space.unit)
        self.bodies[link - self._first].apply_impulse(panda.LVecBase3f(*scaled), panda.LPoint3f(*arm / self.space.unit))

    def trunk_spin(self) -> Array:
        return np.array(self.bodies[self.mover.build["trunk"] - self._first].get_angular_velocity())

    def poses(self) -> Array:
        """The links' poses as Bullet has them now. The World has them only from the end of the last tick."""
        poses = np.array([path.get_mat() for path in self.paths], float)
        poses[:, 3, :3] = poses[:, 3, :3] * self.space.unit + self.space.origin
        return poses

    def speeds(self) -> Array:
        """(links, 2, 3): each link's velocity and spin."""
        unit = self.space.unit
        return np.array([(body.get_linear_velocity() * unit, body.get_angular_velocity()) for body in self.bodies])

    def set_speeds(self, speeds: Array) -> None:
        for body, (velocity, spin) in zip(self.bodies, speeds, strict=True):
            body.set_linear_velocity(tuple(velocity / self.space.unit))
            body.set_angular_velocity(tuple(spin))

    def touches(self, manifolds: Manifolds | None = None) -> list[Touch]:
        """What other things press on it. `manifolds` saves time when several creatures of a space are asked in turn."""
        space, found = self.space, []
        manifolds, origin = space.manifolds() if manifolds is None else manifolds, space.origin.tolist()
        for link, body in enumerate(self.bodies):
            for manifold, other, sign in manifolds.get(body, ()):
                for point in () if other in self._own else manifold.get_manifold_points():
                    if point.applied_impulse > 0:
                        place = [at + space.unit * x for at, x in zip(origin, point.position_world_on_a, strict=True)]
                        impulse = point.applied_impulse * space.mass_unit * space.unit
                        found.append(Touch(link, other, place, sign * np.array(point.normal_world_on_b), impulse))
        return found

    def _transform(self, link: Table) -> panda.TransformState:
        return transform(link["pose"][:3, :3].T, (link["pose"][3, :3] - self.space.origin) / self.space.unit)

    def _body(self, link: Table, hulls: Table) -> Body:
        body = Body("link")
        body.set_tag(LINK_TAG, "")
        for shape in flesh_shapes(hulls, link["centre"], self.space.unit):
            body.add_shape(shape)
        self._weigh(body, link)
        body.set_transform(self._transform(link))
        body.set_linear_velocity(tuple(self.mover.now["velocity"] / self.space.unit))
        body.set_friction(float(link["friction"]) * self.space.friction_scale)
        if link["glide"] < 1:
            body.set_anisotropic_friction((1, float(link["glide"]), float(link["glide"])))
        if self.mover.build["planar"]:
            body.set_linear_factor((0, 1, 1))
            body.set_angular_factor((1, 0, 0))
        body.set_deactivation_enabled(False)
        body.set_into_collide_mask(self.mask)
        return body

    def _add_vane(self, vane: Table) -> None:
        row = int(vane["link"]) - self._first
        shapes: list[bullet.BulletShape] = [
            vane_shape(vane, folded, self.links["centre"][row], self.space.unit) for folded in (False, True)
        ]
        if self.links["role"][row] in (Role.WING, Role.FIN):
            self._bare_vanes.append(row)
        self.bodies[row].add_shape(shapes[0])
        self._weigh(self.bodies[row], self.links[row])  # A new shape resets its inertia.
        if vane["folds"]:
            self._wings.append((row, shapes))

    def _weigh(self, body: Body, link: Table) -> None:
        heavier = 1 + link["carried"] / link["mass"]
        body.set_mass(float(link["mass"] * heavier / self.space.mass_unit))
        body.set_inertia(tuple(link["inertia"] * heavier / self._torque_unit))

    def _constraint(self, row: int) -> bullet.BulletGenericConstraint:
        link = self.links[row]
        ends = (row, link["parent"] - self._first)  # Child first, so that X is fixed in the parent and Z in the child.
        pivots = [(link["pivot"] - self.links["centre"][end]) / self.space.unit for end in ends]
        child, parent = (transform(link["frame"], pivot) for pivot in pivots)
        return bullet.BulletGenericConstraint(self.bodies[ends[0]], self.bodies[ends[1]], child, parent, True)

    def _joint(self, row: int) -> bullet.BulletGenericConstraint:
        joint = self._constraint(row)
        for number, (low, high) in enumerate(self.links["spans"][row]):
            joint.set_linear_limit(number, 0, 0)
            joint.set_param(bullet.BulletConstraint.CP_stop_erp, GAP_CLOSING, number)
            joint.set_angular_limit(number, math.degrees(low), math.degrees(high))
        return joint

    def _drive(self, axis: Table) -> bullet.BulletGenericConstraint:
        drive = self._constraint(int(axis["link"]) - self._first)
        for number in range(3):
            drive.set_linear_limit(number, *FREE)
            drive.set_angular_limit(number, *FREE)
        drive.enable_feedback(True)
        number = int(axis["number"])
        drive.set_param(bullet.BulletConstraint.CP_cfm, 0, 3 + number)  # Or Bullet overwrites the motor's own.
        drive.get_rotational_limit_motor(number).set_motor_enabled(True)
        return drive
