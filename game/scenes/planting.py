"""Planting in the crater. What is planted stays there, for later drives too."""

from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.crater.crater import Place
from game.crater.setup import Setup, SetupDocument
from game.crater.stage import Actor, Stage
from game.scenes.cameras import FIELD_OF_VIEW, clear_of
from game.scenes.ground_camera import MOVING, move_by_keys, orbit_by_mouse, pointed_ground
from game.scenes.hud import FIGURE_WIDTH, MARGIN
from game.scenes.minimap import Minimap
from game.scenes.refusals import CAMERA_KEYS, NO_GROUND, SteeringFeedback
from game.scenes.setup_panel import SetupPanel
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import vec
from oe.physiology import plant_budget
from oe.render.cameras import Orbit
from oe.sim import Keys
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui

HINT = f"Click: {{click}}   Right-drag: look   {MOVING}   Wheel: zoom   <Undo Ctrl+Z>: undo   <Editor Tab>: editor"


class PlantingScene:
    def __init__(
        self,
        ui: Ui,
        stage: Stage,
        plant: Actor,
        crater_setup: SetupDocument,
        leave: Callable[[], None],
        reshape: Callable[[], None],
    ) -> None:
        self._ui, self._stage, self._plant, self._crater_setup, self._reshape = ui, stage, plant, crater_setup, reshape
        self._panel = SetupPanel(ui, crater_setup)
        self._minimap = Minimap(ui, stage.crater)
        self._time, self._feedback = 0.0, SteeringFeedback(ui)
        self.digging = False
        self._orbit = self.camera = Orbit(distance=1.9 * plant.size + 0.5, pitch=-0.22, fov=FIELD_OF_VIEW)
        self.go_to(stage.crater.places["Meadow"])
        stage.cast([plant])
        dig_help = "Dig up what you click, rather than plant"
        self._actions = [
            Action("Dig", icons.ICON_FA_TROWEL, dig_help, self._switch_digging, ("X",), lit=lambda: self.digging),
            self._panel.switch_action("Set the water, air and light"),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor", leave, ("Tab", "Escape"), lit=lambda: True),
        ]

    def go_to(self, place: Place) -> None:
        self._orbit.target, self._orbit.yaw = vec(place.x, place.y, 0), place.heading

    def frame(self, seconds: float) -> None:
        ui, stage, io, setup = self._ui, self._stage, imgui.get_io(), self._crater_setup.setup
        self._time += seconds
        self._steer(seconds)
        stage.plant(setup.garden)
        stage.garden.tick(seconds, setup.conditions)
        pointed = pointed_ground(self.camera, stage.crater.land.ground)
        place = self.camera.target - vec(0, 0, 0.3 * self._plant.size) if pointed is None else pointed
        if imgui.is_mouse_clicked(0) and not io.want_capture_mouse:
            ui.notify(NO_GROUND) if pointed is None else self._click(*pointed[:2].tolist())
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        stage.canvas.set_active(True)
        stage.show_plant(None if self.digging else place, self.camera, setup.conditions, self._time)
        ui.backdrop(stage.canvas.texture, ui.screen)
        self._readouts(place)
        marker = np.array([(*self._orbit.target[:2], self._orbit.yaw)])
        if picked := self._minimap.draw(marker, 0, setup.conditions.water_level):
            self.go_to(picked)
        self._panel.draw()
        if self._crater_setup.history.present.seed != stage.crater.seed:
            self._reshape()
            return
        with ui.card("switches", ui.screen.width - MARGIN, MARGIN, (1, 0)):
            for action in self._actions:
                if ui.action_button(action) or ui.keys.pressed(action, io.want_text_input):
                    action.run()
                imgui.same_line()

    def _steer(self, seconds: float) -> None:
        orbit, land, size = self._orbit, self._stage.crater.land, self._plant.size
        orbit_by_mouse(orbit, 0.6 * size, 30 * size + 60)
        move_by_keys(orbit, land.ground, 0.3 * size, self._ui.keys.steering(), seconds)
        self._feedback.frame(self._ui.keys.steering(), seconds, self._why_not)
        orbit.size = self._ui.screen.width, self._ui.screen.height
        self.camera = clear_of(orbit, size, land, self._crater_setup.setup.conditions.water_level)

    def _click(self, x: float, y: float) -> None:
        dig = partial(Setup.without_plant_near, x=x, y=y, reach=0.25 * self.camera.distance)
        plant = partial(Setup.planted, plant=self._plant.blueprint, x=x, y=y)
        before, world = self._crater_setup.setup, self._plant.world
        try:
            self._crater_setup.apply(dig if self.digging else plant)
        except InputError as error:
            self._ui.notify(str(error))
            return
        if self.digging:
            found = self._crater_setup.setup != before
            self._ui.notify("Dug up." if found else "Nothing of yours grows near there.", good_news=found)
        elif self._stage.garden.income(world, before.conditions, x, y) > plant_budget.upkeep(world):
            self._ui.notify("Planted.", good_news=True)
        else:
            self._ui.notify("It is planted, but will wither: it burns more than it can make here.")

    def _why_not(self, key: str, keys: Keys) -> str:
        has_use = key in (*CAMERA_KEYS, "Sprint", "Dive")  # The last is also the key that digs.
        return "" if has_use else "A plant cannot be steered. Click the ground to plant it."

    def _readouts(self, place: Array) -> None:
        ui = self._ui
        world = self._plant.world
        garden = self._stage.garden
        conditions = self._crater_setup.setup.conditions
        self.income, burnt = garden.income(world, conditions, *place[:2]), plant_budget.upkeep(world)
        growing = sum(len(plot.rows) for plot in garden.plots if plot.bed.plant == self._plant.blueprint)
        with ui.card("readouts", MARGIN, MARGIN, (0, 0), solid=False):
            ui.text(ui.shortened(self._plant.blueprint.name, 190), size=theme.TITLE_SIZE, bold=True)
            imgui.same_line(0, 10)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
            thrives = self.income > burnt
            ui.text("would thrive here" if thrives else "would wither here", theme.ACCENT if thrives else theme.WARNING)
            depth = max(conditions.water_level - float(place[2]), 0)
            figures = {
                "Makes": (self.income, "W"),
                "Burns": (burnt, "W"),
                "Depth": (round(depth, 1), "m"),
                "Growing": (growing, ""),
            }
            for label, (value, unit) in figures.items():
                ui.figure(label, ui.quantity(value, unit), FIGURE_WIDTH)
                imgui.same_line()
        with ui.card("keys", ui.screen.width / 2, ui.screen.height - MARGIN, (0.5, 1), solid=False):
            ui.hint(HINT.format(click="dig up the nearest" if self.digging else "plant it"))

    def _switch_digging(self) -> None:
        self.digging = not self.digging
