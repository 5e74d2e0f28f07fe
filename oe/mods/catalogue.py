"""The catalogue: the stock mod `base`, and then each of the player's mods that is switched on and loads."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oe.blueprint import behaviour
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.blueprint.formats import card_file, creature_file
from oe.blueprint.origin import Origin
from oe.blueprint.parameters import Record
from oe.core import files, folders, strict
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.mods import packages
from oe.mods.gltf import ImportedMesh, read_model
from oe.mods.items import MeshKey, prepare_item
from oe.mods.manifest import Item, Manifest, version_of

BASE = "base"
WIDEST_BOXED = 2.01  # No point of a mesh in its unit box is farther from its root along an axis.


class Listing(NamedTuple):
    """One line of the list of mods."""

    path: Path
    id: str
    name: str = ""
    version: str = ""
    about: str = ""
    on: bool = True
    error: str = ""


class DisabledMods(Record, frozen=True, kw_only=True):
    off: tuple[str, ...] = ()


DISABLED_MODS = Format("mods", lambda body: strict.convert(body, DisabledMods))


@dataclass(frozen=True, eq=False)
class Catalogue:
    """All that the loaded mods offer, by `mod:name`. Stock starters, coats, maps and challenges have no prefix."""

    items: dict[str, Item] = field(default_factory=dict)
    starters: dict[str, Path] = field(default_factory=dict)
    coats: dict[str, Coat] = field(default_factory=dict)
    behaviours: dict[str, BehaviourMap] = field(default_factory=dict)
    challenges: dict[str, tuple[Path, Path]] = field(default_factory=dict)  # Each one's file, and its mod's folder.
    meshes: dict[MeshKey, tuple[ImportedMesh, ImportedMesh]] = field(default_factory=dict)  # as read, and boxed
    aliases: dict[str, str] = field(default_factory=dict)
    mods: dict[Path, Listing] = field(default_factory=dict)

    def __or__(self, other: "Catalogue") -> "Catalogue":
        return Catalogue(**{name: ours | getattr(other, name) for name, ours in vars(self).items()})

    def current_id(self, item: str) -> str:
        for _ in self.aliases:
            item = item if item in self.items else self.aliases.get(item, item)
        return item

    def mesh_of(self, origin: Origin) -> ImportedMesh | None:
        """A modded part's mesh in its unit box, from its mod or else from a card that was opened. Otherwise None."""
        if found := self.meshes.get((self.current_id(origin.item), origin.piece)):
            return found[1]
        path = card_file.mesh_path(origin.mesh.digest) if origin.mesh else None
        return _carried_mesh(path) if path and path.is_file() else None

    def locate(self, reference: str) -> Path:
        """The file of a starter, by its name, or else the file that `reference` names."""
        path, name = Path(reference), reference.lower().removeprefix(f"{BASE}:")
        if name in self.starters and not path.is_file():
            return self.starters[name]
        if not path.suffix and len(path.parts) <= 1 and not path.exists():
            names = ", ".join(self.starters)
            raise InputError(f"{strict.quoted(reference)} is neither a file nor a starter. The starters are: {names}.")
        return path

    def creature(self, reference: str) -> Blueprint:
        return creature_file.load(self.locate(reference))


class Package(NamedTuple):
    path: Path  # As the player has it,
    folder: Path  # and where its files are.
    manifest: Manifest

    @property
    def listing(self) -> Listing:
        return Listing(self.path, *(getattr(self.manifest, key) for key in ("id", "name", "version", "about")))


def open_package(path: Path) -> Package:
    folder = packages.folder_of(path)
    try:
        file = files.inside(folder, packages.manifest_in(folder).name)
        text = files.read_text(file)
        try:
            return Package(path, folder, strict.convert(tomllib.loads(text), Manifest))
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{folder / file.name}: {error}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{folder / file.name}: it is nested too deeply, or a number is too long.") from None
    except InputError as error:
        raise with_zip_name(error, path, folder) from None


def load_mod(package: Package, others: Catalogue) -> Catalogue:
    """What a mod adds to `others`. Anything wrong raises an InputError that names the file, place and cause."""
    try:
        return _contents(package, others)
    except InputError as error:
        raise with_zip_name(error, package.path, package.folder) from None


def load_catalogue() -> Catalogue:
    return _catalogue_in(folders.mods())


def reload_catalogue() -> Catalogue:
    _catalogue_in.cache_clear()
    return load_catalogue()


def switch(mod: str, on: bool) -> None:
    off = {*_disabled_mods().off, mod} - ({mod} if on else set())
    DISABLED_MODS.save(DisabledMods(off=tuple(sorted(off))), files.make_folder(folders.home()) / "mods.json")


def starter(name: str) -> Blueprint:
    """A ready-made creature, by one of the names that `oe list` shows, such as "strider"."""
    starters = load_catalogue().starters
    if (key := str(name).lower().removeprefix(f"{BASE}:")) not in starters:
        raise InputError(f"There is no starter called {name!r}. The starters are: {', '.join(starters)}.")
    return creature_file.load(starters[key])


