"""The decorators that compile kernels, and where their machine code is kept."""

import hashlib
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from oe.core import folders

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORT = re.compile(rb"^from ((?:oe|game)\.(?!blueprint|geometry|ecs)[\w.]+) import", re.MULTILINE)
_MODULE = re.compile(rb"^from (game\.life) import (\w+)", re.MULTILINE)


@cache
def cache_folder(module: str) -> Path:
    """numba notices a change in a kernel's own file only, so the folder is named after all that its module imports."""
    modules, digest = [module, "oe.blueprint.sketch"], hashlib.sha256()
    for name in modules:
        source = Path(__file__).parents[2].joinpath(*name.split(".")).with_suffix(".py")
        text = source.read_bytes() if source.exists() else b""
        digest.update(text)
        named = [b".".join(pair) for pair in _MODULE.findall(text)] + _IMPORT.findall(text)
        modules += [found for found in dict.fromkeys(map(bytes.decode, named)) if found not in modules]
    return folders.cache() / "kernels" / digest.hexdigest()[:16]


def kernel(function: Function) -> Function:
    """For a function that only other kernels call. It needs no entry from Python, which saves compiling one."""
    return cast(Function, numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))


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
