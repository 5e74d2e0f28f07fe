import math

import numpy as np
import pytest

from game.crater.courses import crater_trial
from oe.blueprint import edits
from oe.blueprint.parts import Joint
from oe.blueprint.ranges import Ranges
from oe.body.components import AXES, BODIES, BONES, LEGS, LINKS
from oe.control.components import HABITS
from oe.physics.self_collision import SelfCollision
from oe.search.generators.plans import PLANS, random_creature
from oe.sim.simulation import rigged
from scenarios.bodies import drop, of_kind, on_flat
from scenarios.trials import SPACE, two_waypoints

MOST_NET_SPIN = 0.1  # rad/s


def floating(blueprint, **placement):
    return on_flat(blueprint, SPACE, needs=False, z=50, **placement)


def tips(simulation):
    legs = simulation.world[LEGS]
    links = simulation.world[LINKS][legs["tip_link"]]
    return np.einsum("ni,nij->nj", legs["tip"] - links["centre"], links["pose"][:, :3, :3]) + links["pose"][:, 3, :3]


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("stops", [(-0.2, 0.6), (-1.3, 1.5)])
def test_a_joints_range_binds_in_bullet_on_both_sides_of_the_body(axis, stops, monkeypatch):
    monkeypatch.setattr(SelfCollision, "update", lambda self: None)  # Or the two bones would meet short of their stops.
    blueprint, bone = drop(edits.set_ranges(edits.new_creature(), 1, Ranges()), "bone")
    ranges = Ranges().with_stop(axis, 0, stops[0]).with_stop(axis, 1, stops[1])
    simulation = floating(edits.set_ranges(blueprint, blueprint.part(bone).parent, ranges))
    world = simulation.world
    simulation.movers.build["leg_count"] = simulation.movers.build["oar_count"] = 0
    bones = world[BONES][world[BONES]["part"] == bone]
    for end, push in enumerate((-9, 9)):
        # The controller is told that there are no stops, so only Bullet can hold the joint.
        handed = np.where((bones["side"] < 0) & (axis != 2), -1, 1)
        world[HABITS]["low"], world[HABITS]["high"], world[HABITS]["rest"] = -99, 99, push * handed
        world[AXES]["low"], world[AXES]["high"] = -1, 1
        simulation.advance(1.5)
        for row, sign in zip(bones, handed, strict=True):
            poses = world[LINKS]["pose"][:, :3, :3]
            turn = row["frame"].T @ poses[0] @ poses[row["link"]].T @ row["frame"]
            a, b = (axis + 1) % 3, (axis + 2) % 3
            assert sign * math.atan2(turn[b, a], turn[a, a]) == pytest.approx(stops[end], abs=0.1)
            assert turn[axis, axis] > 0.99


def strive(simulation, seconds):
    controls = simulation.creatures[0].controls
    controls.forward = controls.effort = controls.turn = 1
    simulation.advance(seconds)


def net_spin(simulation):
    """The rate in rad/s at which the body would turn, were it rigid, with the angular momentum that it has."""
    (rig,) = simulation.rigs
    masses, inertias, poses, speeds = rig.links["mass"], rig.links["inertia"], rig.poses(), rig.speeds()
    arms, turns = poses[:, 3, :3] - np.average(poses[:, 3, :3], 0, masses), poses[:, :3, :3]
    own = np.einsum("nki,nk,nkj->nij", turns, inertias, turns)
    momentum = np.einsum("nij,nj->i", own, speeds[:, 1]) + masses @ np.cross(arms, speeds[:, 0])
    inertia = own.sum(0) + np.eye(3) * (masses @ (arms**2).sum(1)) - arms.T * masses @ arms
    return np.linalg.norm(np.linalg.solve(inertia, momentum))


def test_nothing_but_the_ground_can_move_or_turn_a_body(strider):
    simulation = floating(strider)
    mover = simulation.movers.of(0)
    start = mover.now["centre"].copy()
    strive(simulation, 4)
    assert mover.energy["work"] > 100
    assert mover.now["centre"] == pytest.approx(start, abs=2e-3)
    assert net_spin(simulation) < MOST_NET_SPIN


def test_that_check_would_catch_a_small_steering_torque(strider):
    simulation = floating(strider)
    (rig,) = simulation.rigs
    torque = 0.01 * rig.mover.build["mass"] * 9.81 * rig.mover.build["hip_height"]
    simulation.add_system("apply", lambda: rig.twist_trunk(np.array((0, 0, torque * rig.step))))
    strive(simulation, 4)
    assert net_spin(simulation) > 2 * MOST_NET_SPIN


def test_the_spin_that_beating_wings_gain_in_vacuum_is_an_error_of_the_step(catalogue):
    coarse, fine = (floating(catalogue.creature("bird"), refinement=refinement) for refinement in (1, 8))
    for simulation in (coarse, fine):
        strive(simulation, 2)
    assert net_spin(fine) < 0.3 * net_spin(coarse)


