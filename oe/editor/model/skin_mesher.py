"""Meshes the skin after each edit: a coarse mesh at once, and a fine one from another thread when edits pause."""

from concurrent.futures import Future, ThreadPoolExecutor

from oe.core.world import World
from oe.geometry.mesh import Mesh
from oe.mesh.skin import DRAFT_TRIANGLES, FINE_TRIANGLES, make_skin

Subject = tuple[World, int]  # and the part in close-up


class SkinMesher:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "skin")
        self._shown: tuple[Subject, Mesh] | None = None
        self._job: tuple[Subject, Future[Mesh]] | None = None
        self.is_fine = False

    def skin_of(self, world: World, dragging: bool, close_up: int = 0) -> Mesh:
        """The best mesh so far. This never waits for the other thread."""
        subject = world, close_up
        if self._shown is None or self._shown[0] != subject:
            self._shown, self.is_fine = (subject, make_skin(world, DRAFT_TRIANGLES, close_up)), False
        elif self._job and self._job[1].done():
            (meshed, future), self._job = self._job, None
            if meshed == subject:
                self._shown, self.is_fine = (subject, future.result()), True
        if not (self.is_fine or dragging or self._job):
            self._job = subject, self._thread.submit(make_skin, world, FINE_TRIANGLES, close_up)
        return self._shown[1]

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
