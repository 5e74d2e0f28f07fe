"""The square, repeating pictures that coats and brushes are made of. X runs along the body, from tail to head."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from oe.blueprint.coat import FEATURES, Coat, CoatLayer, Pattern
from oe.blueprint.parameters import rgb
from oe.core import images
from oe.core.arrays import Array
from oe.geometry import noise
from oe.geometry.frames import smoothstep

SIDE, NOISE_SIDE, NOISE_PERIOD = images.STORED_SIDE, 128, 4
HARD_EDGED: tuple[Pattern, ...] = ("stripes", "spots", "patches")  # Their alpha is a ramp, which is cut at a half.
# Places on the Mandelbrot set's edge, and how much is seen of each.
MANDELBROT_VIEWS = (
    (-0.6, 0, 1.35),
    (-0.745, 0.113, 0.012),
    (-0.16, 1.035, 0.03),
    (-1.25, 0.02, 0.045),
    (0.285, 0.012, 0.014),
    (-0.56, 0.64, 0.05),
)


class PatternImage(NamedTuple):
    tone: Array  # from the first colour, at 0, to the second
    alpha: Array


def layer_pixels(layer: CoatLayer) -> Array:
    """(SIDE, SIDE, 4) bytes, with row 0 at the top of the picture."""
    return _pixels(layer.pattern, layer.colour, layer.second, layer.seed, layer.cover, layer.image)


@lru_cache(maxsize=2)
def tiled_layers(coat: Coat) -> tuple[CoatLayer, ...]:
    """A coat's layers, without the settings that leave their tiles as they are."""
    return tuple(layer.changed(scale=1, reach=1, opacity=1, mapping="triplanar") for layer in coat.layers)


def tiles_of(layers: Sequence[CoatLayer]) -> Array:
    """(layers, SIDE, SIDE, 4) bytes, with row 0 at the bottom, as in a texture."""
    return np.stack([layer_pixels(layer)[::-1] for layer in layers])


def clear_caches() -> None:
    _pixels.cache_clear()
    picture.cache_clear()


def layer_picture(layer: CoatLayer) -> Image.Image:
    """A layer's tile as it looks on the skin. Loaded back as an image layer, it gives the same pattern."""
    pixels = layer_pixels(layer).copy()
    if layer.pattern in (*HARD_EDGED, "countershading"):
        pixels[..., 3] = (
            255 * smoothstep(122, 133, pixels[..., 3].astype(float)) if layer.pattern in HARD_EDGED else 255
        )
    return Image.fromarray(pixels)


@lru_cache(maxsize=12)
def _pixels(pattern: Pattern, first: str, second: str, seed: int, cover: float, image: bytes) -> Array:
    if image:
        return np.asarray(images.unpack_stored(image).resize((SIDE, SIDE)))
    tone, alpha = picture(pattern, seed, cover)
    ramp = np.linspace((*rgb(first), 0), (*rgb(second), 0), 256)
    pixels: Array = (255 * ramp).round().astype(np.uint8)[tone]
    pixels[..., 3] = alpha
    return pixels


@lru_cache(maxsize=12)
def picture(pattern: Pattern, seed: int, cover: float) -> PatternImage:
    """A pattern's tone and alpha, as bytes."""
    y, x = (np.indices((SIDE, SIDE), np.float32) + 0.5) / SIDE
    shifts = np.random.default_rng(seed).random((8, 2)).tolist()

    def ripple(k: int, times: int = 1, dx: Array | float = 0.0, dy: Array | float = 0.0) -> Array:
        return _noise(times * (x[:1] + dx) + shifts[k][0], times * (y[:, :1] + dy) + shifts[k][1])

    tone, alpha = cover + 0.9 * ripple(0), np.ones_like(x)
    match pattern:
        case "countershading":
            alpha = 0.5 + 0.6 * ripple(1, 2) * cover
        case "stripes":
            band = np.sin(2 * np.pi * (FEATURES[pattern] * x + 0.75 * ripple(1) + 0.1 * ripple(2, 3)))
            alpha = 0.5 + 0.22 * (band + 1.8 * (cover - 0.58) + 1.2 * ripple(3))
        case "spots" | "patches":
            near, beyond, cell_value = _cells(x + 0.03 * ripple(1, 2), y + 0.03 * ripple(2, 2), FEATURES[pattern], seed)
            size = (0.1 + 0.42 * cover) * (0.72 + 0.5 * cell_value)
            inside = size - near if pattern == "spots" else 0.6 * (beyond - near - 0.26 * (1.02 - cover))
            tone, alpha = smoothstep(0.07, 0.14, inside) * (0.7 + ripple(0)), 0.5 + 1.1 * inside
        case "scales":
            tone, alpha = _scales(x, y, cover, seed)
        case "mandelbrot":
            tone, alpha = _mandelbrot(2 * np.abs(x - 0.5), 2 * np.abs(y - 0.5), cover, seed)
        case "velvet":
            dx = dy = np.zeros_like(x)
            for k in range(3):  # Each round looks the noise up where the one before has pushed it.
                dx, dy = 0.3 * ripple(2 * k, 1, dx, dy), 0.3 * ripple(2 * k + 1, 1, dx, dy)
            tone, alpha = smoothstep(-0.02, 0.1, dy), smoothstep(-0.07, 0.07, dx + 0.2 * (cover - 0.5))
        case "image":
            alpha = 0 * x
    return PatternImage(*((255 * np.clip(values, 0, 1)).astype(np.uint8) for values in (tone, alpha)))


