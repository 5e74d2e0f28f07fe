"""Modal dialogs: the frame that they share, and plain questions."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui

from oe.ui import theme
from oe.ui.widgets import FIXED, Ui, grid


class Dialog:
    title = ""
    width = 460.0
    keeps_escape = False  # Whether it has its own use for that key just now.

    def contents(self, ui: Ui) -> bool:
        """Draw the dialog. True means that it is finished."""
        raise NotImplementedError


@dataclass(frozen=True)
class Answer:
    label: str
    then: Callable[[], object] = lambda: None


class Question(Dialog):
    """The first answer is the default, which Enter gives. Escape closes it with none."""

    def __init__(self, title: str, text: str, *answers: Answer) -> None:
        self.title, self.text, self._answers = title, text, answers or (Answer("OK"),)

    def contents(self, ui: Ui) -> bool:
        ui.text(self.text, wrap=0)
        imgui.spacing()
        chosen = None
        for index, answer in grid(enumerate(self._answers)):
            width = max(110, imgui.calc_text_size(answer.label).x + 24)
            if ui.button(answer.label, "", width=width, lit=not index) or (not index and enter_pressed()):
                chosen = answer
        if chosen:
            chosen.then()
        return chosen is not None


def enter_pressed() -> bool:
    return not imgui.is_window_appearing() and imgui.is_key_pressed(imgui.Key.enter, False)


class Dialogs:
    """The open dialogs. Only the top one is shown, and closing it shows the one beneath."""

    def __init__(self) -> None:
        self.stack: list[Dialog] = []

    def show(self, dialog: Dialog) -> None:
        self.stack.append(dialog)

    def draw(self, ui: Ui) -> None:
        if not self.stack:
            return
        dialog = self.stack[-1]
        name = f"dialog {dialog.title}"
        if not imgui.is_popup_open(name):
            imgui.open_popup(name)
        imgui.set_next_window_pos(ImVec2(*ui.screen.middle), 0, ImVec2(0.5, 0.5))
        imgui.set_next_window_size(ImVec2(dialog.width, 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(20, 18))
        shown = imgui.begin_popup_modal(name, None, FIXED)[0]
        imgui.pop_style_var()
        if shown:
            ui.text(dialog.title, size=theme.TITLE_SIZE, bold=True)
            imgui.spacing()
            if dialog.contents(ui) or (imgui.is_key_pressed(imgui.Key.escape, False) and not dialog.keeps_escape):
                self.stack.remove(dialog)
            if not self.stack or self.stack[-1] is not dialog:
                imgui.close_current_popup()
            imgui.end_popup()
