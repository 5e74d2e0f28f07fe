"""Moving the camera."""

from oe.editor.model.workbench import Workbench
from oe.editor.tools.state import Button, Pointer, State


class Navigating(State):
    """Orbits, or pans with the middle button or Shift. Afterwards the state that it interrupted goes on."""

    hint = "Drag: orbit   Shift or the middle button: pan"

    def __init__(self, bench: Workbench, pointer: Pointer, button: Button, then: State | None = None) -> None:
        super().__init__(bench)
        self._last = pointer
        self._button, self._then = button, then

    def move(self, pointer: Pointer) -> State:
        camera = self.bench.camera
        turn = camera.pan if pointer.shift or self._button == Button.MIDDLE else camera.orbit
        turn(pointer.x - self._last.x, pointer.y - self._last.y)
        self._last = pointer
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        return self._then if button == self._button else self
