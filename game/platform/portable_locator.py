"""Where numba keeps the kernels of an installation that may be moved. numba imports this by name."""

import numba
from numba.core.caching import UserProvidedCacheLocator


class PortableLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """numba's own goes by a source file's path. `oe.core.compiler.cache_folder` already goes by its contents."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return f"portable-{numba.__version__}"
