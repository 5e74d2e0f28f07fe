"""A run of evolution. Each generation depends only on the checkpoint before it, not on which worker runs what."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol, Self, TypeVar

import numpy as np
from filelock import FileLock, Timeout

from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.search.evolution import evaluation
from oe.search.evolution.evaluation import BreedingJob, EvaluationSetup, ScoredOffspring, Scores
from oe.search.evolution.goals import AncestorSize, EvolutionConfig, make_scenario
from oe.search.evolution.run_folder import ANCESTOR, ELITE, Checkpoint, Member, RunFolder
from oe.search.mutation.breeding import numbered
from oe.search.objective import Objective, check_entry

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
FROM_ELITE, CROSSING = 0.7, 0.2  # How often a parent is one of the fittest, and how often there are two.
TIMEOUT = 60.0  # seconds in which some trial must finish
Judge = Callable[[Sequence[BreedingJob]], list[ScoredOffspring | None]]


class Executor(Protocol):
    def map(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome | None]: ...


class Evolution:
    """A run of evolution, kept in a folder. Other threads may read `checkpoint`."""

    def __init__(self, folder: RunFolder, find_objective: Callable[[str], Objective] | None = None) -> None:
        """`find_objective` is needed for a run whose config names a challenge."""
        self.folder, self.checkpoint = folder, folder.read()
        if (challenge := self.checkpoint.config.challenge) and not find_objective:
            raise InputError(f"{folder.path}: this run is for a challenge, which only the game can score.")
        self.objective = find_objective(challenge) if challenge and find_objective else None
        self.ancestor_size = AncestorSize.of(self.checkpoint.ancestor)

    @classmethod
    def begin(
        cls, path: Path, ancestor: Blueprint, config: EvolutionConfig, objective: Objective | None = None
    ) -> Self:
        # A goal that this body or these conditions rule out is refused before anything is written.
        if objective:
            check_entry(objective, ancestor)
            config = config.aimed_at(objective)
        else:
            make_scenario(config, AncestorSize.of(ancestor), ancestor.movement.planar, 0)
        (folder := RunFolder(path)).begin(Checkpoint(config=config, ancestor=ancestor))
        return cls(folder, (lambda _: objective) if objective else None)

    @property
    def setup(self) -> EvaluationSetup:
        return EvaluationSetup(self.checkpoint.config, self.ancestor_size, self.checkpoint.courses, self.objective)

    def run(self, executor: Executor, generations: int, judge: Judge | None = None) -> Iterator[Checkpoint]:
        """Evolve until there have been this many generations in all, yielding the checkpoint after each.

        A `judge` breeds and scores each generation in place of the executor, and must give the same results.
        """
        judge = judge or partial(executor.map, evaluation.breed_and_evaluate)
        with self._locked():
            self.checkpoint = self.folder.read()
            if self.checkpoint.members:
                self.folder.save_champion(self.checkpoint)
            else:
                self._evaluate_ancestor(executor)
            yield self.checkpoint
            while self.checkpoint.generations < generations:
                self._breed(judge)
                yield self.checkpoint

    @contextmanager
    def _locked(self) -> Iterator[None]:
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

    def _evaluate_ancestor(self, executor: Executor) -> None:
        """Score the ancestor, and put its hardest course first, since that lets most offspring skip the others."""
        ancestor, count = self.checkpoint.ancestor, len(evaluation.REFINEMENTS)
        courses = [count * self.checkpoint.config.seed + k for k in range(count)]
        scores = executor.map(evaluation.score_course, [(ancestor, self.setup, course) for course in courses])
        hardest_first = tuple(course for _, course in sorted(zip((s or 0.0 for s in scores), courses, strict=True)))
        (own,) = executor.map(evaluation.evaluate_job, [(ancestor, self.setup._replace(courses=hardest_first))])
        first = Member(number=ANCESTOR, niche=evaluation.niche_of(ancestor), **(own or Scores(0.0, 0.0))._asdict())
        self._save(self.checkpoint.changed(courses=hardest_first, members=(first,)), {ANCESTOR: ancestor})

    def _breed(self, judge: Judge) -> None:
        old, config = self.checkpoint, self.checkpoint.config
        generation, rng = old.generations + 1, np.random.default_rng([config.seed, old.generations, 9])
        elite, archive = old.ranked[:ELITE], old.archive

        def draw(pool: list[Member]) -> int:
            return pool[int(len(pool) * rng.random() ** 1.6)].number

        couples = {}
        for number in range(old.generations * config.population + 1, generation * config.population + 1):
            first = draw(elite if rng.random() < FROM_ELITE else archive)
            second = draw(elite + archive) if rng.random() < CROSSING else first
            couples[number] = tuple(dict.fromkeys((first, second)))
        best = Scores(elite[0].first_score, elite[0].fitness)
        jobs = [BreedingJob(tuple(map(self.folder.creature, own)), n, self.setup, best) for n, own in couples.items()]
        outcomes = zip(couples, judge(jobs), strict=True)
        born = {number: child for number, child in outcomes if child}
        members = [
            Member(
                number=n, parents=couples[n], generation=generation, niche=niche, changes=changes, **scores._asdict()
            )
            for n, (_, changes, scores, niche) in born.items()
        ]
        failed, new = len(jobs) - len(born), old.changed(members=(*old.members, *members)).pruned()
        point = new.champion.fitness, statistics.median([member.fitness for member in members] + [0.0] * failed)
        named = {number: numbered(child.blueprint, old.ancestor.name, number) for number, child in born.items()}
        self._save(new.changed(curve=(*old.curve, point), failures=old.failures + failed), named)

    def _save(self, checkpoint: Checkpoint, born: dict[int, Blueprint]) -> None:
        self.folder.write(checkpoint, born)
        self.checkpoint = checkpoint
