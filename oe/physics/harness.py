"""The assist: a balancing harness. It is a capped, level torque on the trunk, and never a force."""

import math

import numpy as np

from oe.control.mover import Movers
from oe.core.arrays import Table
from oe.geometry.frames import length, vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig

STRENGTH = 0.3  # of M g h
STIFFNESS = 3.0  # It reaches its full strength at a lean of 1/3 radian.


class Harness:
    def __init__(self, movers: Movers, links: Table, rigs: list[BulletRig], step: float) -> None:
        self.on = False
        self.used = False
        self.strain = np.zeros(len(rigs))  # The share of its strength that each creature is using.
        self._movers, self._links, self._rigs, self._step = movers, links, rigs, step

    def switch(self, on: bool) -> None:
        self.on = on
        self.strain[:] = 0

    def apply(self) -> None:
        if not self.on:
            return
        self.used = True
        for entity, (mover, rig) in enumerate(zip(self._movers.each(), self._rigs, strict=True)):
            most = STRENGTH * mover.build["mass"] * EARTH_GRAVITY * mover.build["hip_height"]
            x, y, z = mover.now["up"]
            lean = vec(y, -x, 0) * math.atan2(math.hypot(x, y), z) / max(math.hypot(x, y), 1e-9)
            # Damping that the trunk's own inertia can take in one step without ringing.
            tempo = math.sqrt(EARTH_GRAVITY / mover.build["hip_height"])
            damping = min(most / tempo, 0.5 * self._links["inertia"][mover.build["trunk"]].min() / self._step)
            torque = STIFFNESS * most * lean - damping * rig.trunk_spin() * (1, 1, 0)
            self.strain[entity] = min(length(torque) / most, 1)
            rig.twist_trunk(torque * most / max(length(torque), most) * self._step)
