"""What an animal does to a target that is within its reach: eating, carrying and handing over."""

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.grazing import forage_at
from game.ecosystem.kernels.places import floor_at, patch_of
from game.ecosystem.kernels.reach import fruit_in_reach, is_at_food
from game.ecosystem.kernels.senses import browse, can_scavenge, palatability
from oe.core.arrays import Table
from oe.core.vectors import Row
from oe.physiology.components import MEAT, VEGETATION
from oe.physiology.rates import DAY

LOAD_DAYS = 1.5  # An animal can carry the food that it would burn at rest in this many days.
LEAST_MOUTHFUL = 1.5  # against what leaves the gut in the same time
SEEDY = 0.5  # A mouthful with more than this share of fruit has a seed in it.


@kernel
def appetite(animal: Row, body: Row) -> float:
    """The joules that an animal can swallow in this tick."""
    room = animal.gut_capacity + animal.digestion * DAY * rates.TICK / body.day_length
    return float(max(min(mouthful(animal, body), room - animal.gut[VEGETATION] - animal.gut[MEAT]), 0.0))


@kernel
def mouthful(animal: Row, body: Row) -> float:
    """The joules that it could swallow in a tick, if its gut had room."""
    per_day = max(animal.gut_capacity / rates.MEAL_DAYS, LEAST_MOUTHFUL * animal.digestion * DAY)
    return float(per_day * rates.TICK / body.day_length)


@kernel
def feed(
    animal: Row, body: Row, animals: Table, plants: Table, plant_types: Table, ground: GroundGrids, level: float
) -> None:
    """Take food from the animal's target into its gut, or if it is grabbing, into its load."""
    if not is_at_food(animal, body):
        return
    carrying, food = animal.action == c.GRAB, VEGETATION
    wanted = (
        LOAD_DAYS * DAY * animal.basal * (animal.load[0] + animal.load[1] == 0) if carrying else appetite(animal, body)
    )
    if animal.target_kind == c.ANIMAL:
        carcass, food = animals[animal.target], MEAT
        taken = min(wanted, max(carcass.meat, 0.0)) * can_scavenge(animal, body, carcass)
        carcass.meat -= taken
    elif animal.target_kind == c.PLANT:
        plant = plants[animal.target]
        kind = plant_types[plant.species]
        fruit = min(wanted, fruit_in_reach(animal, body, plant, kind) / animal.spoiling)
        most = palatability(plant) * max(wanted, mouthful(animal, body))
        leaves = min(wanted - fruit, most, browse(animal, body, plant) / animal.spoiling)
        plant.fruit -= fruit * animal.spoiling
        plant.leaves -= leaves * animal.spoiling / (plant.food * plant.grown**2)
        animal.poison += plant.poison * leaves / (DAY * animal.basal) * (not (carrying or animal.protected))
        taken = fruit + leaves
        if fruit > SEEDY * wanted > 0:
            animal.seed_species, animal.seed_generation = plant.species + 1, plant.generation + 1
            for k in range(len(plant.genes)):
                animal.seed_genes[k] = plant.genes[k]
    else:
        x, y = animal.target_place[0], animal.target_place[1]
        taken = min(wanted, forage_at(body, ground, level, x, y) / animal.spoiling)
        food = MEAT if floor_at(ground, x, y) < level and body.eats[MEAT] else VEGETATION
        ground.forage[patch_of(ground, x, y)] -= taken * animal.spoiling
    if carrying:
        animal.load[food] += taken
    else:
        animal.gut[food] += taken
        animal.eaten += taken


@kernel
def hand_over(giver: Row, taker: Row, takers_body: Row) -> None:
    """Move food from one animal's load into a gut, which may be its own."""
    for food in (VEGETATION, MEAT):
        given = min(giver.load[food], appetite(taker, takers_body))
        giver.load[food] -= given
        taker.gut[food] += given
        taker.eaten += given
