"""How the zoo and the starters walk, with no assist: round the crater, over rocks, and standing on a slope.

`trained` replays creatures that the first release trained, against the speeds that they had then.
"""

import argparse
import math
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import product

from benchmarks.courses import drive
from oe.blueprint import edits
from oe.sim.simulation import rigged
from scenarios import walks
from scenarios.bodies import WALKERS, ZOO_WALKERS, animal

COURSES, HEADINGS = 5, (0.0, math.pi / 2, math.pi)  # uphill, across and downhill
KINDS_OF_ROCK = ("boulders", "step", "walls")
MOST_CREEP = 0.02  # body lengths


def course(job):
    name, scale, seed = job
    return drive(edits.scale(animal(name), scale) if scale != 1 else animal(name), seed, 0.0, "land")[0]


def crossing(job):
    name, kind, seed = job
    world = rigged(animal(name))
    return walks.crosses(world, walks.rocks_ahead(world, kind, seed))


def creeping(job):
    name, heading = job
    return walks.creep(rigged(animal(name)), heading)


def zoo(pool: Executor, arguments: argparse.Namespace) -> None:
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.courses)
    results = pool.map(course, product(ZOO_WALKERS, [arguments.scale], seeds))
    for name in ZOO_WALKERS:
        own = [next(results) for _ in seeds]
        held, torn = sum(r.held_course for r in own), sum(r.torn_muscles for r in own)
        slowest = min(r.speed_m_s for r in own)
        print(f"{name}: holds {held} of {len(own)}, tears {torn} muscles, slowest {slowest:.2f} m/s", flush=True)


def rocks(pool: Executor, arguments: argparse.Namespace) -> None:
    for kind in KINDS_OF_ROCK:
        crossed = list(pool.map(crossing, product(WALKERS, [kind], [arguments.first_seed])))
        failed = [name for name, got_over in zip(WALKERS, crossed, strict=True) if not got_over]
        print(f"{kind}: {sum(crossed)} of {len(crossed)} cross; not {failed}", flush=True)


def standing(pool: Executor, _: argparse.Namespace) -> None:
    jobs = list(product(WALKERS, HEADINGS))
    creeps = dict(zip(jobs, pool.map(creeping, jobs), strict=True))
    stood = {job: moved for job, moved in creeps.items() if moved is not None}
    over = {job: f"{moved:.1%}" for job, moved in stood.items() if moved >= MOST_CREEP}
    print(f"on 15 degrees, {len(stood)} of {len(jobs)} stand; not {[job for job in jobs if job not in stood]}")
    print(f"the most that one moves in 30 s is {max(stood.values()):.2%} of its length; over 2%: {over}", flush=True)


def trained(pool: Executor, _: argparse.Namespace) -> None:
    for name, share in zip(walks.TRAINED_SPEEDS, pool.map(walks.speed_kept, walks.TRAINED_SPEEDS), strict=True):
        print(f"{name} keeps {share:.0%} of its speed (aim: 90%)", flush=True)


PARTS = {part.__name__: part for part in (zoo, rocks, standing, trained)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"Of {', '.join(PARTS)}.")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--courses", type=int, default=COURSES, help="For each animal of the zoo.")
    parser.add_argument("--scale", type=float, default=1, help="Of the zoo's lengths.")
    given = parser.parse_args()
    with ProcessPoolExecutor() as workers:
        for part in given.parts:
            PARTS[part](workers, given)
