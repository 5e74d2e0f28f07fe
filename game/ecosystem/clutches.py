"""Eggs. A mother lays them halfway through her term, and they hatch at its end, whether or not she still lives."""

from collections.abc import Iterator

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import ANIMALS
from game.ecosystem.species import SpeciesRegistry
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import Column, Component, boolean, integer
from oe.geometry.heightfield import Heightfield

LAYING, LATEST_LAYING = 0.5, 0.8  # Shares of her term. A flyer waits until the second for a landing.
NEST_BEHIND = 0.4  # from her middle, in her size
SHELLS_LIE = 15.0  # seconds
# The mother's columns from which her young are bred, as they were when she laid.
FROM_MOTHER = (
    *("id", "species", "strain", "caste", "body_type", "generation", "genes", "size", "place", "element"),
    *("due", "sire", "sire_strain", "sire_generation", "sire_genes", "mutant_brood", "irradiated", "provision"),
)
CLUTCHES = Component(  # One row for the eggs of each laying.
    "clutches",
    **{name: ANIMALS.columns[name] for name in FROM_MOTHER},
    laid=Column("When they were laid", "s"),
    count=integer("How many eggs there are"),
    hatched=boolean("Whether only their shells are left"),
)


def terms_of(mothers: Table, body_types: Table, time: float) -> Array:
    """How far each is through its term: from 0, at conception, to 1, at birth or hatching. 0 if it has none."""
    seconds = rates.GESTATION_DAYS * body_types["day_length"][mothers["body_type"]]
    return np.where(mothers["due"] > 0, (1 - (mothers["due"] - time) / seconds).clip(0, 1), 0.0)


def have_laid(animals: Table, clutches: Table) -> Array:
    """Whether each animal has eggs that have yet to hatch."""
    return np.isin(animals["id"], clutches["id"][~clutches["hatched"]])


def lay(
    animals: Table, clutches: Table, registry: SpeciesRegistry, time: float, ground: Heightfield, water_level: float
) -> Table:
    """New rows of CLUTCHES, for the mothers whose time has come. Eggs lie on the ground, or float where they are."""
    layers = np.array([body_type.lays_eggs for body_type in registry.bodies], bool)
    terms = terms_of(animals, registry.body_types, time)
    ready = layers[animals["body_type"]] & (terms >= np.where(animals["element"] == AIR, LATEST_LAYING, LAYING))
    mothers = np.flatnonzero(ready & (animals["death"] == 0) & ~have_laid(animals, clutches))
    rows = np.zeros(len(mothers), CLUTCHES.dtype)
    if len(mothers):
        for name in FROM_MOTHER:
            rows[name] = animals[name][mothers]
        headings = animals["heading"][mothers]
        behind = np.column_stack([np.sin(headings), -np.cos(headings)]) * NEST_BEHIND * rows["size"][:, None]
        rows["place"][:, :2] += behind * (rows["element"] == LAND)[:, None]
        rows["laid"], rows["count"] = time, registry.body_types["brood"][rows["body_type"]]
        floors, heights = ground.height_at(*rows["place"][:, :2].T), rows["place"][:, 2]
        afloat = (rows["element"] != LAND) & (floors < water_level)
        heights[:] = np.where(afloat, heights.clip(floors, water_level), floors)
        rows["element"] = np.where(afloat, WATER, LAND)
    return rows


def take_due(animals: Table, clutches: Table, registry: SpeciesRegistry, time: float) -> Iterator[tuple[Table, float]]:
    """End each term that is over. Yields the mother or the clutch to breed from, and the time of birth or of laying."""
    for row in np.flatnonzero((animals["due"] > 0) & (animals["due"] <= time)):
        mother = animals[row]
        if not registry.bodies[mother["body_type"]].lays_eggs:
            yield mother, time
        mother["due"] = mother["mutant_brood"] = 0
    for row in np.flatnonzero(~clutches["hatched"] & (clutches["due"] <= time)):
        clutch = clutches[row]
        yield clutch, float(clutch["laid"])
        clutch["hatched"] = True


def are_gone(clutches: Table, time: float) -> Array:
    """Whether each clutch's shells have rotted away."""
    gone: Array = time > clutches["due"] + SHELLS_LIE
    return gone
