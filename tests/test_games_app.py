"""Challenges, lineages and finds in the real app, by mouse, keys and gamepad."""

import time
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from panda3d.core import GamepadButton, InputDevice
from PIL import Image

from game.challenges import records
from game.crater.crater import Place
from game.crater.finds import FINDS
from game.ecosystem import interventions
from game.ecosystem.components import FLEE
from game.lineage import line_file
from game.scenes.challenges.list_scene import ChallengeList
from game.scenes.challenges.try_scene import TryScene
from game.scenes.lineage.life_scene import LifeScene
from game.scenes.lineage.lines_scene import LinesScene
from oe.blueprint.formats import creature_file
from oe.editor.breeding.scene import BreedingScene
from oe.editor.lab.scene import LabScene
from scenarios.bodies import CATALOGUE
from scenarios.challenges import CHAMPIONS, champion
from scenarios.monkey import GAME_SCREENS, let_loose

SMALL = {"size": (640, 360)}


def undrawn(player, done, seconds=0.25):
    """Plays on without drawing, which is most of a frame's cost."""
    with patch.object(player.app.window, "draw", int):
        player.wait_until(lambda: done() or player.wait(1, seconds), 400)
    player.wait(2)


def finish(player):
    scene = player.arrive(TryScene)
    undrawn(player, lambda: scene.outcome)
    return scene


def resize(player, mass):
    player.click("Size")
    player.enter("board mass", f"{mass:.3f} kg")
    player.click("Done sizing")


def test_the_cost_follows_the_sculpting_and_a_dear_body_is_kept_out(start_app, strider):
    player = start_app(strider, **SMALL)
    player.menu("World", "Challenges")
    player.click("Design for it")
    banner = player.editor.banner
    usual = banner.cost.total
    resize(player, 500)
    assert banner.cost.total > 330 > usual and "over the budget" in banner.objections[0]
    player.press("tab")
    assert player.app.scene is player.editor and "may not enter" in player.app.ui.notice
    player.press("control", "z")
    assert banner.cost.total == usual and not banner.objections
    player.click("Free play")
    assert player.editor.banner is None and player.app.router.evolution_job.objective is None
    assert "Test drive" in player.app.ui.controls


def test_a_gamepad_points_and_clicks_where_there_is_nothing_to_steer(start_app, walker, monkeypatch):
    player, axes, buttons = start_app(walker, **SMALL), {}, set()
    pad = SimpleNamespace(
        poll=lambda: None,
        find_axis=lambda axis: SimpleNamespace(value=axes.get(axis, 0.0)),
        find_button=lambda button: SimpleNamespace(pressed=button.name in buttons),
    )
    monkeypatch.setattr("game.app.gamepad.first_pad", lambda: pad)

    def tap(button):
        buttons.add(button.name)
        player.wait(2)
        buttons.clear()
        player.wait(3)

    player.app.show_title()
    target = player.control("Challenges")
    player.move(target + (90, 120))
    while np.abs(gap := target - tuple(player.app.input.io.mouse_pos)).max() > 12:
        right, down = 0.7 * np.sign(gap) * (np.abs(gap) > 12)
        axes |= {InputDevice.Axis.left_x: right, InputDevice.Axis.left_y: -down}
        player.wait()
    axes.clear()
    tap(GamepadButton.face_a())
    assert isinstance(player.app.scene, ChallengeList)
    tap(GamepadButton.face_b())
    assert player.app.scene is player.editor


