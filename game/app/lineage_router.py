"""The ways between the player's lines, a life and the editor."""

import io
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.app.ecosystem_router import prepare_life
from game.app.router import SceneRouter
from game.app.scene_host import SceneHost
from game.ecosystem.job_queue import JobQueue
from game.lineage.designs import card_of, founder_objections
from game.lineage.history import PORTRAIT, history_picture
from game.lineage.life import Life
from game.lineage.line_file import Line
from game.scenes.lineage.banner import BroodBanner
from game.scenes.lineage.life_scene import LifeRoutes, LifeScene
from game.scenes.lineage.lines_scene import LinesRoutes, LinesScene
from game.scenes.sandbox.model_store import ModelStore
from game.scenes.sandbox.picture import SandboxPicture
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core import files
from oe.core.errors import InputError
from oe.render import shots
from oe.render.portraits import PortraitRenderer
from oe.sim import Progress

PROCESSES = 1  # that run Bullet, for the few animals round the player's


class LineageRouter:
    def __init__(self, app: SceneHost, router: SceneRouter, job_queue: JobQueue) -> None:
        self._app, self._router, self._job_queue = app, router, job_queue
        self.life: Life | None = None
        self._models = ModelStore(app.editor.bench.worker, app.quality)

    def show_lines(self) -> None:
        app = self._app
        if isinstance(app.editor.banner, BroodBanner):
            app.show_banner(None)
        app.leave()
        app.scene = LinesScene(app.editor, LinesRoutes(self.found, self.resume, self._export, app.edit))

    def found(self, body: Blueprint) -> None:
        if reasons := founder_objections(card_of(body)):
            self._app.ui.notify(f"{body.name} cannot start a line. {' '.join(reasons)}")
            return
        seed = secrets.randbelow(10**6)
        self._live("Filling the crater with life", partial(Life.found, body, seed, self._job_queue, PROCESSES))

    def resume(self, folder: Path, line: Line) -> None:
        def make() -> Life:
            if self.life and (self.life.folder, self.life.line) == (folder, line):
                return self.life
            return Life.resume(folder, line, self._job_queue, PROCESSES)

        self._live("Going back to the crater", make)

    def close(self) -> None:
        if self.life:
            self.life.sandbox.close()
        self.life = None

    def _live(self, title: str, make: Callable[[], Life], back: Callable[[], None] | None = None) -> None:
        app = self._app
        if self._models.quality != app.quality:
            self._models = ModelStore(app.editor.bench.worker, app.quality)

        def prepare(progress: Progress) -> Life:
            prepare_life(progress)
            progress(0.85, "Trying out each body")
            self._models.make_first((life := make()).sandbox)
            if (animal := life.animal) is not None:
                self._models.make(life.sandbox.registry.bodies[animal["body_type"]])
            return life

        def enter(life: Life) -> None:
            if life is not self.life:
                self.close()
            self.life = life
            if isinstance(app.editor.banner, BroodBanner):
                app.show_banner(None)
                app.editor.document.start(life.line.body)  # The line keeps it, so it is not unsaved work.
            self._keep()
            life.sandbox.nearby.start()
            picture = SandboxPicture(self._router.stage_for(life.sandbox.crater.seed), self._models)
            app.scene = LifeScene(app.editor, picture, life, LifeRoutes(self._design, self.show_lines, self._keep))

        app.load(title, prepare, enter, back or self.show_lines)

    def _keep(self) -> None:
        try:
            if self.life:
                self.life.save()
        except InputError as error:
            self._app.ui.notify(f"The line could not be saved. {error}")

    def _design(self) -> None:
        app, life = self._app, self.life
        assert life

        def begin() -> None:
            app.edit()
            app.editor.document.start(life.line.body)
            if draft := life.line.draft:
                app.editor.bench.apply(lambda _: draft)
            app.show_banner(BroodBanner(app.editor, life.line, be_born, partial(app.show_banner, None)), keep_draft)

        def keep_draft() -> None:
            if life.has_mated:
                life.line = life.line.changed(draft=castes.with_active(app.editor.bench.history.present))
                self._keep()

        def be_born() -> None:
            body = app.editor.bench.history.present

            def make() -> Life:
                life.give_birth(body)
                return life

            self._live(f"Generation {len(life.line.generations) + 1} is born", make, app.edit)

        app.editor.file_actions.confirm_discard(begin)

    def _export(self, line: Line) -> None:
        app = self._app

        def prepare(progress: Progress) -> list[shots.Shot]:
            made = []
            for k, generation in enumerate(line.generations):
                progress(k / len(line.generations), f"Generation {k + 1}")
                made.append(shots.of_creature(generation.body, PORTRAIT))
            return made

        def write(path: Path, made: list[shots.Shot]) -> None:
            renderer, content = PortraitRenderer(app.output), io.BytesIO()
            portraits = [renderer.draw(shot) for shot in made]
            renderer.close()
            history_picture(line, portraits, app.ui.imperial).save(content, "PNG")
            files.write_atomically(path, content.getvalue())
            self.show_lines()
            app.ui.notify(f"Saved {path.name}", good_news=True)

        def start(path: Path) -> None:
            app.load(f"Writing {path.name}", prepare, partial(write, path), self.show_lines)

        app.editor.file_actions.export_picture("line", start, name=line.body.name)
