"""Running in Bullet: gaits by anatomy and speed, the limits that a body sets, and driving at speed."""

import math
from functools import cache

import numpy as np
import pytest

from game.ecosystem.genes.expression import express
from game.ecosystem.genes.genome import genes_with
from oe.blueprint.gaits import GAIT_NAMES, GAITS
from oe.blueprint.movement import Skill
from oe.body.components import AXES, LINKS
from oe.control.components import BACK, HABITS, SUPPORT
from oe.control.run.repertoire import natural_gaits
from oe.control.run.tables import RUNNERS
from oe.control.skills import shape_of
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY
from oe.habitat.landscape import Landscape, make_solids
from oe.search.generators.plans import random_creature
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import Simulation, rigged
from oe.tasks.gait_choice import with_gait
from scenarios import runs
from scenarios.bodies import animal
from scenarios.walks import BOX


@cache
def body(name):
    return rigged(animal(name))


@cache
def flat_out(name):
    return runs.dash(body(name))


@pytest.mark.parametrize(
    ("name", "gaits"),
    [
        ("horse", ("walk", "trot", "gallop")),
        ("giraffe", ("walk", "pace", "gallop")),
        ("mouse", ("walk", "trot", "bound")),
        ("crocodile", ("walk", "trot", "trot")),
        ("elephant", ("walk", "amble", "amble")),
        ("ostrich", ("walk", "run", "run")),
        ("kangaroo", ("walk", "hop", "hop")),
        ("frog", ("walk", "hop", "hop")),
        ("beetle", ("tripod",) * 3),
        ("centipede", ("wave",) * 3),
    ],
)
def test_anatomy_chooses_the_gaits(name, gaits):
    assert natural_gaits(body(name)) == gaits


@pytest.mark.parametrize(
    ("name", "gait", "least", "most"),
    [("horse", "gallop", 11, 20), ("strider", "gallop", 10, 20), ("raptor", "run", 10, 20), ("human", "run", 6, 10)],
)
def test_a_runner_reaches_its_speed_with_a_flight_in_each_stride(name, gait, least, most):
    run = flat_out(name)
    assert (run.gait, run.torn) == (gait, 0)
    assert least < run.speed < most
    assert run.airborne > 0.25


@pytest.mark.long
def test_long_legs_on_a_short_back_seldom_trip_over_each_other():
    bodies = (express(animal("strider"), genes_with(legs=legs)) for legs in np.linspace(1.3, 1.5, 8))
    assert sum(runs.dash(rigged(body)).speed > 9 for body in bodies) >= 6


@pytest.mark.parametrize("name", ["tortoise", "sauropod"])
def test_a_plodder_and_a_giant_never_leave_the_ground(name):
    assert flat_out(name).airborne == 0
    assert 0 < flat_out(name).speed < 2 * runs.REAL_SPEEDS[name]


def test_a_cheetah_outruns_a_gorilla_which_outruns_a_crocodile():
    assert flat_out("cheetah").speed > flat_out("gorilla").speed > flat_out("crocodile").speed > 2


@pytest.mark.parametrize(
    ("name", "gait"),
    [
        ("horse", "trot"),
        ("horse", "pace"),
        ("horse", "gallop"),
        ("horse", "bound"),
        ("kangaroo", "hop"),
        ("ant", "tripod"),
    ],
)
def test_the_feet_really_land_in_the_order_of_the_gait(name, gait):
    simulation = runs.set_off(world := rigged(with_gait(animal(name), gait)), effort=0.25)
    start = float(simulation.movers.status["phase"][0])
    feet, _ = runs.footfalls(simulation, 10)
    turns = np.exp(1j * math.tau * np.linspace(start, simulation.movers.status["phase"][0], len(feet)))
    middles = turns @ feet
    wanted = [GAITS[gait].lands(rank, side) for rank, side in world[runs.LEGS][["rank", "side"]].tolist()]
    errors = np.angle(middles / middles[0] / np.exp(1j * math.tau * (np.array(wanted) - wanted[0]))) / math.tau
    assert not simulation.movers.status["falls"][0]
    assert np.abs(errors).max() < 0.09


@pytest.mark.parametrize("gravity", [9.81, 1.62])
def test_walking_gives_way_to_running_near_a_froude_number_of_a_half(gravity):
    assert 0.35 < runs.first_run(body("horse"), DRY.changed(gravity=gravity)) < 0.65


