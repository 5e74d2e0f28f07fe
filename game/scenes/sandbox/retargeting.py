"""Fitting a body type's poses to individuals with other proportions.

Each bone keeps its recorded rotation, and is moved so that its joint stays whole. The body is then tilted and raised
until it rests on the ground as the recorded one did, and its neck is bent until its mouth is as near to the ground.
Arrays of motions are (animals, bones, 2, 4), and arrays of weights are (animals, targets).
"""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import crosses, smoothstep

GROUND_LEVEL, STOOPED = 0.1, 0.45  # In the standing height: a mouth is at the ground below the first, and near it.
STEADYING = 0.1  # In the standing height: supports that are much closer together than this set no tilt.
MOST_TILT = 0.4  # radians
STEEPEST_NECK = -0.95  # the sine of its slope
TIMES_I = np.array([(0, 0, 0, -1), (0, 0, 1, 0), (0, -1, 0, 0), (1, 0, 0, 0)], np.float32)  # q @ this is i q.


class Landmarks(NamedTuple):
    """Points that ride on bones."""

    bones: Array
    points: Array  # (points, 3), at rest
    targets: Array  # (targets, points, 3): how far each moves at a weight of 1

    def shifts(self, weights: Array) -> Array:
        return np.tensordot(weights, self.targets, 1)

    def posed(self, motions: Array, weights: Array | None = None) -> Array:
        """(animals, points, 3). With no `weights`, they are those of the model itself."""
        real, dual = motions[:, self.bones].transpose(2, 0, 1, 3)
        shifts = real[..., 3:] * dual[..., :3] - dual[..., 3:] * real[..., :3] + crosses(real[..., :3], dual[..., :3])
        points = self.points if weights is None else self.points + self.shifts(weights)
        return np.asarray(_turned(real, points) + shifts * _doubled_inverse(real))


