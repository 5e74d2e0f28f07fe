"""An orbiting camera, and projection to and from the screen. It is plain numpy, so tools need no window."""

import math
from dataclasses import dataclass, field

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import about_x, about_z, unit, vec

STEEPEST = math.radians(89)
NEAREST, FARTHEST = 1e-3, 5e3  # metres
ORBIT_RATE = 0.008  # radians a pixel
ZOOM_STEP = 1.15  # for each notch of the wheel


@dataclass
class Orbit:
    """A camera that looks at `target` from `distance` away. Pixels count from the view's top left corner."""

    target: Array = field(default_factory=lambda: vec(0, 0, 0))
    distance: float = 4.0
    yaw: float = math.radians(118)  # The direction of view, anticlockwise from +Y.
    pitch: float = math.radians(-12)  # Negative looks down.
    fov: float = math.radians(30)  # from top to bottom
    size: tuple[float, float] = (1280, 720)

    @staticmethod
    def three_quarter_view(points: Array, size: tuple[float, float]) -> "Orbit":
        """A view of these points: from the side, but more from the front if they are wide, and above if flat."""
        width, length, height = np.ptp(points, axis=0)
        pitch = math.radians(-38 if width > 1.5 * height else -12)
        return Orbit(size=size, yaw=math.radians(148 if width > 1.3 * length else 118), pitch=pitch)

    @property
    def frame(self) -> Array:
        """Columns: right, ahead, up."""
        frame: Array = about_z(self.yaw) @ about_x(self.pitch)
        return frame

    @property
    def eye(self) -> Array:
        eye: Array = self.target - self.frame[:, 1] * self.distance
        return eye

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return self.size[1] / 2 / math.tan(self.fov / 2)

    def project(self, points: Array) -> Array:
        """(..., 2) pixels. A point behind the eye lands far off the screen."""
        local = (points - self.eye) @ self.frame
        depth = np.maximum(local[..., 1:2], 1e-6 * self.distance)
        pixels: Array = np.array(self.size) / 2 + local[..., ::2] * (1, -1) * self.focal_length / depth
        return pixels

    def ray(self, x: float, y: float) -> Array:
        """The direction from the eye through a pixel."""
        return unit(self.frame @ vec(x - self.size[0] / 2, self.focal_length, self.size[1] / 2 - y))

    def pixel_size(self, point: Array) -> float:
        """How many metres a pixel covers at a point."""
        return abs(float((point - self.eye) @ self.frame[:, 1])) / self.focal_length

    def orbit(self, right: float, down: float) -> None:
        self.yaw -= right * ORBIT_RATE
        self.pitch = min(max(self.pitch - down * ORBIT_RATE, -STEEPEST), STEEPEST)

    def pan(self, right: float, down: float) -> None:
        self.target = self.target + self.frame @ vec(-right, 0, down) * self.pixel_size(self.target)

    def zoom(self, notches: float) -> None:
        self.distance = min(max(self.distance * ZOOM_STEP**-notches, NEAREST), FARTHEST)

    def fit(self, points: Array, fill: float = 0.8) -> None:
        """Keep the direction, and move so that the points span at most `fill` of the view."""
        local = points @ self.frame
        slopes = np.array(self.size) / 2 / self.focal_length * fill
        reach = local[:, 1:2] * slopes
        upper, lower = (local[:, ::2] - reach).max(0), (local[:, ::2] + reach).min(0)
        x, z = (upper + lower) / 2
        middle = (local[:, 1].max() + local[:, 1].min()) / 2
        self.target = self.frame @ vec(x, middle, z)
        self.distance = max(float(((upper - lower) / 2 / slopes).max() + middle), NEAREST)
