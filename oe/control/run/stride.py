"""The timing of a stride: how long each foot is down and when it is next due."""

import math
from typing import NamedTuple

from oe.control.mover import Mover
from oe.control.run.speeds import SWING_TIME
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import UP, Row, Vec, clamp, plus

SCRAMBLE = 0.12  # A runner that is losing its balance shortens its swings by up to this share.
RELAXED = 1.4  # Its swings are those of a slow run up to this speed, in sqrt(g L), and of a fast one from twice it.
SLOW_CONTACT, CONTACT_GROWTH, STEEPEST = 0.62, 0.09, 0.35  # In L: its longest stance, and more for each sqrt(g L).
MOST_SHIFT = 0.12  # of a stride: how much earlier or later a foot may land, each time, to change its gait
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
def in_world(mover: Mover, a: Vec) -> Vec:
    return plus(on_heading(mover.walk.target_heading, a[0], a[1]), UP, a[2])


@kernel
def in_own_axes(mover: Mover, a: Vec) -> Vec:
    return plus(on_heading(-mover.walk.target_heading, a[0], a[1]), UP, a[2])


@kernel
def swing_time(runner: Row, tempo: float) -> float:
    stumbling = clamp(runner.strains[-1] - 1, 0.0, 1.0)
    relaxed = clamp(2 - runner.speed / (RELAXED * tempo * runner.length), 0.0, 1.0) * (1 - stumbling)
    scale = runner.swing * (1 + (runner.relaxing - 1) * relaxed) * (1 - SCRAMBLE * stumbling)
    return float(scale * (SWING_TIME / tempo + runner.heaving))


@kernel
def time_stride(mover: Mover, runner: Row, strides: Table, slope: float, tempo: float) -> None:
    """A swing takes a fixed time and a stance covers a fixed length, so the feet are down for less as speed rises."""
    swing, mean = swing_time(runner, tempo), 0.0
    contact = min(runner.contact, SLOW_CONTACT + CONTACT_GROWTH * runner.speed / (tempo * runner.length))
    contact *= 1 - min(math.fabs(slope), STEEPEST)  # Or it would have to crouch, for its downhill foot to reach.
    for stride in strides:
        stride.stance_time = min(contact * stride.sweep / max(runner.speed, 1e-9), runner.longest * swing)
        mean += stride.stance_time / len(strides)
    runner.period = min(mean + swing, mean / runner.least_duty[runner.fast])
    mover.walk.cadence = 1 / runner.period


@kernel
def time_until(mover: Mover, runner: Row, phase: float) -> float:
    """Seconds until the stride reaches a phase."""
    return float((phase - mover.status.phase) * runner.period)


@kernel
def advance_foot(mover: Mover, runner: Row, stride: Row, step: Row, dt: float) -> None:
    """Move a foot on through its stance or its swing, and lift it or plant it when its time comes."""
    left = time_until(mover, runner, stride.due)
    if step.swinging and left < dt / 2:
        step.swinging, step.progress, stride.load = False, -left / stride.stance_time, 0.0
        off = (stride.lands[runner.fast] - stride.due + 0.5) % 1 - 0.5  # from its place in the gait
        stride.due += 1 + clamp(off, -MOST_SHIFT, MOST_SHIFT)
    elif step.swinging:
        step.progress += (1 - step.progress) * dt / (left + dt)
    else:
        step.progress += dt / stride.stance_time
        if step.progress + dt / 2 / stride.stance_time > 1 or left < LEAST_SWING * (runner.period - stride.stance_time):
            step.swinging, step.progress, stride.lifted[2] = True, 0.0, max(step.altitude, 0.0) * (not runner.leap_left)
            for k in range(2):
                step.lifted[k] = stride.lifted[k] = step.tip[k] - mover.now.centre[k]
