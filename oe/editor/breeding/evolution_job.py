"""Runs evolution from the editor, on a thread that waits for the workers. It continues in every scene."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number
from oe.core import files, folders
from oe.core.errors import InputError
from oe.editor.breeding.race import Races
from oe.editor.model.history import Setting
from oe.search.evolution.goals import EvolutionConfig
from oe.search.evolution.run import TIMEOUT, Evolution
from oe.search.evolution.run_folder import RunFolder
from oe.search.objective import Objective
from oe.search.workers import CancelledError, Workers


class RunLength(Record, frozen=True, kw_only=True):
    generations: Annotated[int, number("Generations", "", 1, 2000, "How many more it runs for.")] = 30


class EvolutionJob:
    def __init__(
        self, notify: Callable[[str, bool], None], find_objective: Callable[[str], Objective] | None = None
    ) -> None:
        self.objective: Objective | None = None  # In place of the goal, for new runs.
        self._find_objective = find_objective
        self.config, self.run_length, self._notify = Setting(EvolutionConfig()), Setting(RunLength()), notify
        self.evolution: Evolution | None = None  # The one on show, running or not.
        self.last_generation, self.races = 0, Races()
        self._workers, self._thread = Workers(), ThreadPoolExecutor(1)
        self._running: Future[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def begin(self, ancestor: Blueprint, crater_config: EvolutionConfig) -> None:
        """Start a run in a new folder. Only the crater's set-up is taken from `crater_config`."""
        config = self.config.value.changed(conditions=crater_config.conditions, dry_land=crater_config.dry_land)
        stem = files.file_stem(f"{ancestor.name} {self.objective.title if self.objective else config.goal}")
        path = next(path for k in itertools.count(1) if not (path := folders.runs() / f"{stem} {k}").exists())
        if self._show(lambda: Evolution.begin(path, ancestor, config, self.objective)):
            self.resume()

    def open(self, path: Path) -> None:
        self._show(lambda: Evolution(RunFolder(path), self._find_objective))

    def resume(self) -> None:
        if evolution := self.evolution:
            self._workers = workers = Workers(timeout=TIMEOUT)
            self.last_generation = last = evolution.checkpoint.generations + self.run_length.value.generations
            judge = partial(self.races.judge, workers)

            def work() -> None:
                with workers, suppress(CancelledError):
                    for _ in evolution.run(workers, last, judge):
                        pass

            self._running = self._thread.submit(work)

    def stop(self) -> None:
        """Stop the run. Only the generation that is under way is lost."""
        self._workers.close()

    def tick(self) -> None:
        if (running := self._running) and running.done() and self.evolution:
            self._running = None
            try:
                running.result()
                self._notify(f"Evolution has stopped, after generation {self.evolution.checkpoint.generations}.", True)
            except InputError as error:
                self._notify(str(error), False)

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()

    def _show(self, make: Callable[[], Evolution]) -> bool:
        try:
            self.evolution, self.races = make(), Races()
        except InputError as error:
            self._notify(str(error), False)
            return False
        return True


def saved_runs() -> list[Path]:
    """The folders of earlier runs, newest first."""
    try:
        return [path.parent for path in sorted(folders.runs().glob("*/run.json"), key=lambda p: -p.stat().st_mtime)]
    except OSError:
        return []
