"""How many random bodies, laid on a side or on their back, get up by their own motors.

With `--tune PLAN` it searches for better moves on other bodies, and prints them for `oe/motion/righting.py`.
"""

import argparse
import math

import numpy as np
from cmaes import CMA

from game.crater.courses import pick_course
from game.crater.crater import load_crater
from oe.arrays import Array
from oe.ecs.world import World
from oe.evolution.generators import LEGGED_PLANS, Plan, random_creature
from oe.habitat.conditions import EARTH
from oe.motion.components import MOVERS
from oe.motion.righting import Rise
from oe.physics.simulation import Simulation, rigged

ROLLS = {"side": math.pi / 2, "back": math.pi}
PATIENCE, TUNING_PATIENCE = 100, 36  # in sqrt(h / g): about 28 s and 10 s for hips 0.8 m high
STAYING_UP = 8
LOWEST, HIGHEST = Rise(1.5, 0.3, 0.5, 1.5, 0, 0, -0.3, 0, 0), Rise(4, 0.85, 4, 6, 6, 0.7, 0.3, 4, 3)
TUNING_SEEDS = 10_000  # Tuning uses seeds from here on, and the measurement those below.


def attempt(creature: World, roll: float, seed: int, patience: int) -> float:
    """From 1 to 2 if it got up and stayed up, more for sooner. Otherwise under 0.6, for how near it came."""
    land = load_crater().land
    start = pick_course(land, EARTH, creature, "land", seed).start._replace(roll=roll * (-1) ** (seed // 2))
    simulation = Simulation([(creature, start)], land, EARTH)
    mover, nearest, standing = simulation.movers[0], 0.0, 0
    for beat in range(patience):
        simulation.advance(math.sqrt(mover["hip_height"] / EARTH.gravity))
        standing = 0 if mover["fallen"] else standing + 1
        if standing == STAYING_UP:
            return 2 - beat / patience
        height = mover["height"] / mover["stand_height"]
        upright = (mover["up"][2] + 1) / 2
        nearest += (0.3 * upright + 0.3 * upright**4 * min(height, 1)) / patience
    return nearest


def measure(count: int) -> None:
    for plan in LEGGED_PLANS:
        bodies = [rigged(random_creature(seed, plan)) for seed in range(count)]
        for name, roll in ROLLS.items():
            risen = sum(attempt(body, roll, seed, PATIENCE) >= 1 for seed, body in enumerate(bodies))
            print(f"{plan}, from its {name}: {risen} of {count} get up")


def tune(plan: Plan, generations: int) -> None:
    plans: tuple[Plan, ...] = (plan,) if plan == "biped" else ("quadruped", "quadruped", "many-legged")
    first = rigged(random_creature(0, plan))[MOVERS][0]
    start = np.concatenate([first["rolls"].ravel(), first["standing_up"]])
    low, high = (
        np.concatenate([np.full(first["rolls"].size, limit), rise]) for limit, rise in ((-1, LOWEST), (1, HIGHEST))
    )
    search = CMA((start - low) / (high - low), 0.1, population_size=14, seed=1)

    def unpack(shares: Array) -> tuple[Array, Array]:
        rolls, rise = np.split(low + np.clip(shares, 0, 1) * (high - low), [first["rolls"].size])
        return rolls.reshape(first["rolls"].shape), rise

    for generation in range(generations):
        seeds = range(TUNING_SEEDS + 6 * generation, TUNING_SEEDS + 6 * (generation + 1))
        bodies = {seed: rigged(random_creature(seed, plans[seed // 2 % len(plans)])) for seed in seeds}
        scored = []
        for shares in [search.ask() for _ in range(search.population_size)]:
            total = 0.0
            for seed, body in bodies.items():
                body[MOVERS]["rolls"], body[MOVERS]["standing_up"] = unpack(shares)
                total += attempt(body, ROLLS["back" if seed % 3 == 0 else "side"], seed, TUNING_PATIENCE)
            scored.append((shares, -total / len(bodies)))
        search.tell(scored)
        rolls, rise = (moves.round(2).tolist() for moves in unpack(search.mean))
        side, back = (f"({', '.join(f'Beat{tuple(beat)}' for beat in roll)})" for roll in rolls)
        mean = -np.mean([cost for _, cost in scored])
        print(generation, f"{mean:.2f} Righting(from_side={side}, from_back={back}, rise={Rise(*rise)})", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--tune", choices=LEGGED_PLANS)
    parser.add_argument("--generations", type=int, default=200)
    arguments = parser.parse_args()
    if arguments.tune:
        tune(arguments.tune, arguments.generations)
    else:
        measure(arguments.count)
