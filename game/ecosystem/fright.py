"""Frightening a sandbox's animals with something that is not one of them."""

import numpy as np

from game.ecosystem import components as c
from oe.core.arrays import Array, Table


def startle(animals: Table, place: Array, reach: Array | float) -> None:
    """Make those within `reach` flee from a place until they next think, unless the player steers them."""
    near = np.linalg.norm(animals["place"][:, : len(place)] - place, axis=1) < reach
    near &= (animals["death"] == 0) & ~animals["driven"]
    animals["target_place"][near, : len(place)] = place
    for name, value in {"action": c.FLEE, "target_kind": c.SPOT, "hurry": 1}.items():
        animals[name][near] = value
