"""A process that runs one function call at a time for the editor.

It is a plain subprocess. `multiprocessing` would run the host's main script again, which opens a second window unless
the script has a `__main__` guard, and would leave its resource tracker running after the editor has closed.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import IO, Any, TypeVar

from threadpoolctl import threadpool_limits

from oe.core.priority import lower_priority

Result = TypeVar("Result")
BACKGROUND = "background"


class TrialProcess:
    def __init__(self, in_background: bool = True) -> None:
        """One that is `in_background` runs at low priority."""
        command = [sys.executable, "-P", "-m", __name__, BACKGROUND if in_background else "foreground"]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.pid = self._process.pid
        self._waiter: Thread | None = None

    def submit(self, function: Callable[[Any], Result], argument: object) -> Future[Result]:
        """The future raises ChildProcessError if the process dies or is closed first."""
        future: Future[Result] = Future()
        # A daemon, so that a host that exits with the editor open does not wait for the trial.
        waiter = Thread(target=self._call, args=(function, argument, future), name="trials", daemon=True)
        waiter.start()
        self._waiter = waiter  # Only now, since another thread may call `close`, which can join only a started one.
        return future

    def close(self) -> None:
        self._process.kill()
        if self._waiter:
            self._waiter.join()
        with suppress(OSError), self._process:  # Closes its pipes, and waits for it.
            pass

    def _call(self, function: Callable[[Any], Result], argument: object, future: Future[Result]) -> None:
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, (function, argument))
            result, error = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError, ValueError):  # A closed pipe raises the last.
            future.set_exception(ChildProcessError())
            return
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(RuntimeError(error))


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    """Calls run on other threads, so that this one sees at once when the parent has gone and its pipe has closed."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Anything that is printed must stay out of the answers.
    # On Windows, a library that loads or a child that starts would hang on a standard input that is being read.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if BACKGROUND in sys.argv:
        lower_priority()

    def answer(function: Callable[[Any], object], argument: object) -> None:
        try:
            with threadpool_limits(1):
                _send(answers, (function(argument), None))
        except Exception as error:
            _send(answers, (None, str(error)))

    with suppress(EOFError):
        while True:
            Thread(target=answer, args=pickle.load(requests), daemon=True).start()
    os._exit(0)


if __name__ == "__main__":
    _serve()
