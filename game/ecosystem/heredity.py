"""New rows of animals, plants and gametes: those that are released, and those that are bred."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.body_types import BodyType
from game.ecosystem.components import ANIMALS, GAMETES, PLANTS
from game.ecosystem.evolution.phenotypes import develop_plants
from game.ecosystem.genes import inheritance
from game.ecosystem.genes.expression import working_genes
from game.ecosystem.genes.genome import PLANT_SPREADS, SPREADS
from game.ecosystem.job_queue import MutationJob
from game.ecosystem.rules import Rules
from game.ecosystem.species import SpeciesRegistry
from oe.blueprint import castes
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, ELEMENTS, LAND, WATER
from oe.physiology.species import wild_castes

# Each use of random numbers has a stream of its own.
BIRTH_STREAM, GAMETE_STREAM, RELEASE_STREAM, SEEDLING_STREAM, MUTATION_STREAM = range(1, 6)
ANIMAL_LIFESPANS, PLANT_LIFESPANS = (0.65, 1.35), (0.7, 1.3)  # against the usual
PLANT_LIFE_SCALING, OLDEST_PLANTED = 0.3, 0.7  # A plant's life goes with its height to this power; a share of that.
BROOD_SPREAD, LITTER_SPREAD = 0.3, 2.0  # in the mother's size
SHORE, SHORE_BIAS = 2.0, 0.5  # Within this many metres above the water, this share of new bodies is bred for water.
FULL_HERD = 200  # A larger species has no more new bodies than one of this size, or their trials would never end.
IRRADIATED_BODIES = 0.1  # The share of an irradiated mother's broods that have a new body.
# By method: how far gametes land from the male and how near a female must come, in his size; and the days they keep.
SHEDDINGS = {c.DEPOSITED: (0.0, 0.8, 2.0), c.POLLEN: (2.0, 10.0, 0.5), c.SPORES: (6.0, 2.5, 8.0)}


def founding_castes(body_types: list[BodyType], count: int) -> Array:
    """Castes for a release: the needed ones first, and then always the one that is furthest short of its share."""
    shares = np.array([body_type.blueprint.caste.share for body_type in body_types], float)
    chosen = [k for k, body_type in enumerate(body_types) if body_type.blueprint.caste.needed][:count]
    while len(chosen) < count:
        owed = shares / (shares.sum() or 1) * (len(chosen) + 1) - np.bincount(chosen, minlength=len(body_types))
        chosen.append(int(owed.argmax()))
    return np.array(chosen)


def new_animals(
    registry: SpeciesRegistry, strain: int, caste: Array, stature: float, rng: np.random.Generator
) -> Table:
    """One healthy row of ANIMALS for each of `caste`, with no id, genes or place yet."""
    rows = np.zeros(len(caste), ANIMALS.dtype)
    rows["species"], rows["strain"] = registry.strains[strain].species, strain
    rows["caste"], rows["stature"] = caste, stature
    adults, scale = registry.body_types[registry.body_type_rows(rows)], stature**rates.RATE_SCALING
    for name in ("oxygen", "reserve", "throttle_limit", "condition", "health", "veer_side"):
        rows[name] = 1
    for name in ("size", "stand_height"):
        rows[name] = adults[name] * stature
    rows["sugar"] = adults["sugar_capacity"] * scale
    rows["fat"] = adults["fat_capacity"] * scale * rates.NEWBORN_FAT
    rows["lifespan"] = rates.LIFE_DAYS * rng.uniform(*ANIMAL_LIFESPANS, len(rows))
    rows["phase"] = rng.random(len(rows))
    rows["heading"] = rows["wander_heading"] = rng.uniform(-np.pi, np.pi, len(rows)) * ~adults["planar"]
    rows["action"], rows["chosen_node"] = c.REST, -1
    return rows


def _provide(young: Table, adults: Table, share: float) -> None:
    """Leave the young of a hungry mother only a share of a newborn's stores, its flesh included."""
    young["sugar"] *= share
    young["fat"] *= share
    young["wasted"] = (1 - share) * adults["flesh_capacity"] * young["stature"] ** rates.RATE_SCALING


def _beside(young: Table, mother: Table, spread: float, rng: np.random.Generator) -> Table:
    young["generation"] = max(mother["generation"], mother["sire_generation"]) + 1
    young["place"], young["element"] = mother["place"], LAND if mother["element"] == AIR else mother["element"]
    young["place"][:, :2] += rng.uniform(-spread, spread, (len(young), 2)) * mother["size"]
    return young


def spreads_of(registry: SpeciesRegistry, strain: int) -> Array:
    """How much each of a strain's genes varies. One that has nothing to act on stays as it is."""
    spreads: Array = SPREADS * registry.working_genes(strain)
    return spreads


def new_plants(plant_types: Table, seeds: Array, rules: Rules, rng: np.random.Generator, grown: bool) -> Table:
    """Rows of PLANTS, planted or sprouting. Each of `seeds` is x, y, z, a species, a generation and genes."""
    rows, count = np.zeros(len(seeds), PLANTS.dtype), len(seeds)
    rows["place"], rows["species"], rows["generation"] = seeds[:, :3], seeds[:, 3], seeds[:, 4]
    if grown:
        rows["genes"] = inheritance.varied(seeds[:, 5:], PLANT_SPREADS * rules.variation, rng)
    else:
        rows["genes"] = inheritance.mutated(seeds[:, 5:], PLANT_SPREADS, rules.mutation, rng)
    develop_plants(plant_types, rows, rules.selection)
    usual_lifespans = rates.PLANT_DAYS * rows["height"] ** PLANT_LIFE_SCALING
    rows["lifespan"] = usual_lifespans * rng.uniform(*PLANT_LIFESPANS, count)
    rows["rotation"] = rng.uniform(0, math.tau, count)
    rows["leaves"], rows["grown"] = 1, 1 if grown else rates.SEEDLING
    rows["age"] = rows["lifespan"] * rng.uniform(0, OLDEST_PLANTED, count) * grown
    return rows


