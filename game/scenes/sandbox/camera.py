"""Where the player is looking: roving over the world, or following the animal that they have picked."""

import math

import numpy as np
from imgui_bundle import imgui

from game.ecosystem.sandbox import Sandbox
from game.scenes.cameras import FIELD_OF_VIEW, clear_of
from game.scenes.ground_camera import move_by_keys, orbit_by_mouse
from game.scenes.sandbox.animal_renderer import interpolated
from oe.core.arrays import Array, Table
from oe.geometry.frames import vec, wrap_angle
from oe.render.cameras import Orbit
from oe.sim import Keys
from oe.ui import theme

PICKING = 12.0  # The least radius in pixels that a click can hit.
FARTHEST, FOLLOWING = 420.0, 3.0  # The camera's distance: at most, in metres, and as it follows, in body sizes.


class SandboxCamera:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self.chosen, self.following, self._places = sandbox, 0, False, np.zeros((0, 3))
        living, place = sandbox.living, sandbox.crater.places["Meadow"]
        self.size = float(np.median(living["size"])) if len(living) else 2.0  # of what it is looking at
        self.orbit = self.camera = Orbit(vec(place.x, place.y, 0), 8 * self.size, place.heading, -0.4, FIELD_OF_VIEW)
        self._depth = 0.0  # How far under water the camera's target is.
        if len(living):
            self.go_to(living["place"][np.linalg.norm(living["place"][:, :2] - place[:2], axis=1).argmin()])

    @property
    def animal(self) -> Table | None:
        row = self._sandbox.row_of(self.chosen)
        return None if row is None else self._sandbox.animals[row]

    def go_to(self, place: Array) -> None:
        self.orbit.target, self.following = place.copy(), False
        self._depth = max(self._sandbox.setup.conditions.water_level - place[2], 0)

    def survey(self, place: Array, distance: float) -> None:
        """Look down on a place on the ground or in the water, given by its x and y, from this far away."""
        floor = float(self._sandbox.crater.land.ground.height_at(place[0], place[1]))
        self.go_to(vec(place[0], place[1], max(floor, self._sandbox.setup.conditions.water_level - self.size)))
        self.orbit.distance, self.orbit.pitch = distance, min(self.orbit.pitch, -0.4)

    def choose(self, animal: int, follow: bool = False) -> None:
        self._sandbox.animals["driven"], self.chosen, self.following = False, animal, False
        if follow and (own := self.animal) is not None:
            self.following, self.size = True, float(own["size"])
            self.orbit.distance = FOLLOWING * self.size

    def pointed(self) -> int:
        """The id of the animal under the pointer, or 0."""
        if imgui.get_io().want_capture_mouse or not imgui.is_mouse_pos_valid() or not len(self._places):
            return 0
        offsets = self.camera.project(self._places) - tuple(imgui.get_mouse_pos())
        misses = np.linalg.norm(offsets, axis=1) / self._radii()
        return int(self._sandbox.animals["id"][misses.argmin()]) if misses.min() < 1 else 0

    def frame(self, share: float, keys: Keys, seconds: float, screen: tuple[float, float]) -> None:
        sandbox, orbit, animal = self._sandbox, self.orbit, self.animal
        level = sandbox.setup.conditions.water_level
        (self._places, headings), ground = interpolated(sandbox, share), sandbox.crater.land.ground
        driving, before = animal is not None and bool(animal["driven"]), orbit.target
        orbit_by_mouse(orbit, 0.8 * self.size, FARTHEST)
        self.following &= animal is not None and (
            driving or not move_by_keys(Orbit(**vars(orbit)), ground, self.size, keys, seconds)
        )
        if self.following and (row := sandbox.row_of(self.chosen)) is not None:
            lag = (before - self._places[row]) * math.exp(-12 * seconds)
            orbit.target = self._places[row] + lag * min(0.3 * orbit.distance / (np.linalg.norm(lag) + 1e-9), 1)
            if driving and not imgui.is_mouse_down(1):
                orbit.yaw += wrap_angle(headings[row] - orbit.yaw) * (1 - math.exp(-1.2 * seconds))
            self._depth = max(level - orbit.target[2], 0)
        else:
            move_by_keys(orbit, ground, 0.4 * self.size, keys, seconds)
            orbit.target[2] = max(orbit.target[2], level - self._depth)
        orbit.size, seen = screen, max(self.size, orbit.distance / 12)
        close = orbit.distance < 6 * self.size
        self.camera = clear_of(orbit, seen, sandbox.crater.land, level) if close else self._distant_view()

    def tops(self, rows: Array) -> Array:
        """The points just over the animals in these rows."""
        animals, rows = self._sandbox.animals, rows[rows < len(self._places)]
        heights = 0.9 * animals["stand_height"][rows] + 0.12 * animals["size"][rows]
        return np.asarray(self._places[rows] + np.outer(heights, (0, 0, 1)))

    def mark(self, animal: int, strength: float) -> None:
        """Draw a pointer over an animal, by its id."""
        if (row := self._sandbox.row_of(animal)) is not None and row < len(self._places):
            x, y = self.camera.project(self.tops(np.array([row]))[0]).tolist()
            corners = (x - 7, y - 17), (x + 7, y - 17), (x, y - 6)
            draw = imgui.get_background_draw_list()
            draw.add_triangle_filled(*corners, theme.packed(theme.ACCENT, strength))
            draw.add_triangle(*corners, theme.packed(theme.INK, strength), 2)

    def _distant_view(self) -> Orbit:
        """The view from far off, which rises over the ground rather than being drawn in by trees."""
        view, ground = Orbit(**vars(self.orbit)), self._sandbox.crater.land.tops
        for _ in range(4):
            lowest = (float(ground.height_at(*view.eye[:2])) + 0.1 * view.distance - view.target[2]) / view.distance
            view.pitch = min(view.pitch, -math.asin(min(max(lowest, -1), 0.95)))
        return view

    def _radii(self) -> Array:
        depths = (self._places - self.camera.eye) @ self.camera.frame[:, 1]
        sizes = self._sandbox.animals["size"][: len(depths)] * self.camera.focal_length / np.maximum(depths, 1e-3)
        return np.where(depths > 0, np.maximum(0.4 * sizes, PICKING), 1e-9)
