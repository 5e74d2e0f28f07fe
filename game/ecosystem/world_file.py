"""The `.world` file: a zip of `world.json`, a `.creature` for each species and strain, and a `.npy` for each table."""

import io
import math
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta

from game.crater.setup import Setup
from game.ecosystem import components as c
from game.ecosystem import world_upgrade
from game.ecosystem.body_types import MOST_YOUNG
from game.ecosystem.clutches import CLUTCHES
from game.ecosystem.components import ANIMALS, GAMETES, MOST_SPECIES, PLANTS
from game.ecosystem.evolution.traits import TRAITS
from game.ecosystem.genes.genome import GENES
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.records import CENSUS, LINEAGE, MOST_EVENTS, TALLIES, Event
from game.ecosystem.rules import ClimateChange, Rules
from game.ecosystem.sandbox import SAVED_GRIDS, Sandbox
from game.ecosystem.slopes import GAIT_SLOPES
from game.ecosystem.species import FOUNDERS, Calibration, Count, Genes, Seconds, Slopes, Species, Strain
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
TABLES = (ANIMALS, PLANTS, GAMETES, CLUTCHES, LINEAGE, CENSUS, TALLIES)


class SpeciesEntry(Record, frozen=True, kw_only=True):
    """A `Species` without its blueprints."""

    aquatic: bool
    genes: Genes = FOUNDERS
    traits: tuple[float, ...] = ()
    parent: Count | None = None
    began: Seconds = 0.0
    changes: tuple[str, ...] = ()
    inherited_changes: Count = 0

    def __post_init__(self) -> None:
        if len(self.genes) != len(GENES) or len(self.traits) not in (0, len(TRAITS)):
            raise ValueError("It has the wrong number of genes or traits")


class StrainEntry(Record, frozen=True, kw_only=True):
    """A `Strain` without its blueprint."""

    number: Count
    species: Count
    changes: tuple[str, ...]
    genes: Genes = FOUNDERS
    gait_slopes: Slopes = ()
    slopes_at: Genes = ()
    gait_offsets: Slopes = ()
    pending: Calibration | None = None
    doubts: Count = 0
    pioneer_genes: Genes = ()

    def __post_init__(self) -> None:
        genes = [self.genes, *filter(None, (self.pioneer_genes, self.pending.genes if self.pending else ()))]
        slopes = len(self.gait_slopes), len(self.slopes_at)
        fits = slopes in ((0, 0), (math.prod(GAIT_SLOPES), len(GENES)))
        fits = fits and len(self.gait_offsets) in (0, math.prod(GAIT_SLOPES[1:]))
        if {*map(len, genes)} != {len(GENES)} or not fits:
            raise ValueError("It has the wrong number of genes or slopes")


class WorldHeader(Record, frozen=True, kw_only=True):
    seed: Count
    ticks: Count
    setup: Setup
    rules: Rules
    species: Annotated[tuple[SpeciesEntry, ...], Meta(max_length=MOST_SPECIES)]
    strains: Annotated[tuple[StrainEntry, ...], Meta(max_length=MOST_STRAINS)]
    strain_count: Annotated[int, Meta(ge=0, le=10_000_000)]
    first_id: Annotated[int, Meta(ge=1, le=2**53)] = 1  # of the lineage
    events: Annotated[tuple[Event, ...], Meta(max_length=MOST_EVENTS)] = ()
    forecast: tuple[ClimateChange, ...] = ()


