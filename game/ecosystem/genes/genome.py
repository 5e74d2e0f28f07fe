"""The genes of animals and of plants. Each is a positive factor, which is 1 in the founder."""

from typing import Literal, NamedTuple

import numpy as np

from oe.core.arrays import Array

GeneKind = Literal["organ", "shape", "coat", "mind", "plant"]
GENE_RANGE = (0.1, 4.0)


class Gene(NamedTuple):
    name: str
    kind: GeneKind
    spread: float  # The standard deviation of its logarithm in a released group.
    more: str  # In words, what a larger value gives,
    less: str  # and a smaller.
    epithets: tuple[str, ...] = ()  # For the name of a species that has more, and of one that has less.


# A saved world holds genes in this order, so new ones go at the end.
ANIMAL_GENOME = (
    Gene("lungs", "organ", 0.12, "larger lungs", "smaller lungs"),
    Gene("gills", "organ", 0.12, "larger gills", "smaller gills"),
    Gene("heart", "organ", 0.12, "a larger heart", "a smaller heart"),
    Gene("gut", "organ", 0.12, "a larger gut", "a smaller gut"),
    Gene("filters", "organ", 0.12, "larger kidneys", "smaller kidneys"),
    Gene("size", "shape", 0.045, "a larger body", "a smaller body", ("Giant", "Dwarf")),
    Gene("legs", "shape", 0.07, "longer legs", "shorter legs", ("Stilted", "Squat")),
    Gene("front legs", "shape", 0.02, "longer front legs", "shorter front legs"),
    Gene("middle legs", "shape", 0.02, "longer middle legs", "shorter middle legs"),
    Gene("hind legs", "shape", 0.02, "longer hind legs", "shorter hind legs"),
    Gene("neck", "shape", 0.12, "a longer neck", "a shorter neck", ("Long-necked", "Short-necked")),
    Gene("trunk", "shape", 0.04, "a longer trunk", "a shorter trunk", ("Long", "Stubby")),
    Gene("girth", "shape", 0.04, "a stouter trunk", "a slimmer trunk", ("Stout", "Slender")),
    Gene("tail", "shape", 0.1, "a longer tail", "a shorter tail", ("Long-tailed", "Bobtailed")),
    Gene("head", "shape", 0.05, "a larger head", "a smaller head", ("Big-headed", "Small-headed")),
    Gene("jaws", "shape", 0.06, "longer jaws", "shorter jaws", ("Long-jawed", "Snub")),
    Gene("horns", "shape", 0.14, "longer horns", "shorter horns", ("Longhorn", "Shorthorn")),
    Gene("ears", "shape", 0.12, "larger ears", "smaller ears", ("Long-eared", "Short-eared")),
    Gene("fins", "shape", 0.12, "larger fins", "smaller fins", ("Broad-finned", "Small-finned")),
    Gene("wings", "shape", 0.06, "larger wings", "smaller wings", ("Broad-winged", "Short-winged")),
    Gene("muscle", "shape", 0.1, "more muscle", "less muscle", ("Brawny", "Wiry")),
    Gene("fat", "shape", 0.12, "more fat", "less fat", ("Plump", "Lean")),
    Gene("diet", "shape", 0.1, "a gut for meat", "a gut for plants"),
    Gene("fur", "coat", 0.14, "longer fur", "shorter fur", ("Woolly", "Sleek")),
    Gene("lightness", "coat", 0.11, "a paler coat", "a darker coat", ("Pale", "Dusky")),
    Gene("hue", "coat", 0.1, "a new colour", "a new colour", ("Painted", "Tinted")),
    Gene("markings", "coat", 0.14, "bolder markings", "fainter markings", ("Banded", "Plain")),
    Gene("boldness", "mind", 0.1, "a bolder temper", "a warier temper", ("Bold", "Shy")),
    Gene("wading", "mind", 0.12, "a liking for water", "a dislike of water", ("Wading", "Upland")),
    Gene("courtship", "mind", 0.1, "a new courtship", "a new courtship", ("Singing", "Dancing")),
)
PLANT_GENOME = (
    Gene("height", "plant", 0.08, "greater height", "less height"),
    Gene("leaves", "plant", 0.08, "more leaves", "fewer leaves"),
    Gene("thorns", "plant", 0.12, "more thorns", "fewer thorns"),
    Gene("poison", "plant", 0.12, "more poison", "less poison"),
    Gene("fruit", "plant", 0.12, "more fruit", "less fruit"),
    Gene("colour", "plant", 0.1, "paler leaves", "darker leaves"),
)
GENES = tuple(gene.name for gene in ANIMAL_GENOME)
PLANT_GENES = tuple(gene.name for gene in PLANT_GENOME)
SPREADS = np.array([gene.spread for gene in ANIMAL_GENOME])
PLANT_SPREADS = np.array([gene.spread for gene in PLANT_GENOME])
IS_ORGAN = np.array([gene.kind == "organ" for gene in ANIMAL_GENOME])
IS_SHAPE = np.array([gene.kind == "shape" for gene in ANIMAL_GENOME])
# How unlike two animals are is the distance between their genes' logarithms, in spreads. Hidden genes do not count.
KINSHIP_WEIGHTS = np.array([bool(gene.epithets) / gene.spread for gene in ANIMAL_GENOME])
# The places of the genes that kernels and arrays read directly.
LUNGS, GILLS, HEART, GUT, FILTERS = range(ORGAN_GENES := 5)
SIZE, FAT, FUR, BOLDNESS, WADING, COURTSHIP = map(
    GENES.index, ("size", "fat", "fur", "boldness", "wading", "courtship")
)
LIGHTNESS, HUE, MARKINGS = map(GENES.index, ("lightness", "hue", "markings"))
HEIGHT, LEAVES, THORNS, POISON, FRUIT, COLOUR = range(len(PLANT_GENES))


def genes_with(**factors: float) -> Array:
    """An animal's genes: its founder's, but for these. An underscore stands for a space."""
    genes = np.ones(len(GENES))
    for name, factor in factors.items():
        genes[GENES.index(name.replace("_", " "))] = factor
    return genes


def defence(genes: Array) -> Array:
    """How thorny or poisonous a plant is, by that gene. The founder is neither."""
    return np.asarray(np.maximum(genes - 1, 0))
