"""A warm start of the editor in a real window, against an empty ShowBase. It needs a display, such as Xvfb's."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.timing import median_seconds

EMPTY = """
import os
from direct.showbase.ShowBase import ShowBase
ShowBase().taskMgr.step()
os._exit(0)
"""
EDITOR = """
import os, sys
from game import cli
from game.platform import window
draw = window.Window.draw
window.Window.draw, sys.argv = lambda self: os._exit(draw(self) or 0), ["oe", "edit"]
cli.main()
"""


def warm_starts() -> tuple[float, float]:
    """The seconds to the first frame, of an empty ShowBase and of the editor."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # A warm start has its bytecode.
    with tempfile.TemporaryDirectory() as home:
        run = partial(subprocess.run, check=True, capture_output=True, env={**os.environ, "OE_HOME": home})
        empty, editor = median_seconds([partial(run, [sys.executable, "-c", code]) for code in (EMPTY, EDITOR)], 7)
    return empty, editor


if __name__ == "__main__":
    empty, editor = warm_starts()
    print(f"to the first frame: empty {empty:.2f} s, editor {editor:.2f} s, {editor / empty:.1f} times (aim 3)")
