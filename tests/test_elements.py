"""Crawling, swimming, flying and jumping, and what water, air and gravity do to a body."""

import math

import numpy as np
import pytest

from game.crater.courses import line_up
from game.crater.crater import load_crater
from oe.blueprint import edits
from oe.blueprint.parts import Fin, Wing
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.body.report import report
from oe.control.components import CRAWLING, FLIGHTS, FLYING, SWIMMING, WALKING
from oe.geometry.frames import wrap_angle
from oe.habitat.conditions import AIRS, CEILING, DRY, EARTH, WATER_DENSITY
from oe.habitat.landscape import Landscape
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from scenarios import trials
from scenarios.bodies import CATALOGUE, FLAT, of_kind, on_flat
from scenarios.trials import SEA, in_element

starter = CATALOGUE.creature


def after(simulation, seconds, **controls):
    mover = simulation.movers.of(0)
    for control, value in controls.items():
        mover.controls[control] = value
    simulation.advance(seconds)
    return mover


@pytest.mark.parametrize(
    ("name", "element", "seconds"),
    [("fish", "water", 4), ("octopus", "water", 7), ("bird", "air", 3), ("fly", "air", 0.4)],
)
def test_one_set_of_controls_steers_in_three_dimensions(name, element, seconds):
    def flown(**controls):
        simulation = in_element(starter(name), element)
        start = simulation.movers.now["centre"][0].copy()
        mover = after(simulation, seconds, forward=1, **controls)
        assert not mover.status["falls"]
        return mover.now["centre"] - start

    ahead = flown()
    assert ahead[1] > 3 * np.hypot(ahead[0], ahead[2])
    assert flown(turn=0.4)[0] < -0.1 * ahead[1]
    assert flown(rise=-1)[2] < ahead[2] - 0.07 * ahead[1] < ahead[2] + 0.07 * ahead[1] < flown(rise=1)[2]


@pytest.mark.parametrize("name", ["serpent", "octopus"])
def test_a_legless_body_crawls_and_stops(name):
    simulation = on_flat(starter(name))
    mover = after(simulation, 8, forward=1)
    assert mover.status["mode"] == CRAWLING
    assert mover.now["centre"][1] > mover.build["length"]
    assert np.linalg.norm(after(simulation, 6, forward=0).now["velocity"]) < 0.02


def test_a_fish_needs_its_tail_fin_and_on_land_says_why_it_cannot_get_about():
    fish = starter("fish")
    docked = edits.delete(fish, of_kind(fish, Fin)[0].id)
    assert trials.straight_run(docked, "water", 0, 20).speed < 0.8 * trials.straight_run(fish, "water", 0, 20).speed
    assert not report(grow(fish)).can.crawl


def test_a_jump_leaves_the_ground_and_goes_higher_in_low_gravity(strider):
    peaks = []
    for gravity in (9.81, 3.71):
        simulation = on_flat(strider, DRY.changed(gravity=gravity))
        standing = float(after(simulation, 1).now["height"])
        after(simulation, 0.1, rise=1)
        peaks.append(max(float(after(simulation, 0.05, rise=0).now["height"]) for _ in range(80)) - standing)
        assert not simulation.movers.status["falls"][0]
    assert 0.2 < peaks[0] < 0.6 * peaks[1]


def test_a_creature_walks_into_the_lake_swims_and_climbs_out(strider):
    crater, world = load_crater(), rigged(strider)
    beach = crater.places["Beach"]
    simulation = LandscapeSimulation([(world, line_up([world], [beach], crater.land, EARTH)[0])], crater.land, EARTH)
    mover, modes, wanted = simulation.movers.of(0), [WALKING], beach.heading
    while simulation.time < 90 and (len(modes) < 3 or mover.now["wet"]):
        after(simulation, 0.2, forward=1, turn=np.clip(2 * wrap_angle(wanted - mover.now["heading"]), -1, 1))
        modes += [int(mover.status["mode"])] * int(mover.status["mode"] != modes[-1])
        if mover.now["centre"][2] - mover.now["height"] < -1.6:
            wanted = beach.heading + math.pi
    assert wanted != beach.heading
    assert modes == [WALKING, SWIMMING, WALKING]
    assert not mover.now["wet"]
    assert not mover.status["falls"]


