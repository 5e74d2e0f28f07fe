"""What a sandbox has come to: the figures that `oe sandbox` prints, and each species' founder and typical member."""

from functools import partial
from typing import Any

import numpy as np

from game.ecosystem.evolution.traits import (
    FIRST_GENE,
    FIRST_PLANT_GENE,
    TRAIT_KEYS,
    TRAITS,
    animal_traits,
    plant_traits,
    traits_shown,
)
from game.ecosystem.genes.expression import express
from game.ecosystem.genes.plant_expression import express_plant
from game.ecosystem.sandbox import Sandbox
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array
from oe.physiology.species import wild_castes

WORTH_SAYING = 0.08  # The least change in a trait that is put in words.
SAID_BY_OTHERS = ("size", "lightness")  # Mass and the coat's lightness say the same.


def members_traits(sandbox: Sandbox, species: int) -> Array:
    """A row of TRAITS for each of a species that is alive."""
    if sandbox.registry.species[species].founder.is_rooted:
        return plant_traits(sandbox.plants[sandbox.plants["species"] == species])
    living = sandbox.living
    return animal_traits(sandbox.registry, living[living["species"] == species])


def trait_statistics(sandbox: Sandbox, species: int) -> tuple[Array, Array]:
    """The means and standard deviations of TRAITS: of the living, or if there are none, at the last count of them."""
    if len(traits := members_traits(sandbox, species)):
        return traits.mean(0), traits.std(0)
    tally = sandbox.records.tallies[species]
    return tally["means"].copy(), tally["deviations"].copy()


def body_between(sandbox: Sandbox, species: int, share: float) -> Blueprint:
    """A species' founder at 0, its typical member at 1, or a body between. Its parts change halfway."""
    kind, means = sandbox.registry.species[species], trait_statistics(sandbox, species)[0]
    if kind.founder.is_rooted:
        return express_plant(kind.founder, means[FIRST_PLANT_GENE:] ** share)
    genes = np.array(kind.genes) ** (1 - share) * means[FIRST_GENE:FIRST_PLANT_GENE] ** share
    blueprint = kind.commonest if kind.commonest and share >= 0.5 else kind.founder
    return castes.each_caste(blueprint, partial(express, genes=genes)).changed(name=kind.name)


def changes_in_words(sandbox: Sandbox, species: int, most: int = 5) -> list[str]:
    """How a species differs from its founder: its new parts, and then the traits that have moved the most."""
    kind = sandbox.registry.species[species]
    return [*kind.changes[kind.inherited_changes :], *shifts_in_words(sandbox, species, np.array(kind.traits), most)]


def shifts_in_words(sandbox: Sandbox, species: int, before: Array, most: int) -> list[str]:
    """The traits whose means have moved the most from `before`, which is a row of TRAITS."""
    means = trait_statistics(sandbox, species)[0]
    shown = [k for k in traits_shown(sandbox.registry, species) if before[k] > 0]
    shifts = {k: means[k] / before[k] - 1 for k in shown if TRAITS[k].key not in SAID_BY_OTHERS}
    largest = [k for k in sorted(shifts, key=lambda k: -abs(shifts[k])) if abs(shifts[k]) >= WORTH_SAYING][:most]
    return [f"{TRAITS[k].more if shifts[k] > 0 else TRAITS[k].less} ({shifts[k]:+.0%})" for k in largest]


def summary(sandbox: Sandbox) -> dict[str, Any]:
    """Totals for all animals, and then each species' own figures."""
    records, living, tallies = sandbox.records, sandbox.living, sandbox.records.tallies
    return {
        "births": int(tallies["births"].sum()),
        "deaths": records.deaths(),
        "alive": len(living),
        "max_generation": int(tallies["max_generation"].max(initial=0)),
        "plants": len(sandbox.plants),
        "species": [_species_summary(sandbox, k) for k in range(len(sandbox.registry.species))],
    }


def _species_summary(sandbox: Sandbox, species: int) -> dict[str, Any]:
    registry, tally = sandbox.registry, sandbox.records.tallies[species]
    kind, members = registry.species[species], members_traits(sandbox, species)
    figures: dict[str, Any] = {"name": kind.name, "plant": kind.founder.is_rooted}
    if kind.founder.is_rooted:
        figures |= {"alive": len(members), "max_generation": int(members[:, 0].max(initial=0))}
    else:
        by_caste = {body.caste.name: int(tally["births"][k]) for k, body in enumerate(wild_castes(kind.founder))}
        figures |= {"births": int(tally["births"].sum()), "deaths": sandbox.records.deaths(species)}
        figures |= {"alive": len(members), "max_generation": int(tally["max_generation"]), "births_by_caste": by_caste}
    (means, deviations), shown = trait_statistics(sandbox, species), traits_shown(registry, species)
    traits = {
        TRAIT_KEYS[k]: {"founder": kind.traits[k], "mean": float(means[k]), "sd": float(deviations[k])} for k in shown
    }
    return figures | {"parent": None if kind.parent is None else registry.species[kind.parent].name, "traits": traits}
