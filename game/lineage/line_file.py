"""A line as it is stored: a folder with `line.lineage`, and a `.world` for each moment that it can go back to.

A world is always written before the line that names it, and deleted after, so a kill leaves a line that opens.
"""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from game.ecosystem import world_file
from game.ecosystem.sandbox import Sandbox
from game.lineage.milestones import Milestone
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import Record
from oe.core import files, folders, strict
from oe.core.documents import Document, Format
from oe.core.errors import InputError

FILE_NAME = "line.lineage"
Count = Annotated[int, Meta(ge=0, le=2**53)]


class Moment(Record, frozen=True, kw_only=True):
    world: Count  # The number in its file's name.
    animal: Count  # The id of the player's.
    has_mated: bool = False
    milestones: tuple[Milestone, ...] = ()  # All that the line had reached.


class Generation(Record, frozen=True, kw_only=True):
    body: Blueprint
    spent: Count = 0  # mutation points
    birth: Moment


class Line(Record, frozen=True, kw_only=True):
    species: Count  # Its index in the worlds.
    generations: Annotated[tuple[Generation, ...], Meta(min_length=1)]
    now: Moment
    draft: Blueprint | None = None  # The next generation, as the player left it in the editor.

    @property
    def body(self) -> Blueprint:
        return self.generations[-1].body

    def milestones_of(self, index: int) -> list[Milestone]:
        """Those that one generation reached."""
        moments = [*(generation.birth for generation in self.generations), self.now]
        return [milestone for milestone in moments[index + 1].milestones if milestone not in moments[index].milestones]

    def back_to(self, index: int) -> "Line":
        """As it was at the birth of one of its generations."""
        return self.changed(generations=self.generations[: index + 1], now=self.generations[index].birth, draft=None)


def _build(document: Document) -> Line:
    line = strict.convert(document, Line)
    for generation in line.generations:
        lay_out(generation.body)  # Refuses too many bones.
        if generation.body.is_rooted:
            raise InputError(f"{generation.body.name} is a plant, and only an animal can have a lineage.")
    return line


FORMAT = Format("lineage", _build)


def line_folders() -> list[Path]:
    """The one that was played last is first."""
    found = sorted(folders.lineages().glob(f"*/{FILE_NAME}"), key=lambda path: -path.stat().st_mtime)
    return [path.parent for path in found]


def new_folder(name: str) -> Path:
    paths = (folders.lineages() / f"{files.file_stem(name)} {k}" for k in itertools.count(1))
    return next(path for path in paths if not path.exists())


def load(folder: Path) -> Line:
    return FORMAT.load(folder / FILE_NAME)


def world_path(folder: Path, moment: Moment) -> Path:
    return folder / f"{moment.world}{world_file.EXTENSION}"


def save(folder: Path, line: Line, sandbox: Sandbox | None = None) -> None:
    """With a `sandbox`, that is saved as the world of `line.now`."""
    FORMAT.check_writable(files.make_folder(folder) / FILE_NAME)
    if sandbox:
        world_file.save(sandbox, world_path(folder, line.now))
    FORMAT.save(line, folder / FILE_NAME)
    needed = {world_path(folder, moment) for moment in (line.now, *(each.birth for each in line.generations))}
    with suppress(OSError):
        for path in set(folder.glob(f"*{world_file.EXTENSION}")) - needed:
            if path.stem.isdecimal():
                path.unlink()
