"""Easing an animal's pose when it enters or leaves Bullet, or is first drawn with another model."""

from typing import NamedTuple

import numpy as np

from game.scenes.sandbox.gesture_clips import aligned
from oe.core.arrays import Array
from oe.geometry.frames import smoothstep

FADING = 0.4  # seconds


class Fade(NamedTuple):
    began: float
    motions: Array  # that it began from
    gap: Array  # How far off the animal's place was then.


class Pose(NamedTuple):
    """How an animal is drawn in one frame."""

    time: float
    model: int  # A hash of its look.
    rig: float  # The scale of its rig, or 0 for a replay.
    motions: Array
    spot: Array  # x, y, z and scale
    fade: Fade | None = None

    def motions_for(self, later: "Pose") -> Array:
        """Another model is of another size, so the same pose has other shifts."""
        ratio = 1.0 if later.model == self.model else self.spot[3] / later.spot[3]
        return np.asarray(self.motions * np.array([[1], [ratio]], np.float32))


def eased(last: Pose, now: Pose, is_gesturing: bool) -> Pose:
    """Blend `now`'s arrays, in place, with how the animal was drawn before a hand-over."""
    fade = last.fade if now.model == last.model else None
    resumed = is_gesturing and now.model == last.model and not last.rig  # Bullet goes on from a gesture's own frame.
    if (now.rig, now.model) != (last.rig, last.model) and 0 < now.time - last.time < FADING and not resumed:
        fade = Fade(now.time, last.motions_for(now), (last.spot - now.spot) * (0, 0, 1, 0))
    if not (fade and 0 <= now.time - fade.began < FADING):
        return now
    old = 1 - float(smoothstep(0, FADING, np.array(now.time - fade.began)))
    now.motions[:] += (aligned(fade.motions, now.motions) - now.motions) * old
    now.spot[:] += fade.gap * old
    return now._replace(fade=fade)
