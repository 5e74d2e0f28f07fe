"""Key bindings. Each scene asks it about its actions every frame, so it also knows which actions are available.

A binding names a key by what the key types. The usual steering keys are places instead, so that W, A, S and D lie
under the fingers in any layout. While the player steers, so are the other usual letters, or two could clash.
"""

import re
import string
from collections.abc import Mapping

from imgui_bundle import imgui

from oe.sim.controls import Keys
from oe.ui.actions import Action
from oe.ui.imgui_backend import imgui_key
from oe.ui.keyboard_layout import PUNCTUATION, KeyboardLayout

Key = imgui.Key
STEERING = {
    "Forward": ("W", "Up"),
    "Back": ("S", "Down"),
    "Turn left": ("A", "Left"),
    "Turn right": ("D", "Right"),
    "Step left": ("Q",),
    "Step right": ("E",),
    "Rise": ("Space",),
    "Dive": ("X",),
    "Sprint": ("Shift",),
    "Bite": ("F",),
}
MODIFIERS = {"Ctrl": Key.mod_ctrl, "Shift": Key.mod_shift, "Alt": Key.mod_alt}
# On macOS, "Ctrl" in a binding is the Cmd key, as ImGui swaps the two. Cmd+W closes things there, and Cmd+Y is no redo.
MAC_CHORDS = {"Ctrl+W": "Ctrl+B", "Ctrl+Y": "Ctrl+Shift+Z"}
_WORDS = "Space Tab Enter Escape Delete Backspace Insert Home End"
_NAMES = {letter: letter.upper() for letter in string.ascii_lowercase} | PUNCTUATION  # From Panda3D's to a binding's.
_CHARACTERS = {name: character for character, name in _NAMES.items()}
KEYS = {
    **{name: key for character, name in _NAMES.items() if (key := imgui_key(character))},
    **{name: imgui.Key[name.lower()] for name in _WORDS.split()},
    **{f"F{k}": imgui.Key[f"f{k}"] for k in range(1, 13)},
    **{digit: imgui.Key[f"_{digit}"] for digit in string.digits},
    **{way: imgui.Key[f"{way.lower()}_arrow"] for way in ("Up", "Down", "Left", "Right")},
    **MODIFIERS,
}


def is_chord(text: str) -> bool:
    *modifiers, key = text.split("+")
    return key in KEYS and all(modifier in MODIFIERS for modifier in modifiers)


