"""The living crater: whether it adapts, what it costs, and how well the far model stands in."""

import argparse
import math
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from game.ecosystem import rates
from game.ecosystem.nearby import Focus
from game.ecosystem.recipes import ready_made
from oe.habitat.conditions import EARTH
from scenarios import worlds
from scenarios.bodies import CATALOGUE
from scenarios.families import CLOSE, keeping_up

SEEDS, ADAPTING = range(5), 600.0  # and seconds


def _lungs(job: tuple[int, bool, bool]) -> float:
    seed, thin, selection = job
    return worlds.breathing_after(seed, ADAPTING, worlds.THIN_AIR if thin else EARTH, selection)[0]


def adaptation() -> None:
    runs = {"thin air": (True, True), "thin air, selection off": (True, False), "the usual air": (False, True)}
    with ProcessPoolExecutor(2) as pool:
        for name, settings in runs.items():
            lungs = list(pool.map(_lungs, [(seed, *settings) for seed in SEEDS]))
            print(f"{name}: lungs", *(f"{size:.2f}" for size in lungs), f"mean {statistics.mean(lungs):.2f}")


def speed() -> None:
    """The ready-made world at its first boom, with the 30 nearest the meadow in Bullet."""
    world = ready_made(0, worlds.job_queue(), processes=2, new_bodies=0)
    while len(world.living) < 520:
        world.advance(5)
    world.nearby.focus = Focus(np.array((*worlds.MEADOW, 5)), 30, math.inf)
    world.advance(5)
    began, counts = time.perf_counter(), []
    for _ in range(round(30 / rates.TICK)):
        world.tick()
        counts.append((len(world.nearby.reports), int((world.animals["death"] == 0).sum())))
    ratio = 30 / (time.perf_counter() - began)
    world.close()
    own, helper = (resource.getrusage(who).ru_maxrss / 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    near, alive = np.mean(counts, 0)[0], np.min(counts, 0)[1]
    print(f"{near:.1f} in Bullet among at least {alive}: {ratio:.2f} times real time (aim 1)")
    print(f"at most {own + 2 * helper:.0f} MB in all three processes (aim 1500)")


def families() -> None:
    """How near the young keep to their mothers in the ready-made world, from 150 s to 300 s."""
    for seed in SEEDS[:3]:
        world = ready_made(seed, worlds.job_queue(), new_bodies=0)
        world.advance(150)
        share, median = keeping_up(world, 150)
        print(f"seed {seed}: within {CLOSE:g} lengths of their mothers {share:.0%} of the time; median {median:.1f}")


def stand_in() -> None:
    """The same herds for 20 s, all in Bullet and all by their trials."""
    for name in ("strider", "raptor", "ant", "elephant", "fish"):
        figures = []
        for room in (1000, 0):
            world = worlds.empty_world(forage=0)
            world.release(CATALOGUE.creature(name), 6, *(worlds.REEF if name == "fish" else worlds.MEADOW), caste=0)
            world.nearby.focus, rows = Focus(room=room, reach=math.inf), []
            for _ in range(200):
                world.tick()
                moved = (
                    np.linalg.norm((world.animals["place"] - world.animals["previous"][:, :3])[:, :2], axis=1)
                    / rates.TICK
                )
                rows.append((moved.mean(), world.animals["power"].mean()))
            figures.append(np.mean(rows[20:], 0))
        print("{}: far against Bullet, speed {:.2f}, work {:.2f}".format(name, *figures[1] / figures[0]))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (adaptation, speed, families, stand_in)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=list(measures))
    arguments = parser.parse_args()
    for what in arguments.what:
        measures[what]()
