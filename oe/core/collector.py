"""Keeps Python's cycle collector out of work that makes many short-lived objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A frame of a drag makes thousands of rows and frees as many older ones.

    The collector would take the peak in between for growth, and now and then search the whole heap, which takes many
    frames. Paused, it counts only what is left over.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
