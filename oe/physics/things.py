"""Things that lie about and can be picked up, such as fruit and stones. Each collides as a ball.

A thing is in Bullet only from when it is picked up until it has come to rest again, so one that lies still is free.
"""

import math
from dataclasses import dataclass

import numpy as np
from panda3d.bullet import BulletMultiSphereShape, BulletRigidBodyNode
from panda3d.core import BitMask32, LVecBase3f, NodePath, PTA_float, PTA_LVecBase3f

from oe.core.arrays import Array
from oe.habitat.conditions import WATER_DENSITY
from oe.habitat.landscape import Landscape
from oe.physics.land import LandPatch
from oe.physics.land_shapes import BALL_GROUP

FRICTION, ROLLING_DAMPING = 0.8, 0.999  # Fruit and stones are not round enough to roll far.
# It leaves Bullet once it has been slower than this, in sqrt(g r), for these seconds.
AT_REST, RESTING_TIME = 0.05, 0.3


@dataclass(eq=False)
class Thing:
    name: str
    radius: float  # metres
    mass: float  # kg
    position: Array  # of its middle

    def resting_height(self, land: Landscape, water_level: float) -> float:
        """That of its middle when it lies on the ground below it, or floats."""
        ground = float(land.ground.height_at(self.position[0], self.position[1])) + self.radius
        return max(ground, water_level) if self.mass < WATER_DENSITY * 4 / 3 * math.pi * self.radius**3 else ground

    def put_down(self, land: Landscape, water_level: float) -> None:
        self.position[2] = self.resting_height(land, water_level)


class MovingThing:
    """A thing's body, in the space of the creature that picked it up. It collides with the land, and no creature."""

    def __init__(self, thing: Thing, patch: LandPatch, velocity: Array) -> None:
        self.thing, self.patch, self._space, self._slow_time = thing, patch, patch.rig.space, 0.0
        space, self.body = self._space, BulletRigidBodyNode(thing.name)
        radius = thing.radius / space.unit
        shape = BulletMultiSphereShape(PTA_LVecBase3f([LVecBase3f()]), PTA_float([radius]))  # as a link's pad
        shape.set_margin(radius)
        self.body.add_shape(shape)
        self.body.set_mass(thing.mass / space.mass_unit)
        self.body.set_friction(FRICTION * space.friction_scale)
        self.body.set_angular_damping(ROLLING_DAMPING)
        self.body.set_deactivation_enabled(False)
        self.body.set_linear_velocity(tuple(velocity / space.unit))
        self.body.set_into_collide_mask(BitMask32.bit(BALL_GROUP))
        self._path = NodePath(self.body)
        self._path.set_pos(LVecBase3f(*(thing.position - space.origin) / space.unit))
        space.physics.set_group_collision_flag(BALL_GROUP, patch.group, True)
        space.physics.attach(self.body)
        patch.company.append(self._path)

    def read(self) -> None:
        self.thing.position = np.array(self._path.get_pos()) * self._space.unit + self._space.origin

    def has_landed(self, land: Landscape, water_level: float, gravity: float, seconds: float) -> bool:
        """Whether a thing that has been let go is at rest, afloat, or on ground beyond the creature's patch."""
        thing, speed = self.thing, self.body.get_linear_velocity().length() * self._space.unit
        self._slow_time = self._slow_time + seconds if speed <= AT_REST * math.sqrt(gravity * thing.radius) else 0.0
        lowest = thing.resting_height(land, water_level)
        if thing.position[2] < lowest - thing.radius:
            thing.position[2] = lowest
            return True
        return self._slow_time > RESTING_TIME

    def remove(self) -> None:
        self._space.physics.remove(self.body)
        self.patch.company.remove(self._path)
