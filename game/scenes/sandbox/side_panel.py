"""The sandbox's right-hand panel: the graphs, the chosen animal, the log and the rules."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem.life_stories import DeathWatch, LifeStory
from game.ecosystem.records import Event
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.scenes.hud import MARGIN
from game.scenes.sandbox import inspector
from game.scenes.sandbox.camera import SandboxCamera
from game.scenes.sandbox.graphs import Graphs
from game.scenes.sandbox.history.event_log import EventLog
from game.scenes.sandbox.history.exports import export_menu
from oe.blueprint.parameters import Record, number
from oe.core.arrays import Table
from oe.editor.model.history import Setting
from oe.editor.scene import RIGHT, TOP, EditorScene
from oe.editor.widgets.controls import ParameterControls
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box

DETAIL_PANEL = (390, 236)  # points: for an animal's mind or its genes
NONE_LEFT = "None of them is left alive."


class PhysicsSettings(Record, frozen=True, kw_only=True):
    room: Annotated[
        int,
        number(
            "Full physics", "", 1, 60, "How many near the eye move by their muscles. A small one counts as several."
        ),
    ] = 30


class SidePanel:
    def __init__(
        self,
        editor: EditorScene,
        sandbox: Sandbox,
        view: SandboxCamera,
        graphs: Graphs,
        settings: tuple[Setting[Rules], Setting[PhysicsSettings]],
        leave: Callable[[], None],
    ) -> None:
        """`leave` goes to the editor."""
        self._editor, self._ui, self._sandbox, self._view, self._leave = editor, editor.ui, sandbox, view, leave
        self._graphs, (self._rules, self._physics) = graphs, settings
        self.log, self.death_watch = EventLog(editor.ui, sandbox), DeathWatch(sandbox)
        self.opening = ""  # The tab to bring forward.
        self._rule_controls = ParameterControls(editor.ui, self._rules)
        self._physics_controls = ParameterControls(editor.ui, self._physics)
        self._detail, self._inspecting = "Mind", False

    def watch(self) -> None:
        """Notice if the chosen animal has died."""
        if self.death_watch.watch(self._view.chosen):
            self.opening = "Creature"

    def find(self, species: int) -> None:
        """Go to the nearest member of a species, other than the chosen animal."""
        sandbox, view = self._sandbox, self._view
        animals, plants = sandbox.living, sandbox.plants[sandbox.plants["species"] == species]
        own = animals[animals["species"] == species]
        self._graphs.species = species
        if len(own):
            self._follow_nearest(own[own["id"] != view.chosen] if len(own) > 1 else own)
        elif len(plants):
            view.go_to(plants["place"][np.linalg.norm(plants["place"] - view.orbit.target, axis=1).argmin()])
        else:
            self._ui.notify(NONE_LEFT)

    def draw(self, floor: float, walk: Action) -> None:
        """`floor` is the lowest that it may come on the screen."""
        ui, animal = self._ui, self._view.animal
        if animal is not None and self._inspecting and self._detail and not (animal["death"] or animal["driven"]):
            floor -= DETAIL_PANEL[1] + 4
            box = Box(ui.screen.width - DETAIL_PANEL[0] - MARGIN, floor + 4, *DETAIL_PANEL)
            (inspector.show_mind if self._detail == "Mind" else inspector.show_genes)(ui, self._sandbox, animal, box)
        imgui.set_next_window_size_constraints((RIGHT, 0), (RIGHT, floor - TOP - MARGIN))
        with ui.card("world", ui.screen.width - MARGIN, TOP + MARGIN, (1, 0)):
            if imgui.begin_tab_bar("pages", imgui.TabBarFlags_.draw_selected_overline):
                opening, self.opening, self._inspecting = self.opening, "", False
                tabs: dict[str, Callable[[], None]] = {
                    "Graphs": partial(self._graphs.draw, self._sandbox),
                    "Creature": partial(self._creature, animal, walk),
                    "Log": partial(self._log, floor),
                    "Rules": self._settings,
                }
                for name, contents in tabs.items():
                    if ui.tab(name, opening == name):
                        contents()
                        imgui.end_tab_item()
                imgui.end_tab_bar()

    def _follow_nearest(self, animals: Table) -> None:
        nearest = np.linalg.norm(animals["place"] - self._view.orbit.target, axis=1).argmin()
        self._view.choose(int(animals["id"][nearest]), follow=True)
        self.opening = "Creature"

    def _creature(self, animal: Table | None, walk: Action) -> None:
        ui, self._inspecting = self._ui, True
        if self.death_watch.story:
            self._story(self.death_watch.story)
        elif animal is None:
            ui.note("Click an animal, or a species in the list.")
        else:
            inspector.inspect(ui, self._sandbox, animal)
            self._creature_buttons(animal)
            if animal["driven"] and ui.action_button(walk, -1):
                walk.run()

    def _creature_buttons(self, animal: Table) -> None:
        ui, view, width, driven = self._ui, self._view, imgui.get_content_region_avail().x, bool(animal["driven"])
        half, third, alive = (width - 6) / 2, (width - 12) / 3, not animal["death"]
        if ui.button("Follow", "Keep the camera on it", f"{icons.ICON_FA_VIDEO}  Follow", third, view.following):
            view.choose(view.chosen, follow=not view.following)
        for name, icon, about in (
            ("Mind", icons.ICON_FA_DIAGRAM_PROJECT, "Show its map, with the nodes that are on lit"),
            ("Genes", icons.ICON_FA_DNA, "Show all its genes, and its family"),
        ):
            imgui.same_line()
            why_not = "Not while you steer it." if alive else "It is dead."
            if ui.button(name, about, f"{icon}  {name}", third, self._detail == name, alive and not driven, why_not):
                self._detail = "" if self._detail == name else name
        label = f"{icons.ICON_FA_GAMEPAD}  Take control"
        if ui.button("Take control", "Steer it yourself", label, half, driven, alive, "It is dead."):
            view.choose(view.chosen, follow=True)
            animal["driven"] = not driven
        imgui.same_line()
        if ui.button("Open in editor", "With all that it has inherited", f"{icons.ICON_FA_PEN}  Open in editor", half):
            self._editor.open_blueprint(inspector.blueprint_of(self._sandbox, animal), self._leave)

    def _story(self, story: LifeStory) -> None:
        ui, animals, half = self._ui, self._sandbox.animals, (imgui.get_content_region_avail().x - 6) / 2
        young = animals[np.isin(animals["id"], story.young) & (animals["death"] == 0)]
        inspector.show_story(ui, self._sandbox, story, len(young))
        about, why_not = "The nearest that is alive", "None of its young is alive."
        if ui.button("Follow its young", about, width=half, enabled=len(young) > 0, why_not=why_not):
            self._follow_nearest(young)
        imgui.same_line()
        if ui.button("Follow another", "The nearest of its species", width=half):
            self.find(int(story.animal["species"]))

    def _log(self, floor: float) -> None:
        if event := self.log.draw(floor - imgui.get_cursor_screen_pos().y - 76):
            self._go_to(event)
        export_menu(self._editor, self._sandbox, -1)

    def _go_to(self, event: Event) -> None:
        if event.place is not None:
            self._view.survey(np.array(event.place), 130 if event.kind == "eruption" else 8 * self._view.size)
        elif event.species is not None:
            self.find(event.species)
        if event.species is not None:
            self._graphs.species = event.species

    def _settings(self) -> None:
        self._rule_controls.all_of(self._rules.value, Rules.changed)
        self._physics_controls.all_of(self._physics.value, PhysicsSettings.changed)
        self._ui.note(
            "The others, and all when time is hurried, move as their own bodies did in trials.", theme.SMALL_SIZE
        )
