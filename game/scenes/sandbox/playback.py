"""Running a sandbox's ticks in step with the frames."""

import time
from collections.abc import Callable

from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox

LONGEST_FRAME, BUDGET = 0.3, 0.12  # seconds: of play, and of work, in one frame


class Playback:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._pending = sandbox, 0.0
        self.achieved = 1.0  # The pace that it has lately kept up.

    @property
    def share(self) -> float:
        """How far through the last tick the picture is."""
        return self._pending / rates.TICK

    def advance(self, seconds: float, speed: float, tick: Callable[[], None]) -> None:
        """Call `tick` for each that is due. Time slows before a frame waits long."""
        sandbox, seconds, began = self._sandbox, min(seconds, LONGEST_FRAME), time.monotonic()
        self._pending, before = self._pending + seconds * speed, sandbox.time + self._pending
        job_queue = sandbox.registry.job_queue
        while self._pending >= rates.TICK and not job_queue.is_behind(sandbox.time + 1) and sandbox.nearby.is_awake:
            tick()
            self._pending -= rates.TICK
            if time.monotonic() - began > BUDGET:
                break
        self._pending = min(self._pending, rates.TICK)
        achieved = (sandbox.time + self._pending - before) / (seconds or 1)
        self.achieved += (achieved - self.achieved) * min(2 * seconds, 1)
