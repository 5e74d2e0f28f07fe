"""The work that evolution hands to other processes: breeding one offspring, and judging it."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, LEGS, SURFACES
from oe.evolution.breeding import breed, without_skills
from oe.evolution.goals import Brief, Yardstick, score
from oe.evolution.heats import body_of

Niche = tuple[int, int, int]  # pairs of legs; 1 for fins plus 2 for wings; and how slender it is
REFINEMENTS = (1, 1, 2)  # The last course is run at a finer step, so that nothing is won by the solver's errors.
MOST_PAIRS, BUILDS = 4, 4  # and steps of slenderness in a doubling


class Judging(NamedTuple):
    brief: Brief
    yardstick: Yardstick
    courses: tuple[int, ...]


class Birth(NamedTuple):
    parents: tuple[Blueprint, ...]
    number: int
    judging: Judging
    cut: float  # One that falls to this score cannot reach the top, so it is spared its other courses.


class Born(NamedTuple):
    blueprint: Blueprint
    changes: str
    fitness: float
    niche: Niche


def fitness(blueprint: Blueprint, judging: Judging, cut: float = 0.0) -> float:
    """Its worst score."""
    worst = math.inf
    for course, refinement in zip(judging.courses, REFINEMENTS, strict=True):
        if (worst := min(worst, score(blueprint, judging.brief, judging.yardstick, course, refinement))) <= cut:
            break
    return worst


def niche_of(blueprint: Blueprint) -> Niche:
    world = body_of(without_skills(blueprint))
    body, roles = world[BODIES][0], world[BONES]["role"][world[SURFACES]["bone"]]
    slenderness = np.max(body["high"] - body["low"]) / body["volume"] ** (1 / 3)
    vanes = int(Role.FIN in roles) + 2 * (Role.WING in roles)
    return min((len(world[LEGS]) + 1) // 2, MOST_PAIRS), vanes, round(BUILDS * math.log2(slenderness))


def give_birth(birth: Birth) -> Born | None:
    brief = birth.judging.brief
    try:
        child, changes = breed(birth.parents, (brief.seed, birth.number), brief.element, boldness=1.0)
        return Born(child, changes, fitness(child, birth.judging, birth.cut), niche_of(child))
    except Exception:  # Whatever one freak does, the run goes on.
        return None


def try_course(job: tuple[Blueprint, Judging, int]) -> float:
    blueprint, judging, course = job
    return score(blueprint, judging.brief, judging.yardstick, course)


def judge(job: tuple[Blueprint, Judging]) -> float:
    return fitness(*job)
