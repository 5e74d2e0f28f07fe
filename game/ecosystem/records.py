"""What a world remembers: every animal's parents and fate, and a count of each species now and then."""

from typing import Any

import numpy as np

from game.ecosystem.components import CENSUS, DEATHS, LINEAGE, REMOVED
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Table
from oe.physiology.species import in_the_wild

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

    def enrol(self, animals: Table, time: float, mother: int = 0, father: int = 0) -> None:
        """This gives them their ids."""
        first, self._count = self._count, self._count + len(animals)
        if self._count > len(self._lineage):
            self._lineage = np.concatenate([self._lineage, np.zeros(self._count, LINEAGE.dtype)], dtype=LINEAGE.dtype)
        rows, animals["id"] = self._lineage[first : self._count], np.arange(first, self._count) + 1
        for name in ("species", "strain", "caste", "generation"):
            rows[name] = animals[name]
        rows["born"], rows["mother"], rows["father"] = time, mother, father

    def mourn(self, animals: Table, time: float) -> None:
        if len(dead := np.flatnonzero((animals["death"] > 0) & ~animals["mourned"])):
            rows, animals["mourned"][dead] = animals["id"][dead] - 1, True
            self._lineage["death"][rows], self._lineage["died"][rows] = animals["death"][dead], time

    def count(self, time: float, species: int, animals: Table, forms: Table, crops: Table) -> None:
        rows, alive = np.zeros(species, CENSUS.dtype), animals["death"] == 0
        own, kinds = animals["form"][alive], animals["species"][alive]
        measures = (forms["mass"][own], forms["speeds"].max((1, 2), initial=0)[own], animals["generation"][alive])
        numbers, plants = (np.bincount(of, minlength=species) for of in (kinds, crops["species"]))
        sums = [np.bincount(kinds, column, species) for column in (*animals["genes"][alive].T, *measures)]
        sums[-1] = sums[-1] + np.bincount(crops["species"], crops["generation"], species)
        rows["time"], rows["species"], rows["alive"] = time, np.arange(species), numbers + plants
        rows["traits"] = np.transpose(sums) / np.maximum(rows["alive"], 1)[:, None]
        self.census = np.concatenate([self.census, rows], dtype=CENSUS.dtype)
        if len(self.census) > MOST_COUNTS * species and len(times := np.unique(self.census["time"])) > MOST_COUNTS:
            _, kept = np.unique(np.floor(times / times[-1] * MOST_COUNTS / 2), return_index=True)
            self.census = self.census[np.isin(self.census["time"], times[kept])]

    def deaths(self, species: int | None = None) -> dict[str, int]:
        """By cause."""
        rows = self.lineage if species is None else self.lineage[self.lineage["species"] == species]
        counts = np.bincount(rows["death"], minlength=len(DEATHS)).tolist()
        return {
            cause: count
            for k, (cause, count) in enumerate(zip(DEATHS, counts, strict=True))
            if k and (count or k != REMOVED)
        }


def summary(records: Records, founders: list[Blueprint], crops: Table) -> dict[str, Any]:
    """The totals are of animals. Each species then has its own."""

    def of_animals(rows: Table, species: int | None) -> dict[str, Any]:
        born, alive = int((rows["mother"] > 0).sum()), int((rows["death"] == 0).sum())
        return {
            "births": born,
            "deaths": records.deaths(species),
            "alive": alive,
            "max_generation": int(rows["generation"].max(initial=0)),
        }

    each = []
    for k, founder in enumerate(founders):
        own, plants = records.lineage[records.lineage["species"] == k], crops["generation"][crops["species"] == k]
        if founder.is_rooted:
            each.append(
                {
                    "name": founder.name,
                    "plant": True,
                    "alive": len(plants),
                    "max_generation": int(plants.max(initial=0)),
                }
            )
        else:
            born = own["caste"][own["mother"] > 0]
            by_caste = {body.caste.name: int((born == n).sum()) for n, body in enumerate(in_the_wild(founder))}
            each.append({"name": founder.name, "plant": False, **of_animals(own, k), "births_by_caste": by_caste})
    return {**of_animals(records.lineage, None), "plants": len(crops), "species": each}
