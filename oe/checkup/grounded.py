"""What would let a grounded flyer take off and stay up. Each answer is a change that passes both trials."""

from collections.abc import Callable, Iterator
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
MASSES = {1 / 2: "half its mass", 1 / 5: "a fifth of its mass", 1 / 20: "a twentieth of its mass"}
MUSCLES = {1.5: "more breast muscle", 3.0: "much more breast muscle"}
DENSITIES = {2: "air twice as dense", 4: "air four times as dense"}
ORGANS = "a flyer's heart and lungs"
HOPELESS = 2.0  # A body with this many times the wing loading that the air allows is not tried.
Option = tuple[str, Callable[[], Subject]]


def flight_aids(subject: Subject, outcomes: dict[Task, Outcome]) -> tuple[str, ...]:
    """Each is enough by itself. There are none for a body that has no wings, or needs no help."""
    if Task.TAKE_OFF not in outcomes or (outcomes[Task.TAKE_OFF].passed and outcomes[Task.FLY].passed):
        return ()
    found = ["a cliff"] if outcomes[Task.FLY].passed and run_trial(subject, Task.DROP).passed else []
    if subject.card.physique.sustained_power_w >= subject.world[FLIGHTS]["power"][0]:
        return (*found, *_least_changes(subject))
    fitted = Subject(fit_organs(subject.blueprint), subject.conditions)  # Its breath is what limits it.
    if _flies(lambda: fitted):
        return (*found, ORGANS)
    return (*found, *(f"{words} and {ORGANS}" for words in _least_changes(fitted)))


def _least_changes(subject: Subject) -> list[str]:
    """The smallest step of each kind that is enough."""
    least = (next((words for words, make in steps if _flies(make)), "") for steps in _options(subject))
    return list(filter(None, least))


def _options(subject: Subject) -> Iterator[list[Option]]:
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


def _flies(make: Callable[[], Subject]) -> bool:
    try:
        subject = make()
    except InputError:  # It is too small to simulate.
        return False
    body, conditions = subject.card.body, subject.conditions
    if body.mass_kg > HOPELESS * body.wing_area_m2 * loading_allowed(conditions.air.density, conditions.gravity):
        return False
    return all(run_trial(subject, task).passed for task in (Task.TAKE_OFF, Task.FLY))
