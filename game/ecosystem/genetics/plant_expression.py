"""From a plant's blueprint and its genes to that plant's own blueprint."""

import math

import numpy as np

from game.ecosystem.genetics.genome import COLOUR, FRUIT, HEIGHT, LEAVES, POISON, THORNS
from game.ecosystem.genetics.phenotypes import defence
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Part
from oe.blueprint.parts.foliage import Leaf
from oe.blueprint.parts.plants import Blossom, Bough, Foliage, Stem
from oe.core.arrays import Array

WARNING, MOST_WARNING = (0.5, 0.13, 0.5), 0.85  # The colour that poisonous leaves tend to, and how far they can go.
THORN_COLOUR = "#eee0b8"
THORNS_A_STEM, LONGEST_THORN = 60, 0.3  # The second is in the length of the stem's longest branch, or its own.


def express_plant(plant: Blueprint, genes: Array) -> Blueprint:
    """A plant as its PLANT_GENES make it. Genes that are all 1 give the same plant."""
    if (genes == 1).all():
        return plant
    parts = [_expressed(part, genes) for part in plant.parts]
    if thorniness := float(showing(genes[THORNS])):
        stems, first_id = [part for part in parts if isinstance(part, Stem)], max(part.id for part in parts) + 1
        parts += [_thorns(plant, stem, first_id + k, thorniness) for k, stem in enumerate(stems)]
    return edits.scale(plant.changed(parts=tuple(parts)), float(genes[HEIGHT]))


def showing(genes: Array) -> Array:
    """How plainly thorns or poison show, by that gene: from 0, in the founder, towards 1."""
    return np.asarray(-np.expm1(-1.5 * defence(genes)))


def leaf_colours(colour: Array, genes: Array) -> Array:
    """For each row of genes, the red, green and blue of a leaf that is this colour in the founder."""
    own = (colour * genes[..., COLOUR, None]).clip(0, 1)
    return np.asarray(own + (WARNING - own) * MOST_WARNING * showing(genes[..., POISON, None]))


def _expressed(part: Part, genes: Array) -> Part:
    """The genes for leaves and for fruit go with the area of each."""
    leaf_scale, fruit_scale = math.sqrt(genes[LEAVES]), math.sqrt(genes[FRUIT])
    if isinstance(part, Bough):
        sizes = {"leaf_size": part.leaf_size * leaf_scale, "bloom_size": part.bloom_size * fruit_scale}
        return part.changed(leaf=_recoloured(part.leaf, genes), **sizes)
    if isinstance(part, Foliage):
        return part.changed(leaf=_recoloured(part.leaf, genes), length=part.length * leaf_scale)
    return part.changed(length=part.length * fruit_scale) if isinstance(part, Blossom) else part


def _recoloured(leaf: Leaf, genes: Array) -> Leaf:
    tint, fringe = (
        "#" + (255 * leaf_colours(np.array(rgb(colour)), genes)).round().astype(np.uint8).tobytes().hex()
        for colour in (leaf.tint, leaf.fringe)
    )
    return leaf.changed(tint=tint, fringe=fringe)


def _thorns(plant: Blueprint, stem: Stem, number: int, thorniness: float) -> Bough:
    """Bare, straight twigs all along a stem, which reach out through its leaves."""
    reach = max((part.length for part in plant.children(stem.id) if isinstance(part, Bough)), default=0.0)
    thorns = Bough(id=number, parent=stem.id, at=0.55, extent=0.9, tilt=1.2, droop=0, forks=0, leaves=0)
    return thorns.changed(
        length=reach + LONGEST_THORN * (reach or stem.length) * thorniness,
        many=math.ceil(THORNS_A_STEM * thorniness),
        tint=THORN_COLOUR,
    )
