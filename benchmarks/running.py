"""How bodies run, with no assist and no training: on level ground, over the crater's hills, and after changes.

The seeds below 10,000 are not those that the controller's numbers were chosen on.
"""

import argparse
import statistics
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import product

import numpy as np

from benchmarks.courses import drive
from oe.control.mover import BUILDS
from oe.habitat.conditions import DRY
from oe.search.generators.plans import Plan, random_creature
from oe.sim import EASY_RUN
from oe.sim.simulation import rigged
from scenarios import runs
from scenarios.bodies import STARTER_WALKERS, animal
from scenarios.messy import messy_body

PLANS: tuple[Plan, ...] = ("biped", "quadruped", "biped", "quadruped", "many-legged")
MOON = DRY.changed(gravity=1.62)


def body(source):
    """A name, or a kind and a seed."""
    if isinstance(source, str):
        return animal(source)
    kind, seed = source
    return messy_body(seed) if kind == "messy" else random_creature(seed, PLANS[seed % len(PLANS)])


def dash(source, effort=1.0, refinement=1):
    return runs.dash(rigged(body(source)), effort, refinement=refinement)


def changed_dashes(job):
    name, change = job
    world = rigged(runs.CHANGES[change](animal(name)))
    return runs.dash(world), runs.cost_at(world, 5.0), world[BUILDS]["mass"][0]


def cross_country(source):
    return runs.cross_country(rigged(body(source)), source[1])


def course(job):
    return drive(animal(job[0]), job[1], 1.0, "land")[0]


def first_run(job):
    return runs.first_run(rigged(body(job[0])), job[1])


def ranks(values):
    return np.argsort(np.argsort(values))


def zoo(pool: Executor, _: range) -> None:
    names = [*runs.REAL_SPEEDS, *STARTER_WALKERS]
    found = dict(zip(names, pool.map(dash, names), strict=True))
    for name, run in found.items():
        real = f" (real: {runs.REAL_SPEEDS[name]})" if name in runs.REAL_SPEEDS else ""
        print(f"{name}: {run.gait} at {run.speed:.2f} m/s{real}, airborne {run.airborne:.0%}, {run.cost:.1f} J/kg/m")
    ours, real = np.array([(found[name].speed, speed) for name, speed in runs.REAL_SPEEDS.items()]).T
    print(f"within a factor of 2: {((ours >= real / 2) & (ours <= real * 2)).sum()} of {len(real)} (aim 11)")
    print(f"rank correlation {np.corrcoef(ranks(ours), ranks(real))[0, 1]:.2f} (aim 0.85)")


def level(pool: Executor, seeds: range) -> None:
    sources = list(product(["random"], seeds))
    found, jogs = list(pool.map(dash, sources)), list(pool.map(dash, sources, [EASY_RUN] * len(sources)))
    slow = {seed: round(run.froude, 1) for seed, run in zip(seeds, found, strict=True) if run.froude < 2.5}
    print(f"{len(found) - len(slow)} of {len(found)} reach a Froude number of 2.5 (aim 90%); not {slow}")
    for label, group in (("flat out", found), ("at an easy run", jogs)):
        up = [run for run in group if run.speed]
        speed, airborne = (statistics.median(getattr(run, key) for run in up) for key in ("speed", "airborne"))
        low, middle, high = np.percentile([run.cost for run in up], (25, 50, 75))
        print(f"{label}: {len(group) - len(up)} fall; median {speed:.1f} m/s, airborne {airborne:.0%}, ", end="")
        print(f"{middle:.1f} J/kg/m (quartiles {low:.1f} and {high:.1f}; aim 1 to 3)")


def hills(pool: Executor, seeds: range) -> None:
    for kind in ("random", "messy"):
        found = list(pool.map(cross_country, product([kind], seeds)))
        hurt = [seed for seed, result in zip(seeds, found, strict=True) if result.fell or result.torn_muscles]
        speed = statistics.median(result.speed_m_s for result in found)
        print(f"{kind}: {len(hurt)} of {len(found)} fall or tear (aim under 5%) {hurt}; median {speed:.1f} m/s (4.5)")


def starters(pool: Executor, seeds: range) -> None:
    results = pool.map(course, product(STARTER_WALKERS, seeds[:5]))
    for name in STARTER_WALKERS:
        own = [next(results) for _ in seeds[:5]]
        speed = statistics.median(result.speed_m_s for result in own)
        print(f"{name}: holds {sum(result.held_course for result in own)} of {len(own)} at a sprint, {speed:.1f} m/s")


def anatomy(pool: Executor, _: range) -> None:
    jobs = list(product(("strider", "raptor", "horse", "ostrich", "cheetah"), runs.CHANGES))
    for (name, change), (run, cost, mass) in zip(jobs, pool.map(changed_dashes, jobs), strict=True):
        print(f"{name}, {change}, {mass:.0f} kg: {run.speed:.2f} m/s flat out, {cost:.0f} J/m at 5 m/s")


def changing_gait(pool: Executor, seeds: range) -> None:
    for label, conditions in (("Earth", DRY), ("the Moon", MOON)):
        found = list(pool.map(first_run, product(product(["random"], seeds[:10]), [conditions])))
        ran = [froude for froude in found if froude]
        print(f"on {label}, {len(ran)} of {len(found)} break into a run, at Froude {min(ran):.2f} to {max(ran):.2f}")


def replay(pool: Executor, seeds: range) -> None:
    sources = list(product(["random"], seeds[:12]))
    usual, fine = (list(pool.map(dash, sources, [1.0] * len(sources), [rate] * len(sources))) for rate in (1, 4))
    print(
        "at 4 times the step rate:", *(f"{b.speed / (a.speed or np.nan):.2f}" for a, b in zip(usual, fine, strict=True))
    )


PARTS = {part.__name__: part for part in (zoo, level, hills, starters, anatomy, changing_gait, replay)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"Of {', '.join(PARTS)}.")
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--count", type=int, default=50)
    given = parser.parse_args()
    with ProcessPoolExecutor() as workers:
        for part in given.parts:
            PARTS[part](workers, range(given.first_seed, given.first_seed + given.count))
