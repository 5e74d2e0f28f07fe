"""The picture follows the hand while another process makes the meshes, and the result is as if it had waited."""

import threading
import time
from itertools import pairwise

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import coat_edits
from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.editor.model import background_card, builds, edited_creature, worker
from oe.editor.model.trial_process import TrialProcess
from oe.editor.tools.grips import HandleGrip
from oe.render.layers import Layer
from scenarios.bodies import CATALOGUE


@pytest.fixture
def player(start_app, strider):
    player = start_app(strider)
    player.bench.worker.on = True
    catch_up(player)
    return player


@pytest.fixture
def gate(monkeypatch):
    """While this is cleared, the worker's jobs wait."""
    gate, run_in = threading.Event(), worker._run_in
    monkeypatch.setattr(worker, "_run_in", lambda *job: gate.wait(60) and run_in(*job))
    gate.set()
    yield gate
    gate.set()


def catch_up(player):
    bench = player.bench
    player.wait()
    player.wait_until(lambda: (bench.skin_mesher.is_fine and bench.card_is_current) or time.sleep(0.05))


def picture(player):
    """The creature by itself, with no handles over it."""
    player.wait()
    return np.asarray(player.editor.viewport.studio.canvas.snapshot(), int)


def differing(a, b):
    return (np.abs(a - b).max(2) > 40).sum()


def spine_point(player, number=3):
    return player.grip(lambda grip: isinstance(grip, HandleGrip) and (grip.part, grip.handle.number) == (1, number))


def forbid_slow_work(monkeypatch, bench):
    def refuse(*_):
        raise AssertionError("this belongs in the worker")

    monkeypatch.setattr(builds.Builder, "changes", refuse)
    monkeypatch.setattr(edited_creature, "make_skin", refuse)
    monkeypatch.setattr(bench, "_worlds", refuse)


def test_a_dragged_spine_looks_like_the_result_before_any_mesh_is_made(player, gate, monkeypatch):
    forbid_slow_work(monkeypatch, player.bench)
    start = spine_point(player)
    player.move(start)
    player.hold("mouse1")
    pictures, meshes = [picture(player)], player.bench.skin_mesher.build.meshes
    gate.clear()
    for rise in (8, 16, 24):
        player.move(start + (0, -rise))
        pictures.append(picture(player))
    assert player.bench.skin_mesher.build.meshes is meshes
    assert all(differing(a, b) > 2000 for a, b in pairwise(pictures))
    gate.set()
    catch_up(player)
    assert differing(pictures[-1], picture(player)) < 0.2 * differing(pictures[0], picture(player))


@pytest.mark.long
def test_a_gesture_gives_the_same_creature_meshes_and_card_as_with_no_worker(start_app, strider, tmp_path):
    results = []
    for on in (True, False):
        player = start_app(strider)
        player.bench.worker.on = on
        catch_up(player)
        player.drag(spine_point(player), spine_point(player) + (12, -20))
        player.move(spine_point(player))
        player.wheel(2)
        catch_up(player)
        player.editor.document.save(tmp_path / "dragged.creature")
        assert player.bench.blueprint != strider
        assert creature_file.load(tmp_path / "dragged.creature") == player.bench.blueprint
        skin = player.bench.skin_mesher.build.meshes.by_name["skin"].vertices.tobytes()
        results.append((player.bench.blueprint, skin, player.bench.latest_card.body))
        for _ in range(2):
            player.press("control", "z")
        catch_up(player)
        assert player.bench.blueprint == strider and player.bench.latest_card.body == report_card(strider).body
        player.editor.document.save(tmp_path / "undone.creature")  # Or the next start would offer an autosave.
    assert results[0] == results[1]


def test_paint_shows_under_the_brush_at_once_and_stays_as_it_was_when_the_worker_has_it(player, gate):
    player.editor.tools.select_tool("Paint")
    before = picture(player)
    gate.clear()
    for height in (0.3, -0.2):
        player.drag(*(player.on_part(1, at, (0.8, 0, height)) for at in (0.4, 0.62)))
    wet = picture(player)
    gate.set()
    catch_up(player)
    assert player.bench.skin_mesher.build.paint is not None
    assert differing(before, wet) > 2000 and differing(wet, picture(player)) < 0.1 * differing(before, wet)


