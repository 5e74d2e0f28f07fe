"""The first gamepad that is plugged in, as steering and as a few actions."""

import math

from panda3d.core import GamepadButton, InputDevice, InputDeviceManager

from oe.sim import Keys
from oe.ui.keymap import Keymap

DEAD_ZONE = 0.18
ACTIONS = {"start": ("Pause", "Start"), "back": ("Editor", "Test drive"), "face_y": ("Reset", "Again")}  # by screen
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
)


class Gamepad:
    def __init__(self) -> None:
        self._held: set[str] = set()

    def poll(self, keymap: Keymap) -> None:
        pad = first_pad()
        if pad is None:
            keymap.pad, keymap.look, self._held = Keys(), (0.0, 0.0), set()
            return
        pad.poll()

        def axis(name: str) -> float:
            value = pad.find_axis(getattr(InputDevice.Axis, name)).value
            return math.copysign(min(max(abs(value) - DEAD_ZONE, 0) / (0.95 - DEAD_ZONE), 1), value)

        def held(name: str) -> bool:
            return pad.find_button(getattr(GamepadButton, name)()).pressed

        keymap.look = axis("right_x"), -axis("right_y")
        keymap.pad = Keys(
            forward=axis("left_y"),
            sideways=held("rshoulder") - held("lshoulder"),
            turn=-axis("left_x"),
            rise=held("face_a") - held("face_b"),
            effort=max(axis("right_trigger"), held("rtrigger")),
            bite=held("face_x"),
        )
        before, self._held = self._held, set(filter(held, ACTIONS))
        for button in self._held - before:
            for name in ACTIONS[button]:
                keymap.request(name)


def first_pad() -> InputDevice | None:
    manager = InputDeviceManager.get_global_ptr()
    wanted: object = InputDevice.DeviceClass.gamepad
    manager.update()
    return next((pad for pad in manager.get_devices() if pad.device_class == wanted), None)
