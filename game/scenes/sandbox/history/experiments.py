"""The list of experiments, from which the player starts one or its control."""

from collections.abc import Callable

from imgui_bundle import imgui

from game.ecosystem import recipes
from game.ecosystem.evolution.traits import TRAIT_KEYS, TRAITS
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.widgets import Ui

BUTTON = 86  # points


class ExperimentsDialog(Dialog):
    title, width = "Experiments", 760.0

    def __init__(self, start: Callable[[recipes.Recipe, bool], None]) -> None:
        """`start` is given the recipe, and whether it is the control that is wanted."""
        self._start, self._recipes = start, recipes.experiments()

    def contents(self, ui: Ui) -> bool:
        ui.note("Each is a world under one pressure. Its control is the same world without it.")
        started, width = False, imgui.get_content_region_avail().x
        imgui.set_next_window_size_constraints((0, 0), (width, ui.screen.height - 170))
        imgui.begin_child("experiments", (width, 0), imgui.ChildFlags_.auto_resize_y)
        for name, recipe in self._recipes.items():
            imgui.separator()
            room = imgui.get_content_region_avail().x - 2 * BUTTON - 6
            imgui.begin_group()
            ui.text(recipe.title, size=theme.BODY_SIZE + 1, bold=True)
            imgui.same_line(0, 12)
            ui.text(f"Watch: {TRAITS[TRAIT_KEYS.index(recipe.trait)].label.lower()}", theme.ACCENT, theme.BODY_SIZE + 1)
            ui.text(recipe.about, wrap=room - 16)
            ui.text(f"Control: {recipe.control}", theme.QUIET, theme.SMALL_SIZE, wrap=room - 16)
            imgui.end_group()
            for control, label in enumerate(("Start", "Control")):
                imgui.same_line(room + control * (BUTTON + 6))
                if ui.button(
                    f"{label} {name}", recipe.control if control else recipe.about, label, BUTTON, not control
                ):
                    self._start(recipe, bool(control))
                    started = True
        imgui.end_child()
        imgui.separator()
        imgui.align_text_to_frame_padding()
        ui.text("The world that you have now stays among the autosaves.", theme.QUIET)
        imgui.same_line(self.width - 20 - BUTTON)
        return ui.button("Cancel", "", width=BUTTON) or started
