"""Challenges with no window: costs, rules, medals, ghosts, records, files and commands."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from game.challenges import records
from game.challenges.attempt import Attempt
from game.challenges.cost import cost_of, objections
from game.challenges.course import check_course
from game.challenges.loading import all_challenges, load_challenge
from game.challenges.objective import ChallengeObjective
from game.challenges.records import BestTry, RecordBook
from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.body.components import LINKS
from oe.core import folders
from oe.core.errors import InputError
from oe.mods.catalogue import reload_catalogue
from scenarios.bodies import CATALOGUE, animal, drop, four_legged
from scenarios.challenges import IDS, champion, outcome

DASH = """name = "Dash"
budget = 400
seconds = 20
medals = { bronze = 15, silver = 8, gold = 2 }
place = { x = -112, y = 84, heading = 49 }
gates = [{ x = -104, y = 91 }]
props = [{ file = "flag.glb", x = -104, y = 95 }]
"""


@pytest.fixture
def mod(home):
    """Writes a mod with one challenge among the player's, and returns its folder."""

    def write(text=DASH, encoding="utf-8"):
        (folder := folders.mods() / "games" / "challenges").mkdir(parents=True, exist_ok=True)
        (folder.parent / "mod.toml").write_text('id = "games"\nversion = "1.0"\n')
        shutil.copy(folders.shipped("models") / "base" / "props" / "flag.glb", folder.parent)
        (folder / "dash.toml").write_text(text, encoding)
        reload_catalogue()
        return folder.parent

    yield write
    shutil.rmtree(folders.mods(), ignore_errors=True)
    reload_catalogue()


@pytest.fixture(scope="module")
def sprinted():
    (attempt := Attempt(file := load_challenge("sprint"), champion("sprint"), recorded=True)).play()
    return file, attempt, BestTry.of(file, attempt, by_autopilot=True)


def test_every_stock_challenge_is_sound_and_has_a_champion():
    found, errors = all_challenges()
    assert not errors and len(found) >= 18 and sorted(file.id for file in found) == IDS
    assert {file.challenge.element for file in found} == {"land", "water", "air"}
    for file in found:
        check_course(file)


@pytest.mark.parametrize("name", [n if n in ("jet", "haul") else pytest.param(n, marks=pytest.mark.long) for n in IDS])
def test_gold_is_won_within_the_budget(name):
    assert outcome(name, champion(name)).medal == "gold"


def test_size_parts_and_better_organs_each_cost_more():
    body = four_legged()
    plain = cost_of(report_card(body))
    assert cost_of(report_card(edits.scale(body, 1.5))).size == pytest.approx(1.5 * plain.size, rel=0.03)
    assert cost_of(report_card(drop(body, "skin-wing", at=0.7)[0])).parts > plain.parts + 20
    hearts = (drop(body, name, offset=(0, 0, 0))[0] for name in ("tube-heart", "great-heart"))
    simple, great = (cost_of(report_card(each)).organs for each in hearts)
    assert great > simple


@pytest.mark.parametrize(
    ("name", "starter", "reason"),
    [
        ("sprint", "elephant", "over the budget"),
        ("slither", "gecko", "no legs"),
        ("pearl", "fish", "no gills"),
        ("heavy-lift", "bird", "at least 20 kg"),
        ("sprint", "tree", "rooted"),
        ("sprint", "windup", "flesh"),
    ],
)
def test_a_body_that_breaks_a_rule_is_told_which(name, starter, reason):
    assert reason in " ".join(objections(load_challenge(name).challenge, report_card(CATALOGUE.creature(starter))))


def test_a_failed_try_says_what_went_wrong():
    result = outcome("bull", animal("ostrich"))
    assert (result.medal, result.ending) == (None, "It was brought down.") and result.advice.startswith("It fell after")


@pytest.mark.long
def test_a_slow_body_does_not_escape_a_hunter_by_being_too_low_to_bite():
    result = outcome("hunter", CATALOGUE.creature("serpent"))
    assert result.ending == "It was caught." and result.medal in (None, "bronze")


def test_the_score_does_not_depend_on_the_frame_rate(sprinted):
    file, first, _ = sprinted
    again = Attempt(file, first.blueprint)
    while not again.is_over:
        again.advance(1 / 47)
    assert again.outcome() == first.outcome() and first.outcome().medal == "gold"


