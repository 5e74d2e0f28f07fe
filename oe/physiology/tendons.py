"""The tendons of each leg: how much of a joint's turning they take up, the energy that they hold, and their cost.

A leg's long tendons cross several joints, so it has one spring, to which each bone adds by its length.
"""

import math

import numpy as np

from oe.body.components import AXES, BONES, LEGS
from oe.body.growth.legs import limb_path
from oe.control.components import STEPS
from oe.core.arrays import Array, Table
from oe.core.world import World

STIFFNESS, SAFE_STRAIN = 1.2e9, 0.07  # Pa, and the share of its length by which a tendon stretches unharmed
ENERGY_DENSITY = STIFFNESS * SAFE_STRAIN**2 / 2  # J/m3, or about 2,600 J/kg
SECTION = 0.12  # The cross-section of a leg's usual tendons, against the mean of its bones'.
MUSCLE_GIVE = 1 / 3  # How far a muscle's fibres move, against the stretch of the usual tendon.
MUSCLE_COST = 0.08  # The share of a leg's muscle whose room is taken by one usual amount of tendon.


def add_tendons(world: World) -> None:
    axes = world[AXES]
    for leg, step in zip(world[LEGS], world[STEPS], strict=True):
        bones = world[BONES][limb_path(world, int(leg["last"]))]
        amount = _amount(bones)
        axes["tendon"][leg["axes"][: leg["limb_axes"] + leg["ankle_axes"]]] = amount / (amount + MUSCLE_GIVE)
        step["tendon_capacity"] = ENERGY_DENSITY * amount * SECTION * math.pi * (bones["core"] ** 2 @ bones["length"])


def room_for_muscle(world: World) -> Array:
    """For each bone, the muscle that its leg's tendons leave room for, against that with the usual tendons."""
    room = np.ones(len(world[BONES]))
    for last in world[LEGS]["last"]:
        path = limb_path(world, int(last))
        room[path] = 1 - MUSCLE_COST * (_amount(world[BONES][path]) - 1)
    return room


def _amount(bones: Table) -> float:
    """A leg's tendon, against the usual."""
    return float(np.average(bones["tendon"], weights=bones["length"]))
