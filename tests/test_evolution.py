"""Goals, their guards against cheats, and whole runs."""

import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from oe.blueprint import edits
from oe.blueprint.edits import movement_edits, placing
from oe.blueprint.formats import creature_file
from oe.blueprint.movement import JointAxis
from oe.blueprint.parts import Bone, Joint
from oe.core.errors import InputError
from oe.habitat.conditions import AIRS, DRY, EARTH
from oe.search.cluster import Cluster
from oe.search.evolution import evaluation
from oe.search.evolution.goals import AncestorSize, EvolutionConfig, GoalTrial, score
from oe.search.evolution.run import Evolution
from oe.search.evolution.run_folder import RunFolder
from oe.search.mutation.mutator import limbs_of
from oe.search.workers import Workers
from scenarios.bodies import CATALOGUE
from tests.test_workers import job

SMALL = EvolutionConfig(population=4, seed=2)


def scored(blueprint, ancestor=None, refinement=1, **config):
    return score(blueprint, EvolutionConfig(**config), AncestorSize.of(ancestor or blueprint), 0, refinement)


def evolved(path, executor, generations=2, config=SMALL):
    evolution = Evolution.begin(path, CATALOGUE.creature("strider"), config)
    for _ in evolution.run(executor, generations):
        pass
    return evolution


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return evolved(tmp_path_factory.mktemp("runs") / "alone", Workers(0))


def same_run(path, reference):
    folder = RunFolder(path)
    return (folder.read(), creature_file.load(folder.best)) == (
        reference.checkpoint,
        creature_file.load(reference.folder.best),
    )


@pytest.mark.parametrize(
    ("goal", "good", "poor"),
    [
        ("run", "strider", "fish"),
        ("swim", "fish", "beetle"),
        ("fly", "bird", "beetle"),
        ("jump", "strider", "serpent"),
        ("climb", "strider", "fish"),
        ("economy", "beetle", "fish"),
    ],
)
def test_each_goal_favours_the_body_that_is_made_for_it(goal, good, poor):
    assert scored(CATALOGUE.creature(good), goal=goal) > 2 * scored(CATALOGUE.creature(poor), goal=goal)


def test_the_craters_water_air_and_gravity_count(strider):
    assert scored(strider, goal="jump", conditions=EARTH.changed(gravity=6)) > 1.2 * scored(strider, goal="jump")
    assert scored(strider, conditions=EARTH.changed(water_level=100)) < 0.4 * scored(strider)
    bird = CATALOGUE.creature("bird")
    assert scored(bird, goal="fly", conditions=EARTH.changed(air=AIRS["vacuum"])) < 0.2 * scored(bird, goal="fly")
    with pytest.raises(InputError, match="too dry"):
        scored(strider, goal="swim", conditions=DRY)


@pytest.mark.parametrize(
    ("goal", "name"), [("run", "strider"), ("jump", "strider"), ("economy", "strider"), ("swim", "fish")]
)
def test_size_alone_wins_nothing(goal, name):
    body = CATALOGUE.creature(name)
    assert max(scored(edits.scale(body, k), body, goal=goal) for k in (0.6, 1.8)) < 1.05 * scored(body, goal=goal)


def test_nor_does_growing_tall_or_toppling(strider):
    def on_stilts(limbs, factor):
        return edits.replace(strider, *(part.scaled(factor, 1) for limb in limbs for part in limb))

    assert scored(on_stilts(limbs_of(strider), 1.6), strider) < 1.05 * scored(strider)
    tower = edits.delete(on_stilts(limbs_of(strider), 6), limbs_of(strider)[1][0].id)
    attempt = GoalTrial(tower, EvolutionConfig(), AncestorSize.of(strider), 0)
    start = attempt.mover.now["centre"].copy()
    while not attempt.is_over:
        attempt.tick()
    assert attempt.has_fallen
    assert math.dist(attempt.mover.now["centre"], start) > 1
    assert attempt.score == 0


def test_nor_does_whipping_a_tiny_limb():
    log = edits.new_creature()
    log = edits.set_ranges(log, 1, None)
    whip = [Joint(id=1, at=0.0), Bone(id=2, parent=1, length=0.06, girth=0.008, swing=-1.5)]
    whipping, joint = placing.graft(log, whip, 1)
    whipping, number = movement_edits.add_actuator(whipping, JointAxis(part=joint + 1), 1e3, cycle=0.03)
    whipping = movement_edits.set_keys(whipping, number, "keys", [(0, -0.8), (0.01, 0.8)])
    assert max(scored(whipping, goal=goal) for goal in ("swim", "run")) < 0.03


