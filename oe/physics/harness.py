"""The assist: a balancing harness. It is a capped, level torque on the trunk, and never a force."""

import math

import numpy as np
from panda3d.bullet import BulletRigidBodyNode

from oe.arrays import Table
from oe.geometry.frames import length, vec

STRENGTH = 0.3  # of M g h
STIFFNESS = 3.0  # It reaches its full strength at a lean of 1/3 radian.


class Harness:
    def __init__(
        self, walkers: Table, links: Table, bodies: list[BulletRigidBodyNode], gravity: float, step: float
    ) -> None:
        self.on = False
        self.used = False
        self.strain = np.zeros(len(walkers))  # The share of its strength that each creature is using.
        self._walkers, self._links, self._bodies, self._gravity, self._step = walkers, links, bodies, gravity, step

    def switch(self, on: bool) -> None:
        self.on = on
        self.strain[:] = 0

    def apply(self) -> None:
        if not self.on:
            return
        self.used = True
        for entity, walker in enumerate(self._walkers):
            trunk = self._bodies[walker["trunk"]]
            most = STRENGTH * walker["mass"] * self._gravity * walker["hip_height"]
            x, y, z = walker["up"]
            lean = vec(y, -x, 0) * math.atan2(math.hypot(x, y), z) / max(math.hypot(x, y), 1e-9)
            # Damping that the trunk's own inertia can take in one step without ringing.
            tempo = math.sqrt(self._gravity / walker["hip_height"])
            damping = min(most / tempo, 0.5 * self._links["inertia"][walker["trunk"]].min() / self._step)
            torque = STIFFNESS * most * lean - damping * vec(*trunk.get_angular_velocity()) * (1, 1, 0)
            self.strain[entity] = min(length(torque) / most, 1)
            trunk.apply_torque_impulse(tuple(torque * most / max(length(torque), most) * self._step))
