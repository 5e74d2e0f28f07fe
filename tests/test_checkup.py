"""The report card does not contradict itself, its trials name causes, and the fixes that it offers work."""

import json
import math
import re

import numpy as np
import pytest

from oe.analysis.card import report_card
from oe.analysis.naming import joint_name, underside_name
from oe.analysis.sprint import RUNNING_LIMITS
from oe.blueprint import edits
from oe.blueprint.formats import creature_file
from oe.blueprint.gaits import GAITS, WALK
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone
from oe.blueprint.parts import organs as kinds
from oe.body import sizing
from oe.body.balance import balance_of
from oe.body.components import AXES, LEGS, LINKS
from oe.body.grow import grow
from oe.body.report import leg_parts
from oe.checkup import causes, remedies
from oe.checkup.causes import Fault
from oe.checkup.fixes import practice
from oe.checkup.hillside import Hillside
from oe.checkup.results import SEARCHING, check_up, checkup_of, with_next_fix, with_trials
from oe.checkup.strain import StrainRecord
from oe.checkup.trials import CheckupEpisode, Outcome, Subject, Task, run_land_trials, run_trial
from oe.control.components import DRAGGED
from oe.habitat.conditions import EARTH
from oe.physiology import rates
from oe.physiology.components import MUSCLES
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import BlewUpError, rigged
from scenarios.bodies import FLAT, animal, of_kind, on_flat
from scenarios.messy import messy
from tests import faulty


def tried(blueprint):
    return with_trials(report_card(blueprint), check_up(blueprint))


def trial(blueprint, task, **options):
    return run_trial(Subject(blueprint, EARTH), task, **options)


def small_lunged(blueprint, size):
    return edits.replace(blueprint, *(lung.changed(size=size) for lung in of_kind(blueprint, kinds.Lung)))


def weak_winged():
    bird = animal("bird")
    return edits.set_values(bird, bird.root.id, points=tuple(p.changed(muscle=0.25) for p in bird.spine.points))


@pytest.mark.parametrize(
    ("make", "way", "words"),
    [
        (lambda: sizing.resize(animal("strider"), "length", 91), "walk", "which break at"),
        (faulty.feeble, "walk", "can hold up only"),
        (faulty.front_heavy, "walk", "it will topple"),
        (lambda: small_lunged(faulty.sound(), 0.08), "walk", "tires at once"),
        (lambda: animal("dragon"), "fly", "soon spent"),
    ],
)
def test_with_no_trials_a_card_claims_nothing_that_one_of_its_problems_rules_out(make, way, words):
    card = report_card(make())
    assert any(words in problem.sentence for problem in card.problems)
    assert not getattr(card.body.can, way) and not card.physique.lives.air


@pytest.mark.long
@pytest.mark.parametrize(
    ("make", "words"),
    [(lambda: sizing.resize(animal("dragon"), "mass", 12), "heart and lungs"), (weak_winged, "wing muscles")],
)
def test_a_flyer_that_would_be_spent_is_told_what_it_lacks_and_flies_once_that_is_fixed(make, words):
    (problem,) = report_card(flyer := make()).problems
    assert words in problem.sentence and not trial(flyer, Task.FLY).passed
    assert report_card(problem.mend(flyer)).body.can.fly and trial(problem.mend(flyer), Task.FLY).passed


@pytest.mark.long
def test_the_command_gives_a_sound_walkers_speeds_from_its_trials(run):
    assert json.loads(run("info", "strider", "--json")[1])["trials"] is None
    info = json.loads(run("info", "strider", "--trials", "--json")[1])
    found = info["trials"]
    assert info["can"]["walk"] and not info["can"]["fly"] and found["fly_m_s"] is None
    assert 0.3 < found["walk_m_s"] < found["sprint_m_s"] and found["stands_still"]
    sprint = info["sprint"]
    assert sprint["measured"] and sprint["top_speed_m_s"] == found["sprint_m_s"]
    assert sprint["gait"] in GAITS.keys() - {WALK} and sprint["limit"] in RUNNING_LIMITS.values()


def test_before_trials_the_card_estimates_a_top_speed_and_says_why_a_body_never_runs(run):
    strider, fish = (json.loads(run("info", name, "--json")[1])["sprint"] for name in ("strider", "fish"))
    assert fish is None and not strider["measured"] and strider["lasts_s"] > 0
    assert re.search(r"Top speed +about [\d.]+ m/s", run("info", "strider")[1])
    tortoise = report_card(animal("tortoise")).physique.sprint
    tried = trial(animal("tortoise"), Task.SPRINT).sprint
    assert (tortoise.gait, tortoise.limit) == (tried.gait, tried.limit) == (WALK, "build")
    assert tortoise.top_speed_m_s == pytest.approx(tried.top_speed_m_s, rel=0.4)
    assert tortoise.top_speed_m_s < 0.2 * strider["top_speed_m_s"]


