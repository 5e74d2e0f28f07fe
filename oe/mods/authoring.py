"""Making and installing mods, saving a player's own parts, and updating parts when their mod changes."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import msgspec

from oe.blueprint import castes, edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.group_edits import Clipping
from oe.blueprint.parameters import Record
from oe.blueprint.parts import Organ, Part
from oe.core import files, folders
from oe.core.errors import InputError
from oe.mods import packages
from oe.mods.catalogue import BASE, Catalogue, Package, load_catalogue, load_mod, open_package
from oe.mods.gltf import HARMLESS, ImportedMesh, read_model
from oe.mods.gltf_document import refusal_of
from oe.mods.manifest import is_id

OWN_MOD, EXAMPLE = "mine", "example"
TEMPLATE = """\
id = {id}
name = {name}
version = "1.0"
depends = {{ base = "1.0" }}

[[items]]
id = {item}
name = {title}
about = "Drag it onto the body."
tab = "Mods"
# Its kind gives its function. Try "tooth", "fin", "wing" or "leaves". The length is for a parent of radius 0.2 m.
pieces = [{{ kind = "horn", id = 1, length = 0.4 }}]
# Where evolution may grow it: "never", "flank", "back" or "tail".
sprouts = "back"

[[items.meshes]]
file = {file}
# The way from its root to its tip, with Z up as in Blender.
along = "+z"
density = 1300
collider = "none"
"""


class ItemSummary(Record, frozen=True, kw_only=True):
    id: str
    triangles: int
    size_m: tuple[float, ...] | None  # The box of its first mesh, Z up, as the file has it.
    ignored: tuple[str, ...] = ()  # What its meshes have that OE does not draw.

    @property
    def looks_right(self) -> bool:
        return set(self.ignored) <= set(HARMLESS)


def id_from(name: str) -> str:
    return re.sub("-+", "-", "".join(c if is_id(c) else "-" for c in name.lower())).strip("-")[:50] or "part"


def checked(path: Path) -> tuple[Package, Catalogue]:
    """Open and check a mod. Also returns what it would add, in place of any installed mod with its id."""
    package, catalogue = open_package(path), load_catalogue()
    stock = package.folder.resolve() == (folders.shipped("models") / BASE).resolve()
    others = {
        k: mod for k, mod in catalogue.mods.items() if mod.id != package.manifest.id or (mod.id == BASE and not stock)
    }
    return package, load_mod(package, Catalogue(items=catalogue.items, aliases=catalogue.aliases, mods=others))


def install(path: Path) -> Package:
    """Copy a mod into the player's mods folder, replacing any mod with the same id."""
    package, _ = checked(path)
    target = folders.mods() / package.manifest.id
    for other in load_catalogue().mods.values():
        if other.id == package.manifest.id and other.path != target:
            raise InputError(f"{other.path} has the id '{other.id}' already. Remove it first.")
        if other.path == target and other.version and other.id != package.manifest.id:
            raise InputError(f"{target} holds another mod, '{other.id}'. Rename its folder first.")
    if package.folder.resolve() != target.resolve():
        packages.copy_mod(package.folder, target)
    return package._replace(path=target)


def item_summary(mod: Catalogue, item: str) -> ItemSummary:
    meshes = [own for (name, _), (own, _) in mod.meshes.items() if name == item]
    size = tuple(meshes[0].size.tolist()) if meshes else None
    ignored = tuple(dict.fromkeys(name for mesh in meshes for name in mesh.ignored))
    return ItemSummary(id=item, triangles=sum(len(mesh.triangles) for mesh in meshes), size_m=size, ignored=ignored)


def refuse_lacking(mesh: ImportedMesh) -> None:
    """Refuse a mesh that requires a kind of lighting that OE lacks. It still loads, for those who have its mod."""
    for name in mesh.lacking:
        raise InputError(f"{mesh.sources[0]}: {refusal_of(name)}")


