"""Autosave. Each running editor keeps its unsaved work in a file of its own, and holds a lock on it.

The system drops a lock when its process dies, so an autosave that nobody holds was left by a crash.
"""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files
from oe.core.errors import InputError
from oe.editor.model.worker import Worker
from oe.mods.catalogue import creatures_in

if TYPE_CHECKING:
    from filelock import BaseFileLock

TEXT_TIMEOUT = 1.0  # seconds that an autosave waits for the worker


class Autosave(NamedTuple):
    file: Path
    blueprint: Blueprint
    origin: Path | None  # The file that was being edited.


class Recovery:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / f"{secrets.token_hex(8)}{creature_file.EXTENSION}"
        self._kept: tuple[Blueprint, Path | None] | None = None
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return _lock_of(self._file)

    def keep(self, blueprint: Blueprint, origin: Path | None) -> None:
        """Autosave now."""
        self._finish_writing()
        if self._kept != (blueprint, origin):
            self._kept = blueprint, origin  # First, so that a failing disk is reported once for each change.
            self._write(blueprint, origin, None)

    def keep_soon(self, blueprint: Blueprint, origin: Path | None, worker: Worker) -> None:
        """Autosave on a thread, with text from the worker if that is running. A later call raises any error."""
        if self._writing and not self._writing.done():
            return
        self._finish_writing()
        if self._kept != (blueprint, origin):
            self._kept = blueprint, origin
            text = worker.submit(partial(creature_file.to_text, blueprint)) if worker.process else None
            self._writing = self._thread.submit(self._write, blueprint, origin, text)

    def clear(self) -> None:
        if self._kept:
            with suppress(InputError):
                self._finish_writing()
            self._kept = None
            self._lock.release()
            discard(self._file)

    def close(self) -> None:
        """Release the lock, leaving any autosave to be offered at the next start."""
        self._thread.shutdown()
        self._lock.release()

    def _finish_writing(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def _write(self, blueprint: Blueprint, origin: Path | None, made: Future[str] | None) -> None:
        text = ""
        with suppress(Exception):  # Whatever has become of the worker, the work is kept.
            text = made.result(TEXT_TIMEOUT) if made else ""
        files.make_folder(self._folder)
        if not self._lock.is_locked:
            with suppress(OSError):  # A folder that cannot be locked still takes an autosave.
                self._lock.acquire()
        files.write_atomically(self._file.with_suffix(".origin"), str(origin or "").encode(errors="replace"))
        files.write_atomically(self._file, (text or creature_file.to_text(blueprint)).encode())

    def abandoned(self) -> list[Autosave]:
        """The autosaves that no running editor holds, newest first. Unreadable ones are left alone."""
        found = []
        for path in creatures_in(self._folder):
            with suppress(OSError, InputError), _lock_of(path):  # A held lock raises TimeoutError.
                origin = path.with_suffix(".origin")
                text = files.read_text(origin) if origin.exists() else ""
                autosave = Autosave(path, creature_file.load(path), Path(text) if text else None)
                found.append((path.stat().st_mtime, autosave))
        return [autosave for _, autosave in sorted(found, key=lambda pair: -pair[0])]


def discard(autosave: Path) -> None:
    for path in (autosave, autosave.with_suffix(".origin"), autosave.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()


def _lock_of(autosave: Path) -> "BaseFileLock":
    from filelock import FileLock  # It is slow to load, and most starts have no autosave to look at.

    return FileLock(autosave.with_suffix(".lock"), timeout=0, thread_local=False)
