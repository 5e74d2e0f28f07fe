"""The application: the one ShowBase, which feeds input to the panels and switches between scenes."""

import ctypes
import platform
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsWindow, ModifierButtons, WindowProperties

from game.crater.courses import CraterVenue
from game.crater.crater import load_crater
from game.crater.flora import KINDS, model
from game.crater.setup import Dials, Start
from game.crater.stage import Actor, Stage
from game.crater.terrain import ISLAND_TOP
from game.outings import Outings
from game.scenes.arena import ArenaScene
from game.scenes.drive import DriveScene
from game.scenes.loading import Loading
from game.scenes.planting import PlantingScene
from game.scenes.sandbox.scene import SandboxScene
from game.scenes.vitals import Needs
from oe import files
from oe.blueprint.blueprint import Blueprint
from oe.editor.behaviour.scene import BehaviourScene
from oe.editor.lab.coach import Coach
from oe.editor.lab.scene import LabScene
from oe.editor.nursery.keeper import Keeper
from oe.editor.nursery.scene import NurseryScene
from oe.editor.scene import EditorScene, Host
from oe.evolution.goals import Brief
from oe.exchange.exports import Export, Finish
from oe.motion.components import FLIGHTS
from oe.physics.simulation import rigged
from oe.physics.warm_up import Progress, warm_up
from oe.view import display, theme
from oe.view.canvas import Canvas
from oe.view.imgui_backend import DESIGN_SIZE, ImguiBackend
from oe.view.lab_stage import LabStage
from oe.view.layers import Style
from oe.view.quality import Quality, suited_quality
from oe.view.ui import Ui

T = TypeVar("T")
M_ARENA_MAX = -8
SHORTEST_FRAME = 1 / 144  # seconds, for drivers that ignore vertical sync
LARGE_SCREEN, LARGE_WINDOW = 1300, 0.75  # On a screen this many pixels high, the window takes this share of it.
HELD_KEYS = (
    *"wasdqe",
    "arrow_up",
    "arrow_down",
    "arrow_left",
    "arrow_right",
    "space",
    "x",
    "f",
    "shift",
    "control",
    "alt",
    "meta",
)


class Scene(Protocol):
    def frame(self, seconds: float) -> None: ...


