"""What an animal does to a target that is within its reach: eating, biting, grabbing and handing over."""

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.kernels.physiology import die
from game.ecosystem.kernels.places import floor_at, patch_of
from game.ecosystem.kernels.senses import browse, can_tear, wild_food
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row
from oe.physiology.components import MEAT, PLANTS
from oe.physiology.rates import DAY
from oe.physiology.weapons import TOUGHNESS

LOAD_DAYS, GRIP_DAYS = 1.5, 0.03  # what it can carry, in days at rest; and how long a hold lasts unless it is kept up


@kernel
def appetite(animal: Row, form: Row) -> float:
    """What it can swallow in this tick."""
    passing = animal.digestion * DAY * rates.TICK / form.day
    mouthful = max(animal.gut_room * rates.TICK / form.day / rates.MEAL_DAYS, 1.5 * passing)
    return float(max(min(mouthful, animal.gut_room + passing - animal.gut[PLANTS] - animal.gut[MEAT]), 0.0))


@kernel
def feed(animal: Row, form: Row, animals: Table, crops: Table, sorts: Table, ground: Ground, level: float) -> None:
    """It eats, or if it is grabbing, picks up a load."""
    carrying = animal.action == c.GRAB
    wanted, kind = (
        LOAD_DAYS * DAY * animal.basal * (not animal.load.any()) if carrying else appetite(animal, form),
        PLANTS,
    )
    if animal.aimed_at == c.ANIMAL:
        carcass, kind = animals[animal.target], MEAT
        taken = min(wanted, max(carcass.meat, 0.0)) * can_tear(animal, form, carcass)
        carcass.meat -= taken
    elif animal.aimed_at == c.CROP:
        crop = crops[animal.target]
        sort = sorts[crop.species]
        fruit = min(wanted, crop.fruit) * sort.fruits
        leaves = min(wanted - fruit, browse(animal, form, crop, sort))
        crop.fruit, crop.leaves, taken = (
            crop.fruit - fruit,
            crop.leaves - leaves / (sort.food * crop.grown**2),
            fruit + leaves,
        )
        if fruit > 0.5 * wanted > 0:
            animal.pip, animal.pip_generation = crop.species + 1, crop.generation + 1
    else:
        x, y = animal.spot[0], animal.spot[1]
        taken = min(wanted, wild_food(animal, form, ground, level, x, y))
        kind = MEAT if floor_at(ground, x, y) < level and form.eats[MEAT] else PLANTS
        ground.forage[patch_of(ground, x, y)] -= taken
    if carrying:
        animal.load[kind] += taken
    else:
        animal.gut[kind], animal.eaten = animal.gut[kind] + taken, animal.eaten + taken


@kernel
def hand_over(giver: Row, taker: Row, form: Row) -> None:
    """To another, or to itself."""
    for kind in (PLANTS, MEAT):
        given = min(giver.load[kind], appetite(taker, form))
        giver.load[kind], taker.gut[kind], taker.eaten = (
            giver.load[kind] - given,
            taker.gut[kind] + given,
            taker.eaten + given,
        )


@kernel
def attack(animal: Row, form: Row, victim: Row, theirs: Row) -> None:
    if animal.action == c.GRAB:
        victim.held = GRIP_DAYS * form.day if victim.mass < rates.STRONGEST_HELD * animal.mass else victim.held
    elif not animal.busy:
        animal.busy = rates.BITE_DAYS * form.day
        if theirs.mortal:
            victim.health -= form.bite * animal.stature**3 / (TOUGHNESS * victim.mass)
            victim.pain, victim.foe = 1.0, animal.id
            if victim.health <= 0:
                victim.health = 0.0
                die(victim, c.KILLED)
