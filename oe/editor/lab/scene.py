"""The motion lab's screen. It edits the same creature as the editor, with the same undo history."""

import math
from collections.abc import Callable
from typing import get_args

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint.movement import Movement
from oe.body.components import BONES, LEGS
from oe.core.quantities import format_quantity
from oe.editor.lab.footfalls import GaitPanel
from oe.editor.lab.gestures import LabGestures
from oe.editor.lab.model import SPEEDS, LabModel
from oe.editor.lab.network import NetworkView
from oe.editor.lab.plots import plots
from oe.editor.lab.senses import draw_senses
from oe.editor.lab.settings import LabFields, joints_tab, lab_tab
from oe.editor.lab.stage import LabStage
from oe.editor.lab.timeline import NO_KEYS, NO_LANE, Timeline
from oe.editor.lab.training_job import TrainingJob
from oe.editor.lab.training_panel import train_tab
from oe.editor.scene import LEFT, RIGHT, TOP, EditorScene
from oe.editor.tools.state import HOVER_GLOW, Button, Pointer
from oe.editor.view.pointer import read_pointer
from oe.editor.widgets.controls import ParameterControls
from oe.search.training.parameters import usual_controller
from oe.tasks.experiment import Pace
from oe.ui.actions import Action
from oe.ui.widgets import Box

TIMELINE, EMPTY_TIMELINE = 214, 64  # heights, in points
GHOST_RACE_SECONDS = 5.0  # How long a ghost races before a newer one does.
SPEED_SECONDS = 0.5  # The speed that is shown is averaged over about this long.
PACES: dict[Pace, str] = {
    "stand": "Leave the controls alone",
    "walk": "Drive it straight ahead",
    "run": "Drive it straight ahead, in its slow run",
    "sprint": "Drive it straight ahead, flat out",
    "chase": "Lead it with a moving target, which eye sensors see. You can drag the target",
}