def test_a_sprint_lasts_about_as_long_as_the_card_says():
    strider = animal("strider")
    lasts = trial(strider, Task.SPRINT).sprint.lasts_s
    simulation = on_flat(strider)
    mover = simulation.movers.of(0)
    mover.controls["forward"] = mover.controls["effort"] = 1
    while mover.energy["reserve"] > rates.TIRING and simulation.time < 2 * lasts:
        simulation.advance(0.25)
    assert 0.7 * lasts < simulation.time < 1.5 * lasts


@pytest.mark.long
def test_the_command_says_what_happens_to_a_body_whose_build_looks_sound(run, tmp_path):
    creature_file.save(faulty.stiff_legged(), tmp_path / "stiff.creature")
    assert json.loads(run("info", "stiff.creature", "--json")[1])["can"]["walk"]
    info = json.loads(run("info", "stiff.creature", "--trials", "--json")[1])
    assert not info["can"]["walk"] and info["trials"]["walk_m_s"] is None
    assert "cannot turn far enough" in info["problems"][0]
    assert "Swims" in run("info", "fish", "--trials")[1]
    assert run("info", "tree", "--trials")[0] == 0


@pytest.mark.long
@pytest.mark.parametrize(("name", "speed"), [("serpent", "crawl_m_s"), ("fish", "swim_m_s"), ("bird", "fly_m_s")])
def test_each_way_of_moving_is_tried_and_is_no_problem_to_a_body_not_built_for_it(name, speed):
    card = tried(animal(name))
    assert getattr(card.measured, speed) > 0.3
    assert not any(word in problem.sentence for problem in card.problems for word in ("swims", "crawls", "air"))


def test_trials_are_held_in_the_cards_own_gravity():
    assert not run_trial(Subject(edits.scale(faulty.sound(), 4), EARTH.changed(gravity=30)), Task.WALK).passed


def test_a_walker_that_is_short_of_breath_is_said_to_tire():
    outcome = trial(small_lunged(edits.scale(faulty.sound(), 2), 0.06), Task.WALK, seeds=[0])
    assert outcome.cause.fault == Fault.BREATHLESS and "W/kg" in outcome.cause.sentence


def test_legs_that_may_be_too_weak_are_a_doubt_which_a_trial_settles():
    horse = edits.scale(animal("horse"), 1.5)
    horse = edits.replace(horse, *(bone.changed(muscle=0.1) for bone in of_kind(horse, Bone)))
    card = report_card(horse)
    assert 0.5 < card.physique.strength_for_weight < 1 and card.body.can.walk and card.physique.lives.land
    assert any("may stumble" in problem.sentence for problem in card.problems)
    checkup = checkup_of(Subject(horse, EARTH), {Task.WALK: Outcome(passed=True, speed=1.0)})
    assert not any("may stumble" in problem.sentence for problem in with_trials(card, checkup).problems)


def test_a_body_that_fails_only_on_the_hillside_can_walk_and_is_told_of_its_trouble():
    body = messy(15).blueprint  # A tortoise whose shell catches on bumps.
    subject = Subject(body, EARTH)
    card = with_trials(report_card(body), checkup_of(subject, run_land_trials(subject)))
    assert card.body.can.walk and card.measured.walk_m_s > subject.least_speed
    assert any("can walk on easy ground, but on a rough slope" in problem.sentence for problem in card.problems)


def test_only_a_walker_that_is_tall_enough_to_step_on_boulders_meets_them_on_the_hillside():
    def boulders(name, easy=False):
        return len(Hillside(easy=easy)(rigged(animal(name)), "land", 0).land.solids)

    assert boulders("giraffe") > 0 == boulders("strider") == boulders("giraffe", easy=True)


def test_a_blow_up_is_a_failed_trial(monkeypatch):
    def blow_up(*_):
        raise BlewUpError("too extreme")

    monkeypatch.setattr(LandscapeSimulation, "advance", blow_up)
    card = tried(faulty.sound())
    assert not card.body.can.walk and "too extreme for the physics" in card.problems[0].sentence


