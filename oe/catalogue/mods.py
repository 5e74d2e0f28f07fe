"""A mod is a folder with `mod.toml` and perhaps `creatures/` and `behaviours/`. The stock parts are the mod `base`."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from oe import files, folders
from oe.blueprint import behaviour, creature_file, strict
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import Blueprint, check_tree
from oe.blueprint.coat import Coat
from oe.blueprint.parameters import Record
from oe.blueprint.parts import AnyPart
from oe.blueprint.parts.base import NO_PARENT, Attached
from oe.blueprint.placing import Fit
from oe.errors import InputError

Word = Annotated[str, Meta(min_length=1, max_length=60)]


class Item(Record, frozen=True, kw_only=True):
    """One picture in the parts panel: a small tree of parts, root first, drawn for a parent of radius 0.2 m."""

    id: Word
    name: Word
    tab: Word
    about: str
    fit: Fit = "parent"
    tool: Literal["drop", "enter", "draw", "grow", "body", "fork 2", "fork 3"] = "drop"  # What the editor does with it.
    pieces: Annotated[tuple[AnyPart, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.pieces[0].parent != NO_PARENT or not all(isinstance(piece, Attached) for piece in self.pieces):
            raise InputError(f"The item '{self.id}' must start with a piece that has no parent, and hold no spine.")
        check_tree(self.pieces, self.pieces[0])


class ReadyCoat(Record, frozen=True, kw_only=True):
    name: Word
    coat: Coat


class Manifest(Record, frozen=True, kw_only=True):
    id: Word
    items: tuple[Item, ...] = ()
    coats: tuple[ReadyCoat, ...] = ()

    def __post_init__(self) -> None:
        for name, count in Counter(item.id for item in self.items).most_common(1):
            if count > 1:
                raise InputError(f"Two items have the id '{name}'.")


@dataclass(frozen=True)
class Catalogue:
    items: dict[str, Item]  # by `mod:name`
    starters: dict[str, Path]
    coats: dict[str, Coat]  # by name
    behaviours: dict[str, BehaviourMap]  # by their files' names

    def locate(self, reference: str) -> Path:
        """The file of a starter, by its name, or else the file that `reference` names."""
        path = Path(reference)
        if reference.lower() in self.starters and not path.is_file():
            return self.starters[reference.lower()]
        if not path.suffix and len(path.parts) <= 1 and not path.exists():
            names = ", ".join(self.starters)
            raise InputError(f"{strict.quoted(reference)} is neither a file nor a starter. The starters are: {names}.")
        return path

    def creature(self, reference: str) -> Blueprint:
        return creature_file.load(self.locate(reference))


def load_mod(folder: Path) -> Catalogue:
    path = folder / "mod.toml"
    text = files.read_text(path)
    try:
        manifest = strict.convert(tomllib.loads(text), Manifest)
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    items = {f"{manifest.id}:{item.id}": item for item in manifest.items}
    starters = {path.stem: path for path in creatures_in(folder / "creatures")}
    maps = {path.stem: behaviour.FORMAT.load(path) for path in files_in(folder / "behaviours", behaviour.EXTENSION)}
    return Catalogue(items, starters, {ready.name: ready.coat for ready in manifest.coats}, maps)


@cache
def load_catalogue() -> Catalogue:
    return load_mod(folders.shipped("models") / "base")


def creatures_in(folder: Path) -> list[Path]:
    return files_in(folder, creature_file.EXTENSION)


def files_in(folder: Path, extension: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() == extension)
