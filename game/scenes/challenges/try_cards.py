"""The cards over a try: its readouts, its countdown and its result."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.challenges.attempt import Attempt, Outcome
from game.challenges.definition import Challenge
from game.challenges.wording import score_text
from game.scenes.challenges.medals import TINTS, draw_targets
from game.scenes.hud import MARGIN
from game.scenes.vitals import BREATH, ENERGY, STAMINA
from oe.ui import theme
from oe.ui.widgets import Ui

RESULT_WIDTH, METER_WIDTH, FIGURE_WIDTH = 400.0, 160, 76  # points


def draw_readouts(ui: Ui, attempt: Attempt, ghost_score: float | None) -> None:
    challenge, judge, mover = attempt.challenge, attempt.judge, attempt.mover
    with ui.card("readouts", MARGIN, MARGIN, (0, 0), solid=False):
        ui.text(challenge.name, size=theme.TITLE_SIZE, bold=True)
        figures = {"Time": f"{judge.seconds:.1f} s"}
        if challenge.unit == "m":
            left = f"{math.ceil(challenge.seconds - judge.seconds)} s"
            figures = {"Score": score_text(challenge, judge.score, ui.imperial), "Time left": left}
        elif challenge.goal == "race":
            figures["Gates"] = f"{judge.passed} of {len(challenge.gates)}"
        if ghost_score:
            figures["Ghost"] = score_text(challenge, ghost_score, ui.imperial)
        for k, (label, value) in enumerate(figures.items()):
            if k:
                imgui.same_line()
            ui.figure(label, value, FIGURE_WIDTH)
        draw_targets(ui, challenge, theme.SMALL_SIZE + 1)
        ui.meter("Stamina", mover.energy["reserve"], STAMINA, METER_WIDTH)
        ui.meter("Breath", attempt.simulation.vitals["oxygen"][0], BREATH, METER_WIDTH)
        if ration := challenge.rules.ration:
            ui.meter("Ration", 1 - mover.energy["work"] / mover.build["mass"] / ration, ENERGY, METER_WIDTH)


def draw_countdown(ui: Ui, challenge: Challenge, seconds: float) -> None:
    with ui.card("countdown", ui.screen.width / 2, 0.14 * ui.screen.height, (0.5, 0), solid=False):
        ui.text(str(math.ceil(seconds)), theme.ACCENT, 56, bold=True)
        imgui.same_line(56)
        ui.text(challenge.about or challenge.name, size=17, wrap=RESULT_WIDTH - 60)


@contextmanager
def result_card(ui: Ui, challenge: Challenge, outcome: Outcome, is_record: bool) -> Iterator[float]:
    """Yields the width that is left for buttons, under the result."""
    with ui.card("result", ui.screen.width - MARGIN, MARGIN, (1, 0)):
        imgui.dummy(ImVec2(RESULT_WIDTH, 0))
        title = f"{icons.ICON_FA_MEDAL}  {outcome.medal.capitalize()}" if outcome.medal else "No medal"
        ui.text(title, TINTS[outcome.medal], 34, bold=True)
        ui.name_last("result")
        ui.text(score_text(challenge, outcome.score, ui.imperial), size=22, bold=True)
        if is_record:
            imgui.same_line(0, 14)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 5)
            ui.text("A new record", theme.ACCENT)
        if outcome.ending:
            ui.text(outcome.ending, theme.WARNING, wrap=RESULT_WIDTH)
        if outcome.advice:
            ui.text(ui.in_units(outcome.advice), wrap=RESULT_WIDTH)
        imgui.spacing()
        yield RESULT_WIDTH
