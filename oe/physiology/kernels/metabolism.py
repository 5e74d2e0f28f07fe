"""Breath, stamina, poison, energy, fat, healing and death: the one model that the test drive and the sandbox share.

`life` is any row with the columns of CAPACITIES and METABOLISM. Stamina and dives go by real seconds.
Digestion, the resting burn, wastes and healing go `life.clock` times as fast. Breath and poison go by BREATH_CLOCK.
"""

import math

from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp
from oe.physiology import rates
from oe.physiology.components import DROWNED, MEAT, POISONED, STARVED, SUFFOCATED, VEGETATION
from oe.physiology.rates import BURST, BURST_SECONDS, DAY, EFFICIENCY, SUSTAINED, TIRING

HELD_BREATH = 0.08  # With no air, the oxygen in store pays for this share of the work. The rest drains the reserve.
DIVING_BURN = 12.0  # Under water a full store pays for all the work, up to this many times the resting burn.
AEROBIC_DIVE, KEPT_BACK = 130.0, 0.35  # It does so until it holds only these seconds of rest, or this share.
WINDED, RESTED = 0.03, 0.15  # A body is winded when its reserve falls to the first, until it has the second.
OVERDRAWN = -0.1  # The lowest that a reserve goes.
LAST_BREATH, EARLIEST_RETURN = 0.4, 0.5  # A diver turns back with between these shares of its oxygen, by its depth.
CLIMB_BURN = 2.0  # It allows for this many times its resting burn on the way up.
BREATH_BACK, STAMINA_BACK = 0.97, 0.6  # It dives again with these shares of its oxygen and its reserve.
# Breath and poison go at this share of a hurried clock, so that bad air kills within about a day of a hurried life.
BREATH_CLOCK = 1 / 400
FAINT = 0.25  # With less of its oxygen than this, a body weakens.
POISONING, CLEARING = 15.0, 90.0  # seconds for the worst air to kill, and for the usual filters to clear that
CLOGGING, HEALING = 4 * DAY, 5 * DAY  # seconds for a body's own wastes to kill it, and for the worst injury to mend
oxygen_uptake, in_series, toxicity = kernel(rates.oxygen_uptake), kernel(rates.in_series), kernel(rates.toxicity)
leaf_power = kernel(rates.leaf_power)


@kernel
def photosynthesise(life: Row, light: float, depth: float, co2: float) -> None:
    """Set what a body's plants spare it. The arguments are those of `leaf_power`."""
    made = life.lit_area * leaf_power(light, depth, co2) if life.lit_area else 0.0
    life.harvest = max(made - life.plant_upkeep, 0.0)


@kernel
def breathe(life: Row, to_blood: float, to_flesh: float) -> None:
    """Set the supply of oxygen, from the watts that lungs and gills offer the blood, and tracheae the flesh."""
    life.supply = in_series(to_blood, life.circulation) + to_flesh + life.harvest


@kernel
def tire(life: Row, stamina: Row, muscle: float, dt: float) -> None:
    """Drain the reserve by the work that oxygen does not pay for, or refill it, and limit the throttle by what is left.

    `stamina` has the columns of STAMINA, and `muscle` is the kilograms that are at work.
    """
    paid = stamina.sustained = SUSTAINED * muscle
    if life.needy:
        stamina.sustained = clamp(EFFICIENCY * (life.supply - life.basal), 0.0, stamina.sustained)
        paid = stamina.sustained if life.supply > life.basal else HELD_BREATH * stamina.power
        if life.submerged:
            stamina.sustained = min(EFFICIENCY * DIVING_BURN * life.basal, SUSTAINED * muscle)
            paid = max(paid, min(stamina.power, _paid_from_store(life) * EFFICIENCY))
    spare = (paid - stamina.power) / ((BURST - SUSTAINED) * muscle + 1e-30)
    stamina.reserve = clamp(stamina.reserve + spare * dt / BURST_SECONDS, OVERDRAWN, 1.0)
    stamina.throttle_limit = math.sqrt(clamp(stamina.reserve / TIRING, 0.0, 1.0)) * life.condition


