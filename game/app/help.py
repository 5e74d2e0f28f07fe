"""The overlay of the controls for the screen that the player is on."""

from collections.abc import Callable, Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.app import gamepad
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.keymap import STEERING
from oe.ui.widgets import Ui

COLUMN, ROWS = 250, 19
SCULPTING = (
    ("Click", "Select a part"),
    ("Drag", "Move a part or handle"),
    ("Wheel", "Thicken it, or zoom"),
    ("Shift+click", "Add to the selection"),
    ("Drag on nothing", "Select with a box"),
    ("Right-drag", "Turn the view"),
    ("Middle-drag", "Slide the view"),
    ("Shift+right-drag", "Slide it, too"),
    ("Hold S", "Choose symmetry"),
    ("Escape", "Cancel, or let go"),
)
LOOKING = (("Right-drag", "Turn the view"), ("Wheel", "Zoom"), ("Escape", "Cancel, or go back"))


class HelpDialog(Dialog):
    title = "Controls"

    def __init__(self, ui: Ui, sculpting: bool, start_tutorial: Callable[[], None]) -> None:
        keys, self._start_tutorial = ui.keys, start_tutorial
        self._columns: list[tuple[str, Sequence[tuple[str, str]]]] = [("Mouse", SCULPTING if sculpting else LOOKING)]
        if keys.steered:
            self._columns = [
                ("Steering", [*((" or ".join(keys.labels(*pair)), pair[0]) for pair in STEERING.items()), *LOOKING]),
                ("Gamepad", gamepad.LAYOUT),
            ]
        bound = [(keys.shown(action), name) for name, action in keys.offered.items() if keys.shown(action)]
        self._columns += [("Keys", bound[start : start + ROWS]) for start in range(0, len(bound), ROWS)]
        self.width = COLUMN * max(len(self._columns), 2) + 30.0

    def contents(self, ui: Ui) -> bool:
        for index, (title, rows) in enumerate(self._columns):
            if index:
                imgui.same_line(20 + index * COLUMN)
            imgui.begin_group()
            ui.text(title.upper(), theme.QUIET, theme.SMALL_SIZE - 1, bold=True)
            for keys, effect in rows:
                ui.text(keys, theme.ACCENT, theme.SMALL_SIZE + 1)
                imgui.same_line(104)
                ui.text(ui.shortened(effect, COLUMN - 104, theme.SMALL_SIZE + 1), size=theme.SMALL_SIZE + 1)
            imgui.end_group()
        imgui.spacing()
        ui.text("The foot of the screen always says what click, drag and wheel do now.", theme.QUIET)
        if taught := ui.button("Tutorial", "Make a first creature.", f"{icons.ICON_FA_GRADUATION_CAP}  Tutorial", 110):
            self._start_tutorial()
        imgui.same_line(self.width - 130)
        return ui.button("Close", "", width=110, lit=True) or taught
