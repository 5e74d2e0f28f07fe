"""Driving on foot: the paces that keys and a stick give, and the camera and dust that show speed."""

import math
from itertools import pairwise

import numpy as np
import pytest

from game.app.preferences import SavedPreferences
from game.crater.courses import straight_trial
from game.scenes.cameras import FollowCamera
from game.scenes.driving import on_foot
from oe.sim import EASY_RUN, Keys, rigged, set_controls
from scenarios.bodies import on_flat


def test_a_stick_goes_from_a_creep_through_a_walk_to_an_easy_run_and_the_trigger_on_to_a_sprint():
    held = [Keys(forward=push) for push in np.linspace(0, 1, 11)] + [Keys(1, effort=k / 4) for k in range(1, 5)]
    paces = [(keys.forward, keys.effort) for keys in (on_foot(keys, False, 1.0) for keys in held)]
    assert (paces[0], paces[5], paces[10], paces[-1]) == ((0, 0), (1, 0), (1, EASY_RUN), (1, 1))
    assert all(0 < sum(later) - sum(earlier) < 0.21 for earlier, later in pairwise(paces))


def test_the_easy_run_slows_to_what_oxygen_can_keep_up(strider):
    simulation = on_flat(strider)
    simulation.vitals["circulation"] *= 0.3
    creature, energy, efforts = simulation.creatures[0], simulation.movers.of(0).energy, []
    energy["reserve"] = 0.7
    for _ in range(150):
        set_controls(creature.controls, on_foot(Keys(forward=1), False, float(energy["reserve"])))
        simulation.advance(0.1)
        efforts.append(creature.controls.effort)
    assert 0 < np.mean(efforts[-50:]) < 0.8 * EASY_RUN
    assert energy["throttle_limit"] == pytest.approx(1)


@pytest.mark.long
def test_forward_runs_and_raises_dust_and_the_walk_switch_walks(start_app, strider):
    player = start_app(strider, size=(640, 360))
    drive, dust = player.test_drive(), player.app.router.stage.scenery.dust
    creature = drive.simulation.creatures[0]
    player.click("Walk")
    player.hold("w")
    player.wait(10, seconds=0.25)
    assert (creature.controls.effort, creature.gait, drive.hud.doing(drive.simulation, 0)) == (0, "walk", "walking")
    thinnest = dust.puffs["opacity"].max(initial=0)
    player.press("z")
    player.wait(12, seconds=0.25)
    assert (creature.gait, drive.hud.doing(drive.simulation, 0)) in (("trot", "trotting"), ("gallop", "galloping"))
    assert dust.puffs["opacity"].max() > 1.3 * thinnest
    player.press("r")
    assert not len(dust.puffs)


def test_a_key_that_the_player_had_chosen_does_not_also_walk(start_app, walker):
    preferences = SavedPreferences()
    preferences.change(keys=(("Pause", "Z"),))
    preferences.save(pytest.fail)
    player = start_app(walker, size=(640, 360))
    drive = player.test_drive()
    player.press("z")
    assert (drive.paused, player.app.ui.keys.walking) == (True, False)


def test_the_camera_keeps_up_with_a_sprint_steadily_drops_back_and_leads_a_turn(strider):
    trial = straight_trial([rigged(strider)], 0, 1.0)
    mover, size, land = trial.mover, float(trial.mover.build["size"]), trial.simulation.land
    camera, heights = FollowCamera(size, mover), []
    resting = camera.clear_of(land, -80)
    for _ in trial.ticks(8):
        camera.follow(mover, mover.now["centre"], 1 / 30)
        heights.append((camera.clear_of(land, -80).eye[2], mover.now["centre"][2]))
    view, (eye, body) = camera.clear_of(land, -80), np.diff(heights[-45:], 2, axis=0).std(0)
    assert view.fov > 1.08 * resting.fov and view.distance > 1.05 * resting.distance
    assert np.abs(view.project(mover.now["centre"]) / view.size - 0.5).max() < 0.15
    assert eye < 0.15 * body
    trial.steered, mover.controls["turn"], aside = False, 1, camera.orbit.yaw - mover.now["heading"]
    for _ in trial.ticks(3):
        camera.follow(mover, mover.now["centre"], 1 / 30)
    assert math.remainder(camera.orbit.yaw - mover.now["heading"] - aside, math.tau) > -0.05
