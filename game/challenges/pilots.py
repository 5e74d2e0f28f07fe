"""The autopilot of a challenge, and the mind of its rival. Both use only the controls that a player has."""

import math

import numpy as np

from game.challenges.course import Course
from game.challenges.definition import Rival
from game.challenges.judge import Judge
from oe.control.components import FLYING, GRIPPING, WALKING
from oe.geometry.frames import about_z, unit
from oe.sim import Combat, LandscapeSimulation, Placement
from oe.tasks.autopilot import Autopilot
from oe.tasks.autopilot import Course as Waypoints
from oe.tasks.footwork import fight
from oe.tasks.steering import Orders, Steerer

RUN_OUT = 50.0  # It makes for a point this many metres past a race's last gate, so that it does not brake for it.
SETTLED = 0.35  # It stops within this share of the radius of a gate that it must stay at.
LEAP_LEAD, LEAP_SECONDS = 0.5, 0.3  # It leaps this many seconds before its front feet are at the edge, for this long.
SOARING_HEIGHT = 8.0  # A glider that sinks below this many metres beats its wings.
FOLLOW_THROUGH = 1.5  # A shover aims this many of its sizes beyond its foe.
UNDERFOOT = 0.2  # of a hunter's size, from its centre
LONGEST_LEAD = 1.0  # A hunter aims where its prey will be, up to this many seconds ahead.
PLAYER, RIVAL = 1, 2  # Their numbers in a Combat.


class ChallengePilot:
    def __init__(self, course: Course, simulation: LandscapeSimulation, judge: Judge, start: Placement) -> None:
        self._course, self._challenge, self._simulation, self._judge = course, course.challenge, simulation, judge
        self._mover, challenge, waypoints = judge.mover, course.challenge, course.gates.copy()
        waypoints[:, 2] += [self._mover.build["stand_height"] * (gate.z is None) for gate in challenge.gates]
        if challenge.goal in ("race", "stages"):
            before, last = course.leg(len(waypoints) - 1)
            waypoints = np.vstack([waypoints, waypoints[-1] + RUN_OUT * unit((last - before) * (1, 1, 0))])
        start = start._replace(z=0.0) if challenge.element == "water" else start  # Then it minds a gate's depth.
        way = Waypoints(start, waypoints, min(gate.radius for gate in challenge.gates), challenge.element == "air")
        self.autopilot = Autopilot(self._mover, way, max(challenge.effort, 0.0))
        self.is_reaching = False  # Whether it is stretching up for food.
        self._leapt: tuple[int, float] = -1, 0.0  # For which gate, and when.

    def steer(self) -> None:
        challenge, mover, passed = self._challenge, self._mover, self._judge.passed
        stays = challenge.goal == "height" or (challenge.goal == "endure" and len(challenge.gates) == 1)
        self.autopilot.reached = 0 if stays else passed
        self.autopilot.steer()
        gate = challenge.gates[passed % len(challenge.gates)]
        away = math.dist(mover.now["centre"][:2], (gate.x, gate.y))
        if mover.status["mode"] == FLYING:
            if challenge.effort < 0 and mover.now["height"] > SOARING_HEIGHT:
                mover.controls["forward"] = mover.controls["rise"] = 0
        elif stays and mover.status["mode"] != GRIPPING and challenge.element == "land":
            self._stay_at(gate.radius, away)
        elif gate.leap and mover.status["mode"] == WALKING:
            self._leap(passed, away - gate.leap)

    def _stay_at(self, radius: float, away: float) -> None:
        mover, gate = self._mover, self._challenge.gates[0]
        if self._challenge.by_mouth:  # Its mouth is well ahead of its middle.
            nose = mover.now["centre"] + about_z(float(mover.now["heading"]))[:, 1] * mover.build["length"] / 4
            away = min(away, math.dist(nose[:2], (gate.x, gate.y)))
            self.is_reaching |= away < SETTLED * radius
        if self.is_reaching or (away < SETTLED * radius and self._challenge.goal == "endure"):
            mover.controls["forward"] = mover.controls["turn"] = 0

    def _leap(self, gate: int, to_edge: float) -> None:
        mover, time = self._mover, self._simulation.time
        lead = mover.build["spread"][1] / 2 + LEAP_LEAD * math.hypot(*mover.now["velocity"][:2])
        if self._leapt[0] != gate and to_edge < lead:
            self._leapt = gate, time
        mover.controls["rise"] = self._leapt[0] == gate and time < self._leapt[1] + LEAP_SECONDS


class RivalMind:
    """Steers the simulation's second creature at its first."""

    def __init__(self, rival: Rival, simulation: LandscapeSimulation) -> None:
        self._rival, self._simulation, self._steerer = rival, simulation, Steerer(simulation, 1)
        self._combat = Combat(simulation)
        self._combat.enter(PLAYER, 0)
        self._combat.enter(RIVAL, 1)

    def steer(self, is_over: bool) -> None:
        foe, own = self._simulation.movers.each()
        gap = foe.now["centre"] - own.now["centre"]
        if self._rival.does == "hunt":
            lead = min(math.hypot(*gap) / (math.hypot(*own.now["velocity"]) + 1e-9) / 2, LONGEST_LEAD)
            x, y, z = (foe.now["centre"] + lead * foe.now["velocity"]).tolist()
        else:
            x, y, z = (foe.now["centre"] + unit(gap * (1, 1, 0)) * FOLLOW_THROUGH * own.build["size"]).tolist()
        if is_over or self._simulation.time < self._rival.waits:
            orders = Orders((x, y, z))
        elif self._rival.does == "hunt":
            orders = Orders((x, y, z), throttle=1.0, effort=1.0, foe=PLAYER, attacks=True)
        else:
            orders = Orders((x, y, z), throttle=1.0, effort=0.3, bite=1.0)  # With its jaws open it does not swerve.
        self._steerer.steer(fight(self._combat, RIVAL, orders))

    def has_struck(self) -> bool:
        """Since the last call. A hunter has also caught prey that is under its feet, and too low for it to bite."""
        foe, own = self._simulation.movers.now["centre"]
        size = self._simulation.movers.build["size"][1]
        is_underfoot = self._rival.does == "hunt" and math.dist(foe[:2], own[:2]) < UNDERFOOT * size and foe[2] < own[2]
        return any(wound.victim == PLAYER for wound in self._combat.take_wounds()) or bool(is_underfoot)
