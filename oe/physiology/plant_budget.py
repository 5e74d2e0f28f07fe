"""What plants and fungi earn and spend. Leaves are their gut, lungs and blood in one."""

import math
from collections.abc import Iterator
from functools import partial

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Bough
from oe.body.components import PLANTS
from oe.body.problems import Problem
from oe.botany.boughs import MOST_BLOOMS, MOST_LEAVES, MOST_TWIGS
from oe.core.world import World
from oe.habitat.conditions import Conditions
from oe.physiology import rates

# Estimates. A leaf burns a twentieth of what it can make, and most of a trunk is dead wood.
LEAF_UPKEEP, WOOD_UPKEEP = 0.45, 0.012  # W/m2, and W/kg
ROTTING, FUNGUS_UPKEEP = 1.2, 0.3  # W for each square metre of fungus: from rich litter, and burnt
DUNG_SHARE = 0.4  # The most of what an animal's gut lets through that its fungi can give back.


def upkeep(world: World) -> float:
    plants = world[PLANTS]
    surfaces = LEAF_UPKEEP * plants["leaf_area"] + FUNGUS_UPKEEP * plants["feeding_area"]
    return float((surfaces + WOOD_UPKEEP * plants["mass"]).sum())


def income(
    world: World, conditions: Conditions, z: float | None = None, light: float = 1.0, litter: float = 1.0
) -> float:
    """In watts, at a height, with these shares of the daylight and of the richest dead matter. By default, ashore."""
    depth, plants = 0.0 if z is None else conditions.water_level - z, world[PLANTS]
    sunlight = rates.leaf_power(light * conditions.daylight, depth, conditions.air.pressure * conditions.air.co2)
    rotting = ROTTING * litter * rates.oxygen_uptake(conditions.air.pressure * conditions.air.o2, 0.0)
    return float(sunlight * plants["lit_area"].sum() + rotting * plants["feeding_area"].sum())


def recycled(world: World, basal: float) -> float:
    """The share of its dung that an animal's fungi turn back into food."""
    return DUNG_SHARE * (1 - math.exp(-ROTTING * world[PLANTS]["feeding_area"].sum() / (0.01 * basal)))


def plant_problems(blueprint: Blueprint, world: World, conditions: Conditions) -> Iterator[Problem]:
    plants, root = world[PLANTS], blueprint.root.id
    for part in map(blueprint.part, dict.fromkeys(plants["part"][plants["stopped"]].tolist())):
        limits = f"{MOST_TWIGS:,} twigs, {MOST_LEAVES:,} leaves and {MOST_BLOOMS:,} flowers or caps"
        if isinstance(part, Bough) and part.forks:
            prune = partial(edits.set_values, part_id=part.id, forks=part.forks - 1)
        else:
            prune = partial(edits.set_values, part_id=part.id, many=getattr(part, "many", 2) // 2)
        yield Problem(f"Its growth stopped at the limit of {limits}.", part.id, "Prune it", prune)
    if not blueprint.is_rooted:
        return
    if not len(plants):
        yield Problem("Nothing grows here yet. Drag a stem out of the ground.", root)
    elif (earned := income(world, conditions)) < upkeep(world):
        if not (plants["leaf_area"].any() or plants["feeding_area"].any()):
            yield Problem("It has no leaves, green stems or fungus, so it will starve.", root)
        else:
            yield Problem(f"It makes {earned / upkeep(world):.0%} of what it burns, so it will wither.", root)
