"""The report card: in the inspector, and in brief under the creature. A problem can be clicked, and then fixed."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.analysis.wording import movement_figures, physique_figures, speed_figures
from oe.blueprint.blueprint import shape_only
from oe.body.problems import Problem
from oe.checkup.results import SEARCHING
from oe.core.quantities import rounded_text
from oe.editor.model.workbench import Selection
from oe.editor.widgets.fields import Fields
from oe.render.layers import Layer
from oe.ui import theme
from oe.ui.widgets import Box

SHOWN, WIDTH = 2, 440  # problems under the creature, and points
TRYING = f"{icons.ICON_FA_HOURGLASS_HALF}  Trying it out…"


class ReportCard:
    def __init__(self, fields: Fields) -> None:
        self._fields, self._ui, self._bench = fields, fields.ui, fields.bench
        self._chosen = ""  # The sentence of the problem that was clicked.

    def in_full(self) -> None:
        card = self._bench.latest_card
        for label, value, about in physique_figures(card, self._ui.imperial):
            self._fields.fact(label, self._ui.in_units(value), self._ui.in_units(about))
        if not self._bench.blueprint.is_rooted:
            self._movement()
        self._ui.heading("Problems")
        for index, problem in enumerate(card.problems):
            self._problem(f"listed problem {index}", problem, imgui.get_content_region_avail().x)
        if not card.problems and self._is_trying:
            self._ui.text("None so far", theme.QUIET)
        elif not card.problems:
            self._ui.text(f"{icons.ICON_FA_CHECK}  None", theme.QUIET)

    @property
    def _is_trying(self) -> bool:
        """Whether the trials of the body on show are still to come."""
        return self._bench.latest_card.measured is None and self._bench.trials.has_work(
            shape_only(self._bench.blueprint)
        )

    def _movement(self) -> None:
        ui, bench = self._ui, self._bench
        ui.heading("Movement")
        for figure in movement_figures(bench.latest_card, ui.imperial):
            self._fields.fact(*figure)
        if self._is_trying:
            ui.text(TRYING, theme.ACCENT)
            ui.name_last("trials running", "It is walking, swimming or flying out of sight. You need not wait.")
        elif failure := bench.trials.failure(shape_only(bench.blueprint)):
            ui.text(f"Its trials could not be finished. {failure}", theme.WARNING, theme.SMALL_SIZE + 1, wrap=0)
            ui.name_last("trials failed")

    def _speeds_in_brief(self) -> None:
        ui, card = self._ui, self._bench.latest_card
        if self._is_trying:
            ui.text(TRYING, theme.ACCENT, theme.SMALL_SIZE)
        elif card.measured:
            speeds = (f"{figure.label} at {figure.value}" for figure in speed_figures(card.measured, ui.imperial))
            ui.text("   ·   ".join(speeds) or "It got nowhere in its trials", theme.TEXT, theme.SMALL_SIZE)

    def in_brief(self, view: Box, solid: bool) -> None:
        ui, card, middle = self._ui, self._bench.latest_card, view.middle[0]
        body = card.body
        with ui.card("figures", middle, view.y + view.height - 8, (0.5, 1), solid=False):
            sizes = {"Length": body.length_m, "Width": body.width_m, "Height": body.height_m}
            figures = {label: ui.quantity(size, "m") for label, size in sizes.items()}
            figures |= {"Mass": ui.quantity(body.mass_kg, "kg"), "Bones": str(body.bones)}
            if self._bench.blueprint.is_rooted:
                del figures["Bones"]
            elif body.wing_area_m2:
                figures["Wing load"] = ui.in_units(f"{rounded_text(body.mass_kg / body.wing_area_m2, 2)} kg/m²")
            else:
                figures["Legs"] = str(body.legs)
            for figure in physique_figures(card, ui.imperial)[:4]:
                figures[figure.label] = ui.in_units(figure.value).removesuffix(" its weight").split(" of ")[0]
            self._speeds_in_brief()
            for label, value in figures.items():
                ui.figure(label, value, 0)
                imgui.same_line(0, 13)
            top = imgui.get_window_pos().y
        shown = sorted(card.problems, key=lambda problem: problem.sentence != self._chosen)[:SHOWN]
        if shown:
            opened = next((problem for problem in shown if problem.sentence == self._chosen), None)
            opened = opened or next((problem for problem in shown if problem.automatic and card.measured), None)
            with ui.card("problems", middle, top - 4, (0.5, 1), solid):
                for index, problem in enumerate(problem for problem in card.problems if problem in shown):
                    self._problem(f"problem {index}", problem, WIDTH)
                    if problem is opened:
                        self._fix(problem)
                if (more := len(card.problems) - len(shown)) > 0:
                    rest = f"And {more} more. With nothing selected, the inspector lists them."
                    ui.text(rest, theme.QUIET, theme.SMALL_SIZE)

    def _problem(self, name: str, problem: Problem, width: float) -> None:
        ui, bench, start = self._ui, self._bench, imgui.get_cursor_pos()
        ui.text(icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.WARNING, theme.SMALL_SIZE)
        imgui.same_line()
        ui.text(ui.in_units(problem.sentence), theme.WARNING, theme.SMALL_SIZE + 1, wrap=width - 22)
        height = imgui.get_item_rect_size().y
        imgui.set_cursor_pos(start)
        imgui.push_style_color(imgui.Col_.header_hovered, theme.vec4(theme.WARNING, 0.15))
        clicked = imgui.selectable(f"##{name}", False, 0, ImVec2(width, height))[0]
        imgui.pop_style_color()
        ui.name_last(name, "Click to see the part, and a fix.")
        part = bench.blueprint.find(problem.part)
        if clicked:
            self._chosen, bench.selection = problem.sentence, Selection(part.id) if part else None
            if part and part.is_internal:
                bench.layer, bench.system = Layer.ORGANS, None
            elif bench.layer == Layer.ORGANS and problem.part != bench.blueprint.root.id:
                bench.layer = Layer.SKIN

    def _fix(self, problem: Problem) -> None:
        """Draw the problem's Fix button, or the reason why there is none."""
        ui, bench = self._ui, self._bench
        if problem.mend:
            if ui.button(
                "Fix",
                "It can be undone.",
                f"{icons.ICON_FA_WRENCH}  {problem.fix}",
                lit=True,
                enabled=bench.card_is_current,
                why_not="The card is still catching up with your last edit.",
            ):
                bench.apply(problem.mend)
        elif problem.fix and (problem.fix != SEARCHING or bench.trials.has_work(shape_only(bench.blueprint))):
            ui.text(problem.fix, theme.QUIET, theme.SMALL_SIZE)
            ui.name_last("no fix yet")