def test_the_harness_levels_a_body_without_moving_it_and_is_off_by_default(walker):
    leans = []
    for assist in (False, True):
        simulation = floating(walker, roll=0.7)
        simulation.movers.build["leg_count"] = simulation.movers.build["oar_count"] = 0  # It just holds its pose.
        simulation.movers.build["winged"] = True  # And its lean is still its trunk's.
        start = simulation.movers.now["centre"].copy()
        if assist:
            simulation.harness.switch(True)
        simulation.advance(3)
        assert simulation.harness.used == assist
        assert simulation.movers.now["centre"] == pytest.approx(start, abs=2e-3)
        leans.append(math.acos(min(simulation.movers.now["up"][0, 2], 1)))
    assert leans == pytest.approx([0.7, 0], abs=0.1)


def test_feet_plant_and_lift(strider):
    simulation = on_flat(strider)
    simulation.movers.controls["forward"] = 1
    simulation.advance(3)
    track = []
    for _ in range(180):
        simulation.advance(1 / 60)
        track.append(tips(simulation))
    heights = np.array(track)[1:, :, 2] - simulation.world[LEGS]["sole"]
    speeds = np.linalg.norm(np.diff(track, axis=0)[..., :2], axis=2) * 60
    planted, pace = heights < 0.01, np.linalg.norm(simulation.movers.now["velocity"][0])
    assert (planted.mean(0) > 0.35).all()
    assert (heights.max(0) > 0.07).all()
    assert np.median(speeds[planted]) < 0.15 * pace


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_each_control_does_what_it_says_and_with_none_it_stands_still(catalogue, name):
    def after(**controls):
        simulation = on_flat(catalogue.creature(name))
        mover = simulation.movers.of(0)
        for control, value in controls.items():
            mover.controls[control] = value
        simulation.advance(4)
        outcome = (*mover.now["centre"][:2], mover.now["heading"])
        mover.controls["forward"] = mover.controls["turn"] = mover.controls["sideways"] = 0
        simulation.advance(6)
        assert not mover.status["falls"]
        assert not mover.status["stepping"]
        return outcome

    assert after() == pytest.approx((0, 0, 0), abs=0.15)
    assert 2 < after(forward=1)[1] < 0.75 * after(forward=1, effort=1)[1]
    assert after(forward=-1)[1] < -1
    assert after(sideways=1)[0] > 0.8
    assert after(turn=0.5)[2] > 0.8


def test_the_human_walks_straight_and_upright_on_flat_feet(catalogue):
    simulation = on_flat(catalogue.creature("human"))
    mover, legs = simulation.movers.of(0), simulation.world[LEGS]
    mover.controls["forward"], soles = 1, []
    for _ in range(240):
        simulation.advance(1 / 30)
        planted = tips(simulation)[:, 2] - legs["sole"] < 0.01
        soles += simulation.world[LINKS]["pose"][legs["foot_link"], 2, 2][planted].tolist()
        assert mover.now["up"][2] > 0.97
    assert np.percentile(soles, 10) > 0.99
    assert abs(mover.now["centre"][0]) < 0.2 * mover.now["centre"][1] > 1


def test_strider_sprints_at_a_froude_number_of_at_least_0_4(strider):
    world = rigged(strider)
    (result,) = crater_trial([world], seed=0, effort=1).run(30)
    assert not result.fell
    assert result.speed_m_s**2 / (9.81 * world[BODIES]["hip_height"][0]) >= 0.4


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.long
def test_random_bodies_hold_the_course(plan):
    worlds = [rigged(random_creature(seed, plan)) for seed in range(500, 504)]
    held = [two_waypoints(w, k, start="water" if plan == "swimmer" else None).held_course for k, w in enumerate(worlds)]
    assert sum(held) >= 3


def test_a_creature_with_fused_legs_goes_nowhere(walker):
    for joint in of_kind(walker, Joint):
        walker = edits.set_ranges(walker, joint.id, joint.ranges.as_class("fused"))
    simulation = on_flat(walker)
    simulation.movers.controls["forward"] = 1
    simulation.advance(4)
    assert abs(simulation.movers.now["centre"][0, 1]) < 0.1


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_a_fallen_creature_gets_up_and_the_fall_is_counted(catalogue, name):
    simulation = on_flat(catalogue.creature(name), roll=math.pi / 2)
    simulation.advance(20)
    mover = simulation.movers.of(0)
    assert mover.status["falls"] >= 1
    assert not mover.status["fallen"]
    assert mover.now["centre"][2] > 0.85 * mover.build["stand_height"]


def test_a_run_is_the_same_however_it_is_cut_into_frames(strider):
    runs = []
    for frames in (4, 240):
        simulation = on_flat(strider)
        simulation.movers.controls["forward"] = 1
        for _ in range(frames):
            simulation.advance(2 / frames)
        runs.append(simulation.world[LINKS]["pose"])
    assert (runs[0] == runs[1]).all()


def test_many_creatures_share_one_world_and_each_follows_its_own_course(catalogue):
    trial = crater_trial([rigged(catalogue.creature(name)) for name in ("raptor", "strider", "raptor")], seed=3)
    assert all(result.progress_m > 5 and not result.fell for result in trial.run(12))
