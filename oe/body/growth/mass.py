"""Mass from geometry. It needs no mesh, so a trial can skip meshing."""

import numpy as np

from oe.body.components import BODIES, BONES, CONES, STRAPS
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones

SQUARE_GAIN = 0.25  # How much more a fully square section holds than a round one.
SLICES, SPOKES = 8, 6
PAIRS_AT_ONCE = 20_000


def weigh(world: World) -> None:
    """Fill in the mass columns of a freshly grown body. Flesh inside several cones is shared among them."""
    flesh, bones, body = world[CONES], world[BONES], world[BODIES]
    points, volumes = _samples(flesh)
    volumes /= _cover(flesh, points)
    owner = np.repeat(flesh["bone"], points.shape[1])
    points, masses = points.reshape(-1, 3), (volumes * flesh["density"][:, None]).ravel()
    bones["mass"] = np.bincount(owner, masses, len(bones))
    added = np.isin(flesh["part"], world[STRAPS]["part"])
    bones["lean_mass"] = np.bincount(flesh["bone"], volumes.sum(1) * flesh["density"] * ~added, len(bones))
    bones["volume"] = np.bincount(owner, volumes.ravel(), len(bones))

    def mean(values: Array) -> Array:
        sums = np.stack([np.bincount(owner, masses * column, len(bones)) for column in values.T], axis=1)
        means: Array = sums / np.maximum(bones["mass"], 1e-300)[:, None]
        return means

    bones["centre"] = mean(points)
    bones["spread"] = mean((points - bones["centre"][owner]) ** 2)
    body["volume"], body["mass"] = volumes.sum(), masses.sum()
    body["centre"] = masses @ points / masses.sum()


def _samples(flesh: Array) -> tuple[Array, Array]:
    """Points spread through each cone, (cones, n, 3), and the volume that each stands for."""
    length, (first, last) = flesh["length"][:, None], flesh["radii"].T[:, :, None]
    start, end = np.minimum(-first, length - last), np.maximum(first, length + last)
    y = start + (end - start) * (np.arange(SLICES) + 0.5) / SLICES
    # The outline's radius is the widest of the spheres swept along the axis.
    sweep = np.linspace(0, 1, 17)[:, None, None]
    radius = np.sqrt(np.maximum((first + (last - first) * sweep) ** 2 - (y - length * sweep) ** 2, 0).max(0))
    # Each spoke has its opposite in both X and Z, so mirror images weigh the same.
    turn = np.arange(SPOKES) * 2 * np.pi / SPOKES
    out = np.sqrt(np.where(np.arange(SPOKES) % 3 == 0, 1 / 6, 2 / 3))
    x, z = radius[..., None] * out * np.cos(turn), radius[..., None] * out * np.sin(turn)
    local = np.stack(np.broadcast_arrays(x, y[..., None], z), axis=-1).reshape(len(flesh), -1, 3)
    points = (local * cones.stretch(flesh)[:, None]) @ flesh["frame"].transpose(0, 2, 1) + flesh["start"][:, None]
    area_scale = flesh["squash"].prod(1) * (1 + SQUARE_GAIN * flesh["warp"][:, 1])
    slab = np.pi * radius**2 * (end - start) / SLICES * area_scale[:, None]
    return points, np.repeat(slab / SPOKES, SPOKES, axis=1)


def _cover(flesh: Array, points: Array) -> Array:
    """How many cones hold each sample, its own included."""
    low, high = cones.boxes(flesh)
    near = ~np.eye(len(flesh), dtype=bool)
    for axis in range(3):
        near &= (low[:, None, axis] < high[None, :, axis]) & (high[:, None, axis] > low[None, :, axis])
    matrices, shapes = cones.to_local(flesh).astype(np.float32), cones.profile(flesh).astype(np.float32)
    across, starts = points.transpose(0, 2, 1).astype(np.float32), flesh["start"].astype(np.float32)
    cover = np.ones(points.shape[:2])
    pairs = np.argwhere(near)
    for first in range(0, len(pairs), PAIRS_AT_ONCE):
        own, other = pairs[first : first + PAIRS_AT_ONCE].T
        x, y, z = (matrices[other] @ (across[own] - starts[other, :, None])).transpose(1, 0, 2).copy()
        inside = cones.distance(x, y, z, shapes[other].T[:, :, None]) < 0
        owners, starts_at = np.unique(own, return_index=True)
        cover[owners] += np.add.reduceat(inside, starts_at, dtype=np.int32)
    return cover
