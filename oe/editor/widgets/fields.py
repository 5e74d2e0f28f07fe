"""Controls for the parameters of the creature on the bench."""

import math

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Parameter
from oe.editor.model.workbench import Workbench
from oe.editor.widgets.controls import Controls, Slide
from oe.ui.widgets import Ui


class Fields(Controls[Blueprint]):
    def __init__(self, ui: Ui, bench: Workbench) -> None:
        super().__init__(ui, bench)
        self.bench = bench

    def slide(self, parameter: Parameter) -> Slide:
        """Lengths keep within what suits this creature, and sizes go by ratios."""
        size = self.bench.size
        if parameter.unit != "m":
            return super().slide(parameter)
        return Slide(size / 400, size / 1.5, math.log, math.exp) if parameter.low > 0 else Slide(-size, size)
