"""Leaping from a run. The legs go on turning in the air, since stopping them would pitch the trunk forwards."""

import math

from oe.control.mover import Mover
from oe.control.run.stride import Frame
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp, dot, eased

GROUNDED = 0.3  # A gait whose feet are always down for this share of a stride has no leap.
LONGEST_LEAP, SHORTEST_LEAP = 2.0, 1.45  # in sqrt(L / g): with legs that are idle, and at MOST_STRAIN
MOST_STRAIN = 0.62  # Nearer than this to any of its limits, it could not land a leap.
NOTICE, TOGETHER = 0.15, 0.3  # In strides: a foot this near landing cannot start a leap, and two this near share one.
GATHER = 0.6  # It needs this much of a stride to sink and push.
READY = 0.12  # A leap ends this much of a stride before the body is down.
MOST_RETIMING = 0.3  # In the air its stride may slow or quicken by this share, so that a foot is due as it lands.
TUCK = 1.2  # How far a foot rises in a leap, against the body.


@kernel
def start_leap(mover: Mover, runner: Row, strides: Table, gravity: float) -> None:
    """Plan a flight after a push of the hind feet, if the legs have strength to spare. The planner finds the pushes."""
    strain = runner.strains.max() / (MOST_STRAIN * runner.boldness)
    if runner.leap_left or strain > 1 or runner.least_duty[runner.fast] >= GROUNDED:
        return
    first, last = min(strides[-2].due, strides[-1].due), max(strides[-2].due, strides[-1].due)
    takes_both = last - first < TOGETHER or first - mover.status.phase < NOTICE
    runner.leap_from = (last if takes_both else first) + strides[-1].stance_time / runner.period
    runner.leap_from += runner.leap_from - mover.status.phase < GATHER
    runner.leap_time = runner.leap_left = eased(LONGEST_LEAP, SHORTEST_LEAP, strain) * math.sqrt(
        runner.length / gravity
    )


@kernel
def is_aloft(mover: Mover, runner: Row) -> bool:
    return bool(runner.leap_left > 0 and mover.status.phase >= runner.leap_from)


@kernel
def take_off_time(mover: Mover, runner: Row) -> float:
    """The seconds until its leap begins, which are negative once it has."""
    return float(max(runner.leap_from - mover.status.phase, 0.0) * runner.period + runner.leap_left - runner.leap_time)


@kernel
def is_in_leap(mover: Mover, runner: Row, seconds: float) -> bool:
    """Whether a foot that is due this long from now will find no ground."""
    since = seconds - take_off_time(mover, runner)
    return bool(runner.leap_left > 0 and 0 <= since < runner.leap_time - READY * runner.period)


@kernel
def tuck(mover: Mover, runner: Row, frame: Frame, seconds: float) -> float:
    """How far its feet's paths are raised by a leap, this long from now."""
    above = mover.now.centre[2] + frame.velocity[2] * seconds - frame.floor - frame.height
    return float(TUCK * max(above, 0.0) * is_aloft(mover, runner))


@kernel
def time_landing(mover: Mover, runner: Row, strides: Table, frame: Frame) -> None:
    """In the air, predict the fall to running height, and time the stride so that a foot is due then."""
    if not is_aloft(mover, runner):
        return
    rising = frame.velocity[2] - dot(frame.slope, frame.velocity)
    above = mover.now.centre[2] - frame.floor - frame.height
    falling = (rising + math.sqrt(max(rising**2 + 2 * frame.gravity * above, 0.0))) / frame.gravity
    if falling < READY * runner.period:
        runner.leap_time = runner.leap_left = 0.0
        return
    runner.leap_time, runner.leap_left = runner.leap_time - runner.leap_left + frame.dt + falling, falling
    usual, nearest = falling / runner.period, math.inf  # in strides
    for stride in strides:
        early = (usual - stride.due + mover.status.phase + 0.5) % 1 - 0.5
        nearest = early if math.fabs(early) < math.fabs(nearest) else nearest
    runner.period /= 1 - clamp(nearest / usual, -MOST_RETIMING, MOST_RETIMING)
