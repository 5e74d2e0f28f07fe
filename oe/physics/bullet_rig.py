"""One creature's links and axes as Bullet bodies and motors, and the fast copies between the two."""

import math
from collections import deque
from functools import partial
from typing import Any, NamedTuple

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
    LPoint3f,
    LVecBase3f,
    NodePath,
    PTA_float,
    PTA_LMatrix4f,
    PTA_LVecBase3f,
    TransformState,
    load_prc_file_data,
    unload_prc_file,
)

from oe.body.components import AXES, COLLIDERS, LINKS, SENSORS
from oe.control.mover import BUILDS, KINEMATICS, mover_of
from oe.core.arrays import Array, Table, shared_view
from oe.core.world import NO_ROW, World
from oe.habitat.landscape import Landscape
from oe.physics.ground import (
    BODY_GROUP,
    GROUND_GROUP,
    SEEN_MASK,
    SOLID_MASK,
    SPARE_GROUP,
    STRAY,
    land_bodies,
    patch_cell,
    patch_solids,
)

GAP_CLOSING = 0.85  # The share of a gap in a joint that is closed in each step.
FREE = (1.0, -1.0)  # Bullet's way to say that an axis has no limit.
WORKING_HEIGHT, WORKING_MASS = 0.8, 50.0  # Every body is about this big in Bullet, whose tolerances are fixed.
GROUND_MARGIN = 0.1  # of hip height. One much thicker than a foot makes its contacts unsteady.
# Bullet reads these when a world is made.
SETTINGS = "bullet-solver-iterations 20\nbullet-filter-algorithm groups-mask\nbullet-max-objects 1024"
Body = BulletRigidBodyNode


class Contact(NamedTuple):
    link: int
    place: list[float]
    normal: Array | None  # Of the surface that it touches, if that is flat.
    impulse: float  # N s, in the last step
    fixed: bool  # Whether that is the land, and not something that can move.


def transform(frame: Array, position: Array) -> TransformState:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[3, :3] = frame.T, position
    return TransformState.make_mat(LMatrix4f(*matrix.ravel()))


class Space:
    """A Bullet world, in units that suit its creatures. Several may share one, and then they collide."""

    def __init__(self, builds: Table, origin: Array) -> None:
        hips, masses = builds["hip_height"], builds["mass"]
        self.unit = math.ldexp(1, round(math.log2(math.sqrt(hips.min() * hips.max()) / WORKING_HEIGHT)))  # metres
        self.mass_unit, self.origin = math.sqrt(masses.min() * masses.max()) / WORKING_MASS, origin
        settings = load_prc_file_data("physics", SETTINGS)
        self.physics = BulletWorld()
        unload_prc_file(settings)
        # Each creature has two collision groups: one for its links, and one for its own patch of land.
        self.groups = [(BODY_GROUP, GROUND_GROUP), *((k, k + 1) for k in range(SPARE_GROUP, 31, 2))][: len(builds)]
        for body, ground in self.groups:
            self.physics.set_group_collision_flag(ground, body, True)
            for other, _ in self.groups:
                self.physics.set_group_collision_flag(body, other, body != other)


