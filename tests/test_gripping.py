"""Climbing, hanging and carrying, with real Bullet."""

import math
import pickle

import numpy as np
import pytest
from msgspec.structs import replace

import oe
from game.crater.crater import load_crater
from oe.analysis.card import report_card
from oe.analysis.wording import physique_figures
from oe.blueprint import edits
from oe.blueprint.parts import DigitEnd
from oe.body.components import LINKS
from oe.body.sizing import resize
from oe.control.components import GRIPPING, WALKING
from oe.control.grip.tables import CLIMB, GRIP_NAMES, GRIPS, ON_BOUGH, ON_SURFACE, TOO_HEAVY
from oe.control.mover import BUILDS
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY, EARTH
from oe.habitat.landscape import Landscape
from oe.sim import LandscapeSimulation, Placement, Thing, rigged
from scenarios import climbs
from scenarios.bodies import animal, of_kind


def kinds_of(blueprint):
    return {GRIP_NAMES[kind] for kind in rigged(blueprint)[GRIPS]["kind"]}


def height(simulation):
    return simulation.creatures[0].position.z / simulation.movers.build["size"][0]


def constraints(simulation):
    return simulation.patches[0].rig.space.physics.get_num_constraints()


def clinging(name="gecko"):
    simulation = climbs.climb(climbs.at_cliff(animal(name)), 1.5).simulation
    simulation.creatures[0].controls.forward = 0
    simulation.advance(0.5)
    return simulation


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("monkey", {"hand", "jaws", "tail"}),
        ("gecko", {"pads", "jaws"}),
        ("octopus", {"suckers"}),
        ("cheetah", {"claws", "jaws"}),
        ("human", {"hand", "foot", "jaws"}),
    ],
)
def test_grips_come_from_the_anatomy(name, kinds):
    assert kinds_of(animal(name)) == kinds


def test_a_gecko_with_hooves_for_pads_cannot_climb_and_its_card_says_so():
    gecko = animal("gecko")
    hoofed = edits.replace(gecko, *(end.changed(ending="hoof") for end in of_kind(gecko, DigitEnd)))
    assert report_card(gecko).physique.climbing.rock_degrees == 90
    assert report_card(hoofed).physique.climbing.rock_degrees < 40
    assert climbs.climb(climbs.at_cliff(hoofed), 1, patience=12).lengths < 0.6


def test_the_card_gives_a_gentler_climb_for_more_weight():
    heavy = resize(animal("gecko"), "mass", 200)
    climbing, on_the_moon = (report_card(heavy, replace(DRY, gravity=g)).physique.climbing for g in (9.81, 1.0))
    assert climbing.rock_degrees < 60 and climbing.limit == "grip"
    assert on_the_moon.rock_degrees == 90
    assert ("Climbs", "sheer rock and bark") in [
        figure[:2] for figure in physique_figures(report_card(animal("gecko")))
    ]


def test_a_gecko_climbs_a_sheer_cliff_and_at_200_kg_cannot():
    assert climbs.climb(climbs.at_cliff(animal("gecko"), 11)).lengths >= 10
    heavy = climbs.climb(climbs.at_cliff(resize(animal("gecko"), "mass", 200), 11), 1, patience=12)
    assert heavy.lengths < 0.6 and heavy.slips


@pytest.mark.long
def test_holds_bear_what_they_are_rated_for_and_no_more():
    def stays_up(load):
        simulation = clinging()
        grips, start = simulation.gripping[0].grips, height(simulation)
        rated = grips["bears"][grips["on"] == ON_SURFACE].sum()
        simulation.set_conditions(replace(DRY, gravity=load * rated / simulation.creatures[0].mass))
        simulation.advance(0.3)
        return height(simulation) > start - 0.3

    assert stays_up(0.25)
    assert not stays_up(1.2)


@pytest.mark.parametrize("order", ["rise", "limp", "stop climbing"])
def test_a_climber_falls_when_it_lets_go(order):
    simulation = clinging()
    held = constraints(simulation)
    if order == "stop climbing":
        simulation.gripping[0].set_climbing(False)
    else:
        simulation.movers.controls[order] = 1
    simulation.advance(0.15)
    assert constraints(simulation) == held - 4
    simulation.movers.controls["rise"] = 0
    simulation.advance(0.5)
    assert height(simulation) < 0.6


