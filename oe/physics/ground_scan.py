"""The ground round one creature in a host's world, found by probing and kept as a grid of heights that follows it.

Each probe starts a step's height above the node beside it, so the scan climbs ramps and stairs, and goes under roofs.
"""

import math
from typing import TypeGuard

import numpy as np
from panda3d.bullet import BulletRigidBodyNode, BulletSphereShape, BulletWorld
from panda3d.core import BitMask32, PandaNode, TransformState

from oe.core.arrays import Array, Table
from oe.physics.bullet_rig import LINK_TAG, BulletRig

HALF = 16
NODES = 2 * HALF + 1  # along each side
REACH_IN_SIZES, REACH_IN_HIPS = 0.6, 1.5  # The grid reaches the sum of these from the centre of mass.
HIGHEST_STEP = 0.5  # of hip height. Anything higher is a wall, and not ground.
PROBE_RADIUS = 0.01  # of hip height
ALOFT = 1.5  # Farther than this many body sizes from the ground, a creature needs only its height.
FARTHEST = 1000.0  # body sizes, to look for ground
STEADY_MASS = 3.0  # A loose body is ground if it has this many times the creature's mass. A lighter one gets pushed.
CHANGED = 0.03  # of hip height. If the ground under the creature has moved by more, all of it is scanned again,
REST = 8  # but only once in this many calls.
SWEEP_EVERY = 4  # One row is scanned again in this many calls, to find whatever the host has added or moved.
# Where a hollow deeper than this, in hip heights, has been filled, the feet may meet an edge that they do not know of.
STEPPED = 0.05
STAIR_CAUTION, STAIR_ROUGHNESS = 0.6, 0.6  # There a biped has at least this `caution`, and others this `roughness`.
STALLED = 0.15  # A walker this slow, in sqrt(g h), stops waiting for its feet and pushes on.
UNDERFOOT = (slice(HALF // 2, -HALF // 2),) * 2
FILLINGS, BLUR_REACH = 2, 2  # Hollow corners are filled twice, with the mean over this many nodes to each side.
_REACHES = np.minimum(np.minimum(np.arange(NODES), np.arange(NODES)[::-1]), BLUR_REACH)[:, None]
BLUR = (np.abs(np.arange(NODES) - np.arange(NODES)[:, None]) <= _REACHES) / (2 * _REACHES + 1)


def is_solid(node: PandaNode) -> TypeGuard[BulletRigidBodyNode]:
    return isinstance(node, BulletRigidBodyNode) and node.get_collision_response()


class GroundProbe:
    """Finds the ground by sweeping a small sphere down. Bullet's rays are centimetres out on a large box, or miss it.

    A sweep finds only its first hit, so whatever is not ground has its collision mask cleared until the end of the
    `with` block. Bullet does not step meanwhile, so nothing else sees that.
    """

    def __init__(self, physics: BulletWorld, build: Table) -> None:
        self._physics, self._steady_mass = physics, STEADY_MASS * float(build["mass"])
        self._step_height = HIGHEST_STEP * float(build["hip_height"])
        self._sphere = BulletSphereShape(PROBE_RADIUS * float(build["hip_height"]))
        self._hidden: list[tuple[PandaNode, BitMask32]] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        while self._hidden:
            node, mask = self._hidden.pop()
            node.set_into_collide_mask(mask)

    def height(self, x: float, y: float, top: float, bottom: float) -> float:
        """Of the first ground between two heights. It is NaN if there is none, or if `top` is inside a wall."""
        start, end = TransformState.make_pos((x, y, top)), TransformState.make_pos((x, y, bottom))
        while (hit := self._physics.sweep_test_closest(self._sphere, start, end)).has_hit():
            if self._is_ground(node := hit.node):
                return hit.hit_pos.z if hit.hit_fraction else math.nan
            self._hidden.append((node, node.get_into_collide_mask()))
            node.set_into_collide_mask(BitMask32.all_off())
        return math.nan

    def height_beside(self, x: float, y: float, known: float, distance: float) -> float:
        """From the height that is `known` some way off. Walls and drops count as level, and are met by contact."""
        rise = self._step_height + distance
        height = self.height(x, y, known + rise, known - rise)
        return known if math.isnan(height) else height

    def heights_round(self, place: Array, xs: Array, ys: Array) -> Array:
        """Near some feet at `place`, or minus infinity where there is no ground."""
        (x, y, z), points = place.tolist(), np.broadcast(xs, ys)
        rises = np.ravel(self._step_height + np.hypot(xs - x, ys - y) / 2).tolist()
        with self:
            found = [self.height(u, v, z + rise, z - rise) for (u, v), rise in zip(points, rises, strict=True)]
        return np.array([-math.inf if math.isnan(height) else height for height in found]).reshape(points.shape)

    def _is_ground(self, node: PandaNode) -> bool:
        if not is_solid(node) or node.has_tag(LINK_TAG):
            return False
        return not node.mass or node.is_kinematic() or node.mass > self._steady_mass


class GroundScan:
    def __init__(self, rig: BulletRig) -> None:
        self.rig, self._probe = rig, GroundProbe(rig.space.physics, rig.mover.build)
        self._size, self._hip = float(rig.mover.build["size"]), float(rig.mover.build["hip_height"])
        self._cell = (REACH_IN_SIZES * self._size + REACH_IN_HIPS * self._hip) / HALF
        self._heights, self._calls = np.zeros((NODES, NODES)), 0
        self._published = self._heights.copy()
        self.rescan()

    def bind(self, heights: Array) -> None:
        """Keep the grid that kernels read in this array from now on."""
        self._published = heights
        self._publish()

    def rescan(self) -> None:
        with self._probe:
            self._scan_all()
        self._publish()

    def follow(self) -> None:
        with self._probe:
            self._follow()
        self._publish()
        hollow = (self._published[UNDERFOOT] - self._heights[UNDERFOOT]).max() / self._hip
        if hollow > STEPPED:
            self._mind_the_steps()

    def _mind_the_steps(self) -> None:
        """A biped slows down. With more legs, a walker sets its feet wide and waits for them, as among rocks."""
        walk = self.rig.mover.walk
        if self.rig.mover.build["leg_count"] <= 2:
            walk["caution"] = max(walk["caution"], STAIR_CAUTION)
        elif walk["ground_speed"] > STALLED * math.sqrt(self.rig.space.physics.get_gravity().length() * self._hip):
            walk["roughness"] = max(walk["roughness"], STAIR_ROUGHNESS)

    def _scan_all(self) -> None:
        now, heights = self.rig.mover.now, self._heights
        self._middle = [round(along / self._cell) for along in now["centre"][:2].tolist()]  # in cells
        self._scanned_at, (heights[:], self._aloft) = self._calls, self._floor()
        if self._aloft:
            return
        x, y = (along * self._cell for along in self._middle)
        outwards = [(HALF + side * k, HALF + side * (k - 1)) for side in (1, -1) for k in range(1, HALF + 1)]
        for node, inner in outwards:
            along = y + (node - HALF) * self._cell
            heights[HALF, node] = self._probe.height_beside(x, along, heights[HALF, inner], self._cell)
        for row, inner in outwards:
            self._scan_line(0, row, inner)

    def _follow(self) -> None:
        self._calls += 1
        centre = self.rig.mover.now["centre"].tolist()
        shifts = [round(centre[axis] / self._cell) - self._middle[axis] for axis in range(2)]
        if self._aloft or max(map(abs, shifts)) > HALF:
            self._scan_all()
            return
        for axis, shift in enumerate(shifts):
            for _ in range(abs(shift)):
                self._scroll(axis, 1 if shift > 0 else -1)
        floor, aloft = self._floor()
        moved = abs(floor - self._heights[HALF, HALF]) > CHANGED * self._hip
        if aloft or (moved and self._calls - self._scanned_at >= REST):
            self._scan_all()
        elif self._calls % SWEEP_EVERY == 0:
            turn = self._calls // SWEEP_EVERY % (2 * HALF)
            side, k = 1 if turn % 2 else -1, turn // 2 + 1
            self._scan_line(0, HALF + side * k, HALF + side * (k - 1))

    def _floor(self) -> tuple[float, bool]:
        """The ground's height under the creature, and whether that is too far down to matter to its feet."""
        (x, y), z = (along * self._cell for along in self._middle), float(self.rig.mover.now["centre"][2])
        reach, near, far = float(self.rig.mover.build["footprint"]), ALOFT * self._size, FARTHEST * self._size
        for dx, dy in ((0, 0), (reach, 0), (-reach, 0), (0, reach), (0, -reach)):  # Its middle may be over a gap.
            if not math.isnan(height := self._probe.height(x + dx, y + dy, z, z - near)):
                return height, False
        height = self._probe.height(x, y, z - near, z - far)
        return z - far if math.isnan(height) else height, True

    def _scroll(self, axis: int, side: int) -> None:
        self._middle[axis] += side
        self._heights[:] = np.roll(self._heights, -side, axis)
        self._scan_line(axis, HALF + side * HALF, HALF + side * (HALF - 1))

    def _scan_line(self, axis: int, line: int, inner: int) -> None:
        """The nodes whose index along `axis` is `line`, from the heights of those at `inner`."""
        lines, cell, beside = self._heights.T if axis else self._heights, self._cell, self._probe.height_beside
        fixed, first = (self._middle[axis] + line - HALF) * cell, self._middle[1 - axis] - HALF
        points = [((first + k) * cell, fixed) if axis else (fixed, (first + k) * cell) for k in range(NODES)]
        lines[line] = [beside(x, y, known, cell) for (x, y), known in zip(points, lines[inner].tolist(), strict=True)]

    def _publish(self) -> None:
        """Hollow corners are filled, so that stairs feel like a ramp over their edges and the feet clear those."""
        now, filled = self.rig.mover.now, self._heights
        for _ in range(FILLINGS):
            filled = np.maximum(filled, BLUR @ filled @ BLUR.T)
        self._published[:] = filled
        now["ground_cell"], now["ground_middle"] = self._cell, [along * self._cell for along in self._middle]
