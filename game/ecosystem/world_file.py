"""The `.world` file: a zip of `world.json`, a `.creature` for each species and strain, and a `.npy` for each table."""

import io
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from game.crater.setup import Setup
from game.ecosystem import components as c
from game.ecosystem import world_upgrade
from game.ecosystem.body_types import MOST_YOUNG
from game.ecosystem.clutches import CLUTCHES
from game.ecosystem.components import ANIMALS, CENSUS, GAMETES, LINEAGE, MOST_SPECIES, PLANTS
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import Count, Species, Strain
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.blueprint.parameters import Record
from oe.core import files, strict
from oe.core.arrays import Array, Table
from oe.core.documents import Format
from oe.core.elements import AIR, ELEMENTS
from oe.core.errors import InputError
from oe.core.world import Component
from oe.physiology.species import wild_castes
from oe.sim import Progress

EXTENSION, HEADER = ".world", "world.json"
MOST_BYTES, MOST_STRAINS = 1_000_000_000, 1000  # The first is both packed and unpacked.
FARTHEST = 1e5  # metres from the middle
TABLES = (ANIMALS, PLANTS, GAMETES, CLUTCHES, LINEAGE, CENSUS)


class StrainEntry(Record, frozen=True, kw_only=True):
    number: Count
    species: Count
    changes: tuple[str, ...]


class WorldHeader(Record, frozen=True, kw_only=True):
    seed: Count
    ticks: Count
    setup: Setup
    rules: Rules
    aquatic: Annotated[tuple[bool, ...], Meta(max_length=MOST_SPECIES)]  # One for each species.
    strains: Annotated[tuple[StrainEntry, ...], Meta(max_length=MOST_STRAINS)]
    strain_count: Annotated[int, Meta(ge=0, le=10_000_000)]


FORMAT = Format("world", lambda body: strict.convert(body, WorldHeader), (world_upgrade.upgrade_header, dict))


class Members(NamedTuple):
    header: WorldHeader
    bodies: dict[str, Blueprint]
    arrays: dict[str, Array]


def save(sandbox: Sandbox, path: Path) -> None:
    write(members_of(sandbox), path)


def write(members: Members, path: Path) -> None:
    """Write a world atomically."""
    check_writable(path)
    files.write_atomically(path, _zipped(members))


def check_writable(path: Path) -> None:
    """A file from a newer format is never overwritten."""
    try:
        with _opened(_read(path)) as old:
            newer = FORMAT.is_newer(_text(old, HEADER))
    except InputError:
        newer = False
    if newer:
        raise InputError(f"{path}: this file is from a newer OE, so it is left untouched.")
    files.check_writable(path)


def load(
    path: Path, job_queue: JobQueue | None = None, processes: int = 0, progress: Progress | None = None
) -> Sandbox:
    """Read a sandbox, and measure its bodies' gaits again. Anything wrong raises an InputError that names the file."""
    packed = _read(path)
    try:
        return unpack(packed, job_queue, processes, progress)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def pack(sandbox: Sandbox) -> bytes:
    return _zipped(members_of(sandbox))


def members_of(sandbox: Sandbox) -> Members:
    """A quick copy of all that the file holds, which can be written while the sandbox runs on."""
    registry = sandbox.registry
    strains = [StrainEntry(number=s.number, species=s.species, changes=s.changes) for s in registry.strains.values()]
    header = WorldHeader(
        seed=sandbox.seed,
        ticks=sandbox.ticks,
        setup=sandbox.setup,
        rules=sandbox.rules,
        aquatic=tuple(species.aquatic for species in registry.species),
        strains=tuple(strains),
        strain_count=registry.strain_count,
    )
    organisms = sandbox.animals, sandbox.plants, sandbox.gametes, sandbox.clutches
    tables = (*organisms, sandbox.records.lineage, sandbox.records.census)
    arrays = {component.name: table for component, table in zip(TABLES, tables, strict=True)}
    bodies = {f"species/{k}": species.founder for k, species in enumerate(registry.species)}
    bodies |= {f"strains/{number}": strain.blueprint for number, strain in registry.strains.items()}
    arrays["forage"] = sandbox.pasture.ground.forage
    return Members(header, bodies, {name: array.copy() for name, array in arrays.items()})


def _zipped(members: Members) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, FORMAT.to_text(members.header))
        for name, body in members.bodies.items():
            archive.writestr(name + creature_file.EXTENSION, _creature_text(body))
        for name, array in members.arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return packed.getvalue()


@lru_cache(maxsize=64)
def _creature_text(body: Blueprint) -> str:
    """It is kept, since making it holds the GIL, and an autosave runs beside the frames."""
    return creature_file.to_text(body)


