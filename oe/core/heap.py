"""Keeping glibc's heap small. Elsewhere these do nothing."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one() -> None:
    """glibc gives each thread a heap of its own, and what one frees the others cannot use. That costs 50 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def trim() -> None:
    """Give back what is free."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
