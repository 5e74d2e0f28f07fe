"""Noticing that a species has become two groups that no longer interbreed, and making one of them a new species."""

from collections.abc import Callable

import numpy as np

from game.ecosystem.genes.genome import ANIMAL_GENOME, KINSHIP_WEIGHTS
from game.ecosystem.species import SpeciesRegistry
from oe.blueprint.blueprint import MAX_NAME
from oe.core.arrays import Array

FEWEST, MOST_COMPARED = 12, 400  # in each group, and in all
LEAKIEST = 0.02  # Two groups are species once under this share of the pairs between them could breed.
ROUNDS = 6  # of k-means


def find_split(genes: Array, founder: Array, barrier: float) -> Callable[[Array], Array] | None:
    """If the rows of genes are two species, a function that says which rows belong to the one less like the founder."""
    points = _points(genes[:: len(genes) // MOST_COMPARED + 1])
    if len(points) < 2 * FEWEST:
        return None
    centred = points - points.mean(0)
    beyond = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    for _ in range(ROUNDS):
        if beyond.all() or not beyond.any():
            return None
        middles = np.array([points[~beyond].mean(0), points[beyond].mean(0)])
        beyond = _nearest(points, middles) == 1
    if min(beyond.sum(), (~beyond).sum()) < FEWEST:
        return None
    if (np.linalg.norm(points[beyond, None] - points[~beyond], axis=2) < barrier).mean() >= LEAKIEST:
        return None
    old = _nearest(_points(founder[None]), middles)[0]
    return lambda rows: _nearest(_points(rows), middles) != old


def name_for(registry: SpeciesRegistry, parent: int, genes: Array, others: Array) -> str:
    """A name that no species has, from the gene in which a new one differs most from the rest of its parent."""
    family = registry.species[registry.root_of(parent)].founder.name
    family = (family[0].lower() + family[1:])[: MAX_NAME - 24]
    differences, taken = _points(genes) - _points(others), {kind.name for kind in registry.species}
    ranked = [k for k in np.argsort(-np.abs(differences)).tolist() if differences[k]]
    names = [f"{ANIMAL_GENOME[k].epithets[int(differences[k] < 0)]} {family}" for k in ranked]
    return next((name for name in names if name not in taken), f"{names[0]} {len(registry.species)}")


def _points(genes: Array) -> Array:
    """Genes in the space where distance decides who can breed."""
    points: Array = np.log(genes) * KINSHIP_WEIGHTS
    return points


def _nearest(points: Array, middles: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - middles, axis=2).argmin(1))
