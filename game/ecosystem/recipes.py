"""Ready-made worlds: which species are released where, and the experiments with their controls."""

import tomllib
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, field

from game.crater.courses import REEF_SIZE
from game.crater.setup import Setup
from game.ecosystem.genes.genome import GENE_RANGE, genes_with
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.rules import ClimateChange, Rules
from game.ecosystem.sandbox import Sandbox
from oe.blueprint import behaviour, castes, edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record
from oe.body.sizing import measures
from oe.core import files, folders, strict
from oe.core.errors import InputError
from oe.habitat.conditions import EARTH, Conditions
from oe.mods.catalogue import load_catalogue
from oe.physiology.faculties import faculties
from oe.physiology.species import map_of, systems_of

READY_MADE, USUAL_RUN = "island", 600.0  # seconds
USUAL_GRAZERS, USUAL_HUNTERS, USUAL_PLANTS = 24, 4, 60  # of each species, unless a number is given
Factor = Annotated[float, Meta(ge=GENE_RANGE[0], le=GENE_RANGE[1])]


class Staged(Record, frozen=True, kw_only=True):
    only: Literal["experiment", "control"] | None = None  # With neither, it is in both.

    def is_in(self, control: bool) -> bool:
        return self.only in (None, "control" if control else "experiment")


class Release(Staged, frozen=True, kw_only=True):
    creature: str  # A starter, or a file beside the recipe.
    count: Annotated[int, Meta(ge=1, le=20_000)]
    x: float = 0.0
    y: float = 0.0
    spread: float = 0.0
    name: str = ""  # In place of the creature's own.
    behaviour: str = ""  # A file beside the recipe, in place of the creature's own map.
    scale: Annotated[float, Meta(gt=0)] = 1.0  # Of the creature as it was saved.
    genes: dict[str, Factor] = field(default_factory=dict)  # An animal founder's, where they are not 1.


class Lava(Staged, frozen=True, kw_only=True):
    x: float = 0.0
    y: float = 0.0
    radius: float


class Recipe(Record, frozen=True, kw_only=True):
    """A ready-made world. One that has a `trait` is an experiment, whose subject is the first animal released."""

    title: str = ""
    about: str = ""
    control: str = ""  # What its control lacks, in a sentence.
    trait: str = ""  # The key of the trait to watch,
    expected: Literal["rises", "falls", "splits"] = "rises"  # and what should happen to it.
    seconds: float = USUAL_RUN  # How long it runs with no window.
    conditions: Conditions = EARTH
    rules: Rules = Rules()
    # The control's, if they differ.
    control_conditions: Conditions | None = None
    control_forage: Annotated[float, Meta(ge=0, le=1)] | None = None
    lava: tuple[Lava, ...] = ()
    releases: tuple[Release, ...]
    changes: tuple[ClimateChange, ...] = ()  # The control has none.


class Experiment(NamedTuple):
    recipe: Recipe
    is_control: bool


def settle(sandbox: Sandbox, blueprint: Blueprint, count: int | None = None) -> None:
    """Release a species where it can live: on the meadow, or over the reef or the deep."""
    place = "Meadow"
    if not blueprint.is_rooted and faculties(systems := systems_of(blueprint)).aquatic:
        place = "The deep" if measures(systems.world)["length"] > REEF_SIZE / 3 else "Reef"
    x, y, *_ = sandbox.crater.places[place]
    hunts = not blueprint.is_rooted and map_of(blueprint).name in ("Predator", "Hawk")
    usual = USUAL_PLANTS if blueprint.is_rooted else USUAL_HUNTERS if hunts else USUAL_GRAZERS
    sandbox.release(blueprint, count or usual, x, y)


def recipes() -> dict[str, Recipe]:
    """The base mod's worlds, by name."""
    paths = sorted(_folder().glob("*.toml"))
    return {path.stem: strict.convert(tomllib.loads(files.read_text(path)), Recipe) for path in paths}


def experiments() -> dict[str, Recipe]:
    return {name: recipe for name, recipe in recipes().items() if recipe.trait}


def experiment(name: str) -> Recipe:
    if name not in (known := experiments()):
        raise InputError(f"There is no experiment called '{name}'. There are {', '.join(known)}.")
    return known[name]


def ready_made(seed: int = 0, job_queue: JobQueue | None = None, processes: int = 0, **rules: object) -> Sandbox:
    return start(recipes()[READY_MADE], False, seed, job_queue, processes, **rules)


def start(
    recipe: Recipe, control: bool, seed: int = 0, job_queue: JobQueue | None = None, processes: int = 0, **rules: object
) -> Sandbox:
    """A new world from a recipe, or its control. `rules` replace the recipe's own."""
    conditions = (recipe.control_conditions if control else None) or recipe.conditions
    if control and recipe.control_forage is not None:
        rules = {"forage": recipe.control_forage} | rules
    sandbox = Sandbox(Setup(conditions=conditions), recipe.rules.changed(**rules), seed, job_queue, processes)
    for lava in recipe.lava:
        if lava.is_in(control):
            sandbox.pasture.cover_with_lava(lava.x, lava.y, lava.radius)
    sandbox.set_rules(sandbox.rules)
    for release in recipe.releases:
        if release.is_in(control):
            genes = tuple(genes_with(**release.genes).tolist())
            sandbox.release(blueprint_of(release), release.count, release.x, release.y, release.spread, genes=genes)
    sandbox.forecast = () if control else recipe.changes
    return sandbox


def blueprint_of(release: Release) -> Blueprint:
    catalogue, name = load_catalogue(), release.creature
    blueprint = catalogue.creature(name if name in catalogue.starters else str(_folder() / name))
    if release.scale != 1:
        blueprint = castes.each_caste(blueprint, partial(edits.scale, factor=release.scale))
    if release.behaviour:
        blueprint = castes.set_caste(blueprint, behaviour=behaviour.FORMAT.load(_folder() / release.behaviour))
    return blueprint.changed(name=release.name or blueprint.name)


def _folder() -> Path:
    return folders.shipped("models") / "base" / "worlds"
