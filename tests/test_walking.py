"""How bodies of every build balance, carry themselves and cross the ground."""

import math

import numpy as np
import pytest

from game.crater.crater import load_crater
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BONES, LEGS, LINKS
from oe.checkup.trials import Subject, Task, run_trial
from oe.control.components import BACK, DRAGGED, HABITS, NECK, OUTLINE, STEPS
from oe.control.mover import BUILDS
from oe.habitat.conditions import DRY, EARTH
from oe.habitat.landscape import Landscape, make_solids
from oe.physiology.components import MUSCLES
from oe.physiology.muscles import injuries, muscle_masses
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from scenarios import walks
from scenarios.bodies import FLAT, ZOO_WALKERS, animal, on_flat
from scenarios.trials import two_waypoints
from scenarios.walks import wait


def walking(blueprint, **controls):
    """Once it is in its stride."""
    simulation = on_flat(blueprint)
    for control, value in ({"forward": 1} | controls).items():
        simulation.movers.controls[control] = value
    wait(simulation, 16)
    return simulation


def watch(simulation, measure, beats=10):
    samples = []
    for _ in range(8 * beats):
        wait(simulation, 1 / 8)
        samples.append(np.array(measure(simulation.world)))
    assert not simulation.movers.status["falls"][0]
    return np.array(samples)


def head_of(world):
    return np.flatnonzero(world[LINKS]["role"] == Role.HEAD.value)[0]


def back_bend(world):
    axes = world[AXES]
    upward = world[LINKS]["frame"][axes["link"], 2, axes["number"]]
    return (axes["angle"] * upward)[world[HABITS]["stretch"] == BACK].sum()


@pytest.mark.long
@pytest.mark.parametrize("name", ZOO_WALKERS)
def test_every_land_animal_of_the_zoo_holds_a_course_unhurt(name):
    result = two_waypoints(rigged(animal(name)), 11, start="land")
    assert result.held_course
    assert result.torn_muscles == 0


def test_a_front_heavy_biped_brings_its_feet_under_its_weight_and_walks_with_its_head_up():
    world = rigged(animal("trex"))
    h, sculpted = world[BUILDS]["hip_height"][0], world[LEGS]["support"][:, 1].mean()
    assert np.average(world[LINKS]["centre"][:, 1], weights=world[LINKS]["mass"]) - sculpted > 0.25 * h
    standing = on_flat(animal("trex"))
    wait(standing, 10)
    assert not standing.movers.status["stepping"][0]
    assert abs(standing.world[STEPS]["tip"][:, 1].mean() - standing.movers.now["centre"][0, 1]) < 0.12 * h
    heights = watch(walking(animal("trex")), lambda world: world[LINKS]["pose"][head_of(world), 3, 2])
    assert heights.min() > 0.8 * h


@pytest.mark.parametrize("lies_low", [False, True])
def test_a_head_that_drags_is_a_fall_unless_the_body_is_built_to_lie_low(lies_low):
    simulation = walking(animal("trex"))
    mover, world = simulation.movers.of(0), simulation.world
    mover.build["lies_low"], neck = lies_low, world[HABITS]["stretch"] == NECK
    world[OUTLINE]["radius"][world[OUTLINE]["link"] == head_of(world)] = (
        3 * mover.build["hip_height"]
    )  # It cannot lift that.
    world[HABITS]["raises"][neck] = 0
    wait(simulation, 3)
    assert bool(mover.status["falls"]) != lies_low
    assert lies_low or (mover.status["fall_kind"], mover.status["fall_link"]) == (DRAGGED, head_of(world))


def test_sprawlers_are_built_to_lie_low_and_upright_animals_are_not():
    low = {name for name in ("crocodile", "tortoise", "horse", "trex") if rigged(animal(name))[BUILDS]["lies_low"][0]}
    assert low == {"crocodile", "tortoise"}


def test_muscle_moves_to_overloaded_joints_and_none_is_added(monkeypatch):
    world = rigged(animal("penguin"))
    monkeypatch.setattr("oe.physiology.muscles.MOST_GAINED", 0.0)
    unadapted = rigged(animal("penguin"))[AXES]
    axes, joints = world[AXES], np.unique(world[LINKS]["bone"][world[AXES]["link"]], return_index=True)[1]
    legs = world[LEGS]["axes"][world[LEGS]["axes"] >= 0]
    assert (unadapted["strength"] / unadapted["load"])[legs].min() < 1 < (axes["strength"] / axes["load"])[legs].min()
    assert world[MUSCLES]["mass"][joints].sum() == pytest.approx(muscle_masses(world).sum())


