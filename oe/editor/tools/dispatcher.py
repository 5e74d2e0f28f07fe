"""Holds the current tool state, and passes pointer events to it."""

from oe.editor.model.workbench import Workbench
from oe.editor.tools.brushes import Brushing
from oe.editor.tools.links import PlacingLink
from oe.editor.tools.marking import MARKERS, Marking
from oe.editor.tools.organs import JoiningOrgans
from oe.editor.tools.place import Pasting, Placing
from oe.editor.tools.planting import Planting
from oe.editor.tools.select import Idle
from oe.editor.tools.spans import SPANS, AddingFlightFeathers, AddingSpan
from oe.editor.tools.state import Button, Pointer, State
from oe.mods.manifest import Item
from oe.render.layers import Layer


class ToolDispatcher:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.state: State = Idle(bench)

    @property
    def is_idle(self) -> bool:
        return isinstance(self.state, Idle)

    def press(self, pointer: Pointer, button: Button = Button.LEFT) -> None:
        self._become(self.state.press(pointer, button))

    def double_click(self, pointer: Pointer) -> None:
        self._become(self.state.double_click(pointer))

    def move(self, pointer: Pointer) -> None:
        self._become(self.state.move(pointer))

    def release(self, pointer: Pointer, button: Button = Button.LEFT) -> None:
        self._become(self.state.release(pointer, button))

    def wheel(self, pointer: Pointer, notches: float) -> None:
        self._become(self.state.wheel(pointer, notches))

    def escape(self) -> None:
        self._become(self.state.escape())

    def start_placing(self, item: Item) -> None:
        self.cancel()
        placing = Planting if item.tool == "grow" else PlacingLink if item.pieces[0].is_block else Placing
        self.state = placing(self.bench, item)

    def start_pasting(self) -> None:
        self.cancel()
        self.state = Pasting(self.bench)

    def select_tool(self, name: str) -> None:
        self.cancel()
        bench = self.bench
        tool = next((tool for tool in (JoiningOrgans, AddingFlightFeathers) if tool.tool == name), None)
        if (tool is JoiningOrgans) != (bench.layer == Layer.ORGANS) or name in (*MARKERS, "Web", "Wrap", "Fledge"):
            bench.layer = Layer.ORGANS if tool is JoiningOrgans else Layer.SKIN
        family = Marking if name in MARKERS else AddingSpan if name in SPANS else Brushing
        self.state = tool(bench) if tool else family(bench, name)

    def pause(self) -> None:
        """Cancel any preview or gesture, but keep the selected brush or the part being placed."""
        self.bench.history.cancel()
        if not (isinstance(self.state, Placing) or self.state.tool):
            self.cancel()

    def cancel(self) -> None:
        """Cancel any gesture, and keep the selection."""
        self.bench.history.cancel()
        self.state = Idle(self.bench)

    def _become(self, state: State | None) -> None:
        self.state = state or Idle(self.bench)
