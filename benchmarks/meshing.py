"""From an edit to a weighted mesh of 20,000 triangles, against a dense grid with marching cubes.

The rival gets the same cones, cell size and float32 distance code, and stops at a bare mesh with no weights.
"""

from itertools import count

import numpy as np
from skimage.measure import marching_cubes

from benchmarks.timing import median_seconds
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.sketch import Skinning
from oe.body.components import CONES, LOBES
from oe.body.grow import grow
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones
from oe.mesh.field import MARGIN_CELLS, cell_for, thickened
from oe.mesh.skin import make_skin
from oe.mods.catalogue import load_catalogue

TRIANGLES = 20_000
_nudges = count(1)


def edited(blueprint: Blueprint) -> World:
    """A different edit at every call, so that no cache helps."""
    return grow(edits.bulk(blueprint, blueprint.parts[0].id, 1 + 1e-4 * next(_nudges)))


def dense(world: World, triangles: int) -> Array:
    lobes = world[LOBES]
    flesh = world[CONES][lobes["shell"][world[CONES]["lobe"]] != Skinning.HARD]
    cell = cell_for(flesh, triangles)
    flesh = thickened(flesh, cell)
    low, high = cones.boxes(flesh)
    margin = MARGIN_CELLS * cell + lobes["blend"].max() / 4
    axes = [
        np.arange(a - margin, b + margin, cell, dtype=np.float32) for a, b in zip(low.min(0), high.max(0), strict=True)
    ]
    grid = np.stack(np.meshgrid(*axes, indexing="ij")).reshape(3, -1)
    fields = np.full((len(lobes), grid.shape[1]), 1e3, np.float32)
    matrices, shapes = cones.to_local(flesh).astype(np.float32), cones.profile(flesh).astype(np.float32)
    for cone, matrix, shape in zip(flesh, matrices, shapes, strict=True):
        x, y, z = matrix @ (grid - cone["start"].astype(np.float32)[:, None])
        np.minimum(fields[cone["lobe"]], cones.distance(x, y, z, shape), out=fields[cone["lobe"]])
    field = fields.min(0)
    for own, lobe in zip(fields, lobes, strict=True):
        if lobe["parent"] >= 0 and lobe["shell"] == Skinning.PARENTS:
            np.minimum(field, cones.smooth_minimum(own, fields[lobe["parent"]], float(lobe["blend"])), out=field)
    return marching_cubes(field.reshape([len(axis) for axis in axes]), 0.0)[1]


def compare(name: str, blueprint: Blueprint) -> None:
    budget = round(TRIANGLES**2 / len(make_skin(grow(blueprint), TRIANGLES).triangles))
    ours, theirs = median_seconds(
        [lambda: make_skin(edited(blueprint), budget), lambda: dense(edited(blueprint), budget)], 11
    )
    sizes = len(make_skin(grow(blueprint), budget).triangles), len(dense(grow(blueprint), budget))
    print(
        f"{name}: {1e3 * ours:.0f} ms for {sizes[0]} triangles; "
        f"dense {1e3 * theirs:.0f} ms for {sizes[1]}; {theirs / ours:.1f} times faster"
    )


if __name__ == "__main__":
    for starter in ("strider", "raptor"):
        compare(starter, load_catalogue().creature(starter))