def test_a_walker_that_is_not_asked_to_climb_neither_climbs_nor_runs_a_grip_system():
    simulation = climbs.at_cliff(animal("gecko"))
    systems = sum(map(len, simulation.schedule.stages.values()))
    simulation.creatures[0].controls.forward = simulation.creatures[0].controls.bite = 1
    simulation.advance(2.5)
    assert height(simulation) < 0.5 and simulation.movers.status["mode"][0] == WALKING
    simulation.gripping[0].set_climbing(True)
    assert sum(map(len, simulation.schedule.stages.values())) > systems
    simulation.gripping[0].set_climbing(False)
    assert sum(map(len, simulation.schedule.stages.values())) == systems


def test_a_climb_goes_on_from_a_saved_state_in_another_simulation():
    first, second = clinging(), climbs.at_cliff(animal("gecko"))
    on_the_ground, state = second.creatures[0].get_state(), pickle.loads(pickle.dumps(first.creatures[0].get_state()))
    second.creatures[0].set_state(state)
    for simulation in (first, second):
        simulation.creatures[0].controls.forward = 1
        simulation.advance(1)
    assert height(second) == pytest.approx(height(first), abs=0.2) and height(second) > 2.5
    second.creatures[0].set_state(on_the_ground)
    second.advance(0.1)
    assert height(second) < 0.2 and ON_SURFACE not in second.gripping[0].grips["on"]


def test_a_climbers_state_lets_go_in_a_hosts_world():
    simulation = oe.Simulation()
    gecko = simulation.spawn(animal("gecko"))
    gecko.set_state(clinging().creatures[0].get_state())
    simulation.update(3)
    assert gecko.gait in ("stand", "walk") and gecko.position.z < 0.05


@pytest.mark.parametrize(
    ("name", "grip"),
    [("monkey", "jaws"), ("human", "hand"), pytest.param("octopus", "suckers", marks=pytest.mark.long)],
)
def test_a_thing_is_picked_up_carried_and_dropped(name, grip):
    simulation = climbs.beside_thing(animal(name), 21)
    gripping, (thing,), size = simulation.gripping[0], simulation.things, simulation.movers.build["size"][0]
    assert climbs.fetch(simulation) and GRIP_NAMES[gripping.fetcher["kind"]] == grip
    start, simulation.creatures[0].controls.forward = thing.position.copy(), 1
    simulation.advance(3)
    assert gripping.carried is thing and math.dist(thing.position, start) > 0.8 * size
    gripping.drop()
    simulation.advance(4)
    assert thing.position[2] == pytest.approx(thing.radius, rel=0.2) and not gripping.scheduled


@pytest.mark.long
@pytest.mark.parametrize(("name", "z", "grip"), [("fish", -20.0, "jaws"), ("bird", 60.0, "claws")])
def test_jaws_snatch_in_water_and_talons_in_the_air(name, z, grip):
    body = animal(name)
    bed = Heightfield(np.full((3, 3), -60.0), 500.0)
    simulation = LandscapeSimulation([(rigged(body), Placement(z=z))], Landscape.bare(bed), EARTH)
    (creature,), (gripping,) = simulation.creatures, simulation.gripping
    creature.controls.forward = 1
    simulation.advance(2)
    radius = 0.4 * gripping.grips["span"][gripping.grips["span"] > 0].min()
    simulation.things.append(thing := Thing("ball", radius, 4000 * radius**3, np.array(creature.position)))
    holder = gripping.grips[gripping.grip_for(thing)]
    link = simulation.world[LINKS][holder["palm_link"]]
    palm = (holder["palm"] - link["centre"]) @ link["pose"][:3, :3] + link["pose"][3, :3]
    thing.position = palm + np.array(creature.velocity.normalized()) * 6 * radius
    assert climbs.fetch(simulation) and GRIP_NAMES[gripping.fetcher["kind"]] == grip
    simulation.advance(2)
    assert gripping.carried is thing and creature.gait in ("swim", "fly")


def test_a_thing_that_is_too_heavy_is_left_on_the_ground():
    simulation = climbs.beside_thing(animal("monkey"), 21)
    gripping, (thing,) = simulation.gripping[0], simulation.things
    thing.mass = 1.5 * gripping.grips["on_thing"].max() / 9.81
    assert not climbs.fetch(simulation)
    assert gripping.row["mishap"] == TOO_HEAVY and thing.position[2] < 2 * thing.radius


def test_a_carried_thing_comes_back_with_a_state_and_is_left_at_a_despawn():
    simulation = climbs.beside_thing(animal("monkey"), 21)
    (monkey,), (thing,), physics = simulation.creatures, simulation.things, simulation.patches[0].rig.space.physics
    assert climbs.fetch(simulation)
    state, held_at = monkey.get_state(), thing.position.copy()
    simulation.gripping[0].drop()
    simulation.advance(2)
    monkey.set_state(state)
    simulation.advance(0.5)
    assert simulation.gripping[0].carried is thing and math.dist(thing.position, held_at) < 0.1
    simulation.despawn(monkey)
    assert thing.position[2] == thing.radius
    assert (physics.get_num_rigid_bodies(), physics.get_num_constraints()) == (0, 0)


