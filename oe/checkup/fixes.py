"""The search for a fix: candidates in order of likelihood, each put through the trial that the body failed."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from oe.analysis.card import add_muscle, enlarge_organs, oxygen_organs
from oe.analysis.naming import joint_name
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body import problems
from oe.body.balance import balance_of
from oe.body.components import AXES, LEGS
from oe.body.report import leg_parts, wing_parts
from oe.checkup import remedies
from oe.checkup.causes import Cause, Fault
from oe.checkup.hillside import Hillside
from oe.checkup.trials import COURSES, ON_THE_HILLSIDE, WAYS, Outcome, Subject, Task, retry_on_easy_ground, run_trial
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.world import NO_ROW
from oe.search.training.run import Training, TrainingConfig
from oe.search.workers import Workers
from oe.tasks.scenarios import PracticeGround

# The most edits that are tried in each round, besides practice. A later round starts from the candidate that came
# nearest in the one before, and so offers two edits as one.
ROUNDS = (10, 5)
EXTRA_COURSES = 2  # Of many candidates one may pass by luck, so a fix must hold more courses than the card asks for.
PRACTICE_ROUNDS = 2  # of training, which takes about ten seconds
Edit = Callable[[Blueprint], Blueprint]

# The remedies for each fault, the likeliest first. The ones for any fault of that way of moving follow them.
LIKELY: dict[Fault, tuple[str, ...]] = {
    Fault.FRONT_HEAVY: (
        "move legs",
        "move front legs",
        "longer tail",
        "swing legs",
        "much longer tail",
        "smaller head",
    ),
    Fault.BACK_HEAVY: ("move legs", "move hind legs", "swing legs", "shorter tail"),
    Fault.LOPSIDED: ("wider stance", "much wider stance"),
    Fault.NARROW_STANCE: ("wider stance", "larger feet", "much wider stance", "shorter legs"),
    Fault.WEAK_MUSCLE: ("muscle there", "lever there", "leg muscle"),
    Fault.TORN_MUSCLE: ("muscle there", "lever there", "leg muscle"),
    Fault.TIGHT_JOINT: ("wider joint", "wider leg joints", "bent knees"),
    Fault.HANGS_LOW: ("longer legs", "longer front legs", "smaller head", "move legs"),
    Fault.TRIPPED: ("wider stance", "much wider stance", "leg muscle", "longer legs"),
    Fault.BREATHLESS: ("larger lungs",),
    Fault.WEAK_BURST: ("trunk muscle", "larger wings", "smaller"),
    Fault.BROKEN_LEG: ("thicker legs",),
    Fault.CANNOT_RISE: ("wider leg joints", "leg muscle", "looser spine", "trunk muscle"),
}
GENERAL = {
    "walk": (
        *("move legs", "leg muscle", "level feet", "wider stance", "wider leg joints", "bent knees", "larger feet"),
        *("swing legs", "smaller head", "shorter legs", "longer legs", "smaller"),
    ),
    "crawl": ("looser spine", "trunk muscle", "smaller"),
    "swim": ("looser spine", "trunk muscle"),
    "fly": ("larger wings", "larger lungs", "trunk muscle", "smaller", "much smaller"),
}


class Fix(NamedTuple):
    label: str  # As a button says it.
    steps: tuple[Edit, ...]

    def apply(self, blueprint: Blueprint) -> Blueprint:
        for step in self.steps:
            blueprint = step(blueprint)
        return blueprint

    def then(self, other: "Fix") -> "Fix":
        if not self.steps or other.label == self.label:
            return Fix(other.label, self.steps + other.steps)
        return Fix(f"{self.label}, and {other.label[0].lower()}{other.label[1:]}", self.steps + other.steps)


class Attempt(NamedTuple):
    fix: Fix
    subject: Subject  # with the fix made
    outcome: Outcome

    @property
    def merit(self) -> tuple[bool, float]:
        return self.outcome.passed, self.outcome.done


def find_fix(subject: Subject, task: Task, outcomes: dict[Task, Outcome]) -> Fix | None:
    """A fix with which the body passes that trial cleanly, loses no ability and gains no problem of anatomy.

    Failing that, for a trial that the body failed, the fix that came nearest, if it at least gives the ability.
    """
    before = outcomes[task]
    best = Attempt(Fix("", ()), subject, before)
    for most in ROUNDS:
        start = best
        for fix, edited in _candidates(start.subject, task, start.outcome, most):
            if (attempt := _attempt(start, fix, edited, task, outcomes)) and not attempt.outcome.cause:
                return attempt.fix
            if attempt and attempt.merit > best.merit:
                best = attempt
        if best is start:
            break
    if before.passed or not best.fix.steps:
        return None
    holds_the_cards_courses = task in ON_THE_HILLSIDE and best.outcome.done >= COURSES / (COURSES + EXTRA_COURSES)
    if best.outcome.passed or holds_the_cards_courses:
        return best.fix
    return best.fix if not before.is_able and retry_on_easy_ground(best.subject, task, best.outcome).is_able else None


def _attempt(start: Attempt, fix: Fix, edited: Blueprint, task: Task, before: dict[Task, Outcome]) -> Attempt | None:
    """Put the edited body through the trial. None if it cannot be built, or if the edit does harm."""
    old = start.subject
    try:
        new = Subject(edited, old.conditions)
    except InputError:
        return None
    if len(new.world[LEGS]) < len(old.world[LEGS]) or _anatomy_problems(new) - _anatomy_problems(old):
        return None
    outcome = run_trial(new, task, range(COURSES + EXTRA_COURSES))
    if outcome.passed:
        kept = (other for other in (Task.WALK, Task.FLY) if other != task and other in before and before[other].passed)
        if not all(run_trial(new, other).passed for other in kept):
            return None
    return Attempt(start.fix.then(fix), new, outcome)


def _anatomy_problems(subject: Subject) -> set[str]:
    """The problems on a body's card that no trial can overrule, each by the name of its fix."""
    return {problem.fix for problem in subject.card.problems if not problem.stops}


