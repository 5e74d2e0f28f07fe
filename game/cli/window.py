"""The commands that open the window."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli import stopping
from game.cli.loading import load_to_draw
from game.cli.output import parse_size
from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality

if TYPE_CHECKING:
    from game.app.application import App

FIRST_CREATURE = "strider"
QualityOption = Annotated[Quality | None, typer.Option(help="By default: low on software OpenGL, and otherwise high.")]


def title() -> None:
    open_window([FIRST_CREATURE], None, None, lambda app, _: app.show_title())


def edit(
    creature: Annotated[str, typer.Argument(help="A .creature file, or a starter's name.")] = FIRST_CREATURE,
    quality: QualityOption = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The window's size.")] = None,
) -> None:
    """Open the editor."""
    open_window([creature], quality, size)


def open_window(
    references: Sequence[str],
    quality: Quality | None,
    size: str | None,
    before: "Callable[[App, list[Blueprint]], None] | None" = None,
) -> None:
    catalogue = load_catalogue()
    blueprints = list(map(load_to_draw, references))
    if len(blueprints) > 1 and (plants := [blueprint.name for blueprint in blueprints if blueprint.is_rooted]):
        raise InputError(
            f"{plants[0]} is rooted in the ground. Plant it with a drive of its own, and it will be there."
        )
    pixels = parse_size(size) if size else None

    from game.app.application import App

    app = App(blueprints[0], catalogue.locate(references[0]), quality, pixels)
    if before:
        before(app, blueprints)
    app.run(stopping.requested)
