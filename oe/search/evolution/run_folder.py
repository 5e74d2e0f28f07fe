"""A run as it is kept on disk: `run.json`, `best.creature`, and a file for each creature in its family tree."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.blueprint.parameters import Record
from oe.core import files, strict
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.search.evolution.evaluation import REFINEMENTS, Niche
from oe.search.evolution.goals import EvolutionConfig

ANCESTOR = 0  # The ancestor's number.
ELITE = 4  # This many of the fittest are kept, whatever their niches.
Count = Annotated[int, Meta(ge=0, le=10**12)]
Fitness = Annotated[float, Meta(ge=0, le=1e30)]


class Member(Record, frozen=True, kw_only=True):
    number: Count
    parents: Annotated[tuple[Count, ...], Meta(max_length=2)] = ()
    generation: Count = 0
    first_score: Fitness = field(name="heat")  # on the first course
    fitness: Fitness
    niche: Niche
    changes: str = ""


class Checkpoint(Record, frozen=True, kw_only=True):
    """The state of a run, as `run.json` stores it. It has no members until the ancestor has been scored."""

    config: EvolutionConfig = field(name="brief")
    courses: tuple[Count, ...] = ()
    curve: tuple[tuple[Fitness, Fitness], ...] = ()  # For each generation: the best so far, and its own median.
    failures: Count = 0  # Trials that crashed or hung.
    members: tuple[Member, ...] = ()  # The living, and all that they descend from.
    ancestor: Blueprint

    def __post_init__(self) -> None:
        numbers = [member.number for member in self.members]
        if numbers != sorted(set(numbers)) or numbers[:1] not in ([], [ANCESTOR]):
            raise ValueError("The members' numbers must rise from 0")
        known = set(numbers)
        if any(parent >= m.number or parent not in known for m in self.members for parent in m.parents):
            raise ValueError("Each member's parents must be earlier members")
        if len(self.courses) != len(REFINEMENTS) * bool(numbers) or (self.curve and not numbers):
            raise ValueError(f"A run that has begun needs members and {len(REFINEMENTS)} courses")

    @property
    def generations(self) -> int:
        return len(self.curve)

    @property
    def ranked(self) -> list[Member]:
        return sorted(self.members, key=lambda member: (-member.fitness, member.number))

    @property
    def champion(self) -> Member:
        return self.ranked[0]

    @property
    def archive(self) -> list[Member]:
        """The fittest of each niche, fittest first."""
        niches: dict[Niche, Member] = {}
        for member in self.ranked:
            niches.setdefault(member.niche, member)
        return list(niches.values())

    def member(self, number: int) -> Member | None:
        return next((member for member in self.members if member.number == number), None)

    def lineage(self, number: int) -> list[Member]:
        """The line of descent from the ancestor to a member, through each first parent."""
        by_number = {member.number: member for member in self.members}
        line = [by_number[number]]
        while line[-1].parents:
            line.append(by_number[line[-1].parents[0]])
        return line[::-1]

    def pruned(self) -> "Checkpoint":
        kept = {ANCESTOR, *(member.number for member in (*self.ranked[:ELITE], *self.archive))}
        for member in reversed(self.members):
            kept.update(member.parents if member.number in kept else ())
        return self.changed(members=tuple(member for member in self.members if member.number in kept))


FORMAT = Format("run", lambda body: strict.convert(body, Checkpoint))


class RunFolder:
    """A run's files. Creatures are written before the checkpoint that names them, so a kill leaves a whole run."""

    def __init__(self, path: Path) -> None:
        self.path, self.best, self._index = path, path / "best.creature", path / "run.json"
        self.creature = lru_cache(maxsize=48)(self._load)

    def begin(self, checkpoint: Checkpoint) -> None:
        try:
            drafts = set(self.path.glob(files.DRAFTS))
            taken = self.path.exists() and (not self.path.is_dir() or bool(set(self.path.iterdir()) - drafts))
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}.") from None
        if taken:
            what = "Resume the run that is there, or choose" if self._index.is_file() else "Choose"
            raise InputError(f"{self.path} already exists, and is never overwritten. {what} another folder.")
        files.make_folder(self.path)
        FORMAT.save(checkpoint, self._index)
        creature_file.save(checkpoint.ancestor, self.best)

    def read(self) -> Checkpoint:
        return FORMAT.load(self._index)

    def write(self, checkpoint: Checkpoint, born: dict[int, Blueprint]) -> None:
        folder, names = files.make_folder(self.path / "creatures"), {str(m.number) for m in checkpoint.members}
        for number in born:
            if str(number) in names:
                creature_file.save(born[number], self._file(number))
        FORMAT.save(checkpoint, self._index)
        if checkpoint.champion.number in born:
            self.save_champion(checkpoint)
        for path in folder.glob(f"*{creature_file.EXTENSION}"):
            if path.stem.isdecimal() and path.stem not in names:
                with suppress(OSError):
                    path.unlink()

    def save_champion(self, checkpoint: Checkpoint) -> None:
        creature_file.save(self.creature(checkpoint.champion.number), self.best)

    def _file(self, number: int) -> Path:
        return self.path / "creatures" / f"{number}{creature_file.EXTENSION}"

    def _load(self, number: int) -> Blueprint:
        return creature_file.load(self._file(number))
