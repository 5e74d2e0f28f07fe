"""Making a background process give way to the window."""

import ctypes
import os
import sys

NICENESS = 10
BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def lower_priority() -> None:
    """Lower this process's priority. The processes that it starts inherit that."""
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
