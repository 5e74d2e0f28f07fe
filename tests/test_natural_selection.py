"""What selects: cold, heat, bad air, hunters' eyes, plants' defences and want of food. And the experiments."""

import json

import numpy as np
import pytest

from game.ecosystem import climate, rates, recipes
from game.ecosystem import components as c
from game.ecosystem.evolution.traits import TRAIT_KEYS
from game.ecosystem.genes.genome import PLANT_GENES, genes_with
from game.ecosystem.pasture import STRIDE
from oe.blueprint.formats import creature_file
from oe.habitat.conditions import AIRS, EARTH
from oe.physiology.components import VEGETATION
from oe.physiology.rates import DAY
from scenarios import selection
from scenarios.bodies import CATALOGUE
from scenarios.worlds import MEADOW, empty_world, job_queue, minded, world_of

RESTING = ("rest", (), {})


def at(temperature):
    return EARTH.changed(air=EARTH.air.adjusted("temperature", temperature))


def resting_herd(genomes, conditions=EARTH, **rules):
    world = empty_world(conditions=conditions, seasons=0, **rules)
    world.release(minded("strider", RESTING), len(genomes), *MEADOW, caste=0)
    world.animals["genes"] = genomes
    world.develop()
    return world


def test_fur_and_size_each_keep_an_animal_warm():
    world = resting_herd([genes_with(), genes_with(fur=2), genes_with(size=1.4), genes_with(ears=3, tail=2)], at(-10))
    world.advance(1)
    bare, furry, large, lanky = world.animals["warming"] / world.animals["basal"]
    assert max(furry, large) < 0.8 * bare < 0.8 * lanky


@pytest.mark.parametrize(("temperature", "cause"), [(-40, c.FROZE), (90, c.OVERHEATED)])
def test_weather_kills_those_that_it_is_too_much_for(temperature, cause):
    world = resting_herd([genes_with(), genes_with(fur=4, size=1.3)], at(temperature))
    world.advance(60)
    assert world.records.lineage["death"].tolist() == [cause, 0]


def test_seasons_and_places_differ():
    world = resting_herd([genes_with()] * 2)
    world.set_rules(world.rules.changed(seasons=10))
    world.ticks = round(rates.YEAR / 4 / rates.TICK)
    world.animals["place"][1, :2] = world.crater.places["Rim"][:2]
    world.advance(0.5)
    meadow, rim = world.animals["temperature"]
    assert (climate.season(world.time), meadow) == ("summer", pytest.approx(24, abs=3))
    assert rim < meadow - 5


@pytest.mark.parametrize("air", ["vacuum", "volcanic"])
def test_nothing_breeds_in_air_that_it_cannot_breathe(air):
    world = empty_world(conditions=EARTH.changed(air=AIRS[air]))
    world.release(CATALOGUE.creature("strider"), 12, *MEADOW)
    world.advance(100)
    assert not len(world.living)
    assert world.records.tallies["births"].sum() == 0


@pytest.mark.parametrize(("lava", "spared"), [(True, 0.4), (False, 1.7)])
def test_a_hunter_goes_for_the_coat_that_stands_out_from_lava_or_snow(lava, spared):
    world, lightness = empty_world(conditions=at(15 if lava else -12), seasons=0, forage=0), [0.4, 1.7]
    if lava:
        world.pasture.cover_with_lava(*MEADOW, 60)
        world.set_rules(world.rules)
    world.release(minded("strider", RESTING), 2, *MEADOW, caste=0)
    world.release(minded("raptor", ("sight", (), {"of": "prey"}), ("bite", (1,), {})), 1, *MEADOW, caste=0)
    world.animals["genes"][:2] = [genes_with(lightness=each) for each in lightness]
    world.develop()
    hidden = lightness.index(spared)
    world.animals["place"][[hidden, 1 - hidden, 2], :2] = np.add(MEADOW, [(8, 0), (-11, 0), (0, 0)])
    world.animals["target_kind"] = c.NOTHING
    world.advance(0.5)
    assert (world.animals["target_kind"][2], world.animals["target"][2]) == (c.ANIMAL, 1 - hidden)


