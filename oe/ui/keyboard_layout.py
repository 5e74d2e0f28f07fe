"""The player's keyboard layout: which key lies at each place, and what is printed on it.

A key has Panda3D's name for the character that it types. A place is named after the key that a US keyboard has there.
"""

import string
from collections.abc import Mapping

from panda3d.core import ButtonMap

PUNCTUATION = {  # Each one's name in key bindings.
    ",": "Comma",
    ".": "Period",
    "/": "Slash",
    "-": "Minus",
    "=": "Equal",
    ";": "Semicolon",
    "'": "Apostrophe",
    "[": "LeftBracket",
    "]": "RightBracket",
    "\\": "Backslash",
    "`": "Grave",
}
PLACES = (*string.ascii_lowercase, *PUNCTUATION)  # Digits are left out, since every layout prints them in one place.


class KeyboardLayout:
    """Every place has a key of its own. One that types ц, say, stands in for a key that the layout lacks."""

    def __init__(self, typed: Mapping[str, str] | None = None, printed: Mapping[str, str] | None = None) -> None:
        """`typed` and `printed` have the key and its label, by place. With neither, this is the US layout."""
        typed, printed = typed or {}, printed or {}
        self._key_at: dict[str, str] = {}
        for place in PLACES:
            if typed.get(place) in PLACES and typed[place] not in self._key_at.values():
                self._key_at[place] = typed[place]
        unnamed = [place for place in PLACES if place not in self._key_at]
        lacking = [key for key in PLACES if key not in self._key_at.values()]
        self._key_at |= {place: place for place in unnamed if place in lacking}
        spare = (key for key in lacking if key not in unnamed)
        self._key_at |= {place: next(spare) for place in unnamed if place not in lacking}
        self._labels = {self._key_at[place]: printed[place].upper() for place in unnamed if printed.get(place)}

    @classmethod
    def of(cls, keyboard_map: ButtonMap) -> "KeyboardLayout":
        places = {keyboard_map.get_raw_button(k).name: k for k in range(keyboard_map.get_num_buttons())}
        typed = {place: keyboard_map.get_mapped_button(k).name for place, k in places.items()}
        return cls(typed, {place: keyboard_map.get_mapped_button_label(k) for place, k in places.items()})

    def key_at(self, place: str) -> str:
        return self._key_at.get(place, place)

    def label(self, key: str) -> str:
        """What is printed on a key that stands in for another. Any other key gives nothing."""
        return self._labels.get(key, "")
