"""The figures of physiology that both the kernels and the report card use."""

import math

# Muscle gives 150 W/kg for long if it has the oxygen, and has a reserve that lasts 6 s at 400 W/kg.
SUSTAINED, BURST, BURST_SECONDS, EFFICIENCY = 150.0, 400.0, 6.0, 0.23
TIRING = 0.4  # With less of its reserve than this, a body slows.
EARTH_OXYGEN, RICHEST = 21200.0, 1.3  # Pa, and the most that richer air can give, against that
SAFE_CO2, SAFE_SO2 = 5000.0, 5.0  # Pa
WORST_CO2, WORST_SO2 = 8, 100  # The excess at which air is as bad as it can be, in multiples of the safe level.
FAT_ENERGY = 3.7e7  # J/kg
BREAKING = 200e6  # Pa, of bone in bending
DAY = 86400.0
# A sunlit leaf fixes about 20 micromoles of CO2 a second in each square metre, at 0.47 J each.
LEAF_POWER, EARTH_CO2 = 9.4, 40.5  # W/m2, and Pa
HALF_LIGHT, HALF_CO2 = 0.25, 30.0  # At these a leaf gives half of its most: a share of noon, and Pa.
CLEAR_WATER, CAVE_LIGHT = 12.0, 0.01  # metres in which light falls by e, and the share that gets under a roof


def oxygen_uptake(oxygen: float, least_oxygen: float) -> float:
    """The oxygen that organs take up at a partial pressure in pascals, against what they take up on Earth."""
    return min(max((oxygen / EARTH_OXYGEN - least_oxygen) / (1 - least_oxygen), 0.0), RICHEST)


def in_series(breathing: float, circulation: float) -> float:
    """The oxygen that passes through both the organs of breathing and the blood, each of which holds the other back."""
    return breathing * circulation / (breathing + circulation + 1e-30)


def toxicity(co2: float, so2: float) -> float:
    """How poisonous air is, from partial pressures in pascals: 0 for safe air, up to 1 for the worst."""
    return min(max(co2 / SAFE_CO2 - 1, 0.0) / WORST_CO2 + max(so2 / SAFE_SO2 - 1, 0.0) / WORST_SO2, 1.0)


def leaf_power(light: float, depth: float, co2: float) -> float:
    """Watts of sugar from each lit square metre. `light` is against noon's, `depth` of water, and `co2` in pascals."""
    reaching = light * math.exp(-max(depth, 0.0) / CLEAR_WATER)
    in_earth_air = LEAF_POWER * (1 + HALF_LIGHT) * reaching / (reaching + HALF_LIGHT)
    return in_earth_air * (1 + HALF_CO2 / EARTH_CO2) * co2 / (co2 + HALF_CO2)
