"""The jobs that evolution sends to worker processes: breeding one offspring, and scoring it."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, LEGS, SURFACES
from oe.search.evolution.goals import AncestorSize, EvolutionConfig, score
from oe.search.mutation.breeding import breed, without_skills
from oe.search.objective import Objective, Watcher, played
from oe.search.training.scoring import body_of

Niche = tuple[int, int, int]  # pairs of legs; 1 for fins plus 2 for wings; and how slender it is
REFINEMENTS = (1, 1, 2)  # The last course is run at a finer step, so that nothing is won by the solver's errors.
MUTATION_RATE, CLEAR_WIN = 1.7, 1.01
MOST_PAIRS, BUILDS = 4, 4  # and steps of slenderness in a doubling


class EvaluationSetup(NamedTuple):
    config: EvolutionConfig
    ancestor_size: AncestorSize
    courses: tuple[int, ...]
    objective: Objective | None = None

    def score(self, blueprint: Blueprint, course: int, refinement: int = 1, watch: Watcher | None = None) -> float:
        if not self.objective:
            return score(blueprint, self.config, self.ancestor_size, course, refinement, watch)
        if self.objective.objection(blueprint):
            return 0.0
        return played(self.objective.trial(blueprint, course, refinement), watch)


class Scores(NamedTuple):
    first_score: float  # on the first course
    fitness: float  # the worst score on any course


class BreedingJob(NamedTuple):
    parents: tuple[Blueprint, ...]
    number: int
    setup: EvaluationSetup
    champion: Scores


class ScoredOffspring(NamedTuple):
    blueprint: Blueprint
    changes: str
    scores: Scores
    niche: Niche


def evaluate(
    blueprint: Blueprint, setup: EvaluationSetup, champion: Scores | None = None, watch: Watcher | None = None
) -> Scores:
    """Score a creature on each course, stopping early once it can no longer beat the champion.

    `watch` sees the trial on the first course, which is the one that every offspring runs.
    """
    scores: list[float] = []
    for course, refinement in zip(setup.courses, REFINEMENTS, strict=True):
        scores.append(setup.score(blueprint, course, refinement, None if scores else watch))
        if champion and scores[0] <= champion.first_score * CLEAR_WIN and champion.fitness:
            return Scores(scores[0], champion.fitness * min(scores[0] / champion.first_score, 1))
        if min(scores) <= (champion.fitness if champion else -1):
            break
    return Scores(scores[0], min(scores))


def niche_of(blueprint: Blueprint) -> Niche:
    world = body_of(without_skills(blueprint))
    body, roles = world[BODIES][0], world[BONES]["role"][world[SURFACES]["bone"]]
    slenderness = np.max(body["high"] - body["low"]) / body["volume"] ** (1 / 3)
    vanes = int(Role.FIN in roles) + 2 * (Role.WING in roles)
    return min((len(world[LEGS]) + 1) // 2, MOST_PAIRS), vanes, round(BUILDS * math.log2(slenderness))


def breed_and_evaluate(job: BreedingJob, watch: Watcher | None = None) -> ScoredOffspring | None:
    config = job.setup.config
    try:
        child, changes = breed(job.parents, (config.seed, job.number), config.element, MUTATION_RATE)
        return ScoredOffspring(child, changes, evaluate(child, job.setup, job.champion, watch), niche_of(child))
    except Exception:  # An offspring that breaks the simulation counts as a failure, and the run goes on.
        return None


def score_course(job: tuple[Blueprint, EvaluationSetup, int]) -> float:
    blueprint, setup, course = job
    return setup.score(blueprint, course)


def evaluate_job(job: tuple[Blueprint, EvaluationSetup]) -> Scores:
    return evaluate(*job)
