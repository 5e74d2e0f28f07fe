"""How many random bodies and starters hold the course in their own element, and how wide their joints gape.

A body holds the course if it reaches two waypoints in the time allowed, with no assist and no fall in all that time.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from game.crater.courses import crater_trial
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Spine
from oe.core.elements import Element
from oe.mods.catalogue import load_catalogue
from oe.search.generators.plans import Plan, random_creature
from oe.sim.simulation import rigged
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import CourseResult, time_allowed

GROUPS: dict[str, tuple[tuple[Plan, ...], Element]] = {
    "many-legged": (("quadruped", "many-legged"), "land"),
    "bipeds": (("biped",), "land"),
    "crawlers": (("crawler",), "land"),
    "swimmers": (("swimmer",), "water"),
    "flyers": (("flyer",), "air"),
}
STARTER_SEEDS = range(5)


def drive(blueprint: Blueprint, seed: int, effort: float, start: Element | None = None) -> tuple[CourseResult, float]:
    """Also returns the widest joint gap as a share of body length."""
    world = rigged(blueprint)
    (result,) = crater_trial([world], seed, effort, start).run(time_allowed(body_length(world)))
    return result, result.max_joint_gap_m / body_length(world)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups", nargs="*", default=[*GROUPS, "starters"], help=f"Of {', '.join(GROUPS)} and starters."
    )
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=0)
    arguments, catalogue = parser.parse_args(), load_catalogue()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    with ProcessPoolExecutor() as pool:
        for name in (name for name in arguments.groups if name != "starters"):
            plans, start = GROUPS[name]
            bodies = [random_creature(seed, plans[seed % len(plans)]) for seed in seeds]
            results, gaps = zip(
                *pool.map(partial(drive, effort=arguments.effort, start=start), bodies, seeds), strict=True
            )
            failed = {
                seed: "fell" if r.fell else "slow" for seed, r in zip(seeds, results, strict=True) if not r.held_course
            }
            print(f"{name}: {len(seeds) - len(failed)} of {len(seeds)} hold the course {failed or ''}")
            print(f"  widest gap {max(gaps):.2%}", flush=True)
        animals = [name for name in catalogue.starters if isinstance(catalogue.creature(name).root, Spine)]
        for name in animals if "starters" in arguments.groups else ():
            for effort in (0, 1):
                results, gaps = zip(
                    *pool.map(partial(drive, catalogue.creature(name), effort=effort), STARTER_SEEDS), strict=True
                )
                speed, held = min(r.speed_m_s for r in results), sum(r.held_course for r in results)
                print(
                    f"{name} at effort {effort}: holds {held} of {len(results)}; slowest {speed:.2f} m/s; "
                    f"widest gap {max(gaps):.2%}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
