"""The title screen, the tutorial, help, search, settings, the gamepad and pictures."""

from types import SimpleNamespace

import numpy as np
import pytest
from panda3d.core import GamepadButton, InputDevice
from PIL import Image

from game.app.preferences import SavedPreferences
from game.scenes.challenges.try_scene import TryScene
from game.scenes.title import TitleScene
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Horn
from oe.core import folders
from oe.render.layers import Layer
from oe.render.quality import Quality
from scenarios.bodies import of_kind
from tests.first_hour import bend_spine

SMALL = {"size": (640, 360)}


@pytest.mark.long
def test_the_title_has_a_live_creature_that_calls_and_leads_to_the_editor(start_app, strider, monkeypatch):
    player, calls = start_app(strider, **SMALL), []
    monkeypatch.setattr(player.app.overlay.speaker, "call", lambda *call: calls.append(call))
    player.menu("File", "Title screen")
    assert isinstance(player.app.scene, TitleScene)
    first = np.asarray(player.screenshot(), int)
    player.wait(2, 1.0)
    assert (np.abs(np.asarray(player.screenshot(), int) - first).max(2) > 40).mean() > 0.01
    player.click(player.on_part(1, 0.55) - player.editor.view[:2] + (400, 0))
    assert calls == [(pytest.approx(135, rel=0.05), "Strider", "cry")]
    player.click("Library")
    player.click("creature ant")
    assert (player.app.scene, player.bench.blueprint.name) == (player.editor, "Ant")


@pytest.mark.long
@pytest.mark.parametrize("saved_at", [None, 2, 6], ids=["saved last", "saved, then changed", "saved, then driven"])
def test_the_tutorial_is_finished_by_doing_what_it_says(start_app, strider, saved_at):
    player = start_app(strider)
    player.app.show_title()
    player.click("Tutorial")
    tutorial = player.app.overlay.tutorial

    def walk():
        player.arrive()
        player.hold("w")
        player.wait(24, 0.25)
        player.release("w")

    def keep():
        player.click("Editor")
        if saved_at != 6:
            assert player.app.overlay.tutorial is tutorial
            player.click("Save")
        if saved_at is None:
            player.click("Save file")

    def sprint():
        player.click("Try it")
        scene = player.arrive(TryScene)
        player.press("o")
        player.wait_until(lambda: scene.outcome or player.wait(1, 0.25))
        assert scene.outcome.medal

    deeds = (
        lambda: player.drag((500, 500), (460, 500), "mouse3"),
        lambda: bend_spine(player, 3, (0, -40)),
        lambda: player.drag("base:leg", player.on_part(1, 0.33, (1, 0, -0.2))),
        lambda: player.drag("base:foreleg", player.on_part(1, 0.7, (1, 0, -0.2))),
        lambda: (player.click("Head tab"), player.drag("base:head", player.on_part(1, 1))),
        lambda: (player.click("Paint tab"), player.click("coat Leopard")),
        lambda: (player.click("Test drive"), player.arrive()),
        walk,
        keep,
        sprint,
        lambda: (player.click("Editor"), player.click("Next step")),
    )
    for step, deed in enumerate(deeds):
        assert tutorial.at == step
        if step == saved_at:
            player.click("Save")
            player.click("Save file")
        deed()
    player.wait(2)
    assert player.app.scene is player.editor and "whole tutorial" in player.app.ui.notice
    assert creature_file.load(player.editor.document.path) == player.bench.blueprint
    assert player.app.overlay.tutorial is None and SavedPreferences().value.tutored


def test_help_starts_the_tutorial_without_losing_work_and_it_can_be_skipped(start_app, walker):
    player = start_app(walker, **SMALL)
    player.enter("name", "Mine")
    player.press("f1")
    assert ("Ctrl+Z", "Undo") in player.editor.dialogs.stack[-1]._columns[1][1]
    player.click("Tutorial")
    assert player.bench.blueprint.name == "Mine"
    player.click("Discard")
    player.click("Skip tutorial")
    assert player.app.overlay.tutorial is None and SavedPreferences().value.tutored


