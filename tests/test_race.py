"""The nursery's race of a whole generation, and its descriptions."""

from functools import partial

import numpy as np
import pytest

from oe.editor.breeding import racers
from oe.editor.breeding.race import FINISH_PAUSE, SHORTEST, Playback, Race, Races
from oe.editor.breeding.racers import Racer
from oe.editor.breeding.text import score_text
from oe.editor.breeding.track import Track
from oe.search.evolution import evaluation
from oe.search.evolution.evaluation import BreedingJob, EvaluationSetup, Scores
from oe.search.evolution.goals import RUN_UP, AncestorSize, EvolutionConfig, score
from oe.search.evolution.recording import Recorder
from oe.search.evolution.run import Evolution
from oe.search.mutation.breeding import Offspring
from oe.search.workers import Workers
from oe.ui.widgets import Box
from tests.test_breeding_app import open_nursery

VIEW = Box(278, 82, 702, 610)  # The track's place in a window of 1280x720.


def job_for(blueprint, goal):
    setup = EvaluationSetup(EvolutionConfig(goal=goal), AncestorSize.of(blueprint), (0, 1, 2))
    return BreedingJob((blueprint,), 1, setup, Scores(1e3, 1e3))


def race_of(lanes, generation=1, goal="swim"):
    return Race(generation, goal, "m/s", first_number=1, to_beat=1.0, lanes=lanes)


def test_a_recording_is_of_the_trial_that_gave_the_score(catalogue):
    fish, recorder = catalogue.creature("fish"), Recorder(follows_course=True)
    trial = fish, EvolutionConfig(goal="swim"), AncestorSize.of(fish), 0
    watched = score(*trial, watch=recorder.watch)
    recording = recorder.recording()
    counted = recording.progress[int(RUN_UP * (recording.full_length - 1)) :]
    assert watched == score(*trial)
    assert (counted[-1] - counted[0]) / (len(counted) - 1) / recording.frame_seconds == pytest.approx(watched)
    assert (len(recording.poses), recording.fell) == (recording.full_length, False)


def test_watching_a_run_changes_nothing_in_it(catalogue, tmp_path):
    races, workers, config = Races(), Workers(0), EvolutionConfig(goal="swim", population=2)
    plain, watched = (Evolution.begin(tmp_path / name, catalogue.creature("fish"), config) for name in "ab")
    assert list(plain.run(workers, 2)) == list(watched.run(workers, 2, partial(races.judge, workers)))
    assert (races.finished.generation, races.finished.first_number, len(races.finished.recordings)) == (2, 3, 2)


def test_a_body_that_cannot_be_drawn_keeps_its_score(catalogue, monkeypatch):
    job = job_for(catalogue.creature("fish"), "swim")
    monkeypatch.setattr(racers, "make_lod_model", lambda *_: 1 / 0)
    assert racers.breed_and_record(job) == Racer(evaluation.breed_and_evaluate(job), None)


@pytest.mark.long
@pytest.mark.parametrize(
    ("goal", "name"),
    [
        ("run", "beetle"),
        ("swim", "fish"),
        ("fly", "bird"),
        ("jump", "strider"),
        ("climb", "strider"),
        ("economy", "strider"),
    ],
)
def test_every_goal_has_32_lanes_in_view_in_which_racers_gain_ground(catalogue, goal, name):
    racer = racers.breed_and_record(job_for(catalogue.creature(name), goal))
    track, frames = Track(race_of([racer] * 32, goal=goal), VIEW, 0), range(len(racer.replay.recording.poses))
    assert track.numbers == range(32)
    for lane in (0, 31):
        pixels = track.camera.project(np.array([track.centre(lane, racer.replay, frame) for frame in frames]))
        assert ((pixels > 0) & (pixels < VIEW[2:])).all()
        across, up = np.ptp(pixels, axis=0)
        assert up > 5 if goal == "jump" else across > 350


def test_the_last_of_a_thousand_lanes_can_be_scrolled_to():
    track = Track(race_of([None] * 1000), VIEW, 1)
    assert track.numbers[-1] == 999
    assert track.row(1000).y < VIEW.y + VIEW.height


