"""How many walkers, laid on a side or on their back in the crater, get up in time by their own motors."""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor

from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim.simulation import rigged
from scenarios.bodies import WALKERS, animal
from scenarios.walks import ROLLS, get_up


def attempts(job):
    blueprint, seed = job
    world = rigged(blueprint)
    return [get_up(world, roll, seed) for roll in ROLLS.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--count", type=int, default=20, help="Random bodies of each plan. Each animal lies at 3 spots."
    )
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    groups = {"zoo and starters": [(name, animal(name), seed) for name in WALKERS for seed in seeds[:3]]}
    groups |= {plan: [(str(seed), random_creature(seed, plan), seed) for seed in seeds] for plan in LEGGED_PLANS}
    with ProcessPoolExecutor() as pool:
        for group, bodies in groups.items():
            results = list(pool.map(attempts, [body[1:] for body in bodies]))
            for roll, risings in zip(ROLLS, zip(*results, strict=True), strict=True):
                failed = [body[0] for body, rising in zip(bodies, risings, strict=True) if rising.beats == math.inf]
                torn = [body[0] for body, rising in zip(bodies, risings, strict=True) if rising.torn_muscles]
                print(f"{group}, from the {roll}: {len(bodies) - len(failed)} of {len(bodies)} get up", end="")
                print(f"; stay down: {failed}; tear a muscle: {torn}", flush=True)


if __name__ == "__main__":
    main()
