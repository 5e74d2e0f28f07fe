"""Compiles the kernels and generates the crater in a background process, while a new player is still sculpting."""

import contextlib
import subprocess
import sys
from pathlib import Path

from oe.core import folders
from oe.core.priority import lower_priority


class Precompiler:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def begin(self) -> None:
        """Start the process. It is optional: whatever it leaves undone is done later, behind a progress bar."""
        with contextlib.suppress(OSError):
            if not _done_marker().exists():
                command, quiet = [sys.executable, "-m", __name__], subprocess.DEVNULL
                self.process = subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=quiet, stderr=quiet)

    def stop(self) -> None:
        """Kill the process. The kernels that it has compiled stay in the cache."""
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None


def _done_marker() -> Path:
    """The file that marks this installation as compiled."""
    return folders.cache() / "kernels" / f"ready-{Path(__file__).stat().st_mtime_ns}"


def _prepare() -> None:
    from game.crater.crater import load_crater
    from game.ecosystem.warm_up import compile_kernels
    from oe.sim import compile_all

    load_crater()
    compile_all()
    compile_kernels()
    _done_marker().touch()


if __name__ == "__main__":
    lower_priority()
    _prepare()
