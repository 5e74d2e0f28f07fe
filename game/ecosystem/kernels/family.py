"""What families do, over and above their behaviour maps: the young follow a parent, and a mother keeps to her nest."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import can_reach, distance
from oe.core.arrays import Table
from oe.core.compiler import system
from oe.core.elements import AIR
from oe.core.vectors import Row, clamp

WEANED = 0.9  # The stature at which the young go their own way.
# In the parent's sizes: the farthest that its young know it from, and the farthest from it that they go for food.
LOST, STRAYING = rates.SIGHT * rates.CALLING, 3.0
BESIDE, BEHIND, BROOD_RANKS = 0.45, 0.35, 3  # The young keep this far to each side, in ranks this far apart.
LOOK_AHEAD = 1.0  # seconds. They make for where the parent will be.
CATCHING_UP = 4.0  # At this many of the parent's sizes behind, they sprint.


@system
def keep_together(animals: Table, body_types: Table, clutches: Table, ground: GroundGrids, mediums: Table) -> None:
    """Run after `think`. An animal that this leads has the action FOLLOW, and obeys no node of its map."""
    level = mediums[0].water_level
    for animal in animals:
        if animal.stature < WEANED and _is_free(animal):
            for parent_id in (animal.mother, animal.father):
                row = living_row(animals, parent_id)
                if row >= 0 and _can_follow(animal, body_types[animal.body_type], animals[row], ground, level):
                    _follow(animal, animals[row])
                    break
    for clutch in clutches:
        row = living_row(animals, clutch.id)
        if row >= 0 and not clutch.hatched and _is_free(animals[row]) and animals[row].action != c.EAT:
            mother = animals[row]
            if can_reach(mother, body_types[mother.body_type], ground, level, clutch.place):
                _lead(mother, clutch.place[0], clutch.place[1], clutch.place[2], 0.0)


@kernel
def living_row(animals: Table, wanted: int) -> int:
    """The row of the living animal that has an id, or -1. The rows are in order of id."""
    low, high = 0, len(animals)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if animals[middle].id < wanted else (low, middle)
    return low if low < len(animals) and animals[low].id == wanted and not animals[low].death else -1


@kernel
def _is_free(animal: Row) -> bool:
    """Whether an animal has nothing more pressing to do."""
    idle = animal.action in (c.WANDER, c.FOLLOW, c.EAT) and animal.load[0] + animal.load[1] == 0
    return bool(idle and not (animal.death or animal.driven or animal.aloft))


@kernel
def _can_follow(young: Row, body: Row, parent: Row, ground: GroundGrids, level: float) -> bool:
    near = distance(young.place, parent.place) < LOST * parent.size and parent.element != AIR
    return bool(near and can_reach(young, body, ground, level, parent.place))


@kernel
def _follow(young: Row, parent: Row) -> None:
    """Send a young animal to its place at the parent's flank. Only near food, meat or real want keep it away."""
    if young.fat <= 0 or (young.action == c.WANDER and parent.action == c.REST and young.hunger > rates.FED_ENOUGH):
        return  # A cub that stood by while its mother slept off her meal would starve.
    if young.action == c.EAT:
        at_hand = distance(young.target_place, parent.place) < STRAYING * parent.size
        if at_hand or young.biting or young.target_kind == c.ANIMAL:
            return
    aside = BESIDE * parent.size * (1 if young.id % 2 else -1)
    ahead = LOOK_AHEAD * parent.speed - BEHIND * parent.size * (young.id // 2 % BROOD_RANKS)
    sine, cosine = math.sin(parent.heading), math.cos(parent.heading)
    x, y = parent.place[0] + aside * cosine - ahead * sine, parent.place[1] + aside * sine + ahead * cosine
    lag = (distance(young.place, parent.place) / parent.size - 1) / CATCHING_UP
    _lead(young, x, y, parent.place[2], clamp(lag, parent.effort, 1.0))


@kernel
def _lead(animal: Row, x: float, y: float, z: float, hurry: float) -> None:
    animal.action, animal.chosen_node, animal.hurry, animal.target_kind = c.FOLLOW, -1, hurry, c.SPOT
    animal.target_place[0], animal.target_place[1], animal.target_place[2] = x, y, z
