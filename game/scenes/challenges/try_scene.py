"""A try at a challenge: the countdown, the run, and its result."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.audio.foley import Sound, Soundscape
from game.audio.voices import voice_kind
from game.challenges.attempt import Attempt, Outcome
from game.challenges.ghost import Ghost
from game.challenges.loading import ChallengeFile
from game.challenges.records import BestTry, RecordBook
from game.crater.stage import Actor, Stage
from game.scenes.cameras import FollowCamera
from game.scenes.challenges import try_cards
from game.scenes.challenges.course_view import CourseView, GhostView
from game.scenes.drive import LONGEST_FRAME, MOST_STEPS
from game.scenes.driving import look_drag, on_foot, walk_action, with_mouse
from game.scenes.hud import HINTS, MARGIN
from game.scenes.waymarks import draw_waymark
from oe.control.components import WALKING
from oe.sim import Keys, set_controls
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui, grid

COUNTDOWN, RUN_OUT = 3.0, 1.5  # seconds before the start, and for which the physics goes on after the end
DISTANCES = (1.4, 2.4)  # The camera's, against a test drive's: the second shows a stretched neck.
BEHIND = 0.3  # The camera starts this many radians round from straight behind.


class Rival(NamedTuple):
    """A record, ready to be raced."""

    actor: Actor
    ghost: Ghost
    score: float


class TryRoutes(NamedTuple):
    edit: Callable[[int | None], None]  # with the part to look at
    again: Callable[[], None]
    train: Callable[[], None]
    evolve: Callable[[], None]
    show_list: Callable[[], None]


class TryScene:
    def __init__(
        self,
        ui: Ui,
        stage: Stage,
        file: ChallengeFile,
        attempt: Attempt,
        actors: Sequence[Actor],
        rival: Rival | None,
        book: RecordBook,
        routes: TryRoutes,
    ) -> None:
        self._ui, self._stage, self._file, self.attempt, self._book, self.rival = ui, stage, file, attempt, book, rival
        stage.cast(actors)
        stage.plant(())
        self.course = CourseView(stage, file, attempt)
        self.ghost = GhostView(stage, rival.actor, rival.ghost) if rival else None
        self._follower = FollowCamera(actors[0].size, attempt.mover)
        self._follower.orbit.yaw = float(attempt.mover.now["heading"]) + BEHIND
        self._follower.orbit.distance *= DISTANCES[attempt.challenge.by_mouth]
        self.camera, self.countdown, self.paused = self._follower.orbit, COUNTDOWN, False
        self.outcome: Outcome | None = None
        self.is_record = self._was_piloted = False
        self._sounds, self._passed, self._since_end = list[Sound](), 0, 0.0
        about = "Back to the editor, with what went wrong"
        edit = Action("Editor", icons.ICON_FA_PEN, about, lambda: routes.edit(self._part), ("Tab", "Escape"))
        again = Action("Again", icons.ICON_FA_ROTATE_LEFT, "Start again", routes.again, ("R",))
        pilot = Action("Autopilot", icons.ICON_FA_ROBOT, "Let it steer itself", self._switch_autopilot, ("O",))
        pause = Action("Pause", icons.ICON_FA_PAUSE, "Stop or start time", self._pause, ("P",), lit=lambda: self.paused)
        walk = [walk_action(ui.keys)] * bool(attempt.mover.build["leg_count"])
        self._switches = [*walk, pilot._replace(lit=lambda: attempt.autopilot), pause, again, edit]
        self._choices = [
            edit._replace(lit=lambda: True),
            again,
            pilot._replace(about="Start again, and let it steer itself", run=lambda: self._pilot_again(routes.again)),
            Action("Train", icons.ICON_FA_GRADUATION_CAP, "Let it learn to move for this challenge", routes.train),
            Action("Evolve", icons.ICON_FA_DNA, "Let its body evolve for this challenge", routes.evolve),
            Action("Challenges", icons.ICON_FA_TROPHY, "The list of challenges", routes.show_list, ("Enter",)),
        ]

    @property
    def soundscape(self) -> Soundscape:
        simulation, bodies = self.attempt.simulation, [actor.blueprint for actor in self._stage.actors]
        names, voices = [body.name for body in bodies], [voice_kind(body) for body in bodies]
        return Soundscape(simulation.conditions, self.camera.eye, simulation, names, 0, voices, self._sounds)

    def frame(self, seconds: float) -> None:
        ui, simulation, self._sounds = self._ui, self.attempt.simulation, []
        seconds = min(seconds, LONGEST_FRAME, MOST_STEPS * simulation.timestep)
        self._follower.orbit.orbit(*look_drag(ui.keys, seconds, imgui.get_io().want_capture_mouse))
        self._follower.orbit.zoom(0 if imgui.get_io().want_capture_mouse else imgui.get_io().mouse_wheel)
        keys = Keys() if self.outcome else with_mouse(ui.keys.steering())
        is_running = not (self.paused or ui.keys.muted or self._since_end > RUN_OUT)
        if is_running:
            self._count_down(seconds) if self.countdown > 0 else self._advance(keys, seconds)
        self._show(seconds * (is_running and self.countdown <= 0))
        try_cards.draw_readouts(ui, self.attempt, self.rival.score if self.rival else None)
        if self.outcome:
            with try_cards.result_card(ui, self.attempt.challenge, self.outcome, self.is_record) as width:
                wanted = self._offer(self._choices, 3, (width - 12) / 3)
        else:
            self._guide()
            with ui.card("switches", ui.screen.width - MARGIN, MARGIN, (1, 0)):
                wanted = self._offer(self._switches, 0, 0)
        for action in wanted[:1]:
            action.run()

    def close(self) -> None:
        self.course.root.remove_node()
        if self.ghost:
            self.ghost.root.remove_node()

    @property
    def _part(self) -> int | None:
        return self.outcome.part if self.outcome else None

    def _offer(self, actions: Sequence[Action], columns: int, width: float) -> list[Action]:
        ui = self._ui
        return [
            action for action in grid(actions, columns) if ui.action_button(action, width) | ui.keys.pressed(action)
        ]

    def _count_down(self, seconds: float) -> None:
        before, self.countdown = self.countdown, self.countdown - seconds
        if before == COUNTDOWN or math.ceil(before) != math.ceil(self.countdown):
            self._sounds.append(Sound("beep", 0.4, 1.0 if self.countdown > 0 else 2.0))

    def _advance(self, keys: Keys, seconds: float) -> None:
        attempt, mover = self.attempt, self.attempt.mover
        if self.outcome or not attempt.autopilot:
            if mover.status["mode"] == WALKING:
                keys = on_foot(keys, self._ui.keys.walking, float(mover.energy["reserve"]))
            attempt.reaching = bool(keys.bite)
            set_controls(attempt.simulation.creatures[0].controls, keys)
        self._was_piloted |= attempt.autopilot
        self._since_end += seconds * attempt.is_over
        attempt.advance(seconds)
        if attempt.judge.passed > self._passed and self.course.gates:
            self._sounds.append(Sound("chime", 0.45, 1 + 0.06 * min(self._passed, 8)))
        self._passed = attempt.judge.passed
        if attempt.is_over and not self.outcome:
            self.outcome, record = attempt.outcome(), BestTry.of(self._file, attempt, self._was_piloted)
            self.is_record = record is not None and self._book.offer(self._file, record)
            self._sounds.append(Sound("fanfare" if self.outcome.medal else "sigh", 0.55, 1.0))

    def _show(self, seconds: float) -> None:
        ui, stage, simulation, mover = self._ui, self._stage, self.attempt.simulation, self.attempt.mover
        self._follower.follow(mover, mover.now["centre"] - mover.now["velocity"] * simulation.lag, seconds)
        self.camera = self._follower.clear_of(simulation.land, simulation.conditions.water_level)
        self.camera.size, ahead = (ui.screen.width, ui.screen.height), simulation.tick - simulation.lag
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        stage.canvas.set_active(True)
        stage.show(simulation, simulation.smooth_poses, self.camera, 0, ahead)
        self.course.show()
        if self.ghost:
            self.ghost.show(simulation.time - simulation.lag, self.camera)
        ui.backdrop(stage.canvas.texture, ui.screen)

    def _guide(self) -> None:
        """Point to the next gate and to any rival, and show the countdown and the keys."""
        ui, attempt, (own, *others) = self._ui, self.attempt, self.attempt.simulation.movers.now["centre"]
        marks = [(place, icons.ICON_FA_SKULL, theme.WARNING) for place in others]
        if attempt.challenge.goal != "endure" or attempt.challenge.element == "air":
            marks.append((attempt.course.leg(attempt.judge.passed)[1], icons.ICON_FA_FLAG, theme.ACCENT))
        for place, icon, tint in marks:
            draw_waymark(ui, self.camera, place, icon, tint, math.dist(own, place))
        if self.countdown > 0:
            try_cards.draw_countdown(ui, attempt.challenge, self.countdown)
        with ui.card("keys", ui.screen.width / 2, ui.screen.height - MARGIN, (0.5, 1), solid=False):
            hint = HINTS.get(int(attempt.mover.status["mode"]), HINTS[WALKING])
            hint = hint.format(leap="take off" if attempt.mover.build["winged"] else "jump")
            hint += "   <Bite>: stretch up" * attempt.challenge.by_mouth
            ui.hint("It is steering itself   <Autopilot O>: take over" if attempt.autopilot else hint)

    def _switch_autopilot(self) -> None:
        self.attempt.autopilot = not self.attempt.autopilot

    def _pilot_again(self, again: Callable[[], None]) -> None:
        self.attempt.autopilot = True
        again()

    def _pause(self) -> None:
        self.paused = not self.paused
