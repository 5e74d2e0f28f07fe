"""Slow work whose answer depends only on the job: trials, and the breeding of new bodies.

A job that is sent ahead is done in the background. That changes only how long the answer is waited for.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from game.ecosystem import profile_cache
from game.ecosystem.body_types import BodyType, as_female, make_body_type
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.body.sizing import check_size
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.habitat.conditions import Conditions
from oe.physiology.faculties import faculties
from oe.physiology.species import systems_of, wild_castes
from oe.search.mutation.breeding import Offspring, breed
from oe.search.workers import Workers
from oe.tasks.locomotion import LocomotionProfile, ProfileJob, measure_profile

BOLDNESS = 1.5  # The size of a new body's mutations, against the usual.
MOST_KEPT = 250  # answers


class MutationJob(NamedTuple):
    """Breed a new body from its parents, and measure its gaits."""

    parents: tuple[Blueprint, ...]
    seed: tuple[int, ...]
    element: Element
    conditions: Conditions


@dataclass(frozen=True)  # As a tuple, it could equal a ProfileJob.
class BodyTypeJob:
    """Work out one caste's organs, senses and speeds, as the kernels read them."""

    body: Blueprint
    conditions: Conditions


Job = ProfileJob | MutationJob
Answer = LocomotionProfile | Offspring | BodyType
Answers = dict[Job | BodyTypeJob, Answer]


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
        for job in [job for job, future in self._sent.items() if future.done()]:
            self._collect(job)
        return any(due <= time for due in self._due.values())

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

    def offspring(self, job: MutationJob) -> Offspring | None:
        return answer if isinstance(answer := self._answer(job), Offspring) else None

    def close(self) -> None:
        self._workers.close()
        self._thread.shutdown(cancel_futures=True)

    def _answer(self, job: Job) -> Answer | None:
        self.send(job)
        if job in self._sent:
            self._collect(job)
        elif job not in self._answers:
            self._answers.update(_do(job))
        if (answer := self._answers.get(job)) is not None:
            self._keep(job, answer)
        return answer

    def _keep(self, job: Job | BodyTypeJob, answer: Answer) -> None:
        """Keep it as the newest answer, and forget the oldest."""
        self._answers.pop(job, None)
        self._answers[job] = answer
        while len(self._answers) > MOST_KEPT:
            del self._answers[next(iter(self._answers))]

    def _recall(self, job: Job) -> None:
        is_new = job not in self._sent and job not in self._answers
        if is_new and isinstance(job, ProfileJob) and (profile := profile_cache.recall(job)):
            self._answers[job] = profile

    def _collect(self, job: Job) -> None:
        del self._due[job]
        self._answers.update(self._sent.pop(job).result())

    def _run(self, job: Job) -> Answers:
        return self._workers.map(_do, [job])[0] or {}


def _do(job: Job) -> Answers:
    if isinstance(job, ProfileJob):
        profile_cache.remember(job, profile := measure_profile(job))
        return {job: profile}
    try:
        child = breed(job.parents, job.seed, job.element, BOLDNESS)
        profile = measure_profile(trials := profile_job_of(child.blueprint, job.conditions))
        answers: Answers = {job: child, trials: profile}
        for body in wild_castes(child.blueprint):
            answers[BodyTypeJob(body, job.conditions)] = make_body_type(body, profile)
        return answers
    except Exception:  # One failed mutant must not stop the world. The young then take after their parents.
        return {}
