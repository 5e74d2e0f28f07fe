"""Search for a steadier gait on random and messy bodies, and print it for `oe/control/gaits.py`.

The speed is held as it is there. The bodies and courses are not those that `courses` and `messy` measure.
"""

import argparse
import math

import numpy as np
from cmaes import CMA

from game.crater.courses import crater_trial
from oe.control.mover import BUILDS
from oe.control.walks import WALKS, Gait
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.search.generators.plans import Plan, random_creature
from oe.sim.simulation import rigged
from scenarios.messy import TUNING_SEEDS, messy_body

BODIES, TRIAL = 8, 45  # a generation's bodies, and each trial's length in sqrt(h / g)
# Bounds that keep the gait looking like one: feet that visibly lift, and strides that are not a shuffle.
# fmt: off
LOWEST = Gait(
    speed=0, cadence=0.36, duty=0.4, lag=0.3, lift=0.1, height=0.88, width=0.45, ahead=-0.15, push=0.0, place=-0.1,
    tilt=0.5, rise=1.0, turn=0.2, ankle=0.0, follow=0.0, acceleration=0.08, lead=0.5, catch=-0.2, retraction=0.0,
    tracking=4.0, trim=0.01, steer=0.3,
)
HIGHEST = Gait(
    speed=2, cadence=0.8, duty=0.72, lag=0.7, lift=0.24, height=1.0, width=1.4, ahead=0.15, push=1.1, place=0.7,
    tilt=4.5, rise=6.0, turn=0.7, ankle=8.0, follow=1.0, acceleration=0.35, lead=1.4, catch=0.4, retraction=1.0,
    tracking=14.0, trim=0.3, steer=3.0, reach=0.15,
)
# fmt: on
WALKING_CADENCE, RUNNING_DUTY = 0.54, 0.48  # In a run, each foot is down for less than half the time.


def score(creature: World, seed: int, effort: int) -> float:
    """Progress against the gait's own speed, less how much the trunk rocks. A fall costs far more."""
    trial = crater_trial([creature], seed, effort)
    mover = trial.simulation.movers.of(0)
    beat, leans = math.sqrt(mover.build["hip_height"] / EARTH_GRAVITY), []
    for done in range(2 * TRIAL):
        (result,) = trial.run(beat / 2)
        leans.append(mover.now["up"].copy())
        if result.fell:
            return -2 + done / TRIAL / 2
    speed = result.progress_m / trial.simulation.time * beat / mover.build["hip_height"]
    rocking = np.linalg.norm(np.diff(leans, axis=0), axis=1).mean()
    return float(speed / mover.build["gaits"][effort, 0] - 3 * rocking)


def tune(plans: tuple[Plan, ...], effort: int, generations: int) -> None:
    biped = plans == ("biped",)
    pattern = WALKS["biped" if biped else "alternating"]
    start = np.array(pattern.sprint if effort else pattern.walk)
    low, high = (
        np.array(LOWEST),
        np.array(HIGHEST._replace(duty=RUNNING_DUTY) if effort else HIGHEST._replace(cadence=WALKING_CADENCE)),
    )
    low[0] = high[0] = start[0]
    shares = np.clip((start - low) / np.maximum(high - low, 1e-9), 0.02, 0.98)
    search = CMA(shares, 0.15, np.tile((0.0, 1.0), (len(start), 1)), population_size=10, seed=1)
    for generation in range(generations):
        seeds = range(TUNING_SEEDS + BODIES * generation, TUNING_SEEDS + BODIES * (generation + 1))
        bodies = {seed: rigged(random_creature(seed, plans[seed % len(plans)])) for seed in seeds}
        messy = {seed: rigged(messy_body(seed)) for seed in seeds}
        bodies |= {seed: body for seed, body in messy.items() if (body[BUILDS]["leg_count"][0] == 2) == biped}
        fitted, scored = {seed: body[BUILDS]["gaits"][0, effort] - start for seed, body in bodies.items()}, []
        for shares in [search.ask() for _ in range(search.population_size)]:
            for seed, body in bodies.items():  # Each keeps what was changed to fit it.
                body[BUILDS]["gaits"][0, effort] = low + shares * (high - low) + fitted[seed]
            scored.append((shares, -float(np.mean([score(body, seed, effort) for seed, body in bodies.items()]))))
        search.tell(scored)
        best = Gait(*(low + search.mean * (high - low)).round(2).tolist())
        print(generation, f"{-np.mean([cost for _, cost in scored]):.2f}", best, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("body", choices=("biped", "many-legged"))
    parser.add_argument("gait", choices=("walk", "sprint"))
    parser.add_argument("--generations", type=int, default=25)
    arguments = parser.parse_args()
    both: tuple[Plan, ...] = ("quadruped", "quadruped", "many-legged")
    tune(("biped",) if arguments.body == "biped" else both, int(arguments.gait == "sprint"), arguments.generations)
