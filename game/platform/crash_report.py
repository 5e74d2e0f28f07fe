"""Handles an unexpected error: saves the player's work and writes a log."""

import platform
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.core.errors import InputError


def report(error: BaseException, work: Blueprint | None = None) -> str:
    """Save `work` and a log of the error. Returns the message for the player."""
    stamp, lines = time.strftime("%Y-%m-%d %H.%M.%S"), [f"Something went wrong inside OE ({type(error).__name__})."]
    if work:
        name = f"{files.file_stem(work.name)}, rescued {stamp}"
        path = _write(folders.library, name, creature_file.EXTENSION, creature_file.to_text(work))
        lines.append(f"Your creature is saved as {path}." if path else "Your creature could not be saved anywhere.")
    log = f"Python {platform.python_version()} on {platform.platform()}\n{''.join(traceback.format_exception(error))}"
    path = _write(folders.logs, stamp, ".log", log)
    return "\n".join([*lines, f"The log is {path}." if path else log])


def _write(usual: Callable[[], Path], stem: str, extension: str, text: str) -> Path | None:
    """Write a new file in the usual folder, or in the temporary one if that fails."""
    for folder in (usual, tempfile.gettempdir):
        with suppress(InputError, OSError):
            paths = (files.make_folder(Path(folder())) / f"{stem}{f' {k}' * (k > 1)}{extension}" for k in count(1))
            files.write_atomically(path := next(p for p in paths if not p.exists()), text.encode(errors="replace"))
            return path
    return None
