"""What genes do to a coat: its colours, its markings and its fur."""

import math

import numpy as np

from game.ecosystem.genes.genome import FUR, HUE, LIGHTNESS, MARKINGS
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat, CoatLayer, Pelt
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Part
from oe.core.arrays import Array

LUMA = np.array((0.299, 0.587, 0.114))  # The shares of red, green and blue in lightness, from Rec. 601.
HUE_TURN = 1.6  # radians round the colour wheel, for each unit of the logarithm of the gene
# Bare skin grows fur once the gene passes the first. The second is its length for each unit of logarithm past that.
FIRST_FUR, FUR_GROWTH = 1.25, 0.8
SHORTEST_FUR, LONGEST_FUR = 0.05, 2.0  # as a pelt's length may be
PLAIN = ("base", "countershading", "velvet", "image")  # Any other pattern is markings.
UNDERSIDE = 0.4  # Of a pale belly, only this share is seen.
COLOURS = ("tint", "fringe", "lining")  # The fields of a fin, a mane or an ear that go with the coat.


def colour_matrices(genes: Array) -> Array:
    """For each row of genes, the (3, 3) matrix that turns the founder's red, green and blue into its own."""
    turns, grey = HUE_TURN * np.log(genes[..., HUE, None, None]), np.outer(np.ones(3), LUMA)
    quarter = (np.eye(3) - grey) @ np.cross(np.eye(3), np.ones(3) / math.sqrt(3)) @ (np.eye(3) - grey)
    turned = grey + np.cos(turns) * (np.eye(3) - grey) + np.sin(turns) * quarter
    return np.asarray(turned * genes[..., LIGHTNESS, None, None])


def marking_opacities(layer: CoatLayer, genes: Array) -> Array:
    """A layer's opacity for each row of genes."""
    return np.asarray(np.minimum(layer.opacity * genes[..., MARKINGS] ** (layer.pattern not in PLAIN), 1))


def coat_colours(coat: Coat, genes: Array) -> Array:
    """For each row of genes, the mean colour of the coat as a hunter sees it."""
    mean = np.zeros((*genes.shape[:-1], 3)) + _mean_colour(coat.layers[0])
    for layer in coat.layers[1:]:
        area = layer.reach * {"base": 1, "countershading": UNDERSIDE}.get(layer.pattern, layer.cover)
        mean += (_mean_colour(layer) - mean) * area * marking_opacities(layer, genes)[..., None]
    return np.asarray((colour_matrices(genes) @ mean[..., None])[..., 0].clip(0, 1))


def fur_lengths(pelt: Pelt, genes: Array) -> Array:
    """For each row of genes, the length of its fur or feathers as a pelt measures it, or 0."""
    if pelt.grows != "nothing":
        return np.asarray((pelt.length * genes[..., FUR]).clip(SHORTEST_FUR, LONGEST_FUR))
    grown = SHORTEST_FUR + FUR_GROWTH * np.log(genes[..., FUR] / FIRST_FUR)
    return np.where(genes[..., FUR] > FIRST_FUR, grown, 0.0)


def with_coat_genes(body: Blueprint, genes: Array, may_grow_fur: bool) -> Blueprint:
    pelt, length = body.pelt, float(fur_lengths(body.pelt, genes))
    if pelt.grows != "nothing":
        pelt = pelt.changed(length=length)
    elif length and may_grow_fur:
        pelt = Pelt(grows="fur").changed(length=length)
    if (genes[[LIGHTNESS, HUE, MARKINGS]] == 1).all():
        return body.changed(pelt=pelt)
    matrix = colour_matrices(genes)
    layers = tuple(
        layer.changed(opacity=float(marking_opacities(layer, genes)), **_turned(layer, ("colour", "second"), matrix))
        for layer in body.coat.layers
    )
    parts = tuple(_recoloured(part, matrix) for part in body.parts)
    return body.changed(pelt=pelt, coat=body.coat.changed(layers=layers), parts=parts)


def _recoloured(part: Part, matrix: Array) -> Part:
    """Paint, fins and manes change colour with the coat. Horns, teeth and eyes do not."""
    brushes = (mark.brush.changed(**_turned(mark.brush, ("tint", "second", "third"), matrix)) for mark in part.marks)
    marks = tuple(mark.changed(brush=brush) for mark, brush in zip(part.marks, brushes, strict=True))
    colours = _turned(part, COLOURS, matrix) if part.is_sheet or part.is_covering else {}
    return part.changed(marks=marks, **colours)


def _turned(record: object, names: tuple[str, ...], matrix: Array) -> dict[str, str]:
    colours = {name: matrix @ rgb(getattr(record, name)) for name in names if hasattr(record, name)}
    return {
        name: "#" + (255 * new.clip(0, 1)).round().astype(np.uint8).tobytes().hex() for name, new in colours.items()
    }


def _mean_colour(layer: CoatLayer) -> Array:
    return np.asarray(np.mean([rgb(layer.colour), rgb(layer.second)], axis=0))
