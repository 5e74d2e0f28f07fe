"""Brushes for joints: stiffen, soften, and mark a tail. One stays in hand until Escape."""

from typing import Literal

from oe.blueprint import joint_edits
from oe.blueprint.blueprint import Blueprint
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import HOVER_GLOW, Button, Pointer, State
from oe.editor.workbench import Selection, Workbench

Brush = Literal["Stiffen", "Soften", "Tail"]
STROKE = 0.5  # of stiffness, so that two strokes make a stretch rigid
HINTS: dict[Brush, str] = {
    "Stiffen": "Drag along bones or a tentacle: stiffen them, and again for rigid",
    "Soften": "Drag along bones or a tentacle: soften them, and again for floppy",
    "Tail": "Click a spine, chain or tentacle: a tail from there to its end",
}


class Brushing(State):
    def __init__(self, bench: Workbench, brush: Brush) -> None:
        super().__init__(bench)
        self.brush, self.hint = brush, f"{HINTS[brush]}   Right-drag: orbit   Esc: put the brush down"
        self._stroke: dict[int, list[float]] | None = None  # The places touched on each part, while it is down.

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return self if self._stroke is not None else Navigating(self.bench, pointer, button, then=self)
        self._stroke = {}
        return self.move(pointer)

    def move(self, pointer: Pointer) -> State:
        hit = self.bench.pick(pointer.x, pointer.y) if pointer.inside else None
        self.glows = {hit.part: HOVER_GLOW / 2} if hit else {}
        if hit and self._stroke is not None:
            if self.brush == "Tail":
                self._stroke, self.bench.selection = {}, Selection(hit.part, hit.copy)
            self._stroke.setdefault(hit.part, []).append(self.bench.along(hit))
            self.bench.draft(self._painted)
        return self

    def release(self, pointer: Pointer, button: Button) -> State:
        if button == Button.LEFT:
            self._stroke = None
            self.bench.history.commit()
        return self

    def _painted(self, blueprint: Blueprint) -> Blueprint:
        for part, places in (self._stroke or {}).items():
            if self.brush == "Tail":
                return joint_edits.mark_tail(blueprint, part, places[-1])
            blueprint = joint_edits.stiffen(
                blueprint, part, min(places), max(places), STROKE if self.brush == "Stiffen" else -STROKE
            )
        return blueprint
