"""The panel that sets the crater's water, air, gravity and shape while a creature is in it."""

import math
from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.crater.setup import WATER_LEVELS, Setup, SetupDocument
from oe.blueprint.parameters import Parameter, parameters
from oe.editor.widgets.controls import ParameterControls, SliderRange, undo_and_redo
from oe.habitat.conditions import AIRS, EARTH_GRAVITY, GASES, Air, Conditions
from oe.ui.actions import Action
from oe.ui.widgets import Ui, grid

T = TypeVar("T")
WIDTH, TOP, BOTTOM, MARGIN = 330, 66, 56, 14
GRAVITIES = {"none": 0.0, "moon": 1.62, "mars": 3.71, "earth": EARTH_GRAVITY}  # m/s2


class SetupPanel(ParameterControls[Setup]):
    number_width, clamps = 82, False

    def __init__(self, ui: Ui, crater_setup: SetupDocument, climate_only: bool = False) -> None:
        """With `climate_only`, the crater's shape is fixed, and undo is left to the scene."""
        super().__init__(ui, crater_setup)
        self._crater_setup, self.shown, self._climate_only = crater_setup, False, climate_only
        reset = partial(crater_setup.apply, lambda setup: Setup(garden=setup.garden))
        usual = Action("Usual", icons.ICON_FA_HOUSE, "The usual crater, on Earth", reset)
        self._actions = [
            *undo_and_redo(lambda: crater_setup.history, " a change to the crater"),
            usual.only_if(
                lambda: crater_setup.setup.changed(garden=()) != Setup(), "This is the usual crater already."
            ),
        ]

    def switch(self) -> None:
        self.shown = not self.shown

    def switch_action(self, about: str) -> Action:
        """The action that shows and hides this panel."""
        return Action("Crater", icons.ICON_FA_SLIDERS, about, self.switch, ("G",), lit=lambda: self.shown)

    def slider_range(self, parameter: Parameter) -> SliderRange:
        """Wide ranges get a curved slider, which gives most of its length to values near Earth's."""
        if parameter.name in ("density", "water_level", *GASES):
            return SliderRange(parameter.low, parameter.high, _root, lambda value: value * abs(value) ** 1.5)
        return super().slider_range(parameter)

    def draw(self) -> None:
        for action in () if self._climate_only else self._actions:
            if self.ui.keys.pressed(action, imgui.get_io().want_text_input):
                action.run()
        if not self.shown:
            return
        screen = self.ui.screen
        imgui.set_next_window_size_constraints(ImVec2(WIDTH, 0), ImVec2(WIDTH, screen.height - TOP - BOTTOM))
        with self.ui.card("crater", screen.width - MARGIN, TOP, (1, 0)):
            imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(5, 3))
            imgui.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(5, 2))
            self._settings()
            imgui.pop_style_var(2)

    def _settings(self) -> None:
        ui, setup = self.ui, self._crater_setup.setup
        conditions, air = setup.conditions, setup.conditions.air
        ui.heading("Water")
        self._presets("water_level", WATER_LEVELS, conditions.water_level)
        self._condition("water_level")
        ui.heading("Air")
        self._presets("air", AIRS, air)
        for name, parameter in parameters(Air).items():

            def adjust(whole: Setup, value: float, name: str = name) -> Setup:
                return whole.with_conditions(air=whole.conditions.air.adjusted(name, value))

            self.row(name, parameter, getattr(air, name), adjust)
        self._condition("wind")
        self._condition("wind_towards")
        self._condition("daylight")
        ui.heading("Gravity" if self._climate_only else "Gravity and shape")
        self._presets("gravity", GRAVITIES, conditions.gravity)
        self._condition("gravity")
        if not self._climate_only:
            self._shape()

    def _shape(self) -> None:
        ui, setup = self.ui, self._crater_setup.setup
        seed = parameters(Setup)["seed"]
        self.label(seed.label, seed.about)
        self.number("seed", seed, setup.seed, lambda whole, value: whole.changed(seed=value), 70)
        imgui.same_line()
        if ui.button("Another", "Raise the crater of the next seed", width=-1):
            self._crater_setup.apply(lambda whole: whole.changed(seed=(whole.seed + 1) % (seed.high + 1)))
        for action in grid(self._actions):
            if ui.action_button(action, (WIDTH - 34) / 3):
                action.run()

    def _condition(self, name: str) -> None:
        value = getattr(self._crater_setup.setup.conditions, name)
        self.row(name, parameters(Conditions)[name], value, lambda whole, new: whole.with_conditions(**{name: new}))

    def _presets(self, name: str, presets: Mapping[str, T], now: T) -> None:
        columns = 3 if len(presets) % 3 == 0 else 4
        width = (imgui.get_content_region_avail().x - 5 * (columns - 1)) / columns
        for label, value in grid(presets.items(), columns):
            if self.ui.button(f"{name} {label}", "", label.capitalize(), width, lit=value == now):
                self._crater_setup.history.draft(self._crater_setup.setup.with_conditions(**{name: value}))
                self._crater_setup.history.commit()


def _root(value: float) -> float:
    return math.copysign(math.pow(abs(value), 0.4), value)
