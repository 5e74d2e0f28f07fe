"""The card's trials, its fixes, the balance overlay and the HUD's causes, in the real application."""

import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from oe.blueprint import edits
from oe.body.components import LEGS
from oe.core.priority import NICENESS
from oe.editor.model.background_trials import SETTLING, BackgroundTrials
from oe.editor.tools.grips import HandleGrip
from oe.editor.view.balance import STEADY
from oe.physiology.components import MUSCLES
from oe.ui import theme
from scenarios.bodies import CATALOGUE
from tests import faulty


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


def shown(player, name):
    player.wait(2)
    return name in player.app.ui.controls


@pytest.mark.long
def test_trials_run_out_of_sight_name_a_cause_offer_a_fix_and_never_go_stale(start_app):
    player = start_app(body := faulty.front_heavy())
    bench = player.bench
    player.wait(3, SETTLING)
    assert not bench.trials.process and not shown(player, "trials running")  # Only a running window asks for them.
    bench.trials.on = True
    assert shown(player, "trials running") and bench.card.measured is None
    player.wait_for_workers(lambda: bench.card.measured)
    worker = bench.trials.process.pid
    assert os.getpriority(os.PRIO_PROCESS, worker) == min(os.nice(0) + NICENESS, 19)
    assert "weight lies ahead of its feet" in bench.card.problems[0].sentence and not bench.card.body.can.walk
    player.wait_for_workers(lambda: bench.card.problems[0].mend)
    player.click("Fix")
    assert bench.blueprint != body and bench.card.measured is None and shown(player, "trials running")
    player.wait_for_workers(lambda: bench.card.measured)
    assert bench.card.body.can.walk and shown(player, "Walks value") and not shown(player, "trials running")
    player.click("Undo")
    assert bench.blueprint == body and bench.card.problems[0].mend  # It remembers.
    bench.draft(lambda blueprint: edits.bulk(blueprint, 1, 1.1))
    assert bench.card.measured is None
    assert is_running(worker)
    start_app()
    assert not is_running(worker)


@pytest.fixture
def trials():
    (running := BackgroundTrials()).on = True
    yield running
    running.close()


def tick_until(trials, body, done):
    for _ in range(4000):
        trials.tick(SETTLING, body, dragging=False)
        if done():
            return
        time.sleep(0.1)
    pytest.fail("gave up waiting")


@pytest.mark.long
def test_trials_wait_for_a_drag_to_end_and_an_edit_calls_them_off(trials):
    slow, quick = CATALOGUE.creature("mouse"), CATALOGUE.creature("fish")
    for _ in range(3):
        trials.tick(SETTLING, slow, dragging=True)
    assert not trials.process
    tick_until(trials, slow, lambda: trials.process)
    first = trials.process.pid
    tick_until(trials, quick, lambda: trials.result(quick))
    assert trials.result(slow) is None and not is_running(first)


@pytest.mark.long
def test_trials_are_run_again_if_their_process_dies(trials):
    fish = CATALOGUE.creature("fish")
    tick_until(trials, fish, lambda: trials.process)
    os.kill(trials.process.pid, signal.SIGKILL)
    tick_until(trials, fish, lambda: trials.result(fish))
    assert trials.crashes == 1


def test_the_balance_overlay_is_switched_by_mouse_and_follows_a_drag(start_app):
    player = start_app(faulty.sound())

    def tinted(tint):
        picture = np.asarray(player.screenshot())[150:560, 290:970, :3].astype(int)
        return np.argwhere(np.abs(picture - np.array(tint) * 255).max(2) < 6)

    player.click("Side")
    assert not len(tinted(STEADY))
    player.click("Balance")
    assert len(tinted(STEADY)) > 100 and len(tinted(theme.WARNING)) < 20
    hind_knee = player.grip(lambda grip: isinstance(grip, HandleGrip) and (grip.part, grip.handle.name) == (3, "tip"))
    player.drag(hind_knee, player.at((0.2, 0.5, 0.42)), drop=False)
    assert player.bench.history.drafting
    assert not len(tinted(STEADY)) and len(tinted(theme.WARNING)) > 100
    player.press("escape")
    player.release("mouse1")
    assert len(tinted(STEADY)) > 100
    player.click("Balance")
    assert not len(tinted(STEADY))


@pytest.mark.long
def test_the_hud_gives_the_cause_of_a_fall_and_names_a_torn_muscle(start_app):
    player = start_app(faulty.front_heavy())
    drive = player.test_drive()
    player.hold("w")
    player.wait_until(lambda: drive.mover.status["fallen"] or player.wait(1, 0.2))
    player.wait()
    assert any("It has fallen" in line and "weight lies ahead of its feet" in line for line in drive.hud.warnings)
    world = drive.simulation.world
    (leg,) = world[LEGS][(world[LEGS]["side"] == -1) & (world[LEGS]["rank"] == 1)]
    world[MUSCLES]["torn"][leg["axes"][leg["limb_axes"] - 1]] = 0.85
    player.wait()
    assert any("muscle of its left hind knee has torn" in line for line in drive.hud.warnings)
