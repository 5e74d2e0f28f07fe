"""A form as it is drawn: its likeness, and its bones' motions at each frame of each gait."""

from typing import NamedTuple

import numpy as np

from game.ecosystem.nearby import gait_of
from game.ecosystem.species import Form
from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array, Table
from oe.mesh.coverings.simplified import Likeness, likeness_of
from oe.sim.engine import rigged
from oe.tasks.locomotion import FRAMES, SPRINT


class Figure(NamedTuple):
    likeness: Likeness
    clips: Array  # (elements, paces, FRAMES, bones, 2, 4)
    dead: Array

    @staticmethod
    def of(form: Form, triangles: int) -> "Figure":
        likeness = likeness_of(form.look, rigged(form.look), triangles)
        bare = Figure(likeness, np.zeros(0), np.zeros(0))
        clips = [
            [[bare.posed(frame.poses, frame.furls) for frame in (gait.frames * FRAMES)[:FRAMES]] for gait in gaits]
            for gaits in form.reel.gaits
        ]
        return bare._replace(
            clips=aligned(np.array(clips), np.array(clips)[:, :1, :1]),
            dead=bare.posed(form.reel.dead.poses, form.reel.dead.furls),
        )

    def posed(self, poses: Array, furls: Array, grip: float = 0.0) -> Array:
        world = self.likeness.world
        world[LINKS]["furl"] = furls
        return bone_motions(world[BONES], world[LINKS], poses, np.array([grip])).astype(np.float32)

    def replayed(self, animals: Table, form: Table, late: float) -> Array:
        """As its trials moved at these animals' speeds, `late` seconds before the phases that they have."""
        gaits, ways = gait_of(animals, form), animals["way"]
        slower = np.minimum(gaits.astype(int), SPRINT - 1)
        cycles = form["cycles"][0, ways, (gaits > 1.5).astype(int)] / np.sqrt(animals["stature"])
        frame, share = np.divmod((animals["phase"] - late * cycles * np.sign(animals["speed"])) * FRAMES, 1)
        early, later = frame.astype(int) % FRAMES, (frame.astype(int) + 1) % FRAMES
        paces = [
            mixed(self.clips[ways, pace, early], self.clips[ways, pace, later], share) for pace in (slower, slower + 1)
        ]
        return mixed(paces[0], paces[1], gaits - slower)


def mixed(one: Array, other: Array, shares: Array) -> Array:
    """Poses, with a share for each."""
    blend: Array = one + (other - one) * shares.astype(np.float32)[:, None, None, None]
    return blend


def aligned(motions: Array, like: Array) -> Array:
    """A dual quaternion and its negative are one motion. These are the ones that blend with `like`."""
    signs = np.where((motions[..., :1, :] * like[..., :1, :]).sum(-1, keepdims=True) < 0, np.float32(-1), np.float32(1))
    return np.asarray(motions * signs)
