"""Telling the player when a click or a stroke with a tool in hand has changed nothing."""

from oe.blueprint.blueprint import Blueprint
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.tools.state import Button, Pointer
from oe.ui.widgets import Ui


class MissedClicks:
    def __init__(self, ui: Ui, tools: ToolDispatcher) -> None:
        self._ui, self._tools = ui, tools
        self._at_press: tuple[Blueprint, int] | None = None  # The creature, and how many notices there had been.

    def press(self, pointer: Pointer, button: Button) -> None:
        """Call this before the tools hear of the press."""
        uses_tool = button == Button.LEFT and not (pointer.alt or self._tools.is_idle)
        self._at_press = (self._tools.bench.history.present, self._ui.notice_count) if uses_tool else None

    def release(self, pointer: Pointer, button: Button) -> None:
        """Call this after the tools have heard of the release."""
        bench, before, self._at_press = self._tools.bench, self._at_press, None
        if button == Button.LEFT and before == (bench.history.present, self._ui.notice_count):
            is_on_it = pointer.inside and bench.pick_any(pointer.x, pointer.y)
            self._ui.notify("That changed nothing there." if is_on_it else "That missed the creature.")
