"""Genes: what they do to a body, how they are passed on, and how a population becomes two species."""

import numpy as np
import pytest

from game.ecosystem import heredity, rates, recipes, reports, world_file
from game.ecosystem.evolution import calibration
from game.ecosystem.evolution.speciation import find_split
from game.ecosystem.evolution.traits import TRAIT_KEYS
from game.ecosystem.genes import inheritance
from game.ecosystem.genes.expression import express, working_genes
from game.ecosystem.genes.genome import ANIMAL_GENOME, GENES, PLANT_GENES, SPREADS, genes_with
from game.ecosystem.job_queue import profile_job_of
from game.ecosystem.slopes import GAIT_SLOPES, SPEED, fit_gaits, gait_design
from game.ecosystem.species import Calibration
from oe.blueprint.formats import creature_file
from oe.body.grow import grow
from oe.body.sizing import measures
from oe.core.elements import LAND, WATER
from oe.habitat.conditions import EARTH
from oe.physiology.components import VITALS
from oe.physiology.vitals import living_body
from oe.tasks.locomotion import measure_paces
from scenarios import selection
from scenarios.bodies import CATALOGUE
from scenarios.worlds import MEADOW, empty_world, job_queue, world_of

ANIMALS = [name for name in CATALOGUE.starters if not CATALOGUE.creature(name).is_rooted]


@pytest.mark.parametrize("name", ANIMALS)
def test_every_gene_that_is_said_to_work_changes_the_blueprint_and_no_other_does(name):
    body = CATALOGUE.creature(name)
    assert express(body, genes_with()) == body
    for gene, works in zip(ANIMAL_GENOME, working_genes(body), strict=True):
        if gene.kind != "mind" and gene.name not in ("markings", "hue"):  # Some coats are plain, and some grey.
            changed = any(express(body, genes_with(**{gene.name: factor})) != body for factor in (0.7, 1.5))
            assert changed == works, gene.name
    wild = express(body, inheritance.varied(genes_with(), 3 * SPREADS, np.random.default_rng(0)))
    assert creature_file.from_text(creature_file.to_text(wild)) == wild
    assert measures(grow(wild))["mass"] > 0


def test_an_animal_has_the_figures_of_the_body_that_its_genes_make(strider):
    world = world_of(("strider", 5), variation=1.5)
    world.advance(0.5)
    assert np.ptp(world.animals["mass"]) > 0.2 * world.animals["mass"].mean()
    for animal in world.animals:
        body = living_body(express(strider, animal["genes"])).world
        assert animal["mass"] == pytest.approx(measures(body)["mass"], rel=0.04)
        for name in ("basal", "gut_capacity", "fat_capacity"):
            assert animal[name] == pytest.approx(body[VITALS][name][0], rel=0.06), name


def test_with_selection_off_genes_are_reported_but_do_nothing():
    world = world_of(("strider", 12), variation=1, selection=False)
    world.advance(0.5)
    assert np.ptp(world.animals["mass"]) == np.ptp(world.animals["coat"], axis=0).max() == 0
    assert reports.summary(world)["species"][0]["traits"]["mass_kg"]["sd"] > 5
    world.set_rules(world.rules.changed(selection=True))
    world.advance(0.5)
    assert np.ptp(world.animals["mass"]) > 10


@pytest.mark.parametrize("rate", [0, 0.5])
def test_the_young_have_each_gene_from_either_parent_and_mutate_at_the_rate_that_is_set(rate, strider):
    world = world_of(("strider", 40), forage=1, mutation=rate, variation=1)
    parents = dict(zip(world.animals["id"].tolist(), world.animals["genes"][:, working_genes(strider)], strict=True))
    world.advance(130)
    young = world.animals[world.animals["generation"] == 1]
    assert len(young) > 30
    genes = young["genes"][:, working_genes(strider)]
    hers, his = (genes == [parents[number] for number in young[side].tolist()] for side in ("mother", "father"))
    assert (hers.mean(), his.mean()) == pytest.approx(((1 - rate) / 2,) * 2, abs=0.05)
    assert (~hers & ~his).mean() == pytest.approx(rate, abs=0.05 * bool(rate))
    assert (young["genes"][:, ~working_genes(strider)] == 1).all()