def new_mod(folder: Path, mesh: Path | None = None) -> None:
    """Write a new mod with one part, and copy in its mesh and the files that the mesh names."""
    mesh = mesh or folders.shipped("models") / EXAMPLE / "meshes" / "horn.glb"
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is there already, and is not an empty folder.")
    home = mesh.parent.resolve()
    refuse_lacking(model := read_model(mesh, pictures_within=home.parent.parent))
    places = {source: home / mesh.name if source == mesh else source for source in model.sources}
    top = Path(os.path.commonpath([home, *places.values()]))
    name = "".join(filter(str.isprintable, folder.resolve().name))[:50] or "Mod"
    title = "".join(filter(str.isprintable, mesh.stem))[:50] or "Part"
    mod_id = id_from(name) + "-mod" * (id_from(name) == BASE)
    file = f"meshes/{places[mesh].relative_to(top).as_posix()}"
    words = {"id": mod_id, "name": name, "item": id_from(title), "title": title, "file": file}
    with tempfile.TemporaryDirectory() as scratch:
        for source, place in places.items():
            copy = Path(scratch, "meshes", place.relative_to(top))
            shutil.copyfile(source, files.make_folder(copy.parent) / copy.name)
        text = TEMPLATE.format(**{key: msgspec.json.encode(word).decode() for key, word in words.items()})
        Path(scratch, packages.MANIFEST).write_text(text, encoding="utf-8")
        packages.copy_mod(Path(scratch), folder.resolve())


def save_as_part(clipping: Clipping, name: str) -> str:
    """Save copied parts as an item in the player's own mod. Returns the item's full id."""
    folder, name = files.make_folder(folders.mods() / OWN_MOD), castes.tidy_name(name)[:60]
    path = folder / packages.MANIFEST
    before = files.read_text(path) if path.exists() else f'id = "{OWN_MOD}"\nname = "My parts"\n'
    taken = {item.id for item in open_package(folder).manifest.items} if path.exists() else set()
    own = next(word for k in range(1, 2000) if (word := id_from(name) + f"-{k}" * (k > 1)) not in taken)
    root = clipping.pieces[0].changed(parent=0)
    tab = "Organs" if root.is_internal else "Plant" if root.is_plant else "Mods"
    pieces = [_without_defaults(piece) for piece in (root, *clipping.pieces[1:])]
    item = {"id": own, "name": name, "tab": tab, "fit": clipping.fit, "pieces": pieces}
    text = f"{before}\n{msgspec.toml.encode({'items': [item]}).decode()}"
    with tempfile.TemporaryDirectory() as scratch:  # It is tried first, so that the mod is never left broken.
        trial = Path(shutil.copytree(folder, Path(scratch, OWN_MOD)))
        (trial / packages.MANIFEST).write_text(text, encoding="utf-8")
        checked(trial)
    files.write_atomically(path, text.encode())
    return f"{OWN_MOD}:{own}"


def refreshed(blueprint: Blueprint, catalogue: Catalogue) -> Blueprint:
    """Update modded parts to their mods' present ids, meshes and tiers, keeping their places and sizes."""

    def renewed(part: Part) -> Part:
        item = catalogue.items.get(catalogue.current_id(part.origin.item)) if part.origin else None
        pieces = (piece for piece in item.pieces if part.origin and piece.id == part.origin.piece) if item else ()
        piece = next((piece for piece in pieces if type(piece) is type(part)), None)
        if isinstance(piece, Organ):
            return part.changed(origin=piece.origin, tier=piece.tier)
        return part.changed(origin=piece.origin) if piece else part

    return castes.each_caste(blueprint, lambda body: edits.replace(body, *map(renewed, body.parts)))


def _without_defaults(record: Any) -> Any:
    """A struct as plain data, without the fields that have their defaults. TOML has no null."""
    if not isinstance(record, msgspec.Struct):
        return list(map(_without_defaults, record)) if isinstance(record, tuple) else msgspec.to_builtins(record)
    config, fields = record.__struct_config__, msgspec.structs.fields(record)
    values = {
        f.name: _without_defaults(v) for f in fields if (v := getattr(record, f.name)) != f.default and v is not None
    }
    return ({str(config.tag_field): config.tag} if config.tag else {}) | values
