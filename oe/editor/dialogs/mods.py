"""The list of mods, and naming a part of one's own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.core import folders
from oe.core.errors import InputError
from oe.editor.files.file_actions import FileActions
from oe.editor.model.mod_watcher import ModWatcher
from oe.mods.catalogue import BASE, Listing, load_catalogue
from oe.plugins import load_plugins
from oe.ui import theme
from oe.ui.dialogs import Dialog, enter_pressed
from oe.ui.widgets import Ui


class ModList(Dialog):
    title, width = "Mods", 640.0

    def __init__(self, mod_watcher: ModWatcher, file_actions: FileActions) -> None:
        self._mod_watcher, self._file_actions = mod_watcher, file_actions

    def contents(self, ui: Ui) -> bool:
        imgui.push_style_color(imgui.Col_.child_bg, theme.vec4(theme.INK))
        imgui.begin_child("mods", ImVec2(0, 340), imgui.ChildFlags_.always_use_window_padding)
        for index, mod in enumerate(list(load_catalogue().mods.values())):
            self._row(ui, index, mod)
        plugins = load_plugins()
        for index, name in enumerate(dict.fromkeys([*plugins.found, *plugins.faults])):
            if not index:
                ui.heading("Plug-ins, which are Python packages")
            ui.text(name, bold=True)
            if name in plugins.faults:
                ui.text(plugins.faults[name], theme.WARNING, wrap=0)
        imgui.end_child()
        imgui.pop_style_color()
        ui.note(f"Mods are in {folders.mods()}, and reload when a file changes.")
        imgui.spacing()
        if ui.button("Install a mod", "From a zip, or a folder's mod.toml.", f"{icons.ICON_FA_DOWNLOAD}  Install"):
            self._file_actions.pick_to_open(".zip", Path.home(), self._mod_watcher.install)
        imgui.same_line()
        label = f"{icons.ICON_FA_CUBE}  Part from a mesh"
        if ui.button("Part from a mesh", "Make a mod round a .glb or .gltf.", label):
            self._file_actions.pick_to_open(".glb", Path.home(), self._mod_watcher.wrap)
        imgui.same_line(self.width - 130)
        return ui.button("Close", "", width=110, lit=True)

    def _row(self, ui: Ui, index: int, mod: Listing) -> None:
        if index:
            imgui.separator()
        imgui.begin_disabled(mod.id == BASE or not mod.version)
        changed, on = imgui.checkbox(f"##{index}", mod.on and bool(mod.version))
        imgui.end_disabled()
        ui.name_last(f"mod {mod.id}", "Creatures that use a mod which is off open with placeholders.")
        if changed:
            self._file_actions.attempt("It could not be switched", partial(self._mod_watcher.switch, mod.id, on))
        imgui.same_line()
        imgui.begin_group()
        imgui.align_text_to_frame_padding()
        ui.text(mod.name or mod.id, bold=True)
        imgui.same_line(0, 10)
        count = sum(name.startswith(f"{mod.id}:") for name in load_catalogue().items)
        parts = f", {count} part{'s' * (count > 1)}" if count and not mod.error else ""
        ui.text(f"{mod.id} {mod.version}{parts}", theme.QUIET)
        if mod.error or mod.about:
            ui.text(mod.error or mod.about, theme.WARNING if mod.error else theme.QUIET, wrap=0)
        imgui.end_group()


class PartNamer(Dialog):
    title = "Save as a part"

    def __init__(self, name: str, then: Callable[[str], object]) -> None:
        self._name, self._then = name, then

    def contents(self, ui: Ui) -> bool:
        ui.text("It goes into your own mod, My parts, with all that is on it.", wrap=0)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        _, self._name = imgui.input_text("##name", self._name, imgui.InputTextFlags_.auto_select_all)
        ui.name_last("part name")
        if ui.button("Save part", "", "Save", 110, lit=True) or enter_pressed():
            try:
                self._then(self._name)
                return True
            except InputError as error:
                ui.notify(str(error))
        imgui.same_line()
        return ui.button("Cancel", "", width=110)
