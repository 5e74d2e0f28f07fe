"""What training does for random bodies, measured in the crater on courses that neither it nor its exam has seen.

`sprint` trains walkers for speed. `rescue` trains the bodies that fail the course of `benchmarks.courses`.
"""

import argparse
import statistics

from benchmarks.courses import GROUPS
from game.crater.courses import CraterScenarios, crater_trial
from oe.blueprint.blueprint import Blueprint
from oe.core.elements import Element
from oe.search.generators.plans import Plan, random_creature
from oe.search.training.run import Training, TrainingConfig
from oe.search.workers import Workers
from oe.sim.simulation import rigged
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import CourseResult, time_allowed

WALKERS: tuple[Plan, ...] = ("quadruped", "many-legged", "quadruped", "biped")
UNSEEN, SECONDS = range(500, 504), 30.0  # The courses, and a sprint's time in each.
ROUNDS = 12  # of a rescue, which take about 30 s on 2 cores


def drive(job: tuple[Blueprint, int, float, Element, float | None]) -> CourseResult:
    blueprint, seed, effort, start, seconds = job
    world = rigged(blueprint)
    return crater_trial([world], seed, effort, start).run(seconds or time_allowed(body_length(world)))[0]


def trained(body: Blueprint, config: TrainingConfig, workers: Workers) -> Blueprint:
    return body.changed(movement=Training(body, config, CraterScenarios(), workers).run().movement)


def sprint(seeds: range, budget: float, workers: Workers) -> None:
    rows = []
    for seed in seeds:
        body, row = random_creature(seed, WALKERS[seed % len(WALKERS)]), []
        for version in (body, trained(body, TrainingConfig(budget=budget), workers)):
            results = [r for r in workers.map(drive, [(version, k, 1.0, "land", SECONDS) for k in UNSEEN]) if r]
            row += [statistics.mean(r.progress_m for r in results) / SECONDS, sum(r.fell for r in results)]
        rows.append(row)
        print(f"{WALKERS[seed % len(WALKERS)]} {seed}: " + "{:.2f} m/s, {} falls; {:.2f} m/s, {} falls".format(*row))
    before, falls_before, after, falls_after = zip(*rows, strict=True)
    ratios = [new / old for new, old in zip(after, before, strict=True)]
    print(f"median speed: {statistics.median(before):.2f} to {statistics.median(after):.2f} m/s")
    print(f"median ratio {statistics.median(ratios):.2f} (aim 1.15), least {min(ratios):.2f} (aim 1)")
    print(f"runs with a fall: {sum(falls_before)} to {sum(falls_after)} of {len(rows) * len(UNSEEN)}")


def rescue(seeds: range, groups: list[str], workers: Workers) -> None:
    outcomes = []
    for name, (plans, start) in ((name, GROUPS[name]) for name in groups):
        jobs = [(random_creature(seed, plans[seed % len(plans)]), seed, 0.0, start, None) for seed in seeds]
        results = workers.map(drive, jobs)
        print(f"{name}: {sum(bool(r and r.held_course) for r in results)} of {len(jobs)} hold the course untuned")
        for job, result in zip(jobs, results, strict=True):
            if not (result and result.held_course):
                body = trained(job[0], TrainingConfig(element=start, goal="steadiness", rounds=ROUNDS), workers)
                outcomes.append(drive((body, *job[1:])).held_course)
                print(f"{name} {job[1]}: {'rescued' if outcomes[-1] else 'still fails'}")
    print(f"rescued {sum(outcomes)} of {len(outcomes)} (aim: half)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("sprint", "rescue"))
    parser.add_argument("--count", type=int, help="20 walkers, or 100 of each group.")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=20, help="Seconds, for a sprint.")
    parser.add_argument("--groups", nargs="+", choices=list(GROUPS), default=list(GROUPS), help="For a rescue.")
    given = parser.parse_args()
    count = given.count or (20 if given.what == "sprint" else 100)
    with Workers(2) as pool:
        seeds = range(given.first_seed, given.first_seed + count)
        sprint(seeds, given.budget, pool) if given.what == "sprint" else rescue(seeds, given.groups, pool)
