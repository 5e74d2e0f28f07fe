"""The species of a world, the strains that they have split into, and the tables that follow from them."""

import copy
from typing import Annotated

import numpy as np
from msgspec import Meta

from game.ecosystem.body_types import BodyType, plant_type_row
from game.ecosystem.components import BODY_TYPES, MOST_SPECIES, PLANT_TYPES
from game.ecosystem.genes.expression import express, working_genes
from game.ecosystem.genes.genome import FUR, GENE_RANGE, GENES, IS_SHAPE
from game.ecosystem.job_queue import JobQueue, SlopesJob, StrainJob, profile_job_of
from game.ecosystem.slopes import GAIT_SLOPES, froude_slopes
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
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Genes = tuple[Annotated[float, Meta(ge=GENE_RANGE[0], le=GENE_RANGE[1])], ...]
Slopes = tuple[Annotated[float, Meta(ge=-100, le=100)], ...]
FOUNDERS = (1.0,) * len(GENES)


class Species(Record, frozen=True, kw_only=True):
    """An animal's genes are factors on its strain's blueprint, so a species that has split off keeps its parent's."""

    founder: Blueprint  # It has the species' name.
    aquatic: bool = False  # For a plant: whether it was put in water.
    genes: Genes = FOUNDERS  # The founder's.
    traits: tuple[float, ...] = ()  # The founder's TRAITS.
    parent: Count | None = None  # The species that it split from.
    began: Seconds = 0.0
    # As of the last census at which any were alive: their commonest blueprint, and how that came about.
    commonest: Blueprint | None = None
    changes: tuple[str, ...] = ()
    inherited_changes: Count = 0  # How many of those its founder had already.

    @property
    def name(self) -> str:
        return self.founder.name

    @property
    def working_genes(self) -> Array:
        """Whether each of GENES does anything in its founder, or in its commonest body."""
        return working_genes(self.founder) | working_genes(self.commonest or self.founder)


class Calibration(Record, frozen=True, kw_only=True):
    """Trials that are under way."""

    due: Seconds
    genes: Genes = ()  # Those of the body that is tried. With none, it is the slopes that are measured.


class Strain(Record, frozen=True, kw_only=True):
    """The blueprint that one line of descent has inherited, with all its castes, and where it was last measured."""

    number: Count
    species: Count
    blueprint: Blueprint
    changes: tuple[str, ...] = ()  # since the released founder, in order
    genes: Genes = FOUNDERS  # Its body types are the blueprint with these.
    gait_slopes: Slopes = ()  # GAIT_SLOPES flattened, once measured,
    slopes_at: Genes = ()  # and the genes at which they were.
    gait_offsets: Slopes = ()  # What other trials say of its first caste's speeds and powers: see `offsets_to`.
    pending: Calibration | None = None
    doubts: Count = 0  # How many trials in a row have been set aside as chance.
    pioneer_genes: Genes = ()  # Those of the last body that was tried, if only its pioneers were given that.

    def has_body_of(self, other: "Strain") -> bool:
        return self.genes == other.genes and self.blueprint == other.blueprint

    @property
    def slopes(self) -> Array:
        return np.reshape(self.gait_slopes, GAIT_SLOPES) if self.gait_slopes else froude_slopes()

    @property
    def offsets(self) -> Array:
        return np.reshape(self.gait_offsets, GAIT_SLOPES[1:]) if self.gait_offsets else np.zeros(GAIT_SLOPES[1:])


def measured_part(genes: Array) -> Array:
    """The genes that a body type is made with. The others are 1 there, and are applied to each animal exactly."""
    return np.where(IS_SHAPE | (np.arange(len(GENES)) == FUR), genes, 1.0)


def founding_strain(species: int, kind: Species) -> Strain:
    """A strain for `strain_like`, with the founder's blueprint and genes."""
    genes = tuple(measured_part(np.array(kind.genes)).tolist())
    return Strain(number=0, species=species, blueprint=kind.founder, genes=genes)


