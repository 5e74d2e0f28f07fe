"""How well bodies climb, hang and fetch, whether the card is right about them, and what grips cost."""

import argparse
import math
import time
from statistics import median

from game.crater.crater import load_crater
from oe.analysis.climbing import estimate_climbing
from oe.body.sizing import resize
from oe.control.grip.tables import ON_BOUGH
from oe.habitat.conditions import EARTH_GRAVITY
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim import rigged
from scenarios import climbs
from scenarios.bodies import WALKERS, animal

MASSES = (0.03, 0.3, 3.0, 30.0, 300.0)  # kg, of the random bodies in turn


def starters(seeds: range) -> None:
    gecko, monkey, crater = animal("gecko"), animal("monkey"), load_crater(seeds[0])
    courses = {
        "gecko, sheer cliff": lambda seed, **options: climbs.at_cliff(gecko, seed, **options),
        "monkey, pine": lambda seed, **options: climbs.at_tree(monkey, crater, seed, **options),
        "gecko, the crater's cliffs": lambda seed: climbs.at_crater_cliff(gecko, crater, seed),
        "gecko at 200 kg, sheer cliff": lambda seed: climbs.at_cliff(resize(gecko, "mass", 200), seed),
    }
    for k, (name, start) in enumerate(courses.items()):
        runs = [climbs.climb(start(seed), patience=20) for seed in seeds]
        speed, best = median(run.lengths / run.seconds for run in runs), max(run.lengths for run in runs)
        print(f"{name}: {sum(run.lengths >= 10 for run in runs)} of {len(runs)} climb 10 lengths", end="")
        print(f", at {speed:.2f} lengths a second; the most is {best:.1f}", flush=True)
        if k < 2:
            finer = [climbs.climb(start(seed, refinement=4), patience=20) for seed in seeds[:3]]
            ratios = [
                fine.lengths / fine.seconds / (run.lengths / run.seconds)
                for fine, run in zip(finer, runs, strict=False)
            ]
            print("  its speed at 4 times the step rate, against that:", *(f"{ratio:.2f}" for ratio in ratios))


def hanging(seeds: range) -> None:
    crater = load_crater(seeds[0])
    for name in ("monkey", "gorilla"):
        runs = [climbs.at_tree(animal(name), crater, seed, "tree") for seed in seeds]
        hung = sum(climbs.hang(run, 2.0) and ON_BOUGH in run.gripping[0].grips["on"] for run in runs)
        print(f"{name}: climbs an oak and hangs from a bough in {hung} of {len(runs)}", flush=True)


def card(seeds: range) -> None:
    errors = []
    for seed in seeds:
        for plan in ("quadruped", "many-legged"):
            blueprint = resize(random_creature(seed, plan), "mass", mass := MASSES[seed % len(MASSES)])
            said = estimate_climbing(rigged(blueprint), EARTH_GRAVITY).rock_degrees
            errors.append(max(said, 30) - (done := climbs.steepest_climbed(blueprint, seed)))
            print(f"  {plan} {seed} at {mass:g} kg: the card says {said} degrees, and it climbs {done}", flush=True)
    print(f"the card is within 15 degrees for {sum(abs(error) <= 15 for error in errors)} of {len(errors)}")


def fetching(seeds: range) -> None:
    groups = {"zoo and starters": [(animal(name), seeds[0]) for name in (*WALKERS, "monkey", "gecko")]}
    groups["random bodies"] = [(random_creature(seed, plan), seed) for plan in LEGGED_PLANS for seed in seeds]
    for group, bodies in groups.items():
        runs = {(blueprint.name, seed): climbs.beside_thing(blueprint, seed) for blueprint, seed in bodies}
        able = {key: run for key, run in runs.items() if run.nearest_thing(0)}
        missed = [key[0] for key, run in able.items() if not climbs.fetch(run)]
        fell = [key[0] for key, run in able.items() if run.advance(2) or run.movers.status["falls"][0]]
        print(f"{group}: {len(able) - len(missed)} of the {len(able)} that have a grip pick a thing up", end="")
        print(f"; miss: {missed}; fall: {fell}", flush=True)


def cost(seeds: range) -> None:
    for name in ("monkey", "gecko"):
        seconds = []
        for climbing in (False, True):
            simulation = climbs.at_cliff(animal(name), seeds[0])
            climbs.climb(simulation, 1.0) if climbing else simulation.advance(0.1)
            simulation.creatures[0].controls.forward = 1 if climbing else -1
            began = time.process_time()
            simulation.advance(3 * math.sqrt(simulation.movers.build["size"][0]))
            seconds.append(time.process_time() - began)
        print(
            f"{name}: a second of climbing takes {seconds[1] / seconds[0]:.1f} times as long to run as one of walking"
        )


def main() -> None:
    parts = {part.__name__: part for part in (starters, hanging, card, fetching, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="By default, all of them.")
    parser.add_argument("--count", type=int, default=10, help="Seeds in each part. The first also picks the crater.")
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.part or parts:
        parts[name](range(arguments.first_seed, arguments.first_seed + arguments.count))


if __name__ == "__main__":
    main()
