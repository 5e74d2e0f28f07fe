"""Search for the dials that make many random walkers sprint faster without falling, for `oe.search.training`.

Training starts from these. The bodies and courses are not those that `learning` measures.
"""

import argparse
import math

import numpy as np
from cmaes import CMA

from game.crater.courses import CraterScenarios
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Movement, Skill
from oe.control.mover import BUILDS
from oe.control.skills import DIALS, shape_of
from oe.habitat.conditions import EARTH_GRAVITY
from oe.search.generators.plans import Plan, random_creature
from oe.search.training.scoring import EpisodeSpec, body_of, score_episode

TUNING_SEEDS, BODIES, TRIAL, FALL = 20_000, 4, 70, 0.6  # a generation's bodies; sqrt(h / g); and a fall's cost
NAMES = [name for name in DIALS["walk"] if not name.startswith(("walking", "leap"))]


def score(body: Blueprint, seed: int, dials: np.ndarray) -> float:
    """Its Froude speed, less the cost of a fall."""
    world = body_of(body)
    height = float(world[BUILDS]["hip_height"][0])
    skill = Skill(way="walk", dials=tuple(zip(NAMES, dials.tolist(), strict=True)), shape=shape_of(world))
    seconds = TRIAL * math.sqrt(height / EARTH_GRAVITY)
    mark = score_episode(
        EpisodeSpec(body, Movement(skills=(skill,)), CraterScenarios(), "land", "course", seed, 1, seconds)
    )
    return mark.speed / math.sqrt(EARTH_GRAVITY * height) - FALL * mark.fell


def tune(plans: tuple[Plan, ...], generations: int) -> None:
    search = CMA(np.eye(len(NAMES))[0] * 1.5, 0.8, population_size=14, seed=1)
    for generation in range(generations):
        tries, seeds = [search.ask() for _ in range(search.population_size)], TUNING_SEEDS + BODIES * generation
        scores = np.zeros(len(tries))
        for seed in range(seeds, seeds + BODIES):
            body = random_creature(seed, plans[seed % len(plans)])
            scores += [score(body, seed, dials) / BODIES for dials in tries]
        search.tell(list(zip(tries, -scores, strict=True)))
        print(
            generation, f"{scores.mean():.2f}", dict(zip(NAMES, search.mean.round(1).tolist(), strict=True)), flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("body", choices=("biped", "many-legged"))
    parser.add_argument("--generations", type=int, default=30)
    arguments = parser.parse_args()
    tune(("biped",) if arguments.body == "biped" else ("quadruped", "quadruped", "many-legged"), arguments.generations)
