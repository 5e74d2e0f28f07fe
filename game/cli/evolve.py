"""`oe evolve`: evolution with no window."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from game.cli import stopping
from game.cli.learn import ChallengeGoal, Workers
from game.cli.output import AsJson, Creature, progress_bar, say, say_json, say_table
from game.cli.setup_flags import AirDensity, AirPreset, Gravity, SetupFlags, Water
from game.crater.setup import Setup
from game.crater.terrain import ISLAND_TOP
from oe.core.errors import InputError
from oe.core.quantities import format_quantity
from oe.mods.catalogue import load_catalogue

if TYPE_CHECKING:
    from oe.search.evolution.run import Evolution


def evolve(
    creature: Creature,
    run: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, which gets best.creature.")],
    goal: Annotated[
        Literal["run", "swim", "fly", "jump", "climb", "economy"] | None, typer.Option(help="By default, run.")
    ] = None,
    challenge: ChallengeGoal = None,
    generations: Annotated[int, typer.Option(min=0, max=100_000, help="In all, with any before a resume.")] = 30,
    population: Annotated[int | None, typer.Option(min=2, max=1000, help="By default, 32.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=999_999, help="The same seed gives the same run.")] = None,
    workers: Workers = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Of a Dask scheduler.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the folder's last generation.")] = False,
    water: Water = None,
    air: AirPreset = None,
    air_density: AirDensity = None,
    gravity: Gravity = None,
    as_json: AsJson = False,
) -> None:
    """Evolve a creature's body and movement. Each generation is saved, so it can be stopped at any time."""
    from game.challenges.objective import ChallengeObjective
    from oe.search import workers as pools
    from oe.search.cluster import Cluster
    from oe.search.evolution.goals import EvolutionConfig
    from oe.search.evolution.run import TIMEOUT, Evolution
    from oe.search.evolution.run_folder import RunFolder
    from oe.sim import warm_up

    if cluster is not None and workers:
        raise InputError("--workers is for this machine, so it cannot go with --cluster.")
    ancestor = load_catalogue().creature(creature)
    flags = SetupFlags(water, air, air_density=air_density, gravity=gravity)
    conditions = flags.applied_to(Setup()).conditions if any(flag is not None for flag in flags) else None
    if challenge and (goal or conditions):
        raise InputError("--challenge sets the goal, the water, the air and gravity, so it cannot go with their flags.")
    objective = ChallengeObjective(challenge) if challenge else None
    challenge = objective.id if objective else None
    wanted = {"goal": goal, "population": population, "seed": seed, "conditions": conditions, "challenge": challenge}
    given = {name: value for name, value in wanted.items() if value is not None}
    with (
        progress_bar() as progress,
        pools.Workers(workers, TIMEOUT) if cluster is None else Cluster(cluster, TIMEOUT) as pool,
    ):
        if resume:
            evolution = Evolution(RunFolder(run), ChallengeObjective)
            differing = [name for name, value in given.items() if getattr(evolution.checkpoint.config, name) != value]
            for name in differing + ["creature"] * (evolution.checkpoint.ancestor != ancestor):
                raise InputError(f"--resume: the run in {run} does not have the {name} that you gave.")
        else:
            evolution = Evolution.begin(run, ancestor, EvolutionConfig(dry_land=ISLAND_TOP).changed(**given), objective)
        if cluster is None:
            warm_up(stopping.unless_stopped(progress), winged=True)

        def show_progress() -> None:
            if (checkpoint := evolution.checkpoint).members:
                done, best = checkpoint.generations, checkpoint.champion.fitness
                progress(done / max(generations, 1), f"Generation {done}: {format_quantity(best, '')}")

        try:
            stopping.run_until_stopped(lambda: deque(evolution.run(pool, generations), 0), pool.close, show_progress)
            show_progress()
        except pools.CancelledError:
            done = evolution.checkpoint.generations
            raise InputError(f"Stopped after generation {done}. --resume goes on.") from None
    _print(evolution, as_json)


def _print(evolution: "Evolution", as_json: bool) -> None:
    checkpoint, unit = evolution.checkpoint, evolution.checkpoint.config.unit
    figures = {
        "start_fitness": checkpoint.members[0].fitness,
        "best_fitness": checkpoint.champion.fitness,
        "generations": checkpoint.generations,
        "evaluations": checkpoint.generations * checkpoint.config.population,
        "failures": checkpoint.failures,
        "niches": len(checkpoint.archive),
    }
    if as_json:
        say_json({"goal": checkpoint.config.challenge or checkpoint.config.goal, "unit": unit, **figures})
        return
    shown = {
        name: f"{format_quantity(v, '')} {unit}" if isinstance(v, float) else str(v) for name, v in figures.items()
    }
    say_table({name.replace("_", " ").capitalize(): text for name, text in shown.items()})
    say(f"Wrote {evolution.folder.best}")
