"""All that is fixed in a place: its ground, what stands on it, and where warm air rises."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table, joined
from oe.geometry.frames import about_z
from oe.geometry.heightfield import Heightfield

HULL_POINTS, SIGHT_STEPS = 32, 48
FACINGS = np.indices((3, 3, 3)).reshape(3, -1).T[np.arange(27) != 13] - 1.0  # to the faces, edges and corners of a cube
# A solid marked `tree` is a coarse hull of a trunk or a crown, in place of which a climber meets the wood itself.
SOLID = np.dtype([("centre", float, 3), ("radius", float), ("points", np.float32, (HULL_POINTS, 3)), ("tree", bool)])
WOOD = np.dtype([("ends", float, (2, 3)), ("radii", float, 2), ("bough", bool)])  # A round cone of trunk or bough.


class Stand(NamedTuple):
    """All the trees of one kind."""

    wood: Table  # of one that is 1 high, at the origin
    places: Array  # Each one's x, y, z, height and turn.


def make_solids(hulls: Array) -> Table:
    """Convex solids from (n, k, 3) corners, with k at most HULL_POINTS. Corners are stored relative to the centre."""
    solids = np.zeros(len(hulls), SOLID)
    solids["centre"] = (hulls.min(1) + hulls.max(1)) / 2
    solids["points"] = (hulls - solids["centre"][:, None])[:, np.arange(HULL_POINTS) % hulls.shape[1]]
    solids["radius"] = np.linalg.norm(solids["points"], axis=2).max(1)
    return solids


@dataclass(frozen=True, eq=False)
class Landscape:
    ground: Heightfield  # In a cave, its floor.
    tops: Heightfield  # The same, but over a cave it is the top of the roof.
    solids: Table = field(default_factory=lambda: np.zeros(0, SOLID))  # Rocks, trunks and those roofs.
    thermals: Array = field(default_factory=lambda: np.zeros((0, 4)))  # x, y, radius, and the updraught in m/s
    stands: tuple[Stand, ...] = ()

    @staticmethod
    def bare(ground: Heightfield) -> "Landscape":
        return Landscape(ground, ground)

    @cached_property
    def layers(self) -> Array:
        """The heights of the ground and of the tops, as the kernels take them."""
        return np.stack([self.ground.heights, self.tops.heights])

    def solids_near(self, point: Array, reach: float) -> Table:
        """The solids within `reach` of a point, nearest first."""
        gaps = np.linalg.norm(self.solids["centre"] - point, axis=1) - self.solids["radius"]
        near = np.flatnonzero(gaps < reach)
        solids: Table = self.solids[near[gaps[near].argsort()]]
        return solids

    def wood_near(self, point: Array, reach: float) -> Table:
        """The pieces of trunk and bough within `reach` of a point, nearest first."""
        found = [np.zeros(0, WOOD)]
        for wood, places in self.stands:
            for x, y, z, height, turn in places[np.hypot(*(places[:, :2] - point[:2]).T) < places[:, 3] + reach]:
                found.append(tree := wood.copy())
                tree["ends"], tree["radii"] = (
                    wood["ends"] @ about_z(turn).T * height + (x, y, z),
                    wood["radii"] * height,
                )
        pieces = joined(found)
        starts, ways = pieces["ends"][:, 0], pieces["ends"][:, 1] - pieces["ends"][:, 0]
        shares = (((point - starts) * ways).sum(1) / np.maximum((ways**2).sum(1), 1e-30)).clip(0, 1)
        gaps = np.linalg.norm(starts + shares[:, None] * ways - point, axis=1) - pieces["radii"].max(1)
        near = np.flatnonzero(gaps < reach)
        nearest_first: Table = pieces[near[gaps[near].argsort()]]
        return nearest_first

    def clear_share(self, start: Array, end: Array) -> float:
        """The share of the line from `start` to `end` that is clear of the ground and of solids' bounding hulls."""
        shares = np.linspace(0, 1, SIGHT_STEPS + 1)[1:]
        points = start + shares[:, None] * (end - start)
        blocked = points[:, 2] < self.ground.height_at(points[:, 0], points[:, 1])
        solids = self.solids_near((start + end) / 2, math.dist(start, end) / 2)
        reaches = (solids["points"] @ FACINGS.T).max(1, initial=-np.inf)
        inside = ((np.vstack([start, points])[:, None] - solids["centre"]) @ FACINGS.T < reaches).all(2)
        blocked |= inside[1:, ~inside[0]].any(1)  # A solid that holds the start does not block.
        return float(blocked.argmax() / SIGHT_STEPS) if blocked.any() else 1.0
