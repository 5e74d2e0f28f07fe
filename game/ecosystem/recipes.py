"""Ready-made worlds: which species are released where."""

import tomllib
from typing import Annotated

from msgspec import Meta

from game.crater.courses import REEF_SIZE
from game.crater.setup import Setup
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record
from oe.body.sizing import measures
from oe.core import files, folders, strict
from oe.mods.catalogue import load_catalogue
from oe.physiology.faculties import faculties
from oe.physiology.species import map_of, systems_of

READY_MADE = "island"
USUAL_GRAZERS, USUAL_HUNTERS, USUAL_PLANTS = 24, 4, 60  # of each species, unless a number is given


class Release(Record, frozen=True, kw_only=True):
    creature: str  # A starter, or a file beside the recipe.
    count: Annotated[int, Meta(ge=1, le=20_000)]
    x: float = 0.0
    y: float = 0.0
    spread: float = 0.0


class Recipe(Record, frozen=True, kw_only=True):
    rules: Rules = Rules()
    releases: tuple[Release, ...]


def settle(sandbox: Sandbox, blueprint: Blueprint, count: int | None = None) -> None:
    """Release a species where it can live: on the meadow, or over the reef or the deep."""
    place = "Meadow"
    if not blueprint.is_rooted and faculties(systems := systems_of(blueprint)).aquatic:
        place = "The deep" if measures(systems.world)["length"] > REEF_SIZE / 3 else "Reef"
    x, y, *_ = sandbox.crater.places[place]
    hunts = not blueprint.is_rooted and map_of(blueprint).name in ("Predator", "Hawk")
    usual = USUAL_PLANTS if blueprint.is_rooted else USUAL_HUNTERS if hunts else USUAL_GRAZERS
    sandbox.release(blueprint, count or usual, x, y)


def ready_made(seed: int = 0, job_queue: JobQueue | None = None, processes: int = 0, **rules: object) -> Sandbox:
    folder, catalogue = folders.shipped("models") / "base" / "worlds", load_catalogue()
    recipe = strict.convert(tomllib.loads(files.read_text(folder / f"{READY_MADE}.toml")), Recipe)
    sandbox = Sandbox(Setup(), recipe.rules.changed(**rules), seed, job_queue, processes)
    for release in recipe.releases:
        name = release.creature
        blueprint = catalogue.creature(name if name in catalogue.starters else str(folder / name))
        sandbox.release(blueprint, release.count, release.x, release.y, release.spread)
    return sandbox