def _candidates(subject: Subject, task: Task, outcome: Outcome, most: int) -> Iterator[tuple[Fix, Blueprint]]:
    """Up to `most` different edits, and practice, each with the body that it gives.

    Practice changes nothing that the player sculpted, so it comes first where no part is to blame, and otherwise last.
    """
    assert outcome.cause
    way, cause, blueprint = WAYS.get(task, "walk"), outcome.cause, subject.blueprint
    practises = task not in (Task.STAND, Task.GET_UP, Task.TAKE_OFF)
    if practises and cause.fault == Fault.CLUMSY:
        yield (fix := practice(subject, task)), fix.apply(blueprint)
    known, tried = _remedies(subject, cause), {blueprint}
    ranked = [known[name] for name in dict.fromkeys((*LIKELY.get(cause.fault, ()), *GENERAL[way])) if name in known]
    of_card = [Fix(p.fix, (p.mend,)) for p in subject.card.problems if p.mend and (p.stops == way or p.automatic)]
    for fix in of_card + ranked:
        if len(tried) > most:
            break
        try:
            edited = fix.apply(blueprint)
        except InputError:
            continue
        if edited not in tried:
            tried.add(edited)
            yield fix, edited
    if practises and cause.fault != Fault.CLUMSY:
        yield (fix := practice(subject, task)), fix.apply(blueprint)


def practice(subject: Subject, task: Task) -> Fix:
    """Train the body on the spot, so that the click only has to keep what was learned."""
    element: Element = "water" if task == Task.SWIM else "air" if task == Task.FLY else "land"
    steadying = task in ON_THE_HILLSIDE
    config = TrainingConfig(element=element, goal="steadiness" if steadying else "speed", rounds=PRACTICE_ROUNDS)
    scenario_for = Hillside(subject.conditions) if element == "land" else PracticeGround(subject.conditions)
    learned = Training(subject.blueprint, config, scenario_for, Workers(0)).train_only()
    return Fix("Practise", (partial(remedies.teach, skills=learned.skills),))