UPGRADES = (world_upgrade.rename_rules, dict, world_upgrade.list_species)
FORMAT = Format("world", lambda body: strict.convert(body, WorldHeader), UPGRADES)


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
    registry, records = sandbox.registry, sandbox.records
    header = WorldHeader(
        seed=sandbox.seed,
        ticks=sandbox.ticks,
        setup=sandbox.setup,
        rules=sandbox.rules,
        species=tuple(SpeciesEntry(**_fields(kind, SpeciesEntry)) for kind in registry.species),
        strains=tuple(StrainEntry(**_fields(strain, StrainEntry)) for strain in registry.strains.values()),
        strain_count=registry.strain_count,
        first_id=records.first_id,
        events=records.events,
        forecast=sandbox.forecast,
    )
    organisms = sandbox.animals, sandbox.plants, sandbox.gametes, sandbox.clutches
    tables = (*organisms, records.lineage, records.census, records.tallies)
    arrays = {component.name: table for component, table in zip(TABLES, tables, strict=True)}
    arrays |= {name: getattr(sandbox.pasture.ground, name) for name in SAVED_GRIDS}
    bodies = {f"species/{k}": kind.founder for k, kind in enumerate(registry.species)}
    bodies |= {f"commonest/{k}": kind.commonest for k, kind in enumerate(registry.species) if kind.commonest}
    bodies |= {f"strains/{number}": strain.blueprint for number, strain in registry.strains.items()}
    return Members(header, bodies, {name: array.copy() for name, array in arrays.items()})


def _fields(record: Record, entry: type[Record]) -> dict[str, Any]:
    """The values of a record's fields that an entry of the header has too."""
    return {name: getattr(record, name) for name in entry.__struct_fields__}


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
        for k, kind in enumerate(header.species):
            if kind.parent is not None and kind.parent >= k:
                raise InputError(f"species {k} is older than its parent.")
            founder, commonest = _creature(archive, f"species/{k}"), None
            if (stem := f"commonest/{k}") + creature_file.EXTENSION in archive.namelist():
                commonest = _creature(archive, stem)
            registry.add_species(Species(founder=founder, commonest=commonest, **_fields(kind, SpeciesEntry)))
        for k, entry in enumerate(header.strains):
            body = _creature(archive, f"strains/{entry.number}")
            known = entry.species < len(registry.species) and entry.number < header.strain_count and not body.is_rooted
            if not known or len(wild_castes(body)) != len(wild_castes(registry.species[entry.species].founder)):
                raise InputError(f"strain {entry.number} does not belong to any of its species.")
            if progress:
                progress(k / len(header.strains), f"Running the trials of {body.name}")
            registry.add_strain(Strain(blueprint=body, **_fields(entry, StrainEntry)))
        for name in SAVED_GRIDS if version >= 4 else ("forage",):
            stored, grid = _array(archive, name), getattr(sandbox.pasture.ground, name)
            if stored.shape != grid.shape or stored.dtype != float or not np.isfinite(stored).all():
                raise InputError(f"{name}.npy does not fit the crater.")
            grid[:] = stored
    records = sandbox.records
    *organisms, records.lineage, records.census, records.tallies = tables
    records.first_id, records.events, sandbox.forecast = header.first_id, header.events, header.forecast
    for component, rows in zip(TABLES, organisms, strict=False):
        sandbox.world.spawn_each(component, rows)
    sandbox.ticks, registry.strain_count = header.ticks, header.strain_count
    _check(sandbox)
    sandbox.animals["body_type"] = registry.body_type_rows(sandbox.animals)
    sandbox.clutches["body_type"] = registry.body_type_rows(sandbox.clutches)
    if version == 1:
        world_upgrade.fill_animals(sandbox.animals, registry.body_types)
    if version < 4:
        world_upgrade.add_genomes(sandbox)
    _check_history(sandbox)
    sandbox.animals["near"] = sandbox.animals["driven"] = False
    sandbox.state["tick"], sandbox.state["time"] = sandbox.ticks, sandbox.time
    sandbox.set_rules(sandbox.rules)
    return sandbox


def _check_history(sandbox: Sandbox) -> None:
    species, animals = sandbox.registry.species, sandbox.animals
    known = all(event.species is None or event.species < len(species) for event in sandbox.records.events)
    if not known or len(sandbox.records.tallies) != len(species) or not all(kind.traits for kind in species):
        raise InputError("it is damaged: some records are of no species.")
    if not all((animals[name] > 0).all() for name in ("adult_size", "adult_mass", "adult_scale", "scale")):
        raise InputError("it is damaged: some animals have no size.")


