"""The `.creature` file: readable, versioned JSON."""

import json
import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from oe import files
from oe.blueprint import strict
from oe.blueprint.blueprint import MAX_PARTS, Blueprint
from oe.blueprint.layout import lay_out
from oe.errors import InputError

EXTENSION = ".creature"
FORMAT = "oe-creature"
Document = dict[str, Any]
# Step k turns a version k + 1 document into a version k + 2 one. A change of format adds a step here.
UPGRADES: tuple[Callable[[Document], Document], ...] = ()
VERSION = len(UPGRADES) + 1
_NUMBER_PAIR = re.compile(r"\[\n\s+([-+.\de]+),\n\s+([-+.\de]+)\n\s+\]")


def load(path: str | PathLike[str]) -> Blueprint:
    """Read a creature. Anything wrong raises an InputError that names the file, the place and the cause."""
    text = files.read_text(Path(path))
    try:
        return from_text(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def save(blueprint: Blueprint, path: str | PathLike[str]) -> None:
    """Write a creature atomically. A file from a newer format is never overwritten."""
    path = Path(path)
    try:
        version = _version(_parse(files.read_text(path)))
    except InputError:
        version = 0
    if version > VERSION:
        raise InputError(f"{path}: this file is from a newer OE (format {version}), so it is left untouched.")
    files.write_atomically(path, to_text(blueprint).encode())


def to_text(blueprint: Blueprint) -> str:
    document = {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(blueprint)}
    return _NUMBER_PAIR.sub(r"[\1, \2]", json.dumps(document, indent=2, ensure_ascii=False)) + "\n"


def from_text(text: str) -> Blueprint:
    document = _parse(text)
    version = _version(document)
    if version > VERSION:
        raise InputError(f"this is format version {version}, and this OE reads up to {VERSION}. Update OE to open it.")
    for upgrade in UPGRADES[version - 1 :]:
        document = upgrade(document)
    body = {key: value for key, value in document.items() if key not in ("format", "version")}
    if isinstance(body.get("parts"), list) and len(body["parts"]) > MAX_PARTS:
        raise InputError(f"at parts: there are {len(body['parts'])} parts; the limit is {MAX_PARTS}.")
    blueprint = strict.convert(body, Blueprint)
    lay_out(blueprint)  # Refuses too many bones.
    return blueprint


def _parse(text: str) -> Document:
    if not text.strip():
        raise InputError("the file is empty.")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the file ends too soon" if cut_short else f"this is not valid JSON ({error.msg.lower()})"
        raise InputError(f"line {error.lineno}, column {error.colno}: {cause}.") from None
    except RecursionError:
        raise InputError("the brackets are nested too deeply.") from None
    except ValueError:
        raise InputError("a number has too many digits.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'this is not a creature: it lacks "format": "{FORMAT}".')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    found: Document = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {strict.quoted(key)} appears twice in one object.")
        found[key] = value
    return found


def _version(document: Document) -> int:
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"at version: expected a whole number from 1, got {strict.quoted(version)}.")
    return version