class BulletRig:
    """Unless it is given a `shared` one, a creature has a space to itself, whose origin follows it over the land.

    Each joint is one constraint that holds it together and binds its ranges, and one more for each motor. A motor
    has a constraint to itself for two reasons. Bullet switches off a motor that shares a row with a stop while the
    stop is touched, and it reports the impulse of only the last row of a constraint.
    """

    def __init__(self, world: World, entity: int, land: Landscape, step: float, shared: Space | None = None) -> None:
        rows = world.rows_of(LINKS, entity)
        self._first, self._land, self._step = rows.start, land, step
        self._links, self._axes = links, axes = world[LINKS][rows], world[AXES][world.rows_of(AXES, entity)]
        self._mover = mover = mover_of(world, entity)
        self._cell, self._alone = patch_cell(land, float(mover.build["size"])), shared is None
        self._middle = np.round(links["pose"][0, 3, :3] / self._cell) * self._cell  # of its patch of land
        space = shared or Space(world[BUILDS][entity : entity + 1], self._middle)
        self.physics, self.origin, self.unit, self.mass_unit = space.physics, space.origin, space.unit, space.mass_unit
        self._torque_unit = self.mass_unit * self.unit**2
        self._body_group, self._ground_group = space.groups[entity if shared else 0]
        self._steps_space = self._alone or entity == len(space.groups) - 1  # The last, once all have been pushed.
        colliders = world[COLLIDERS]
        self.bodies = [
            self._body(link, colliders[colliders["link"] == row]) for row, link in enumerate(links, rows.start)
        ]
        self._own = {body: row for row, body in enumerate(self.bodies, rows.start)}
        for row in np.flatnonzero(links["parent"] != NO_ROW):
            self.physics.attach_constraint(self._joint(int(row)), True)
        self._drives = [self._drive(axis) for axis in axes]
        numbers = axes["number"].tolist()
        self._motors = [drive.get_rotational_limit_motor(k) for drive, k in zip(self._drives, numbers, strict=True)]

        self._paths, self._rows = [NodePath(body) for body in self.bodies], range(len(links))
        self._matrices = PTA_LMatrix4f.empty_array(len(links))
        self._vectors = [PTA_LVecBase3f.empty_array(len(links)) for _ in range(2)]  # Speeds out, then forces in.
        self._forces, self._torques = map(list, self._vectors)  # These share the buffers' memory.
        self._commands, self._impulses, self._torque_scales = axes["command"], axes["impulse"], axes["torque_scale"]
        self._feels_fluid = world[KINEMATICS]["feels_fluid"][entity:]
        self._told_torque_scales, self._told_carried, self._pressed = b"", np.zeros(len(links)), False
        self._bind_copies()
        self._cfms, self._told_cfms = axes["cfm"], axes["cfm"].tobytes()
        self._patch: list[Body] = []
        self.sight = float(world[SENSORS]["reach"][world.rows_of(SENSORS, entity)].max(initial=0))
        self.company: list[NodePath] = []  # Other things in its Bullet world, which move with its origin.
        self.lay_land()

    def set_gravity(self, gravity: float) -> None:
        self.physics.set_gravity(0, 0, -gravity / self.unit)

    def read(self) -> None:
        """Copy poses and motor impulses into the World. `map` keeps the loops in C, which is ten times faster."""
        deque(map(self._matrices.set_element, self._rows, map(NodePath.get_mat, self._paths)), 0)
        self._take_poses(*self.origin.tolist())
        impulses = np.fromiter(map(BulletConstraint.get_applied_impulse, self._drives), float, len(self._drives))
        np.multiply(impulses, self._torque_unit, self._impulses)

    def read_speeds(self) -> None:
        if self._feels_fluid[0]:
            velocities, spins = self._vectors
            deque(map(velocities.set_element, self._rows, map(Body.get_linear_velocity, self.bodies)), 0)
            deque(map(spins.set_element, self._rows, map(Body.get_angular_velocity, self.bodies)), 0)
            self._take_speeds()

    def write(self) -> None:
        """Hand over the motors' commands, and what water and air are doing."""
        deque(map(BulletRotationalLimitMotor.set_target_velocity, self._motors, self._commands.tolist()), 0)
        if (scales := self._torque_scales.tobytes()) != self._told_torque_scales:
            # Bullet takes an impulse here.
            self._told_torque_scales, caps = (
                scales,
                self._torque_scales * self._axes["strength"] * self._step / self._torque_unit,
            )
            deque(map(BulletRotationalLimitMotor.set_max_motor_force, self._motors, caps.tolist()), 0)
        if (cfms := self._cfms.tobytes()) != self._told_cfms:
            self._told_cfms = cfms
            deque(map(BulletRotationalLimitMotor.set_normal_cfm, self._motors, self._cfms.tolist()), 0)
        self._pressed = self._feels_fluid[0]
        if self._pressed and self._give_forces():
            links = self._links
            for row in (links["carried"] != self._told_carried).nonzero()[0]:
                self._told_carried[row] = links["carried"][row]
                self._weigh(self.bodies[row], links[row])

    def reweigh(self) -> None:
        for body, link in zip(self.bodies, self._links, strict=True):
            self._weigh(body, link)

    def step(self) -> None:
        if self._pressed:
            deque(map(Body.apply_central_force, self.bodies, self._forces), 0)
            deque(map(Body.apply_torque, self.bodies, self._torques), 0)
        if self._steps_space:
            self.physics.do_physics(self._step, 0)  # With no substeps: the other form reports poses a step late.

    def twist_trunk(self, impulse: Array) -> None:
        self.bodies[self._mover.build["trunk"] - self._first].apply_torque_impulse(tuple(impulse / self._torque_unit))

    def tug(self, link: int, impulse: Array, arm: Array) -> None:
        scaled = impulse / (self.mass_unit * self.unit)
        self.bodies[link - self._first].apply_impulse(LVecBase3f(*scaled), LPoint3f(*arm / self.unit))

    def trunk_spin(self) -> Array:
        return np.array(self.bodies[self._mover.build["trunk"] - self._first].get_angular_velocity())

    def speeds(self) -> Array:
        """(links, 2, 3): each one's velocity and spin."""
        return np.array([(body.get_linear_velocity() * self.unit, body.get_angular_velocity()) for body in self.bodies])

    def set_speeds(self, speeds: Array) -> None:
        for body, (velocity, spin) in zip(self.bodies, speeds, strict=True):
            body.set_linear_velocity(tuple(velocity / self.unit))
            body.set_angular_velocity(tuple(spin))

    def contacts(self) -> list[Contact]:
        """Where something is pressing on its links."""
        found, origin = [], self.origin.tolist()
        for manifold in self.physics.get_manifolds():
            nodes: list[Any] = [manifold.node0, manifold.node1]
            ours, other = nodes if nodes[0] in self._own else nodes[::-1]
            for point in manifold.get_manifold_points() if ours in self._own else ():
                if point.applied_impulse > 0:
                    place = [at + self.unit * x for at, x in zip(origin, point.position_world_on_a, strict=True)]
                    normal = None if other.name == "ball" else np.array(point.normal_world_on_b)
                    impulse = point.applied_impulse * self.mass_unit * self.unit
                    found.append(Contact(self._own[ours], place, normal, impulse, other.is_static()))
        return found

    def ray(self, start: Array, way: Array, reach: float) -> float:
        """How far off the first solid is, up to `reach`."""
        near, far = (LPoint3f(*(point - self.origin) / self.unit) for point in (start, start + way * reach))
        return reach * self.physics.ray_test_closest(near, far, SEEN_MASK).get_hit_fraction()

    def follow(self) -> None:
        """Move the origin, and lay the land again, once the body has strayed."""
        strayed = (self._mover.now["centre"] - self._middle) / self._cell
        if max(map(abs, strayed.tolist())) > STRAY:
            shift = strayed.round() * self._cell
            self._middle = self._middle + shift
            self.origin = self._middle if self._alone else self.origin
            for path in (*self._paths, *self.company) if self._alone else ():
                matrix = LMatrix4f(path.get_mat())
                matrix.set_row(3, matrix.get_row3(3) - LVecBase3f(*shift / self.unit))
                path.set_mat(matrix)
            self.lay_land()

    def lay_land(self) -> None:
        for body in self._patch:
            self.physics.remove(body)
        mover = self._mover
        margin = max(GROUND_MARGIN * mover.build["hip_height"], 2 * self._step * math.hypot(*mover.now["velocity"]))
        self.solids = patch_solids(self._land, self._middle, float(mover.build["size"]), self.sight)
        self._patch = land_bodies(
            self._land, self.solids, self._middle, self.unit, float(mover.build["size"]), float(margin)
        )
        for body in self._patch:
            if not self._alone:
                body.set_transform(
                    body.get_transform().set_pos(
                        body.get_transform().get_pos() + LVecBase3f(*(self._middle - self.origin) / self.unit)
                    )
                )
                body.set_into_collide_mask(
                    BitMask32.bit(self._ground_group) | (body.get_into_collide_mask() & SOLID_MASK)
                )
            self.physics.attach(body)

    def _bind_copies(self) -> None:
        from oe.core.compiler import direct
        from oe.physics.copies import give_forces, take_poses, take_speeds

        links, (linear, angular) = self._links, map(shared_view, self._vectors)
        units = self.mass_unit * self.unit, self._torque_unit
        self._take_poses = direct(partial(take_poses, links, shared_view(self._matrices), self.unit), 0.0, 0.0, 0.0)
        self._take_speeds = direct(partial(take_speeds, links, linear, angular, self.unit))
        self._give_forces = direct(partial(give_forces, links, linear, angular, self._told_carried, *units))

    def _body(self, link: Table, colliders: Table) -> Body:
        body = Body("link")
        blocks, plain = colliders["block"], np.flatnonzero(colliders["block"] == NO_ROW)
        for rows in (*plain[:, None], *(blocks == block for block in np.unique(blocks[blocks != NO_ROW]))):
            ends, radii = colliders["ends"][rows].reshape(-1, 3), colliders["radii"][rows].ravel() / self.unit
            # Bullet's capsule is never thinner than 4 cm, and its plain sphere would ignore the ground's margin.
            centres = PTA_LVecBase3f([LVecBase3f(*end) for end in (ends - link["centre"]) / self.unit])
            shape = BulletMultiSphereShape(centres, PTA_float(radii.tolist()))
            shape.set_margin(float(radii.min()))
            body.add_shape(shape)
        self._weigh(body, link)
        body.set_transform(transform(link["pose"][:3, :3].T, (link["pose"][3, :3] - self.origin) / self.unit))
        body.set_linear_velocity(tuple(self._mover.now["velocity"] / self.unit))
        body.set_friction(float(link["friction"]))
        if link["glide"] < 1:
            body.set_anisotropic_friction((1, float(link["glide"]), float(link["glide"])))
        if self._mover.build["planar"]:
            body.set_linear_factor((0, 1, 1))
            body.set_angular_factor((1, 0, 0))
        body.set_deactivation_enabled(False)
        body.set_into_collide_mask(BitMask32.bit(self._body_group))
        self.physics.attach(body)
        return body

    def _weigh(self, body: Body, link: Table) -> None:
        heavier = 1 + link["carried"] / link["mass"]
        body.set_mass(float(link["mass"] * heavier / self.mass_unit))
        body.set_inertia(tuple(link["inertia"] * heavier / self._torque_unit))

    def _constraint(self, row: int) -> BulletGenericConstraint:
        link = self._links[row]
        ends = (row, link["parent"] - self._first)  # Child first, so that X is fixed in the parent and Z in the child.
        child, parent = (
            transform(link["frame"], (link["pivot"] - self._links["centre"][end]) / self.unit) for end in ends
        )
        return BulletGenericConstraint(self.bodies[ends[0]], self.bodies[ends[1]], child, parent, True)

    def _joint(self, row: int) -> BulletGenericConstraint:
        joint = self._constraint(row)
        for number, (low, high) in enumerate(self._links["spans"][row]):
            joint.set_linear_limit(number, 0, 0)
            joint.set_param(BulletConstraint.CP_stop_erp, GAP_CLOSING, number)
            joint.set_angular_limit(number, math.degrees(low), math.degrees(high))
        return joint

    def _drive(self, axis: Table) -> BulletGenericConstraint:
        drive = self._constraint(int(axis["link"]) - self._first)
        for number in range(3):
            drive.set_linear_limit(number, *FREE)
            drive.set_angular_limit(number, *FREE)
        drive.enable_feedback(True)
        drive.set_param(BulletConstraint.CP_cfm, 0, 3 + int(axis["number"]))  # Or Bullet overwrites the motor's own.
        drive.get_rotational_limit_motor(int(axis["number"])).set_motor_enabled(True)
        self.physics.attach_constraint(drive, True)
        return drive
