"""When an entrant in a fight is beaten."""

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from oe.core.arrays import Array, Table

KILLED, YIELDED, DOWN, FLED = "was killed", "yielded", "could not get up", "fled"
HURT, OUTMATCHED = (
    1 / 3,
    1.5,
)  # It yields once it has lost this much health, and this many times what its best rival has.
COUNT = 10.0  # seconds on the ground
BOUNDS = 4.0  # It has fled once it is this many of the ring's radii from the middle, unless it is in pursuit.


class Referee:
    def __init__(self, entrants: int, middle: Array, radius: float) -> None:
        self.verdicts: dict[int, str] = {}  # By entrant: KILLED, YIELDED, DOWN or FLED.
        self._middle, self._bounds, self._down_time = middle, BOUNDS * radius, np.zeros(entrants)

    def has_left(self, entrant: int) -> bool:
        """Whether it is beaten, and alive."""
        return self.verdicts.get(entrant, KILLED) != KILLED

    def judge(self, animals: Table, fallen: Array, held: set[int]) -> None:
        """For one of the sandbox's ticks. The beaten are marked as REMOVED, so that the others leave them alone."""
        self._down_time = (self._down_time + rates.TICK) * fallen
        for k in np.flatnonzero(animals["death"]).tolist():
            self.verdicts.setdefault(k, KILLED)
        for k in np.argsort(animals["health"]).tolist():
            rivals = [other for other in range(len(animals)) if other != k and other not in self.verdicts]
            if k in self.verdicts or not rivals or animals["id"][k] in held:
                continue
            if verdict := self._verdict(animals[k], float(self._down_time[k]), animals["health"][rivals].max()):
                self.verdicts[k], animals["death"][k] = verdict, c.REMOVED

    def _verdict(self, animal: Table, down_time: float, best_health: float) -> str:
        if down_time > COUNT:
            return DOWN
        if np.linalg.norm((animal["place"] - self._middle)[:2]) > self._bounds and animal["action"] != c.BITE:
            return FLED
        is_outmatched = 1 - animal["health"] > max(HURT, OUTMATCHED * (1 - best_health))
        return YIELDED if is_outmatched and not (down_time or animal["driven"]) else ""
