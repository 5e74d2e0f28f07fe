"""Which gaits a body uses, by its anatomy or the player's choice, and when each of its feet lands in them."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.gaits import AUTOMATIC, GAITS, WALK
from oe.blueprint.movement import Movement
from oe.body.components import LEGS
from oe.control.components import STEPS
from oe.control.mover import mover_of
from oe.control.walk.posture import SPRAWLING
from oe.core.arrays import Array, Table
from oe.core.world import World

FOLDED, LONG_FOOT = 0.75, 0.2  # A hopper stands at less than this share of its legs' length, on feet longer than this.
LONG_HIND = 1.6  # Or its hind legs are this many times as long as its front ones.
HEAVY, STOUT = 0.4, 1.1  # A giant walks with this share of its strength, on legs shorter than this many volume^(1/3).
SHORT_BACK = 0.6  # With its feet nearer than this many leg lengths, a trotter's hind feet would strike its front ones.
CROUCHED = 0.8  # A body that stands at less than this share of its legs' length bounds, rather than gallops.
WAVE_PAIRS = 5


class Repertoire(NamedTuple):
    walk: str
    slow: str  # Its slow run, from a Froude number of 0.5,
    fast: str  # and its fast one, from about 2.5.


def natural_gaits(world: World) -> Repertoire:
    """For a body with legs, once its stance is known."""
    legs, build = world[LEGS], mover_of(world).build
    offsets = legs["tip"] - legs["hip"]
    straightness = np.linalg.norm(offsets, axis=1) / legs["reach"]
    upright = np.abs(offsets[:, 0]).mean() < -SPRAWLING * offsets[:, 2].mean()
    if len(legs) >= 6:
        many = "wave" if legs["rank"].max() + 1 >= WAVE_PAIRS else "tripod"
        return Repertoire(many, many, many)
    if len(legs) == 2:
        long_feet = (world[STEPS]["toe"][:, 1] > LONG_FOOT * legs["reach"]).all()
        run = "hop" if long_feet and straightness.max() < FOLDED and _is_paired(legs) else "run"
        return Repertoire(WALK, run, run)
    if len(legs) != 4 or not _is_paired(legs):
        return Repertoire(WALK, "trot", "trot")
    if legs["reach"][2:].mean() > LONG_HIND * legs["reach"][:2].mean():
        return Repertoire(WALK, "hop", "hop")
    if upright and build["leg_load"] > HEAVY and build["leg_length"] < STOUT * build["volume"] ** (1 / 3):
        return Repertoire(WALK, "amble", "amble")
    slow = "pace" if upright and build["spread"][1] < SHORT_BACK * build["leg_length"] else "trot"
    return Repertoire(WALK, slow, "trot" if not upright else "bound" if straightness.mean() < CROUCHED else "gallop")


def suitable_gaits(legs: Table) -> list[str]:
    """The names of the gaits that these legs can be told to use."""
    return [name for name, gait in GAITS.items() if len(legs) in gait.legs and (_is_paired(legs) or not gait.paired)]


def chosen_gaits(world: World, movement: Movement) -> Repertoire:
    """A chosen gait that no longer suits the legs is set aside."""
    natural = natural_gaits(world)
    if movement.gait == AUTOMATIC or movement.gait not in suitable_gaits(world[LEGS]):
        return natural
    return Repertoire(WALK if movement.gait == WALK else natural.walk, movement.gait, movement.gait)


def landings(legs: Table, name: str) -> Array:
    """When each foot lands in a gait, in strides. Two or three legs that are not twins just take turns."""
    if len(legs) < 4 and not _is_paired(legs):
        return (GAITS[name].lands(0, -1) + np.arange(len(legs)) / len(legs)) % 1
    return np.array([GAITS[name].lands(rank, side) for rank, side in legs[["rank", "side"]].tolist()])


def _is_paired(legs: Table) -> bool:
    return bool(legs["side"].all() and not legs["side"].sum())
