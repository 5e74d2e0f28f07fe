"""Skipping ahead: asking how far, running the world with little drawn, and telling what happened."""

import time
from collections.abc import Callable
from typing import Annotated

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem.sandbox import Sandbox
from game.ecosystem.skipping import Outcome, Skip
from game.scenes.sandbox.graphs import clock_text, draw_populations, tint_of
from oe.blueprint.parameters import Record, number
from oe.editor.model.history import Setting
from oe.editor.widgets.controls import ParameterControls
from oe.ui import theme
from oe.ui.dialogs import Dialog, enter_pressed
from oe.ui.widgets import Ui

BUDGET, NAP = 0.3, 0.1  # seconds: of work in a frame, and of rest in one that waits for trials
WAITING = "Time waits while a new body is tried out"


class SkipSettings(Record, frozen=True, kw_only=True):
    generations: Annotated[int, number("Generations", "", 1, 200, "Of the average living animal.")] = 50


class AskDialog(Dialog):
    title = "Skip ahead"

    def __init__(self, ui: Ui, start: Callable[[int], None]) -> None:
        self._start, self._settings = start, Setting(SkipSettings())
        self._controls = ParameterControls(ui, self._settings)

    def contents(self, ui: Ui) -> bool:
        ui.text("The world lives on unseen, as fast as it can. That may take some minutes.", wrap=0)
        ui.note("You can stop it at any time, and Undo turns time back to now.")
        imgui.spacing()
        is_typing = imgui.get_io().want_text_input
        self._controls.all_of(self._settings.value, SkipSettings.changed)
        imgui.spacing()
        if started := ui.button("Skip", "", width=110, lit=True) or (enter_pressed() and not is_typing):
            self._start(self._settings.value.generations)
        imgui.same_line()
        return ui.button("Cancel", "", width=110) or started


class ProgressDialog(Dialog):
    """It runs the world for most of each frame."""

    title, keeps_escape = "Skipping ahead", True

    def __init__(
        self, sandbox: Sandbox, generations: int, each_step: Callable[[], object], then: Callable[[Skip], None]
    ) -> None:
        self._sandbox, self.skip, self._each_step, self._then = sandbox, Skip(sandbox, generations), each_step, then

    def contents(self, ui: Ui) -> bool:
        sandbox, skip, deadline, waiting = self._sandbox, self.skip, time.monotonic() + BUDGET, False
        while time.monotonic() < deadline and not skip.is_over:
            if waiting := sandbox.registry.job_queue.is_behind(sandbox.time + 2):
                time.sleep(NAP)
            else:
                skip.step()
                self._each_step()
        ui.text(f"Generation {int(skip.gained)} of {skip.generations}", bold=True)
        imgui.same_line(0, 14)
        ui.text(WAITING if waiting else f"{clock_text(sandbox.time - skip.began)} has passed", theme.QUIET)
        imgui.progress_bar(skip.gained / skip.generations, (-1, 8), "")
        ui.name_last("progress")
        draw_populations(ui, sandbox, 120)
        news = "".join(event.text for event in sandbox.records.events[-1:] if event.time > skip.began)
        ui.text(ui.shortened(news, self.width - 40), theme.QUIET)
        stopped = ui.button("Stop", "Stay at this time (Esc)", width=110) or imgui.is_key_pressed(imgui.Key.escape)
        if stopped or skip.is_over:
            self._then(skip)
        return stopped or skip.is_over


class SummaryDialog(Dialog):
    width = 620.0

    def __init__(self, sandbox: Sandbox, skip: Skip, show_tree: Callable[[], None], undo: Callable[[], object]) -> None:
        self._sandbox, self._show_tree, self._undo, gained = sandbox, show_tree, undo, int(skip.gained)
        self.title = f"{gained} generation{'s' * (gained != 1)} later" if gained else "A little later"
        self.outcomes = sorted(skip.outcomes(), key=lambda outcome: not outcome.after)
        new, lost = sum(o.before is None for o in self.outcomes), sum(not o.after for o in self.outcomes)
        self._headline = (
            f"{clock_text(sandbox.time - skip.began)} has passed. {new or 'No'} new species arose, "
            f"and {lost or 'none'} died out.{' No animal is left.' * skip.died_out}"
        )

    def contents(self, ui: Ui) -> bool:
        ui.text(self._headline, wrap=0)
        draw_populations(ui, self._sandbox, 90)
        width = imgui.get_content_region_avail().x
        imgui.set_next_window_size_constraints((0, 0), (width, ui.screen.height - 300))
        imgui.begin_child("outcomes", (width, 0), imgui.ChildFlags_.auto_resize_y)
        for outcome in self.outcomes:
            self._row(ui, outcome)
        imgui.end_child()
        imgui.spacing()
        closed = ui.button("Go on", "", width=110, lit=True) or enter_pressed()
        for name, about, run in (
            ("See the tree", "With each founder beside its descendants", self._show_tree),
            ("Turn time back", "To just before the skip", self._undo),
        ):
            imgui.same_line()
            if ui.button(name, about, width=130):
                run()
                closed = True
        return closed

    def _row(self, ui: Ui, outcome: Outcome) -> None:
        kind = self._sandbox.registry.species[outcome.species]
        icon = icons.ICON_FA_SEEDLING if kind.founder.is_rooted else icons.ICON_FA_PAW
        ui.text(icon, tint_of(self._sandbox, outcome.species))
        imgui.same_line(24)
        imgui.begin_group()
        ui.text(ui.shortened(kind.name, 300), bold=True)
        imgui.same_line(0, 10)
        if not outcome.after:
            ui.text("arose and died out" if outcome.before is None else "died out", theme.WARNING)
        elif outcome.before is None:
            ui.text(f"new, with {outcome.after:,} alive", theme.ACCENT)
        else:
            ui.text(f"from {outcome.before:,} to {outcome.after:,}", theme.QUIET)
        changes = ", ".join(outcome.changes) or "little changed"
        death = f" Commonest death: {outcome.commonest_death}." * bool(outcome.commonest_death)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 4)
        ui.note(f"{changes[0].upper()}{changes[1:]}.{death}", theme.SMALL_SIZE + 1)
        imgui.end_group()
