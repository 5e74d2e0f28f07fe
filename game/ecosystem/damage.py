"""The tally of the wounds that creatures give each other in the arena."""

from collections import Counter, defaultdict

from oe.sim import Wound

LEAST_SHOWN = 0.005  # A wound that takes less of the victim's health is not shown.
REMEMBERED = 1.0  # seconds, for show


class Damage:
    def __init__(self, entrants: int) -> None:
        """Each list has a place for each entrant, with what it has dealt by each kind of harm."""
        self.dealt: list[dict[str, float]] = [defaultdict(float) for _ in range(entrants)]  # joules
        self.shares: list[dict[str, float]] = [defaultdict(float) for _ in range(entrants)]  # of its victims' health
        self.hits = [Counter[str]() for _ in range(entrants)]  # how many wounds
        self.recent: list[tuple[float, Wound]] = []  # with their times

    def record(self, time: float, hit: Wound) -> None:
        self.dealt[hit.striker - 1][hit.kind] += hit.joules
        self.shares[hit.striker - 1][hit.kind] += hit.share
        self.hits[hit.striker - 1][hit.kind] += 1
        self.recent = [pair for pair in self.recent if time - pair[0] < REMEMBERED]
        if hit.share > LEAST_SHOWN:
            self.recent.append((time, hit))