def test_mutation_has_no_trend():
    genes, rng = np.ones((4000, len(GENES))), np.random.default_rng(0)
    for _ in range(40):
        genes = inheritance.mutated(genes, SPREADS, 1.0, rng)
    assert (genes.std(0) > 2 * SPREADS).all()
    assert (np.abs(genes.mean(0) - 1) < 4 * genes.std(0) / np.sqrt(len(genes))).all()


def test_one_generation_of_truncation_follows_the_breeders_equation():
    differential, response = selection.truncation("reach_m", seed=0)
    assert differential > 0.05
    assert response == pytest.approx(differential, rel=0.2)


def test_slopes_are_recovered_from_noisy_trials_in_spite_of_a_fall(strider):
    design, truth = gait_design(strider), np.zeros(GAIT_SLOPES)
    truth[GENES.index("legs")], truth[GENES.index("muscle")] = 1.2, 0.6
    paces = np.exp(np.tensordot(design, truth, 1) + np.random.default_rng(0).normal(0, 0.02, (16, *GAIT_SLOPES[1:])))
    paces[5] = 0
    found = fit_gaits(design, paces).slopes[:, SPEED, LAND, 0]
    assert np.abs((found - truth[:, SPEED, LAND, 0]) * SPREADS).max() < 0.025


def test_a_steep_slope_is_not_flattened_and_the_fit_has_the_speed_in_the_middle(strider):
    design, truth = gait_design(strider), np.zeros(GAIT_SLOPES)
    truth[GENES.index("tail")] = 6
    fit = fit_gaits(design, 3 * np.exp(np.tensordot(design, truth, 1)))
    assert fit.slopes == pytest.approx(truth, abs=0.05)
    assert fit.paces == pytest.approx(np.full(GAIT_SLOPES[1:], 3.0), rel=0.01)


def test_a_swimmers_slopes_come_from_bodies_nearer_to_its_own_than_a_walkers():
    world, farthest = world_of(("strider", 2), ("fish", 2)), []
    for strain in world.registry.strains.values():
        job = world.registry.job_for(strain, Calibration(due=0))
        farthest.append(np.abs(gait_design(strain.blueprint, job.afloat) / SPREADS).max())
    assert farthest == pytest.approx([2, 1])


@pytest.mark.long
def test_a_paddler_whose_legs_shrink_goes_on_swimming_by_its_flippers():
    paddler = recipes.blueprint_of(recipes.experiment("shore").releases[0])
    bodies = [express(paddler, genes_with(fins=1.4, legs=legs)) for legs in (1, 0.7)]
    usual, squat = (measure_paces(profile_job_of(body, EARTH))[SPEED, WATER, 0] for body in bodies)
    assert squat > usual > 1


@pytest.mark.long
def test_a_swimmers_new_trial_is_not_averaged_with_what_its_slopes_foretold():
    world, genes = world_of(("fish", 2)), genes_with(fins=1.1)
    world.animals["genes"], strain = genes, world.registry.strains[0]
    world.registry.strains[0] = strain.changed(pending=Calibration(due=0, genes=tuple(genes.tolist())))
    calibration.calibrate(world.registry, world.animals, 0, selection=True)
    world.develop()
    far, fresh = selection.far_paces(world.animals[0]), selection.fresh_trial(world, world.animals[0])
    assert far[:, WATER] == pytest.approx(fresh[:, WATER], rel=1e-3)


def test_what_other_trials_say_of_a_body_corrects_its_own_and_is_saved():
    world = world_of(("strider", 2))
    tried, offsets = world.animals["adult_speeds"][0, LAND].copy(), np.zeros(GAIT_SLOPES[1:])
    offsets[SPEED, LAND, 2] = np.log(0.9)
    world.registry.strains[0] = world.registry.strains[0].changed(gait_offsets=tuple(offsets.ravel().tolist()))
    twin = world_file.unpack(world_file.pack(world), job_queue())
    twin.develop()
    assert twin.animals["adult_speeds"][:, LAND] == pytest.approx(np.tile(tried * (1, 1, 0.9), (2, 1)))


def test_a_small_drift_is_tried_again_if_it_should_change_the_speed_much():
    world, slopes = world_of(("strider", 10)), np.zeros(GAIT_SLOPES)
    world.animals["genes"], strain = genes_with(tail=1.1), world.registry.strains[0]
    for slope, is_tried in ((1, False), (3, True)):
        slopes[GENES.index("tail"), SPEED] = slope
        world.registry.strains[0] = strain.changed(gait_slopes=tuple(slopes.ravel().tolist()), slopes_at=strain.genes)
        calibration.calibrate(world.registry, world.animals, 0, selection=True)
        assert bool(world.registry.strains[0].pending) == is_tried


