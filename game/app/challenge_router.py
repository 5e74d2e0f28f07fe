"""The ways between the list of challenges, the editor and a try."""

from functools import partial
from pathlib import Path

from game.app.router import SceneRouter
from game.app.scene_host import SceneHost
from game.challenges import records
from game.challenges.attempt import Attempt
from game.challenges.cost import objections
from game.challenges.course import check_course
from game.challenges.loading import ChallengeFile, load_challenge
from game.challenges.objective import ChallengeObjective
from game.challenges.records import BestTry, RecordBook
from game.challenges.wording import score_text
from game.crater.flora import KINDS, model
from game.crater.stage import Actor
from game.scenes.challenges.banner import BannerRoutes, ChallengeBanner
from game.scenes.challenges.list_scene import ChallengeList, ListRoutes
from game.scenes.challenges.try_scene import Rival, TryRoutes, TryScene
from oe.blueprint.blueprint import Blueprint
from oe.control.components import FLIGHTS
from oe.core import files
from oe.core.errors import InputError
from oe.editor.model.workbench import Selection
from oe.export.card import carried_meshes, make_card
from oe.sim import Progress, warm_up


class ChallengeRouter:
    def __init__(self, app: SceneHost, router: SceneRouter) -> None:
        self._app, self._router, self.book = app, router, RecordBook(app.ui.notify)
        self.file: ChallengeFile | None = None  # The one in hand.
        self._friend: BestTry | None = None  # A record from a card, which is raced in place of the player's own.
        self._seed, self._autopilot = 0, False
        self._actors: dict[Blueprint, Actor] = {}

    def show_list(self) -> None:
        app, try_it = self._app, partial(self.take_up, at_once=True)
        app.leave()
        routes = ListRoutes(self.take_up, try_it, self._share, self._pick_card, app.edit)
        app.scene = ChallengeList(app.editor, self.book, self.file.id if self.file else None, routes)

    def take_up(self, file: ChallengeFile, at_once: bool = False, seed: int = 0) -> None:
        """Show its budget in the editor, and make it the goal of training and evolution."""
        app, router = self._app, self._router
        routes = BannerRoutes(self._train, self._evolve, self.show_list, partial(app.show_banner, None))
        app.show_banner(ChallengeBanner(app.editor, file.challenge, routes), self._put_down, self.try_it)
        self.file, self._seed = file, seed
        router.training_job.objective = router.evolution_job.objective = ChallengeObjective(file.id)
        app.edit()
        if at_once:
            self.try_it()

    def try_it(self) -> None:
        app, body = self._app, self._app.editor.bench.blueprint
        assert self.file
        challenge_id, record = self.file.id, self._friend or self.book.best(self.file.id)

        def prepare(progress: Progress) -> tuple[ChallengeFile, Attempt, list[Actor], Rival | None]:
            progress(0.05, "Laying out the course")
            check_course(file := load_challenge(challenge_id))  # Its mod may have been edited since.
            for name in KINDS:
                model(name)
            progress(0.15, "Growing skin")
            entrants, ghosts = [body, *filter(None, [file.rival])], [record.creature] if record else []
            self._actors = {
                each: self._actors.get(each) or Actor.prepare(each, app.quality) for each in entrants + ghosts
            }
            actors = [self._actors[each] for each in entrants]
            winged = any(len(actor.world[FLIGHTS]) for actor in actors)
            warm_up(lambda share, doing: progress(0.2 + 0.8 * share, doing), winged)
            return file, Attempt(file, body, self._seed, self._autopilot, recorded=True), actors, self._rival(record)

        def enter(made: tuple[ChallengeFile, Attempt, list[Actor], Rival | None]) -> None:
            routes = TryRoutes(self._edit, self.try_it, self._train, self._evolve, self.show_list)
            stage = self._router.stage_for(made[0].challenge.place.crater)
            app.scene = TryScene(app.ui, stage, *made, self.book, routes)

        self._note_autopilot()
        if reasons := objections(self.file.challenge, app.editor.bench.card):
            app.ui.notify(f"{body.name} may not enter. {' '.join(reasons)}")
        else:
            app.load(self.file.challenge.name, prepare, enter, app.edit)

    def _rival(self, record: BestTry | None) -> Rival | None:
        if not record:
            return None
        try:
            record.check_ghost()
        except InputError as error:
            self._app.ui.notify(str(error))
            return None
        return Rival(self._actors[record.creature], record.ghost, record.score)

    def _note_autopilot(self) -> None:
        """The next try starts as the last one was left."""
        if isinstance(scene := self._app.scene, TryScene):
            self._autopilot = scene.attempt.autopilot

    def _edit(self, part: int | None) -> None:
        app, outcome = self._app, getattr(self._app.scene, "outcome", None)
        self._note_autopilot()
        app.edit()
        if outcome and isinstance(app.editor.banner, ChallengeBanner):
            app.editor.banner.advice = f"{outcome.ending} {outcome.advice}".strip()
        if part is not None:
            app.editor.bench.selection = Selection(part)

    def _put_down(self) -> None:
        self.file = self._friend = self._router.training_job.objective = self._router.evolution_job.objective = None

    def _train(self) -> None:
        self._router.lab(opening="Train")

    def _evolve(self) -> None:
        self._router.breeding(page="Evolve")

    def _share(self, file: ChallengeFile) -> None:
        app, best = self._app, self.book.best(file.id)
        assert best
        feat = f"{file.challenge.name}: {score_text(file.challenge, best.score)}"

        def write(path: Path) -> None:
            meshes = carried_meshes(best.creature, app.ui.notify)
            files.write_atomically(
                path, make_card(app.output, best.creature, meshes, feat, records.FORMAT.to_text(best))
            )
            app.ui.notify(f"Saved {path.name}", good_news=True)

        app.editor.file_actions.export_picture(file.challenge.name, write, name=best.creature.name)

    def _pick_card(self) -> None:
        def race(path: Path) -> None:
            (record := records.record_on_card(path)).check_ghost()
            self.take_up(file := load_challenge(record.challenge))
            self._friend, score = record, score_text(file.challenge, record.score, self._app.ui.imperial)
            self._app.ui.notify(f"You race the ghost of {record.creature.name}: {score}.", good_news=True)

        self._app.editor.file_actions.import_picture(race)
