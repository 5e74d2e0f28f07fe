"""An autopilot that follows waypoints with the player's own controls, and the record of how it went."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from oe.arrays import Array, Table
from oe.body.components import BODIES, LINKS
from oe.ecs.world import World
from oe.geometry.frames import wrap_angle
from oe.physics.simulation import Placement, Simulation

TICKS_A_SECOND = 30
COURSE_SECONDS, COURSE_WAYPOINTS = 60.0, 2
STEERING_GAIN = 2.0
TURNING_CIRCLE = 4.0  # its diameter at full throttle, in hip heights
SLOWEST = 0.25  # of full throttle, with the waypoint abeam or behind


class Course(NamedTuple):
    start: Placement
    waypoints: Array  # (n, 3). After the last, the course begins again.
    radius: float  # A waypoint is reached within this distance, measured on the level.


class Result(Struct, frozen=True):
    waypoints: int
    progress_m: float
    speed_m_s: float
    fell: bool
    assist: bool
    mean_power_w: float
    cycle_hz: float
    max_joint_gap_m: float

    @property
    def held_course(self) -> bool:
        return self.waypoints >= COURSE_WAYPOINTS and not self.fell and not self.assist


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


def body_length(creature: World) -> float:
    return float(creature[BODIES]["high"][0, 1] - creature[BODIES]["low"][0, 1])


def time_allowed(length: float) -> float:
    """Seconds in which a body of this length must hold the course."""
    return COURSE_SECONDS * math.sqrt(max(length, 1.0))


class Autopilot:
    def __init__(self, walker: Table, course: Course, effort: float) -> None:
        self.walker, self.course, self.effort = walker, course, effort
        self.reached, self.progress, self.travelled, self.strides = 0, 0.0, 0.0, 0.0
        self._place, self._phase = walker["centre"][:2].tolist(), float(walker["phase"])

    @property
    def target(self) -> list[float]:
        point: list[float] = self.course.waypoints[self.reached % len(self.course.waypoints)].tolist()
        return point

    def steer(self) -> None:
        walker = self.walker
        place, target, phase = walker["centre"][:2].tolist(), self.target[:2], float(walker["phase"])
        self.progress += math.dist(self._place, target) - math.dist(place, target)
        self.travelled += math.dist(self._place, place)
        self.strides += (phase - self._phase) * bool(walker["stepping"])
        self._place, self._phase = place, phase
        if math.dist(place, target) < self.course.radius:
            self.reached += 1
            target = self.target[:2]
        error = wrap_angle(math.atan2(place[0] - target[0], target[1] - place[1]) - float(walker["heading"]))
        walker["turn"] = min(max(STEERING_GAIN * error, -1), 1)
        # It also slows for a waypoint inside its turning circle, which it would otherwise only orbit.
        room = math.dist(place, target) / (TURNING_CIRCLE * walker["hip_height"] * abs(math.sin(error)) + 1e-9)
        walker["forward"] = (SLOWEST + (1 - SLOWEST) * max(math.cos(error), 0)) * min(room, 1)
        walker["effort"] = self.effort


class Trial:
    """Each creature of a simulation follows a course of its own."""

    def __init__(self, simulation: Simulation, courses: list[Course], effort: float = 0.0) -> None:
        self.simulation = simulation
        self.pilots = [Autopilot(w, course, effort) for w, course in zip(simulation.walkers, courses, strict=True)]
        self._gaps = np.zeros(len(courses))
        for pilot in self.pilots:
            pilot.steer()

    def run(self, seconds: float, after_tick: Callable[[], None] | None = None) -> list[Result]:
        for _ in range(max(1, round(seconds * TICKS_A_SECOND))):
            self.simulation.advance(1 / TICKS_A_SECOND)
            np.maximum(self._gaps, self.simulation.joint_gaps(), out=self._gaps)
            for pilot in self.pilots:
                pilot.steer()
            if after_tick:
                after_tick()
        return [self._result(pilot, float(gap)) for pilot, gap in zip(self.pilots, self._gaps, strict=True)]

    def trace_row(self, entity: int) -> TraceRow:
        pilot, simulation = self.pilots[entity], self.simulation
        x, y, z = pilot.walker["centre"].tolist()
        up = float(simulation.world[LINKS]["pose"][pilot.walker["trunk"], 2, 2])
        ground, (target_x, target_y, target_z) = float(simulation.ground.height_at(x, y)), pilot.target
        power = float(pilot.walker["power"])
        return TraceRow(simulation.time, x, y, z, up, ground, target_x, target_y, target_z, pilot.reached, power)

    def _result(self, pilot: Autopilot, gap: float) -> Result:
        seconds = self.simulation.time
        return Result(
            waypoints=pilot.reached,
            progress_m=pilot.progress,
            speed_m_s=pilot.travelled / seconds,
            fell=bool(pilot.walker["falls"]),
            assist=self.simulation.harness.used,
            mean_power_w=float(pilot.walker["work"]) / seconds,
            cycle_hz=pilot.strides / seconds,
            max_joint_gap_m=gap,
        )
