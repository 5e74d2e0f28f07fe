"""Chance that depends only on who draws, when and what for, so that a saved world goes on as it would have."""

import numpy as np

from oe.core.compiler import kernel
from oe.core.vectors import Row


@kernel
def draw(state: Row, who: int, purpose: int) -> float:
    """From 0 to 1, by the SplitMix64 finaliser."""
    mixed = np.uint64(
        state.seed * 0x2545F491 + state.tick * 0x9E3779B97F4A7C1 + who * 0x632BE59BD9B4E01 + purpose * 0x1000193
    )
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
