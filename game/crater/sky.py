"""The colours of sky and daylight for a given air. They follow its gases, by artistic rules and not physics."""

from typing import NamedTuple

import numpy as np

from game.crater.maps import TOWARDS_SUN
from oe.core.arrays import Array
from oe.geometry.frames import vec
from oe.habitat.conditions import EARTH_AIR, Air
from oe.render.canvas import Light

SUN, ZENITH, HORIZON = vec(2.15, 1.95, 1.6), vec(0.1, 0.27, 0.68), vec(0.62, 0.74, 0.86)
# The haze that comes with a gas: its colour, and the share of the gas at which it half hides the blue.
SMOGS = {"ch4": (vec(0.85, 0.42, 0.1), 0.012), "so2": (vec(0.8, 0.7, 0.16), 0.05), "co2": (vec(0.78, 0.56, 0.42), 0.5)}
EARTH_HAZE = 1 / 3200  # a metre
MOONLIGHT = vec(0.025, 0.04, 0.08)  # Enough is left at night to play by.
WATER_GLOW = vec(0.012, 0.17, 0.25)


class Sky(NamedTuple):
    light: Light
    zenith: Array
    horizon: Array
    haze: float  # a metre
    cloudiness: float
    water_glow: Array


def sky_of(air: Air, daylight: float = 1.0) -> Sky:
    molecules = air.density / air.mean("molar_mass") / (EARTH_AIR / 0.029)
    depth = molecules * air.mean("scattering")  # of the air to light, against Earth's
    thick = float(np.log(max(depth, 1)) / (1.5 + np.log(max(depth, 1))))
    zenith, horizon = ZENITH * min(depth, 1) ** 1.3, HORIZON * min(depth, 1) ** 0.7
    zenith, sun = zenith + (horizon - zenith) * thick, SUN * (1 - thick * vec(0.2, 0.35, 0.55))
    haze = EARTH_HAZE * depth**0.8
    for gas, (tint, half) in SMOGS.items():
        amount = getattr(air, gas) * min(molecules, 2)
        share, lit = amount / (amount + half), min(molecules, 1) ** 0.5
        zenith, horizon = zenith + (0.55 * tint * lit - zenith) * share, horizon + (tint * lit - horizon) * share
        sun, haze = sun * (1 + (0.9 * tint / tint.max() - 1) * 0.6 * share), haze * (1 + share)
    day = MOONLIGHT + (1 - MOONLIGHT) * daylight
    sun, zenith, horizon = sun * day, zenith * day, horizon * day
    ambient = 0.08 * day**0.4 + 0.45 * horizon + 0.45 * zenith
    tints = (sun, ambient, vec(0.14, 0.15, 0.12) * sun, 0.4 * horizon)
    light = Light(TOWARDS_SUN, *((red, green, blue) for red, green, blue in map(np.ndarray.tolist, tints)))
    return Sky(light, zenith, horizon, haze, min(1.5 * molecules, 1), WATER_GLOW * (0.5 * sun / SUN + 0.85 * ambient))
