"""A host's Bullet world as terrain. OE changes nothing in it but to add creatures, and finds its ground by probing."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from panda3d.bullet import BulletWorld
from panda3d.core import BitMask32, LPoint3f

from oe.control.mover import KINEMATICS, mover_of
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.core.schedule import System
from oe.core.world import World
from oe.habitat.medium import set_gravity
from oe.physics.bullet_rig import BulletRig
from oe.physics.ground_scan import NODES, GroundProbe, GroundScan, is_solid
from oe.physics.space import Space
from oe.physics.terrain import HeightAt

# Bullet multiplies two bodies' frictions, and gives a new body 0.5. A floor left so grips as the crater's ground does.
FRICTION_SCALE = 2.0
SCAN_EVERY, GRAVITY_EVERY, SLICKEN_EVERY = 4, 2, 12  # steps


class HostTerrain:
    def __init__(self, physics: BulletWorld, iterations: int) -> None:
        """`iterations` is the number that the world's solver makes."""
        self.iterations = iterations
        self.spaces = [Space(physics, friction_scale=FRICTION_SCALE)]
        self.thermals = np.zeros((0, 4))
        self._physics, self._scans = physics, list[GroundScan]()  # by entity

    def heights_round(self, place: Array, creature: World) -> HeightAt:
        return partial(GroundProbe(self._physics, mover_of(creature).build).heights_round, place)

    def prepare(self, creature: World) -> None:
        self._gravity()  # So that a wrong one is refused before anything has been added.

    def attach(self, world: World, entities: range, step: float) -> list[BulletRig]:
        rigs = [BulletRig(world, entity, self.spaces[0], BitMask32.all_on(), step) for entity in entities]
        self._scans += map(GroundScan, rigs)
        return rigs

    def detach(self, entity: int) -> None:
        del self._scans[entity]

    def refresh(self, entity: int) -> None:
        self._scans[entity].rescan()

    def bind(self, world: World, medium: Table) -> tuple[Array, list[System]]:
        layers = np.zeros((len(self._scans), NODES, NODES))
        world[KINEMATICS]["ground_layers"] = np.arange(len(layers))[:, None]
        for scan, heights in zip(self._scans, layers, strict=True):
            scan.bind(heights)
        set_gravity(medium, self._gravity())
        systems = [System(scan.follow, SCAN_EVERY, last=True) for scan in self._scans]
        return layers, [*systems, System(lambda: set_gravity(medium, self._gravity()), GRAVITY_EVERY, last=True)]

    def stepping(self, rigs: Sequence[BulletRig], step: float) -> dict[str, list[System]]:
        """With no substeps, since Bullet's other form reports poses a step late."""
        forces = [System(rig.apply_fluid_forces) for rig in rigs]
        forces += [System(rig.slicken, SLICKEN_EVERY) for rig in rigs]  # FRICTION_SCALE makes links grip each other.
        return {"apply": forces, "physics": [System(partial(self._physics.do_physics, step, 0))]}

    def ray(self, entity: int, start: Array, way: Array, reach: float) -> float:
        hits = self._physics.ray_test_all(LPoint3f(*start), LPoint3f(*start + way * reach)).get_hits()
        own = self._scans[entity].rig.bodies
        return reach * min((hit.hit_fraction for hit in hits if is_solid(hit.node) and hit.node not in own), default=1)

    def _gravity(self) -> float:
        x, y, z = self._physics.get_gravity()
        if x or y or z > 0:
            raise InputError(f"Creatures need gravity that points down along Z, not ({x:g}, {y:g}, {z:g}).")
        return -z
