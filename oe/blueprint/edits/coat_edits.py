"""Edits to the layers of a coat, and random coats."""

import colorsys
from typing import Any

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import FEATURES, MAX_LAYERS, Coat, CoatLayer, Pattern, patterned_coat, shaded
from oe.core.errors import InputError

BOLD: tuple[Pattern, ...] = ("stripes", "spots", "patches", "velvet")
NEW_LAYERS: dict[Pattern, dict[str, Any]] = {
    "base": {"opacity": 0.5},
    "countershading": {"colour": "#f0e6cc", "second": "#e6d8b8", "reach": 0.5},
    "stripes": {"reach": 0.6},
    "spots": {"reach": 0.6, "mapping": "triplanar"},
    "patches": {"reach": 0.65, "scale": 14, "mapping": "triplanar"},
    "scales": {"second": "#ffffff", "scale": 90, "opacity": 0.5, "mapping": "triplanar"},
    "mandelbrot": {"second": "#f0c050", "scale": 3, "mapping": "spherical"},
    "velvet": {"second": "#e8c890", "scale": 8, "opacity": 0.8, "mapping": "triplanar"},
}


def hex_colour(hue: float, saturation: float, value: float) -> str:
    return "#" + bytes(round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value)).hex()


def with_layers(blueprint: Blueprint, layers: list[CoatLayer]) -> Blueprint:
    if not 0 < len(layers) <= MAX_LAYERS:
        raise InputError(f"A coat has from 1 to {MAX_LAYERS} layers.")
    return blueprint.changed(coat=blueprint.coat.changed(layers=tuple(layers)))


def new_layer(pattern: Pattern, over: str) -> CoatLayer:
    """A new layer of a pattern, in colours that show against the colour `over`."""
    layer = CoatLayer(pattern=pattern, colour=shaded(over, 0.35), second=shaded(over, 0.5))
    return layer.changed(**NEW_LAYERS[pattern])


def add_layer(blueprint: Blueprint, pattern: Pattern) -> Blueprint:
    layers = blueprint.coat.layers
    return with_layers(blueprint, [*layers, new_layer(pattern, layers[0].colour)])


def set_layer(blueprint: Blueprint, index: int, **values: Any) -> Blueprint:
    layers = list(blueprint.coat.layers)
    layers[index] = layers[index].changed(**values)
    return with_layers(blueprint, layers)


def swap_picture(blueprint: Blueprint, index: int, image: bytes) -> Blueprint:
    """Replace a layer's pattern by an image, which repeats as often as the pattern's own picture did."""
    layer = blueprint.coat.layers[index]
    return set_layer(blueprint, index, pattern="image", image=image, scale=layer.scale / FEATURES.get(layer.pattern, 1))


def move_layer(blueprint: Blueprint, index: int, to: int | None) -> Blueprint:
    """Move a layer to the index `to`, or remove it if `to` is None."""
    layers = list(blueprint.coat.layers)
    moved = layers.pop(index)
    return with_layers(blueprint, layers if to is None else [*layers[:to], moved, *layers[to:]])


def random_coat(seed: int) -> Coat:
    """A random coat in one family of hues, dark over pale, with one bold pattern and at most one subtle one."""
    rng = np.random.default_rng(seed)
    earthy = rng.random() < 0.5
    hue, saturation, value = rng.uniform((0.02, 0.35, 0.55), (0.13, 0.7, 0.85) if earthy else (1, 0.6, 0.75))
    back = hex_colour(hue, saturation, value)
    belly = hex_colour(rng.uniform(0.08, 0.15), rng.uniform(0.1, 0.3), 0.94)
    pale = rng.random() < 0.25
    marks = hex_colour(hue + rng.uniform(-0.07, 0.07), *((0.25, 0.95) if pale else (saturation + 0.1, 0.35 * value)))
    bold = BOLD[rng.choice(len(BOLD), p=(0.35, 0.3, 0.2, 0.15))]
    scale = rng.uniform(12, 28) / (3 if bold == "velvet" else 1)
    base, under, top = patterned_coat(back, belly, bold, marks, scale).layers
    layers = [base.changed(second=hex_colour(hue + rng.uniform(-0.06, 0.06), saturation, 0.75 * value), scale=6), under]
    layers.append(top.changed(cover=rng.uniform(0.35, 0.6), seed=rng.integers(1000), reach=rng.uniform(0.5, 0.7)))
    if scaly := rng.random() < 0.45:
        layers.append(new_layer("scales", back).changed(opacity=0.3, scale=rng.uniform(70, 130)))
    return Coat(layers=tuple(layers)).changed(gloss=0.45 if scaly else 0.22)
