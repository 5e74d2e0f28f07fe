"""The arrays that describe a plant's shoots and leaves, and the functions that grow many shoots at once."""

from typing import Literal, NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import unit, vec

GOLDEN, WHORL, CLUMP = 2.39996, 5, 6
UP = vec(0, 0, 1)
Layout = Literal["alternate", "opposite", "whorled", "clumped"]


class GrowthSites(NamedTuple):
    """Places from which something grows."""

    points: Array
    axes: Array  # along the stem there, or out of the skin or the ground
    radials: Array  # square to the axis: the direction in which a shoot leans
    girths: Array  # of the stem there
    sways: Array  # how far a strong wind moves it, in metres
    scales: Array  # its size, against the largest
    anchors: Array  # the row of `PlantGrowth.seats` that the site descends from

    def only(self, kept: Array | slice) -> "GrowthSites":
        return GrowthSites(*(column[kept] for column in self))

    def ways(self, tilts: Array | float) -> Array:
        tilts = np.asarray(tilts)[..., None]
        ways: Array = self.axes * np.cos(tilts) + self.radials * np.sin(tilts)
        return ways


class Tubes(NamedTuple):
    points: Array  # (n, rings, 3)
    girths: Array  # (n, rings)
    sways: Array  # (n, rings)
    anchors: Array  # (n,)
    tint: str
    density: float = 700.0  # kg/m3, fresh
    section: Array | None = None  # (rings, sides, 3): a stem's own spokes, in its girths. Any other is round.
    bark: int = 0
    green: bool = False


class Instances(NamedTuple):
    """Copies of one leaf, flower, fruit or fungus. Y runs along each, and a leaf's upper face is towards Z."""

    points: Array
    frames: Array
    sizes: Array
    sways: Array
    anchors: Array

    def only(self, kept: Array | slice) -> "Instances":
        return Instances(*(column[kept] for column in self))


def frames_along(ways: Array, faces: Array) -> Array:
    across = unit(np.cross(ways, faces + (1e-3, 2e-3, 0)))
    return np.stack([across, ways, np.cross(across, ways)], axis=-1)


def instances_at(seats: GrowthSites, ways: Array, faces: Array, sizes: Array) -> Instances:
    return Instances(seats.points, frames_along(unit(ways), faces), sizes, seats.sways, seats.anchors)


def phyllotaxis(layout: Layout, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Arrange `count` leaves or twigs: each one's share of the way along a region, and its angle round the stem."""
    each, k = {"alternate": 1, "opposite": 2, "whorled": WHORL, "clumped": CLUMP}[layout], np.arange(count)
    nodes, node = -(-count // each), k // each
    shares = (node + 0.5) / nodes
    if layout == "clumped":
        shares = shares + ((rng.random(nodes)[node] - 0.5) * 0.6 + (rng.random(count) - 0.5) * 0.15) / nodes
        return shares, GOLDEN * node + 1.3 * (rng.random(count) - 0.5)
    return shares, 2 * np.pi * (k % each) / each + node * (GOLDEN if each == 1 else np.pi / each)


def radial_directions(axes: Array, turns: Array) -> Array:
    """Directions square to each axis. A turn of 0 is level."""
    level = unit(np.cross(axes, UP + (2e-3, 1e-3, 0)))
    radials: Array = level * np.cos(turns)[..., None] + np.cross(level, axes) * np.sin(turns)[..., None]
    return radials


def grow_shoots(
    seats: GrowthSites, ways: Array, lengths: Array, rings: int, droop: float, gnarl: float, rng: np.random.Generator
) -> Array:
    """The points of n shoots, as (n, rings, 3). `droop` is how strongly each turns downwards over its length."""
    steps, jolts = [], (rng.random((rings - 1, len(ways), 3)) - 0.5) * gnarl * 2 / np.sqrt(rings)
    for k, jolt in enumerate(jolts):
        ways = unit(ways + jolt - UP * droop * (k + 0.5) * 2 / (rings - 1) ** 2)
        steps.append(ways * lengths[:, None] / (rings - 1))
    points: Array = seats.points[:, None] + np.cumsum(np.stack([0 * ways, *steps], axis=1), axis=1)
    return points


def sites_on(tubes: Tubes, shares: Array, turns: Array, scales: Array) -> GrowthSites:
    """Growth sites on tubes, at (n, each) `shares` along and `turns` round them. `scales` is each tube's own."""
    count, rings = tubes.girths.shape
    places = np.broadcast_to(shares, (count, shares.shape[-1])) * (rings - 1)
    k, rows = np.minimum(places.astype(int), rings - 2), np.arange(count)[:, None]
    table = np.dstack([tubes.points, tubes.girths, tubes.sways])
    steps = table[rows, k + 1] - table[rows, k]
    found = (table[rows, k] + steps * (places - k)[..., None]).reshape(-1, 5)
    axes = unit(steps[..., :3] / (np.abs(steps[..., :3]).max() + 1e-30))
    radials = radial_directions(axes, np.broadcast_to(turns, k.shape)).reshape(-1, 3)
    each = k.shape[1]
    own_scales, anchors = scales.repeat(each), tubes.anchors.repeat(each)
    return GrowthSites(found[:, :3], axes.reshape(-1, 3), radials, found[:, 3], found[:, 4], own_scales, anchors)
