"""How steep a climb a body can make, from its grips, its muscle and its weight."""

import math

import numpy as np
from msgspec import Struct

from oe.body.components import AXES, LEGS
from oe.control.grip.tables import FEWEST_LIMBS, GRIPPERS, GRIPS
from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World

SLOPES = np.arange(0, 95, 5)  # degrees
FRICTION = 0.55  # The share of its weight's push on a slope that stepping feet turn into grip.
USABLE_GRIP = 0.6  # The share of their holds that limbs can use, since the load is never shared out evenly.
LEVER = 0.5  # of a climbing limb's load about its joints, in its reaches
ADVICE = {
    "grip": "Its holds tear off. Give it claws, pads or fingers, thicken its forearms and shins, or make it smaller.",
    "muscle": "Its limbs cannot haul it up. Give them more muscle, or make it smaller.",
}


class Climbing(Struct, frozen=True):
    """The steepest faces that it can go up, to the nearest 5 degrees below. 90 is sheer."""

    rock_degrees: int
    bark_degrees: int
    limit: str | None  # What stops it on steeper rock: a key of ADVICE, or None if it climbs a sheer cliff.

    @property
    def summary(self) -> str:
        rock, bark = ("sheer" if slope == 90 else f"{slope}°" for slope in (self.rock_degrees, self.bark_degrees))
        return f"{rock} rock and bark" if rock == bark else f"{rock} rock, {bark} bark"

    @property
    def advice(self) -> str:
        return ADVICE.get(self.limit or "", "")


def estimate_climbing(world: World, gravity: float) -> Climbing | None:
    """For the one creature in a World. None if it has too few limbs to climb with."""
    limbs = world[GRIPS][world[GRIPS]["climbs"]]
    if world[GRIPPERS]["limb_count"][0] < FEWEST_LIMBS:
        return None
    weight, holding = world[BUILDS]["mass"][0] * gravity, 1 - max(len(limbs) // 4, 1) / len(limbs)
    pulls = [_haul(world, int(limb["leg"])) / (LEVER * limb["reach"]) for limb in limbs]
    sines, cosines = np.sin(np.radians(SLOPES)), np.cos(np.radians(SLOPES))
    hauls = holding * sum(pulls) > weight * sines

    def holds(forces: Array) -> Array:
        total = len(forces) ** 2 / (1 / (forces + 1e-30)).sum()  # The weakest limbs count for most.
        enough: Array = USABLE_GRIP * holding * total > weight * (sines - FRICTION * cosines)
        return enough

    rock, bark = (int(SLOPES[np.cumprod(holds(limbs[on]) & hauls).sum() - 1]) for on in ("on_rock", "on_bark"))
    return Climbing(rock, bark, None if rock == 90 else "grip" if hauls[rock < SLOPES][0] else "muscle")


def _haul(world: World, leg: int) -> float:
    """The torque of a leg's hip or knee, whichever is weaker. An arm or a tentacle is limited only by its grip."""
    if leg == NO_ROW:
        return math.inf
    rows = world[LEGS]["axes"][leg, : world[LEGS]["limb_axes"][leg]]
    return float(world[AXES]["strength"][rows][:4].min(initial=math.inf))
