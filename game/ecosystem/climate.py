"""Heat and cold: the seasons, the places that differ, and what keeps a body warm."""

import math

import numpy as np

from game.ecosystem import rates
from oe.core.arrays import Array
from oe.habitat.conditions import Conditions

SEASONS = ("spring", "summer", "autumn", "winter")
WATER_SEASONS, SEA_ICE = 0.3, -2.0  # Water follows this share of the seasons, and is never colder than this, in C.
LAPSE = 0.12  # Degrees lost for each metre of height: far more than on Earth, so that the rim is a mountain.
SHADE, DARK_ROCK, GLOW = 3.0, 3.0, 25.0  # degrees: lost in full shade, and gained on lava and where it glows
SNOW, SNOW_LIES = 0.9, -4.0  # Its lightness, and the C below which it hides the ground. It starts at 0.
GROWING = ((-45.0, 0.0), (-12.0, 0.55), (6.0, 1.0), (35.0, 1.0), (70.0, 0.25))  # By C: how fast turf and plants grow.
CORE, MILD = 37.0, 15.0  # C: of a warm-blooded body, and of the usual air
# Resistances to heat in m2 K/W. The first two are whole, and the others are for each metre: of fat's depth, of the
# flesh's radius, and of that radius times the length of fur. They are estimates, from the conductivities of fat (0.2),
# flesh (0.35, through a tenth of its radius) and still air in fur (0.045, which lies flat, at an eighth of its length).
SKIN, STILL_AIR = 0.1, 0.16
FAT_RESISTANCE, FLESH_RESISTANCE, FUR_RESISTANCE = 5.0, 0.29, 2.7
# A body is warm-blooded if it has lungs, and if bare in mild air it would lose under this many times its resting burn.
AFFORDABLE = 2.6


def season(time: float) -> str:
    """A world begins in the middle of spring."""
    return SEASONS[round(time / rates.YEAR * len(SEASONS)) % len(SEASONS)]


def temperatures(conditions: Conditions, seasons: float, time: float) -> tuple[float, float]:
    """Those of the air at the shore and of the water, in C."""
    mean, swing = conditions.air.temperature, seasons * math.sin(math.tau * time / rates.YEAR)
    return mean + swing, max(mean + WATER_SEASONS * swing, SEA_ICE)


def local_warmth(altitude: Array, light: Array, lava: Array, glow: Array) -> Array:
    """How many degrees warmer than the shore each place is."""
    warmth: Array = DARK_ROCK * lava + GLOW * glow - LAPSE * altitude.clip(0) - SHADE * (1 - light)
    return warmth


def growth_at(temperature: Array) -> Array:
    """How fast plants grow, against their best."""
    return np.asarray(np.interp(temperature, *np.transpose(GROWING)))


def is_warm_blooded(has_lungs: bool, surface: float, basal: float) -> bool:
    return has_lungs and surface * (CORE - MILD) / (SKIN + STILL_AIR) < AFFORDABLE * basal
