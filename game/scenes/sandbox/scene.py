"""The sandbox's scene: time, the top bar, and the route from input to the world."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.audio.foley import Heard
from game.crater.setup import SetupDocument
from game.crater.stage import Stage
from game.ecosystem import rates, world_file
from game.ecosystem.nearby import Watch
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.scenes.hud import GOING, MARGIN
from game.scenes.minimap import Minimap
from game.scenes.roving import MOVING, pointed_ground
from game.scenes.sandbox import inspector
from game.scenes.sandbox.document import Warden
from game.scenes.sandbox.graphs import Graphs, clock, tint_of
from game.scenes.sandbox.picture import Picture
from game.scenes.sandbox.releasing import Releasing
from game.scenes.sandbox.viewing import Viewing
from game.scenes.setup_panel import SetupPanel
from oe.blueprint.parameters import Record, number
from oe.core import folders
from oe.core.arrays import Table
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.scene import BOTTOM, RIGHT, TOP, EditorScene
from oe.editor.widgets.controls import Controls
from oe.geometry.frames import vec
from oe.render import theme
from oe.render.quality import Quality
from oe.ui.actions import Action
from oe.ui.widgets import Box

SPEEDS = (1, 4, 16, 64)
LONGEST_FRAME, BUDGET, MOST_SPECKS = (
    0.3,
    0.12,
    60,
)  # seconds, and seconds of work in a frame; and of a species, on the map
MIND = (390, 246)
HINTS = {
    "looking": f"Click: inspect   Right-drag: look   {MOVING}   Wheel: zoom   <Pause P>: pause",
    "placing": f"Click: release them   Right-drag: look   {MOVING}   Esc: done",
    "driving": f"{GOING}   <Sprint>: run   <Rise> <Dive>: up, down   <Bite>: eat, bite or mate   Esc: let go",
}


class Doors(NamedTuple):
    """What the sandbox asks of the application round it."""

    leave: Callable[[], None]
    start_empty: Callable[[], None]
    start_ready_made: Callable[[], None]
    open: Callable[[Path], None]


class Physics(Record, frozen=True, kw_only=True):
    room: Annotated[
        int,
        number("In Bullet", "", 1, 60, "How many near the eye move by their muscles. A small body counts as several."),
    ] = 30


class SandboxScene:
    def __init__(self, editor: EditorScene, stage: Stage, warden: Warden, world: Sandbox, doors: Doors) -> None:
        self._editor, self._ui, self._stage, self._warden, self.world, self._doors = (
            editor,
            editor.ui,
            stage,
            warden,
            world,
            doors,
        )
        self.picture, self.viewing, self.graphs = Picture(stage), Viewing(world), Graphs(editor.ui)
        self.releasing, self._minimap = Releasing(editor, warden, world, self._find), Minimap(editor.ui, stage.crater)
        self._dials, self._rules = SetupDocument(world.setup, editor.ui.notify), Setting(world.rules)
        self._physics = Setting(Physics(room=8 if stage.canvas.quality == Quality.LOW else 30))
        self._climate = SetupPanel(editor.ui, self._dials, climate_only=True)
        self._controls = Controls(editor.ui, self._rules), Controls(editor.ui, self._physics)
        self.paused, self.speed, self.achieved, self._owed, self._tab = False, 1, 1.0, 0.0, ""
        self._mind, self._inspecting, self._changing, self._actions = True, False, False, self._make_actions()

    def frame(self, seconds: float) -> None:
        ui, world, viewing, stage = self._ui, self.world, self.viewing, self._stage
        busy = imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        self._follow_dials()
        self.releasing.tick()
        self._advance(min(seconds, LONGEST_FRAME))
        viewing.frame(self._owed / rates.TICK, ui.keys.steering(), seconds, (ui.screen.width, ui.screen.height))
        stage.canvas.resize(ui.pixels(ui.screen, stage.canvas.quality.preset.sharpness))
        stage.canvas.set_active(True)
        self.picture.show(
            world, self._owed / rates.TICK, viewing.camera, max(viewing.size, viewing.camera.distance / 12)
        )
        ui.backdrop(stage.canvas.texture, ui.screen)
        self._point()
        wanted = self._top(Box(0, 0, ui.screen.width, TOP))
        self._panels()
        self._warden.tick(seconds, not self.paused)
        wanted += [
            action for action in self._actions.values() if not busy and ui.keys.pressed(action) and action.enabled()
        ]
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            self._escape() if not busy else None
        for action in wanted:
            action.run()

    @property
    def heard(self) -> Heard:
        return Heard(self.world.setup.conditions, self.viewing.camera.eye)

    def close(self) -> None:
        self.world.nearby.clear(self.world.animals)
        self.world.animals["driven"] = False
        self.picture.close()
        self._warden.autosave()

    def _advance(self, seconds: float) -> None:
        """Bullet runs only at the usual speed. Time slows rather than let a frame wait long."""
        world, animal, began = self.world, self.viewing.animal, time.monotonic()
        keys, driving = self._ui.keys.steering(), animal is not None and bool(animal["driven"])
        self.speed = 1 if driving else self.speed
        room, chosen = (
            self._physics.value.room * (self.speed == 1),
            self.viewing.chosen * (driving or self.viewing.following),
        )
        world.nearby.watch = Watch(self.viewing.camera.eye, room, chosen=chosen, keys=keys)
        if self.paused or self._editor.dialogs.stack:
            return
        self._owed, before = self._owed + seconds * self.speed, world.time + self._owed
        while self._owed >= rates.TICK and not self._warden.errands.is_behind(world.time + 1) and world.nearby.is_awake:
            if driving and (animal := self.viewing.animal) is not None:
                animal["hurry"], animal["biting"] = keys.effort, keys.bite
            world.tick()
            self._owed -= rates.TICK
            if time.monotonic() - began > BUDGET:
                break
        self._owed = min(self._owed, rates.TICK)
        self.achieved += ((world.time + self._owed - before) / (seconds or 1) - self.achieved) * min(2 * seconds, 1)

    def _follow_dials(self) -> None:
        """A whole drag of a slider is one step to undo."""
        world, conditions, rules = self.world, self._dials.setup.conditions, self._rules.value
        if (conditions, rules) != (world.setup.conditions, world.rules):
            if not self._changing:
                self._warden.before_change()
            self._changing = True
            world.set_conditions(conditions)
            world.set_rules(rules)
        self._changing &= self._dials.history.drafting or self._rules.history.drafting

    def _turn_time(self, go: Callable[[], None]) -> None:
        go()
        self._dials.history.restate(self.world.setup)
        self._rules.history.restate(self.world.rules)

    def _point(self) -> None:
        viewing, clicked = self.viewing, imgui.is_mouse_clicked(0) and not imgui.get_io().want_capture_mouse
        viewing.mark(viewing.chosen, 1.0)
        if not self.releasing.in_hand:
            viewing.mark(pointed := viewing.pointed(), 0.5)
            if clicked and (pointed != viewing.chosen or imgui.is_mouse_double_clicked(0)):
                viewing.choose(pointed, follow=imgui.is_mouse_double_clicked(0))
                self._tab = "Creature" if pointed else ""
        elif (place := pointed_ground(viewing.camera, self.world.crater.land.ground)) is not None:
            turns, ground = np.linspace(0, 2 * np.pi, 33), self.world.crater.land.ground
            x, y = place[:2, None] + 0.07 * viewing.camera.distance * np.array([np.cos(turns), np.sin(turns)])
            ring = viewing.camera.project(np.column_stack([x, y, ground.height_at(x, y)]))
            imgui.get_background_draw_list().add_polyline(ring.tolist(), theme.packed(theme.ACCENT), 2.5, 0)
            if clicked:
                self.releasing.drop(place)

    def _escape(self) -> None:
        animal = self.viewing.animal
        if self.releasing.in_hand:
            self.releasing.in_hand = None
        elif animal is not None and animal["driven"]:
            animal["driven"] = False
        else:
            self.viewing.choose(0) if animal is not None else self._doors.leave()

    def _find(self, species: int) -> None:
        """The nearest of it, other than the one that is chosen."""
        world, viewing = self.world, self.viewing
        animals, crops = world.living, world.crops[world.crops["species"] == species]
        own = animals[(animals["species"] == species) & (animals["id"] != viewing.chosen)]
        if len(things := own if len(own) else crops):
            nearest = things[np.linalg.norm(things["place"] - viewing.orbit.target, axis=1).argmin()]
            viewing.choose(int(nearest["id"]), follow=True) if len(own) else viewing.go_to(nearest["place"])
            self._tab, self.graphs.species = "Creature" * bool(len(own)), species

    def _top(self, box: Box) -> list[Action]:
        ui, wanted = self._ui, list[Action]()

        def button(name: str, label: str = "", width: float = 0) -> None:
            action = self._actions[name]
            imgui.same_line()
            if ui.button(
                name, ui.keys.tooltip(action), label or f"{action.icon}  {name}", width, action.lit(), action.enabled()
            ):
                wanted.append(action)

        with ui.panel("top", box):
            ui.title(self._warden.path.stem if self._warden.path else "Sandbox", 110)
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
            ui.text(clock(self.world.time) + f"  at {self.achieved:.2g}×" * lagging, theme.QUIET)
            imgui.same_line(box.width - 222)
            imgui.dummy((0, 0))
            button("Crater", width=98)
            button("Editor", width=98)
        return wanted

    def _panels(self) -> None:
        ui, world, viewing, screen = self._ui, self.world, self.viewing, self._ui.screen
        self.releasing.draw(MARGIN, TOP + MARGIN)
        kinds = [k for k, species in enumerate(world.stock.species) if not species.founder.is_rooted]
        crowds = [
            world.animals["place"][(world.animals["species"] == k) & (world.animals["death"] == 0)] for k in kinds
        ]
        specks = [
            (places[:: len(places) // MOST_SPECKS + 1], tint_of(world, k))
            for k, places in zip(kinds, crowds, strict=True)
        ]
        marker = np.array([(*viewing.orbit.target[:2], viewing.orbit.yaw)])
        if place := self._minimap.draw(marker, 0, world.setup.conditions.water_level, specks):
            viewing.go_to(vec(place.x, place.y, world.setup.conditions.water_level - 2))
        self._climate.draw()
        animal = viewing.animal
        if not self._climate.shown:
            floor = screen.height - BOTTOM - 4
            if animal is not None and self._inspecting and self._mind and not (animal["death"] or animal["driven"]):
                floor -= MIND[1] + 4
                inspector.show_mind(ui, world, animal, Box(screen.width - MIND[0] - MARGIN, floor + 4, *MIND))
            imgui.set_next_window_size_constraints((RIGHT, 0), (RIGHT, floor - TOP - MARGIN))
            with ui.card("world", screen.width - MARGIN, TOP + MARGIN, (1, 0)):
                self._tabs(animal)
        with ui.card("keys", screen.width / 2, screen.height - MARGIN, (0.5, 1), solid=False):
            doing = (
                "placing"
                if self.releasing.in_hand
                else "driving"
                if animal is not None and animal["driven"]
                else "looking"
            )
            ui.hint("Running its trials in Bullet, to learn its speeds" if self.releasing.busy else HINTS[doing])

    def _tabs(self, animal: Table | None) -> None:
        ui, (rules, physics), opened, self._tab = self._ui, self._controls, self._tab, ""
        if not imgui.begin_tab_bar("pages", imgui.TabBarFlags_.draw_selected_overline):
            return
        if ui.tab("Graphs"):
            self.graphs.draw(self.world)
            imgui.end_tab_item()
        self._inspecting = ui.tab("Creature", opened == "Creature")
        if self._inspecting:
            if animal is None:
                ui.text("Click an animal, or a species in the list.", theme.QUIET, wrap=0)
            else:
                inspector.inspect(ui, self.world, animal)
                self._creature_buttons(animal)
            imgui.end_tab_item()
        if ui.tab("Rules"):
            rules.all_of(self._rules.value, Rules.changed)
            physics.all_of(self._physics.value, Physics.changed)
            about = "The others, and all when time is hurried, move as their own bodies did in trials."
            ui.text(about, theme.QUIET, theme.SMALL_SIZE, wrap=0)
            imgui.end_tab_item()
        imgui.end_tab_bar()

    def _creature_buttons(self, animal: Table) -> None:
        ui, viewing, half, driven = self._ui, self.viewing, (RIGHT - 30) / 2, bool(animal["driven"])
        if ui.button("Follow", "Keep the camera on it", f"{icons.ICON_FA_VIDEO}  Follow", half, viewing.following):
            viewing.choose(viewing.chosen, follow=not viewing.following)
        imgui.same_line()
        if ui.button(
            "Mind",
            "Show its map, with the nodes that are on lit",
            f"{icons.ICON_FA_DIAGRAM_PROJECT}  Mind",
            half,
            self._mind,
        ):
            self._mind = not self._mind
        if ui.button(
            "Take control",
            "Steer it yourself",
            f"{icons.ICON_FA_GAMEPAD}  Take control",
            half,
            driven,
            not animal["death"],
        ):
            viewing.choose(viewing.chosen, follow=True)
            animal["driven"], self.paused = not driven, False
        imgui.same_line()
        if ui.button("Open in editor", "With all that it has inherited", f"{icons.ICON_FA_PEN}  Open in editor", half):
            self._editor.open_blueprint(inspector.blueprint_of(self.world, animal), self._doors.leave)

    def _save(self, ask: bool) -> None:
        def write(path: Path) -> None:
            self._warden.save(path)
            self._ui.notify(f"Saved {path.name}", good_news=True)

        if ask or not (path := self._warden.path):
            self._editor.file_actions.pick_to_save(world_file.EXTENSION, folders.worlds(), "World", write)
            return
        try:
            write(path)
        except InputError as error:
            self._ui.notify(str(error))

    def _make_actions(self) -> dict[str, Action]:
        doors, warden, kept = self._doors, self._warden, "This one stays among the autosaves"
        browse = partial(self._editor.file_actions.pick_to_open, world_file.EXTENSION, folders.worlds(), doors.open)
        back = "Turn time back to just before your last change"

        def hurry(speed: int) -> Action:
            def run() -> None:
                self.speed, self.achieved, self.paused = speed, speed, False

            about = "Real time" if speed == 1 else "Hurry time, with nothing in Bullet"
            return Action(f"{speed}x", "", about, run, (str(SPEEDS.index(speed) + 1),), lit=lambda: self.speed == speed)

        actions = [
            Action("Empty", "", f"Start a world with nothing in it. {kept}", doors.start_empty),
            Action("Ready-made", "", f"Start a world of plants, grazers and predators. {kept}", doors.start_ready_made),
            Action("Open", "", "Go on with a saved world", browse, ("Ctrl+O",)),
            Action("Save", "", "Save this world", partial(self._save, False), ("Ctrl+S",)),
            Action("Save as", "", "Save it under another name", partial(self._save, True), ("Ctrl+Shift+S",)),
            Action(
                "Undo",
                icons.ICON_FA_ROTATE_LEFT,
                back,
                partial(self._turn_time, warden.undo),
                ("Ctrl+Z",),
                lambda: bool(warden.undos),
            ),
            Action(
                "Redo",
                icons.ICON_FA_ROTATE_RIGHT,
                "Go forward again",
                partial(self._turn_time, warden.redo),
                ("Ctrl+Y",),
                lambda: bool(warden.redos),
            ),
            Action(
                "Pause",
                "",
                "Stop or start time",
                lambda: setattr(self, "paused", not self.paused),
                ("P",),
                lit=lambda: self.paused,
            ),
            *map(hurry, SPEEDS),
            Action(
                "Crater",
                icons.ICON_FA_SLIDERS,
                "Set the water, air and gravity",
                self._climate.switch,
                ("G",),
                lit=lambda: self._climate.shown,
            ),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor. The world waits", doors.leave, ("Tab",)),
        ]
        return {action.name: action for action in actions}
