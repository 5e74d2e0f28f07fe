"""Slow work whose answer depends only on the job: trials, and the breeding of new bodies.

A job that is sent ahead is done in the background. That changes only how long the answer is waited for.
"""

import gc
import inspect
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from game.ecosystem import profile_cache, slopes
from game.ecosystem.body_types import BodyType, anatomy_row, as_female, make_body_type
from game.ecosystem.genes.expression import express
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.body.sizing import check_size
from oe.core.arrays import Array, Table
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.habitat.conditions import Conditions
from oe.physiology.faculties import faculties
from oe.physiology.species import systems_of, wild_castes
from oe.search.mutation.breeding import Offspring, restructure
from oe.search.workers import Workers
from oe.tasks.locomotion import LocomotionProfile, ProfileJob, measure_paces, measure_profile

MOST_KEPT = 32  # answers that have been asked for. A body's gaits take over a megabyte.
ABANDONED = 60.0  # An answer that has not been asked for this many seconds after it was due never will be.


class MutationJob(NamedTuple):
    """Breed a new body from one caste, and do all that its strain will need."""

    parent: Blueprint
    genes: tuple[float, ...]
    seed: tuple[int, ...]
    element: Element
    conditions: Conditions


@dataclass(frozen=True)  # As a tuple, it could equal a ProfileJob.
class BodyTypeJob:
    """Work out one caste's organs, senses and speeds, as the kernels read them."""

    body: Blueprint
    conditions: Conditions


@dataclass(frozen=True)
class AnatomyJob:
    """Measure the slopes of one shape's anatomy."""

    body: Blueprint
    genes: tuple[float, ...]

    @staticmethod
    def of(body: Blueprint, genes: tuple[float, ...]) -> "AnatomyJob":
        return AnatomyJob(shape_only(as_female(body)), genes)


@dataclass(frozen=True)
class StrainJob:
    """Make the body type of each caste of a blueprint with these genes, and measure the slopes of their anatomy."""

    blueprint: Blueprint
    genes: tuple[float, ...]
    conditions: Conditions


@dataclass(frozen=True)
class SlopesJob(StrainJob):
    """Measure the slopes of a strain's speeds and costs, on its first caste."""

    afloat: bool  # Whether it lives in water.


Job = ProfileJob | MutationJob | StrainJob
Answer = LocomotionProfile | Offspring | BodyType | list[BodyType] | Table | slopes.GaitFit
Answers = dict[Job | BodyTypeJob | AnatomyJob, Answer]
Mapper = Callable[[Callable[[ProfileJob], Array], Sequence[ProfileJob]], list[Array | None]]
Result = TypeVar("Result")


def profile_job_of(body: Blueprint, conditions: Conditions) -> ProfileJob:
    """The job that measures a body's gaits. Bodies that differ only in their sex or their coat share one."""
    check_size(body, (systems := systems_of(body)).world)
    return ProfileJob.of(shape_only(as_female(body)), conditions, faculties(systems).winged)


class JobQueue:
    def __init__(self, workers: int = 0) -> None:
        """With no `workers`, a job is done when its answer is asked for."""
        self._workers, self._thread = Workers(workers), ThreadPoolExecutor(1, "jobs")
        self._sent: dict[Job, Future[Answers]] = {}
        self._answers: Answers = {}
        self._due: dict[Job, float] = {}

    @property
    def works_ahead(self) -> bool:
        return self._workers.count > 0

    def send(self, job: Job, due: float = 0.0) -> None:
        """Start a job in the background, if there are workers. Its answer is needed at the sandbox's time `due`."""
        self._recall(job)
        if self.works_ahead and job not in self._sent and job not in self._answers:
            self._sent[job], self._due[job] = self._thread.submit(partial(self._run, job)), due

    def is_behind(self, time: float) -> bool:
        """Whether an answer that is due by then would have to be waited for."""
        return any(due <= time and self.is_working_on(job) for job, due in self._due.items())

    def is_working_on(self, job: Job) -> bool:
        return job in self._sent and not self._sent[job].done()

    def forget_abandoned(self, time: float) -> None:
        """Drop the answers that nobody came for, such as the new body of a brood whose mother died."""
        for job in [job for job, due in self._due.items() if due + ABANDONED < time and not self.is_working_on(job)]:
            del self._due[job], self._sent[job]

    def profile(self, job: ProfileJob) -> LocomotionProfile:
        if not isinstance(answer := self._answer(job), LocomotionProfile):
            raise InputError("This body's trials brought the physics down, so it cannot be released.")
        return answer

    def body_type(self, body: Blueprint, conditions: Conditions) -> BodyType:
        """A mutant's is ready by its birth, since the job that bred it has made it."""
        job = BodyTypeJob(body, conditions)
        if not isinstance(answer := self._answers.get(job), BodyType):
            answer = make_body_type(body, self.profile(profile_job_of(body, conditions)))
        self._keep(job, answer)
        return answer

    def body_types(self, job: StrainJob) -> list[BodyType]:
        """One for each caste, or none if the body cannot be made."""
        return answer if isinstance(answer := self._answer(job), list) else []

    def anatomy_slopes(self, body: Blueprint, genes: tuple[float, ...]) -> Table:
        job = AnatomyJob.of(body, genes)
        if not isinstance(answer := self._answers.get(job), np.ndarray):
            answer = _anatomy_slopes(job)
        self._keep(job, answer)
        return answer

    def gait_fit(self, job: StrainJob) -> slopes.GaitFit:
        if isinstance(answer := self._answer(job), slopes.GaitFit):
            return answer
        return slopes.GaitFit(slopes.froude_slopes(), np.zeros(slopes.GAIT_SLOPES[1:]))

    def offspring(self, job: MutationJob) -> Offspring | None:
        return answer if isinstance(answer := self._answer(job), Offspring) else None

    def close(self) -> None:
        self._workers.close()
        self._thread.shutdown(cancel_futures=True)

    def _answer(self, job: Job) -> Answer | None:
        self.send(job)
        if job in self._sent:
            del self._due[job]
            self._answers.update(self._sent.pop(job).result())
        elif job not in self._answers:
            self._answers.update(self._run(job))
        if (answer := self._answers.get(job)) is not None:
            self._keep(job, answer)
        return answer

    def _keep(self, job: Job | BodyTypeJob | AnatomyJob, answer: Answer) -> None:
        """Keep it as the newest answer, and forget the oldest."""
        self._answers.pop(job, None)
        self._answers[job] = answer
        while len(self._answers) > MOST_KEPT:
            del self._answers[next(iter(self._answers))]

    def _recall(self, job: Job) -> None:
        is_new = job not in self._sent and job not in self._answers
        if is_new and isinstance(job, ProfileJob) and (profile := profile_cache.recall_profile(job)):
            self._answers[job] = profile

    def _run(self, job: Job) -> Answers:
        if isinstance(job, SlopesJob):
            return _fit_gaits(job, self._workers.map)
        return self._workers.map(_do, [job])[0] or {}