@pytest.mark.long
def test_a_human_takes_hold_of_a_low_bough_and_lifts_its_feet():
    simulation = climbs.under_bough(animal("human"))
    (human,), (gripping,) = simulation.creatures, simulation.gripping
    gripping.set_climbing(True)
    simulation.advance(1)
    human.controls.rise = -1
    simulation.advance(7)
    assert list(gripping.grips["on"]).count(ON_BOUGH) == 2 and not human.contacts
    assert simulation.movers.now["up"][0, 2] > 0.5


@pytest.mark.long
def test_a_monkey_climbs_ten_lengths_of_a_trunk_as_fast_at_four_times_the_step_rate():
    usual, finer = (climbs.climb(climbs.at_tree(animal("monkey"), load_crater(), 11, refinement=k)) for k in (1, 4))
    assert min(usual.lengths, finer.lengths) >= 10
    assert finer.seconds == pytest.approx(usual.seconds, rel=0.2)


@pytest.mark.long
@pytest.mark.parametrize(("name", "grip"), [("monkey", "tail"), ("gorilla", "hand")])
def test_an_ape_hangs_by_its_hands_and_a_monkey_by_its_tail(name, grip):
    simulation = climbs.at_tree(animal(name), load_crater(), 11, "tree")
    assert climbs.hang(simulation, 2.0)
    holding = simulation.gripping[0].grips[simulation.gripping[0].grips["on"] > 0]
    assert set(holding["on"]) == {ON_BOUGH} and {GRIP_NAMES[kind] for kind in holding["kind"]} == {grip}
    assert simulation.creatures[0].position.z < holding["anchor"][:, 2].min() - 0.5 * holding["reach"][0]


@pytest.mark.long
@pytest.mark.parametrize("name", ["gecko", "monkey", "mouse"])
def test_a_climber_goes_over_the_top_and_walks_on(name):
    simulation = climbs.at_cliff(animal(name), 11, height=2)
    climbs.climb(simulation, 3, patience=16)
    assert height(simulation) > 2 and simulation.creatures[0].gait == "walk"


@pytest.mark.long
@pytest.mark.parametrize("name", ["fly", "grasshopper"])
def test_small_bodies_walk_up_walls(name):
    assert climbs.climb(climbs.at_cliff(animal(name), 11), 3).lengths >= 3


@pytest.mark.long
def test_the_ant_walks_up_walls_though_it_often_slips():
    heights = [climbs.climb(climbs.at_cliff(animal("ant"), seed), 3).lengths for seed in range(11, 17)]
    assert sum(height >= 3 for height in heights) >= 3


@pytest.mark.long
def test_the_player_carries_climbs_and_hangs_by_keys(start_app):
    player = start_app(animal("monkey"))
    drive = player.test_drive()

    def wait_for(done, seconds=20):
        for _ in range(4 * seconds):
            drive.simulation.update(0.25)
            if done():
                break
        player.wait(2)
        assert done()

    size = drive.simulation.world[BUILDS]["size"][0]
    assert {"apple", "stone"} < {thing.name for thing in drive.simulation.things}
    drive.simulation.things[0].position[:2] = drive.mover.now["centre"][:2] + np.array((0, size))
    drive.simulation.things[0].put_down(drive.simulation.land, 0)
    wait_for(lambda: True)
    assert "pick up the apple" in drive.hud.prompt
    player.press("f")
    wait_for(lambda: drive.gripping.carried and not drive.gripping.row["activity"])
    assert "drop the apple" in drive.hud.prompt
    player.press("f")
    assert not drive.gripping.carried

    player.press("j")
    player.hold("w")
    wait_for(lambda: drive.gripping.row["activity"] == CLIMB and drive.mover.now["height"] > 2)
    wait_for(lambda: drive.gripping.row["bough_near"])
    player.release("w")
    assert "hang" in drive.hud.prompt
    player.hold("x")
    wait_for(lambda: ON_BOUGH in drive.gripping.grips["on"])
    player.release("x")
    assert drive.hud.doing(drive.simulation, 0) == "hanging by its tail"
    player.press("b")
    wait_for(lambda: drive.mover.status["mode"] != GRIPPING and drive.mover.now["height"] < 1)
