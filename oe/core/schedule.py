"""Named stages of systems, run in order at a fixed step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import lcm
from typing import NamedTuple


class System(NamedTuple):
    run: Callable[[], object]
    every: int = 1  # Run on one step in this many:
    last: bool = False  # the first of them, or else the last.


class Schedule:
    def __init__(self, stages: Mapping[str, Sequence[System]], steps: int = 0) -> None:
        """`steps` have been run already."""
        self.stages, self.steps = stages, steps
        self._period = lcm(*(system.every for systems in stages.values() for system in systems))
        self._due = [self.due(step, stages) for step in range(self._period)]

    def due(self, step: int, stages: Iterable[str]) -> list[Callable[[], object]]:
        """The systems of some stages that run on a step."""
        systems = [system for stage in stages for system in self.stages[stage]]
        return [system.run for system in systems if (step + system.last) % system.every == 0]

    def run(self, steps: int) -> None:
        for step in range(self.steps, self.steps + steps):
            for system in self._due[step % self._period]:
                system()
            self.steps = step + 1
