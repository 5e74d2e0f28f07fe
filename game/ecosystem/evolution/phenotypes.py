"""From genes to the figures that the kernels read, for each animal and each plant."""

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import ADULT, ANATOMY
from game.ecosystem.genes import genome
from game.ecosystem.genes.coats import coat_colours, fur_lengths
from game.ecosystem.genes.expression import body_plan
from game.ecosystem.slopes import POWER, SPEED
from game.ecosystem.species import SpeciesRegistry
from oe.core.arrays import Array, Table
from oe.core.elements import WATER

ADULTS = np.dtype([(name, float, column.shape) for name, column in ADULT.items()])
WADING_DEPTH, WADING_SCALING = 0.8, 2.0  # The founder's deepest water in its standing height, and the gene's power.
DEEPEST_STANDING = 1.0  # The deepest water for one that cannot swim, in its standing height.
WOOD_SCALING = 2.5  # The mass of a plant's stems goes with its height to this power.
LEAF_LAYERS = 1.5  # A founder's crown lets e to the minus this of the light through.
LEAF_REFLECTANCE = 0.15  # of a founder's leaves
FRUITING, MOST_FRUITING = 0.25, 0.8  # The share of its surplus that a founder keeps for fruit, and the most.
THORN_COST, POISON_COST = 1.0, 1.0  # What each adds at 1, against the upkeep of the leaves.
POISON_DOSE = 0.3  # A plant's `poison`, for each unit that its gene is above 1.


def adults_of(registry: SpeciesRegistry, body_types: Array, genes: Array) -> Table:
    """A row of ADULTS for each row of genes: the figures of its body type, scaled by the measured slopes."""
    adults = np.zeros(len(genes), ADULTS)
    for row in np.unique(body_types).tolist():
        own = body_types == row
        adults[own] = _adults(registry, row, genes[own])
    return adults


def develop(registry: SpeciesRegistry, animals: Table, selection: bool) -> None:
    """Set the ADULT columns of some animals. Without `selection` each gets its body type's own figures."""
    animals["body_type"] = body_types = registry.body_type_rows(animals)
    adults = adults_of(registry, body_types, animals["genes"] if selection else registry.measured_genes[body_types])
    for name in ADULT:
        animals[name] = adults[name]
    animals["scale"] = animals["adult_scale"] * animals["stature"]


def _adults(registry: SpeciesRegistry, row: int, genes: Array) -> Table:
    measured, body = registry.body_types[row], registry.unexpressed[row]
    shifts = np.log(genes / registry.measured_genes[row]) * genome.IS_SHAPE
    adults, differ = np.zeros(len(genes), ADULTS), bool(shifts.any())
    slopes = registry.anatomy_slopes(row) if differ else None
    for name in ANATOMY:
        adults[f"adult_{name}"] = measured[name] * (1 if slopes is None else np.exp(shifts @ slopes[name]))
    factors = np.exp(np.tensordot(shifts, registry.strain_at(row).slopes, 1) + registry.gait_offsets(row))
    adults["adult_speeds"] = np.maximum.accumulate(measured["speeds"] * factors[:, SPEED], -1)  # as in a trial
    adults["adult_powers"] = measured["powers"] * factors[:, POWER]
    strides = adults["adult_stand_height"] / measured["stand_height"]
    adults["adult_cycles"] = measured["cycles"] * factors[:, SPEED] / strides[:, None, None]
    adults["adult_scale"], adults["boldness"] = np.exp(shifts[:, genome.SIZE]), genes[:, genome.BOLDNESS]
    deepest = WADING_DEPTH * genes[:, genome.WADING] ** WADING_SCALING
    deepest = deepest if measured["speeds"][WATER].any() else np.minimum(deepest, DEEPEST_STANDING)
    adults["deepest"], adults["coat"] = deepest * adults["adult_stand_height"], coat_colours(body.coat, genes)
    if body.pelt.grows != "nothing":
        adults["fur"] = fur_lengths(body.pelt, genes) * body.pelt.density
    elif measured["mortal"] and body_plan(body).can_grow_fur:
        adults["fur"] = fur_lengths(body.pelt, genes)
    return adults


def develop_plants(plant_types: Table, plants: Table, selection: bool) -> None:
    """Set the GROWN_PLANT columns of some plants. Without `selection` each gets its founder's figures."""
    kinds = plant_types[plants["species"]]
    height, leaves, thorns, poison, fruit, colour = (plants["genes"] ** selection).T
    plants["height"], plants["food"] = kinds["height"] * height, kinds["food"] * leaves
    plants["colour"] = (kinds["colour"] * colour[:, None]).clip(0, 1)
    caught = np.expm1(-LEAF_LAYERS * leaves) / np.expm1(-LEAF_LAYERS)
    plants["lit_area"] = kinds["lit_area"] * caught * (1 - LEAF_REFLECTANCE * colour) / (1 - LEAF_REFLECTANCE)
    plants["thorns"], plants["poison"] = genome.defence(thorns), POISON_DOSE * genome.defence(poison)
    defended = 1 + THORN_COST * genome.defence(thorns) + POISON_COST * genome.defence(poison)
    wood = height**WOOD_SCALING
    plants["upkeep"] = kinds["wood_upkeep"] * wood + (kinds["upkeep"] - kinds["wood_upkeep"]) * leaves * defended
    plants["wood"] = rates.WOOD_COST * kinds["food"] * wood
    plants["fruiting"] = np.minimum(FRUITING * fruit, MOST_FRUITING)
