"""Breeding by eye: a grid of moving offspring, from which the player picks the next parents."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number, option
from oe.core.elements import Element
from oe.editor.breeding.canvases import PreviewCanvases
from oe.editor.breeding.preview import Preview
from oe.editor.breeding.text import wrapped_height
from oe.editor.model.history import Setting
from oe.editor.widgets.controls import ParameterControls
from oe.habitat.conditions import Conditions
from oe.search.evolution.goals import EvolutionConfig, Goal
from oe.search.mutation.breeding import Offspring, breed, numbered
from oe.ui import theme
from oe.ui.widgets import Box, Ui

COLUMNS, ROWS, GAP = 3, 2, 8
MARGIN, EDIT_BUTTON = 10, 64  # points
GOALS: dict[Element, Goal] = {"land": "economy", "water": "swim", "air": "fly"}  # On land they walk.


class BreedingSettings(Record, frozen=True, kw_only=True):
    element: Annotated[Element, option("Element", "Where they move, and which limbs they tend to sprout.")] = "land"
    boldness: Annotated[float, number("Variety", "", 1.5, 12, "About how many ways each differs from its parent.")] = (
        5.0
    )


@dataclass
class Litter:
    parents: tuple[Blueprint, ...]
    seed: int = field(default_factory=lambda: secrets.randbelow(10**9))
    offspring: list[Offspring] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)


class SelectionPage:
    hint = "Click: pick a parent, or two to cross them   Right-drag: orbit   Wheel: zoom   Esc: back to the editor"

    def __init__(self, ui: Ui, founder: Blueprint, edit: Callable[[Blueprint], None]) -> None:
        self._ui, self._edit, self.options = ui, edit, Setting(BreedingSettings(element=founder.movement.lab.element))
        self.line, self._controls = [Litter((founder,))], ParameterControls(ui, self.options)
        self._founder = founder
        self._previews: dict[tuple[Blueprint, EvolutionConfig], Preview] = {}

    @property
    def litter(self) -> Litter:
        return self.line[-1]

    def start_from(self, founder: Blueprint) -> None:
        if founder != self._founder:
            self._founder, self.line = founder, [Litter((founder,))]

    def edit_parent(self, edit: Callable[[Blueprint], Blueprint]) -> None:
        """Edit the first parent, and breed the litter again."""
        first, *other = self.litter.parents
        self.line[-1] = Litter((edit(first), *other), self.litter.seed)

    def settings(self) -> None:
        ui, litter = self._ui, self.litter
        ui.text(f"Generation {len(self.line)}", size=theme.TITLE_SIZE, bold=True)
        ui.note("From " + " and ".join(parent.name for parent in litter.parents))
        self._controls.all_of(self.options.value, lambda options, **values: options.changed(**values))
        label = f"{icons.ICON_FA_DNA}  " + ("Pick one or two", "Breed from it", "Cross the two")[len(litter.chosen)]
        if ui.button("Breed", "The next generation.", label, -1, bool(litter.chosen), bool(litter.chosen)):
            self.line.append(Litter(tuple(litter.offspring[k].blueprint for k in litter.chosen)))
        if ui.button("Another litter", "From the same parents.", width=124):
            self.line[-1] = Litter(litter.parents)
        imgui.same_line()
        if ui.button(
            "Go back",
            "To the generation before.",
            width=-1,
            enabled=len(self.line) > 1,
            why_not="This is the first generation.",
        ):
            self.line.pop()

    def grid(self, canvases: PreviewCanvases, box: Box, conditions: Conditions, seconds: float) -> None:
        """Draw the litter. One offspring is bred each frame, so that the window keeps responding."""
        litter, options = self.litter, self.options.value
        if (born := len(litter.offspring)) < COLUMNS * ROWS:
            parents = litter.parents[:: -1 if born % 2 else 1]
            child, changes = breed(parents, (litter.seed, born), options.element, options.boldness)
            child = numbered(child, parents[0].name, 10 * len(self.line) + born + 1)
            litter.offspring.append(Offspring(child, changes))
        config = EvolutionConfig(goal=GOALS[options.element], conditions=conditions)
        keys = [(child.blueprint, config) for child in litter.offspring]
        self._previews = {key: self._previews.get(key) or Preview(key[:1], config) for key in keys}
        width, height = (box.width - GAP) / COLUMNS - GAP, (box.height - GAP) / ROWS - GAP
        above, below = map(max, zip(*(self._caption_heights(child, width) for child in litter.offspring), strict=True))
        for k, key in enumerate(keys):
            x, y = box.x + GAP + k % COLUMNS * (width + GAP), box.y + GAP + k // COLUMNS * (height + GAP)
            view = Box(x, y + above, width, max(height - above - below, 1))
            if canvases.show(k, f"offspring {k}", self._previews[key], view, seconds):
                litter.chosen = [c for c in litter.chosen if c != k] if k in litter.chosen else [*litter.chosen[-1:], k]
            self._caption(k, Box(x, y, width, height), view, imgui.is_item_hovered())

    def _caption_heights(self, child: Offspring, width: float) -> tuple[float, float]:
        """The room for an offspring's name above its picture, and for the whole list of its changes below."""
        name = wrapped_height(child.blueprint.name, width - 3 * MARGIN - EDIT_BUTTON, font=self._ui.bold_font)
        changes = wrapped_height(child.changes.capitalize(), width - 2 * MARGIN, theme.SMALL_SIZE)
        return name + 18, changes + 16

    def _caption(self, k: int, box: Box, view: Box, hovered: bool) -> None:
        ui, (child, changes), chosen = self._ui, self.litter.offspring[k], k in self.litter.chosen
        corners = box.corners
        rim = theme.ACCENT if chosen else theme.QUIET if hovered else theme.CONTROL
        imgui.get_window_draw_list().add_rect(*corners, theme.packed(rim), 6, 3 if chosen else 1)
        imgui.set_cursor_screen_pos(ImVec2(box.x + MARGIN, box.y + 9))
        ui.text(
            child.name, theme.ACCENT if chosen else theme.TEXT, bold=True, wrap=box.width - 3 * MARGIN - EDIT_BUTTON
        )
        imgui.set_cursor_screen_pos(ImVec2(box.x + MARGIN, view.y + view.height + 7))
        ui.text(changes.capitalize(), theme.QUIET, theme.SMALL_SIZE, wrap=box.width - 2 * MARGIN)
        ui.name_last(f"changes {k}")
        imgui.set_cursor_screen_pos(ImVec2(corners[1].x - EDIT_BUTTON - 6, box.y + 5))
        if ui.button(f"edit {k}", "Open it in the editor.", f"{icons.ICON_FA_PEN}  Edit", EDIT_BUTTON):
            self._edit(child)
