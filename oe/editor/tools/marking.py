"""The brushes that leave marks on a surface: paint, tightness, baring and fur."""

import math

import numpy as np

from oe.blueprint.edits import mark_edits
from oe.blueprint.layout import lay_out
from oe.blueprint.marks import Dab, Effect
from oe.core.arrays import Array
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Workbench
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import Button, Pointer, State
from oe.geometry.frames import length

SPACING, SIZE_STEP = 0.3, 1.15  # between dabs, in their radii, and for each notch of the wheel
MAX_DABS_PER_MOVE = 40  # dabs
EFFECT_HINTS: dict[Effect, str] = {
    "paint": "paint",
    "erase": "wipe paint off",
    "tighten": "draw the skin tight, and again for tighter",
    "loosen": "let the skin sag, and again for looser",
    "bare": "take the skin off",
    "cover": "put the skin back",
    "fur": "plant fur or feathers",
    "shave": "shave fur or feathers",
    "comb": "comb fur or feathers that way",
}
MARKERS: dict[str, Effect] = {effect.capitalize(): effect for effect in EFFECT_HINTS}


class Marking(State):
    def __init__(self, bench: Workbench, tool: str) -> None:
        super().__init__(bench)
        self.tool, self._effect = tool, MARKERS[tool]
        self.hint = (
            f"Drag over the body: {EFFECT_HINTS[self._effect]}   Wheel: size, or zoom beside it   "
            "Right-drag: orbit   Esc: put the brush down"
        )
        self.under: Array | None = None  # The point that the brush is over.
        self._dabs: dict[tuple[int, str], list[Dab]] | None = None
        self._last: tuple[Pointer, Array] | None = None  # Where the last dab went.

    @property
    def radius(self) -> float:
        return self.bench.brush.value.size * self.bench.size

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return self if self._dabs is not None else Navigating(self.bench, pointer, button, then=self)
        self._dabs, self._last = {}, None
        return self.move(pointer)

    def move(self, pointer: Pointer) -> State:
        bench = self.bench
        picks = pointer.inside and (self._dabs is not None or not bench.is_catching_up)
        hit = bench.pick_surface(pointer.x, pointer.y) if picks else None
        self.under = hit.point if hit else None
        if (dabs := self._dabs) is None:
            return self
        hits, before = [hit], self._last
        if before:  # Fill the gap that a fast stroke would leave.
            step = SPACING * self.radius / bench.camera.pixel_size(before[1])
            count = min(int(math.dist(pointer[:2], before[0][:2]) / step), MAX_DABS_PER_MOVE)
            hits = [*(bench.pick_surface(*xy) for xy in np.linspace(before[0][:2], pointer[:2], count + 1)[1:-1]), hit]
        for each in hits:
            if each and (self._last is None or length(each.point - self._last[1]) > 0.8 * SPACING * self.radius):
                self._dab(dabs, each)
                self._last = pointer, each.point
        if self._last is not before:
            brush = bench.brush.value.changed(effect=self._effect)
            bench.draft(lambda blueprint: mark_edits.add_marks(blueprint, brush, dabs))
        return self

    def release(self, pointer: Pointer, button: Button) -> State:
        if button == Button.LEFT:
            self._dabs = None
            self.bench.history.commit()
        return self

    def wheel(self, pointer: Pointer, notches: float) -> State | None:
        if self.under is None:
            return super().wheel(pointer, notches)
        if self._dabs is None:
            self.bench.brush.apply(lambda brush: brush.changed(size=brush.size * SIZE_STEP**notches))
        return self

    def _dab(self, dabs: dict[tuple[int, str], list[Dab]], hit: Hit) -> None:
        bench = self.bench
        sides = "both" if bench.mirror else "left" if bench.copy_of(hit.part, hit.copy).side < 0 else "right"
        rail = lay_out(bench.history.present).rails[hit.part]
        dabs.setdefault((hit.part, sides), []).append(mark_edits.dab_at(rail, bench.stored_point(hit), self.radius))