def _do(job: Job) -> Answers:
    if isinstance(job, ProfileJob):
        return {job: _profile(job)}
    try:
        if isinstance(job, StrainJob):
            return _measure_strain(job)
        if child := restructure(job.parent, job.seed, job.element):
            return {job: child} | _measure_strain(StrainJob(child.blueprint, job.genes, job.conditions))
    except Exception:  # One failed body must not stop the world. Its line then keeps the body that it had.
        return {}
    return {}


def _profile(job: ProfileJob) -> LocomotionProfile:
    if not (profile := profile_cache.recall_profile(job)):
        profile_cache.remember_profile(job, profile := _run_trials(measure_profile, job))
    return profile


def _run_trials(measure: Callable[[ProfileJob], Result], job: ProfileJob) -> Result:
    result = measure(job)
    gc.collect()  # Python cannot see the memory that a finished trial holds in Bullet, so many would pile up.
    return result


def _measure_strain(job: StrainJob) -> Answers:
    answers, body_types, profiles = Answers(), list[BodyType](), dict[ProfileJob, LocomotionProfile]()
    for caste in wild_castes(castes.with_active(job.blueprint)):
        trials = profile_job_of(body := express(caste, np.array(job.genes)), job.conditions)
        if trials not in profiles:
            answers[trials] = profiles[trials] = _profile(trials)
            anatomy = AnatomyJob.of(caste, job.genes)
            answers[anatomy] = _anatomy_slopes(anatomy)
        body_types.append(make_body_type(body, profiles[trials]))
        answers[BodyTypeJob(body, job.conditions)] = body_types[-1]
    return answers | {job: body_types}


def _anatomy_slopes(job: AnatomyJob) -> Table:
    design = slopes.anatomy_design(job.body)
    bodies = [express(job.body, genes) for genes in np.exp(design) * job.genes]
    label = repr(slopes.FIGURES) + inspect.getsource(slopes.anatomies) + inspect.getsource(anatomy_row)
    if (rows := profile_cache.recall_figures(label, bodies)) is None:
        profile_cache.remember_figures(label, bodies, rows := slopes.anatomies(bodies))
    return slopes.anatomy_slopes(design, rows)


def _fit_gaits(job: SlopesJob, run: Mapper) -> Answers:
    body = wild_castes(castes.with_active(job.blueprint))[0]
    design = slopes.gait_design(body, job.afloat)
    try:
        trials = [profile_job_of(express(body, genes), job.conditions) for genes in np.exp(design) * job.genes]
    except InputError:  # It has grown or shrunk to the limit of what the physics takes.
        return {}
    bodies, label = [trial.body for trial in trials], repr(trials[0].conditions)
    if (paces := profile_cache.recall_figures(label, bodies)) is None:
        failed = np.zeros(slopes.GAIT_SLOPES[1:])
        results = run(partial(_run_trials, measure_paces), trials)
        paces = np.array([failed if result is None else result for result in results])
        profile_cache.remember_figures(label, bodies, paces)
    return {job: slopes.fit_gaits(design, paces)}
