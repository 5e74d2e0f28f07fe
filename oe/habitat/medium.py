"""The water, air and gravity round every creature, as the one row of a table that kernels read."""

import numpy as np

from oe.core.arrays import Table
from oe.core.world import Column, Component, vector
from oe.habitat.conditions import CEILING, Conditions

LEAST_FELT_GRAVITY = 0.5  # m/s2
MEDIUM = Component(
    "medium",
    time=Column("Since the start", "s"),
    gravity=Column("Downwards", "m/s2"),
    felt_gravity=Column("What controllers time themselves by, which is never 0", "m/s2"),
    water_level=Column("The mean", "m"),
    wave_height=Column("From the mean to a crest", "m"),
    air_density=Column("At the water", "kg/m3"),
    thinning=Column("The share of that which is lost for each metre of height", "1/m"),
    ceiling=Column("The height at which the air runs out", "m"),
    viscosity=Column("Of the air", "Pa s"),
    oxygen=Column("Its pressure, for each unit of the air's density", "Pa m3/kg"),
    co2=Column("The same for carbon dioxide", "Pa m3/kg"),
    so2=Column("And for sulphur dioxide", "Pa m3/kg"),
    daylight=Column("From 0 to 1"),
    wind=vector("Well above the ground", "m/s"),
)


def describe(medium: Table, conditions: Conditions) -> None:
    """Write the conditions into the medium's one row."""
    air = conditions.air
    set_gravity(medium, conditions.gravity)
    medium["water_level"], medium["wave_height"] = conditions.water_level, conditions.wave_height
    medium["air_density"], medium["viscosity"], medium["wind"] = air.density, air.viscosity, conditions.wind_vector
    medium["daylight"], medium["ceiling"] = conditions.daylight, CEILING
    medium["thinning"] = conditions.gravity / air.pressure_per_density
    medium["oxygen"], medium["co2"], medium["so2"] = np.array((air.o2, air.co2, air.so2)) * air.pressure_per_density


def set_gravity(medium: Table, gravity: float) -> None:
    medium["gravity"], medium["felt_gravity"] = gravity, max(gravity, LEAST_FELT_GRAVITY)
