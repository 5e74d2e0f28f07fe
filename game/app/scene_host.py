"""The part of the application that the routers and the overlay use: the editor, and switching between scenes."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from game.platform.precompile import Precompiler
from game.scenes.loading import Loading
from oe.editor.scene import Banner, EditorScene
from oe.render.quality import Quality
from oe.sim import Progress

T = TypeVar("T")


class GameScene(Protocol):
    """A scene may also have `close`, which is called when it is left, and `soundscape`, for its sounds."""

    def frame(self, seconds: float) -> None: ...


class SceneHost:
    def __init__(self, editor: EditorScene, quality: Quality) -> None:
        self.editor, self.ui, self.output, self.quality = editor, editor.ui, editor.output, quality
        self.scene: GameScene = editor
        self.precompiler = Precompiler()
        self.try_out: Callable[[], None] | None = None  # What the editor's Tab does, in place of a test drive.
        self._on_banner_gone: Callable[[], object] = bool

    def show_banner(
        self, banner: Banner | None, on_gone: Callable[[], object] = bool, try_out: Callable[[], None] | None = None
    ) -> None:
        """Give the editor a job to sculpt for, in place of any other. With None it is free play."""
        self._on_banner_gone()
        self.editor.banner, self._on_banner_gone, self.try_out = banner, on_gone, try_out

    def edit(self) -> None:
        """Go back to the editor."""
        self._leave_scene()
        self.scene = self.editor

    def load(
        self, title: str, work: Callable[[Progress], T], then: Callable[[T], None], back: Callable[[], None]
    ) -> None:
        """Leave the present scene for a progress bar over `work`."""
        self.leave()
        self.scene = Loading(self.ui, title, work, then, back)

    def leave(self) -> None:
        """Tidy up the editor and the present scene, before another is opened."""
        self.precompiler.stop()
        self.editor.leave()
        self.editor.thumbnails.free_memory()
        self._leave_scene()

    def _leave_scene(self) -> None:
        if self.scene is not self.editor and (close := getattr(self.scene, "close", None)):
            close()
