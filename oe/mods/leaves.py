"""The player's own library of leaves: one `.leaf` file each."""

from typing import Annotated

from msgspec import Meta

from oe.blueprint.parameters import Record
from oe.blueprint.parts import Foliage
from oe.blueprint.parts.foliage import Leaf
from oe.core import files, folders, strict
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.mods.manifest import Item

EXTENSION, LONGEST_NAME, DRAWN_LENGTH = ".leaf", 60, 0.25


class SavedLeaf(Record, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
    leaf: Leaf


FORMAT = Format("leaf", lambda body: strict.convert(body, SavedLeaf))


def save_leaf(name: str, leaf: Leaf) -> None:
    """Save a leaf in the library, under a new file name if its own is taken."""
    if not 0 < len(name := name.strip()) <= LONGEST_NAME:
        raise InputError(f"A leaf's name needs from 1 to {LONGEST_NAME} characters.")
    folder, stem, count = files.make_folder(folders.leaves()), files.file_stem(name), 1
    while (path := folder / f"{stem}{f' {count}' * (count > 1)}{EXTENSION}").exists():
        count += 1
    FORMAT.save(SavedLeaf(name=name, leaf=leaf), path)


def saved_leaves() -> tuple[dict[str, Item], list[str]]:
    """The saved leaves as items of the parts panel, by id, and the reason for each file that could not be read."""
    items, refusals = {}, []
    for path in sorted(path for path in folders.leaves().glob("*") if path.suffix.lower() == EXTENSION):
        try:
            saved = FORMAT.load(path)
        except InputError as error:
            refusals.append(str(error))
            continue
        piece, name = Foliage(id=1, length=DRAWN_LENGTH, leaf=saved.leaf), saved.name.encode(errors="replace").decode()
        items[f"leaf:{path.stem}".encode(errors="replace").decode()] = Item(
            id="leaf", name=name, tab="Plant", about=f"Your leaf: {name}.", tool="grow", pieces=(piece,)
        )
    return items, refusals
