"""The timing by which a far animal replays its recorded strikes."""

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import BITE
from oe.core.arrays import Array, Table

# Through a strike: the shares of its time, how far the weapon is sent or if negative wound up, and the jaws' gape.
TIMES, SWINGS, GAPES = (0, 0.25, 0.45, 0.7, 1), (0, -1, 1, 0.9, 0), (0, 1, 0.9, 0, 0)


def strike_shares(animals: Table, day_length: float, late: float) -> tuple[Array, Array, Array]:
    """How far each animal has swung its front weapon and its rear one, and opened its jaws, `late` seconds ago."""
    left, kicking = animals["strike_time"], animals["kicking"]
    done = np.where(left > 0, 1 - (left + late) / (rates.STRIKE_DAYS * day_length), 1)
    swings = np.interp(done, TIMES, SWINGS)
    return swings * ~kicking, swings * kicking, np.interp(done, TIMES, GAPES) * (animals["action"] == BITE)