class Keymap:
    def __init__(self) -> None:
        self.chosen: Mapping[str, str] = {}  # The player's own bindings, by action name.
        self.layout, self.on_mac = KeyboardLayout(), False
        self.pad, self.look = Keys(), (0.0, 0.0)  # A gamepad's steering, and its camera stick.
        self.walking = False  # Whether the player has chosen to walk, in place of an easy run.
        self.muted = False  # While a dialog is open.
        self.offered: dict[str, Action] = {}  # In the last frame that was not muted,
        self.steered = False  # and whether anything was steered in it.
        self.tried: list[tuple[Action, bool]] = []  # The actions pressed in this frame, and whether each was enabled.
        self._offering, self._steering = dict[str, Action](), False
        self._requests, self._due = set[str](), set[str]()

    def begin(self, muted: bool) -> None:
        if not self.muted:
            self.offered, self.steered = self._offering, self._steering
        self._offering, self._steering, self.muted, self.tried = {}, False, muted, []
        self._due, self._requests = (set(), self._requests) if muted else (self._requests, set())

    def request(self, name: str) -> None:
        """Trigger an action in the next frame, as if its key were pressed."""
        self._requests.add(name)

    def keys(self, name: str, usual: tuple[str, ...]) -> tuple[str, ...]:
        """The keys for an action, after any rebinding. An action that has Escape always keeps it."""
        if name in self.chosen:
            return (self.chosen[name], *("Escape",) * ("Escape" in usual))
        if (self.steered or name in STEERING) and not self._places_are_taken:
            usual = tuple(map(self._at_place, usual))
        return tuple(MAC_CHORDS.get(chord, chord) for chord in usual) if self.on_mac else usual

    def _at_place(self, key: str) -> str:
        return _NAMES[self.layout.key_at(_CHARACTERS[key])] if key in _CHARACTERS else key

    @property
    def _places_are_taken(self) -> bool:
        """Whether a key that was chosen in another layout, or in the first release, lies at a steering key's place."""
        taken = {
            key for name, key in self.chosen.items() if name in STEERING or (self.steered and name in self.offered)
        }
        free = (usual[0] for name, usual in STEERING.items() if name not in self.chosen)
        return bool(taken) and any(self._at_place(key) in taken for key in free)

    def label(self, chord: str) -> str:
        """A binding, as it is printed on the player's keyboard."""
        return self.layout.label(_CHARACTERS.get(chord, "")) or self.with_modifier_labels(f"{chord}+")[:-1]

    def with_modifier_labels(self, text: str) -> str:
        """Text that mentions keys such as Ctrl+C, with a Mac's names for them on a Mac."""
        return text.replace("Ctrl+", "Cmd+").replace("Alt+", "Option+") if self.on_mac else text

    def labels(self, name: str, usual: tuple[str, ...]) -> list[str]:
        return [self.label(chord) for chord in self.keys(name, usual)]

    def shown(self, action: Action) -> str:
        return next(iter(self.labels(action.name, action.keys)), "")

    def tooltip(self, action: Action) -> str:
        return f"{action.about} ({keys})" if (keys := self.shown(action)) else action.about

    def filled(self, hint: str) -> str:
        """Replace each `<Forward>` (a steering key) or `<Pause P>` (an action and its default key) by the bound key."""

        def key(found: re.Match[str]) -> str:
            name, _, usual = (found[1], "", STEERING[found[1]][0]) if found[1] in STEERING else found[1].rpartition(" ")
            return self.labels(name, (usual,))[0] if name else found[0]

        return self.with_modifier_labels(re.sub(r"<([\w +]+)>", key, hint))

    def pressed(self, action: Action, typing: bool = False) -> bool:
        """Whether the action's key was pressed. While the player is `typing`, only Tab, F1 to F12 and saving count."""
        self._offering[action.name] = action
        return self.attempted(action, typing)

    def attempted(self, action: Action, typing: bool = False) -> bool:
        """As `pressed`, for an action that is not on offer. Its key then only says why."""
        taken = {self.chosen.get(name) for name in STEERING if self.steered}
        if action.name not in self.chosen:  # A usual key gives way to one that the player has chosen.
            taken |= {self.chosen.get(name) for name in self.offered}
        chords = (chord for chord in self.keys(action.name, action.keys) if chord not in taken and not self.muted)
        is_pressed = action.name in self._due or any(
            imgui.is_key_chord_pressed(sum(KEYS[key].value for key in chord.split("+")))
            for chord in chords
            if not typing or re.fullmatch(r"Ctrl.*\+S|Tab|F\d+", chord)
        )
        if is_pressed:
            self.tried.append((action, action.enabled()))
        return is_pressed

    def steering(self) -> Keys:
        """The steering from the keyboard and the gamepad together."""
        self._steering = True
        if self.muted or imgui.get_io().want_text_input:
            return Keys()
        held = {
            name: any(imgui.is_key_down(KEYS[chord.rpartition("+")[2]]) for chord in self.keys(name, usual))
            for name, usual in STEERING.items()
        }
        keys = Keys(
            forward=held["Forward"] - held["Back"],
            sideways=held["Step right"] - held["Step left"],
            turn=held["Turn left"] - held["Turn right"],
            rise=held["Rise"] - held["Dive"],
            effort=held["Sprint"],
            bite=held["Bite"],
        )
        return Keys(*(float(key or stick) for key, stick in zip(keys, self.pad, strict=True)))
