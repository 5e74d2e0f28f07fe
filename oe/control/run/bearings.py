"""What a runner knows of itself at each tick: how it is moving, and the height and trims that it should keep."""

import math

from oe.control.dynamics import angular_momentum
from oe.control.ground import HeightGrid
from oe.control.mover import Mover
from oe.control.run.lookout import floor_ahead
from oe.control.run.pushes import attitude, braking
from oe.control.run.stride import Frame, in_own_axes, time_stride
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import position, turned, unturned
from oe.core.vectors import UP, Row, Vec, add_to, clamp, cross, eased, minus, of, plus

# Gains are in w = sqrt(g / L).
TRUST, SPEED_GAIN = 1.1, 2.0  # How fast its tilt follows the trunk's, and its eased speed the true one.
CYCLING_GAIN = 0.35  # In w squared. A lasting gap between the two is put down to its legs.
HIGHEST, LOWEST, UNFOLDING = 0.91, 0.72, 0.25  # Of its standing height. At speed it uses that share of any spare leg.
LEVELLING, MOST_NOD = 0.9, 0.2  # The share of a difference between front and hind legs that it pitches for, in radians.
CLEARING, STIFFEST = 0.1, 0.93  # A swing needs this much room, in L, but a hip stays under this share of its leg.
BRAKING_REACH = 0.1  # How much farther ahead a foot must reach to brake, in L.
SAG_GAIN, SAGS = 1.2, (-0.3, 1.3)
THRUST_GAIN, THRUSTS = 0.2, (-0.1, 0.2)
BIAS_GAINS, MOST_BIAS = (0.45, 0.05, 0.05), 0.5


@kernel
def feel_girdle(stride: Row, step: Row, links: Table, earlier: Table, seconds: float) -> None:
    """Measure how fast the link that a leg hangs from is raising the leg's tip."""
    girdle, before = links[step.girdle], earlier[step.girdle]
    was = plus(position(before), turned(before, unturned(girdle, minus(of(step.tip), position(girdle)))), 1.0)
    stride.rising = (step.tip[2] - was[2]) / seconds if seconds else 0.0


@kernel
def whole_spin(mover: Mover, runner: Row, links: Table, earlier: Table) -> Vec:
    """Angular momentum over inertia, in the runner's axes. Unlike the trunk's spin, swinging legs do not disturb it."""
    x, y, z = in_own_axes(mover, angular_momentum(mover, links, earlier, runner.last_tick or 1.0))
    if not runner.last_tick:
        return (0.0, 0.0, mover.walk.turn_rate)
    return (x / runner.gyration[0] - runner.cycling, y / runner.gyration[1], z / runner.gyration[2])


@kernel
def take_bearings(
    mover: Mover,
    runner: Row,
    legs: Table,
    strides: Table,
    steps: Table,
    spin: Vec,
    ground: HeightGrid,
    gravity: float,
    step: float,
    dt: float,
) -> Frame:
    w, late = math.sqrt(gravity / runner.length), runner.last_tick / 2  # Measured speeds are means over the last tick.
    velocity = plus(in_own_axes(mover, of(mover.now.velocity)), of(runner.pushed), late)
    x, y, _ = in_own_axes(mover, cross(UP, of(mover.now.up)))
    trunk = (x, y, math.sin(mover.now.heading - mover.walk.target_heading))
    # The trunk rocks against the legs. The whole body's tilt follows its own spin, and the trunk's only slowly.
    add_to(runner.tilt, minus(spin, (0.0, 0.0, mover.walk.turn_rate)), runner.last_tick)
    add_to(runner.tilt, minus(trunk, of(runner.tilt)), min(TRUST * w * dt, 1.0) if runner.last_tick else 1.0)
    runner.cycling += CYCLING_GAIN * w * w * (runner.tilt[0] - trunk[0]) * dt * (not runner.leap_left)
    runner.speed, runner.last_tick = eased(runner.speed, velocity[1], SPEED_GAIN * w * dt), dt
    floor, slope = floor_ahead(mover, runner, ground, 0.0)
    time_stride(mover, runner, strides, slope[1], w)
    height = _running_height(mover, runner, legs, strides, steps, slope, gravity, w * dt)
    height /= math.hypot(1.0, runner.gaining[0] / gravity)  # It is lower as it leans.
    frame = Frame(gravity, w, velocity, plus(spin, of(runner.pushed[3:]), late), floor, slope, height, step, dt)
    _trim(mover, runner, frame)
    return frame


@kernel
def _running_height(
    mover: Mover, runner: Row, legs: Table, strides: Table, steps: Table, slope: Vec, gravity: float, elapsed: float
) -> float:
    """The greatest from which every foot reaches the ground at both ends of its stance. Also eases `nod`."""
    usual = eased(HIGHEST, 1.0, 2 * runner.least_duty[runner.fast]) * mover.build.stand_height  # It vaults, or bounces.
    height, lowest, tilting, spread = math.inf, LOWEST * mover.build.stand_height, 0.0, 0.1 * runner.length**2
    for k in range(len(strides)):
        stride, hip = strides[k], steps[k].hip_offset
        along = runner.speed * stride.stance_time / 2 + math.fabs(stride.home[1] - hip[1]) / 2
        along += BRAKING_REACH * runner.length * braking(runner, gravity)
        room = (runner.stretch * stride.length) ** 2 - (stride.home[0] - hip[0]) ** 2 - along**2
        tallest = math.sqrt(max(room, 0.0)) + legs[k].sole - hip[2] - stride.bounce - math.fabs(slope[1]) * along / 2
        tallest -= max(tallest - usual, 0.0) * (1 - UNFOLDING * mover.walk.racing)
        folded = min(stride.folded + CLEARING * runner.length, STIFFEST * stride.length) + legs[k].sole - hip[2]
        tallest, lowest = max(tallest, folded), max(lowest, folded - max(runner.nod * hip[1], 0.0))
        height, ahead = min(height, tallest - runner.nod * hip[1]), stride.home[1] * stride.share * len(strides)
        tilting, spread = tilting + (tallest - usual) * ahead, spread + ahead**2
    runner.nod = eased(runner.nod, clamp(LEVELLING * tilting / spread, -MOST_NOD, MOST_NOD), elapsed)
    return float(max(height, lowest))


@kernel
def _trim(mover: Mover, runner: Row, frame: Frame) -> None:
    """Integrate the errors in height, speed and tilt. They stand for all that the planner leaves out."""
    elapsed = frame.tempo * frame.dt * (not runner.leap_left)
    low = (frame.floor + frame.height - mover.now.centre[2]) / runner.length
    runner.sag = clamp(runner.sag + SAG_GAIN * low * elapsed, *SAGS)
    slow = (mover.walk.target_velocity[1] - frame.velocity[1]) / (frame.tempo * runner.length)
    runner.thrust = clamp(runner.thrust + THRUST_GAIN * slow * elapsed, THRUSTS[0], THRUSTS[1] * mover.walk.racing)
    tipped = minus(of(runner.tilt), attitude(mover, runner, frame.slope, frame.gravity))
    for k in range(3):
        runner.bias[k] = clamp(runner.bias[k] + BIAS_GAINS[k] * tipped[k] * elapsed, -MOST_BIAS, MOST_BIAS)
