"""Troupes in other processes, so that physics runs on every core and beside the window."""

import multiprocessing
import signal
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from oe.core.panda_config import configure
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.tasks.physics_pool import Call, Cue, Report, Troupe

PATIENCE = 120.0  # seconds, in which a first run may have to compile


class Troupes:
    """`begin` a spell, and `finish` it later. Creatures do not touch, so it is no matter who runs where."""

    def __init__(self, land: Landscape, helpers: int) -> None:
        """With no `helpers`, all of them run in this process."""
        self._homes: dict[int, int] = {}
        self._stages = [(_Helper if helpers else _Here)(land) for _ in range(max(helpers, 1))]

    def begin(self, cues: Sequence[Cue], seconds: float, conditions: Conditions) -> None:
        homes = {cue.id: self._homes[cue.id] for cue in cues if cue.id in self._homes}
        for cue in (cue for cue in cues if cue.id not in homes):
            homes[cue.id] = min(range(len(self._stages)), key=list(homes.values()).count)
        for k, stage in enumerate(self._stages):
            if k in homes.values() or k in self._homes.values():
                stage.begin(Call([cue for cue in cues if homes[cue.id] == k], seconds, conditions))
        self._homes = homes

    def finish(self) -> dict[int, Report]:
        """One with no report has left, and needs a new entrance."""
        return {number: report for stage in self._stages for number, report in stage.finish().items()}

    @property
    def is_awake(self) -> bool:
        return all(stage.is_awake for stage in self._stages)

    def close(self) -> None:
        for stage in self._stages:
            stage.close()


class _Here:
    is_awake = True

    def __init__(self, land: Landscape) -> None:
        self._troupe, self._reports = Troupe(land), dict[int, Report]()

    def begin(self, call: Call) -> None:
        self._reports = self._troupe.perform(call)

    def finish(self) -> dict[int, Report]:
        reports, self._reports = self._reports, {}
        return reports

    def close(self) -> None:
        self._reports = {}


class _Helper:
    """One that dies or hangs is replaced."""

    _pipe: Connection
    _answered: bool

    def __init__(self, land: Landscape) -> None:
        self._land, self._owing = land, False
        self._start()

    def begin(self, call: Call) -> None:
        self._owing = True
        with suppress(OSError):
            self._pipe.send(call)

    @property
    def is_awake(self) -> bool:
        """Its first answer takes seconds, since it must load the engine and the kernels."""
        return self._answered or not self._owing or self._pipe.poll()

    def finish(self) -> dict[int, Report]:
        owing, self._owing, self._answered = self._owing, False, self._answered or self._owing
        with suppress(EOFError, OSError):
            if not owing or self._pipe.poll(PATIENCE):
                return self._pipe.recv() if owing else {}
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
    troupe = Troupe(land)
    with suppress(EOFError, OSError):  # Its parent has gone.
        while True:
            pipe.send(troupe.perform(pipe.recv()))
