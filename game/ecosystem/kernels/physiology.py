"""Running `oe.physiology`'s metabolism on a sandbox animal, with its genes, growth, weather and age."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.genes import genome
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.grazing import is_slow
from game.ecosystem.kernels.warmth import feel_weather
from oe.core.elements import AIR
from oe.core.vectors import Row, clamp
from oe.habitat.kernels import air_density
from oe.physiology.components import MEAT, VEGETATION
from oe.physiology.kernels import metabolism
from oe.physiology.rates import DAY, EFFICIENCY

DIVING = 0.6  # With its centre this many body sizes under water, an animal's air holes are under too.
GILLS_DRY = 0.3  # With its centre this share of its standing height above water, its gills are out.
WASTING = 0.6  # The share of a carcass's meat that starvation takes.


@kernel
def update_body(animal: Row, body: Row, state: Row) -> None:
    """Scale an animal's size and capacities by its stature and its organs' genes, and judge its hunger."""
    stature, scale, upkeep = animal.stature, animal.stature**rates.RATE_SCALING, 0.0
    for k in range(genome.ORGAN_GENES):
        upkeep += body.upkeeps[k] / body.basal * (_gene(animal, state, k) - 1)
    animal.needy, animal.clock = body.mortal and not state.contest, DAY / body.day_length
    animal.size, animal.stand_height = animal.adult_size * stature, animal.adult_stand_height * stature
    animal.mass, animal.scale = animal.adult_mass * stature**3, animal.adult_scale * stature
    animal.basal, gut = animal.adult_basal * (1 + upkeep) * scale, _gene(animal, state, genome.GUT)
    animal.digestion = animal.adult_digestion * math.sqrt(gut) * scale
    animal.gut_capacity = animal.adult_gut_capacity * gut * scale
    animal.sugar_capacity, animal.fat_capacity = animal.adult_sugar_capacity * scale, animal.adult_fat_capacity * scale
    animal.flesh_capacity = animal.adult_flesh_capacity * scale
    animal.oxygen_capacity = animal.adult_oxygen_capacity * scale
    animal.lit_area, animal.plant_upkeep = body.lit_area * scale, body.plant_upkeep * scale
    animal.circulation = animal.adult_circulation * _gene(animal, state, genome.HEART) * scale
    animal.filtering, animal.poisoning = body.filtering * _gene(animal, state, genome.FILTERS), body.poisoning
    basal = animal.basal + 1e-30
    if is_slow(body) and not body.speeds[AIR, c.CRUISING]:
        animal.spoiling = max((rates.SLOW_THRIFTY_BASAL / basal) ** rates.SLOW_SPOILING, 1.0)
    else:
        animal.spoiling = max((rates.THRIFTY_BASAL / basal) ** rates.SPOILING, 1.0)
    if animal.protected:
        animal.sugar, animal.fat, animal.wasted = animal.sugar_capacity, animal.fat_capacity, 0.0
    animal.least_oxygen, stored = body.least_oxygen, animal.sugar + animal.fat - animal.wasted
    for food in (VEGETATION, MEAT):
        animal.yields[food] = min(animal.adult_yields[food], 1.0)
        stored += animal.gut[food] * animal.yields[food]
    animal.hunger = clamp(1 - stored / (animal.sugar_capacity + animal.fat_capacity), 0.0, 1.0) * body.mortal
    if body.hunts:
        fit = animal.hunger < rates.FED_ENOUGH + rates.OLD_AGE_ALLOWANCE * animal.age / animal.lifespan
    else:
        fit = animal.wasted < (rates.TOO_THIN if body.female else rates.TOO_THIN_TO_COURT) * animal.flesh_capacity
    grown = animal.stature >= 1 and not animal.due and bool(body.male | body.female)
    animal.can_breed = grown and fit and body.fertile


@kernel
def breathe(animal: Row, state: Row, medium: Row) -> None:
    """Set an animal's supply of oxygen. It has no pose here, so its depth says whether its lungs and gills work."""
    depth, density = medium.water_level - animal.place[2], air_density(medium, animal.place[2])
    in_air = depth < DIVING * animal.size
    uptake = metabolism.oxygen_uptake(density * medium.oxygen, animal.least_oxygen) * animal.stature**rates.RATE_SCALING
    lungs = in_air * _gene(animal, state, genome.LUNGS)
    gills = (depth > -GILLS_DRY * animal.stand_height) * animal.adult_gills * _gene(animal, state, genome.GILLS)
    animal.submerged = not (in_air or gills)
    animal.toxicity = 0.0 if animal.submerged else metabolism.toxicity(density * medium.co2, density * medium.so2)
    metabolism.photosynthesise(animal, medium.daylight, depth, density * medium.co2)
    metabolism.breathe(animal, uptake * (lungs * animal.adult_lungs + gills), uptake * lungs * animal.adult_tracheae)


