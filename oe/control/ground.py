"""The ground as a creature knows it: a grid of heights, from a landscape or from probing a host's world."""

import math
from typing import NamedTuple

from oe.control.mover import Mover
from oe.core.arrays import Array
from oe.core.compiler import kernel
from oe.core.vectors import Vec, of
from oe.habitat.kernels import grid_height

FLOOR, ROOF = range(2)
CAVE_MOUTH = 1.0  # Tops that are steeper than this, as rise over run, are no surface.


class HeightGrid(NamedTuple):
    heights: Array  # square, and indexed by X and then Y
    cell: float
    x: float  # of its middle
    y: float


@kernel
def ground_height(ground: HeightGrid, x: float, y: float) -> float:
    return grid_height(ground.heights, ground.cell, x - ground.x, y - ground.y)


@kernel
def ground_slope(ground: HeightGrid, at: Vec, span: float) -> Vec:
    """The rise for each metre in X and in Y, measured `span` to each side."""
    x, y = at[0], at[1]
    rise_x = ground_height(ground, x + span, y) - ground_height(ground, x - span, y)
    rise_y = ground_height(ground, x, y + span) - ground_height(ground, x, y - span)
    return (rise_x / (2 * span), rise_y / (2 * span), 0.0)


@kernel
def ground_layer(layers: Array, mover: Mover, which: int) -> HeightGrid:
    """`which` is FLOOR or ROOF."""
    now = mover.now
    return HeightGrid(layers[now.ground_layers[which]], now.ground_cell, now.ground_middle[0], now.ground_middle[1])


@kernel
def ground_under(layers: Array, mover: Mover) -> HeightGrid:
    """The tops of the caves' roofs if the creature is above them, or else the floors."""
    floor, roof, at = ground_layer(layers, mover, FLOOR), ground_layer(layers, mover, ROOF), of(mover.now.centre)
    on_top = at[2] > ground_height(roof, at[0], at[1]) > ground_height(floor, at[0], at[1])
    if on_top:  # In a cave's mouth the tops rise like a cliff from the floor, where there is only air.
        x, y, _ = ground_slope(roof, at, 0.01 * roof.cell)
        on_top = math.hypot(x, y) < CAVE_MOUTH
    return roof if on_top else floor
