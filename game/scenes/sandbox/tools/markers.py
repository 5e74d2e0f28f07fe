"""What is drawn over the world: a ring on the ground, and badges over animals."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.ecosystem.components import BURNT, CULLED
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.camera import SandboxCamera
from oe.core.arrays import Array
from oe.geometry.heightfield import Heightfield
from oe.render.cameras import Orbit
from oe.ui import theme

PROTECTED, IRRADIATED = (0.5, 0.8, 1.0), (0.75, 1.0, 0.3)
FALLING = 1.0  # The seconds of play for which one that is killed is marked. While time is stopped, it stays standing.
MOST_BADGES, MOST_DOTS, BADGE = 60, 600, 8  # Beyond the nearest few, a badge is a dot. The last is its radius.


def draw_ring(camera: Orbit, ground: Heightfield, centre: Array, radius: float, tint: theme.Tint) -> None:
    turns, draw = np.linspace(0, 2 * np.pi, 73), imgui.get_background_draw_list()
    x, y = centre[:2, None] + radius * np.array([np.cos(turns), np.sin(turns)])
    points = np.column_stack([x, y, ground.height_at(x, y)])
    ahead = (points - camera.eye) @ camera.frame[:, 1] > 0.05 * camera.distance
    for arc in np.split(np.arange(len(points)), np.flatnonzero(np.diff(ahead)) + 1):
        if ahead[arc[0]]:
            pixels = camera.project(points[arc]).tolist()
            draw.add_polyline(pixels, theme.packed(theme.INK, 0.35), 5, 0)
            draw.add_polyline(pixels, theme.packed(tint), 2.5, 0)


def draw_badges(camera: Orbit, points: Array, icon: str, tint: theme.Tint, shift: float = 0.0) -> None:
    """A small icon over each of some points that is in view, `shift` badges to the right."""
    pixels, draw = camera.project(points), imgui.get_background_draw_list()
    seen = np.flatnonzero(((pixels > 0) & (pixels < camera.size)).all(1))
    seen = seen[np.linalg.norm(points[seen] - camera.eye, axis=1).argsort()[:MOST_DOTS]]
    colour, ink = theme.packed(tint), theme.packed(theme.INK, 0.8)
    imgui.push_font(None, theme.SMALL_SIZE - 1)
    half = imgui.calc_text_size(icon) / 2
    for rank, (x, y) in reversed(list(enumerate(pixels[seen].tolist()))):
        if rank < MOST_BADGES:
            middle = ImVec2(x + 2 * BADGE * shift, y - BADGE - 2)
            draw.add_circle_filled(middle, BADGE, ink)
            draw.add_text(middle - half, colour, icon)
        else:
            draw.add_circle_filled((x + 5 * shift, y - 3), 2.5, colour)
    imgui.pop_font()


def mark_treated(sandbox: Sandbox, view: SandboxCamera) -> None:
    """Put a badge on each animal that is protected or irradiated, or that the player has only just killed."""
    animals = sandbox.animals
    alive, just_dead = animals["death"] == 0, animals["died"] > sandbox.time - FALLING
    for marked, icon, tint, shift in (
        (alive & animals["protected"], icons.ICON_FA_SHIELD_HALVED, PROTECTED, -1.0),
        (alive & animals["irradiated"], icons.ICON_FA_RADIATION, IRRADIATED, 1.0),
        (just_dead & np.isin(animals["death"], (CULLED, BURNT)), icons.ICON_FA_SKULL, theme.TEXT, 0.0),
    ):
        if len(rows := np.flatnonzero(marked)):
            draw_badges(view.camera, view.tops(rows), icon, tint, shift)
