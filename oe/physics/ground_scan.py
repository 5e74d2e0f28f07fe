"""The ground round one creature in a host's world, found by rays and kept as a grid of heights that follows it.

Each ray starts a step's height above the node beside it, so the scan follows ramps and stairs, and passes under roofs.
"""

import math

import numpy as np
from panda3d.bullet import BulletRigidBodyNode, BulletWorld
from panda3d.core import PandaNode

from oe.core.arrays import Array, Table
from oe.physics.bullet_rig import LINK_TAG, BulletRig

HALF = 20
NODES = 2 * HALF + 1  # along each side
REACH_IN_SIZES, REACH_IN_HIPS = 0.6, 1.5  # The grid reaches the sum of these from the centre of mass.
HIGHEST_STEP = 0.5  # of hip height. Anything higher is a wall, and not ground.
ALOFT = 1.5  # Farther than this many body sizes from the ground, a creature needs only its height.
FARTHEST = 1000.0  # body sizes, to look for ground
STEADY_MASS = 3.0  # A loose body is ground if it has this many times the creature's mass. A lighter one gets pushed.
CHANGED = 0.03  # of hip height. If the ground under the creature has moved by more, all of it is scanned again,
REST = 8  # but only once in this many calls.
SWEEP_EVERY = 4  # One row is scanned again in this many calls, to find whatever the host has added or moved.


def is_solid(node: PandaNode) -> bool:
    return isinstance(node, BulletRigidBodyNode) and node.get_collision_response()


class GroundRays:
    def __init__(self, physics: BulletWorld, build: Table) -> None:
        self._physics, self._steady_mass = physics, STEADY_MASS * float(build["mass"])
        self._step_height = HIGHEST_STEP * float(build["hip_height"])

    def height(self, x: float, y: float, top: float, bottom: float) -> float:
        """Of the first ground between two heights, or NaN."""
        start, end = (x, y, top), (x, y, bottom)
        first = self._physics.ray_test_closest(start, end)
        if not first.has_hit():
            return math.nan
        if self._is_ground(first.node):
            return top + (bottom - top) * first.hit_fraction
        hits = self._physics.ray_test_all(start, end).get_hits()
        shares = [hit.hit_fraction for hit in hits if self._is_ground(hit.node)]
        return top + (bottom - top) * min(shares, default=math.nan)

    def height_beside(self, x: float, y: float, known: float, distance: float) -> float:
        """From the height that is `known` some way off. Walls and drops count as level, and are met by contact."""
        rise = self._step_height + distance
        height = self.height(x, y, known + rise, known - rise)
        return known if math.isnan(height) else height

    def heights_round(self, place: Array, xs: Array, ys: Array) -> Array:
        """Near some feet at `place`, or minus infinity where there is no ground."""
        x, y, z = place.tolist()
        rises = self._step_height + np.hypot(xs - x, ys - y) / 2
        heights: Array = np.nan_to_num(np.vectorize(self.height)(xs, ys, z + rises, z - rises), nan=-math.inf)
        return heights

    def _is_ground(self, node: PandaNode) -> bool:
        if not isinstance(node, BulletRigidBodyNode) or node.has_tag(LINK_TAG) or not node.get_collision_response():
            return False
        return not node.mass or node.is_kinematic() or node.mass > self._steady_mass


class GroundScan:
    def __init__(self, rig: BulletRig) -> None:
        self.rig, self._rays = rig, GroundRays(rig.space.physics, rig.mover.build)
        self._size, self._hip = float(rig.mover.build["size"]), float(rig.mover.build["hip_height"])
        self._cell = (REACH_IN_SIZES * self._size + REACH_IN_HIPS * self._hip) / HALF
        self._heights, self._calls = np.zeros((NODES, NODES)), 0
        self.rescan()

    def bind(self, heights: Array) -> None:
        """Keep the grid in this array from now on."""
        heights[:] = self._heights
        self._heights = heights

    def rescan(self) -> None:
        now, heights = self.rig.mover.now, self._heights
        self._middle = [round(along / self._cell) for along in now["centre"][:2].tolist()]  # in cells
        self._scanned_at, (heights[:], self._aloft) = self._calls, self._floor()
        self._publish()
        if self._aloft:
            return
        x, y = (along * self._cell for along in self._middle)
        outwards = [(HALF + side * k, HALF + side * (k - 1)) for side in (1, -1) for k in range(1, HALF + 1)]
        for node, inner in outwards:
            along = y + (node - HALF) * self._cell
            heights[HALF, node] = self._rays.height_beside(x, along, heights[HALF, inner], self._cell)
        for row, inner in outwards:
            self._scan_line(0, row, inner)

    def follow(self) -> None:
        self._calls += 1
        centre = self.rig.mover.now["centre"].tolist()
        shifts = [round(centre[axis] / self._cell) - self._middle[axis] for axis in range(2)]
        if self._aloft or max(map(abs, shifts)) > HALF:
            self.rescan()
            return
        for axis, shift in enumerate(shifts):
            for _ in range(abs(shift)):
                self._scroll(axis, 1 if shift > 0 else -1)
        self._publish()
        floor, aloft = self._floor()
        moved = abs(floor - self._heights[HALF, HALF]) > CHANGED * self._hip
        if aloft or (moved and self._calls - self._scanned_at >= REST):
            self.rescan()
        elif self._calls % SWEEP_EVERY == 0:
            turn = self._calls // SWEEP_EVERY % (2 * HALF)
            side, k = 1 if turn % 2 else -1, turn // 2 + 1
            self._scan_line(0, HALF + side * k, HALF + side * (k - 1))

    def _floor(self) -> tuple[float, bool]:
        """The ground's height under the creature, and whether that is too far down to matter to its feet."""
        (x, y), z = (along * self._cell for along in self._middle), float(self.rig.mover.now["centre"][2])
        reach, near, far = float(self.rig.mover.build["footprint"]), ALOFT * self._size, FARTHEST * self._size
        for dx, dy in ((0, 0), (reach, 0), (-reach, 0), (0, reach), (0, -reach)):  # Its middle may be over a gap.
            if not math.isnan(height := self._rays.height(x + dx, y + dy, z, z - near)):
                return height, False
        height = self._rays.height(x, y, z - near, z - far)
        return z - far if math.isnan(height) else height, True

    def _scroll(self, axis: int, side: int) -> None:
        self._middle[axis] += side
        self._heights[:] = np.roll(self._heights, -side, axis)
        self._scan_line(axis, HALF + side * HALF, HALF + side * (HALF - 1))

    def _scan_line(self, axis: int, line: int, inner: int) -> None:
        """The nodes whose index along `axis` is `line`, from the heights of those at `inner`."""
        lines, cell, beside = self._heights.T if axis else self._heights, self._cell, self._rays.height_beside
        fixed, first = (self._middle[axis] + line - HALF) * cell, self._middle[1 - axis] - HALF
        points = [((first + k) * cell, fixed) if axis else (fixed, (first + k) * cell) for k in range(NODES)]
        lines[line] = [beside(x, y, known, cell) for (x, y), known in zip(points, lines[inner].tolist(), strict=True)]

    def _publish(self) -> None:
        now = self.rig.mover.now
        now["ground_cell"], now["ground_middle"] = self._cell, [along * self._cell for along in self._middle]