def test_the_card_a_layer_and_a_coat_come_from_the_worker(player, gate, monkeypatch):
    bench, mass = player.bench, player.bench.latest_card.body.mass_kg
    forbid_slow_work(monkeypatch, bench)
    monkeypatch.setattr(background_card.BackgroundCard, "exact", None)
    gate.clear()
    bench.apply(lambda b: coat_edits.add_layer(edits.bulk(b, 1, 1.3), "spots"))
    bench.layer = Layer.MUSCLE
    player.wait(20)
    assert bench.latest_card.body.mass_kg == mass and not bench.card_is_current
    gate.set()
    catch_up(player)
    build = bench.skin_mesher.build
    assert bench.latest_card.body.mass_kg > mass
    assert len(build.meshes.by_name["inner"].triangles) and len(build.tiles) == len(bench.blueprint.coat.layers)


def test_thumbnails_are_meshed_by_the_worker(player, monkeypatch):
    monkeypatch.setattr("oe.render.shots.grow", None)
    thumbnails, item = player.editor.thumbnails, CATALOGUE.items["base:cape"]
    player.wait_until(lambda: thumbnails.of_item(item) or time.sleep(0.05))
    assert thumbnails.of_item(item).get_x_size() > 100


def test_an_autosave_never_waits_for_the_disk_and_a_save_leaves_none_behind(player, monkeypatch, tmp_path):
    disk, write = threading.Event(), files.write_atomically
    monkeypatch.setattr(files, "write_atomically", lambda *what: disk.wait(60) and write(*what))
    player.bench.apply(lambda b: edits.rename(b, "Kept"))
    player.wait(3, seconds=1)
    assert not list(folders.recovery().glob("*.creature"))
    disk.set()
    player.wait_until(lambda: list(folders.recovery().glob("*.creature")))
    assert [creature_file.load(path).name for path in folders.recovery().glob("*.creature")] == ["Kept"]
    player.bench.apply(lambda b: edits.rename(b, "Saved"))
    player.wait(1, seconds=1)
    player.editor.document.save(tmp_path / "saved.creature")
    catch_up(player)
    assert not list(folders.recovery().glob("*.creature"))


@pytest.mark.long
def test_a_worker_that_dies_is_replaced_and_one_that_always_fails_is_done_without(player, monkeypatch):
    bench = player.bench
    bench.worker.process._process.kill()
    bench.apply(lambda b: edits.bulk(b, 1, 1.2))
    catch_up(player)
    assert bench.worker.on and bench.skin_mesher.build.shape.spine.points == bench.blueprint.spine.points
    monkeypatch.setattr(worker, "_run_in", None)
    bench.apply(lambda b: edits.bulk(b, 1, 1.2))
    catch_up(player)
    assert not bench.worker.on and bench.skin_mesher.build.shape.spine.points == bench.blueprint.spine.points


def test_a_job_that_reaches_a_closed_process_fails_and_is_not_waited_for():
    (process := TrialProcess()).close()
    assert isinstance(process.submit(abs, -1).exception(timeout=10), ChildProcessError)


def test_a_build_of_the_last_creature_is_never_shown_on_the_next(player, walker):
    bench = player.bench
    bench.apply(lambda b: edits.bulk(b, 1, 1.2))
    player.wait()
    player.editor.document.start(walker)
    while not bench.skin_mesher.is_fine:
        player.wait()
        assert bench.skin_mesher.build.subject.meshed.parts == walker.parts


def test_leaving_the_editor_ends_the_worker_and_coming_back_finishes_its_work(player):
    player.bench.apply(lambda b: edits.bulk(b, 1, 1.2))
    player.wait()
    process = player.bench.worker.process._process
    player.editor.leave()
    assert process.poll() is not None
    catch_up(player)
    assert player.bench.worker.on
