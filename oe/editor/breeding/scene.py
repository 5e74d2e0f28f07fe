"""The breeding page, which players know as the nursery. It changes only the locks of the editor's creature."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.editor.breeding.canvases import PreviewCanvases
from oe.editor.breeding.evolution_job import EvolutionJob
from oe.editor.breeding.evolution_page import EvolutionPage
from oe.editor.breeding.selection_page import SelectionPage
from oe.editor.scene import LEFT, RIGHT, TOP, EditorScene
from oe.render.quality import Quality
from oe.search.evolution.goals import EvolutionConfig
from oe.search.mutation.mutator import limb_name, limbs_of
from oe.ui.widgets import Box

PAGES = {"Breed by eye": "Pick the parents yourself.", "Evolve": "Let a goal pick them."}


class BreedingScene:
    def __init__(self, editor: EditorScene, quality: Quality, job: EvolutionJob, leave: Callable[[], None]) -> None:
        self._editor, self._ui, self._leave = editor, editor.ui, leave
        self.canvases = PreviewCanvases(editor.output, editor.ui, quality)
        self.crater_config = EvolutionConfig()
        self.page = "Breed by eye"
        self.selection_page = SelectionPage(editor.ui, editor.bench.blueprint, self._edit)
        self.evolution_page = EvolutionPage(editor.ui, job, editor.thumbnails, self._edit)
        self._wanted: list[Callable[[], None]] = []

    def enter(self, crater_config: EvolutionConfig) -> None:
        self.crater_config = crater_config
        self.selection_page.start_from(self._editor.bench.blueprint)

    def frame(self, seconds: float) -> None:
        ui, editor, view, ancestor = self._ui, self._editor, self._editor.view, self._editor.bench.blueprint
        busy = ui.is_busy
        self.canvases.pause()
        self._top(Box(0, 0, ui.screen.width, TOP))
        with ui.panel("nursery settings", Box(0, TOP, LEFT, view.height), scrolls=True):
            if self.page == "Evolve":
                self.evolution_page.settings(ancestor, self.crater_config)
                self._locks(ancestor, editor.bench.apply)
            else:
                self.selection_page.settings()
                self._locks(self.selection_page.litter.parents[0], self.selection_page.edit_parent)
        if self.page == "Evolve":
            right = Box(view.x + view.width, TOP, RIGHT, view.height)
            self.evolution_page.draw(self.canvases, view, right, ancestor, self.crater_config, seconds)
        else:
            with ui.panel("litter", wide := view._replace(width=view.width + RIGHT)):
                self.selection_page.grid(self.canvases, wide, self.crater_config.conditions, seconds)
        ui.status_bar(self.evolution_page.hint if self.page == "Evolve" else self.selection_page.hint)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            self._wanted += [self._leave] * (not busy)
        while self._wanted:
            self._wanted.pop()()
        editor.tick_autosave(seconds)

    def _edit(self, blueprint: Blueprint) -> None:
        self._editor.open_blueprint(blueprint, lambda: self._wanted.append(self._leave))

    def _top(self, box: Box) -> None:
        ui = self._ui
        with ui.panel("top", box):
            title, room = f"Nursery: {self._editor.bench.blueprint.name}", box.width / 2 - 220
            ui.title(title if ui.shortened(title, room) == title else "Nursery", room)
            for k, (page, about) in enumerate(PAGES.items()):
                imgui.same_line(0 if k else box.width / 2 - 135)
                if ui.button(page, about, width=132, lit=page == self.page):
                    self.page = page
            imgui.same_line(box.width - 124)
            if ui.button("Editor", "Back to the editor (Esc)", f"{icons.ICON_FA_PEN}  Editor", 112):
                self._wanted.append(self._leave)

    def _locks(self, ancestor: Blueprint, apply: Callable[[Callable[[Blueprint], Blueprint]], object]) -> None:
        ui, root = self._ui, ancestor.root
        ui.heading("Keep as it is")
        heads = [("head", part) for part in ancestor.children(root.id) if part.is_skull][:1]
        limbs = [(limb_name(ancestor, limb), limb[0]) for limb in limbs_of(ancestor)]
        for name, part in (("body", root), *heads, *limbs):
            changed, locked = imgui.checkbox(f"{name.capitalize()}##{part.id}", part.locked)
            about = "No offspring changes or loses it. A run keeps the locks that it began with."
            ui.name_last(f"lock {part.id}", about)
            if changed:
                apply(partial(edits.lock, part_id=part.id, locked=locked))
