"""The report at the end of a life: how each species has fared in it."""

from collections.abc import Callable

from imgui_bundle import imgui

from game.lineage.life import Life
from game.lineage.mutation import POINTS
from oe.ui import theme
from oe.ui.dialogs import Dialog, enter_pressed
from oe.ui.widgets import Ui

COUNTS, WORDS, MOST_SPECIES = 150, 270, 9  # Where two columns begin, in points; and rows.


class ReportDialog(Dialog):
    title, width = "You have a brood", 700.0

    def __init__(self, life: Life, design: Callable[[], None]) -> None:
        self.outcomes, self._design = life.report()[:MOST_SPECIES], design
        self._names = [life.sandbox.registry.species[outcome.species].name for outcome in self.outcomes]
        self._names[0] = life.line.body.name

    def contents(self, ui: Ui) -> bool:
        ui.heading("Since you were born")
        for k, (name, outcome) in enumerate(zip(self._names, self.outcomes, strict=True)):
            ui.text(ui.shortened(name, COUNTS - 30), theme.TEXT if k else theme.ACCENT, bold=True)
            imgui.same_line(COUNTS)
            counts = f"new: {outcome.after:,}" if outcome.before is None else f"{outcome.before:,} to {outcome.after:,}"
            ui.text(counts, theme.WARNING if outcome.after < (outcome.before or 0) else theme.TEXT)
            imgui.same_line(WORDS)
            said = [", ".join(outcome.changes).capitalize()] * bool(k and outcome.changes)
            said += [f"Commonest death: {outcome.commonest_death}"] * bool(outcome.commonest_death)
            ui.note(". ".join(said or ["No change to see"]) + "." if outcome.after else "It has died out.")
        imgui.spacing()
        about = f"Open the editor, with {POINTS} mutation points"
        if is_done := ui.button("Design the next generation", about, width=240, lit=True) or enter_pressed():
            self._design()
        return is_done
