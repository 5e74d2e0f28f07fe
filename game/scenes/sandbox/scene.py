"""The sandbox's scene: time, the actions, and the route from input to the world."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.audio.foley import Sound, Soundscape
from game.audio.herds import HerdSounds
from game.crater.setup import SetupDocument
from game.ecosystem import rates, world_file
from game.ecosystem.nearby import Focus
from game.ecosystem.recipes import Recipe
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.skipping import Skip
from game.scenes.driving import PACE_HINT, on_foot, walk_action, with_mouse
from game.scenes.gesture_bar import GestureBar
from game.scenes.ground_camera import MOVING, pointed_ground
from game.scenes.hud import GOING, MARGIN
from game.scenes.minimap import Minimap
from game.scenes.refusals import NO_GROUND
from game.scenes.sandbox.camera import SandboxCamera
from game.scenes.sandbox.document import WorldDocument
from game.scenes.sandbox.gestures import steer_gestures
from game.scenes.sandbox.graphs import Graphs, tint_of
from game.scenes.sandbox.history.colouring import TraitColours
from game.scenes.sandbox.history.experiments import ExperimentsDialog
from game.scenes.sandbox.history.page import TreePage
from game.scenes.sandbox.history.skip_dialogs import WAITING, AskDialog, ProgressDialog, SummaryDialog
from game.scenes.sandbox.picture import SandboxPicture
from game.scenes.sandbox.playback import Playback
from game.scenes.sandbox.refusals import SandboxFeedback
from game.scenes.sandbox.release_panel import ReleasePanel
from game.scenes.sandbox.side_panel import PhysicsSettings, SidePanel
from game.scenes.sandbox.tools import markers
from game.scenes.sandbox.tools.palette import ToolPalette
from game.scenes.sandbox.top_bar import SPEEDS, draw_clock, draw_top_bar
from game.scenes.setup_panel import SetupPanel
from oe.control.gesture.kinds import NO_GESTURE
from oe.core import folders
from oe.core.elements import LAND
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.scene import BOTTOM, TOP, EditorScene
from oe.geometry.frames import vec
from oe.render.quality import Quality
from oe.ui import theme
from oe.ui.actions import Action

MOST_DOTS = 60  # of a species, on the map
LEGEND_WIDTH, HINT_HEIGHT = 230, 40  # points
KEEP_THE_TREE = ("Tree of life", "Save", "Save as")  # Any other action goes back to the world.
HINTS = {
    "looking": f"Click: inspect   Right-drag: look   {MOVING}   Wheel: zoom   <Pause P>: pause",
    "placing": f"Click: release them   Right-drag: look   {MOVING}   Esc: done",
    "tool": f"Right-drag: look   {MOVING}   Esc: done",
    "driving": f"{GOING}   {PACE_HINT}   <Rise> <Dive>: up, down   <Bite> or click: eat, strike or mate   Esc: let go",
}


class Navigation(NamedTuple):
    """What the sandbox asks of the application round it."""

    leave: Callable[[], None]
    start_empty: Callable[[], None]
    start_ready_made: Callable[[], None]
    start_experiment: Callable[[Recipe, bool], None]
    open: Callable[[Path], None]


class SandboxScene:
    def __init__(
        self,
        editor: EditorScene,
        picture: SandboxPicture,
        document: WorldDocument,
        sandbox: Sandbox,
        navigation: Navigation,
    ) -> None:
        stage = picture.stage
        self._editor, self._ui, self._stage = editor, editor.ui, stage
        self._document, self.sandbox, self._navigation = document, sandbox, navigation
        self.picture, self.view = picture, SandboxCamera(sandbox)
        self.graphs = Graphs(editor.ui, document.experiment.recipe.trait if document.experiment else "")
        self._crater_setup, self._rules = SetupDocument(sandbox.setup, editor.ui.notify), Setting(sandbox.rules)
        self._physics = Setting(PhysicsSettings(room=8 if stage.canvas.quality == Quality.LOW else 30))
        self.side = SidePanel(editor, sandbox, self.view, self.graphs, (self._rules, self._physics), navigation.leave)
        self.release_panel = ReleasePanel(editor, document, sandbox, self.side.find)
        self.tree = TreePage(editor, sandbox, self.side.find, navigation.leave)
        self.palette, self._colours = ToolPalette(editor.ui, document, sandbox, self.view), TraitColours(sandbox)
        self._minimap, self.gesture_bar = Minimap(editor.ui, stage.crater), GestureBar(editor.ui)
        self._climate = SetupPanel(editor.ui, self._crater_setup, climate_only=True)
        self.paused, self.speed, self.playback = False, 1, Playback(sandbox)
        self._herds, self._sounds = HerdSounds(), list[Sound]()
        self._feedback = SandboxFeedback(editor.ui, sandbox, self.view)
        self._applied, self._changing = (sandbox.setup.conditions, sandbox.rules), False
        self._actions = self._make_actions()

    def frame(self, seconds: float) -> None:
        ui, canvas, busy = self._ui, self._stage.canvas, self._ui.is_busy
        self._apply_settings()
        canvas.set_active(not (self.tree.shown or self._is_skipping))
        self._sounds = []
        if self.tree.shown:
            self.tree.draw()
        elif self._is_skipping:
            ui.backdrop(canvas.texture, ui.screen)  # The last picture that it drew.
        else:
            self._world_frame(seconds)
        wanted = draw_top_bar(ui, self._document.title, self._actions, self.paused)
        self._document.tick(seconds, self._is_skipping or not self.paused)
        if not busy:
            actions = (*self._actions.values(), *self.palette.actions)
            wanted += [action for action in actions if ui.keys.pressed(action) and action.enabled()]
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            if not busy:
                self._escape()
        for action in wanted:
            self.tree.shown &= action.name in KEEP_THE_TREE
            action.run()

    @property
    def soundscape(self) -> Soundscape:
        loops = {} if self.paused or self.tree.shown or self._is_skipping else self._herds.loops
        return Soundscape(self.sandbox.setup.conditions, self.view.camera.eye, sounds=self._sounds, loops=loops)

    def close(self) -> None:
        self.sandbox.nearby.clear(self.sandbox.animals)
        self.sandbox.animals["driven"] = False
        self.picture.close()
        self.tree.close()
        self._document.autosave()

    @property
    def _is_skipping(self) -> bool:
        return any(isinstance(dialog, ProgressDialog) for dialog in self._editor.dialogs.stack)

    @property
    def _is_driving(self) -> bool:
        return (animal := self.view.animal) is not None and bool(animal["driven"])

    def _world_frame(self, seconds: float) -> None:
        ui, sandbox, view, stage, graphs = self._ui, self.sandbox, self.view, self._stage, self.graphs
        self.release_panel.tick()
        self.side.watch()
        self._advance(seconds)
        share = self.playback.share
        self.side.log.announce()
        self._feedback.frame(ui.keys.steering(), seconds, self.paused)
        view.frame(share, ui.keys.steering(), seconds, (ui.screen.width, ui.screen.height))
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        is_coloured = graphs.settle(sandbox) and graphs.colouring
        self.picture.animal_renderer.tints = self._colours.tints(graphs.species, graphs.trait) if is_coloured else None
        self.picture.show(sandbox, share, view.camera, max(view.size, view.camera.distance / 12))
        self._sounds = self._herds.hear(sandbox, sandbox.time - (1 - share) * rates.TICK, view.camera, self.speed)
        ui.backdrop(stage.canvas.texture, ui.screen)
        markers.mark_treated(sandbox, view)
        self._handle_pointer()
        self._panels()

    def _advance(self, seconds: float) -> None:
        """Run the ticks that are due. Bullet runs only at the usual speed."""
        sandbox, animal = self.sandbox, self.view.animal
        keys, driving = with_mouse(self._ui.keys.steering()), animal is not None and bool(animal["driven"])
        if animal is not None and self._is_driving_on_foot():
            keys = on_foot(keys, self._ui.keys.walking, float(animal["reserve"]))
        if animal is not None and driving:
            keys = steer_gestures(self.gesture_bar, sandbox, animal, keys)
        else:
            self.gesture_bar.asked = NO_GESTURE
        self.speed = 1 if driving else self.speed
        room = self._physics.value.room if self.speed == 1 else 0
        chosen = self.view.chosen if driving or self.view.following else 0
        sandbox.nearby.focus = Focus(self.view.camera.eye, room, chosen=chosen, keys=keys)
        if self.paused or self._editor.dialogs.stack:
            return

        def tick() -> None:
            if driving and (animal := self.view.animal) is not None:
                animal["hurry"], animal["biting"] = keys.effort, keys.bite
            sandbox.tick()
            self.side.watch()

        self.playback.advance(seconds, self.speed, tick)

    def _is_driving_on_foot(self) -> bool:
        if (animal := self.view.animal) is None or not animal["driven"]:
            return False
        return bool(animal["element"] == LAND and self.sandbox.registry.body_types["legged"][animal["body_type"]])

    def _apply_settings(self) -> None:
        """Apply what the player has changed in the crater's and the rules' controls, and show what else has changed.

        A whole drag of a slider is one step to undo.
        """
        sandbox, conditions, rules = self.sandbox, self._crater_setup.setup.conditions, self._rules.value
        if (conditions, rules) != self._applied:
            if not self._changing:
                self._document.before_change()
            self._changing = True
            if conditions != self._applied[0]:
                sandbox.set_conditions(conditions)
            sandbox.set_rules(rules)
        self._changing &= self._crater_setup.history.drafting or self._rules.history.drafting
        if sandbox.setup.conditions != conditions:
            self._crater_setup.history.replace_present(sandbox.setup)
        if sandbox.rules != rules:
            self._rules.history.replace_present(sandbox.rules)
        self._applied = sandbox.setup.conditions, sandbox.rules

    def _step_history(self, go: Callable[[], None]) -> None:
        go()
        self.side.death_watch.forget()
        self.side.log.catch_up()
        self.palette.choose(self.palette.tool)

    def _skip(self, generations: int) -> None:
        def sum_up(skip: Skip) -> None:
            self.side.log.catch_up()
            dialogs.show(SummaryDialog(sandbox, skip, self._switch_tree, self._actions["Undo"].run))

        sandbox, dialogs = self.sandbox, self._editor.dialogs
        sandbox.nearby.clear(sandbox.animals)
        sandbox.nearby.focus, sandbox.animals["driven"] = Focus(), False
        self._document.before_change()
        dialogs.show(ProgressDialog(sandbox, generations, self.side.watch, sum_up))

    def _switch_tree(self) -> None:
        if self.tree.shown:
            self.tree.shown, self.graphs.species = False, self.tree.species
        elif self.graphs.settle(self.sandbox):
            self.tree.open(self.graphs.species)

    def _handle_pointer(self) -> None:
        view, clicked = self.view, imgui.is_mouse_clicked(0) and not imgui.get_io().want_capture_mouse
        ground = self.sandbox.crater.land.ground
        view.mark(view.chosen, 1.0)
        if self.release_panel.in_hand:
            if (place := pointed_ground(view.camera, ground)) is not None:
                markers.draw_ring(view.camera, ground, place, 0.07 * view.camera.distance, theme.ACCENT)
                if clicked:
                    self.release_panel.drop(place)
            elif clicked:
                self._ui.notify(NO_GROUND)
        elif self.palette.hint and not self._is_driving:
            self.palette.point()
        else:
            clicked &= not self._is_driving  # Then a click is a strike.
            view.mark(pointed := view.pointed(), 0.5)
            if clicked and not pointed:
                self._feedback.clicked_no_animal()
            if clicked and (pointed != view.chosen or imgui.is_mouse_double_clicked(0)):
                view.choose(pointed, follow=imgui.is_mouse_double_clicked(0))
                self.side.opening = "Creature" if pointed else ""

    def _escape(self) -> None:
        if self.tree.shown:
            self._switch_tree()
        elif self.release_panel.in_hand:
            self.release_panel.in_hand = None
        elif self._is_driving:
            self.sandbox.animals["driven"] = False
        elif self.palette.escape():
            return
        elif self.view.animal is not None or self.side.death_watch.story:
            self.view.choose(0)
        else:
            self._navigation.leave()

    def _panels(self) -> None:
        ui, screen, was_driving, tool = self._ui, self._ui.screen, self._is_driving, self.palette.tool
        in_hand = self.release_panel.in_hand
        self.release_panel.draw(MARGIN, TOP + MARGIN)
        self._map()
        self._clock()
        self._climate.draw()
        if not self._climate.shown:
            floor = self.gesture_bar.frame() if was_driving else screen.height - BOTTOM - 4
            self.side.draw(floor, self._actions["Walk"])
            self.paused &= was_driving or not self._is_driving
        if not was_driving:
            self.palette.draw(screen.height - MARGIN - HINT_HEIGHT)
        if self.palette.tool != tool:
            self.release_panel.in_hand = None
        elif self.release_panel.in_hand not in (None, in_hand):
            self.palette.choose("Inspect")
        with ui.card("keys", screen.width / 2, screen.height - MARGIN, (0.5, 1), solid=False):
            if self.release_panel.busy:
                ui.hint("Its body is being tried out first, to learn its speeds")
            elif self.release_panel.in_hand or was_driving or not self.palette.hint:
                ui.hint(HINTS["placing" if self.release_panel.in_hand else "driving" if was_driving else "looking"])
            else:
                ui.hint(f"{self.palette.hint}   {HINTS['tool']}")

    def _map(self) -> None:
        sandbox, view, level = self.sandbox, self.view, self.sandbox.setup.conditions.water_level
        animals, dots = sandbox.animals, []
        for k in np.unique(animals["species"]).tolist():
            places = animals["place"][(animals["species"] == k) & (animals["death"] == 0)]
            dots.append((places[:: len(places) // MOST_DOTS + 1], tint_of(sandbox, k)))
        self._minimap.show_lava(sandbox.pasture.ground.lava, rates.FORAGE_CELL)
        if place := self._minimap.draw(np.array([(*view.orbit.target[:2], view.orbit.yaw)]), 0, level, dots):
            view.go_to(vec(place.x, place.y, level - 2))

    def _clock(self) -> None:
        ui, sandbox = self._ui, self.sandbox
        is_waiting = not self.paused and sandbox.registry.job_queue.is_behind(sandbox.time + 1)
        is_lagging = not (self.paused or is_waiting) and self.playback.achieved < 0.8 * self.speed
        with ui.card("clock", ui.screen.width / 2, TOP + MARGIN, (0.5, 0)):
            draw_clock(ui, sandbox, f"at {self.playback.achieved:.1f}×" * is_lagging)
            if is_waiting:
                imgui.same_line(0, 16)
                ui.text(f"{icons.ICON_FA_HOURGLASS_HALF}  {WAITING}", theme.ACCENT)
                ui.name_last("waiting")
            if self.picture.animal_renderer.tints is not None:
                self._colours.draw_legend(ui, LEGEND_WIDTH)

    def _save(self, ask: bool) -> None:
        def write(path: Path) -> None:
            self._document.save(path)
            self._ui.notify(f"Saved {path.name}", good_news=True)

        if ask or not (path := self._document.path):
            self._editor.file_actions.pick_to_save(world_file.EXTENSION, folders.worlds(), "World", write)
            return
        try:
            write(path)
        except InputError as error:
            self._ui.notify(str(error))

    def _make_actions(self) -> dict[str, Action]:
        navigation, document, kept = self._navigation, self._document, "This one stays among the autosaves"
        pick_to_open = self._editor.file_actions.pick_to_open
        browse = partial(pick_to_open, world_file.EXTENSION, folders.worlds(), navigation.open)
        back, forward = "Turn time back to just before your last change", "Go forward again"
        undo, redo = partial(self._step_history, document.undo), partial(self._step_history, document.redo)
        climate, about_crater = self._climate, "Set the water, air and gravity"
        about_ready_made, save_as = f"Start a world of plants, grazers and predators. {kept}", partial(self._save, True)
        about_tree, dialogs = "Every species that has lived here, and how it has changed", self._editor.dialogs
        tree = Action(
            "Tree of life",
            icons.ICON_FA_CODE_BRANCH,
            about_tree,
            self._switch_tree,
            ("T",),
            lit=lambda: self.tree.shown,
        )

        def experiments() -> None:
            dialogs.show(ExperimentsDialog(navigation.start_experiment))

        def skip() -> None:
            dialogs.show(AskDialog(self._ui, self._skip))

        def pause() -> None:
            self.paused = not self.paused

        def hurry(speed: int) -> Action:
            def run() -> None:
                self.speed, self.playback.achieved, self.paused = speed, speed, False

            about = "Real time" if speed == 1 else "Hurry time. Animals then move as their bodies did in trials"
            key, steering = str(SPEEDS.index(speed) + 1), "Time keeps its usual pace while you steer."
            action = Action(f"{speed}x", "", about, run, (key,), lit=lambda: self.speed == speed)
            return action.only_if(lambda: speed == 1 or not self.sandbox.animals["driven"].any(), steering)

        actions = [
            Action("Empty", icons.ICON_FA_FILE, f"Start a world with nothing in it. {kept}", navigation.start_empty),
            Action("Ready-made", icons.ICON_FA_EARTH_AFRICA, about_ready_made, navigation.start_ready_made),
            Action("Experiments", icons.ICON_FA_FLASK, "Start an experiment in evolution, or its control", experiments),
            Action("Open", icons.ICON_FA_FOLDER_OPEN, "Go on with a saved world", browse, ("Ctrl+O",)),
            Action("Save", icons.ICON_FA_FLOPPY_DISK, "Save this world", partial(self._save, False), ("Ctrl+S",)),
            Action("Save as", icons.ICON_FA_FILE_PEN, "Save it under another name", save_as, ("Ctrl+Shift+S",)),
            Action("Undo", icons.ICON_FA_ROTATE_LEFT, back, undo, ("Ctrl+Z",)).only_if(
                lambda: bool(document.undos), "There is nothing to undo."
            ),
            Action("Redo", icons.ICON_FA_ROTATE_RIGHT, forward, redo, ("Ctrl+Y",)).only_if(
                lambda: bool(document.redos), "There is nothing to redo."
            ),
            Action("Pause", "", "Stop or start time", pause, ("P",), lit=lambda: self.paused),
            *map(hurry, SPEEDS),
            Action("Skip ahead", icons.ICON_FA_FORWARD_FAST, "Skip many generations", skip, ("5",)).only_if(
                lambda: bool((self.sandbox.animals["death"] == 0).any()), "No animal is alive. Release some first."
            ),
            tree.only_if(lambda: bool(self.sandbox.registry.species), "Nothing has lived here yet."),
            walk_action(self._ui.keys).only_if(self._is_driving_on_foot, "Take control of an animal on foot first."),
            Action("Crater", icons.ICON_FA_SLIDERS, about_crater, climate.switch, ("G",), lit=lambda: climate.shown),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor. The world waits", navigation.leave, ("Tab",)),
        ]
        return {action.name: action for action in actions}
