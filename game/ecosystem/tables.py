"""A world's records as text for other programs: tables in CSV, and the tree of life in Newick."""

import csv
import io
from collections.abc import Iterable, Sequence

from game.ecosystem.evolution.traits import TRAIT_KEYS, animal_traits, plant_traits, traits_shown
from game.ecosystem.sandbox import Sandbox

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # A spreadsheet would work out a cell that starts with one of these.
Cell = str | int | float | None


def census_csv(sandbox: Sandbox) -> str:
    """A row for each species at each count, with each trait's mean and standard deviation."""
    kinds, rows = sandbox.registry.species, []
    shown = [{0, *traits_shown(sandbox.registry, k)} for k in range(len(kinds))]
    for count in sandbox.records.census:
        species, alive = int(count["species"]), int(count["alive"])
        pairs = enumerate(zip(count["traits"].tolist(), count["deviations"].tolist(), strict=True))
        traits = [value if alive and k in shown[species] else None for k, pair in pairs for value in pair]
        rows.append([float(count["time"]), species, kinds[species].name, alive, *traits])
    columns = [f"{key}_{figure}" for key in TRAIT_KEYS for figure in ("mean", "sd")]
    return _csv(["time_s", "species", "name", "alive", *columns], rows)


def living_csv(sandbox: Sandbox) -> str:
    """A row for each living animal and then each plant, with its genes and the figures that they give an adult."""
    kinds, animals, plants, rows = sandbox.registry.species, sandbox.living, sandbox.plants, []
    shown = [{0, *traits_shown(sandbox.registry, k)} for k in range(len(kinds))]
    for things, traits in ((animals, animal_traits(sandbox.registry, animals)), (plants, plant_traits(plants))):
        for thing, values in zip(things, traits.tolist(), strict=True):
            species = int(thing["species"])
            family = [int(thing[name]) or None for name in ("id", "mother", "father")] if things is animals else []
            own = [value if k in shown[species] else None for k, value in enumerate(values)]
            where = thing["place"][:2].tolist()
            rows.append([species, kinds[species].name, *(family or [None] * 3), float(thing["age"]), *where, *own])
    return _csv(["species", "name", "id", "mother", "father", "age_days", "x_m", "y_m", *TRAIT_KEYS], rows)


def events_csv(sandbox: Sandbox) -> str:
    rows = []
    for event in sandbox.records.events:
        name = None if event.species is None else sandbox.registry.species[event.species].name
        rows.append([event.time, event.kind, event.species, name, *(event.place or (None, None)), event.text])
    return _csv(["time_s", "kind", "species", "name", "x_m", "y_m", "text"], rows)


def lifetime(sandbox: Sandbox, species: int) -> tuple[float, float]:
    """When a species began, and when it was last counted, or the present if it lives on."""
    began, tally = sandbox.registry.species[species].began, sandbox.records.tallies[species]
    return began, sandbox.time if tally["alive"] else max(float(tally["last_seen"]), began)


def newick(sandbox: Sandbox) -> str:
    """The tree of life, with branches in seconds. Its root is the start of the world, and every species is a tip."""
    kinds = sandbox.registry.species

    def clade(species: int, since: float) -> str:
        """A species' line from a time on, with all that split from it."""
        text, end = "'" + kinds[species].name.replace("'", "''") + "'", lifetime(sandbox, species)[1]
        for child in reversed([k for k, kind in enumerate(kinds) if kind.parent == species]):
            fork = kinds[child].began
            text, end = f"({text}:{max(end - fork, 0):.1f},{clade(child, fork)})", fork
        return f"{text}:{end - since:.1f}"

    return f"({','.join(clade(k, 0.0) for k, kind in enumerate(kinds) if kind.parent is None)});\n"


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """It starts with a byte order mark, by which a spreadsheet knows that it is in UTF-8."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *(map(_cell, row) for row in rows)])
    return "\N{ZERO WIDTH NO-BREAK SPACE}" + text.getvalue()


def _cell(value: Cell) -> Cell:
    if isinstance(value, str):
        return "'" * value.lstrip(" ").startswith(FORMULA_STARTS) + value
    return f"{value:.7g}" if isinstance(value, float) else value
