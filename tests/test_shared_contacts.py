"""Creatures meet each other, and the things round them, in the test drive's simulation and in the sandbox."""

import itertools
import math

import numpy as np
import pytest

from game.ecosystem import components as c
from game.ecosystem.nearby import Focus
from oe.geometry.frames import vec
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY
from oe.habitat.landscape import Landscape
from oe.physics.foot_planes import FootPlanes
from oe.sim import Keys, LandscapeSimulation, Placement, Thing, rigged
from oe.tasks.contact_groups import Whereabouts, regroup
from scenarios import herds, worlds
from scenarios.bodies import FLAT, animal, on_flat


def touched(simulation, entity, seconds):
    """All that presses on a creature in so long, and its places meanwhile."""
    others, places = set(), []
    for _ in range(round(seconds / simulation.tick)):
        simulation.advance(simulation.tick)
        others |= {touch.other for touch in simulation.rigs[entity].touches()}
        places.append(simulation.movers.now["centre"][entity].copy())
    return others, np.array(places)


def test_a_mouse_and_an_elephant_meet():
    elephant, mouse = rigged(animal("elephant")), rigged(animal("mouse"))
    simulation = LandscapeSimulation([(elephant, Placement())], FLAT, DRY)
    simulation.advance(1)
    x, y, _ = max((touch.place for touch in simulation.rigs[0].touches()), key=lambda place: place[1])
    creatures = [(elephant, Placement()), (mouse, Placement(x, y + 0.3, math.pi))]
    simulation = LandscapeSimulation(creatures, FLAT, DRY, together=True)
    simulation.advance(0.5)
    simulation.movers.controls["forward"][1] = 1
    others, _ = touched(simulation, 1, 3)
    assert others & set(simulation.rigs[0].bodies)
    assert (simulation.joint_gaps() < 0.02 * simulation.movers.build["size"]).all()
    assert not simulation.movers.status["falls"][0]


def test_more_creatures_than_collision_groups_stand_and_walk_on_shared_land():
    body = rigged(animal("beetle"))
    creatures = [(body, Placement(x=3.0 * k)) for k in range(16)]
    simulation = LandscapeSimulation(creatures, FLAT, DRY, together=True)
    simulation.movers.controls["forward"] = 1
    simulation.advance(1)
    assert simulation.movers.now["centre"][:, 1] == pytest.approx(simulation.movers.now["centre"][0, 1], rel=0.2)
    assert simulation.movers.now["centre"][0, 1] > 0.1 and not simulation.movers.status["falls"].any()


def test_a_walker_kicks_fruit_in_its_way_and_leaves_the_rest():
    simulation = on_flat(animal("strider"))
    row = [Thing("melon", 0.09, 1.0, vec(x, 2, 0.09)) for x in np.arange(-2, 3) * 0.19]
    simulation.things += [*row, aside := Thing("melon", 0.09, 1.0, vec(1.2, 2, 0.09))]
    simulation.movers.controls["forward"] = 1
    simulation.advance(8)
    assert max(abs(thing.position[1] - 2) for thing in row) > 0.1
    assert aside.position == pytest.approx((1.2, 2, 0.09), abs=0.01)
    assert not any(body.name == "melon" for body in simulation.rigs[0].space.physics.get_rigid_bodies())


def walk_over_bumps(watched=False):
    heights = np.random.default_rng(0).normal(0, 0.05, (33, 33))
    land = Landscape.bare(Heightfield(heights, 2.0))
    simulation = LandscapeSimulation([(rigged(animal("horse")), Placement())], land, DRY)
    if watched:
        simulation.add_system("physics", lambda: None)
    simulation.movers.controls["forward"] = 1
    return touched(simulation, 0, 4)[1]


def test_the_short_cuts_in_a_step_do_not_change_a_walk(monkeypatch):
    usual = walk_over_bumps()
    assert walk_over_bumps(watched=True) == pytest.approx(usual, abs=0.01)  # One step a call.
    monkeypatch.setattr(FootPlanes, "follow", lambda self: None)
    assert walk_over_bumps() == pytest.approx(usual, abs=0.05)


def test_creatures_join_a_group_as_they_close_and_leave_it_only_when_well_apart():
    def groups(gap, before, speed=0.0):
        still = Whereabouts(vec(0, 0, 0), 0.0, vec(0, 0, 0), 2.0)
        return regroup({1: still, 2: still._replace(place=vec(gap, 0, 0), velocity=vec(-speed, 0, 0))}, before, labels)

    labels = itertools.count(10)
    apart = groups(2.0, {})
    assert apart[1] != apart[2] and groups(2.0, apart) == apart
    together = groups(2.0, apart, speed=5)
    assert together[1] == together[2] == apart[1] and groups(2.0, together) == together
    assert len(set(groups(4.0, together).values())) == 2


def test_a_far_herd_at_one_bush_keeps_its_trunks_apart_and_still_feeds():
    world = herds.herd_at_a_bush(animal("strider"), near=0)
    assert max(herds.press_in(world, 20)[1:]) < 0.1
    assert (world.living["eaten"] > 0).sum() >= 5
    assert np.median(np.linalg.norm(world.living["place"][:, :2] - world.plants["place"][0, :2], axis=1)) < 4


def test_near_animals_at_a_bush_share_a_simulation_with_its_stem_and_a_carcass():
    world = herds.herd_at_a_bush(animal("strider"), count=6, near=0)
    herds.press_in(world, 6)
    world.animals["death"][0], world.animals["meat"][0], world.nearby.focus.room = c.KILLED, math.inf, 5
    assert max(herds.press_in(world, 4)) < 0.1
    largest = max(world.nearby._pool._pools[0]._pool._groups.values(), key=lambda group: len(group.members))
    centres = largest.simulation._land_terrain.fixtures.solids["centre"][:, :2]
    assert len(largest.members) > 1
    for place in (world.plants["place"][0], world.animals["place"][0]):
        assert np.linalg.norm(centres - place[:2], axis=1).min() < 0.5


def test_a_near_animal_that_is_driven_at_another_pushes_it():
    world = worlds.world_of((worlds.minded("strider", ("rest", (), {})), 2), forage=0)
    animals = world.animals
    animals["place"][1], animals["heading"] = animals["place"][0] + (0, 2.5, 0), (0, math.pi / 2)
    animals["place"][:, 2] = world.crater.land.ground.height_at(*animals["place"][:, :2].T) + animals["stand_height"]
    start, animals["driven"][0] = animals["place"][1, :2].copy(), True
    world.nearby.focus = Focus(room=2, reach=math.inf, keys=Keys(forward=1))
    gaps = []
    for _ in range(50):
        world.tick()
        gaps.append(math.dist(*world.animals["place"][:, :2]))
    assert min(gaps) > 0.35 and math.dist(start, world.animals["place"][1, :2]) > 0.15


@pytest.mark.long
def test_an_animal_that_joins_a_group_in_another_process_goes_on_without_a_jump():
    world = herds.herd_at_a_bush(animal("strider"), count=6, near=6, processes=2)
    homes, moves = {}, 0
    for _ in range(120):
        before = {number: report.poses[-1] for number, report in world.nearby.reports.items()}
        herds.press_in(world, 0.1)
        for number, report in world.nearby.reports.items():
            assert number not in before or report.poses[0] == pytest.approx(before[number], abs=1e-3)
        now = {number: world.nearby._pool._pool_of[label] for number, label in world.nearby._pool.groups.items()}
        moves, homes = moves + sum(homes.get(number, pool) != pool for number, pool in now.items()), now
    world.close()
    assert moves and len(homes) == 6
