"""Keeps the report card up with the edits, in the worker when that is on."""

from concurrent.futures import Future
from functools import lru_cache, partial

from oe.analysis.card import Card, report_card
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.editor.model.worker import Worker

CARD_SECONDS = 0.5  # While edits keep coming, the card is worked out this often.


class BackgroundCard:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._last: tuple[Blueprint, Card] | None = None
        self._job: tuple[Blueprint, Future[Card]] | None = None
        self._stale_for = 0.0

    def is_of(self, blueprint: Blueprint) -> bool:
        """Whether the latest card is this creature's."""
        return self._last is not None and self._last[0] == _subject(blueprint)

    def exact(self, blueprint: Blueprint) -> Card:
        """This creature's card, which is worked out now if need be."""
        if self._last is None or not self.is_of(blueprint):
            self._last, self._job, self._stale_for = (_subject(blueprint), report_card(_subject(blueprint))), None, 0.0
        return self._last[1]

    def latest(self, blueprint: Blueprint, editing: bool) -> Card:
        """The card to draw, which may be a moment behind. With the worker off, it is so only while `editing`."""
        if self._last and (self._worker.on or (editing and self._stale_for < CARD_SECONDS)):
            return self._last[1]
        return self.exact(blueprint)

    def tick(self, seconds: float, blueprint: Blueprint, editing: bool) -> None:
        """While `editing`, the meshes come first."""
        if self._job and self._job[1].done():
            (subject, done), self._job = self._job, None
            if card := self._worker.result(done):
                self._last = subject, card
        if self._last is None or self._job or self.is_of(blueprint):
            self._stale_for = 0.0
            return
        self._stale_for += seconds
        if self._worker.on and (not editing or self._stale_for >= CARD_SECONDS):
            self._job = _subject(blueprint), self._worker.submit(partial(report_card, _subject(blueprint)))

    def forget(self) -> None:
        """Start afresh, as for another creature."""
        self._last = self._job = None


@lru_cache(maxsize=2)
def _subject(blueprint: Blueprint) -> Blueprint:
    """The blueprint without what its card does not depend on."""
    return shape_only(blueprint).changed(caste=blueprint.caste, other_castes=blueprint.other_castes)
