"""A body type as it is drawn: its mesh, and its bones' motions at each frame of each gait."""

from typing import NamedTuple

import numpy as np

from game.ecosystem.body_types import BodyType
from game.ecosystem.nearby import pace_of
from oe.body.components import BODIES, BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array, Table
from oe.geometry.frames import length
from oe.mesh.coverings import patterns
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.coverings.simplified import LodModel, make_lod_model
from oe.sim import rigged
from oe.tasks.locomotion import CRUISE, FRAMES, SPRINT


class AnimatedModel(NamedTuple):
    likeness: LodModel
    tiles: Array  # of the coat
    paint: Paint | None
    clips: Array  # (elements, paces, FRAMES, bones, 2, 4)
    dead: Array

    @staticmethod
    def of(body_type: BodyType, triangles: int) -> "AnimatedModel":
        look = body_type.look
        likeness = make_lod_model(look, rigged(look), triangles, True)
        box, tiles = likeness.world[BODIES][0], patterns.tiles_of(patterns.tiled_layers(look.coat))
        paint = Painter().paint(look, length(box["high"] - box["low"]))
        bare = AnimatedModel(likeness, tiles, paint, np.zeros(0), np.zeros(0))
        clips = [
            [[bare.posed(frame.poses, frame.furls) for frame in (gait.frames * FRAMES)[:FRAMES]] for gait in gaits]
            for gaits in body_type.profile.gaits
        ]
        poses: Array = np.array(clips)
        dead = body_type.profile.dead
        return bare._replace(clips=aligned(poses, poses[:, :1, :1]), dead=bare.posed(dead.poses, dead.furls))

    def posed(self, poses: Array, furls: Array, grip: float = 0.0) -> Array:
        world = self.likeness.world
        world[LINKS]["furl"] = furls
        return bone_motions(world[BONES], world[LINKS], poses, np.array([grip])).astype(np.float32)

    def replayed(self, animals: Table, body_type: Table, late: float) -> Array:
        """Bones' motions from the recorded gaits, at these animals' speeds, `late` seconds before their phases."""
        gaits, elements = pace_of(animals, body_type), animals["element"]
        slower = np.minimum(gaits.astype(int), SPRINT - 1)
        cycles = body_type["cycles"][0, elements, np.maximum(gaits.round().astype(int) - CRUISE, 0)] / np.sqrt(
            animals["stature"]
        )
        frame, share = np.divmod((animals["phase"] - late * cycles * np.sign(animals["speed"])) * FRAMES, 1)
        early, later = frame.astype(int) % FRAMES, (frame.astype(int) + 1) % FRAMES
        slow = mixed(self.clips[elements, slower, early], self.clips[elements, slower, later], share)
        fast = mixed(self.clips[elements, slower + 1, early], self.clips[elements, slower + 1, later], share)
        return mixed(slow, fast, gaits - slower)


def mixed(one: Array, other: Array, shares: Array) -> Array:
    """Blend two lists of poses, with a share for each pose."""
    blend: Array = one + (other - one) * shares.astype(np.float32)[:, None, None, None]
    return blend


def aligned(motions: Array, like: Array) -> Array:
    """Flip the sign of dual quaternions where needed, so that they blend with `like` the short way."""
    signs = np.where((motions[..., :1, :] * like[..., :1, :]).sum(-1, keepdims=True) < 0, np.float32(-1), np.float32(1))
    return np.asarray(motions * signs)