class Breeding(NamedTuple):
    """Conception and birth at one tick of a sandbox."""

    registry: SpeciesRegistry
    rules: Rules
    seed: int
    ticks: int

    def draw_mutation(self, mother: Table, altitude: float, herd: int) -> int:
        """Her `mutant_brood` column, as she conceives on ground that is `altitude` metres above the water.

        `herd` is how many of her species are alive.
        """
        rng = np.random.default_rng([self.seed, int(mother["id"]), self.ticks, MUTATION_STREAM])
        chance = max(self.rules.new_bodies * min(FULL_HERD / herd, 1), IRRADIATED_BODIES * mother["irradiated"])
        if rng.random() >= chance * self.rules.selection or len(self.registry.strains) >= self.rules.max_bodies:
            return 0
        return 1 + (WATER if altitude < SHORE and rng.random() < SHORE_BIAS else int(mother["element"]))

    def mutation_job(self, mother: Table) -> MutationJob:
        """The job that breeds her brood's new body, from one caste of her strain."""
        seed = (self.seed, int(mother["id"]), round(mother["due"] / rates.TICK))
        strain, element = self.registry.strains[int(mother["strain"])], ELEMENTS[mother["mutant_brood"] - 1]
        bodies = castes.castes_of(strain.blueprint)
        parent = bodies[int(np.random.default_rng(seed).integers(len(bodies)))]
        return MutationJob(parent, strain.genes, seed, element, self.registry.conditions)

    def brood_of(self, mother: Table, scarce: Sequence[int] = (), design: int | None = None) -> Table:
        """Her young. They have the bodies of one parent's strain, and each has each gene from either parent.

        The first are of the `scarce` castes, as a hive that is short of queens rears more. With a `design`, all are
        of that strain, just as it was drawn.
        """
        registry, body_type = self.registry, self.registry.body_types[mother["body_type"]]
        rng = np.random.default_rng([self.seed, int(mother["id"]), self.ticks, BIRTH_STREAM])
        strain = int(mother["strain"] if rng.random() < 0.5 else mother["sire_strain"])
        if mother["mutant_brood"] and (mutant := self._mutant_strain(mother)) is not None:
            strain = mutant
        strain = strain if design is None else design
        shares = np.array([caste.blueprint.caste.share for caste in registry.castes(strain)], float)
        shares = shares if shares.any() else shares + 1
        drawn_castes = rng.choice(len(shares), body_type["brood"], p=shares / shares.sum())
        drawn_castes[: len(scarce)] = scarce[: len(drawn_castes)]
        young = new_animals(registry, strain, drawn_castes, body_type["newborn"], rng)
        _provide(young, registry.body_types[registry.body_type_rows(young)], float(mother["provision"]))
        genes = inheritance.crossed(mother["genes"], mother["sire_genes"], len(young), rng)
        spreads, irradiated = spreads_of(registry, strain), bool(mother["irradiated"])
        genes = inheritance.mutated(genes, spreads, self.rules.mutation, rng, irradiated)
        young["genes"] = genes if design is None else 1
        return _beside(young, mother, BROOD_SPREAD, rng)

    def litter_of(self, mother: Table, strain: int, count: int) -> Table:
        """Well-fed young of a strain, just as it was drawn, with every caste that it needs."""
        rng, bodies = np.random.default_rng([self.seed, self.ticks, BIRTH_STREAM]), self.registry.castes(strain)
        kinds = founding_castes(bodies, count)
        young = new_animals(self.registry, strain, kinds, float(max(body.row["newborn"][0] for body in bodies)), rng)
        young["genes"] = 1
        return _beside(young, mother, LITTER_SPREAD, rng)

    def gametes_of(self, males: Table) -> Table:
        """One row of GAMETES for each male that is shedding."""
        rows, rng = np.zeros(len(males), GAMETES.dtype), np.random.default_rng([self.seed, self.ticks, GAMETE_STREAM])
        scatter, reach, days = np.array([SHEDDINGS[method] for method in males["shedding"].tolist()]).T
        rows["species"], rows["method"], rows["place"] = males["species"], males["shedding"], males["place"]
        rows["place"][:, :2] += rng.normal(size=(len(males), 2)) * (scatter * males["size"])[:, None]
        rows["reach"], rows["sire"] = reach * males["size"], males["id"]
        rows["expiry"] = self.ticks * rates.TICK + days * self.registry.body_types["day_length"][males["body_type"]]
        for name in ("strain", "generation", "genes"):
            rows[f"sire_{name}"] = males[name]
        return rows

    def _mutant_strain(self, mother: Table) -> int | None:
        """The strain of her brood's new body, or None if breeding failed or changed which sexes there are."""
        registry = self.registry
        old, child = registry.strains[int(mother["strain"])], registry.job_queue.offspring(self.mutation_job(mother))
        if child is None:
            return None
        new = child.blueprint
        species = castes.each_caste(old.blueprint, lambda body: new if body.caste.id == new.caste.id else body)
        if len(wild_castes(species)) != len(registry.castes(old.number)):
            return None
        change = f"{new.caste.name}: {child.changes}" if species.other_castes else child.changes
        mutant = old.changed(blueprint=species, changes=(*old.changes, change))
        mutant = mutant.changed(gait_offsets=(), pending=None, doubts=0, pioneer_genes=())
        if (working_genes(new) > registry.working_genes(old.number)).any():  # It has fins or wings for the first time.
            mutant = mutant.changed(gait_slopes=(), slopes_at=())
        return registry.strain_like(mutant)
