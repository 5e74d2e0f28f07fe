"""The editor in a ShowBase's window. The game and `oe.Editor` are both hosts of this."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsOutput, GraphicsWindow

from oe.blueprint.blueprint import Blueprint
from oe.editor.action_list import add_standard_actions
from oe.editor.scene import EditorScene
from oe.render.quality import Quality
from oe.ui.imgui_backend import ImguiBackend
from oe.ui.widgets import Ui
from oe.ui.window_input import WindowInput


class EditorSession:
    def __init__(
        self,
        base: ShowBase,
        blueprint: Blueprint,
        path: Path | None,
        quality: Quality,
        set_quality: Callable[[Quality], None],
    ) -> None:
        """`set_quality` is called when the player picks one from the View menu."""
        output: GraphicsOutput = base.win
        self.ui = Ui(ImguiBackend(output))
        self.scene = EditorScene(output, self.ui, quality, blueprint, path)
        add_standard_actions(self.scene, set_quality)
        self._input = WindowInput(base, output, self.ui.backend) if isinstance(output, GraphicsWindow) else None

    @contextmanager
    def frame(self, seconds: float) -> Iterator[None]:
        """One frame of the panels. Inside it, the host draws `scene` or a scene of its own."""
        if self._input:
            self._input.poll()
        self.ui.begin(seconds, muted=bool(self.scene.dialogs.stack))
        self.scene.thumbnails.render_next()
        yield
        self.scene.dialogs.draw(self.ui)
        self.ui.end()

    def close(self) -> None:
        if self._input:
            self._input.close()
        self.scene.close()
        self.ui.backend.close()
