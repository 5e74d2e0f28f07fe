"""Feeds a window's mouse and keyboard to the panels, and keeps them from the rest of the program meanwhile."""

from typing import cast

from direct.showbase.ShowBase import ShowBase
from panda3d.core import ButtonEvent, GraphicsWindow, GraphicsWindowInputDevice, WindowProperties

from oe.ui.imgui_backend import ImguiBackend
from oe.ui.keyboard_layout import KeyboardLayout
from oe.ui.wheel import WheelLimit


class WindowInput:
    def __init__(self, base: ShowBase, window: GraphicsWindow, backend: ImguiBackend) -> None:
        self._window, self._backend = window, backend
        self._device = cast(GraphicsWindowInputDevice, window.get_input_device(0))
        self._had_focus = window.get_properties().foreground
        self._wheel_limit = WheelLimit()
        self._pressed_as: dict[str, str] = {}  # The key at each place that is held, in the layout of its press.
        self._read_layout()

        # The program is sent a release for each key that is held now, or it would take the key as held for ever.
        self._device.focus_lost()
        base.dgTrav.traverse(base.dataRootNode)
        # With its reader out of the data graph, no key event, DirectGui click or camera control comes from the window.
        self._readers = [
            reader
            for reader in base.dataRoot.find_all_matches("+MouseAndKeyboard")
            if reader.is_ancestor_of(base.mouseWatcher)
        ]
        for reader in self._readers:
            reader.stash()

        before = window.get_properties()
        self._cursor = WindowProperties(cursor_hidden=before.cursor_hidden, mouse_mode=before.mouse_mode)
        window.request_properties(WindowProperties(cursor_hidden=False, mouse_mode=WindowProperties.M_absolute))

    def poll(self) -> None:
        """Pass on all that has happened since the last call."""
        backend, pointer = self._backend, self._window.get_pointer(0)
        if pointer.in_window or any(backend.io.mouse_down):
            backend.move(pointer.x, pointer.y)
        else:
            backend.leave()
        for event in self._device.get_button_events().events:
            if event.type == ButtonEvent.T_keystroke:
                backend.type(chr(event.keycode))
            elif event.type in (ButtonEvent.T_raw_down, ButtonEvent.T_raw_up):
                self._character_key(event.button.name, event.type == ButtonEvent.T_raw_down)
            elif event.type in (ButtonEvent.T_down, ButtonEvent.T_up):
                self._other_button(event.button.name, event.type == ButtonEvent.T_down, event.time)
        has_focus = self._window.get_properties().foreground
        if self._had_focus and not has_focus:
            backend.release_keys()  # Their release will go to another window.
        elif has_focus and not self._had_focus:
            self._read_layout()
        self._had_focus = has_focus

    def close(self) -> None:
        """Give the mouse, the keys and the cursor back."""
        self._device.get_button_events()  # What is still queued was meant for the panels.
        for reader in self._readers:
            reader.unstash()
        self._window.request_properties(self._cursor)

    def _character_key(self, place: str, down: bool) -> None:
        """These keys are read by place, since Panda3D has no event for a letter such as ц or é."""
        if len(place) > 1:
            return
        if down:
            self._read_layout()  # No event says that the player has switched layouts.
            self._pressed_as[place] = self._backend.layout.key_at(place)
        if place in self._pressed_as:
            self._backend.button(self._pressed_as[place], down)

    def _other_button(self, name: str, down: bool, time: float) -> None:
        if name in ("wheel_up", "wheel_down") and down and not self._wheel_limit.allows(time):
            return
        if len(name) > 1:
            self._backend.button(name, down)

    def _read_layout(self) -> None:
        if keyboard_map := self._window.get_keyboard_map():
            self._backend.layout = KeyboardLayout.of(keyboard_map)
