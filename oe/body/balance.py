"""Where a body's weight lies against its feet, as it was sculpted."""

from typing import NamedTuple

import numpy as np

from oe.body.components import BODIES, LEGS, PADS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World

_TURNS = np.linspace(0, 2 * np.pi, 48, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Balance(NamedTuple):
    centre: Array  # (3,): the centre of mass
    soles: Array  # (n, 3): the x, y and radius of each patch that it stands on
    footprint: Array  # (k, 2): anticlockwise round all of those
    outside: Array  # (2,): from the footprint's edge out to the centre of mass, or zero if that is over it

    @property
    def is_over_feet(self) -> bool:
        return not self.outside.any()


def balance_of(world: World) -> Balance:
    """The centre of mass and the support polygon of the one legged creature in a World."""
    legs, centre = world[LEGS], world[BODIES]["centre"][0]
    pads, pegs = world[PADS], legs[legs["foot"] == NO_ROW]
    middles = np.vstack([pads["start"], pegs["support"]])[:, :2]
    radii = np.concatenate([pads["radius"], pegs["sole"]])
    reaches = middles @ DIRECTIONS.T + radii[:, None]
    farthest = reaches.argmax(0)
    beyond = DIRECTIONS @ centre[:2] - reaches.max(0)
    footprint = middles[farthest] + DIRECTIONS * radii[farthest, None]
    outside = DIRECTIONS[beyond.argmax()] * max(beyond.max(), 0)
    return Balance(centre, np.column_stack([middles, radii]), footprint, outside)