def test_a_race_is_seen_whole_before_the_next_and_a_stopped_one_is_dropped():
    races, playback, whole_race = Races(), Playback(), SHORTEST + FINISH_PAUSE
    first = races.under_way = race_of([Racer(None), None])
    playback.tick(0, races)
    assert playback.race is first
    first.lanes[1], races.finished, races.under_way = Racer(None), first, race_of([None, None], 2)
    playback.tick(whole_race, races)
    assert playback.race is first
    playback.tick(whole_race, races)
    assert playback.race.generation == 2
    races.under_way = None
    playback.tick(0, races)
    assert playback.race is first


def test_scores_have_no_exponents():
    assert [score_text(value, "m") for value in (3312.0, 7.2049, 3e-9)] == ["3310 m", "7.2 m", "0 m"]


@pytest.mark.long
def test_lanes_fill_as_results_arrive_and_a_racer_is_picked_and_opened(start_app, strider):
    player = start_app(strider)
    page, job = open_nursery(player).evolution_page, player.app.router.evolution_job
    player.click("Evolve")
    player.enter("population", "8")
    player.enter("generations", "1")
    player.click("Start")
    player.wait_for_workers(lambda: job.races.finished or (job.races.under_way and job.races.under_way.judged))
    assert job.races.under_way
    player.wait_for_workers(lambda: not job.is_busy)
    player.app.ui.notify("")
    page.race_view.playback = Playback()

    def coats_in(lane):
        """Where the coloured pixels are across a grey lane."""
        x, y, width, height = map(round, player.app.ui.controls[f"lane {lane + 1}"])
        pixels = picture[y : y + height, x + 40 : x + width - 110]
        return np.nonzero(np.ptp(pixels, axis=2) > 110)[1]

    picture, race = np.asarray(player.screenshot().convert("RGB"), int), job.races.finished
    assert all(len(coats_in(lane)) > 20 and np.median(coats_in(lane)) < 150 for lane in range(8))
    page.race_view.playback.tick(0.95 * race.seconds, job.races)
    picture = np.asarray(player.screenshot().convert("RGB"), int)
    assert coats_in(race.leader).max() > 400
    assert race.lanes[race.leader].offspring.scores.first_score == max(r.offspring.scores[0] for r in race.lanes)

    lane = (race.leader + 1) % 8
    player.click(f"lane {lane + 1}")
    player.click("Edit racer")
    assert player.bench.blueprint == race.lanes[lane].offspring.blueprint.changed(name=f"Strider {lane + 1}")


@pytest.mark.long
def test_long_descriptions_are_drawn_whole_and_clear_of_what_is_below(start_app, strider, tmp_path):
    changes = ", ".join(["more muscle in its hind limbs"] * 12)
    player = start_app(strider.changed(name="Great spotted strider " * 3 + "of the north"))
    scene, controls, job = open_nursery(player), player.app.ui.controls, player.app.router.evolution_job
    offspring = scene.selection_page.litter.offspring
    offspring[1] = Offspring(offspring[1].blueprint, changes)
    player.wait(2)
    text, picture = controls["changes 1"], controls["offspring 1"]
    assert text.height > 70
    assert text.x + text.width < picture.x + picture.width
    assert picture.y + picture.height < text.y < controls["offspring 4"].y - text.height

    evolution = Evolution.begin(tmp_path / "run", player.bench.blueprint, EvolutionConfig(goal="jump", population=2))
    *_, checkpoint = evolution.run(Workers(0), 1)
    ancestor, child = checkpoint.members[:2]
    evolution.checkpoint = checkpoint.changed(members=(ancestor, child.changed(changes=changes, fitness=9.0)))
    job.evolution = evolution
    player.click("Evolve")
    player.move("portrait 0")
    about, tooltip = controls["about"], controls["pointed at"]
    assert 40 < about.height < controls["lineage"].y - about.y
    assert about.x + about.width < VIEW.x + VIEW.width
    assert tooltip.height > 70
    assert tooltip.x + tooltip.width < 1280
