"""The dialog of settings and key bindings."""

from imgui_bundle import ImVec2, imgui

from game.app.preferences import Preferences, SavedPreferences
from oe.editor.widgets.controls import ParameterControls
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.keymap import KEYS, MODIFIERS, STEERING
from oe.ui.widgets import Ui

PAGE_HEIGHT, KEY_WIDTH, COLUMNS = 330, 104, 2


class SettingsDialog(Dialog):
    title, width = "Settings", 580.0

    def __init__(self, ui: Ui, preferences: SavedPreferences) -> None:
        self._preferences, self._controls, self._binding = preferences, ParameterControls(ui, preferences), ""
        actions = {name: action.keys for name, action in ui.keys.offered.items() if action.about}
        self._groups = {"Steering": STEERING, "On this screen": actions}
        # The actions within one of these groups cannot share a key.
        self._conflict_groups = [STEERING | actions] if ui.keys.steered else [STEERING, actions]

    def contents(self, ui: Ui) -> bool:
        self.keeps_escape = bool(self._binding)
        if imgui.begin_tab_bar("pages", imgui.TabBarFlags_.draw_selected_overline):
            for name, page in (("General", self._general), ("Keys", self._keys)):
                if ui.tab(name):
                    imgui.begin_child(name, ImVec2(0, PAGE_HEIGHT if name == "Keys" else 160))
                    page(ui)
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        if ui.button("Defaults", "Put every setting and key back as it came.", width=110):
            self._preferences.apply(lambda now: Preferences(tutored=now.tutored))
        imgui.same_line()
        can_undo = self._preferences.history.can_undo
        if ui.button(
            "Undo setting",
            "Take back the last change.",
            "Undo",
            110,
            enabled=can_undo,
            why_not="There is nothing to undo.",
        ):
            self._preferences.history.undo()
        imgui.same_line(self.width - 130)
        return ui.button("Close", "", width=110, lit=True)

    def _general(self, ui: Ui) -> None:
        self._binding = ""
        imgui.spacing()
        self._controls.all_of(self._preferences.value, Preferences.changed, prefix="setting ")

    def _keys(self, ui: Ui) -> None:
        if self._binding:
            self._listen(ui)
        width = imgui.get_content_region_avail().x / COLUMNS
        for title, group in self._groups.items():
            ui.heading(title)
            for index, (name, usual) in enumerate(group.items()):
                left = index % COLUMNS * width
                if left:
                    imgui.same_line(left)
                imgui.align_text_to_frame_padding()
                ui.text(ui.shortened(name, width - KEY_WIDTH - 24), theme.QUIET)
                imgui.same_line(left + width - KEY_WIDTH - 16)
                label = "Press a key" if name == self._binding else next(iter(ui.keys.labels(name, usual)), "")
                if ui.button(f"key {name}", "Click, and press its new key.", label, KEY_WIDTH, name == self._binding):
                    self._binding = name

    def _listen(self, ui: Ui) -> None:
        """Bind the next key pressed. If another action has that key, the two actions swap keys."""
        name, steers = self._binding, self._binding in STEERING
        pressed = (k for k, key in KEYS.items() if imgui.is_key_pressed(key, False))
        key = next((k for k in pressed if steers or k not in MODIFIERS), "")
        self._binding = "" if key else name
        if key in ("", "Escape"):
            return
        chord = "+".join([*(word for word, held in MODIFIERS.items() if imgui.is_key_down(held) and not steers), key])
        group_keys = next(group for group in self._conflict_groups if name in group)
        before, chosen = ui.keys.keys(name, group_keys[name]), dict(self._preferences.value.keys)
        for other in (k for k, usual in group_keys.items() if k != name and chord in ui.keys.keys(k, usual)):
            if not before:
                ui.notify(f"{ui.keys.label(chord)} is the key for {other}. Give that another first.")
                return
            chosen[other] = before[0]
        self._preferences.change(keys=tuple(sorted((chosen | {name: chord}).items())))
