"""A badge over a place in the crater. If the place is out of view, the badge waits at the edge and points to it."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.core.arrays import Array
from oe.render.cameras import Orbit
from oe.ui import theme
from oe.ui.widgets import Ui

RADIUS, LIFT = 13.0, 34.0  # points
INNER = (0.52, 0.66)  # The share of the screen's width and height that badges keep within, clear of the panels.


def draw_waymark(ui: Ui, camera: Orbit, place: Array, icon: str, tint: theme.Tint, away: float) -> None:
    """`away` is the distance to write under it, in metres."""
    middle, draw = np.array(ui.screen.middle), imgui.get_background_draw_list()
    right, ahead, _ = ((place - camera.eye) @ camera.frame).tolist()
    offset = camera.project(place) - middle - (0, LIFT) if ahead > 0 else 1e9 * np.array((right, 1e-6 - ahead))
    beyond = float(np.abs(offset / (middle * INNER)).max())
    at = middle + offset / max(beyond, 1)
    way = offset / np.hypot(*offset) if beyond > 1 else np.array((0.0, 1.0))
    across = np.array((way[1], -way[0])) * 7
    tip, left, other = (ImVec2(*(at + way * length + side)) for length, side in ((22, 0), (9, across), (9, -across)))
    draw.add_triangle_filled(tip, left, other, theme.packed(tint))
    draw.add_circle_filled(ImVec2(*at), RADIUS, theme.packed(tint))
    draw.add_text(ImVec2(*at) - imgui.calc_text_size(icon) / 2, theme.packed(theme.INK), icon)
    text = ui.quantity(float(round(away) if away > 3 else round(away, 1)), "m")
    corner = ImVec2(*at) - ImVec2(imgui.calc_text_size(text).x / 2, 32 if way[1] > 0 else -16)
    for shift, ink in ((1, theme.INK), (0, theme.TEXT)):  # Its shadow first.
        draw.add_text(corner + ImVec2(shift, shift), theme.packed(ink), text)
