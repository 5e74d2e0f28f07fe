"""The top bar, the status bar, and the cards that float over the view."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import castes, edits
from oe.editor.panels.report import ReportCard
from oe.editor.widgets.fields import Fields
from oe.render.layers import Layer
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box

NAME_WIDTH, HOST_BUTTON_WIDTH = 130, 104
LAYERS = tuple(layer.capitalize() for layer in Layer)


class EditorBars:
    """A clicked action is queued in `chosen` and run later, so that it never changes a half-drawn frame."""

    def __init__(self, fields: Fields, actions: Mapping[str, Action]) -> None:
        self._fields, self._ui, self._actions = fields, fields.ui, actions
        self.menus: dict[str, list[list[str]]] = {}  # Each menu's sections, as the names of actions.
        self.host_buttons: Callable[[], Sequence[str]] = tuple  # Names the actions at the right of the top bar.
        self.chosen: list[Action] = []

    def top(self, box: Box, unsaved: bool) -> None:
        ui, bench = self._ui, self._fields.bench
        with ui.panel("top", box):
            ui.text("OE", theme.ACCENT, theme.TITLE_SIZE + 3, bold=True)
            imgui.same_line(0, 16)
            for title in self.menus:
                self._menu(title)
                imgui.same_line()
            for group in (("New", "Generate", "Library", "Save", "Size"), ("Undo", "Redo")):
                for index, name in enumerate(group):
                    imgui.same_line(0, -1 if index else 18)
                    self._button(name, labelled=name not in ("Undo", "Redo"))
            imgui.same_line(max((box.width - NAME_WIDTH) / 2, imgui.get_item_rect_max().x + 18))
            imgui.set_next_item_width(NAME_WIDTH)
            if (typed := self._fields.text("name", bench.blueprint.name, "The creature's name")) is not None:
                bench.apply(lambda b: edits.rename(b, typed))
            if unsaved:
                imgui.same_line()
                ui.text("•", theme.ACCENT)
                ui.name_last("unsaved", "It has changes that are not saved.")
            for from_right, name in enumerate(reversed(self.host_buttons()), 1):
                imgui.same_line(box.width - from_right * (HOST_BUTTON_WIDTH + 6) - 6)
                self._button(name, width=HOST_BUTTON_WIDTH)

    def status(self, hint: str) -> None:
        self._ui.status_bar(hint if "Test drive" in self._actions else hint.partition("   <Test drive")[0])

    def over_view(self, view: Box, report: ReportCard, idle: bool) -> None:
        ui, middle = self._ui, view.middle[0]
        with ui.card("views", middle, view.y + 10, (0.5, 0)):
            for name in (*LAYERS, "Balance", "Side", "Front", "Top", "Frame"):
                self._button(name)
                imgui.same_line(0, 14 if name in ("Skeleton", "Balance") else -1)
        if self._fields.bench.bubble:
            with ui.card("bubble", middle, view.y + view.height - 10, (0.5, 1)):
                imgui.align_text_to_frame_padding()
                ui.text("Drag digits onto the palm, and a claw, nail, hoof, pad or talon onto each end.")
                imgui.same_line(0, 14)
                self._button("Done")
            return
        if not self._fields.bench.blueprint.is_rooted:
            self._castes(view, idle)
        report.in_brief(view, idle)

    def _castes(self, view: Box, idle: bool) -> None:
        ui, bench = self._ui, self._fields.bench
        bodies = castes.castes_of(bench.blueprint)
        buttons = [name for name in ("Add caste", "Behaviour") if name in self._actions]
        if len(bodies) == 1 and not buttons:
            return
        with ui.card("castes", view.middle[0], view.y + 56, (0.5, 0), idle):
            room = (view.width - 270) / len(bodies) - 24
            for caste in (body.caste for body in bodies if len(bodies) > 1):
                label, shown = ui.shortened(caste.name.replace("##", "#"), room), caste == bench.blueprint.caste
                if ui.button(f"caste {caste.id}", f"Edit {caste.name}", label, lit=shown):
                    self.chosen.append(Action(caste.name, "", "", partial(bench.show_caste, caste.id)))
                imgui.same_line()
            for name in buttons:
                self._button(name)
                imgui.same_line()

    def _button(self, name: str, labelled: bool = True, width: float = 0) -> None:
        action = self._actions[name]
        if self._ui.action_button(action, width, "" if labelled else action.icon):
            self.chosen.append(action)

    def _menu(self, title: str) -> None:
        if self._ui.button(title, "", f"{title}  {icons.ICON_FA_ANGLE_DOWN}"):
            imgui.open_popup(title)
        imgui.set_next_window_pos(imgui.ImVec2(imgui.get_item_rect_min().x, imgui.get_item_rect_max().y + 4))
        if imgui.begin_popup(title):
            for index, section in enumerate(self.menus[title]):
                if index:
                    imgui.separator()
                for action in (self._actions[name] for name in section if name in self._actions):
                    if imgui.menu_item(action.name, self._ui.keys.shown(action), action.lit(), action.enabled())[0]:
                        self.chosen.append(action)
                    if not action.enabled():
                        self._ui.refuse_last(action.why_not)
                    self._ui.name_last(f"{title} > {action.name}", action.about)
            imgui.end_popup()
