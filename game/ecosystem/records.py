"""A sandbox's history: every animal's parents and fate, and a count of each species now and then."""

from typing import Any

import numpy as np

from game.ecosystem.components import CENSUS, DEATHS, LINEAGE, REMOVED
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Table
from oe.physiology.species import wild_castes

MOST_COUNTS = 600  # Past this, every other count is dropped.


class Records:
    def __init__(self) -> None:
        self._lineage, self._count = np.zeros(0, LINEAGE.dtype), 0
        self.census = np.zeros(0, CENSUS.dtype)

    def __copy__(self) -> "Records":
        twin = Records()
        twin.lineage, twin.census = self.lineage.copy(), self.census
        return twin

    @property
    def lineage(self) -> Table:
        return self._lineage[: self._count]

    @lineage.setter
    def lineage(self, rows: Table) -> None:
        self._lineage, self._count = rows, len(rows)

    def register(self, animals: Table, time: float, mother: int = 0, father: int = 0) -> None:
        """Add new animals to the lineage, and give them their ids."""
        first, self._count = self._count, self._count + len(animals)
        if self._count > len(self._lineage):
            self._lineage = np.concatenate([self._lineage, np.zeros(self._count, LINEAGE.dtype)], dtype=LINEAGE.dtype)
        rows, animals["id"] = self._lineage[first : self._count], np.arange(first, self._count) + 1
        for name in ("species", "strain", "caste", "generation"):
            rows[name] = animals[name]
        rows["born"], rows["mother"], rows["father"] = time, mother, father

    def record_deaths(self, animals: Table, time: float) -> None:
        if len(dead := np.flatnonzero((animals["death"] > 0) & ~animals["death_recorded"])):
            rows, animals["death_recorded"][dead] = animals["id"][dead] - 1, True
            self._lineage["death"][rows], self._lineage["died"][rows] = animals["death"][dead], time

    def take_census(self, time: float, species: int, animals: Table, body_types: Table, plants: Table) -> None:
        rows, alive = np.zeros(species, CENSUS.dtype), animals["death"] == 0
        own, kinds = animals["body_type"][alive], animals["species"][alive]
        top_speeds = body_types["speeds"].max((1, 2), initial=0)
        measures = body_types["mass"][own], top_speeds[own], animals["generation"][alive]
        numbers, plant_numbers = (np.bincount(of, minlength=species) for of in (kinds, plants["species"]))
        sums = [np.bincount(kinds, column, species) for column in (*animals["genes"][alive].T, *measures)]
        sums[-1] = sums[-1] + np.bincount(plants["species"], plants["generation"], species)
        rows["time"], rows["species"], rows["alive"] = time, np.arange(species), numbers + plant_numbers
        rows["traits"] = np.transpose(sums) / np.maximum(rows["alive"], 1)[:, None]
        self.census = np.concatenate([self.census, rows], dtype=CENSUS.dtype)
        if len(self.census) > MOST_COUNTS * species and len(times := np.unique(self.census["time"])) > MOST_COUNTS:
            _, kept = np.unique(np.floor(times / times[-1] * MOST_COUNTS / 2), return_index=True)
            self.census = self.census[np.isin(self.census["time"], times[kept])]

    def deaths(self, species: int | None = None) -> dict[str, int]:
        """How many have died of each cause, of one species or of all."""
        rows = self.lineage if species is None else self.lineage[self.lineage["species"] == species]
        counts = zip(DEATHS, np.bincount(rows["death"], minlength=len(DEATHS)).tolist(), strict=True)
        return {cause: count for cause, count in counts if cause and (count or cause != DEATHS[REMOVED])}


def summary(records: Records, founders: list[Blueprint], plants: Table) -> dict[str, Any]:
    """The figures that `oe sandbox` prints: totals for all animals, and then each species' own."""

    def headcount(alive: int, rows: Table) -> dict[str, int]:
        return {"alive": alive, "max_generation": int(rows["generation"].max(initial=0))}

    def of_animals(rows: Table, species: int | None) -> dict[str, Any]:
        births, alive = int((rows["mother"] > 0).sum()), int((rows["death"] == 0).sum())
        return {"births": births, "deaths": records.deaths(species), **headcount(alive, rows)}

    each = []
    for k, founder in enumerate(founders):
        if founder.is_rooted:
            own = plants[plants["species"] == k]
            each.append({"name": founder.name, "plant": True, **headcount(len(own), own)})
        else:
            own = records.lineage[records.lineage["species"] == k]
            born = own["caste"][own["mother"] > 0]
            by_caste = {body.caste.name: int((born == n).sum()) for n, body in enumerate(wild_castes(founder))}
            each.append({"name": founder.name, "plant": False, **of_animals(own, k), "births_by_caste": by_caste})
    return {**of_animals(records.lineage, None), "plants": len(plants), "species": each}
