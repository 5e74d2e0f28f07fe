"""One test each for every part and every starter, so that new content is tested unasked."""

import math

import numpy as np
import pytest

from oe.blueprint.formats import creature_file
from oe.blueprint.sketch import Skinning
from oe.body.components import BODIES, LEGS, LOBES
from oe.body.grow import grow
from oe.body.growth.legs import limb_path
from oe.body.report import report
from oe.core.errors import InputError
from oe.mesh.skin import make_skin
from oe.mods.catalogue import open_package
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim.simulation import rigged
from oe.tasks.autopilot import body_length
from scenarios.bodies import ANIMALS, CATALOGUE, drop, loosest_lobe, on_flat, piece_count
from scenarios.trials import two_waypoints


@pytest.mark.parametrize("item", CATALOGUE.items)
def test_a_part_attaches_grows_simulates_and_saves(walker, item):
    blueprint, _ = drop(walker, item.removeprefix("base:"), offset=(1, 0, 0.3))
    assert len(blueprint.parts) > len(walker.parts)
    assert loosest_lobe(grow(blueprint)) < 0.005
    assert np.isfinite(make_skin(grow(blueprint), 5000).vertices["vertex"]).all()
    assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint
    simulation = on_flat(blueprint)
    simulation.advance(1)
    assert simulation.joint_gaps()[0] < 0.02


@pytest.mark.parametrize("name", ANIMALS)
def test_a_starter_is_a_sound_ordinary_file_and_holds_the_course_in_its_own_element(name):
    blueprint = CATALOGUE.creature(name)
    assert creature_file.to_text(blueprint) == CATALOGUE.starters[name].read_text(encoding="utf-8")
    world = rigged(blueprint)
    assert loosest_lobe(world) < 0.005
    assert piece_count(make_skin(world, 20_000)) == 1 + (world[LOBES]["shell"] == Skinning.OWN).sum()
    result = two_waypoints(world, seed=1)
    assert result.max_joint_gap_m < 0.02 * body_length(world)
    assert report(world).problems == ()
    assert result.held_course


@pytest.mark.parametrize(("name", "kilograms"), [("mouse", 0.02), ("human", 70), ("elephant", 4000)])
def test_real_animals_weigh_about_what_they_should(name, kilograms):
    assert report(grow(CATALOGUE.creature(name))).mass_kg == pytest.approx(kilograms, rel=0.3)


def test_random_bodies_follow_their_seed_and_really_vary():
    assert random_creature(5, "biped") == random_creature(5, "biped") != random_creature(6, "biped")
    worlds = {plan: [grow(random_creature(seed, plan)) for seed in range(12)] for plan in LEGGED_PLANS}
    assert {plan: {len(w[LEGS]) for w in grown} for plan, grown in worlds.items()} == {
        "biped": {2},
        "quadruped": {4},
        "many-legged": {6, 8},
    }
    legs = [w[LEGS] for w in worlds["quadruped"]]
    sprawl = [abs(leg["tip"][0, 0] - leg["hip"][0, 0]) / leg["reach"][0] for leg in legs]
    assert min(sprawl) < 0.1 < 0.4 < max(sprawl)
    assert {len(limb_path(w, w[LEGS]["last"][0])) for w in worlds["quadruped"]} == {2, 3}
    assert max(leg["reach"].max() / leg["reach"].min() for leg in legs) > 1.25
    assert np.ptp([math.log2(w[BODIES]["hip_height"][0]) for w in worlds["quadruped"]]) > 1.5


def test_a_broken_mod_is_refused_with_its_file_and_place(tmp_path):
    (tmp_path / "mod.toml").write_text('id = "m"\n[[items]]\nid = "a"\nnmae = "A"\n')
    with pytest.raises(InputError, match=r"mod.toml: at items\[0\]: 'nmae'.*'name'"):
        open_package(tmp_path)
