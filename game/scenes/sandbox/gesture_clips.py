"""Replaying a body type's recorded gestures over its gait, for the animals that Bullet is not moving.

Stooping, stretching and lying down take the place of the gait. The rest are overlays: each bone's change from standing,
which is added to whatever the bone is doing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.ecosystem import rates
from game.scenes.sandbox.strike_rhythm import strike_shares
from oe.body.components import BONES, LINKS
from oe.body.pose import after
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import BROWSING, CALLING, DISPLAYING, DRINKING, GRAZING, NO_GESTURE, SLEEPING
from oe.control.gesture.measures import CALLING_GAPE, CHEWING_GAPE, LAPPING_GAPE, PANTING_GAPE
from oe.control.mover import BUILDS
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.mesh.coverings.outfit import NO_MOTION
from oe.mesh.coverings.simplified import LodModel
from oe.tasks.gesture_trials import PATH_FRAMES, RecordedGestures
from oe.tasks.locomotion import GaitFrame
from oe.tasks.strike_trials import RecordedStrikes

PATHS = (GRAZING, BROWSING, SLEEPING)
CHEWING_LIFT = 0.13  # of the depth, by which a feeding animal comes back to chew
INVERSE = np.array((-1, -1, -1, 1), np.float32)


class GestureClips(NamedTuple):
    """Each array ends with the shape (bones, 2, 4). Pairs are for the left and the right."""

    paths: Array  # (len(PATHS), PATH_FRAMES)
    shifted: Array  # (2,): what a shift of weight adds to the standing pose
    looking: Array  # (2,), an overlay, as are the rest
    flicking: Array  # (2,)
    displaying: Array  # (2,)
    calling: Array
    gaping: Array
    gaze: float  # radians, in `looking`
    striking: Array  # (2, 2): ahead and behind, each sent and wound up
    crouching: Array  # What a stalker's crouch adds to the standing pose.

    @staticmethod
    def of(
        recorded: RecordedGestures[GaitFrame],
        strikes: RecordedStrikes[GaitFrame],
        model: LodModel,
        posed: Callable[[GaitFrame], Array],
    ) -> "GestureClips":
        world, standing = model.world, posed(recorded.stooping.frames[0])
        bones, trunk = world[BONES], int(world[LINKS]["bone"][world[BUILDS]["trunk"][0]])
        at_rest = NO_MOTION.repeat(len(bones), 0).astype(np.float32)

        def overlay(frame: GaitFrame, links: Array | None = None) -> Array:
            before, now = (_after(motions[[trunk]] * INVERSE, motions) for motions in (standing, posed(frame)))
            change = aligned(_after(before * INVERSE, now), at_rest)
            moved = np.ones(len(bones), bool) if links is None else links[bones["link"]] | links[bones["partner"]]
            return np.where(moved[:, None, None], change, at_rest)

        looking, flicking = (
            np.array([overlay(frame, links) for frame in recorded.turned])
            for links in (recorded.in_neck, recorded.in_tail)
        )
        turned = np.array([posed(frame) for frame in recorded.turned])
        ways = (recorded.stooping, recorded.stretching, recorded.lying)
        paths = [[posed(frame) for frame in path.frames] for path in ways]
        return GestureClips(
            paths=aligned(np.array(paths), standing),
            shifted=aligned(_after(_after(turned, looking * INVERSE), flicking * INVERSE), standing) - standing,
            looking=looking,
            flicking=flicking,
            displaying=np.array([overlay(frame) for frame in recorded.displaying]),
            calling=overlay(recorded.calling),
            gaping=model.face.with_jaws(at_rest, 1.0) if model.face else at_rest,
            gaze=recorded.gaze,
            striking=np.array([[overlay(frame, end.moved) for frame in end[:2]] for end in strikes.ends]),
            crouching=aligned(posed(strikes.crouched), standing) - standing,
        )

    def applied(
        self, motions: Array, animals: Table, body_type: Table, paces: Array, time: float, late: float
    ) -> Array:
        """`motions` are from these animals' gaits at these `paces`, `late` seconds before the last tick ended."""
        share, moment = late / rates.TICK, body_type["moment"][0] * animals["stature"] ** 0.25
        depth, gaze = (
            animals[name] + (before - animals[name]) * share
            for name, before in zip(("recording_depth", "gaze"), animals["shown_before"].T, strict=True)
        )
        clock, since = time / moment + rates.FIDGET_OFFSET * animals["id"], (animals["gesture_time"] - late) / moment
        recording, standing = animals["recording"], 1 - np.minimum(paces, 1)
        awake = (animals["element"] == LAND) * (animals["death"] == 0) * (1 - depth * (recording == SLEEPING))

        shift = -rhythms.shift(clock) * standing * awake * (1 - depth)
        motions += self.shifted[(shift < 0).astype(int)] * _each(np.abs(shift))
        lifted = CHEWING_LIFT * rhythms.lift(since) * animals["chewing"] * (animals["gesture"] != DRINKING)
        self._follow_paths(motions, recording, depth * (1 - lifted), standing)
        sway = (0.5 - 0.5 * rhythms.sway(since))[:, None, None, None].astype(np.float32)
        if len(rows := np.flatnonzero((recording == DISPLAYING) & (depth > 0))):
            swayed = self.displaying[0] + (self.displaying[1] - self.displaying[0]) * sway[rows]
            motions[rows] = _overlaid(motions[rows], swayed, depth[rows])
        upright = awake * (1 - depth * np.isin(recording, PATHS))
        if animals["crouched"].any():
            motions += self.crouching * _each(animals["crouched"] * awake)
        lunge, kick, snap = strike_shares(animals, float(body_type["day_length"][0]), late)
        overlays = (
            *zip(self.striking, (lunge, kick), strict=True),
            (self.calling[None], depth * (recording == CALLING)),
            (self.looking, gaze / self.gaze * upright),
            (self.flicking, rhythms.flick(clock) * awake * (paces < 1.5)),
            (self.gaping[None], np.maximum(gapes(animals, body_type["moment"], time, late), snap)),
        )
        for pair, amounts in overlays:
            bones = np.flatnonzero(np.abs(pair - NO_MOTION).max((0, 2, 3)) > 1e-4)
            if len(bones) and len(rows := np.flatnonzero(np.abs(amounts) > 0.01)):
                own, sides = np.ix_(rows, bones), (amounts[rows] < 0).astype(int)
                motions[own] = _overlaid(motions[own], pair[:, bones][sides], np.abs(amounts[rows]))
        return motions

    def _follow_paths(self, motions: Array, recording: Array, depth: Array, standing: Array) -> None:
        """A walking animal's legs keep their stride, with the change from standing added to them."""
        rows = np.flatnonzero(np.isin(recording, PATHS) & (depth > 0))
        path, at = np.searchsorted(PATHS, recording[rows]), depth[rows] * (PATH_FRAMES - 1)
        frame = np.minimum(at.astype(int), PATH_FRAMES - 2)
        early, later, start = self.paths[path, frame], self.paths[path, frame + 1], self.paths[path, 0]
        kept = 1 - standing[rows] * np.minimum(at, 1)  # of the gait's own difference from the path's first frame
        own = aligned(motions[rows], start)
        motions[rows] = early + (later - early) * _each(at - frame) + (own - start) * _each(kept)


