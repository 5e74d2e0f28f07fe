"""Wildlife on a test drive. It is made in the background, and appears when it is ready."""

from concurrent.futures import Future, ThreadPoolExecutor

from game.crater.stage import Stage, origin_near
from game.ecosystem import rates, wildlife
from game.ecosystem.fright import startle
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.warm_up import compile_kernels
from game.scenes.sandbox.animal_renderer import AnimalRenderer
from game.scenes.sandbox.model_store import ModelStore
from oe.control.mover import Mover
from oe.editor.model.worker import Worker
from oe.render.cameras import Orbit

SHYNESS = 2.0  # The distance at which they flee, in the two animals' sizes together.


class Wildlife:
    """For one stage."""

    def __init__(self, stage: Stage, worker: Worker) -> None:
        self._stage, self._models = stage, ModelStore(worker, stage.canvas.quality)
        self._process, self._thread = wildlife.fill_caches(), ThreadPoolExecutor(1, "wildlife")
        self._making: Future[Sandbox | None] = self._thread.submit(self._make)
        self._renderer: AnimalRenderer | None = None
        self._pending = 0.0

    @property
    def sandbox(self) -> Sandbox | None:
        return self._making.result() if self._making.done() else None

    def show(self, intruder: Mover, camera: Orbit, seconds: float) -> None:
        if not (sandbox := self.sandbox):
            return
        self._pending += seconds
        while self._pending >= rates.TICK:
            startle(
                sandbox.animals, intruder.now["centre"], SHYNESS * (intruder.build["size"] + sandbox.animals["size"])
            )
            sandbox.tick()
            self._pending -= rates.TICK
        self._renderer = self._renderer or AnimalRenderer(self._stage.canvas, self._models)
        self._renderer.show(sandbox, self._pending / rates.TICK, camera, origin_near(camera))

    def hide(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None

    def close(self) -> None:
        self.hide()
        self._process.kill()
        self._thread.shutdown()

    def _make(self) -> Sandbox | None:
        if self._process.wait():
            return None
        compile_kernels()
        sandbox = wildlife.populate(self._stage.crater.seed)
        for body_type in sandbox.registry.bodies:
            self._models.make(body_type)
        return sandbox
