"""What would let a grounded flyer get into the air and stay there. Each answer is a change that passed its trials."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from oe.analysis.card import add_muscle, chest_parts
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body.flight import loading_allowed
from oe.checkup.trials import Outcome, Subject, Task, run_trial
from oe.control.components import FLIGHTS
from oe.core.errors import InputError
from oe.physiology.fit import fit_organs

# The steps that are tried, the smallest first, and their words.
MASSES = {
    1 / 2: "half its mass",
    1 / 5: "a fifth of its mass",
    1 / 10: "a tenth of its mass",
    1 / 20: "a twentieth of its mass",
}
MUSCLES = {1.5: "more breast muscle"}
DENSITIES = {2: "air twice as dense", 4: "air four times as dense"}
CLIFF, ORGANS = "a cliff", "a flyer's heart and lungs"
HOPELESS = 2.0  # A body with this many times the wing loading that the air allows is not tried.
Change = tuple[str, Callable[[], Subject]]


def flight_aids(subject: Subject, outcomes: dict[Task, Outcome]) -> tuple[str, ...]:
    """Each is enough by itself. There are none for a body that has no wings, or needs no help."""
    if Task.TAKE_OFF not in outcomes or (outcomes[Task.TAKE_OFF].passed and outcomes[Task.FLY].passed):
        return ()
    found = [CLIFF] if outcomes[Task.FLY].passed and run_trial(subject, Task.DROP).passed else []
    first = ""
    if subject.card.physique.sustained_power_w < subject.world[FLIGHTS]["power"][0]:  # It is short of breath.
        first, subject = f"{ORGANS}, and ", Subject(fit_organs(subject.blueprint), subject.conditions)
        if enough := _least_step([(ORGANS, lambda: subject)], from_a_cliff=not found):
            return (*found, enough)
    steps = (_least_step(ladder, from_a_cliff=not found) for ladder in _ladders(subject))
    return (*found, *(first + step for step in steps if step))


def _ladders(subject: Subject) -> Iterator[list[Change]]:
    """Ever larger changes of each kind."""
    blueprint, conditions, chest = subject.blueprint, subject.conditions, chest_parts(subject.systems)[-1:]

    def edited(edit: Callable[[Blueprint], Blueprint]) -> Callable[[], Subject]:
        return lambda: Subject(edit(blueprint), conditions)

    def in_air(times: int) -> Callable[[], Subject]:
        air = conditions.air.adjusted("density", times * conditions.air.density)
        return partial(Subject, blueprint, conditions.changed(air=air))

    yield [(words, edited(partial(edits.scale, factor=share ** (1 / 3)))) for share, words in MASSES.items()]
    if chest:
        yield [(words, edited(partial(add_muscle, parts=chest, factor=times))) for times, words in MUSCLES.items()]
    yield [(words, in_air(times)) for times, words in DENSITIES.items()]


def _least_step(steps: Iterable[Change], from_a_cliff: bool) -> str:
    """The first with which it takes off and stays up, or failing that, with which it can start from a cliff."""
    second_best = ""
    for words, make in steps:
        try:
            subject = make()
        except InputError:  # It has become too small to simulate.
            break
        if _is_hopeless(subject) or not run_trial(subject, Task.FLY).passed:
            continue
        if run_trial(subject, Task.TAKE_OFF).passed:
            return words
        if from_a_cliff and not second_best and run_trial(subject, Task.DROP).passed:
            second_best = f"{words} and {CLIFF}"
    return second_best


def _is_hopeless(subject: Subject) -> bool:
    allowed = loading_allowed(subject.conditions.air.density, subject.conditions.gravity)
    return bool(subject.mover.build["mass"] > HOPELESS * allowed * subject.world[FLIGHTS]["area"][0])
