"""From a plant's blueprint and its genes to that plant's own blueprint."""

import math

import numpy as np

from game.ecosystem.genes.genome import COLOUR, FRUIT, HEIGHT, LEAVES, POISON, THORNS, defence
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Part
from oe.blueprint.parts.foliage import Leaf
from oe.blueprint.parts.plants import Blossom, Bough, Foliage, Stem
from oe.core.arrays import Array

WARNING = (0.48, 0.17, 0.46)  # The colour that the leaves of a poisonous plant turn.
THORN_COLOUR = "#eee0b8"
THORN = Leaf(
    outline=((0.07, 0.0), (0.0, 1.0), (-0.07, 0.0)), tint=THORN_COLOUR, fringe=THORN_COLOUR, fold=1.0, arch=0.0
)
THORNS_A_STEM, LONGEST_THORN = 50, 0.2  # The second is in the length of its branch, or half that of its stem.


def express_plant(plant: Blueprint, genes: Array) -> Blueprint:
    """A plant as its PLANT_GENES make it. Genes that are all 1 give the same plant."""
    if (genes == 1).all():
        return plant
    parts = [_expressed(part, genes) for part in plant.parts]
    if thorniness := float(showing(genes[THORNS])):
        bearers = [part for part in plant.parts if isinstance(part, Stem) or (isinstance(part, Bough) and part.forks)]
        first_id = max(part.id for part in parts) + 1
        parts += [_thorns(bearer, first_id + k, thorniness) for k, bearer in enumerate(bearers)]
    return edits.scale(plant.changed(parts=tuple(parts)), float(genes[HEIGHT]))


def showing(genes: Array) -> Array:
    """How plainly thorns or poison show, by that gene: from 0, in the founder, towards 1."""
    return np.asarray(-np.expm1(-1.5 * defence(genes)))


def _expressed(part: Part, genes: Array) -> Part:
    """The gene for leaves goes with their area, and that for fruit with its width."""
    leaf_scale, fruit_scale = math.sqrt(genes[LEAVES]), float(genes[FRUIT])
    if isinstance(part, Bough):
        sizes = {"leaf_size": part.leaf_size * leaf_scale, "bloom_size": part.bloom_size * fruit_scale}
        return part.changed(leaf=_recoloured(part.leaf, genes), **sizes)
    if isinstance(part, Foliage):
        return part.changed(leaf=_recoloured(part.leaf, genes), length=part.length * leaf_scale)
    return part.changed(length=part.length * fruit_scale) if isinstance(part, Blossom) else part


def _recoloured(leaf: Leaf, genes: Array) -> Leaf:
    """Poison shows first at the tips."""
    colours = (np.array([rgb(leaf.tint), rgb(leaf.fringe)]) * genes[COLOUR]).clip(0, 1)
    poison = float(showing(genes[POISON]))
    colours += (WARNING - colours) * [[poison**2], [min(2 * poison, 1)]]
    tint, fringe = ("#" + (255 * colour).round().astype(np.uint8).tobytes().hex() for colour in colours)
    return leaf.changed(tint=tint, fringe=fringe)


def _thorns(bearer: Stem | Bough, number: int, thorniness: float) -> Part:
    """Thorns are hard, narrow leaves: all along a stem, or on thin twigs of their own among a branch's."""
    length = LONGEST_THORN * bearer.length * thorniness
    if isinstance(bearer, Bough):
        twigs = bearer.changed(id=number, marks=(), leaf=THORN, leaf_size=length, leaves=2, flowering=0)
        return twigs.changed(
            many=math.ceil(bearer.many * thorniness), thickness=0.7 * bearer.thickness, forks=min(bearer.forks, 2)
        )
    thorns = Foliage(id=number, parent=bearer.id, at=0.5, extent=0.9, tilt=1.5, leaf=THORN)
    return thorns.changed(length=length / 2, many=THORNS_A_STEM)
