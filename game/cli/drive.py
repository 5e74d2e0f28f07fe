"""`oe drive`: the test drive, in a window or flown by the autopilot with none."""

import csv
import io
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import msgspec
import typer

from game.cli import stopping
from game.cli.loading import load_to_draw
from game.cli.output import (
    AsJson,
    Seed,
    check_output,
    parse_size,
    progress_bar,
    say,
    say_json,
    say_table,
    warn_unused,
    within,
)
from game.cli.setup_flags import AirDensity, AirPreset, Gravity, SetupFlags, Water
from game.cli.window import QualityOption, open_window
from game.crater.setup import Setup
from oe.analysis.wording import injury_words
from oe.blueprint.blueprint import Blueprint
from oe.control.components import FLIGHTS
from oe.core import files
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.quantities import format_quantity
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import NO_KEYS, CourseResult, CourseTrial, TraceRow, time_allowed
from oe.tasks.episode import TICKS_A_SECOND
from oe.tasks.footfalls import FootContacts
from oe.tasks.gait_choice import with_gait

if TYPE_CHECKING:
    from game.app.application import App
    from game.scenes.video import VideoRecorder

MOST_CREATURES = 30
LONGEST_RUN, LONGEST_VIDEO = 7200.0, 120.0  # seconds
VIDEO_SIZE = "640x360"


class HeadlessDrive(NamedTuple):
    """What the flags ask of the autopilot."""

    setup: Setup
    start: Element | None
    straight: bool
    take_off: bool
    seconds: float | None
    seed: int
    effort: float
    assist: bool
    needs: bool
    trace: Path | None
    video: Path | None
    size: tuple[int, int]
    quality: Quality


def drive(
    creatures: Annotated[list[str], typer.Argument(metavar="CREATURE...", help=".creature files, or starters' names.")],
    water: Water = None,
    start: Annotated[
        Literal["land", "sea", "air"] | None, typer.Option(help="By default, the creature's own element.")
    ] = None,
    take_off: Annotated[
        bool, typer.Option("--take-off", help="Take off from the land or the sea, and then fly an air course.")
    ] = False,
    air: AirPreset = None,
    gases: Annotated[str | None, typer.Option(metavar="MIX", help="Shares by volume, such as N2=70,O2=30.")] = None,
    temperature: Annotated[str | None, typer.Option(metavar="C", help="Of the air.")] = None,
    air_density: AirDensity = None,
    wind: Annotated[str | None, typer.Option(metavar="M_S", help="The wind's speed.")] = None,
    wind_towards: Annotated[str | None, typer.Option(metavar="DEGREES", help="Clockwise from north.")] = None,
    gravity: Gravity = None,
    crater: Annotated[str | None, typer.Option(metavar="N", help="The seed of the crater's shape.")] = None,
    daylight: Annotated[str | None, typer.Option(metavar="PERCENT", help="0 is night and 100 noon.")] = None,
    assist: Annotated[bool, typer.Option("--assist", help="Switch on the balancing harness.")] = False,
    needs: Annotated[bool, typer.Option(help="Whether it needs air and food, and can be hurt.")] = True,
    headless: Annotated[
        bool, typer.Option("--headless", help="Let an autopilot follow a course, with no window.")
    ] = False,
    seconds: Annotated[
        str | None, typer.Option(metavar="S", help="How long. By default, the time for holding the course.")
    ] = None,
    seed: Seed = 0,
    course: Annotated[
        Literal["crater", "straight"], typer.Option(help="A straight one is level, with no obstacles and no end.")
    ] = "crater",
    effort: Annotated[str, typer.Option(metavar="0..1", help="0 is a walk and 1 a sprint. -1 presses no key.")] = "0",
    gait: Annotated[str | None, typer.Option(metavar="NAME", help="Keep to one gait, such as trot.")] = None,
    trace: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write 30 rows a second.")] = None,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE.gif|.webp", help="Film it from the follow camera.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Of the window or the video.")] = None,
    quality: QualityOption = None,
    as_json: AsJson = False,
) -> None:
    """Test-drive creatures in the crater."""
    if len(creatures) > MOST_CREATURES:
        raise InputError(f"A drive takes at most {MOST_CREATURES} creatures.")
    flags = SetupFlags(water, air, gases, temperature, air_density, wind, wind_towards, gravity, crater, daylight)
    setup = flags.applied_to(Setup())
    element: Element | None = "water" if start == "sea" else start
    if not headless:
        given = {
            "--seconds": seconds,
            "--seed": seed,
            "--take-off": take_off,
            "--course": course != "crater",
            "--effort": effort != "0",
            "--trace": trace,
            "--video": video,
            "--json": as_json,
        }
        for flag in (flag for flag, value in given.items() if value):
            raise InputError(f"{flag} is for the autopilot. Add --headless.")

        def set_off(app: "App", blueprints: list[Blueprint]) -> None:
            if any(flag is not None for flag in flags):
                app.router.crater_setup.use_unsaved(setup)
            app.router.assist, app.router.needs.on, app.router.start = assist, needs, element
            app.router.test_drive(_in_gait(blueprints, gait))

        open_window(creatures, quality, size, set_off)
        return
    if take_off and start == "air":
        raise InputError("--take-off starts from the land or the sea, not the air.")
    if trace:
        check_output("--trace", trace, ".csv")
    if video:
        check_output("--video", video, ".gif", ".webp")
    longest = LONGEST_VIDEO if video else LONGEST_RUN
    duration = None if seconds is None else within("--seconds", seconds, "s", 1 / TICKS_A_SECOND, longest)
    pace, pixels = within("--effort", effort, "", NO_KEYS, 1), parse_size(size or VIDEO_SIZE)
    if NO_KEYS < pace < 0:
        raise InputError(f"--effort: {effort} is outside the range 0 to 1, and is not -1, which presses no key.")
    if not video:
        warn_unused("without --video", {"--size": size, "--quality": quality})
    if course == "straight":
        warn_unused("on the straight course", {"--crater": crater, "--quality": quality if video else None})
    straight, quality = course == "straight", quality or Quality.MEDIUM
    element = element or ("land" if take_off else None)
    asked = HeadlessDrive(
        setup, element, straight, take_off, duration, seed, pace, assist, needs, trace, video, pixels, quality
    )
    blueprints = _in_gait(list(map(load_to_draw if video else load_catalogue().creature, creatures)), gait)
    _print(blueprints, _fly(blueprints, asked), as_json)


