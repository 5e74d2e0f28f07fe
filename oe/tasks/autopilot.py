"""An autopilot that follows waypoints with the player's own controls, and the record of how it went."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from oe.body.components import BODIES, LINKS
from oe.control.components import CRAWLING, FLYING, SWIMMING
from oe.control.mover import Mover
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import length, wrap_angle
from oe.physiology.components import DEATHS
from oe.physiology.muscles import injuries
from oe.sim.engine import Simulation
from oe.sim.placement import Placement

TICKS_A_SECOND = 30
COURSE_SECONDS, COURSE_WAYPOINTS = 60.0, 2
STEERING_GAIN = 2.0
SMOOTHING = 0.2  # of the velocity that it steers by, at each look, for a body of 1 m
TURNING_CIRCLE = 4.0  # its diameter at full throttle, in hip heights
SLOWEST = 0.25  # of full throttle, with the waypoint abeam or behind


class Course(NamedTuple):
    start: Placement
    waypoints: Array  # (n, 3). After the last, the course begins again.
    radius: float  # A waypoint is reached within this distance. On land it is measured on the level.


class Result(Struct, frozen=True):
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


def body_length(creature: World) -> float:
    return float(creature[BODIES]["high"][0, 1] - creature[BODIES]["low"][0, 1])


def time_allowed(length: float) -> float:
    """Seconds in which a body of this length must hold the course."""
    return COURSE_SECONDS * math.sqrt(max(length, 1.0))


class Autopilot:
    def __init__(self, mover: Mover, course: Course, effort: float) -> None:
        self.mover, self.course, self.effort = mover, course, effort
        self.reached, self.progress, self.travelled, self.strides = 0, 0.0, 0.0, 0.0
        self._axes = 2 if course.start.z is None else 3
        self._place, self._phase = mover.now["centre"][: self._axes].copy(), float(mover.status["phase"])
        self._velocity = mover.now["velocity"].copy()

    @property
    def target(self) -> list[float]:
        point: list[float] = self.course.waypoints[self.reached % len(self.course.waypoints)].tolist()
        return point

    def steer(self) -> None:
        mover, target = self.mover, self.target[: self._axes]
        place, phase = mover.now["centre"][: self._axes].copy(), float(mover.status["phase"])
        moved = place - self._place
        self.progress += math.dist(self._place, target) - math.dist(place, target)
        self.travelled += length(moved)
        self.strides += abs(phase - self._phase) * bool(mover.status["stepping"])
        # A fast body may pass a waypoint between two looks.
        nearest = self._place + moved * min(max((target - self._place) @ moved / (moved @ moved + 1e-30), 0), 1)
        self.reached += math.dist(nearest, target) < self.course.radius
        self._place, self._phase = place, phase
        self._velocity += (mover.now["velocity"] - self._velocity) * min(SMOOTHING / math.sqrt(mover.build["size"]), 1)
        x, y, z = (self.target - mover.now["centre"]).tolist()
        bearing, away = math.atan2(-x, y), math.hypot(x, y)
        mover.controls["effort"], mover.controls["has_target"], mover.controls["target"] = (
            self.effort,
            True,
            self.target,
        )
        if mover.status["mode"] == FLYING:
            self._fly(bearing, away, z)
            return
        error = wrap_angle(bearing - float(mover.now["heading"]))
        mover.controls["turn"] = _within_one(STEERING_GAIN * error)
        mover.controls["rise"] = (
            _within_one(1.5 * math.atan2(z, away)) if mover.status["mode"] == SWIMMING and self._axes == 3 else 0
        )
        if mover.build["planar"]:
            mover.controls["forward"] = math.copysign(1, math.cos(error))
            return
        if mover.status["mode"] in (SWIMMING, CRAWLING) and not mover.build["oar_count"]:
            # It needs way to turn. With a waypoint inside its turning circle, it goes on and comes round again.
            mover.controls["forward"] = 1
            mover.controls["turn"] *= away > 1.5 * mover.build["length"] * abs(math.sin(error))
            return
        # It slows for a waypoint inside its turning circle, which it would otherwise only orbit.
        room = away / (TURNING_CIRCLE * mover.build["hip_height"] * abs(math.sin(error)) + 1e-9)
        mover.controls["forward"] = (SLOWEST + (1 - SLOWEST) * max(math.cos(error), 0)) * min(room, 1)

    def _fly(self, bearing: float, away: float, above: float) -> None:
        """It steers its track, which a wind or a turn sets apart from its heading."""
        mover, (x, y, _) = self.mover, self._velocity.tolist()
        speed = math.hypot(x, y)
        track = math.atan2(-x, y) if speed > 0.3 * mover.status["climb_rate"] else float(mover.now["heading"])
        error, fastest = wrap_angle(bearing - track), mover.status["turn_rate"] + 1e-9
        needed = 2 * speed * abs(math.sin(error)) / (away + 1e-9) / fastest  # for a circle through the waypoint
        overshot = needed > 1.1 and abs(error) > 0.6
        mover.controls["turn"] = 0 if overshot else _within_one(math.copysign(needed, error) + 1.2 * error)
        mover.controls["rise"] = _within_one(
            above * speed / max(0.5 * away, 4 * mover.build["size"]) / (mover.status["climb_rate"] + 1e-9)
        )
        mover.controls["forward"] = 1


def _within_one(value: float) -> float:
    return min(max(value, -1), 1)


class Trial:
    """Each creature of a simulation follows a course of its own."""

    def __init__(self, simulation: Simulation, courses: list[Course], effort: float = 0.0) -> None:
        self.simulation = simulation
        self.pilots = [
            Autopilot(w, course, effort) for w, course in zip(simulation.movers.each(), courses, strict=True)
        ]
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
        x, y, z = pilot.mover.now["centre"].tolist()
        up = float(simulation.world[LINKS]["pose"][pilot.mover.build["trunk"], 2, 2])
        ground, (target_x, target_y, target_z) = float(simulation.land.ground.height_at(x, y)), pilot.target
        power = float(pilot.mover.energy["power"])
        return TraceRow(simulation.time, x, y, z, up, ground, target_x, target_y, target_z, pilot.reached, power)

    def _result(self, pilot: Autopilot, gap: float) -> Result:
        seconds, entity = self.simulation.time, int(pilot.mover.build["entity"])
        life, (torn, broken) = self.simulation.vitals[entity], injuries(self.simulation.world, entity)
        return Result(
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