def unpack(
    packed: bytes, job_queue: JobQueue | None = None, processes: int = 0, progress: Progress | None = None
) -> Sandbox:
    with _opened(packed) as archive:
        text = _text(archive, HEADER)
        header, version = FORMAT.from_text(text), FORMAT.version_of(text)
        sandbox = Sandbox(header.setup, header.rules, header.seed, job_queue, processes)
        registry, tables = sandbox.registry, [_table(archive, component, version) for component in TABLES]
        for k, aquatic in enumerate(header.aquatic):
            if registry.add_species(Species(founder=_creature(archive, f"species/{k}"), aquatic=aquatic)) != k:
                raise InputError(f"species {k} is the same as an earlier one.")
        for k, entry in enumerate(header.strains):
            body = _creature(archive, f"strains/{entry.number}")
            known = entry.species < len(registry.species) and entry.number < header.strain_count and not body.is_rooted
            if not known or len(wild_castes(body)) != len(wild_castes(registry.species[entry.species].founder)):
                raise InputError(f"strain {entry.number} does not belong to any of its species.")
            if progress:
                progress(k / len(header.strains), f"Running the trials of {body.name}")
            strain = Strain(number=entry.number, species=entry.species, blueprint=body, changes=entry.changes)
            registry.add_strain(strain)
        forage = _array(archive, "forage")
    if forage.shape != sandbox.pasture.ground.forage.shape or forage.dtype != float or not np.isfinite(forage).all():
        raise InputError("forage.npy does not fit the crater.")
    *organisms, sandbox.records.lineage, sandbox.records.census = tables
    for component, rows in zip(TABLES, organisms, strict=False):
        sandbox.world.spawn_each(component, rows)
    sandbox.ticks, registry.strain_count = header.ticks, header.strain_count
    sandbox.pasture.ground.forage[:] = forage
    _check(sandbox)
    sandbox.animals["body_type"] = registry.body_type_rows(sandbox.animals)
    sandbox.clutches["body_type"] = registry.body_type_rows(sandbox.clutches)
    if version == 1:
        world_upgrade.fill_animals(sandbox.animals, registry.body_types)
    sandbox.animals["near"] = sandbox.animals["driven"] = False
    sandbox.state["tick"], sandbox.state["time"] = sandbox.ticks, sandbox.time
    return sandbox


def _check(sandbox: Sandbox) -> None:
    """Refuse tables whose row numbers or states are out of range, since the kernels trust them."""
    animals, plants, gametes, registry = sandbox.animals, sandbox.plants, sandbox.gametes, sandbox.registry
    lineage, census, species_count = sandbox.records.lineage, sandbox.records.census, len(registry.species)
    strains = {(number, strain.species) for number, strain in registry.strains.items()}
    bodies = {(number, caste, species) for number, species in strains for caste in range(len(registry.castes(number)))}
    pregnant, eggs = animals[(animals["due"] > 0) | (animals["mutant_brood"] > 0)], sandbox.clutches
    fathers = {pair for table in (pregnant, gametes, eggs) for pair in table[["sire_strain", "species"]].tolist()}
    rooted = [k for k, species in enumerate(registry.species) if species.founder.is_rooted]
    stature, mothers = animals["stature"], lineage["mother"]

    def require(holds: object, fault: str) -> None:
        if not np.all(np.asarray(holds)):
            raise InputError(f"it is damaged: some {fault}.")

    require({*animals[["strain", "caste", "species"]].tolist()} <= bodies, "animals have no body")
    require({*eggs[["strain", "caste", "species"]].tolist()} <= bodies, "eggs have no body")
    laid = _within(eggs, id=len(lineage) + 1, count=MOST_YOUNG + 1, element=AIR, mutant_brood=len(ELEMENTS) + 1)
    require(laid and np.all((eggs["size"] > 0) & (eggs["due"] >= 0)), "eggs are in no known state")
    require(fathers <= strains, "young have no father")
    require(np.diff(animals["id"], prepend=0, append=len(lineage) + 1) > 0, "animals are not in the lineage")
    for kind, targets in ((c.ANIMAL, animals), (c.PLANT, plants)):
        require(_within(animals[animals["target_kind"] == kind], target=len(targets)), "animals aim at nothing")
    states = {"element": len(ELEMENTS), "action": len(c.NODE_KINDS), "death": len(c.DEATHS), "shedding": 1}
    states |= {"mutant_brood": len(ELEMENTS) + 1, "seed_species": species_count + 1}
    require(_within(animals, **states), "animals are in no known state")
    sized = (stature > 0) & (stature <= 1) & (animals["size"] > 0) & (animals["genes"] > 0).all(1)
    require(sized, "animals have no size")
    require(np.isin(plants["species"], rooted) & (plants["grown"] > 0), "plants have no species")
    for table in (animals, plants, gametes, eggs):
        require(np.abs(table["place"]) < FARTHEST, "things are far outside the crater")
    known = _within(lineage, species=species_count, death=len(c.DEATHS)) and _within(census, species=species_count)
    require(known, "records are of no species")
    require((mothers >= 0) & (mothers <= np.arange(len(lineage))), "animals were born before their mothers")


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
    raw = _member(archive, name)
    try:
        return files.decoded(raw)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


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


def _table(archive: zipfile.ZipFile, component: Component, version: int) -> Table:
    """Read one table. Its columns are matched by name."""
    if component == CLUTCHES and version < 3:
        return np.zeros(0, component.dtype)
    if version == 1:
        stored = _array(archive, world_upgrade.OLD_TABLES.get(component.name, component.name))
        stored = world_upgrade.upgrade_table(stored)
    else:
        stored = _array(archive, component.name)
    table = np.zeros(stored.size, component.dtype)
    for name in component.columns:
        if component == ANIMALS and name in world_upgrade.missing_columns(version):
            continue
        if stored.ndim != 1 or name not in (stored.dtype.names or ()) or stored.dtype[name] != component.dtype[name]:
            raise InputError(f"{component.name}.npy lacks the column '{name}'.")
        if not np.isfinite(stored[name]).all():
            raise InputError(f"{component.name}.npy has a number in '{name}' that is not finite.")
        table[name] = stored[name]
    return table
