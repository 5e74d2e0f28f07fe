"""The Plant tab, and the inspector's pages for the parts of plants."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.plant_edits import new_plant
from oe.blueprint.parts import Part, Stem
from oe.blueprint.parts.foliage import Leaf
from oe.blueprint.parts.plants import LAST_CODE, Sprig, bloom_of, leaf_of
from oe.editor.dialogs.leaf_editor import LeafEditor
from oe.editor.files.file_actions import FileActions
from oe.editor.model.workbench import Selection
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.widgets.controls import choice_parameter
from oe.editor.widgets.fields import Fields
from oe.editor.widgets.tool_buttons import tool_buttons
from oe.mods.leaves import saved_leaves
from oe.mods.manifest import Item
from oe.render.layers import Layer
from oe.search.generators.plans import random_creature
from oe.ui.widgets import grid

CATEGORIES = {
    "Stems": icons.ICON_FA_TREE,
    "Branches": icons.ICON_FA_CODE_BRANCH,
    "Leaves": icons.ICON_FA_LEAF,
    "Flowers": icons.ICON_FA_SPA,
    "Fungi": icons.ICON_FA_UMBRELLA,
}
OF_LEAVES, OF_FLOWERS = ("leaves", "leaf_size"), ("flowering", "bloom_size")


def category_of(item: Item) -> str:
    root = item.pieces[0]
    if isinstance(root, Stem):
        return "Fungi" if root.tissue == "fungus" else "Stems"
    return root.shelf if isinstance(root, Sprig) else "Fungi"


class Plants:
    def __init__(self, fields: Fields, file_actions: FileActions, tools: ToolDispatcher) -> None:
        self._fields = fields
        self._ui = fields.ui
        self._bench = fields.bench
        self._file_actions = file_actions
        self._tools = tools
        self._category, self._species = "Stems", ""
        self._own: dict[str, Item] | None = None  # The player's leaves, once they have been read.

    def tab(self, items: Mapping[str, Item], tiles: Callable[[Mapping[str, Item]], None]) -> None:
        ui, bench = self._ui, self._bench
        if ui.button("New plant", "Start from bare ground.", f"{icons.ICON_FA_SEEDLING} New plant", 104):
            self._file_actions.start(new_plant)
        imgui.same_line(0, 4)
        about = "A whole plant, from its number. Share the number to share it."
        if (code := self._code("species", self._species, about)) is not None:
            self._species = str(code)
            self._file_actions.start(lambda: random_creature(code, "plant"))
        width = (imgui.get_content_region_avail().x + 4) / len(CATEGORIES) - 4
        for shelf, icon in grid(CATEGORIES.items(), gap=4):
            if ui.button(f"{shelf} tab", shelf, icon, width, lit=shelf == self._category):
                self._category = shelf
        ui.heading(self._category)
        if self._category == "Leaves":
            items = {**items, **self._own_leaves()}
            if ui.button("Draw a leaf", "Open the leaf editor.", f"{icons.ICON_FA_PEN}  Draw a leaf", -1):
                self._edit_leaf(bench.selected_part)
        tiles({name: item for name, item in items.items() if category_of(item) == self._category})
        tool_buttons(ui, self._tools, "Stiffen", "Soften")
        rooted, shows_roots = bench.blueprint.is_rooted, bench.layer != Layer.SKIN
        about = "Show and set its roots. A plant on an animal has none."
        if ui.button(
            "Roots",
            about,
            width=123,
            lit=rooted and shows_roots,
            enabled=rooted,
            why_not="A plant on an animal has no roots.",
        ):
            bench.layer = Layer.SKIN if shows_roots else Layer.SKELETON
            bench.selection = None if shows_roots else Selection(bench.blueprint.root.id)
            bench.frame_all()
        imgui.same_line(0, 4)
        if ui.button("Breeze", "Let it sway.", f"{icons.ICON_FA_WIND} Breeze", -1, bench.breezy):
            bench.breezy = not bench.breezy

    def pages(self, part: Part, hidden: tuple[str, ...]) -> None:
        """Draw a plant part's tabs, within the inspector's tab bar."""
        fields, ui, setter = self._fields, self._ui, partial(edits.set_values, part_id=part.id)
        if ui.tab("Shape"):
            fields.label("Number", "The same number gives the same shape, and another gives another individual.")
            if (code := self._code("number", str(getattr(part, "code", 0)), "Type a number.")) is not None:
                self._bench.apply(partial(setter, code=code))
            hidden += (*OF_LEAVES, *OF_FLOWERS, *part.unused)
            fields.all_of(part, setter, lambda name: name not in hidden)
            imgui.end_tab_item()
        if (leaf := leaf_of(part)) and ui.tab("Leaf"):
            fields.all_of(part, setter, OF_LEAVES.__contains__)
            fields.all_of(leaf, partial(_set_within, part.id, "leaf"))
            if ui.button("Edit outline", "Open the leaf editor.", f"{icons.ICON_FA_PEN}  Draw its outline", -1):
                self._edit_leaf(part)
            imgui.end_tab_item()
        if (bloom := bloom_of(part)) and ui.tab("Flower"):
            set_bloom = partial(_set_within, part.id, "bloom")
            fields.all_of(part, setter, OF_FLOWERS.__contains__)
            if getattr(part, "flowering", 1):
                fields.all_of(bloom, set_bloom)
                fruit = choice_parameter("Fruit", "One of those that suit this flower.", bloom.fruits)
                names, ripe = [*map(str, bloom.fruits)], bloom.ripe or 0.5
                fields.row(
                    "fruit", fruit, bloom.bears, lambda b, name: set_bloom(b, fruit=names.index(name), ripe=ripe)
                )
            imgui.end_tab_item()

    def _code(self, name: str, shown: str, about: str) -> int | None:
        """A box for a number, and dice to roll one."""
        imgui.set_next_item_width(-40)
        typed = self._fields.text(name, shown, about, "Number")
        imgui.same_line(0, 4)
        if self._ui.button(f"Reroll {name}", "Roll another.", icons.ICON_FA_DICE, -1):
            return secrets.randbelow(LAST_CODE + 1)
        digits = "".join((typed or "").split())
        if digits.isdecimal() and len(digits) <= len(str(LAST_CODE)):
            return int(digits)
        if typed is not None:
            self._ui.notify(f"A plant's number is from 1 to {len(str(LAST_CODE))} digits.")
        return None

    def _own_leaves(self) -> dict[str, Item]:
        if self._own is None:
            self._own, refusals = saved_leaves()
            for refusal in refusals[:1]:
                self._ui.notify(refusal)
        return self._own

    def _edit_leaf(self, part: Part | None) -> None:
        leafy = part if leaf_of(part) else None
        use = (lambda leaf: self._bench.apply(lambda b: edits.set_values(b, leafy.id, leaf=leaf))) if leafy else None
        forget_own = partial(setattr, self, "_own", None)
        self._file_actions.dialogs.show(LeafEditor(self._ui, leaf_of(part) or Leaf(), use, forget_own))


def _set_within(part_id: int, record: str, blueprint: Blueprint, **values: Any) -> Blueprint:
    return edits.set_values(blueprint, part_id, **{record: getattr(blueprint.part(part_id), record).changed(**values)})
