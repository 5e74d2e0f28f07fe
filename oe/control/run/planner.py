"""Choosing each foot's push and its next foothold, by model-predictive control of the body as one rigid lump.

A planted foot usually gives a half-sine of force, whose impulse carries its share of the weight over a whole stride.
Those pushes make the body bounce and rock in a steady rhythm, its orbit, which is known in closed form for any order
of footfalls. The planner predicts how far off that orbit the body will be at a few checkpoints over the next stride,
and solves one least-squares problem for the smallest changes of pushes and footholds that bring it back.

Units here are the body's mass, its leg length L and 1 / w. The six outputs are the velocity to the right and ahead,
the height, and pitch, roll and yaw.
"""

import math

import numpy as np

from oe.control.ground import HeightGrid
from oe.control.mover import Mover
from oe.control.run.lookout import floor_ahead
from oe.control.run.stride import Frame, time_until
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.vectors import ZERO, Row, Vec, clamp, cross, minus, of, plus, scaled, store

CHECKPOINTS, SAMPLES, OUTPUTS, SPEEDS = (
    4,
    4,
    6,
    2,
)  # Samples are of one stance. The first SPEEDS outputs are velocities.
UNKNOWNS = CHECKPOINTS * OUTPUTS
LONGEST_SHIFT = 0.35  # of a foothold, in L
Six = tuple[float, float, float, float, float, float]


@kernel
def plan(mover: Mover, runner: Row, strides: Table, steps: Table, frame: Frame, ground: HeightGrid) -> None:
    """Set each planted foot's `force` and `torsion`, and each lifted foot's `shift`."""
    w = frame.tempo
    gap = runner.horizon * runner.period * w / CHECKPOINTS  # between checkpoints
    errors, gram = np.zeros(UNKNOWNS), np.zeros((UNKNOWNS, UNKNOWNS))
    moments, shifts = np.zeros((CHECKPOINTS, 3, OUTPUTS, OUTPUTS)), np.zeros((len(strides) + 1, 2, UNKNOWNS))
    _coast(mover, runner, frame, ground, gap, errors)
    for k in range(len(strides)):
        stride, step = strides[k], steps[k]
        _subtract_orbit(mover, runner, stride, step, frame, gap, errors)
        if not step.swinging:
            _add_stance(runner, stride, step, frame, 0.0, True, gap, errors, moments, shifts[-1])
        for later in range(2):
            start = time_until(mover, runner, stride.due + later) * w
            if start < gap * CHECKPOINTS:
                shift = shifts[-1 if later else k]
                shift[:] = 0.0
                _add_stance(runner, stride, step, frame, start, False, gap, errors, moments, shift)
                _add_foothold(runner, stride, step, shift, not later, gram)
    _add_pushes(moments, gap, gram)
    weights = (runner.q_side, runner.q_speed, runner.q_height, runner.q_pitch, runner.q_roll, runner.q_yaw)
    for i in range(UNKNOWNS):
        gram[i, i] += 1 / (weights[i % OUTPUTS] * gap)
    _solve(gram, errors)
    for k in range(len(strides)):
        _choose(runner, strides[k], steps[k], frame, gap, errors, shifts[k])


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
def _coast(mover: Mover, runner: Row, frame: Frame, ground: HeightGrid, gap: float, errors: Array) -> None:
    """How far each output would be from its mean at each checkpoint, if no foot pushed."""
    w, size, g = frame.tempo, runner.length, frame.gravity
    right, ahead = runner.acceleration[0] / g, runner.acceleration[1] / g
    takes_off = (runner.leap_from - mover.status.phase) * runner.period if runner.leap_left == runner.leap_time else 0.0
    takes_off = max(takes_off, 0.0) + runner.leap_left - runner.leap_time
    for k in range(CHECKPOINTS):
        t, row = gap * (k + 1), OUTPUTS * k
        floor, slope = floor_ahead(mover, runner, ground, t / w)
        aloft = clamp(t / w - takes_off, 0.0, runner.leap_time)
        height = floor + frame.height + g / 2 * aloft * (runner.leap_time - aloft)
        errors[row] = (frame.velocity[0] - mover.walk.target_velocity[0]) / (w * size) - right * t
        errors[row + 1] = (frame.velocity[1] - mover.walk.target_velocity[1]) / (w * size) - ahead * t
        errors[row + 2] = (mover.now.centre[2] + frame.velocity[2] * t / w - height) / size - t * t / 2
        x, y, z = minus(
            plus(plus(of(runner.tilt), of(runner.bias), 1.0), frame.spin, t / w), attitude(mover, runner, slope, g)
        )
        errors[row + 3], errors[row + 4], errors[row + 5] = x, y, z - mover.walk.turn_rate * t / w


