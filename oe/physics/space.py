"""A Bullet world with its units and origin: a host's, in metres and kilograms, or one scaled to its creatures."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from panda3d.bullet import BulletPersistentManifold, BulletWorld
from panda3d.core import LVecBase3f, PandaNode, load_prc_file_data, unload_prc_file

from oe.core.arrays import Array, Table

WORKING_HEIGHT, WORKING_MASS = 0.8, 50.0  # A scaled body is about this big in Bullet, whose tolerances are fixed.
SOLVER_ITERATIONS = 20
# Bullet multiplies two bodies' frictions. The land has this much and links as much less, so flesh slips over flesh.
GROUND_FRICTION = 3.0
# By body: each of its contact manifolds, the other body, and 1 or -1 to turn the manifold's normals into this one.
Manifolds = dict[PandaNode, list[tuple[BulletPersistentManifold, PandaNode, int]]]


@dataclass(eq=False)
class Space:
    physics: BulletWorld
    unit: float = 1.0  # metres
    mass_unit: float = 1.0  # kilograms
    origin: Array = field(default_factory=lambda: np.zeros(3))
    friction_scale: float = 1.0  # Links' friction is multiplied by this.

    def move_origin(self, origin: Array) -> None:
        """Shift every body to suit. A fixed one is attached again, since Bullet does not look for it to move."""
        shift, self.origin = LVecBase3f(*(origin - self.origin) / self.unit), origin
        for body in self.physics.get_rigid_bodies():
            body.set_transform(body.get_transform().set_pos(body.get_transform().get_pos() - shift))
            if body.is_static():
                self.physics.remove(body)
                self.physics.attach(body)

    def manifolds(self) -> Manifolds:
        """These point into Bullet's memory, so they must not be kept past a step or the removal of a body."""
        found: Manifolds = defaultdict(list)
        for manifold in self.physics.get_manifolds():
            if manifold.get_num_manifold_points():
                one, other = manifold.node0, manifold.node1
                found[one].append((manifold, other, 1))
                found[other].append((manifold, one, -1))
        return found


def new_bullet_world(filter_algorithm: str) -> BulletWorld:
    """Bullet reads its settings as a world is made, so Panda3D's configuration is changed for only that long."""
    settings = f"bullet-solver-iterations {SOLVER_ITERATIONS}\nbullet-filter-algorithm {filter_algorithm}"
    page = load_prc_file_data("physics", settings)
    physics = BulletWorld()
    unload_prc_file(page)
    return physics


def scaled_space(builds: Table, origin: Array) -> Space:
    """A new world, in units that suit these creatures."""
    hips, masses = builds["hip_height"], builds["mass"]
    unit = math.ldexp(1, round(math.log2(math.sqrt(hips.min() * hips.max()) / WORKING_HEIGHT)))
    physics = new_bullet_world("groups-mask")
    physics.set_force_update_all_aabbs(False)
    # Bullet takes a tiny inverse inertia for none, but minds no large one. So the heaviest sets the unit of mass.
    return Space(physics, unit, masses.max() / WORKING_MASS, origin, 1 / GROUND_FRICTION)
