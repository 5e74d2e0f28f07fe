"""The traits that a census counts and the player sees: each gene, and the figures that follow from them."""

from typing import NamedTuple

import numpy as np

from game.ecosystem.components import CRUISING
from game.ecosystem.evolution.phenotypes import adults_of
from game.ecosystem.genes.coats import LUMA
from game.ecosystem.genes.genome import ANIMAL_GENOME, PLANT_GENOME, Gene
from game.ecosystem.species import SpeciesRegistry, founding_strain
from oe.core.arrays import Array, Table
from oe.core.elements import LAND, WATER


class Trait(NamedTuple):
    key: str  # Its name in JSON and in CSV.
    label: str
    unit: str  # "%" is a share: for a gene, of the founder's.
    more: str  # In words, what a larger value is,
    less: str  # and a smaller.


def _of_gene(gene: Gene) -> Trait:
    return Trait(gene.name.replace(" ", "_"), gene.name.capitalize(), "%", gene.more, gene.less)


FIGURES = (  # of an adult
    Trait("mass_kg", "Mass", "kg", "heavier", "lighter"),
    Trait("reach_m", "Reach", "m", "a higher reach", "a lower reach"),
    Trait("top_speed_m_s", "Top speed", "m/s", "faster", "slower"),
    Trait("swim_speed_m_s", "Swimming speed", "m/s", "a faster swimmer", "a slower swimmer"),
    Trait("walking_power_w", "Cost of walking", "W", "a costlier walk", "a cheaper walk"),
    Trait("coat_lightness", "Coat lightness", "%", "paler", "darker"),
)
GENERATION = Trait("generation", "Generation", "", "", "")
# A saved census has a column for each of these, in this order.
TRAITS = (GENERATION, *FIGURES, *map(_of_gene, ANIMAL_GENOME), *map(_of_gene, PLANT_GENOME))
TRAIT_KEYS = tuple(trait.key for trait in TRAITS)
FIRST_GENE = 1 + len(FIGURES)
FIRST_PLANT_GENE = FIRST_GENE + len(ANIMAL_GENOME)


def animal_traits(registry: SpeciesRegistry, animals: Table) -> Array:
    """A row of TRAITS for each animal, as its genes would make it when grown, whether or not selection is on."""
    values = traits_of_genes(registry, animals["body_type"], animals["genes"])
    values[:, 0] = animals["generation"]
    return values


def traits_of_genes(registry: SpeciesRegistry, body_types: Array, genes: Array) -> Array:
    adults, values = adults_of(registry, body_types, genes), np.zeros((len(genes), len(TRAITS)))
    speeds, powers = adults["adult_speeds"], adults["adult_powers"]
    figures = (
        *(adults["adult_mass"], adults["adult_highest_bite"], speeds.max((1, 2)), speeds[:, WATER].max(1)),
        *(powers[:, LAND, CRUISING], adults["coat"] @ LUMA),
    )
    values[:, 1:FIRST_GENE], values[:, FIRST_GENE:FIRST_PLANT_GENE] = np.transpose(figures), genes
    return values


def founder_traits(registry: SpeciesRegistry, species: int) -> Array:
    """The TRAITS of a released species' founder, with each caste counted by its share of births."""
    kind = registry.species[species]
    if kind.founder.is_rooted:
        return 1.0 * (np.arange(len(TRAITS)) >= FIRST_PLANT_GENE)
    strain = registry.strain_like(founding_strain(species, kind))
    shares = np.array([body_type.blueprint.caste.share for body_type in registry.castes(strain)]) + 1e-9
    traits = traits_of_genes(registry, registry.rows_of(strain), np.tile(kind.genes, (len(shares), 1)))
    return np.asarray(np.average(traits, axis=0, weights=shares))


def plant_traits(plants: Table) -> Array:
    values = np.zeros((len(plants), len(TRAITS)))
    values[:, 0], values[:, FIRST_PLANT_GENE:] = plants["generation"], plants["genes"]
    return values


def traits_shown(registry: SpeciesRegistry, species: int) -> list[int]:
    """The places in TRAITS of those that a species has, besides its generation."""
    kind = registry.species[species]
    if kind.founder.is_rooted:
        return list(range(FIRST_PLANT_GENE, len(TRAITS)))
    return [*range(1, FIRST_GENE), *(FIRST_GENE + np.flatnonzero(kind.working_genes)).tolist()]
