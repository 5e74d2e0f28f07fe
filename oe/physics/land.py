"""A Landscape in Bullet. Each creature has a patch of it, laid in the creature's own units, which follows it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from panda3d.core import BitMask32, LPoint3f

from oe.body.components import LINKS, SENSORS
from oe.control.components import OBSTACLES
from oe.control.mover import BUILDS, KINEMATICS
from oe.core.arrays import Array, Table, joined
from oe.core.schedule import System
from oe.core.world import World
from oe.habitat.landscape import Landscape
from oe.physics import land_shapes
from oe.physics.bullet_rig import BulletRig
from oe.physics.fixtures import Fixtures
from oe.physics.foot_planes import FootPlanes
from oe.physics.laid_land import LaidLand, LandNeeds
from oe.physics.land_shapes import LINK_GROUPS, LOOSE_GROUP, SEEN_MASK, STRAY
from oe.physics.obstacles import MOST_OBSTACLES, Obstacles
from oe.physics.space import SOLVER_ITERATIONS, Space, scaled_space
from oe.physics.stepping import PairedSteps
from oe.physics.terrain import HeightAt

GROUND_MARGIN = 0.1  # of hip height. One much thicker than a foot makes its contacts unsteady.
FOLLOW_EVERY, LOOK_EVERY = 4, 12  # steps
FARTHEST_ORIGIN = 16  # A shared origin moves to a creature that has gone this many of its own cells from it.


class LandPatch:
    """The land under one creature. The origin of its space moves with it, so that float32 serves anywhere."""

    def __init__(self, land: Landscape, rig: BulletRig, middle: Array, sight: float, peers: list["LandPatch"]) -> None:
        """`peers` is the list of all the terrain's patches."""
        self.land, self.rig, self._peers = land, rig, peers
        self.sight, self.close = sight, False  # as in LandNeeds
        self._laid = self._find_land(middle, None)
        rig.set_mask(BitMask32.bit(LINK_GROUPS[self._laid.group]))

    @property
    def margin(self) -> float:
        return self._laid.needs.margin

    @property
    def solids(self) -> Table:
        return self._laid.solids

    def follow(self) -> None:
        """Lay the land again once the creature has strayed from its middle."""
        if self._laid.cells_from(self.rig.mover.now["centre"]) > STRAY:
            self.lay()

    def lay(self) -> None:
        before, centre = self._laid, self.rig.mover.now["centre"]
        steps = ((centre - before.middle) / before.needs.cell).round() * (before.cells_from(centre) > STRAY)
        self.clear()
        self._laid = self._find_land(before.middle + steps * before.needs.cell, before)
        if self._laid.group != before.group:
            self.rig.set_mask(BitMask32.bit(LINK_GROUPS[self._laid.group]))

    def solids_round(self, place: Array) -> Table:
        """Those that have been laid, or for a runner, which must see farther, those round a place ahead of it."""
        if not self.rig.mover.status["running"]:
            return self.solids
        farther = math.dist(place, self._laid.middle) / 2
        return land_shapes.patch_solids(self.land, place, self._laid.needs.size, farther)

    def clear(self) -> None:
        if self._laid not in self._others_land():
            self._laid.remove()

    def _others_land(self) -> list[LaidLand]:
        return [other._laid for other in self._peers if other is not self and other.rig.space is self.rig.space]

    def _find_land(self, middle: Array, before: LaidLand | None) -> LaidLand:
        """A neighbour's land if that will do, or new land in the least used collision group."""
        mover, space, others = self.rig.mover, self.rig.space, list(dict.fromkeys(self._others_land()))
        size, travel = float(mover.build["size"]), self.rig.step * math.hypot(*mover.now["velocity"])
        margin = float(max(GROUND_MARGIN * mover.build["hip_height"], 2 * travel))
        needs = LandNeeds(land_shapes.patch_cell(self.land, size), size, margin, self.sight, self.close)
        if shared := next((laid for laid in others if laid.serves(needs, mover.now["centre"])), None):
            return shared
        if before and math.dist(middle, space.origin) > FARTHEST_ORIGIN * needs.cell * bool(others):
            space.move_origin(middle)
        uses = Counter(laid.group for laid in others)
        group = min([before.group, *LINK_GROUPS] if before and others else LINK_GROUPS, key=uses.__getitem__)
        return LaidLand(self.land, space, middle, needs, group)


