"""Physics pools in other processes, so that physics runs on every core and beside the window."""

import itertools
import multiprocessing
import signal
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from oe.core.arrays import Table
from oe.core.panda_config import configure
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.tasks.contact_groups import Whereabouts, regroup
from oe.tasks.physics_pool import PhysicsPool, PoolCommand, PoolRequest
from oe.tasks.shared_simulation import Arrival, PoolReport

TIMEOUT = 120.0  # seconds, in which a first run may have to compile
UNEVEN = 1  # One pool may have this many more creatures than another before a group is moved.


class ParallelPhysicsPool:
    """`begin` a request, and `finish` it later. Creatures that may touch are sent to one process, as one group."""

    def __init__(self, land: Landscape, processes: int) -> None:
        """With no `processes`, all creatures run in this process."""
        self.groups: dict[int, int] = {}  # By id: the label of its group.
        self._labels, self._pool_of = itertools.count(), dict[int, int]()  # The second is by label.
        self._reports: dict[int, PoolReport] = {}
        self._pools = [(_ProcessPool if processes else _LocalPool)(land) for _ in range(max(processes, 1))]

    def begin(self, commands: Sequence[PoolCommand], seconds: float, conditions: Conditions, fixtures: Table) -> None:
        """A creature that has no entry must have been reported on by the last `finish`."""
        groups = regroup(
            {command.id: self._whereabouts(command, seconds) for command in commands}, self.groups, self._labels
        )
        pool_of = self._shared_out(groups)
        was_in = {command.id: self._pool_of[self.groups[command.id]] for command in commands if not command.entry}
        movers, arrivals = {k for k, pool in was_in.items() if pool != pool_of[groups[k]]}, dict[int, Arrival]()
        for k in {was_in[number] for number in movers}:
            arrivals |= self._pools[k].departures(movers)
        lost = movers - arrivals.keys() | {number for number, k in was_in.items() if self._pools[k].is_empty}
        for k, pool in enumerate(self._pools):
            if k in pool_of.values() or k in self._pool_of.values():
                own = [command for command in commands if pool_of[groups[command.id]] == k and command.id not in lost]
                incoming = {command.id: arrivals[command.id] for command in own if command.id in arrivals}
                pool.begin(PoolRequest(own, groups, incoming, seconds, conditions, fixtures))
        self.groups, self._pool_of = groups, pool_of

    def finish(self) -> dict[int, PoolReport]:
        """The reports, by id. A creature with none has been despawned, and needs a new entry."""
        self._reports = {number: report for pool in self._pools for number, report in pool.finish().items()}
        return self._reports

    def _whereabouts(self, command: PoolCommand, seconds: float) -> Whereabouts:
        if entry := command.entry:
            return Whereabouts(entry.place, entry.heading, entry.attitude @ entry.frame.speeds[0, 0], command.size)
        prey = command.orders.foe * command.orders.attacks
        centres, headings = self._reports[command.id].centres, self._reports[command.id].headings
        return Whereabouts(centres[-1], headings[-1], (centres[-1] - centres[0]) / seconds, command.size, prey)

    def _shared_out(self, groups: dict[int, int]) -> dict[int, int]:
        """Each group's pool. A new group goes to the least busy, and so may one old group, if that evens them."""
        sizes, loads = Counter(groups.values()), np.zeros(len(self._pools), int)
        pool_of = {label: self._pool_of[label] for label in sizes if label in self._pool_of}
        for label in sorted(sizes, key=lambda label: label not in pool_of):
            loads[pool_of.setdefault(label, int(loads.argmin()))] += sizes[label]
        spare = [label for label, k in pool_of.items() if loads[k] - loads.min() >= 2 * sizes[label] + UNEVEN]
        if spare:
            pool_of[min(spare, key=sizes.__getitem__)] = int(loads.argmin())
        return pool_of

    @property
    def is_awake(self) -> bool:
        return all(pool.is_awake for pool in self._pools)

    def close(self) -> None:
        for pool in self._pools:
            pool.close()


class _LocalPool:
    is_awake, is_empty = True, False

    def __init__(self, land: Landscape) -> None:
        self._pool, self._reports = PhysicsPool(land), dict[int, PoolReport]()

    def begin(self, request: PoolRequest) -> None:
        self._reports = self._pool.run(request)

    def departures(self, numbers: set[int]) -> dict[int, Arrival]:
        return self._pool.departures(numbers)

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

    def departures(self, numbers: set[int]) -> dict[int, Arrival]:
        with suppress(OSError):
            self._pipe.send(numbers)
        return self._answer()

    @property
    def is_empty(self) -> bool:
        """Whether it has only just started, and so has no creatures."""
        return not self._answered

    @property
    def is_awake(self) -> bool:
        """The first answer takes seconds, since the process must load the engine and the kernels."""
        return self._answered or not self._awaiting or self._pipe.poll()

    def finish(self) -> dict[int, PoolReport]:
        awaiting, self._awaiting, self._answered = self._awaiting, False, self._answered or self._awaiting
        return self._answer() if awaiting else {}

    def _answer(self) -> dict[int, Any]:
        with suppress(EOFError, OSError):
            if self._pipe.poll(TIMEOUT):
                answer: dict[int, Any] = self._pipe.recv()
                return answer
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
            asked = pipe.recv()
            pipe.send(pool.run(asked) if isinstance(asked, PoolRequest) else pool.departures(asked))
