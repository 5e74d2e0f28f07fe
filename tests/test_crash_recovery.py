"""Errors, kills, full disks and careless hands."""

import re
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import oe
from oe.blueprint import edits
from oe.core import folders
from oe.editor.panels import bars
from scenarios import monkey, soak
from scenarios.bodies import CATALOGUE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use Linux's limits and /proc")
resource = pytest.importorskip("resource")


@contextmanager
def full_disk():
    """The system refuses to let any file grow past 100 bytes."""
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def test_an_error_saves_the_work_logs_itself_says_where_and_the_game_goes_on(start_app, walker, monkeypatch):
    player = start_app(walker)
    player.enter("name", "Unsaved")
    with monkeypatch.context() as patch:
        patch.setattr(bars.EditorBars, "_menu", lambda *_: 1 / 0)
        player.app.guarded_frame(0.1)
    said = player.editor.dialogs.stack[-1].text
    rescued, log = map(Path, re.findall(r" (/.*)\.$", said, re.MULTILINE))
    assert oe.load(rescued) == player.bench.blueprint and rescued.parent == folders.library()
    assert "ZeroDivisionError" in log.read_text() and "bars.py" in log.read_text()
    player.click("OK")
    player.click("Undo")
    assert player.bench.blueprint == walker


def test_an_error_that_keeps_coming_ends_the_game_with_the_same_words(start_app, walker, monkeypatch):
    app = start_app(walker).app
    monkeypatch.setattr(bars.EditorBars, "_menu", lambda *_: 1 / 0)
    with pytest.raises(oe.InputError, match=r"saved as .*rescued.*The log is"):
        for _ in range(3):
            app.guarded_frame(0.1)


def test_a_command_that_fails_names_its_log(run, monkeypatch):
    monkeypatch.setattr("game.cli.creatures.report_card", lambda *_: 1 / 0)
    status, _, said = run("info", "strider")
    assert status == 70 and str(next(folders.logs().iterdir())) in said and "Traceback" not in said


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*fork")
def test_100_kills_during_saves_never_damage_the_file(tmp_path):
    creatures = [CATALOGUE.creature(name) for name in ("windup", "mushroom", "fish")]
    assert set(soak.killed_saves(tmp_path / "a.creature", creatures, 100)) == set(creatures)


def test_a_full_disk_gives_a_message_and_keeps_the_work_and_the_old_file(start_app, walker, tmp_path):
    oe.save(walker, path := tmp_path / "a.creature")
    player = start_app(walker, path=path)
    player.bench.apply(lambda b: edits.rename(b, "Changed"))
    with full_disk():
        player.press("control", "s")
        player.wait(2, 1.0)
    assert "cannot be written" in player.editor.dialogs.stack[-1].text and "Autosave failed" in player.app.ui.notice
    assert oe.load(path) == walker and player.editor.document.unsaved and not list(tmp_path.rglob("*.tmp"))
    player.click("OK")
    player.press("control", "s")
    assert oe.load(path).name == "Changed"


def test_a_home_that_cannot_be_written_gives_messages_and_the_game_goes_on(start_app, walker, monkeypatch):
    monkeypatch.setenv("OE_HOME", "/proc/oe")  # It is read-only even to root.
    player = start_app(walker)
    player.press("f12")
    player.wait_until(lambda: "cannot be made" in player.app.ui.notice)
    player.menu("View", "High quality")
    assert "will be forgotten" in player.app.ui.notice
    player.press("control", "s")
    player.press("enter")
    assert "cannot be made" in player.editor.dialogs.stack[-1].text and player.bench.blueprint == walker


@pytest.mark.long
def test_trips_to_the_crater_leave_nothing_behind(start_app, strider):
    loads = list(soak.trips(start_app(strider, size=(320, 180)), 9))
    assert loads[-1][1:4] == loads[4][1:4] and loads[-1].objects < loads[4].objects + 200


@pytest.mark.long
def test_a_monkey_raises_nothing_on_any_screen(tmp_path):
    player, errors = monkey.let_loose(0, 1200, tmp_path.resolve(), spell=100)
    assert errors == [] and len(player.screens) >= 8


def test_the_monkey_would_notice_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("oe.editor.tools.dispatcher.ToolDispatcher.wheel", lambda *_: 1 / 0)
    monkeypatch.setattr(monkey.Monkey, "click", monkey.Monkey.wheel)
    assert "ZeroDivisionError" in monkey.let_loose(0, 150, tmp_path.resolve(), screens=("",))[1][0]
