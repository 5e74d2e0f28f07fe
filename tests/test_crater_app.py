"""The crater's panel, map and HUD, worked by mouse and keys in the real application."""

import numpy as np
import pytest

from game.crater.setup import WATER_LEVELS, Setup
from oe.control.components import FLYING, SWIMMING
from scenarios import trials


def middle_colour(player):
    return np.asarray(player.screenshot())[130:260, 420:860].mean((0, 1))


@pytest.mark.long
def test_the_panel_changes_the_crater_live_undoes_and_is_remembered(start_app, strider):
    player = start_app(strider)
    drive = player.test_drive()
    daylight = middle_colour(player)
    player.click("Crater")
    player.click("air titan")
    assert drive.simulation.medium["air_density"][0] == 5.3
    assert middle_colour(player)[2] < 0.8 * daylight[2]
    player.click("air earth")
    player.click("water_level shallow")
    player.wait(3, seconds=0.2)
    shallow = middle_colour(player)
    assert drive.mover.now["wet"] > 0.99
    assert shallow[0] < 0.6 * daylight[0]
    player.click("water_level deep")
    assert middle_colour(player).sum() < 0.7 * shallow.sum()
    player.press("control", "z")
    assert drive.simulation.conditions.water_level == WATER_LEVELS["shallow"]

    player.enter("gravity", "400")
    assert "0 m/s² to 30 m/s²" in player.app.ui.notice
    assert drive.simulation.conditions.gravity == 9.81
    player.enter("gravity", "0,5 g")
    player.click("co2 slider")
    chosen = drive.simulation.conditions
    assert chosen.gravity == pytest.approx(4.905)
    assert chosen.air.density > 1.3
    player.press("tab")
    assert start_app(strider).app.router.crater_setup.setup == Setup(conditions=chosen)


def test_a_damaged_set_up_is_named_and_the_usual_crater_is_used(start_app, home):
    home.mkdir()
    (home / "crater.json").write_text('{"format": "oe-crater", "version": 1, "conditions": {"gravty": 3}}')
    app = start_app(size=(320, 180)).app
    assert app.router.crater_setup.setup == Setup()
    assert "crater.json" in app.ui.notice
    assert "'gravity'" in app.ui.notice


@pytest.mark.long
def test_the_map_jumps_to_places_and_a_bird_takes_off_by_key(start_app, catalogue):
    player = start_app(catalogue.creature("bird"))
    drive = player.test_drive()
    player.hold("space")
    player.wait(5, seconds=0.2)
    assert drive.mover.status["mode"] == FLYING
    assert drive.mover.now["height"] > 0.5
    player.release("space")
    player.click("Go to")
    player.click("Reef")
    assert drive.mover.status["mode"] == SWIMMING
    box = player.app.ui.controls["map"]
    player.click(np.array(box.middle) - (0, 257 / 480 * box.height / 2))
    assert drive.mover.now["centre"][:2] == pytest.approx((0, 257), abs=1)
    player.click("Limp")
    assert drive.mover.controls["limp"]


@pytest.mark.long
def test_the_hud_says_in_numbers_why_it_cannot_fly_and_a_blow_up_resets(start_app):
    player = start_app(trials.heavy_flyer(), size=(640, 360))
    drive = player.test_drive()
    assert drive.hud.warnings == ["It cannot fly. Its wing loading is 70 kg/m², and this air allows about 25."]
    start = drive.mover.now["centre"].copy()
    drive.simulation.rigs[0].bodies[0].set_linear_velocity((1e30, 0, 0))
    player.wait(2)
    assert "blew up" in player.app.ui.notice
    assert drive.mover.now["centre"] == pytest.approx(start, abs=0.2)


@pytest.mark.long
def test_another_seed_raises_another_crater(start_app, walker):
    player = start_app(walker)
    before = player.test_drive().simulation.land
    player.press("g")
    player.enter("seed", "3")
    assert np.abs(player.arrive().simulation.land.ground.heights - before.ground.heights).max() > 10
