"""Slow work whose answer depends only on the job: trials, and the breeding of new bodies.

A job that is sent ahead is done in the background. That changes only how long the answer is waited for.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from oe.blueprint.blueprint import Blueprint, shape_only
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.habitat.conditions import Conditions
from oe.physiology import mating
from oe.physiology.faculties import faculties
from oe.physiology.species import other_sex, systems_of
from oe.search.mutation.breeding import Offspring, breed
from oe.search.workers import Workers
from oe.tasks.locomotion import Reel, Survey, survey

BOLDNESS, MOST_KEPT = 1.5, 150


class Sport(NamedTuple):
    """The making of a new body."""

    parents: tuple[Blueprint, ...]
    seed: tuple[int, ...]
    element: Element
    conditions: Conditions


def as_female(body: Blueprint) -> Blueprint:
    return other_sex(body) if mating.sexes(systems_of(body)) == ["male"] else body


def survey_of(body: Blueprint, conditions: Conditions) -> Survey:
    """Bodies that differ only in their sex or their coat share one."""
    return Survey.of(shape_only(as_female(body)), conditions, faculties(systems_of(body)).winged)


class Errands:
    def __init__(self, workers: int = 0) -> None:
        """With no `workers`, a job is done when its answer is asked for."""
        self._workers, self._thread = Workers(workers), ThreadPoolExecutor(1, "errands")
        self._sent: dict[Survey | Sport, Future[dict[Survey | Sport, Reel | Offspring]]] = {}
        self._answers: dict[Survey | Sport, Reel | Offspring] = {}
        self._due: dict[Survey | Sport, float] = {}

    @property
    def works_ahead(self) -> bool:
        return self._workers.count > 0

    def send(self, job: Survey | Sport, due: float = 0.0) -> None:
        if self.works_ahead and job not in self._sent and job not in self._answers:
            self._sent[job], self._due[job] = self._thread.submit(partial(self._run, job)), due

    def is_behind(self, time: float) -> bool:
        """Whether an answer that is due by then would have to be waited for."""
        for job in [job for job, future in self._sent.items() if future.done()]:
            self._collect(job)
        return any(due <= time for due in self._due.values())

    def reel(self, job: Survey) -> Reel:
        if not isinstance(answer := self._answer(job), Reel):
            raise InputError("This body's trials brought the physics down, so it cannot be released.")
        return answer

    def offspring(self, job: Sport) -> Offspring | None:
        return answer if isinstance(answer := self._answer(job), Offspring) else None

    def close(self) -> None:
        self._workers.close()
        self._thread.shutdown(cancel_futures=True)

    def _answer(self, job: Survey | Sport) -> Reel | Offspring | None:
        if job in self._sent:
            self._collect(job)
        elif job not in self._answers:
            self.send(job)
            self._collect(job) if job in self._sent else self._answers.update(_do(job))
        if (answer := self._answers.pop(job, None)) is not None:
            self._answers[job] = answer
        while len(self._answers) > MOST_KEPT:
            del self._answers[next(iter(self._answers))]
        return answer

    def _collect(self, job: Survey | Sport) -> None:
        del self._due[job]
        self._answers.update(self._sent.pop(job).result())

    def _run(self, job: Survey | Sport) -> dict[Survey | Sport, Reel | Offspring]:
        return self._workers.map(_do, [job])[0] or {}


def _do(job: Survey | Sport) -> dict[Survey | Sport, Reel | Offspring]:
    if isinstance(job, Survey):
        return {job: survey(job)}
    try:
        child = breed(job.parents, job.seed, job.element, BOLDNESS)
        return {job: child, (trials := survey_of(child.blueprint, job.conditions)): survey(trials)}
    except Exception:  # Whatever one freak does, the world goes on, and the young take after their parents.
        return {}
