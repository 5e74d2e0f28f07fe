"""The Gait tab: a choice of gaits, and a diagram of when each foot is down, whose bars can be dragged."""

from functools import lru_cache, partial
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui

from oe.blueprint.edits import movement_edits
from oe.blueprint.gaits import AUTOMATIC, GAITS
from oe.body.components import LEGS
from oe.control.run.repertoire import suitable_gaits
from oe.editor.lab.model import LabModel
from oe.editor.widgets.charts import next_item_box
from oe.sim.creature import gait_of
from oe.tasks.footfalls import StridePattern, diagram_rows
from oe.tasks.gait_choice import Timing, timing_in_use
from oe.ui import theme
from oe.ui.widgets import Box, Ui, grid

COLUMNS = 3
NAMES, TALLEST_ROW, SHORTEST_ROW, FOOTER = 82, 26, 12, 64  # points
SNAPS = 40  # A drag moves a foot by whole numbers of these parts of a stride.
AUTOMATIC_HELP = "Its anatomy and its speed choose the gait."
HINT = "Drag: make this foot land earlier or later   Escape: cancel"


class Drag(NamedTuple):
    """A bar that is held, and how things were when it was taken."""

    leg: int
    timing: Timing
    pattern: StridePattern | None
    shift: float = 0.0  # strides


class GaitPanel:
    def __init__(self, ui: Ui, model: LabModel) -> None:
        self._ui, self._model, self._bench = ui, model, model.bench
        self._rows = lru_cache(maxsize=1)(diagram_rows)
        self._drag: Drag | None = None
        self.hint = ""

    def draw(self) -> None:
        run, drag = self._model.run, self._drag
        # The panel's layout must not change during a drag, so it shows the movement as it was last committed.
        movement, legs = self._bench.history.present.movement, run.body[LEGS]
        suitable = suitable_gaits(legs)
        self._picker(suitable, movement.gait if movement.gait in suitable else AUTOMATIC)
        self._ui.heading("Footfalls")
        pattern = drag.pattern if drag else run.footfalls.pattern() if run.is_stepping else None
        self._figures(pattern)
        self._diagram(pattern, drag.timing if drag else timing_in_use(run.world, run.blueprint.movement))
        if movement.gait not in (AUTOMATIC, *suitable):
            self._ui.text(f"Its {movement.gait} does not suit these legs, so it is set aside.", theme.WARNING, wrap=0)
        elif movement.footfalls and len(movement.footfalls) != len(legs):
            self._ui.text("Its edited footfalls are for other legs, so they are set aside.", theme.WARNING, wrap=0)
        elif movement.footfalls:
            if self._ui.button("Usual footfalls", f"Go back to the usual times of the {movement.gait}.", width=-1):
                self._bench.apply(partial(movement_edits.set_gait, name=movement.gait))
        else:
            self._ui.note("A bar shows when a foot is really down, and its mark when it is due. Drag one to move it.")

    def _picker(self, suitable: list[str], chosen: str) -> None:
        width = (imgui.get_content_region_avail().x - (COLUMNS - 1) * imgui.get_style().item_spacing.x) / COLUMNS
        choices = {AUTOMATIC: AUTOMATIC_HELP} | {name: GAITS[name].help for name in suitable}
        for name, about in grid(choices.items(), COLUMNS):
            label = "Automatic" if name == AUTOMATIC else name.capitalize()
            if self._ui.button(f"gait {name}", about, label, width, lit=name == chosen):
                self._bench.apply(partial(movement_edits.set_gait, name=name))

    def _figures(self, pattern: StridePattern | None) -> None:
        figures = {
            "Gait": (gait_of(self._model.run.mover).capitalize(), "The one that it is using now."),
            "Duty": (f"{pattern.duty:.0%}" if pattern else "–", "The share of the time that each foot is down."),
            "In the air": (f"{pattern.airborne:.0%}" if pattern else "–", "The share of the time that no foot is."),
            "Cadence": (f"{pattern.cadence:.1f} Hz" if pattern else "–", "Strides a second."),
        }
        width = imgui.get_content_region_avail().x / len(figures) - imgui.get_style().item_spacing.x
        for label, (value, about) in grid(figures.items()):
            self._ui.figure(label, value, width)
            self._ui.name_last(f"{label} figure", about)

    def _diagram(self, pattern: StridePattern | None, timing: Timing) -> None:
        rows, draw = self._rows(self._model.run.body), imgui.get_window_draw_list()
        height = min(max((imgui.get_content_region_avail().y - FOOTER) // len(rows), SHORTEST_ROW), TALLEST_ROW)
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 0)
        imgui.push_font(None, min(height - 1, theme.SMALL_SIZE))
        for leg, name in rows.items():
            row = next_item_box(height)
            imgui.invisible_button(f"footfall {leg}", ImVec2(row.width, height))
            self._ui.controls[f"footfall {leg}"] = lane = Box(row.x + NAMES, row.y + 1, row.width - NAMES, height - 2)
            lit = imgui.is_item_hovered() or imgui.is_item_active()
            self.hint = HINT if lit else self.hint
            corner = ImVec2(row.x, row.y + (height - imgui.get_font_size()) / 2)
            draw.add_text(corner, theme.packed(theme.ACCENT if lit else theme.TEXT), name)
            self._work(leg, lane, pattern, timing)
            shift = self._drag.shift if self._drag and self._drag.leg == leg else 0.0
            _draw_lane(lane, pattern.stances(leg) if pattern else [], timing.landings[leg], shift, lit)
        imgui.pop_font()
        imgui.pop_style_var()
        imgui.dummy(ImVec2(0, 2))

    def _work(self, leg: int, lane: Box, pattern: StridePattern | None, timing: Timing) -> None:
        """Handle the mouse on the lane that was just drawn."""
        history = self._bench.history
        if imgui.is_item_activated():
            self._drag = Drag(leg, timing, pattern)
        if not (drag := self._drag) or drag.leg != leg:
            return
        if imgui.is_key_pressed(imgui.Key.escape):
            history.cancel()
            self._drag = None
        elif not imgui.is_item_active():
            history.commit()
            self._drag = None
        elif (shift := round(imgui.get_mouse_drag_delta(0, 3).x / lane.width * SNAPS) / SNAPS) != drag.shift:
            self._drag = drag._replace(shift=shift)
            landings = [time + shift * (k == leg) for k, time in enumerate(drag.timing.landings)]
            edit = partial(movement_edits.set_gait, name=drag.timing.gait, footfalls=landings)
            self._bench.draft(edit) if shift else history.cancel()


def _draw_lane(lane: Box, stances: list[tuple[float, float]], planned: float, shift: float, lit: bool) -> None:
    """A foot's stances, and a mark where it is meant to land, all moved on by `shift` strides."""
    draw, (low, high) = imgui.get_window_draw_list(), lane.corners
    draw.add_rect_filled(low, high, theme.packed(theme.CONTROL if lit else theme.INK), 2)
    for lands, lifts in stances:
        for lap in (0, 1):  # What is moved past the end of the stride comes round to its start.
            start, end = (min(max(time + shift % 1 - lap, 0), 1) * lane.width for time in (lands, lifts))
            if start < end:
                corners = ImVec2(low.x + start, low.y + 1), ImVec2(low.x + end, high.y - 1)
                draw.add_rect_filled(*corners, theme.packed(theme.ACCENT, 1.0 if lit else 0.8))
    x = low.x + (planned + shift) % 1 * lane.width
    draw.add_rect_filled(ImVec2(x - 1, low.y), ImVec2(x + 1, high.y), theme.packed(theme.TEXT))