class SpeciesRegistry:
    def __init__(self, job_queue: JobQueue, conditions: Conditions) -> None:
        self.job_queue, self._conditions = job_queue, conditions
        self.species: list[Species] = []
        self.strains: dict[int, Strain] = {}
        self.body_types, self.plant_types = np.zeros(0, BODY_TYPES.dtype), np.zeros(0, PLANT_TYPES.dtype)
        # One for each row of `body_types`. Its blueprint is `unexpressed` with the `measured_genes`.
        self.bodies: list[BodyType] = []
        self.unexpressed: list[Blueprint] = []
        self.measured_genes = np.zeros((0, len(GENES)))
        self.strain_count = 0  # Including those that have died out.
        self.needed = np.zeros((0, MOST_CASTES), bool)  # For each species.
        self._castes: dict[int, list[tuple[Blueprint, BodyType]]] = {}
        self._first_rows, self._strain_numbers = np.zeros(0, np.int32), list[int]()
        self._anatomy_slopes: dict[tuple[int, int], Table] = {}  # by strain and caste
        self._working_genes: dict[int, Array] = {}  # by strain

    def __copy__(self) -> "SpeciesRegistry":
        twin = SpeciesRegistry(self.job_queue, self._conditions)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items() if name != "job_queue"})
        return twin

    def released_species(self, founder: Blueprint, aquatic: bool) -> int | None:
        """The species that a release of this blueprint joins: the one that it founded, if there is one."""
        founders = [(kind.founder, kind.aquatic) for kind in self.species]
        return founders.index((founder, aquatic)) if (founder, aquatic) in founders else None

    def add_species(self, species: Species) -> int:
        if len(self.species) >= MOST_SPECIES:
            raise InputError(f"A world holds at most {MOST_SPECIES} species, the extinct included.")
        founder, plant_type, needed = species.founder, np.zeros(1, PLANT_TYPES.dtype), np.zeros(MOST_CASTES, bool)
        if not founder.is_rooted:
            for k, body in enumerate(wild_castes(founder)):
                needed[k] = body.caste.needed
        elif len(founder.parts) < 2:
            raise InputError("There is nothing to plant yet. Drag a stem out of the ground.")
        else:
            plant_type = plant_type_row(founder, species.aquatic)
        self.plant_types, self.needed = joined([self.plant_types, plant_type]), np.vstack([self.needed, needed])
        self.species.append(species)
        return len(self.species) - 1

    def root_of(self, species: int) -> int:
        """The released species from which one has descended."""
        parent = self.species[species].parent
        return species if parent is None else self.root_of(parent)

    def strain_like(self, strain: Strain) -> int:
        """The number of the strain with the same species, blueprint and genes. If there is none, this one is added."""
        for other in self.strains.values():
            if other.species == strain.species and other.has_body_of(strain):
                return other.number
        self.add_strain(strain.changed(number=self.strain_count))
        return self.strain_count - 1

    def add_strain(self, strain: Strain) -> None:
        """Add a strain, or replace the one with its number."""
        alike = [k for k, other in self.strains.items() if other.has_body_of(strain)]
        self._castes[strain.number] = self._castes[alike[0]] if alike else self._measure(strain)
        if strain.number not in alike:
            self._forget_slopes({strain.number})
        self.strains[strain.number], self.strain_count = strain, max(self.strain_count, strain.number + 1)
        self._tabulate()

    def castes(self, strain: int) -> list[BodyType]:
        return [body_type for _, body_type in self._castes[strain]]

    def working_genes(self, strain: int) -> Array:
        """Whether each of GENES does anything in any of a strain's castes."""
        if strain not in self._working_genes:
            self._working_genes[strain] = np.any([working_genes(body) for body, _ in self._castes[strain]], axis=0)
        return self._working_genes[strain]

    def body_type_rows(self, animals: Table) -> Array:
        rows: Array = self._first_rows[animals["strain"]] + animals["caste"]
        return rows

    def rows_of(self, strain: int) -> Array:
        """The rows of `body_types` that are a strain's castes."""
        return np.asarray(self._first_rows[strain] + np.arange(len(self._castes[strain])))

    def strain_at(self, row: int) -> Strain:
        """The strain that a row of `body_types` belongs to."""
        return self.strains[self._strain_numbers[row]]

    def anatomy_slopes(self, row: int) -> Table:
        """Those of a body type. They are measured when they are first needed."""
        strain = self.strain_at(row)
        if (key := (strain.number, row - int(self._first_rows[strain.number]))) not in self._anatomy_slopes:
            self._anatomy_slopes[key] = self.job_queue.anatomy_slopes(self.unexpressed[row], strain.genes)
        return self._anatomy_slopes[key]

    def gait_offsets(self, row: int) -> Array:
        """Those of a body type. They are its strain's, if it shared the trial of that strain's first caste."""
        strain, speeds = self.strain_at(row), self.body_types["speeds"]
        return strain.offsets * np.array_equal(speeds[row], speeds[self._first_rows[strain.number]])

    def job_for(self, strain: Strain, pending: Calibration) -> StrainJob:
        if pending.genes:
            return StrainJob(strain.blueprint, pending.genes, self._conditions)
        afloat = bool(self.castes(strain.number)[0].row["afloat"][0])
        return SlopesJob(strain.blueprint, strain.genes, self._conditions, afloat)

    def keep_only(self, strains: set[int]) -> None:
        """Forget the other strains, which have died out."""
        if gone := set(self.strains) - strains:
            for number in gone:
                del self.strains[number], self._castes[number]
            self._forget_slopes(gone)
            self._tabulate()

    def profile_jobs(self, conditions: Conditions) -> list[ProfileJob]:
        return [profile_job_of(body_type.blueprint, conditions) for body_type in self.bodies]

    def measure_under(self, conditions: Conditions) -> None:
        changed, self._conditions = self.profile_jobs(conditions) != self.profile_jobs(self._conditions), conditions
        if changed:
            self.strains = {number: strain.changed(gait_offsets=()) for number, strain in self.strains.items()}
            self._castes = {number: self._measure(strain) for number, strain in self.strains.items()}
            self._tabulate()

    @property
    def conditions(self) -> Conditions:
        """The gravity and air under which the body types' speeds were measured."""
        return self._conditions

    def _measure(self, strain: Strain) -> list[tuple[Blueprint, BodyType]]:
        bodies, genes = wild_castes(castes.with_active(strain.blueprint)), np.array(strain.genes)
        return [(body, self.job_queue.body_type(express(body, genes), self._conditions)) for body in bodies]

    def _forget_slopes(self, strains: set[int]) -> None:
        self._anatomy_slopes = {key: slopes for key, slopes in self._anatomy_slopes.items() if key[0] not in strains}

    def _tabulate(self) -> None:
        self.bodies, self.unexpressed, self._strain_numbers = [], [], []
        self._first_rows, self._working_genes = np.zeros(self.strain_count, np.int32), {}
        for number, own in sorted(self._castes.items()):
            self._first_rows[number] = len(self.bodies)
            self.unexpressed += [body for body, _ in own]
            self.bodies += [body_type for _, body_type in own]
            self._strain_numbers += [number] * len(own)
        strains = [self.strains[number] for number in self._strain_numbers]
        self.measured_genes = np.reshape([strain.genes for strain in strains], (-1, len(GENES)))
        self.body_types = joined([np.zeros(0, BODY_TYPES.dtype), *(body_type.row for body_type in self.bodies)])
        self.body_types["species"] = [strain.species for strain in strains]
