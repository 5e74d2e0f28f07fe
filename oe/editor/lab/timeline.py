"""The timeline: a lane of draggable keys for each actuator, under a ruler that poses the creature."""

from collections.abc import Callable

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Actuator, Key, ordered
from oe.blueprint.parameters import parameters
from oe.control.components import ACTUATORS
from oe.control.cycles import key_angle
from oe.control.wiring import stops
from oe.core.quantities import format_quantity, rounded_text
from oe.core.world import NO_ROW
from oe.editor.lab.model import LabModel, Row
from oe.editor.widgets.charts import Chart, next_item_box
from oe.editor.widgets.fields import Fields
from oe.ui import theme
from oe.ui.widgets import Box

NAMES, RULER, LANE, CHOSEN_LANE, KEY_REACH = 132, 18, 24, 64, 8.0  # points
NUDGE, DIVISIONS = 1 / 16, 8  # of a cycle
HINT = (
    "Drag a key: its time and angle   Double-click: add a key   Right-click: remove it   Drag the lane: shift its phase"
)
NO_LANE, NO_KEYS = "Select a lane of the timeline first.", "Copy one lane's keys, and select another, first."


class Timeline:
    def __init__(self, fields: Fields, model: LabModel) -> None:
        self._fields, self._ui, self._model, self._bench = fields, fields.ui, model, model.bench
        self._held: tuple[list[Key], int | None, ImVec2] | None = None  # The keys as they were, which one, and where.
        self._shown: Row | None = None
        self.hint = ""

    def draw(self) -> None:
        ui, model, self.hint = self._ui, self._model, ""
        if not model.rows:
            ui.text("Every joint moves by itself.", bold=True)
            ui.note("Drag a limb in the view to pose it and set a key, or bake its gait to keys from the Joints tab.")
            return
        self._tools()
        ruler = next_item_box(RULER)
        ruler = ruler._replace(x=ruler.x + NAMES, width=ruler.width - NAMES - 14)
        self._ruler(ruler)
        imgui.begin_child("lanes")
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 2)
        for row in model.rows:
            if actuator := model.movement.actuator(row.actuator):
                self._lane(row, actuator, ruler)
        imgui.pop_style_var()
        imgui.end_child()
        self._shown = model.row

    def _tools(self) -> None:
        ui = self._ui
        model = self._model
        bench = self._bench
        row = self._model.row
        actuator = self._model.actuator
        imgui.align_text_to_frame_padding()
        ui.text("Cycle", theme.QUIET)
        imgui.same_line()
        self._fields.number("all cycles", parameters(Actuator)["cycle"], model.cycle, movement_edits.stretch_cycles)
        own, nudge = row or Row(0), NUDGE * (actuator.cycle if actuator else 0)
        paired = bool(actuator and movement_edits.twin_joint(bench.blueprint, actuator.joint))

        def edit(change: Callable[..., Blueprint], *arguments: object) -> Callable[[], object]:
            return lambda: bench.apply(lambda blueprint: change(blueprint, *arguments))

        mirror, shift = movement_edits.mirror_actuator, movement_edits.shift_phase
        tools: dict[str, tuple[str, Callable[[], object], bool]] = {
            "Copy": ("Copy this lane's keys (Ctrl+C)", model.copy, True),
            "Paste": ("Paste them over this lane's (Ctrl+V)", model.paste, model.can_paste),
            "Flip": ("Turn each angle the other way", edit(movement_edits.flip_keys, *own), True),
            "Mirror": ("The same on the other side", edit(mirror, own.actuator, 0), paired),
            "Alternate": ("The same on the other side, half a cycle later", edit(mirror, own.actuator, 0.5), paired),
            "Earlier": ("Shift its phase back by a sixteenth", edit(shift, *own, -nudge), True),
            "Later": ("Shift its phase on by a sixteenth", edit(shift, *own, nudge), True),
        }
        for index, (name, (about, run, enabled)) in enumerate(tools.items()):
            imgui.same_line(NAMES + 12 if not index else 0)
            why_not = NO_LANE if row is None else NO_KEYS if name == "Paste" else "This joint has no twin."
            if ui.button(f"{name} keys", about, name, enabled=enabled and row is not None, why_not=why_not):
                run()

    def _ruler(self, box: Box) -> None:
        model, draw = self._model, imgui.get_window_draw_list()
        imgui.set_cursor_screen_pos(ImVec2(box.x, box.y))
        imgui.invisible_button("ruler", ImVec2(box.width, box.height))
        self._ui.name_last("ruler")
        if imgui.is_item_hovered():
            self.hint = "Drag: pose the creature as its keys have it at this time"
        if imgui.is_item_active():
            model.scrub((imgui.get_mouse_pos().x - box.x) / box.width * model.cycle)
        draw.add_rect_filled(*box.corners, theme.packed(theme.CONTROL), 4)
        imgui.push_font(None, theme.SMALL_SIZE - 2)
        for k in range(DIVISIONS):
            x = box.x + box.width * k / DIVISIONS
            draw.add_line(ImVec2(x, box.y + 8), ImVec2(x, box.y + box.height), theme.packed(theme.QUIET))
            draw.add_text(
                ImVec2(x + 3, box.y + 3), theme.packed(theme.QUIET), rounded_text(model.cycle * k / DIVISIONS, 2)
            )
        imgui.pop_font()
        x, y = box.x + box.width * model.playhead / model.cycle, box.y + box.height
        draw.add_triangle_filled(ImVec2(x - 6, y - 11), ImVec2(x + 6, y - 11), ImVec2(x, y), theme.packed(theme.ACCENT))

    def _lane(self, row: Row, actuator: Actuator, ruler: Box) -> None:
        ui, model, chosen = self._ui, self._model, row == self._model.row
        name, height = f"{row.lane} {actuator.id}", CHOSEN_LANE if chosen else LANE
        box = next_item_box(height)._replace(x=ruler.x, width=ruler.width * actuator.cycle / model.cycle)
        title = "   if switched" if row.lane == "switched" else ui.shortened(model.name_of(actuator.joint), NAMES - 12)
        if imgui.selectable(f"{title}###{name} name", chosen, 0, ImVec2(NAMES - 10, height))[0]:
            model.choose(row)
        ui.name_last(f"{name} name")
        if chosen and row != self._shown and self._held is None:
            imgui.set_scroll_here_y()
        imgui.same_line(NAMES - KEY_REACH)
        imgui.invisible_button(name, ImVec2(box.width + 2 * KEY_REACH, height))
        ui.controls[name] = box
        if not imgui.is_item_visible():
            return
        axis, keys = model.axis_of(model.run.body, actuator.joint), list(getattr(actuator, row.lane))
        limits = (-1.0, 1.0) if axis == NO_ROW else stops(model.run.body, axis)
        chart, table = Chart(box, (0, actuator.cycle), limits), np.reshape(keys, (-1, 2))
        even = np.linspace(0, 1 - 1e-6, 60) * actuator.cycle
        times = np.sort(np.concatenate([even, table[:, 0], table[:, 0] - 1e-6]).clip(0))
        live = model.run.world[ACTUATORS][model.run.world[ACTUATORS]["number"] == actuator.id]
        in_use = bool(len(live)) and live["switched"][0] == (row.lane == "switched")
        chart.level(0)
        curve = [key_angle(table, len(keys), actuator.cycle, actuator.smooth, time) for time in times.tolist()]
        chart.line(times, curve, theme.ACCENT if chosen else theme.QUIET, 0.9 if in_use else 0.4)
        now = model.playhead if model.posing or not len(live) else float(live["time"][0])
        chart.line([now % actuator.cycle] * 2, limits, theme.TEXT, 0.6, 1)
        pixels, mouse = chart.pixels(table), imgui.get_mouse_pos()
        misses = np.linalg.norm(pixels - (mouse.x, mouse.y), axis=1)
        near = int(misses.argmin()) if imgui.is_item_hovered() and misses.min(initial=np.inf) < KEY_REACH else None
        for index, (x, y) in enumerate(pixels.tolist()):
            lit = index == near or (chosen and index == model.key)
            tint = theme.packed((1, 1, 1) if lit else theme.ACCENT if chosen else theme.TEXT)
            imgui.get_window_draw_list().add_ngon_filled(ImVec2(x, y), 6.5 if lit else 5.5 if chosen else 3.5, tint, 4)
            ui.controls[f"{name} key {index}"] = Box(x - 1, y - 1, 2, 2)
        if chosen and model.key is not None and model.key < len(keys):
            chart.caption(
                f"{rounded_text(keys[model.key][0])} s, {format_quantity(keys[model.key][1], 'rad')}", right=True
            )
        self._work(row, actuator, keys, chart, near, limits)

    def _work(
        self, row: Row, actuator: Actuator, keys: list[Key], chart: Chart, near: int | None, limits: tuple[float, float]
    ) -> None:
        model, bench, mouse, cycle = self._model, self._bench, imgui.get_mouse_pos(), actuator.cycle
        time, angle = chart.value_at(mouse)
        self.hint = HINT if imgui.is_item_hovered() else self.hint
        if near is not None and imgui.is_mouse_clicked(1):
            model.choose(row, near)
            model.delete()
        elif imgui.is_item_hovered() and near is None and imgui.is_mouse_double_clicked(0):
            added = min(max(time, 0), 0.999 * cycle), min(max(angle, limits[0]), limits[1])
            bench.apply(lambda b: movement_edits.set_key(b, *row, *added))
        elif imgui.is_item_activated():
            self._held = keys, near, mouse
            model.choose(row, near)
        elif self._held and imgui.is_item_active() and imgui.is_mouse_dragging(0, 3):
            before, held, start = self._held
            later, higher = np.subtract((time, angle), chart.value_at(start)).tolist()
            moved = [(at + later, turn) for at, turn in before]
            if held is not None:
                key_time = min(max(moved[held][0], 0), 0.999 * cycle)
                key = key_time, min(max(before[held][1] + higher, limits[0]), limits[1])
                moved = [*before[:held], *before[held + 1 :], key]
                model.key = ordered(moved, cycle).index(ordered([key], cycle)[0])
                if model.posing:
                    model.scrub(key[0])
            bench.draft(lambda b: movement_edits.set_keys(b, *row, moved))
        if self._held and imgui.is_item_active() and imgui.is_key_pressed(imgui.Key.escape):
            bench.history.cancel()
            self._held = None
        if imgui.is_item_deactivated():
            bench.history.commit()
            self._held = None
