"""The challenges and the lineage game: who wins what, whether evolution finds a glitch, and how long a line lasts."""

import argparse
import tempfile
from collections import Counter, deque
from pathlib import Path

from game.challenges.loading import load_challenge
from game.challenges.objective import ChallengeObjective
from oe.blueprint.formats import creature_file
from oe.search.evolution.goals import EvolutionConfig
from oe.search.evolution.run import Evolution
from oe.search.workers import Workers
from scenarios import lineages
from scenarios.bodies import ANIMALS, CATALOGUE, ZOO, animal
from scenarios.challenges import IDS, champion, outcome

FINER = 4  # A win that is a glitch of the solver does not survive steps this many times as short.
LEAST_KEPT = 0.8
# No body can last longer than these three champions do, so evolution starts from one that fails.
ANCESTORS = {"bull": "raptor", "hunter": "ostrich", "soar": "swan"}


def stock(options: argparse.Namespace) -> None:
    """Every starter and zoo animal, in every challenge that it may enter."""
    bodies = {name: CATALOGUE.creature(name) for name in ANIMALS}
    bodies |= {f"zoo {path.stem}": creature_file.load(path) for path in sorted(ZOO.glob("*.creature"))}
    golds = Counter()
    for name, body in bodies.items():
        won = [each for each in options.only if (result := outcome(each, body)) and result.medal == "gold"]
        golds[name] = len(won)
        print(f"{name}: {', '.join(won) or 'no gold'}", flush=True)
    print("Most golds: {} with {}".format(*golds.most_common(1)[0]))


def glitches(options: argparse.Namespace) -> None:
    """Evolve each champion, and run the winner again with finer steps."""
    with tempfile.TemporaryDirectory() as scratch, Workers(options.workers, 600) as pool:
        for each in options.only:
            config = EvolutionConfig(population=options.population, seed=options.seed)
            ancestor = animal(ANCESTORS[each]) if each in ANCESTORS else champion(each)
            evolution = Evolution.begin(Path(scratch) / each, ancestor, config, ChallengeObjective(each))
            deque(evolution.run(pool, options.generations), 0)
            best, challenge = creature_file.load(evolution.folder.best), load_challenge(each).challenge
            usual, fine = (outcome(each, best, refinement=refinement).score for refinement in (1, FINER))
            kept = (usual / fine if challenge.goal == "race" else fine / usual) if usual and fine else 0
            gain = evolution.checkpoint.champion.fitness / (evolution.checkpoint.members[0].fitness or 1) - 1
            verdict = "SUSPECT" if kept < LEAST_KEPT and challenge.medal_for(usual) == "gold" else "sound"
            print(f"{each}: {gain:+.0%}, {usual} {challenge.unit}, {fine} in finer steps: {verdict}", flush=True)


def lines(options: argparse.Namespace) -> None:
    """A bot that spends its points on eggs and a larger gut, against one that never changes."""
    wins = 0
    for seed in options.seeds:
        contest = lineages.contest(seed)
        wins += contest.is_won
        said = (
            f"{len(life.kin)} alive at {life.sandbox.time:.0f} s, generation {len(life.line.generations)}"
            for life in contest
        )
        print("seed {}: sensible {}; unchanging {}".format(seed, *said), flush=True)
    print(f"The sensible line outlived the other in {wins} of {len(options.seeds)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (stock, glitches, lines)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--only", nargs="+", default=IDS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[21, 22, 23, 24, 25], help="Of the lines.")
    parser.add_argument("--seed", type=int, default=11, help="Of evolution.")
    parser.add_argument("--population", type=int, default=8)
    parser.add_argument("--generations", type=int, default=3)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