@pytest.mark.parametrize(("name", "effort"), [("human", 0), ("elephant", 0), ("elephant", 1), ("giraffe", 0)])
def test_legs_stay_about_as_straight_as_they_were_sculpted(name, effort):
    simulation = walking(animal(name), effort=effort)
    legs, steps = simulation.world[LEGS], simulation.world[STEPS]
    sculpted = np.linalg.norm(legs["tip"] - legs["hip"], axis=1)
    samples = watch(simulation, lambda _: (np.linalg.norm(steps["tip"] - steps["hip"], axis=1), steps["swinging"]))
    assert np.median((samples[:, 0] / sculpted)[samples[:, 1] == 0]) > (0.93 if effort else 0.95)


def test_a_biped_swings_its_arms_against_its_legs_and_rolls_from_heel_to_toe():
    simulation = walking(animal("human"))
    world, mover = simulation.world, simulation.movers.of(0)
    links, leg = world[LINKS], int(world[LEGS]["side"].argmax())
    hand = np.flatnonzero((links["role"] == Role.HAND.value) & (world[BONES]["side"][links["bone"]] > 0))[0]
    foot, step = links[world[LEGS]["foot_link"][leg]], world[STEPS][leg]
    hands, feet, toes_up, down = watch(
        simulation,
        lambda _: (
            links["pose"][hand, 3, 1] - mover.now["centre"][1],
            step["tip"][1] - mover.now["centre"][1],
            foot["pose"][1, 2],
            step["clearance"] < 0.01,
        ),
    ).T
    assert np.ptp(hands) > 0.2
    assert np.corrcoef(hands, feet)[0, 1] < -0.6
    assert toes_up[(down > 0) & (feet > 0.05)].max() > 0.03
    assert toes_up[(down > 0) & (feet < -0.15)].min() < -0.15


def test_the_head_is_steadier_than_the_neck_that_carries_it():
    simulation = walking(animal("gorilla"), effort=1)
    links, head = simulation.world[LINKS], head_of(simulation.world)
    heads, necks = watch(simulation, lambda _: links["pose"][[head, links["parent"][head]], :3, :3]).std(0)
    assert np.linalg.norm(heads) < 0.6 * np.linalg.norm(necks)


def test_a_sprawlers_back_weaves_and_an_upright_animals_does_not():
    crocodile, horse = (np.ptp(watch(walking(animal(name)), back_bend)) for name in ("crocodile", "horse"))
    assert crocodile > 0.35 > 3 * horse


def test_a_wave_runs_down_thirty_legs_and_the_back_bends_into_a_turn():
    simulation = walking(animal("centipede"), turn=1)
    right = simulation.world[STEPS][simulation.world[LEGS]["side"] > 0]
    lifted = watch(simulation, lambda world: world[STEPS]["clearance"][world[LEGS]["side"] > 0] > 0.002, 6)
    alike = [np.mean(lifted[:, :-apart] == lifted[:, apart:]) for apart in (1, 2, 5)]
    assert len(right) == 15
    assert alike[2] > alike[0] > alike[1] + 0.2
    assert back_bend(simulation.world) > 1


@pytest.mark.parametrize("count", [3, 5])
def test_an_odd_number_of_legs_holds_the_course(count):
    world = rigged(walks.odd_legged(count))
    assert len(world[LEGS]) == count
    assert two_waypoints(world, 3).held_course


@pytest.mark.parametrize(("crab", "sideways"), [(walks.crab_with_folding_knees, True), (lambda: animal("crab"), False)])
def test_a_crab_goes_sideways_if_its_knees_prefer_it_and_faces_ahead_when_it_stops(crab, sideways):
    simulation = walking(crab())
    mover = simulation.movers.of(0)
    wait(simulation, 15)
    x, y, _ = mover.now["centre"] / mover.build["hip_height"]
    assert y > 6 > 4 * abs(x)
    assert abs(mover.now["right" if sideways else "ahead"][1]) > 0.95
    mover.controls["forward"] = 0
    wait(simulation, 25)
    assert mover.now["ahead"][1] > 0.95


@pytest.mark.long
def test_a_tall_biped_crosses_most_fields_of_boulders():
    """It trips in about one field of eight, and which one that is changes with the machine's rounding."""
    world = rigged(animal("human"))
    assert sum(walks.crosses(world, walks.rocks_ahead(world, "boulders", seed)) for seed in range(16)) >= 12


