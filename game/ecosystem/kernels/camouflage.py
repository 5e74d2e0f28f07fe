"""How plain a coat or a leaf is to see, by its contrast with the ground."""

import math

from game.ecosystem.climate import SNOW, SNOW_LIES
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import patch_of
from oe.core.arrays import Array
from oe.core.vectors import Row, clamp

USUAL_CONTRAST = 0.18  # In each of red, green and blue. A tawny coat on turf has about this.
FAINTEST = 0.2  # Even a perfect match is seen at this share of the usual distance.


@kernel
def visibility(colour: Array, ground: GroundGrids, state: Row, x: float, y: float) -> float:
    """How far off a colour is noticed at a place, against the usual."""
    i, j = patch_of(ground, x, y)
    snow, squares = clamp((state.air_temperature + ground.warmth[i, j]) / SNOW_LIES, 0.0, 1.0), 0.0
    for k in range(3):
        squares += (colour[k] - ground.colours[i, j, k] * (1 - snow) - SNOW * snow) ** 2
    return math.sqrt(FAINTEST**2 + squares / 3 / USUAL_CONTRAST**2)
