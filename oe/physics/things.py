"""Things that lie about and can be picked up, such as fruit and stones. Each collides as a ball.

A thing is in Bullet only while a creature has it or is beside it, and until it is at rest. The others cost nothing.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from panda3d.bullet import BulletMultiSphereShape, BulletRigidBodyNode
from panda3d.core import BitMask32, LVecBase3f, NodePath, PTA_float, PTA_LVecBase3f

from oe.core.arrays import Array
from oe.habitat.conditions import WATER_DENSITY
from oe.habitat.landscape import Landscape
from oe.physics.land import LandPatch
from oe.physics.land_shapes import BALL_GROUP, LINK_GROUPS, LOOSE_GROUP

BESIDE = 0.7  # A thing is made solid within this many of a creature's sizes, and the way that it goes in two looks.
LOOK_SECONDS = 0.1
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
    """A thing's body, in a creature's space. It collides with the land, and if it is `loose`, with creatures."""

    def __init__(self, thing: Thing, patch: LandPatch, velocity: Array, loose: bool = False) -> None:
        self.thing, self.patch, self._space, self._slow_time = thing, patch, patch.rig.space, 0.0
        space, self.body = self._space, BulletRigidBodyNode(thing.name)
        radius = thing.radius / space.unit
        shape = BulletMultiSphereShape(PTA_LVecBase3f([LVecBase3f()]), PTA_float([radius]))  # as a link's pad
        shape.set_margin(radius)
        self.body.add_shape(shape)
        self.body.set_mass(thing.mass / space.mass_unit)
        self.body.set_friction(FRICTION * space.friction_scale)
        self.body.set_angular_damping(ROLLING_DAMPING)
        self.body.set_deactivation_enabled(loose)
        self.body.set_linear_velocity(tuple(velocity / space.unit))
        self.body.set_into_collide_mask(BitMask32.bit(LOOSE_GROUP if loose else BALL_GROUP))
        self._path = NodePath(self.body)
        self._path.set_pos(LVecBase3f(*(thing.position - space.origin) / space.unit))
        for ground in LINK_GROUPS:
            space.physics.set_group_collision_flag(BALL_GROUP, ground, True)
        space.physics.attach(self.body)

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


class LooseThings:
    """Makes the things on dry ground beside each creature solid, so that it treads on them and kicks them about."""

    def __init__(self, things: list[Thing], patches: list[LandPatch], is_taken: Callable[[Thing], bool]) -> None:
        """A thing `is_taken` once a creature is fetching or carrying it."""
        self._things, self._patches, self._is_taken = things, patches, is_taken
        self._solid: dict[Thing, tuple[MovingThing, list[float]]] = {}  # Each with where it was last put.

    def look(self, water_level: float, gravity: float) -> None:
        """Call this every LOOK_SECONDS."""
        beside = self._beside(water_level) if self._things else {}
        for thing, (moving, _) in list(self._solid.items()):
            is_left = thing not in beside and moving.has_landed(moving.patch.land, water_level, gravity, LOOK_SECONDS)
            if is_left or moving.patch not in self._patches:
                self._solid.pop(thing)[0].remove()
        for thing, patch in beside.items():
            if thing not in self._solid:
                moving = MovingThing(thing, patch, np.zeros(3), loose=True)
                moving.body.set_active(False, True)  # Or it would roll downhill as a creature came near.
                self._solid[thing] = moving, thing.position.tolist()

    def read(self) -> None:
        """Move each thing to its body. One that has been taken, or put somewhere else, loses its body."""
        for thing, (moving, place) in list(self._solid.items()):
            if thing.position.tolist() != place or self._is_taken(thing):
                self._solid.pop(thing)[0].remove()
            elif moving.body.is_active():
                moving.read()
                place[:] = thing.position.tolist()

    def _beside(self, water_level: float) -> dict[Thing, LandPatch]:
        found = {}
        for patch in self._patches:
            mover = patch.rig.mover
            centre = mover.now["centre"].tolist()
            reach = BESIDE * mover.build["size"] + 2 * LOOK_SECONDS * math.hypot(*mover.now["velocity"])
            for thing in self._things:
                is_near = math.dist(thing.position.tolist(), centre) < reach + thing.radius
                if is_near and thing.position[2] > water_level + thing.radius and not self._is_taken(thing):
                    found[thing] = patch
        return found
