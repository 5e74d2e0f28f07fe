"""Whether those that were just released can live where they are: breathe, keep warm and find food."""

import numpy as np

from game.ecosystem import rates
from game.ecosystem.interventions import within
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Table
from oe.core.elements import LAND, WATER
from oe.physiology.components import MEAT, VEGETATION
from oe.physiology.rates import leaf_power

RANGE, LEAST_RANGE = 40.0, 16.0  # Food counts within this many body sizes, and at least this many metres.


def release_warnings(sandbox: Sandbox) -> list[str]:
    """A sentence for each thing that the last release lacks where it was put. Call this right after the release."""
    species = next(event.species for event in reversed(sandbox.records.events) if event.kind == "release")
    assert species is not None
    kind = sandbox.registry.species[species]
    if kind.founder.is_rooted:
        faults = _plant_faults(sandbox, sandbox.plants[-1])
    else:
        animals = sandbox.animals
        faults = _animal_faults(sandbox, animals[(animals["species"] == species) & (animals["mother"] == 0)][-1])
    return [f"{kind.name} {fault}." for fault, applies in faults.items() if applies]


def _plant_faults(sandbox: Sandbox, plant: Table) -> dict[str, bool]:
    from game.ecosystem.kernels.growing import CROWN_HEIGHT

    conditions, kind = sandbox.setup.conditions, sandbox.registry.plant_types[plant["species"]]
    depth = conditions.water_level - plant["place"][2] - CROWN_HEIGHT * kind["height"]
    income = kind["lit_area"] * leaf_power(conditions.daylight, depth, conditions.air.pressure * conditions.air.co2)
    return {"has too little light or air to grow there": not kind["feeding_area"] and income < kind["upkeep"]}


def _animal_faults(sandbox: Sandbox, animal: Table) -> dict[str, bool]:
    from oe.physiology.kernels.metabolism import CLEARING, POISONING

    body = sandbox.registry.body_types[animal["body_type"]]
    if animal["element"] == LAND and not body["ashore"]:
        return {"cannot live on land, and will die unless it reaches water": True}
    if animal["element"] == WATER and not body["afloat"]:
        return {"cannot live in water, and must swim for the shore": True}
    if not animal["needy"]:
        return {}
    poisoned = animal["toxicity"] * animal["poisoning"] / POISONING > animal["filtering"] / CLEARING
    castes = [caste.row[0] for caste in sandbox.registry.castes(int(animal["strain"]))]
    fed = animal["harvest"] >= animal["basal"] or any(_has_food(sandbox, animal, caste) for caste in castes)
    return {
        "has too little oxygen to breathe there": animal["supply"] < animal["basal"] and not animal["submerged"],
        "will be poisoned by the air": poisoned,
        f"will freeze there, at {animal['temperature']:.0f} °C": animal["exposure"] > 0,
        f"will overheat there, at {animal['temperature']:.0f} °C": animal["exposure"] < 0,
        "has nothing to eat there": not fed,
    }


def _has_food(sandbox: Sandbox, animal: Table, body: Table) -> bool:
    """Whether a body of this type would find wild food, plants in its reach or meat, round where an animal is."""
    from game.ecosystem.kernels.grazing import WORTH_GRAZING
    from game.ecosystem.kernels.reach import CROWN_BASE

    reach, grazes = max(RANGE * animal["size"], LEAST_RANGE), bool(body["eats"][VEGETATION])
    forage = sandbox.pasture.ground.forage
    x, y = (np.argwhere(forage > WORTH_GRAZING).T - (len(forage) - 1) / 2) * rates.FORAGE_CELL
    near = np.hypot(x - animal["place"][0], y - animal["place"][1]) < reach
    wet = sandbox.crater.land.ground.height_at(x[near], y[near]) < sandbox.setup.conditions.water_level
    if (wet.any() and body["afloat"] and body["eats"].any()) or (
        not wet.all() and body["ashore"] and grazes and not body["lowest_bite"]
    ):
        return True
    plants = sandbox.plants[within(sandbox.plants, animal["place"], reach)]
    kinds, scale = sandbox.registry.plant_types[plants["species"]], animal["adult_scale"]
    browsed = CROWN_BASE * plants["height"] < body["highest_bite"] * scale
    browsed &= plants["height"] > body["lowest_bite"] * scale
    ashore = body["ashore"] & (browsed | (kinds["fruits"] & (body["lowest_bite"] == 0)))
    if grazes and np.where(kinds["aquatic"], body["afloat"], ashore).any():
        return True
    others = sandbox.animals[within(sandbox.animals, animal["place"], reach)]
    sizes = others["mass"][others["species"] != animal["species"]] / animal["mass"]
    prey = (sizes > rates.SMALLEST_PREY) & (sizes < rates.LARGEST_PREY)
    return bool(body["eats"][MEAT] and (prey.any() if body["hunts"] else len(sizes)))
