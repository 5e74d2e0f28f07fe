"""The rise and fall of an animal's flanks, as it is drawn."""

import math

import numpy as np

from oe.core.arrays import Array

RESTING_RATE, RATE_SCALING = 53.5 / 60, -0.26  # Breaths a second at 1 kg, and Stahl's (1967) power of a mammal's mass.
PANTING_RATE, FASTEST = 5.0, 3.5  # against the resting rate; and breaths a second, past which the eye sees a flicker
EASY_DEPTH = 0.35  # of a breath at rest, against a heaving one


def breath_at(seconds: Array | float, mass: float, panting: Array | float) -> Array:
    """How full the chest is, from -1 to 1. `panting` is from 0, at rest, to 1."""
    resting = min(RESTING_RATE * mass**RATE_SCALING, FASTEST / 2)
    slow, fast = (np.sin(math.tau * rate * seconds) for rate in (resting, min(PANTING_RATE * resting, FASTEST)))
    return np.asarray(EASY_DEPTH * (1 - panting) * slow + panting * fast)