def test_a_run_improves_and_its_champion_replays_exactly_and_at_a_finer_step(reference):
    checkpoint, best = reference.checkpoint, creature_file.load(reference.folder.best)
    assert checkpoint.champion.fitness > 1.05 * checkpoint.members[0].fitness
    assert evaluation.evaluate(best, reference.setup).fitness == checkpoint.champion.fitness
    assert score(best, SMALL, reference.ancestor_size, 999, 4) > 0.8 * checkpoint.champion.fitness
    assert len({member.niche for member in checkpoint.archive}) == len(checkpoint.archive)
    assert checkpoint.lineage(checkpoint.champion.number)[0].number == 0


@pytest.mark.long
def test_two_workers_give_the_same_run(reference, tmp_path):
    with Workers(2) as workers:
        evolved(tmp_path / "run", workers)
    assert same_run(tmp_path / "run", reference)


@pytest.mark.long
def test_so_does_a_cluster_where_a_crash_costs_only_its_own_job(reference, tmp_path):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Cluster(local.scheduler_address, 60) as cluster,
    ):
        evolved(tmp_path / "run", cluster)
        assert cluster.map(job, ["a", "crash", "b"]) == ["a", None, "b"]
    assert same_run(tmp_path / "run", reference)


@pytest.mark.long
@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("import oe.core.version as version; version.source_digest = lambda: 'stale'", "build stale of OE"),
        ("import sys; sys.modules['oe.core.version'] = None", "an older OE"),
    ],
)
def test_a_worker_with_another_version_is_refused_by_name(tmp_path, change, said):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local, Client(local) as client:
        stale = local.workers[1].worker_address
        client.run(exec, change, {}, workers=[stale])
        with Cluster(local.scheduler_address, 60) as cluster, pytest.raises(InputError) as refusal:
            cluster.map(job, ["a"])
    assert f"'1' at {stale} has {said}" in str(refusal.value)


@pytest.mark.long
def test_so_does_one_worker_that_is_killed_and_resumed_and_it_never_draws(reference, tmp_path):
    path, script = tmp_path / "run", tmp_path / "command.py"
    script.write_text(
        "import sys\n"
        "sys.modules.update(dict.fromkeys(('oe.mesh.skin', 'oe.render.canvas', 'oe.mesh.coverings.outfit')))\n"
        "from game.cli import main\n"
        "if __name__ == '__main__': main()\n"
    )
    command = [sys.executable, script, "evolve", "strider", "--run", path, "--workers", "1", "--json"]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen([*command, "--population", "4", "--seed", "2"], env=environment) as first:
        while not ((path / "run.json").exists() and RunFolder(path).read().generations):
            assert first.poll() is None
            time.sleep(0.05)
        first.kill()
    resumed = subprocess.run(
        [*command, "--resume", "--generations", "2"], env=environment, capture_output=True, check=True
    )
    figures = json.loads(resumed.stdout)
    assert (figures["generations"], figures["evaluations"]) == (2, 8)
    assert figures["best_fitness"] > figures["start_fitness"]
    assert same_run(path, reference)


@pytest.mark.long
def test_a_trial_that_crashes_scores_nothing_and_the_run_goes_on(tmp_path, monkeypatch):
    def breed(parents, seed, *arguments, real=evaluation.breed, **options):
        return real(parents, seed, *arguments, **options) if seed[1] % 2 else 1 / 0

    monkeypatch.setattr(evaluation, "breed", breed)
    checkpoint = evolved(tmp_path / "run", Workers(0), 1).checkpoint
    assert (checkpoint.generations, checkpoint.failures) == (1, 2)


def test_a_folder_is_never_overwritten_and_a_damaged_run_is_named(reference, tmp_path, strider):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (reference.folder.path, tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(InputError, match="never overwritten"):
            Evolution.begin(path, strider, SMALL)
    document = json.loads((reference.folder.path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(document | {"members": document["members"][1:]}))
    with pytest.raises(InputError, match=r"run\.json.*rise from 0"):
        Evolution(RunFolder(tmp_path))