class LandTerrain:
    """Each creature has a space of its own, unless they are `together`, in one space, where they collide."""

    def __init__(self, land: Landscape, together: bool, is_watched: Callable[[], bool]) -> None:
        """`is_watched` is as for PairedSteps."""
        self.land, self._together, self.iterations = land, together, SOLVER_ITERATIONS
        self.thermals = np.ascontiguousarray(land.thermals, float)
        self.patches: list[LandPatch] = []  # by entity
        self.fixtures, self._steps, self._is_watched = Fixtures(), PairedSteps(), is_watched
        self._shared: Space | None = None
        self._foot_planes: list[FootPlanes] = []  # Only a creature that is alone in its space has them.

    @property
    def spaces(self) -> list[Space]:
        return list(dict.fromkeys(patch.rig.space for patch in self.patches))

    def heights_round(self, place: Array, creature: World) -> HeightAt:
        return self.land.ground.height_at

    def prepare(self, creature: World) -> None:
        creature[BUILDS]["first_obstacle"] = 0
        creature.add(OBSTACLES, 0, MOST_OBSTACLES * self._has_solids)

    def attach(self, world: World, entities: range, step: float) -> list[BulletRig]:
        self._remove_foot_planes()
        for entity in entities:
            build = world[BUILDS][entity]
            cell = land_shapes.patch_cell(self.land, float(build["size"]))
            middle = np.round(world[LINKS]["pose"][build["first_link"], 3, :3] / cell) * cell
            if self._together:
                space = self._shared = self._shared or _new_space(world[BUILDS], middle)
            else:
                space = _new_space(world[BUILDS][entity : entity + 1], middle)
            rig = BulletRig(world, entity, space, BitMask32.all_off(), step)
            sight = float(world[SENSORS]["reach"][world.rows_of(SENSORS, entity)].max(initial=0))
            self.patches.append(LandPatch(self.land, rig, middle, sight, self.patches))
        return [patch.rig for patch in self.patches[entities.start :]]

    def detach(self, entity: int) -> None:
        self._remove_foot_planes()
        self.patches.pop(entity).clear()

    def refresh(self, entity: int) -> None:
        self._remove_foot_planes()
        self.patches[entity].follow()

    def bind(self, world: World, medium: Table) -> tuple[Array, list[System]]:
        now = world[KINEMATICS]
        now["ground_layers"], now["ground_cell"], now["ground_middle"] = (0, 1), self.land.ground.cell, 0
        self.set_gravity(float(medium["gravity"][0]))
        if not self._foot_planes and (len(self.patches) == 1 or not self._together):
            self._foot_planes = [FootPlanes(world, patch.rig, self.land.ground) for patch in self.patches]
        for planes in self._foot_planes:
            planes.bind()
        systems = [System(patch.follow, FOLLOW_EVERY, last=True) for patch in self.patches]
        if self._has_solids and world[BUILDS]["leg_count"].any():
            obstacles = Obstacles(world, self._solids_round)
            obstacles.refresh()
            systems.append(System(obstacles.refresh, LOOK_EVERY, last=True))
        return np.ascontiguousarray(self.land.layers, float), systems

    def stepping(self, rigs: Sequence[BulletRig], step: float) -> dict[str, list[System]]:
        return {
            "apply": [System(planes.follow, 2) for planes in self._foot_planes],
            "physics": self._steps.systems(self.spaces, rigs, step, self._is_watched),
        }

    def ray(self, entity: int, start: Array, way: Array, reach: float) -> float:
        space = self.patches[entity].rig.space
        near, far = (LPoint3f(*(point - space.origin) / space.unit) for point in (start, start + way * reach))
        return reach * space.physics.ray_test_closest(near, far, SEEN_MASK).get_hit_fraction()

    def set_gravity(self, gravity: float) -> None:
        for space in self.spaces:
            space.physics.set_gravity(0, 0, -gravity / space.unit)

    @property
    def _has_solids(self) -> bool:
        return self._together or bool(len(self.land.solids))

    def _remove_foot_planes(self) -> None:
        while self._foot_planes:
            self._foot_planes.pop().remove()

    def _solids_round(self, entity: int, place: Array) -> Table:
        solids = self.patches[entity].solids_round(place)
        return joined([solids, self.fixtures.solids]) if len(self.fixtures.solids) else solids


def _new_space(builds: Table, origin: Array) -> Space:
    space = scaled_space(builds, origin)
    for ground, links in LINK_GROUPS.items():
        space.physics.set_group_collision_flag(LOOSE_GROUP, ground, True)
        for other in (ground, LOOSE_GROUP, *LINK_GROUPS.values()):
            space.physics.set_group_collision_flag(links, other, True)
    return space
