"""The test drive's two cameras. Both stay out of the rock."""

import math

import numpy as np

from oe.control.components import FLYING, SWIMMING
from oe.control.mover import Mover
from oe.core.arrays import Array
from oe.geometry.frames import length, unit, vec, wrap_angle
from oe.habitat.conditions import CEILING
from oe.habitat.landscape import Landscape
from oe.render.cameras import ORBIT_RATE, Orbit

FIELD_OF_VIEW = math.radians(52)
FOLLOW_DISTANCE, ZOOM_RANGE = 1.2, (0.6, 30.0)  # in the creature's diagonals
SHOULDER = 0.75  # The camera starts this many radians round from straight behind, where legs are easier to see.
CLEARANCE = 0.15  # between the eye and rock, against its distance


class FollowCamera:
    """Follows a creature, turning with its heading and keeping the angle that the player has dragged to."""

    def __init__(self, size: float, mover: Mover) -> None:
        self._size = size
        self._heading = float(mover.now["heading"])
        self._velocity = mover.now["velocity"].copy()
        self._pitch = 0.0
        self._leash = 0.0  # How far it may lag.
        centre, yaw = mover.now["centre"].copy(), self._heading + SHOULDER
        self.orbit = Orbit(centre, FOLLOW_DISTANCE * size, yaw, math.radians(-9), FIELD_OF_VIEW)

    def wait(self, centre: Array) -> None:
        """Stay put for now, and catch up smoothly afterwards."""
        self._leash = length(centre - self.orbit.target)

    def follow(self, mover: Mover, centre: Array, seconds: float) -> None:
        orbit, tempo, free = self.orbit, math.sqrt(9.81 / self._size), mover.status["mode"] in (FLYING, SWIMMING)
        self._velocity += (mover.now["velocity"] * (1, 1, free) - self._velocity) * (1 - math.exp(-seconds * tempo))
        orbit.target = orbit.target + self._velocity * seconds
        closing = 1 - np.exp(-seconds * tempo * vec(5, 5, 1.6))  # Slower in height, to smooth out each stride.
        lag = (centre + vec(0, 0, 0.1 * self._size) - orbit.target) * (1 - closing)
        self._leash = max(self._leash * math.exp(-4 * seconds), 0.25 * self._size)
        orbit.target = centre + vec(0, 0, 0.1 * self._size) - lag * min(self._leash / (length(lag) + 1e-12), 1)
        easing = 1 - math.exp(-0.7 * seconds * tempo)
        if not mover.status["fallen"]:  # A fallen body's heading means nothing.
            turn = wrap_angle(float(mover.now["heading"]) - self._heading) * easing
            self._heading += turn
            orbit.yaw += turn
        # It looks down on a flyer, whose wings would otherwise be edge on.
        tip = ((-0.25 if mover.status["mode"] == FLYING else 0.0) - self._pitch) * easing / 3
        self._pitch += tip
        orbit.orbit(0, -tip / ORBIT_RATE)
        orbit.distance = min(max(orbit.distance, ZOOM_RANGE[0] * self._size), ZOOM_RANGE[1] * self._size)

    def clear_of(self, land: Landscape, water_level: float) -> Orbit:
        return clear_of(self.orbit, self._size, land, water_level)


def clear_of(orbit: Orbit, size: float, land: Landscape, water_level: float) -> Orbit:
    """A copy of `orbit` whose eye is clear of the ground and the water's surface, and in front of any rock."""
    view, margin = Orbit(**vars(orbit)), CLEARANCE * orbit.distance
    x, y, z = view.target
    ground = land.tops if z > land.tops.height_at(x, y) else land.ground
    view.target = vec(x, y, max(z, float(ground.height_at(x, y)) + 0.05 * size))
    for _ in range(4):
        lowest = (float(ground.height_at(*view.eye[:2])) + margin - view.target[2]) / view.distance
        view.pitch = min(view.pitch, -math.asin(min(max(lowest, -1), 0.15 if z < water_level else 0.7)))
    if abs(view.eye[2] - water_level) < margin / 2:
        wanted = water_level + math.copysign(margin / 2, view.eye[2] - water_level) - view.target[2]
        view.pitch = -math.asin(min(max(wanted / view.distance, -0.99), 0.99))
    view.distance *= max(land.clear_share(view.target, view.target + (view.eye - view.target) * (1 + CLEARANCE)), 0.05)
    return view


class FreeCamera:
    def __init__(self, start: Orbit) -> None:
        self.orbit = Orbit(**vars(start))
        self.speed = 2.0 * start.distance  # metres a second

    def turn(self, right: float, down: float) -> None:
        eye = self.orbit.eye
        self.orbit.orbit(right / 2, down / 2)
        self.orbit.target = self.orbit.target + eye - self.orbit.eye

    def fly(self, right: float, ahead: float, up: float, land: Landscape, seconds: float) -> None:
        """Move the camera. It stops at rock, and slides over the ground."""
        orbit, edge, margin = self.orbit, land.ground.half_width, CLEARANCE * self.orbit.distance
        x, y, z = orbit.eye + (orbit.frame @ vec(right, ahead, 0) + vec(0, 0, up)) * self.speed * seconds
        x, y = min(max(x, -edge), edge), min(max(y, -edge), edge)
        move = vec(x, y, min(max(z, float(land.ground.height_at(x, y)) + margin), CEILING)) - orbit.eye
        if move.any() and land.clear_share(orbit.eye, orbit.eye + move + unit(move) * margin / 2) == 1:
            orbit.target = orbit.target + move
