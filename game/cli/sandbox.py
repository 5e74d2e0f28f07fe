"""`oe sandbox` and `oe arena`."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from game.cli import stopping
from game.cli.output import (
    AsJson,
    check_output,
    progress_bar,
    save_or_rescue,
    say,
    say_json,
    say_table,
    warn,
    warn_unused,
    within,
)
from game.cli.setup_flags import AirDensity, AirPreset, Gravity, SetupFlags, Water
from game.cli.window import FIRST_CREATURE, QualityOption, open_window
from game.crater.setup import Setup
from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.core.errors import InputError
from oe.geometry.frames import vec
from oe.mods.catalogue import load_catalogue

if TYPE_CHECKING:
    from game.app.application import App
    from game.ecosystem.job_queue import JobQueue
    from game.ecosystem.sandbox import Sandbox
    from oe.sim import Progress

WORLD, LONGEST_RUN = ".world", 1e6  # seconds
SHORT_RUN = 300.0  # seconds. A longer run has worker processes for its trials.
Headless = Annotated[bool, typer.Option("--headless", help="Run it with no window.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="Of the window.")]


def sandbox(
    creatures: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CREATURE...",
            help="Species to release, after a .world to go on with. With none, the ready-made world.",
        ),
    ] = None,
    headless: Headless = False,
    seconds: Annotated[
        str | None, typer.Option(metavar="S", help="Of play, with --headless. By default, 600, or an experiment's own.")
    ] = None,
    experiment: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start from moths, giraffes, ice-age, arms-race, islands or shore."),
    ] = None,
    control: Annotated[bool, typer.Option("--control", help="With --experiment: take its pressure away.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same run.")] = None,
    count: Annotated[
        int | None, typer.Option(min=1, max=20_000, help="Of each species. By default 24, 4 predators or 60 plants.")
    ] = None,
    mutation: Annotated[str | None, typer.Option(metavar="0..1", help="The chance that each gene mutates.")] = None,
    new_bodies: Annotated[
        str | None, typer.Option(metavar="0..0.5", help="The share of broods with a changed body.")
    ] = None,
    no_selection: Annotated[bool, typer.Option("--no-selection", help="Genes are passed on, but do nothing.")] = False,
    most: Annotated[
        int | None, typer.Option(min=10, max=20_000, help="A species with this many animals has no births.")
    ] = None,
    temperature: Annotated[str | None, typer.Option(metavar="C", help="The air's mean.")] = None,
    physics: Annotated[int, typer.Option(min=0, max=200, help="With --headless: how many are in Bullet.")] = 0,
    water: Water = None,
    air: AirPreset = None,
    air_density: AirDensity = None,
    gravity: Gravity = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.world", help="With --headless: save it at the end.")
    ] = None,
    typical: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --headless: write a typical member of each species there.")
    ] = None,
    size: Size = None,
    quality: QualityOption = None,
    as_json: AsJson = False,
) -> None:
    """Release species into the crater, and let them live."""
    from game.ecosystem import recipes

    names, flags = list(creatures or ()), SetupFlags(water, air, air_density=air_density, gravity=gravity)
    saved = Path(names.pop(0)) if names and names[0].lower().endswith(WORLD) else None
    _need_headless(headless, {"--seconds": seconds, "--physics": physics, "--save": save, "--json": as_json})
    _need_headless(headless, {"--typical": typical})
    if control and not experiment:
        raise InputError("--control is the control of an --experiment, and none is named.")
    if saved and experiment:
        raise InputError("--experiment starts a new world, so it cannot go on with a saved one.")
    if saved and seed is not None:
        raise InputError("--seed: a saved world goes on with its own.")
    if count and not names:
        raise InputError("--count is how many of each CREATURE to release, and none is named.")
    given = {"mutation": ("--mutation", mutation, 1), "new_bodies": ("--new-bodies", new_bodies, 0.5)}
    rules = {name: within(flag, text, "", 0, most) for name, (flag, text, most) in given.items() if text is not None}
    rules |= {"selection": False} if no_selection else {}
    rules |= {"max_population": most} if most else {}
    celsius = None if temperature is None else within("--temperature", temperature, "C", -200, 500)
    recipe = recipes.experiment(experiment) if experiment else None
    blueprints, setup = [load_catalogue().creature(name) for name in names], flags.applied_to(Setup())
    usual = recipe.seconds if recipe else recipes.USUAL_RUN
    duration = usual if seconds is None else within("--seconds", seconds, "s", 0, LONGEST_RUN)
    if typical:
        files.check_writable(files.make_folder(typical) / f"Species{creature_file.EXTENSION}")
    if save:
        from game.ecosystem.world_file import check_writable

        check_output("--save", save, WORLD, check=check_writable)
    if headless:
        warn_unused("with no window", {"--size": size, "--quality": quality})

    def make(job_queue: "JobQueue", processes: int, progress: "Progress") -> "Sandbox":
        from game.ecosystem import prospects, world_file
        from game.ecosystem.rules import Rules
        from game.ecosystem.sandbox import Sandbox

        if saved:
            world = world_file.load(saved, job_queue, processes, progress)
        elif recipe:
            world = recipes.start(recipe, control, seed or 0, job_queue, processes)
        elif names:
            world = Sandbox(setup, Rules(), seed or 0, job_queue, processes)
        else:
            world = recipes.ready_made(seed or 0, job_queue, processes)
        conditions = flags.applied_to(world.setup).conditions
        if celsius is not None:
            conditions = conditions.changed(air=conditions.air.adjusted("temperature", celsius))
            world.forecast = ()
        world.set_conditions(conditions)
        world.set_rules(world.rules.changed(**rules))
        for blueprint in blueprints:
            recipes.settle(world, blueprint, count)
            for warning in prospects.release_warnings(world):
                warn(warning)
        return world

    if not headless:
        plain = not (creatures or rules or recipe or any(flag is not None for flag in (*flags, seed, celsius)))
        factory, first = None if plain else make, names[:1] or [FIRST_CREATURE]
        started = recipes.Experiment(recipe, control) if recipe else None
        open_window(first, quality, size, lambda app, _: app.ecosystem_router.sandbox(factory, saved, started))
        return
    from game.ecosystem import world_file

    world = _run(make, duration, physics)
    if save:
        save_or_rescue(partial(world_file.save, world), save, folders.worlds)
    if typical:
        _write_typical(world, typical)
    _print(world, as_json)


def _write_typical(world: "Sandbox", folder: Path) -> None:
    from game.ecosystem.reports import body_between, members_traits

    written: set[str] = set()
    for k, kind in enumerate(world.registry.species):
        if len(members_traits(world, k)):
            stem = files.file_stem(kind.name)
            stem += f" {k + 1}" * (stem.casefold() in written)
            written.add(stem.casefold())
            creature_file.save(body_between(world, k, 1.0), folder / f"{stem}{creature_file.EXTENSION}")


def _run(make: "Callable[[JobQueue, int, Progress], Sandbox]", seconds: float, physics: int) -> "Sandbox":
    from game.ecosystem import rates
    from game.ecosystem.job_queue import JobQueue
    from game.ecosystem.nearby import Focus
    from game.ecosystem.warm_up import warm_up
    from oe.search.workers import cores

    with progress_bar() as progress, closing(JobQueue(cores() * (seconds > SHORT_RUN))) as job_queue:
        warm_up(stopping.unless_stopped(progress))
        world, ticks = make(job_queue, cores() * (physics > 8), progress), round(seconds / rates.TICK)
        world.nearby.focus = Focus(vec(*world.crater.places["Meadow"][:2], 0), physics, math.inf)
        with closing(world):
            for tick in range(ticks):
                if stopping.requested():
                    say(f"Stopped after {world.time:.0f} s.", error=True)
                    break
                world.tick()
                if tick % 50 == 0:
                    progress(tick / ticks, "Living")
    return world


def _print(world: "Sandbox", as_json: bool) -> None:
    from game.ecosystem.reports import changes_in_words, summary

    figures = summary(world)
    if as_json:
        say_json({"seconds": round(world.time, 1), **figures})
        return
    for k, own in enumerate(figures["species"]):
        say(own["name"])
        deaths = ", ".join(f"{count} {cause}" for cause, count in own.get("deaths", {}).items() if count)
        rows = {"Alive": str(own["alive"]), "Generations": str(own["max_generation"])}
        rows |= {} if own["plant"] else {"Births": str(own["births"]), "Deaths": deaths or "none"}
        rows |= {"Split from": own["parent"]} if own["parent"] else {}
        say_table(rows | {"Changed": ", ".join(changes_in_words(world, k)) or "little"})


def arena(
    creatures: Annotated[list[str], typer.Argument(metavar="CREATURE...", help="From 2 to 8 files or starters.")],
    contest: Annotated[Literal["fight", "push", "race", "mingle"], typer.Option(help="What they meet for.")] = "fight",
    own_maps: Annotated[
        bool, typer.Option("--own-maps", help="They behave as in the wild, not as contenders.")
    ] = False,
    headless: Headless = False,
    seconds: Annotated[
        str | None, typer.Option(metavar="S", help="The longest that it may last, with --headless.")
    ] = None,
    water: Water = None,
    air: AirPreset = None,
    gravity: Gravity = None,
    size: Size = None,
    quality: QualityOption = None,
    as_json: AsJson = False,
) -> None:
    """Let creatures fight, push or race in one Bullet world."""
    from game.ecosystem.arena import TIME_LIMIT, Arena, Match, check_entrants
    from game.ecosystem.warm_up import warm_up

    _need_headless(headless, {"--seconds": seconds, "--json": as_json})
    flags, bodies = SetupFlags(water, air, gravity=gravity), [load_catalogue().creature(name) for name in creatures]
    match = Match(tuple((body, "Own map" if own_maps else "Contender") for body in bodies), contest)
    setup = flags.applied_to(Setup())
    check_entrants(bodies)
    if not headless:

        def enter(app: "App", _: object) -> None:
            if any(flag is not None for flag in flags):
                app.router.crater_setup.use_unsaved(setup)
            app.ecosystem_router.arena(match)

        open_window(creatures[:1], quality, size, enter)
        return
    warn_unused("with no window", {"--size": size, "--quality": quality})
    longest = None if seconds is None else within("--seconds", seconds, "s", 0, 3600)
    with progress_bar() as progress:
        warm_up(stopping.unless_stopped(progress))
        ring = Arena(match.line_up(), contest, setup)
        longest = TIME_LIMIT * math.sqrt(ring.size) if longest is None else longest
        while not (ring.is_over or stopping.requested()) and ring.time < longest:
            ring.advance(0.1)
            progress(ring.time / longest, "In the arena")
    each: list[dict[str, Any]] = [
        {
            "name": body.name,
            "health": float(ring.health[k]),
            "out_s": ring.out.get(k),
            "dealt_j": dict(ring.damage.dealt[k]),
            "beaten": ring.referee.verdicts.get(k),
        }
        for k, body in enumerate(bodies)
    ]
    if as_json:
        say_json({"contest": contest, "winner": ring.winner, "seconds": ring.time, "creatures": each})
        return
    say(f"{'No one' if ring.winner is None else bodies[ring.winner].name} wins, after {ring.time:.1f} s.")
    states = [f"{own['health']:.0%} health" + f", {own['beaten']}" * bool(own["beaten"]) for own in each]
    say_table({f"{k + 1}. {own['name']}": states[k] for k, own in enumerate(each)})


def _need_headless(headless: bool, flags: dict[str, object]) -> None:
    for flag in (flag for flag, value in flags.items() if value and not headless):
        raise InputError(f"{flag} is for a run with no window. Add --headless.")
