"""Running Windows programs under Wine."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# No sound, no offers to install Mono and Gecko, and Microsoft's C runtime in place of Wine's.
OVERRIDES = "winealsa.drv,mscoree,mshtml=;ucrtbase=n,b"


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


class Wine:
    def __init__(self, prefix: Path) -> None:
        own = {name: value for name, value in os.environ.items() if not name.startswith(("OE_", "PYTHON", "NUMBA_"))}
        wine = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OVERRIDES}
        self.environment = own | wine | {"LC_ALL": "C.UTF-8"}

    def start(self, *command: object, **variables: str) -> subprocess.Popen[bytes]:
        """Start a program, with its output and errors in one pipe. Python cannot start there without pipes."""
        words = [windows_path(word) if isinstance(word, Path) else str(word) for word in command]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *words], env=self.environment | variables, **pipes)

    def run(self, *command: object, timeout: float = 1800, **variables: str) -> str:
        """Run a program, and return what it printed. If it fails, so does this one."""
        process = self.start(*command, **variables)
        output = process.communicate(timeout=timeout)[0].decode(errors="replace")
        if process.returncode:
            raise SystemExit(f"{output}\nUnder Wine, {' '.join(map(str, command))} gave status {process.returncode}.")
        return output


@contextmanager
def new_windows(prefix: Path) -> Iterator[Wine]:
    """An empty Windows 10 in the folder `prefix`. Whatever still runs in it at the end is stopped."""
    wine = Wine(prefix)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=wine.environment, check=True, stderr=subprocess.DEVNULL)
        yield wine
    finally:
        subprocess.run(["wineserver", "--kill"], env=wine.environment, check=False)
        subprocess.run(["wineserver", "--wait"], env=wine.environment, check=False)
