"""Colouring a species and its relatives by a trait, and the legend of those colours."""

from itertools import pairwise

import numpy as np
from imgui_bundle import ImVec2, imgui

from game.ecosystem import rates
from game.ecosystem.evolution.traits import TRAITS, animal_traits
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.graphs import trait_text
from oe.ui import theme
from oe.ui.widgets import Ui

RAMP = np.array([(0.05, 0.15, 0.85), (0.42, 0.08, 0.75), (0.85, 0.12, 0.4), (1.0, 0.45, 0.08), (1.0, 0.92, 0.15)])
ENDS = (3, 97)  # The percentiles at the ends of the ramp, so that one freak does not leave all the others alike.


class TraitColours:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._made_for = sandbox, tuple[object, ...]()
        self._tints: dict[int, theme.Tint] = {}
        self._trait, self._family, self._ends = 0, "", (0.0, 0.0)

    def tints(self, species: int, trait: int) -> dict[int, theme.Tint]:
        """By id, for the living that share the species' released founder."""
        sandbox, registry = self._sandbox, self._sandbox.registry
        if (key := (species, trait, sandbox.ticks // rates.THINK_EVERY, sandbox.records.events[-1:])) != self._made_for:
            root, animals = registry.root_of(species), sandbox.animals
            family = [k for k in range(len(registry.species)) if registry.root_of(k) == root]
            members = animals[np.isin(animals["species"], family) & (animals["death"] == 0)]
            values = animal_traits(registry, members)[:, trait]
            low, high = np.percentile(values, ENDS).tolist() if len(values) else (0.0, 0.0)
            shares = (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
            channels = (np.interp(shares, np.linspace(0, 1, len(RAMP)), ramp).tolist() for ramp in RAMP.T)
            self._tints = dict(zip(members["id"].tolist(), zip(*channels, strict=True), strict=True))
            self._made_for, self._trait, self._ends = key, trait, (low, high)
            self._family = registry.species[root].name + " and its kin" * (len(family) > 1)
        return self._tints

    def draw_legend(self, ui: Ui, width: float) -> None:
        title = f"{TRAITS[self._trait].label} of {self._family}" if self._tints else f"None of {self._family} is alive"
        ui.text(ui.shortened(title, width, theme.SMALL_SIZE), size=theme.SMALL_SIZE)
        corner, draw, step = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), width / (len(RAMP) - 1)
        colours = [theme.packed(tint) for tint in RAMP.tolist()]
        for k, (left, right) in enumerate(pairwise(colours)):
            low, high = corner + ImVec2(k * step, 0), corner + ImVec2((k + 1) * step, 9)
            draw.add_rect_filled_multi_color(low, high, left, right, right, left)
        imgui.dummy((width, 6))
        ui.name_last("legend")
        least, most = (trait_text(ui, self._trait, end) for end in self._ends)
        ui.text(least, theme.QUIET)
        imgui.same_line(imgui.get_cursor_pos_x() + width - imgui.calc_text_size(most).x)
        ui.text(most, theme.QUIET)
