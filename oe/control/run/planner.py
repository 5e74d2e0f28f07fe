"""Choosing each foot's push and its next foothold, by model-predictive control of the body as one rigid lump.

The planner predicts how far off its orbit the body will be at a few checkpoints over the next stride. Then it solves
one least-squares problem for the smallest changes of pushes and footholds that bring the body back. It solves the
dual form, whose size depends on the checkpoints and not on the legs. Units are those of `pushes`.

The six outputs are the velocity to the right and ahead, the height, and pitch, roll and yaw.
"""

import math

import numpy as np

from oe.control.ground import HeightGrid
from oe.control.mover import Mover
from oe.control.run.leaping import is_aloft, is_in_leap, take_off_time
from oe.control.run.lookout import floor_ahead
from oe.control.run.pushes import SAMPLES, aim_height, attitude, braking, orbit, usual_aim, usual_arm, usual_impulse
from oe.control.run.stride import Frame, time_until
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.vectors import ZERO, Row, Vec, clamp, cross, eased, minus, of, plus, scaled, store

CHECKPOINTS, OUTPUTS, SPEEDS, MOMENTS = 4, 6, 2, 3  # The first SPEEDS outputs are velocities, and from MOMENTS, angles.
UNKNOWNS = CHECKPOINTS * OUTPUTS
# How readily it pushes across a leg, twists a flat foot and moves a foothold sideways, against pushing along the leg.
ACROSS, TWISTING, SIDE_PLACING = 0.2, 0.0017, 0.04
HARDEST_PUSH, GRIP, MOST_TORSION = 2.5, 0.78, 0.06  # Against the usual push, against the lift, and in L.
LONGEST_SHIFT, SHIFT_GAIN = 0.17, 12.0  # of a foothold, in L and in w
LEAPING, VAULTING = (1.0, 0.05, 12.0, 4.0, 1.0, 1.0), 5.0  # In a leap: on each weight, and on `placing`.
LAUNCH = 0.4  # In this last share of a stride, every foot gives at least its part of the impulse for a leap.
GATHERING = 0.16  # How far it sinks before a leap, in L.
NEAR_GROUND = 0.05  # A foot that is higher than this, in L, pushes only down.
Six = tuple[float, float, float, float, float, float]


@kernel
def plan(mover: Mover, runner: Row, strides: Table, steps: Table, frame: Frame, ground: HeightGrid) -> None:
    """Set each planted foot's `force` and `torsion`, and each lifted foot's `shift`."""
    w = frame.tempo
    gap = (runner.horizon * runner.period + runner.leap_left / 3) * w / CHECKPOINTS  # between checkpoints
    errors, gram = np.zeros(UNKNOWNS), np.zeros((UNKNOWNS, UNKNOWNS))
    moments, shifts = np.zeros((CHECKPOINTS, 3, OUTPUTS, OUTPUTS)), np.zeros((len(strides) + 1, 2, UNKNOWNS))
    # The last row of `shifts` is for the footholds after the next, which are planned but not kept.
    _coast(mover, runner, frame, ground, gap, errors)
    for k in range(len(strides)):
        stride, step = strides[k], steps[k]
        _subtract_orbit(mover, runner, stride, frame, gap, errors)
        if not (step.swinging or is_aloft(mover, runner)):
            _add_stance(runner, stride, step, frame, 0.0, True, gap, errors, moments, shifts[-1])
        for later in range(2):
            start = time_until(mover, runner, stride.due + later) * w
            if start < gap * CHECKPOINTS and not is_in_leap(mover, runner, start / w):
                shift = shifts[-1 if later else k]
                shift[:] = 0.0
                _add_stance(runner, stride, step, frame, start, False, gap, errors, moments, shift)
                _add_foothold(runner, stride, shift, gram)
    _add_pushes(moments, gap, gram)
    for i in range(UNKNOWNS):
        gram[i, i] += 1 / (runner.weights[i % OUTPUTS] * gap * (LEAPING[i % OUTPUTS] if runner.leap_left else 1.0))
    _solve(gram, errors)  # Each error becomes its price.
    for k in range(len(strides)):
        if steps[k].swinging or is_aloft(mover, runner):
            _choose_foothold(runner, strides[k], frame, errors, shifts[k])
        else:
            _choose_push(mover, runner, strides[k], steps[k], frame, gap, errors)


@kernel
def _lever(output: int, time: float) -> float:
    """How much an output has changed, this long after a unit impulse."""
    return 1.0 if output < SPEEDS else time


@kernel
def _effect(runner: Row, arm: Vec, force: Vec) -> Six:
    """The acceleration of each output that a force gives."""
    x, y, z = scaled(cross(arm, force), runner.length**2)
    return (force[0], force[1], force[2], x / runner.gyration[0], y / runner.gyration[1], z / runner.gyration[2])


@kernel
def _twisting(runner: Row) -> Six:
    """The same for a unit torque about the upright."""
    return (0.0, 0.0, 0.0, 0.0, 0.0, runner.length**2 / runner.gyration[2])


