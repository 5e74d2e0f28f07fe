"""An animal's breath, growth, wounds and death, by the rules of `oe.physiology` on a hurried clock."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from oe.control.medium import air_density
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp
from oe.physiology.components import DROWNED, MEAT, PLANTS, POISONED, STARVED, SUFFOCATED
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
def take_shape(animal: Row, form: Row, state: Row) -> None:
    """Its figures, from its form's, its stature and its genes."""
    stature, scale, upkeep = animal.stature, animal.stature**rates.RATE_SCALING, 0.0
    for k in range(len(c.GENES)):
        upkeep += form.upkeeps[k] * (_gene(animal, state, k) - 1)
    animal.size, animal.stand, animal.mass = form.size * stature, form.stand * stature, form.mass * stature**3
    animal.basal, gut = (form.basal + upkeep) * scale, _gene(animal, state, c.GUT)
    animal.digestion, animal.gut_room = form.digestion * math.sqrt(gut) * scale, form.gut_room * gut * scale
    animal.sugar_room, animal.fat_room = form.sugar_room * scale, form.fat_room * scale
    animal.flesh_room, animal.oxygen_room = form.flesh_room * scale, form.oxygen_room * scale
    animal.yields[PLANTS], animal.yields[MEAT] = form.yields[PLANTS], form.yields[MEAT]
    stored = animal.sugar + animal.fat - animal.wasted + animal.gut[0] * form.yields[0] + animal.gut[1] * form.yields[1]
    animal.hunger = clamp(1 - stored / (animal.sugar_room + animal.fat_room), 0.0, 1.0) * form.mortal
    enough = rates.FED_ENOUGH + rates.LAST_CHANCE * animal.age / animal.span
    grown = animal.stature >= 1 and not animal.due and bool(form.male | form.female)
    animal.ready = grown and animal.hunger < enough and state.fertile[animal.species] > 0


@kernel
def breathe(animal: Row, form: Row, state: Row, medium: Row) -> None:
    depth, scale = medium.water_level - animal.place[2], animal.stature**rates.RATE_SCALING
    density, in_air = air_density(medium, animal.place[2]), depth < DIVING * animal.size
    rich, lungs = richness(density * medium.oxygen, form.thinnest) * scale, in_air * _gene(animal, state, c.LUNGS)
    gills = (depth > -0.3 * animal.stand) * form.gills * _gene(animal, state, c.GILLS)
    blood = in_series(rich * (lungs * form.lungs + gills), form.circulation * _gene(animal, state, c.HEART) * scale)
    light = form.lit_area * leaf_power(medium.daylight, depth, density * medium.co2) if form.lit_area else 0.0
    animal.harvest = max(light - form.plant_upkeep, 0.0) * scale
    animal.supply, animal.submerged = blood + rich * lungs * form.tracheae + animal.harvest, not (in_air or gills)
    animal.foulness = 0.0 if animal.submerged else foulness(density * medium.co2, density * medium.so2)
    spare = clamp(
        EFFICIENCY * (animal.supply - animal.basal), 0.0, SUSTAINED * form.muscle[animal.way] * animal.stature**3
    )
    animal.sustained = spare if form.mortal else SUSTAINED * form.muscle[animal.way]


@kernel
def tire(animal: Row, form: Row) -> None:
    paid = HELD_BREATH * animal.power if animal.submerged and form.mortal else animal.sustained
    room = (BURST - SUSTAINED) * BURST_SECONDS * form.muscle[animal.way] * animal.stature**3
    animal.reserve = clamp(animal.reserve + (paid - animal.power) * rates.TICK / (room + 1e-30), 0.0, 1.0)
    animal.winded = animal.reserve < (RESTED if animal.winded else WINDED)
    animal.pain = max(animal.pain - rates.TICK / form.day / rates.PAIN_DAYS, 0.0)
    animal.held, animal.busy = max(animal.held - rates.TICK, 0.0), max(animal.busy - rates.TICK, 0.0)


@kernel
def fitness(animal: Row) -> float:
    """The share of its speed that breathlessness, poison, hunger and wounds leave it."""
    starving = animal.wasted / animal.flesh_room
    left = clamp(animal.oxygen / FAINT, 0.0, 1.0) * (1 - animal.poison**2) * (1 - starving**2)
    return float(max(left, 0.0) * (0.3 + 0.7 * animal.health))


@kernel
def live(animal: Row, form: Row, state: Row) -> None:
    days = rates.TICK / form.day
    lived, filtering = days * DAY, form.filtering * _gene(animal, state, c.FILTERS)
    animal.age, animal.health = animal.age + days, min(animal.health + days / rates.HEALING_DAYS, 1.0)
    animal.oxygen = min(animal.oxygen + (animal.supply - animal.basal) * rates.TICK / animal.oxygen_room, 1.0)
    poisoned = animal.foulness * form.poisoning / POISONING - filtering / CLEARING
    animal.poison = max(animal.poison + poisoned * rates.TICK + (0.0 if filtering else lived / CLOGGING), 0.0)
    spent = (animal.basal + rates.WORK_SHARE * animal.power / EFFICIENCY) * lived
    if animal.due:
        spent += form.brood * _worth_at_birth(form) * days / rates.CARRYING_DAYS
    if animal.stature < 1 and not animal.wasted:  # It grows only while it is fed.
        step = min((1 - form.newborn) * days / rates.GROWING_DAYS, 1 - animal.stature)
        spent += animal.flesh_room * rates.RATE_SCALING * step / animal.stature
        animal.stature = min(animal.stature + step + 1e-12, 1.0)
    animal.eaten += animal.harvest * lived
    burn(animal, digest(animal, lived) + animal.harvest * lived, spent)
    if animal.oxygen <= 0:
        die(animal, DROWNED if animal.submerged else SUFFOCATED)
    elif animal.poison >= 1 or animal.wasted >= animal.flesh_room:
        die(animal, POISONED if animal.poison >= 1 else STARVED)
    elif animal.age >= animal.span or animal.health <= 0:
        die(animal, c.AGED if animal.health > 0 else c.KILLED)


@kernel
def die(animal: Row, cause: int) -> None:
    animal.meat = (
        animal.sugar
        + animal.fat
        + rates.MEAT_FOOD * animal.mass * (1 - 0.6 * min(animal.wasted / animal.flesh_room, 1.0))
    )
    animal.aimed_at, animal.sport = c.NOTHING, 0
    animal.death, animal.due, animal.ready, animal.driven, animal.lit, animal.chosen = cause, 0.0, False, False, 0, -1
    animal.throttle, animal.speed, animal.biting, animal.aloft, animal.oxygen = (
        0.0,
        0.0,
        False,
        False,
        max(animal.oxygen, 0.0),
    )


@kernel
def _worth_at_birth(form: Row) -> float:
    return float(
        (form.flesh_room + form.sugar_room + rates.NEWBORN_FAT * form.fat_room) * form.newborn**rates.RATE_SCALING
    )


@kernel
def _gene(animal: Row, state: Row, gene: int) -> float:
    return float(animal.genes[gene]) if state.selection else 1.0
