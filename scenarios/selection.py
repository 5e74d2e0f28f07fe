"""Experiments in heredity that both the tests and the benchmarks run."""

from typing import NamedTuple

import numpy as np

from game.ecosystem import interventions, reports
from game.ecosystem.evolution.traits import TRAIT_KEYS, animal_traits
from game.ecosystem.genes.expression import express
from game.ecosystem.job_queue import profile_job_of
from oe.tasks.locomotion import measure_paces
from scenarios.bodies import CATALOGUE
from scenarios.worlds import empty_world


class Truncation(NamedTuple):
    differential: float  # The parents' mean, less the whole herd's.
    response: float  # Their young's mean, less the whole herd's.


def truncation(trait, seed, count=600):
    """One generation of breeding from the top third of a herd. Only genes make a trait, so heritability is 1."""
    world, column = empty_world(seed, variation=1, mutation=0.25, forage=1), TRAIT_KEYS.index(trait)
    world.release(CATALOGUE.creature("strider"), count, 0, 0, 90)
    before = reports.members_traits(world, 0)[:, column].mean()
    for table in (world.animals, world.clutches):
        table["due"] = 0  # Some have already mated, as they were put down.
    interventions.cull_share(world, 0, column, 2 / 3, highest=False)
    parents = reports.members_traits(world, 0)[:, column].mean()
    world.advance(130)
    young = world.animals[world.animals["generation"] == 1]
    return Truncation(parents - before, animal_traits(world.registry, young)[:, column].mean() - before)


def subject_of(world):
    """An experiment's subject: its first species of animal."""
    return next(k for k, kind in enumerate(world.registry.species) if not kind.founder.is_rooted)


def change_in(world, trait):
    """How far the living descendants of the subject are from its founder in a trait, as a share. NaN if none lives."""
    registry, subject, living = world.registry, subject_of(world), world.living
    own = living[[registry.root_of(species) == subject for species in living["species"]]]
    column = TRAIT_KEYS.index(trait)
    return (
        animal_traits(registry, own)[:, column].mean() / registry.species[subject].traits[column] - 1
        if len(own)
        else np.nan
    )


def far_paces(animal):
    """An animal's speeds and then its powers in the far model, by element and pace."""
    return np.array([animal["adult_speeds"], animal["adult_powers"]])


def fresh_trial(world, animal, factors=1.0):
    """The same from a new trial in Bullet of its own body, with its genes multiplied. NaN where it does not move."""
    body = express(world.registry.unexpressed[animal["body_type"]], animal["genes"] * factors)
    paces = measure_paces(profile_job_of(body, world.setup.conditions))
    return np.where(paces > 0, paces, np.nan)
