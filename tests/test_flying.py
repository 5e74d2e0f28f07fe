"""Taking off, staying up and landing."""

import math

import numpy as np
import pytest

from game.crater.climb_out import take_off_trial
from game.crater.courses import crater_trial
from game.crater.crater import load_crater
from oe.analysis.card import report_card
from oe.analysis.wording import movement_figures
from oe.body import flight
from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.checkup.grounded import flight_aids
from oe.checkup.results import checkup_of, with_trials
from oe.checkup.trials import Subject, Task, run_trial
from oe.control.components import FLIGHTS, FLYING, LEAPING_UP, RUNNING_UP, WALKING, WINGS
from oe.habitat.conditions import DRY, EARTH
from oe.search.generators.plans import random_creature
from oe.sim import LandscapeSimulation, Placement, rigged
from scenarios import trials
from scenarios.bodies import CATALOGUE, animal, on_flat
from scenarios.flights import hold, land_on_perch, sortie, winged_biped

starter = CATALOGUE.creature
AIR_TRIALS = (Task.FLY, Task.TAKE_OFF)


def air_trials(blueprint, conditions=EARTH):
    subject = Subject(blueprint, conditions)
    return subject, {task: run_trial(subject, task) for task in AIR_TRIALS}


@pytest.mark.parametrize(("name", "stage"), [("bird", LEAPING_UP), ("swan", RUNNING_UP), ("dragon", RUNNING_UP)])
def test_a_light_flyer_leaps_and_a_heavy_one_runs_and_both_pay_for_it(name, stage):
    simulation, stages = on_flat(starter(name)), set()
    status = simulation.movers.of(0).status
    mover = hold(simulation, 4, lambda: stages.add(int(status["take_off"])), forward=1, rise=1)
    assert stages & {LEAPING_UP, RUNNING_UP} == {stage}
    assert status["mode"] == FLYING and not status["falls"]
    assert mover.now["height"] > 2 * mover.build["stand_height"] and mover.energy["reserve"] < 0.85


def test_a_run_up_that_is_broken_off_mostly_ends_standing():
    """It topples about one time in four, and which time that is changes with the machine's rounding."""

    def ends_standing(seconds):
        simulation = on_flat(starter("swan"))
        mover = hold(simulation, seconds, forward=1, rise=1)
        assert mover.status["take_off"] == RUNNING_UP
        hold(simulation, 4)
        return mover.status["mode"] == WALKING and not mover.status["falls"]

    assert sum(map(ends_standing, (0.5, 0.6, 0.7, 0.8, 0.9))) >= 3


@pytest.mark.parametrize("start", ["land", "water"])
def test_the_zoos_swan_takes_off_and_lands(start):
    flown = sortie(animal("swan"), start)
    assert flown.took_off and flown.landed and not flown.torn_muscles


@pytest.mark.long
@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: animal("swan"), {}),
        (winged_biped, {}),
        (lambda: animal("dragon"), {"conditions": trials.TITAN, "needs": False}),
    ],
)
def test_a_heavy_flyer_stays_up_for_five_minutes_and_lands(make, options):
    """About one landing in ten ends in a fall, so one that does is tried again after a short flight."""
    flown = sortie(make(), seconds=315, **options)
    assert flown.aloft_s > 300 and (flown.landed or sortie(make(), **options).landed)


def test_a_take_off_does_not_depend_on_the_step():
    def speed(refinement):
        return hold(on_flat(starter("swan"), refinement=refinement), 4, forward=1, rise=1).now["velocity"][1]

    assert speed(4) == pytest.approx(speed(1), rel=0.2)


@pytest.mark.parametrize("name", ["bird", "fly"])
def test_a_light_flyer_settles_on_a_perch_beside_its_way_down(name):
    assert land_on_perch(starter(name), 0.8) == pytest.approx(1, abs=0.1)


def test_a_tired_flyer_slows_and_gets_its_breath_back():
    speeds = []
    for reserve in (1.0, 0.4):
        simulation = trials.in_element(animal("swan"), "air")
        simulation.movers.energy["reserve"] = reserve
        mover = hold(simulation, 10, forward=1)
        speeds.append(float(mover.now["velocity"][1]))
    assert speeds[1] < 0.88 * speeds[0]
    assert mover.energy["reserve"] > 0.5 and mover.now["centre"][2] > 395


