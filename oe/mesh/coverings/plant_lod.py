"""Low-detail plants, for scenery. Fewer leaves are drawn, each larger, so that the crown stays as full."""

from collections.abc import Iterator, Sequence

import numpy as np

from oe.blueprint.parts.foliage import Leaf
from oe.botany.growth import PlantGrowth
from oe.botany.shapes import PlantShape, ball
from oe.botany.shoots import Instances, Tubes
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.plants import MOST_OUTLINES, Crown, Outline, PlantMeshes, leaf_mesh, shape_mesh, tube_mesh

SHARES = (0.3, 0.5, 0.3)  # of the triangles: for wood, leaves, and flowers or caps
ROUNDEST = 0.5  # A leaf is widened up to this half width, before it is lengthened.


def low_poly_plant(growths: Sequence[PlantGrowth], triangles: int, cut_out: bool) -> PlantMeshes:
    """Leaves that are not `cut_out` are plain diamonds, which need no picture.

    A vertex's `lift` is its offset from the middle of its leaf, or from the stalk of its flower.
    """
    tubes = [tubes for growth in growths for tubes in growth.tubes if len(tubes.points)]
    leaves = [pair for growth in growths for pair in growth.leaves if len(pair[1].sizes)]
    shapes = [pair for growth in growths for pair in growth.shapes]
    wanted = np.array(SHARES) * (bool(tubes), bool(leaves), bool(shapes))
    for_wood, for_leaves, for_shapes = (triangles * wanted / (wanted.sum() or 1)).tolist()
    outlines = list(dict.fromkeys(leaf.outline for leaf, _ in leaves))
    areas = [leaf.area * (pieces.sizes**2).sum() for leaf, pieces in leaves]
    foliage = [
        _leaves(leaf, pieces, for_leaves * area / sum(areas), outlines if cut_out else None)
        for (leaf, pieces), area in zip(leaves, areas, strict=True)
    ]
    solids = [*_wood(tubes, for_wood, cut_out), *(_shapes(*pair, for_shapes / len(shapes)) for pair in shapes)]
    return PlantMeshes(joined(solids), joined(foliage), outlines[:MOST_OUTLINES])


def _wood(all_tubes: list[Tubes], triangles: float, fine: bool) -> Iterator[Mesh]:
    """Meshes of the largest stems and twigs, within a budget of triangles."""
    if not all_tubes:
        return
    shapes = []
    for tubes in all_tubes:
        rings, stem = tubes.girths.shape[1], tubes.section is not None
        rows = np.linspace(0, rings - 1, min(rings, ((3, 5), (4, 15))[stem][fine])).round().astype(int)
        shapes.append((rows, ((3, 4), (4, 12))[stem][fine]))
    shows = np.concatenate([t.girths.mean(1) * np.linalg.norm(np.ptp(t.points, axis=1), axis=1) for t in all_tubes])
    counts = [len(tubes.points) for tubes in all_tubes]
    costs, order = np.repeat([2 * (len(rows) - 1) * sides for rows, sides in shapes], counts), np.argsort(-shows)
    kept = np.isin(np.arange(len(shows)), order[np.cumsum(costs[order]) - costs[order] < triangles])
    for tubes, (rows, sides), own in zip(all_tubes, shapes, np.split(kept, np.cumsum(counts)[:-1]), strict=True):
        if own.any():
            section = None if tubes.section is None else tubes.section[rows, :: tubes.section.shape[1] // sides]
            points, girths, sways = (column[own][:, rows] for column in tubes[:3])
            yield tube_mesh(tubes._replace(points=points, girths=girths, sways=sways, section=section), sides)


def _subset(pieces: Instances, count: float) -> Instances:
    return pieces.only(np.argsort(np.arange(len(pieces.sizes)) * 0.618034 % 1)[: max(int(count), 1)])


def _leaves(leaf: Leaf, pieces: Instances, triangles: float, outlines: list[Outline] | None) -> Mesh:
    rows = 3 if outlines is None else 5 if 16 * len(pieces.sizes) < 2 * triangles else 2
    some = _subset(pieces, triangles / (2 if outlines is None else 4 * (rows - 1)))
    fuller = (len(pieces.sizes) / len(some.sizes)) ** 0.85
    wider = min(fuller**0.8, max(ROUNDEST / leaf.half_width, 1))
    some = some._replace(frames=some.frames * (wider, 1, 1), sizes=some.sizes * (fuller / wider) ** 0.5)
    growth = (some.sizes - pieces.sizes.mean()).clip(0)
    recentred = some._replace(points=some.points - some.frames[:, :, 1] * growth[:, None] / 2)
    mesh = leaf_mesh(leaf, recentred, rows, Crown.of(pieces))
    points = mesh.vertices["vertex"].reshape(len(some.sizes), -1, 3)
    mesh.vertices["lift"] = (points - points.mean(1, keepdims=True)).reshape(-1, 3)
    if outlines is not None:
        mesh.vertices["bones"][:, 1] = outlines.index(leaf.outline) % MOST_OUTLINES
        return mesh
    corners = mesh.vertices.reshape(-1, 9)[:, (1, 3, 5, 7)].ravel()
    return Mesh(corners, (np.array((0, 1, 2, 1, 3, 2)) + np.arange(0, len(corners), 4)[:, None]).reshape(-1, 3))


def _shapes(shape: PlantShape, pieces: Instances, triangles: float) -> Mesh:
    if len(shape.triangles) * len(pieces.sizes) > 1.5 * triangles:
        low, high = np.percentile(shape.points, (3, 97), axis=0)
        showing = shape.colours[shape.normals[:, 1] >= np.median(shape.normals[:, 1])].mean(0)
        shape = ball((low + high) / 2, 0.55 * (high - low), showing, 3 if triangles < 48 * len(pieces.sizes) else 6)
        pieces = _subset(pieces, triangles / len(shape.triangles))
    mesh = shape_mesh(shape, pieces)
    mesh.vertices["lift"] = mesh.vertices["vertex"] - pieces.points.repeat(len(shape.points), axis=0)
    return mesh
