"""A body's trials and fixes as one record, and the report card that follows from it."""

from typing import NamedTuple

from msgspec.structs import replace

from oe.analysis.card import Card, Measured, habitats, is_hand_driven, likely_sprint
from oe.blueprint.blueprint import Blueprint
from oe.body.components import SURFACES
from oe.body.problems import Problem
from oe.body.report import Abilities, hindrances
from oe.checkup.fixes import Fix, find_fix
from oe.checkup.grounded import flight_aids
from oe.checkup.trials import AFTER_WALKING, WAYS, Outcome, Subject, Task, run_trials
from oe.habitat.conditions import EARTH, Conditions
from oe.physiology import rates

SEARCHING, NO_FIX = "Looking for a fix…", "No simple change mends it."


class Checkup(NamedTuple):
    """The outcomes of one body's trials, and the fixes found so far. It is small enough to send between processes."""

    blueprint: Blueprint
    conditions: Conditions
    outcomes: dict[Task, Outcome]
    troubles: tuple[Task, ...]  # The trials whose outcomes are problems, the gravest first.
    fixes: dict[Task, Fix | None]  # For those that have been searched so far.
    flight_aids: tuple[str, ...] = ()

    @property
    def unsearched(self) -> list[Task]:
        return [task for task in self.troubles if task not in self.fixes]


def check_up(blueprint: Blueprint, conditions: Conditions = EARTH) -> Checkup:
    """Run all the trials, with no search for fixes yet."""
    subject = Subject(blueprint, conditions)
    return checkup_of(subject, run_trials(subject))


def checkup_of(subject: Subject, outcomes: dict[Task, Outcome]) -> Checkup:
    troubles = [task for task in Task if task in outcomes and outcomes[task].cause and _is_built_for(subject, task)]
    if Task.TAKE_OFF in troubles and not outcomes[Task.FLY].passed:  # One warning is enough.
        troubles.remove(Task.TAKE_OFF)
    return Checkup(subject.blueprint, subject.conditions, outcomes, tuple(troubles), {}, flight_aids(subject, outcomes))


def with_next_fix(checkup: Checkup) -> Checkup:
    """Search for a fix to the first trouble that has had no search."""
    task, subject = checkup.unsearched[0], Subject(checkup.blueprint, checkup.conditions)
    return checkup._replace(fixes=checkup.fixes | {task: find_fix(subject, task, checkup.outcomes)})


def _is_built_for(subject: Subject, task: Task) -> bool:
    """Whether to fail this trial is a problem. A horse need not swim, and a body driven by keys need do nothing."""
    if is_hand_driven(subject.blueprint):
        return False
    if task not in (Task.CRAWL, Task.SWIM):
        return True
    if subject.mover.build["leg_count"] or subject.mover.build["winged"]:
        return False
    reasons = hindrances(subject.world, subject.conditions)
    aquatic = not reasons["swim"] and bool(len(subject.world[SURFACES]) or reasons["crawl"])
    return aquatic if task == Task.SWIM else not (aquatic or reasons["crawl"])


def with_trials(card: Card, checkup: Checkup) -> Card:
    """The same creature's card, with what the trials showed in place of the rules of thumb."""
    outcomes, physique = checkup.outcomes, card.physique
    passed = {task for task, outcome in outcomes.items() if outcome.is_able}
    if physique.bone_stress_pa > rates.BREAKING:  # A body that cannot breathe is tried with injuries off.
        passed.discard(Task.WALK)
    can = Abilities(*(task in passed for task in (Task.WALK, Task.CRAWL, Task.SWIM, Task.FLY)))
    speeds = {task: outcomes[task].speed or outcomes[task].easy_speed for task in passed}
    walk, sprint, crawl, swim, fly = map(speeds.get, (Task.WALK, Task.SPRINT, Task.CRAWL, Task.SWIM, Task.FLY))
    feats = (Task.STAND, Task.GET_UP, Task.TAKE_OFF, Task.FLY)
    stands, gets_up, takes_off, stays_up = (task in passed if task in outcomes else None for task in feats)

    overruled = {WAYS.get(task, "walk") for task in (*passed, *checkup.troubles) if task not in AFTER_WALKING}
    if passed and not card.body.legs:
        overruled.add("walk")
    found = [_problem(card, checkup, task) for task in checkup.troubles]
    kept = [problem for problem in card.problems if problem.stops not in overruled]
    bears = can.walk or physique.lives.land
    physique = replace(physique, lives=habitats(card.systems, checkup.conditions, bears, can.fly))
    if Task.SPRINT in outcomes:
        physique = replace(physique, sprint=outcomes[Task.SPRINT].sprint if sprint else None)
    else:
        physique = replace(physique, sprint=likely_sprint(card, checkup.conditions) if can.walk else None)
    measured = Measured(walk, sprint, crawl, swim, fly, stands, gets_up, takes_off, stays_up, checkup.flight_aids)
    return Card(replace(card.body, can=can), physique, (*kept, *found), card.systems, measured)


def _problem(card: Card, checkup: Checkup, task: Task) -> Problem:
    """A failed trial as a problem on the card. If no fix passed, it offers that of any rule of thumb that is broken."""
    outcome = checkup.outcomes[task]
    assert outcome.cause
    sentence = f"{outcome.trouble} {outcome.cause.sentence}"
    if WAYS.get(task) == "fly" and checkup.flight_aids:
        sentence += f" It would fly with {'; or '.join(checkup.flight_aids)}."
    problem = Problem(sentence, outcome.cause.part, SEARCHING, automatic=True)
    if task not in checkup.fixes:
        return problem
    if fix := checkup.fixes[task]:
        return problem._replace(fix=fix.label, mend=fix.apply)
    rule = next((rule for rule in card.problems if rule.stops == WAYS.get(task, "walk") and rule.mend), None)
    if rule and not outcome.passed and task not in AFTER_WALKING:
        return problem._replace(fix=rule.fix, mend=rule.mend)
    return problem._replace(fix=NO_FIX)