@cache
def _lattice() -> Array:
    y, x = np.indices((NOISE_SIDE, NOISE_SIDE)) * NOISE_PERIOD / NOISE_SIDE
    return np.pad(noise.fractal(x, y, 4, NOISE_PERIOD).astype(np.float32), (0, 2), "wrap")


def _noise(x: Array, y: Array) -> Array:
    """Fractal noise with a period of 1."""
    lattice, x, y = _lattice(), x % 1 * NOISE_SIDE, y % 1 * NOISE_SIDE
    corner, a, b = y.astype(np.intp) * len(lattice) + x.astype(np.intp), x % 1, y % 1
    low, high = (lattice.take(row) * (1 - a) + lattice.take(row + 1) * a for row in (corner, corner + len(lattice)))
    values: Array = low + (high - low) * b
    return values


def _cells(x: Array, y: Array, count: int, seed: int) -> tuple[Array, Array, Array]:
    """The distances to the two nearest of some scattered points, in cells, and a number that the nearest has."""
    points = np.random.default_rng([seed, 1]).random((3, count, count), np.float32)
    x, y = x * count, y * count
    near, beyond, cell_value = np.full_like(x, 9), np.full_like(x, 9), np.zeros_like(x)
    for right, down in np.ndindex(3, 3):
        row = np.floor(y) + down - 1
        column = np.floor(x - row % 2 / 2 * (count % 2 == 0)) + right - 1
        a, b, own = points[:, row.astype(int) % count, column.astype(int) % count]
        away = np.hypot(column + row % 2 / 2 * (count % 2 == 0) + 0.25 + 0.5 * a - x, row + 0.25 + 0.5 * b - y)
        cell_value, beyond = np.where(away < near, own, cell_value), np.minimum(beyond, np.maximum(near, away))
        near = np.minimum(near, away)
    return near, beyond, cell_value


def _scales(x: Array, y: Array, cover: float, seed: int) -> tuple[Array, Array]:
    """The tone and alpha of overlapping scales. Each is dark where it goes under the next, and bright at its rim."""
    count = FEATURES["scales"]
    x, y, own = 2 * count * x, count * y, np.random.default_rng(seed).random((2 * count, count))
    tone, alpha = np.zeros_like(x), np.zeros_like(x)
    for step in (-1, 0, 1, 2):
        column = np.floor(x) + step
        row = np.round(y - column % 2 / 2)
        away = np.hypot((x - column) / 2.1, y - row - column % 2 / 2) / 0.56
        shadow, rim = 1 - smoothstep(1.0, 1.15 + 0.35 * cover, away), smoothstep(0.3, 1.0, away)
        shine = 0.16 * rim + 0.14 * own[column.astype(int) % (2 * count), row.astype(int) % count]
        tone, alpha = np.where(away < 1, 1, tone * (1 - shadow)), np.where(away < 1, shine, np.maximum(alpha, shadow))
    return tone, alpha


def _mandelbrot(x: Array, y: Array, cover: float, seed: int) -> tuple[Array, Array]:
    """The tone and alpha of a view of the Mandelbrot set. One quarter is computed, and mirrored."""
    (real, imaginary, reach), half = MANDELBROT_VIEWS[seed % len(MANDELBROT_VIEWS)], SIDE // 2
    spin = np.exp(0.7j * (seed // len(MANDELBROT_VIEWS))) * reach
    c = (real + 1j * imaginary + spin * ((2 * x - 1) + 1j * (2 * y - 1))[half:, half:]).ravel()
    z, going, escapes, most = c.copy(), np.arange(len(c)), np.full(len(c), np.nan), 40 if reach > 1 else 150
    for step in range(most):
        z = z * z + c[going]
        gone = np.abs(z) > 16
        escapes[going[gone]] = step + 3 - np.log2(np.log(np.abs(z[gone])))
        z, going = z[~gone], going[~gone]
    level = np.log(np.nan_to_num(escapes, nan=most).clip(1))
    level = np.pad(((level - level.min()) / np.ptp(level)).reshape(half, half), ((half, 0), (half, 0)), "symmetric")
    return np.sin(np.pi * level) ** 2, smoothstep(0.5 - 0.6 * cover, 0.75 - 0.6 * cover, level)
