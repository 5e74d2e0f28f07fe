"""Autosave. Each running editor keeps its unsaved work in a file of its own, and holds a lock on it.

The system drops a lock when its process dies, so an autosave that nobody holds was left by a crash.
"""

import secrets
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files
from oe.core.errors import InputError
from oe.mods.catalogue import creatures_in

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Autosave(NamedTuple):
    file: Path
    blueprint: Blueprint
    origin: Path | None  # The file that was being edited.


class Recovery:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / f"{secrets.token_hex(8)}{creature_file.EXTENSION}"
        self._kept: tuple[Blueprint, Path | None] | None = None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return _lock_of(self._file)

    def keep(self, blueprint: Blueprint, origin: Path | None) -> None:
        if self._kept == (blueprint, origin):
            return
        self._kept = blueprint, origin  # First, so that a failing disk is reported once for each change.
        files.make_folder(self._folder)
        if not self._lock.is_locked:
            with suppress(OSError):  # A folder that cannot be locked still takes an autosave.
                self._lock.acquire()
        files.write_atomically(self._file.with_suffix(".origin"), str(origin or "").encode(errors="replace"))
        creature_file.save(blueprint, self._file)

    def clear(self) -> None:
        if self._kept:
            self._kept = None
            self._lock.release()
            discard(self._file)

    def close(self) -> None:
        """Release the lock, leaving any autosave to be offered at the next start."""
        self._lock.release()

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

    return FileLock(autosave.with_suffix(".lock"), timeout=0)
