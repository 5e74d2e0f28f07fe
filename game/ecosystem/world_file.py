"""The `.world` file: a zip of `world.json`, a `.creature` for each species and strain, and a `.npy` for each table."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from game.crater.setup import Setup
from game.ecosystem import components as c
from game.ecosystem.components import ANIMALS, CENSUS, CROPS, LINEAGE, MOST_SPECIES, PARCELS
from game.ecosystem.job_queue import Errands
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import Count, Species, Strain
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.blueprint.parameters import Record
from oe.core import files, strict
from oe.core.arrays import Array, Table
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.core.world import Component
from oe.physiology.species import in_the_wild
from oe.sim.warm_up import Progress

EXTENSION, CONTENTS = ".world", "world.json"
MOST_BYTES, MOST_STRAINS, FARTHEST = 1_000_000_000, 1000, 1e5  # packed or unpacked; and metres
TABLES = (ANIMALS, CROPS, PARCELS, LINEAGE, CENSUS)


class Line(Record, frozen=True, kw_only=True):
    number: Count
    species: Count
    changes: tuple[str, ...]


class Contents(Record, frozen=True, kw_only=True):
    seed: Count
    ticks: Count
    setup: Setup
    rules: Rules
    aquatic: Annotated[tuple[bool, ...], Meta(max_length=MOST_SPECIES)]  # One for each species.
    strains: Annotated[tuple[Line, ...], Meta(max_length=MOST_STRAINS)]
    strain_count: Annotated[int, Meta(ge=0, le=10_000_000)]


FORMAT = Format("world", lambda body: strict.convert(body, Contents))


def save(world: Sandbox, path: Path) -> None:
    """Atomically. A file from a newer format is never overwritten."""
    try:
        with _opened(_read(path)) as old:
            newer = FORMAT.is_newer(_text(old, CONTENTS))
    except InputError:
        newer = False
    if newer:
        raise InputError(f"{path}: this file is from a newer OE, so it is left untouched.")
    files.write_atomically(path, pack(world))


def load(path: Path, errands: Errands | None = None, helpers: int = 0, progress: Progress | None = None) -> Sandbox:
    """Each body that is alive runs its trials again. Anything wrong raises an InputError that names the file."""
    packed = _read(path)
    try:
        return unpack(packed, errands, helpers, progress)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def pack(world: Sandbox) -> bytes:
    stock, packed = world.stock, io.BytesIO()
    contents = Contents(
        seed=world.seed,
        ticks=world.ticks,
        setup=world.setup,
        rules=world.rules,
        aquatic=tuple(species.aquatic for species in stock.species),
        strains=tuple(Line(number=s.number, species=s.species, changes=s.changes) for s in stock.strains.values()),
        strain_count=stock.strain_count,
    )
    tables = (world.animals, world.crops, world.parcels, world.records.lineage, world.records.census)
    arrays = {component.name: table for component, table in zip(TABLES, tables, strict=True)}
    bodies = {f"species/{k}": species.founder for k, species in enumerate(stock.species)}
    bodies |= {f"strains/{number}": strain.blueprint for number, strain in stock.strains.items()}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(CONTENTS, FORMAT.to_text(contents))
        for name, body in bodies.items():
            archive.writestr(name + creature_file.EXTENSION, creature_file.to_text(body))
        for name, array in (arrays | {"forage": world.pasture.ground.forage}).items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return packed.getvalue()


def unpack(
    packed: bytes, errands: Errands | None = None, helpers: int = 0, progress: Progress | None = None
) -> Sandbox:
    with _opened(packed) as archive:
        contents = FORMAT.from_text(_text(archive, CONTENTS))
        world = Sandbox(contents.setup, contents.rules, contents.seed, errands, helpers)
        stock, tables = world.stock, [_table(archive, component) for component in TABLES]
        for k, aquatic in enumerate(contents.aquatic):
            if stock.add_species(Species(founder=_creature(archive, f"species/{k}"), aquatic=aquatic)) != k:
                raise InputError(f"species {k} is the same as an earlier one.")
        for k, line in enumerate(contents.strains):
            body = _creature(archive, f"strains/{line.number}")
            known = line.species < len(stock.species) and line.number < contents.strain_count and not body.is_rooted
            if not known or len(in_the_wild(body)) != len(in_the_wild(stock.species[line.species].founder)):
                raise InputError(f"strain {line.number} does not belong to any of its species.")
            if progress:
                progress(k / len(contents.strains), f"Running the trials of {body.name}")
            stock.add_strain(Strain(number=line.number, species=line.species, blueprint=body, changes=line.changes))
        forage = _array(archive, "forage")
    if forage.shape != world.pasture.ground.forage.shape or forage.dtype != float or not np.isfinite(forage).all():
        raise InputError("forage.npy does not fit the crater.")
    *organisms, world.records.lineage, world.records.census = tables
    for component, rows in zip(TABLES, organisms, strict=False):
        world.world.spawn_each(component, rows)
    world.ticks, stock.strain_count, world.pasture.ground.forage[:] = contents.ticks, contents.strain_count, forage
    _check(world)
    world.animals["form"], world.animals["near"], world.animals["driven"] = stock.form_rows(world.animals), False, False
    world.state["tick"], world.state["time"] = world.ticks, world.time
    return world


def _check(world: Sandbox) -> None:
    """Kernels trust every row number, so each is looked at here."""
    animals, crops, parcels, lineage, stock = (
        world.animals,
        world.crops,
        world.parcels,
        world.records.lineage,
        world.stock,
    )
    kinds = {(n, k, strain.species) for n, strain in stock.strains.items() for k in range(len(stock.castes(n)))}
    lines, plants = (
        {(n, s) for n, _, s in kinds},
        [k for k, species in enumerate(stock.species) if species.founder.is_rooted],
    )
    limits = np.select([animals["aimed_at"] == c.ANIMAL, animals["aimed_at"] == c.CROP], [len(animals), len(crops)], 0)
    ids, sound = (
        np.arange(1, len(lineage) + 1),
        {
            "animals have no body": {*animals[["strain", "caste", "species"]].tolist()} <= kinds,
            "young have no father": {
                *animals[(animals["due"] > 0) | (animals["sport"] > 0)][["sire_strain", "species"]].tolist(),
                *parcels[["sire_strain", "species"]].tolist(),
            }
            <= lines,
            "animals are not in the lineage": (np.diff(animals["id"], prepend=0, append=len(lineage) + 1) > 0).all(),
            "animals aim at nothing": ((animals["target"] >= 0) & (animals["target"] < limits))[
                np.isin(animals["aimed_at"], (c.ANIMAL, c.CROP))
            ].all(),
            "animals are in no known state": _within(
                animals,
                way=3,
                action=len(c.NODE_KINDS),
                death=len(c.DEATHS),
                shedding=1,
                sport=4,
                pip=len(stock.species) + 1,
            ),
            "animals have no size": ((animals["stature"] > 0) & (animals["stature"] <= 1) & (animals["size"] > 0)).all()
            and (animals["genes"] > 0).all(),
            "plants have no species": np.isin(crops["species"], plants).all() and (crops["grown"] > 0).all(),
            "things are far outside the crater": all(
                np.abs(t["place"]).max(initial=0) < FARTHEST for t in (animals, crops, parcels)
            ),
            "records are of no species": _within(lineage, species=len(stock.species), death=len(c.DEATHS))
            and _within(world.records.census, species=len(stock.species)),
        },
    )
    sound["animals were born before their mothers"] = ((lineage["mother"] >= 0) & (lineage["mother"] < ids)).all()
    for fault in (fault for fault, holds in sound.items() if not holds):
        raise InputError(f"it is damaged: some {fault}.")


def _within(table: Table, **limits: int) -> bool:
    return all(((table[name] >= 0) & (table[name] < limit)).all() for name, limit in limits.items())


def _read(path: Path) -> bytes:
    return files.read_bytes(path, MOST_BYTES)


def _opened(packed: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(packed))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise InputError("this is not a world, or it has been cut short.") from None
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MOST_BYTES // 1_000_000} MB.")
    return archive


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        return archive.read(name)
    except KeyError:
        raise InputError(f"it lacks {name}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError):
        raise InputError(f"{name} is damaged.") from None


def _text(archive: zipfile.ZipFile, name: str) -> str:
    return _member(archive, name).decode("utf-8-sig", "replace")


def _creature(archive: zipfile.ZipFile, stem: str) -> Blueprint:
    text = _text(archive, name := stem + creature_file.EXTENSION)
    try:
        return creature_file.from_text(text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    stream = io.BytesIO(_member(archive, f"{name}.npy"))
    try:
        return np.lib.format.read_array(stream, allow_pickle=False)
    except Exception:  # Its header is Python text, which can be wrong in any way.
        raise InputError(f"{name}.npy is not an array.") from None


def _table(archive: zipfile.ZipFile, component: Component) -> Table:
    """Columns are matched by name."""
    stored = _array(archive, component.name)
    table = np.zeros(stored.size, component.dtype)
    for name in component.columns:
        if stored.ndim != 1 or name not in (stored.dtype.names or ()) or stored.dtype[name] != component.dtype[name]:
            raise InputError(f"{component.name}.npy lacks the column '{name}'.")
        if not np.isfinite(stored[name]).all():
            raise InputError(f"{component.name}.npy has a number in '{name}' that is not finite.")
        table[name] = stored[name]
    return table
