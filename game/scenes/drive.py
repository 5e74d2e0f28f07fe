"""The test drive: creatures in the crater, steered by the player. It has no way to change a blueprint."""

import copy
import math
from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.audio.foley import Soundscape
from game.audio.voices import voice_kind
from game.crater.climbs import foot_of_cliff, foot_of_tree
from game.crater.courses import first_place, line_up
from game.crater.crater import Place
from game.crater.setup import SetupDocument
from game.crater.stage import Actor, Stage
from game.crater.things import Litter
from game.scenes.cameras import FollowCamera, FreeCamera
from game.scenes.drive_gestures import DriveGestures
from game.scenes.driving import look_drag, on_foot, walk_action
from game.scenes.exploration import Exploration
from game.scenes.hud import Hud
from game.scenes.minimap import Minimap
from game.scenes.mouse_grab import MouseGrab
from game.scenes.refusals import SteeringFeedback
from game.scenes.setup_panel import SetupPanel
from game.scenes.steering_feedback import absent_actions, why_not_in_drive
from game.scenes.vitals import NeedsSettings
from oe.control.components import WALKING
from oe.control.gesture.kinds import NO_GESTURE
from oe.control.mover import Mover
from oe.core.elements import Element
from oe.habitat.conditions import CEILING
from oe.render.cameras import Orbit
from oe.sim import BlewUpError, Gripping, Keys, LandscapeSimulation, enliven, set_controls
from oe.ui.actions import Action
from oe.ui.widgets import Ui

LONGEST_FRAME, MOST_STEPS = 0.25, 180  # Past these seconds or steps the simulation slows down, rather than fall behind.
FREE_SPEEDS = (0.05, 300.0)  # metres a second


