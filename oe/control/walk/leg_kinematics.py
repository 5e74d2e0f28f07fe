"""Forward and inverse kinematics of all of a body's legs at once, in the axes of its rest pose."""

from typing import NamedTuple

import numpy as np

from oe.body.components import AXES, LEGS, LINKS
from oe.control.components import HABITS
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import crosses

ITERATIONS = 8
DAMPING = (0.07, 0.07, 0.025)  # shares of the leg's length. A foot's height comes before its place.
LONGEST_TURN = 0.4  # radians in one iteration
TWIST_WEIGHT = 0.3  # Twisting a bone is the last choice for moving a foot.
SKEW = np.cross(np.eye(3), np.eye(3)[:, None])  # The matrices of the cross products with X, Y and Z.


class Pose(NamedTuple):
    """Each array starts with the shape (..., legs)."""

    angles: Array  # (axes,) radians
    tip: Array  # (3,)
    turn: Array  # (3, 3): of the last bone
    directions: Array  # (axes, 3): of each axis
    pivots: Array  # (axes, 3)

    def levers(self, point: Array) -> Array:
        """How fast a point on the leg's end moves as each axis turns, in metres a radian."""
        return crosses(self.directions, point[..., None, :] - self.pivots)


class LegChains:
    """The axes from each hip to its tip, or with `ankles` those that turn each foot. Short chains are padded."""

    def __init__(self, world: World, ankles: bool = False) -> None:
        legs, axes, links = world[LEGS], world[AXES], world[LINKS]
        first, count = legs["limb_axes"] * ankles, legs["ankle_axes" if ankles else "limb_axes"]
        places = np.arange(max(count.max(), 1))
        self.used = places < count[:, None]
        self.rows = np.take_along_axis(legs["axes"], (first[:, None] + places) * self.used, 1) * self.used
        own, habits = axes[self.rows], world[HABITS][self.rows]
        self._directions = links["frame"][own["link"], :, own["number"]] * self.used[..., None]
        self._pivots, self._tips, self._reach = links["pivot"][own["link"]], legs["tip"], legs["reach"]
        self._weights = np.where(own["number"] == 1, TWIST_WEIGHT, 1.0)
        self._low, self._high, self._rest = habits["low"], habits["high"], habits["rest"]
        self._skews = np.einsum("lki,iab->lkab", self._directions, SKEW)

    def posed(self, angles: Array) -> Pose:
        sines, cosines = np.sin(angles)[..., None, None], np.cos(angles)[..., None, None]
        turns = np.eye(3) + sines * self._skews + (1 - cosines) * (self._skews @ self._skews)
        bones = np.diff(np.concatenate([self._pivots, self._tips[:, None]], axis=1), axis=1)
        for k in range(1, angles.shape[-1]):
            turns[..., k, :, :] = turns[..., k - 1, :, :] @ turns[..., k, :, :]
        moved = (turns @ bones[..., None])[..., 0]
        ends = self._pivots[:, :1] + moved.cumsum(-2)
        directions = (turns @ self._directions[..., None])[..., 0]
        return Pose(angles, ends[..., -1, :], turns[..., -1, :, :], directions, ends - moved)

    def reaching(self, targets: Array) -> Pose:
        """The pose whose tips are as near to (..., legs, 3) `targets` as the joints allow, by damped least squares."""
        pose = self.posed(np.broadcast_to(self._rest, (*targets.shape[:-2], *self._rest.shape)))
        damping = (np.diag(DAMPING) * self._reach[:, None, None]) ** 2
        for _ in range(ITERATIONS):
            levers, error = pose.levers(pose.tip), targets - pose.tip
            pull = (levers @ error[..., None])[..., 0]
            stopped = np.where(pull > 0, pose.angles >= self._high, pose.angles <= self._low)
            weighted = levers * (self._weights * ~stopped)[..., None]
            change = weighted @ np.linalg.solve(weighted.swapaxes(-1, -2) @ levers + damping, error[..., None])
            change *= LONGEST_TURN / np.maximum(np.abs(change).max(-2, keepdims=True), LONGEST_TURN)
            pose = self.posed(np.clip(pose.angles + change[..., 0], self._low, self._high))
        return pose

    def turning(self, turns: Array) -> Pose:
        """The pose whose last bones are as near to (legs, 3, 3) `turns` as the joints allow."""
        pose = self.posed(np.zeros(self._rest.shape))
        for _ in range(3):
            error = crosses(pose.turn.swapaxes(-1, -2), turns.swapaxes(-1, -2)).sum(-2) / 2
            change = (pose.directions @ error[..., None])[..., 0]
            pose = self.posed(np.clip(pose.angles + change, self._low, self._high))
        return pose


def place_feet(world: World, angles: Array, tips: Array, sole: Array) -> None:
    """Set the legs' `angles` so that their tips are at these points, and their feet are turned by the matrix `sole`."""
    legs, ankles = LegChains(world), LegChains(world, ankles=True)
    reached = legs.reaching(tips)
    angles[legs.rows[legs.used]] = reached.angles[legs.used]
    angles[ankles.rows[ankles.used]] = ankles.turning(reached.turn.transpose(0, 2, 1) @ sole).angles[ankles.used]
