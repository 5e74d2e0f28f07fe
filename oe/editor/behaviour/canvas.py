"""The gestures that edit a behaviour map: moving nodes, laying wires, and dropping new nodes."""

from collections.abc import Callable, Set
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.blueprint import castes
from oe.blueprint.behaviour import FAMILIES, BehaviourMap, Node, kinds, map_edits
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array
from oe.editor.behaviour.chart import NODE, MapChart, Wire, curve, tint_of
from oe.editor.model.workbench import Edit, Workbench
from oe.physiology.species import map_of
from oe.ui import theme
from oe.ui.widgets import Box, Ui

PORT, WIRE_REACH, SNAP, FARTHEST = 11.0, 6.0, 4, 19_000  # pixels, and units of the map
HINT = "Drag: move a node, or pan   Drag from a dot: lay a wire   Click: select   Delete: remove   Wheel: zoom"


def as_blueprint_edit(edit: Callable[[BehaviourMap], BehaviourMap]) -> Edit:
    """Turn an edit of a map into an edit of the blueprint, for the caste shown and every caste that shares its map."""

    def applied(blueprint: Blueprint) -> Blueprint:
        old = map_of(blueprint)
        return blueprint if (new := edit(old)) == old else castes.set_map(blueprint, old, new)

    return applied


class MapCanvas:
    def __init__(self, ui: Ui, bench: Workbench) -> None:
        self._ui, self._bench, self.chart = ui, bench, MapChart(ui)
        self.chosen: int | Wire = 0
        self.hint, self.fitted, self._box = HINT, False, Box(0, 0, 1, 1)
        self._held: tuple[str, Node, Array] | None = None  # "move", "out" or "in"; and where it was taken hold of.

    @property
    def plan(self) -> BehaviourMap:
        return map_of(self._bench.blueprint)

    def draw(self, box: Box, flawed: Set[int]) -> None:
        chart, draw, self._box = self.chart, imgui.get_window_draw_list(), box
        if not self.fitted:
            chart.fit(self.plan, box)
            self.fitted = True
        imgui.set_cursor_screen_pos(ImVec2(box.x, box.y))
        imgui.invisible_button("map", ImVec2(box.width, box.height))
        self._ui.name_last("map")
        draw.add_rect_filled(imgui.get_item_rect_min(), imgui.get_item_rect_max(), theme.packed(theme.INK))
        mouse = np.array(tuple(imgui.get_mouse_pos()))
        node = chart.node_at(self.plan, mouse) if imgui.is_item_hovered() or imgui.is_item_active() else None
        kind = kinds().get(node.kind) if node and not self._held else None
        self.hint = kind.about.replace(":", ",") if kind else HINT
        self._gesture(node, mouse)
        chart.draw(self.plan, None, self.chosen, flawed)
        if self._held and self._held[0] != "move":
            outward, port = self._held[0] == "out", chart.pixel(self._held[1], self._held[0] == "out", 0.5)
            wire = curve(port, mouse) if outward else curve(mouse, port)
            draw.add_polyline(wire.tolist(), theme.packed(theme.TEXT), 2, 0)

    def delete(self) -> None:
        chosen, self.chosen = self.chosen, 0
        if isinstance(chosen, tuple):
            self._bench.apply(as_blueprint_edit(lambda plan: map_edits.cut(plan, *chosen)))
        elif chosen:
            self._bench.apply(as_blueprint_edit(partial(map_edits.delete_node, node_id=chosen)))

    def offer(self, kind: str, pressed: bool) -> None:
        """Handle the palette button just drawn: a click adds its node, and so does a drag onto the canvas."""
        mouse, box = np.array(tuple(imgui.get_mouse_pos())), self._box
        over = box.x < mouse[0] < box.x + box.width and box.y < mouse[1] < box.y + box.height
        if imgui.is_item_active() and over:
            half = NODE * self.chart.zoom / 2
            corners = ImVec2(*mouse - half), ImVec2(*mouse + half)
            imgui.get_foreground_draw_list().add_rect(*corners, theme.packed(tint_of(kind)), 7, 2)
        if pressed or (imgui.is_item_deactivated() and over):
            dropped_at = (self.chart.place_at(mouse) - NODE / 2).clip(-FARTHEST, FARTHEST)
            x, y = self._free_place(kind) if pressed else dropped_at.tolist()
            if self._bench.apply(as_blueprint_edit(partial(map_edits.add_node, kind=kind, x=x, y=y))):
                self.chosen, self.fitted = self.plan.nodes[-1].id, not pressed

    def _free_place(self, kind: str) -> tuple[float, float]:
        column = {"priority": 3, "timer": 2}.get(kinds()[kind].family, FAMILIES.index(kinds()[kind].family))
        x, y = 150.0 * column, 0.0
        while any(abs(node.x - x) < NODE[0] and abs(node.y - y) < NODE[1] + 8 for node in self.plan.nodes):
            y += 28
        return x, y

    def _gesture(self, node: Node | None, mouse: Array) -> None:
        chart, bench, io = self.chart, self._bench, imgui.get_io()
        if imgui.is_item_hovered() and io.mouse_wheel:
            chart.zoom_about(mouse, io.mouse_wheel)
        if imgui.is_item_activated():
            self._press(node, mouse)
        elif imgui.is_item_active() and imgui.is_key_pressed(imgui.Key.escape):
            imgui.internal.clear_active_id()
            bench.history.cancel()
            self._held = None
        elif imgui.is_item_active() and not self._held:
            chart.shift = chart.shift + tuple(io.mouse_delta)
        elif imgui.is_item_active() and self._held and self._held[0] == "move" and imgui.is_mouse_dragging(0):
            x, y = (np.round((chart.place_at(mouse) - self._held[2]) / SNAP) * SNAP).clip(-FARTHEST, FARTHEST).tolist()
            bench.draft(as_blueprint_edit(partial(map_edits.set_node, node_id=self._held[1].id, x=x, y=y)))
        elif imgui.is_item_deactivated() and self._held:
            (gesture, held, _), self._held, node = self._held, None, chart.node_at(self.plan, mouse)
            if gesture != "move" and node and node.id != held.id:
                source, target = (held, node) if gesture == "out" else (node, held)
                bench.draft(as_blueprint_edit(partial(map_edits.wire, source=source, target=target)))
            bench.history.commit()

    def _press(self, node: Node | None, mouse: Array) -> None:
        chart = self.chart
        if node is None:
            gaps = {wire: _gap(points, mouse) for wire, points in chart.wires(self.plan).items()}
            nearest = min(gaps, key=gaps.__getitem__, default=None)
            self.chosen, self._held = nearest if nearest and gaps[nearest] < WIRE_REACH else 0, None
            return
        ports = {"in": map_edits.takes_input(node), "out": map_edits.gives_output(node)}
        misses = {name: np.linalg.norm(chart.pixel(node, side, 0.5) - mouse) for side, name in enumerate(ports)}
        near = (name for name in ports if ports[name] and misses[name] < PORT)
        self.chosen, self._held = node.id, (next(near, "move"), node, chart.place_at(mouse) - (node.x, node.y))


def _gap(points: Array, pixel: Array) -> float:
    steps, offsets = np.diff(points, axis=0), pixel - points[:-1]
    along = ((offsets * steps).sum(1) / ((steps**2).sum(1) + 1e-9)).clip(0, 1)
    return float(np.linalg.norm(offsets - steps * along[:, None], axis=1).min())
