"""The species of a world, the strains that they have split into, and the tables that follow from them."""

import copy
from typing import Annotated

import numpy as np
from msgspec import Meta

from game.ecosystem.body_types import BodyType, plant_type_row
from game.ecosystem.components import BODY_TYPES, MOST_SPECIES, PLANT_TYPES
from game.ecosystem.job_queue import JobQueue, profile_job_of
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.caste import MOST_CASTES
from oe.blueprint.parameters import Record
from oe.core.arrays import Array, Table, joined
from oe.core.errors import InputError
from oe.habitat.conditions import Conditions
from oe.physiology.species import wild_castes
from oe.tasks.locomotion import ProfileJob

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Species(Record, frozen=True, kw_only=True):
    founder: Blueprint
    aquatic: bool = False  # For a plant: whether it was put in water.


class Strain(Record, frozen=True, kw_only=True):
    """The blueprint that one line of descent has inherited, with all its castes."""

    number: Count
    species: Count
    blueprint: Blueprint
    changes: tuple[str, ...] = ()  # since its founder, in order


class SpeciesRegistry:
    def __init__(self, job_queue: JobQueue, conditions: Conditions) -> None:
        self.job_queue, self._conditions = job_queue, conditions
        self.species: list[Species] = []
        self.strains: dict[int, Strain] = {}
        self.bodies: list[BodyType] = []  # One for each row of `body_types`.
        self.body_types, self.plant_types = np.zeros(0, BODY_TYPES.dtype), np.zeros(0, PLANT_TYPES.dtype)
        self.strain_count = 0  # Including those that have died out.
        self.needed = np.zeros((MOST_SPECIES, MOST_CASTES), bool)
        self._castes: dict[int, list[BodyType]] = {}
        self._first_rows = np.zeros(0, np.int32)

    def __copy__(self) -> "SpeciesRegistry":
        twin = SpeciesRegistry(self.job_queue, self._conditions)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items() if name != "job_queue"})
        return twin

    def add_species(self, species: Species) -> int:
        if species in self.species:
            return self.species.index(species)
        if len(self.species) >= MOST_SPECIES:
            raise InputError(f"A world holds at most {MOST_SPECIES} species.")
        founder, plant_type = species.founder, np.zeros(1, PLANT_TYPES.dtype)
        if not founder.is_rooted:
            for k, body in enumerate(wild_castes(founder)):
                self.needed[len(self.species), k] = body.caste.needed
        elif len(founder.parts) < 2:
            raise InputError("There is nothing to plant yet. Drag a stem out of the ground.")
        else:
            plant_type = plant_type_row(founder, species.aquatic)
        self.plant_types = joined([self.plant_types, plant_type])
        self.species.append(species)
        return len(self.species) - 1

    def strain_of(self, species: int, blueprint: Blueprint, changes: tuple[str, ...] = ()) -> int:
        """The number of the strain that has a blueprint. The strain is added if it is new."""
        for strain in self.strains.values():
            if strain.species == species and strain.blueprint == blueprint:
                return strain.number
        self.add_strain(Strain(number=self.strain_count, species=species, blueprint=blueprint, changes=changes))
        return self.strain_count - 1

    def add_strain(self, strain: Strain) -> None:
        self._castes[strain.number] = self._measure(strain)
        self.strains[strain.number], self.strain_count = strain, max(self.strain_count, strain.number + 1)
        self._tabulate()

    def castes(self, strain: int) -> list[BodyType]:
        return self._castes[strain]

    def body_type_rows(self, animals: Table) -> Array:
        rows: Array = self._first_rows[animals["strain"]] + animals["caste"]
        return rows

    def keep_only(self, strains: set[int]) -> None:
        """Forget the other strains, which have died out."""
        if gone := set(self.strains) - strains:
            for number in gone:
                del self.strains[number], self._castes[number]
            self._tabulate()

    def profile_jobs(self, conditions: Conditions) -> list[ProfileJob]:
        return [profile_job_of(body_type.blueprint, conditions) for body_type in self.bodies]

    def measure_under(self, conditions: Conditions) -> None:
        changed, self._conditions = self.profile_jobs(conditions) != self.profile_jobs(self._conditions), conditions
        if changed:
            self._castes = {number: self._measure(strain) for number, strain in self.strains.items()}
            self._tabulate()

    @property
    def conditions(self) -> Conditions:
        """The gravity and air under which the body types' speeds were measured."""
        return self._conditions

    def _measure(self, strain: Strain) -> list[BodyType]:
        bodies = wild_castes(castes.with_active(strain.blueprint))
        return [self.job_queue.body_type(body, self._conditions).of_species(strain.species) for body in bodies]

    def _tabulate(self) -> None:
        self.bodies, self._first_rows = [], np.zeros(self.strain_count, np.int32)
        for number, body_types in sorted(self._castes.items()):
            self._first_rows[number] = len(self.bodies)
            self.bodies += body_types
        self.body_types = joined([np.zeros(0, BODY_TYPES.dtype), *(body_type.row for body_type in self.bodies)])