@pytest.mark.long
def test_from_the_title_through_three_challenges(start_app, tmp_path):
    player = start_app(champion("sprint"), **SMALL)
    player.app.show_title()
    player.click("Challenges")
    player.click("Try it")
    player.hold("w")
    player.hold("shift")
    sprint = finish(player)
    player.release("w")
    player.release("shift")
    assert (
        sprint.outcome.medal and sprint.is_record and not player.app.challenge_router.book.best("sprint").by_autopilot
    )

    player.click("Challenges")
    player.click("challenge bull")
    player.press("enter")
    player.press("tab")
    bull = finish(player)
    player.press("tab")
    assert player.app.scene is player.editor and bull.outcome.medal is None
    assert bull.outcome.ending in ("It went out of the ring.", "It was brought down.")
    assert bull.outcome.ending in player.editor.banner.advice and "advice" in player.app.ui.controls
    player.click("Train for it")
    assert player.arrive(LabScene).job.objective.id == "bull" and "Train" in player.app.ui.controls
    player.press("escape")
    player.click("Evolve for it")
    assert player.arrive(BreedingScene).page == "Evolve"
    player.press("escape")

    player.press("control", "o")
    player.answer("file name", str(CHAMPIONS / "reef.creature"))
    player.click("All challenges")
    player.click("challenge reef")
    player.press("tab")
    player.arrive(TryScene)
    player.click("Autopilot")
    assert (reef := finish(player)).outcome.medal == "gold" and reef.ghost is None
    player.click("Challenges")
    player.click("Share")
    player.answer("file name", str(card := tmp_path / "darter.png"))
    assert creature_file.load(card).name == "Darter"

    records.path_of("reef").unlink()
    friend = start_app(CATALOGUE.creature("fish"), **SMALL)
    friend.menu("World", "Challenges")
    friend.click("Race a card")
    friend.answer("file name", str(card))
    friend.press("tab")
    race = friend.arrive(TryScene)
    assert race.rival.score == reef.outcome.score
    undrawn(friend, lambda: race.attempt.judge.seconds > 0.6)
    friend.press("p")
    haunted = np.asarray(friend.screenshot()).astype(int)
    race.ghost.root.hide()
    assert (np.abs(haunted - np.asarray(friend.screenshot())).sum(2) > 20).sum() > 40


@pytest.mark.long
def test_five_generations_with_a_quit_and_a_resume(start_app, tmp_path, monkeypatch):
    def live():
        scene = player.arrive(LifeScene)
        player.press("h")
        undrawn(player, lambda: scene.life.has_mated or scene.life.has_ended)
        player.click("Design the next generation")

    def grow():
        resize(player, 2 * player.bench.card.body.mass_kg)
        assert player.editor.banner.cost.total == pytest.approx(42, abs=2)

    monkeypatch.setattr("secrets.randbelow", lambda _: 1)
    (player := start_app(**SMALL)).app.show_title()
    player.click("Lineage")
    player.click("New line")
    for generation in range(1, 5):
        live()
        grow()
        if generation == 1:
            player.press("control", "z")
            assert player.editor.banner.cost.total == 0
            player.press("control", "y")
        if generation == 2:
            draft = player.bench.blueprint
            (player := start_app(**SMALL)).editor.dialogs.stack.clear()
            player.menu("World", "Lineage")
            player.click("Go on")
            player.arrive(LifeScene)
            player.click("Design the next generation")
            assert player.bench.blueprint == draft
        player.click("Be born")
    life = player.arrive(LifeScene).life
    assert len(line_file.load(life.folder).generations) == 5 and life.animal["adult_mass"] == pytest.approx(8.4, 0.1)

    interventions.cull(life.sandbox, life.kin["id"])
    undrawn(player, lambda: life.has_ended)
    player.click("See its history")
    player.click("Export picture")
    player.answer("file name", str(tmp_path / "line.png"))
    player.arrive(LinesScene)
    picture = Image.open(tmp_path / "line.png")
    assert picture.width > 4 * picture.height and len(picture.getcolors(10**6)) > 5000
    player.click("generation 3")
    player.click("Go back")
    assert len(player.arrive(LifeScene).life.line.generations) == 3


@pytest.mark.long
def test_a_drive_has_things_to_find_and_wildlife_that_flees(start_app, strider):
    drive = (player := start_app(strider, **SMALL)).test_drive()
    x, y, _ = FINDS["nest"].place_in(drive.crater)
    drive.go_to(Place(x, y - 6, 0))
    player.hold("w")
    undrawn(player, lambda: drive.exploration.found.found)
    player.release("w")
    assert "a nest" in player.app.ui.notice
    player.click("Wildlife")
    player.wait_until(lambda: drive.exploration.wildlife.sandbox or time.sleep(1), 400)
    herds = drive.exploration.wildlife.sandbox
    drive.go_to(Place(*herds.animals["place"][0, :2] - (0, 4), 0))
    undrawn(player, lambda: herds.animals["action"][0] == FLEE and herds.animals["speed"][0] > 2, 0.1)
    assert start_app(strider, **SMALL).test_drive().exploration.found.found == ("nest",)


@pytest.mark.long
def test_random_inputs_raise_nothing(tmp_path):
    monkey, errors = let_loose(5, 1200, tmp_path.resolve(), screens=GAME_SCREENS, spell=200)
    assert not errors and {"ChallengeList", "TryScene", "LinesScene", "LifeScene"} <= set(monkey.screens)
