"""How the sandbox's kernels are compiled."""

from typing import cast

import numba

from oe.core.compiler import Function


def kernel(function: Function) -> Function:
    """As `oe.core.compiler.kernel`, for a function that makes no arrays.

    It counts no references to the tables that it is passed, which would take most of its time.
    """
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))
