"""The decorators that compile kernels, and where their machine code is kept."""

import enum
import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np

from oe.core import folders

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder(module: str) -> Path:
    """Where the machine code of an imported module's kernels is kept.

    numba notices a change only in a kernel's own file, yet it compiles in the functions and constants of other
    modules. So the folder is named after all of those.
    """
    digest, package_roots = hashlib.sha256(), {"oe", module.partition(".")[0]}
    modules = [module]
    for name in modules:
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
        for key, value in sorted(vars(sys.modules[name]).items()):
            if not key.startswith("__"):
                digest.update("".join(_constants(value)).encode())
                source = value.__name__ if isinstance(value, ModuleType) else _defining_module(value)
                if source.partition(".")[0] in package_roots and source not in modules:
                    modules.append(source)
    return folders.cache() / "kernels" / digest.hexdigest()[:16]


def _defining_module(value: object) -> str:
    """The module of a function that a kernel could call, or nothing."""
    return str(getattr(value, "__module__", "")) if callable(value) and not isinstance(value, type) else ""


def _constants(value: object) -> Iterator[str]:
    """Every number that numba could freeze into a kernel from a global, and the layout of a named tuple."""
    if isinstance(value, int | float | str | np.generic):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield repr(value.tolist())
    elif isinstance(value, tuple | enum.EnumType):
        for item in value:
            yield from _constants(item)
    elif isinstance(value, type) and issubclass(value, tuple):
        yield repr(getattr(value, "_fields", ()))


def kernel(function: Function) -> Function:
    """For a function that only other kernels call. It needs no entry from Python, which saves compiling one."""
    return cast(Function, numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))


def inlined(function: Function) -> Function:
    """For a kernel that returns a tuple of table rows, which numba can do only by inlining the call."""
    return cast(Function, numba.njit(inline="always")(function))


def system(function: Function) -> Function:
    """For a kernel that the schedule calls. It is cached, with all that it calls."""
    config: Any = numba.config
    before, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder(function.__module__))
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)(function))
    finally:
        config.CACHE_DIR = before


def direct(call: partial[Any], *later: object) -> partial[Any]:
    """The same call, without numba's look at the types of its arguments, which takes longer than most kernels.

    `later` are examples of any arguments that are not yet bound.
    """
    dispatcher: Any = call.func
    if len(dispatcher.overloads) != 1:  # Tables and heights are of one type each, so one version serves every call.
        return partial(dispatcher.compile(tuple(map(dispatcher.typeof_pyval, (*call.args, *later)))), *call.args)
    return partial(next(iter(dispatcher.overloads.values())).entry_point, *call.args)