@kernel
def _paid_from_store(life: Row) -> float:
    """The watts of food that a diver's muscles can burn with the oxygen that it has stored."""
    kept = max(AEROBIC_DIVE * life.basal / life.oxygen_capacity, KEPT_BACK)
    plenty = life.submerged and life.oxygen > kept
    return float(DIVING_BURN * life.basal if plenty else 0.0)


@kernel
def is_short_of_air(life: Row, stamina: Row, was_short: bool, climb_time: float) -> bool:
    """Whether a swimmer with lungs should make for the surface, which is `climb_time` seconds away, or stay there."""
    if was_short:
        return bool(life.oxygen < BREATH_BACK or stamina.reserve < STAMINA_BACK)
    needed = min(LAST_BREATH + CLIMB_BURN * life.basal * climb_time / life.oxygen_capacity, EARLIEST_RETURN)
    return bool(life.submerged and (life.oxygen < needed or stamina.reserve < TIRING))


@kernel
def is_winded(life: Row, stamina: Row) -> bool:
    return bool(stamina.reserve < (RESTED if life.winded else WINDED))


@kernel
def metabolise(life: Row, work: float, expenses: float, dt: float) -> None:
    """Advance a living body's oxygen, poison and stores by `dt` seconds, and set its condition or its death.

    `work` is the joules of food that its muscles burnt meanwhile, which need oxygen. `expenses` is all the joules that
    its stores must pay besides its resting burn.
    """
    lived, hurry = life.clock * dt, max(BREATH_CLOCK * life.clock, 1.0)
    held = max(HELD_BREATH * work, min(work, _paid_from_store(life) * dt))
    wanted = life.basal * dt + (0.0 if life.supply > life.basal else held)
    gained = (life.supply * dt - wanted) * (1.0 if life.submerged else hurry)
    life.oxygen = min(life.oxygen + gained / life.oxygen_capacity, 1.0)
    life.poison += life.toxicity * life.poisoning * hurry * dt / POISONING
    cleared = life.filtering * hurry * dt / CLEARING if life.filtering else -lived / CLOGGING
    life.poison = max(life.poison - cleared, 0.0)
    life.eaten += life.harvest * lived
    _balance_stores(life, _digest(life, lived) + life.harvest * lived, life.basal * lived + expenses)

    starving = life.wasted / life.flesh_capacity
    life.condition = clamp(life.oxygen / FAINT, 0.0, 1.0) * max(1 - life.poison**2, 0.0) * max(1 - starving**2, 0.0)
    if life.oxygen <= 0:
        life.oxygen, life.death = 0.0, DROWNED if life.submerged else SUFFOCATED
    elif life.poison >= 1 or starving >= 1:
        life.death = POISONED if life.poison >= 1 else STARVED


@kernel
def healed(life: Row, injury: float, dt: float) -> float:
    """What is left after `dt` seconds of an injury, which is from 0 to 1."""
    return float(max(injury - life.clock * dt / HEALING, 0.0))


@kernel
def _digest(life: Row, lived: float) -> float:
    """Pass food out of the gut, and return the joules that are absorbed."""
    share, absorbed = min(life.digestion * lived / (life.gut[VEGETATION] + life.gut[MEAT] + 1e-30), 1.0), 0.0
    for food in (VEGETATION, MEAT):
        passed = share * life.gut[food]
        life.gut[food] -= passed
        life.excreted += passed * (1 - life.yields[food])
        absorbed += passed * life.yields[food]
    return absorbed


@kernel
def _balance_stores(life: Row, absorbed: float, spent: float) -> None:
    """A surplus goes to wasted flesh, sugar and fat in turn, and the rest is lost. Sugar is the first to be burnt."""
    life.spent += spent
    left = absorbed - spent
    mended = clamp(left, 0.0, life.wasted)
    sugar = clamp(left - mended, -life.sugar, life.sugar_capacity - life.sugar)
    fat = clamp(left - mended - sugar, -life.fat, life.fat_capacity - life.fat)
    left -= mended + sugar + fat
    life.sugar, life.fat = life.sugar + sugar, life.fat + fat
    life.wasted += max(-left, 0.0) - mended
    life.excreted += max(left, 0.0)
