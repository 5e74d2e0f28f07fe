"""Actuators, pose cycles, sensors and the lab's runs, in real Bullet."""

import math

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import movement_edits, placing
from oe.blueprint.formats import creature_file
from oe.blueprint.movement import JointAxis, Prop
from oe.blueprint.parts import Sensor
from oe.body.components import AXES, LEGS, LINKS, SENSORS
from oe.control.components import ACTUATORS, NODES
from oe.control.cycles import key_angle
from oe.control.wiring import joint_axes, usual_spring
from oe.core.errors import InputError
from oe.sim.simulation import rigged
from oe.tasks.baking import bake
from oe.tasks.experiment import Experiment
from scenarios.bodies import CATALOGUE
from scenarios.machines import STEP, inchworm, pd_error, pendulum, swing

WINDUP = CATALOGUE.creature("windup")


def ran(blueprint, seconds, pace="walk"):
    run = Experiment(blueprint)
    run.pace = pace
    run.advance(seconds)
    return run


def with_sensor(blueprint, parent, **values):
    blueprint, number = placing.graft(blueprint, [Sensor(id=1, **values)], parent)
    return blueprint, f"sensor {number}.0"


def reading(run, row=0):
    return run.world[NODES]["value"][run.world[SENSORS]["node"][row]]


@pytest.mark.parametrize(("spring", "damper", "load"), [(30, 3, 1), (100, 10, 3), (300, 30, 3), (1000, 100, 12)])
def test_a_loaded_pendulum_follows_the_pd_law(spring, damper, load):
    assert pd_error(float(spring), float(damper), float(load)) < 0.05


@pytest.mark.parametrize(("spring", "damper"), [(1e15, 0), (1e15, 1e14), (1e-15, 0), (1e-15, 1e15)])
def test_extreme_constants_stay_stable(spring, damper):
    angles = swing(pendulum(spring, float(damper)))
    assert np.abs(angles).max() < 1.7
    if spring > 1:
        assert angles[-60:] == pytest.approx(STEP, abs=0.06)


def test_torque_stays_within_the_muscles_limit():
    weak = edits.set_values(edits.set_values(pendulum(1e5, 1e4, 12.0), 3, motor=0.001), 5, motor=0.001)
    run = ran(edits.set_values(weak, 1, motor=0.001), 4)
    torques = [abs(sample.actuators[1][2]) for sample in run.record]
    assert 0.5 < max(torques) / run.body[AXES]["strength"][0] < 1.6  # Muscle resists more strongly than it pulls.
    assert run.record[-1].actuators[1][1] < 0


def test_the_target_is_the_latest_key_wrapping_round_and_a_smooth_one_never_overshoots():
    keys = np.array([(0.2, 1.0), (0.5, -1.0), (0.6, -0.9)])
    assert [key_angle(keys, 3, 1.0, False, t) for t in (0.1, 0.2, 0.49, 0.55, 0.9, 1.3)] == [-0.9, 1, 1, -1, -0.9, 1]
    smooth = np.array([key_angle(keys, 3, 1.0, True, t) for t in np.linspace(0, 1, 201)])
    assert (smooth.min(), smooth.max(), smooth[40]) == pytest.approx((-1, 1, 1))
    assert np.abs(np.diff(smooth)).max() < 0.06


def test_noise_moves_a_joint_by_no_more_than_its_amount():
    angles = swing(pendulum(1000.0, 50.0, keys=(), noise=0.3, noise_rate=1.0))
    assert 0.2 < np.ptp(angles) < 0.65


def test_windup_travels_five_lengths_in_twenty_seconds_and_never_leaves_its_plane():
    run, strayed = Experiment(WINDUP), 0.0
    for _ in range(40):
        run.advance(0.5)
        poses = run.world[LINKS]["pose"]
        strayed = max(strayed, np.abs(poses[:, 3, 0] - run.body[LINKS]["centre"][:, 0]).max(), 1 - poses[:, 0, 0].min())
    assert run.mover.now["centre"][1] > 5 * run.mover.build["length"]
    assert strayed < 1e-4
    assert (
        ran(
            movement_edits.set_movement(WINDUP, actuators=tuple(a.changed(keys=()) for a in WINDUP.movement.actuators)),
            5,
        ).travelled
        < 0.1
    )


def test_the_plane_holds_against_a_ball_that_strikes_from_the_side():
    ball = Prop(form="ball", x=0.15, height=0.5)
    hit = movement_edits.add_prop(WINDUP, ball)
    run = ran(hit, 2, "stand")
    assert run.balls.poses()[0][3, 0] > 0.4
    assert abs(run.mover.now["centre"][0]) < 1e-4


def test_a_resized_windup_keeps_its_gait():
    lengths = [ran(edits.scale(WINDUP, k), 8 * math.sqrt(k)).travelled / k for k in (1, 0.25)]
    assert lengths[1] == pytest.approx(lengths[0], rel=0.35)


def test_a_keyed_joint_and_automatic_legs_work_together(strider):
    world = rigged(strider)
    neck = int(np.flatnonzero(~np.isin(np.arange(len(world[AXES])), world[LEGS]["axes"]))[0])
    keyed, number = movement_edits.add_actuator(strider, joint_axes(world)[neck], 3 * usual_spring(world, neck))
    run = ran(movement_edits.set_keys(keyed, number, "keys", [(0, 0.2), (0.5, -0.2)]), 5)
    wanted, actual, _ = np.array([sample.actuators[number] for sample in run.record]).T
    assert np.corrcoef(wanted, actual)[0, 1] > 0.6
    assert run.travelled > 2


