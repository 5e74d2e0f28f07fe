"""The ways from the editor into the sandbox and the arena, each through a loading screen."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.app.router import SceneRouter
from game.app.scene_host import SceneHost
from game.crater.flora import KINDS, model
from game.crater.stage import Actor
from game.ecosystem import recipes, world_file
from game.ecosystem.arena import Arena, Match
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.recipes import Experiment
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.warm_up import warm_up
from game.scenes.arena import ArenaScene
from game.scenes.sandbox.document import SandboxFactory, WorldDocument, autosaves
from game.scenes.sandbox.model_store import ModelStore
from game.scenes.sandbox.picture import SandboxPicture
from game.scenes.sandbox.scene import Navigation, SandboxScene
from oe.blueprint.blueprint import Blueprint
from oe.sim import Progress

STAND_IN = "raptor"  # for a plant on the bench, in the arena


class EcosystemRouter:
    def __init__(self, app: SceneHost, router: SceneRouter) -> None:
        self._app, self.document = app, WorldDocument(app.ui.notify)
        self._router = router
        self.match: Match | None = None
        self._models = ModelStore(app.editor.bench.worker, app.quality)
        self._actors: dict[Blueprint, Actor] = {}

    def sandbox(
        self, factory: SandboxFactory | None = None, path: Path | None = None, experiment: Experiment | None = None
    ) -> None:
        """With no `factory`, it goes on with the last world, and the first time it has the ready-made one."""
        app, document = self._app, self.document
        back: Callable[[], None] = self.sandbox if factory and document.sandbox else app.edit
        if not (factory or document.sandbox):
            path = next(reversed(autosaves()), None)
            factory = partial(world_file.load, path) if path else _ready_made
            back = partial(self.sandbox, _ready_made) if path else back
        if self._models.quality != app.quality:
            self._models = ModelStore(app.editor.bench.worker, app.quality)
        models = self._models

        def prepare(progress: Progress) -> Sandbox:
            prepare_life(progress)
            progress(0.85, "Running each body's trials")
            world = document.sandbox
            if factory:
                world = document.make(factory, lambda share, doing: progress(0.85 + 0.15 * share, doing))
            assert world
            models.make_first(world)
            return world

        def enter(world: Sandbox) -> None:
            if world is not document.sandbox:
                document.adopt(world, path, experiment)
                if experiment:
                    recipe = experiment.recipe
                    app.ui.notify(recipe.control if experiment.is_control else recipe.about, good_news=True)
            empty, ready_made = partial(self.sandbox, self._empty), partial(self.sandbox, _ready_made)
            navigation = Navigation(app.edit, empty, ready_made, self.start_experiment, self.open_world)
            picture = SandboxPicture(self._router.stage_for(world.crater.seed), models)
            app.scene = SandboxScene(app.editor, picture, document, world, navigation)

        app.load("Opening the sandbox", prepare, enter, back)

    def start_experiment(self, recipe: recipes.Recipe, is_control: bool) -> None:
        def start(job_queue: JobQueue, processes: int, progress: Progress) -> Sandbox:
            return recipes.start(recipe, is_control, secrets.randbelow(10**6), job_queue, processes)

        self.sandbox(start, experiment=Experiment(recipe, is_control))

    def open_world(self, path: Path) -> None:
        self.sandbox(partial(world_file.load, path), path)

    def arena(self, match: Match | None = None) -> None:
        """With no `match`, the creature on the bench meets the rivals that it last had."""
        app, before = self._app, self.match if match else None
        match = match or self._usual_match()

        def prepare(progress: Progress) -> tuple[Arena, list[Actor]]:
            prepare_life(progress)
            progress(0.9, "Bringing them in")
            arena = Arena(match.line_up(), match.contest, self._router.crater_setup.setup, self.document.job_queue)
            self._actors = {
                body: self._actors.get(body) or Actor.prepare(body, app.quality) for body, _ in match.entrants
            }
            return arena, [self._actors[body] for body, _ in match.entrants]

        def enter(made: tuple[Arena, list[Actor]]) -> None:
            self.match, stage = match, self._router.stage_for(self._router.crater_setup.setup.seed)
            app.scene = ArenaScene(app.editor, stage, match, *made, self.arena, app.edit)

        back = partial(self.arena, before) if before and before != match else app.edit
        app.load("Opening the arena", prepare, enter, back)

    def _usual_match(self) -> Match:
        own, catalogue = self._app.editor.bench.blueprint, self._app.editor.catalogue
        own = catalogue.creature(STAND_IN) if own.is_rooted else own
        if self.match:
            return self.match._replace(entrants=((own, self.match.entrants[0][1]), *self.match.entrants[1:]))
        return Match(((own, "Contender"),) * 2)

    def _empty(self, job_queue: JobQueue, processes: int, progress: Progress) -> Sandbox:
        bare = self._router.crater_setup.setup.changed(garden=())
        return Sandbox(bare, Rules(), secrets.randbelow(10**6), job_queue, processes)


def _ready_made(job_queue: JobQueue, processes: int, progress: Progress) -> Sandbox:
    return recipes.ready_made(secrets.randbelow(10**6), job_queue, processes)


def prepare_life(progress: Progress) -> None:
    progress(0.02, "Growing plants")
    for name in KINDS:
        model(name)
    warm_up(lambda share, doing: progress(0.1 + 0.75 * share, doing))
