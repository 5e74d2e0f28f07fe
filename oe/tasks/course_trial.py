"""A trial over a course of waypoints, as `oe drive --headless` runs it, and the record of how it went."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from oe.body.components import LINKS
from oe.physiology.components import DEATHS
from oe.physiology.muscles import injuries
from oe.sim.landscape import LandscapeSimulation
from oe.tasks.autopilot import Autopilot, Course
from oe.tasks.episode import Episode

COURSE_SECONDS, COURSE_WAYPOINTS = 60.0, 2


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


def time_allowed(length: float) -> float:
    """Seconds in which a body of this length must hold the course."""
    return COURSE_SECONDS * math.sqrt(max(length, 1.0))


class CourseTrial(Episode):
    """An episode that goes on through falls, and keeps the worst gap in each creature's joints."""

    def __init__(self, simulation: LandscapeSimulation, courses: list[Course], effort: float = 0.0) -> None:
        super().__init__(simulation, courses, effort)
        self._gaps = np.zeros(len(courses))

    def run(self, seconds: float, after_tick: Callable[[], None] | None = None) -> list[CourseResult]:
        for _ in self.ticks(seconds, until_down=False):
            np.maximum(self._gaps, self.simulation.joint_gaps(), out=self._gaps)
            if after_tick:
                after_tick()
        return [self._result(pilot, float(gap)) for pilot, gap in zip(self.pilots, self._gaps, strict=True)]

    def trace_row(self, entity: int) -> TraceRow:
        pilot, simulation = self.pilots[entity], self.simulation
        x, y, z = pilot.mover.now["centre"].tolist()
        up = float(simulation.world[LINKS]["pose"][pilot.mover.build["trunk"], 2, 2])
        ground, (target_x, target_y, target_z) = float(simulation.land.ground.height_at(x, y)), pilot.target
        power = float(pilot.mover.energy["power"])
        return TraceRow(simulation.time, x, y, z, up, ground, target_x, target_y, target_z, pilot.reached, power)

    def _result(self, pilot: Autopilot, gap: float) -> CourseResult:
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
            max_joint_gap_m=gap,
            death=DEATHS[life["death"]] or None,
            torn_muscles=torn,
            broken_legs=broken,
            breath=float(life["oxygen"]),
            stamina=max(float(pilot.mover.energy["reserve"]), 0.0),
            energy_spent_j=float(life["spent"]),
        )
