"""Live plots: a row for each actuator, with its wanted and actual angle and its torque."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.core.quantities import format_quantity, rounded_text
from oe.editor.lab.model import LabModel, Row
from oe.editor.widgets.charts import ACTUAL, TORQUE, WANTED, Chart, next_item_box
from oe.tasks.experiment import SAMPLES
from oe.ui import theme
from oe.ui.widgets import Ui

HEIGHT, CHOSEN_HEIGHT, ANGLE_SHARE, LEAST_SPAN = 88, 160, 0.58, 0.1
SHOWN = SAMPLES // 2


def torque_text(torque: float) -> str:
    return f"{torque:,.0f} N·m" if torque >= 100 else f"{rounded_text(torque)} N·m"


def plots(ui: Ui, model: LabModel) -> None:
    if not model.movement.actuators:
        ui.note("Each actuator's angle and torque are plotted here as it runs.")
        return
    for name, tint in (("Wanted", WANTED), ("Actual", ACTUAL), ("Torque", TORQUE)):
        ui.text(f"— {name}", tint, theme.SMALL_SIZE)
        imgui.same_line(0, 12)
    ui.text(format_quantity(SHOWN * model.run.sampling, "s"), theme.QUIET, theme.SMALL_SIZE)
    record = list(model.run.record)[-SHOWN:]
    for actuator in model.movement.actuators:
        chosen = actuator == model.actuator
        box = next_item_box(CHOSEN_HEIGHT if chosen else HEIGHT)
        if imgui.invisible_button(f"plot {actuator.id}", ImVec2(box.width, box.height)):
            model.choose(Row(actuator.id))
        ui.name_last(f"plot {actuator.id}", "Click to select it, and light its link.")
        if not imgui.is_item_visible():
            continue
        own = [(sample.time, *sample.actuators[actuator.id]) for sample in record if actuator.id in sample.actuators]
        times, wanted, actual, torque = np.reshape(own or [(0.0,) * 4], (-1, 4)).T
        across, split = (times[-1] - SHOWN * model.run.sampling, times[-1]), round(ANGLE_SHARE * box.height)
        widest, hardest = max(np.abs([wanted, actual]).max(), LEAST_SPAN), np.abs(torque).max()
        angles = Chart(box._replace(height=split), across, (-widest, widest * (1.5 if chosen else 2.2)))
        torques = Chart(box._replace(y=box.y + split, height=box.height - split), across, (-hardest, 2.4 * hardest))
        for chart, values, tint in ((angles, wanted, WANTED), (angles, actual, ACTUAL), (torques, torque, TORQUE)):
            chart.level(0)
            chart.line(times, values, tint)
        angles.caption(model.name_of(actuator.joint), theme.ACCENT if chosen else theme.TEXT)
        angles.caption(format_quantity(actual[-1], "rad"), right=True)
        torques.caption(f"up to {torque_text(hardest)}", right=True)
        if chosen:
            imgui.get_window_draw_list().add_rect(*box.corners, theme.packed(theme.ACCENT, 0.7), 4)
