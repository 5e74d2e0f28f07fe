"""The skeleton of an exported model: its bones at rest and in clips, fewer of them, and keeping it above the floor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BONES
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.export.names import bone_names
from oe.geometry.frames import quaternions, rigid_motions

STILLNESS = 1e-6  # Of bones that never move, the one with least flesh goes first. This is its cost, against moving.


class Skeleton(NamedTuple):
    names: list[str]
    parents: Array  # Each is an earlier row, or NO_ROW.
    rests: Array  # (bones, 4, 4): each bone's frame and start, in the creature's axes

    @staticmethod
    def of(blueprint: Blueprint, world: World) -> "Skeleton":
        bones = world[BONES]
        return Skeleton(bone_names(blueprint, world), bones["parent"], matrices(bones["frame"], bones["start"]))

    def within_parents(self, poses: Array) -> tuple[Array, Array]:
        """Each bone's quaternion and place, from (..., bones, 4, 4) poses in the creature's axes."""
        above = np.where((self.parents == NO_ROW)[:, None, None], np.eye(4), poses[..., self.parents, :, :])
        own = np.linalg.inv(above) @ poses
        return quaternions(own[..., :3, :3].reshape(-1, 3, 3)).reshape(*own.shape[:-2], 4), own[..., :3, 3]

    def posed(self, turns: Array, places: Array) -> Array:
        """The reverse of `within_parents`, for (frames, bones) of each."""
        rotations, _ = rigid_motions(np.stack([turns, 0 * turns], axis=-2).reshape(-1, 2, 4))
        poses = matrices(rotations.reshape(*turns.shape[:2], 3, 3), places)
        for row, parent in enumerate(self.parents.tolist()):
            poses[:, row] = poses[:, row] if parent == NO_ROW else poses[:, parent] @ poses[:, row]
        return poses


class Clip(NamedTuple):
    name: str
    seconds: float
    poses: Array  # (frames, bones, 4, 4), in the creature's axes. The last frame is the same as the first.
    grounded: bool


def matrices(frames: Array, starts: Array) -> Array:
    made = np.tile(np.eye(4), (*starts.shape[:-1], 1, 1))
    made[..., :3, :3], made[..., :3, 3] = frames, starts
    return made


def continuous(turns: Array) -> Array:
    """(frames, bones, 4) quaternions, with their signs chosen so that each is near the one before."""
    flips = np.where((turns[1:] * turns[:-1]).sum(2) < 0, -1, 1)
    return np.concatenate([turns[:1], turns[1:] * np.cumprod(flips, 0)[..., None]])


def above_floor(clip: Clip, skeleton: Skeleton, vertices: Table) -> Clip:
    """The clip, raised wherever its skin would be under Z = 0. A swimmer's or a flyer's is raised as a whole."""
    heights = (clip.poses @ np.linalg.inv(skeleton.rests))[:, :, 2]
    points, bones = np.column_stack([vertices["vertex"], np.ones(len(vertices))]), vertices["bones"].astype(np.intp)
    lowest = np.array([np.einsum("nk,nkj,nj->n", vertices["weights"], own[bones], points).min() for own in heights])
    poses = clip.poses.copy()
    poses[:, :, 2, 3] -= np.minimum(lowest if clip.grounded else lowest.min(keepdims=True), 0)[:, None]
    return clip._replace(poses=poses)


def bones_to_keep(skeleton: Skeleton, clips: Sequence[Clip], vertices: Table, most: int) -> Array:
    """For each bone, the one that takes over its skin: itself, if it is among the `most` that are kept.

    One at a time, the bone is dropped whose skin would stray least in the clips if it followed the bone's parent.
    """
    count, points = len(skeleton.parents), np.column_stack([vertices["vertex"], np.ones(len(vertices))])
    moments, outer = np.zeros((count, 4, 4)), points[:, :, None] * points[:, None]
    for bones, weights in zip(vertices["bones"].T.astype(np.intp), vertices["weights"].T, strict=True):
        np.add.at(moments, bones, outer * weights[:, None, None])
    poses = np.concatenate([skeleton.rests[None], *(clip.poses[::3] for clip in clips)])
    motions, size = (poses @ np.linalg.inv(skeleton.rests))[:, :, :3], np.ptp(points, axis=0).max()
    owners, parents, costs = np.arange(count), skeleton.parents.copy(), np.full(count, np.inf)
    stale = np.flatnonzero(parents != NO_ROW)
    for _ in range(count - most):
        strays = motions[:, stale] - motions[:, parents[stale]]
        costs[stale] = np.einsum("fbij,bjk,fbik->b", strays, moments[stale], strays)
        costs[stale] += STILLNESS * size**2 * moments[stale, 3, 3]
        gone = int(costs.argmin())
        heir = parents[gone]
        moments[heir] += moments[gone]
        owners[owners == gone], parents[parents == gone], costs[gone] = heir, heir, np.inf
        stale = np.flatnonzero(((parents == heir) | (np.arange(count) == heir)) & np.isfinite(costs))
    return owners


def reduced(skeleton: Skeleton, owners: Array) -> tuple[Skeleton, Array, Array]:
    """The skeleton of the bones that own themselves. Also returns their old rows, and each old bone's new row."""
    kept, rows = np.unique(owners, return_inverse=True)
    parents = np.where(skeleton.parents[kept] == NO_ROW, NO_ROW, rows[skeleton.parents[kept]])
    return Skeleton([skeleton.names[row] for row in kept], parents, skeleton.rests[kept]), kept, rows
