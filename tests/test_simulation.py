"""oe.Simulation and oe.Creature, in a host's Bullet world."""

import copy
import inspect
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from panda3d.bullet import BulletGhostNode, BulletSphereShape
from panda3d.core import NodePath, TransformState

import oe
from oe.sim.controls import Controls
from scenarios import hosts, trials
from scenarios.hosts import add_box, host_world, play, walk

UNTOUCHED = """
import sys
from panda3d.core import ConfigPageManager, ConfigVariableManager, GraphicsEngine, NodePath, TransformState
from threadpoolctl import threadpool_info
import numpy

def settings():
    variables = ConfigVariableManager.get_global_ptr().get_variables()
    return {v.name: v.get_declaration(0).get_string_value() for v in variables if v.is_used()}

def threads():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}

before, pools = settings(), threads()
import oe
assert "numba" not in sys.modules
simulation = oe.Simulation()
pet = simulation.spawn(oe.starter("strider"))
pet.attach_to(NodePath("scene"))
pet.controls.forward = 1
simulation.update(1)
states = TransformState.get_num_states()
simulation.update(5)
assert TransformState.get_num_states() < states + 2000, "the transform cache grows"
assert pet.position.y > 4
assert before.items() <= settings().items() and pools.items() <= threads().items()
assert not ConfigPageManager.get_global_ptr().get_num_explicit_pages()
assert not GraphicsEngine.get_global_ptr().get_num_windows() and "direct.showbase.ShowBase" not in sys.modules
"""


@pytest.fixture
def simulation():
    return oe.Simulation(host_world())


def census(physics):
    return physics.get_num_rigid_bodies(), physics.get_num_constraints()


def test_using_oe_changes_no_configuration_and_opens_no_window():
    subprocess.run([sys.executable, "-c", UNTOUCHED], check=True)


@pytest.mark.parametrize(
    ("name", "floor", "rate"), [("raptor", "box", 30), ("human", "mesh", 60), ("beetle", "plane", 144)]
)
def test_a_creature_walks_in_a_hosts_world_as_fast_as_in_its_own(name, floor, rate):
    blueprint = oe.starter(name)
    own = trials.straight_run(blueprint, "land", 0, 10).speed
    assert hosts.level_speed(blueprint, host_world(floor), rate) == pytest.approx(own, rel=0.15)


@pytest.mark.parametrize("name", ["strider", "elephant"])
def test_it_climbs_a_hosts_ramp_even_with_a_trunk_that_hangs_to_the_ground(name):
    assert hosts.climbs_ramp(oe.starter(name), host_world())


@pytest.mark.parametrize("name", ["human", "strider"])
def test_it_climbs_a_hosts_stairs_wherever_its_stride_meets_them(name):
    climbed = [hosts.climbs_stairs(oe.starter(name), host_world(), distance=1 + k / 20) for k in range(5)]
    assert sum(climbed) >= 4


def test_it_walks_under_a_roof_and_through_a_ghost_far_from_the_origin(strider):
    physics, ghost = host_world(None), BulletGhostNode("trigger")
    add_box(physics, (60, 60, 1), (300, -200, 1199.5))
    add_box(physics, (10, 4, 0.3), (300, -195, 1202.4))
    ghost.add_shape(BulletSphereShape(0.6))
    ghost.set_transform(TransformState.make_pos((300, -197, 1200)))
    physics.attach(ghost)
    simulation = oe.Simulation(physics)
    gained, fell = walk(simulation, simulation.spawn(strider, (300, -200, 1200)), 11)
    assert (gained.y > 8, abs(gained.z) < 0.15, fell) == (True, True, False)


def test_it_is_spawned_with_its_feet_at_the_place_and_facing_the_heading(simulation, strider):
    pet = simulation.spawn(strider, pos=(3, -2, 0), heading=math.pi / 2)
    dropped = simulation.spawn(strider, pos=(10, 0, 0.5))
    assert (*pet.position.xy, pet.heading) == pytest.approx((3, -2, math.pi / 2), abs=0.01)
    assert dropped.position.z - pet.position.z == pytest.approx(0.5, abs=0.01)
    pet.controls.forward = 1
    simulation.update(4)
    assert pet.position.x < 1 and pet.velocity.x < -0.5
    assert dropped.position.z == pytest.approx(pet.position.z, abs=0.15)


def test_a_standing_creature_presses_on_the_floor_with_its_weight(simulation, strider):
    pet = simulation.spawn(strider)
    simulation.update(3)
    assert sum(body.mass for body in pet.bodies) == pytest.approx(pet.mass)
    assert {contact.other.name for contact in pet.contacts} == {"floor"}
    assert all(contact.body in pet.bodies and abs(contact.position.z) < 0.02 for contact in pet.contacts)
    assert sum(contact.force * contact.normal.z for contact in pet.contacts) == pytest.approx(9.81 * pet.mass, rel=0.1)


