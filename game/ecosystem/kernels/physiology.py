"""An animal's breath, growth, wounds and death, by the rules of `oe.physiology` on a hurried clock."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp
from oe.habitat.kernels import air_density
from oe.physiology.components import DROWNED, MEAT, POISONED, STARVED, SUFFOCATED, VEGETATION
from oe.physiology.kernels.effort import HELD_BREATH
from oe.physiology.kernels.living import (
    CLEARING,
    CLOGGING,
    FAINT,
    POISONING,
    burn,
    digest,
    foulness,
    in_series,
    leaf_power,
    richness,
)
from oe.physiology.rates import BURST, BURST_SECONDS, DAY, EFFICIENCY, SUSTAINED

WINDED, RESTED = 0.1, 0.5  # of its reserve
DIVING = 0.6  # Deeper than this many of its own sizes, its air holes are under water.


@kernel
def update_body(animal: Row, body: Row, state: Row) -> None:
    """Its figures, from its form's, its stature and its genes."""
    stature, scale, upkeep = animal.stature, animal.stature**rates.RATE_SCALING, 0.0
    for k in range(len(c.GENES)):
        upkeep += body.upkeeps[k] * (_gene(animal, state, k) - 1)
    animal.size, animal.stand_height, animal.mass = (
        body.size * stature,
        body.stand_height * stature,
        body.mass * stature**3,
    )
    animal.basal, gut = (body.basal + upkeep) * scale, _gene(animal, state, c.GUT)
    animal.digestion, animal.gut_capacity = body.digestion * math.sqrt(gut) * scale, body.gut_capacity * gut * scale
    animal.sugar_capacity, animal.fat_capacity = body.sugar_capacity * scale, body.fat_capacity * scale
    animal.flesh_capacity, animal.oxygen_capacity = body.flesh_capacity * scale, body.oxygen_capacity * scale
    animal.yields[VEGETATION], animal.yields[MEAT] = body.yields[VEGETATION], body.yields[MEAT]
    stored = animal.sugar + animal.fat - animal.wasted + animal.gut[0] * body.yields[0] + animal.gut[1] * body.yields[1]
    animal.hunger = clamp(1 - stored / (animal.sugar_capacity + animal.fat_capacity), 0.0, 1.0) * body.mortal
    enough = rates.FED_ENOUGH + rates.OLD_AGE_ALLOWANCE * animal.age / animal.lifespan
    grown = animal.stature >= 1 and not animal.due and bool(body.male | body.female)
    animal.can_breed = grown and animal.hunger < enough and state.fertile[animal.species] > 0


@kernel
def breathe(animal: Row, body: Row, state: Row, medium: Row) -> None:
    depth, scale = medium.water_level - animal.place[2], animal.stature**rates.RATE_SCALING
    density, in_air = air_density(medium, animal.place[2]), depth < DIVING * animal.size
    rich, lungs = richness(density * medium.oxygen, body.least_oxygen) * scale, in_air * _gene(animal, state, c.LUNGS)
    gills = (depth > -0.3 * animal.stand_height) * body.gills * _gene(animal, state, c.GILLS)
    blood = in_series(rich * (lungs * body.lungs + gills), body.circulation * _gene(animal, state, c.HEART) * scale)
    light = body.lit_area * leaf_power(medium.daylight, depth, density * medium.co2) if body.lit_area else 0.0
    animal.harvest = max(light - body.plant_upkeep, 0.0) * scale
    animal.supply, animal.submerged = blood + rich * lungs * body.tracheae + animal.harvest, not (in_air or gills)
    animal.foulness = 0.0 if animal.submerged else foulness(density * medium.co2, density * medium.so2)
    spare = clamp(
        EFFICIENCY * (animal.supply - animal.basal), 0.0, SUSTAINED * body.muscle[animal.element] * animal.stature**3
    )
    animal.sustained = spare if body.mortal else SUSTAINED * body.muscle[animal.element]


