"""A camera that the player moves over the ground, and the point of the ground under the mouse."""

import numpy as np
from imgui_bundle import imgui

from oe.core.arrays import Array
from oe.geometry.frames import about_z, vec
from oe.geometry.heightfield import Heightfield
from oe.render.cameras import Orbit
from oe.sim import Keys

MOVING = "<Forward> <Turn left> <Back> <Turn right>: move"
FARTHEST = 40.0  # The pointer reaches this many times as far as the camera is.


def orbit_by_mouse(orbit: Orbit, nearest: float, farthest: float) -> None:
    """Orbit with the right or middle button, and zoom with the wheel."""
    io = imgui.get_io()
    if not io.want_capture_mouse:
        orbit.orbit(*(io.mouse_delta * (imgui.is_mouse_down(1) or imgui.is_mouse_down(2))))
        orbit.zoom(io.mouse_wheel)
    orbit.distance = min(max(orbit.distance, nearest), farthest)


def move_by_keys(orbit: Orbit, ground: Heightfield, height: float, keys: Keys, seconds: float) -> bool:
    """Move the camera's target with the keys, `height` above the ground. Returns whether it moved."""
    edge = ground.half_width
    move = about_z(orbit.yaw) @ vec(-keys.turn, keys.forward, 0) * seconds * (orbit.distance + min(3, 10 * height))
    x, y, _ = np.clip(orbit.target + move, -edge, edge)
    orbit.target = vec(x, y, float(ground.height_at(x, y)) + height)
    return bool(move.any())


def pointed_ground(camera: Orbit, ground: Heightfield) -> Array | None:
    io = imgui.get_io()
    if io.want_capture_mouse or not imgui.is_mouse_pos_valid():
        return None
    points = camera.eye + np.outer(np.geomspace(0.05, FARTHEST, 400) * camera.distance, camera.ray(*io.mouse_pos))
    heights = points[:, 2] - ground.height_at(points[:, 0], points[:, 1])
    if not (k := int((heights < 0).argmax())) or np.abs(points[k, :2]).max() > ground.half_width:
        return None
    point: Array = points[k] + (points[k - 1] - points[k]) * heights[k] / (heights[k] - heights[k - 1])
    return point
