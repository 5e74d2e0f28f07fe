"""A process for the editor's slow work: meshes, the report card, thumbnails and the text of autosaves.

A thread would not do, since it would hold the GIL for much of each frame.
"""

import pickle
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from weakref import WeakSet

from oe.editor.model.trial_process import TrialProcess

Result = TypeVar("Result")
MOST_FAILURES = 3


class Worker:
    """It does one job at a time, in order. While it is off, the editor does that work itself, within the frame."""

    def __init__(self) -> None:
        self.on = False  # The host switches it on once its window is running.
        self.process: TrialProcess | None = None
        self._queue: ThreadPoolExecutor | None = None
        self._unclaimed: WeakSet[Future[Any]] = WeakSet()  # The present process's jobs whose results are not yet taken.
        self._failures = 0  # in a row

    @property
    def is_idle(self) -> bool:
        return all(job.done() for job in self._unclaimed)

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        self.process = self.process or TrialProcess(in_background=False)
        self._queue = self._queue or ThreadPoolExecutor(1, "worker")
        self._unclaimed.add(future := self._queue.submit(_run_in, self.process, job))
        return future

    def result(self, done: Future[Result]) -> Result | None:
        """A finished job's result. It is None if the job failed or the worker was closed, and the caller asks again.

        After a few failures the worker goes off. A true fault is then raised where the player will hear of it, and
        a kind of part that only a host's own script declares, which no other process can load, still works.
        """
        if done not in self._unclaimed:
            return None
        self._unclaimed.remove(done)
        self._failures = self._failures + 1 if done.exception() else 0
        if self._failures:
            self.on = self._failures < MOST_FAILURES
            self.close()
            return None
        return done.result()

    def close(self) -> None:
        """End the process and its jobs, which frees its memory. The next job starts another."""
        if self.process and self._queue:
            self._queue.shutdown(wait=False, cancel_futures=True)
            self.process.close()
            self._queue.shutdown()
        self.process = self._queue = None
        self._unclaimed.clear()


def _run_in(process: TrialProcess, job: Callable[[], Result]) -> Result:
    """The result comes back in a file. A pipe would give it in hundreds of pieces, each after a wait for the GIL."""
    with TemporaryDirectory(prefix="oe-") as folder:
        path = Path(folder) / "result"
        process.submit(partial(_save_result, job), path).result()
        with path.open("rb") as file:
            result: Result = pickle.load(file)
            return result


def _save_result(job: Callable[[], object], path: Path) -> None:
    with path.open("wb") as file:
        pickle.dump(job(), file, pickle.HIGHEST_PROTOCOL)
