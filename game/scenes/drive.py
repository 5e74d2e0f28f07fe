"""The test drive: creatures in the crater, steered by the player. It has no way to change a blueprint."""

import math
from collections.abc import Callable, Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.crater.courses import line_up
from game.crater.stage import Actor, Stage
from game.crater.terrain import crater_ground
from game.scenes.cameras import FollowCamera, FreeCamera
from game.scenes.hud import Hud
from oe.arrays import Table
from oe.body.components import LINKS
from oe.body.report import report
from oe.editor.actions import Action
from oe.physics.simulation import CONTROL_EVERY, BlewUpError, Simulation
from oe.view.ui import Ui

LONGEST_FRAME = 0.25  # seconds. Past this the simulation slows down rather than falling ever further behind.
FREE_SPEEDS = (0.05, 300.0)  # metres a second
Key = imgui.Key


class DriveScene:
    def __init__(self, ui: Ui, stage: Stage, actors: Sequence[Actor], assist: bool, leave: Callable[[], None]) -> None:
        self._ui, self._stage, self.actors = ui, stage, actors
        self._reports = [report(actor.world) for actor in actors]
        self.driven, self.paused = 0, False
        self.free_camera: FreeCamera | None = None
        stage.cast(actors)
        self._restart(assist)
        self._actions = [
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor", leave, ("Tab", "Escape"), lit=lambda: True),
            Action("Pause", icons.ICON_FA_PAUSE, "Stop or start time", self._pause, ("P",), lit=lambda: self.paused),
            Action("Reset", icons.ICON_FA_ROTATE_LEFT, "Stand it up again at the start", self.reset, ("R",)),
            Action(
                "Free camera",
                icons.ICON_FA_VIDEO,
                "Fly the camera, or follow again",
                self._switch_camera,
                ("C",),
                lit=lambda: self.free_camera is not None,
            ),
            Action(
                "Assist",
                icons.ICON_FA_LIFE_RING,
                "A harness that levels the trunk by torque alone",
                self._switch_assist,
                ("H",),
                lit=lambda: self.simulation.harness.on,
            ),
        ]
        if len(actors) > 1:
            self._actions.append(Action("Next", icons.ICON_FA_PAW, "Drive the next creature", self._next, ("N",)))
        self._hud = Hud(ui, self._actions)

    @property
    def mover(self) -> Table:
        mover: Table = self.simulation.movers[self.driven]
        return mover

    def reset(self) -> None:
        self._restart(self.simulation.harness.on)

    def frame(self, seconds: float) -> None:
        ui, seconds = self._ui, min(seconds, LONGEST_FRAME)
        self._steer(seconds)
        if not self.paused:
            self._advance(seconds)
        mover, links = self.mover, self.simulation.world[LINKS]
        # Draw between the last two ticks, so that motion is smooth at any frame rate.
        poses = self._earlier_poses + (links["pose"] - self._earlier_poses) * (self._owed / self._tick)
        centre = mover["centre"] - mover["velocity"] * (self._tick - self._owed)
        self.follow_camera.follow(centre, None if mover["fallen"] else float(mover["heading"]), seconds)
        camera = self.free_camera.orbit if self.free_camera else self.follow_camera.clear_of(self.simulation.ground)
        self._stage.canvas.resize(ui.pixels(ui.screen, self._stage.canvas.quality.preset.sharpness))
        self._stage.canvas.set_active(True)
        self._stage.show(self.simulation, poses, camera, self.driven)
        ui.backdrop(self._stage.canvas.texture, ui.screen)
        name = self.actors[self.driven].blueprint.name
        clicked = self._hud.draw(name, self._reports[self.driven], mover, 0 if self.paused else seconds)
        for action in self._actions:
            if action is clicked or action.is_pressed():
                action.run()

    def _restart(self, assist: bool) -> None:
        ground = crater_ground()
        places = line_up([actor.size for actor in self.actors])
        self.simulation = Simulation(
            [(actor.world, place) for actor, place in zip(self.actors, places, strict=True)], ground
        )
        self.simulation.harness.switch(assist)
        self._tick, self._owed = CONTROL_EVERY / self.simulation.rate, 0.0
        self._earlier_poses = self.simulation.world[LINKS]["pose"].copy()
        self._follow()

    def _follow(self) -> None:
        self.follow_camera = FollowCamera(
            self.actors[self.driven].size, self.mover["centre"], float(self.mover["heading"])
        )

    def _advance(self, seconds: float) -> None:
        ticks, self._owed = divmod(self._owed + seconds, self._tick)
        try:
            if ticks:
                self.simulation.advance((ticks - 1) * self._tick)
                self._earlier_poses = self.simulation.world[LINKS]["pose"].copy()
                self.simulation.advance(self._tick)
        except BlewUpError as error:
            self._ui.notify(f"{error} It has been reset.")
            self.reset()
            self.paused = True
        if abs(self.mover["centre"][:2]).max() > self.simulation.ground.half_width:
            self._ui.notify("It walked off the edge of the world, and has been reset.")
            self.reset()

    def _steer(self, seconds: float) -> None:
        io, movers = imgui.get_io(), self.simulation.movers
        ahead = _axis((Key.w, Key.up_arrow), (Key.s, Key.down_arrow))
        right, aside = _axis((Key.d, Key.right_arrow), (Key.a, Key.left_arrow)), _axis((Key.e,), (Key.q,))
        dragging = not io.want_capture_mouse and any(imgui.is_mouse_down(button) for button in range(3))
        drag, notches = (io.mouse_delta.x, io.mouse_delta.y) if dragging else (0, 0), io.mouse_wheel
        movers["forward"] = movers["turn"] = movers["sideways"] = movers["bite"] = 0
        if free := self.free_camera:
            free.turn(*drag)
            free.speed = min(max(free.speed * math.pow(1.3, notches), FREE_SPEEDS[0]), FREE_SPEEDS[1])
            free.fly(right, ahead, aside, self.simulation.ground, seconds * (5 if io.key_shift else 1))
        else:
            self.follow_camera.orbit.orbit(*drag)
            self.follow_camera.orbit.zoom(notches)
            mover = self.mover
            mover["bite"] = imgui.is_key_down(Key.space)
            mover["forward"], mover["turn"], mover["sideways"], mover["effort"] = ahead, -right, aside, io.key_shift

    def _pause(self) -> None:
        self.paused = not self.paused

    def _switch_camera(self) -> None:
        self.free_camera = None if self.free_camera else FreeCamera(self.follow_camera.clear_of(self.simulation.ground))

    def _switch_assist(self) -> None:
        self.simulation.harness.switch(not self.simulation.harness.on)

    def _next(self) -> None:
        self.driven = (self.driven + 1) % len(self.actors)
        self._follow()


def _axis(plus: Sequence[imgui.Key], minus: Sequence[imgui.Key]) -> int:
    return any(map(imgui.is_key_down, plus)) - any(map(imgui.is_key_down, minus))