@pytest.mark.long
@pytest.mark.parametrize(
    ("make", "cause", "fix"),
    [
        (faulty.feeble, "is too weak for its load", "muscle"),
        (faulty.front_heavy, "weight lies ahead of its feet", "Move the"),
        (faulty.stiff_legged, "cannot turn far enough", "Widen"),
    ],
)
def test_a_failure_names_its_cause_and_its_part_and_the_fix_on_offer_makes_it_walk(make, cause, fix):
    body = make()
    subject = Subject(body, EARTH)
    checkup = checkup_of(subject, run_land_trials(subject))
    card = with_trials(report_card(body), checkup)
    (problem,) = card.problems
    assert not card.body.can.walk and cause in problem.sentence and problem.part in leg_parts(grow(body))
    assert (problem.fix, problem.mend) == (SEARCHING, None)
    (problem,) = with_trials(report_card(body), with_next_fix(checkup)).problems
    assert fix in problem.fix
    assert trial(problem.mend(body), Task.WALK, seeds=[0]).passed


def test_a_wider_stance_keeps_up_a_body_that_tipped_sideways():
    narrow = faulty.narrow_statue()
    assert not trial(narrow, Task.STAND).passed
    assert trial(remedies.spread_legs(narrow, leg_parts(grow(narrow)), 0.3), Task.STAND).passed


def test_a_longer_tail_keeps_up_a_body_that_tipped_forwards_and_leaves_its_legs_in_place():
    def lean(blueprint):
        subject = Subject(blueprint, EARTH)
        run = CheckupEpisode(subject, Task.STAND, subject.level_ground(subject.world, "land", 0))
        run.go(4)
        return math.inf if run.is_down else math.acos(run.mover.now["up"][2])

    before = faulty.front_heavy_statue()
    after = remedies.stretch_tail(before, 2.5)
    assert not balance_of(grow(before)).is_over_feet and balance_of(grow(after)).is_over_feet
    assert lean(after) < 0.1 < 0.3 < lean(before)
    for hip in faulty.hips(before):
        assert lay_out(after).sites[hip.id].position == pytest.approx(lay_out(before).sites[hip.id].position, abs=0.04)


@pytest.mark.long
def test_practice_changes_only_how_it_moves_and_speeds_up_a_dawdler():
    dawdler = faulty.dawdler()
    practised = practice(Subject(dawdler, EARTH), Task.WALK).apply(dawdler)
    assert practised.parts == dawdler.parts
    assert trial(practised, Task.WALK, seeds=[0]).speed > 1.1 * trial(dawdler, Task.WALK, seeds=[0]).speed


def test_joints_are_named_by_side_and_place():
    def names(name):
        world = rigged(animal(name))
        return {joint_name(world, link) for link in world[AXES]["link"]}

    assert {"left hind knee", "right front hip", "left front ankle", "neck", "back", "tail"} <= names("horse")
    assert {"left knee", "right hip", "left wing"} <= names("bird")
    horse = rigged(animal("horse"))
    assert "hind knee" in {joint_name(horse, link, sided=False) for link in horse[AXES]["link"]}
    assert "chest" in {underside_name(horse, link) for link in horse[AXES]["link"]}
    assert "right middle hip" in names("ant") and "12th left knee" in names("centipede")


def test_causes_are_read_from_the_creatures_own_rows_among_others():
    other, horse = rigged(animal("raptor")), rigged(animal("horse"))
    simulation = LandscapeSimulation([(other, Placement()), (horse, Placement(x=9))], FLAT)
    strain = StrainRecord(horse, simulation, 1)
    assert causes.injury(strain) is None
    legs = simulation.world[LEGS][-2:]
    (leg,) = legs[legs["side"] == -1]
    simulation.world[MUSCLES]["torn"][leg["axes"][leg["limb_axes"] - 1]] = 0.35
    hurt = causes.injury(strain)
    assert "The muscle of its left hind knee has torn" in hurt.sentence and "more muscle" in hurt.sentence
    assert hurt.part in leg_parts(horse) and causes.injury(StrainRecord(other, simulation, 0)) is None
    head = next(link for link in range(len(horse[LINKS])) if underside_name(horse, link) == "head")
    strain.mover.status["fall_kind"], strain.mover.status["fall_link"] = (
        DRAGGED,
        strain.mover.build["first_link"] + head,
    )
    assert "Its head hangs so low" in causes.cause_of_fall(strain).sentence
    strain.on_rocks = 0.5
    assert causes.cause_of_fall(strain).fault == Fault.TRIPPED


def test_the_footprint_goes_round_every_foot_and_says_how_far_the_weight_is_outside():
    assert balance_of(grow(faulty.sound())).is_over_feet
    balance = balance_of(world := grow(faulty.front_heavy()))
    assert balance.outside[1] == pytest.approx(balance.centre[1] - balance.footprint[:, 1].max())
    feet = world[LEGS]["support"][:, :2]
    assert np.all((balance.footprint.min(0) < feet) & (feet < balance.footprint.max(0)))
