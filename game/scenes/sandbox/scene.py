"""The sandbox's scene: time, the top bar, and the route from input to the world."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.audio.foley import Sound, Soundscape
from game.audio.herds import HerdSounds
from game.crater.setup import SetupDocument
from game.ecosystem import rates, world_file
from game.ecosystem.nearby import Focus
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.scenes.driving import PACE_HINT, on_foot, walk_action, with_mouse
from game.scenes.gesture_bar import GestureBar
from game.scenes.ground_camera import MOVING, pointed_ground
from game.scenes.hud import GOING, MARGIN
from game.scenes.minimap import Minimap
from game.scenes.refusals import NO_GROUND
from game.scenes.sandbox import inspector
from game.scenes.sandbox.camera import SandboxCamera
from game.scenes.sandbox.document import WorldDocument
from game.scenes.sandbox.gestures import steer_gestures
from game.scenes.sandbox.graphs import Graphs, clock_text, tint_of
from game.scenes.sandbox.picture import SandboxPicture
from game.scenes.sandbox.refusals import SandboxFeedback
from game.scenes.sandbox.release_panel import ReleasePanel
from game.scenes.setup_panel import SetupPanel
from oe.blueprint.parameters import Record, number
from oe.control.gesture.kinds import NO_GESTURE
from oe.core import folders
from oe.core.arrays import Table
from oe.core.elements import LAND
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.scene import BOTTOM, RIGHT, TOP, EditorScene
from oe.editor.widgets.controls import ParameterControls
from oe.geometry.frames import vec
from oe.render.quality import Quality
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box

SPEEDS = (1, 4, 16, 64)
LONGEST_FRAME, BUDGET = 0.3, 0.12  # seconds: of play, and of work, in one frame
MOST_DOTS = 60  # of a species, on the map
MIND_PANEL = (390, 246)  # pixels
HINTS = {
    "looking": f"Click: inspect   Right-drag: look   {MOVING}   Wheel: zoom   <Pause P>: pause",
    "placing": f"Click: release them   Right-drag: look   {MOVING}   Esc: done",
    "driving": f"{GOING}   {PACE_HINT}   <Rise> <Dive>: up, down   <Bite> or click: eat, strike or mate   Esc: let go",
}


class Navigation(NamedTuple):
    """What the sandbox asks of the application round it."""

    leave: Callable[[], None]
    start_empty: Callable[[], None]
    start_ready_made: Callable[[], None]
    open: Callable[[Path], None]


class PhysicsSettings(Record, frozen=True, kw_only=True):
    room: Annotated[
        int,
        number("In Bullet", "", 1, 60, "How many near the eye move by their muscles. A small body counts as several."),
    ] = 30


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
        self.picture, self.view, self.graphs = picture, SandboxCamera(sandbox), Graphs(editor.ui)
        self.release_panel = ReleasePanel(editor, document, sandbox, self._find)
        self._minimap, self.gesture_bar = Minimap(editor.ui, stage.crater), GestureBar(editor.ui)
        self._crater_setup, self._rules = SetupDocument(sandbox.setup, editor.ui.notify), Setting(sandbox.rules)
        self._physics = Setting(PhysicsSettings(room=8 if stage.canvas.quality == Quality.LOW else 30))
        self._climate = SetupPanel(editor.ui, self._crater_setup, climate_only=True)
        self._controls = ParameterControls(editor.ui, self._rules), ParameterControls(editor.ui, self._physics)
        self.paused, self.speed, self.achieved, self._pending, self._tab = False, 1, 1.0, 0.0, ""
        self._herds, self._sounds = HerdSounds(), list[Sound]()
        self._feedback = SandboxFeedback(editor.ui, sandbox, self.view)
        self._mind, self._inspecting, self._changing, self._actions = True, False, False, self._make_actions()

    def frame(self, seconds: float) -> None:
        ui, sandbox, view, stage = self._ui, self.sandbox, self.view, self._stage
        busy = imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        self._apply_settings()
        self.release_panel.tick()
        self._advance(min(seconds, LONGEST_FRAME))
        self._feedback.frame(ui.keys.steering(), seconds, self.paused)
        view.frame(self._pending / rates.TICK, ui.keys.steering(), seconds, (ui.screen.width, ui.screen.height))
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        stage.canvas.set_active(True)
        self.picture.show(sandbox, self._pending / rates.TICK, view.camera, max(view.size, view.camera.distance / 12))
        self._sounds = self._herds.hear(sandbox, sandbox.time + self._pending - rates.TICK, view.camera, self.speed)
        ui.backdrop(stage.canvas.texture, ui.screen)
        self._handle_pointer()
        wanted = self._top(Box(0, 0, ui.screen.width, TOP))
        self._panels()
        self._document.tick(seconds, not self.paused)
        if not busy:
            wanted += [action for action in self._actions.values() if ui.keys.pressed(action) and action.enabled()]
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            if not busy:
                self._escape()
        for action in wanted:
            action.run()

    @property
    def soundscape(self) -> Soundscape:
        loops = {} if self.paused else self._herds.loops
        return Soundscape(self.sandbox.setup.conditions, self.view.camera.eye, sounds=self._sounds, loops=loops)

    def close(self) -> None:
        self.sandbox.nearby.clear(self.sandbox.animals)
        self.sandbox.animals["driven"] = False
        self.picture.close()
        self._document.autosave()

    def _advance(self, seconds: float) -> None:
        """Run the ticks that are due. Bullet runs only at the usual speed, and time slows before a frame waits long."""
        sandbox, animal, began = self.sandbox, self.view.animal, time.monotonic()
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
        self._pending, before = self._pending + seconds * self.speed, sandbox.time + self._pending
        job_queue = self._document.job_queue
        while self._pending >= rates.TICK and not job_queue.is_behind(sandbox.time + 1) and sandbox.nearby.is_awake:
            if driving and (animal := self.view.animal) is not None:
                animal["hurry"], animal["biting"] = keys.effort, keys.bite
            sandbox.tick()
            self._pending -= rates.TICK
            if time.monotonic() - began > BUDGET:
                break
        self._pending = min(self._pending, rates.TICK)
        speed = (sandbox.time + self._pending - before) / (seconds or 1)
        self.achieved += (speed - self.achieved) * min(2 * seconds, 1)

    def _is_driving_on_foot(self) -> bool:
        if (animal := self.view.animal) is None or not animal["driven"]:
            return False
        return bool(animal["element"] == LAND and self.sandbox.registry.body_types["legged"][animal["body_type"]])

    def _apply_settings(self) -> None:
        """Apply the crater's and the rules' controls to the sandbox. A whole drag of a slider is one step to undo."""
        sandbox, conditions, rules = self.sandbox, self._crater_setup.setup.conditions, self._rules.value
        if (conditions, rules) != (sandbox.setup.conditions, sandbox.rules):
            if not self._changing:
                self._document.before_change()
            self._changing = True
            sandbox.set_conditions(conditions)
            sandbox.set_rules(rules)
        self._changing &= self._crater_setup.history.drafting or self._rules.history.drafting

    def _step_history(self, go: Callable[[], None]) -> None:
        go()
        self._crater_setup.history.replace_present(self.sandbox.setup)
        self._rules.history.replace_present(self.sandbox.rules)

    def _handle_pointer(self) -> None:
        view, clicked = self.view, imgui.is_mouse_clicked(0) and not imgui.get_io().want_capture_mouse
        view.mark(view.chosen, 1.0)
        if not self.release_panel.in_hand:
            clicked &= view.animal is None or not view.animal["driven"]  # Then a click is a strike.
            view.mark(pointed := view.pointed(), 0.5)
            if clicked and not pointed:
                self._feedback.clicked_no_animal()
            if clicked and (pointed != view.chosen or imgui.is_mouse_double_clicked(0)):
                view.choose(pointed, follow=imgui.is_mouse_double_clicked(0))
                self._tab = "Creature" if pointed else ""
        elif (place := pointed_ground(view.camera, self.sandbox.crater.land.ground)) is not None:
            turns, ground = np.linspace(0, 2 * np.pi, 33), self.sandbox.crater.land.ground
            x, y = place[:2, None] + 0.07 * view.camera.distance * np.array([np.cos(turns), np.sin(turns)])
            ring = view.camera.project(np.column_stack([x, y, ground.height_at(x, y)]))
            imgui.get_background_draw_list().add_polyline(ring.tolist(), theme.packed(theme.ACCENT), 2.5, 0)
            if clicked:
                self.release_panel.drop(place)
        elif clicked:
            self._ui.notify(NO_GROUND)

    def _escape(self) -> None:
        animal = self.view.animal
        if self.release_panel.in_hand:
            self.release_panel.in_hand = None
        elif animal is not None and animal["driven"]:
            animal["driven"] = False
        elif animal is not None:
            self.view.choose(0)
        else:
            self._navigation.leave()

    def _find(self, species: int) -> None:
        """Go to the nearest member of a species, other than the chosen animal."""
        sandbox, view = self.sandbox, self.view
        animals, plants = sandbox.living, sandbox.plants[sandbox.plants["species"] == species]
        own = animals[(animals["species"] == species) & (animals["id"] != view.chosen)]
        if len(things := own if len(own) else plants):
            nearest = things[np.linalg.norm(things["place"] - view.orbit.target, axis=1).argmin()]
            view.choose(int(nearest["id"]), follow=True) if len(own) else view.go_to(nearest["place"])
            self._tab, self.graphs.species = "Creature" * bool(len(own)), species

    def _top(self, box: Box) -> list[Action]:
        ui, wanted = self._ui, list[Action]()

        def button(name: str, label: str = "", width: float = 0) -> None:
            action = self._actions[name]
            imgui.same_line()
            label = label or f"{action.icon}  {name}"
            if ui.button(name, ui.keys.tooltip(action), label, width, action.lit(), action.enabled()):
                wanted.append(action)

        with ui.panel("top", box):
            ui.title(self._document.path.stem if self._document.path else "Sandbox", 110)
            imgui.same_line(0, 14)
            imgui.dummy((0, 0))
            for name in ("Empty", "Ready-made", "Open", "Save", "Save as"):
                button(name, name)
            for name in ("Undo", "Redo"):
                button(name, self._actions[name].icon)
            imgui.same_line(max(box.width / 2 - 20, imgui.get_item_rect_max().x + 12))
            imgui.dummy((0, 0))
            button("Pause", icons.ICON_FA_PLAY if self.paused else icons.ICON_FA_PAUSE, 34)
            for speed in SPEEDS:
                button(f"{speed}x", f"{speed}×", 40)
            imgui.same_line(0, 12)
            lagging = not self.paused and self.achieved < 0.8 * self.speed
            ui.text(clock_text(self.sandbox.time) + f"  at {self.achieved:.2g}×" * lagging, theme.QUIET)
            imgui.same_line(box.width - 222)
            imgui.dummy((0, 0))
            button("Crater", width=98)
            button("Editor", width=98)
        return wanted

    def _panels(self) -> None:
        ui, sandbox, view, screen = self._ui, self.sandbox, self.view, self._ui.screen
        self.release_panel.draw(MARGIN, TOP + MARGIN)
        kinds = [k for k, species in enumerate(sandbox.registry.species) if not species.founder.is_rooted]
        animals, dots = sandbox.animals, []
        for k in kinds:
            places = animals["place"][(animals["species"] == k) & (animals["death"] == 0)]
            dots.append((places[:: len(places) // MOST_DOTS + 1], tint_of(sandbox, k)))
        marker = np.array([(*view.orbit.target[:2], view.orbit.yaw)])
        self._minimap.show_lava(sandbox.pasture.ground.lava, rates.FORAGE_CELL)
        if place := self._minimap.draw(marker, 0, sandbox.setup.conditions.water_level, dots):
            view.go_to(vec(place.x, place.y, sandbox.setup.conditions.water_level - 2))
        self._climate.draw()
        animal = view.animal
        if not self._climate.shown:
            floor = screen.height - BOTTOM - 4
            if animal is not None and self._inspecting and self._mind and not (animal["death"] or animal["driven"]):
                floor -= MIND_PANEL[1] + 4
                box = Box(screen.width - MIND_PANEL[0] - MARGIN, floor + 4, *MIND_PANEL)
                inspector.show_mind(ui, sandbox, animal, box)
            elif animal is not None and animal["driven"]:
                floor = self.gesture_bar.frame()
            imgui.set_next_window_size_constraints((RIGHT, 0), (RIGHT, floor - TOP - MARGIN))
            with ui.card("world", screen.width - MARGIN, TOP + MARGIN, (1, 0)):
                self._tabs(animal)
        with ui.card("keys", screen.width / 2, screen.height - MARGIN, (0.5, 1), solid=False):
            driving = animal is not None and animal["driven"]
            doing = "placing" if self.release_panel.in_hand else "driving" if driving else "looking"
            ui.hint("Running its trials in Bullet, to learn its speeds" if self.release_panel.busy else HINTS[doing])

    def _tabs(self, animal: Table | None) -> None:
        ui, (rules, physics), opened, self._tab = self._ui, self._controls, self._tab, ""
        if not imgui.begin_tab_bar("pages", imgui.TabBarFlags_.draw_selected_overline):
            return
        if ui.tab("Graphs"):
            self.graphs.draw(self.sandbox)
            imgui.end_tab_item()
        self._inspecting = ui.tab("Creature", opened == "Creature")
        if self._inspecting:
            if animal is None:
                ui.text("Click an animal, or a species in the list.", theme.QUIET, wrap=0)
            else:
                inspector.inspect(ui, self.sandbox, animal)
                self._creature_buttons(animal)
            imgui.end_tab_item()
        if ui.tab("Rules"):
            rules.all_of(self._rules.value, Rules.changed)
            physics.all_of(self._physics.value, PhysicsSettings.changed)
            about = "The others, and all when time is hurried, move as their own bodies did in trials."
            ui.text(about, theme.QUIET, theme.SMALL_SIZE, wrap=0)
            imgui.end_tab_item()
        imgui.end_tab_bar()

    def _creature_buttons(self, animal: Table) -> None:
        ui, view, half, driven = self._ui, self.view, (RIGHT - 30) / 2, bool(animal["driven"])
        if ui.button("Follow", "Keep the camera on it", f"{icons.ICON_FA_VIDEO}  Follow", half, view.following):
            view.choose(view.chosen, follow=not view.following)
        imgui.same_line()
        about = "Show its map, with the nodes that are on lit"
        if ui.button("Mind", about, f"{icons.ICON_FA_DIAGRAM_PROJECT}  Mind", half, self._mind):
            self._mind = not self._mind
        label = f"{icons.ICON_FA_GAMEPAD}  Take control"
        if ui.button("Take control", "Steer it yourself", label, half, driven, not animal["death"], "It is dead."):
            view.choose(view.chosen, follow=True)
            animal["driven"], self.paused = not driven, False
        imgui.same_line()
        if ui.button("Open in editor", "With all that it has inherited", f"{icons.ICON_FA_PEN}  Open in editor", half):
            self._editor.open_blueprint(inspector.blueprint_of(self.sandbox, animal), self._navigation.leave)
        if driven and ui.action_button(self._actions["Walk"], -1):
            self._actions["Walk"].run()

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

        def pause() -> None:
            self.paused = not self.paused

        def hurry(speed: int) -> Action:
            def run() -> None:
                self.speed, self.achieved, self.paused = speed, speed, False

            about = "Real time" if speed == 1 else "Hurry time, with nothing in Bullet"
            key, steering = str(SPEEDS.index(speed) + 1), "Time keeps its usual pace while you steer."
            action = Action(f"{speed}x", "", about, run, (key,), lit=lambda: self.speed == speed)
            return action.only_if(lambda: speed == 1 or not self.sandbox.animals["driven"].any(), steering)

        actions = [
            Action("Empty", "", f"Start a world with nothing in it. {kept}", navigation.start_empty),
            Action(
                "Ready-made", "", f"Start a world of plants, grazers and predators. {kept}", navigation.start_ready_made
            ),
            Action("Open", "", "Go on with a saved world", browse, ("Ctrl+O",)),
            Action("Save", "", "Save this world", partial(self._save, False), ("Ctrl+S",)),
            Action("Save as", "", "Save it under another name", partial(self._save, True), ("Ctrl+Shift+S",)),
            Action("Undo", icons.ICON_FA_ROTATE_LEFT, back, undo, ("Ctrl+Z",)).only_if(
                lambda: bool(document.undos), "There is nothing to undo."
            ),
            Action("Redo", icons.ICON_FA_ROTATE_RIGHT, forward, redo, ("Ctrl+Y",)).only_if(
                lambda: bool(document.redos), "There is nothing to redo."
            ),
            Action("Pause", "", "Stop or start time", pause, ("P",), lit=lambda: self.paused),
            *map(hurry, SPEEDS),
            walk_action(self._ui.keys).only_if(self._is_driving_on_foot, "Take control of an animal on foot first."),
            Action("Crater", icons.ICON_FA_SLIDERS, about_crater, climate.switch, ("G",), lit=lambda: climate.shown),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor. The world waits", navigation.leave, ("Tab",)),
        ]
        return {action.name: action for action in actions}
