"""The first gamepad that is plugged in: as steering, as a few actions, and as a pointer for menus and the editor."""

import math

from imgui_bundle import imgui
from panda3d.core import GamepadButton, GraphicsOutput, GraphicsWindow, InputDevice, InputDeviceManager

from oe.sim import Keys
from oe.ui.widgets import Ui

DEAD_ZONE = 0.18
POINTER_SPEED, WHEEL_RATE = 900.0, 9.0  # points and notches a second, with a stick held right over
ACTIONS = {  # by screen
    "start": ("Pause", "Start"),
    "back": ("Editor", "Test drive", "History"),
    "face_y": ("Reset", "Again", "Instinct"),
}
CLICKS = {"face_a": "mouse1", "face_x": "mouse3", "lshoulder": "shift", "rshoulder": "mouse2", "face_b": "escape"}
SWITCH = "rstick"
LAYOUT = (
    ("Left stick", "Walk, run and turn"),
    ("Right stick", "Look"),
    ("Right trigger", "Sprint"),
    ("Shoulders", "Step left and right"),
    ("A, B", "Rise, dive"),
    ("X", "Bite"),
    ("Y", "Reset"),
    ("Start", "Pause"),
    ("Back", "Editor"),
    ("Press right stick", "Point, or steer again"),
    ("Pointing: A, X, B", "Click, look, Escape"),
)


class Gamepad:
    def __init__(self, ui: Ui, output: GraphicsOutput) -> None:
        self._ui, self._output = ui, output
        self._held, self._clicks = set[str](), set[str]()
        self._wants_pointer, self._wheel = False, 0.0
        self._place: tuple[float, float] | None = None  # Of the pointer in points, while the stick moves it.

    def poll(self) -> None:
        """Wherever there is nothing to steer, it points."""
        keymap, pad = self._ui.keys, first_pad()
        keymap.pad, keymap.look = Keys(), (0.0, 0.0)
        if pad:
            pad.poll()

        def axis(name: str) -> float:
            value = pad.find_axis(getattr(InputDevice.Axis, name)).value if pad else 0.0
            return math.copysign(min(max(abs(value) - DEAD_ZONE, 0) / (0.95 - DEAD_ZONE), 1), value)

        def held(name: str) -> bool:
            return bool(pad and pad.find_button(getattr(GamepadButton, name)()).pressed)

        before, self._held = self._held, set(filter(held, (*ACTIONS, *CLICKS, SWITCH)))
        pressed = self._held - before
        self._wants_pointer = keymap.steered and self._wants_pointer != (SWITCH in pressed)
        if is_pointing := self._wants_pointer or keymap.muted or not keymap.steered:
            self._point(axis("left_x"), -axis("left_y"), axis("right_y"))
        else:
            keymap.look = axis("right_x"), -axis("right_y")
            keymap.pad = Keys(
                forward=axis("left_y"),
                sideways=held("rshoulder") - held("lshoulder"),
                turn=-axis("left_x"),
                rise=held("face_a") - held("face_b"),
                effort=max(axis("right_trigger"), held("rtrigger")),
                bite=held("face_x"),
            )
        # A button that was held for steering clicks nothing until it is pressed again.
        clicks = (self._clicks | pressed) & self._held & CLICKS.keys() if is_pointing else set()
        for button in clicks ^ self._clicks:
            self._ui.backend.button(CLICKS[button], button in clicks)
        self._clicks = clicks
        for name in (name for button in pressed for name in ACTIONS.get(button, ())):
            keymap.request(name)

    def _point(self, right: float, down: float, wheel: float) -> None:
        backend, screen, seconds = self._ui.backend, self._ui.screen, min(self._ui.backend.io.delta_time, 0.1)
        self._wheel += wheel * WHEEL_RATE * seconds
        if abs(self._wheel) >= 1:
            backend.button("wheel_up" if self._wheel > 0 else "wheel_down", True)
            self._wheel = 0.0
        if not (right or down):
            self._place = None
            return
        x, y = self._place or (tuple(backend.io.mouse_pos) if imgui.is_mouse_pos_valid() else screen.middle)
        step = POINTER_SPEED * math.hypot(right, down) * seconds  # A small tilt is very slow, for fine work.
        self._place = min(max(x + right * step, 0), screen.width - 1), min(max(y + down * step, 0), screen.height - 1)
        x, y = (round(value * backend.scale) for value in self._place)
        self._output.move_pointer(0, x, y) if isinstance(self._output, GraphicsWindow) else backend.move(x, y)


def first_pad() -> InputDevice | None:
    manager = InputDeviceManager.get_global_ptr()
    wanted: object = InputDevice.DeviceClass.gamepad
    manager.update()
    return next((pad for pad in manager.get_devices() if pad.device_class == wanted), None)
