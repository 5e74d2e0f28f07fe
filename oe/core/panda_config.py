"""Panda3D does not find a project's `config.prc` by itself."""

from functools import cache

from panda3d.core import Filename, load_prc_file
from threadpoolctl import threadpool_limits

from oe.core import folders


@cache
def configure() -> None:
    """Load `config.prc`, once. Only OE's own programs call this, since it changes the whole process."""
    load_prc_file(Filename.from_os_specific(str(folders.shipped("config.prc"))))
    threadpool_limits(1, "blas")  # OE's products are small, and idle threads would spin against the renderer's.
