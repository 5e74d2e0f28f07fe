"""Timing for ratios: the rivals take turns, so that a busy machine slows them alike."""

import statistics
import time
from collections.abc import Callable


def median_seconds(rivals: list[Callable[[], object]], rounds: int) -> list[float]:
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds + 1):
        for rival, taken in zip(rivals, times, strict=True):
            start = time.perf_counter()
            rival()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]
