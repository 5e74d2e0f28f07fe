"""Tell each walker which solids are near its feet."""

import math
from collections.abc import Callable

import numpy as np

from oe.control.components import FLYING, OBSTACLES
from oe.control.mover import Mover, Movers
from oe.core.arrays import Array, Table
from oe.core.world import World

MOST_OBSTACLES = 32  # for each creature: the nearest
STRAY = 1.0  # It looks again when it has gone this many leg lengths,
LEAD = 0.6  # A runner looks round where it will be in this many seconds, back to where it is.
PERCH_SIGHT = 2.0  # A flyer looks this many body sizes round for a perch.
FORESIGHT = 2.0  # and sees this many beyond its feet.


class Obstacles:
    def __init__(self, world: World, solids_near: Callable[[int, Array], Table]) -> None:
        """`solids_near` gives those that matter to an entity, round a point."""
        self._walkers = [mover for mover in Movers.from_world(world).each() if mover.build["leg_count"]]
        self._rows, self._solids_near = world[OBSTACLES], solids_near
        self._looked_from = [[math.inf] * 3] * len(self._walkers)

    def refresh(self) -> None:
        for k, mover in enumerate(self._walkers):
            place = mover.now["centre"].tolist()
            if math.dist(place, self._looked_from[k]) > STRAY * mover.build["leg_length"]:
                self._looked_from[k] = place
                middle = mover.now["centre"] + mover.now["velocity"] * LEAD * mover.status["running"]
                self._look(mover, middle, self._solids_near(mover.build["entity"], middle))

    def _look(self, mover: Mover, middle: Array, solids: Table) -> None:
        from oe.control.walk.rocks import find_faces

        gaps = np.linalg.norm((solids["centre"] - middle)[:, :2], axis=1) - solids["radius"]
        sight = mover.build["footprint"] + (STRAY + FORESIGHT) * mover.build["leg_length"]
        if mover.status["mode"] == FLYING:
            sight = max(sight, PERCH_SIGHT * mover.build["size"])
        near = np.flatnonzero(gaps < sight + math.dist(middle, mover.now["centre"]))
        near = near[gaps[near].argsort()[:MOST_OBSTACLES]]
        mover.now["obstacle_count"] = len(near)
        find_faces(self._rows[mover.build["first_obstacle"] :], solids[near])
