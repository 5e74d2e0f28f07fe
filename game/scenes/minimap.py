"""A map of the crater, with the creatures on it and named places to jump to."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import Texture

from game.crater.crater import Crater, Place
from game.crater.maps import TOWARDS_SUN
from game.crater.terrain import CELL, RIM_RADIUS
from oe.core.arrays import Array
from oe.geometry.frames import smoothstep
from oe.geometry.heightfield import Heightfield
from oe.render.uploads import make_texture
from oe.ui import theme
from oe.ui.widgets import UPRIGHT, Ui

SIDE, MARGIN, BOTTOM, REACH = 168, 14, 56, RIM_RADIUS + 30  # pixels, and the metres from the middle to the edge
GRAB = 7  # pixels from a place within which the pointer is on it
LAND = {
    -60: (0.4, 0.38, 0.3),
    0.5: (0.8, 0.72, 0.52),
    2: (0.42, 0.55, 0.27),
    12: (0.36, 0.47, 0.23),
    25: (0.55, 0.42, 0.32),
}
SHALLOWS, DEEPS, LAVA = (0.3, 0.66, 0.7), (0.07, 0.2, 0.42), (0.2, 0.17, 0.17)


class Minimap:
    def __init__(self, ui: Ui, crater: Crater, has_jumps: bool = True) -> None:
        self._ui, self._places, self._texture, self._level = ui, crater.places, Texture(), math.nan
        self._has_jumps = has_jumps  # Whether a place can be picked.
        edge = round((crater.land.ground.half_width - REACH) / CELL)
        shown = (slice(edge, -edge, 2),) * 2
        self._heights, self._old_lava = crater.terrain.tops[shown], crater.terrain.lava[shown]
        self._axis = (np.arange(len(crater.terrain.tops)) * CELL - crater.land.ground.half_width)[shown[0]]
        self._lava, self._new_lava = self._old_lava, np.zeros(0)
        channels = zip(*LAND.values(), strict=True)
        self._land = np.dstack([np.interp(self._heights, list(LAND), channel) for channel in channels])
        self._shade = 0.5 + 0.7 * crater.land.tops.normals()[shown] @ TOWARDS_SUN

    def show_lava(self, cover: Array, cell: float) -> None:
        """Add the lava of eruptions: a square grid of the shares that it covers, with cells this many metres wide."""
        if not np.array_equal(cover, self._new_lava):
            places = np.meshgrid(self._axis, self._axis, indexing="ij")
            self._new_lava, self._level = cover.copy(), math.nan
            self._lava = np.maximum(self._old_lava, Heightfield(cover, cell).height_at(*places))

    def draw(
        self, markers: Array, driven: int, water_level: float, specks: Sequence[tuple[Array, theme.Tint]] = ()
    ) -> Place | None:
        """Draw the map. Markers are rows of X, Y and heading, and `specks` are crowds. Returns any place picked."""
        ui, picked = self._ui, None
        if water_level != self._level:
            self._paint(water_level)
        with ui.card("map", MARGIN, ui.screen.height - BOTTOM, (0, 1)):
            clicked, draw = imgui.invisible_button("##map", ImVec2(SIDE, SIDE)), imgui.get_window_draw_list()
            corner, hovered = imgui.get_item_rect_min(), imgui.is_item_hovered()
            picture, white = ui.backend.picture(self._texture), theme.packed((1, 1, 1))
            draw.add_image_rounded(picture, corner, corner + ImVec2(SIDE, SIDE), *UPRIGHT, white, 6)

            def on_map(x: float, y: float) -> ImVec2:
                return corner + ImVec2(*(SIDE / 2 * (1 + np.clip((x / REACH, -y / REACH), -0.96, 0.96))).tolist())

            for places, tint in specks:
                for x, y in (SIDE / 2 * (1 + places[:, :2] / (REACH, -REACH)) + tuple(corner)).tolist():
                    draw.add_rect_filled((x - 0.8, y - 0.8), (x + 0.8, y + 0.8), theme.packed(tint))
            dots = {name: on_map(place.x, place.y) for name, place in self._places.items()}
            gaps = {name: math.dist(dot, imgui.get_mouse_pos()) for name, dot in dots.items()}
            nearest = min(gaps, key=lambda name: gaps[name])
            pointed = nearest if hovered and gaps[nearest] < GRAB else None
            east, south = ((np.array(tuple(imgui.get_mouse_pos() - corner)) * 2 / SIDE - 1) * REACH).clip(-REACH, REACH)
            jump = (
                f"Go to {pointed}"
                if pointed
                else f"Click a dot to go there. Here x is {east:.0f} and y is {-south:.0f}"
            )
            ui.name_last("map", jump if self._has_jumps else pointed or "")
            for name, dot in dots.items():
                draw.add_circle_filled(dot, 3.2 + (name == pointed), theme.packed(theme.INK))
                tint = theme.ACCENT if name == pointed else theme.TEXT
                draw.add_circle_filled(dot, 2.2 + (name == pointed), theme.packed(tint))
            for entity, (x, y, turn) in enumerate(markers.tolist()):
                at = on_map(x, y)
                nose, left, right = [
                    at + ImVec2(-math.sin(turn + off), -math.cos(turn + off)) * size
                    for off, size in ((0, 8), (2.5, 6), (-2.5, 6))
                ]
                tint = theme.ACCENT if entity == driven else theme.QUIET
                draw.add_triangle_filled(nose, left, right, theme.packed(tint))
                draw.add_triangle(nose, left, right, theme.packed(theme.INK))
            picked = pointed if clicked else None
            label = f"{icons.ICON_FA_LOCATION_DOT}  Go to"
            if self._has_jumps and ui.begin_combo(
                "Go to", label, "Jump to a named place", SIDE, imgui.ComboFlags_.height_largest
            ):
                for name in self._places:
                    picked = name if imgui.selectable(name, False)[0] else picked
                    ui.name_last(name)
                imgui.end_combo()
        return self._places[picked] if picked else None

    def _paint(self, level: float) -> None:
        self._level, depth = level, level - self._heights[..., None]
        water: Array = SHALLOWS + (np.array(DEEPS) - SHALLOWS) * (1 - np.exp(-np.maximum(depth, 0) / 25))
        land = (self._land + (LAVA - self._land) * self._lava[..., None]) * self._shade[..., None]
        colours = land + (water - land) * smoothstep(-0.3, 0.6, depth) * 0.85
        pixels = np.dstack([np.clip(colours, 0, 1), np.ones_like(self._heights)]).transpose(1, 0, 2)
        make_texture((255 * pixels).astype(np.uint8), into=self._texture)
