"""The decorators that compile kernels, and where their machine code is kept."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from oe import folders

USED = ("motion", "habitat", "body")  # the packages whose code or constants kernels take in
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder() -> Path:
    """numba notices a change in a kernel's own file only, so the folder is named after all that kernels use."""
    sources = sorted(path for package in USED for path in (Path(__file__).parents[2] / package).rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return folders.cache() / "kernels" / digest[:16]


def kernel(function: Function) -> Function:
    """For a function that only other kernels call. It needs no entry from Python, which saves compiling one."""
    return cast(Function, numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))


def system(function: Function) -> Function:
    """For a kernel that the schedule calls. It is cached, with all that it calls."""
    config: Any = numba.config
    before, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder())
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)(function))
    finally:
        config.CACHE_DIR = before
