"""The sensor network, drawn live. Wires are laid by dragging from node to node."""

from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import BIAS
from oe.blueprint.parts import Sensor
from oe.blueprint.sensor_kinds import SENSOR_KINDS
from oe.control.components import NODES
from oe.control.wiring import node_names
from oe.core.arrays import Array
from oe.editor.lab.model import LabModel, Row
from oe.editor.widgets.charts import next_item_box
from oe.editor.widgets.fields import Fields
from oe.ui import theme
from oe.ui.widgets import Box

HEIGHT, RADIUS, WIRE_REACH = 330, 11.0, 5.0
LAYERS = {"bias": 0, "sensor": 0, "hidden": 1, "actuator": 2}
POSITIVE, NEGATIVE = theme.ACCENT, theme.AXIS_TINTS[2]
HINT = "Drag from node to node: lay a wire   Click a wire: set its weight and delay"


def node_title(model: LabModel, name: str) -> str:
    kind, _, number = name.partition(" ")
    if kind == "actuator" and (actuator := model.movement.actuator(int(number))):
        return model.name_of(actuator.joint)
    if kind == "sensor" and isinstance(part := model.bench.blueprint.find(int(number.split(".")[0])), Sensor):
        return f"{part.sense.capitalize()} {number.removesuffix('.0')}"
    return name.capitalize()


