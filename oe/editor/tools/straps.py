"""Adding a muscle between two points, and moving its far end."""

from oe.blueprint import tissue_edits
from oe.blueprint.parts import Segment
from oe.editor.picking import Hit
from oe.editor.tools.drag import Dragging
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import GHOST_GLOW, HOVER_GLOW, Button, Pointer, State
from oe.editor.workbench import Selection, Workbench


def _flesh_at(bench: Workbench, pointer: Pointer) -> Hit | None:
    unfit = {part.id for part in bench.history.present.parts if not part.carries}
    return bench.pick(pointer.x, pointer.y, unfit) if pointer.inside else None


class Strapping(State):
    tool = "Add muscle"
    hint = "Drag from one place on the body to another: add a muscle   Right-drag: orbit   Esc: put the tool down"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._start: tuple[Hit, Pointer] | None = None

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return self if self._start else Navigating(self.bench, pointer, button, then=self)
        hit = _flesh_at(self.bench, pointer)
        self._start = (hit, pointer) if hit else None
        return self

    def move(self, pointer: Pointer) -> State:
        bench, hit = self.bench, _flesh_at(self.bench, pointer)
        if self._start is None:
            self.glows = (
                {hit.part: HOVER_GLOW / 2} if hit and not isinstance(bench.blueprint.part(hit.part), Segment) else {}
            )
        elif hit and not pointer.is_near(self._start[1]):
            first, start, end = self._start[0].part, bench.stored_point(self._start[0]), bench.stored_point(hit)
            if bench.draft(lambda b: tissue_edits.add_strap(b, first, start, hit.part, end)[0]):
                self.glows = {bench.blueprint.parts[-1].id: GHOST_GLOW}
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT:
            return self
        self._start, added = None, self.bench.history.drafting
        self.bench.history.commit()
        if added:
            self.bench.selection = Selection(self.bench.blueprint.parts[-1].id)
        return None if added else self


class MovingStrapEnd(Dragging):
    hint = "Drag: slide this end over the body   Esc: cancel"

    def __init__(self, bench: Workbench, strap: int) -> None:
        super().__init__(bench)
        self._strap, self.glows = strap, {strap: HOVER_GLOW}

    def move(self, pointer: Pointer) -> State:
        if hit := _flesh_at(self.bench, pointer):
            self.bench.draft(lambda b: tissue_edits.end_strap(b, self._strap, hit.part, self.bench.stored_point(hit)))
        return self
