"""Readable, versioned JSON files, whatever they hold."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from oe.core import files, strict
from oe.core.errors import InputError

T = TypeVar("T")
Document = dict[str, Any]
_NUMBERS = re.compile(r"\[\n\s+((?:[-+.\de]+,\n\s+){1,4}[-+.\de]+)\n\s+\]")  # A short list goes on one line.


@dataclass(frozen=True)
class Format(Generic[T]):
    noun: str
    build: Callable[[Document], T]
    # Step k turns a version k + 1 document into a version k + 2 one. A change of format adds a step.
    upgrades: tuple[Callable[[Document], Document], ...] = ()
    shorten: Callable[[Document], None] | None = None  # Takes out of a document the keys that need not be written.

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def load(self, path: str | PathLike[str]) -> T:
        """Anything wrong raises an InputError that names the file, the place and the cause."""
        text = files.read_text(Path(path))
        try:
            return self.from_text(text)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def save(self, content: T, path: str | PathLike[str]) -> None:
        """Write atomically."""
        self._refuse_newer(path)
        files.write_atomically(Path(path), self.to_text(content).encode())

    def check_writable(self, path: Path) -> None:
        self._refuse_newer(path)
        files.check_writable(path)

    def _refuse_newer(self, path: str | PathLike[str]) -> None:
        """A file from a newer format is never overwritten."""
        try:
            newer = self.is_newer(files.read_text(Path(path)))
        except InputError:
            newer = False
        if newer:
            raise InputError(f"{path}: this file is from a newer OE, so it is left untouched.")

    def version_of(self, text: str) -> int:
        return _version(self._checked(text))

    def is_newer(self, text: str) -> bool:
        return self.version_of(text) > self.version

    def to_text(self, content: T) -> str:
        document = {"format": f"oe-{self.noun}", "version": self.version, **msgspec.to_builtins(content)}
        if self.shorten:
            self.shorten(document)
        text = json.dumps(document, indent=2, ensure_ascii=False)
        return _NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"

    def from_text(self, text: str) -> T:
        document = self._checked(text)
        if (version := _version(document)) > self.version:
            raise InputError(
                f"this is format version {version}, and this OE reads up to {self.version}. Update OE to open it."
            )
        for upgrade in self.upgrades[version - 1 :]:
            document = upgrade(document)
        return self.build({key: value for key, value in document.items() if key not in ("format", "version")})

    def _checked(self, text: str) -> Document:
        document = _parse(text)
        if not isinstance(document, dict) or document.get("format") != f"oe-{self.noun}":
            raise InputError(f'this is not a {self.noun}: it lacks "format": "oe-{self.noun}".')
        return document


def _parse(text: str) -> Any:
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
