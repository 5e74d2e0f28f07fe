"""A pool of worker processes. A process that dies or hangs is replaced, and its jobs are run again."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Self, TypeVar

from oe.core.panda_config import configure
from oe.core.priority import lower_priority

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
TIMEOUT = 120.0  # seconds in which some job must finish
RETRIES = 2  # A job that takes down this many pools by itself is given up.
MOST_ON_WINDOWS = 61  # Python's pool refuses more processes there.


class CancelledError(Exception):
    """The pool was closed while it had work to do."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, count: int | None = None, timeout: float = TIMEOUT) -> None:
        """With a `count` of 0, jobs run in this process."""
        self.count, self.timeout = cores() if count is None else count, timeout
        if sys.platform == "win32":
            self.count = min(self.count, MOST_ON_WINDOWS)
        self.replaced = 0  # How many times the pool has been replaced.
        self.on_result: Callable[..., object] = lambda index, outcome: None  # Called as a process finishes a job.
        self._pool: ProcessPoolExecutor | None = None
        self._closed, self._lock = False, threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome | None]:
        """Run `work` on each job, and return the results in order. A job that always crashes or hangs gives None."""
        if not self.count:
            return [work(job) for job in jobs]
        done = self._attempt(work, dict(enumerate(jobs)))
        if len(done) < len(jobs):
            done |= self._attempt(work, {k: job for k, job in enumerate(jobs) if k not in done})
        for k, job in enumerate(jobs):  # Retry each alone, to find the job that is to blame.
            for _ in range(RETRIES):
                done |= {} if k in done else self._attempt(work, {k: job})
        return [done.get(k) for k in range(len(jobs))]

    def close(self) -> None:
        """Stop the workers, from any thread. A `map` that is under way raises CancelledError."""
        self._closed = True
        self._stop()

    def _attempt(self, work: Callable[[Job], Outcome], jobs: dict[int, Job]) -> dict[int, Outcome]:
        done: dict[int, Outcome] = {}
        waiting: dict[Future[Outcome], int] = {}
        try:
            with self._lock:
                if self._closed:
                    raise CancelledError
                # A forked copy of a process that has drawn would inherit locks that its other threads hold.
                context = multiprocessing.get_context("spawn")
                self._pool = self._pool or ProcessPoolExecutor(self.count, context, _start_worker)
                with _ctrl_c_held():
                    waiting = {self._pool.submit(work, job): k for k, job in jobs.items()}
            while waiting and (ready := wait(waiting, self.timeout, FIRST_COMPLETED).done):
                for future in ready:
                    k = waiting.pop(future)
                    if not isinstance(future.exception(), BrokenProcessPool):
                        done[k] = future.result()
                        self.on_result(k, done[k])
        except BrokenProcessPool:
            pass
        if self._closed:
            raise CancelledError
        if len(done) < len(jobs):
            self.replaced += 1
            self._stop()
        return done

    def _stop(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            for process in list((pool._processes or {}).values()):
                process.kill()
            pool.shutdown()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process that is started within this inherits the hold, so Ctrl+C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """Set up a worker to run at low priority, leave Ctrl+C to its parent, and exit when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    configure()
    lower_priority()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
