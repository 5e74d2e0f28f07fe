"""Search for the numbers in `oe/control/flight_gains.py`, on bodies that the course benchmark does not use."""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np
from cmaes import CMA

from oe.control import flight_gains as piloting
from oe.control.components import FLIGHTS, FLYING
from oe.control.mover import mover_of
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import Landscape
from oe.search.generators.plans import random_creature
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged

FIRST_SEED, BODIES, HEAVIEST = 10_000, 4, 0.8
FLAT = Landscape.bare(Heightfield(np.zeros((3, 3)), 2.0))
# Forward, turn, rise, effort, and for how many wingbeats: take off, speed up, weave, and land.
SCRIPT = ((0, 0, 1, 0, 10), (1, 0, 1, 0, 20), (1, 1, 0, 0, 10), (1, -1, 0, 1, 10), (0, 0, -1, 0, 70))
START = np.concatenate([piloting.PILOTING, *piloting.STROKES])
SPREAD = np.concatenate([0.35 * np.array(piloting.PILOTING), np.full(18, 0.08), 0.3 * np.array(piloting.FREEDOM)])


@cache
def body(seed: int) -> World:
    return rigged(random_creature(seed, "flyer"))


def cost(creature: World, numbers: Array) -> float:
    """Power, wobble, and every way of not doing as it is told."""
    gains, strokes = np.split(numbers, [len(piloting.PILOTING)])
    creature[FLIGHTS]["gains"], creature[FLIGHTS]["strokes"] = np.abs(gains), strokes.reshape(4, -1)
    simulation = LandscapeSimulation([(creature, Placement())], FLAT)
    mover, flight, total = simulation.movers.of(0), simulation.world[FLIGHTS][0], 0.0
    beats = [controls for *controls, count in SCRIPT for _ in range(count)]
    for beat, controls in enumerate(beats):
        mover.controls["forward"], mover.controls["turn"], mover.controls["rise"], mover.controls["effort"] = controls
        work, heading = float(mover.energy["work"]), float(mover.now["heading"])
        simulation.advance(seconds := 1 / max(flight["rate"], flight["wingbeat"]))
        if mover.status["falls"] or mover.now["up"][2] < 0.1:
            return total / len(beats) + 0.6 + 1.5 * (1 - beat / len(beats))
        if mover.controls["rise"] < 0 and mover.status["mode"] != FLYING and mover.status["mode_time"] > 6 * seconds:
            break
        if mover.status["mode"] == FLYING:
            turned = math.sin(mover.now["heading"] - heading) / seconds / mover.status["turn_rate"]
            power, rise = (mover.energy["work"] - work) / seconds / mover.build["mass"], mover.controls["rise"]
            total += 0.25 * min(abs(turned - mover.controls["turn"]), 2) + power / 150
            total += 0.5 * (1 - flight["slowness"] if rise < 0 else flight["slowness"] * mover.controls["forward"])
            total += 0.3 * min(abs(mover.now["velocity"][2] / mover.status["climb_rate"] - rise), 2) * (rise >= 0)
    return float(total / len(beats) + 0.25 * (mover.status["mode"] == FLYING))


def mean_cost(seeds: list[int], shift: Array) -> float:
    return float(np.mean([cost(body(seed), START + SPREAD * shift) for seed in seeds]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=60)
    search, seed = CMA(np.zeros(len(START)), 0.5, population_size=12, seed=1), FIRST_SEED
    with ProcessPoolExecutor() as pool:
        for generation in range(parser.parse_args().generations):
            seeds: list[int] = []
            while len(seeds) < BODIES:
                seed += 1
                mover = mover_of(body(seed))
                if mover.build["leg_count"] and mover.build["mass"] < HEAVIEST and not body(seed)[FLIGHTS]["buzzes"][0]:
                    seeds.append(seed)
            tries = [search.ask() for _ in range(search.population_size)]
            costs = list(pool.map(partial(mean_cost, seeds), tries))
            search.tell(list(zip(tries, costs, strict=True)))
            gains, strokes = np.split((START + SPREAD * search.mean).round(2), [len(piloting.PILOTING)])
            print(
                generation, f"{np.mean(costs):.2f}", np.abs(gains).tolist(), strokes.reshape(4, -1).tolist(), flush=True
            )


if __name__ == "__main__":
    main()
