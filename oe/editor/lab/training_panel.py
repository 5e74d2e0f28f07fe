"""The Train tab: what to train, the live curve, and what it has learned."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.edits import movement_edits
from oe.control.skills import retained
from oe.core.quantities import format_quantity
from oe.editor.lab.model import LabModel
from oe.editor.lab.training_job import TrainingJob
from oe.editor.widgets.charts import Chart, next_item_box
from oe.editor.widgets.controls import ParameterControls
from oe.search.training.run import Training, TrainingConfig
from oe.ui import theme
from oe.ui.widgets import Ui

CURVE_HEIGHT = 150
WHERE = {"land": "on land", "water": "in water", "air": "in the air"}


def train_tab(controls: ParameterControls[TrainingConfig], model: LabModel, job: TrainingJob) -> None:
    ui, training = controls.ui, job.training
    imgui.begin_disabled(job.is_busy)
    if job.objective:
        controls.fact("For", job.objective.title, "The challenge that you have taken up.")
    controls.all_of(job.config.value, TrainingConfig.changed, lambda name: name != "goal" or not job.objective)
    imgui.end_disabled()
    if job.is_busy and training:
        tooltips = {"Stop": "Sit the exam now, with the best so far.", "Cancel": "Drop all that it has found."}
        pressed = controls.buttons(tooltips)
        if pressed:
            training.stop() if pressed == "Stop" else job.cancel()
        imgui.progress_bar(training.share, ImVec2(-1, 6), "")
        ui.text(training.status, theme.QUIET)
    else:
        where = "for the challenge" if job.objective else WHERE[model.movement.lab.element]
        label = f"{icons.ICON_FA_GRADUATION_CAP}  Train it {where}"
        about = "It keeps what it has, unless the new wins on trials that it has never seen."
        if ui.button("Train", about, label, -1, lit=True):
            job.start()
    if training:
        _curve(ui, training)
    if job.result:
        ui.text(ui.in_units(job.result), wrap=0)
    if skills := model.movement.skills:
        ui.heading("Learned")
    for skill in skills:
        about = "A skill fades as the body's proportions move away from those that learned it."
        controls.label(skill.way.capitalize(), about)
        ui.text(f"{retained(model.run.body, skill):.0%} in use")
        imgui.same_line(imgui.get_window_width() - 76)
        if ui.button(f"Forget {skill.way}", "Go back to the usual.", "Forget", -1):
            kept = tuple(other for other in skills if other is not skill)
            model.bench.apply(lambda b, kept=kept: movement_edits.set_movement(b, skills=kept))  # type: ignore[misc]


def _curve(ui: Ui, training: Training) -> None:
    box, unit = next_item_box(CURVE_HEIGHT), training.unit
    imgui.dummy(ImVec2(box.width, box.height))
    ui.name_last("curve", "The best and the mean of each round. Every round has a new course, so they go up and down.")
    seconds, best, mean = np.reshape(list(training.curve), (-1, 3)).T
    top, bottom = max(best.max(initial=0), training.baseline, 1e-9), min(mean.min(initial=0), training.baseline)
    chart = Chart(box, (0, max(training.config.budget, seconds.max(initial=0))), (bottom, 1.25 * top))
    if len(best):
        chart.level(training.baseline, theme.AXIS_TINTS[2], 0.7)
        chart.line([0, *seconds], [training.baseline, *mean], theme.QUIET)
        chart.line([0, *seconds], [training.baseline, *best], theme.ACCENT, width=2)
        chart.caption(f"Best {format_quantity(best[-1], '')} {unit}", theme.ACCENT)
        chart.caption(f"Before {format_quantity(training.baseline, '')}", theme.AXIS_TINTS[2], right=True)
        chart.caption(f"Round {len(best)}", right=True, bottom=True)
