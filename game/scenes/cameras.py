"""The test drive's two cameras. Both stay above the ground."""

import math

import numpy as np

from oe.arrays import Array
from oe.geometry.frames import vec, wrap_angle
from oe.geometry.heightfield import Heightfield
from oe.view.cameras import Orbit

FIELD_OF_VIEW = math.radians(52)
FOLLOW_DISTANCE, ZOOM_RANGE = 1.2, (0.6, 30.0)  # in the creature's diagonals
SHOULDER = 0.75  # The camera starts this many radians round from straight behind, where legs are easier to see.
CEILING = 900.0  # metres


class FollowCamera:
    """It trails the creature's heading, keeping whatever angle to it the player has dragged to."""

    def __init__(self, size: float, centre: Array, heading: float) -> None:
        self._size, self._heading = size, heading
        self.orbit = Orbit(centre.copy(), FOLLOW_DISTANCE * size, heading + SHOULDER, math.radians(-9), FIELD_OF_VIEW)

    def follow(self, centre: Array, heading: float | None, seconds: float) -> None:
        """`heading` is None while the creature is down, when it means nothing."""
        orbit, tempo = self.orbit, math.sqrt(9.81 / self._size)
        closing = 1 - np.exp(-seconds * tempo * vec(5, 5, 1.6))  # Slower in height, to smooth out each stride.
        orbit.target = orbit.target + (centre + vec(0, 0, 0.1 * self._size) - orbit.target) * closing
        if heading is not None:
            turn = wrap_angle(heading - self._heading) * (1 - math.exp(-0.7 * seconds * tempo))
            self._heading += turn
            orbit.yaw += turn
        orbit.distance = min(max(orbit.distance, ZOOM_RANGE[0] * self._size), ZOOM_RANGE[1] * self._size)

    def clear_of(self, ground: Heightfield) -> Orbit:
        """The view, tipped down just enough to keep the eye out of the ground."""
        view = Orbit(**vars(self.orbit))
        for _ in range(4):
            x, y, _ = view.eye
            lowest = (float(ground.height_at(x, y)) + 0.15 * self._size - view.target[2]) / view.distance
            view.pitch = min(view.pitch, -math.asin(min(max(lowest, -1), 0.99)))
        return view


class FreeCamera:
    def __init__(self, start: Orbit) -> None:
        self.orbit = Orbit(**vars(start))
        self.speed = 2.0 * start.distance  # metres a second

    def turn(self, right: float, down: float) -> None:
        eye = self.orbit.eye
        self.orbit.orbit(right / 2, down / 2)
        self.orbit.target = self.orbit.target + eye - self.orbit.eye

    def fly(self, right: float, ahead: float, up: float, ground: Heightfield, seconds: float) -> None:
        orbit, edge = self.orbit, ground.half_width
        x, y, z = orbit.eye + (orbit.frame @ vec(right, ahead, 0) + vec(0, 0, up)) * self.speed * seconds
        x, y = min(max(x, -edge), edge), min(max(y, -edge), edge)
        z = min(max(z, float(ground.height_at(x, y)) + 0.15 * orbit.distance), CEILING)
        orbit.target = orbit.target + vec(x, y, z) - orbit.eye
