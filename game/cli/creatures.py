"""The commands that list, describe, make and picture creatures."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from game.cli.loading import load_to_draw
from game.cli.output import (
    AsJson,
    Creature,
    Seed,
    check_output,
    parse_size,
    progress_bar,
    say,
    say_json,
    say_table,
    warn,
)
from game.cli.setup_flags import AirDensity, AirPreset, Gravity, SetupFlags
from game.crater.setup import Setup
from oe.analysis.card import report_card
from oe.analysis.wording import movement_figures, physique_figures
from oe.blueprint import castes
from oe.blueprint.blueprint import shape_only
from oe.blueprint.formats import creature_file
from oe.body import sizing
from oe.core import files, images
from oe.core.errors import InputError
from oe.core.quantities import format_quantity, parse_quantity, rounded_text
from oe.mods.catalogue import load_catalogue
from oe.physiology import mating
from oe.render.layers import Layer, Style
from oe.search.generators.plans import Plan, random_creature

Quantity = Annotated[str | None, typer.Option(metavar="Q", help="Such as 2m, 300ft or 5kg.")]
StyleOption = Annotated[Style, typer.Option(help="Plated is a cartoon.")]
Caste = Annotated[str | None, typer.Option(metavar="C", help="A caste's name. By default, the first.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


def list_all(as_json: AsJson = False) -> None:
    """List the starter creatures and the parts."""
    catalogue = load_catalogue()
    if as_json:
        say_json({"creatures": list(catalogue.starters), "parts": list(catalogue.items)})
        return
    say("Creatures")
    say_table({name: catalogue.creature(name).name for name in catalogue.starters})
    say("Parts")
    say_table({name: item.about for name, item in catalogue.items.items()})


def info(
    creature: Creature,
    caste: Caste = None,
    air: AirPreset = None,
    air_density: AirDensity = None,
    gravity: Gravity = None,
    mate: Annotated[str | None, typer.Option(metavar="CREATURE", help="Also say whether the two can breed.")] = None,
    trials: Annotated[bool, typer.Option("--trials", help="First try it in the physics, as the editor does.")] = False,
    as_json: AsJson = False,
) -> None:
    """A creature's report card: its measures, what it can do, and what is wrong with it."""
    blueprint = load_catalogue().creature(creature)
    flags = SetupFlags(air=air, air_density=air_density, gravity=gravity)
    blueprint = blueprint if caste is None else castes.with_active_named(blueprint, caste)
    names = [body.caste.name for body in castes.castes_of(blueprint)]
    conditions = flags.applied_to(Setup()).conditions
    card = report_card(blueprint, conditions)
    if trials and not blueprint.is_rooted:
        from oe.checkup.results import check_up, with_trials

        say("Running its trials", error=True)
        card = with_trials(card, check_up(shape_only(blueprint), conditions))
    found, problems = card.body, [problem.sentence for problem in card.problems]
    mate_card = report_card(load_catalogue().creature(mate)) if mate else None
    if mate_card and (reason := mating.breeding_obstacle(card.systems, mate_card.systems)):
        problems.append(reason)
    if as_json:
        figures = msgspec.structs.asdict(found) | msgspec.structs.asdict(card.physique) | {"trials": card.measured}
        identity = {"name": blueprint.name, "caste": blueprint.caste.name, "castes": names}
        say_json({**identity, **figures, "problems": problems})
        return
    say(f"{blueprint.name}: {blueprint.caste.name}, of {', '.join(names)}" if names[1:] else blueprint.name)
    wings = f"{rounded_text(found.wing_area_m2)} m2, spanning {format_quantity(found.wing_span_m, 'm')}"
    rows = {
        "Length": format_quantity(found.length_m, "m"),
        "Width": format_quantity(found.width_m, "m"),
        "Height": format_quantity(found.height_m, "m"),
        "Hip height": format_quantity(found.hip_height_m, "m"),
        "Mass": format_quantity(found.mass_kg, "kg"),
        "Volume": f"{rounded_text(found.volume_m3)} m3",
        "Bones": str(found.bones),
        "Legs": str(found.legs),
        "Wings": wings if found.wing_area_m2 else "none",
    }
    say_table(rows | {figure.label: figure.value for figure in (*movement_figures(card), *physique_figures(card))})
    for problem in problems:
        say(problem)


