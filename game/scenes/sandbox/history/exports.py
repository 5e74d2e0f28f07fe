"""The buttons that save a world's tables and its tree of life for other programs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem import tables
from game.ecosystem.sandbox import Sandbox
from oe.core import files, folders
from oe.editor.scene import EditorScene

EXPORTS: dict[str, tuple[str, str, Callable[[Sandbox], str]]] = {
    "Census": (".csv", "Each species' numbers and traits over time, as CSV", tables.census_csv),
    "The living": (".csv", "Every animal and plant with its genes, as CSV", tables.living_csv),
    "Events": (".csv", "The log, as CSV", tables.events_csv),
    "Tree": (".nwk", "The tree of life, as Newick", tables.newick),
}


def export_menu(editor: EditorScene, sandbox: Sandbox, width: float) -> None:
    ui = editor.ui

    def write(text_of: Callable[[Sandbox], str], path: Path) -> None:
        files.write_atomically(path, text_of(sandbox).encode())
        ui.notify(f"Saved {path.name}", good_news=True)

    if ui.begin_combo("Export", f"{icons.ICON_FA_FILE_EXPORT}  Export", "Save tables for other programs", width):
        for name, (extension, about, text_of) in EXPORTS.items():
            if imgui.selectable(f"{name} ({extension})", False)[0]:
                editor.file_actions.pick_to_save(extension, folders.worlds(), name, partial(write, text_of))
            ui.name_last(f"Export {name}", about)
        imgui.end_combo()
