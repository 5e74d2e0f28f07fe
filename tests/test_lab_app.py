"""The motion lab in the running app, by mouse and keys."""

import numpy as np
import pytest

from oe.blueprint.formats import creature_file
from oe.body.components import LEGS
from oe.editor.lab.scene import LabScene
from scenarios.bodies import CATALOGUE
from scenarios.machines import inchworm


def open_lab(player):
    player.click("Motion lab")
    player.wait_until(lambda: isinstance(player.app.scene, LabScene))
    player.wait(2)
    return player.app.scene


def keys(player, number):
    return player.bench.blueprint.movement.actuator(number).keys


@pytest.mark.long
def test_play_mode_runs_steps_slows_resets_and_takes_furniture(start_app):
    player = start_app(CATALOGUE.creature("windup"))
    model = open_lab(player).model
    player.click("Play")
    paused = model.run.time
    player.click("Step")
    assert model.run.time == pytest.approx(paused + model.run.tick)
    player.click("Slow")
    player.click("Play")
    before = model.run.time
    player.wait(5, seconds=0.2)
    assert model.run.time - before == pytest.approx(0.5, abs=0.02)
    player.click("Play")
    player.click("Reset")
    assert model.run.time == 0

    plain = np.asarray(player.screenshot(), int)[200:480, 330:950]
    player.click("plot 2")
    assert np.abs(np.asarray(player.screenshot(), int)[200:480, 330:950] - plain).max() > 25
    player.click("Lab tab")
    player.drag("Ramp", (900, 400))
    player.enter("gravity", "3")
    lab = model.run.blueprint.movement.lab
    assert ([prop.form for prop in lab.props], model.run.simulation.conditions.gravity) == (["ramp"], 3)
    player.click("Undo")
    player.click("Undo")
    assert player.bench.blueprint == CATALOGUE.creature("windup")
    player.click("Editor")
    assert player.app.scene is player.editor


@pytest.mark.long
def test_keys_are_dragged_copied_flipped_and_shifted_and_wires_are_laid(start_app):
    player = start_app(CATALOGUE.creature("windup"))
    open_lab(player)
    player.click("keys 1 name")
    before = keys(player, 1)
    player.drag("keys 1 key 1", player.control("keys 1 key 1") + (10, -8))
    assert (np.subtract(keys(player, 1)[1], before[1]) > 0).all()
    player.click("Copy keys")
    player.click("plot 2")
    player.click("Paste keys")
    assert keys(player, 2) == keys(player, 1)
    player.click("Flip keys")
    assert [-angle for _, angle in keys(player, 2)] == [angle for _, angle in keys(player, 1)]
    player.click("Later keys")
    assert {time for time, _ in keys(player, 2)}.isdisjoint(time for time, _ in keys(player, 1))
    player.click("Network tab")
    player.drag("node hidden 1", "node actuator 2")
    edited = player.bench.blueprint
    assert [(wire.source, wire.target) for wire in edited.movement.wires] == [("hidden 1", "actuator 2")]
    assert creature_file.from_text(creature_file.to_text(edited)) == edited


@pytest.mark.long
def test_posing_a_leg_sets_a_key_which_is_mirrored_and_a_gait_is_baked(start_app, strider):
    player = start_app(strider)
    scene = open_lab(player)
    model = scene.model
    player.click("Play")
    shin = model.camera.project(model.poses[model.run.world[LEGS]["tip_link"][0], 3, :3]) + scene.view[:2]
    player.drag(shin, shin + (40, -30))
    (actuator,) = model.movement.actuators
    assert abs(actuator.keys[0][1]) > 0.1
    player.click("Alternate keys")
    twin = model.movement.actuators[1]
    assert (twin.joint.copy, twin.keys[0][1]) == (1 - actuator.joint.copy, actuator.keys[0][1])
    player.click("Bake its gait")
    assert len(model.movement.actuators) > 11
    player.click("Undo")
    assert len(model.movement.actuators) == 2


@pytest.mark.long
def test_training_shows_a_ghost_while_the_lab_runs_on_and_can_be_stopped(start_app):
    player = start_app(inchworm())
    model, training_job = open_lab(player).model, player.app.router.training_job
    player.click("Train tab")
    player.click("controller")
    player.click("controller keys")
    player.enter("budget", "600")
    player.click("Train")
    player.wait_for_workers(lambda: training_job.training.leader)
    player.wait_until(lambda: model.ghost and model.ghost.time > 0.2)
    assert training_job.is_busy
    assert training_job.training.curve
    player.click("Stop")
    player.wait_for_workers(lambda: not training_job.is_busy)
    assert "improved" in training_job.result
    assert len(player.bench.blueprint.movement.actuators) == 2
    player.click("Undo")
    assert player.bench.blueprint == inchworm()


@pytest.mark.long
def test_a_block_creature_shows_in_every_layer_and_goes_to_the_crater(start_app):
    player = start_app(CATALOGUE.creature("windup"))
    for layer in ("Muscle", "Organs", "Skeleton", "Skin"):
        player.click(layer)
        red, green, _ = np.asarray(player.screenshot(), int)[150:600, 330:950].T
        assert (red > green + 25).mean() > (0.002 if layer == "Organs" else 0.01), layer  # There it is glass.
    mover = player.test_drive().simulation.movers.of(0)
    start = mover.now["centre"].copy()
    player.hold("w")
    player.wait(15, seconds=0.2)
    assert abs(mover.now["centre"][1] - start[1]) > 0.4
    assert mover.now["centre"][0] == pytest.approx(start[0], abs=1e-3)
