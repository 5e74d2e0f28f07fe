"""Plants as instanced scenery: scaled to a height of 1, at two levels of detail, with collision hulls."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.botany.growth import PlantGrowth, grow_plants
from oe.botany.measures import extremes
from oe.core.arrays import Array, Table
from oe.geometry.frames import length
from oe.habitat.landscape import FACINGS, WOOD
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.coverings.plant_lod import low_poly_plant
from oe.mesh.coverings.plants import Outline, PlantMeshes
from oe.render.uploads import vertex_table

STOUT, CROWN_CORE = 0.012, 0.7  # A stem this thick for the plant's height is solid. So is this much of a solid crown.
THINNEST_WOOD = 0.002  # A bough that is thinner for the plant's height is no hold.
PAINT_CELLS = 100_000


class DetailLevel(NamedTuple):
    vertices: Table  # `paint` is a linear colour and a sway, and `leaf` a place on a picture and which, or -1.
    triangles: Array


class SceneryModel(NamedTuple):
    levels: list[DetailLevel]  # from afar, and then from near if that differs
    outlines: list[Outline]
    hulls: list[Array]
    wood: Table = np.zeros(0, WOOD)  # What a climber meets in place of the hulls, if it has a trunk.


def plant_model(plant: Blueprint, triangles: tuple[int, int], solid_crown: bool) -> SceneryModel:
    growths, body = [growth for growth in grow_plants(plant) if not growth.buried], grow(plant)[BODIES][0]
    height, paint = float(body["high"][2]), Painter().paint(plant, length(body["high"] - body["low"]), PAINT_CELLS)
    far, near = (
        low_poly_plant(growths, count, cut_out) for count, cut_out in zip(triangles, (False, True), strict=True)
    )
    hulls = [hull / height for hull in _hulls(growths, height, solid_crown)]
    levels = [_level(far, height, paint, False), _level(near, height, paint, True)]
    return SceneryModel(levels, near.outlines, hulls, _wood(growths, height))


@lru_cache(maxsize=32)
def stem_hulls(plant: Blueprint) -> list[Array]:
    """The corners of each of its solid stems, for a height of 1."""
    growths, height = [growth for growth in grow_plants(plant) if not growth.buried], grow(plant)[BODIES]["high"][0, 2]
    return [hull / height for hull in _hulls(growths, height, solid_crown=False)]


def stem_radius(hull: Array) -> float:
    """Of a circle round the foot of a stem's hull, and round the plant's own foot."""
    return float(np.linalg.norm(hull[: len(hull) // 4, :2], axis=1).max())


def _level(greenery: PlantMeshes, height: float, paint: Paint | None, cut_out: bool) -> DetailLevel:
    (wood, leaves, _), count = greenery, len(greenery.wood.vertices)
    every = np.concatenate([wood.vertices, leaves.vertices])
    colours, pictures = every["paint"][:, :3], np.column_stack([every["trim"], every["bones"][:, 1]])
    pictures[: count if cut_out else None] = -1
    if paint:
        cells = ((every["vertex"] - paint.block.low) / paint.block.cell).astype(int)
        cells = cells[:, ::-1].clip(0, np.array(paint.cells.shape[:3]) - 1)
        over = paint.cells[tuple(cells.T)] / 255
        colours = colours * (1 - over[:, 3:]) + over[:, :3]
    paints = np.column_stack([colours**2 * (0.75 + 0.25 * colours), every["mark"][:, 1] / height])
    vertices = vertex_table(vertex=every["vertex"] / height, normal=every["normal"], paint=paints, leaf=pictures)
    return DetailLevel(vertices, np.vstack([wood.triangles, leaves.triangles + count]))


def _hulls(growths: list[PlantGrowth], height: float, solid_crown: bool) -> list[Array]:
    hulls = []
    for growth in growths:
        stems = [tubes for tubes in growth.tubes if tubes.section is not None]
        for stem in stems:
            if stem.girths.max() > STOUT * height:
                assert stem.section is not None
                rings = stem.points[0, :, None] + stem.girths[0, :, None, None] * stem.section
                hulls.append(rings[[0, 6, 14, -4], : -1 : rings.shape[1] // 6].reshape(-1, 3))
        if solid_crown and not stems and (growth.tubes or growth.leaves):
            corners = extremes(growth, FACINGS)
            hulls.append(corners.mean(0) + CROWN_CORE * (corners - corners.mean(0)))
    return hulls


def _wood(growths: list[PlantGrowth], height: float) -> Table:
    """Stout stems and the boughs on them, as round cones."""
    every = [tubes for growth in growths for tubes in growth.tubes]
    pieces = []
    for tubes in every:
        is_stem, girths = tubes.section is not None, tubes.girths / height
        if tubes.section is not None:
            girths = girths * np.linalg.norm(tubes.section, axis=2).mean(1) * (girths.max() > STOUT)
        for points, radii in zip(tubes.points / height, girths, strict=True):
            for k in np.flatnonzero(np.minimum(radii[:-1], radii[1:]) > THINNEST_WOOD):
                pieces.append((points[k : k + 2], radii[k : k + 2], not is_stem))
    wood = np.array(pieces, WOOD)
    return wood if not wood["bough"].all() else wood[:0]