def _in_gait(blueprints: list[Blueprint], gait: str | None) -> list[Blueprint]:
    try:
        return blueprints if gait is None else [with_gait(blueprint, gait) for blueprint in blueprints]
    except InputError as error:
        raise InputError(f"--gait: {error}") from None


def _fly(blueprints: list[Blueprint], asked: HeadlessDrive) -> list[CourseResult]:
    from game.crater.climb_out import take_off_trial
    from game.crater.courses import crater_trial, straight_trial
    from game.crater.crater import load_crater
    from oe.sim import rigged, warm_up

    rows: list[TraceRow] = []
    setup, trace, video = asked.setup, asked.trace, asked.video
    with progress_bar() as progress:
        worlds = [rigged(blueprint) for blueprint in blueprints]
        for blueprint, world in zip(blueprints, worlds, strict=True):
            if asked.take_off and not len(world[FLIGHTS]):
                raise InputError(f"--take-off: {blueprint.name} needs two wings that face ahead and can flap.")
        warm_up(stopping.unless_stopped(progress), any(len(world[FLIGHTS]) for world in worlds))
        if asked.straight:
            trial = straight_trial(worlds, asked.seed, asked.effort, asked.start, setup.conditions, asked.take_off)
        else:
            progress(0, "Raising the crater")
            crater = load_crater(setup.seed)
            make_trial = take_off_trial if asked.take_off else crater_trial
            trial = make_trial(worlds, asked.seed, asked.effort, asked.start, setup.conditions, crater)
        trial.simulation.harness.switch(asked.assist)
        trial.simulation.set_needs(asked.needs)
        duration = asked.seconds or min(time_allowed(body_length(worlds[0])), LONGEST_VIDEO if video else LONGEST_RUN)
        film = _start_video(trial, blueprints, asked, duration) if video else None
        feet = FootContacts(trial.simulation, period=1 / TICKS_A_SECOND) if trace else None

        def after_tick() -> None:
            progress(trial.simulation.time / duration, "Driving")
            if feet:
                rows.append(trial.trace_row(0, sum(feet.down)))
            if film:
                film.tick(1 / TICKS_A_SECOND)

        results = trial.run(duration, after_tick, stopping.requested)
        if trace:
            text = io.StringIO()
            rounded = ([round(value, 6) for value in row] for row in rows)
            csv.writer(text, lineterminator="\n").writerows([TraceRow._fields, *rounded])
            files.write_atomically(trace, text.getvalue().encode())
        if film and video:
            progress(1, "Writing the video")
            film.save(video)
    return results


def _start_video(
    trial: CourseTrial, blueprints: list[Blueprint], asked: HeadlessDrive, seconds: float
) -> "VideoRecorder":
    from game.crater.crater import load_crater
    from game.scenes.video import CraterView, FloorView, VideoRecorder, check_video_length

    check_video_length(asked.size, seconds)
    if asked.straight:
        return VideoRecorder(FloorView(trial.simulation, blueprints[0], asked.size))
    crater = load_crater(asked.setup.seed)
    return VideoRecorder(CraterView(trial.simulation, crater, blueprints, asked.size, asked.quality))


def _print(blueprints: list[Blueprint], results: list[CourseResult], as_json: bool) -> None:
    if as_json:
        each = [
            {"name": b.name, **msgspec.structs.asdict(result)} for b, result in zip(blueprints, results, strict=True)
        ]
        say_json({**each[0], "creatures": each})
        return
    for blueprint, result in zip(blueprints, results, strict=True):
        say(blueprint.name)
        say_table(
            {
                "Waypoints": f"{result.waypoints}, with {format_quantity(result.progress_m, 'm')} of progress",
                "Speed": format_quantity(result.speed_m_s, "m/s"),
                "Top speed": format_quantity(result.top_speed_m_s, "m/s"),
                "Gait": result.gait,
                "Cycles": format_quantity(result.cycle_hz, "Hz"),
                "Power": format_quantity(result.mean_power_w, "W"),
                "Widest joint gap": format_quantity(result.max_joint_gap_m, "m"),
                "Fell": "yes" if result.fell else "no",
                "Breath and stamina": f"{result.breath:.0%} and {result.stamina:.0%}",
                "Injuries": injury_words(result.torn_muscles, result.broken_legs),
                "Alive": f"no: it {'was ' * (result.death == 'poisoned')}{result.death}" if result.death else "yes",
                "Assist": "on" if result.assist else "off",
            }
        )
