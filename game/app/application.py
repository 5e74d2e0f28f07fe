"""The application: it runs the frames, and switches between scenes."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from imgui_bundle import icons_fontawesome_6 as icons

from game.app.overlay import AppOverlay
from game.app.preferences import SavedPreferences
from game.platform import crash_report
from game.platform.precompile import Precompiler
from game.platform.window import Window
from game.scenes.loading import Loading
from game.scenes.title import TitleScene
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core import files, heap
from oe.core.errors import InputError
from oe.editor.scene import EditorScene, Host
from oe.export.exports import Export, Finish
from oe.render.quality import Quality, suited_quality
from oe.sim.warm_up import Progress
from oe.ui.actions import Action
from oe.ui.dialogs import Question
from oe.ui.widgets import Ui

if TYPE_CHECKING:
    from game.app.ecosystem_router import EcosystemRouter
    from game.app.router import SceneRouter

T = TypeVar("T")
SHORTEST_FRAME = 1 / 144  # seconds, for drivers that ignore vertical sync
MOST_MISHAPS = 3  # in frames that follow one another


class Scene(Protocol):
    """One may also have `close`, for when it is left, and `heard`, for its sounds."""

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
        """A `quality` or a `size` stands in for the player's setting until they change that."""
        heap.share_one()
        self.preferences = SavedPreferences()
        self._in_effect, self.running, self._mishaps = self.preferences.value, True, list[str]()
        self.window = Window(f"{size[0]}x{size[1]}" if size else self._in_effect.window, offscreen)
        self.output, self.input = self.window.output, self.window.input
        self.quality, self.ui = quality or self._chosen_quality, Ui(self.input)
        self.ui.notify(self.preferences.complaint)
        host = Host(
            self.output,
            lambda driven: self.router.test_drive([driven]),
            lambda: self.router.lab(),
            lambda: self.router.breeding(),
            lambda: self.router.behaviour(),
            lambda: self.ecosystem_router.sandbox(),
            lambda: self.ecosystem_router.arena(),
            self.set_quality,
            self.show_title,
            self.stop,
            self.export,
        )
        self.editor = EditorScene(host, self.ui, self.quality, blueprint, path)
        self.scene: Scene = self.editor
        self._precompiler = Precompiler()
        self.overlay = AppOverlay(self, audible=not offscreen)
        self.window.listen(self._ask_to_quit, self._lose_window)

    @cached_property
    def router(self) -> "SceneRouter":
        """This and `ecosystem_router` are imported when they are first wanted, so that the editor starts sooner."""
        from game.app.router import SceneRouter

        return SceneRouter(self)

    @cached_property
    def ecosystem_router(self) -> "EcosystemRouter":
        from game.app.ecosystem_router import EcosystemRouter

        return EcosystemRouter(self)

    def run(self) -> None:
        before = time.perf_counter()
        self.editor.bench.trials.on = True
        try:
            if not isinstance(self.scene, Loading):
                self._precompiler.begin()
            while self.running:
                time.sleep(max(before + SHORTEST_FRAME - time.perf_counter(), 0))
                before, seconds = time.perf_counter(), time.perf_counter() - before
                self.guarded_frame(seconds)
        finally:
            self.close()

    def guarded_frame(self, seconds: float) -> None:
        """After an error it goes back to the editor, and after a second takes back the last edit. Then it gives up."""
        try:
            self.frame(seconds)
            self._mishaps.clear()
        except Exception as error:
            history = self.editor.bench.history
            self._mishaps.append(crash_report.report(error, None if self._mishaps else castes.turned(history.present)))
            if len(self._mishaps) >= MOST_MISHAPS:
                raise InputError(" ".join(self._mishaps[0].splitlines())) from None
            self.input.abandon_frame()
            self.editor.tools.cancel()
            history.undo() if self._mishaps[1:] else self.edit()
            self.editor.dialogs.stack[:] = [Question("Sorry", self._mishaps[0])]

    def frame(self, seconds: float) -> None:
        self.window.read_input()
        self._follow_settings()
        self.overlay.before_frame()
        self.ui.begin(seconds, muted=bool(self.editor.dialogs.stack))
        if "router" in vars(self):
            self.router.tick()
        self.editor.thumbnails.develop()
        self.scene.frame(seconds)
        self.overlay.frame(seconds)
        self.ui.end()
        self.window.draw()
        self.overlay.capture.after_frame(seconds)

    def edit(self) -> None:
        self._leave_scene()
        self.scene = self.editor

    def load(
        self, title: str, work: Callable[[Progress], T], then: Callable[[T], None], back: Callable[[], None]
    ) -> None:
        """Leave whatever scene this is for a progress bar."""
        self._precompiler.stop()
        self.editor.leave()
        self.editor.thumbnails.shed()
        self._leave_scene()
        self.scene = Loading(self.ui, title, work, then, back)

    def show_title(self) -> None:
        def in_editor(name: str) -> Callable[[], None]:
            def run() -> None:
                self.edit()
                self.ui.keys.request(name)

            return run

        def is_new() -> bool:
            return not self.preferences.value.tutored

        actions = (
            Action(
                "Tutorial",
                icons.ICON_FA_GRADUATION_CAP,
                "A first creature, in three minutes",
                self.overlay.teach,
                lit=is_new,
            ),
            Action(
                "Sculpt",
                icons.ICON_FA_PEN,
                "Edit this creature",
                self.edit,
                ("Enter", "Escape"),
                lit=lambda: not is_new(),
            ),
            Action("New creature", icons.ICON_FA_FILE, "Start from a bare spine", in_editor("New")),
            Action("Library", icons.ICON_FA_BOOK, "Open a starter or one of your own", in_editor("Library")),
            Action("Test drive", icons.ICON_FA_PLAY, "Take this one to the crater", in_editor("Test drive"), ("Tab",)),
            Action("Sandbox", icons.ICON_FA_EARTH_AFRICA, "Watch a living crater", in_editor("Sandbox")),
            Action("Quit", icons.ICON_FA_POWER_OFF, "Close OE", self._ask_to_quit, ("Ctrl+Q",)),
        )
        self.editor.leave()
        self.scene = TitleScene(self.editor, actions, self.overlay.speaker.call)

    def export(self, way: Export, blueprint: Blueprint, path: Path) -> None:
        def write(finish: Finish) -> None:
            files.write_atomically(path, finish(lambda: self.output))
            self.ui.notify(f"Saved {path.name}", good_news=True)
            self.edit()

        self.load(f"Writing {path.name}", partial(way.prepare, blueprint), write, self.edit)

    def set_quality(self, quality: Quality) -> None:
        self.preferences.change(quality=quality.value)
        self._in_effect, self.quality = self._in_effect.changed(quality=quality.value), quality
        self._redraw()

    def stop(self) -> None:
        self.running = False

    def close(self) -> None:
        self._precompiler.stop()
        self.edit()
        if "ecosystem_router" in vars(self):
            self.ecosystem_router.warden.close()
        if "router" in vars(self):
            self.router.close()
        self.overlay.close()
        self.editor.close()
        self.window.close()

    @property
    def _chosen_quality(self) -> Quality:
        return (
            suited_quality(self.output) if self._in_effect.quality == "automatic" else Quality(self._in_effect.quality)
        )

    def _follow_settings(self) -> None:
        """Quality waits until no stage is in use."""
        wanted = self.preferences.history.present
        if wanted.window != self._in_effect.window:
            self._in_effect = self._in_effect.changed(window=wanted.window)
            self.window.reshape(wanted.window)
        if wanted.quality != self._in_effect.quality and isinstance(self.scene, EditorScene | TitleScene):
            self._in_effect = self._in_effect.changed(quality=wanted.quality)
            self.quality = self._chosen_quality
            self._redraw()

    def _redraw(self) -> None:
        self.editor.viewport.set_quality(self.quality)
        if "router" in vars(self):
            self.router.drop_stages()

    def _leave_scene(self) -> None:
        if self.scene is not self.editor and (close := getattr(self.scene, "close", None)):
            close()
        if "router" in vars(self):
            self.router.rest()

    def _ask_to_quit(self) -> None:
        self.edit()
        self.editor.ask_to_quit()

    def _lose_window(self) -> None:
        self.editor.leave()
        self.stop()
