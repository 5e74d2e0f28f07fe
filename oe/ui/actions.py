"""What a menu entry, a button and a key have in common: each calls one action."""

from collections.abc import Callable
from typing import NamedTuple


class Action(NamedTuple):
    name: str
    icon: str
    about: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()  # The usual ones, such as "Ctrl+S". The first is the one shown.
    enabled: Callable[[], bool] = lambda: True
    lit: Callable[[], bool] = lambda: False
    keeps_tool: bool = False  # Whether a part or a brush stays in hand.
    label: str = ""  # What its button says, if that is not its name.
