"""How many land animals bring their mouths to the ground or to a bush, or lie down, and then stand and walk away."""

import argparse
import time

from oe.habitat.conditions import DRY
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim import enliven, rigged
from oe.tasks.locomotion import ProfileJob, measure_gaits, measure_gestures
from scenarios.bodies import STARTER_WALKERS, ZOO_WALKERS, animal, on_flat
from scenarios.gestures import TUNED_ON, browse, graze, lively, sleep

COSTED = ("strider", "raptor", "beetle")


def report(group, bodies):
    """`bodies` has a name, a blueprint and a seed of the ground for each trial."""
    names, results = (
        [body[0] for body in bodies],
        [[act(*body[1:]) for act in (graze, browse, sleep)] for body in bodies],
    )
    counts = {
        "the ground or a bush": [ground.passed or bush.passed for ground, bush, _ in results],
        "the ground": [ground.passed for ground, _, _ in results],
        "lies down and rises": [rest.passed for _, _, rest in results],
    }
    for what, passes in counts.items():
        missed = [name for name, passed in zip(names, passes, strict=True) if not passed]
        print(f"{group}, {what}: {sum(passes)} of {len(passes)}; not {missed}")
    fell = [name for name, outcomes in zip(names, results, strict=True) if any(each.fell for each in outcomes)]
    down = [name for name, outcomes in zip(names, results, strict=True) if not all(each.stood for each in outcomes)]
    print(f"{group}: fell {fell}; did not walk away {down}", flush=True)


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def costs(name):
    job = ProfileJob(blueprint := animal(name), DRY)
    world, profile = rigged(blueprint), measure_gaits(job, rigged(blueprint))
    measure_gestures(job, world, profile)  # The kernels are loaded by now.
    gaits, gestures = seconds(lambda: measure_gaits(job, world)), seconds(lambda: measure_gestures(job, world, profile))
    fitting, simulations = seconds(lambda: enliven(world, blueprint)), (on_flat(blueprint), lively(blueprint))
    for simulation in simulations:
        simulation.movers.controls["forward"] = 1
    plain, alive = map(
        min, zip(*([seconds(lambda s=s: s.advance(2)) for s in simulations] for _ in range(6)), strict=True)
    )
    print(f"{name}: recording its gestures and death takes {gestures / gaits:.2f} of the time of its gaits,", end="")
    print(f" fitting them {fitting / gaits:.3f}, and enlivened, a walk costs {alive / plain:.2f} times as much")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=["tuned", "zoo", "starters", "random", "costs"])
    parser.add_argument("--count", type=int, default=3, help="Grounds for each animal, and random bodies of each plan.")
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    others = [name for name in ZOO_WALKERS if name not in TUNED_ON]
    for group, names in {"tuned": TUNED_ON, "zoo": others, "starters": STARTER_WALKERS}.items():
        if group in arguments.groups:
            report(group, [(name, animal(name), seed) for name in names for seed in seeds])
    if "random" in arguments.groups:
        report("random", [(f"{plan} {k}", random_creature(k, plan), k) for plan in LEGGED_PLANS for k in seeds])
    for name in COSTED if "costs" in arguments.groups else ():
        costs(name)


if __name__ == "__main__":
    main()
