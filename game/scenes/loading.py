"""A progress bar for slow work, which runs on another thread so that the window keeps responding."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Generic, TypeVar

from imgui_bundle import ImVec2, imgui

from oe.core.errors import InputError
from oe.sim import Progress
from oe.ui import theme
from oe.ui.widgets import Ui

T = TypeVar("T")
BAR_WIDTH = 420


class Loading(Generic[T]):
    def __init__(
        self, ui: Ui, title: str, work: Callable[[Progress], T], then: Callable[[T], None], back: Callable[[], None]
    ) -> None:
        """`then` gets the result of `work`. If either raises InputError, its message is shown and `back` is called."""
        self._ui, self._title, self._then, self._back = ui, title, then, back
        self.share, self.doing, self._shown = 0.0, "", 0.0
        self._result: Future[T] = Future()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def frame(self, seconds: float) -> None:
        ui = self._ui
        self._shown += (self.share - self._shown) * min(4 * seconds, 1)
        with ui.card("loading", *ui.screen.middle, (0.5, 0.5), solid=False):
            ui.text(self._title, size=theme.TITLE_SIZE, bold=True)
            imgui.progress_bar(self._shown, ImVec2(BAR_WIDTH, 8), "")
            ui.name_last("progress")
            ui.text(self.doing, theme.QUIET)
        try:
            # Waiting a little, rather than drawing flat out, leaves the interpreter to the work.
            self._then(self._result.result(timeout=0.05))
        except TimeoutError:
            return
        except InputError as error:
            ui.notify(str(error))
            self._back()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self._result.set_result(work(self._report))
        except Exception as error:
            self._result.set_exception(error)

    def _report(self, share: float, doing: str) -> None:
        self.share, self.doing = share, doing