@pytest.mark.long
def test_a_herd_that_has_drifted_is_tried_again_and_is_saved_meanwhile():
    world = world_of(("strider", 10), forage=1)
    strain = world.registry.strains[0]
    world.registry.strains[0] = strain.changed(
        gait_slopes=tuple(strain.slopes.ravel().tolist()), slopes_at=strain.genes
    )
    world.animals["genes"] = genes_with(legs=1.25)
    world.develop()
    before, walk = world.registry.body_types["stand_height"][0], world.animals["adult_speeds"][0, LAND, 0]
    world.advance(15)
    twin = world_file.unpack(world_file.pack(world), job_queue())
    for each in (world, twin):
        each.advance(calibration.BODY_SECONDS)
    assert world.registry.body_types["stand_height"][0] > 1.15 * before
    assert world.animals["adult_speeds"][0, LAND, 0] > 1.05 * walk
    assert np.array_equal(world.animals[["id", "place", "adult_speeds"]], twin.animals[["id", "place", "adult_speeds"]])


@pytest.mark.long
def test_a_body_that_loses_the_ground_goes_first_to_those_that_have_drifted_most():
    world = world_of(("strider", 12), forage=1)
    world.animals["genes"] = [genes_with(legs=legs, neck=0.3) for legs in np.linspace(1.5, 1.9, 12)]
    pending = Calibration(due=0, genes=tuple(genes_with(legs=1.7, neck=0.3).tolist()))
    world.registry.strains[0] = world.registry.strains[0].changed(pending=pending, doubts=calibration.MOST_DOUBTS)
    world.advance(10)
    lowest = world.registry.body_types["lowest_bite"][world.animals["body_type"]]
    assert (lowest > rates.TURF_HEIGHT).tolist() == [False] * 9 + [True] * 3


def test_a_body_that_loses_its_sprint_goes_first_to_those_that_have_drifted_most():
    world = world_of(("strider", 12), forage=1)
    world.animals["genes"] = [genes_with(muscle=muscle) for muscle in np.linspace(0.18, 0.12, 12)]
    pending = Calibration(due=0, genes=tuple(genes_with(muscle=0.15).tolist()))
    world.registry.strains[0] = world.registry.strains[0].changed(pending=pending, doubts=calibration.MOST_DOUBTS)
    world.advance(10)
    tops = world.registry.body_types["speeds"][world.animals["body_type"], LAND].max(1)
    assert (tops < calibration.CRIPPLED * tops[0]).tolist() == [False] * 9 + [True] * 3
    assert [strain.pioneer_genes for strain in world.registry.strains.values()] == [pending.genes, ()]


def test_a_body_that_went_to_pioneers_stands_for_the_rest_until_they_drift_from_it():
    world, pioneers = world_of(("strider", 10)), tuple(genes_with(muscle=0.5).tolist())
    strain = world.registry.strains[0]
    strain = strain.changed(gait_slopes=tuple(strain.slopes.ravel().tolist()), slopes_at=strain.genes)
    world.registry.strains[0] = strain.changed(pioneer_genes=pioneers)
    for muscle, tried in ((0.53, 0.5), (0.6, 0.6)):
        twin = world_file.unpack(world_file.pack(world), job_queue())
        twin.animals["genes"] = genes_with(muscle=muscle)
        calibration.calibrate(twin.registry, twin.animals, 0, selection=True)
        assert twin.registry.strains[0].pending.genes == tuple(genes_with(muscle=tried).tolist())


def test_slopes_are_measured_again_only_for_a_strain_that_is_common_in_its_species():
    world = world_of(("strider", 40))
    registry, strain = world.registry, world.registry.strains[0]
    stale = tuple(genes_with(legs=0.6).tolist())
    registry.strains[0] = strain = strain.changed(gait_slopes=tuple(strain.slopes.ravel().tolist()), slopes_at=stale)
    registry.add_strain(strain.changed(number=1))
    world.animals["strain"][:10] = 1
    calibration.calibrate(registry, world.animals, 0, selection=True)
    assert [own.pending for own in registry.strains.values()] == [Calibration(due=calibration.SLOPE_SECONDS), None]


