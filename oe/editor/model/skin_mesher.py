"""Keeps the creature's meshes, paint and coat up with the edits. The view deforms the last until the next are ready."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from oe.blueprint.blueprint import Blueprint
from oe.core.world import World
from oe.editor.model.builds import Build, Builder, Changes, Subject, changes_in_worker
from oe.editor.model.worker import Worker

FINE_AFTER = 0.5  # seconds with no edit. With the worker off, draft meshes are then replaced by fine ones.


class SkinMesher:
    def __init__(self, worker: Worker, grown: Callable[[Blueprint], World]) -> None:
        self._worker, self._grown, self._builder = worker, grown, Builder(grown)
        self.build: Build | None = None  # The latest, which may be of an earlier blueprint.
        self.is_fine = False  # Whether that is of the creature as it is shown, and fine.
        self._job: Future[Changes] | None = None
        self._unchanged_for = 0.0

    def update(self, subject: Subject, seconds: float, dragging: bool) -> Build:
        """Take any finished build, and start the next. Only a creature's first is waited for, and that is a draft."""
        build = self.build or Build(**self._builder.changes(subject, None, fine=False))
        if self._job and self._job.done():
            build, self._job = build._replace(**self._worker.result(self._job) or {}), None
        if not self._worker.on:
            build = self._built_here(build, subject, 0 if dragging else seconds)
        self.build, self.is_fine = build, build.subject == subject and build.meshes.is_fine
        if self._worker.on and not (self.is_fine or self._job):
            self._job = self._worker.submit(partial(changes_in_worker, subject, build.subject, build.meshes.is_fine))
            self._builder = Builder(self._grown)  # What it has kept is of no more use.
        return build

    def forget(self) -> None:
        """Start afresh, as for another creature."""
        self.build, self._job, self.is_fine = None, None, False

    def _built_here(self, build: Build, subject: Subject, seconds: float) -> Build:
        """With no worker, each change of shape gets draft meshes at once, and fine ones once the edits pause."""
        if build.subject != subject:
            self._unchanged_for, fine = 0.0, build.meshes.is_fine and build.shape == subject.shape
            return build._replace(**self._builder.changes(subject, build.subject, fine))
        self._unchanged_for += seconds
        if not build.meshes.is_fine and self._unchanged_for >= FINE_AFTER:
            return build._replace(meshes=self._builder.meshes(subject, fine=True))
        return build