def test_search_finds_actions_tools_and_parts_and_runs_them(start_app, walker):
    player = start_app(walker, **SMALL)
    player.find("skeleton")
    assert player.bench.layer == Layer.SKELETON
    player.find("fatten")
    assert player.editor.tools.state.tool == "Fatten"
    player.click("Find")
    player.control("search")
    player.type("HORN")
    player.click("found Horn")
    player.click(player.on_part(1, 0.5, (0, 0, 0.8)))
    assert of_kind(player.bench.blueprint, Horn)
    player.find("redo")
    assert "nothing to redo" in player.app.ui.notice
    every = {action.name for action in player.editor.dialogs.stack[-1]._actions}
    assert every > set(player.editor.actions) | {"Screenshot", "Settings"}


@pytest.mark.long
def test_settings_take_effect_and_are_there_next_time(start_app, walker):
    player = start_app(walker)
    player.click("Settings")
    for name, choice in (("units", "imperial"), ("quality", "medium"), ("window", "1600x900")):
        player.click(f"setting {name}")
        player.click(f"setting {name} {choice}")
    player.enter("setting volume", "20")
    player.enter("setting scale", "80")
    assert (player.app.quality, player.app.input.scale) == (Quality.MEDIUM, 0.8)
    player.click("Keys tab")
    player.click("key New")
    player.press("control", "g")
    player.click("Close")

    player = start_app(walker)
    app = player.app
    assert (app.quality, app.output.get_x_size(), app.overlay.speaker.volume) == (
        Quality.MEDIUM,
        1600,
        pytest.approx(0.2),
    )
    player.select(5)
    player.enter("length", "2")
    assert player.bench.blueprint.part(5).length == pytest.approx(0.6096) and app.ui.quantity(0.6096, "m") == "2 ft"
    player.click("Undo")
    player.press("control", "n")  # Generate has had it in exchange.
    assert player.editor.dialogs.stack and player.bench.blueprint == walker
    player.press("escape")
    player.press("control", "g")
    assert len(player.bench.blueprint.children(1)) != len(walker.children(1))


def test_damaged_settings_are_named_and_left_alone(start_app, home):
    home.mkdir()
    folders.settings().write_text(text := '{"format": "oe-settings", "version": 1, "keys": [["Save", "Hyper+S"]]}')
    assert "Hyper+S" in start_app(**SMALL).app.ui.notice and folders.settings().read_text() == text


@pytest.mark.long
def test_a_rebound_key_and_a_gamepad_both_drive(start_app, walker, monkeypatch):
    player, axes, buttons = start_app(walker, size=(320, 180)), {}, set()
    drive = player.test_drive()
    player.press("f2")
    stopped = drive.simulation.time
    player.click("Keys tab")
    player.click("key Forward")
    player.press("i")
    assert drive.simulation.time == stopped
    player.press("escape")
    player.hold("w")
    assert (player.app.scene, drive.mover.controls["forward"], player.app.ui.keys.filled("<Forward>")) == (
        drive,
        0,
        "I",
    )
    player.hold("i")
    assert drive.mover.controls["forward"] == 1
    player.release("i")

    pad = SimpleNamespace(
        poll=lambda: None,
        find_axis=lambda axis: SimpleNamespace(value=axes.get(axis, 0.05)),
        find_button=lambda button: SimpleNamespace(pressed=button.name in buttons),
    )
    monkeypatch.setattr("game.app.gamepad.first_pad", lambda: pad)
    axes |= {InputDevice.Axis.left_y: 0.4, InputDevice.Axis.right_trigger: 1.0, InputDevice.Axis.right_x: 1.0}
    start, yaw = drive.mover.now["centre"].copy(), drive.camera.yaw
    player.wait(6, 0.25)
    assert 0.4 < drive.mover.controls["forward"] < 0.7 and (
        drive.mover.controls["turn"],
        drive.mover.controls["effort"],
    ) == (0, 1)
    assert np.linalg.norm(drive.mover.now["centre"] - start) > 0.4 and drive.camera.yaw < yaw - 1
    buttons.add(GamepadButton.start().name)
    player.wait(4)
    assert drive.paused


def test_keys_save_a_screenshot_and_a_clip(start_app, walker):
    player = start_app(walker, **SMALL)
    player.press("f12")
    player.press("f9")
    player.drag((500, 500), (300, 500), "mouse3")
    player.press("f9")
    player.wait_until(lambda: ".gif" in player.app.ui.notice)
    (still,), (clip,) = ([Image.open(path) for path in folders.pictures().glob(f"*.{kind}")] for kind in ("png", "gif"))
    assert still.size == (640, 360) and np.asarray(still).std() > 15 and clip.n_frames > 2
