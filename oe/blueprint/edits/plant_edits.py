"""Edits to plants."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Blossom, Bough, Foliage, Ground, Part, Stem
from oe.blueprint.parts.plants import Sprig, leaf_of
from oe.core.arrays import Array
from oe.geometry.frames import length

GROUND_REACH = 3.0  # A full region's radius on the ground, in plots.
SPACING, MOST_FILLED = 0.16, 60  # between those that fill a region, in their own lengths


def new_plant() -> Blueprint:
    """A plant with nothing but its ground."""
    return Blueprint(name="New plant", parts=(Ground(id=1),))


def fill_region(blueprint: Blueprint, sprig_id: int, start: Array, end: Array) -> Blueprint:
    """Spread a sprig between two points on its parent. On the ground, `start` is the centre and `end` the rim."""
    sprig, layout = blueprint.part(sprig_id), lay_out(blueprint)
    assert isinstance(sprig, Sprig)
    parent, rail = blueprint.part(sprig.parent), layout.rails[sprig.parent]
    spacing = sprig.length * (SPACING if leaf_of(sprig) else 6 * SPACING)
    many = np.clip(length(end - start) / spacing * (1 if isinstance(parent, Stem) else 2), 2, MOST_FILLED)
    if isinstance(parent, Ground):
        return edits.set_values(blueprint, sprig_id, many=many, extent=length(end - start) / GROUND_REACH / parent.plot)
    first, last = (rail.locate(point)[0] for point in (start, end))
    outline = "round" if isinstance(parent, Stem) and isinstance(sprig, Bough) else sprig.outline
    return edits.set_values(
        blueprint, sprig_id, many=many, at=(first + last) / 2, extent=abs(last - first), outline=outline
    )


def dress_bough(blueprint: Blueprint, bough_id: int, dropped: Part) -> Blueprint:
    """Make a branch bear the leaf or the flower that was dropped on it."""
    bough = blueprint.part(bough_id)
    assert isinstance(bough, Bough)
    if isinstance(dropped, Foliage):
        return edits.set_values(blueprint, bough_id, leaf=dropped.leaf, leaves=bough.leaves or 6)
    assert isinstance(dropped, Blossom)
    return edits.set_values(blueprint, bough_id, bloom=dropped.bloom, flowering=bough.flowering or 0.4)


def flowers(plant: Blueprint) -> bool:
    return any(isinstance(part, Blossom) or (isinstance(part, Bough) and part.flowering > 0) for part in plant.parts)
