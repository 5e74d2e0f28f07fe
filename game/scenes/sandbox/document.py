"""The player's world as a document: where it is saved, its autosaves, and turning time back."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from game.ecosystem import world_file
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.recipes import Experiment
from game.ecosystem.sandbox import Sandbox
from oe.core import files, folders
from oe.core.errors import InputError
from oe.mods.catalogue import files_in
from oe.search.workers import cores
from oe.sim import Progress

AUTOSAVE_SECONDS, MOST_AUTOSAVES, MOST_UNDOS, MOST_PROCESSES = 120.0, 8, 20, 4
SandboxFactory = Callable[[JobQueue, int, Progress], Sandbox]  # The int is how many processes run Bullet.


def autosaves() -> list[Path]:
    """The autosaved worlds, oldest first."""
    return sorted(files_in(folders.worlds() / "autosaves", world_file.EXTENSION), key=lambda path: path.stat().st_mtime)


def _write_autosave(members: world_file.Members, path: Path) -> None:
    files.make_folder(path.parent)
    world_file.write(members, path)
    with suppress(OSError):
        for old in autosaves()[:-MOST_AUTOSAVES]:
            old.unlink()


class WorldDocument:
    """The open sandbox, with its file and its undo history. Each has its own autosave, so another loses nothing."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self.job_queue, self._notify = JobQueue(1), notify
        self.sandbox: Sandbox | None = None
        self.path: Path | None = None
        self.experiment: Experiment | None = None  # The one that the world was started as, if any.
        self.undos, self.redos = (deque[dict[str, Any]](maxlen=MOST_UNDOS) for _ in range(2))
        self._autosave, self._unsaved, self._age = Path(), False, 0.0
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None

    @property
    def title(self) -> str:
        if self.path or not self.experiment:
            return self.path.stem if self.path else "Sandbox"
        return self.experiment.recipe.title + " control" * self.experiment.is_control

    def make(self, factory: SandboxFactory, progress: Progress) -> Sandbox:
        return factory(self.job_queue, min(cores(), MOST_PROCESSES), progress)

    def adopt(self, sandbox: Sandbox, path: Path | None = None, experiment: Experiment | None = None) -> None:
        self._drop()
        self.experiment = experiment
        folder = folders.worlds() / "autosaves"
        stamp = f"{time.strftime('%Y-%m-%d %H.%M.%S')} seed {sandbox.seed}{world_file.EXTENSION}"
        self._autosave = path if path and path.parent == folder else folder / stamp
        self.sandbox, self.path, self._unsaved = sandbox, path if path != self._autosave else None, False
        self.undos.clear()
        self.redos.clear()
        sandbox.nearby.start()

    def before_change(self) -> None:
        if self.sandbox:
            self._remember(self.sandbox.snapshot())

    def change(self, edit: Callable[[], object]) -> None:
        """Make an edit as one step to undo. If it is refused, the player is told why and the world is as it was."""
        if self.sandbox:
            before = self.sandbox.snapshot()
            try:
                edit()
            except InputError as error:
                self.sandbox.restore(before)
                self._notify(str(error))
            else:
                self._remember(before)

    def undo(self) -> None:
        self._swap(self.undos, self.redos)

    def redo(self) -> None:
        self._swap(self.redos, self.undos)

    def save(self, path: Path) -> None:
        if self.sandbox:
            self._finish_autosave()
            world_file.save(self.sandbox, path)
            self.path = path

    def tick(self, seconds: float, running: bool) -> None:
        self._age, self._unsaved = self._age + seconds, self._unsaved or running
        if self._writing and self._writing.done():
            self._finish_autosave()
        elif self._age > AUTOSAVE_SECONDS and not self._writing:
            self._start_autosave()

    def autosave(self) -> None:
        """Autosave, and wait until it is written."""
        self._finish_autosave()
        self._start_autosave()
        self._finish_autosave()

    def close(self) -> None:
        self._drop()
        self._thread.shutdown()
        self.job_queue.close()

    def _remember(self, snapshot: dict[str, Any]) -> None:
        self.undos.append(snapshot)
        self.redos.clear()
        self._unsaved = True

    def _start_autosave(self) -> None:
        self._age = 0.0
        if self.sandbox and self._unsaved and self.sandbox.registry.species:
            self._unsaved = False
            self._writing = self._thread.submit(_write_autosave, world_file.members_of(self.sandbox), self._autosave)

    def _finish_autosave(self) -> None:
        writing, self._writing = self._writing, None
        try:
            if writing:
                writing.result()
        except InputError as error:
            self._unsaved = True
            self._notify(f"Autosave failed. {error}")

    def _drop(self) -> None:
        self.autosave()
        if self.sandbox:
            self.sandbox.close()

    def _swap(self, source: deque[dict[str, Any]], other: deque[dict[str, Any]]) -> None:
        if self.sandbox and source:
            other.append(self.sandbox.snapshot())
            self.sandbox.restore(source.pop())
            self._unsaved = True