@kernel
def _coast(mover: Mover, runner: Row, frame: Frame, ground: HeightGrid, gap: float, errors: Array) -> None:
    """How far each output would be from its mean at each checkpoint, if no foot pushed."""
    w, size, g, tilt = frame.tempo, runner.length, frame.gravity, plus(of(runner.tilt), of(runner.bias), 1.0)
    right, ahead = runner.gaining[0] / g, runner.gaining[1] / g
    takes_off = take_off_time(mover, runner)
    for k in range(CHECKPOINTS):
        t, row = gap * (k + 1), OUTPUTS * k
        floor, slope = floor_ahead(mover, runner, ground, t / w)
        aloft = clamp(t / w - takes_off, 0.0, runner.leap_time)
        height = floor + frame.height + g / 2 * aloft * (runner.leap_time - aloft)
        height -= GATHERING * size * (runner.leap_left > 0 and t / w < takes_off - runner.period * LAUNCH / 2)
        errors[row] = frame.velocity[0] / (w * size) - right * t
        errors[row + 1] = (frame.velocity[1] - mover.walk.target_velocity[1]) / (w * size) - ahead * t
        errors[row + 2] = (mover.now.centre[2] + frame.velocity[2] * t / w - height) / size - t * t / 2
        x, y, z = minus(plus(tilt, frame.spin, t / w), attitude(mover, runner, slope, g))
        errors[row + 3], errors[row + 4], errors[row + 5] = x, y, z - mover.walk.turn_rate * t / w


@kernel
def _subtract_orbit(mover: Mover, runner: Row, stride: Row, frame: Frame, gap: float, errors: Array) -> None:
    """Take one leg's part in the steady orbit from each checkpoint's errors."""
    for sample in range(SAMPLES):
        arm = scaled(usual_arm(runner, stride, frame, (sample + 0.5) / SAMPLES), 1 / runner.length)
        effect = _effect(runner, arm, usual_aim(runner, stride, frame, arm))
        for k in range(CHECKPOINTS):
            phase = mover.status.phase + gap * (k + 1) / (runner.period * frame.tempo)
            speed, place = orbit(runner, stride, frame, sample, phase)
            for i in range(OUTPUTS):
                errors[OUTPUTS * k + i] -= effect[i] * (speed if i < SPEEDS else place)


@kernel
def _add_stance(
    runner: Row,
    stride: Row,
    step: Row,
    frame: Frame,
    start: float,
    planted: bool,
    gap: float,
    errors: Array,
    moments: Array,
    shift: Array,
) -> None:
    """Add a stance's usual pushes to `errors`, their freedom to `moments`, and its foothold's effect to `shift`."""
    first = clamp(step.progress, 0.0, 1.0) if planted else 0.0
    part, seconds = (1 - first) / SAMPLES, stride.stance_time
    for sample in range(SAMPLES):
        progress = first + (sample + 0.5) * part
        time = max(start + (progress - first) * seconds * frame.tempo, 0.0)
        if time >= gap * CHECKPOINTS:
            return
        arm = usual_arm(runner, stride, frame, progress)
        if planted:
            arm = plus(of(stride.arm), frame.velocity, (first - progress) * seconds)
        arm = scaled(arm, 1 / runner.length)
        impulse = usual_impulse(runner, stride, frame, progress - part / 2, progress + part / 2)
        aim, interval = usual_aim(runner, stride, frame, arm), int(time / gap)
        along = _effect(runner, arm, aim)
        _add_freedom(moments[interval], along, impulse, time)
        for axis in range(2):
            way = (1.0 - axis, float(axis), 0.0)
            across = _effect(runner, arm, way)
            _add_freedom(moments[interval], across, impulse * ACROSS, time)
            if not planted:  # Moving the foot moves the force, and tilts it back towards the same point.
                moved, tilting = _effect(runner, way, aim), 1 / aim_height(runner, arm)
                for i in range(OUTPUTS):
                    change = impulse * ((moved[i] if i >= MOMENTS else 0.0) - across[i] * tilting)
                    for k in range(interval, CHECKPOINTS):
                        shift[axis, OUTPUTS * k + i] += change * _lever(i, gap * (k + 1) - time)
        if step.rolls:
            _add_freedom(moments[interval], _twisting(runner), impulse * TWISTING, time)
        for k in range(interval, CHECKPOINTS):
            for i in range(OUTPUTS):
                errors[OUTPUTS * k + i] += impulse * along[i] * _lever(i, gap * (k + 1) - time)


@kernel
def _add_freedom(moments: Array, effect: Six, freedom: float, time: float) -> None:
    """Sum the outer products of the ways in which pushes may change, times 1, the time and its square."""
    for i in range(OUTPUTS):
        for j in range(i + 1):
            product = freedom * effect[i] * effect[j]
            moments[0, i, j] += product
            moments[1, i, j] += product * time
            moments[2, i, j] += product * time * time


