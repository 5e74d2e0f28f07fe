"""One try at a challenge, by the player or the autopilot. It is judged at fixed times, whatever the frame rate."""

import copy
import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from game.challenges.course import lay_course
from game.challenges.definition import Medal
from game.challenges.ghost import GhostRecorder
from game.challenges.judge import Judge
from game.challenges.loading import ChallengeFile
from game.challenges.pilots import ChallengePilot, RivalMind
from oe.analysis.sprint import LIMIT_WORDS, RUNNING_LIMITS
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import Mouth
from oe.checkup import causes
from oe.checkup.strain import StrainRecord
from oe.control.gesture.kinds import BROWSING, NO_GESTURE
from oe.control.mover import mover_of
from oe.core.world import World
from oe.physiology.rates import TIRING
from oe.physiology.species import systems_of
from oe.sim import BlewUpError, GestureOrders, LandscapeSimulation, Placement, Tow, ask_gesture, enliven, rigged
from oe.tasks.episode import TICKS_A_SECOND

PATIENCE, HEADWAY = 10.0, 0.02  # The autopilot gives up after these seconds in which it gains under these metres.
OUT_OF_REACH = 1e3  # Food this many metres up makes any body stretch as high as it can.
BREATHLESS = 0.25  # Tiring is blamed if it took up this share of the time.
WAYS = {"land": "walk", "water": "swim", "air": "fly"}


class Outcome(NamedTuple):
    score: float | None  # None for a race that was not finished.
    medal: Medal | None
    ending: str  # Why it ended early, or nothing.
    advice: str  # What held it back, unless it won gold,
    part: int | None  # and the part to look at.


class Attempt:
    def __init__(
        self,
        file: ChallengeFile,
        blueprint: Blueprint,
        seed: int = 0,
        autopilot: bool = True,
        refinement: int = 1,
        recorded: bool = False,
    ) -> None:
        """Unless `autopilot` is on, the caller sets the first creature's controls, and `reaching`."""
        self.challenge, self.course, self.blueprint = file.challenge, lay_course(file), blueprint
        challenge, self.body = self.challenge, _body_of(blueprint)
        start = self.course.start(float(mover_of(self.body).build["stand_height"]), seed)
        entrants = [(enliven(copy.copy(self.body), blueprint) if challenge.by_mouth else self.body, start)]
        if (rival := challenge.rival) and file.rival:
            facing = math.atan2(rival.x - start.x, start.y - rival.y)
            entrants.append((_body_of(file.rival), Placement(rival.x, rival.y, facing)))
        self.simulation = simulation = LandscapeSimulation(
            entrants, self.course.land, challenge.conditions, refinement, together=bool(rival)
        )
        self.mover, self.autopilot, self.reaching = simulation.movers.of(0), autopilot, False
        self.tow = Tow(simulation.patches[0], challenge.rules.load) if challenge.rules.load else None
        organs = systems_of(blueprint).parts
        mouth = next((row for row, organ in enumerate(organs) if isinstance(organ, Mouth)), None)
        self.judge = Judge(self.course, simulation, mouth, self.tow)
        self.pilot = ChallengePilot(self.course, simulation, self.judge, start)
        self.recorder = GhostRecorder(simulation) if recorded else None
        self._rival = RivalMind(rival, simulation) if rival else None
        self._strain, self._limits = StrainRecord(self.body, simulation), Counter[int]()
        self._fall: causes.Cause | None = None
        self._looks = self._tired_looks = 0
        self._best = (0.0, 0.0)  # Its last headway, and when that was.
        if challenge.goal == "height" and not challenge.by_mouth:
            simulation.gripping[0].set_climbing(simulation.gripping[0].can_hold_on)
        if tow := self.tow:
            simulation.add_tick_system("apply", lambda: tow.pull(2 * simulation.substep))
        simulation.add_system("decide", self._look, 1 / TICKS_A_SECOND)

    @property
    def is_over(self) -> bool:
        return self.judge.is_over

    def advance(self, seconds: float) -> None:
        """For a frame of any length."""
        try:
            self.simulation.update(seconds)
        except BlewUpError:
            self.judge.end("Its joints came apart.")

    def play(self) -> Outcome:
        """Run it to its end."""
        while not self.is_over:
            self.advance(0.1)
        return self.outcome()

    def outcome(self) -> Outcome:
        score, ending = self.judge.score, self.judge.ending
        if (medal := self.challenge.medal_for(score)) == "gold":
            return Outcome(score, medal, ending, "", None)
        if cause := self._cause():
            return Outcome(score, medal, ending, cause.sentence, cause.part)
        limit = max(self._limits, key=self._limits.__getitem__, default=None)
        is_run = self.challenge.goal == "race" and 2 * self._limits.total() > self._looks
        advice = LIMIT_WORDS[RUNNING_LIMITS[limit]] if limit and is_run else self.challenge.tip
        return Outcome(score, medal, ending, advice, None)

    def _cause(self) -> causes.Cause | None:
        way = WAYS[self.challenge.element]
        way = "crawl" if way == "walk" and not self.mover.build["leg_count"] else way
        cause = causes.cause_in_build(self._strain, way) or self._fall or causes.injury(self._strain)
        is_tired = self._tired_looks > BREATHLESS * self._looks
        return cause or (causes.cause_of_tiring(self._strain) if is_tired else None)

    def _look(self) -> None:
        judge, mover = self.judge, self.mover
        if self._rival:
            self._rival.steer(judge.is_over)
            if self._rival.has_struck():
                judge.end("It was caught.")
        if judge.is_over:
            return
        judge.watch()
        if self.recorder:
            self.recorder.record()
        self._note_strain()
        if self.autopilot:
            self.pilot.steer()
            self.reaching = self.pilot.is_reaching
            self._give_up_if_stuck()
        if self.challenge.by_mouth:
            orders = GestureOrders(BROWSING, OUT_OF_REACH) if self.reaching else GestureOrders(NO_GESTURE)
            ask_gesture(self.simulation.world, int(mover.build["entity"]), orders)

    def _note_strain(self) -> None:
        status = self.mover.status
        self._strain.record(1 / TICKS_A_SECOND)
        self._looks += 1
        self._tired_looks += bool(self.mover.energy["reserve"] < TIRING)
        if status["running"] and status["limit"]:
            self._limits[int(status["limit"])] += 1
        if status["fallen"] and not self._fall:
            cause = causes.cause_of_fall(self._strain)
            self._fall = cause._replace(sentence=f"It fell after {self.judge.seconds:.0f} s. {cause.sentence}")

    def _give_up_if_stuck(self) -> None:
        judge = self.judge
        if (headway := judge.progress + judge.height) > self._best[0] + HEADWAY:
            self._best = headway, judge.seconds
        elif judge.seconds > self._best[1] + PATIENCE and self.challenge.goal != "endure":
            judge.end("" if self.challenge.goal == "height" else "It got no farther.")


@lru_cache(maxsize=4)
def _body_of(blueprint: Blueprint) -> World:
    return rigged(blueprint)
