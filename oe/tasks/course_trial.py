"""A trial over a course of waypoints, as `oe drive --headless` runs it, and the record of how it went."""

import math
from collections import Counter, deque
from collections.abc import Callable
from operator import sub
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from oe.body.components import LINKS
from oe.physiology.components import DEATHS
from oe.physiology.muscles import injuries
from oe.sim.controls import Keys, set_controls
from oe.sim.creature import FALLEN, STANDING, gait_of
from oe.sim.landscape import LandscapeSimulation
from oe.tasks.autopilot import Autopilot, Course
from oe.tasks.episode import TICKS_A_SECOND, Episode

COURSE_SECONDS, COURSE_WAYPOINTS = 60.0, 2
NO_KEYS = -1.0  # The effort at which the autopilot presses no key.
TOP_SPEED_SECONDS = 3


class CourseResult(Struct, frozen=True):
    waypoints: int
    progress_m: float
    speed_m_s: float
    fell: bool
    assist: bool
    mean_power_w: float
    cycle_hz: float
    max_joint_gap_m: float
    death: str | None
    torn_muscles: int
    broken_legs: int
    breath: float
    stamina: float
    energy_spent_j: float
    gait: str
    top_speed_m_s: float

    @property
    def held_course(self) -> bool:
        return self.waypoints >= COURSE_WAYPOINTS and not (self.fell or self.assist or self.death)


class TraceRow(NamedTuple):
    t: float
    x: float
    y: float
    z: float
    up: float
    ground_z: float
    target_x: float
    target_y: float
    target_z: float
    waypoint: int
    power_w: float
    feet_down: int


def time_allowed(length: float) -> float:
    """Seconds in which a body of this length must hold the course."""
    return COURSE_SECONDS * math.sqrt(max(length, 1.0))


class CourseTrial(Episode):
    """An episode that goes on through falls, and keeps each creature's gaits, top speed and worst gap in a joint."""

    def __init__(self, simulation: LandscapeSimulation, courses: list[Course], effort: float = 0.0) -> None:
        super().__init__(simulation, courses, effort)
        self._gaps, self._gaits = np.zeros(len(courses)), [Counter[str]() for _ in courses]
        self._travelled = deque([[0.0] * len(courses)], maxlen=TOP_SPEED_SECONDS * TICKS_A_SECOND + 1)
        self._farthest = [0.0] * len(courses)  # in TOP_SPEED_SECONDS

    def steer(self) -> None:
        super().steer()  # The autopilot also measures the way, so it runs even with no key to press.
        if self.pilot.effort == NO_KEYS:
            for creature in self.simulation.creatures:
                set_controls(creature.controls, Keys())
            self.simulation.movers.controls["has_target"] = False

    def run(
        self, seconds: float, after_tick: Callable[[], None] | None = None, is_stopped: Callable[[], bool] = bool
    ) -> list[CourseResult]:
        for _ in self.ticks(seconds, until_down=False):
            self._record()
            if after_tick:
                after_tick()
            if is_stopped():
                break
        return [self._result(pilot) for pilot in self.pilots]

    def trace_row(self, entity: int, feet_down: int) -> TraceRow:
        pilot, simulation = self.pilots[entity], self.simulation
        x, y, z = pilot.mover.now["centre"].tolist()
        up = float(simulation.world[LINKS]["pose"][pilot.mover.build["trunk"], 2, 2])
        ground, (far_x, far_y, far_z) = float(simulation.land.ground.height_at(x, y)), pilot.target
        power = float(pilot.mover.energy["power"])
        return TraceRow(simulation.time, x, y, z, up, ground, far_x, far_y, far_z, pilot.reached, power, feet_down)

    def _record(self) -> None:
        np.maximum(self._gaps, self.simulation.joint_gaps(), out=self._gaps)
        self._travelled.append([pilot.travelled for pilot in self.pilots])
        self._farthest = list(map(max, self._farthest, map(sub, self._travelled[-1], self._travelled[0])))
        for pilot, gaits in zip(self.pilots, self._gaits, strict=True):
            gaits[gait_of(pilot.mover)] += 1

    def _longest_gait(self, entity: int) -> str:
        """For a creature that is driven, time spent standing or fallen counts only if it never moved."""
        gaits, still = self._gaits[entity], () if self.pilot.effort == NO_KEYS else (STANDING, FALLEN)
        return max(gaits, key=lambda gait: (gait not in still, gaits[gait]))

    def _result(self, pilot: Autopilot) -> CourseResult:
        seconds, entity = self.simulation.time, int(pilot.mover.build["entity"])
        life, (torn, broken) = self.simulation.vitals[entity], injuries(self.simulation.world, entity)
        return CourseResult(
            waypoints=pilot.reached,
            progress_m=pilot.progress,
            speed_m_s=pilot.travelled / seconds,
            fell=bool(pilot.mover.status["falls"]),
            assist=self.simulation.harness.used,
            mean_power_w=float(pilot.mover.energy["work"]) / seconds,
            cycle_hz=pilot.strides / seconds,
            max_joint_gap_m=float(self._gaps[entity]),
            death=DEATHS[life["death"]] or None,
            torn_muscles=torn,
            broken_legs=broken,
            breath=float(life["oxygen"]),
            stamina=max(float(pilot.mover.energy["reserve"]), 0.0),
            energy_spent_j=float(life["spent"]),
            gait=self._longest_gait(entity),
            top_speed_m_s=float(self._farthest[entity]) / min(seconds, TOP_SPEED_SECONDS),
        )