@kernel
def _foothold_freedom(runner: Row, stride: Row, axis: int) -> float:
    return float(
        (runner.placing * (VAULTING if runner.leap_left else 1.0) if axis else SIDE_PLACING) / stride.share / 2
    )


@kernel
def _add_foothold(runner: Row, stride: Row, shift: Array, gram: Array) -> None:
    for axis in range(2):
        freedom = _foothold_freedom(runner, stride, axis)
        for i in range(UNKNOWNS):
            for j in range(i + 1):
                gram[i, j] += freedom * shift[axis, i] * shift[axis, j]


@kernel
def _add_pushes(moments: Array, gap: float, gram: Array) -> None:
    """Two checkpoints share the pushes that come before both. Only the lower triangle of `gram` is filled."""
    for row in range(UNKNOWNS):
        for column in range(row + 1):
            i, j = row % OUTPUTS, column % OUTPUTS
            a, b = _lever(i, gap * (row // OUTPUTS + 1)), _lever(j, gap * (column // OUTPUTS + 1))
            for k in range(column // OUTPUTS + 1):
                plain, timed, squared = of(moments[k, :, max(i, j), min(i, j)])
                gram[row, column] += a * b * plain - (a * (j >= SPEEDS) + b * (i >= SPEEDS)) * timed
                gram[row, column] += (min(i, j) >= SPEEDS) * squared


@kernel
def _solve(matrix: Array, values: Array) -> None:
    """Solve in place, by Cholesky's method. numba's own solver would need SciPy."""
    for i in range(UNKNOWNS):
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = total / matrix[j, j] if j < i else math.sqrt(max(total, 1e-12))
        for k in range(i):
            values[i] -= matrix[i, k] * values[k]
        values[i] /= matrix[i, i]
    for i in range(UNKNOWNS - 1, -1, -1):
        for k in range(i + 1, UNKNOWNS):
            values[i] -= matrix[k, i] * values[k]
        values[i] /= matrix[i, i]


@kernel
def _worth(prices: Array, effect: Six, gap: float) -> float:
    """How much a change of push right now would lessen the errors."""
    total = 0.0
    for k in range(CHECKPOINTS):
        for i in range(OUTPUTS):
            total -= prices[OUTPUTS * k + i] * effect[i] * _lever(i, gap * (k + 1))
    return total


@kernel
def _choose_foothold(runner: Row, stride: Row, frame: Frame, prices: Array, shift: Array) -> None:
    store(stride.force, ZERO)
    stride.torsion = 0.0
    for axis in range(2):
        worth = 0.0
        for i in range(UNKNOWNS):
            worth -= prices[i] * shift[axis, i]
        wanted = runner.length * clamp(worth * _foothold_freedom(runner, stride, axis), -LONGEST_SHIFT, LONGEST_SHIFT)
        stride.shift[axis] = eased(stride.shift[axis], wanted, SHIFT_GAIN * frame.tempo * frame.dt)


@kernel
def _choose_push(mover: Mover, runner: Row, stride: Row, step: Row, frame: Frame, gap: float, prices: Array) -> None:
    start, end = clamp(step.progress, 0.0, 1.0), clamp(step.progress + frame.dt / stride.stance_time, 0.0, 1.0)
    usual = usual_impulse(runner, stride, frame, start, end) / (frame.tempo * frame.dt) * frame.gravity
    arm = scaled(plus(of(stride.arm), frame.velocity, -frame.dt / 2), 1 / runner.length)
    aim, slope = usual_aim(runner, stride, frame, arm), frame.slope
    hardest = HARDEST_PUSH * (2 if runner.leap_left else 1)
    lift = usual * clamp(1 + runner.sag + _worth(prices, _effect(runner, arm, aim), gap), 0.0, hardest)
    if runner.leap_left and take_off_time(mover, runner) < LAUNCH * runner.period:
        pushing = 1.0 if mover.build.leg_count == 2 and runner.flexes[runner.fast] else LAUNCH  # A hop is one push.
        lift = max(lift, usual * (1 + runner.sag + runner.leap_time / (2 * pushing * runner.period)))
    # Along the ground, where friction limits it.
    x = (aim[0] + slope[0]) * lift + usual * ACROSS * _worth(prices, _effect(runner, arm, (1.0, 0.0, 0.0)), gap)
    y = (aim[1] + slope[1]) * lift + usual * ACROSS * _worth(prices, _effect(runner, arm, (0.0, 1.0, 0.0)), gap)
    grip = min(1.0, GRIP * lift / (math.hypot(x, y) + 1e-30))
    thrust = runner.thrust - max(runner.thrust, 0.0) * braking(runner, frame.gravity)
    x, y = x * grip - slope[0] * lift, y * grip - slope[1] * lift + thrust * usual
    touching = clamp(1 - step.clearance / (NEAR_GROUND * runner.length), 0.0, 1.0)
    store(stride.force, (x * touching, y * touching, lift))
    twist = step.rolls * usual * TWISTING * _worth(prices, _twisting(runner), gap)
    stride.torsion = clamp(twist, -MOST_TORSION * lift, MOST_TORSION * lift) * runner.length