def creatures_in(folder: Path) -> list[Path]:
    return files_in(folder, creature_file.EXTENSION)


def files_in(folder: Path, extension: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() == extension and path.name[0] != ".")


@lru_cache(maxsize=32)
def _carried_mesh(path: Path) -> ImportedMesh | None:
    try:
        model = read_model(path)
    except InputError:
        return None
    return model if np.abs(model.points).max() < WIDEST_BOXED else None


@cache
def _stock() -> Catalogue:
    return load_mod(open_package(folders.shipped("models") / BASE), Catalogue())


@cache
def _catalogue_in(folder: Path) -> Catalogue:
    """Load the mods in a folder, dependencies first. One that fails is listed with its error, and the rest load."""
    catalogue, waiting, off = _stock(), list[Package](), tuple[str, ...]()

    def listed(listing: Listing) -> Catalogue:
        return catalogue | Catalogue(mods={listing.path: listing})

    try:
        off = _disabled_mods().off
    except InputError as error:
        catalogue = listed(Listing(folders.home() / "mods.json", "mods.json", error=str(error)))
    for path in sorted(p for p in folder.glob("*") if p.name[0] != "." and (p.is_dir() or packages.is_zip(p))):
        try:
            package = open_package(path)
            if package.manifest.id in off:
                catalogue = listed(package.listing._replace(on=False))
            else:
                waiting.append(package)
        except InputError as error:
            catalogue = listed(Listing(path, path.stem, error=str(error)))
    while waiting:
        later = {package.manifest.id for package in waiting}
        waiting.remove(package := next((p for p in waiting if not later & {*p.manifest.depends}), waiting[0]))
        try:
            catalogue |= load_mod(package, catalogue)
        except InputError as error:
            catalogue = listed(package.listing._replace(error=str(error)))
    return catalogue


def _disabled_mods() -> DisabledMods:
    return DISABLED_MODS.load(path) if (path := folders.home() / "mods.json").exists() else DisabledMods()


def _contents(package: Package, others: Catalogue) -> Catalogue:
    (_, folder, manifest), file = package, packages.manifest_in(package.folder)
    loaded = {mod.id: mod for mod in others.mods.values() if mod.on and not mod.error}
    if manifest.id in loaded:
        raise InputError(f"{file}: the id '{manifest.id}' is taken by {loaded[manifest.id].path}.")
    for name, least in manifest.depends.items():
        if name not in loaded or version_of(loaded[name].version) < version_of(least):
            has = (
                f"and this is {loaded[name].version}" if name in loaded else "which is missing, switched off or broken"
            )
            raise InputError(f"{file}: it needs the mod {strict.quoted(name)} from version {least}, {has}.")
    mod, prefix = Catalogue(mods={package.path: package.listing}), "" if manifest.id == BASE else f"{manifest.id}:"
    known = {name: item for name, item in others.items.items() if name.partition(":")[0] in (BASE, *manifest.depends)}
    known |= {old: known[new] for old in others.aliases if (new := others.current_id(old)) in known}
    for k, item in enumerate(manifest.items):
        try:
            likes = known | mod.items if item.like else {}
            mod.items[f"{manifest.id}:{item.id}"], meshes = prepare_item(item, manifest, folder, likes)
        except InputError as error:
            raise InputError(f"{file}: at items[{k}] ('{item.id}'): {error}") from None
        mod.meshes.update(meshes)
    for old, new in manifest.aliases.items():
        mod.aliases[old if ":" in old else f"{manifest.id}:{old}"] = target = f"{manifest.id}:{new.rpartition(':')[2]}"
        if target not in mod.items:
            ids = [item.id for item in manifest.items]
            raise InputError(f"{file}: at aliases: {strict.unknown('item', new, ids)}.")
    for path in _files_of_mod(folder, "creatures", creature_file.EXTENSION):
        mod.starters[prefix + path.stem.lower()] = path
        if prefix:
            creature_file.load(path)
    for path in _files_of_mod(folder, "behaviours", behaviour.EXTENSION):
        mod.behaviours[prefix + path.stem] = behaviour.FORMAT.load(path)
    for path in _files_of_mod(folder, "challenges", ".toml"):
        mod.challenges[prefix + path.stem.lower()] = path, folder
    coats = {_free_name(ready.name, manifest.id, others.coats): ready.coat for ready in manifest.coats}
    return replace(mod, coats=coats)


def _files_of_mod(folder: Path, name: str, extension: str) -> list[Path]:
    name = files.as_cased(folder, name)
    return [files.inside(folder, f"{name}/{path.name}") for path in files_in(folder / name, extension)]


def _free_name(name: str, mod: str, taken: Mapping[str, object]) -> str:
    return f"{name} ({mod})" if name in taken else name


def with_zip_name(error: InputError, path: Path, folder: Path) -> InputError:
    """The error, with a zip's own path in place of the folder that it was unpacked into."""
    if not packages.is_zip(path):
        return error
    return InputError(str(error).replace(str(folder.resolve()), str(path)).replace(str(folder), str(path)))
