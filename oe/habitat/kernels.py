"""The height of the ground, the water's surface, and the air's density and wind at a point, for other kernels."""

import math

from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, clamp, of, plus, scaled
from oe.habitat.conditions import EARTH_GRAVITY, WAVES

THIN_LAYER = 40.0  # metres under the ceiling, through which the air runs out
WIND_LAYER = 2.0  # metres over the ground, at which the wind has half its speed
THERMAL_SPREAD = 0.08  # A thermal's radius grows by this for each metre of height.


@kernel
def grid_height(heights: Array, cell: float, x: float, y: float) -> float:
    """As `Heightfield.height_at`, for a grid whose middle is the origin."""
    last = len(heights) - 1
    u, v = x / cell + last / 2, y / cell + last / 2
    # Written so that a NaN also lands inside the array.
    u, v = min(u, last - 1e-6) if u > 0 else 0.0, min(v, last - 1e-6) if v > 0 else 0.0
    i, j = int(u), int(v)
    a, b = u - i, v - j
    if a + b <= 1:
        return float(heights[i, j] * (1 - a - b) + heights[i + 1, j] * a + heights[i, j + 1] * b)
    return float(heights[i + 1, j + 1] * (a + b - 1) + heights[i + 1, j] * (1 - b) + heights[i, j + 1] * (1 - a))


@kernel
def water_surface(medium: Row, at: Vec) -> float:
    level = medium.water_level
    for x, y, share in WAVES:
        speed = math.sqrt(EARTH_GRAVITY * math.hypot(x, y))
        level += medium.wave_height * share * math.sin(x * at[0] + y * at[1] - speed * medium.time)
    return float(level)


@kernel
def air_density(medium: Row, z: float) -> float:
    thinned = math.exp(-max(z - medium.water_level, 0.0) * medium.thinning)
    return float(medium.air_density * thinned * clamp((medium.ceiling - z) / THIN_LAYER, 0.0, 1.0))


@kernel
def wind_at(medium: Row, thermals: Array, at: Vec, height: float) -> Vec:
    """`height` is over the ground."""
    height = max(min(height, at[2] - medium.water_level), 0.0)
    rising = 0.0
    for k in range(len(thermals)):
        radius = thermals[k, 2] + THERMAL_SPREAD * height
        away = ((at[0] - thermals[k, 0]) ** 2 + (at[1] - thermals[k, 1]) ** 2) / radius**2
        if away < 9:
            rising += thermals[k, 3] * math.exp(-away) * height / (height + 0.3 * thermals[k, 2])
    return plus(scaled(of(medium.wind), height / (height + WIND_LAYER)), (0.0, 0.0, rising), 1.0)
