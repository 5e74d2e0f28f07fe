"""Every action of the player's gets an answer, above all one that can do nothing."""

import ast
from pathlib import Path

import pytest

from game.app.application import App
from game.scenes.arena import ArenaScene
from game.scenes.planting import PlantingScene
from game.scenes.refusals import CONTROLS
from game.scenes.sandbox import refusals
from game.scenes.sandbox.scene import SandboxScene
from oe.render.quality import Quality
from oe.sim import Keys
from oe.ui.keymap import STEERING
from scenarios.bodies import CATALOGUE
from scenarios.worlds import MEADOW, REEF, empty_world, minded, world_of

SMALL = {"quality": Quality.LOW, "size": (960, 540)}
LAST = ("Editor",)  # It ends the scene.


def state_of(app):
    """All that a player could see an action change."""
    bench, scene = app.editor.bench, app.scene
    lit = [name for name, action in app.ui.keys.offered.items() if action.lit()]
    camera = bench.camera.yaw, bench.camera.pitch, bench.camera.distance, bench._goal is None
    in_editor = bench.blueprint, type(app.editor.tools.state), len(app.editor.dialogs.stack), camera
    crater = app.router.crater_setup.setup if "router" in vars(app) else None
    return scene, getattr(scene, "simulation", None), crater, lit, in_editor, app.ui.notice_count


def unanswered_actions(player, monkeypatch):
    """Tries each action that the keymap offers. One that would start a long load is stopped as it starts it."""
    app, silent, loads, heard = player.app, [], [], []
    monkeypatch.setattr(
        app.overlay.speaker, "play", lambda name, *_: name in ("click", "refusal", "plop") and heard.append(name)
    )
    monkeypatch.setattr(app, "load", lambda *_: loads.append(1))
    monkeypatch.setattr(type(app.editor.dialogs), "draw", lambda *_: None)  # It is enough that one is opened.
    monkeypatch.setattr(app, "_redraw", lambda: loads.append(1))
    monkeypatch.setattr(app.overlay.capture, "after_frame", lambda _: None)
    actions, scene = dict(app.ui.keys.offered), app.scene
    del actions["Screenshot"]  # It answers once its picture has been written.
    for name, action in sorted(actions.items(), key=lambda pair: pair[0] in LAST):
        app.editor.bench.camera.zoom(1)
        before, enabled, was_lit = (state_of(app), len(loads)), action.enabled(), action.lit()
        heard.clear()
        app.ui.keys.request(name)
        player.wait(2, 0.2)
        answered = (state_of(app), len(loads)) != before or (was_lit and action.lit())
        if not (answered and heard and (enabled or app.ui.notice == action.why_not != "")):
            silent.append(name)
        app.editor.dialogs.stack.clear()
        app.scene = scene if name not in LAST else app.scene
        player.wait(2, 0.001)
    assert len(actions) > 5
    return silent


def answer_to(player, key, frames=0):
    ui = player.app.ui
    before = ui.notice_count
    player.hold(key)
    player.wait(frames, 0.25)
    player.release(key)
    return ui.notice if ui.notice_count > before else ""


def answer_to_click(player, place):
    player.move(place)
    return answer_to(player, "mouse1")


def key_of(name):
    return STEERING[name][0].lower()


def test_every_steering_key_is_known_to_the_refusals():
    assert set(CONTROLS) == set(STEERING) and {field for field, _ in CONTROLS.values()} == set(Keys._fields)


def test_every_button_and_action_that_can_be_disabled_has_a_reason():
    root, lacking = Path(__file__).parents[1], []
    for path in (*root.glob("oe/**/*.py"), *root.glob("game/**/*.py")):
        if "enabled=" in (text := path.read_text(encoding="utf-8")):
            calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
            named = ((call.lineno, {keyword.arg for keyword in call.keywords}) for call in calls)
            lacking += [f"{path.name}:{line}" for line, names in named if "enabled" in names and "why_not" not in names]
    assert not lacking


@pytest.mark.long
def test_the_editor_answers_each_action_and_each_click_in_vain(start_app, strider, monkeypatch):
    trips = []
    monkeypatch.setattr(App, "_go_to", lambda app, name: (trips.append(name), app.ui.notify(name)))
    player = start_app(strider, **SMALL)
    heard = []
    monkeypatch.setattr(player.app.window, "draw", lambda: None)
    monkeypatch.setattr(player.app.overlay.speaker, "play", lambda name, *_: heard.append(name))
    assert answer_to_click(player, "Undo") == "There is nothing to undo." and "refusal" in heard
    player.click("Edit")
    assert answer_to_click(player, "Edit > Paste").startswith("There is nothing to paste")
    player.press("escape")
    player.editor.tools.select_tool("Paint")
    assert answer_to_click(player, (300, 460)) == "That missed the creature."
    assert not answer_to_click(player, player.on_part(1, 0.5))
    player.editor.tools.cancel()
    assert not unanswered_actions(player, monkeypatch) and "Sandbox" in trips


