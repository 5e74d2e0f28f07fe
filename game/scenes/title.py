"""The title screen. The editor's creature turns slowly, watches the pointer, and calls when it is clicked."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from imgui_bundle import ImVec2, imgui

from game.audio.voices import voice_kind
from oe.editor.scene import EditorScene
from oe.editor.tools.state import Pointer
from oe.geometry.frames import about_z
from oe.render.studio import outline_points
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box

MENU_WIDTH, MARGIN, BUTTON_WIDTH = 400, 64, 272  # points
SWING, SWING_RATE, CALL_SECONDS = 0.55, 0.25, 0.9  # radians each way, and radians a second


class TitleScene:
    def __init__(self, editor: EditorScene, actions: Sequence[Action], call: Callable[[float, str, str], None]) -> None:
        self._editor, self._actions, self._call = editor, actions, call
        self._time, self._called, self._yaw = 0.0, -math.inf, editor.bench.camera.yaw
        editor.tools.cancel()
        editor.bench.selection = None

    def frame(self, seconds: float) -> None:
        editor, self._time = self._editor, self._time + seconds
        ui, bench, io = editor.ui, editor.bench, imgui.get_io()
        view = Box(MENU_WIDTH, 0, max(ui.screen.width - MENU_WIDTH, 1), ui.screen.height)
        bench.camera.size, bench.camera.yaw = view[2:], self._yaw
        points = outline_points(bench.world)
        if len(points):  # So that it fits at either end of its swing.
            middle = points.mean(0)
            bench.camera.fit(np.vstack([(points - middle) @ about_z(k * SWING) + middle for k in (-1, 0, 1)]), 0.74)
        bench.camera.yaw += SWING * math.sin(SWING_RATE * self._time)
        pointer = Pointer(0, 0, inside=False)
        if imgui.is_mouse_pos_valid():
            pointer = Pointer(io.mouse_pos.x - view.x, io.mouse_pos.y)
        if imgui.is_mouse_clicked(0) and not io.want_capture_mouse and bench.pick(pointer.x, pointer.y):
            self._called = self._time
            self._call(bench.card.body.mass_kg, bench.blueprint.name, voice_kind(bench.blueprint))
        editor.viewport.jaw_opening = math.sin(math.pi * min((self._time - self._called) / CALL_SECONDS, 1))
        editor.viewport.draw(view, seconds, pointer, {}, False, False)
        for action in self._menu():
            editor.viewport.jaw_opening, bench.camera.yaw = 0.0, self._yaw
            editor.reframe()
            action.run()

    def _menu(self) -> list[Action]:
        ui, wanted = self._editor.ui, list[Action]()
        with ui.panel("title", Box(0, 0, MENU_WIDTH, ui.screen.height)):
            imgui.set_cursor_pos_y(ui.screen.height / 2 - 330)
            imgui.indent(MARGIN - 12)
            ui.text("OE", theme.ACCENT, 104, bold=True)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 16)
            ui.text("The Organism Editor", size=27, bold=True)
            tagline = "Sculpt it from the bones out. Then see if it can walk, swim or fly."
            ui.text(tagline, theme.QUIET, 17, wrap=BUTTON_WIDTH)
            imgui.dummy(ImVec2(0, 18))
            for action in self._actions:
                imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(16, 9))
                imgui.push_style_var(imgui.StyleVar_.button_text_align, ImVec2(0, 0.5))
                label = f"{action.icon}    {action.name}"
                clicked = ui.button(action.name, action.about, label, BUTTON_WIDTH, action.lit())
                imgui.pop_style_var(2)
                wanted += [action] * (ui.keys.pressed(action) or clicked)
        return wanted[:1]
