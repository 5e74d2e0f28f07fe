"""The player's best try at each challenge, as a `.record` file, and the records that come on cards."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from game.challenges.attempt import Attempt
from game.challenges.ghost import Ghost
from game.challenges.loading import ChallengeFile
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import card_file, creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import Record
from oe.body.components import LINKS
from oe.core import files, folders, strict
from oe.core.documents import Document, Format
from oe.core.errors import InputError
from oe.sim import rigged

EXTENSION = ".record"


class BestTry(Record, frozen=True, kw_only=True):
    challenge: Annotated[str, Meta(min_length=1, max_length=400)]  # Its id.
    score: Annotated[float, Meta(gt=0, le=1e9)]
    by_autopilot: bool
    creature: Blueprint
    ghost: Ghost

    @staticmethod
    def of(file: ChallengeFile, attempt: Attempt, by_autopilot: bool) -> "BestTry | None":
        """None if the try scored nothing."""
        if not (attempt.judge.score and attempt.recorder):
            return None
        body, ghost = attempt.blueprint.changed(other_castes=()), attempt.recorder.ghost()
        return BestTry(
            challenge=file.id, score=attempt.judge.score, by_autopilot=by_autopilot, creature=body, ghost=ghost
        )

    def check_ghost(self) -> None:
        """This is slow, so it waits until the ghost is to be raced."""
        if len(rigged(self.creature)[LINKS]) != self.ghost.links:
            raise InputError(f"The ghost of {self.creature.name} does not fit its body, so it cannot be raced.")


def _build(body: Document) -> BestTry:
    lay_out((record := strict.convert(body, BestTry)).creature)  # Refuses too many bones.
    return record


FORMAT = Format("record", _build)


def record_on_card(path: Path) -> BestTry:
    creature_file.load(path)  # Refuses what is no card, and keeps the meshes that it carries.
    try:
        if not (text := card_file.unpacked(files.read_bytes(path, card_file.MOST_BYTES)).record):
            raise InputError("this card carries no record. Ask for one that was shared from a challenge.")
        return FORMAT.from_text(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def path_of(challenge_id: str) -> Path:
    """An id that is not safe as a file's name gets a hash of itself too, so that no two share a file."""
    stem = files.file_stem(challenge_id)
    stem += f" {hashlib.sha256(challenge_id.encode(errors='replace')).hexdigest()[:8]}" * (stem != challenge_id)
    return folders.records() / (stem + EXTENSION)


class RecordBook:
    def __init__(self, notify: Callable[[str], None]) -> None:
        """A record that cannot be read or written is told to `notify`, and the game goes on."""
        self._notify, self._best, self._unread = notify, dict[str, BestTry | None](), set[str]()

    def best(self, challenge_id: str) -> BestTry | None:
        if challenge_id not in self._best:
            path, self._best[challenge_id] = path_of(challenge_id), None
            try:
                self._best[challenge_id] = FORMAT.load(path) if path.exists() else None
            except InputError as error:
                self._unread.add(challenge_id)
                self._notify(str(error))
        return self._best[challenge_id]

    def offer(self, file: ChallengeFile, record: BestTry) -> bool:
        """Keep a try if it is the best so far. Returns whether it was."""
        if (best := self.best(file.id)) and not file.challenge.beats(record.score, best.score):
            return False
        self._best[file.id], path = record, path_of(file.id)
        try:
            files.make_folder(path.parent)
            FORMAT.check_writable(path)
            if file.id in self._unread:
                with suppress(OSError):
                    path.replace(path.with_suffix(".damaged"))
                self._unread.remove(file.id)
            FORMAT.save(record, path)
        except InputError as error:
            self._notify(f"The record will be forgotten. {error}")
        return True
