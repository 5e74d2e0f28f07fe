"""A behaviour map, drawn as nodes and wires. It shows a live mind in the sandbox, and is the editor's canvas."""

from collections.abc import Set

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.blueprint.behaviour import BehaviourMap, Family, Node, kinds
from oe.blueprint.behaviour.map_edits import gives_output, takes_input
from oe.core.arrays import Array
from oe.ui import theme
from oe.ui.widgets import Box, Ui

NODE, MARGIN, ZOOMS = np.array((116.0, 42.0)), 14, (0.3, 1.6)
TINTS: dict[Family, theme.Tint] = {
    "sense": (0.42, 0.7, 1.0),
    "condition": (0.5, 0.86, 0.6),
    "priority": (0.98, 0.72, 0.3),
    "timer": (0.78, 0.6, 1.0),
    "action": (1.0, 0.55, 0.62),
}
Wire = tuple[int, int]


def tint_of(kind: str) -> theme.Tint:
    return TINTS[kinds()[kind].family] if kind in kinds() else theme.WARNING


def caption_of(node: Node) -> str:
    captions = {
        "of": f"of {node.of}",
        "threshold": f"{node.threshold:.0%}",
        "level": str(node.level),
        "seconds": f"{node.seconds:g} s",
        "hurry": "at a sprint" if node.hurry > 0.95 else f"{node.hurry:.0%} hurry" if node.hurry else "",
    }
    return captions.get(kinds()[node.kind].setting, "") if node.kind in kinds() else "unknown"


class MapChart:
    def __init__(self, ui: Ui) -> None:
        self._ui, self.zoom, self.shift = ui, 1.0, np.zeros(2)

    def fit(self, plan: BehaviourMap, box: Box) -> None:
        places = np.array([(node.x, node.y) for node in plan.nodes] or [(0.0, 0.0)])
        low, span = places.min(0), np.ptp(places, axis=0) + NODE
        self.zoom = float(np.clip(((np.array(box[2:]) - 2 * MARGIN) / span).min(), ZOOMS[0], 1.1))
        self.shift = box.middle - (low + span / 2) * self.zoom

    def zoom_about(self, pixel: Array, notches: float) -> None:
        place, self.zoom = self.place_at(pixel), float(np.clip(self.zoom * 1.12**notches, *ZOOMS))
        self.shift = pixel - place * self.zoom

    def place_at(self, pixel: Array) -> Array:
        place: Array = (pixel - self.shift) / self.zoom
        return place

    def pixel(self, node: Node, across: float = 0.0, down: float = 0.0) -> Array:
        pixel: Array = self.shift + (NODE * (across, down) + (node.x, node.y)) * self.zoom
        return pixel

    def node_at(self, plan: BehaviourMap, pixel: Array) -> Node | None:
        reach = NODE * self.zoom / 2 + (7, 0)
        return next((n for n in reversed(plan.nodes) if (np.abs(pixel - self.pixel(n, 0.5, 0.5)) < reach).all()), None)

    def wires(self, plan: BehaviourMap) -> dict[Wire, Array]:
        """Each wire as a curve. A wire from a missing node is a short stub."""
        curves = {}
        for node in plan.nodes:
            for k, number in enumerate(node.inputs):
                end, source = self.pixel(node, 0, 0.5), plan.find(number)
                curves[number, node.id] = curve(self.pixel(source, 1, 0.5) if source else end - (40, 14 - 9 * k), end)
        return curves

    def draw(
        self, plan: BehaviourMap, lit: Set[int] | None = None, chosen: int | Wire = 0, flawed: Set[int] = frozenset()
    ) -> None:
        """Draw the map. If `lit` is given, the other nodes are dimmed."""
        draw = imgui.get_window_draw_list()
        for wire, points in self.wires(plan).items():
            source, on = plan.find(wire[0]), lit is None or wire[0] in lit
            tint = (1, 1, 1) if wire == chosen else tint_of(source.kind if source else "")
            colour = theme.packed(tint, 0.85 if on else 0.16)
            draw.add_polyline(points.tolist(), colour, 3 if wire == chosen else 1.8, 0)
            self._ui.controls[f"wire {wire[0]} {wire[1]}"] = _dot(points[len(points) // 2])
        for node in plan.nodes:
            self._node(node, lit is None or node.id in lit, lit is not None, node.id == chosen, node.id in flawed)

    def _node(self, node: Node, on: bool, live: bool, chosen: bool, flawed: bool) -> None:
        draw, zoom, tint, caption = imgui.get_window_draw_list(), self.zoom, tint_of(node.kind), caption_of(node)
        low, high = (ImVec2(*self.pixel(node, k, k)) for k in (0, 1))
        draw.add_rect_filled(low, high, theme.packed(theme.PANEL), 7 * zoom)
        alpha = 0.9 if live and chosen else (0.42 if live else 0.2) if on else 0.05
        draw.add_rect_filled(low, high, theme.packed(tint, alpha), 7 * zoom)
        rim = (1, 1, 1) if chosen else theme.WARNING if flawed else tint
        draw.add_rect(low, high, theme.packed(rim, 0.9 if on else 0.25), 7 * zoom, 2.5 if chosen or flawed else 1)
        ink, small = theme.INK if live and chosen else theme.TEXT, zoom < 0.7
        brief = caption.removeprefix("of ") if small and gives_output(node) else ""
        title = f"{node.kind.capitalize()} {brief}".strip()
        lines = [(title, 0.5)] if small or not caption else [(title, 0.32), (caption, 0.72)]
        for k, (text, down) in enumerate(lines):
            imgui.push_font(None if k or small else self._ui.bold_font, max(round((15 - 3 * k) * zoom), 10))
            text = self._ui.shortened(text, high.x - low.x - 4)
            corner = ImVec2(*self.pixel(node, 0.5, down)) - imgui.calc_text_size(text) * 0.5
            draw.add_text(corner, theme.packed(ink, (1 - 0.25 * k) if on else 0.4), text)
            imgui.pop_font()
        for side, has in enumerate((takes_input(node), gives_output(node))):
            if has and not live:
                draw.add_circle_filled(ImVec2(*self.pixel(node, side, 0.5)), 2 + 3 * zoom, theme.packed(tint))
                self._ui.controls[f"{('in', 'out')[side]} {node.id}"] = _dot(self.pixel(node, side, 0.5))
        self._ui.controls[f"node {node.id}"] = Box(low.x, low.y, high.x - low.x, high.y - low.y)


def _dot(pixel: Array) -> Box:
    return Box(float(pixel[0]), float(pixel[1]), 0, 0)


def curve(start: Array, end: Array) -> Array:
    t, bow = np.linspace(0, 1, 25)[:, None], np.array((max(abs(end[0] - start[0]) / 2, 14.0), 0))
    points: Array = start * (1 - t) ** 3 + 3 * t * (1 - t) * ((start + bow) * (1 - t) + (end - bow) * t) + end * t**3
    return points