class Retargeter(NamedTuple):
    joints: Landmarks  # Where each bone starts, on its parent.
    ancestors: Array  # (bones, bones): 1 where the column is the row's bone, or one that it hangs from
    centre: Landmarks  # of mass, on the trunk
    supports: Landmarks  # The soles, and the middles of some spheres of the trunk.
    support_radii: Array  # (1 + targets, supports): the model's own, and then how each target changes them
    tilts: Array  # (targets,): the radians about X that level its soles again, as it stands
    stand_height: float
    mouth: Landmarks
    neck: Landmarks  # Its root.
    neck_shares: Array  # (bones,): each one's share in a bend of the neck
    head: Landmarks  # Its middle.
    face: Landmarks  # The pivot of each of the face's extra bones.

    def fitted(self, motions: Array, weights: Array, ashore: Array, resting: Array) -> tuple[Array, Array]:
        """Each animal's own motions, and how far it must be raised to rest on the ground, if it is `ashore`.

        As `resting` goes from 0 to 1, its tilt follows its pose. One that strides keeps a steady tilt, not to rock.
        """
        if not weights.any():
            return motions, np.zeros(len(motions))
        reals, shifts = motions[:, :, 0], self.joints.shifts(weights)
        moves = self.ancestors @ (_turned(reals[:, self.joints.bones], shifts) - _turned(reals, shifts))
        moves -= moves[:, self.centre.bones] + _turned(reals[:, self.centre.bones], self.centre.shifts(weights))
        own = _moved(motions, moves)
        tilts, lifts = self._grounding(motions, own, weights, resting * ashore)
        lifts *= ashore
        own = _pitched(own, tilts[:, None])
        bends = self._neck_bends(motions, own, weights, lifts) * ashore
        if len(rows := np.flatnonzero(np.abs(bends) > 1e-3)):
            pivots = self.neck.posed(own[rows], weights[rows])
            own[rows] = _moved(_pitched(_moved(own[rows], -pivots), bends[rows, None] * self.neck_shares), pivots)
        return own, lifts

    def fitted_faces(self, skeletons: Array, faces: Array, weights: Array) -> Array:
        """The motions of the face's extra bones, about each animal's own eyes and chin."""
        shifts = self.face.shifts(weights)
        return _moved(faces, _turned(skeletons[:, self.face.bones, 0], shifts) - _turned(faces[:, :, 0], shifts))

    def _grounding(self, recorded: Array, own: Array, weights: Array, resting: Array) -> tuple[Array, Array]:
        """The radians about X, and then the lift, that put back on the ground the supports that were on it.

        The tilt is a least-squares fit. With all the weight on one spot, it falls back on that of a standing body.
        """
        usual = self.supports.posed(recorded)[..., 2] - self.support_radii[0]
        _, ahead, heights = self.supports.posed(own, weights).transpose(2, 0, 1)
        heights = heights - self.support_radii[0] - weights @ self.support_radii[1:]
        bearing = np.exp((usual.min(1, keepdims=True) - usual) / (GROUND_LEVEL * self.stand_height))
        arms = ahead - np.average(ahead, 1, bearing, keepdims=True)
        standing, prior = weights @ self.tilts, (STEADYING * self.stand_height) ** 2
        moments = (bearing * arms * (usual - heights)).sum(1) + prior * standing
        tilts = (moments / ((bearing * arms**2).sum(1) + prior)).clip(-MOST_TILT, MOST_TILT)
        tilts = standing + (tilts - standing) * resting
        return tilts, usual.min(1) - (heights + np.sin(tilts)[:, None] * ahead).min(1)

    def _neck_bends(self, recorded: Array, own: Array, weights: Array, lifts: Array) -> Array:
        """The radians that keep a long neck out of the ground, and bring a short one down to it."""
        usual = self.mouth.posed(recorded)[:, 0, 2] + self.stand_height
        mouths, roots = (landmark.posed(own, weights)[:, 0] for landmark in (self.mouth, self.neck))
        heights, (_, ahead, above) = mouths[:, 2] + lifts + self.stand_height, (mouths - roots).T
        wanted = heights + (usual - heights) * smoothstep(STOOPED, GROUND_LEVEL, usual / self.stand_height)
        wanted = np.maximum(wanted, np.minimum(usual, GROUND_LEVEL * self.stand_height))
        reach = np.hypot(ahead, above) + 1e-9
        slopes = ((above + wanted - heights) / reach).clip(np.minimum(above / reach, STEEPEST_NECK), 1)
        facing = smoothstep(-0.5, -0.2, ahead / reach)  # A sleeper's head may be turned back.
        return np.asarray((np.arcsin(slopes) - np.arcsin(above / reach)) * facing)


def _doubled_inverse(reals: Array) -> Array:
    """2 over the square of each quaternion's length. A blend of two is shorter than 1."""
    return np.asarray(2 / np.einsum("...i,...i->...", reals, reals)[..., None])


def _turned(reals: Array, vectors: Array) -> Array:
    across = crosses(reals[..., :3], vectors) * _doubled_inverse(reals)
    return np.asarray(vectors + reals[..., 3:] * across + crosses(reals[..., :3], across))


def _moved(motions: Array, shifts: Array) -> Array:
    """Each motion, and then a shift."""
    moved, reals, halves = motions.copy(), motions[:, :, 0], shifts / 2
    moved[:, :, 1, :3] += reals[..., 3:] * halves + crosses(halves, reals[..., :3])
    moved[:, :, 1, 3] -= np.einsum("...i,...i->...", reals[..., :3], halves)
    return moved


def _pitched(motions: Array, angles: Array) -> Array:
    """Each motion, and then a turn about X."""
    halves = angles.astype(np.float32)[..., None, None] / 2
    turned = (motions.reshape(-1, 4) @ TIMES_I).reshape(motions.shape)
    return np.asarray(np.cos(halves) * motions + np.sin(halves) * turned)
