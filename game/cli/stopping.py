"""Ctrl+C and SIGTERM, as a flag that long commands look at when they can stop and save.

An exception would not do. It can land in the middle of a save, and Python swallows one that lands in a destructor.
"""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from oe.core.errors import InputError

Result = TypeVar("Result")
Progress = Callable[[float, str], None]
_received: list[int] = []


@contextmanager
def listening() -> Iterator[None]:
    before = {
        number: signal.signal(number, lambda number, _: _received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        _received.clear()
        for number, handler in before.items():
            signal.signal(number, handler)


def requested() -> bool:
    return bool(_received)


def unless_stopped(progress: Progress) -> Progress:
    """For a `warm_up`. Compiling can take minutes, and until it is done there is nothing to save."""

    def report(share: float, doing: str) -> None:
        if requested() and doing.startswith("Compil"):
            raise InputError("Stopped while compiling, before any work was done.")
        progress(share, doing)

    return report


def run_until_stopped(work: Callable[[], Result], stop: Callable[[], None], each: Callable[[], None]) -> Result:
    """Run `work` on a thread. Ten times a second call `each`, and also `stop` once that has been requested."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(work)
        while not wait([running], 0.1).done:
            each()
            if requested():
                stop()
        return running.result()
