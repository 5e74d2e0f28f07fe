"""An autopilot that follows waypoints with the player's own controls."""

import math
from operator import sub
from typing import NamedTuple

import numpy as np

from oe.body.components import BODIES
from oe.control.components import CRAWLING, FLYING, RUNNING_UP, SWIMMING, WALKING
from oe.control.mover import Mover
from oe.control.run.speeds import effort_share
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import wrap_angle
from oe.habitat.conditions import EARTH_GRAVITY
from oe.sim.placement import Placement
from oe.tasks.swimming_pilot import SwimmingPilot

STEERING_GAIN, FLYING_GAIN = 2.0, 1.2  # of a control, for each radian of error
SMOOTHING = 0.2  # of the velocity that it steers by, at each `steer`, for a body of 1 m
TURNING_CIRCLE = 4.0  # its diameter at full throttle, in hip heights
WALK, BRISK_WALK = 0.42, 0.6  # Speeds, in sqrt(g h).
RUNNING_GAIN, NEAR_ENOUGH = 4.0, 0.4  # The second is a share of a waypoint's radius.
CORNERING, BRAKING = 2.9, 3.0  # What it counts on from a runner, in m/s2.
# It learns how fast a runner can turn: its first guess in sqrt(g / h), its gain at each call, and the share it uses.
FIRST_YAW, YAW_LEARNING, YAW_SHARE = 0.2, 0.03, 0.8
CRAMPED = 2.5  # Waypoints nearer than this, in hip heights, are too few strides apart to hurry between.
EFFORTS = np.linspace(0, 1, 21)
EFFORT_SHARES = [effort_share(effort) for effort in EFFORTS]
BANKING_LAG = 2.0  # A flyer goes on turning for this long after it is told to stop, in sqrt(size / g).
CLIMBING_REACH = (4, 100)  # A flyer means to be at its height within the least and the most of these body sizes.
STEEPEST_DESCENT = -0.9  # of a full dive, which near the ground would be a landing
SLOWEST = 0.25  # of full throttle, with the waypoint abeam or behind


class Course(NamedTuple):
    start: Placement
    waypoints: Array  # (n, 3). After the last, the course begins again.
    radius: float  # A waypoint is reached within this distance. On land it is measured on the level.
    aloft: bool = False  # Whether it is flown, by a creature that takes off whenever it finds itself down.


def body_length(creature: World) -> float:
    return float(creature[BODIES]["high"][0, 1] - creature[BODIES]["low"][0, 1])


