"""Small line charts, drawn straight into a panel."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.core.arrays import Array
from oe.ui import theme
from oe.ui.widgets import Box

WANTED, ACTUAL, TORQUE = theme.ACCENT, (0.92, 0.95, 1.0), theme.AXIS_TINTS[2]


class Chart:
    def __init__(self, box: Box, across: Sequence[float], up: Sequence[float]) -> None:
        self.box, self._draw = box, imgui.get_window_draw_list()
        self._low, self._span = np.array((across[0], up[0])), np.maximum((across[1] - across[0], up[1] - up[0]), 1e-30)
        self._draw.add_rect_filled(*box.corners, theme.packed(theme.INK), 4)

    def pixels(self, points: Array) -> Array:
        shares = ((points - self._low) / self._span).clip(0, 1)
        pixels: Array = (self.box.x, self.box.y + self.box.height - 4) + shares * (self.box.width, 8 - self.box.height)
        return pixels

    def value_at(self, pixel: ImVec2) -> tuple[float, float]:
        across = (pixel.x - self.box.x) / self.box.width
        up = (self.box.y + self.box.height - 4 - pixel.y) / (self.box.height - 8)
        x, y = (self._low + self._span * (across, up)).tolist()
        return x, y

    def line(
        self,
        xs: Array | Sequence[float],
        ys: Array | Sequence[float],
        tint: theme.Tint,
        alpha: float = 1.0,
        width: float = 1.5,
    ) -> None:
        if len(xs) > 1:
            points = self.pixels(np.column_stack([xs, ys])).tolist()
            self._draw.add_polyline(points, theme.packed(tint, alpha), width, 0)

    def level(self, y: float, tint: theme.Tint = theme.HOVERED, alpha: float = 1.0) -> None:
        self.line((self._low[0], self._low[0] + self._span[0]), (y, y), tint, alpha, 1)

    def caption(self, text: str, tint: theme.Tint = theme.QUIET, right: bool = False, bottom: bool = False) -> None:
        imgui.push_font(None, theme.SMALL_SIZE - 1)
        size, box = imgui.calc_text_size(text), self.box
        at = ImVec2(box.x + 4 + right * (box.width - size.x - 8), box.y + 2 + bottom * (box.height - size.y - 4))
        self._draw.add_rect_filled(at, at + size, theme.packed(theme.INK, 0.7))
        self._draw.add_text(at, theme.packed(tint), text)
        imgui.pop_font()


def next_item_box(height: float) -> Box:
    """The box that a full-width item of this height would take at the cursor."""
    corner = imgui.get_cursor_screen_pos()
    return Box(corner.x, corner.y, imgui.get_content_region_avail().x, height)
