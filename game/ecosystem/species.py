"""The species of a world, the strains that they have split into, and the tables that follow from those."""

import copy
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from game.ecosystem.components import FORMS, MOST_SPECIES, SORTS
from game.ecosystem.forms import form_of, sort_of
from game.ecosystem.job_queue import Errands, as_female, survey_of
from oe.blueprint import castes
from oe.blueprint.behaviour import Node
from oe.blueprint.blueprint import Blueprint, without_identity
from oe.blueprint.caste import MOST_CASTES
from oe.blueprint.parameters import Record
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.habitat.conditions import Conditions
from oe.physiology.species import in_the_wild
from oe.physiology.vitals import living_body
from oe.tasks.locomotion import Reel, Survey

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Species(Record, frozen=True, kw_only=True):
    founder: Blueprint
    aquatic: bool = False  # For a plant: whether it was put in water.


class Strain(Record, frozen=True, kw_only=True):
    """All of a species' castes, as one line has inherited them."""

    number: Count
    species: Count
    blueprint: Blueprint
    changes: tuple[str, ...] = ()  # since its founder, in order


class Form(NamedTuple):
    body: Blueprint
    reel: Reel
    row: Table  # of FORMS
    nodes: tuple[Node, ...]
    look: Blueprint  # The same for two that differ only in their sex.


class Stock:
    def __init__(self, errands: Errands, conditions: Conditions) -> None:
        self.errands, self._conditions = errands, conditions
        self.species: list[Species] = []
        self.strains: dict[int, Strain] = {}
        self.forms: list[Form] = []  # By row of `table`.
        self.table, self.sorts, self.strain_count = np.zeros(0, FORMS.dtype), np.zeros(0, SORTS.dtype), 0
        self.needed = np.zeros((MOST_SPECIES, MOST_CASTES), bool)
        self._made: dict[int, list[Form]] = {}
        self._firsts = np.zeros(0, np.int32)

    def __copy__(self) -> "Stock":
        twin = Stock(self.errands, self._conditions)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items() if name != "errands"})
        return twin

    def add_species(self, species: Species) -> int:
        if species in self.species:
            return self.species.index(species)
        if len(self.species) >= MOST_SPECIES:
            raise InputError(f"A world holds at most {MOST_SPECIES} species.")
        plant = species.founder
        if plant.is_rooted and len(plant.parts) < 2:
            raise InputError("There is nothing to plant yet. Drag a stem out of the ground.")
        sort = sort_of(plant, species.aquatic) if plant.is_rooted else np.zeros(1, SORTS.dtype)
        self.sorts = np.concatenate([self.sorts, sort], dtype=SORTS.dtype)
        for k, body in enumerate([] if plant.is_rooted else in_the_wild(plant)):
            self.needed[len(self.species), k] = body.caste.needed
        self.species.append(species)
        return len(self.species) - 1

    def strain_of(self, species: int, blueprint: Blueprint, changes: tuple[str, ...] = ()) -> int:
        """It is added if it is new."""
        for strain in self.strains.values():
            if strain.species == species and strain.blueprint == blueprint:
                return strain.number
        self.add_strain(Strain(number=self.strain_count, species=species, blueprint=blueprint, changes=changes))
        return self.strain_count - 1

    def add_strain(self, strain: Strain) -> None:
        self._made[strain.number] = self._make(strain)
        self.strains[strain.number], self.strain_count = strain, max(self.strain_count, strain.number + 1)
        self._tabulate()

    def castes(self, strain: int) -> list[Form]:
        return self._made[strain]

    def form_rows(self, animals: Table) -> Array:
        rows: Array = self._firsts[animals["strain"]] + animals["caste"]
        return rows

    def keep_only(self, strains: set[int]) -> None:
        if gone := set(self.strains) - strains:
            for number in gone:
                del self.strains[number], self._made[number]
            self._tabulate()

    def surveys(self, conditions: Conditions) -> list[Survey]:
        return [survey_of(form.body, conditions) for form in self.forms]

    def measure_under(self, conditions: Conditions) -> None:
        changed, self._conditions = self.surveys(conditions) != self.surveys(self._conditions), conditions
        if changed:
            self._made = {number: self._make(strain) for number, strain in self.strains.items()}
            self._tabulate()

    @property
    def conditions(self) -> Conditions:
        """Those that its speeds were measured under."""
        return self._conditions

    def _make(self, strain: Strain) -> list[Form]:
        forms = []
        for body in in_the_wild(castes.with_active(strain.blueprint)):
            reel = self.errands.reel(survey_of(body, self._conditions))
            row, nodes = form_of(body, living_body(body), reel)
            row["species"] = strain.species
            forms.append(Form(body, reel, row, nodes, without_identity(as_female(body))))
        return forms

    def _tabulate(self) -> None:
        self.forms, self._firsts = [], np.zeros(self.strain_count, np.int32)
        for number, forms in sorted(self._made.items()):
            self._firsts[number] = len(self.forms)
            self.forms += forms
        self.table = np.concatenate([np.zeros(0, FORMS.dtype), *(form.row for form in self.forms)], dtype=FORMS.dtype)
