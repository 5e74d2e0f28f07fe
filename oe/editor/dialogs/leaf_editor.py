"""The leaf editor: a box in which to draw an outline."""

from collections.abc import Callable

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import Texture

from oe.blueprint.parameters import rgb
from oe.blueprint.parts.foliage import Leaf
from oe.botany.outlines import repair_outline
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.widgets.controls import ParameterControls
from oe.mesh.coverings.plants import leaf_picture
from oe.mods.leaves import save_leaf
from oe.render.uploads import make_texture
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.widgets import UPRIGHT, Ui

BOX, MARGIN = 400, 30  # points
ADVICE = "Drag in the box to draw the leaf's edge, from its stalk at the bottom to its tip."


class LeafEditor(Dialog):
    title = "Leaf editor"
    width = 740.0

    def __init__(self, ui: Ui, leaf: Leaf, use: Callable[[Leaf], object] | None, saved: Callable[[], None]) -> None:
        """`use` puts the leaf on the selected part, if one can take it."""
        self.leaf, self._use, self._saved = Setting(leaf), use, saved
        self._controls, self._texture = ParameterControls[Leaf](ui, self.leaf), Texture()
        self._mirrored, self._name, self._line = True, "My leaf", list[tuple[float, float]]()
        self.note, self._refused = ADVICE, False

    def contents(self, ui: Ui) -> bool:
        self._box(ui)
        imgui.same_line(0, 14)
        imgui.begin_child("settings", ImVec2(0, BOX))
        _, self._mirrored = imgui.checkbox("Mirror it: draw one side only", self._mirrored)
        ui.name_last("Mirror leaf")
        self._controls.all_of(self.leaf.value, Leaf.changed, prefix="leaf ")
        history = self.leaf.history
        label = f"{icons.ICON_FA_ROTATE_LEFT}  Undo"
        if ui.button(
            "Undo leaf",
            "Take back the last change.",
            label,
            -1,
            enabled=history.can_undo,
            why_not="There is nothing to undo.",
        ):
            history.undo()
        ui.text(self.note, theme.WARNING if self._refused else theme.QUIET, wrap=0)
        imgui.set_cursor_pos_y(BOX - 96)
        self._controls.label("Name", "In your library of leaves.")
        imgui.set_next_item_width(-1)
        _, self._name = imgui.input_text("##name", self._name, imgui.InputTextFlags_.auto_select_all)
        ui.name_last("leaf name")
        saving = ui.button("Save leaf", "It then shows among the leaves.", "Save to the library", -1, lit=not self._use)
        done = saving and self._save(ui)
        if self._use and ui.button("Use leaf", "Give it to the selected part.", "Use it", 140, lit=True):
            self._use(self.leaf.value)
            done = True
        if self._use:
            imgui.same_line()
        done |= ui.button("Close", "", width=-1)
        imgui.end_child()
        return done

    def _box(self, ui: Ui) -> None:
        imgui.invisible_button("leaf box", ImVec2(BOX, BOX))
        ui.name_last("leaf box")
        low = imgui.get_item_rect_min()
        high = imgui.get_item_rect_max()
        draw = imgui.get_window_draw_list()
        leaf = self.leaf.value
        stalk, scale = ImVec2(low.x + BOX / 2, high.y - MARGIN), (BOX - 2 * MARGIN) / max(2 * leaf.half_width, 1)
        draw.add_rect_filled(low, high, theme.packed(theme.INK), 6)
        if imgui.is_item_active():
            x, y = np.clip(tuple(imgui.get_mouse_pos()), tuple(low), tuple(high)).tolist()
            self._line += [(x - stalk.x, stalk.y - y)] * (self._line[-1:] != [(x - stalk.x, stalk.y - y)])
        elif self._line:
            self._finish()
        picture = ui.backend.picture(make_texture(leaf_picture(leaf.outline), into=self._texture))
        corners = stalk - ImVec2(leaf.half_width, 1) * scale, stalk + ImVec2(leaf.half_width * scale, 0)
        draw.add_image(picture, *corners, *UPRIGHT, theme.packed(rgb(leaf.tint), 0.25 if self._line else 1))
        if self._mirrored:
            draw.add_line(ImVec2(stalk.x, low.y), ImVec2(stalk.x, high.y), theme.packed(theme.QUIET, 0.4))
        draw.add_circle_filled(stalk, 4, theme.packed(theme.ACCENT))
        for side in (1, -1)[: 1 + self._mirrored]:
            draw.add_polyline([stalk + ImVec2(side * x, -y) for x, y in self._line], theme.packed(theme.ACCENT), 2.0, 0)

    def _finish(self) -> None:
        line, self._line = np.array(self._line), []
        try:
            outline, repairs = repair_outline(line, self._mirrored)
        except InputError as error:
            self.note, self._refused = str(error), True
        else:
            self.leaf.apply(lambda leaf: leaf.changed(outline=outline))
            self.note, self._refused = " ".join(repairs) or ADVICE, False

    def _save(self, ui: Ui) -> bool:
        try:
            save_leaf(self._name, self.leaf.value)
        except InputError as error:
            self.note, self._refused = str(error), True
            return False
        ui.notify(f"Saved the leaf {self._name}", good_news=True)
        self._saved()
        return not self._use
