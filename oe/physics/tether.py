"""The player's hand in the crater: a springy line to one point of a creature. It is drawn whenever it pulls."""

import math
from typing import NamedTuple

from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import length
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig

STRONGEST = 2.5  # times the creature's weight on Earth
STRETCH = 0.15  # of its size, at which the line carries that weight once
TAUT = 0.02  # of its size. The damping fades in over this much stretch.
STIFFEST, DAMPING = 0.6, 1.2  # The spring's radians in one step, on the held link alone, and twice its damping ratio.


class Hold(NamedTuple):
    link: int
    arm: Array  # from the link's centre, at rest
    slack: float = 0.0  # The length of hair or cloth between there and the hand.


class Tether:
    def __init__(self, world: World, rigs: list[BulletRig]) -> None:
        self._world, self._rigs = world, rigs
        self.hold: Hold | None = None
        self.target: Array | None = None
        self.strain = 0.0  # The share of its strength that it is using.

    @property
    def entity(self) -> int | None:
        return int(self._world[LINKS]["entity"][self.hold.link]) if self.hold else None

    def anchor(self, hold: Hold) -> Array:
        pose = self._world[LINKS]["pose"][hold.link]
        point: Array = pose[3, :3] + hold.arm @ pose[:3, :3]
        return point

    def apply(self) -> None:
        if self.hold is None or self.target is None or (entity := self.entity) is None:
            return
        rig = self._rigs[entity]
        mover, anchor, link = rig.mover, self.anchor(self.hold), self._world[LINKS][self.hold.link]
        away = length(line := self.target - anchor) + 1e-12
        # No stiffer than the one link can bear in a step, before its joints have shared the load out.
        stable = STIFFEST / rig.step * math.sqrt(link["mass"] / mover.build["mass"])
        rate = min(math.sqrt(EARTH_GRAVITY / (STRETCH * mover.build["size"])), stable)
        taut = min(max(away - self.hold.slack, 0) / (TAUT * mover.build["size"]), 1)
        pull = rate**2 * line * max(1 - self.hold.slack / away, 0) - DAMPING * rate * taut * mover.now["velocity"]
        self.strain = min(length(pull) / (STRONGEST * EARTH_GRAVITY), 1)
        force = mover.build["mass"] * pull * min(STRONGEST * EARTH_GRAVITY / (length(pull) + 1e-12), 1)
        rig.tug(self.hold.link, force * rig.step, anchor - link["pose"][3, :3])