class Autopilot:
    def __init__(self, mover: Mover, course: Course, effort: float) -> None:
        self.mover, self.course, self.effort = mover, course, effort
        self.reached, self.progress, self.travelled, self.strides = 0, 0.0, 0.0, 0.0
        self._axes = 2 if course.start.z is None and not course.aloft else 3
        self._place, self._phase = mover.now["centre"][: self._axes].tolist(), float(mover.status["phase"])
        self._velocity, self._has_run = mover.now["velocity"].tolist(), False
        self._smoothing = min(SMOOTHING / math.sqrt(mover.build["size"]), 1)
        self._swimmer = SwimmingPilot(mover)
        first_leg = math.dist(course.waypoints[0, :2], self._place[:2])
        self._is_cramped = len(course.waypoints) > 1 and first_leg < CRAMPED * mover.build["hip_height"]
        self._yaw_rate = FIRST_YAW * math.sqrt(EARTH_GRAVITY / mover.build["hip_height"])

    @property
    def target(self) -> list[float]:
        point: list[float] = self.course.waypoints[self.reached % len(self.course.waypoints)].tolist()
        return point

    def steer(self) -> None:
        mover, controls, centre = self.mover, self.mover.controls, self.mover.now["centre"].tolist()
        self._measure(centre[: self._axes])
        x, y, z = map(sub, target := self.target, centre)
        bearing, away = math.atan2(-x, y), math.hypot(x, y)
        controls["effort"], controls["has_target"], controls["target"] = self.effort, True, target
        if mover.status["take_off"] == RUNNING_UP and self.course.aloft:
            controls["forward"], controls["turn"], controls["rise"] = 1, 0, 1
            return
        if mover.status["mode"] == FLYING:
            self._fly(bearing, away, z)
            return
        if self.course.aloft:
            controls["forward"], controls["turn"], controls["rise"] = 0, 0, 1
            return
        # A runner's hips swing with its stride, and it swerves by itself, so it is steered by its course.
        heading = (
            mover.walk["target_heading"] + mover.walk["swerve"] if mover.status["running"] else mover.now["heading"]
        )
        error = wrap_angle(bearing - float(heading))
        controls["turn"] = _within_one(STEERING_GAIN * error)
        swimming = mover.status["mode"] == SWIMMING
        controls["rise"] = self._swimmer.rise(away, z * (self._axes == 3)) if swimming else 0
        if mover.build["planar"]:
            controls["forward"] = math.copysign(1, math.cos(error))
            return
        if swimming and self._swimmer.must_keep_moving:
            controls["forward"], controls["turn"] = 1, _within_one(STEERING_GAIN * self._swimmer.against_drift(error))
            controls["turn"] *= self._swimmer.may_turn(error, away, z * (self._axes == 3), self.reached)
            return
        if mover.status["mode"] in (SWIMMING, CRAWLING) and not mover.build["oar_count"]:
            # It turns only while it moves. With a waypoint inside its turning circle, it goes on and comes round.
            controls["forward"] = 1
            controls["turn"] *= away > 1.5 * mover.build["length"] * abs(math.sin(error))
            return
        self._has_run |= bool(mover.status["running"])
        if mover.status["mode"] == WALKING and self._is_cramped:
            controls["effort"] = min(self.effort, 0)
        elif mover.status["mode"] == WALKING and self._has_run:
            controls["effort"] = min(self.effort, self.effort_for(self._running_speed(bearing, error, away)))
        if mover.status["running"]:
            controls["forward"], controls["turn"] = 1, _within_one(RUNNING_GAIN * error)
            if abs(controls["turn"]) == 1 and (rate := mover.walk["turn_rate"] * controls["turn"]) > self._yaw_rate / 3:
                self._yaw_rate += (rate - self._yaw_rate) * YAW_LEARNING
            return
        # It slows for a waypoint inside its turning circle, which it would otherwise only orbit.
        room = away / (TURNING_CIRCLE * mover.build["hip_height"] * abs(math.sin(error)) + 1e-9)
        controls["forward"] = (SLOWEST + (1 - SLOWEST) * max(math.cos(error), 0)) * min(room, 1)

    def _measure(self, place: list[float]) -> None:
        """Take account of the way that it has gone since the last call. Lists are faster than such small arrays."""
        mover, target, before = self.mover, self.target[: self._axes], self._place
        phase, moved = float(mover.status["phase"]), math.dist(place, before)
        was_away, away = math.dist(before, target), math.dist(place, target)
        self.progress, self.travelled = self.progress + was_away - away, self.travelled + moved
        self.strides += abs(phase - self._phase) * bool(mover.status["stepping"])
        # A fast body may pass a waypoint between two calls. The law of cosines says where it was nearest.
        along = (was_away**2 - away**2 + moved**2) / (2 * moved + 1e-30)
        nearest = math.sqrt(max(was_away**2 - along**2, 0)) if 0 < along < moved else min(was_away, away)
        self.reached += nearest < self.course.radius
        self._place, self._phase = place, phase
        speeds = zip(self._velocity, mover.now["velocity"].tolist(), strict=True)
        self._velocity = [smooth + (now - smooth) * self._smoothing for smooth, now in speeds]

    def _running_speed(self, bearing: float, error: float, away: float) -> float:
        """The fastest at which it can still curve to this waypoint, and brake in time to curve to the next."""
        waypoints, speed = self.course.waypoints, self._cornering_speed(error, away)
        x, y, _ = (waypoints[(self.reached + 1) % len(waypoints)] - self.target).tolist()
        if not (x or y):
            return speed
        then = self._cornering_speed(wrap_angle(math.atan2(-x, y) - bearing), math.hypot(x, y))
        braking = BRAKING * self.mover.build["turn_scale"][WALKING]
        return min(speed, math.sqrt(then**2 + 2 * braking * max(away - self.course.radius, 0)))

    def effort_for(self, speed: float) -> float:
        """The effort that asks a runner for this speed, or for a brisk walk if that is faster."""
        build = self.mover.build
        walk, brisk = (share * math.sqrt(EARTH_GRAVITY * build["hip_height"]) for share in (WALK, BRISK_WALK))
        share = (max(speed, brisk) - walk) / max(build["top_speed"] - walk, 1e-9)
        return float(np.interp(share, EFFORT_SHARES, EFFORTS))

    def _cornering_speed(self, error: float, away: float) -> float:
        """On an arc that comes near enough to a point, which lies this far off the heading."""
        aside = away * math.sin(min(abs(error), math.pi / 2)) - NEAR_ENOUGH * self.course.radius
        radius, grip = away**2 / (2 * max(aside, 1e-9)), CORNERING * self.mover.build["turn_scale"][WALKING]
        return min(math.sqrt(grip * radius), YAW_SHARE * self._yaw_rate * radius) * (1 - 0.6 * max(-math.cos(error), 0))

    def _fly(self, bearing: float, away: float, above: float) -> None:
        """Steer a flyer by its track over the ground, which a wind or a turn sets apart from its heading."""
        mover, (x, y, _) = self.mover, self._velocity
        speed = math.hypot(x, y)
        track = math.atan2(-x, y) if speed > 0.3 * mover.status["climb_rate"] else float(mover.now["heading"])
        track += mover.walk["turn_rate"] * BANKING_LAG * math.sqrt(mover.build["size"] / EARTH_GRAVITY)
        error, fastest = wrap_angle(bearing - track), mover.status["turn_rate"] + 1e-9
        needed = 2 * speed * abs(math.sin(error)) / (away + 1e-9) / fastest  # for a circle through the waypoint
        overshot = needed > 1.1 and abs(error) > 0.6
        mover.controls["turn"] = 0 if overshot else _within_one(math.copysign(needed, error) + FLYING_GAIN * error)
        climb = above * speed / (np.clip(0.5 * away / mover.build["size"], *CLIMBING_REACH) * mover.build["size"])
        mover.controls["rise"] = max(_within_one(climb / (mover.status["climb_rate"] + 1e-9)), STEEPEST_DESCENT)
        mover.controls["forward"] = 1


def _within_one(value: float) -> float:
    return min(max(value, -1), 1)
