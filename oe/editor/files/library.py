"""The library: the starters and the player's own creatures, as pictures."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from imgui_bundle import ImVec2, imgui

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import folders
from oe.core.errors import InputError
from oe.editor.widgets.thumbnails import Thumbnails
from oe.mods.catalogue import Catalogue, creatures_in
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.widgets import Ui, grid

COLUMNS, TILE = 4, (190, 146)


class _Entry:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def contents(self) -> Blueprint | InputError:
        try:
            return creature_file.load(self.path)
        except InputError as error:
            return error


class Library(Dialog):
    title = "Library"
    width = COLUMNS * (TILE[0] + 6) + 46.0

    def __init__(self, catalogue: Catalogue, thumbnails: Thumbnails, then: Callable[[Path], None]) -> None:
        self._thumbnails, self._then = thumbnails, then
        shelves = {"Your creatures": creatures_in(folders.library()), "Starters": list(catalogue.starters.values())}
        self._shelves = {name: [_Entry(path) for path in paths] for name, paths in shelves.items()}

    def contents(self, ui: Ui) -> bool:
        chosen = None
        imgui.begin_child("shelves", ImVec2(0, 520))
        for shelf, entries in self._shelves.items():
            ui.heading(shelf)
            imgui.push_id(shelf)
            for entry in grid(entries, COLUMNS):
                if self._tile(ui, entry):
                    chosen = entry.path
            imgui.pop_id()
            if not entries:
                ui.text("Creatures that you save in the library's folder appear here.", theme.QUIET)
        imgui.end_child()
        if chosen:
            self._then(chosen)
        return ui.button("Close", "", width=110) or chosen is not None

    def _tile(self, ui: Ui, entry: _Entry) -> bool:
        size, name = ImVec2(*TILE), f"creature {entry.path.stem}".encode(errors="replace").decode()
        if not imgui.is_rect_visible(size):  # A long shelf reads only the files in view.
            imgui.dummy(size)
            return False
        if isinstance(entry.contents, InputError):
            return ui.tile(name, "Cannot be opened", None, size, str(entry.contents))
        picture = self._thumbnails.of_creature(entry.contents)
        return ui.tile(name, entry.contents.name, picture, size, name.removeprefix("creature "))
