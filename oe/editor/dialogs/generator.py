"""Pages of random creatures, to start from."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number, parameters
from oe.editor.model.history import Setting
from oe.editor.widgets.controls import ParameterControls
from oe.editor.widgets.thumbnails import Thumbnails
from oe.search.generators.plans import ALL_PLANS, Plan, random_creature
from oe.ui.dialogs import Dialog
from oe.ui.widgets import Ui, grid

COLUMNS, COUNT, TILE = 4, 12, (208, 158)


class Page(Record, frozen=True, kw_only=True):
    plan: Plan = "quadruped"
    seed: Annotated[int, number("Seed", "", 0, 999_999, "Of the first on the page. Each has the next.")] = 0


class Generator(Dialog):
    title = "Generate"
    width = COLUMNS * (TILE[0] + 6) + 34.0

    def __init__(self, ui: Ui, thumbnails: Thumbnails, then: Callable[[Blueprint], None]) -> None:
        self._thumbnails, self._then, self.page = thumbnails, then, Setting(Page())
        self._controls, self._made = ParameterControls(ui, self.page), lru_cache(maxsize=4 * COUNT)(random_creature)

    def contents(self, ui: Ui) -> bool:
        page, chosen, waiting = self.page.value, None, False
        for plan in grid(ALL_PLANS):
            if ui.button(f"plan {plan}", "", plan.replace("-and-", " and ").capitalize(), lit=plan == page.plan):
                self.page.apply(lambda old, plan=plan: old.changed(plan=plan))  # type: ignore[misc]
        for k, seed in grid(enumerate(range(page.seed, page.seed + COUNT)), COLUMNS):
            made = None if waiting else self._made(seed, page.plan)  # One is made in each frame.
            picture = self._thumbnails.of_creature(made) if made else None
            waiting = picture is None
            if ui.tile(f"generated {k}", made.name if made else "", picture, ImVec2(*TILE), f"Seed {seed}"):
                chosen = self._made(seed, page.plan)
        steps = ("Previous", icons.ICON_FA_ANGLE_LEFT, -COUNT), ("Next", icons.ICON_FA_ANGLE_RIGHT, COUNT)
        for name, icon, step in steps:
            if ui.button(
                name, "", f"{icon}  {name}", 110, enabled=page.seed > 0 or step > 0, why_not="This is the first page."
            ):
                self.page.apply(lambda old, step=step: old.changed(seed=old.seed + step))  # type: ignore[misc]
            imgui.same_line()
        ui.text("  Seed")
        imgui.same_line()
        self._controls.number("seed", parameters(Page)["seed"], page.seed, lambda old, seed: old.changed(seed=seed), 90)
        imgui.same_line(self.width - 130)
        if chosen:
            self._then(chosen)
        return ui.button("Close", "", width=110) or chosen is not None
