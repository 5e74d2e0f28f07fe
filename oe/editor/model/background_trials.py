"""The card's trials, run in another process once an edit has settled. The editor only ever looks at how they stand."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from oe.blueprint.blueprint import Blueprint
from oe.checkup.results import Checkup, check_up, with_next_fix
from oe.search.workers import Workers

SETTLING = 0.7  # seconds with no edit, before the trials begin
MOST_KEPT = 40  # bodies whose results are remembered, so that an undo has them at once
PATIENCE = 600.0  # seconds. The first trial on a machine has the controllers to compile.
Given = TypeVar("Given")


class Job(NamedTuple):
    body: Blueprint
    answer: Future[list[Checkup | None]]


class BackgroundTrials:
    """Results are kept by the body that they are of, so they cannot be taken for another's."""

    def __init__(self) -> None:
        self.on = False  # The application switches them on once its window is running.
        self.workers = Workers(1, PATIENCE)
        self._threads = ThreadPoolExecutor(2, "trials")  # One waits for the process, and the other can end it.
        self._results: dict[Blueprint, Checkup] = {}
        self._mishaps: dict[Blueprint, str] = {}
        self._job: Job | None = None
        self._body: Blueprint | None = None
        self._unchanged = 0.0

    def result(self, body: Blueprint) -> Checkup | None:
        return self._results.get(body)

    def mishap(self, body: Blueprint) -> str:
        """Why the work on this body was given up, if it was."""
        return self._mishaps.get(body, "")

    def has_work(self, body: Blueprint) -> bool:
        """Whether its trials, or a search for a fix, are under way or to come."""
        if not self.on or body.is_rooted or body in self._mishaps:
            return False
        return body not in self._results or bool(self._results[body].unsearched)

    def tick(self, seconds: float, body: Blueprint, dragging: bool) -> None:
        """`body` is the creature as it was before any gesture that is under way."""
        self._unchanged = self._unchanged + seconds if body == self._body and not dragging else 0.0
        self._body = body
        if self._job and self._job.answer.done():
            self._collect(self._job)
        elif self._job and self._job.body != body:
            self._call_off()
        if self._job is None and self._unchanged >= SETTLING and self.has_work(body):
            known = self._results.get(body)
            self._job = self._begin(body, with_next_fix, known) if known else self._begin(body, check_up, body)

    def forget(self) -> None:
        self._call_off()
        self._results.clear()
        self._mishaps.clear()

    def close(self) -> None:
        self.workers.close()
        self._threads.shutdown()

    def _begin(self, body: Blueprint, work: Callable[[Given], Checkup], given: Given) -> Job:
        return Job(body, self._threads.submit(self.workers.map, work, [given]))

    def _collect(self, job: Job) -> None:
        """Whatever one body does to its trials, the editor goes on."""
        self._job = None
        if error := job.answer.exception():
            self._mishaps[job.body] = str(error)
        elif (checkup := job.answer.result()[0]) is None:
            self._mishaps[job.body] = "This body brought the physics down."
        else:
            self._results[job.body] = checkup
        if len(self._results) > MOST_KEPT:
            del self._results[next(iter(self._results))]

    def _call_off(self) -> None:
        if self._job:
            self._threads.submit(self.workers.close)
            self._job, self.workers = None, Workers(1, PATIENCE)
