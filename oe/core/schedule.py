"""An ordered list of systems, run at a fixed step."""

from collections.abc import Callable, Sequence
from math import lcm
from typing import NamedTuple


class System(NamedTuple):
    run: Callable[[], object]
    every: int = 1  # Run on one step in this many:
    last: bool = False  # the first of them, or else the last.


class Schedule:
    def __init__(self, systems: Sequence[System]) -> None:
        period = lcm(*(system.every for system in systems))
        self._due = [[s.run for s in systems if (step + s.last) % s.every == 0] for step in range(period)]
        self.steps = 0

    def due(self, step: int) -> list[Callable[[], object]]:
        return self._due[step % len(self._due)]

    def run(self, steps: int) -> None:
        for step in range(self.steps, self.steps + steps):
            for system in self._due[step % len(self._due)]:
                system()
        self.steps += steps