@pytest.mark.parametrize("density", [900, 1090])
def test_a_limp_body_floats_or_sinks_as_its_density_says(density):
    risen, whole = trials.drift_when_limp(edits.set_values(starter("fish"), 1, density=density), 4)
    assert whole == pytest.approx(density, rel=0.05)
    assert risen * np.sign(WATER_DENSITY - whole) > 0.4


def test_a_floating_body_displaces_its_own_weight():
    simulation = on_flat(edits.set_values(starter("fish"), 1, density=700), EARTH.changed(water_level=5), z=4.9)
    after(simulation, 4, limp=True)
    wet = np.mean([float(after(simulation, 0.05).now["wet"]) for _ in range(100)])
    assert wet == pytest.approx(
        simulation.movers.build["mass"][0] / simulation.movers.build["volume"][0] / WATER_DENSITY, abs=0.02
    )


@pytest.mark.parametrize(("name", "turn"), [("bird", 0.3), ("bird", 0.8), ("fly", 0.3)])
def test_a_flyer_takes_off_flies_a_circuit_and_lands(name, turn):
    flown = trials.circuit(starter(name), turn)
    assert flown.turned > 6
    assert flown.standing


def test_a_bird_does_not_fishtail_after_a_turn():
    simulation = in_element(starter("bird"), "air")
    mover = after(simulation, 4, forward=1, turn=0.6)
    after(simulation, 1.5, turn=0)
    assert max(abs(after(simulation, 0.1).now["velocity"] @ mover.now["right"]) for _ in range(20)) < 0.5


def test_with_no_throttle_a_bird_glides_and_an_insect_hovers():
    simulation = in_element(starter("bird"), "air")
    start, work = after(simulation, 5).now["centre"].copy(), float(simulation.movers.energy["work"][0])
    mover = after(simulation, 5)
    _, along, up = mover.now["centre"] - start
    assert 6 < along / -up < 20
    assert (mover.energy["work"] - work) / 5 < 2 * mover.build["mass"]
    simulation = in_element(starter("fly"), "air")
    settled = after(simulation, 1).now["centre"].copy()
    assert after(simulation, 1).now["centre"] == pytest.approx(settled, abs=0.015)
    assert settled == pytest.approx((0, 0, 400), abs=0.1)


def test_a_gliding_bird_rises_in_a_thermal():
    land = Landscape(FLAT.ground, FLAT.tops, thermals=np.array([(-20.0, 0, 27, 4.2)]))
    climbs = [
        after(LandscapeSimulation([(rigged(starter("bird")), Placement(z=100))], place), 15, turn=0.8).now["centre"][2]
        - 100
        for place in (FLAT, land)
    ]
    assert climbs[0] < -10 < 5 < climbs[1]


def test_wind_carries_a_flyer_along():
    windy = DRY.changed(wind=6, wind_towards=math.pi / 2)
    assert after(in_element(starter("bird"), "air", windy), 4, forward=1).now["velocity"][0] == pytest.approx(6, abs=1)


def test_a_flyer_stops_under_the_ceiling():
    mover = after(on_flat(starter("bat"), z=CEILING - 48), 20, forward=1, rise=1)
    assert mover.status["mode"] == FLYING
    assert CEILING - 50 < mover.now["centre"][2] < CEILING


