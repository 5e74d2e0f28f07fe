"""The models of a sandbox's animals. They outlast its scene, and new ones are made in the worker process."""

from concurrent.futures import Future
from functools import partial

from game.ecosystem.body_types import BodyType
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.animated_model import AnimatedModel
from game.scenes.sandbox.plant_renderer import model_of
from oe.blueprint.blueprint import Blueprint
from oe.editor.model.worker import Worker
from oe.render.quality import Quality

TRIANGLES = 9000  # at the lowest quality


class ModelStore:
    def __init__(self, worker: Worker, quality: Quality) -> None:
        self._worker, self.quality = worker, quality
        self._triangles = round(TRIANGLES * quality.preset.detail)
        self.made: dict[Blueprint, AnimatedModel] = {}  # by look
        self._jobs: dict[Blueprint, Future[AnimatedModel]] = {}

    def make(self, body_type: BodyType) -> AnimatedModel:
        """Its model, made here and now if there is none."""
        if body_type.look not in self.made:
            self.made[body_type.look] = AnimatedModel.of(body_type, self._triangles)
        return self.made[body_type.look]

    def make_first(self, sandbox: Sandbox) -> None:
        """Make what a world's first frame needs. A species' other strains borrow one model until theirs are made."""
        for species in (species for species in sandbox.registry.species if species.founder.is_rooted):
            model_of(species.founder)
        for body_type in {int(body.row["species"][0]): body for body in sandbox.registry.bodies}.values():
            self.make(body_type)

    def is_ready(self, body_type: BodyType) -> bool:
        """Whether its model has been made. If not, the worker is asked for it."""
        look = body_type.look
        if look in self.made or not self._worker.on:
            self.make(body_type)
        elif look not in self._jobs:
            self._jobs[look] = self._worker.submit(partial(AnimatedModel.of, body_type, self._triangles))
        elif self._jobs[look].done() and (model := self._worker.result(self._jobs.pop(look))):
            self.made[look] = model
        return look in self.made

    def keep_only(self, looks: set[Blueprint]) -> None:
        self.made = {look: model for look, model in self.made.items() if look in looks}
        self._jobs = {look: job for look, job in self._jobs.items() if look in looks}
