"""Paired runs in Bullet, in which one change to a body or its surroundings has its effect."""

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import tissue_edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts.organs import Brain, Filter
from oe.body.components import AXES
from oe.habitat.conditions import AIRS, DRY
from oe.physiology.components import DEATHS, MUSCLES
from oe.physiology.muscles import injuries
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from scenarios import lives
from scenarios.bodies import CATALOGUE, FLAT, of_kind, on_flat
from scenarios.trials import SEA, straight_run

starter = CATALOGUE.creature


def test_more_muscle_is_faster_and_hungrier(strider):
    bodies = [lives.with_muscle(strider, factor) for factor in (0.6, 1.5)]
    lean, brawny = (lives.sprint(body, 12) for body in bodies)
    assert not (lean.fell or brawny.fell)
    assert brawny.speed > 1.1 * lean.speed
    assert brawny.burnt > 1.5 * lean.burnt
    assert np.divide(*(report_card(body).physique.daily_food_kg for body in bodies)) < 0.8


def test_a_cut_air_tube_suffocates_unless_needs_are_off(strider):
    cut = lives.with_air_tube_cut(strider)
    death, seconds = lives.fate(cut, "land", 70)
    assert death == "suffocated"
    assert lives.fate(strider, "land", seconds + 5)[0] is None
    assert lives.fate(cut, "land", seconds + 5, needs=False)[0] is None


@pytest.mark.long
def test_thin_oxygen_lowers_sustained_speed_but_not_a_short_sprint(strider):
    rich, thin = (lives.sprint(strider, 90, air) for air in (DRY, lives.THIN_OXYGEN))
    assert thin.speed < 0.7 * rich.speed
    assert not thin.fell
    assert lives.sprint(strider, 12, lives.THIN_OXYGEN).speed > 0.9 * rich.speed


def test_a_sprint_runs_up_a_debt_that_rest_repays():
    simulation = on_flat(starter("fish"), SEA, z=150)
    mover = simulation.movers.of(0)
    mover.controls["forward"] = mover.controls["effort"] = 1
    simulation.advance(8)
    tired, mover.controls["forward"] = float(mover.energy["reserve"]), 0
    simulation.advance(12)
    assert tired < 0.9
    assert mover.energy["reserve"] == 1


def test_a_fish_dies_ashore_and_a_strider_under_water(strider):
    assert [lives.fate(starter("fish"), element, 40)[0] for element in ("land", "water")] == ["suffocated", None]
    assert lives.fate(strider, "water", 120)[0] == "drowned"


def test_a_swimmer_at_the_surface_breathes(strider):
    simulation = on_flat(strider, DRY.changed(water_level=10), z=9.9)
    simulation.movers.controls["forward"] = 1
    simulation.advance(25)
    assert simulation.vitals["oxygen"][0] > 0.9


def test_bad_air_poisons_and_green_blood_and_filters_resist_it(strider):
    def poison(blueprint):
        simulation = on_flat(blueprint, DRY.changed(air=DRY.air.adjusted("co2", 0.35)))
        simulation.advance(6)
        return simulation.vitals["poison"][0]

    filtered = edits.bulk(strider, of_kind(strider, Filter)[0].id, 1.5)
    assert poison(edits.set_blood(strider, pigment="green")) < poison(filtered) < poison(strider)
    assert lives.fate(strider, "land", 30, DRY.changed(air=AIRS["volcanic"]))[0] == "poisoned"


def test_with_no_filter_its_own_wastes_poison_it(strider):
    simulation = on_flat(edits.delete(strider, of_kind(strider, Filter)[0].id))
    simulation.vitals["clock"] = 1e5
    simulation.advance(5)
    assert DEATHS[simulation.vitals["death"][0]] == "poisoned"


