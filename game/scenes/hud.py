"""The test drive's readouts, switches and key hints."""

import math
from collections.abc import Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.crater.terrain import WATER_LEVEL
from oe.arrays import Table
from oe.body.report import Report
from oe.editor.actions import Action
from oe.quantities import format_quantity
from oe.view import theme
from oe.view.ui import Ui

MARGIN = 14
READOUT_SECONDS = 0.5  # Speed and power swing with each stride, so they are averaged over about this long.
DRIVE_HINT = (
    "W S: walk   A D: turn   Q E: sidestep   Shift: sprint   Space: bite and grip   "
    "Drag: look round   Wheel: zoom   Tab: editor"
)
FLY_HINT = "W A S D: fly   Q E: down, up   Shift: fast   Drag: look   Wheel: speed   C: follow again"


class Hud:
    def __init__(self, ui: Ui, actions: Sequence[Action]) -> None:
        self._ui, self._actions = ui, {action.name: action for action in actions}
        self._speed = self._power = 0.0

    def draw(self, name: str, report: Report, mover: Table, seconds: float) -> Action | None:
        """Returns the action whose button was clicked, if any."""
        ui, screen, clicked = self._ui, self._ui.screen, None
        share = 1 - math.exp(-seconds / READOUT_SECONDS)
        self._speed += (math.hypot(*mover["velocity"][:2]) - self._speed) * share
        self._power += (mover["power"] - self._power) * share
        with ui.card("readouts", MARGIN, MARGIN, (0, 0), solid=False):
            ui.text(ui.shortened(name, 220), size=theme.TITLE_SIZE, bold=True)
            figures = {
                "Speed": f"{self._speed:.1f} m/s",
                "Power": f"{self._power:,.0f} W",
                "Mass": format_quantity(report.mass_kg, "kg"),
            }
            for label, value in (*figures.items(), ("Falls", str(mover["falls"]))):
                ui.figure(label, value, 40 if label == "Falls" else 72)
                imgui.same_line()
            imgui.new_line()
            for warning in self._warnings(report, mover):
                ui.text(
                    f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {warning}", theme.WARNING, theme.SMALL_SIZE + 1, wrap=280
                )
        with ui.card("switches", screen.width - MARGIN, MARGIN, (1, 0)):
            for action in reversed(self._actions.values()):
                if ui.button(action.name, action.tooltip, f"{action.icon}  {action.name}", lit=action.lit()):
                    clicked = action
                imgui.same_line()
        with ui.card("keys", screen.width / 2, screen.height - MARGIN, (0.5, 1), solid=False):
            ui.hint(FLY_HINT if self._actions["Free camera"].lit() else DRIVE_HINT)
        return clicked

    def _warnings(self, report: Report, mover: Table) -> list[str]:
        found = [] if report.can.walk else [report.problems[0]]
        if mover["fallen"]:
            found.append("It has fallen, and is trying to get up. R resets it.")
        if self._actions["Assist"].lit():
            found.append("Assisted: the harness is keeping it level.")
        if mover["centre"][2] < WATER_LEVEL:
            found.append("It cannot swim, so it walks on the lake bed.")
        return found
