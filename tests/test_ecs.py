import copy
import pickle

import numpy as np
import pytest

from oe.core.schedule import Schedule, System
from oe.core.world import NO_ROW, Column, Component, World, reference

TWIGS = Component("twigs", length=Column("Its length", "m"), parent=reference("twigs", "What it grows from"))


def tree(lengths):
    world = World()
    world.add(TWIGS, world.spawn(), len(lengths), length=lengths, parent=np.arange(len(lengths)) - 1)
    return world


def test_merging_worlds_keeps_each_reference_pointing_at_its_own_row():
    world = tree([1, 2])
    (entity,) = world.merge(tree([3, 4, 5]))
    assert world[TWIGS]["parent"].tolist() == [NO_ROW, 0, NO_ROW, 2, 3]
    assert world[TWIGS]["length"][world.rows_of(TWIGS, entity)].tolist() == [3, 4, 5]


def test_a_merged_world_shares_nothing_with_its_source():
    source, world = tree([1]), World()
    world.merge(source)
    world[TWIGS]["length"] = 9
    assert source[TWIGS]["length"][0] == 1


def test_systems_run_in_order_at_their_own_rates_however_the_steps_are_batched():
    ran = []
    first = [System(lambda: ran.append("a"), 2), System(lambda: ran.append("b"))]
    schedule = Schedule({"first": first, "second": [System(lambda: ran.append("c"), 2, True)]})
    schedule.run(1)
    schedule.run(3)
    assert "".join(ran) == "abbcabbc"


def test_despawning_closes_the_gaps_and_keeps_references_true():
    world = tree([1, 2])
    for lengths in ([3, 4, 5], [6], [7, 8]):
        world.merge(tree(lengths))
    assert world.despawn([0, 2]).tolist() == [NO_ROW, 0, NO_ROW, 1]
    assert world[TWIGS].tolist() == [(0, 3, NO_ROW), (0, 4, 0), (0, 5, 1), (1, 7, NO_ROW), (1, 8, 3)]
    assert world.spawn() == 2


def test_an_extracted_entity_is_as_it_was_before_it_was_merged():
    world = tree([1, 2])
    world.merge(source := tree([3, 4, 5]))
    assert world.extract(1)[TWIGS].tolist() == source[TWIGS].tolist()
    assert len(world[TWIGS]) == 5


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_world_survives_pickling_and_deep_copying(duplicate):
    assert duplicate(tree([1, 2]))[TWIGS]["length"].tolist() == [1, 2]


def test_a_batch_of_rows_becomes_one_entity_each():
    world, rows = tree([1, 2]), np.zeros(3, TWIGS.dtype)
    rows["length"], rows["parent"] = (3, 4, 5), NO_ROW
    world.spawn_each(TWIGS, rows)
    world.despawn(2)
    assert world[TWIGS][["entity", "length"]].tolist() == [(0, 1), (0, 2), (1, 3), (2, 5)]
    assert world.spawn() == 3