class LabScene:
    def __init__(self, editor: EditorScene, stage: LabStage, job: TrainingJob, leave: Callable[[], None]) -> None:
        self._editor = editor
        self._ui = editor.ui
        self._stage = stage
        self.job = job
        self._leave = leave
        self.model = model = LabModel(bench := editor.bench)
        self.gestures, self._fields = LabGestures(model), LabFields(editor.ui, model)
        self.timeline, self._network = Timeline(self._fields, model), NetworkView(self._fields, model)
        self._lesson, self._pointer = ParameterControls(editor.ui, job.config), Pointer(0, 0, inside=False)
        self._gaits, self._had_actuators = GaitPanel(editor.ui, model), False
        self.opening = ""  # The name of a tab to bring to the front.
        self._orbiting, self._raced, self._speed = False, Movement(), 0.0
        if not job.is_busy:
            job.config.apply(lambda config: config.changed(controller=usual_controller(bench.blueprint)))
        slow_help = "Slow motion: a half, a quarter, a tenth"
        drive = editor.actions["Test drive"].run
        delete = Action("Delete", "", "", model.delete, ("Delete", "Backspace"))
        actions = [
            *(editor.actions[name] for name in ("Undo", "Redo", "Save")),
            Action("Play", icons.ICON_FA_PLAY, "Play or pause", model.play, ("Space",), lit=lambda: model.playing),
            Action("Step", icons.ICON_FA_FORWARD_STEP, "Go on by one tick of its controllers", model.step, ("N",)),
            Action("Slow", icons.ICON_FA_GAUGE, slow_help, self._slow, ("S",), lit=lambda: model.speed < 1),
            Action("Reset", icons.ICON_FA_BACKWARD_FAST, "Put it back at the start", model.reset, ("R",)),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor", leave, ("M",)),
            Action("Test drive", icons.ICON_FA_MOUNTAIN, "Take it to the crater", drive, ("Tab",), lit=lambda: True),
            Action("Copy", "", "", model.copy, ("Ctrl+C",)).only_if(lambda: bool(model.actuator), NO_LANE),
            Action("Paste", "", "", model.paste, ("Ctrl+V",)).only_if(lambda: model.can_paste, NO_KEYS),
            delete.only_if(lambda: bool(model.row) or model.prop is not None, "Nothing is selected."),
        ]
        self._actions = {action.name: action for action in actions}

    @property
    def view(self) -> Box:
        whole, below = self._editor.view, TIMELINE if self.model.rows and not self._is_first_key else EMPTY_TIMELINE
        return whole._replace(height=max(whole.height - below, 1))

    @property
    def _is_first_key(self) -> bool:
        """Whether no actuator has been committed yet. The view must not change its size during the first drag."""
        return not self.model.bench.history.present.movement.actuators

    def frame(self, seconds: float) -> None:
        ui, model, editor, view, whole = self._ui, self.model, self._editor, self.view, self._editor.view
        busy = ui.is_busy
        typing, modal = imgui.get_io().want_text_input, bool(editor.dialogs.stack)
        self._race()
        ran = model.tick(seconds, self.gestures.moves_prop)
        speed = math.hypot(*model.run.mover.now["velocity"][:2])
        self._speed += (speed - self._speed) * (1 - math.exp(-ran / SPEED_SECONDS))
        self._show(view, ran)
        clicked = self._top(Box(0, 0, ui.screen.width, TOP))
        with ui.panel("lab settings", Box(0, TOP, LEFT, whole.height), scrolls=True):
            self._tabs(
                self.opening,
                Joints=lambda: joints_tab(self._fields, model),
                Lab=lambda: lab_tab(self._fields, model, self.gestures),
                Train=lambda: train_tab(self._lesson, model, self.job),
            )
            self.opening = ""
        self._network.hint = self._gaits.hint = ""
        with ui.panel("lab readings", Box(view.x + view.width, TOP, RIGHT, whole.height), scrolls=True):
            self._readings()
        with ui.panel("timeline", Box(view.x, view.y + view.height, view.width, whole.height - view.height)):
            self.timeline.draw()
        self._over_view(view)
        ui.status_bar(self.timeline.hint or self._network.hint or self._gaits.hint or self.gestures.hint)
        if not modal:
            self._route_input(view, busy)
        for action in self._actions.values():
            if (ui.keys.pressed(action, typing) or action is clicked) and action.enabled():
                if action.name not in ("Play", "Step", "Slow"):
                    self.gestures.cancel()
                action.run()
        editor.tick_autosave(seconds)

    def _slow(self) -> None:
        self.model.speed = SPEEDS[(SPEEDS.index(self.model.speed) + 1) % len(SPEEDS)]

    def _race(self) -> None:
        """During training, run the best result so far as a ghost beside the creature."""
        model, training = self.model, self.job.training
        leader = training.leader if training and self.job.is_busy else None
        if leader is None:
            model.race(None)
        elif leader is not self._raced and (
            not model.ghost or model.run.time > GHOST_RACE_SECONDS * math.sqrt(model.run.size)
        ):
            self._raced = leader
            model.race(None)
            model.reset()
            model.race(self.job.with_result(model.bench.blueprint, leader))
            if training and training.config.goal != "economy":
                model.run.pace = "sprint" if training.config.goal == "speed" else "chase"

    def _show(self, view: Box, ran: float) -> None:
        model, stage, bones = self.model, self._stage, self.model.run.body[BONES]
        model.camera.size = view.width, view.height
        stage.canvas.resize(self._ui.pixels(view))
        stage.canvas.set_active(True)
        stage.show(model.run, model.poses, None if model.posing else model.ghost, model.camera, ran, model.prop)
        lit = {model.bone: 1.5 * HOVER_GLOW, self.gestures.hovered: HOVER_GLOW}
        own = {bone: glow for bone, glow in reversed(lit.items()) if bone is not None and bone < len(bones)}
        glows: dict[int, float] = {}
        for bone, glow in own.items():
            alike = (bones["link"] == bones["link"][bone]) & (bones["part"] == bones["part"][bone])
            glows |= dict.fromkeys(alike.nonzero()[0].tolist(), glow)
        stage.creature.highlight_bones(glows)
        self._ui.backdrop(stage.canvas.texture, view)
        if not model.posing:
            draw_senses(model.run, model.camera, view)

    def _top(self, box: Box) -> Action | None:
        ui, model, clicked = self._ui, self.model, None
        labels = {
            "Undo": icons.ICON_FA_ROTATE_LEFT,
            "Redo": icons.ICON_FA_ROTATE_RIGHT,
            "Play": f"{icons.ICON_FA_PAUSE}  Pause" if model.playing else f"{icons.ICON_FA_PLAY}  Play",
            "Slow": f"{icons.ICON_FA_GAUGE}  {model.speed:g} ×",
        }
        groups = {
            LEFT: ("Undo", "Redo", "Save"),
            box.width / 2 - 170: ("Play", "Step", "Slow", "Reset"),
            box.width - 242: ("Editor", "Test drive"),
        }
        with ui.panel("top", box):
            ui.title(f"Motion lab: {model.bench.blueprint.name}", LEFT - 70)
            for start, names in groups.items():
                for index, action in enumerate(map(self._actions.__getitem__, names)):
                    imgui.same_line(0 if index else start)
                    width = 0 if start == LEFT else 112 if start > box.width / 2 else 82
                    if ui.action_button(action, width, labels.get(action.name, "")):
                        clicked = action
        return clicked

    def _readings(self) -> None:
        """The tabs on the right. The plots come to the front when there is first an actuator to plot."""
        model, has_actuators = self.model, bool(self.model.movement.actuators)
        gaits = {"Gait": self._gaits.draw} if len(model.run.body[LEGS]) > 1 else {}
        opened, self._had_actuators = "Plots" if has_actuators and not self._had_actuators else "", has_actuators
        self._tabs(opened, **gaits, Plots=lambda: plots(self._ui, model), Network=self._network.draw)

    def _tabs(self, opened: str = "", /, **pages: Callable[[], None]) -> None:
        if imgui.begin_tab_bar("pages", imgui.TabBarFlags_.draw_selected_overline):
            for name, draw in pages.items():
                if self._ui.tab(name, name == opened):
                    draw()
                    imgui.end_tab_item()
            imgui.end_tab_bar()

    def _over_view(self, view: Box) -> None:
        ui, model, run = self._ui, self.model, self.model.run
        with ui.card("paces", view.middle[0], view.y + 10, (0.5, 0)):
            for pace in get_args(Pace):
                if ui.button(pace.capitalize(), PACES[pace], lit=run.pace == pace):
                    run.pace = pace
                imgui.same_line()
        with ui.card("lab figures", view.middle[0], view.y + view.height - 8, (0.5, 1), solid=False):
            if model.posing:
                ui.text(f"Its keys at {model.playhead:.2f} s. Drag a limb to set one, or play to go on.")
                return
            figures = {
                "Time": f"{run.time:.2f} s",
                "Distance": self._ui.quantity(run.travelled, "m"),
                "Lengths": f"{run.travelled / run.mover.build['length']:.1f}",
                "Speed": self._ui.quantity(round(self._speed, 1 if self._speed > 0.995 else 2), "m/s"),
                "Mean speed": self._ui.quantity(run.travelled / max(run.time, 1e-9), "m/s"),
                "Mean power": format_quantity(run.mover.energy["work"] / max(run.time, 1e-9), "W"),
            }
            for label, value in figures.items():
                ui.figure(label, value, 70)
                imgui.same_line()

    def _route_input(self, view: Box, busy: bool) -> None:
        io, gestures, camera = imgui.get_io(), self.gestures, self.model.camera
        pointer = read_pointer(view, self._pointer, blocked=busy and not gestures.is_busy)
        inside = pointer.inside
        turning = [Button.RIGHT, Button.MIDDLE, *[Button.LEFT] * io.key_alt]
        started = inside and any(map(imgui.is_mouse_clicked, turning))
        self._orbiting = any(map(imgui.is_mouse_down, turning)) and (self._orbiting or started)
        if self._orbiting:
            camera.orbit(pointer.x - self._pointer.x, pointer.y - self._pointer.y)
            camera.pitch = min(camera.pitch, -0.02) if self.model.run.start.z is None else camera.pitch
        elif pointer != self._pointer or not gestures.is_busy:
            gestures.move(pointer)
        self._pointer = pointer
        if inside and io.mouse_wheel:
            camera.zoom(io.mouse_wheel)
        if inside and imgui.is_mouse_clicked(Button.LEFT) and not self._orbiting:
            gestures.press(pointer)
        if imgui.is_mouse_released(Button.LEFT):
            gestures.release(pointer)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            if gestures.is_busy:
                gestures.cancel()
            elif not busy:
                self._leave()