def gapes(animals: Table, moments: Array, time: float, late: float) -> Array:
    """How far chewing, calling or panting opens each animal's jaws, up to 1. `moments` are their adults'."""
    moment = np.maximum(moments, 1e-3) * animals["stature"] ** 0.25
    since, gesture = (animals["gesture_time"] - late) / moment, animals["gesture"]
    panting = PANTING_GAPE * animals["panting"] * (0.8 + 0.2 * rhythms.breath(time / moment, 1.0))
    chewing = np.where(gesture == DRINKING, LAPPING_GAPE, CHEWING_GAPE) * rhythms.chew(since)
    cases = (animals["chewing"], gesture == CALLING, (gesture == NO_GESTURE) & (animals["element"] == LAND))
    return np.asarray(np.select(cases, (chewing, CALLING_GAPE * rhythms.cry(since), panting)))


def aligned(motions: Array, like: Array) -> Array:
    """Flip the sign of dual quaternions where needed, so that they blend with `like` the short way."""
    signs = np.where((motions[..., :1, :] * like[..., :1, :]).sum(-1, keepdims=True) < 0, np.float32(-1), np.float32(1))
    return np.asarray(motions * signs)


def _each(shares: Array) -> Array:
    return shares.astype(np.float32)[:, None, None, None]


def _after(second: Array, first: Array) -> Array:
    second, first = np.broadcast_arrays(second, first)
    return after(second.reshape(-1, 2, 4), first.reshape(-1, 2, 4)).reshape(first.shape).astype(np.float32)


def _overlaid(motions: Array, overlays: Array, amounts: Array) -> Array:
    return _after(motions, NO_MOTION + (overlays - NO_MOTION) * _each(amounts))
