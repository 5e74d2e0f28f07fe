"""Which feet the ground presses on, from Bullet's contacts. Read them straight after a step of the physics, since
laying the ground again drops its contacts."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from oe.body.components import LEGS
from oe.core.world import NO_ROW, World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig, Touch

LEAST_LIFT = 0.25  # A foot that was up for less than this, in sqrt(h / g), has only bounced.
MOST_FOOTFALLS = 512


class Feet:
    def __init__(self, world: World, rig: BulletRig) -> None:
        legs = world[LEGS][world.rows_of(LEGS, int(rig.mover.build["entity"]))]
        first, ends = int(rig.mover.build["first_link"]), legs[["tip_link", "foot_link"]].tolist()
        self._legs = {link - first: leg for leg, links in enumerate(ends) for link in links if link != NO_ROW}
        self.rig, self.count = rig, len(legs)

    def touches(self) -> dict[int, Touch]:
        """A point of contact for each foot that is down, by its leg's place among the creature's."""
        return {self._legs[touch.link]: touch for touch in self.rig.touches() if touch.link in self._legs}


class Footfall(NamedTuple):
    time: float
    entity: int
    place: list[float]


class FootfallLog:
    """The latest landings of every creature's feet."""

    def __init__(self, world: World, rigs: Sequence[BulletRig]) -> None:
        self._feet = [Feet(world, rig) for rig in rigs if rig.mover.build["leg_count"]]
        self._last_down: dict[tuple[int, int], float] = {}  # by entity and leg
        self._footfalls = deque[Footfall](maxlen=MOST_FOOTFALLS)

    def read(self, time: float) -> None:
        for feet in self._feet:
            build = feet.rig.mover.build
            entity, least = int(build["entity"]), LEAST_LIFT * math.sqrt(build["hip_height"] / EARTH_GRAVITY)
            for leg, touch in feet.touches().items():
                if time - self._last_down.get((entity, leg), time) > least:
                    self._footfalls.append(Footfall(time, entity, touch.place))
                self._last_down[entity, leg] = time

    def since(self, time: float) -> list[Footfall]:
        return [footfall for footfall in self._footfalls if footfall.time >= time]
