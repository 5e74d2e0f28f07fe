"""Worlds that both the tests and the benchmarks run."""

from functools import cache

import numpy as np

from game.crater.setup import Setup
from game.ecosystem import chronicle, interventions
from game.ecosystem.genes.genome import GENE_RANGE, GENES, genes_with
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.recipes import ready_made
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from oe.blueprint import castes
from oe.blueprint.behaviour import BehaviourMap, Node
from oe.habitat.conditions import EARTH
from scenarios.bodies import CATALOGUE

MEADOW, REEF = (-52.0, 78.0), (-166.0, 12.0)
THIN_AIR = EARTH.changed(air=EARTH.air.adjusted("o2", 0.034))


@cache
def job_queue():
    """Shared, so that each body runs its trials once."""
    return JobQueue()


def empty_world(seed=0, conditions=EARTH, processes=0, **rules):
    """Unless the rules say otherwise, its animals are all alike and stay so."""
    usual = Rules(new_bodies=0, variation=0, mutation=0)
    return Sandbox(Setup(conditions=conditions), usual.changed(**rules), seed, job_queue(), processes)


def world_of(*herds, seed=0, **rules):
    """Each herd is a starter's name or a blueprint, and how many of it are on the meadow."""
    world = empty_world(seed, **rules)
    for body, count in herds:
        world.release(CATALOGUE.creature(body) if isinstance(body, str) else body, count, *MEADOW)
    return world


def minded(blueprint, *nodes):
    """Each node is a kind, its inputs by their places from 1, and its settings."""
    made = (Node(id=k + 1, kind=kind, inputs=inputs, **values) for k, (kind, inputs, values) in enumerate(nodes))
    blueprint = CATALOGUE.creature(blueprint) if isinstance(blueprint, str) else blueprint
    return castes.set_caste(blueprint, behaviour=BehaviourMap(name="Test", nodes=tuple(made)))


def split_off(world, parent, ids, **factors):
    """Multiplies some animals' genes and makes them a new species at once, as a long time apart would."""
    animals, registry = world.animals, world.registry
    leaving = np.isin(animals["id"], ids)
    animals["genes"][leaving] = (animals["genes"][leaving] * genes_with(**factors)).clip(*GENE_RANGE)
    others = animals["genes"][(animals["species"] == parent) & ~leaving]
    species = chronicle._found_species(registry, parent, animals[leaving], others.mean(0), world.time)
    world.records.add_species()
    chronicle._move(registry, animals, leaving, species)
    world.develop()
    interventions.recount(world)
    return species


def generations(world):
    """The mean of the living, for each species of animal. None for one that has died out."""
    living, kinds = world.living, [k for k, kind in enumerate(world.registry.species) if not kind.founder.is_rooted]
    return [own["generation"].mean() if len(own := living[living["species"] == k]) else None for k in kinds]


def persists(seed, until=10, **rules):
    """Runs the ready-made world until each animal's mean generation has reached `until`, or a species has gone."""
    world = ready_made(seed, job_queue(), **rules)
    while len(world.plants) and None not in (reached := generations(world)) and min(reached) < until:
        world.advance(50)
    return world


def breathing_after(seed, seconds, conditions=THIN_AIR, selection=True):
    """Striders on wild turf, alike but for their lungs, whose air changes after a minute. Returns that gene's mean."""
    world = empty_world(seed, selection=selection, forage=0.15)
    world.release(CATALOGUE.creature("strider"), 60, 0, 0, 120)
    world.animals["genes"][:, GENES.index("lungs")] = np.random.default_rng(seed).permutation(np.linspace(0.5, 1.5, 60))
    world.advance(60)
    world.set_conditions(conditions)
    world.advance(seconds)
    return float(np.mean(world.living["genes"][:, GENES.index("lungs")])), world
