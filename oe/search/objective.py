"""A goal that a game brings for evolution or training, in place of OE's own: in OE's game, a challenge."""

from collections.abc import Callable
from typing import Protocol

from oe.blueprint.blueprint import Blueprint
from oe.control.mover import Mover
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.sim.landscape import LandscapeSimulation
from oe.sim.simulation import BlewUpError
from oe.tasks.autopilot import Autopilot

OBJECTIVE_UNIT = "% of gold"


class Trial(Protocol):
    """One creature's trial, a tick at a time, so that it can also be watched. It is the simulation's first."""

    simulation: LandscapeSimulation
    mover: Mover
    pilot: Autopilot
    ticks: int  # The most that it may last.
    ticks_done: int

    @property
    def has_fallen(self) -> bool: ...

    @property
    def is_over(self) -> bool: ...

    @property
    def score(self) -> float:
        """From 0. More is better."""

    def tick(self) -> None: ...


Watcher = Callable[[Trial], None]


class Objective(Protocol):
    """It is sent to other processes, so it must be small."""

    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def element(self) -> Element: ...

    @property
    def seconds(self) -> float:
        """About how long a trial lasts."""

    def objection(self, blueprint: Blueprint) -> str:
        """Why a body may not enter, or nothing."""

    def trial(self, blueprint: Blueprint, seed: int, refinement: int = 1) -> Trial: ...


def check_entry(objective: Objective, blueprint: Blueprint) -> None:
    if objection := objective.objection(blueprint):
        raise InputError(f"{blueprint.name} cannot enter {objective.title}. {objection}")


def played(trial: Trial, watch: Watcher | None = None) -> float:
    """Run a trial, and return its score. `watch` is called at its start and after each tick, and only reads."""
    try:
        while True:
            if watch:
                watch(trial)
            if trial.is_over:
                return trial.score if 0 <= trial.score < float("inf") else 0.0
            trial.tick()
    except BlewUpError:
        return 0.0