def _remedies(subject: Subject, cause: Cause) -> dict[str, Fix]:
    """The remedies that this body has the parts for, by the names in LIKELY and GENERAL."""
    world, spine = subject.world, [subject.blueprint.root.id]
    organs = oxygen_organs(subject.systems)
    found: dict[str, tuple[str, Edit]] = {
        "trunk muscle": ("Add muscle to its trunk", partial(add_muscle, parts=spine, factor=1.8)),
        "looser spine": ("Loosen its spine", partial(remedies.widen_joints, parts=spine)),
        "larger lungs": ("Enlarge its heart and lungs", partial(enlarge_organs, parts=organs)),
        "smaller": ("Make it smaller", partial(edits.scale, factor=0.7)),
        "much smaller": ("Make it much smaller", partial(edits.scale, factor=0.4)),
    }
    if wings := wing_parts(world):
        found["larger wings"] = ("Enlarge the wings", partial(problems.enlarge_wings, wings=wings, factor=1.4))
    if len(world[LEGS]):
        found |= _for_legs(subject)
    if cause.axis != NO_ROW:
        found |= _for_one_joint(subject, cause)
    return {name: Fix(label, (edit,)) for name, (label, edit) in found.items()}


def _for_legs(subject: Subject) -> dict[str, tuple[str, Edit]]:
    pairs, legs = remedies.leg_pairs(subject.world), leg_parts(subject.world)
    hips = [pair[0] for pair in pairs]

    def resized(parts: list[int], length: float, girth: float = 1.0) -> Edit:
        return partial(problems.scale_parts, parts=parts, length=length, girth=girth)

    found: dict[str, tuple[str, Edit]] = {
        "move legs": ("Move the legs under it", partial(remedies.move_legs_under, hips=hips)),
        "swing legs": ("Swing the feet under it", remedies.swing_legs_under),
        "longer tail": ("Lengthen the tail", partial(remedies.stretch_tail, factor=1.7)),
        "much longer tail": ("Lengthen the tail", partial(remedies.stretch_tail, factor=2.5)),
        "shorter tail": ("Shorten the tail", partial(remedies.stretch_tail, factor=0.6)),
        "wider stance": ("Widen the stance", partial(remedies.spread_legs, parts=legs, angle=0.15)),
        "much wider stance": ("Widen the stance", partial(remedies.spread_legs, parts=legs, angle=0.3)),
        "wider leg joints": ("Widen the legs' joints", partial(remedies.widen_joints, parts=legs)),
        "bent knees": ("Bend the knees", partial(remedies.bend_knees, pairs=pairs, angle=0.3)),
        "level feet": ("Even up the legs", remedies.level_feet),
        "larger feet": ("Enlarge the feet", partial(remedies.scale_feet, factor=1.5)),
        "leg muscle": ("Add muscle to the legs", partial(add_muscle, parts=legs, factor=2.0)),
        "thicker legs": ("Thicken the legs", resized(legs, 1, 1.5)),
        "longer legs": ("Lengthen the legs", resized(legs, 1.3)),
        "shorter legs": ("Shorten the legs", resized(legs, 0.75)),
    }
    balance = balance_of(subject.world)
    if balance.centre[1] > balance.soles[:, 1].mean():
        found["smaller head"] = ("Shrink the head", partial(remedies.scale_head, factor=0.65))
    if len(pairs) > 1:
        found |= {
            "move front legs": ("Move the front legs", partial(remedies.move_legs_under, hips=hips[:1])),
            "move hind legs": ("Move the hind legs", partial(remedies.move_legs_under, hips=hips[-1:])),
            "longer front legs": ("Lengthen the front legs", resized(list(pairs[0]), 1.25)),
        }
    return found


def _for_one_joint(subject: Subject, cause: Cause) -> dict[str, tuple[str, Edit]]:
    """Remedies for the joint that is to blame. Muscle goes to its whole limb, or to the trunk if it is on none."""
    blueprint, link = subject.blueprint, int(subject.world[AXES]["link"][cause.axis])
    name = joint_name(subject.world, link, sided=False)  # The edit is made to both sides.
    carrying = {cause.part, blueprint.part(cause.part).parent}
    limb = next((list(pair) for pair in remedies.leg_pairs(subject.world) if carrying & set(pair)), None)
    strengthen = partial(add_muscle, parts=limb or [blueprint.root.id], factor=2.0)
    lengthen = partial(remedies.lengthen_levers, parts=[cause.part], factor=2)
    return {
        "muscle there": (f"Add muscle for its {name}", strengthen),
        "lever there": (f"Give its {name} a longer lever", lengthen),
        "wider joint": (f"Widen its {name} joint", partial(remedies.widen_joints, parts=[cause.part])),
    }
