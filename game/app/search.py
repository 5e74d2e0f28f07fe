"""A list of everything that can be done on this screen, narrowed by typing."""

from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.dialogs import Dialog, enter_pressed
from oe.ui.widgets import Ui

NAME_WIDTH, KEY_WIDTH, HEIGHT = 170, 96, 340


class SearchDialog(Dialog):
    title, width = "Find an action", 720.0

    def __init__(self, actions: Sequence[Action]) -> None:
        self._actions, self._typed, self._at = actions, "", 0

    @property
    def found(self) -> list[Action]:
        """The actions that contain every typed word. Matches in the name come first."""
        typed = self._typed.casefold().strip()
        matches = (a for a in self._actions if all(word in f"{a.name} {a.about}".casefold() for word in typed.split()))
        return sorted(matches, key=lambda a: (typed != a.name.casefold(), typed not in a.name.casefold()))

    def contents(self, ui: Ui) -> bool:
        if not (imgui.is_any_item_active() or imgui.is_mouse_down(0) or imgui.is_mouse_released(0)):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        hint = "Type a word, such as fly, horn or export"
        changed, self._typed = imgui.input_text_with_hint("##search", hint, self._typed)
        ui.name_last("search")
        found, step = self.found, imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        self._at = max(min((self._at + step) * (not changed), len(found) - 1), 0)
        chosen = found[self._at] if found and enter_pressed() else None
        imgui.begin_child("found", ImVec2(0, HEIGHT))
        for index, action in enumerate(found):
            if imgui.selectable(f"##{index}", index == self._at, imgui.SelectableFlags_.no_auto_close_popups)[0]:
                chosen = action
            if index == self._at and (step or changed):
                imgui.set_scroll_here_y()
            if imgui.is_item_visible():
                self._row(ui, action)
        if not found:
            ui.text("Nothing here matches.", theme.QUIET)
        imgui.end_child()
        if chosen and not chosen.enabled():
            ui.notify(chosen.why_not)
        elif chosen:
            chosen.run()
            return True
        return ui.button("Close", "", width=110)

    def _row(self, ui: Ui, action: Action) -> None:
        ui.name_last(f"found {action.name}")
        imgui.same_line(6)
        ui.text(ui.shortened(action.name, NAME_WIDTH - 14), theme.TEXT if action.enabled() else theme.QUIET)
        imgui.same_line(NAME_WIDTH)
        ui.text(ui.shortened(action.about, self.width - NAME_WIDTH - KEY_WIDTH - 60), theme.QUIET)
        imgui.same_line(self.width - KEY_WIDTH - 50)
        ui.text(ui.keys.shown(action), theme.ACCENT)
