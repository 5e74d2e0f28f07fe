"""The application: it runs the frames, and switches between scenes."""

import gc
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from imgui_bundle import icons_fontawesome_6 as icons

from game.app.editor_actions import add_game_actions
from game.app.frame_rate import FrameRateKeeper
from game.app.overlay import AppOverlay
from game.app.preferences import SavedPreferences
from game.app.scene_host import SceneHost
from game.platform import crash_report
from game.platform.window import Window
from game.scenes.loading import Loading
from game.scenes.title import TitleScene
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core import heap
from oe.core.errors import InputError
from oe.editor.scene import EditorScene
from oe.editor.session import EditorSession
from oe.render.quality import Quality, default_quality
from oe.ui.actions import Action
from oe.ui.dialogs import Question

if TYPE_CHECKING:
    from game.app.challenge_router import ChallengeRouter
    from game.app.ecosystem_router import EcosystemRouter
    from game.app.lineage_router import LineageRouter
    from game.app.router import SceneRouter

SHORTEST_FRAME = 1 / 144  # seconds, for drivers that ignore vertical sync
FIRST_CHALLENGE = "sprint"
MAX_FAILED_FRAMES = 3  # in frames that follow one another


class App(SceneHost):
    def __init__(
        self,
        blueprint: Blueprint,
        path: Path | None = None,
        quality: Quality | None = None,
        size: tuple[int, int] | None = None,
        offscreen: bool = False,
    ) -> None:
        """`quality` and `size` override the player's settings, until the player changes those."""
        heap.share_one()
        self.preferences = SavedPreferences()
        self._applied, self.running, self._crash_messages = self.preferences.value, True, list[str]()
        self.window = Window(self._applied.window, offscreen, size)
        self.keeper, self._is_forced = FrameRateKeeper(default_quality(self.window.base.win)), quality is not None
        self._drawing_seconds, quality = 0.0, quality or self._chosen_quality
        self._session = EditorSession(self.window.base, blueprint, path, quality, self.set_quality)
        super().__init__(self._session.scene, quality)
        self.input = self.ui.backend
        self.ui.notify(self.preferences.load_error)
        add_game_actions(self, self._go_to)
        self.editor.start_autosave()
        self.overlay = AppOverlay(self, self.preferences, not offscreen, self._take_up_first_challenge)
        self.window.listen(self._ask_to_quit, self._lose_window)

    @cached_property
    def router(self) -> "SceneRouter":
        """The routers are imported on first use, so that the editor starts sooner."""
        from game.app.router import SceneRouter

        return SceneRouter(self)

    @cached_property
    def ecosystem_router(self) -> "EcosystemRouter":
        from game.app.ecosystem_router import EcosystemRouter

        return EcosystemRouter(self, self.router)

    @cached_property
    def challenge_router(self) -> "ChallengeRouter":
        from game.app.challenge_router import ChallengeRouter

        return ChallengeRouter(self, self.router)

    @cached_property
    def lineage_router(self) -> "LineageRouter":
        from game.app.lineage_router import LineageRouter

        return LineageRouter(self, self.router, self.ecosystem_router.document.job_queue)

    def run(self, is_stopped: Callable[[], bool] = bool) -> None:
        """Run until the player quits, or `is_stopped`. Unsaved work is then left in the autosaves."""
        before = time.perf_counter()
        self.editor.bench.start_background_work()
        gc.freeze()  # What is loaded by now stays, and searching it for cycles would stall a frame now and then.
        try:
            if not isinstance(self.scene, Loading):
                self.precompiler.begin()
            while self.running and not is_stopped():
                time.sleep(max(before + SHORTEST_FRAME - time.perf_counter(), 0))
                before, seconds = time.perf_counter(), time.perf_counter() - before
                self.hold_frame_rate(seconds, self._drawing_seconds)
                self.guarded_frame(seconds)
            if is_stopped():
                self.editor.leave()
        finally:
            self.close()

    def guarded_frame(self, seconds: float) -> None:
        """Run a frame. One error returns to the editor, a second undoes the last edit, and a third ends the game."""
        try:
            self.frame(seconds)
            self._crash_messages.clear()
        except Exception as error:
            history = self.editor.bench.history
            at_risk = None if self._crash_messages else castes.with_active(history.present)
            self._crash_messages.append(crash_report.report(error, at_risk))
            if len(self._crash_messages) >= MAX_FAILED_FRAMES:
                raise InputError(" ".join(self._crash_messages[0].splitlines())) from None
            self.input.abandon_frame()
            self.editor.tools.cancel()
            history.undo() if self._crash_messages[1:] else self.edit()
            self.editor.dialogs.stack[:] = [Question("Sorry", self._crash_messages[0])]

    def frame(self, seconds: float) -> None:
        self.window.handle_events()
        self._follow_settings()
        self.overlay.before_frame()
        with self._session.frame(seconds):
            if "router" in vars(self):
                self.router.tick()
            self.scene.frame(seconds)
            self.overlay.frame(seconds)
        start = time.perf_counter()
        self.window.draw()
        self._drawing_seconds = time.perf_counter() - start
        self.overlay.capture.after_frame(seconds)

    def hold_frame_rate(self, seconds: float, drawing: float) -> None:
        """With quality on automatic, adapt the crater's picture to the last frame's time and its drawing's."""
        if "router" in vars(self) and (stage := self.router.stage) and stage.canvas.is_active:
            if adapts := self._applied.quality == "automatic" and not self._is_forced:
                self.keeper.note(seconds, drawing, stage.canvas.quality)
            stage.resolution_share = self.keeper.share if adapts else 1.0

    def show_title(self) -> None:
        def in_editor(name: str) -> Callable[[], None]:
            def run() -> None:
                self.edit()
                self.ui.keys.request(name)

            return run

        def is_new() -> bool:
            return not self.preferences.value.tutored

        tutorial_help, start_tutorial = "A first creature, in three minutes", self.overlay.start_tutorial
        sculpt = Action("Sculpt", icons.ICON_FA_PEN, "Edit this creature", self.edit, ("Enter", "Escape"))
        actions = (
            Action("Tutorial", icons.ICON_FA_GRADUATION_CAP, tutorial_help, start_tutorial, lit=is_new),
            sculpt._replace(lit=lambda: not is_new()),
            Action("Challenges", icons.ICON_FA_TROPHY, "Design a body for a job", partial(self._go_to, "Challenges")),
            Action("Lineage", icons.ICON_FA_EGG, "Live as your species", partial(self._go_to, "Lineage")),
            Action("New creature", icons.ICON_FA_FILE, "Start from a bare spine", in_editor("New")),
            Action("Library", icons.ICON_FA_BOOK, "Open a starter or one of your own", in_editor("Library")),
            Action("Test drive", icons.ICON_FA_PLAY, "Take this one to the crater", in_editor("Test drive"), ("Tab",)),
            Action("Sandbox", icons.ICON_FA_EARTH_AFRICA, "Watch a living crater", in_editor("Sandbox")),
            Action("Quit", icons.ICON_FA_POWER_OFF, "Close OE", self._ask_to_quit, ("Ctrl+Q",)),
        )
        self.editor.leave()
        self.scene = TitleScene(self.editor, actions, self.overlay.speaker.call)

    def set_quality(self, quality: Quality) -> None:
        self.preferences.change(quality=quality.value)
        self._is_forced = False
        self._applied, self.quality = self._applied.changed(quality=quality.value), quality
        self._redraw()

    def stop(self) -> None:
        self.running = False

    def close(self) -> None:
        self.precompiler.stop()
        self.edit()
        self.show_banner(None)
        if "lineage_router" in vars(self):
            self.lineage_router.close()
        if "ecosystem_router" in vars(self):
            self.ecosystem_router.document.close()
        if "router" in vars(self):
            self.router.close()
        self.overlay.close()
        self._session.close()
        self.window.close()

    @property
    def _chosen_quality(self) -> Quality:
        chosen = self._applied.quality
        return self.keeper.quality if chosen == "automatic" else Quality(chosen)

    def _follow_settings(self) -> None:
        """Apply changed settings. A change of quality waits until the player is back in the editor."""
        wanted = self.preferences.history.present
        if wanted.window != self._applied.window:
            self._applied = self._applied.changed(window=wanted.window)
            self.window.reshape(wanted.window)
        lowered = self._chosen_quality != self.quality and not self._is_forced
        if (wanted.quality != self._applied.quality or lowered) and isinstance(self.scene, EditorScene | TitleScene):
            self._applied, self._is_forced = self._applied.changed(quality=wanted.quality), False
            self.quality = self._chosen_quality
            self._redraw()

    def _redraw(self) -> None:
        self.editor.viewport.set_quality(self.quality)
        if "router" in vars(self):
            self.router.close_stages()

    def _leave_scene(self) -> None:
        super()._leave_scene()
        if "router" in vars(self):
            self.router.leave_scene()

    def _go_to(self, action: str) -> None:
        """Leave the editor by the action of that name. Lambdas keep the routers unloaded until they are needed."""
        routes: dict[str, Callable[[], None]] = {
            "Test drive": self.try_out or (lambda: self.router.test_drive([self.editor.bench.blueprint])),
            "Challenges": lambda: self.challenge_router.show_list(),
            "Lineage": lambda: self.lineage_router.show_lines(),
            "Motion lab": lambda: self.router.lab(),
            "Nursery": lambda: self.router.breeding(),
            "Behaviour": lambda: self.router.behaviour(),
            "Sandbox": lambda: self.ecosystem_router.sandbox(),
            "Arena": lambda: self.ecosystem_router.arena(),
            "Title screen": self.show_title,
            "Quit": self._ask_to_quit,
        }
        routes[action]()

    def _take_up_first_challenge(self) -> None:
        from game.challenges.loading import load_challenge

        self.challenge_router.take_up(load_challenge(FIRST_CHALLENGE))

    def _ask_to_quit(self) -> None:
        def quit_cleanly() -> None:
            self.editor.document.recovery.clear()
            self.stop()

        self.edit()
        self.editor.tools.cancel()
        self.editor.dialogs.stack.clear()
        self.editor.file_actions.confirm_discard(quit_cleanly)

    def _lose_window(self) -> None:
        self.editor.leave()
        self.stop()