@pytest.mark.parametrize("name", ["horse", "ostrich"])
def test_it_goes_up_through_its_gaits_and_back_down_to_a_stand(name):
    simulation, seen = runs.on_plain(body(name)), []
    mover = simulation.movers.of(0)
    for tenth in range(130):
        mover.controls["forward"] = mover.controls["effort"] = tenth < 50
        simulation.advance(0.1)
        seen.append(GAIT_NAMES[mover.status["gait"]])
    upwards = list(dict.fromkeys(natural_gaits(body(name))))
    assert [gait for k, gait in enumerate(seen) if gait not in seen[k + 1 : k + 2]] == upwards + upwards[-2::-1]
    assert not mover.status["falls"]
    assert np.linalg.norm(mover.now["velocity"]) < 0.2


def test_more_effort_gives_more_speed():
    speeds = [runs.dash(body("horse"), effort).speed for effort in (0, 0.15, 0.3, 0.6)] + [flat_out("horse").speed]
    assert min(np.diff(speeds)) > 1


def test_a_muscle_pulls_less_the_faster_it_shortens():
    simulation = runs.set_off(body("crocodile"), effort=0, beats=10)
    axes, pulls = simulation.world[AXES], []
    for _ in range(60):
        simulation.movers.controls["effort"] = 0.01  # so that it uses all its strength
        before = axes["rate"].copy()
        simulation.advance(simulation.tick)
        shortening = (axes["leg"] >= 0) & ((axes["command"] - before) * before > 0)
        pulls += zip(
            np.abs(before / axes["top_rate"].clip(1))[shortening], axes["torque_scale"][shortening], strict=True
        )
    speeds, scales = np.array(pulls[len(pulls) // 2 :]).T
    assert scales[speeds > 0.3].max() < 0.75 < 0.9 < np.median(scales[speeds < 0.05])


def test_the_body_sets_its_top_speed_and_the_estimate_does_not():
    def top(change):
        world = rigged(animal("horse"))
        change(world)
        return runs.dash(world).speed

    def weaken(world):
        world[AXES]["strength"] *= 0.6

    def overestimate(world):
        world[runs.BUILDS]["top_speed"] *= 2

    assert 0 < top(weaken) < 0.9 * flat_out("horse").speed
    assert top(overestimate) == pytest.approx(flat_out("horse").speed, rel=0.03)
    assert runs.set_off(body("horse"), beats=40).movers.status["limit"][0] == SUPPORT


def test_light_shins_and_tendons_save_energy_and_fat_costs_it():
    cost = {
        name: runs.cost_at(rigged(change(animal("raptor"))), 5)
        for name, change in runs.CHANGES.items()
        if "back" not in name
    }
    assert cost["half the mass in shins and feet"] < 0.97 * cost["as it is"]
    assert cost["no tendons"] > 1.03 * cost["as it is"]
    assert cost["twice that fat"] > 1.02 * cost["brushed with fat"]


def test_an_easy_run_costs_what_an_animal_pays():
    assert 1 < runs.dash(body("horse"), 0.4).cost < 3


def test_a_galloping_back_flexes_and_a_runners_elbows_bend():
    def swings(name, rows):
        simulation, angles = runs.set_off(body(name), 0.5), []
        for _ in range(40):
            simulation.advance(simulation.tick)
            angles.append(simulation.world[AXES]["angle"][rows] * np.sign(body(name)[HABITS]["flex"][rows, 0] + 1e-9))
        return np.array(angles)

    habits = body("cheetah")[HABITS]
    assert np.ptp(swings("cheetah", (habits["stretch"] == BACK) & (habits["flex"][:, 0] != 0)).sum(1)) > 0.3
    human = body("human")
    elbows = (human[HABITS]["running"] != 0) & (human[HABITS]["stretch"] == 0)
    assert elbows.sum() == 2
    assert np.abs(swings("human", elbows)).min() > 0.8


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_it_leans_into_a_turn(name):
    simulation = runs.set_off(body(name), 0.4)
    mover, leans = simulation.movers.of(0), []
    mover.controls["turn"] = 1
    for _ in range(30):
        simulation.advance(0.1)
        leans.append(mover.now["right"][2])
    assert np.mean(leans[10:]) > 0.08  # Its right side is up, in a turn to the left.
    assert not mover.status["falls"]


@pytest.mark.parametrize("name", ["horse", "raptor"])
def test_it_leaps_from_a_run_and_lands_running(name):
    simulation = runs.set_off(body(name), 0.25)
    mover, heights = simulation.movers.of(0), []
    speed, usual = mover.now["velocity"][1], mover.now["height"]
    for k in range(60):
        mover.controls["rise"] = k < 3
        simulation.advance(0.05)
        heights.append(mover.now["height"])
    assert max(heights) - usual > 0.2 * mover.build["hip_height"]
    assert mover.status["running"]
    assert not mover.status["falls"]
    assert mover.now["velocity"][1] > 0.8 * speed


def run_over(world, land, effort, seconds):
    """Returns its mover, its path with its speed, and whether anything but a foot ever hit a solid."""
    simulation, path, hit = LandscapeSimulation([(world, Placement())], land, DRY), [], False
    mover = simulation.movers.of(0)
    mover.controls["forward"], mover.controls["effort"] = 1, effort
    for _ in range(seconds * 60):
        simulation.advance(1 / 60)
        path.append([*mover.now["centre"], np.linalg.norm(mover.now["velocity"])])
        hit |= any(touch.other.name == "solid" for touch in simulation.rigs[0].touches())
    return mover, np.array(path), hit


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_it_swerves_round_a_boulder_and_keeps_its_course(name):
    boulder = make_solids((BOX * (1.5, 1.5, 2) + (0.1, 35, 0))[None])
    mover, path, hit = run_over(body(name), Landscape(runs.PLAIN.ground, runs.PLAIN.ground, boulder), 0.5, 10)
    assert path[-1, 1] > 40
    assert not (hit or mover.status["falls"])
    assert abs(mover.walk["target_heading"]) < 0.1


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_it_slows_to_step_over_a_row_of_rocks_that_it_cannot_go_round(name):
    rocks = make_solids(np.array([BOX * (2, 0.3, 0.22) + (x, 35, 0) for x in np.arange(-30, 30, 2)]))
    mover, path, _ = run_over(body(name), Landscape(runs.PLAIN.ground, runs.PLAIN.ground, rocks), 0.35, 20)
    assert path[np.abs(path[:, 1] - 35) < 0.5, 3].max() < 2.5 < path[:, 3].max()
    assert path[-1, 1] > 40
    assert not mover.status["falls"]


def test_it_slows_by_itself_for_a_steep_descent():
    ys = (np.arange(129) - 64) * 4.0
    land = Landscape.bare(Heightfield(np.tile(100 - 0.3 * (ys - 70).clip(0), (129, 1)), 4.0))
    mover, path, _ = run_over(body("horse"), land, 1, 14)
    assert path[path[:, 1] < 60, 3].max() > 9
    assert path[path[:, 1] > 75, 3].max() < 5
    assert not mover.status["falls"]


def test_a_shove_makes_it_stumble_and_slow_before_it_falls():
    simulation = runs.set_off(body("horse"), 0.6)
    mover, speeds = simulation.movers.of(0), []
    usual = mover.now["velocity"][1]
    simulation.rigs[0].tug(int(mover.build["trunk"]), np.array((1.5 * mover.build["mass"], 0, 0)), np.zeros(3))
    for _ in range(40):
        simulation.advance(0.1)
        speeds.append((mover.now["velocity"][1], simulation.world[RUNNERS]["strains"][0, -1]))
    assert max(strain for _, strain in speeds) > 0.5
    assert speeds[-1][0] > 0.9 * usual
    assert not mover.status["falls"]


def test_a_run_does_not_depend_on_the_frame_rate_or_much_on_the_step_rate():
    def poses(frames):
        simulation = Simulation()
        runner = simulation.spawn(animal("raptor"))
        runner.controls.forward = runner.controls.effort = 1
        for _ in range(5 * frames):
            simulation.update(1 / frames)
        return runner.velocity.length(), simulation._world[LINKS]["pose"]

    (speed, slow), (_, fast) = poses(24), poses(144)
    assert speed > 7  # So its steps were being cut finer.
    assert (slow == fast).all()
    assert runs.dash(body("raptor"), refinement=4).speed == pytest.approx(flat_out("raptor").speed, rel=0.15)


def test_a_slow_body_whose_fast_walk_was_trained_keeps_to_that_walk():
    skill = Skill(way="walk", dials=(("sprinting speed", 2.0),), shape=shape_of(body("elephant")))
    trained = rigged(animal("elephant").changed(movement=animal("elephant").movement.changed(skills=(skill,))))
    run = runs.dash(trained)
    assert run.gait == "walk"
    assert run.speed > flat_out("elephant").speed


@pytest.mark.long
@pytest.mark.parametrize("plan", ["biped", "quadruped", "many-legged"])
def test_random_bodies_run(plan):
    assert sum(runs.dash(rigged(random_creature(seed, plan))).froude > 2.5 for seed in range(600, 606)) >= 5
