"""The commands that list and run challenges."""

from typing import Annotated

import typer

from game.challenges.cost import cost_of, objections
from game.challenges.course import check_course
from game.challenges.loading import all_challenges, load_challenge
from game.challenges.wording import score_text
from game.cli import stopping
from game.cli.output import AsJson, Creature, Seed, progress_bar, say, say_json, say_table, warn, warn_unused
from game.cli.window import open_window
from oe.analysis.card import report_card
from oe.core.errors import InputError
from oe.mods.catalogue import load_catalogue

app = typer.Typer(help="List and run challenges.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_challenges(as_json: AsJson = False) -> None:
    """List the challenges, in order."""
    found, errors = all_challenges()
    for error in errors:
        warn(error)
    if as_json:
        keys = ("name", "element", "budget", "goal", "unit", "medals")
        listed = [{"id": file.id} | {key: getattr(file.challenge, key) for key in keys} for file in found]
        say_json({"challenges": listed})
    else:
        own = {file.id: file.challenge for file in found}
        say_table({name: f"{each.name}: {each.element}, budget {each.budget}" for name, each in own.items()})


@app.command()
def run(
    challenge_id: Annotated[str, typer.Argument(metavar="ID", help="As `oe challenge list` gives it.")],
    creature: Creature,
    headless: Annotated[bool, typer.Option("--headless", help="Let the autopilot play, with no window.")] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Try a challenge with a creature. A seed other than 0 shifts the start a little."""
    check_course(file := load_challenge(challenge_id))
    if not headless:
        warn_unused("without --headless", {"--json": as_json or None})
        open_window([creature], None, None, lambda app, _: app.challenge_router.take_up(file, at_once=True, seed=seed))
        return
    from game.challenges.attempt import Attempt, Outcome
    from oe.sim import warm_up

    challenge, blueprint = file.challenge, load_catalogue().creature(creature)
    cost, reasons = cost_of(card := report_card(blueprint)), objections(challenge, card)
    outcome = Outcome(None, None, " ".join(reasons), "", None)
    if not reasons:
        with progress_bar() as progress:
            warm_up(stopping.unless_stopped(progress), card.body.wing_area_m2 > 0)
        attempt = Attempt(file, blueprint, seed)
        while not attempt.is_over:
            if stopping.requested():
                raise InputError("Stopped before the try was over.")
            attempt.advance(0.1)
        outcome = attempt.outcome()
    if as_json:
        figures = {"medal": outcome.medal, "score": outcome.score, "unit": challenge.unit, "cost": cost.total}
        said = {"ending": outcome.ending or None, "advice": outcome.advice or None}
        say_json({"id": file.id, **figures, "budget": challenge.budget, "allowed": not reasons, **said})
        return
    result = "Not allowed" if reasons else score_text(challenge, outcome.score)
    say_table({challenge.name: result, "Medal": outcome.medal or "none", "Cost": f"{cost.total} of {challenge.budget}"})
    for sentence in filter(None, (outcome.ending, outcome.advice)):
        say(sentence)
