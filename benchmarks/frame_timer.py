"""Times the app's frames with drawing off, which leaves the work that no GPU can speed up.

timer = FrameTimer(player.app)
idle = timer.idle()
print("driving:", timer.frames(120).against(idle))
"""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from game.app.application import App
from oe.core.arrays import Array

STEP = 1 / 60  # seconds


class FrameTimes(NamedTuple):
    """Seconds for each frame."""

    own: Array  # The main thread's CPU time.
    wall: Array  # This adds its waits: for another thread's hold on the GIL, for the disk, or for a core.

    def against(self, idle: "FrameTimes") -> str:
        """A line of figures, each as a multiple of the median idle frame."""
        own, wall = self.own / np.median(idle.own), self.wall / np.median(idle.wall)
        return (
            f"median {np.median(own):4.1f} ({1e3 * np.median(self.own):4.1f} ms)   mean {own.mean():4.1f}   "
            f"1 in 100 {np.percentile(own, 99):4.1f}   slowest {own.max():4.1f}   "
            f"wall: median {np.median(wall):4.1f}   1 in 100 {np.percentile(wall, 99):4.1f}"
        )


def joined(times: Iterable[FrameTimes]) -> FrameTimes:
    return FrameTimes(*map(np.concatenate, zip(*times, strict=True)))


class FrameTimer:
    def __init__(self, app: App) -> None:
        self._app = app

    def play(self, script: Iterable[object]) -> FrameTimes:
        """Run one frame after each step of `script`, which is usually a generator that gives input and yields.

        Frames come at most 60 times a second, so that other threads and processes get the time that they would in play.
        """
        own, wall = [], []
        with patch.object(self._app.window, "draw", lambda: None):
            for _ in script:
                own_start, wall_start = time.thread_time(), time.perf_counter()
                self._app.frame(STEP)
                own.append(time.thread_time() - own_start)
                wall.append(time.perf_counter() - wall_start)
                time.sleep(max(STEP - wall[-1], 0))
        return FrameTimes(np.array(own), np.array(wall))

    def frames(self, count: int, before_each: Callable[[int], object] = lambda _: None) -> FrameTimes:
        return self.play(map(before_each, range(count)))

    def idle(self, count: int = 120) -> FrameTimes:
        """Frames of the editor while its camera circles the creature, and nothing is edited."""
        camera = self._app.editor.bench.camera
        times = self.frames(count, lambda _: camera.orbit(0.2, 0))
        camera.orbit(-0.2 * count, 0)
        return times
