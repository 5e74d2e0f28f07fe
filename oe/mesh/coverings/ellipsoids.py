"""Ellipsoids fitted to a body's flesh: for cloth to slide over, the mouse to grab, and plates to cover."""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table
from oe.geometry import cones

SPACING, STRETCH, MOST = 0.9, 1.35, 12  # In radii: between neighbours, and of each along its chain. And for one bone.


class Ellipsoids(NamedTuple):
    centres: Array
    axes: Array  # (n, 3, 3): the half axes, as columns
    cones: Array  # the row of the flesh that each is in

    def moved(self, rotations: Array, shifts: Array) -> "Ellipsoids":
        """The ellipsoids, each moved by its own rotation and shift."""
        return Ellipsoids((rotations @ self.centres[..., None])[..., 0] + shifts, rotations @ self.axes, self.cones)

    def only(self, kept: Array) -> "Ellipsoids":
        return Ellipsoids(*(column[kept] for column in self))

    def entry(self, eye: Array, direction: Array) -> Array:
        """The distance along a ray at which it enters each ellipsoid, or infinity."""
        inverse = np.linalg.inv(self.axes)
        start, way = (inverse @ (eye - self.centres)[..., None])[..., 0], inverse @ direction
        a, b, c = (way * way).sum(1), (start * way).sum(1), (start * start).sum(1) - 1
        depths = (-b - np.sqrt(np.maximum(b * b - a * c, 0))) / a
        return np.where((b * b > a * c) & (depths > 0), depths, np.inf)


def fit_ellipsoids(flesh: Table) -> Ellipsoids:
    """Fit a row of ellipsoids along each run of cones, from its first sphere to its last."""
    ends, found = cones.ends(flesh), []
    broken = (np.diff(flesh["lobe"]) != 0) | (np.abs(ends[1:, 0] - ends[:-1, 1]).sum(1) > 0.01 * flesh["length"][1:])
    for run in np.split(np.arange(len(flesh)), np.flatnonzero(broken) + 1):
        own = flesh[run]
        steps = np.r_[0, np.cumsum(np.minimum(own["length"] / own["radii"].mean(1) / SPACING, MOST / 3) + 1e-9)]
        places = np.interp(np.linspace(0, steps[-1], int(np.ceil(steps[-1])) + 1), steps, np.arange(len(steps)))
        rows = np.minimum(places.astype(int), len(run) - 1)
        own, shares = own[rows], (places - rows)[:, None]
        centres = ends[run[rows], 0] + (ends[run[rows], 1] - ends[run[rows], 0]) * shares
        halves = (own["radii"][:, :1] + np.diff(own["radii"]) * shares) * cones.stretch(own)
        halves[:, ::2] *= 1 + 0.12 * own["warp"][:, 1:2]
        gaps = np.linalg.norm(np.gradient(centres, axis=0), axis=1)
        halves[1:-1, 1] = np.maximum(STRETCH * halves[1:-1, 1], 1.3 * gaps[1:-1])
        found.append((centres, own["frame"] * halves[:, None], run[rows]))
    return Ellipsoids(*map(np.concatenate, zip(*found, strict=True)))
