"""Adding a muscle, web or wrap between two points, moving its far end, and adding flight feathers."""

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import spans
from oe.blueprint.parts import Membrane, Strap, Wrap
from oe.blueprint.parts.base import Part, Spanning
from oe.body.flight_feathers import add_flight_feathers
from oe.editor.model.picking import Hit
from oe.editor.model.wing_preview import WingPreview
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import Dragging
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import GHOST_GLOW, HOVER_GLOW, Button, Pointer, State

SPANS: dict[str, type[Spanning]] = {"Add muscle": Strap, "Web": Membrane, "Wrap": Wrap}


def _holder_at(bench: Workbench, pointer: Pointer, span: Part) -> Hit | None:
    unfit = {part.id for part in bench.history.present.parts if not span.can_sit_on(part)}
    return bench.pick(pointer.x, pointer.y, unfit) if pointer.inside else None


def _place(bench: Workbench, hit: Hit) -> spans.PartPoint:
    return spans.PartPoint(hit.part, bench.stored_point(hit), hit.copy)


class AddingSpan(State):
    def __init__(self, bench: Workbench, tool: str) -> None:
        super().__init__(bench)
        self.tool, self._kind = tool, SPANS[tool]
        self.hint = (
            f"Drag from one place on the body to another: add a {self._kind.label.lower()}   "
            "Right-drag: orbit   Esc: put the tool down"
        )
        self._start: tuple[Hit, Pointer] | None = None

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return self if self._start else Navigating(self.bench, pointer, button, then=self)
        hit = _holder_at(self.bench, pointer, self._kind(id=1))
        self._start = (hit, pointer) if hit else None
        return self

    def move(self, pointer: Pointer) -> State:
        bench, hit = self.bench, _holder_at(self.bench, pointer, self._kind(id=1))
        if self._start is None:
            self.glows = {hit.part: HOVER_GLOW / 2} if hit else {}
        elif hit and not pointer.is_near(self._start[1]):
            start, end = _place(bench, self._start[0]), _place(bench, hit)
            if bench.draft(lambda b: spans.add_span(b, self._kind, start, end)[0]):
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


class MovingSpanEnd(Dragging):
    hint = "Drag: slide this end over the body   Esc: cancel"

    def __init__(self, bench: Workbench, span: int, copy: int) -> None:
        super().__init__(bench)
        self._span = bench.blueprint.part(span)
        self._from = bench.copy_of(span, copy).parent
        self.glows = {span: HOVER_GLOW}

    def move(self, pointer: Pointer) -> State:
        if hit := _holder_at(self.bench, pointer, self._span):
            self.bench.draft(lambda b: spans.end_span(b, self._span.id, _place(self.bench, hit), self._from))
        return self


class AddingFlightFeathers(State):
    tool = "Fledge"
    hint = "Click a limb: give it flight feathers   Right-drag: orbit   Esc: put the tool down"

    def move(self, pointer: Pointer) -> State:
        hit = self.bench.pick(pointer.x, pointer.y) if pointer.inside else None
        self.glows = {hit.part: HOVER_GLOW} if hit else {}
        return self

    def press(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT or pointer.alt:
            return Navigating(self.bench, pointer, button, then=self)
        bench, hit = self.bench, self.bench.pick(pointer.x, pointer.y)
        if hit is None:
            return self

        def fledged(blueprint: Blueprint) -> Blueprint:
            blueprint, feathers = add_flight_feathers(blueprint, hit.part)
            bench.selection = Selection(feathers)
            return blueprint

        if not bench.apply(fledged):
            return self
        bench.wing_preview = WingPreview()
        bench.frame_all()
        return None
