"""The timing of a stride: how long each foot is down, and when it is next due."""

import math
from typing import NamedTuple

from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, clamp, dot

SWING_ARC = 1.6  # The radians that a hip turns in a swing, which its muscle's top speed must cover.
MOST_SHIFT = 0.12  # of a stride: how much earlier or later a foot may land, each time, to change its gait
LEAP, SHORTEST_LEAP, LONGEST_LEAP = 1.6, 0.8, 1.7  # in sqrt(L / g)
LEAP_NOTICE = 0.15  # A foot that lands sooner than this, in strides, is too late to start a leap.
LEAST_SWING = 0.6  # A foot stays up for at least this share of the usual time.


class Frame(NamedTuple):
    """A runner at this tick. Its own axes are level, with Y along the heading that it means to hold."""

    gravity: float
    tempo: float  # sqrt(g / L), 1/s
    velocity: Vec  # in its own axes
    spin: Vec  # of the whole body, in those axes
    floor: float  # the height of the ground under it
    slope: Vec  # of that ground, in its own axes
    height: float  # that its centre should keep over that ground, on average
    step: float  # seconds, of the physics
    dt: float


@kernel
def swing_time(runner: Row, tempo: float) -> float:
    """A heavy leg on a weak hip swings slowly, and so does one whose muscles are slow."""
    usual = runner.swing / tempo + math.hypot(runner.heft_time * runner.heft, runner.arc / runner.top_rate)
    return float(usual * (1 - runner.scramble * runner.stumble))


@kernel
def time_stride(mover: Mover, runner: Row, strides: Table, tempo: float) -> None:
    """A swing takes a fixed time and a stance covers a fixed length, so the feet are down for less as speed rises."""
    swing, least, mean = swing_time(runner, tempo), runner.least_duty[runner.fast], 0.0
    speed = max(runner.speed, 1e-9)
    for stride in strides:
        stride.stance_time = min(runner.contact * stride.sweep / speed, runner.longest * swing)
        mean += stride.stance_time / len(strides)
    runner.period = min(mean + swing, mean / least)
    mover.walk.cadence = 1 / runner.period


@kernel
def time_until(mover: Mover, runner: Row, phase: float) -> float:
    """Seconds until the stride reaches a phase. In a leap the stride waits."""
    waiting = runner.leap_left if phase >= runner.leap_from else 0.0
    return float((phase - mover.status.phase) * runner.period + waiting)


@kernel
def next_landing(runner: Row, stride: Row, usual: float) -> float:
    """The phase, near the `usual` one, that brings a foot closer to its place in the gait."""
    off = (stride.lands[runner.fast] - usual + 0.5) % 1 - 0.5
    return float(usual + clamp(off, -MOST_SHIFT, MOST_SHIFT))


@kernel
def advance_stride(mover: Mover, runner: Row, dt: float) -> None:
    waited = min(dt, runner.leap_left) if mover.status.phase >= runner.leap_from else 0.0
    runner.leap_left -= waited
    mover.status.phase += (dt - waited) / runner.period
    if not runner.leap_left:
        runner.leap_time = 0.0


@kernel
def advance_foot(mover: Mover, runner: Row, stride: Row, step: Row, frame: Frame) -> None:
    """Move a foot on through its stance or its swing, and lift it or plant it when its time comes."""
    dt, left = frame.dt, time_until(mover, runner, stride.due)
    if step.swinging and left < dt / 2:
        step.swinging, step.progress = False, -left / stride.stance_time
        stride.due, stride.load = next_landing(runner, stride, stride.due + 1), 0.0
    elif step.swinging:
        step.progress += (1 - step.progress) * dt / (left + dt)
    else:
        step.progress += dt / stride.stance_time
        if step.progress + dt / 2 / stride.stance_time > 1 or left < LEAST_SWING * (runner.period - stride.stance_time):
            lift_foot(mover, stride, step)


@kernel
def lift_foot(mover: Mover, stride: Row, step: Row) -> None:
    step.swinging, step.progress = True, 0.0
    step.lifted[0] = stride.lifted[0] = step.tip[0] - mover.now.centre[0]
    step.lifted[1] = stride.lifted[1] = step.tip[1] - mover.now.centre[1]
    stride.lifted[2] = max(step.altitude, 0.0)


@kernel
def leap_duration(runner: Row, gravity: float) -> float:
    """How long it can stay in the air. Legs that are already working hard have less to spare."""
    return float(
        clamp(LEAP / (runner.strains[0] * runner.most_load + 0.5), SHORTEST_LEAP, LONGEST_LEAP)
        * math.sqrt(runner.length / gravity)
    )


@kernel
def start_leap(mover: Mover, runner: Row, strides: Table, gravity: float) -> None:
    """Plan a flight after the next push of the hind feet. The planner then finds the pushes that it needs."""
    if runner.leap_left:
        return
    first, last = strides[-2].due, strides[-1].due
    first, last = min(first, last), max(first, last)
    takes_both = last - first < 0.3 or first - mover.status.phase < LEAP_NOTICE
    runner.leap_from = (last if takes_both else first) + strides[-1].stance_time / runner.period
    runner.leap_time = runner.leap_left = leap_duration(runner, gravity)


@kernel
def time_landing(mover: Mover, runner: Row, frame: Frame) -> None:
    """In the air, wait for just as long as the fall to running height will take."""
    if runner.leap_left and mover.status.phase >= runner.leap_from:
        rising, above = (
            frame.velocity[2] - dot(frame.slope, frame.velocity),
            mover.now.centre[2] - frame.floor - frame.height,
        )
        falling = (rising + math.sqrt(max(rising**2 + 2 * frame.gravity * above, 0.0))) / frame.gravity
        left = max(falling - 0.1 * runner.period, 1e-9)
        runner.leap_time, runner.leap_left = runner.leap_time - runner.leap_left + left, left