class NetworkView:
    def __init__(self, fields: Fields, model: LabModel) -> None:
        self._fields, self._ui, self._model = fields, fields.ui, model
        self._from = ""
        self._wire: tuple[str, str] | None = None
        self.hint = ""

    def draw(self) -> None:
        ui = self._ui
        model = self._model
        movement = self._model.run.blueprint.movement
        bench = self._model.bench
        names = node_names(model.run.world, movement)
        if not movement.actuators or len(model.run.world[NODES]) != len(names):
            ui.note("A network leads from sensors to actuators. Add an actuator here, and sensors in the Blocks tab.")
            return
        self._fields.all_of(movement, movement_edits.set_movement, "hidden".__eq__)
        self._graph(names, next_item_box(HEIGHT))
        if wire := next((w for w in model.movement.wires if (w.source, w.target) == self._wire), None):
            ui.text(f"{node_title(model, wire.source)} to {node_title(model, wire.target).lower()}", bold=True, wrap=0)
            self._fields.all_of(wire, partial(movement_edits.set_wire, source=wire.source, target=wire.target))
            if ui.button("Cut the wire", "", width=-1):
                bench.apply(lambda b: movement_edits.cut_wire(b, wire.source, wire.target))
        elif not movement.wires:
            ui.note("Drag from node to node to lay a wire, or let the Train tab find a network.")
        if movement.wires and ui.button("Cut all wires", "Training then starts from random networks.", width=-1):
            bench.apply(lambda b: movement_edits.set_movement(b, wires=()))

    def _graph(self, names: list[str], box: Box) -> None:
        ui, model, draw = self._ui, self._model, imgui.get_window_draw_list()
        imgui.invisible_button("network", ImVec2(box.width, box.height))
        hovered, mouse = imgui.is_item_hovered(), np.array(tuple(imgui.get_mouse_pos()))
        draw.add_rect_filled(imgui.get_item_rect_min(), imgui.get_item_rect_max(), theme.packed(theme.INK), 6)
        places = _places(names, box)
        values = dict(zip(names, model.run.world[NODES]["value"].tolist(), strict=True))
        node = next((name for name in names if hovered and np.linalg.norm(places[name] - mouse) < RADIUS + 3), "")
        nearest: tuple[float, tuple[str, str] | None] = (WIRE_REACH, None)
        for wire in (w for w in model.run.blueprint.movement.wires if w.source in places and w.target in places):
            ends, curve = (wire.source, wire.target), _curve(places[wire.source], places[wire.target])
            if (miss := float(np.linalg.norm(curve - mouse, axis=1).min())) < nearest[0]:
                nearest = miss, ends
            signal, lit = wire.weight * values[wire.source], ends == self._wire
            alpha = 1.0 if lit else (0.14 + 0.7 * min(abs(signal) / 2, 1)) * (0.25 if node and node not in ends else 1)
            tint = (1, 1, 1) if lit else POSITIVE if (signal or wire.weight) > 0 else NEGATIVE
            points = curve[::3].tolist()
            draw.add_polyline(points, theme.packed(tint, alpha), 1 + 0.4 * abs(wire.weight), 0)
        if self._from in places:
            draw.add_line(ImVec2(*places[self._from]), ImVec2(*mouse), theme.packed(theme.TEXT), 2)
        for name, (x, y) in places.items():
            self._node(name, ImVec2(x, y), values[name], name == node, sum(_layer(n) == _layer(name) for n in names))
            ui.controls[f"node {name}"] = Box(x - 1, y - 1, 2, 2)
        self.hint = f"{node_title(model, node)}: {values[node]:+.2f}   {HINT}" if node else HINT * hovered
        if imgui.is_item_activated():
            self._from, self._wire = node * (_layer(node) < 2) if node else "", None if node else nearest[1]
            if node.startswith("actuator"):
                model.choose(Row(int(node.split()[1])))
        if imgui.is_item_deactivated():
            source, self._from = self._from, ""
            dragged = imgui.get_io().mouse_drag_max_distance_sqr[0] > 400
            if source and node and _layer(node) and (node != source or dragged):
                model.bench.apply(lambda b: movement_edits.set_wire(b, source, node))
                self._wire = source, node

    def _node(self, name: str, at: ImVec2, value: float, hot: bool, layer_size: int) -> None:
        model, draw, rim = self._model, imgui.get_window_draw_list(), theme.QUIET
        radius, title = min(RADIUS, 110 / layer_size + 1), node_title(model, name)
        if name.startswith("sensor") and (kind := SENSOR_KINDS.get(title.split()[0].lower())):
            rim = kind.tint
        lit = hot or (model.actuator is not None and model.actuator.node == name)
        draw.add_circle_filled(at, radius, theme.packed(theme.PANEL))
        draw.add_circle_filled(at, radius * abs(value) ** 0.5, theme.packed(POSITIVE if value > 0 else NEGATIVE))
        draw.add_circle(at, radius + 1, theme.packed((1, 1, 1) if lit else rim), 0, 2)
        if _layer(name) != 1 and layer_size <= 6:
            imgui.push_font(None, theme.SMALL_SIZE - 2)
            title = self._ui.shortened(title, 264 / layer_size)
            corner = at + ImVec2(-imgui.calc_text_size(title).x / 2, 15 if _layer(name) else -28)
            draw.add_text(corner, theme.packed(theme.QUIET), title)
            imgui.pop_font()


def _layer(name: str) -> int:
    return LAYERS[name.split()[0] if name else BIAS]


def _places(names: list[str], box: Box) -> dict[str, Array]:
    found = {}
    for layer in range(3):
        own = [name for name in names if _layer(name) == layer]
        for k, name in enumerate(own):
            x = box.x + box.width * (k + 0.5) / len(own)
            found[name] = np.array((x, box.y + 38 + layer * (box.height - 76) / 2))
    return found


def _curve(start: Array, end: Array) -> Array:
    """Within a layer a wire bows, one way for each direction. From a node to itself it is a loop."""
    t, (across, down) = np.linspace(0, 1, 43)[:, None], end - start
    bows = np.array(
        [(0, down / 2), (0, -down / 2)] if down else [(0, 0.3 * across)] * 2 if across else [(44, -40), (44, 40)]
    )
    curve: Array = (
        start * (1 - t) ** 3 + 3 * t * (1 - t) * ((start + bows[0]) * (1 - t) + (end + bows[1]) * t) + end * t**3
    )
    return curve
