"""Physics pools in other processes, so that physics runs on every core and beside the window."""

import multiprocessing
import signal
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from oe.core.panda_config import configure
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.tasks.physics_pool import PhysicsPool, PoolCommand, PoolReport, PoolRequest

TIMEOUT = 120.0  # seconds, in which a first run may have to compile


class ParallelPhysicsPool:
    """`begin` a request, and `finish` it later. Creatures do not touch, so any process gives the same result."""

    def __init__(self, land: Landscape, processes: int) -> None:
        """With no `processes`, all creatures run in this process."""
        self._pool_of: dict[int, int] = {}
        self._pools = [(_ProcessPool if processes else _LocalPool)(land) for _ in range(max(processes, 1))]

    def begin(self, commands: Sequence[PoolCommand], seconds: float, conditions: Conditions) -> None:
        pool_of = {command.id: self._pool_of[command.id] for command in commands if command.id in self._pool_of}
        for command in (command for command in commands if command.id not in pool_of):
            pool_of[command.id] = min(range(len(self._pools)), key=list(pool_of.values()).count)
        for k, pool in enumerate(self._pools):
            if k in pool_of.values() or k in self._pool_of.values():
                own = [command for command in commands if pool_of[command.id] == k]
                pool.begin(PoolRequest(own, seconds, conditions))
        self._pool_of = pool_of

    def finish(self) -> dict[int, PoolReport]:
        """The reports, by id. A creature with none has been despawned, and needs a new entry."""
        return {number: report for pool in self._pools for number, report in pool.finish().items()}

    @property
    def is_awake(self) -> bool:
        return all(pool.is_awake for pool in self._pools)

    def close(self) -> None:
        for pool in self._pools:
            pool.close()


class _LocalPool:
    is_awake = True

    def __init__(self, land: Landscape) -> None:
        self._pool, self._reports = PhysicsPool(land), dict[int, PoolReport]()

    def begin(self, request: PoolRequest) -> None:
        self._reports = self._pool.run(request)

    def finish(self) -> dict[int, PoolReport]:
        reports, self._reports = self._reports, {}
        return reports

    def close(self) -> None:
        self._reports = {}


class _ProcessPool:
    """A pool in a process of its own, which is replaced if it dies or hangs."""

    _pipe: Connection
    _answered: bool

    def __init__(self, land: Landscape) -> None:
        self._land, self._awaiting = land, False
        self._start()

    def begin(self, request: PoolRequest) -> None:
        self._awaiting = True
        with suppress(OSError):
            self._pipe.send(request)

    @property
    def is_awake(self) -> bool:
        """The first answer takes seconds, since the process must load the engine and the kernels."""
        return self._answered or not self._awaiting or self._pipe.poll()

    def finish(self) -> dict[int, PoolReport]:
        awaiting, self._awaiting, self._answered = self._awaiting, False, self._answered or self._awaiting
        with suppress(EOFError, OSError):
            if not awaiting or self._pipe.poll(TIMEOUT):
                return self._pipe.recv() if awaiting else {}
        self.close()
        self._start()
        return {}

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()

    def _start(self) -> None:
        self._answered = False
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, self._land), daemon=True)
        self.process.start()
        far_end.close()


def _serve(pipe: Connection, land: Landscape) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    configure()
    pool = PhysicsPool(land)
    with suppress(EOFError, OSError):  # Its parent has gone.
        while True:
            pipe.send(pool.run(pipe.recv()))
