"""Undo and redo, as a list of snapshots."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    """A gesture shows drafts as it goes, and then either commits the last as one step or cancels."""

    def __init__(self, snapshot: T) -> None:
        self._steps, self._now = [snapshot], 0
        self._draft: T | None = None
        self._run: Hashable = None

    @property
    def present(self) -> T:
        return self._steps[self._now]

    @property
    def shown(self) -> T:
        return self.present if self._draft is None else self._draft

    @property
    def drafting(self) -> bool:
        return self._draft is not None

    @property
    def can_undo(self) -> bool:
        return self._now > 0

    @property
    def can_redo(self) -> bool:
        return self._now < len(self._steps) - 1

    def draft(self, snapshot: T) -> None:
        self._draft = snapshot

    def cancel(self) -> None:
        self._draft = None

    def commit(self, run: Hashable = None) -> None:
        """Make the draft an undo step. Commits in a row with the same `run`, such as wheel notches, merge."""
        draft, self._draft = self._draft, None
        if draft is None or draft == self.present:
            return
        self._now += run is None or run != self._run
        self._steps[self._now :], self._run = [draft], run

    def replace_present(self, snapshot: T) -> None:
        """Replace the present snapshot without adding an undo step."""
        self._steps[self._now], self._draft, self._run = snapshot, None, None

    def end_run(self) -> None:
        self._run = None

    def undo(self) -> None:
        self._go(-self.can_undo)

    def redo(self) -> None:
        self._go(self.can_redo)

    def _go(self, steps: int) -> None:
        self._now += steps
        self._draft = self._run = None


class Setting(Generic[T]):
    """A value with its own undo history, for controls that edit something other than the creature."""

    def __init__(self, value: T) -> None:
        self.history = History(value)

    @property
    def value(self) -> T:
        return self.history.shown

    def draft(self, edit: Callable[[T], T]) -> None:
        self.history.draft(edit(self.history.present))

    def apply(self, edit: Callable[[T], T]) -> None:
        self.draft(edit)
        self.history.commit()
