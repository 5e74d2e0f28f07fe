"""The one loop in which courses, training, evolution, the report card and gait recording run a simulation."""

from collections.abc import Iterator, Sequence
from typing import Self

from oe.core.world import World
from oe.sim.landscape import LandscapeSimulation
from oe.tasks.autopilot import Autopilot, Course
from oe.tasks.scenarios import Scenario

TICKS_A_SECOND = 30  # How often the autopilot steers.


class Episode:
    """Each creature of a simulation follows a course of its own. `mover`, `pilot` and `vitals` are the first one's."""

    def __init__(
        self, simulation: LandscapeSimulation, courses: Sequence[Course], effort: float = 0.0, steered: bool = True
    ) -> None:
        """Unless it is `steered`, the controls are left to the caller."""
        self.simulation, self.steered = simulation, steered
        movers = simulation.movers.each()
        self.pilots = [Autopilot(mover, course, effort) for mover, course in zip(movers, courses, strict=True)]
        self.mover, self.pilot, self.vitals = movers[0], self.pilots[0], simulation.vitals[0]
        self.steer()

    @classmethod
    def solo(
        cls, body: World, scenario: Scenario, effort: float = 0.0, steered: bool = True, refinement: int = 1
    ) -> Self:
        land, conditions, course = scenario
        return cls(LandscapeSimulation([(body, course.start)], land, conditions, refinement), [course], effort, steered)

    @property
    def time(self) -> float:
        return self.simulation.time

    @property
    def is_down(self) -> bool:
        """Whether the first creature has ever fallen, or has died."""
        return bool(self.mover.status["falls"] or self.vitals["death"])

    def steer(self) -> None:
        if self.steered:
            for pilot in self.pilots:
                pilot.steer()

    def tick(self) -> None:
        self.simulation.advance(1 / TICKS_A_SECOND)
        self.steer()

    def ticks(self, seconds: float, until_down: bool = True) -> Iterator[int]:
        """Run for about this long, and at least one tick. Yields the count of ticks after each."""
        for done in range(max(round(seconds * TICKS_A_SECOND), 1)):
            if until_down and self.is_down:
                return
            self.tick()
            yield done + 1

    def play(self, seconds: float, until_down: bool = True) -> None:
        for _ in self.ticks(seconds, until_down):
            pass

    def coast(self, seconds: float) -> None:
        """Run with the controls as they are, for the nearest whole number of the controllers' ticks, or one."""
        tick = self.simulation.tick
        self.simulation.advance(max(round(seconds / tick), 1) * tick)
