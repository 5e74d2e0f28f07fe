"""The autopilot in water: it dives for a waypoint, comes up for air, and learns how tightly the body turns."""

import math

from oe.control.components import JETTING, PADDLING, WAVING
from oe.control.mover import Mover
from oe.geometry.frames import wrap_angle

DIVING_GAIN = 1.5  # of the control, for each radian
SUBMERGED = 0.98  # A swimmer that is short of air rises until less of it than this is under water.
FIRST_CIRCLE, WIDEST_CIRCLE = 1.5, 12.0  # The diameter of its tightest turn, in body lengths: a guess, and a limit.
DRIFT_GAIN, CRAWL = 1.0, 0.1  # The second is a speed too slow to count as drift, in body sizes a stroke.
ORBIT, WIDENING = 1.6 * math.pi, 1.6  # Each time it turns this far and reaches nothing, the guess grows this much.


class SwimmingPilot:
    def __init__(self, mover: Mover) -> None:
        self._mover, self._circle = mover, FIRST_CIRCLE
        self._heading, self._turned, self._reached = float(mover.now["heading"]), 0.0, 0

    @property
    def must_keep_moving(self) -> bool:
        """Whether it strokes with limbs or jets, yet steers by its way through the water as a fish does."""
        build = self._mover.build
        return bool(build["swim_style"] != PADDLING and (build["swim_style"] != WAVING or build["leg_count"]))

    def rise(self, away: float, above: float) -> float:
        """For a waypoint that is this far off on the level, and this far above."""
        if self._mover.swim["short_of_air"]:
            return float(self._mover.now["wet"] > SUBMERGED)
        return min(max(DIVING_GAIN * math.atan2(above, away), -1), 1)

    def against_drift(self, error: float) -> float:
        """A bell slides sideways as easily as ahead, so it is pointed past its waypoint until its track lies on it."""
        now, build = self._mover.now, self._mover.build
        if build["swim_style"] != JETTING:
            return error
        (x, y, _), bearing = now["velocity"].tolist(), float(now["heading"]) + error
        aside = -x * math.cos(bearing) - y * math.sin(bearing)
        return wrap_angle(
            error - DRIFT_GAIN * aside / (math.hypot(x, y) + CRAWL * build["size"] * build["stroke_rate"])
        )

    def may_turn(self, error: float, away: float, above: float, reached: int) -> bool:
        """With a waypoint inside its turning circle, which it would only orbit, it goes on and then comes round."""
        heading, length = float(self._mover.now["heading"]), float(self._mover.build["length"])
        self._turned += wrap_angle(heading - self._heading)
        if reached != self._reached or abs(above) > away:  # To spiral down to a waypoint is no fault.
            self._turned = 0.0
        elif abs(self._turned) > ORBIT:
            self._turned, self._circle = 0.0, min(WIDENING * self._circle, WIDEST_CIRCLE)
        self._heading, self._reached = heading, reached
        return away > self._circle * length * abs(math.sin(error))