def test_steep_slopes_of_a_sprint_are_measured_again_sooner():
    world, slopes = world_of(("strider", 10)), np.zeros(GAIT_SLOPES)
    strain = world.registry.strains[0].changed(slopes_at=tuple(genes_with(muscle=0.75).tolist()))
    for slope, pending in ((0.4, None), (1.4, Calibration(due=calibration.SLOPE_SECONDS))):
        slopes[GENES.index("muscle"), SPEED, LAND] = slope
        world.registry.strains[0] = strain.changed(gait_slopes=tuple(slopes.ravel().tolist()))
        calibration.calibrate(world.registry, world.animals, 0, selection=True)
        assert world.registry.strains[0].pending == pending


def test_a_colony_that_is_short_of_queens_rears_them_first():
    world = world_of(("ant", 12), forage=1)
    queen = world.animals[world.animals["caste"] == 1][0]
    queen["sire_genes"], queen["sire_strain"], queen["provision"] = 1, queen["strain"], 1
    breeding = heredity.Breeding(world.registry, world.rules, 0, 0)
    assert breeding.brood_of(queen, scarce=[1, 2])["caste"][:2].tolist() == [1, 2]
    assert (breeding.brood_of(queen)["caste"] == 0).mean() > 0.5


def test_no_genes_make_a_sprint_slower_than_a_walk():
    world = world_of(("strider", 2))
    slopes = np.zeros(GAIT_SLOPES)
    slopes[GENES.index("muscle"), SPEED, LAND, 2] = 3
    world.registry.strains[0] = world.registry.strains[0].changed(gait_slopes=tuple(slopes.ravel().tolist()))
    world.animals["genes"] = genes_with(muscle=0.3)
    world.develop()
    assert (np.diff(world.animals["adult_speeds"]) >= 0).all()


def test_one_varied_population_is_not_two_species():
    genes = inheritance.varied(np.ones((300, len(GENES))), 2 * SPREADS, np.random.default_rng(0))
    assert find_split(genes, genes_with(), 12) is None


def test_groups_that_are_far_apart_stop_interbreeding_and_become_species_with_names():
    world = empty_world(variation=0.5, forage=1)
    world.release(CATALOGUE.creature("strider"), 60, *MEADOW)
    apart = world.animals["id"] > 36
    world.animals["genes"][apart] *= genes_with(lightness=0.25, courtship=2)
    world.animals["due"] = 0
    world.develop()
    world.advance(55)
    carrying = world.living[world.living["due"] > 0]
    assert {*(carrying["id"] > 36)} == {True, False}
    assert ((carrying["id"] > 36) == (carrying["sire"] > 36)).all()
    world.advance(80)
    old, new = reports.summary(world)["species"]
    assert (new["name"], new["parent"], old["parent"]) == ("Dusky strider", "Strider", None)
    assert new["births"] > 0
    assert new["traits"]["coat_lightness"]["mean"] < 0.3 * old["traits"]["coat_lightness"]["mean"]
    assert world.records.events[-1].kind in ("species", "trait")
    assert reports.summary(world_file.unpack(world_file.pack(world), job_queue())) == reports.summary(world)


def test_seedlings_inherit_and_vary():
    world = world_of(("tree", 6), mutation=0.5)
    world.plants["genes"][:, PLANT_GENES.index("height")] = 0.6
    world.develop()
    world.advance(300)
    young = world.plants[world.plants["generation"] > 0]
    assert len(young) > 5
    assert young["height"] == pytest.approx(0.6 * world.registry.plant_types["height"][0], rel=0.15)
    assert np.ptp(young["genes"], axis=0).all()


def test_the_lineage_is_forgotten_but_its_totals_are_not(monkeypatch):
    monkeypatch.setattr("game.ecosystem.records.MOST_REMEMBERED", 40)
    world = world_of(("strider", 30), forage=1)
    world.advance(250)
    figures = reports.summary(world)
    assert len(world.records.lineage) < 50 < figures["births"]
    assert 30 + figures["births"] - sum(figures["deaths"].values()) == figures["alive"]
    assert reports.summary(world_file.unpack(world_file.pack(world), job_queue())) == figures
    assert world.records.census["traits"][-1, TRAIT_KEYS.index("generation")] > 0
