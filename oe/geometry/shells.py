"""The 36 forms of an arthropod's segment, as a palette in which neighbours differ least.

Down the rows the widest place moves from tip to root: club, egg, spike. Along the columns the surface goes from
full and smooth, through fluted and ringed, to spiny. Each fits the box from (-1, 0, -1) to (1, 1, 1).
"""

import numpy as np

from oe.core.arrays import Array

PALETTE = 6
FORMS = PALETTE * PALETTE
# Its rows are club, pear, barrel, egg, cone and spike. Its columns are full, smooth, fluted, ringed, knobbed and spiny.
_WIDEST_AT = (0.8, 0.66, 0.5, 0.36, 0.22, 0.1)
_ROOT_FULLNESS, _TIP_FULLNESS = (0.62, 0.85, 1, 1, 1, 1), (1, 1, 1, 0.85, 0.66, 0.5)
_FULLNESS = (2.75, 2.35, 2.2, 2.12, 2.05, 2.0)
_FLUTES, _RINGS, _KNOBS = (0, 0, 0.06, 0.02, 0, 0), (0, 0, 0, 0.13, 0.08, 0.04), (0, 0, 0, 0, 0.17, 0.36)


def shell_outline(form: int, y: Array) -> Array:
    """A segment's radius at each height, without its flutes, rings and knobs."""
    row, column = divmod(form, PALETTE)
    peak = _WIDEST_AT[row]
    away = np.where(y < peak, (peak - y) / peak, (y - peak) / (1 - peak))
    power = _FULLNESS[column] * np.where(y < peak, _ROOT_FULLNESS[row], _TIP_FULLNESS[row])
    radius: Array = np.maximum(1 - away**power, 0) ** (1 / power)
    return radius


def shell_radius(form: int, y: Array, turn: Array) -> Array:
    """A segment's radius at each height and angle, with its flutes, rings and knobs."""
    column = form % PALETTE
    knobs = (np.cos(3 * turn) * np.sin(5 * np.pi * y)) ** (6 if column < PALETTE - 1 else 14)
    dents = _FLUTES[column] * np.cos(8 * turn) ** 4 + _RINGS[column] * (1 - (5 * y) % 1) + _KNOBS[column] * (1 - knobs)
    radius: Array = shell_outline(form, y) * (1 - dents)
    return radius
