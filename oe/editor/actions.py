"""What a menu entry, a button and a key have in common: each calls one action."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

_MODIFIERS = {"Ctrl": imgui.Key.mod_ctrl, "Shift": imgui.Key.mod_shift}


class Action(NamedTuple):
    name: str
    icon: str
    about: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()  # Such as "Ctrl+S". The first is the one shown.
    enabled: Callable[[], bool] = lambda: True
    lit: Callable[[], bool] = lambda: False
    keeps_tool: bool = False  # Whether a part or a brush stays in hand.

    @property
    def tooltip(self) -> str:
        return f"{self.about} ({self.keys[0]})" if self.keys else self.about

    def is_pressed(self, typing: bool = False) -> bool:
        """While the player is `typing`, the text box keeps every key but those that save."""
        return any(_is_pressed(keys) for keys in self.keys if not typing or keys.endswith("+S") or keys == "Tab")


def _is_pressed(keys: str) -> bool:
    *modifiers, letter = keys.split("+")
    chord = imgui.Key[f"_{letter}" if letter.isdigit() else letter.lower()].value
    return imgui.is_key_chord_pressed(chord + sum(_MODIFIERS[modifier].value for modifier in modifiers))
