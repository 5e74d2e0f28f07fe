"""The lift and drag of a fin or a wing. It takes numbers or arrays, so that kernels and numpy share it."""

from typing import Any

import numpy as np

PLATE_DRAG, STALL, SPAN_EFFICIENCY = 1.8, 1.9, 0.9  # A foil's lift is half lost where it would have reached STALL.
STALL_ANGLE = 0.7  # radians, at which even a short foil stalls


def foil(attack: Any, aspect: Any, stall: float) -> tuple[Any, Any]:
    """The lift and drag coefficients at an angle of attack, leaving out friction."""
    linear = 2 * np.pi * aspect / (2 + np.sqrt(aspect * aspect + 4)) * attack
    attached = 1 / (1 + (linear / stall) ** 8 + (attack * STALL / stall / STALL_ANGLE) ** 8)
    sine = np.sin(attack)
    pressed = (1 - attached) * PLATE_DRAG * sine
    induced = attached * linear * linear / (np.pi * SPAN_EFFICIENCY * aspect)
    return attached * linear + pressed * np.cos(attack), induced + pressed * sine
