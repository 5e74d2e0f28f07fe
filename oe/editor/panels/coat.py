"""The inspector's tab for the coat: its layers, and their pictures as files."""

from functools import partial
from pathlib import Path
from typing import get_args

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.coat import MAX_LAYERS, CoatLayer, Pattern
from oe.blueprint.edits import coat_edits
from oe.blueprint.parameters import rgb
from oe.core import files, images
from oe.editor.files.file_actions import FileActions
from oe.editor.widgets.fields import Fields
from oe.mesh.coverings.patterns import layer_picture
from oe.ui import theme

MADE_PATTERNS = tuple(pattern for pattern in get_args(Pattern) if pattern != "image")
OF_A_PICTURE = ("scale", "reach", "opacity", "mapping")


class CoatPanel:
    def __init__(self, fields: Fields, file_actions: FileActions) -> None:
        self._fields = fields
        self._ui = fields.ui
        self._bench = fields.bench
        self._file_actions = file_actions
        self._chosen = -1

    def draw(self) -> None:
        fields, ui, coat = self._fields, self._ui, self._bench.blueprint.coat
        index = self._chosen if 0 <= self._chosen < len(coat.layers) else len(coat.layers) - 1
        for k, layer in reversed(list(enumerate(coat.layers))):
            if imgui.selectable(f"##layer {k}", k == index)[0]:
                self._chosen = k
            ui.name_last(f"layer {k}")
            for x, tint in ((14, layer.colour), (30, layer.second)):
                imgui.same_line(x)
                ui.text(icons.ICON_FA_SQUARE, theme.QUIET if layer.image else rgb(tint))
            imgui.same_line(54)
            ui.text(layer.pattern.capitalize())
        self._buttons(index, len(coat.layers))
        layer, setter = coat.layers[index], partial(coat_edits.set_layer, index=index)
        ui.heading(layer.pattern)
        imgui.push_id(index)
        fields.all_of(layer, setter, lambda name: name in OF_A_PICTURE if layer.image else name != "pattern")
        imgui.pop_id()
        save_help = "Write this layer's texture, to edit elsewhere."
        pressed = fields.buttons({"Save PNG": save_help, "Swap in a PNG": "Use any picture instead."})
        if pressed == "Save PNG":
            self._file_actions.export_picture(layer.pattern, partial(_write, layer))
        elif pressed:
            self._file_actions.import_picture(partial(self._swap, index))
        imgui.separator()
        fields.all_of(coat, edits.set_coat)

    def _buttons(self, index: int, count: int) -> None:
        ui, bench = self._ui, self._bench
        label = f"{icons.ICON_FA_PLUS}  Add a layer"
        if ui.button(
            "Add layer",
            "On top of the rest.",
            label,
            150,
            enabled=count < MAX_LAYERS,
            why_not=f"A coat has at most {MAX_LAYERS} layers.",
        ):
            imgui.open_popup("patterns")
        if imgui.begin_popup("patterns"):
            for pattern in MADE_PATTERNS:
                if imgui.menu_item(pattern.capitalize(), "", False)[0]:
                    bench.apply(partial(coat_edits.add_layer, pattern=pattern))
                    self._chosen = count
                ui.name_last(f"add {pattern}")
            imgui.end_popup()
        for name, icon, to, enabled in (
            ("Raise layer", icons.ICON_FA_ARROW_UP, index + 1, index < count - 1),
            ("Lower layer", icons.ICON_FA_ARROW_DOWN, index - 1, index > 0),
            ("Remove layer", icons.ICON_FA_TRASH, None, count > 1),
        ):
            imgui.same_line(0, 4)
            if ui.button(
                name,
                name,
                icon,
                34,
                enabled=enabled,
                why_not="A coat needs one layer." if to is None else "It can go no farther.",
            ):
                bench.apply(partial(coat_edits.move_layer, index=index, to=to))
                self._chosen = -1 if to is None else to

    def _swap(self, index: int, path: Path) -> None:
        self._bench.apply(partial(coat_edits.swap_picture, index=index, image=images.read_png(path)))


def _write(layer: CoatLayer, path: Path) -> None:
    files.write_atomically(path, images.encoded(layer_picture(layer)))
