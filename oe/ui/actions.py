"""An action: the one thing that a menu entry, a button and a key all call."""

from collections.abc import Callable
from typing import NamedTuple


class Action(NamedTuple):
    name: str
    icon: str
    about: str  # The tooltip.
    run: Callable[[], object]
    keys: tuple[str, ...] = ()  # The usual ones, such as "Ctrl+S". The first is the one shown.
    enabled: Callable[[], bool] = lambda: True
    lit: Callable[[], bool] = lambda: False  # Whether its button is highlighted.
    keeps_tool: bool = False  # Whether the selected brush, or the part being placed, survives the action.
    label: str = ""  # What its button says, if that is not its name.
    why_not: str = ""  # What the player is told on trying it while it is not enabled.

    def only_if(self, enabled: Callable[[], bool], why_not: str) -> "Action":
        return self._replace(enabled=enabled, why_not=why_not)
