"""The same body in the same conditions fares alike in the test drive and in the sandbox."""

import numpy as np
import pytest

from game.ecosystem import rates
from oe.blueprint import edits
from oe.blueprint.parts.organs import Filter
from oe.habitat.conditions import AIRS, DRY
from oe.physiology.components import DEATHS, VEGETATION
from scenarios.bodies import of_kind, on_flat
from scenarios.worlds import MEADOW, empty_world, minded

RESTING, SPRINTING = [("rest", (), {})], [("wander", (), {"hurry": 1.0})]


def both(blueprint, air=DRY.air, nodes=RESTING):
    """A simulation on the sandbox's clock, and a sandbox whose one animal is a young adult with the same stores."""
    sandbox = empty_world(conditions=DRY.changed(air=air), forage=0)
    sandbox.release(minded(blueprint, *nodes), 1, *MEADOW, caste=0)
    simulation = on_flat(blueprint.changed(fatness=rates.RELEASED_FAT), DRY.changed(air=air))
    simulation.vitals["clock"] = sandbox.animals["clock"]
    return simulation, sandbox


def fate(runner, table):
    """The cause and the time of its death."""
    while not table()["death"][0] and runner.time < 100:
        runner.advance(0.1)
    return DEATHS[table()["death"][0]], runner.time


@pytest.mark.parametrize(
    ("air", "filters", "cause"),
    [(AIRS["vacuum"], True, "suffocated"), (AIRS["volcanic"], True, "poisoned"), (DRY.air, False, "poisoned")],
)
def test_it_dies_of_the_same_cause_at_the_same_time(strider, air, filters, cause):
    simulation, sandbox = both(strider if filters else edits.delete(strider, of_kind(strider, Filter)[0].id), air)
    for table in (simulation.vitals, sandbox.animals):
        table["oxygen"], table["poison"] = 0.15, 0.6  # So that the end comes soon.
    driven, wild = fate(simulation, lambda: simulation.vitals), fate(sandbox, lambda: sandbox.animals)
    assert driven[0] == wild[0] == cause
    assert wild[1] == pytest.approx(driven[1], rel=0.02)


def test_it_digests_a_meal_and_burns_its_stores_alike(strider):
    simulation, sandbox = both(strider)
    for table in (simulation.vitals, sandbox.animals):
        table["gut"][:, VEGETATION], table["sugar"] = 0.3 * table["gut_capacity"], 0
    for _ in range(3):
        simulation.advance(5)
        sandbox.advance(5)
        for name in ("sugar", "fat", "spent", "excreted"):
            assert sandbox.animals[name][0] == pytest.approx(simulation.vitals[name][0], rel=0.02)
    assert min(sandbox.animals[name][0] for name in ("sugar", "fat", "spent", "excreted")) > 0


def test_a_sprint_in_thin_air_tires_it_alike(strider):
    simulation, sandbox = both(strider, DRY.air.adjusted("o2", 0.06), SPRINTING)
    mover = simulation.movers.of(0)
    mover.controls["forward"] = mover.controls["effort"] = 1
    driven, wild = [], []
    for _ in range(8):
        simulation.advance(5)
        sandbox.advance(5)
        driven.append([mover.energy[name] for name in ("sustained", "reserve")])
        wild.append([sandbox.animals[name][0] for name in ("sustained", "reserve")])
    (driven_power, driven_reserve), (wild_power, wild_reserve) = np.transpose(driven), np.transpose(wild)
    assert wild_power == pytest.approx(driven_power, rel=0.02)
    assert wild_reserve == pytest.approx(driven_reserve, abs=0.15)
    assert max(wild_reserve[-1], driven_reserve[-1]) < 0.4