@pytest.mark.parametrize(
    ("kind", "name"),
    [("boulders", "strider"), ("boulders", "beetle"), ("step", "strider"), ("step", "human"), ("step", "beetle")],
)
def test_it_crosses_rocks_a_third_of_its_hip_height(name, kind):
    world = rigged(animal(name))
    crossed = [walks.crosses(world, walks.rocks_ahead(world, kind, seed)) for seed in range(3)]
    assert crossed[1]
    assert sum(crossed) >= 2


def test_it_is_by_feeling_a_step_that_it_gets_onto_one(strider, monkeypatch):
    monkeypatch.setattr("oe.physics.obstacles.Obstacles.refresh", lambda _: None)
    world = rigged(strider)
    assert not walks.crosses(world, walks.rocks_ahead(world, "step", 1))


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_it_walks_round_a_boulder_that_is_too_tall_to_step_onto(name):
    world = rigged(animal(name))
    h = float(world[BUILDS]["hip_height"][0])
    boulder = walks.BOX * (h, h, 1.5 * h) + (0.1 * h, 7 * h, 0)
    assert walks.crosses(world, Landscape(FLAT.ground, FLAT.ground, make_solids(boulder[None])))


def test_a_swimmer_eases_a_muscle_before_it_tears():
    outcome = run_trial(Subject(animal("elephant"), EARTH), Task.SWIM)
    assert outcome.passed and outcome.cause is None


@pytest.mark.parametrize("heading", [math.pi / 2, math.pi])
def test_a_narrow_biped_stands_still_across_and_down_a_slope(heading):
    assert walks.creep(rigged(animal("human")), heading, seconds=10) < 0.02


@pytest.mark.parametrize(("name", "heading"), [("strider", 0), ("strider", 2), ("raptor", 1), ("crab", 3)])
def test_standing_on_a_slope_is_still(name, heading):
    assert walks.creep(rigged(animal(name)), heading, seconds=10) < 0.005


@pytest.mark.parametrize(("friction", "slides"), [(0.15, True), (0.6, False)])
def test_standing_feet_still_slide_where_friction_cannot_hold_them(strider, friction, slides):
    world = rigged(strider)
    world[LINKS]["friction"] = friction
    simulation = LandscapeSimulation([(world, Placement())], walks.hillside(15), DRY)
    simulation.advance(3)
    assert (simulation.movers.now["centre"][0, 1] < -1) == slides


@pytest.mark.parametrize("name", ["human", "trex", "horse", "tortoise", "crab"])
@pytest.mark.parametrize("roll", walks.ROLLS)
def test_it_gets_up_in_time_and_unhurt(name, roll):
    risings = [walks.get_up(rigged(animal(name)), walks.ROLLS[roll], seed) for seed in range(3)]
    assert sum(2 < rising.beats < math.inf for rising in risings) >= 2
    assert not any(rising.torn_muscles for rising in risings)


@pytest.mark.parametrize("name", ["horse", "frog"])
def test_lying_down_and_getting_up_again_tear_nothing(name):
    simulation = walking(animal(name))
    mover = simulation.movers.of(0)
    mover.controls["forward"], mover.controls["limp"] = 0, True
    wait(simulation, 10)
    assert mover.now["height"] < 0.85 * mover.build["stand_height"]
    mover.controls["limp"] = False
    wait(simulation, walks.RISING_TIME)
    assert not mover.status["fallen"]
    assert mover.now["height"] > 0.9 * mover.build["stand_height"]
    assert injuries(simulation.world, 0) == (0, 0)


def test_a_tall_walker_does_not_take_a_caves_mouth_for_a_wall():
    crater = load_crater()
    place = crater.places["Cave"]
    start = Placement(place.x, place.y, place.heading)
    simulation = LandscapeSimulation([(rigged(animal("ostrich")), start)], crater.land, DRY)
    mover, land = simulation.movers.of(0), crater.land
    mover.controls["forward"], heights = 1, []
    while land.tops.height_at(*mover.now["centre"][:2]) < mover.now["centre"][2] + 1 and simulation.time < 40:
        wait(simulation, 0.2)
        heights.append(mover.now["height"] / mover.build["stand_height"])
    assert simulation.time < 40
    assert min(heights) > 0.85


@pytest.mark.parametrize("name", walks.TRAINED_SPEEDS)
def test_what_the_first_release_trained_keeps_its_speed(name):
    assert walks.speed_kept(name) > 0.9
