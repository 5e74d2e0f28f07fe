"""A run of evolution. Each generation follows from the checkpoint before it alone, whoever does its trials."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol, Self, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.search.evolution import evaluation
from oe.search.evolution.evaluation import Birth, Judging, Standing
from oe.search.evolution.goals import Brief, Yardstick, meet
from oe.search.evolution.run_folder import ANCESTOR, ELITE, Chronicle, Member, RunFolder
from oe.search.mutation.breeding import numbered

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
FROM_ELITE, CROSSING = 0.7, 0.2  # How often a parent is one of the fittest, and how often there are two.
PATIENCE = 60.0  # seconds in which some trial must finish


class Executor(Protocol):
    def map(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome | None]: ...


class Evolution:
    """Other threads may read `chronicle`."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder, self.chronicle = folder, folder.read()
        self.yardstick = Yardstick.of(self.chronicle.ancestor)

    @classmethod
    def begin(cls, path: Path, ancestor: Blueprint, brief: Brief) -> Self:
        meet(brief, Yardstick.of(ancestor), ancestor.movement.planar, 0)  # It is refused before anything is written.
        (folder := RunFolder(path)).begin(Chronicle(brief=brief, ancestor=ancestor))
        return cls(folder)

    @property
    def judging(self) -> Judging:
        return Judging(self.chronicle.brief, self.yardstick, self.chronicle.courses)

    def run(self, executor: Executor, generations: int) -> Iterator[Chronicle]:
        """Yields each checkpoint, until there have been this many generations in all."""
        with self._alone():
            self.chronicle = self.folder.read()
            if self.chronicle.members:
                self.folder.crown(self.chronicle)
            else:
                self._judge_ancestor(executor)
            yield self.chronicle
            while self.chronicle.generations < generations:
                self._breed(executor)
                yield self.chronicle

    @contextmanager
    def _alone(self) -> Iterator[None]:
        lock = FileLock(self.folder.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"{self.folder.path}: this run is already going on.") from None
        except OSError as error:
            raise InputError(f"{self.folder.path}: cannot be written: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def _judge_ancestor(self, executor: Executor) -> None:
        """The course that it finds hardest comes first, since that spares the most offspring the others."""
        ancestor, count = self.chronicle.ancestor, len(evaluation.REFINEMENTS)
        courses = [count * self.chronicle.brief.seed + k for k in range(count)]
        scores = executor.map(evaluation.try_course, [(ancestor, self.judging, course) for course in courses])
        hardest_first = tuple(course for _, course in sorted(zip((s or 0.0 for s in scores), courses, strict=True)))
        (standing,) = executor.map(evaluation.judge, [(ancestor, self.judging._replace(courses=hardest_first))])
        first = Member(
            number=ANCESTOR, niche=evaluation.niche_of(ancestor), **(standing or Standing(0.0, 0.0))._asdict()
        )
        self._keep(self.chronicle.changed(courses=hardest_first, members=(first,)), {ANCESTOR: ancestor})

    def _breed(self, executor: Executor) -> None:
        old, brief = self.chronicle, self.chronicle.brief
        generation, chance = old.generations + 1, np.random.default_rng([brief.seed, old.generations, 9])
        elite, archive = old.ranked[:ELITE], old.archive

        def draw(pool: list[Member]) -> int:
            return pool[int(len(pool) * chance.random() ** 1.6)].number

        couples = {}
        for number in range(old.generations * brief.population + 1, generation * brief.population + 1):
            first = draw(elite if chance.random() < FROM_ELITE else archive)
            second = draw(elite + archive) if chance.random() < CROSSING else first
            couples[number] = tuple(dict.fromkeys((first, second)))
        best = Standing(elite[0].heat, elite[0].fitness)
        jobs = [Birth(tuple(map(self.folder.creature, own)), n, self.judging, best) for n, own in couples.items()]
        outcomes = zip(couples, executor.map(evaluation.give_birth, jobs), strict=True)
        born = {number: child for number, child in outcomes if child}
        members = [
            Member(
                number=n, parents=couples[n], generation=generation, niche=niche, changes=changes, **standing._asdict()
            )
            for n, (_, changes, standing, niche) in born.items()
        ]
        failed, new = len(jobs) - len(born), old.changed(members=(*old.members, *members)).pruned()
        point = new.champion.fitness, statistics.median([member.fitness for member in members] + [0.0] * failed)
        named = {number: numbered(child.blueprint, old.ancestor.name, number) for number, child in born.items()}
        self._keep(new.changed(curve=(*old.curve, point), failures=old.failures + failed), named)

    def _keep(self, chronicle: Chronicle, born: dict[int, Blueprint]) -> None:
        self.folder.write(chronicle, born)
        self.chronicle = chronicle
