"""Mutation, crossover and locks."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Fin, Wing
from oe.body.components import LEGS
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.search.generators.plans import random_creature
from oe.search.mutation import restructuring
from oe.search.mutation.breeding import MUTATION_WEIGHTS, breed
from oe.search.mutation.mutator import Mutator, limbs_of
from oe.search.mutation.reshaping import change_coat
from scenarios.bodies import CATALOGUE, of_kind
from scenarios.trials import chained_mutations


def mutated(blueprint, mutation, seed=0, element=""):
    mutator = Mutator(blueprint, np.random.default_rng(seed), element)
    mutation(mutator)
    return mutator.blueprint


@pytest.mark.parametrize("mutation", [*MUTATION_WEIGHTS, change_coat], ids=lambda mutation: mutation.__name__)
def test_each_mutation_changes_a_creature_into_one_that_grows_and_saves(strider, mutation):
    changed = set()
    for seed in range(8):
        try:
            changed.add(mutated(strider, mutation, seed))
        except InputError:
            continue
    assert changed - {strider}
    for blueprint in list(changed)[:3]:
        assert len(grow(creature_file.from_text(creature_file.to_text(blueprint)))[LEGS]) in (2, 4, 6)


def test_structure_is_added_removed_and_duplicated(strider):
    legs = [len(grow(mutated(strider, m))[LEGS]) for m in (restructuring.remove_limb, restructuring.duplicate_limb)]
    assert legs == [2, 6]
    assert of_kind(mutated(strider, restructuring.add_limb, 2, "water"), Fin)
    assert any(of_kind(mutated(strider, restructuring.add_limb, seed, "air"), Wing) for seed in range(3))
    counts = [len(mutated(strider, m, 1).parts) for m in (restructuring.add_segment, restructuring.remove_segment)]
    assert counts == [len(strider.parts) + 2, len(strider.parts) - 2]


def test_a_cross_grafts_a_limb_from_the_other_parent(strider):
    young = [breed([strider, CATALOGUE.creature("bird")], (seed,), mutation_rate=0).blueprint for seed in range(6)]
    assert any(of_kind(child, Wing) for child in young)
    assert all(child.spine == strider.spine for child in young)


def test_locked_parts_never_change_and_the_rest_do(strider):
    hind, fore = limbs_of(strider)
    child = parent = edits.lock(edits.lock(strider, hind[1].id, True), 1, True)
    locked = {part for part in parent.parts if part.locked}
    assert len(locked) == len(hind) + 1
    for seed in range(12):
        child = breed([child, *[CATALOGUE.creature("beetle")] * (seed % 3 == 0)], (seed,), mutation_rate=4).blueprint
    assert locked <= set(child.parts)
    assert not set(fore) <= set(child.parts)


def test_a_seed_gives_one_offspring(strider):
    assert (
        breed([strider], (3,), mutation_rate=3)
        == breed([strider], (3,), mutation_rate=3)
        != breed([strider], (4,), mutation_rate=3)
    )


@pytest.mark.parametrize("name", ["strider", "fish", "windup", "tangle"])
def test_chained_mutations_grow_simulate_and_round_trip(name):
    founder = random_creature(0, name) if name == "tangle" else CATALOGUE.creature(name)
    assert len(set(chained_mutations(founder, 15))) == 15
