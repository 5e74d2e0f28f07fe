"""The record that an animal leaves if it dies while the player is watching it."""

from typing import NamedTuple

import numpy as np

from game.ecosystem import components as c
from game.ecosystem.sandbox import Sandbox
from oe.blueprint.blueprint import MAX_NAME
from oe.core.arrays import Array, Table

ENDS = {  # By cause, where that is not a verb already.
    "poisoned": "was poisoned",
    "killed": "was killed",
    "old age": "died of old age",
    "removed": "was removed",
    "culled": "was culled",
    "burnt": "was burnt",
}


class LifeStory(NamedTuple):
    name: str
    animal: Table  # A copy of its row, as it was last seen.
    died: float
    end: str  # such as "starved" or "was killed by Courser 12"
    young: Array  # Their ids.

    @property
    def sentence(self) -> str:
        age, young = round(float(self.animal["age"])), len(self.young) or "no"
        return f"{self.name} {self.end}, aged {age} day{'s' * (age != 1)}. It had {young} young."


def name_of(sandbox: Sandbox, animal: Table) -> str:
    return f"{sandbox.registry.species[animal['species']].name[: MAX_NAME - 12]} {animal['id']}"


def young_of(sandbox: Sandbox, animal: int) -> Array:
    """The ids of an animal's young, of those that the lineage still has."""
    lineage = sandbox.records.lineage
    rows = np.flatnonzero((lineage["mother"] == animal) | (lineage["father"] == animal))
    return np.asarray(rows + sandbox.records.first_id)


class DeathWatch:
    """It keeps a copy of one animal's row, since a carcass can be gone within a few ticks."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._alive: Table | None = None
        self.story: LifeStory | None = None  # Of the watched animal, once it has died.

    def watch(self, number: int) -> bool:
        """Call this often, with an animal's id or 0. If it has died since the last call, this logs that and is True."""
        sandbox, row = self._sandbox, self._sandbox.row_of(number)
        was_alive, now = self._alive, None if row is None else sandbox.animals[row].copy()
        self._alive = now if now is not None and not now["death"] else None
        if self.story and (self.story.animal["id"] != number or self._alive is not None):
            self.story = None
        if was_alive is None or was_alive["id"] != number or self._alive is not None:
            return False
        if now is None and number < sandbox.records.first_id:
            return False  # The lineage has forgotten it, too.
        last = was_alive if now is None else now
        fate = sandbox.records.lineage[number - sandbox.records.first_id] if now is None else now
        end = ENDS.get(c.DEATHS[fate["death"]], c.DEATHS[fate["death"]])
        killer = sandbox.row_of(int(last["attacker"])) if now is not None and now["death"] == c.KILLED else None
        if killer is not None:
            end += f" by {name_of(sandbox, sandbox.animals[killer])}"
        self.story = LifeStory(name_of(sandbox, last), last, float(fate["died"]), end, young_of(sandbox, number))
        sandbox.records.log(sandbox.time, "death", self.story.sentence, int(last["species"]), last["place"])
        return True

    def forget(self) -> None:
        """Call this when time is turned back or forward, so that no death is logged twice."""
        self._alive = self.story = None
