"""`oe learn`: training with no window."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from game.cli import stopping
from game.cli.output import (
    AsJson,
    Creature,
    check_output,
    progress_bar,
    save_or_rescue,
    say,
    say_json,
    warn_unused,
    within,
)
from oe.blueprint.formats import creature_file
from oe.core import folders
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.mods.catalogue import load_catalogue

ELEMENT_OF_MODE: dict[str, Element] = {"walk": "land", "swim": "water", "fly": "air"}
Workers = Annotated[int | None, typer.Option(min=1, max=256, help="How many processes. By default, one for each core.")]
ChallengeGoal = Annotated[str | None, typer.Option(metavar="ID", help="A challenge to win, in place of the goal.")]


def learn(
    creature: Creature,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .creature file to write.")],
    mode: Annotated[Literal["walk", "swim", "fly"], typer.Option(help="With no legs, walk means crawl.")] = "walk",
    controller: Annotated[
        Literal["automatic", "keys", "network"] | None, typer.Option(help="By default, the one that it moves by.")
    ] = None,
    goal: Annotated[
        Literal["speed", "economy", "agility", "steadiness"], typer.Option(help="What to get better at.")
    ] = "speed",
    challenge: ChallengeGoal = None,
    budget: Annotated[
        str | None, typer.Option(metavar="SECONDS", help="How long to train, with the exam. By default, 30.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="Train for this many rounds, however long they take.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=999_999, help="The same seed gives the same rounds.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Improve a creature's movement. Ctrl+C stops early, and keeps what it has learned."""
    from game.challenges.objective import ChallengeObjective
    from game.crater.courses import CraterScenarios
    from game.crater.crater import load_crater
    from oe.search import workers as pools
    from oe.search.training.parameters import usual_controller
    from oe.search.training.run import Training, TrainingConfig
    from oe.sim import warm_up

    check_output("--output", output, creature_file.EXTENSION, check=creature_file.FORMAT.check_writable)
    seconds, blueprint = within("--budget", budget or "30", "s", 1, 7200), load_catalogue().creature(creature)
    if challenge and (mode, goal) != ("walk", "speed"):
        raise InputError("--challenge sets the mode and the goal, so it cannot go with --mode or --goal.")
    if rounds:
        warn_unused("to the time with --rounds", {"--budget": budget})
    controller = controller or usual_controller(blueprint)
    config = TrainingConfig(
        element=ELEMENT_OF_MODE[mode], controller=controller, goal=goal, budget=seconds, seed=seed, rounds=rounds
    )
    with progress_bar() as progress, pools.Workers(workers) as pool:
        training = Training(
            blueprint, config, CraterScenarios(), pool, ChallengeObjective(challenge) if challenge else None
        )
        warm_up(stopping.unless_stopped(progress), training.winged)
        load_crater(0)
        result = stopping.run_until_stopped(
            training.run, training.stop, lambda: progress(training.share, training.status)
        )
    save_or_rescue(partial(creature_file.save, blueprint.changed(movement=result.movement)), output, folders.library)
    if as_json:
        figures = {key: value for key, value in result._asdict().items() if key not in ("movement", "won")}
        say_json({"improved": result.won, "controller": controller, "unit": training.unit, **figures})
    else:
        say(result.sentence(training.unit))
        say(f"Wrote {output}")
