"""Arena fights between a hunter and prey of half its mass: how often the hunter lands a bite, and how they end."""

import argparse
from collections import Counter
from statistics import median

from scenarios.fights import LONGEST, arena_for, body, fight_out, pairing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=30, help="Fights. Each seed draws another pair.")
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--ratio", type=float, default=2.0, help="The hunter's mass, against its prey's.")
    parser.add_argument("--wild", action="store_true", help="The prey keeps its own behaviour map, and so may run.")
    arguments, results = parser.parse_args(), []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        hunter, prey = pairing(seed)
        results.append(result := fight_out(arena_for(body(hunter), body(prey), arguments.ratio, arguments.wild)))
        dealt = [", ".join(f"{kind} {share:.0%}" for kind, share in own.items()) for own in result.shares]
        ending = "undecided" if result.winner is None else f"{(prey, hunter)[result.winner]} {result.verdict}"
        print(f"{seed}: {hunter} ({dealt[0]}) and {prey} ({dealt[1]}): {ending} at {result.seconds:.1f} s", flush=True)
    count, won = len(results), [result for result in results if result.winner is not None]
    print(f"The hunter lands a bite in {sum(result.bites > 0 for result in results)} of {count}")
    print(
        f"Won within {LONGEST:.0f} s: {len(won)} of {count}, {sum(not result.winner for result in won)} by the hunter"
    )
    times = [result.seconds for result in results]
    print(f"The median is {median(times):.1f} s, and the longest {max(times):.1f} s")
    print(f"The loser: {dict(Counter(result.verdict for result in won))}")
    print(f"The prey tears free of a hold in {sum(result.escapes > 0 for result in results)}")


if __name__ == "__main__":
    main()
