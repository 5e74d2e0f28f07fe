"""Named stages of systems, run in order at a fixed step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import lcm
from typing import NamedTuple


class System(NamedTuple):
    run: Callable[[], object]
    every: int = 1  # Run on one step in this many:
    last: bool = False  # the first of them, or else the last.


class Schedule:
    def __init__(self, stages: Mapping[str, Sequence[System]], steps: int = 0, substeps: int = 1) -> None:
        """`steps` have been run already. With `substeps`, each is that many of the steps that the systems count."""
        self.stages, self.steps, self.substeps = stages, steps, substeps
        period = lcm(substeps, *(system.every for systems in stages.values() for system in systems))
        self._period = period // substeps
        self._due = [self.due(step, stages) for step in range(self._period)]

    def due(self, step: int, stages: Iterable[str]) -> list[Callable[[], object]]:
        """The systems of some stages that run on a step."""
        systems = [system for stage in stages for system in self.stages[stage]]
        parts = range(step * self.substeps, (step + 1) * self.substeps)
        return [system.run for part in parts for system in systems if (part + system.last) % system.every == 0]

    def run(self, steps: int) -> None:
        for step in range(self.steps, self.steps + steps):
            for system in self._due[step % self._period]:
                system()
            self.steps = step + 1
