"""What touch and range sensors need from Bullet: the nearest contact, and the nearest solid along a ray."""

import math

from oe.arrays import Table
from oe.blueprint.parts.sensor import SENSES
from oe.physics.bullet_rig import BulletRig


class Feelers:
    def __init__(self, sensors: Table, rigs: list[BulletRig]) -> None:
        sensors["nearest"] = math.inf
        self._rigs = rigs
        self._touching, self._ranging = (
            [sensor for sensor in sensors if SENSES[sensor["sense"]] == sense] for sense in ("touch", "range")
        )

    def feel(self) -> None:
        contacts: dict[int, list[tuple[float, ...]]] = {}
        for sensor in self._touching:
            entity, place = int(sensor["entity"]), sensor["place"].tolist()
            if entity not in contacts:
                contacts[entity] = self._rigs[entity].contacts()
            sensor["nearest"] = min((math.dist(place, point) for point in contacts[entity]), default=math.inf)
        for sensor in self._ranging:
            sensor["nearest"] = self._rigs[sensor["entity"]].ray(sensor["place"], sensor["aim"], float(sensor["reach"]))
