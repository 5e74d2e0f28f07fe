"""Saving, opening and recovering in the real application: no route loses work."""

import subprocess
import sys

import pytest

import oe
from oe.core import folders
from oe.editor.files.recovery import Recovery
from oe.physiology.fit import new_animal

KILLED_EDITOR = """
from game.app.application import App
from oe.blueprint import edits
from scenarios.player import Player

player = Player(App(edits.new_creature(), offscreen=True))
player.enter("name", "Nearly lost")
player.wait(5, seconds=0.25)
print("edited", flush=True)
input()
"""


def titles(player):
    return [dialog.title for dialog in player.editor.dialogs.stack]


def test_unsaved_work_is_asked_about_before_it_is_replaced(start_app, walker):
    player = start_app(walker)
    player.enter("name", "Kept")
    player.click("New")
    assert titles(player) == ["Save your changes?"]
    player.click("Cancel")
    assert player.bench.blueprint.name == "Kept"
    player.click("New")
    player.click("Save first")
    player.click("Save file")
    assert oe.load(folders.library() / "Kept.creature").name == "Kept"
    assert (titles(player), player.bench.blueprint) == ([], new_animal())

    player.enter("name", "Dropped")
    player.press("control", "q")
    assert player.app.running
    player.click("Discard")
    assert not player.app.running
    assert Recovery(folders.recovery()).abandoned() == []


def test_save_as_asks_before_replacing_and_save_then_goes_to_the_new_file(start_app, walker, strider, tmp_path):
    path = tmp_path / "taken 亀.creature"
    oe.save(strider, path)
    player = start_app(walker)
    player.press("control", "shift", "s")
    player.type(str(path.with_suffix("")))
    player.press("enter")
    assert titles(player)[-1] == "Replace the file?"
    assert oe.load(path) == strider
    player.click("Replace")
    player.wait(2)
    assert (titles(player), oe.load(path)) == ([], walker)
    player.click("name")
    player.type("Still typing")
    player.press("control", "s")
    assert oe.load(path).name == "Still typing"


def test_a_bad_file_or_folder_gets_a_message_and_the_work_stays(start_app, walker, tmp_path):
    (tmp_path / "bad.creature").write_text("{")
    player = start_app(walker)
    player.press("control", "o")
    player.type(str(tmp_path))
    player.press("enter")
    player.click("file bad.creature")
    player.click("Open file")
    assert "bad.creature: line 1" in player.editor.dialogs.stack[-1].text
    player.click("OK")
    player.press("control", "s")
    player.type(str(tmp_path / "no such folder" / "a"))
    player.press("enter")
    assert titles(player) == ["Save a creature", "It could not be saved"]
    assert player.bench.blueprint == walker


def test_saving_a_starter_never_overwrites_it(start_app, catalogue, strider):
    player = start_app(strider, path=catalogue.starters["strider"])
    player.click("Save")
    assert titles(player) == ["Save a creature"]


@pytest.mark.long
def test_work_is_recovered_after_a_kill_but_not_from_a_living_editor(start_app):
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_EDITOR], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        assert other.stdout.readline().strip() == b"edited"
        assert titles(start_app()) == []
        other.kill()
    player = start_app()
    assert titles(player) == ["Recover your work?"]
    player.click("Recover")
    assert (player.bench.blueprint.name, player.editor.document.unsaved) == ("Nearly lost", True)
    player.press("control", "s")
    player.press("enter")
    assert titles(start_app()) == []