@pytest.mark.long
def test_the_test_drive_says_why_a_serpent_cannot(start_app, monkeypatch):
    player = start_app(CATALOGUE.creature("serpent"), **SMALL)
    drive = player.test_drive()
    monkeypatch.setattr(player.app.window, "draw", lambda: None)
    expected = {"space": "no legs to jump", "x": "can dive only", "q": "sideways", "t": "no wings", "z": "no legs"}
    for key, words in (expected | {"b": "to climb with", "n": "only creature"}).items():
        assert words in answer_to(player, key)
    assert "only while it is going forward" in answer_to(player, "shift", 5)
    assert not any(answer_to(player, key) for key in "wad")
    life = drive.simulation.vitals[0]
    life["gut"][0] = life["gut_capacity"]
    assert answer_to(player, "f") == "Its stomach is full."
    for switch, words in (("l", "slack"), ("p", "Time is stopped")):
        player.press(switch)
        assert all(words in answer_to(player, key_of(name), 4 * (name == "Sprint")) for name in STEERING)
        player.press(switch)
    assert not unanswered_actions(player, monkeypatch)


@pytest.mark.long
def test_planting_answers_each_click_and_action(start_app, monkeypatch):
    player = start_app(CATALOGUE.creature("mushroom"), **SMALL)
    player.press("tab")
    player.arrive(PlantingScene)
    monkeypatch.setattr(player.app.window, "draw", lambda: None)
    assert "cannot be steered" in answer_to(player, "space")
    player.press("x")
    assert answer_to_click(player, (480, 330)) == "Nothing of yours grows near there."
    player.press("x")
    assert "lanted" in answer_to_click(player, (480, 330))
    monkeypatch.setattr("game.scenes.planting.pointed_ground", lambda *_: None)
    assert "no ground there" in answer_to_click(player, (480, 200))
    player.press("control", "z")
    assert not unanswered_actions(player, monkeypatch)


@pytest.mark.long
def test_the_sandbox_answers_each_click_and_action(start_app, strider, monkeypatch):
    player = start_app(strider, **SMALL)
    player.app.ecosystem_router.document.adopt(world := world_of((minded(strider, ("rest", (), {})), 1), forage=0))
    player.menu("World", "Sandbox")
    scene = player.arrive(SandboxScene)
    monkeypatch.setattr(player.app.window, "draw", lambda: None)
    scene._physics.apply(lambda settings: settings.changed(room=1))
    assert "no animal there" in answer_to_click(player, (330, 420))
    assert "take control" in answer_to(player, "f") and not answer_to(player, "w")
    assert answer_to_click(player, "Undo") == "There is nothing to undo."
    scene.view.choose(1, follow=True)
    world.animals["driven"] = True
    world._think()
    assert answer_to(player, "f") == refusals.NOTHING_IN_REACH
    assert "while you steer" in answer_to(player, "3")
    scene.paused = True
    assert not unanswered_actions(player, monkeypatch)


@pytest.mark.long
def test_the_arena_answers_each_key_and_action(start_app, strider, monkeypatch):
    player = start_app(strider, **SMALL)
    player.menu("World", "Arena")
    scene = player.arrive(ArenaScene)
    monkeypatch.setattr(player.app.window, "draw", lambda: None)
    assert "No entrant is yours" in answer_to(player, "w")
    assert answer_to_click(player, "withdraw 0") == "A contest takes two."
    scene.arena.driven = 0
    assert "Time is stopped" in answer_to(player, "w")
    scene.paused = False
    assert answer_to(player, "f") == "No rival is in its reach."
    assert not unanswered_actions(player, monkeypatch)


def answer_to_a_bite(world):
    """That of the first animal, with all the others beside it."""
    world.animals["place"][1:] = world.animals["place"][0] + (0.6, 0, 0)
    world.animals["driven"][0] = True
    world._think()
    return refusals.why_not("Bite", Keys(bite=1), world, world.animals[0], paused=False)


@pytest.mark.parametrize(
    ("row", "column", "value", "words"),
    [
        (0, "stature", 0.6, "It is too young"),
        (0, "wasted", 1e9, "It is too hungry"),
        (1, "stature", 0.6, "That one is"),
    ],
)
def test_the_players_animal_says_why_it_cannot_mate(row, column, value, words):
    world = world_of(("strider", 2), forage=0)
    world.animals["due"], world.animals[column][row] = 0, value
    assert words in answer_to_a_bite(world)


def test_the_players_animal_says_why_it_cannot_eat():
    assert answer_to_a_bite(world_of(("strider", 1), forage=0)) == refusals.NOTHING_IN_REACH
    assert answer_to_a_bite(world_of(("raptor", 1), ("tree", 1), forage=0)) == "It cannot digest plants."
    world = world_of(("strider", 1), ("raptor", 1), forage=0)
    world.animals["death"][1], world.animals["meat"][1] = 1, 1e8
    assert answer_to_a_bite(world) == "It cannot digest meat."


def test_a_release_out_of_its_element_is_warned_of():
    world = empty_world()
    for name, place, words in (("fish", MEADOW, "on land"), ("strider", REEF, "in water"), ("fish", REEF, "Released")):
        world.release(body := CATALOGUE.creature(name), 2, *place)
        message, good_news = refusals.after_release(world, body, 2)
        assert words in message and good_news == (words == "Released")
