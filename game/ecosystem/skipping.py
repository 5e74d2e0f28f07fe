"""Skipping ahead by a number of generations, and what became of each species meanwhile."""

from typing import NamedTuple

import numpy as np

from game.ecosystem.components import DEATHS
from game.ecosystem.reports import members_traits, shifts_in_words, trait_statistics
from game.ecosystem.sandbox import Sandbox

MOST_CHANGES = 4  # of traits, for each species


class Outcome(NamedTuple):
    species: int
    before: int | None  # How many were alive, or None if it is new.
    after: int
    changes: list[str]  # since the skip began. A new species is compared with its ancestor then.
    commonest_death: str  # or nothing, if none died


class Skip:
    """A skip is over once the mean generation of the living animals has risen by `generations`, or none is left."""

    def __init__(self, sandbox: Sandbox, generations: int = 0, since: Sandbox | None = None) -> None:
        """`since` is an earlier state of the world to compare with, in place of the present one."""
        self._sandbox, self.generations, start = sandbox, generations, since or sandbox
        self.began, self._first = start.time, self._mean_generation()
        self.gained = 0.0  # The most generations that the mean has been ahead.
        self._kinds, self._deaths = list(start.registry.species), start.records.tallies["deaths"].copy()
        self._counts = [len(members_traits(start, k)) for k in range(len(self._kinds))]
        self._means = [trait_statistics(start, k)[0] for k in range(len(self._kinds))]

    @property
    def died_out(self) -> bool:
        return not (self._sandbox.animals["death"] == 0).any()

    @property
    def is_over(self) -> bool:
        return self.gained >= self.generations or self.died_out

    def step(self) -> None:
        """Advance the world by a second."""
        self._sandbox.advance(1.0)
        self.gained = max(self.gained, self._mean_generation() - self._first)

    def outcomes(self) -> list[Outcome]:
        """One for each species that was alive at any time during the skip."""
        known = len(self._kinds)
        return [self._outcome(k) for k in range(len(self._sandbox.registry.species)) if k >= known or self._counts[k]]

    def _outcome(self, species: int) -> Outcome:
        sandbox, is_new = self._sandbox, species >= len(self._kinds)
        kind = sandbox.registry.species[species]
        ancestor = species  # Of those that there were at the start.
        while ancestor >= len(self._kinds):
            ancestor = sandbox.registry.species[ancestor].parent or 0
        before, had = self._means[ancestor], self._kinds[ancestor].changes
        words = shifts_in_words(sandbox, species, before, MOST_CHANGES)
        changes = [change for change in kind.changes if change not in had] + words
        deaths = sandbox.records.tallies["deaths"][species] - (0 if is_new else self._deaths[species])
        count = len(members_traits(sandbox, species))
        return Outcome(species, None if is_new else self._counts[species], count, changes, DEATHS[deaths.argmax()])

    def _mean_generation(self) -> float:
        generations = self._sandbox.animals["generation"][self._sandbox.animals["death"] == 0]
        return float(np.mean(generations)) if len(generations) else 0.0
