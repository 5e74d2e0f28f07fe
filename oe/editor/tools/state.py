"""The base class of tool states. Each event handler returns the next state, or None for idle."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from oe.editor.model.workbench import Workbench
from oe.editor.tools.grips import Grip

DRAG_THRESHOLD = 3.0  # pixels
BULK_STEP = 1.07  # for each notch of the wheel
HOVER_GLOW, GHOST_GLOW = 0.4, 1.0


class Button(IntEnum):
    LEFT = 0
    RIGHT = 1
    MIDDLE = 2


class Pointer(NamedTuple):
    x: float  # pixels from the view's top left corner
    y: float
    shift: bool = False
    inside: bool = True  # Whether it is over the view, not a panel.
    alt: bool = False

    def is_near(self, other: "Pointer") -> bool:
        return max(abs(self.x - other.x), abs(self.y - other.y)) < DRAG_THRESHOLD


class State:
    hint = ""
    tool = ""  # The name of its button, if it stays selected between gestures.

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.grip: Grip | None = None  # The one that is hovered or held.
        self.glows: Mapping[int, float] = {}  # by part id

    def press(self, pointer: Pointer, button: Button) -> "State | None":
        return self

    def double_click(self, pointer: Pointer) -> "State | None":
        return self.press(pointer, Button.LEFT)

    def move(self, pointer: Pointer) -> "State | None":
        return self

    def release(self, pointer: Pointer, button: Button) -> "State | None":
        return self

    def wheel(self, pointer: Pointer, notches: float) -> "State | None":
        self.bench.camera.zoom(notches)
        return self

    def escape(self) -> "State | None":
        self.bench.history.cancel()
        return None