@pytest.mark.long
def test_at_90_m_a_strider_cannot_stand_but_a_leviathan_swims(strider):
    assert lives.stands(strider) == (True, (0, 0))
    standing, (_, broken) = lives.stands(lives.giant("strider"))
    assert (standing, broken) == (False, 4)
    assert not lives.stands(lives.giant("strider"), needs=False)[0]
    assert straight_run(starter("leviathan"), "water", 0, 9).speed > 1


def test_water_bears_a_giants_weight():
    _, (_, broken) = lives.stands(lives.giant("strider"), SEA)
    assert broken == 0


def test_a_small_muscle_tears_in_a_fall_which_weakens_the_limb_until_it_heals(strider):
    usual, wasted = (on_flat(lives.with_muscle(strider, factor), z=2) for factor in (1, 0.2))
    for simulation in (usual, wasted):
        simulation.advance(2)
    torn = wasted.world[MUSCLES]["torn"] > 0
    assert injuries(usual.world, 0) == (0, 0)
    assert torn.any()
    assert wasted.world[AXES]["torque_scale"][torn].max() < 0.7
    wasted.vitals["clock"], wasted.movers.controls["limp"] = 2e5, True
    wasted.advance(2)
    assert injuries(wasted.world, 0) == (0, 0)


def test_what_is_eaten_is_stored_spent_or_excreted_and_fat_comes_and_goes(strider):
    (before, fed, starved), eaten, stored, spent, excreted = lives.feast_and_famine(strider)
    assert fed > before + 0.5 > starved + 0.5
    assert min(eaten, spent, excreted) > 1e6
    assert stored + spent + excreted == pytest.approx(eaten, rel=1e-9)


def test_without_food_it_starves_and_fat_puts_that_off(strider):
    def days(fatness):
        simulation = on_flat(strider.changed(fatness=fatness))
        simulation.vitals["clock"] = 86400 * 3
        while not simulation.vitals["death"][0] and simulation.time < 20:
            simulation.advance(0.5)
        assert DEATHS[simulation.vitals["death"][0]] == "starved"
        assert simulation.movers.controls["limp"][0]
        return 3 * simulation.time

    assert days(1) > days(0) + 7


def test_fat_that_is_burnt_off_changes_buoyancy_in_bullet():
    fish = starter("fish")
    rail = lay_out(fish).rails[1]
    for way in ((1, 0, 0), (0, 0, 1), (0, 0, -1)):
        fish = tissue_edits.dab_fat(
            fish, 1, [rail.site(at, np.array(way, float)).position for at in (0.4, 0.55, 0.7)], 4
        )
    risen = []
    for starved in (False, True):
        simulation = on_flat(fish.changed(fatness=1), SEA, z=150)
        simulation.movers.controls["limp"], simulation.vitals["fat"] = True, simulation.vitals["fat"] * (not starved)
        simulation.advance(4)
        risen.append(simulation.movers.now["centre"][0, 2] - 150)
    assert risen[0] > risen[1] + 0.2


def test_a_smaller_brain_answers_the_controls_later(strider):
    def delay(blueprint):
        simulation = on_flat(blueprint)
        simulation.advance(1.5)
        mover = simulation.movers.of(0)
        mover.controls["forward"], start = 1, simulation.time
        while not mover.walk["target_velocity"][1]:
            simulation.advance(1 / 60)
        return simulation.time - start

    dull = edits.set_values(strider, of_kind(strider, Brain)[0].id, size=0.06)
    for body in (strider, dull):
        assert delay(body) == pytest.approx(report_card(body).physique.reaction_s, abs=0.03)
    assert delay(dull) > 3 * delay(strider)


def test_creatures_in_one_world_each_live_by_their_own_organs(strider):
    bodies = (starter("fish"), strider, lives.with_air_tube_cut(starter("mouse")))
    simulation = LandscapeSimulation([(rigged(body), Placement()) for body in bodies], FLAT)
    simulation.advance(1)
    assert (simulation.vitals["oxygen"] == 1).tolist() == [False, True, False]
