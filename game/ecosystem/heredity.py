"""New rows of animals: those that are released, and those that are born."""

from typing import NamedTuple

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import ANIMALS, PARCELS
from game.ecosystem.job_queue import Sport
from game.ecosystem.rules import Rules
from game.ecosystem.species import Form, Stock
from oe.blueprint import castes
from oe.core.arrays import Array, Table
from oe.core.elements import ELEMENTS, WATER
from oe.physiology.species import in_the_wild

GENE_STEP, GENE_RANGE = 0.15, (0.3, 3.0)  # the spread of a mutation's logarithm
SHORE = 2.0  # metres above the water
MOST_STRAINS = 32  # While this many are alive, no new body is bred.
# For each way of shedding: how far a parcel lands from him and how near she must come, in his size; and its days.
SHEDDINGS = {c.DEPOSITED: (0.0, 0.8, 2.0), c.POLLEN: (2.0, 10.0, 0.5), c.SPORES: (6.0, 2.5, 8.0)}


class Breeding(NamedTuple):
    """What conception and birth need to know of a sandbox, at one tick."""

    stock: Stock
    rules: Rules
    seed: int
    ticks: int


def draw_castes(forms: list[Form], count: int, chance: np.random.Generator) -> Array:
    shares = np.array([form.body.caste.share for form in forms], float)
    shares = shares if shares.any() else shares + 1
    return chance.choice(len(forms), count, p=shares / shares.sum())


def founding_castes(forms: list[Form], count: int) -> Array:
    """The needed castes first, and then always the one that is furthest short of its share."""
    shares = np.array([form.body.caste.share for form in forms], float)
    chosen = [k for k, form in enumerate(forms) if form.body.caste.needed][:count]
    while len(chosen) < count:
        owed = shares / (shares.sum() or 1) * (len(chosen) + 1) - np.bincount(chosen, minlength=len(forms))
        chosen.append(int(owed.argmax()))
    return np.array(chosen)


def new_animals(stock: Stock, strain: int, caste: Array, stature: float, chance: np.random.Generator) -> Table:
    rows = np.zeros(len(caste), ANIMALS.dtype)
    rows["species"], rows["strain"], rows["caste"], rows["stature"] = (
        stock.strains[strain].species,
        strain,
        caste,
        stature,
    )
    forms, scale = stock.table[stock.form_rows(rows)], stature**rates.RATE_SCALING
    for name in ("genes", "oxygen", "reserve", "health", "veer"):
        rows[name] = 1
    for name in ("size", "stand"):
        rows[name] = forms[name] * stature
    rows["sugar"], rows["fat"] = forms["sugar_room"] * scale, forms["fat_room"] * scale * rates.NEWBORN_FAT
    rows["span"], rows["phase"] = rates.LIFE_DAYS * chance.uniform(0.65, 1.35, len(rows)), chance.random(len(rows))
    rows["heading"] = rows["roaming"] = chance.uniform(-np.pi, np.pi, len(rows)) * ~forms["planar"]
    rows["action"], rows["chosen"] = c.REST, -1
    return rows


def draw_sport(breeding: Breeding, mother: Table, altitude: float) -> int:
    """Her `sport` column, as she conceives on ground that is `altitude` metres above the water."""
    chance = np.random.default_rng([breeding.seed, int(mother["id"]), breeding.ticks, 5])
    if (
        chance.random() >= breeding.rules.sports * breeding.rules.selection
        or len(breeding.stock.strains) >= MOST_STRAINS
    ):
        return 0
    shore = altitude < SHORE
    return 1 + (WATER if shore and chance.random() < 0.5 else int(mother["way"]))  # Fins and gills are likelier there.


def sport_of(breeding: Breeding, mother: Table) -> Sport:
    """It changes one of the castes as they were drawn."""
    seed, strains = (breeding.seed, int(mother["id"]), round(mother["due"] / rates.TICK)), breeding.stock.strains
    lines = [
        castes.castes_of(strains[k].blueprint)
        for k in dict.fromkeys((int(mother["strain"]), int(mother["sire_strain"])))
    ]
    caste = int(np.random.default_rng(seed).integers(len(lines[0])))
    return Sport(tuple(line[caste] for line in lines), seed, ELEMENTS[mother["sport"] - 1], breeding.stock.conditions)


def _sported(breeding: Breeding, mother: Table) -> int | None:
    """The strain of her brood's new body, unless that has come to nothing or has other sexes than hers."""
    stock = breeding.stock
    old, child = stock.strains[int(mother["strain"])], stock.errands.offspring(sport_of(breeding, mother))
    if child is None:
        return None
    new, change = child.blueprint, child.changes
    species = castes.each_caste(old.blueprint, lambda body: new if body.caste.id == new.caste.id else body)
    if len(in_the_wild(species)) != len(stock.castes(old.number)):
        return None
    return stock.strain_of(
        old.species, species, (*old.changes, f"{new.caste.name}: {change}" if species.other_castes else change)
    )


def brood_of(breeding: Breeding, mother: Table) -> Table:
    """A brood has the bodies of one parent's strain. Each of its young has each gene from either."""
    stock, rules, form = breeding.stock, breeding.rules, breeding.stock.table[mother["form"]]
    chance = np.random.default_rng([breeding.seed, int(mother["id"]), breeding.ticks, 1])
    strain = int(mother["strain"] if chance.random() < 0.5 else mother["sire_strain"])
    if mother["sport"] and (new := _sported(breeding, mother)) is not None:
        strain = new
    young = new_animals(
        stock, strain, draw_castes(stock.castes(strain), form["brood"], chance), form["newborn"], chance
    )
    shape = young["genes"].shape
    genes = np.where(chance.random(shape) < 0.5, mother["genes"], mother["sire_genes"])
    genes *= np.exp(chance.normal(0, GENE_STEP, shape) * (chance.random(shape) < rules.mutation))
    young["genes"], young["generation"] = (
        genes.clip(*GENE_RANGE),
        max(mother["generation"], mother["sire_generation"]) + 1,
    )
    young["place"], young["way"] = mother["place"], mother["way"] % 2
    young["place"][:, :2] += chance.uniform(-0.3, 0.3, (len(young), 2)) * mother["size"]
    return young


def parcels_of(breeding: Breeding, males: Table) -> Table:
    parcels, chance = np.zeros(len(males), PARCELS.dtype), np.random.default_rng([breeding.seed, breeding.ticks, 2])
    flight, reach, days = np.array([SHEDDINGS[method] for method in males["shedding"].tolist()]).T
    parcels["species"], parcels["method"], parcels["place"] = males["species"], males["shedding"], males["place"]
    parcels["place"][:, :2] += chance.normal(size=(len(males), 2)) * (flight * males["size"])[:, None]
    parcels["reach"], parcels["until"] = (
        reach * males["size"],
        breeding.ticks * rates.TICK + days * breeding.stock.table["day"][males["form"]],
    )
    for name, own in (
        ("sire", "id"),
        ("sire_strain", "strain"),
        ("sire_generation", "generation"),
        ("sire_genes", "genes"),
    ):
        parcels[name] = males[own]
    return parcels
