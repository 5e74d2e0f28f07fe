"""A stone that a creature drags on a rope. The rope is a damped spring that only pulls, and is drawn."""

import math

import numpy as np
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode
from panda3d.core import BitMask32, LVecBase3f, NodePath

from oe.core.arrays import Array
from oe.geometry.frames import about_z, length
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.land import LandPatch
from oe.physics.land_shapes import BALL_GROUP, LINK_GROUPS

DENSITY, FRICTION = 2700.0, 0.5  # kg/m3, and on any ground
PROPORTIONS = np.array((1.0, 1.3, 0.5))  # It is flat, so that it slides and does not roll.
SLACK = 1.0  # The rope's length past the stone's edge, in the creature's size.
STRETCH, DAMPING = 0.1, 0.6  # The share of its length by which the stone's weight stretches it, and its damping ratio.
STIFFEST = 0.5  # The spring's radians in one step, on the lighter of its two ends.


class Tow:
    def __init__(self, patch: LandPatch, mass: float) -> None:
        """The stone starts on the ground behind the creature."""
        rig, ground = patch.rig, patch.land.ground
        self._rig, self._space, build = rig, rig.space, rig.mover.build
        self._trunk = int(build["trunk"])
        self.size: Array = PROPORTIONS * (mass / DENSITY / PROPORTIONS.prod()) ** (1 / 3)
        heading = float(rig.mover.now["heading"])
        place = self.harness - about_z(heading)[:, 1] * (SLACK * build["size"] + self.size[1] / 2)
        place[2] = ground.height_at(place[0], place[1]) + 0.6 * self.size[2]
        self._length, self._mass = math.dist(place, self.harness), mass

        self._body = BulletRigidBodyNode("stone")
        self._body.add_shape(BulletBoxShape(LVecBase3f(*self.size / 2 / self._space.unit)))
        self._body.set_mass(mass / self._space.mass_unit)
        self._body.set_friction(FRICTION * self._space.friction_scale)
        self._body.set_deactivation_enabled(False)
        self._body.set_into_collide_mask(BitMask32.bit(BALL_GROUP))
        self._path = NodePath(self._body)
        self._path.set_pos_hpr(LVecBase3f(*self._in_space(place)), LVecBase3f(math.degrees(heading), 0, 0))
        for group in LINK_GROUPS:
            self._space.physics.set_group_collision_flag(BALL_GROUP, group, True)
        self._space.physics.attach(self._body)

    @property
    def harness(self) -> Array:
        """Where the rope is tied to the creature: the middle of its trunk."""
        return np.array(self._rig.links["pose"][self._trunk - self._rig.mover.build["first_link"], 3, :3])

    @property
    def place(self) -> Array:
        """Of the stone's middle, where the rope's other end is."""
        return np.asarray(np.array(self._path.get_pos()) * self._space.unit + self._space.origin)

    @property
    def turn(self) -> tuple[float, float, float]:
        """The stone's heading, pitch and roll, in degrees."""
        heading, pitch, roll = self._path.get_hpr()
        return heading, pitch, roll

    def pull(self, seconds: float) -> None:
        """Give both ends the rope's impulse over this time."""
        mover, line = self._rig.mover, self.place - self.harness
        if (stretch := (apart := length(line)) - self._length) <= 0:
            return
        lighter = min(self._mass, float(self._rig.links["mass"][self._trunk - mover.build["first_link"]]))
        stiffness = min(self._mass * EARTH_GRAVITY / (STRETCH * self._length), lighter * (STIFFEST / seconds) ** 2)
        parting = (np.array(self._body.get_linear_velocity()) * self._space.unit - mover.now["velocity"]) @ line / apart
        tension = max(stiffness * stretch + 2 * DAMPING * math.sqrt(stiffness * lighter) * parting, 0.0)
        impulse = line / apart * tension * seconds
        self._rig.tug(self._trunk, impulse, np.zeros(3))
        self._body.apply_central_impulse(LVecBase3f(*-impulse / (self._space.mass_unit * self._space.unit)))

    def _in_space(self, place: Array) -> Array:
        return np.asarray((place - self._space.origin) / self._space.unit)
