"""A Landscape in Bullet. Each creature has a patch of it, laid in the creature's own units, which follows it."""

import math
from operator import sub

import numpy as np
from panda3d.bullet import BulletRigidBodyNode
from panda3d.core import BitMask32, LMatrix4f, LPoint3f, LVecBase3f, NodePath

from oe.body.components import LINKS, SENSORS
from oe.control.components import OBSTACLES
from oe.control.mover import BUILDS, KINEMATICS
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.core.schedule import System
from oe.core.world import World
from oe.habitat.landscape import Landscape
from oe.physics import land_shapes
from oe.physics.bullet_rig import BulletRig
from oe.physics.land_shapes import BODY_GROUP, GROUND_GROUP, SEEN_MASK, SOLID_MASK, SPARE_GROUP, STRAY
from oe.physics.obstacles import MOST_OBSTACLES, Obstacles
from oe.physics.space import SOLVER_ITERATIONS, Space, scaled_space
from oe.physics.terrain import HeightAt

GROUND_MARGIN = 0.1  # of hip height. One much thicker than a foot makes its contacts unsteady.
FOLLOW_EVERY, LOOK_EVERY = 4, 12  # steps
# Creatures that share a space have two collision groups each: one for the links, and one for the patch of land.
GROUPS = [(BODY_GROUP, GROUND_GROUP), *((k, k + 1) for k in range(SPARE_GROUP, 31, 2))]


class LandPatch:
    """Unless the space is shared, its origin moves with the patch, so that float32 serves anywhere in the land."""

    def __init__(self, land: Landscape, rig: BulletRig, middle: Array, group: int, sight: float, shared: bool) -> None:
        self.land, self.rig, self._middle, self.group, self._shared = land, rig, middle, group, shared
        self._cell = land_shapes.patch_cell(land, float(rig.mover.build["size"]))
        self._bodies: list[BulletRigidBodyNode] = []
        self.sight = sight  # Solids are laid this many metres farther out, for range sensors.
        self.company: list[NodePath] = []  # Other things in the space, which move with its origin.
        self.close = False  # Whether trees are laid as a climber meets them: trunks as they are drawn, and no crowns.
        self.lay()

    def follow(self) -> None:
        """Lay the land again once the creature has strayed from its middle."""
        centre, space = self.rig.mover.now["centre"], self.rig.space
        if max(map(abs, map(sub, centre.tolist(), self._middle.tolist()))) / self._cell > STRAY:
            shift = ((centre - self._middle) / self._cell).round() * self._cell
            self._middle = self._middle + shift
            if not self._shared:
                space.origin = self._middle
                for path in (*self.rig.paths, *self.company):
                    matrix = LMatrix4f(path.get_mat())
                    matrix.set_row(3, matrix.get_row3(3) - LVecBase3f(*shift / space.unit))
                    path.set_mat(matrix)
            self.lay()

    def lay(self) -> None:
        self.clear()
        mover, space = self.rig.mover, self.rig.space
        size, travel = float(mover.build["size"]), self.rig.step * math.hypot(*mover.now["velocity"])
        self.margin = float(max(GROUND_MARGIN * mover.build["hip_height"], 2 * travel))
        self.solids = land_shapes.patch_solids(self.land, self._middle, size, self.sight)
        laid = self.solids[~self.solids["tree"]] if self.close else self.solids
        self._bodies = land_shapes.land_bodies(self.land, laid, self._middle, space.unit, size, self.margin)
        if self.close:
            self._bodies += land_shapes.trunk_bodies(self.land, self._middle, space.unit, size)
        for body in self._bodies:
            if self._shared:
                local, offset = body.get_transform(), LVecBase3f(*(self._middle - space.origin) / space.unit)
                body.set_transform(local.set_pos(local.get_pos() + offset))
                body.set_into_collide_mask(BitMask32.bit(self.group) | (body.get_into_collide_mask() & SOLID_MASK))
            space.physics.attach(body)

    def solids_round(self, place: Array) -> Table:
        """Those that have been laid, or for a runner, which must see farther, those round a place ahead of it."""
        mover = self.rig.mover
        if not mover.status["running"]:
            return self.solids
        return land_shapes.patch_solids(
            self.land, place, float(mover.build["size"]), math.dist(place, self._middle) / 2
        )

    def clear(self) -> None:
        while self._bodies:
            self.rig.space.physics.remove(self._bodies.pop(0))