def test_thorns_slow_a_browser_and_poison_sickens_it():
    meals = {}
    for gene in ("fruit", "thorns", "poison"):
        world = empty_world(forage=0)
        world.release(recipes.blueprint_of(recipes.recipes()["island"].releases[0]), 1, *MEADOW)
        world.release(CATALOGUE.creature("strider"), 1, MEADOW[0] + 3, MEADOW[1], caste=0)
        world.plants["genes"][:, PLANT_GENES.index(gene)], world.plants["age"] = 3, 0
        world.develop()
        while not world.animals["eaten"][0] and world.time < 30:
            world.tick()
        world.advance(1)
        meals[gene] = world.animals[["eaten", "poison"]][0].tolist()
    assert 0 < meals["thorns"][0] < 0.3 * meals["fruit"][0]
    assert meals["fruit"][1] == 0 < meals["poison"][1]


def test_a_hunter_with_too_many_of_its_kind_about_does_not_breed():
    worlds = [world_of(("raptor", 8), territory=territory) for territory in (0, 20)]
    for world in worlds:
        world.animals["fat"], world.animals["due"] = world.animals["fat_capacity"], 0
        world.advance(10)
    assert [bool(world.animals["due"].any()) for world in worlds] == [True, False]


def test_a_cap_stops_births_and_is_told():
    world = world_of(("strider", 12), forage=1, max_population=10)
    world.advance(120)
    assert world.records.tallies["births"].sum() == 0
    assert [event.kind for event in world.records.events].count("cap") == 1


def test_the_command_reports_traits_and_writes_typical_members(run, tmp_path):
    flags = "--headless", "--seconds", 2, "--temperature", "-5", "--no-selection", "--most", 50, "--json"
    code, printed, _ = run("sandbox", "strider", "tree", *flags, "--typical", "typical")
    strider, tree = json.loads(printed)["species"]
    assert (code, strider["parent"], tree["traits"]["height"]["founder"]) == (0, None, 1)
    for name in ("mass_kg", "reach_m", "top_speed_m_s", "coat_lightness"):
        trait = strider["traits"][name]
        assert trait["sd"] > 0
        assert trait["mean"] == pytest.approx(trait["founder"], rel=0.15)
    assert creature_file.load(tmp_path / "typical" / "Strider.creature").name == "Strider"
    assert "There are arms-race, giraffes" in run("sandbox", "--experiment", "moth", "--headless")[2]
    assert "none is named" in run("sandbox", "--control", "--headless")[2]
    assert "oxygen" in run("sandbox", "strider", "--air", "vacuum", "--headless", "--seconds", 0)[2]


def test_every_experiment_watches_a_trait_and_differs_from_its_control():
    assert {*recipes.experiments()} == {"moths", "giraffes", "ice-age", "arms-race", "islands", "shore"}
    for recipe in recipes.experiments().values():
        assert recipe.trait in TRAIT_KEYS
        assert recipe.changes or any(item.only for item in (*recipe.releases, *recipe.lava))


@pytest.mark.long
def test_food_and_not_age_sets_the_numbers_of_mice():
    world = world_of(("mouse", 24))
    world.advance(1000)
    deaths = world.records.deaths()
    assert 0 < len(world.living) < world.rules.max_population
    assert deaths["old age"] < 0.5 * sum(deaths.values())


@pytest.mark.long
def test_giraffes_evolve_a_higher_reach_and_the_far_model_stays_true_to_bullet():
    world = recipes.start(recipe := recipes.experiment("giraffes"), False, 0, job_queue())
    world.advance(recipe.seconds)
    assert selection.change_in(world, "reach_m") > 0.25
    ratios = [(selection.far_paces(own) / selection.fresh_trial(world, own))[:, 0, 0] for own in world.living[-3:]]
    assert np.median(ratios, axis=0) == pytest.approx((1, 1), rel=0.15)


def test_the_turf_could_not_feed_as_many_birds_as_the_cap_allows():
    world = world_of(("bird", 1))
    bird, ground = world.animals[0], world.pasture.ground
    turf = ground.forage[ground.heights[::STRIDE, ::STRIDE] > EARTH.water_level].sum() / (rates.FORAGE_DAYS * DAY)
    assert turf / (bird["spoiling"] * bird["basal"] / bird["yields"][VEGETATION]) < world.rules.max_population
