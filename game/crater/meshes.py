"""The crater's geometry."""

import numpy as np
from panda3d.core import Geom

from game.crater.crater import Crater
from game.crater.terrain import CELL, TerrainGrids, roof_prisms
from oe.core.arrays import Array
from oe.geometry.frames import unit
from oe.geometry.heightfield import Heightfield
from oe.geometry.lathe import grid_triangles
from oe.render.uploads import make_geom, vertex_table

TILE_CELLS = 64
SKIRT_DEPTH = 10.0  # metres. A skirt round each tile hides the cracks between levels of detail.
BED_LEVEL = -22.0  # metres
BLADES, PUFFS, SPECKS = 5, 18, 500
WATER_RINGS, WATER_SPOKES, WATER_REACH = 44, 48, 5000.0


def tile(terrain: TerrainGrids, i: int, j: int, step: int) -> tuple[Geom, Geom]:
    """One tile of terrain at one level of detail, as two geoms: the land, and the deep lake bed."""
    offsets = np.pad(np.arange(0, TILE_CELLS + 1, step), 1, mode="edge")
    half = Heightfield(terrain.floor, CELL).half_width
    x, y = np.meshgrid(i + offsets, j + offsets, indexing="ij")
    drop = np.pad(np.zeros((len(offsets) - 2,) * 2), 1, constant_values=SKIRT_DEPTH)
    points = np.dstack([x * CELL - half, y * CELL - half, terrain.floor[x, y] - drop]).reshape(-1, 3)
    vertices = vertex_table(vertex=points, volcanic=np.dstack([terrain.lava[x, y], terrain.heat[x, y]]).reshape(-1, 2))
    triangles = grid_triangles(*x.shape)
    deep = terrain.floor[x, y].ravel()[triangles].max(1) < BED_LEVEL
    land, bed = (np.unique(triangles[kept], return_inverse=True) for kept in (~deep, deep))
    return make_geom(land[1], vertices[land[0]]), make_geom(bed[1], vertices[bed[0]])


def roofs(crater: Crater) -> Geom:
    """The top, the underside and the exposed edges of every cave's roof."""
    terrain = crater.terrain
    prisms = roof_prisms(terrain)
    top, under = prisms[:, 0], prisms[:, 1, ::-1]
    edges = np.stack([prisms, np.roll(prisms, -1, axis=2)], axis=3).transpose(0, 2, 1, 3, 4).reshape(-1, 2, 2, 3)
    _, first, counts = np.unique(edges[:, 0, :, :2].sum(1), axis=0, return_index=True, return_counts=True)
    rims = edges[first[counts == 1]].reshape(-1, 4, 3)[:, [0, 2, 1, 1, 2, 3]].reshape(-1, 3, 3)

    def sampled(values: Array, faces: Array) -> Array:
        i, j = np.round((faces.reshape(-1, 3)[:, :2] + crater.land.ground.half_width) / CELL).astype(int).T
        found: Array = values[i, j]
        return found

    ceiling = Heightfield(np.where(np.isfinite(terrain.ceiling), terrain.ceiling, terrain.tops), CELL)
    gloom = sampled(crater.maps.relief[..., 3].T / 255, under)
    normals = [
        sampled(crater.land.tops.normals(), top),
        -sampled(ceiling.normals(), under),
        unit(np.cross(rims[:, 1] - rims[:, 0], rims[:, 2] - rims[:, 0])).repeat(3, axis=0),
    ]
    lights = [
        np.tile((1, 0.85), (top.size // 3, 1)),
        np.column_stack([0 * gloom - 1, np.minimum(1.4 * gloom, 0.8)]),
        np.tile((1, 0.8), (rims.size // 3, 1)),
    ]
    points = np.concatenate([top, under, rims]).reshape(-1, 3)
    relief = np.hstack([np.concatenate(normals)[:, :2] / 2 + 0.5, np.concatenate(lights)])
    vertices = vertex_table(vertex=points, volcanic=0 * points[:, :2], relief=relief)
    return make_geom(np.arange(len(points)).reshape(-1, 3), vertices)


def grass(tufts: int) -> Geom:
    """Tufts scattered over a unit square, which the shader wraps round the camera. A blade is one triangle."""
    rng, count = np.random.default_rng(0), tufts * BLADES
    homes = np.repeat(rng.random((tufts, 3)), BLADES * 3, axis=0)
    turn = rng.uniform(0, 2 * np.pi, count)
    out = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(count)])
    across = out[:, (1, 0, 2)] * (-0.1, 0.1, 0)
    tips = out * rng.uniform(0.25, 0.8, (count, 1)) + rng.uniform(0.55, 1, (count, 1)) * (0, 0, 1)
    blades = np.stack([0.12 * out - across, 0.12 * out + across, tips], axis=1).reshape(-1, 3)
    return make_geom(np.arange(3 * count).reshape(-1, 3), vertex_table(vertex=blades, home=homes))


def water() -> Geom:
    radii = np.array([0, *np.geomspace(0.4, 70, WATER_RINGS), 200, 700, WATER_REACH])
    points = np.outer(radii, np.exp(1j * np.linspace(0, 2 * np.pi, WATER_SPOKES + 1))).ravel()
    flat = np.column_stack([points.real, points.imag, 0 * points.real])
    return make_geom(grid_triangles(len(radii), WATER_SPOKES + 1), vertex_table(vertex=flat))


def smoke(crater: Crater) -> Geom:
    x, y, radii = crater.sites.vents.repeat(PUFFS, axis=0).T
    return particles(np.column_stack([x, y, crater.land.ground.height_at(x, y)]), np.arange(len(x)) / PUFFS % 1, radii)


def specks() -> Geom:
    rng = np.random.default_rng(0)
    return particles(rng.random((SPECKS, 3)), rng.random(SPECKS), np.zeros(SPECKS))


def particles(homes: Array, numbers: Array, radii: Array) -> Geom:
    """Puffs for motes.vert, which says what each one's number means."""
    corners = np.tile(((-1, -1), (-1, 1), (1, -1), (1, 1)), (len(homes), 1))
    motes = np.column_stack([corners, numbers.repeat(4), radii.repeat(4)])
    triangles = (grid_triangles(2, 2) + 4 * np.arange(len(homes))[:, None, None]).reshape(-1, 3)
    return make_geom(triangles, vertex_table(vertex=homes.repeat(4, axis=0), mote=motes))