def test_a_flyer_glides_after_a_burst_that_has_spent_it_and_then_flaps_again():
    simulation = trials.in_element(starter("swan"), "air")
    simulation.movers.energy["reserve"], wings = 0.15, simulation.world[FLIGHTS][0]
    hold(simulation, 2, forward=1)
    assert wings["gliding"] > 0.9
    assert hold(simulation, 8, forward=1).energy["reserve"] > 0.55 and wings["gliding"] < 0.1


def test_a_flyer_soars_along_the_rim_when_the_wind_blows_up_it():
    def flown(conditions):
        start = Placement(405, 0, z=110)
        simulation = LandscapeSimulation([(rigged(starter("bird")), start)], load_crater().land, conditions)
        mover = hold(simulation, 4, forward=1)
        return float(mover.now["centre"][2]), float(mover.energy["work"])

    still = EARTH.changed(daylight=0)
    (calm_height, calm_work), (height, work) = flown(still), flown(still.changed(wind=4, wind_towards=math.pi / 2))
    assert height > calm_height + 2 and work < 0.5 * calm_work


def test_a_wing_with_an_elbow_and_a_wrist_folds_on_the_upstroke_only():
    simulation = trials.in_element(starter("swan"), "air")
    mover, link, furls = hold(simulation, 2, forward=1), simulation.world[WINGS]["link"][0], {True: [], False: []}
    for _ in range(60):
        simulation.advance(simulation.tick)
        furls[bool(mover.status["phase"] % 1 < 0.5)].append(float(simulation.world[LINKS]["furl"][link]))
    assert max(furls[True]) == 0 and max(furls[False]) > 0.45
    assert not rigged(starter("fly"))[WINGS]["fold"].any()


def test_a_half_furled_wing_hangs_its_hand_from_the_wrist():
    world = rigged(starter("swan"))
    links, rest = world[LINKS], np.tile(np.eye(4), (len(world[LINKS]), 1, 1))
    rest[:, 3, :3], shoulder = links["centre"], flight.shoulders(world)[0]
    upper, _, hand = flight.arm_bones(world, shoulder)
    out_of_plane = {}
    for furl in (0.5, 1.0):
        links["furl"] = furl
        turns = bone_motions(world[BONES], links, rest, np.zeros(1))[[upper, hand], 0, :3]
        out_of_plane[furl] = np.linalg.norm(np.cross(turns, world[BONES]["frame"][shoulder, :, 2]), axis=1)
    assert out_of_plane[0.5].min() > 0.1 and out_of_plane[1.0].max() < 0.01


@pytest.mark.parametrize("name", ["swan", "bird"])
def test_flapping_in_vacuum_gains_no_speed(name):
    fastest, work = trials.thrash(starter(name), 1)
    assert work > 0 and fastest < 1e-3


def test_a_card_says_that_a_swan_takes_off_and_stays_up():
    subject, outcomes = air_trials(starter("swan"))
    card = with_trials(report_card(subject.blueprint), checkup_of(subject, outcomes))
    figures = {figure.label: figure.value for figure in movement_figures(card)}
    assert figures["Takes off"] == figures["Stays up"] == "yes" and "Would fly with" not in figures


@pytest.mark.long
def test_a_card_says_what_would_let_a_heavy_flyer_take_off_and_is_right():
    subject, outcomes = air_trials(winged_biped(30))
    assert not outcomes[Task.TAKE_OFF].passed
    assert {"half its mass", "air twice as dense"} <= set(flight_aids(subject, outcomes))
    assert sortie(winged_biped(30), conditions=DRY.changed(air=DRY.air.adjusted("density", 2.45))).took_off
    assert not sortie(winged_biped(30)).took_off


@pytest.mark.long
def test_the_zoos_dragon_is_told_that_it_cannot_fly_on_earth_and_what_would_let_it():
    subject, outcomes = air_trials(animal("dragon"))
    card = with_trials(report_card(subject.blueprint), checkup_of(subject, outcomes))
    assert not (card.measured.takes_off or card.measured.stays_up or card.body.can.fly)
    assert any("of its mass" in aid and "heart and lungs" in aid for aid in card.measured.would_fly_with)
    assert not sortie(animal("dragon")).took_off


@pytest.mark.long
def test_a_flyer_that_turns_late_does_not_circle_its_waypoint():
    (result,) = crater_trial([rigged(random_creature(918401, "flyer"))], 918401, start="air").run(45)
    assert result.held_course


@pytest.mark.long
@pytest.mark.parametrize("start", ["land", "water"])
def test_a_swan_takes_off_in_the_crater_and_holds_a_course(start):
    (result,) = take_off_trial([rigged(starter("swan"))], 7, start=start).run(50)
    assert result.held_course and not result.torn_muscles
