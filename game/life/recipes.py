"""Ready-made worlds: which species are released where."""

import tomllib
from typing import Annotated

from msgspec import Meta

from game.crater.setup import Setup
from game.life.errands import Errands
from game.life.rules import Rules
from game.life.sandbox import Sandbox
from oe import files, folders
from oe.blueprint import strict
from oe.blueprint.parameters import Record
from oe.catalogue.mods import load_catalogue

READY_MADE = "island"


class Release(Record, frozen=True, kw_only=True):
    creature: str  # A starter, or a file beside the recipe.
    count: Annotated[int, Meta(ge=1, le=20_000)]
    x: float = 0.0
    y: float = 0.0
    spread: float = 0.0


class Recipe(Record, frozen=True, kw_only=True):
    rules: Rules = Rules()
    releases: tuple[Release, ...]


def ready_made(seed: int = 0, errands: Errands | None = None, helpers: int = 0, **rules: object) -> Sandbox:
    folder, catalogue = folders.shipped("models") / "base" / "worlds", load_catalogue()
    recipe = strict.convert(tomllib.loads(files.read_text(folder / f"{READY_MADE}.toml")), Recipe)
    world = Sandbox(Setup(), recipe.rules.changed(**rules), seed, errands, helpers)
    for release in recipe.releases:
        name = release.creature
        blueprint = catalogue.creature(name if name in catalogue.starters else str(folder / name))
        world.release(blueprint, release.count, release.x, release.y, release.spread)
    return world
