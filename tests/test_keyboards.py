"""Keyboard layouts, a Mac's keys, trackpads and display scaling."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.platform.window import window_size
from oe.ui.keyboard_layout import PLACES, KeyboardLayout
from oe.ui.keymap import Keymap
from oe.ui.wheel import WheelLimit

SMALL = {"size": (640, 360)}
AZERTY = KeyboardLayout({"q": "a", "w": "z", "a": "q", "z": "w", ";": "m", "m": ","})
needs_x = pytest.mark.skipif(not (shutil.which("xdotool") and shutil.which("setxkbmap")), reason="needs X tools")


def in_a_window(screen, *arguments):
    command = [sys.executable, "-m", "tests.window_probe", *arguments]
    done = subprocess.run(command, env={**os.environ, "DISPLAY": screen}, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@needs_x
@pytest.mark.parametrize(
    ("layout", "labels", "undo_place"),
    [
        pytest.param("us", "W A S D Q Z", "z", marks=pytest.mark.long),
        ("fr", "Z Q S D A W", "w"),
        ("ru", "Ц Ф Ы В Й Я", "z"),
        pytest.param("us dvorak", "Comma A O E Apostrophe Semicolon", "/", marks=pytest.mark.long),
    ],
)
def test_steering_goes_by_place_and_shortcuts_by_letter(screen, layout, labels, undo_place):
    found = in_a_window(screen, "keys", layout, undo_place)
    assert found == {"layer": "muscle", "undone": True, "forward": [1, 0], "walking": [False, True], "labels": labels}


@given(st.dictionaries(st.sampled_from(PLACES), st.sampled_from([*PLACES, "none", "&"])))
def test_in_any_layout_each_place_has_a_key_of_its_own(typed):
    assert sorted(map(KeyboardLayout(typed).key_at, PLACES)) == sorted(PLACES)


def test_a_key_that_the_player_chose_stays_on_its_letter(start_app):
    player = start_app(**SMALL)
    player.app.input.layout, keys = AZERTY, player.app.ui.keys
    player.app.preferences.change(keys=(("Forward", "W"),))
    player.hold("w")
    assert (keys.steering().forward, keys.filled("<Forward> <Turn left>")) == (1, "W Q")


def test_steering_stays_on_its_letters_if_a_chosen_key_lies_at_one_of_its_places():
    keys = Keymap()
    keys.layout, keys.chosen = AZERTY, {"Dive": "Z"}
    assert keys.filled("<Forward> <Turn left> <Dive>") == "W A Z"


def test_on_a_mac_shortcuts_take_cmd_and_say_so_and_cmd_w_opens_nothing(start_app, walker, monkeypatch):
    player, opened = start_app(walker, **SMALL), []
    monkeypatch.setattr(player.app.ecosystem_router, "sandbox", lambda: opened.append(True))
    player.app.input.io.config_mac_osx_behaviors = True
    player.enter("name", "Mine")
    player.press("control", "z")
    assert player.bench.blueprint.name == "Mine"
    player.press("meta", "z")
    assert player.bench.blueprint == walker
    keys = player.app.ui.keys
    shown = {name: keys.shown(action) for name, action in keys.offered.items()}
    assert (shown["Save"], shown["Redo"], shown["Sandbox"]) == ("Cmd+S", "Cmd+Shift+Z", "Cmd+B")
    assert "Ctrl" not in str(shown) + keys.filled("Ctrl+C: copy   <Find Ctrl+K>: find")
    player.press("meta", "w")
    assert not opened
    player.press("meta", "b")
    assert opened


def test_a_swipe_on_a_trackpad_is_a_few_notches_and_a_wheel_loses_none():
    def counted(events, a_second):
        limit = WheelLimit()
        return sum(limit.allows(5 + k / a_second) for k in range(events))

    assert 3 <= counted(30, 120) <= 6
    assert counted(30, 8) == 30


def test_a_window_takes_few_notches_from_a_burst_of_wheel_events(screen):
    assert 1.2 < in_a_window(screen, "swipe") < 3


def test_the_window_grows_with_the_displays_scaling_while_it_fits():
    assert window_size("automatic", (2560, 1600), 2) == (2503, 1408)
    assert window_size("automatic", (1920, 1200), 1.25) == window_size("1280x720", (1920, 1200), 1.25) == (1600, 900)
    assert window_size("automatic", (1920, 1080), 1.5) == (1688, 950)
    assert window_size("automatic", (1366, 768), 1.5) == (1280, 720)


def test_the_panels_follow_the_displays_scaling(screen):
    assert in_a_window(screen, "scale", "1.05") == {"size": [1344, 756], "scale": pytest.approx(1.05)}