def _check(sandbox: Sandbox) -> None:
    """Refuse tables whose row numbers or states are out of range, since the kernels trust them."""
    animals, plants, gametes, registry = sandbox.animals, sandbox.plants, sandbox.gametes, sandbox.registry
    lineage, census, species_count = sandbox.records.lineage, sandbox.records.census, len(registry.species)
    strains = {(number, strain.species) for number, strain in registry.strains.items()}
    bodies = {(number, caste, species) for number, species in strains for caste in range(len(registry.castes(number)))}
    pregnant, eggs = animals[(animals["due"] > 0) | (animals["mutant_brood"] > 0)], sandbox.clutches
    fathers = {pair for table in (pregnant, gametes, eggs) for pair in table[["sire_strain", "species"]].tolist()}
    rooted = [k for k, species in enumerate(registry.species) if species.founder.is_rooted]
    stature, mothers, next_id = animals["stature"], lineage["mother"], sandbox.records.next_id

    def require(holds: object, fault: str) -> None:
        if not np.all(np.asarray(holds)):
            raise InputError(f"it is damaged: some {fault}.")

    require({*animals[["strain", "caste", "species"]].tolist()} <= bodies, "animals have no body")
    require({*eggs[["strain", "caste", "species"]].tolist()} <= bodies, "eggs have no body")
    laid = _within(eggs, id=next_id, count=MOST_YOUNG + 1, element=AIR, mutant_brood=len(ELEMENTS) + 1)
    require(laid and np.all((eggs["size"] > 0) & (eggs["due"] >= 0)), "eggs are in no known state")
    require(fathers <= strains, "young have no father")
    require(np.diff(animals["id"], prepend=0, append=next_id) > 0, "animals are not in the lineage")
    for kind, targets in ((c.ANIMAL, animals), (c.PLANT, plants)):
        require(_within(animals[animals["target_kind"] == kind], target=len(targets)), "animals aim at nothing")
    states = {"element": len(ELEMENTS), "action": len(c.NODE_KINDS), "death": len(c.DEATHS), "shedding": 1}
    states |= {"mutant_brood": len(ELEMENTS) + 1, "seed_species": species_count + 1}
    require(_within(animals, **states), "animals are in no known state")
    sized = (stature > 0) & (stature <= 1) & (animals["size"] > 0) & (animals["genes"] > 0).all(1)
    require(sized, "animals have no size")
    require(np.isin(plants["species"], rooted) & (plants["grown"] > 0), "plants have no species")
    genomes = (plants["genes"], eggs["genes"], *(table["sire_genes"] for table in (pregnant, gametes, eggs)))
    require(all((genes > 0).all() for genes in genomes), "genes are not above 0")
    for table in (animals, plants, gametes, eggs):
        require(np.abs(table["place"]) < FARTHEST, "things are far outside the crater")
    known = _within(lineage, species=species_count, death=len(c.DEATHS)) and _within(census, species=species_count)
    require(known, "records are of no species")
    require(
        (mothers >= 0) & (mothers < np.arange(sandbox.records.first_id, next_id)),
        "animals were born before their mothers",
    )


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
    if (component == CLUTCHES and version < 3) or (component == TALLIES and version < 4):
        return np.zeros(0, component.dtype)
    if version == 1:
        stored = _array(archive, world_upgrade.OLD_TABLES.get(component.name, component.name))
        stored = world_upgrade.upgrade_table(stored)
    else:
        stored = _array(archive, component.name)
    table = np.zeros(stored.size, component.dtype)
    filled = world_upgrade.fill_new_columns(table, component, stored, version)
    for name in (name for name in component.columns if name not in filled):
        if stored.ndim != 1 or name not in (stored.dtype.names or ()) or stored.dtype[name] != component.dtype[name]:
            raise InputError(f"{component.name}.npy lacks the column '{name}'.")
        if not np.isfinite(stored[name]).all():
            raise InputError(f"{component.name}.npy has a number in '{name}' that is not finite.")
        table[name] = stored[name]
    return table
