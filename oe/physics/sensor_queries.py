"""What touch and range sensors need from Bullet: the nearest contact, and the nearest solid along a ray."""

import math
from functools import cache

from oe.blueprint.sensor_kinds import KIND_BY_NUMBER, Stimulus
from oe.core.arrays import Table
from oe.physics.bullet_rig import BulletRig
from oe.physics.terrain import Terrain


class SensorQueries:
    def __init__(self, sensors: Table, rigs: list[BulletRig], terrain: Terrain) -> None:
        sensors["nearest"] = math.inf
        self._rigs, self._terrain = rigs, terrain
        self._touching = [s for s in sensors if KIND_BY_NUMBER[s["sense"]].stimulus == Stimulus.CONTACT]
        self._ranging = [s for s in sensors if KIND_BY_NUMBER[s["sense"]].stimulus == Stimulus.RAY]

    def run(self) -> None:
        touches = cache(BulletRig.touches)
        for sensor in self._touching:
            rig, place = self._rigs[sensor["entity"]], sensor["place"]
            gaps = [math.dist(place, touch.place) for touch in touches(rig)]
            # Bullet gives a few points for a whole face, so on its own link a contact stands for its plane.
            own = (touch for touch in touches(rig) if touch.link == sensor["link"] - rig.mover.build["first_link"])
            gaps += [abs((place - touch.place) @ touch.normal) for touch in own if touch.other.name != "ball"]
            sensor["nearest"] = min(gaps, default=math.inf)
        for sensor in self._ranging:
            reach = float(sensor["reach"])
            sensor["nearest"] = self._terrain.ray(sensor["entity"], sensor["place"], sensor["aim"], reach)
