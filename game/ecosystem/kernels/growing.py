"""Every two seconds: plants earn, leaf, grow, fruit, wither and seed."""

import math

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.genes.genome import PLANT_GENES
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import BOUNDS, cell_of, floor_at, patch_of
from game.ecosystem.kernels.spatial_index import AWAY, ROW, enlist, make_index, nearest
from oe.core.arrays import Array, Table
from oe.core.compiler import system
from oe.core.vectors import Row, clamp
from oe.physiology.kernels.metabolism import leaf_power, oxygen_uptake
from oe.physiology.plant_budget import ROTTING
from oe.physiology.rates import DAY

DAYS = rates.TICK * rates.GROW_EVERY / rates.PLANT_DAY  # between two calls of `grow`
BARE = 0.4  # The share of its surplus that a plant with no leaves left still makes.
FRUIT_LEFT = 0.5  # The share of a crop that stays at seeding.
SEED_RANGE, SUCKER_RANGE = 1.5, 1.5  # In spacings: a seed's mean flight past the first, and a sucker's farthest.
SECONDS_ALOFT, PASSING_DAYS = 1.5, 4.0  # A seed's time on the wind, and in a gut.
SHADELESS, ROOFED = 3.0, 0.1  # A plant over this many metres is in no shade, unless it gets under this share of light.
CROWN_HEIGHT = 0.7  # of a plant's height
X, Y, Z, SPECIES, GENERATION, GENES = range(6)  # The columns of a list of seeds. The parent's genes come last.


@system
def grow(
    plants: Table, types: Table, animals: Table, growth: Array, ground: GroundGrids, states: Table, mediums: Table
) -> Array:
    """Returns the seeds that have come up. `types` is the table of PLANT_TYPES.

    `growth` is on the forage's grid, and is how fast the temperature there lets plants grow.
    """
    state, medium = states[0], mediums[0]
    listed, seeds, count = (
        np.empty((len(plants), 4)),
        np.empty((len(plants) + len(animals), GENES + len(PLANT_GENES))),
        0,
    )
    for row, plant in enumerate(plants):
        kind = types[plant.species]
        enlist(listed, row, plant.place, row, 0)
        x, y = plant.place[0], plant.place[1]
        watts = surplus(plant, kind, ground, medium, x, y)
        if _spend_surplus(plant, kind, min(watts, watts * growth[patch_of(ground, x, y)])):
            direction = math.tau * rng.draw(state, -row, rng.SEED_DIRECTION)
            away = kind.spacing * (1 - SEED_RANGE * math.log(1 - rng.draw(state, -row, rng.SEED_DISTANCE)))
            blown = SECONDS_ALOFT * (kind.fruits or kind.spores) * math.sqrt(plant.height / kind.height)
            away = away if blown else min(away, SUCKER_RANGE * kind.spacing)
            seeds[count, X] = plant.place[0] + away * math.cos(direction) + blown * medium.wind[0]
            seeds[count, Y] = plant.place[1] + away * math.sin(direction) + blown * medium.wind[1]
            seeds[count, GENES:] = plant.genes
            seeds[count, SPECIES], seeds[count, GENERATION], count = plant.species, plant.generation + 1, count + 1
    for animal in animals:
        if animal.seed_species and rng.draw(state, animal.id, rng.SEED_PASSING) < DAYS / PASSING_DAYS:
            seeds[count, X], seeds[count, Y] = animal.place[0], animal.place[1]
            seeds[count, SPECIES], seeds[count, GENERATION] = animal.seed_species - 1, animal.seed_generation
            seeds[count, GENES:] = animal.seed_genes
            count, animal.seed_species = count + 1, 0
    index, found, kept = make_index(listed, 1), np.zeros((1, 2)), 0
    for k in range(count):
        x, y, kind = seeds[k, X], seeds[k, Y], types[int(seeds[k, SPECIES])]
        clear = x * x + y * y < BOUNDS**2 and not ground.rough[cell_of(ground.rough, ground.cell, x, y)]
        if nearest(index, 0, x, y, kind.spacing, found, 1):
            clear &= found[0, AWAY] > (kind.spacing + types[plants[int(found[0, ROW])].species].spacing) / 2
        if clear and surplus(kind, kind, ground, medium, x, y) > 0:
            seeds[kept] = seeds[k]
            seeds[kept, Z], kept = floor_at(ground, x, y), kept + 1
    return seeds[:kept]


@kernel
def surplus(plant: Row, kind: Row, ground: GroundGrids, medium: Row, x: float, y: float) -> float:
    """The watts that a full-grown plant would have spare at a place. In the wrong element its leaves earn nothing.

    `plant` is a row of PLANTS, or for a seed its `kind` again.
    """
    depth, shade = medium.water_level - floor_at(ground, x, y), ground.light[cell_of(ground.light, ground.cell, x, y)]
    light = medium.daylight * (1.0 if plant.height > SHADELESS and shade > ROOFED else shade)
    sunlight = leaf_power(light, depth - CROWN_HEIGHT * plant.height, medium.air_density * medium.co2)
    sunlight *= (depth > 0) == kind.aquatic
    rotting = ROTTING * ground.litter[patch_of(ground, x, y)] * oxygen_uptake(medium.air_density * medium.oxygen, 0.0)
    return float(plant.lit_area * sunlight + kind.feeding_area * rotting * (depth < 0) - plant.upkeep)


@kernel
def _spend_surplus(plant: Row, kind: Row, watts: float) -> bool:
    """Age a plant, and put its surplus into leaves, height and fruit. Returns whether it releases a seed."""
    area, food = plant.grown**2, plant.food * plant.grown**2
    plant.age += DAYS
    recovery = clamp(watts / plant.upkeep, -1.0, 1.0) * DAYS / rates.WITHERING_DAYS
    plant.withered = clamp(plant.withered - recovery, 0.0, 1.0)
    spare = max(watts, 0.0) * area * (BARE + (1 - BARE) * plant.leaves) * DAYS * DAY
    leafing = min((1 - plant.fruiting) * spare, (1 - plant.leaves) * food)
    plant.leaves += leafing / food
    if plant.grown < 1:
        plant.grown = min(math.sqrt(area + (spare - leafing) / plant.wood), 1.0)
        return False
    plant.fruit += (spare - leafing) * (kind.fruits or kind.spores or kind.suckers)
    ripe = plant.fruit > rates.FRUIT_SHARE * kind.food
    plant.fruit = FRUIT_LEFT * rates.FRUIT_SHARE * kind.food if ripe else plant.fruit
    return bool(ripe)