class LandTerrain:
    """Each creature has a space of its own, unless they are `together`, in one space, where they collide."""

    def __init__(self, land: Landscape, together: bool) -> None:
        self.land, self._together, self.iterations = land, together, SOLVER_ITERATIONS
        self.thermals = np.ascontiguousarray(land.thermals, float)
        self.patches: list[LandPatch] = []  # by entity

    @property
    def spaces(self) -> list[Space]:
        return list(dict.fromkeys(patch.rig.space for patch in self.patches))

    def heights_round(self, place: Array, creature: World) -> HeightAt:
        return self.land.ground.height_at

    def prepare(self, creature: World) -> None:
        if self._together and len(self.patches) == len(GROUPS):
            raise InputError(f"At most {len(GROUPS)} creatures can meet in one landscape.")
        creature[BUILDS]["first_obstacle"] = 0
        creature.add(OBSTACLES, 0, MOST_OBSTACLES * bool(len(self.land.solids)))

    def attach(self, world: World, entities: range, step: float) -> list[BulletRig]:
        for entity in entities:
            build = world[BUILDS][entity]
            cell = land_shapes.patch_cell(self.land, float(build["size"]))
            middle = np.round(world[LINKS]["pose"][build["first_link"], 3, :3] / cell) * cell
            if not self._together:
                space = scaled_space(world[BUILDS][entity : entity + 1], middle)
            elif self.patches:
                space = self.patches[0].rig.space
            else:
                space = scaled_space(world[BUILDS], world[KINEMATICS]["centre"].mean(0))
            taken = {patch.group for patch in self.patches if patch.rig.space is space}
            links, ground = next(pair for pair in GROUPS if pair[1] not in taken)
            space.physics.set_group_collision_flag(ground, links, True)
            for other, _ in GROUPS:
                space.physics.set_group_collision_flag(links, other, True)
            rig = BulletRig(world, entity, space, BitMask32.bit(links), step)
            sight = float(world[SENSORS]["reach"][world.rows_of(SENSORS, entity)].max(initial=0))
            self.patches.append(LandPatch(self.land, rig, middle, ground, sight, self._together))
        return [patch.rig for patch in self.patches[entities.start :]]

    def detach(self, entity: int) -> None:
        self.patches.pop(entity).clear()

    def refresh(self, entity: int) -> None:
        self.patches[entity].follow()

    def bind(self, world: World, medium: Table) -> tuple[Array, list[System]]:
        now = world[KINEMATICS]
        now["ground_layers"], now["ground_cell"], now["ground_middle"] = (0, 1), self.land.ground.cell, 0
        self.set_gravity(float(medium["gravity"][0]))
        systems = [System(patch.follow, FOLLOW_EVERY, last=True) for patch in self.patches]
        if len(self.land.solids) and world[BUILDS]["leg_count"].any():
            obstacles = Obstacles(world, lambda entity, middle: self.patches[entity].solids_round(middle))
            obstacles.refresh()
            systems.append(System(obstacles.refresh, LOOK_EVERY, last=True))
        return np.ascontiguousarray(self.land.layers, float), systems

    def ray(self, entity: int, start: Array, way: Array, reach: float) -> float:
        space = self.patches[entity].rig.space
        near, far = (LPoint3f(*(point - space.origin) / space.unit) for point in (start, start + way * reach))
        return reach * space.physics.ray_test_closest(near, far, SEEN_MASK).get_hit_fraction()

    def set_gravity(self, gravity: float) -> None:
        for space in self.spaces:
            space.physics.set_gravity(0, 0, -gravity / space.unit)