@kernel
def attitude(mover: Mover, runner: Row, slope: Vec, gravity: float) -> Vec:
    """The pitch and roll that the trunk should have: with the slope, forwards at speed, and into a turn."""
    pitch = runner.follow * math.atan(slope[1]) - runner.pitch * mover.walk.racing + runner.nod
    return (
        pitch,
        runner.lean * runner.acceleration[0] / gravity
        - min(mover.build.spread[0] / runner.length, 1.0) * runner.follow * math.atan(slope[0]),
        0.0,
    )


@kernel
def usual_arm(runner: Row, stride: Row, step: Row, frame: Frame, progress: float) -> Vec:
    """From the centre of mass to a foot that lands in its usual place, in metres, at some point of its stance."""
    travel = stride.stance_time * (0.5 - progress)
    x = stride.track + frame.velocity[0] * travel - runner.cant * frame.height * runner.acceleration[0] / frame.gravity
    y = step.neutral[1] + runner.ahead * runner.length + frame.velocity[1] * travel
    y -= frame.height * runner.acceleration[1] / frame.gravity
    return (x, y, frame.slope[0] * x + frame.slope[1] * y - frame.height)


@kernel
def _aim(runner: Row, stride: Row, step: Row, frame: Frame, arm: Vec) -> Vec:
    """The force that spares a leg most, for a unit of lift: towards a point above its hip. `arm` is in L."""
    size, high = runner.length, runner.aim
    x = stride.track * runner.a / size + high * runner.acceleration[0] / frame.gravity
    y = step.neutral[1] / size + runner.ahead + high * runner.acceleration[1] / frame.gravity
    drop = max(high - arm[2], 0.3)
    return ((x - arm[0]) / drop + stride.lean[0], (y - arm[1]) / drop + stride.lean[1], 1.0)


@kernel
def _impulse(runner: Row, stride: Row, frame: Frame, start: float, end: float) -> float:
    """The usual upward impulse between two points of a stance."""
    sine = (math.cos(math.pi * start) - math.cos(math.pi * end)) / 2
    return float(stride.share * runner.period * frame.tempo * (sine + (end - start - sine) * runner.flat))


@kernel
def _subtract_orbit(mover: Mover, runner: Row, stride: Row, step: Row, frame: Frame, gap: float, errors: Array) -> None:
    """One leg's part in the orbit. The periodic answer to an impulse is a Bernoulli polynomial."""
    period = runner.period * frame.tempo
    for sample in range(SAMPLES):
        progress = (sample + 0.5) / SAMPLES
        arm = scaled(usual_arm(runner, stride, step, frame, progress), 1 / runner.length)
        impulse = _impulse(runner, stride, frame, sample / SAMPLES, (sample + 1) / SAMPLES)
        effect = _effect(runner, arm, scaled(_aim(runner, stride, step, frame, arm), impulse))
        due = stride.due + progress * stride.stance_time / runner.period
        for k in range(CHECKPOINTS):
            phase = mover.status.phase + gap * (k + 1) / period
            phase -= clamp(phase - runner.leap_from, 0.0, runner.leap_left / runner.period)
            since = (phase - due) % 1
            speed, place = 0.5 - since, -period / 2 * (since * since - since + 1 / 6)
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
        arm = usual_arm(runner, stride, step, frame, progress)
        if planted:
            arm = plus(of(stride.arm), frame.velocity, (first - progress) * seconds)
        arm = scaled(arm, 1 / runner.length)
        impulse = _impulse(runner, stride, frame, progress - part / 2, progress + part / 2)
        aim, interval = _aim(runner, stride, step, frame, arm), int(time / gap)
        along = _effect(runner, arm, aim)
        _add_freedom(moments[interval], along, impulse, time)
        for axis in range(2):
            way = (1.0 - axis, float(axis), 0.0)
            across = _effect(runner, arm, way)
            _add_freedom(moments[interval], across, impulse * runner.c_across, time)
            if not planted:  # Moving the foot moves the force, and tilts it back towards the same point.
                moved, tilting = _effect(runner, way, aim), 1 / max(runner.aim - arm[2], 0.3)
                for i in range(OUTPUTS):
                    change = impulse * ((moved[i] if i > 2 else 0.0) - across[i] * tilting)
                    for k in range(interval, CHECKPOINTS):
                        shift[axis, OUTPUTS * k + i] += change * _lever(i, gap * (k + 1) - time)
        if step.rolls:
            twist = (0.0, 0.0, 0.0, 0.0, 0.0, runner.length**2 / runner.gyration[2])
            _add_freedom(moments[interval], twist, impulse * runner.c_torsion, time)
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
def _foothold_freedom(runner: Row, stride: Row, step: Row, axis: int, next_one: bool) -> float:
    """A foot that is about to land can no longer go somewhere else."""
    return float((runner.c_place if axis else runner.c_place_side) / stride.share / 2)


