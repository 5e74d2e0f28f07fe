"""A body type as it is drawn: its mesh, and its bones' motions at each frame of each gait and gesture."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from game.ecosystem.body_types import BodyType
from game.ecosystem.gesture_orders import lameness
from game.ecosystem.nearby import pace_of
from game.scenes.sandbox.gesture_clips import GestureClips, aligned
from game.scenes.sandbox.proportions import Proportions, furred
from oe.body.components import BODIES, BONES, LINKS
from oe.body.pose import bone_motions
from oe.control.gesture.kinds import SLEEPING
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.geometry.frames import length
from oe.mesh.coverings import patterns
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.coverings.simplified import LodModel, make_lod_model
from oe.sim import rigged
from oe.tasks.locomotion import CRUISE, FRAMES, IDLE, SPRINT, GaitFrame, RecordedGait

GIVING_WAY = 3  # A dying animal has left its last pose by one part in this many of its fall.


class AnimatedModel(NamedTuple):
    likeness: LodModel
    tiles: Array  # of the coat
    paint: Paint | None
    proportions: Proportions
    clips: Array  # (elements, paces, FRAMES, bones, 2, 4)
    dying: Array  # (frames, bones, 2, 4), from standing to lying dead
    limping: Array | None = None  # (FRAMES, bones, 2, 4)
    gestures: GestureClips | None = None

    @staticmethod
    def of(body_type: BodyType, triangles: int) -> "AnimatedModel":
        look, profile = body_type.look, body_type.profile
        likeness = make_lod_model(furred(look), rigged(look), triangles, True)
        box, tiles = likeness.world[BODIES][0], patterns.tiles_of(patterns.tiled_layers(look.coat))
        paint = Painter().paint(look, length(box["high"] - box["low"]))
        mouth = profile.gestures.holder[:2] if profile.gestures else None
        bare = AnimatedModel(likeness, tiles, paint, Proportions.of(likeness, mouth), np.zeros(0), np.zeros(0))

        def posed(frame: GaitFrame) -> Array:
            return bare.posed(frame.poses, frame.furls)

        def cycle(gait: RecordedGait) -> Array:
            return np.array([posed(frame) for frame in (gait.frames * FRAMES)[:FRAMES]])

        clips = np.array([[cycle(gait) for gait in gaits] for gaits in profile.gaits])
        dying, standing = [posed(frame) for frame in profile.dying], clips[LAND, IDLE, 0]
        return bare._replace(
            clips=aligned(clips, clips[:, :1, :1]),
            dying=np.array(list(accumulate(dying, lambda last, motions: aligned(motions, last)))),
            limping=aligned(cycle(profile.limping), standing) if profile.limping else None,
            gestures=GestureClips.of(profile.gestures, profile.strikes, likeness, posed)
            if profile.gestures and profile.strikes
            else None,
        )

    def posed(self, poses: Array, furls: Array, grip: float = 0.0) -> Array:
        world = self.likeness.world
        world[LINKS]["furl"] = furls
        return bone_motions(world[BONES], world[LINKS], poses, np.array([grip])).astype(np.float32)

    def replayed(self, animals: Table, body_type: Table, late: float, time: float = 0.0) -> Array:
        """Bones' motions from the recordings, at the `time` that is `late` seconds before the last tick ended."""
        gaits, elements = pace_of(animals, body_type), animals["element"]
        slower = np.minimum(gaits.astype(int), SPRINT - 1)
        nearest = np.maximum(gaits.round().astype(int) - CRUISE, 0)
        cycles = animals["adult_cycles"][np.arange(len(animals)), elements, nearest] / np.sqrt(animals["stature"])
        frame, share = np.divmod((animals["phase"] - late * cycles * np.sign(animals["speed"])) * FRAMES, 1)
        early, later = frame.astype(int) % FRAMES, (frame.astype(int) + 1) % FRAMES
        slow = mixed(self.clips[elements, slower, early], self.clips[elements, slower, later], share)
        fast = mixed(self.clips[elements, slower + 1, early], self.clips[elements, slower + 1, later], share)
        motions = mixed(slow, fast, gaits - slower)
        lame = lameness(animals) * (elements == LAND) * (1 - np.abs(gaits - CRUISE)).clip(0)
        if self.limping is not None and len(rows := np.flatnonzero(lame)):
            limps = mixed(self.limping[early[rows]], self.limping[later[rows]], share[rows])
            motions[rows] = mixed(motions[rows], limps, lame[rows])
        return self.gestures.applied(motions, animals, body_type, gaits, time, late) if self.gestures else motions

    def collapsed(self, motions: Array, animals: Table, shares: Array) -> Array:
        """The motions of dead animals, these shares of the way through their fall. A sleeper has no way to fall."""
        asleep = animals["recording_depth"] * (animals["recording"] == SLEEPING)
        at = np.maximum(shares, asleep) * (len(self.dying) - 1)
        falling = mixed(self.dying[np.floor(at).astype(int)], self.dying[np.ceil(at).astype(int)], at % 1)
        return mixed(motions, aligned(falling, motions), np.minimum(GIVING_WAY * shares, 1))


def mixed(one: Array, other: Array, shares: Array) -> Array:
    """Blend two lists of poses, with a share for each pose."""
    blend: Array = one + (other - one) * shares.astype(np.float32)[:, None, None, None]
    return blend