def test_it_pushes_a_crate(simulation, strider):
    crate = add_box(simulation.physics, (0.8,) * 3, (0, 3, 0.4), mass=3)
    walk(simulation, simulation.spawn(strider), 6)
    assert (crate.get_transform().get_pos() - (0, 3, 0.4)).length() > 0.5
    assert crate.get_into_collide_mask().is_all_on()


def test_two_creatures_meet_and_neither_touches_itself(simulation, strider):
    one, other = simulation.spawn(strider), simulation.spawn(strider, (0, 5, 0), math.pi)
    one.controls.forward = other.controls.forward = 1
    touched = {contact.other for _ in play(simulation, 4) for contact in one.contacts}
    assert touched & set(other.bodies)
    assert not touched & set(one.bodies)


@pytest.mark.long
def test_fifty_creatures_walk_in_one_world(simulation, strider):
    herd = [simulation.spawn(strider, (3 * (k % 10), 5 * (k // 10), 0)) for k in range(50)]
    for pet in herd:
        pet.controls.forward = 1
    simulation.update(1.5)
    assert all(pet.position.y - 5 * (k // 10) > 0.5 and not pet.fallen for k, pet in enumerate(herd))


def test_it_swims_in_the_hosts_water_and_flies_in_its_air():
    simulation = oe.Simulation(host_world("plane"))
    simulation.water_level = 10
    fish, bird = simulation.spawn(oe.starter("fish"), (0, 0, 5)), simulation.spawn(oe.starter("bird"), (9, 0, 2000))
    fish.controls.forward = bird.controls.forward = 1
    simulation.update(3)
    assert fish.position.y > 0.5 and 4 < fish.position.z < 6
    assert bird.position.y > 10 and bird.position.z > 1995
    simulation.water_level, simulation.air_density = None, 0
    simulation.update(1.5)
    assert fish.position.z < 0.5 and bird.velocity.z < -10


@pytest.mark.parametrize("rate", [7, 144, 300, 1000])
def test_update_keeps_its_remainder_and_the_frame_rate_changes_nothing(strider, rate):
    places = []
    for frames in (1, rate):
        pet = (simulation := oe.Simulation()).spawn(strider)
        pet.controls.forward = 1
        for _ in range(frames):
            simulation.update(1 / frames)
        assert simulation.time == pytest.approx(1)
        places.append(tuple(pet.position))
    assert places[0] == places[1]


def test_a_host_that_steps_bullet_itself_gets_the_same_walk(strider):
    ours, theirs = oe.Simulation(host_world()), oe.Simulation(host_world())
    pets = [simulation.spawn(strider) for simulation in (ours, theirs)]
    pets[0].controls.forward = pets[1].controls.forward = 1
    ours.update(2)
    while theirs.time < ours.time:
        theirs.pre_step()
        theirs.physics.do_physics(theirs.timestep, 0)
        theirs.post_step()
    assert tuple(pets[0].position) == tuple(pets[1].position)
    assert pets[1].position.y > 1


@pytest.mark.parametrize("arguments", [(1 / 120,), (1 / 60, 0), (1 / 30, 4, 1 / 120)])
def test_a_host_that_takes_other_steps_is_told(simulation, strider, arguments):
    simulation.spawn(strider)
    with pytest.raises(oe.InputError, match="must take one step of `timestep`"):
        for _ in range(30):
            simulation.pre_step()
            simulation.physics.do_physics(*arguments)
            simulation.post_step()


def test_despawning_leaves_nothing_and_the_others_walk_on(simulation, strider):
    empty, scene = census(simulation.physics), NodePath("scene")
    small, kept = simulation.spawn(oe.starter("beetle"), (5, 0, 0)), simulation.spawn(strider)
    small.attach_to(scene)
    scene.attach_new_node(small.bodies[0])
    simulation.update(1)  # Standing feet now have anchors.
    short_step, kept.controls.forward = simulation.timestep, 1
    simulation.despawn(small)
    assert (simulation.creatures, scene.get_num_children(), simulation.time) == ([kept], 0, pytest.approx(1))
    assert simulation.timestep > short_step
    simulation.update(3)
    assert kept.position.y > 2
    simulation.despawn(kept)
    simulation.update(1)
    assert census(simulation.physics) == empty


def test_a_node_follows_its_creature_smoothly(simulation, strider):
    pet = simulation.spawn(strider)
    node, pet.controls.forward = pet.attach_to(scene := NodePath("scene")), 1
    simulation.update(3)
    ys = [node.get_y() for _ in play(simulation, 0.3, rate=300, jitter=0)]
    assert np.diff(ys).min() > 0
    low, high = node.get_tight_bounds(scene)
    assert all(low[k] < pet.position[k] < high[k] for k in range(3))
    assert (pet.smooth_position - pet.position).length() < 0.05


@pytest.mark.parametrize(("name", "z"), [("strider", 0), ("bird", 50)])
def test_a_pickled_state_goes_on_as_the_creature_did_even_in_another_simulation(name, z):
    simulation, elsewhere = oe.Simulation(), oe.Simulation()
    pet = simulation.spawn(oe.starter(name), (0, 0, z))
    pet.controls.forward, pet.controls.turn = 1, 0.3
    simulation.update(241 / 120)
    state, start = pickle.loads(pickle.dumps(copy.deepcopy(pet.get_state()))), pet.position
    simulation.update(1)
    end, pet.controls.forward = pet.position, -1
    elsewhere.spawn(oe.starter("raptor"), (20, 0, 0))
    for where, twin in ((simulation, pet), (elsewhere, elsewhere.spawn(oe.starter(name), (-9, 0, 0)))):
        twin.set_state(state)
        assert (twin.position, twin.controls.forward) == (start, 1)
        where.update(1)
        assert (twin.position - end).length() < 0.05 * (end - start).length()


def test_with_no_controller_each_motor_follows_the_host(simulation, strider):
    simulation.physics.set_gravity(0, 0, 0)
    pet = simulation.spawn(strider, (0, 0, 5), controller=None)
    before, knee = pet.joint_angles, next(k for k, name in enumerate(pet.joint_names) if "knee" in name)
    way = 1 if before[knee] < pet.joint_limits[knee].mean() else -1
    pet.controls.forward, pet.motor_velocities[knee] = 1, way
    simulation.update(0.3)
    assert pet.joint_angles - before == pytest.approx(0.3 * way * np.eye(len(before))[knee], abs=0.03)
    assert pet.joint_velocities[knee] == pytest.approx(way, abs=0.1)
    assert len(set(pet.joint_names)) == len(before)


def test_a_creature_with_no_controller_falls_while_its_neighbour_stands(simulation, strider):
    loose, steady = simulation.spawn(strider, controller=None), simulation.spawn(strider, (5, 0, 0))
    loose.motor_velocities = np.full(len(loose.joint_names), 5)
    simulation.update(3)
    assert (loose.fallen, steady.fallen) == (True, False)


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda s, pet: setattr(s, "timestep", 1 / 60), "too long for Strider, which needs 1/120"),
        (lambda s, pet: oe.Simulation(timestep=1 / 120).spawn(oe.starter("beetle")), "too long for Beetle"),
        (lambda s, pet: s.spawn(oe.starter("tree")), "rooted"),
        (lambda s, pet: s.spawn("strider"), "takes a Blueprint"),
        (lambda s, pet: s.spawn(oe.starter("strider"), (1, 2)), "pos must be 3 finite numbers"),
        (lambda s, pet: s.spawn(oe.starter("strider"), controller="walk"), "controller must be"),
        (lambda s, pet: oe.starter("strdier"), "The starters are"),
        (lambda s, pet: oe.Simulation(NodePath("render")), "must be a BulletWorld"),
        (lambda s, pet: (s.physics.set_gravity(0, -9.8, 0), s.update(1)), "points down"),
        (lambda s, pet: s.update(-1), "dt must be"),
        (lambda s, pet: s.update(math.nan), "dt must be"),
        (lambda s, pet: s.post_step(), "must follow pre_step"),
        (lambda s, pet: (s.pre_step(), s.despawn(pet)), "between pre_step and post_step"),
        (lambda s, pet: (s.despawn(pet), pet.position), "despawned"),
        (lambda s, pet: (s.despawn(pet), setattr(pet.controls, "turn", 1)), "despawned"),
        (lambda s, pet: (s.despawn(pet), s.despawn(pet)), "already been despawned"),
        (lambda s, pet: oe.Simulation().despawn(pet), "not in this simulation"),
        (lambda s, pet: setattr(pet, "motor_velocities", [1, 2]), "must have shape"),
        (lambda s, pet: (pet.motor_velocities.fill(math.nan), s.update(1)), "NaN"),
        (lambda s, pet: setattr(s.spawn(oe.starter("raptor")), "motor_velocities", 0), "controller=None"),
        (lambda s, pet: setattr(pet.controls, "forward", "fast"), "must be a number"),
        (lambda s, pet: pet.set_state(s.spawn(oe.starter("raptor")).get_state()), "another body"),
        (lambda s, pet: pet.attach_to(None), "NodePath"),
        (lambda s, pet: setattr(s, "air_density", -1), "0 kg/m3 or more"),
    ],
)
def test_misuse_gets_a_plain_error(simulation, strider, misuse, words):
    pet = simulation.spawn(strider, controller=None)
    with pytest.raises(oe.InputError, match=words):
        misuse(simulation, pet)


def test_a_misspelt_control_is_named(simulation, strider):
    with pytest.raises(AttributeError, match="nearest is 'forward'"):
        simulation.spawn(strider).controls.foward = 1


@pytest.mark.parametrize("owner", [oe, oe.Simulation, oe.Creature, Controls])
def test_every_public_name_has_a_docstring(owner):
    names = oe.__all__ if owner is oe else [name for name in dir(owner) if not name.startswith("_")]
    assert [name for name in names if not inspect.getdoc(getattr(owner, name))] == []
