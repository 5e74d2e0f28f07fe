"""The test drive's two cameras. Both stay out of the rock."""

import math
from dataclasses import replace

import numpy as np

from oe.control.components import FLYING, GRIPPING, SWIMMING, WALKING
from oe.control.mover import Mover
from oe.core.arrays import Array
from oe.geometry.frames import about_z, length, unit, vec, wrap_angle
from oe.habitat.conditions import CEILING
from oe.habitat.landscape import Landscape
from oe.render.cameras import ORBIT_RATE, Orbit

FIELD_OF_VIEW = math.radians(52)
FOLLOW_DISTANCE, ZOOM_RANGE = 1.2, (0.6, 30.0)  # in the creature's diagonals
SHOULDER = 0.75  # The camera starts this many radians round from straight behind, where legs are easier to see.
CLEARANCE = 0.15  # between the eye and rock, against its distance
UNHURRIED, FLAT_OUT = 0.35, 2.2  # Speeds on foot between which the camera's haste goes from 0 to 1, in sqrt(g size).
# At full haste: how far it drops back, against its distance; the radians by which its view widens; how much it swings
# round behind the creature; and how far ahead it looks, in the creature's diagonals.
DROP_BACK, WIDENING, SWING_BEHIND, LOOK_AHEAD = 0.3, math.radians(14), 0.75, 0.15
# It turns at the first, in sqrt(g / size), and at full haste leads by this many times its lag.
TURNING, LEAD = 0.7, 1.5


class FollowCamera:
    """Follows a creature, turning with its heading and keeping the angle that the player has dragged to."""

    def __init__(self, size: float, mover: Mover) -> None:
        self._size = size
        self._heading = float(mover.now["heading"])
        self._velocity = mover.now["velocity"].copy()
        self._pitch, self.haste = 0.0, 0.0
        self._floor: float | None = None  # The height of the ground under a creature on foot, a frame ago.
        self._leash = 0.0  # How far it may lag.
        centre, yaw = mover.now["centre"].copy(), self._heading + SHOULDER
        self.orbit = Orbit(centre, FOLLOW_DISTANCE * size, yaw, math.radians(-9), FIELD_OF_VIEW)

    def wait(self, centre: Array) -> None:
        """Stay put for now, and catch up smoothly afterwards."""
        self._leash = length(centre - self.orbit.target)

    def follow(self, mover: Mover, centre: Array, seconds: float) -> None:
        orbit, tempo = self.orbit, math.sqrt(9.81 / self._size)
        self._velocity += (self._travel(mover, seconds) - self._velocity) * (1 - math.exp(-seconds * tempo))
        speed = length(self._velocity[:2]) / (tempo * self._size) * (mover.status["mode"] == WALKING)
        haste = min(max((speed - UNHURRIED) / (FLAT_OUT - UNHURRIED), 0), 1)
        self.haste += (haste - self.haste) * (1 - math.exp(-seconds * tempo))
        orbit.target = orbit.target + self._velocity * seconds
        # It closes more slowly in height, and in a run, to smooth out each stride.
        closing = 1 - np.exp(-seconds * tempo * vec(5, 5, 1.6) / (1 + self.haste))
        lag = (centre + vec(0, 0, 0.1 * self._size) - orbit.target) * (1 - closing)
        self._leash = max(self._leash * math.exp(-4 * seconds), 0.25 * self._size)
        orbit.target = centre + vec(0, 0, 0.1 * self._size) - lag * min(self._leash / (length(lag) + 1e-12), 1)
        easing = 1 - math.exp(-TURNING * seconds * tempo)
        if not mover.status["fallen"]:  # A fallen body's heading means nothing.
            lead = LEAD * math.sqrt(self.haste) * float(mover.walk["turn_rate"]) / (TURNING * tempo)
            turn = wrap_angle(_facing(mover) + lead - self._heading) * easing
            self._heading += turn
            orbit.yaw += turn
        # It looks down on a flyer, whose wings would otherwise be edge on.
        tip = ((-0.25 if mover.status["mode"] == FLYING else 0.0) - self._pitch) * easing / 3
        self._pitch += tip
        orbit.orbit(0, -tip / ORBIT_RATE)
        orbit.distance = min(max(orbit.distance, ZOOM_RANGE[0] * self._size), ZOOM_RANGE[1] * self._size)

    def clear_of(self, land: Landscape, water_level: float) -> Orbit:
        """The view. With haste it shows more of the way ahead, unless the player has turned it to the side or front."""
        orbit, haste, aside = self.orbit, self.haste, self.orbit.yaw - self._heading
        view = replace(
            orbit,
            target=orbit.target + about_z(self._heading)[:, 1] * LOOK_AHEAD * haste * self._size,
            distance=orbit.distance * (1 + DROP_BACK * haste),
            yaw=orbit.yaw - SWING_BEHIND * haste * math.sin(aside) * max(math.cos(aside), 0),
            fov=orbit.fov + WIDENING * haste,
        )
        return clear_of(view, self._size, land, water_level)

    def _travel(self, mover: Mover, seconds: float) -> Array:
        """The creature's velocity, but on land with the rise of the ground in place of its own bounce."""
        x, y, z = mover.now["velocity"].tolist()
        if mover.status["mode"] in (FLYING, SWIMMING, GRIPPING):
            self._floor = None
            return vec(x, y, z)
        before, self._floor = self._floor, float(mover.now["centre"][2] - mover.now["height"])
        rise = (self._floor - before) / seconds if before is not None and seconds else 0.0
        return vec(x, y, min(max(rise, -math.hypot(x, y)), math.hypot(x, y)))  # A cliff's edge is no slope.


def _facing(mover: Mover) -> float:
    """A creature's heading, or for one on a wall, the way into the wall."""
    x, y, _ = mover.now["up"].tolist()
    on_wall = mover.status["mode"] == GRIPPING and math.hypot(x, y) > 0.6
    return math.atan2(x, -y) if on_wall else float(mover.now["heading"])


def clear_of(orbit: Orbit, size: float, land: Landscape, water_level: float) -> Orbit:
    """A copy of `orbit` whose eye is clear of the ground and the water's surface, and in front of any rock."""
    view, margin = Orbit(**vars(orbit)), CLEARANCE * orbit.distance
    x, y, z = view.target
    ground = land.tops if z > land.tops.height_at(x, y) else land.ground
    view.target = vec(x, y, max(z, float(ground.height_at(x, y)) + 0.05 * size))
    for _ in range(4):
        lowest = (float(ground.height_at(*view.eye[:2])) + margin - view.target[2]) / view.distance
        if (pitch := -math.asin(min(max(lowest, -1), 0.15 if z < water_level else 0.7))) >= view.pitch:
            break
        view.pitch = pitch
    if abs(view.eye[2] - water_level) < margin / 2:
        wanted = water_level + math.copysign(margin / 2, view.eye[2] - water_level) - view.target[2]
        view.pitch = -math.asin(min(max(wanted / view.distance, -0.99), 0.99))
    view.distance *= max(land.clear_share(view.target, view.target + (view.eye - view.target) * (1 + CLEARANCE)), 0.05)
    return view


class FreeCamera:
    def __init__(self, start: Orbit) -> None:
        self.orbit = replace(start, fov=FIELD_OF_VIEW)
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
