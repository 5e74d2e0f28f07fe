"""What touch and range sensors need from Bullet: the nearest contact, and the nearest solid along a ray."""

import math

from oe.blueprint.sensor_kinds import KIND_BY_NUMBER, Stimulus
from oe.core.arrays import Table
from oe.physics.bullet_rig import BulletRig, Contact


class Feelers:
    def __init__(self, sensors: Table, rigs: list[BulletRig]) -> None:
        sensors["nearest"] = math.inf
        self._rigs = rigs
        self._touching, self._ranging = (
            [sensor for sensor in sensors if KIND_BY_NUMBER[sensor["sense"]].stimulus == stimulus]
            for stimulus in (Stimulus.CONTACT, Stimulus.RAY)
        )

    def feel(self) -> None:
        contacts: dict[int, list[Contact]] = {}
        for sensor in self._touching:
            entity, place = int(sensor["entity"]), sensor["place"]
            if entity not in contacts:
                contacts[entity] = self._rigs[entity].contacts()
            gaps = [math.dist(place, contact.place) for contact in contacts[entity]]
            # Bullet gives a few points for a whole face, so on its own link a contact stands for its plane.
            own = (contact for contact in contacts[entity] if contact.link == sensor["link"])
            gaps += [abs((place - touch.place) @ touch.normal) for touch in own if touch.normal is not None]
            sensor["nearest"] = min(gaps, default=math.inf)
        for sensor in self._ranging:
            sensor["nearest"] = self._rigs[sensor["entity"]].ray(sensor["place"], sensor["aim"], float(sensor["reach"]))
