"""Opens the test drive, the motion lab and the breeding page from the editor, and keeps their 3D stages."""

from collections.abc import Sequence

from game.app.scene_host import SceneHost
from game.challenges.objective import ChallengeObjective
from game.crater.courses import CraterScenarios
from game.crater.crater import load_crater
from game.crater.flora import KINDS, model
from game.crater.setup import SetupDocument
from game.crater.stage import Actor, Stage
from game.crater.terrain import ISLAND_TOP
from game.scenes.drive import DriveScene
from game.scenes.exploration import Exploration
from game.scenes.planting import PlantingScene
from game.scenes.vitals import NeedsSettings
from oe.blueprint.blueprint import Blueprint
from oe.control.components import FLIGHTS
from oe.core.elements import Element
from oe.editor.behaviour.scene import BehaviourScene
from oe.editor.breeding.evolution_job import EvolutionJob
from oe.editor.breeding.scene import BreedingScene
from oe.editor.lab.scene import LabScene
from oe.editor.lab.stage import LabStage
from oe.editor.lab.training_job import TrainingJob
from oe.render.canvas import Canvas
from oe.render.layers import Style
from oe.search.evolution.goals import EvolutionConfig
from oe.sim import Progress, rigged, warm_up


class SceneRouter:
    def __init__(self, app: SceneHost) -> None:
        self._app, self.assist, self.needs = app, False, NeedsSettings()
        self.start: Element | None = None  # Where test drives start. None is each creature's own place.
        self.crater_setup = SetupDocument.remembered(app.ui.notify)
        self.evolution_job = EvolutionJob(app.ui.notify, ChallengeObjective)
        self.training_job = TrainingJob(app.editor.bench, self._scenario_for, app.ui.notify)
        self.stage: Stage | None = None
        self._exploration: Exploration | None = None
        self._lab_stage: LabStage | None = None
        self._breeding: BreedingScene | None = None

    def tick(self) -> None:
        self.training_job.tick()
        self.evolution_job.tick()

    def test_drive(self, blueprints: Sequence[Blueprint]) -> None:
        """Open the test drive, or the planting scene if the first blueprint is a plant."""
        seed, rooted = self.crater_setup.setup.seed, blueprints[0].is_rooted
        if rooted and len(blueprints[0].parts) < 2:
            self._app.ui.notify("There is nothing to plant yet. Drag a stem out of the ground.")
            return

        def prepare(progress: Progress) -> list[Actor]:
            progress(0.05, "Raising the crater")
            load_crater(seed)
            progress(0.1, "Growing plants")
            for name in KINDS:
                model(name)
            progress(0.15, "Growing skin")
            actors = [Actor.prepare(blueprint, self._app.quality) for blueprint in blueprints]
            if not rooted:
                winged = any(len(actor.world[FLIGHTS]) for actor in actors)
                warm_up(lambda share, doing: progress(0.2 + 0.8 * share, doing), winged)
            return actors

        def enter(actors: list[Actor]) -> None:
            stage = self.stage_for(seed)
            app, setup = self._app, self.crater_setup
            if rooted:
                stage.style = Style.NATURAL
                app.scene = PlantingScene(app.ui, stage, actors[0], setup, app.edit, again)
                return
            self._exploration = exploration = self._exploration or Exploration(app.ui, stage, app.editor.bench.worker)
            app.scene = DriveScene(app.ui, stage, actors, setup, self.needs, exploration, self.start, app.edit, again)
            app.scene.simulation.harness.switch(self.assist)

        def again() -> None:
            self._app.edit()
            self.test_drive(blueprints)

        if self.stage and self.stage.crater.seed == seed and self.stage.shows(blueprints):
            self._app.leave()
            enter(list(self.stage.actors))
        else:
            self._app.load("On the way to the crater", prepare, enter, self._app.edit)

    def stage_for(self, seed: int) -> Stage:
        if self.stage and self.stage.crater.seed != seed:
            self.close_stages()
        self.stage = self.stage or Stage(self._app.output, (8, 8), self._app.quality, load_crater(seed))
        self.stage.canvas.set_active(False)
        self.stage.style = self._app.editor.bench.style
        return self.stage

    def behaviour(self) -> None:
        self._app.editor.leave()
        self._app.scene = BehaviourScene(self._app.editor, self._app.edit)

    def lab(self, opening: str = "") -> None:
        """`opening` names the tab to open at."""
        blueprint = self._app.editor.bench.blueprint

        def prepare(progress: Progress) -> None:
            warm_up(progress, len(rigged(blueprint)[FLIGHTS]) > 0)

        def enter(_: None) -> None:
            self._lab_stage = self._lab_stage or LabStage(self._app.output, self._app.quality)
            self._app.scene = LabScene(self._app.editor, self._lab_stage, self.training_job, self._app.edit)
            self._app.scene.opening = opening

        self._app.load("Opening the motion lab", prepare, enter, self._app.edit)

    def breeding(self, page: str = "") -> None:
        blueprint = self._app.editor.bench.blueprint

        def prepare(progress: Progress) -> None:
            rigged(blueprint)
            warm_up(progress, winged=True)  # Any offspring may sprout wings.

        def enter(_: None) -> None:
            app = self._app
            self._breeding = self._breeding or BreedingScene(app.editor, app.quality, self.evolution_job, app.edit)
            app.scene, self._breeding.page = self._breeding, page or self._breeding.page
            self._breeding.enter(EvolutionConfig(conditions=self.crater_setup.setup.conditions, dry_land=ISLAND_TOP))

        self._app.load("Opening the nursery", prepare, enter, self._app.edit)

    def leave_scene(self) -> None:
        """Remember the scene's settings and stop drawing its stage. This is called on leaving any scene."""
        if isinstance(self._app.scene, DriveScene):
            self.assist = self._app.scene.simulation.harness.on
            self._app.scene.exploration.hide()
        self.crater_setup.save()
        for canvas in self._canvases():
            canvas.set_active(False)
        if self._breeding:
            self._breeding.canvases.close()

    def close(self) -> None:
        self.training_job.close()
        self.evolution_job.close()
        self.close_stages()

    def close_stages(self) -> None:
        if self._exploration:
            self._exploration.close()
        for canvas in self._canvases():
            canvas.close()
        if self._breeding:
            self._breeding.canvases.close()
        self.stage = self._exploration = self._lab_stage = self._breeding = None

    def _canvases(self) -> list[Canvas]:
        return ([self.stage.canvas] if self.stage else []) + ([self._lab_stage.canvas] if self._lab_stage else [])

    def _scenario_for(self) -> CraterScenarios:
        return CraterScenarios(self.crater_setup.setup.seed, self.crater_setup.setup.conditions)