@pytest.mark.long
def test_what_flies_depends_on_wing_loading_air_and_gravity():
    bird, heavy = starter("bird"), trials.heavy_flyer()
    assert abs(trials.height_lost(bird, DRY, 20)) < 3
    assert trials.height_lost(bird, trials.TENTH, 40) > 30
    assert trials.height_lost(heavy, DRY, 40) > 30
    assert abs(trials.height_lost(heavy, trials.TITAN, 40)) < 5
    assert "wing loading is 70 kg/m², and this air allows about 25" in report(grow(heavy)).problems[-1].sentence
    assert report(grow(heavy), trials.TITAN).can.fly
    assert not report(grow(bird), trials.TENTH).can.fly
    assert "beat 2.4 times as fast" in report(grow(starter("fly")), trials.TENTH).problems[0].sentence
    assert trials.height_lost(starter("fly"), trials.TENTH, 2) > 2


def test_fused_wings_do_not_fly():
    bird = starter("bird")
    (wing,) = of_kind(bird, Wing)
    bird = edits.set_ranges(bird, wing.id, wing.ranges.as_class("fused"))
    assert after(on_flat(bird), 3, rise=1, forward=1).now["height"] < 0.5
    assert "flap" in report(grow(bird)).problems[0].sentence


def test_muscle_power_is_capped():
    simulation = in_element(starter("bird"), "air")
    mover = after(simulation, 15, forward=1, effort=1, rise=1)
    before = float(mover.energy["work"])
    assert (after(simulation, 10).energy["work"] - before) / 10 == pytest.approx(
        150 * simulation.vitals["flight_muscle"][0], rel=0.1
    )
    assert simulation.vitals["flight_muscle"][0] == pytest.approx(0.17 * mover.build["mass"], rel=0.15)
    assert simulation.world[FLIGHTS]["gliding"][0] < 0.1


@pytest.mark.parametrize("name", ["fish", "bird", "fly", "octopus"])
def test_thrashing_in_vacuum_gains_no_speed(name):
    fastest, work = trials.thrash(starter(name), 1)
    assert work > 0
    assert fastest < 1e-3 * np.ptp([grow(starter(name))[BODIES][end][0] for end in ("low", "high")], axis=0).max()


@pytest.mark.parametrize(("name", "element"), [("fish", "water"), ("serpent", "land"), ("bird", "air")])
def test_speed_does_not_depend_on_the_step(name, element):
    coarse, fine = (trials.straight_run(starter(name), element, 0, 12, refinement).speed for refinement in (1, 4))
    assert fine == pytest.approx(coarse, rel=0.2)


@pytest.mark.parametrize(
    ("name", "element", "size"), [("strider", "land", 0.005), ("fish", "water", 0.005), ("fish", "water", 91.44)]
)
def test_the_smallest_and_largest_bodies_move_far_from_the_origin(name, element, size):
    body = grow(starter(name))[BODIES][0]
    blueprint = edits.scale(starter(name), size / (body["high"] - body["low"]).max())
    simulation = on_flat(
        blueprint, SEA if element == "water" else DRY, x=400, y=-300, z=150 if element == "water" else None
    )
    mover = after(simulation, max(6 * size**0.5, 2) * (3 if element == "water" and size > 1 else 1), forward=1)
    assert mover.now["centre"][1] + 300 > 0.3 * size
    assert not mover.status["falls"]
    assert simulation.joint_gaps()[0] < 0.01 * size


@pytest.mark.parametrize("name", ["bird", "fish", "fly", "raptor"])
def test_the_ends_of_every_range_keep_the_simulation_finite(name):
    thickest = AIRS["earth"].changed(density=100)
    for conditions in (
        DRY.changed(gravity=30, wind=40, air=thickest),
        SEA.changed(gravity=0, wind=40, air=AIRS["vacuum"]),
        EARTH.changed(gravity=30, water_level=0.1, wind=40, air=AIRS["vacuum"]),
    ):
        simulation = on_flat(starter(name))
        simulation.set_conditions(conditions)
        assert np.isfinite(after(simulation, 1, forward=1, rise=1, effort=1).now["centre"]).all()
