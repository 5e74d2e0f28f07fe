"""Every two seconds: plants earn, leaf, grow, fruit, wither and seed."""

import math

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.kernels.index import enlist, make_index, nearest
from game.ecosystem.kernels.places import BOUNDS, cell_of, floor_at, patch_of
from game.ecosystem.kernels.rng import draw
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, clamp
from oe.physiology.kernels.living import leaf_power, richness
from oe.physiology.plant_budget import ROTTING
from oe.physiology.rates import DAY

DAYS = rates.TICK * rates.GROW_EVERY / rates.PLANT_DAY
BARE, FRUITING = (
    0.4,
    0.25,
)  # What a stripped plant still earns and burns, and the share of its surplus that goes to fruit.
FLIGHT, SECONDS_ALOFT, PASSING_DAYS = 1.5, 1.5, 4.0  # A seed's, in the room of a plant and on the wind; and in a gut.
SHADELESS = 3.0  # metres. A taller plant is in no tree's shade.


@system
def grow(crops: Table, sorts: Table, animals: Table, ground: Ground, states: Table, mediums: Table) -> Array:
    """Returns the seeds that have come up: for each, x, y, z, its species and its generation."""
    state, medium = states[0], mediums[0]
    listed, seeds, count = np.empty((len(crops), 4)), np.empty((len(crops) + len(animals), 5)), 0
    for row, crop in enumerate(crops):
        sort = sorts[crop.species]
        enlist(listed, row, crop.place, row, 0)
        if _thrive(crop, sort, surplus(sort, ground, medium, crop.place[0], crop.place[1])):
            turn, away = math.tau * draw(state, -row, 3), sort.room * (1 - FLIGHT * math.log(1 - draw(state, -row, 4)))
            blown = SECONDS_ALOFT * (sort.fruits or sort.spores)
            away = away if blown else min(away, 1.5 * sort.room)
            seeds[count, 0] = crop.place[0] + away * math.cos(turn) + blown * medium.wind[0]
            seeds[count, 1] = crop.place[1] + away * math.sin(turn) + blown * medium.wind[1]
            seeds[count, 3], seeds[count, 4], count = crop.species, crop.generation + 1, count + 1
    for animal in animals:
        if animal.pip and draw(state, animal.id, 5) < DAYS / PASSING_DAYS:
            seeds[count, 0], seeds[count, 1] = animal.place[0], animal.place[1]
            seeds[count, 3], seeds[count, 4], count, animal.pip = animal.pip - 1, animal.pip_generation, count + 1, 0
    index, found, kept = make_index(listed, 1), np.zeros((1, 2)), 0
    for k in range(count):
        x, y, sort = seeds[k, 0], seeds[k, 1], sorts[int(seeds[k, 3])]
        clear = x * x + y * y < BOUNDS**2 and not ground.rough[cell_of(ground.rough, ground.cell, x, y)]
        if nearest(index, 0, x, y, sort.room, found, 1):
            clear &= found[0, 0] > (sort.room + sorts[crops[int(found[0, 1])].species].room) / 2
        if clear and surplus(sort, ground, medium, x, y) > 0:
            seeds[kept, 0], seeds[kept, 1], seeds[kept, 2] = x, y, floor_at(ground, x, y)
            seeds[kept, 3], seeds[kept, 4], kept = seeds[k, 3], seeds[k, 4], kept + 1
    return seeds[:kept]


@kernel
def surplus(sort: Row, ground: Ground, medium: Row, x: float, y: float) -> float:
    """In watts, for a full-grown one there. A water plant cannot live ashore, nor a land plant in water."""
    depth, shade = medium.water_level - floor_at(ground, x, y), ground.light[cell_of(ground.light, ground.cell, x, y)]
    light = medium.daylight * (1.0 if sort.height > SHADELESS and shade > 0.1 else shade)
    sunlight = leaf_power(light, depth - 0.7 * sort.height, medium.air_density * medium.co2) * (
        (depth > 0) == sort.aquatic
    )
    rotting = ROTTING * ground.litter[patch_of(ground, x, y)] * richness(medium.air_density * medium.oxygen, 0.0)
    return float(sort.lit_area * sunlight + sort.feeding_area * rotting * (depth < 0) - sort.upkeep)


@kernel
def _thrive(crop: Row, sort: Row, watts: float) -> bool:
    """Whether it lets a seed go."""
    area, food = crop.grown**2, sort.food * crop.grown**2
    crop.age += DAYS
    crop.withered = clamp(crop.withered - clamp(watts / sort.upkeep, -1.0, 1.0) * DAYS / rates.WITHERING_DAYS, 0.0, 1.0)
    spare = max(watts, 0.0) * area * (BARE + (1 - BARE) * crop.leaves) * DAYS * DAY
    leafing = min((1 - FRUITING) * spare, (1 - crop.leaves) * food)
    crop.leaves += leafing / food
    if crop.grown < 1:
        crop.grown = min(math.sqrt(area + (spare - leafing) / (rates.WOOD_COST * sort.food)), 1.0)
        return False
    crop.fruit += (spare - leafing) * (sort.fruits or sort.spores or sort.suckers)
    ripe = crop.fruit > rates.FRUIT_SHARE * food
    crop.fruit = 0.5 * rates.FRUIT_SHARE * food if ripe else crop.fruit
    return bool(ripe)
