"""A foot's usual push, and the steady bounce and rock, or orbit, that those pushes give the body.

A planted foot gives a flattened half-sine of force, whose impulse carries its share of the weight over a whole stride.
Unless it says otherwise, a length is in the leg length L, a time in 1 / w, and a force is over the body's mass.
"""

import math

from oe.control.mover import Mover
from oe.control.run.stride import Frame
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row, Vec, clamp

SAMPLES = 4  # of one stance
FLATNESS = 0.35  # From 0 for a half-sine to 1 for a steady push.
CANT, SURGE = 0.73, 0.4  # Feet land this share of the way that would balance a turn, and a change of speed.
SHORTEST_AIM = 0.3
HARD_BRAKING = 0.3  # in g


@kernel
def braking(runner: Row, gravity: float) -> float:
    """From 0 to 1."""
    return clamp(-runner.gaining[1] / (HARD_BRAKING * gravity), 0.0, 1.0)


@kernel
def attitude(mover: Mover, runner: Row, slope: Vec, gravity: float) -> Vec:
    """The pitch and roll that the trunk should have: with the slope, forwards at speed, and into a turn."""
    stoop = runner.stoop * mover.walk.racing * (1 - braking(runner, gravity))
    pitch = runner.follow * math.atan(slope[1]) - stoop + runner.nod
    camber = min(mover.build.spread[0] / runner.length, 1.0) * runner.follow * math.atan(slope[0])
    return (pitch, runner.lean * runner.gaining[0] / gravity - camber, 0.0)


@kernel
def usual_arm(runner: Row, stride: Row, frame: Frame, progress: float) -> Vec:
    """From the centre of mass to a foot that lands in its usual place, in metres, at some point of its stance."""
    travel, falling = stride.stance_time * (0.5 - progress), frame.height / frame.gravity
    x = stride.home[0] + frame.velocity[0] * travel - CANT * falling * runner.gaining[0]
    y = stride.home[1] + frame.velocity[1] * travel - SURGE * falling * runner.gaining[1] + runner.ahead * runner.length
    return (x, y, frame.slope[0] * x + frame.slope[1] * y - frame.height)


@kernel
def aim_height(runner: Row, arm: Vec) -> float:
    return float(max(runner.aim - arm[2], SHORTEST_AIM))


@kernel
def usual_aim(runner: Row, stride: Row, frame: Frame, arm: Vec) -> Vec:
    """The force for a unit of lift that runs nearly along a leg, and so spares its joints."""
    x = stride.home[0] * runner.aim_out / runner.length + runner.aim * runner.gaining[0] / frame.gravity
    y = stride.home[1] / runner.length + runner.ahead + runner.aim * runner.gaining[1] / frame.gravity
    return ((x - arm[0]) / aim_height(runner, arm), (y - arm[1]) / aim_height(runner, arm), 1.0)


@kernel
def usual_impulse(runner: Row, stride: Row, frame: Frame, start: float, end: float) -> float:
    """Upwards, between two points of a stance."""
    sine = (math.cos(math.pi * start) - math.cos(math.pi * end)) / 2
    return float(stride.share * runner.period * frame.tempo * (sine + (end - start - sine) * FLATNESS))


@kernel
def orbit(runner: Row, stride: Row, frame: Frame, sample: int, phase: float) -> tuple[float, float]:
    """The speed and the place, against their means, that one sample of a unit push gives at a phase of every stride.

    The periodic answers to an impulse are the first two Bernoulli polynomials.
    """
    since = (phase - stride.due - (sample + 0.5) / SAMPLES * stride.stance_time / runner.period) % 1
    impulse = usual_impulse(runner, stride, frame, sample / SAMPLES, (sample + 1) / SAMPLES)
    return impulse * (0.5 - since), -impulse * runner.period * frame.tempo / 2 * (since * since - since + 1 / 6)


@kernel
def bounce_at_landing(runner: Row, strides: Table, leg: int, hip_ahead: float, frame: Frame) -> float:
    """The metres that the orbit holds a hip above its mean height as its foot lands or leaves, whichever is more."""
    highest = -math.inf
    for end in range(2):
        phase, rise = strides[leg].due + end * strides[leg].stance_time / runner.period, 0.0
        for stride in strides:
            pitching = stride.home[1] * hip_ahead / runner.gyration[0]
            for sample in range(SAMPLES):
                rise += (1 + pitching) * orbit(runner, stride, frame, sample, phase)[1]
        highest = max(highest, rise)
    return float(highest * runner.length)
