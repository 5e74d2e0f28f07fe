"""The assist: a balancing harness. It is a capped, level torque on the trunk, and never a force."""

import math
from collections import defaultdict

from oe.geometry.frames import length, vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig

STRENGTH = 0.3  # of M g h
STIFFNESS = 3.0  # It reaches its full strength at a lean of 1/3 radian.


class Harness:
    def __init__(self, rigs: list[BulletRig]) -> None:
        self.on = False
        self.used = False
        self.strain = defaultdict[int, float](float)  # By entity: the share of its strength that is in use.
        self._rigs = rigs

    def switch(self, on: bool) -> None:
        self.on = on
        self.strain.clear()

    def apply(self) -> None:
        self.used = True
        for entity, rig in enumerate(self._rigs):
            build, (x, y, z) = rig.mover.build, rig.mover.now["up"]
            most = STRENGTH * build["mass"] * EARTH_GRAVITY * build["hip_height"]
            lean = vec(y, -x, 0) * math.atan2(math.hypot(x, y), z) / max(math.hypot(x, y), 1e-9)
            # Damping that the trunk's own inertia can take in one step without ringing.
            tempo, trunk = math.sqrt(EARTH_GRAVITY / build["hip_height"]), build["trunk"] - build["first_link"]
            damping = min(most / tempo, 0.5 * rig.links["inertia"][trunk].min() / rig.step)
            torque = STIFFNESS * most * lean - damping * rig.trunk_spin() * (1, 1, 0)
            self.strain[entity] = min(length(torque) / most, 1)
            rig.twist_trunk(torque * most / max(length(torque), most) * rig.step)
