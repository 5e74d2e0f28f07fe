"""Webs of skin between any two places on a body."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.spans import ends_of, path_between
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Membrane
from oe.body.components import MEMBRANES, RIB_POINTS
from oe.body.growth.attachment import sample_path
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import length, smoothstep, unit, vec
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh, joined

ALONG, ACROSS = np.linspace(0, 1, RIB_POINTS)[:, None], np.linspace(0, 1, 13)
ARCH = 4 * ACROSS * (1 - ACROSS)
DEEPEST_SAG, DEEPEST_SCALLOP = 0.55, 0.4  # of its free edge


def add_membranes(world: World, blueprint: Blueprint) -> None:
    layout = lay_out(blueprint)
    for web in (part for part in blueprint.parts if isinstance(part, Membrane)):
        for number, copy in enumerate(layout.copies[web.id]):
            if (ends := ends_of(blueprint, web, number)) is None:
                continue
            way = sample_path(world, blueprint, path_between(blueprint, *ends))
            points, bones = np.vstack([ends[0].point, way.points[1:-1], ends[1].point]), way.bones
            edge, along = points[-1] - points[0], arc_lengths(points) + np.arange(len(points)) * 1e-12
            # The ribs part where the skeleton is farthest from the free edge, or else half way.
            away = np.linalg.norm(np.cross(points - points[0], unit(edge)), axis=1)
            root = along[(away - 0.3 * np.abs(along - along[-1] / 2)).argmax()]
            stations = root + np.outer((-root, along[-1] - root), ALONG)
            world.add(
                MEMBRANES,
                0,
                1,
                part=web.id,
                copy=number,
                side=copy.side,
                ribs=np.stack([np.interp(stations, along, column) for column in points.T], axis=2),
                bones=bones[np.interp(stations, along, np.arange(len(along))).round().astype(int)],
                sag=DEEPEST_SAG * (1 - web.tightness) * length(edge),
                scallop=min(DEEPEST_SCALLOP * web.scallop * length(edge) / (away.max() + 1e-12), 0.5 * web.scallop),
                colours=(rgb(web.tint), rgb(web.fringe)),
            )


def membrane_grid(row: Table) -> Array:
    """A web's points at rest, as an (along, across, 3) grid."""
    first, second = row["ribs"][:, :, None]
    ruled = first + (second - first) * ACROSS[:, None]
    drawn_in = (ruled - ruled[0]) * (row["scallop"] * ARCH * ALONG**2)[..., None]
    grid: Array = ruled - drawn_in - vec(0, 0, 1) * row["sag"] * slackness()[..., None]
    return grid


def slackness() -> Array:
    """(along, across): the share of the sag that each point has."""
    shares: Array = ARCH * ALONG**1.5
    return shares


def grid_normals(grid: Array) -> Array:
    """The normal at each point of a grid, with a length equal to the point's share of the area."""
    normals: Array = np.cross(*np.gradient(grid, axis=(0, 1)))
    normals[[0, -1]] /= 2
    normals[:, [0, -1]] /= 2
    return normals


def make_membranes(rows: Table, first_swing: int) -> Mesh:
    """Mesh the webs. The slack of each follows an extra bone of its own, numbered from `first_swing`."""
    meshes = []
    for swing, row in enumerate(rows, first_swing):
        grid, block = membrane_grid(row), np.zeros((RIB_POINTS, len(ACROSS)), VERTEX)
        normals, loose = grid_normals(grid), 0.9 * slackness() * (row["sag"] > 0)
        normals[0] = normals[1]
        veins = 1 - 0.1 * np.abs(np.sin(19 * ACROSS + 2 * np.sin(7 * ALONG))) ** 6
        rim = np.maximum(smoothstep(0.8, 1, ALONG), 1 - smoothstep(0, 0.55, ARCH))[..., None]
        block["vertex"], block["mark"][..., 0] = grid, row["part"]
        block["bones"] = np.dstack(
            np.broadcast_arrays(row["bones"][0, :, None], row["bones"][1, :, None], swing, 0 * loose)
        )
        block["weights"] = np.dstack([(1 - ACROSS) * (1 - loose), ACROSS * (1 - loose), loose, 0 * loose])
        block["paint"][..., :3] = (row["colours"][0] + (row["colours"][1] - row["colours"][0]) * rim) * veins[..., None]
        block["paint"][..., 3] = 0.3
        for side in (1, -1):
            block["normal"] = unit(side * normals / (np.abs(normals).max() + 1e-30))
            meshes.append(Mesh(block.ravel().copy(), grid_triangles(*block.shape)[:, ::side]))
    return joined(meshes)
