"""Picking a creature to bring into a scene: the one in the editor, a starter, or a file."""

from collections.abc import Callable
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import folders
from oe.core.errors import InputError
from oe.editor.files.library import Library
from oe.editor.scene import EditorScene


def choice_buttons(editor: EditorScene, width: float, then: Callable[[Blueprint], None]) -> None:
    ui, third = editor.ui, (width - 12) / 3

    def from_library(path: Path) -> None:
        try:
            then(creature_file.load(path))
        except InputError as error:
            ui.notify(str(error))

    if ui.button("Add yours", f"{editor.bench.blueprint.name}, from the editor", f"{icons.ICON_FA_PLUS} Yours", third):
        then(editor.bench.blueprint)
    imgui.same_line()
    if ui.button("Add from library", "A starter, or one that you have saved", f"{icons.ICON_FA_BOOK} Library", third):
        editor.dialogs.show(Library(editor.catalogue, editor.thumbnails, from_library))
    imgui.same_line()
    if ui.button("Add from file", "From any folder", f"{icons.ICON_FA_FOLDER} File", third):
        editor.file_actions.pick_to_open(
            creature_file.EXTENSION, folders.library(), lambda path: then(creature_file.load(path))
        )
