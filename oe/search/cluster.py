"""Running trials on a Dask cluster. Each Dask thread runs them in a subprocess, in case one crashes or hangs."""

import multiprocessing
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar

from oe.core.errors import InputError
from oe.core.version import source_digest
from oe.search.workers import CancelledError, Workers

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
CONNECT_TIMEOUT, WORKER_TIMEOUT = 10.0, 120.0  # seconds for the scheduler to answer, and for it to have any worker
POLL = 1.0  # seconds between looks at whether it has been closed
_own = threading.local()


class Cluster:
    def __init__(self, address: str, timeout: float) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("A cluster needs Dask. Install it with: pip install 'organism-editor[cluster]'") from None
        self._dask: Any = distributed
        self._address, self._timeout, self._closed = address, timeout, False
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"No Dask scheduler answers at '{address}'. An address is like tcp://host:8786.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def close(self) -> None:
        """Give up, from any thread. A `map` that is under way soon raises CancelledError."""
        self._closed = True

    def map(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome | None]:
        """Run `work` on each job, and return the results in order. A job that crashed or hung gives None."""
        try:
            self._wait_for_a_worker()
            self._check_versions()
            futures = [
                self._client.submit(_run_in_subprocess, _Task(work, job, self._timeout), pure=False) for job in jobs
            ]
            results = [self._result(future) for future in futures]
            self._check_versions()  # A worker may have joined meanwhile.
            return results
        except ImportError as error:
            raise InputError(f"Every worker at {self._address} needs OE installed: {error}.") from None
        except (OSError, self._dask.client.FutureCancelledError):
            raise InputError(f"The cluster at {self._address} has gone, or has no workers.") from None

    def _check_versions(self) -> None:
        """Refuse a worker whose OE differs from this one, since it would score differently."""

        def identify(dask_worker: Any) -> tuple[str, str]:  # Nested, so that Dask sends its code to an older OE.
            try:
                from oe.core.version import source_digest as own_digest
            except ImportError:
                return str(dask_worker.name), ""
            return str(dask_worker.name), own_digest()

        for address, (name, digest) in self._client.run(identify, on_error="ignore").items():
            if digest != source_digest():
                worker = address if name == address else f"'{name}' at {address}"
                has = f"build {digest} of OE" if digest else "an older OE, or none"
                raise InputError(
                    f"The worker {worker} has {has}, and this is build {source_digest()}. "
                    "Install this version there, and restart the worker."
                )

    def _result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(POLL)
            except self._dask.KilledWorker:
                return None
            except TimeoutError:
                self._wait_for_a_worker()

    def _wait_for_a_worker(self) -> None:
        for _ in range(round(WORKER_TIMEOUT / POLL)):
            if self._closed:
                raise CancelledError
            with suppress(TimeoutError):
                self._client.wait_for_workers(1, POLL)
                return
        raise TimeoutError


class _Task:
    """A job and its function, in a class because Dask takes tuples apart and would lose their types."""

    def __init__(self, work: Callable[[Any], Any], job: Any, timeout: float) -> None:
        self.work, self.job, self.timeout = work, job, timeout


def _run_in_subprocess(task: _Task) -> Any:
    if not hasattr(_own, "workers"):
        from oe.sim.precompile import warm_up

        warm_up(lambda *_: None, winged=True)  # Compiling must not look like a hang.
        multiprocessing.current_process().daemon = False  # A daemon may not start processes.
        _own.workers = Workers(1)
    _own.workers.timeout = task.timeout
    return _own.workers.map(task.work, [task.job])[0]
