"""The centre of mass, drawn with a plumb line down to the footprint of the feet."""

import math
from typing import Any

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.body.balance import DIRECTIONS, Balance, balance_of
from oe.body.components import BODIES, LEGS
from oe.core.arrays import Array
from oe.editor.model.workbench import Workbench
from oe.ui import theme
from oe.ui.widgets import Box, Ui

STEADY: theme.Tint = (0.42, 0.9, 0.64)
MARK_RADIUS, DASH = 9.0, 5.0  # points


class BalanceOverlay:
    def __init__(self, ui: Ui, bench: Workbench, view: Box) -> None:
        self._ui, self._bench, self._view = ui, bench, view
        self._draw = imgui.get_background_draw_list()

    def draw(self) -> None:
        """A body with no legs has no footprint, so only its centre of mass is marked."""
        view, world = self._view, self._bench.rough_world
        self._draw.push_clip_rect(*view.corners)
        centre = world[BODIES]["centre"][0]
        (mark,), tint = self._pixels(centre[None]), theme.ACCENT
        if len(world[LEGS]):
            balance = balance_of(world)
            tint = STEADY if balance.is_over_feet else theme.WARNING
            self._footprint(balance, tint)
        (under,) = self._on_floor(centre[None, :2])
        self._dashes(mark, under, tint)
        self._draw.add_circle_filled(under, 5, theme.packed(theme.INK, 0.8))
        self._draw.add_circle_filled(under, 3.5, theme.packed(tint))
        self._mark(mark, tint)
        if len(world[LEGS]):
            self._caption(mark, self._summary(balance), tint)
        self._draw.pop_clip_rect()

    def _footprint(self, balance: Balance, tint: theme.Tint) -> None:
        outline = self._on_floor(balance.footprint)
        flags, self._draw.flags = self._draw.flags, 0  # A soft edge would spike at the corners of a thin shape.
        self._draw.add_convex_poly_filled(outline, theme.packed(tint, 0.2))
        for x, y, radius in balance.soles:
            sole = self._on_floor(np.array((x, y)) + DIRECTIONS[::4] * radius)
            self._draw.add_convex_poly_filled(sole, theme.packed(tint, 0.35))
        self._draw.flags = flags
        self._draw.add_polyline([*outline, outline[0]], theme.packed(tint, 0.9), 1.6, 0)
        if not balance.is_over_feet:
            under, edge = self._on_floor(np.array([balance.centre[:2], balance.centre[:2] - balance.outside]))
            self._dashes(under, edge, tint)

    def _summary(self, balance: Balance) -> str:
        if balance.is_over_feet:
            return "Weight over its feet"
        right, ahead = balance.outside
        way = "beside" if abs(right) > abs(ahead) else "ahead of" if ahead > 0 else "behind"
        return f"Weight {self._ui.quantity(float(f'{math.hypot(right, ahead):.2g}'), 'm')} {way} its feet"

    def _mark(self, at: ImVec2, tint: theme.Tint) -> None:
        """The engineer's sign for a centre of mass: a disc with two dark quarters."""
        self._draw.add_circle_filled(at, MARK_RADIUS + 1.5, theme.packed(theme.INK))
        for start in (0, math.pi):
            self._draw.path_line_to(at)
            self._draw.path_arc_to(at, MARK_RADIUS, start, start + math.pi / 2)
            self._draw.path_fill_convex(theme.packed(tint))
        self._draw.add_circle(at, MARK_RADIUS, theme.packed(tint), 0, 1.4)

    def _dashes(self, start: ImVec2, end: ImVec2, tint: theme.Tint) -> None:
        way = end - start
        count = min(math.ceil(math.hypot(way.x, way.y) / (2 * DASH)), 200)
        self._draw.add_line(start, end, theme.packed(theme.INK, 0.35), 3.5)
        for k in range(count):
            self._draw.add_line(start + way * (k / count), start + way * ((k + 0.6) / count), theme.packed(tint), 1.6)

    def _caption(self, mark: ImVec2, text: str, tint: theme.Tint) -> None:
        imgui.push_font(None, theme.SMALL_SIZE + 1)
        size, padding = imgui.calc_text_size(text), ImVec2(6, 2)
        corner = ImVec2(round(mark.x + MARK_RADIUS + 13), round(mark.y - size.y / 2))
        self._draw.add_rect_filled(corner - padding, corner + size + padding, theme.packed(theme.INK, 0.85), 4)
        self._draw.add_text(corner, theme.packed(tint), text)
        imgui.pop_font()

    def _on_floor(self, places: Array) -> list[Any]:
        return self._pixels(np.column_stack([places, np.full(len(places), self._bench.floor)]))

    def _pixels(self, points: Array) -> list[Any]:
        return self._view.project(self._bench.camera, points)
