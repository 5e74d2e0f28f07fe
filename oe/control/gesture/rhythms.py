"""The timing of small motions. Bodies in Bullet and their replays share these, so each takes a number or an array.

Times are in moments, which go with the fourth root of a body's size, as heartbeats and breaths do.
"""

from typing import Any

import numpy as np

TAU = 2 * np.pi
# Periods, in moments.
BREATH, PANT, CHEW, MOUTHFUL, CALL, SWAY = 3.4, 0.5, 0.42, 3.2, 1.6, 1.3
FLICK, FLICK_EVERY, SHIFT_EVERY = 0.7, 7.3, 19.0
BITING = 0.55  # The share of each mouthful for which the mouth is at the food.


def moment_of(hip_height: Any) -> Any:
    """In seconds, for hips this many metres high."""
    return hip_height**0.25


def breath(time: Any, panting: Any) -> Any:
    """From -1, with empty lungs, to 1."""
    return (1 - panting) * np.sin(TAU * time / BREATH) + panting * np.sin(TAU * time / PANT)


def chew(time: Any) -> Any:
    """From 0, with the jaws shut, to 1."""
    return 0.5 - 0.5 * np.cos(TAU * time / CHEW)


def lift(time: Any) -> Any:
    """From 0, while the mouth is at the food, to 1, as it is lifted away to chew."""
    return np.sin(np.pi * np.maximum(time / MOUTHFUL % 1 - BITING, 0.0) / (1 - BITING)) ** 2


def cry(time: Any) -> Any:
    """From 0 to 1: how wide the jaws are in a call."""
    return np.minimum(2 * np.sin(np.pi * time / CALL) ** 2, 1.0)


def sway(time: Any) -> Any:
    """From -1, right, to 1, in a display."""
    return np.sin(TAU * time / SWAY)


def flick(time: Any) -> Any:
    """From -1 to 1: the tail lashes twice, at uneven times, and is still between."""
    since = (time + 1.9 * np.sin(0.23 * time)) % FLICK_EVERY
    return np.sin(TAU * since / FLICK) * np.sin(np.pi * np.minimum(since / (2 * FLICK), 1.0))


def shift(time: Any) -> Any:
    """From -1 to 1: the side that bears more weight. It stays on each for a while."""
    return np.minimum(np.maximum(5 * np.sin(TAU * time / SHIFT_EVERY + np.sin(0.13 * time)), -1.0), 1.0)


def glance(time: Any) -> Any:
    """From -1 to 1: where an idle head looks."""
    return np.minimum(np.maximum(3 * np.sin(0.48 * time) * np.sin(0.27 * time) ** 3, -1.0), 1.0)
