"""Choosing a file to open or to save to."""

from collections.abc import Callable
from pathlib import Path

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.formats.creature_file import EXTENSION
from oe.core import folders
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.widgets import Ui

KINDS = {  # The noun, the icon, and the player's own folder.
    EXTENSION: ("creature", icons.ICON_FA_PAW, folders.library),
    ".png": ("picture", icons.ICON_FA_IMAGE, folders.library),
    ".behaviour": ("behaviour map", icons.ICON_FA_DIAGRAM_PROJECT, folders.behaviours),
    ".world": ("world", icons.ICON_FA_EARTH_AFRICA, folders.worlds),
    ".csv": ("table", icons.ICON_FA_TABLE, folders.worlds),
    ".nwk": ("tree", icons.ICON_FA_CODE_BRANCH, folders.worlds),
    ".glb": ("model", icons.ICON_FA_CUBE, folders.library),
    ".bam": ("Panda3D actor", icons.ICON_FA_CUBE, folders.library),
    ".stl": ("solid", icons.ICON_FA_CUBE, folders.library),
    ".xml": ("rig", icons.ICON_FA_ROBOT, folders.library),
    ".zip": ("mod", icons.ICON_FA_PUZZLE_PIECE, folders.mods),
}
ALSO_OPENED = {EXTENSION: ".png", ".glb": ".gltf", ".zip": ".toml"}


class Browser(Dialog):
    width = 620.0

    def __init__(
        self, verb: str, folder: Path, name: str, then: Callable[["Browser", Path], None], extension: str = EXTENSION
    ) -> None:
        """`then` gets the chosen path, and sets `finished` once it has succeeded with it."""
        self._extension, (self._noun, self._icon, self._own) = extension, KINDS[extension]
        self.title, self._verb, self._name, self._then = f"{verb} a {self._noun}", verb, name, then
        self.finished = False
        self._enter(folder)

    def contents(self, ui: Ui) -> bool:
        if self.finished:
            return True
        places = (
            ("Up", icons.ICON_FA_ARROW_UP, self._folder.parent),
            ("Library", icons.ICON_FA_BOOK, self._own()),
            ("Home", icons.ICON_FA_HOUSE, Path.home()),
        )
        for name, icon, place in places:
            if ui.button(f"{name} folder", str(place), f"{icon}  {name}"):
                self._enter(place)
            imgui.same_line()
        imgui.align_text_to_frame_padding()
        ui.text(ui.shortened(str(self._folder)[::-1], imgui.get_content_region_avail().x)[::-1], theme.QUIET)

        chosen = self._listing(ui)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        _, self._name = imgui.input_text_with_hint("##name", "A file's name, or a whole path", self._name, flags)
        chosen |= imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
        ui.name_last("file name")
        named = bool(self._name.strip())
        if (
            ui.button(
                f"{self._verb} file", "", self._verb, 110, lit=True, enabled=named, why_not="Type or pick a name first."
            )
            or chosen
        ) and named:
            self._choose(ui)
        imgui.same_line()
        return ui.button("Cancel", "", width=110) or self.finished

    def _listing(self, ui: Ui) -> bool:
        chosen = False
        imgui.push_style_color(imgui.Col_.child_bg, theme.vec4(theme.INK))
        imgui.begin_child("files", ImVec2(0, 290), imgui.ChildFlags_.always_use_window_padding)
        for index, (path, is_folder) in enumerate(self._entries):
            flags = imgui.SelectableFlags_.allow_double_click | imgui.SelectableFlags_.no_auto_close_popups
            if imgui.selectable(f"##{index}", path.name == self._name, flags)[0]:
                if is_folder:
                    self._enter(path)
                else:
                    self._name, chosen = path.name, imgui.is_mouse_double_clicked(0)
            ui.name_last(f"file {path.name}")
            imgui.same_line(14)
            ui.text(f"{icons.ICON_FA_FOLDER if is_folder else self._icon}   {path.name}")
        if not self._entries:
            ui.text(f"There are no {self._noun}s here.", theme.QUIET)
        imgui.end_child()
        imgui.pop_style_color()
        return chosen

    def _enter(self, folder: Path) -> None:
        self._folder = folder
        try:
            inside = sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.is_dir())
        except OSError:
            inside = []
        endings = self._extension, ALSO_OPENED.get(self._extension) if self._verb == "Open" else None
        wanted = sorted(path for path in folder.glob("*") if path.suffix.lower() in endings)
        listed = [(path, True) for path in inside] + [(path, False) for path in wanted]
        self._entries = [(path, is_folder) for path, is_folder in listed if path.name.isprintable()]

    def _choose(self, ui: Ui) -> None:
        try:
            path = self._folder / Path(self._name.strip()).expanduser()
            is_folder = path.is_dir()
            lacks_extension = path.suffix.lower() != self._extension and not is_folder
            if lacks_extension and not (self._verb == "Open" and path.exists()):
                path = path.with_name(path.name + self._extension)
        except (OSError, RuntimeError, ValueError):
            ui.notify("That is not a name that a file can have.")
            return
        if is_folder:
            self._enter(path)
            self._name = ""
        else:
            self._then(self, path)
