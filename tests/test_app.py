"""The real application, offscreen, worked by injected mouse and key events."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from imgui_bundle import imgui

from game.platform.window import window_size
from game.scenes.loading import Loading
from oe.render.layers import Layer
from oe.render.quality import Quality
from scenarios.bodies import drop
from tests import first_creature


def test_a_player_builds_saves_reloads_and_drives_a_four_legged_creature(start_app, strider):
    first_creature.play(start_app(strider))


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")
@pytest.mark.long
def test_the_same_in_a_real_window(screen):
    command = [sys.executable, "-m", "tests.first_creature"]
    played = subprocess.run(command, env={**os.environ, "DISPLAY": screen}, capture_output=True, text=True, timeout=600)
    assert played.stdout.strip() == "played", played.stderr


@pytest.mark.long
def test_the_inspector_takes_units_refuses_nonsense_and_undoes(start_app, walker):
    player = start_app(walker)
    player.click(player.on_part(5, 0.5))
    player.enter("length", "1,5 ft")
    assert player.bench.blueprint.part(5).length == pytest.approx(0.4572)
    player.enter("length", "very")
    assert "not a number" in player.app.ui.notice
    player.enter("taper", "99")
    assert "goes from" in player.app.ui.notice
    player.click("class C")
    player.enter("x high", "25")
    assert np.degrees(player.bench.blueprint.part(4).ranges.x) == pytest.approx((-60, 25), abs=0.01)
    edited = player.bench.blueprint
    for _ in range(4):
        player.press("control", "z")
    assert player.bench.blueprint == walker
    for _ in range(4):
        player.click("Redo")
    assert player.bench.blueprint == edited


@pytest.mark.long
def test_a_slider_is_one_step_and_escape_cancels_it(start_app, walker):
    player = start_app(walker)
    player.click("Coat tab")
    middle = player.control("scale slider")
    player.drag(middle, middle + (40, 0), drop=False)
    assert player.bench.blueprint.coat.layers[-1].scale > 30
    player.press("escape")
    player.release("mouse1")
    assert player.bench.blueprint == walker
    player.drag(middle, middle + (40, 0))
    player.click("mapping")
    player.click("mapping spherical")
    player.click("colour")
    player.click("colour picker")
    top, before = (blueprint.coat.layers[-1] for blueprint in (player.bench.blueprint, walker))
    assert (top.scale > 30, top.mapping, top.colour != before.colour) == (True, "spherical", True)
    player.press("escape")
    for _ in range(3):
        player.click("Undo")
    assert player.bench.blueprint == walker


@pytest.mark.long
def test_a_part_can_be_clicked_then_placed_and_escape_puts_it_back(start_app):
    player = start_app()
    flank = player.on_part(1, 0.4, (1, 0, 0))
    player.click("base:arm")
    player.move(flank)
    assert len(player.bench.blueprint.parts) > 1
    player.press("escape")
    assert len(player.bench.blueprint.parts) == 1
    player.click("base:arm")
    player.click(flank + (5, 0))
    assert len(player.bench.history.present.parts) > 1
    player.press("delete")
    assert len(player.bench.blueprint.parts) == 1


def test_keys_typed_into_a_name_are_not_commands(start_app, walker):
    player = start_app(walker)
    player.click(player.on_part(5, 0.5))
    player.click("name")
    player.press("2")
    player.press("backspace")
    player.type("##100% %s")
    player.press("enter")
    assert player.bench.layer == Layer.SKIN
    assert player.bench.blueprint == walker.changed(name="##100% %s")


@pytest.mark.long
def test_typing_keeps_up_however_slow_the_frames(start_app, walker):
    player = start_app(walker)
    player.click("name")
    for letter in "mississippi":
        player.app.input.button(letter, True)
        player.app.input.type(letter)
        player.app.input.button(letter, False)
    player.press("enter")
    assert player.bench.blueprint.name == "mississippi"
    player.click("name")
    player.press("end")
    player.press("control", "a")
    player.type("Rex")
    player.press("enter")
    assert player.bench.blueprint.name == "Rex"


def test_the_window_suits_the_screen_and_never_outgrows_it():
    assert window_size("2560x1440", (1600, 900)) == window_size("full screen", (1600, 900)) == (1600, 900)
    assert window_size("1600x900", (3840, 2160)) == window_size("1600x900", (0, 0)) == (1600, 900)
    assert [window_size("automatic", screen) for screen in ((1920, 1080), (3840, 2160))] == [(1280, 720), (2880, 1620)]


@pytest.mark.long
def test_views_and_quality_change_the_picture(start_app, walker):
    player = start_app(walker, quality=Quality.LOW)
    seen = []
    for controls in (["Skin"], ["Skeleton"], ["Front"], ["Top"], ["View", "View > High quality"]):
        for control in controls:
            player.click(control)
        player.wait_until(lambda: player.editor.bench.skin_mesher.is_fine)
        seen.append(np.asarray(player.screenshot())[250:600, 300:900].tobytes())
    assert len(set(seen)) == len(seen)
    assert player.app.quality == Quality.HIGH


@pytest.mark.long
@pytest.mark.parametrize("size", [(1280, 720), (2560, 1440), (900, 600)])
def test_no_control_is_clipped_or_overlaps_another(start_app, strider, size):
    for item in ("tentacle", "egg-smooth", "chain", "head", "leg"):
        strider, _ = drop(strider, item)
    player = start_app(strider, size=size)
    player.click("Hands tab")
    assert player.app.input.scale == {1280: 1, 2560: 1.5, 900: 900 / 1280}[size[0]]
    for part in {type(part): part for part in strider.parts}.values():
        player.select(part.id)
        screen, boxes = player.app.ui.screen, np.array(list(player.app.ui.controls.values()))
        low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
        assert (low >= 0).all()
        assert (high <= screen[2:]).all() and (high[:-5, 1] <= screen.height - 28).all(), (
            part.label
        )  # But for the corner.
        assert ((low[:, None] < high - 0.5) & (high[:, None] - 0.5 > low)).all(2).sum() == len(boxes)
        assert imgui.internal.find_window_by_name("inspector").scroll_max.y == 0, part.label


@pytest.mark.long
def test_the_test_drive_shows_progress_then_pauses_resets_assists_and_frees_the_camera(start_app, walker):
    player = start_app(walker, size=(640, 360))
    player.app.router.test_drive([walker, walker])
    assert isinstance(player.app.scene, Loading)
    player.wait()
    assert "progress" in player.app.ui.controls
    drive = player.arrive()
    start = drive.mover.now["centre"].copy()
    player.hold("shift")
    player.hold("w")
    player.wait(8, seconds=0.25)
    assert drive.mover.controls["effort"] == 1
    driven, other = np.linalg.norm(drive.simulation.movers.now["velocity"], axis=1)
    assert driven > 2 and other < 0.2
    player.release("shift")
    player.release("w")

    player.press("p")
    time, plain = drive.simulation.time, np.asarray(player.screenshot())[100:300, 200:440].astype(int)
    assert not drive.simulation.harness.on
    player.click("Assist")
    harnessed = np.asarray(player.screenshot())[100:300, 200:440].astype(int)
    assert (harnessed[..., 2] - plain[..., 2] > 60).sum() > 50
    assert drive.simulation.time == time
    player.click("Reset")
    assert drive.mover.now["centre"] == pytest.approx(start, abs=0.1)
    assert drive.simulation.harness.on

    player.press("c")
    eye = drive.free_camera.orbit.eye
    player.hold("e")
    player.wait(4, seconds=0.25)
    assert drive.free_camera.orbit.eye[2] > eye[2] + 3
    assert drive.mover.controls["sideways"] == 0
    player.press("n")
    assert drive.driven == 1
