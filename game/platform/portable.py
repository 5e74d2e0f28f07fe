"""Kernels that were compiled on another computer, as the Windows zip ships them."""

import os
from contextlib import suppress
from pathlib import Path

from oe.core import files, folders
from oe.core.errors import InputError

NUMBA_SETTINGS = {
    "NUMBA_CPU_NAME": "generic",  # Code for any processor of this family.
    "NUMBA_CACHE_LOCATOR_CLASSES": "game.platform.portable_locator.PortableLocator",
}


def prepare(shipped_cache: Path) -> None:
    """Have this process and its children use the shipped kernels and crater. Call this before numba is imported.

    They are copied into the player's cache, since the folder that they came in may be read-only.
    """
    os.environ.update(NUMBA_SETTINGS)
    with suppress(InputError, OSError):  # Whatever is left out is made again when it is needed.
        for source in filter(Path.is_file, shipped_cache.rglob("*")):
            copy = folders.cache() / source.relative_to(shipped_cache)
            if not copy.exists():
                files.make_folder(copy.parent)
                files.write_atomically(copy, source.read_bytes())