@kernel
def live(animal: Row, body: Row, state: Row) -> None:
    """Advance a living animal by one tick."""
    days = rates.TICK / body.day_length
    animal.pain = max(animal.pain - days / rates.PAIN_DAYS, 0.0)
    animal.held, animal.cooldown = max(animal.held - rates.TICK, 0.0), max(animal.cooldown - rates.TICK, 0.0)
    if animal.needy:
        animal.age += days
        animal.health = 1 - metabolism.healed(animal, 1 - animal.health, rates.TICK)
        work = animal.power * rates.TICK / EFFICIENCY
        expenses = rates.WORK_SHARE * animal.clock * work + _gestate(animal, body, days) + _grow(animal, body, days)
        expenses += animal.warming * animal.clock * rates.TICK
        metabolism.metabolise(animal, work, expenses, rates.TICK)
        animal.death = animal.death or feel_weather(animal, days)
        if animal.death or animal.age >= animal.lifespan or animal.health <= 0:
            die(animal, animal.death or (c.OLD_AGE if animal.health > 0 else c.KILLED))
    if not state.contest:  # There the arena's own simulation tires each body.
        metabolism.tire(animal, animal, animal.adult_muscle[animal.element] * animal.stature**3, rates.TICK)
        animal.winded = metabolism.is_winded(animal, animal)


@kernel
def die(animal: Row, cause: int) -> None:
    """Turn an animal into a carcass."""
    flesh = 1 - WASTING * min(animal.wasted / animal.flesh_capacity, 1.0)
    animal.death, animal.meat = cause, animal.sugar + animal.fat + rates.MEAT_ENERGY * animal.mass * flesh
    animal.target_kind, animal.active_nodes, animal.chosen_node = c.NOTHING, 0, -1
    animal.due, animal.mutant_brood, animal.throttle, animal.speed = 0.0, 0, 0.0, 0.0
    animal.can_breed = animal.driven = animal.biting = animal.aloft = False


@kernel
def _gestate(animal: Row, body: Row, days: float) -> float:
    """The joules that go into an animal's unborn young in this time."""
    if not animal.due:
        return 0.0
    stores = animal.flesh_capacity + animal.sugar_capacity + rates.NEWBORN_FAT * animal.fat_capacity
    return float(
        animal.provision * body.brood * stores * body.newborn**rates.RATE_SCALING * days / rates.GESTATION_DAYS
    )


@kernel
def _grow(animal: Row, body: Row, days: float) -> float:
    """Grow a young animal, and return the joules that this costs."""
    if animal.stature >= 1:
        return 0.0
    pace = rates.STUNTED * (not body.hunts) if animal.wasted else 1.0
    step = min(pace * (1 - body.newborn) * days / rates.GROWING_DAYS, 1 - animal.stature)
    cost = animal.flesh_capacity * rates.RATE_SCALING * step / animal.stature
    animal.stature = min(animal.stature + step + 1e-12, 1.0)
    return float(cost)


@kernel
def _gene(animal: Row, state: Row, gene: int) -> float:
    return float(animal.genes[gene]) if state.selection else 1.0