@pytest.mark.long
@pytest.mark.parametrize(("name", "element"), [("strider", "land"), ("beetle", "land"), ("fish", "water")])
def test_a_baked_gait_still_gets_along(name, element):
    free = movement_edits.set_lab(CATALOGUE.creature(name), element=element)
    baked = bake(free, element)
    assert creature_file.from_text(creature_file.to_text(baked)) == baked
    run = ran(baked, 8)
    assert run.travelled > 0.5 * ran(free, 8).travelled
    assert not run.mover.status["falls"]


def test_flight_is_not_baked():
    with pytest.raises(InputError, match="flight cannot be baked"):
        bake(CATALOGUE.creature("bird"), "air")


def test_a_touch_switches_keys_and_an_angle_shifts_a_target():
    for height, angle in ((-1.0, 0.9), (1.0, 0.0)):
        body, touch = with_sensor(pendulum(1000.0, 100.0, keys=()), 1, at=1.0, offset_x=1.0, offset_z=height, reach=0.4)
        body = movement_edits.set_actuator(body, 1, sensor=touch, effect="switch", switched=((0.0, 0.9),))
        assert swing(body, 1.5)[-1] == pytest.approx(angle, abs=0.05)
    body, sensor = with_sensor(pendulum(1000.0, 100.0, keys=((0.0, 0.6),)), 3, sense="angle")
    shifted = movement_edits.set_actuator(body, 1, sensor=sensor, shift=-math.pi / 2)
    assert swing(shifted, 1.5)[-1] == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize("prop", [Prop(form="wall", y=2.5, height=3.0), Prop(form="ball", y=2.5, height=1.0)])
def test_a_range_sensor_reads_how_near_a_wall_or_a_ball_is(prop):
    body, _ = with_sensor(pendulum(), 1, sense="range", at=1.0, offset_x=0.0, offset_z=0.0, reach=4.0)
    body = edits.delete(body, 2)
    assert reading(ran(body, 0.5, "stand")) == 0
    assert reading(ran(movement_edits.add_prop(body, prop), 4, "stand")) == pytest.approx(0.75, abs=0.05)


def test_an_eye_sees_the_target_only_in_its_field():
    run = ran(inchworm(eyes=True), 0.2, "chase")
    assert reading(run, 0) > 0.8
    assert reading(run, 1) == 0


def test_a_wire_carries_its_weight_after_its_delay():
    body, sensor = with_sensor(pendulum(1000.0, 100.0), 3, sense="angle")
    run, seen = ran(movement_edits.set_wire(body, sensor, "hidden 1", weight=-2.0, delay=1.0), 3.8, "stand"), []
    for _ in range(2):
        seen.append(run.world[NODES]["value"][2])
        run.advance(1)
    assert seen == pytest.approx([0, math.tanh(-2 * reading(run))], abs=0.05)


def test_gravity_mass_and_constants_change_while_it_runs():
    blueprint = pendulum(keys=())
    run = ran(blueprint, 2)
    sag = run.world[AXES]["angle"][0]
    for edit, factor in (
        (lambda b: movement_edits.set_lab(b, gravity=4.905), 0.55),
        (lambda b: movement_edits.set_actuator(b, 1, spring=200.0), 0.55),
        (lambda b: movement_edits.set_load(b, 5, 0, 3.0), 1.4),
    ):
        changed = Experiment(edit(blueprint), after=run)
        assert (changed.time, changed.world[AXES]["angle"][0]) == pytest.approx((run.time, sag), abs=1e-3)
        changed.advance(2)
        assert changed.world[AXES]["angle"][0] / sag == pytest.approx(factor, abs=0.15)


def test_a_walker_climbs_a_ramp_and_a_wall_stops_windup(strider):
    run, highest = (
        Experiment(movement_edits.add_prop(strider, Prop(form="ramp", y=6, length=8, width=4, height=0.6))),
        0,
    )
    level = run.mover.now["centre"][2]
    for _ in range(10):
        run.advance(1)
        highest = max(highest, run.mover.now["centre"][2])
    assert highest > level + 0.4
    assert (
        ran(movement_edits.add_prop(WINDUP, Prop(form="wall", y=1.5, length=0.2, height=2)), 8).mover.now["centre"][1]
        < 1.4
    )


def test_deleting_a_part_takes_its_actuators_and_wires_and_a_lost_joint_does_nothing():
    body, sensor = with_sensor(pendulum(), 1)
    body = movement_edits.set_wire(movement_edits.set_actuator(body, 1, sensor=sensor), sensor, "actuator 1")
    blind = edits.delete(body, 6).movement
    assert (blind.wires, blind.actuators[0].sensor, edits.delete(body, 2).movement.actuators) == ((), "", ())
    lost, _ = movement_edits.add_actuator(body, JointAxis(part=99), 1.0)
    assert len(rigged(lost)[ACTUATORS]) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"cycle": 100.0', '"cycle": 1.0', "less than the cycle"), ('"spring": 100.0', '"sprung": 1', "'spring'")],
)
def test_a_bad_actuator_in_a_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        creature_file.from_text(creature_file.to_text(pendulum()).replace(old, new))