@kernel
def _add_foothold(runner: Row, stride: Row, step: Row, shift: Array, next_one: bool, gram: Array) -> None:
    for axis in range(2):
        freedom = _foothold_freedom(runner, stride, step, axis, next_one)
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
def _choose(runner: Row, stride: Row, step: Row, frame: Frame, gap: float, prices: Array, shift: Array) -> None:
    """Read one leg's push and foothold from the solution, which gives a price for each error."""
    store(stride.force, ZERO)
    stride.torsion = 0.0
    if step.swinging:
        for axis in range(2):
            worth = 0.0
            for i in range(UNKNOWNS):
                worth -= prices[i] * shift[axis, i]
            wanted = clamp(
                worth * _foothold_freedom(runner, stride, step, axis, True), -runner.most_shift, runner.most_shift
            )
            stride.shift[axis] += (wanted * runner.length - stride.shift[axis]) * min(12 * frame.tempo * frame.dt, 1.0)
        return
    start, end = clamp(step.progress, 0.0, 1.0), clamp(step.progress + frame.dt / stride.stance_time, 0.0, 1.0)
    usual = _impulse(runner, stride, frame, start, end) / (frame.tempo * frame.dt) * frame.gravity
    arm = scaled(plus(of(stride.arm), frame.velocity, -frame.dt / 2), 1 / runner.length)
    aim = _aim(runner, stride, step, frame, arm)
    lift = usual * clamp(1 + runner.sag + _worth(prices, _effect(runner, arm, aim), gap), 0.0, 2.5)
    x = aim[0] * lift + usual * runner.c_across * _worth(prices, _effect(runner, arm, (1.0, 0.0, 0.0)), gap)
    y = aim[1] * lift + usual * runner.c_across * _worth(prices, _effect(runner, arm, (0.0, 1.0, 0.0)), gap)
    # Friction limits the force along the ground, and a foot that slides is pushed back against its slide.
    holding = runner.grip * usual / (frame.tempo * runner.length)
    x, y = x + holding * stride.slip[0] + frame.slope[0] * lift, y + holding * stride.slip[1] + frame.slope[1] * lift
    grip = min(1.0, runner.cone * lift / (math.hypot(x, y) + 1e-30))
    touching = clamp(1 - step.clearance / (runner.feel * runner.length), 0.0, 1.0)
    x, y = (x * grip - frame.slope[0] * lift) * touching, (y * grip - frame.slope[1] * lift) * touching
    store(stride.force, (x, y + runner.thrust * usual * touching, lift))
    if step.rolls:
        twist = _worth(prices, (0.0, 0.0, 0.0, 0.0, 0.0, runner.length**2 / runner.gyration[2]), gap)
        stride.torsion = clamp(usual * runner.c_torsion * twist, -0.06 * lift, 0.06 * lift) * runner.length


@kernel
def bounce_at_landing(runner: Row, strides: Table, steps: Table, leg: int, frame: Frame) -> float:
    """How far the orbit holds a hip above its mean height as its foot lands or leaves, whichever is higher."""
    highest, period = -math.inf, runner.period * frame.tempo
    for end in range(2):
        phase, rise = strides[leg].due + end * strides[leg].stance_time / runner.period, 0.0
        for k in range(len(strides)):
            stride = strides[k]
            effect = 1 + steps[k].neutral[1] * steps[leg].hip_offset[1] / runner.gyration[0]
            for sample in range(SAMPLES):
                since = (phase - stride.due - (sample + 0.5) / SAMPLES * stride.stance_time / runner.period) % 1
                impulse = _impulse(runner, stride, frame, sample / SAMPLES, (sample + 1) / SAMPLES)
                rise -= impulse * effect * period / 2 * (since * since - since + 1 / 6)
        highest = max(highest, rise)
    return float(highest * runner.length)
