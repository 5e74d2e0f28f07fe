"""The player's lines: starting one, going on with one, and its history as a row of bodies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.lineage import line_file
from game.lineage.designs import FOUNDER_BUDGET
from game.lineage.history import captions
from game.lineage.life import stock_swimmer
from game.lineage.line_file import Line
from game.lineage.milestones import MILESTONES
from game.lineage.mutation import POINTS
from game.scenes.creature_picker import choice_buttons
from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.editor.scene import BOTTOM, TOP, EditorScene
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.dialogs import Answer, Question
from oe.ui.widgets import Box, grid

LEFT, TILE = 300, ImVec2(180, 118)  # points
INTRODUCTION = (
    "Be one animal in a living crater. Find food, keep away from hunters, grow up, and win a mate. Each brood gives "
    f"you {POINTS} mutation points to spend in the editor, and then you are born in the new body. The other species "
    "evolve meanwhile."
)


class LinesRoutes(NamedTuple):
    found: Callable[[Blueprint], None]
    resume: Callable[[Path, Line], None]
    export: Callable[[Line], None]
    leave: Callable[[], None]


class LinesScene:
    def __init__(self, editor: EditorScene, routes: LinesRoutes) -> None:
        self._editor, self._ui, self._routes, self._swimmer = editor, editor.ui, routes, stock_swimmer()
        self._folders, self._wanted = line_file.line_folders(), list[Callable[[], object]]()
        self.folder: Path | None = None
        self.line: Line | None = None
        self.error, self._captions = "", dict[int, list[str]]()
        if self._folders:
            self._choose(self._folders[0])

    def frame(self, seconds: float) -> None:
        ui, (_, _, width, height) = self._ui, self._ui.screen
        with ui.panel("top", Box(0, 0, width, TOP)):
            ui.title("Lineage", 140)
            imgui.same_line(width - 116)
            leave = Action("Editor", icons.ICON_FA_PEN, "Back to the editor", self._routes.leave, ("Tab", "Escape"))
            self._offer(leave, 104)
        with ui.panel("lines", Box(0, TOP, LEFT, height - TOP - BOTTOM), scrolls=True):
            self._menu(LEFT - 33)
        with ui.panel("history", Box(LEFT, TOP, width - LEFT, height - TOP - BOTTOM), scrolls=True):
            self._history(self.folder, self.line) if self.folder and self.line else self._introduction()
        ui.status_bar("Click a body: go back to its birth   Esc: back" if self.line else "Esc: back")
        wanted, self._wanted[:] = self._wanted[:1], []
        for run in wanted:
            run()

    def _choose(self, folder: Path) -> None:
        self.folder, self.line, self.error, self._captions = folder, None, "", {}
        try:
            self.line = line_file.load(folder)
        except InputError as error:
            self.error = str(error)

    def _offer(self, action: Action, width: float) -> None:
        if self._ui.action_button(action, width) | self._ui.keys.pressed(action) and action.enabled():
            self._wanted.append(action.run)

    def _found(self, body: Blueprint) -> None:
        self._wanted.append(partial(self._routes.found, body))

    def _menu(self, width: float) -> None:
        ui, portrait = self._ui, self._editor.thumbnails.of_creature(self._swimmer)
        ui.heading("Start a line")
        about = "A small, simple swimmer, on the reef"
        if ui.tile("New line", "As a minnow", portrait, ImVec2(width, 0.66 * width), about, lit=not self._folders):
            self._found(self._swimmer)
        ui.note(f"Or as any animal that costs up to {FOUNDER_BUDGET}:", theme.SMALL_SIZE)
        choice_buttons(self._editor, width, self._found)
        if self._folders:
            ui.heading("Your lines")
        for k, folder in enumerate(self._folders):
            label = ui.shortened(folder.name.encode(errors="replace").decode().replace("#", ""), width - 20)
            if ui.button(f"line {k}", "", label, width, lit=folder == self.folder):
                self._choose(folder)

    def _introduction(self) -> None:
        ui = self._ui
        imgui.indent(24)
        imgui.dummy(ImVec2(0, 24))
        if self.error:
            ui.text(self.error, theme.WARNING, wrap=0)
            ui.name_last("damaged line")
        ui.text("Live as your species", theme.ACCENT, 30, bold=True)
        ui.text(INTRODUCTION, size=17, wrap=620)
        imgui.dummy(ImVec2(0, 12))
        for title, how in MILESTONES.values():
            ui.text(f"{icons.ICON_FA_FLAG}  {title}", bold=True)
            imgui.same_line(230)
            ui.note(how)

    def _history(self, folder: Path, line: Line) -> None:
        ui, has_ended = self._ui, not line.now.animal
        ui.text(f"The line of {line.body.name}", theme.ACCENT, 26, bold=True, wrap=0)
        reached = f"{len(line.now.milestones)} of {len(MILESTONES)} milestones."
        ui.note(f"It has ended. Click a body to go back to its birth. {reached}" if has_ended else reached)
        go_on = Action(
            "Go on", icons.ICON_FA_PLAY, "From where you left it", partial(self._routes.resume, folder, line)
        )
        go_on = go_on._replace(keys=("Enter",), lit=lambda: not has_ended)
        self._offer(go_on.only_if(lambda: not has_ended, "It has ended. Click a body to go back to its birth."), 140)
        imgui.same_line()
        about = "Save all its bodies, from first to last, as one picture"
        self._offer(Action("Export picture", icons.ICON_FA_IMAGE, about, partial(self._routes.export, line)), 160)
        imgui.dummy(ImVec2(0, 6))
        columns = max(int((imgui.get_content_region_avail().x + 8) // (TILE.x + 8)), 1)
        for index in grid(range(len(line.generations)), columns, 8):
            imgui.begin_group()
            self._generation(folder, line, index)
            imgui.end_group()

    def _generation(self, folder: Path, line: Line, index: int) -> None:
        ui, is_seen, later = self._ui, imgui.is_rect_visible(TILE), len(line.generations) - index - 1
        portrait = self._editor.thumbnails.of_creature(line.generations[index].body) if is_seen else None
        if portrait and index not in self._captions:
            self._captions[index] = captions(line, index, ui.imperial)
        if ui.tile(f"generation {index + 1}", "", portrait, TILE, "Go back to its birth"):
            text = "All that has happened since its birth will be forgotten"
            text += f", with {later} later generation{'s' * (later > 1)}." if later else "."
            go = Answer(
                "Go back", partial(self._wanted.append, partial(self._routes.resume, folder, line.back_to(index)))
            )
            self._editor.dialogs.show(Question(f"Go back to generation {index + 1}?", text, Answer("Cancel"), go))
        name, figures, *reached = self._captions.get(index, [f"Generation {index + 1}", ""])
        ui.text(name, bold=True)
        ui.text(figures, theme.QUIET, theme.SMALL_SIZE)
        ui.text(", ".join(reached), theme.ACCENT, theme.SMALL_SIZE, wrap=TILE.x)
