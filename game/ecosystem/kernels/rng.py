"""Random numbers hashed from the seed, the tick, the drawer and the purpose, so a save needs no generator state."""

import numpy as np

from game.ecosystem.kernels.compiling import kernel
from oe.core.vectors import Row

FORAGE_SEARCH, SWERVE, SEED_DIRECTION, SEED_DISTANCE, SEED_PASSING = range(1, 6)  # purposes
BREAKING_FREE, HITTING_BACK = 6, 7
CALL = 8
PLANT_CHOICE = 10  # The first of several: one for each plant that is weighed up.


@kernel
def draw(state: Row, drawer: int, purpose: int) -> float:
    """A number from 0 to 1, by the SplitMix64 finaliser. `drawer` is an animal's id, or minus a plant's row."""
    key = state.seed * 0x2545F491 + state.tick * 0x9E3779B97F4A7C1 + drawer * 0x632BE59BD9B4E01 + purpose * 0x1000193
    mixed = np.uint64(key)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
