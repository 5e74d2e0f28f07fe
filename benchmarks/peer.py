"""Our training against `benchmarks.oscillators`: the speed that each has after so many CPU-seconds.

Both run the same random walkers straight over level ground, on one core. The best so far of each is timed on a short
run, which is the one that the peer trains on, and on a long one. A fall ends a run, and its time still counts.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks.learning import WALKERS
from benchmarks.oscillators import TRIAL, Oscillators
from oe.blueprint.blueprint import Blueprint
from oe.search.generators.plans import random_creature
from oe.search.training.parameters import time_scale
from oe.search.training.run import Training, TrainingConfig
from oe.search.training.scoring import EpisodeSpec, body_of, score_episode
from oe.search.workers import Workers
from oe.tasks.scenarios import PracticeGround

MOMENTS, LONG = (0.0, 2.0, 6.0, 20.0, 60.0), 4  # CPU-seconds, and the long run against the short
LEVEL = PracticeGround(bumps=0.0)
History = list[tuple[float, Any]]


def ours(body: Blueprint) -> History:
    history, began = [(0.0, body.movement)], time.process_time()

    class Watched(Workers):
        def map(self, work: Callable[[Any], Any], jobs: Sequence[Any]) -> list[Any]:
            history.append((time.process_time() - began, training.leader or body.movement))
            if history[-1][0] > MOMENTS[-1]:
                training.stop()
            return super().map(work, jobs)

    training = Training(body, TrainingConfig(rounds=10**6), LEVEL, Watched(0))
    training.run()
    return history


def theirs(peer: Oscillators) -> History:
    history, began = [(0.0, None)], time.process_time()
    for leader in peer.search():
        history.append((time.process_time() - began, leader))
        if history[-1][0] > MOMENTS[-1]:
            break
    return history


def curves(seed: int) -> list[list[float]]:
    """Ours and the peer's on the short run, and then on the long one."""
    body = random_creature(seed, WALKERS[seed % len(WALKERS)])
    peer, short = Oscillators(body_of(body)), TRIAL * time_scale(body_of(body))

    def our_speed(movement: Any, seconds: float) -> float:
        return score_episode(EpisodeSpec(body, movement, LEVEL, "land", "straight", 0, 1.0, seconds)).speed

    our_speed(body.movement, 0.1)  # Loading the kernels is not counted, nor is importing MuJoCo.
    rivals = ((ours(body), our_speed), (theirs(peer), lambda x, seconds: 0.0 if x is None else peer.speed(x, seconds)))
    print(f"body {seed}: {peer.blow_ups} of the peer's trials blew up")
    return [
        [speed([leader for spent, leader in history if spent <= moment][-1], seconds) for moment in MOMENTS]
        for seconds in (short, LONG * short)
        for history, speed in rivals
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=6)
    names, results = ("ours, short", "peer, short", "ours, long", "peer, long"), []
    print(f"m/s after {MOMENTS} CPU-seconds")
    with ProcessPoolExecutor(2) as pool:
        for seed, rows in enumerate(pool.map(curves, range(parser.parse_args().count))):
            results.append(rows)
            for name, row in zip(names, rows, strict=True):
                print(f"{WALKERS[seed % len(WALKERS)]} {seed}, {name}:", *(f"{speed:.2f}" for speed in row), flush=True)
    for k, name in enumerate(names):
        print(f"median, {name}:", *(f"{statistics.median(r[k][m] for r in results):.2f}" for m in range(len(MOMENTS))))
    for k, name in ((0, "short"), (2, "long")):
        met = sum(rows[k][0] > rows[k + 1][-1] for rows in results)
        print(f"{name} run: untrained, we beat the peer's speed at 60 s on {met} of {len(results)} bodies (aim 5 of 6)")