class DriveScene:
    def __init__(
        self,
        ui: Ui,
        stage: Stage,
        actors: Sequence[Actor],
        crater_setup: SetupDocument,
        needs: NeedsSettings,
        exploration: Exploration,
        start: Element | None,
        leave: Callable[[], None],
        reshape: Callable[[], None],
    ) -> None:
        """`reshape` is called when the crater's seed has changed, and should start the drive again."""
        self._ui, self._stage, self.actors, self._crater_setup, self._reshape = ui, stage, actors, crater_setup, reshape
        self._needs, self.exploration = needs, exploration
        self._needs_key = Action(
            "Needs", "", "Switch its need for air and food", needs.switch, ("V",), lit=lambda: needs.on
        )
        self.crater, self.driven, self.paused = stage.crater, 0, False
        self.free_camera: FreeCamera | None = None
        conditions = crater_setup.setup.conditions
        self._places = [stage.crater.places[first_place(actor.world, start, conditions)] for actor in actors]
        stage.cast(actors)
        self.gestures, self._worlds = (
            DriveGestures(ui, stage),
            [enliven(copy.copy(a.world), a.blueprint) for a in actors],
        )
        self._restart()
        self.camera, self._grabbing, self._holding = self._following(), MouseGrab(stage), False
        self._biting, self._climbs = False, cycle((("tree", foot_of_tree), ("cliff", foot_of_cliff)))
        self._panel, self._minimap = SetupPanel(ui, crater_setup), Minimap(ui, stage.crater)
        camera = Action("Free camera", icons.ICON_FA_VIDEO, "Fly the camera, or follow again", self._switch_camera)
        assist_help = "A harness that levels the trunk by torque alone"
        assist = Action("Assist", icons.ICON_FA_LIFE_RING, assist_help, self._switch_assist)
        limp = Action("Limp", icons.ICON_FA_BED, "Slacken every muscle, or use them again", self._switch_limp)
        self._actions = [
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor", leave, ("Tab", "Escape"), lit=lambda: True),
            self._panel.switch_action("Set the water, air and gravity"),
            Action("Pause", icons.ICON_FA_PAUSE, "Stop or start time", self._pause, ("P",), lit=lambda: self.paused),
            Action("Reset", icons.ICON_FA_ROTATE_LEFT, "Put it back where it started", self.reset, ("R",)),
            camera._replace(keys=("C",), lit=lambda: self.free_camera is not None),
            assist._replace(keys=("H",), lit=lambda: self.simulation.harness.on),
            limp._replace(keys=("L",), lit=lambda: bool(self.mover.controls["limp"])),
        ]
        if self.simulation.movers.build["leg_count"].any():
            self._actions.append(walk_action(ui.keys))
        if self.simulation.movers.build["winged"].any():
            launch_help = "Start again in the air, over here"
            self._actions.append(Action("Launch", icons.ICON_FA_DOVE, launch_help, self._launch, ("T",)))
        if any(gripping.can_hold_on for gripping in self.simulation.gripping):
            about = "Take hold of the trunks, cliffs and boughs that it comes to, or let go"
            climb = Action("Climb", icons.ICON_FA_HAND_FIST, about, self._switch_climbing, ("B",))
            about = "Go to the foot of the nearest tree, ready to climb. Again, for the nearest cliff"
            find = Action("Find a climb", icons.ICON_FA_TREE, about, self._find_climb, ("J",))
            self._actions += [climb._replace(lit=lambda: bool(self.gripping.row["willing"])), find]
        if len(actors) > 1:
            self._actions.append(Action("Next", icons.ICON_FA_PAW, "Drive the next creature", self._next, ("N",)))
        self.hud = Hud(ui, self._actions, needs)
        self._feedback, self._absent = SteeringFeedback(ui), absent_actions(self._actions)

    @property
    def mover(self) -> Mover:
        return self.simulation.movers.of(self.driven)

    @property
    def gripping(self) -> Gripping:
        return self.simulation.gripping[self.driven]

    @property
    def soundscape(self) -> Soundscape:
        names = [actor.blueprint.name for actor in self.actors]
        voices = [voice_kind(actor.blueprint) for actor in self.actors]
        simulation, sounds = self.simulation, self.exploration.sounds
        return Soundscape(simulation.conditions, self.camera.eye, simulation, names, self.driven, voices, sounds)

    @property
    def strides(self) -> float:
        return abs(float(self.mover.status["phase"]))

    def reset(self) -> None:
        assist, climbing = self.simulation.harness.on, bool(self.gripping.row["willing"])
        self._restart()
        self.gripping.set_climbing(climbing)
        self.simulation.harness.switch(assist)

    def go_to(self, place: Place) -> None:
        self._places, self.free_camera = [place] * len(self.actors), None
        self.reset()

    def frame(self, seconds: float) -> None:
        ui, seconds = self._ui, min(seconds, LONGEST_FRAME, MOST_STEPS * self.simulation.timestep)
        if (conditions := self._crater_setup.setup.conditions) != self.simulation.conditions:
            self.simulation.set_conditions(conditions)
        if self._stage.plant(self._crater_setup.setup.garden):  # An undo has dug something up.
            self.reset()
        self._needs.apply(self.simulation)
        self._feedback.frame(ui.keys.steering(), seconds, self._why_not)
        for action in self._absent:
            ui.keys.attempted(action, imgui.get_io().want_text_input)
        self._steer(seconds)
        if not (stopped := self.paused or ui.keys.muted):
            self._advance(seconds)
        mover, poses = self.mover, self.simulation.smooth_poses
        centre = mover.now["centre"] - mover.now["velocity"] * self.simulation.lag
        if self._holding:
            self.follow_camera.wait(centre)
        else:
            self.follow_camera.follow(mover, centre, 0 if stopped else seconds)
        self.camera = camera = self.free_camera.orbit if self.free_camera else self._following()
        camera.size = ui.screen.width, ui.screen.height
        self._stage.canvas.resize(ui.pixels(ui.screen, self._stage.sharpness))
        self._stage.canvas.set_active(True)
        self.gestures.show(self.simulation, camera)
        self._stage.show(self.simulation, poses, camera, self.driven, self.simulation.tick - self.simulation.lag)
        ui.backdrop(self._stage.canvas.texture, ui.screen)
        self.exploration.frame(self.simulation, self.driven, camera, 0 if stopped else seconds)
        self._holding = self._grabbing.frame(self.simulation, camera)
        self.hud.watch(self.actors, self.simulation, 0 if stopped else seconds)
        clicked = self.hud.draw(self.actors[self.driven], self.simulation, self.driven, 0 if self.paused else seconds)
        markers = np.column_stack([self.simulation.movers.now["centre"][:, :2], self.simulation.movers.now["heading"]])
        if place := self._minimap.draw(markers, self.driven, conditions.water_level):
            self.go_to(place)
        self._panel.draw()
        if not self._panel.shown:
            self.gestures.bar.frame()
            self.exploration.draw()
        if self._crater_setup.history.present.seed != self.crater.seed:
            self._reshape()
            return
        for action in (*self._actions, self._needs_key):
            if action is clicked or ui.keys.pressed(action, imgui.get_io().want_text_input):
                action.run()

    def _restart(self) -> None:
        self._stage.plant(self._crater_setup.setup.garden)
        land = self._stage.garden.land
        conditions = self._crater_setup.setup.conditions
        worlds, self.gestures.bar.asked = self._worlds, NO_GESTURE
        places = [self._stage.garden.clear_of_stems(place, max(a.size for a in self.actors)) for place in self._places]
        placed = zip(worlds, line_up(worlds, places, land, conditions), strict=True)
        self.simulation = LandscapeSimulation(list(placed), land, conditions, together=len(worlds) > 1)
        self._litters = [Litter(self.simulation, entity, self.crater.seed) for entity in range(len(worlds))]
        self._follow()

    def _follow(self) -> None:
        self.follow_camera = FollowCamera(self.actors[self.driven].size, self.mover)

    def _following(self) -> Orbit:
        return self.follow_camera.clear_of(self.simulation.land, self.simulation.conditions.water_level)

    def _advance(self, seconds: float) -> None:
        try:
            self.simulation.update(seconds)
        except BlewUpError as error:
            self._ui.notify(f"{error} It has been reset.")
            self.reset()
            self.paused = True
        self._litters[self.driven].follow()
        x, y, z = self.mover.now["centre"].tolist()
        if max(abs(x), abs(y)) > self.simulation.land.ground.half_width or z > CEILING:
            self._ui.notify("It has left the crater, and has been reset.")
            self.reset()
        elif self.mover.now["height"] < -self.mover.build["size"]:
            self._ui.notify("It hit the ground too hard for the physics, and has been reset.")
            self.reset()

    def _steer(self, seconds: float) -> None:
        io, keys = imgui.get_io(), self._ui.keys.steering()
        taken = io.want_capture_mouse or self._holding
        drag, notches = look_drag(self._ui.keys, seconds, taken), 0 if taken else io.mouse_wheel
        for creature in self.simulation.creatures:
            set_controls(creature.controls, Keys(effort=creature.controls.effort))
        if free := self.free_camera:
            free.turn(*drag)
            free.speed = min(max(free.speed * math.pow(1.3, notches), FREE_SPEEDS[0]), FREE_SPEEDS[1])
            self.gestures.steer(self.simulation, self.driven, Keys(), self.camera)
            boost = 1 + 4 * keys.effort
            free.fly(-keys.turn, keys.forward, keys.sideways + keys.rise, self.simulation.land, seconds * boost)
        else:
            self.follow_camera.orbit.orbit(*drag)
            self.follow_camera.orbit.zoom(notches)
            if self.mover.status["mode"] == WALKING:
                walking = self._ui.keys.walking or bool(self.gripping.row["willing"])
                keys = on_foot(keys, walking, float(self.mover.energy["reserve"]))
            if keys.bite and not self._biting:
                self._pick_up_or_drop()
            self._biting = bool(keys.bite)
            keys = self.gestures.steer(self.simulation, self.driven, keys, self.camera)
            set_controls(self.simulation.creatures[self.driven].controls, keys)

    def _pick_up_or_drop(self) -> None:
        if self.gripping.thing:
            self.gripping.drop()
        elif thing := self.simulation.nearest_thing(self.driven):
            self.simulation.pick_up(self.driven, thing)

    def _why_not(self, key: str, keys: Keys) -> str:
        if self.free_camera:
            return "The keys fly the camera. <Free camera C> gives them back to the creature." * (key == "Bite")
        return why_not_in_drive(key, keys, self.actors[self.driven], self.simulation, self.driven, self.paused)

    def _switch_climbing(self) -> None:
        self.gripping.set_climbing(not self.gripping.row["willing"])

    def _find_climb(self) -> None:
        (x, y, _), level = self.mover.now["centre"].tolist(), self.simulation.conditions.water_level
        name, find = next(self._climbs)
        if place := find(self.crater, Place(x, y, 0), float(self.mover.build["size"]), level):
            self.go_to(place)
            self.gripping.set_climbing(True)
        else:
            self._ui.notify(f"There is no {name} with dry ground at its foot.")

    def _launch(self) -> None:
        x, y, _ = self.mover.now["centre"].tolist()
        self.go_to(Place(x, y, float(self.mover.now["heading"]), aloft=True))

    def _pause(self) -> None:
        self.paused = not self.paused

    def _switch_camera(self) -> None:
        self.free_camera = None if self.free_camera else FreeCamera(self._following())

    def _switch_assist(self) -> None:
        self.simulation.harness.switch(not self.simulation.harness.on)

    def _switch_limp(self) -> None:
        self.mover.controls["limp"] = not self.mover.controls["limp"]

    def _next(self) -> None:
        self.driven = (self.driven + 1) % len(self.actors)
        self._follow()