def random(
    output: Output,
    seed: Seed,
    plan: Annotated[Plan | None, typer.Option(help="By default, the seed picks one.")] = None,
) -> None:
    """Make a random creature."""
    check_output("-o", output, check=creature_file.FORMAT.check_writable)
    blueprint = random_creature(seed, plan)
    creature_file.save(blueprint, output)
    say(f"Wrote {blueprint.name} to {output}", error=True)


def resize(
    creature: Creature,
    output: Output,
    length: Quantity = None,
    width: Quantity = None,
    height: Quantity = None,
    mass: Quantity = None,
) -> None:
    """Scale a creature to one measure. The others follow."""
    check_output("-o", output, check=creature_file.FORMAT.check_writable)
    given = [(m, text) for m, text in zip(sizing.UNITS, (length, width, height, mass), strict=True) if text is not None]
    if len(given) != 1:
        raise InputError("Give exactly one of --length, --width, --height and --mass.")
    blueprint, (measure, text) = load_catalogue().creature(creature), given[0]
    try:
        resized = sizing.resize(blueprint, measure, parse_quantity(text, sizing.UNITS[measure]), every_caste=True)
    except InputError as error:
        raise InputError(f"--{measure}: {error}") from None
    creature_file.save(resized, output)


def render(
    creature: Creature,
    output: Output,
    layer: Annotated[Layer, typer.Option(help="What to show.")] = Layer.SKIN,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    style: StyleOption = Style.NATURAL,
) -> None:
    """Draw a creature's portrait as a PNG."""
    check_output("-o", output, ".png")
    if style == Style.PLATED and layer != Layer.SKIN:
        raise InputError("--style plated draws the skin only.")
    blueprint, pixels = load_to_draw(creature), parse_size(size)

    from oe.render.display import offscreen_host
    from oe.render.portraits import PortraitRenderer

    picture = PortraitRenderer(offscreen_host()).portrait(blueprint, pixels, layer, style=style)
    files.write_atomically(output, images.encoded(picture))


def sprites(
    creature: Creature,
    output: Output,
    side: Annotated[int, typer.Option(min=16, max=512, help="Of each sprite, in pixels.")] = 256,
    style: StyleOption = Style.PLATED,
    clip: Annotated[Literal["walk", "jog", "run"], typer.Option(help="A jog is its slow run.")] = "walk",
) -> None:
    """Draw a cycle of its walk or its run from 8 directions, as one PNG."""
    check_output("-o", output, ".png")
    blueprint = load_to_draw(creature)

    from oe.export.sprites import record_cycle, sprite_sheet
    from oe.render.display import offscreen_host

    sheet = sprite_sheet(offscreen_host(), blueprint, record_cycle(blueprint, clip), style, side)
    files.write_atomically(output, images.encoded(sheet))


def export(
    creature: Creature,
    output: Output,
    caste: Caste = None,
    bones: Annotated[int | None, typer.Option(min=2, metavar="N", help="The most bones of a .glb or a .bam.")] = None,
) -> None:
    """Write a model (.glb), a Panda3D Actor (.bam), a solid to print (.stl), a MuJoCo rig (.xml) or a card (.png)."""
    check_output("-o", output, ".glb", ".bam", ".stl", ".xml", ".png")
    blueprint = load_catalogue().creature(creature)

    from oe.export.exports import EXPORTS, Request
    from oe.render.display import offscreen_host

    way = next(way for way in EXPORTS if way.extension == output.suffix.lower())
    if bones and way.extension not in (".glb", ".bam"):
        raise InputError("--bones is for a .glb or a .bam.")
    blueprint = blueprint if caste is None else castes.with_active_named(blueprint, caste)
    with progress_bar() as progress:
        finish = way.prepare(blueprint, Request(progress, warn, bones))
        files.write_atomically(output, finish(offscreen_host))
