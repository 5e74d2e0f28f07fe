"""The report card's trials, run in another process once the player has stopped editing. The editor never waits."""

from concurrent.futures import Future
from typing import NamedTuple

from oe.blueprint.blueprint import Blueprint
from oe.checkup.results import Checkup, check_up, with_next_fix
from oe.editor.model.trial_process import TrialProcess

SETTLING = 0.7  # seconds with no edit, before the trials begin
MOST_KEPT = 40  # bodies whose results are remembered, so that an undo has them at once
TIMEOUT = 600.0  # seconds. The first trial on a machine has the controllers to compile.
ATTEMPTS = 3  # A body that crashes or hangs the process this many times is given up.


class _Job(NamedTuple):
    body: Blueprint
    result: Future[Checkup]


class BackgroundTrials:
    """Results are keyed by their body, so a stale one is never shown for another."""

    def __init__(self) -> None:
        self.on = False  # The host switches them on once its window is running.
        self.process: TrialProcess | None = None
        self.crashes = 0  # of the process, on the present body
        self._results: dict[Blueprint, Checkup] = {}
        self._failures: dict[Blueprint, str] = {}
        self._job: _Job | None = None
        self._body: Blueprint | None = None
        self._unchanged_for = self._running_for = 0.0

    def result(self, body: Blueprint) -> Checkup | None:
        return self._results.get(body)

    def failure(self, body: Blueprint) -> str:
        """Why this body's trials were given up, if they were."""
        return self._failures.get(body, "")

    def has_work(self, body: Blueprint) -> bool:
        """Whether the body's trials, or a search for a fix, are under way or still to come."""
        if not self.on or body.is_rooted or body in self._failures:
            return False
        return body not in self._results or bool(self._results[body].unsearched)

    def tick(self, seconds: float, body: Blueprint, dragging: bool) -> None:
        """`body` is the creature as it was before any gesture that is under way."""
        self._unchanged_for = self._unchanged_for + seconds if body == self._body and not dragging else 0.0
        self._running_for += seconds
        if self._job and (self._job.result.done() or self._running_for > TIMEOUT):
            self._collect(self._job)
        elif self._job and self._job.body != body:
            self.close()
        if body != self._body:
            self._body, self.crashes = body, 0
        if self._job is None and self._unchanged_for >= SETTLING and self.has_work(body):
            self.process, known = self.process or TrialProcess(), self._results.get(body)
            result = self.process.submit(with_next_fix, known) if known else self.process.submit(check_up, body)
            self._job, self._running_for = _Job(body, result), 0.0

    def forget(self) -> None:
        self.close()
        self._results.clear()
        self._failures.clear()

    def close(self) -> None:
        """End the process and its job. A later `tick` starts another."""
        if self.process:
            self.process.close()
        self.process = self._job = None

    def _collect(self, job: _Job) -> None:
        self._job = None
        try:
            self._results[job.body] = job.result.result(timeout=0)
        except (ChildProcessError, TimeoutError):
            self.close()
            self.crashes += 1
            if self.crashes >= ATTEMPTS:
                self._failures[job.body] = "This body brought the physics down."
        except RuntimeError as error:
            self._failures[job.body] = str(error)
        if len(self._results) > MOST_KEPT:
            del self._results[next(iter(self._results))]
