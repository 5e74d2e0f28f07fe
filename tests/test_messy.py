"""The messy bodies are what they say they are."""

import pytest

from oe.blueprint.formats import creature_file
from oe.body import sizing
from oe.body.grow import grow
from scenarios.bodies import WALKERS, animal
from scenarios.messy import MASSES, TUNING_SEEDS, messy, messy_body


@pytest.mark.parametrize("seed", range(TUNING_SEEDS, TUNING_SEEDS + len(WALKERS)))
def test_a_messy_body_is_an_edited_animal_that_saves_and_comes_again_from_its_seed(seed, tmp_path):
    body = messy(seed)
    assert 1 <= len(body.edits) <= 3
    assert body.blueprint != animal(body.base)
    creature_file.save(body.blueprint, tmp_path / "messy.creature")
    assert creature_file.load(tmp_path / "messy.creature") == messy_body(seed)


def test_a_change_of_mass_is_the_one_that_is_named():
    bodies = (messy(seed) for seed in range(TUNING_SEEDS, TUNING_SEEDS + 200))
    body = next(body for body in bodies if len(body.edits) == 1 and "mass" in body.edits[0])
    before, after = (sizing.measures(grow(blueprint))["mass"] for blueprint in (animal(body.base), body.blueprint))
    assert after / before == pytest.approx(float(body.edits[0].split()[0]), rel=0.06)
    assert MASSES[0] < after / before < MASSES[1]
