"""Fractal Perlin noise, from the `noise` package where it is installed and from numpy where it is not.

The package has no wheels, so Windows and macOS go without it. Both routes give the same values.
"""

from importlib import import_module
from importlib.util import find_spec

import numpy as np

from oe.core.arrays import Array

DEFAULT_PERIOD = 1024.0
# Ken Perlin's reference permutation of 0..255, and the X and Y of his 16 gradients.
_PERMUTATION = bytes.fromhex(
    "97a0895b5a0f830dc95f6035c2e907e18c24671e458e086325f0150a17be0694f778ea4b001ac53e5efcdbcb75230b2039b12158"
    "ed953857ae147d88aba844af4aa547868b301ba64d929ee7536fe57a3cd385e6dc695c29372ef528f4668f3641193fa101d85049"
    "d14c84bbd05912a9c8c4878274bc9f56a4646dc6adba034034d9e2fa7c7b05ca2693767eff5255d4cfce3be32f103a11b6bd1c2a"
    "dfb7aad577f898022c9aa346dd99659ba72bac09811627fd13626c6e4f71e0e8b2b97068daf661e4fb22f2c1eed2900cbfb3a2f1"
    "513391ebf90eef6b31c0d61fb5c76a9db854ccb07379322d7f0496fe8aeccd5dde72431d1848f38d80c34e42d73d9cb4"
)
_GRADIENT_X = (1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0, 1, -1, 0, 0)
_GRADIENT_Y = (1, 1, -1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1)


def fractal(x: Array, y: Array, octaves: int, period: float = DEFAULT_PERIOD) -> Array:
    """Noise within about -0.7..0.7 that repeats every `period`. Seed it by offsetting `x` and `y`."""
    x, y = np.broadcast_arrays(np.mod(x, period), np.mod(y, period))
    if find_spec("noise") is None:
        return fractal_in_numpy(x, y, octaves, period)
    sample = import_module("noise").pnoise2
    # The last argument, `base`, must stay 0: larger values read outside the package's table.
    points = zip(x.ravel().tolist(), y.ravel().tolist(), strict=True)
    return np.array([sample(a, b, octaves, 0.5, 2.0, period, period, 0) for a, b in points]).reshape(x.shape)


def fractal_in_numpy(x: Array, y: Array, octaves: int, period: float) -> Array:
    x, y = x.astype(np.float32), y.astype(np.float32)
    total = sum(_octave(x * 2**k, y * 2**k, period * 2**k) / 2**k for k in range(octaves))
    return np.asarray(total / (2 - 2.0 ** (1 - octaves)), dtype=float)


def multifractal(points: Array, octaves: int, distortion: float = 0.55) -> Array:
    """Noise in space, from 0 to 1. Each octave is as strong as the ones below it are high, so ridges are rough."""
    bent = points + distortion * np.column_stack([_solid(0.8 * points + shift) for shift in (5.2, 17.9, 31.3)])
    total, strength = np.zeros(len(points)), np.ones(len(points))
    for k in range(octaves):
        ridge = strength * (1 - np.minimum(np.hypot(_solid(bent * 2.03**k + 11.7 * k), 0.12), 1)) ** 2
        total, strength = total + ridge / 2**k, np.minimum(1.6 * ridge, 1)
    return total / (2 - 2.0 ** (1 - octaves)) * 1.2


def _solid(points: Array) -> Array:
    """Noise in three dimensions, summed from three planes that lie askew to the axes."""
    x, y, z = points.T
    planes = ((x + 0.37 * z, y), (y + 0.37 * x + 53.1, z), (z + 0.37 * y, x + 97.7))
    return np.asarray(sum(_octave(u, v, DEFAULT_PERIOD) for u, v in planes))


def _octave(x: Array, y: Array, period: float) -> Array:
    table = np.frombuffer(_PERMUTATION, np.uint8).astype(int)
    gradient_x, gradient_y = np.array(_GRADIENT_X), np.array(_GRADIENT_Y)
    column, row = np.floor(x), np.floor(y)
    u, v = x - column, y - row

    def corner(right: int, up: int) -> Array:
        i = np.mod(column + right, period).astype(int) & 255
        j = np.mod(row + up, period).astype(int) & 255
        gradient = table[table[(table[i] + j) & 255]] & 15
        slope: Array = (u - right) * gradient_x[gradient] + (v - up) * gradient_y[gradient]
        return slope

    ease_u, ease_v = (t**3 * (t * (t * 6 - 15) + 10) for t in (u, v))
    bottom = corner(0, 0) * (1 - ease_u) + corner(1, 0) * ease_u
    top = corner(0, 1) * (1 - ease_u) + corner(1, 1) * ease_u
    value: Array = bottom * (1 - ease_v) + top * ease_v
    return value
