"""Drawing genes: for a released group, and for the young of two parents or of one."""

import numpy as np

from game.ecosystem.genes.genome import GENE_RANGE
from oe.core.arrays import Array

MUTATION_STEP = 0.4  # The standard deviation of a mutation's logarithm, in the gene's spread.
IRRADIATED_STEP = 3.0  # The same, for the young of one that has been irradiated.


def varied(genes: Array, deviations: Array, rng: np.random.Generator) -> Array:
    """Genes times random factors whose mean is 1, so that chance alone has no trend."""
    factors = np.exp(rng.normal(size=genes.shape) * deviations - deviations**2 / 2)
    return np.asarray((genes * factors).clip(*GENE_RANGE))


def mutated(genes: Array, spreads: Array, chance: float, rng: np.random.Generator, irradiated: bool = False) -> Array:
    """Rows of genes, each of which has changed with this chance. A gene whose spread is 0 never does."""
    steps = IRRADIATED_STEP if irradiated else MUTATION_STEP * (rng.random(genes.shape) < chance)
    return varied(genes, spreads * steps, rng)


def crossed(mother: Array, father: Array, count: int, rng: np.random.Generator) -> Array:
    """A row of genes for each of the young, with each gene from either parent."""
    return np.where(rng.random((count, len(mother))) < 0.5, mother, father)
