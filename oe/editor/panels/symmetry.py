"""A part's symmetry options: in the inspector, and on the card that holding S opens."""

from functools import partial

from imgui_bundle import ImVec2, imgui

from oe.blueprint import edits
from oe.blueprint.edits import group_edits
from oe.editor.model.commands import make_asymmetric
from oe.editor.widgets.fields import Fields
from oe.ui import theme
from oe.ui.widgets import Box

SYMMETRY = ("symmetry", "count", "spacing", "sides")
USES = {"bilateral": ("symmetry", "sides"), "radial": ("symmetry", "count"), "repeated": SYMMETRY}
HOLD_SECONDS = 0.35


def symmetry_section(fields: Fields, part_id: int) -> None:
    holder = group_edits.symmetry_holder(fields.bench.blueprint, part_id)
    used = USES[getattr(holder, "symmetry", "bilateral")]
    fields.all_of(holder, partial(edits.set_values, part_id=holder.id), used.__contains__)
    if fields.ui.button("Make asymmetric", "Turn each copy into a part of its own (tap S)", width=-1):
        make_asymmetric(fields.bench)


class SymmetryKey:
    """A tap on S makes the selection asymmetric. Holding it opens the options, which stay until dismissed."""

    def __init__(self, fields: Fields) -> None:
        self._fields, self.is_open = fields, False
        self._held: float | None = None

    def frame(self, view: Box, seconds: float, listening: bool) -> None:
        bench, ui = self._fields.bench, self._fields.ui
        if listening and imgui.is_key_pressed(imgui.Key.s, False) and not imgui.get_io().key_ctrl:
            self._held = 0.0
        elif self._held is not None and not imgui.is_key_down(imgui.Key.s):
            self._held = None
            make_asymmetric(bench)
        elif self._held is not None:
            self._held += seconds
            if self._held > HOLD_SECONDS:
                self._held, self.is_open = None, True
        part = bench.selected_part
        if self.is_open and (part is None or part.can_be_root):
            self.is_open = False
        if self.is_open and part is not None:
            imgui.set_next_window_size_constraints(ImVec2(300, 0), ImVec2(300, 1000))
            with ui.card("symmetry", view.x + 10, view.y + 106, (0, 0)):
                ui.text(f"Symmetry of this {part.label.lower()}", size=theme.BODY_SIZE + 1, bold=True)
                symmetry_section(self._fields, part.id)
                self.is_open = not ui.button("Close symmetry", "", "Close", -1)
