"""Take-offs and landings: of heavy flyers from the ground and the water, of random flyers, and in the crater."""

import argparse

from game.crater.climb_out import take_off_trial
from oe.checkup.trials import Subject, Task, run_trial
from oe.habitat.conditions import EARTH
from oe.search.generators.plans import random_creature
from oe.sim import rigged
from scenarios.bodies import CATALOGUE, animal
from scenarios.flights import sortie, winged_biped
from scenarios.trials import TITAN

FIVE_MINUTES = 310  # seconds, with the take-off


def heavy_flyers(seed: int) -> None:
    for name, blueprint, start, options in (
        ("the zoo's swan", animal("swan"), "land", {}),
        ("the zoo's swan", animal("swan"), "water", {}),
        ("bird at 15 kg", winged_biped(), "land", {}),
        ("the zoo's dragon on Titan", animal("dragon"), "land", {"conditions": TITAN, "needs": False}),
        ("swan", CATALOGUE.creature("swan"), "water", {}),
        ("dragon", CATALOGUE.creature("dragon"), "land", {}),
    ):
        print(f"{name}, from {start}: {sortie(blueprint, start, FIVE_MINUTES, seed=seed, **options)}", flush=True)


def random_flyers(seeds: range) -> None:
    """Of those that hold their height in the card's trial."""
    bodies = {seed: random_creature(seed, "flyer") for seed in seeds}
    able = {seed: body for seed, body in bodies.items() if run_trial(Subject(body, EARTH), Task.FLY).passed}
    flown = {seed: sortie(body, seed=seed) for seed, body in able.items()}
    print(f"{len(able)} of {len(seeds)} random flyers hold their height")
    print(f"  those that do not take off: {[seed for seed, one in flown.items() if not one.took_off]}")
    print(f"  those that fall as they land: {[seed for seed, one in flown.items() if one.took_off and not one.landed]}")


def in_the_crater(seeds: range) -> None:
    for name in ("bird", "bat", "fly", "swan", "dragon"):
        body = rigged(CATALOGUE.creature(name))
        held = [take_off_trial([body], seed).run(60)[0].held_course for seed in seeds]
        print(f"{name} takes off in the crater and holds {sum(held)} of {len(held)} courses", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    heavy_flyers(arguments.first_seed)
    random_flyers(range(arguments.first_seed, arguments.first_seed + arguments.count))
    in_the_crater(range(arguments.first_seed, arguments.first_seed + 5))


if __name__ == "__main__":
    main()
