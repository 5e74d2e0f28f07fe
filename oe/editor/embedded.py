"""`oe.Editor`: the editor in another Panda3D program's window."""

from collections.abc import Callable
from functools import partial

from direct.showbase.ShowBase import ShowBase
from direct.task import Task
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import ClockObject, CS_zup_right, get_default_coordinate_system

from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.editor.session import EditorSession
from oe.physiology.fit import new_animal
from oe.render.display import GL_VERSION, gl_version
from oe.render.quality import default_quality
from oe.ui.actions import Action
from oe.ui.dialogs import Answer, Question

TASK_NAME = "oe-editor"
TASK_SORT = 45  # After the host's own tasks, and before ShowBase draws the frame at 50.


class Editor:
    """The creature editor, open in a host's own window until the player clicks Done or Cancel.

    It covers the window and takes the mouse and keys. The host's tasks go on running.

        oe.Editor(base, oe.load("horse.creature"), on_done=lambda blueprint: oe.save(blueprint, "horse.creature"))

    Args:
        base: The host's ShowBase. Its window needs OpenGL 3.3.
        blueprint: The creature to edit. By default, a new animal with no limbs.
        on_done: Called with the edited Blueprint when the player clicks Done, once the editor has closed.
            It is a rooted plant only if `blueprint` was one.
        on_cancel: Called with no arguments when the player clicks Cancel, once the editor has closed.

    Raises:
        TypeError: An argument is of the wrong type.
        InputError: There is no window, its OpenGL is too old, Z is not up, or an editor is open already.
    """

    def __init__(
        self,
        base: ShowBase,
        blueprint: Blueprint | None = None,
        *,
        on_done: Callable[[Blueprint], object] | None = None,
        on_cancel: Callable[[], object] | None = None,
    ) -> None:
        _check_types(base, blueprint, on_done=on_done, on_cancel=on_cancel)
        _check_window(base)
        self._base, self._on_done, self._on_cancel = base, on_done, on_cancel
        self._blueprint = self._original = castes.with_active(blueprint or new_animal())
        self._after_frame: Callable[[], None] | None = None
        self._frame_time = ClockObject.get_global_clock().frame_time

        session = EditorSession(
            base, self._original, None, default_quality(base.win), lambda to: session.scene.viewport.set_quality(to)
        )
        self._session: EditorSession | None = session
        cancel = partial(self._ask_to_cancel, session)
        done = partial(self._ask_to_finish, session)
        buttons = (
            Action("Cancel", icons.ICON_FA_XMARK, "Close, and drop the changes", cancel),
            Action("Finish", icons.ICON_FA_CHECK, "Close, and keep the changes", done, lit=lambda: True, label="Done"),
        )
        session.scene.add_actions(buttons)
        session.scene.bars.host_buttons = lambda: ("Cancel", "Finish")
        if not self._original.is_rooted:
            del session.scene.actions["New plant"]
        session.scene.bench.start_background_work()
        session.ui.backend.restore_host_context()
        base.taskMgr.add(partial(self._frame, session), TASK_NAME, sort=TASK_SORT, extraArgs=[])

    @property
    def blueprint(self) -> Blueprint:
        """The creature as it now stands. After Cancel, it is the one that the editor was opened with."""
        return castes.with_active(self._session.scene.bench.history.present) if self._session else self._blueprint

    @property
    def is_open(self) -> bool:
        """False after Done, Cancel or `close`."""
        return self._session is not None

    def close(self) -> None:
        """Close the editor now, calling neither callback. `blueprint` keeps the edits. Closing twice is harmless."""
        if session := self._session:
            self._blueprint, self._session = self.blueprint, None
            self._base.taskMgr.remove(TASK_NAME)
            session.close()

    def _frame(self, session: EditorSession) -> int:
        if not session.scene.output.is_valid():  # The window has been closed.
            self.close()
            return Task.done
        now = ClockObject.get_global_clock().frame_time  # Its `dt` leaves out the time taken to draw a thumbnail.
        seconds, self._frame_time = max(now - self._frame_time, 0.0), now
        try:
            with session.frame(seconds):
                session.scene.frame(seconds)
        except Exception:
            self.close()
            raise
        if self._after_frame:
            self._after_frame()
        return Task.cont

    def _ask_to_finish(self, session: EditorSession) -> None:
        if self.blueprint.is_rooted and not self._original.is_rooted:
            session.ui.notify("An animal is wanted here, and this is a plant.")
        else:
            self._after_frame = self._finish

    def _ask_to_cancel(self, session: EditorSession) -> None:
        def confirm() -> None:
            self._after_frame = self._cancel

        if self.blueprint == self._original:
            confirm()
        else:
            answers = Answer("Keep editing"), Answer("Discard", confirm)
            session.scene.dialogs.show(Question("Discard your changes?", "The creature stays as it was.", *answers))

    def _finish(self) -> None:
        self.close()
        if self._on_done:
            self._on_done(self._blueprint)

    def _cancel(self) -> None:
        self.close()
        self._blueprint = self._original
        if self._on_cancel:
            self._on_cancel()


def _check_types(base: object, blueprint: object, **callbacks: object) -> None:
    if not isinstance(base, ShowBase):
        raise TypeError(f"oe.Editor needs the host's ShowBase first, not {type(base).__name__}.")
    if not isinstance(blueprint, Blueprint | None):
        raise TypeError(f"oe.Editor edits a Blueprint, not {type(blueprint).__name__}. oe.load(path) reads one.")
    for name, callback in callbacks.items():
        if callback is not None and not callable(callback):
            raise TypeError(f"{name} must be a function, not {type(callback).__name__}.")


def _check_window(base: ShowBase) -> None:
    if not base.win:
        raise InputError("The editor needs a window, and this ShowBase has none open.")
    if base.taskMgr.hasTaskNamed(TASK_NAME):
        raise InputError("An editor is open already. Close it before opening another.")
    if get_default_coordinate_system() != CS_zup_right:
        raise InputError("The editor needs Panda3D's default `coordinate-system`, with Z up.")
    if (found := gl_version(base.win.get_gsg())) < GL_VERSION:
        raise InputError(
            f"The editor needs OpenGL 3.3, and the window has {'none' if found[0] < 1 else f'{found[0]}.{found[1]}'}. "
            "Put `load-display pandagl` and `gl-version 3 3` in the host's configuration."
        )
