"""Evolution from `strider`, and what it must keep to: no cheats, two workers' speed, flat memory and sound mutants."""

import argparse
import resource
import statistics
import tempfile
import time
from pathlib import Path

from oe.blueprint.blueprint import Blueprint
from oe.mods.catalogue import load_catalogue
from oe.search.evolution import evaluation
from oe.search.evolution.goals import UNITS, EvolutionConfig, Goal, GoalTrial, score
from oe.search.evolution.run import Evolution
from oe.search.workers import Workers
from oe.sim.precompile import warm_up
from scenarios.trials import chained_mutations

UNSEEN = range(900, 905)


def airborne_share(blueprint: Blueprint, evolution: Evolution) -> float:
    attempt, aloft = GoalTrial(blueprint, evolution.checkpoint.config, evolution.ancestor_size, UNSEEN[0]), []
    while not attempt.is_over:
        attempt.tick()
        aloft.append(not attempt.simulation.rigs[0].touches())
    return statistics.mean(aloft)


def evolve(folder: Path, goal: Goal, seed: int) -> None:
    started, config = time.perf_counter(), EvolutionConfig(goal=goal, seed=seed)
    evolution = Evolution.begin(folder / f"{goal} {seed}", load_catalogue().creature("strider"), config)
    with Workers(2) as workers:
        *_, checkpoint = evolution.run(workers, 30)
    best, fitness, start = (
        evolution.folder.creature(checkpoint.champion.number),
        checkpoint.champion.fitness,
        checkpoint.members[0].fitness,
    )
    print(f"{goal}: {start:.3g} to {fitness:.3g} {UNITS[goal]} in {time.perf_counter() - started:.0f} s")
    print(f"  niches {len(checkpoint.archive)}; failures {checkpoint.failures}")
    print(f"  replays exactly: {evaluation.evaluate(best, evolution.setup).fitness == fitness}")
    kept = [score(best, config, evolution.ancestor_size, course, 4) / fitness for course in UNSEEN]
    print("  kept on unseen courses at 4 times the step rate (aim 80%):", *(f"{share:.0%}" for share in kept))
    if goal == "run":
        shares = [airborne_share(evolution.folder.creature(m.number), evolution) for m in checkpoint.archive[:10]]
        print("  time with no foot down, for the best of the archive:", *(f"{share:.0%}" for share in shares))


def scaling(folder: Path) -> None:
    """The same generations, once the workers have started."""
    rates = []
    for count in (1, 2):
        evolution = Evolution.begin(
            folder / f"{count} workers", load_catalogue().creature("strider"), EvolutionConfig()
        )
        with Workers(count) as workers:
            times = [time.perf_counter() for _ in evolution.run(workers, 3)]
        rates.append(3 * 32 / (times[-1] - times[0]))
    print(f"trials a second: {rates[0]:.2f} and {rates[1]:.2f}, which is {rates[1] / rates[0]:.2f} times (aim 1.7)")


def memory(folder: Path) -> None:
    """Breeding, trials and checkpoints all in this process."""
    evolution = Evolution.begin(
        folder / "long", load_catalogue().creature("strider"), EvolutionConfig(goal="jump", population=3)
    )
    peaks = [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 for _ in evolution.run(Workers(0), 200)]
    print("peak MB after 25, 50, 100 and 200 generations:", *(f"{peaks[k]:.0f}" for k in (25, 50, 100, 200)))


def mutations() -> None:
    distinct = len({hash(child) for child in chained_mutations(load_catalogue().creature("strider"), 1000)})
    print(f"1,000 chained mutations grew, simulated and round-tripped; {distinct} differ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=(*UNITS, "scaling", "memory", "mutations"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="A folder for the runs.")
    given = parser.parse_args()
    warm_up(lambda *_: None, winged=True)
    with tempfile.TemporaryDirectory() as scratch:
        for what in given.what:
            if what in UNITS:
                evolve(given.keep or Path(scratch), what, given.seed)
            else:
                mutations() if what == "mutations" else (scaling if what == "scaling" else memory)(Path(scratch))
