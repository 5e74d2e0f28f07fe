"""What plants weigh, and how much of the sun they catch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oe.botany.growth import PlantGrowth
from oe.botany.shoots import Tubes
from oe.core.arrays import Array

LEAF_THICKNESS, LEAF_DENSITY = 0.003, 800.0  # against its length, and kg/m3
PETAL_THICKNESS, FLESH_DENSITY = 0.03, 450.0  # A flower, fruit or cap weighs as a shell this thick, against its radius.
EXTINCTION, COLUMNS = 0.6, 24  # Leaves at all angles stop this much light for their area. And across the whole plant.


class PointMasses(NamedTuple):
    """A grown plant part, as many small masses."""

    points: Array
    masses: Array
    volumes: Array
    anchors: Array
    green: Array  # square metres that photosynthesise
    skin: Array  # square metres of all surface


def point_masses(growth: PlantGrowth) -> PointMasses:
    empty = PointMasses(np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros(0, int), np.zeros(0), np.zeros(0))
    return PointMasses(*map(np.concatenate, zip(empty, *_point_masses(growth), strict=True)))


def _point_masses(growth: PlantGrowth) -> Iterator[PointMasses]:
    yield from map(_of_tubes, growth.tubes)
    for leaf, pieces in growth.leaves:
        areas, middles = leaf.area * pieces.sizes**2, pieces.points + pieces.frames[:, :, 1] * pieces.sizes[:, None] / 2
        volumes = (
            areas * LEAF_THICKNESS * np.minimum(pieces.sizes, 2 * leaf.half_width * pieces.sizes + 0.3 * pieces.sizes)
        )
        yield PointMasses(middles, LEAF_DENSITY * volumes, volumes, pieces.anchors, areas, areas)
    for shape, pieces in growth.shapes:
        a, b, c = shape.points[shape.triangles.T]
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 * pieces.sizes**2
        volumes = areas * pieces.sizes * PETAL_THICKNESS * (3 if growth.fungal else 1)
        yield PointMasses(pieces.points, FLESH_DENSITY * volumes, volumes, pieces.anchors, 0 * areas, areas)


def _of_tubes(tubes: Tubes) -> PointMasses:
    lengths = np.linalg.norm(np.diff(tubes.points, axis=1), axis=2)
    girths = (tubes.girths[:, 1:] + tubes.girths[:, :-1]) / 2
    fullness = np.pi
    if (spokes := tubes.section) is not None:
        fullness = np.linalg.norm(np.cross(spokes[1:, 1:], spokes[1:, :-1]), axis=2).sum(1) / 2
    volumes, skin = (fullness * girths**2 * lengths).ravel(), (2 * np.pi * girths * lengths).ravel()
    middles = ((tubes.points[:, 1:] + tubes.points[:, :-1]) / 2).reshape(-1, 3)
    return PointMasses(
        middles, tubes.density * volumes, volumes, tubes.anchors.repeat(lengths.shape[1]), skin * tubes.green / 2, skin
    )


def sunlit_shares(lumps: Sequence[PointMasses]) -> list[Array]:
    """For each point mass, the share of an overhead sun that passes the leaves above it, by Beer's law in columns."""
    points, green = (np.concatenate([getattr(each, key) for each in lumps]) for key in ("points", "green"))
    cell = max(np.ptp(points[:, :2], axis=0).max() / COLUMNS, 1.5 * np.sqrt(green.max()), 1e-9)
    x, y = ((points[:, :2] - points[:, :2].min(0)) / cell).astype(int).T
    order = np.lexsort((-points[:, 2], columns := x * (COLUMNS + 1) + y))
    above = np.cumsum(green[order]) - green[order]
    first = np.flatnonzero(np.diff(columns[order], prepend=-1))
    shares = np.empty(len(points))
    shares[order] = np.exp(-EXTINCTION * (above - above[first].repeat(np.diff(first, append=len(order)))) / cell**2)
    return np.split(shares, np.cumsum([len(each.points) for each in lumps])[:-1])


def extremes(growth: PlantGrowth, facings: Array) -> Array:
    """A grown part's farthest point in each of the directions `facings`."""
    found = [growth.seats]
    for tubes in growth.tubes:
        reach = 0 if tubes.section is None else tubes.girths[..., None, None] * tubes.section[:, ::3]
        found.append((tubes.points[:, :, None] + reach).reshape(-1, 3))
    for _, pieces in growth.leaves:
        found.append(pieces.points + pieces.frames[:, :, 1] * 0.9 * pieces.sizes[:, None])
    for shape, pieces in growth.shapes:
        corners = shape.points[(shape.points @ facings.T).argmax(0)]
        placed = corners @ pieces.frames.transpose(0, 2, 1) * pieces.sizes[:, None, None] + pieces.points[:, None]
        found.append(placed.reshape(-1, 3))
    points = np.vstack(found)
    farthest: Array = points[(facings @ points.T).argmax(1)]
    return farthest
