"""The work that evolution hands to other processes: breeding one offspring, and judging it."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, LEGS, SURFACES
from oe.search.evolution.goals import Brief, Yardstick, score
from oe.search.mutation.breeding import breed, without_skills
from oe.tasks.episodes import body_of

Niche = tuple[int, int, int]  # pairs of legs; 1 for fins plus 2 for wings; and how slender it is
REFINEMENTS = (1, 1, 2)  # The last course is run at a finer step, so that nothing is won by the solver's errors.
BOLDNESS, CLEAR_WIN = 1.7, 1.01
MOST_PAIRS, BUILDS = 4, 4  # and steps of slenderness in a doubling


class Judging(NamedTuple):
    brief: Brief
    yardstick: Yardstick
    courses: tuple[int, ...]


class Standing(NamedTuple):
    heat: float  # Its score on the first course,
    fitness: float  # and its worst on any.


class Birth(NamedTuple):
    parents: tuple[Blueprint, ...]
    number: int
    judging: Judging
    champion: Standing


class Born(NamedTuple):
    blueprint: Blueprint
    changes: str
    standing: Standing
    niche: Niche


def judged(blueprint: Blueprint, judging: Judging, champion: Standing | None = None) -> Standing:
    """One that cannot be the new champion is spared the other courses, and is ranked by those that it ran."""
    scores: list[float] = []
    for course, refinement in zip(judging.courses, REFINEMENTS, strict=True):
        scores.append(score(blueprint, judging.brief, judging.yardstick, course, refinement))
        if champion and scores[0] <= champion.heat * CLEAR_WIN and champion.fitness:
            return Standing(scores[0], champion.fitness * min(scores[0] / champion.heat, 1))
        if min(scores) <= (champion.fitness if champion else -1):
            break
    return Standing(scores[0], min(scores))


def niche_of(blueprint: Blueprint) -> Niche:
    world = body_of(without_skills(blueprint))
    body, roles = world[BODIES][0], world[BONES]["role"][world[SURFACES]["bone"]]
    slenderness = np.max(body["high"] - body["low"]) / body["volume"] ** (1 / 3)
    vanes = int(Role.FIN in roles) + 2 * (Role.WING in roles)
    return min((len(world[LEGS]) + 1) // 2, MOST_PAIRS), vanes, round(BUILDS * math.log2(slenderness))


def give_birth(birth: Birth) -> Born | None:
    brief = birth.judging.brief
    try:
        child, changes = breed(birth.parents, (brief.seed, birth.number), brief.element, BOLDNESS)
        return Born(child, changes, judged(child, birth.judging, birth.champion), niche_of(child))
    except Exception:  # Whatever one freak does, the run goes on.
        return None


def try_course(job: tuple[Blueprint, Judging, int]) -> float:
    blueprint, judging, course = job
    return score(blueprint, judging.brief, judging.yardstick, course)


def judge(job: tuple[Blueprint, Judging]) -> Standing:
    return judged(*job)