@kernel
def tire(animal: Row, body: Row) -> None:
    paid = HELD_BREATH * animal.power if animal.submerged and body.mortal else animal.sustained
    room = (BURST - SUSTAINED) * BURST_SECONDS * body.muscle[animal.element] * animal.stature**3
    animal.reserve = clamp(animal.reserve + (paid - animal.power) * rates.TICK / (room + 1e-30), 0.0, 1.0)
    animal.winded = animal.reserve < (RESTED if animal.winded else WINDED)
    animal.pain = max(animal.pain - rates.TICK / body.day_length / rates.PAIN_DAYS, 0.0)
    animal.held, animal.cooldown = max(animal.held - rates.TICK, 0.0), max(animal.cooldown - rates.TICK, 0.0)


@kernel
def fitness(animal: Row) -> float:
    """The share of its speed that breathlessness, poison, hunger and wounds leave it."""
    starving = animal.wasted / animal.flesh_capacity
    left = clamp(animal.oxygen / FAINT, 0.0, 1.0) * (1 - animal.poison**2) * (1 - starving**2)
    return float(max(left, 0.0) * (0.3 + 0.7 * animal.health))


@kernel
def live(animal: Row, body: Row, state: Row) -> None:
    days = rates.TICK / body.day_length
    lived, filtering = days * DAY, body.filtering * _gene(animal, state, c.FILTERS)
    animal.age, animal.health = animal.age + days, min(animal.health + days / rates.HEALING_DAYS, 1.0)
    animal.oxygen = min(animal.oxygen + (animal.supply - animal.basal) * rates.TICK / animal.oxygen_capacity, 1.0)
    poisoned = animal.foulness * body.poisoning / POISONING - filtering / CLEARING
    animal.poison = max(animal.poison + poisoned * rates.TICK + (0.0 if filtering else lived / CLOGGING), 0.0)
    spent = (animal.basal + rates.WORK_SHARE * animal.power / EFFICIENCY) * lived
    if animal.due:
        spent += body.brood * _worth_at_birth(body) * days / rates.GESTATION_DAYS
    if animal.stature < 1 and not animal.wasted:  # It grows only while it is fed.
        step = min((1 - body.newborn) * days / rates.GROWING_DAYS, 1 - animal.stature)
        spent += animal.flesh_capacity * rates.RATE_SCALING * step / animal.stature
        animal.stature = min(animal.stature + step + 1e-12, 1.0)
    animal.eaten += animal.harvest * lived
    burn(animal, digest(animal, lived) + animal.harvest * lived, spent)
    if animal.oxygen <= 0:
        die(animal, DROWNED if animal.submerged else SUFFOCATED)
    elif animal.poison >= 1 or animal.wasted >= animal.flesh_capacity:
        die(animal, POISONED if animal.poison >= 1 else STARVED)
    elif animal.age >= animal.lifespan or animal.health <= 0:
        die(animal, c.OLD_AGE if animal.health > 0 else c.KILLED)


@kernel
def die(animal: Row, cause: int) -> None:
    animal.meat = (
        animal.sugar
        + animal.fat
        + rates.MEAT_ENERGY * animal.mass * (1 - 0.6 * min(animal.wasted / animal.flesh_capacity, 1.0))
    )
    animal.target_kind, animal.mutant_brood = c.NOTHING, 0
    animal.death, animal.due, animal.can_breed, animal.driven, animal.active_nodes, animal.chosen_node = (
        cause,
        0.0,
        False,
        False,
        0,
        -1,
    )
    animal.throttle, animal.speed, animal.biting, animal.aloft, animal.oxygen = (
        0.0,
        0.0,
        False,
        False,
        max(animal.oxygen, 0.0),
    )


@kernel
def _worth_at_birth(body: Row) -> float:
    return float(
        (body.flesh_capacity + body.sugar_capacity + rates.NEWBORN_FAT * body.fat_capacity)
        * body.newborn**rates.RATE_SCALING
    )


@kernel
def _gene(animal: Row, state: Row, gene: int) -> float:
    return float(animal.genes[gene]) if state.selection else 1.0
