"""The `.creature` file."""

from os import PathLike
from pathlib import Path

from oe.blueprint.blueprint import MAX_PARTS, Blueprint
from oe.blueprint.formats import card_file
from oe.blueprint.gaits import AUTOMATIC
from oe.blueprint.layout import lay_out
from oe.core import files, images, strict
from oe.core.documents import Document, Format
from oe.core.errors import InputError

EXTENSION = ".creature"


def _build(body: Document) -> Blueprint:
    if isinstance(body.get("parts"), list) and len(body["parts"]) > MAX_PARTS:
        raise InputError(f"at parts: there are {len(body['parts'])} parts; the limit is {MAX_PARTS}.")
    blueprint = strict.convert(body, Blueprint)
    for caste in (*blueprint.other_castes, blueprint):
        lay_out(caste)  # Refuses too many bones.
    return blueprint


def _omit_unused_keys(body: Document) -> None:
    """An older OE refuses these keys, so each is written only where it is not as that OE would assume."""
    for caste in (body, *body["other_castes"]):
        if caste["movement"]["gait"] == AUTOMATIC:
            del caste["movement"]["gait"]
        if not caste["movement"]["footfalls"]:
            del caste["movement"]["footfalls"]
        for skill in caste["movement"]["skills"]:
            if not skill["solid"]:
                del skill["solid"]
        for part in caste["parts"]:
            if part.get("tendon") == 1:
                del part["tendon"]


FORMAT = Format("creature", _build, upgrades=(), shorten=_omit_unused_keys)
to_text, from_text = FORMAT.to_text, FORMAT.from_text


def load(path: str | PathLike[str]) -> Blueprint:
    """Read a creature or a card. Anything wrong raises an InputError that names the file, the place and the cause."""
    content = files.read_bytes(Path(path), card_file.MOST_BYTES)
    if not content.startswith(images.SIGNATURE):
        if Path(path).suffix.lower() == ".png":
            raise InputError(f"{path}: this is not a PNG picture, whatever its name.")
        return FORMAT.load(path)
    try:
        card = card_file.unpacked(content)
        blueprint = from_text(card.text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    card_file.keep_meshes(card.meshes)
    return blueprint


def save(blueprint: Blueprint, path: str | PathLike[str]) -> None:
    """Write a creature atomically. A file from a newer format is never overwritten."""
    FORMAT.save(blueprint, path)
