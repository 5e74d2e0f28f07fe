"""Controls for the parameters of the creature being edited."""

import math

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Parameter
from oe.editor.model.workbench import Workbench
from oe.editor.widgets.controls import ParameterControls, SliderRange
from oe.ui.widgets import Ui


class Fields(ParameterControls[Blueprint]):
    def __init__(self, ui: Ui, bench: Workbench) -> None:
        super().__init__(ui, bench)
        self.bench = bench

    def slider_range(self, parameter: Parameter) -> SliderRange:
        """Sliders for lengths are scaled to this creature, and those for sizes are logarithmic."""
        size = self.bench.size
        if parameter.unit != "m":
            return super().slider_range(parameter)
        if parameter.low > 0:
            return SliderRange(size / 400, size / 1.5, math.log, math.exp)
        return SliderRange(-size, size)
