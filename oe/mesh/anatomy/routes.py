"""The ways that tubes and blood vessels take through a body: along its bones, so that they stay inside it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from oe.blueprint.edits.organ_edits import tubes_of
from oe.blueprint.parts.organs import Cargo, Pump
from oe.blueprint.sketch import Role
from oe.body.components import BONES, CONES, ORGANS
from oe.core.arrays import Array, Table
from oe.geometry import cones
from oe.geometry.frames import length, vec
from oe.geometry.sweeps import rounded
from oe.physiology.systems import OrganSystems

# Each kind of tube keeps to a lane: how far to the right and up, in the radii of the flesh.
LANES: dict[Cargo, tuple[float, float]] = {
    "air": (0, -0.05),
    "food": (0, -0.42),
    "seed": (0, -0.2),
    "blood": (0.2, 0.2),
}
BORES: dict[Cargo, float] = {"air": 0.085, "food": 0.085, "seed": 0.04, "blood": 0.06}  # of the thickest flesh
VESSEL = 0.036


class TubeRoutes:
    """A route is (n, 4): places, and the radius there."""

    def __init__(self, systems: OrganSystems) -> None:
        self._systems, self._bones, flesh = systems, systems.world[BONES], systems.world[CONES]
        bones, lobes = self._bones, np.full(len(self._bones), -1)
        lobes[flesh["bone"][::-1]] = flesh["lobe"][::-1]
        own = flesh[flesh["lobe"] == lobes[flesh["bone"]]]
        counts = np.bincount(own["bone"], minlength=len(bones))
        self._middles, self._radii = bones["start"] * (counts == 0)[:, None], np.zeros(len(bones))
        np.add.at(self._middles, own["bone"], cones.ends(own).mean(1) / counts[own["bone"], None])
        np.add.at(self._radii, own["bone"], own["radii"].mean(1) * own["squash"].min(1) / counts[own["bone"]])
        self._squashes = np.ones((len(bones), 3))
        self._squashes[own["bone"], ::2] = own["squash"] / own["squash"].min(1, keepdims=True)
        self._thickest = float(self._radii.max())

    def tubes(self) -> Iterator[tuple[int, Cargo, Array]]:
        """Each copy of one organ is joined to the nearest copy of the other."""
        organs = self._systems.world[ORGANS]
        for tube in tubes_of(self._systems.blueprint):
            cargo, starts = self._systems.plumbing.cargoes[tube.id], organs[organs["part"] == tube.parent]
            ends, bore = organs[organs["part"] == tube.to], BORES[cargo] * self._thickest
            if len(ends) and tube.to != tube.parent:
                gaps = np.linalg.norm(starts["start"][:, None] - ends["start"], axis=2)
                for a, b in sorted({*enumerate(gaps.argmin(1)), *((a, b) for b, a in enumerate(gaps.argmin(0)))}):
                    yield tube.id, cargo, self._between(starts[a], ends[b], LANES[cargo], bore)
                continue
            for start in starts:
                reach = np.array(tube.loose) * start["room"].min() * (start["side"] or 1, 1, 1)
                aside = vec(0, 0, 0.2) * length(reach)
                turns = [0 * reach, reach / 2 + aside, reach] + [reach / 2 - 4 * aside, 0 * reach] * bool(len(ends))
                yield tube.id, cargo, rounded(np.column_stack([start["start"] + turns, np.full(len(turns), bore)]))

    def vessels(self, side: int) -> Iterator[Array]:
        """A closed circulation's routes from the heart to each extremity and organ. Arteries are `side` 1."""
        organs, bones = self._systems.world[ORGANS], self._bones
        pumps = organs[np.array([isinstance(part, Pump) for part in self._systems.parts], bool) & organs["working"]]
        if self._systems.blueprint.blood.circulation == "open" or not len(pumps):
            return
        lane, bore, heart = (0.14 * side, 0.3 + 0.14 * side), VESSEL * self._thickest, int(pumps["bone"][0])
        leaves = np.setdiff1d(np.flatnonzero(self._radii), bones["parent"][bones["role"] != Role.WING.value])
        reached = {heart}
        for leaf in sorted({0, *leaves.tolist()}, key=lambda row: -len(self._path(heart, row))):
            path = self._path(heart, leaf)
            path = path[max(k for k, row in enumerate(path) if row in reached) :]
            reached.update(path)
            tip = 2 * self._middles[leaf] - bones["start"][leaf]
            last_node = (*(tip if leaf else bones["start"][0]), 0.3 * self._radii[leaf])
            nodes = np.vstack([self._nodes(path, lane), last_node])
            nodes[:, 3] = np.minimum(0.13 * nodes[:, 3], bore)
            yield rounded(nodes, 2)
        for organ in organs[~organs["misplaced"]]:
            near = self._nodes([int(organ["bone"])], lane)[0]
            girth, bend = min(0.6 * bore, 0.1 * near[3]), organ["frame"][:, 1] * side * 0.3 * near[3]
            turns = [near[:3] + bend, (near[:3] + organ["start"]) / 2 + bend, organ["start"]]
            yield rounded(np.column_stack([turns, np.full(3, girth)]), 2)
        trunk = np.flatnonzero((bones["role"] == Role.SPINE.value) & (self._radii > 0.45 * self._thickest))
        for row in trunk[1 + side :: 4]:  # Branches round the body's wall.
            for way in (1, -1):
                turn, out = np.linspace(0.1, 2.6, 7), self._radii[row] * np.array((0.4, 0.7, 0.8, 0.8, 0.8, 0.8, 0.8))
                ring = np.column_stack([way * np.sin(turn), 0.1 * np.sin(3 * turn + row) - 0.1 * turn, np.cos(turn)])
                places = self._middles[row] + (ring * out[:, None] * self._squashes[row]) @ bones["frame"][row].T
                yield rounded(np.column_stack([places, np.linspace(0.42, 0.14, 7) * bore]), 1)

    def _between(self, start: Table, end: Table, lane: tuple[float, float], bore: float) -> Array:
        nodes, kept = self._nodes(self._path(int(start["bone"]), int(end["bone"])), lane), list[Array]()
        way = end["start"] - start["start"]
        for node in nodes:
            clear = min(length(node[:3] - at) for at in (start["start"], end["start"], *(k[:3] for k in kept[-1:])))
            if clear > 1.1 * node[3] and length(node[:3] - end["start"]) < length(way) + 0.5 * node[3]:
                kept.append(node)
        kept = kept or [np.append(start["start"] + way / 2 + np.cross(way, (0.12, 0, 0)), start["room"].min())]
        first_node, last_node = (np.append(organ["start"], organ["room"].min()) for organ in (start, end))
        route = np.array([first_node, *kept, last_node])
        route[:, 3] = np.minimum(0.2 * route[:, 3], bore)
        return rounded(route)

    def _path(self, first: int, last: int) -> list[int]:
        """The bones from `first` to `last` through the skeleton, including both."""
        parents, up, down = self._bones["parent"], [first], [last]
        while up[-1] != down[-1]:
            deeper = up if up[-1] > down[-1] else down
            deeper.append(int(parents[deeper[-1]]))
        return up + down[-2::-1]

    def _nodes(self, path: list[int], lane: tuple[float, float]) -> Array:
        """Each bone's middle and each limb's joint, moved into a lane, with the flesh's radius there."""
        bones, found = self._bones, [(self._middles[path[0]], path[0])]
        for before, row in pairwise(path):
            if bones["role"][child := max(before, row)] != Role.SPINE.value:
                found.append((bones["start"][child], child))
            found.append((self._middles[row], row))
        rows = [row for _, row in found]
        ups = np.cross((1, 0, 0), bones["frame"][rows, :, 1])
        shifts = (lane[1] * ups + vec(lane[0], 0, 0)) * self._radii[rows, None]
        return np.column_stack([np.array([place for place, _ in found]) + shifts, self._radii[rows]])