def test_a_ghost_is_where_the_body_was(sprinted):
    file, first, record = sprinted
    again = Attempt(file, first.blueprint)
    again.advance(4.0)
    poses = records.FORMAT.from_text(records.FORMAT.to_text(record)).ghost.at(again.simulation.time)[0]
    assert np.abs(poses[:, 3, :3] - again.simulation.world[LINKS]["pose"][:, 3, :3]).max() < 0.05


def test_only_a_better_try_replaces_the_record(sprinted):
    (file, _, record), said = sprinted, []
    assert RecordBook(said.append).offer(file, record)
    assert not RecordBook(said.append).offer(file, record.changed(score=record.score + 1))
    assert RecordBook(said.append).offer(file, record.changed(score=record.score - 1))
    assert RecordBook(said.append).best("sprint").score == record.score - 1 and not said


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "ends too soon"),
        (lambda text: text.replace('"links": ', '"links": 1'), "do not match"),
        (lambda text: text.replace('"score": ', '"score": -'), "score"),
    ],
)
def test_a_damaged_record_is_named_and_set_aside(sprinted, damage, cause):
    (file, _, record), said, path = sprinted, [], records.path_of("sprint")
    path.parent.mkdir(parents=True)
    path.write_text(text := damage(records.FORMAT.to_text(record)))
    book = RecordBook(said.append)
    assert book.best("sprint") is None and str(path) in said[0] and cause in said[0]
    assert book.offer(file, record) and path.with_suffix(".damaged").read_text() == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_mods_challenge_is_checked_listed_and_run(mod, run, encoding):
    status, output, _ = run("mod", "check", mod(encoding=encoding), "--json")
    assert status == 0 and json.loads(output)["challenges"] == ["games:dash"]
    assert json.loads(run("challenge", "list", "--json")[1])["challenges"][-1]["id"] == "games:dash"
    result = json.loads(run("challenge", "run", "games:dash", "strider", "--headless", "--json")[1])
    assert result["medal"] in ("silver", "gold") and result["cost"] < result["budget"] == 400


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("budget = 400", "budget = 400 points", "line 2"),
        ("budget", "budgit", "budget"),
        ("gold = 2", "gold = 9", "gold lower than silver"),
        ("y = 91", "y = 91, z = -30", "under the ground"),
        ("flag.glb", "../flag.glb", "props[0]"),
        ("flag.glb", "mod.toml", "props[0]"),
        ("seconds = 20", 'rival = { creature = "tree", x = 0, y = 0 }', "rooted"),
    ],
)
def test_a_damaged_challenge_is_refused_plainly(mod, run, old, new, cause):
    status, _, errors = run("mod", "check", mod(DASH.replace(old, new)))
    assert status == 1 and "dash.toml" in errors and cause in errors and "Traceback" not in errors


def test_one_damaged_challenge_leaves_the_others(mod):
    mod("name = ")
    found, errors = all_challenges()
    assert len(found) == len(IDS) and len(errors) == 1
    with pytest.raises(InputError, match="sprint"):
        load_challenge("sprnt")


def test_the_manuals_challenge_can_be_won(mod):
    manual = (Path(__file__).parents[1] / "docs" / "modding.md").read_text(encoding="utf-8")
    mod(manual.partition("## A challenge in five minutes")[2].partition("```toml")[2].partition("```")[0])
    assert outcome("games:dash", CATALOGUE.creature("strider")).medal


def test_getting_farther_counts_for_evolution_even_if_the_race_is_not_finished():
    trial, scores = ChallengeObjective("jet").trial(champion("jet"), 0), []
    while not trial.is_over:
        trial.tick()
        scores.append(trial.score)
    assert 0 < scores[len(scores) // 3] < scores[-2] < 100 < scores[-1]


@pytest.mark.long
def test_evolution_and_training_take_a_challenge_as_their_goal(mod, run):
    mod()
    evolve = "evolve", "strider", "--run", "run", "--workers", 1, "--json"
    status, output, _ = run(*evolve, "--challenge", "games:dash", "--population", 2, "--generations", 1)
    assert status == 0 and json.loads(output)["goal"] == "games:dash" and json.loads(output)["start_fitness"] > 30
    assert json.loads(run(*evolve, "--resume", "--generations", 2)[1])["generations"] == 2
    assert "over the budget" in run("evolve", "elephant", "--run", "other", "--challenge", "sprint")[2]
    status, *_ = run("learn", "strider", "-o", "a.creature", "--challenge", "games:dash", "--rounds", 1, "--workers", 1)
    assert status == 0 and Path("a.creature").exists()
