"""How many random bodies hold the course, how wide their joints gape, and how fast the starters go.

A body holds the course if it reaches two waypoints in the time allowed, with no assist and no fall in all that time.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from game.crater.courses import crater_trial
from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, LEGS
from oe.body.grow import grow
from oe.catalogue.mods import load_catalogue
from oe.evolution.generators import Plan, random_creature
from oe.physics.simulation import rigged
from oe.physics.trial import Result, body_length, time_allowed

GROUPS: dict[str, tuple[Plan, ...]] = {"four or more legs": ("quadruped", "many-legged"), "bipeds": ("biped",)}
STARTER_SEEDS = range(5)


def drive(blueprint: Blueprint, seed: int, effort: float) -> tuple[Result, float, float]:
    """Also returns the widest joint gap as a share of body length, and the Froude number."""
    world = rigged(blueprint)
    (result,) = crater_trial([world], seed, effort).run(time_allowed(body_length(world)))
    return (
        result,
        result.max_joint_gap_m / body_length(world),
        result.speed_m_s**2 / (9.81 * world[BODIES]["hip_height"][0]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=0)
    arguments, catalogue = parser.parse_args(), load_catalogue()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    with ProcessPoolExecutor() as pool:
        for name, plans in GROUPS.items():
            bodies = [random_creature(seed, plans[seed % len(plans)]) for seed in seeds]
            results, gaps, _ = zip(*pool.map(partial(drive, effort=arguments.effort), bodies, seeds), strict=True)
            failed = {
                seed: "fell" if r.fell else "slow" for seed, r in zip(seeds, results, strict=True) if not r.held_course
            }
            print(f"{name}: {len(seeds) - len(failed)} of {len(seeds)} hold the course {failed or ''}")
            print(f"  widest gap {max(gaps):.2%}")
        for name in catalogue.starters:
            blueprint = catalogue.creature(name)
            for effort in (0, 1) if len(grow(blueprint)[LEGS]) else ():
                results, gaps, froudes = zip(
                    *pool.map(partial(drive, blueprint, effort=effort), STARTER_SEEDS), strict=True
                )
                speed, held = min(r.speed_m_s for r in results), sum(r.held_course for r in results)
                print(
                    f"{name} at effort {effort}: holds {held} of {len(results)}; slowest {speed:.2f} m/s, "
                    f"Froude {min(froudes):.2f}; widest gap {max(gaps):.2%}"
                )


if __name__ == "__main__":
    main()
