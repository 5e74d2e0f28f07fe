"""A sandbox's history: the latest animals' parents and fates, each species' totals and counts, and a log."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from game.ecosystem.components import ANIMALS, DEATHS, REMOVED
from game.ecosystem.evolution.traits import TRAITS
from game.ecosystem.species import Count, Seconds
from oe.blueprint.caste import MOST_CASTES
from oe.blueprint.parameters import Record
from oe.core.arrays import Array, Table, joined
from oe.core.world import Column, Component, integer

MOST_COUNTS = 300  # Past this, every other count is dropped.
MOST_REMEMBERED, MOST_EVENTS = 40_000, 500  # Past the first, the older half of the lineage is forgotten.
BINS = 16  # in a histogram
ALWAYS_LISTED = REMOVED  # The causes of death before this are listed even if none has died of them.

LINEAGE = Component(  # The latest animals, in order of birth, from `Records.first_id`.
    "lineage",
    **{name: ANIMALS.columns[name] for name in ("species", "strain", "caste", "generation")},
    **{name: ANIMALS.columns[name] for name in ("mother", "father", "born", "died")},
    death=integer("ALIVE, or its index in DEATHS"),
)
TALLIES = Component(  # One row for each species.
    "tallies",
    births=Column("How many have been born, by caste", shape=(MOST_CASTES,), dtype=np.int64),
    deaths=Column("How many have died of each of DEATHS", shape=(len(DEATHS),), dtype=np.int64),
    max_generation=integer("Of its animals"),
    alive=integer("At the last census"),
    last_seen=Column("The last census at which any were alive", "s"),
    place=Column("Where one of them was then", "m", (2,)),
    means=Column("Of each of TRAITS, then", shape=(len(TRAITS),)),
    deviations=Column("Their standard deviations", shape=(len(TRAITS),)),
    reported=Column("The means as the log last told them", shape=(len(TRAITS),)),
)
CENSUS = Component(  # One row for each species at each count, until it has died out.
    "census",
    time=Column("Of the count", "s"),
    species=integer("Its index among the species"),
    alive=integer("How many there were"),
    traits=Column("Their means, in the order of TRAITS", shape=(len(TRAITS),)),
    deviations=Column("Their standard deviations", shape=(len(TRAITS),), dtype=np.float32),
    ranges=Column("The least and the greatest of each", shape=(len(TRAITS), 2), dtype=np.float32),
    histograms=Column(
        "How many were in each of BINS equal steps between those. All 0 in a count from an older world",
        shape=(len(TRAITS), BINS),
        dtype=np.uint16,
    ),
)
EventKind = Literal["release", "body", "trait", "species", "extinction", "cap", "climate", "tool", "death", "eruption"]
Metres = Annotated[float, Meta(ge=-1e5, le=1e5)]


class Event(Record, frozen=True, kw_only=True):
    time: Seconds
    kind: EventKind
    text: Annotated[str, Meta(max_length=1000)]  # A sentence for the player.
    species: Count | None = None
    place: tuple[Metres, Metres] | None = None


class Records:
    def __init__(self) -> None:
        self._lineage, self._count, self.first_id = np.zeros(0, LINEAGE.dtype), 0, 1
        self.census, self.tallies = np.zeros(0, CENSUS.dtype), np.zeros(0, TALLIES.dtype)
        self.events: tuple[Event, ...] = ()

    def __copy__(self) -> "Records":
        twin = Records()
        twin.lineage, twin.first_id, twin.tallies = self.lineage.copy(), self.first_id, self.tallies.copy()
        twin.census, twin.events = self.census, self.events
        return twin

    @property
    def lineage(self) -> Table:
        return self._lineage[: self._count]

    @lineage.setter
    def lineage(self, rows: Table) -> None:
        self._lineage, self._count = rows, len(rows)

    @property
    def next_id(self) -> int:
        return self.first_id + self._count

    def add_species(self) -> None:
        self.tallies = joined([self.tallies, np.zeros(1, TALLIES.dtype)])

    def log(
        self, time: float, kind: EventKind, text: str, species: int | None = None, place: Array | None = None
    ) -> None:
        spot = None if place is None else (round(float(place[0]), 1), round(float(place[1]), 1))
        event = Event(time=time, kind=kind, text=text, species=species, place=spot)
        self.events = (*self.events, event)[-MOST_EVENTS:]

    def register(self, animals: Table, time: float, mother: int = 0, father: int = 0) -> None:
        """Add new animals to the lineage, and give them their ids."""
        if self._count > MOST_REMEMBERED:
            self.first_id += (forgotten := self._count - MOST_REMEMBERED // 2)
            self.lineage = self.lineage[forgotten:].copy()
        animals["id"] = self.next_id + np.arange(len(animals))
        animals["born"], animals["mother"], animals["father"] = time, mother, father
        first, self._count = self._count, self._count + len(animals)
        if self._count > len(self._lineage):
            self._lineage = joined([self._lineage, np.zeros(self._count, LINEAGE.dtype)])
        for name in ("species", "strain", "caste", "generation", "born", "mother", "father"):
            self._lineage[name][first : self._count] = animals[name]
        np.add.at(self.tallies["births"], (animals["species"], animals["caste"]), int(mother > 0))
        np.maximum.at(self.tallies["max_generation"], animals["species"], animals["generation"])

    def record_deaths(self, animals: Table, time: float) -> None:
        if len(dead := np.flatnonzero((animals["death"] > 0) & ~animals["death_recorded"])):
            animals["death_recorded"][dead], animals["died"][dead] = True, time
            np.add.at(self.tallies["deaths"], (animals["species"][dead], animals["death"][dead]), 1)
            dead = dead[animals["id"][dead] >= self.first_id]
            rows = animals["id"][dead] - self.first_id
            self._lineage["death"][rows], self._lineage["died"][rows] = animals["death"][dead], time

    def count(self, time: float, species: int, traits: Array) -> None:
        """Add one species to the census. `traits` has a row for each that is alive."""
        rows, tally = np.zeros(1, CENSUS.dtype), self.tallies[species]
        rows["time"], rows["species"], rows["alive"], tally["alive"] = time, species, len(traits), len(traits)
        if len(traits):
            low, high = traits.min(0), traits.max(0)
            bins = np.minimum(((traits - low) / (high - low + 1e-30) * BINS).astype(int), BINS - 1)
            counts = np.bincount((bins + BINS * np.arange(len(TRAITS))).ravel(), minlength=len(TRAITS) * BINS)
            rows["ranges"], rows["histograms"] = np.column_stack([low, high]), counts.reshape(-1, BINS)
            rows["traits"] = tally["means"] = traits.mean(0)
            rows["deviations"] = tally["deviations"] = traits.std(0)
            tally["last_seen"] = time
        self.census = joined([self.census, rows])

    def thin_census(self) -> None:
        if len(times := np.unique(self.census["time"])) > MOST_COUNTS:
            _, kept = np.unique(np.floor(times / times[-1] * MOST_COUNTS / 2), return_index=True)
            self.census = self.census[np.isin(self.census["time"], times[kept]) | (self.census["alive"] == 0)]

    def deaths(self, species: int | None = None) -> dict[str, int]:
        """How many have died of each cause, of one species or of all."""
        counts = self.tallies["deaths"].sum(0) if species is None else self.tallies["deaths"][species]
        return {DEATHS[k]: count for k, count in enumerate(counts.tolist()) if k and (count or k < ALWAYS_LISTED)}