class App:
    def __init__(
        self,
        blueprint: Blueprint,
        path: Path | None = None,
        quality: Quality | None = None,
        size: tuple[int, int] | None = None,
        offscreen: bool = False,
    ) -> None:
        _share_one_heap()
        self.base: Any = _open(size, offscreen)  # The stubs mistype several of its attributes.
        self.output = self.base.win
        self.quality = quality or suited_quality(self.output)
        self.running, self.assist, self.needs = True, False, Needs()
        self.start: Start | None = None  # Where test drives start. None is each creature's own place.
        self.input = ImguiBackend(self.output)
        self.ui = Ui(self.input)
        self.dials = Dials.remembered(self.ui.notify)
        self.outings = Outings(self)
        host = Host(
            self.output,
            lambda driven: self.test_drive([driven]),
            self.open_lab,
            self.open_nursery,
            self.open_behaviour,
            self.outings.sandbox,
            self.outings.arena,
            self.set_quality,
            self.stop,
            self.export,
        )
        self.editor = EditorScene(host, self.ui, self.quality, blueprint, path)
        self.scene: Scene = self.editor
        self.stage: Stage | None = None
        self._lab_stage: LabStage | None = None
        self.coach = Coach(self.editor.bench, self._venue, self.ui.notify)
        self.keeper = Keeper(self.ui.notify)
        self._nursery: NurseryScene | None = None
        if isinstance(self.output, GraphicsWindow):
            self._listen(self.output)

    def run(self) -> None:
        before = time.perf_counter()
        try:
            while self.running:
                time.sleep(max(before + SHORTEST_FRAME - time.perf_counter(), 0))
                before, seconds = time.perf_counter(), time.perf_counter() - before
                self.frame(seconds)
        finally:
            self.close()

    def frame(self, seconds: float) -> None:
        if isinstance(self.output, GraphicsWindow):
            self.base.dgTrav.traverse(self.base.dataRootNode)
            self.base.eventMgr.doEvents()
            self._track_pointer()
        self.ui.begin(seconds)
        self.coach.tick()
        self.keeper.tick()
        self.scene.frame(seconds)
        self.ui.end()
        self.base.graphicsEngine.render_frame()

    def test_drive(self, blueprints: Sequence[Blueprint]) -> None:
        """A plant is planted instead."""
        seed, rooted = self.dials.setup.seed, blueprints[0].is_rooted
        if rooted and len(blueprints[0].parts) < 2:
            self.ui.notify("There is nothing to plant yet. Drag a stem out of the ground.")
            return

        def prepare(progress: Progress) -> list[Actor]:
            progress(0.05, "Raising the crater")
            load_crater(seed)
            progress(0.1, "Growing plants")
            for name in KINDS:
                model(name)
            progress(0.15, "Growing skin")
            actors = [Actor.prepare(blueprint, self.quality) for blueprint in blueprints]
            if not rooted:
                winged = any(len(actor.world[FLIGHTS]) for actor in actors)
                warm_up(lambda share, doing: progress(0.2 + 0.8 * share, doing), winged)
            return actors

        def enter(actors: list[Actor]) -> None:
            stage = self.stage_for(seed)
            if rooted:
                stage.style = Style.NATURAL
                self.scene = PlantingScene(self.ui, stage, actors[0], self.dials, self.edit, again)
                return
            self.scene = DriveScene(self.ui, stage, actors, self.dials, self.needs, self.start, self.edit, again)
            self.scene.simulation.harness.switch(self.assist)

        def again() -> None:
            self.edit()
            self.test_drive(blueprints)

        self.load("On the way to the crater", prepare, enter, self.edit)

    def load(
        self, title: str, work: Callable[[Progress], T], then: Callable[[T], None], back: Callable[[], None]
    ) -> None:
        """Leave whatever scene this is for a progress bar."""
        self.editor.leave()
        self._rest_stages()
        self.scene = Loading(self.ui, title, work, then, back)

    def stage_for(self, seed: int) -> Stage:
        if self.stage and self.stage.crater.seed != seed:
            self._drop_stage()
        self.stage = self.stage or Stage(self.output, (8, 8), self.quality, load_crater(seed))
        self.stage.canvas.set_active(False)
        self.stage.style = self.editor.bench.style
        return self.stage

    def open_behaviour(self) -> None:
        self.editor.leave()
        self.scene = BehaviourScene(self.editor, self.edit)

    def open_lab(self) -> None:
        blueprint = self.editor.bench.blueprint

        def prepare(progress: Progress) -> None:
            warm_up(progress, len(rigged(blueprint)[FLIGHTS]) > 0)

        def enter(_: None) -> None:
            self._lab_stage = self._lab_stage or LabStage(self.output, self.quality)
            self.scene = LabScene(self.editor, self._lab_stage, self.coach, self.edit)

        self.load("Opening the motion lab", prepare, enter, self.edit)

    def open_nursery(self) -> None:
        blueprint = self.editor.bench.blueprint

        def prepare(progress: Progress) -> None:
            rigged(blueprint)
            warm_up(progress, winged=True)  # Any offspring may sprout wings.

        def enter(_: None) -> None:
            self.scene = self._nursery = self._nursery or NurseryScene(
                self.editor, self.quality, self.keeper, self.edit
            )
            self._nursery.enter(Brief(conditions=self.dials.setup.conditions, dry_land=ISLAND_TOP))

        self.load("Opening the nursery", prepare, enter, self.edit)

    def export(self, way: Export, blueprint: Blueprint, path: Path) -> None:
        def write(finish: Finish) -> None:
            files.write_atomically(path, finish(lambda: self.output))
            self.ui.notify(f"Saved {path.name}", good_news=True)
            self.edit()

        self.load(f"Writing {path.name}", partial(way.prepare, blueprint), write, self.edit)

    def edit(self) -> None:
        if isinstance(self.scene, DriveScene):
            self.assist = self.scene.simulation.harness.on
        self.dials.save()
        self._rest_stages()
        self.scene = self.editor

    def set_quality(self, quality: Quality) -> None:
        self.quality = quality
        self.editor.viewport.set_quality(quality)
        self._drop_stage()

    def stop(self) -> None:
        self.running = False

    def close(self) -> None:
        self.edit()
        self.outings.warden.close()
        self.coach.close()
        self.keeper.close()
        self.editor.close()
        self._drop_stage()
        self.input.close()
        self.base.destroy()

    def _drop_stage(self) -> None:
        for canvas in self._canvases():
            canvas.close()
        if self._nursery:
            self._nursery.windows.close()
        self.stage = self._lab_stage = self._nursery = None

    def _rest_stages(self) -> None:
        if isinstance(self.scene, SandboxScene | ArenaScene):
            self.scene.close()
        for canvas in self._canvases():
            canvas.set_active(False)
        if self._nursery:
            self._nursery.windows.close()

    def _canvases(self) -> list[Canvas]:
        return ([self.stage.canvas] if self.stage else []) + ([self._lab_stage.canvas] if self._lab_stage else [])

    def _venue(self) -> CraterVenue:
        return CraterVenue(self.dials.setup.seed, self.dials.setup.conditions)

    def _listen(self, window: GraphicsWindow) -> None:
        self.base.setupMouse(window)
        thrower = self.base.buttonThrowers[0].node()
        thrower.set_modifier_buttons(ModifierButtons())
        thrower.set_button_down_event("button-down")
        thrower.set_button_up_event("button-up")
        thrower.set_keystroke_event("keystroke")
        window.set_close_request_event("close-request")
        self.base.accept("button-down", self._button, [True])
        self.base.accept("button-up", self._button, [False])
        self.base.accept("keystroke", self.input.type)
        self.base.accept("close-request", self._ask_to_quit)
        self.base.accept("window-event", self._window_changed)

    def _button(self, down: bool, name: str) -> None:
        self._track_pointer()
        self.input.button(name, down)

    def _track_pointer(self) -> None:
        pointer = self.output.get_pointer(0)
        if pointer.in_window or any(self.input.io.mouse_down):
            self.input.move(pointer.x, pointer.y)
        else:
            self.input.leave()

    def _window_changed(self, window: GraphicsWindow) -> None:
        properties = window.get_properties()
        if not properties.open:
            self.editor.leave()
            self.stop()
        elif properties.has_foreground() and not properties.foreground:
            for name in HELD_KEYS:  # Their releases will go to another window.
                self.input.button(name, False)

    def _ask_to_quit(self) -> None:
        self.edit()
        self.editor.ask_to_quit()


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and what one frees the others cannot use. That costs 50 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _open(size: tuple[int, int] | None, offscreen: bool) -> Any:
    pipe = display.offscreen_pipe() if offscreen else display.screen_pipe()
    if size is None and pipe.get_display_height() >= LARGE_SCREEN:
        height = round(LARGE_WINDOW * pipe.get_display_height())
        size = min(height * 16 // 9, pipe.get_display_width()), height
    base: Any = ShowBase(windowType="none")
    base.pipe = pipe
    properties = WindowProperties(WindowProperties.get_default())
    properties.set_size(*size or DESIGN_SIZE)
    base.openWindow(
        props=properties, type="offscreen" if offscreen else "onscreen", makeCamera=False, requireWindow=False
    )
    try:
        if not base.winList:
            raise display.no_gl("this one could not open a window")
        display.check_gl(base.winList[0].get_gsg())
    except Exception:
        base.destroy()
        raise
    base.win = base.winList[0]
    base.win.set_clear_color((*theme.INK, 1))
    return base
