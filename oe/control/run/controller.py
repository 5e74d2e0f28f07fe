"""Running, for any number of legs in any order. The controller plans forces, where the walker plans places.

It takes the legs from the walking controller as speed rises, and hands them back as it falls. All that comes out is
a rate and a softness for each motor.
"""

import math

from oe.control.components import NO_LIMIT, WALKING
from oe.control.dynamics import angular_momentum, release
from oe.control.ground import ROOF, HeightGrid, ground_layer, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.run.legs import in_own_axes, move_leg, pressing_point
from oe.control.run.lookout import GROUNDED, floor_ahead, meet_solid, plan_swerve, speed_for_ground
from oe.control.run.pace import asked_speed, feel_strain, govern, steer, walking_speeds
from oe.control.run.planner import attitude, bounce_at_landing, plan
from oe.control.run.stride import Frame, advance_foot, advance_stride, start_leap, time_landing, time_stride
from oe.control.walk.controller import follow_the_back
from oe.control.walk.footsteps import feel_foot
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import position, turned, unturned
from oe.core.vectors import UP, ZERO, Row, Vec, add_to, clamp, cross, eased, minus, of, plus, scaled, store

# Speeds are in sqrt(g h). The first is a Froude number of 0.5.
BREAK_INTO_RUN, DROP_TO_WALK, SLOWEST_RUN = 0.707, 0.62, 0.25
GALLOP_FROM, GALLOP_UNTIL, RACING = 1.7, 1.45, 2.0
WET, STEADY = 0.1, 0.9  # It cannot run with this much of it under water, or start to with a tilt past this cosine.
LONGEST_TRAVEL = 0.1  # In leg lengths, in one step of the physics. It matters only when a host sets a long step.
LOWEST = 0.75  # of its standing height


@system
def run(
    runners: Table,
    strides: Table,
    earlier: Table,
    obstacles: Table,
    movers: Movers,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    layers: Array,
    step: float,
    dt: float,
) -> None:
    gravity = mediums[0].felt_gravity
    for entity in range(len(movers.build)):
        mover, runner = mover_at(movers, entity), runners[entity]
        if mover.controls.manual or not mover.build.leg_count:
            continue
        first, last = mover.build.first_leg, mover.build.first_leg + mover.build.leg_count
        asked, was_running = asked_speed(mover, runner, gravity), mover.status.running
        asked = min(asked, LONGEST_TRAVEL * mover.build.stride_length / step)
        ground, runner.safe_speed = ground_under(layers, mover), math.inf
        if runner.runs and mover.status.mode == WALKING and (mover.controls.effort or runner.always or was_running):
            _look_ahead(mover, runner, strides[first:last], obstacles, layers, mediums[0])
        asked = min(asked, max(runner.safe_speed, walking_speeds(mover, runner, gravity)[0]))
        _choose_gait(mover, runner, asked, gravity, dt)
        if mover.status.running and not was_running:
            _take_over(mover, runner, strides[first:last], steps[first:last], gravity)
        elif was_running and not mover.status.running:
            _hand_back(mover, legs[first:last], steps[first:last], axes)
        if mover.status.running:
            for row in range(first, last):
                feel_foot(mover, legs[row], steps[row], links, obstacles, ground)
                _feel_drift(strides[row], steps[row], links, earlier, runner.last_tick)
            spin = _whole_spin(mover, runner, links, earlier, dt)
            follow_the_back(mover, steps, links, axes, habits)
            own = legs[first:last], strides[first:last], steps[first:last]
            frame = _take_bearings(mover, runner, *own, spin, ground, gravity, step, dt)
            _run_one(mover, runner, *own, asked, frame, ground, links, axes, habits)


@kernel
def _look_ahead(mover: Mover, runner: Row, strides: Table, obstacles: Table, layers: Array, medium: Row) -> None:
    gravity, tops = medium.felt_gravity, ground_layer(layers, mover, ROOF)
    if not mover.status.running:
        runner.speed = mover.walk.ground_speed
    plan_swerve(mover, runner, obstacles, tops)
    safe = speed_for_ground(mover, runner, ground_under(layers, mover), medium.water_level, gravity)
    runner.safe_speed = min(safe, meet_solid(mover, runner, strides, obstacles, tops, gravity))


@kernel
def _choose_gait(mover: Mover, runner: Row, asked: float, gravity: float, dt: float) -> None:
    status, walk = mover.status, mover.walk
    unit, (slow, hurried) = math.sqrt(gravity * mover.build.hip_height), walking_speeds(mover, runner, gravity)
    walk.hurry = clamp((asked - slow) / max(hurried - slow, 1e-9), 0.0, 1.0)
    able = runner.runs and status.mode == WALKING and mover.now.wet < WET
    able = able and not (status.fallen or mover.controls.limp or walk.jump_time)
    if status.running:
        slowest = (SLOWEST_RUN if runner.always else DROP_TO_WALK) * unit
        status.running = able and (max(asked, runner.speed) > slowest or runner.leap_left > 0)
    else:
        least = (1.2 * SLOWEST_RUN if runner.always else BREAK_INTO_RUN) * unit
        ready = walk.ground_speed > 0.9 * least or walk.effort > 0.95 or walk.target_velocity[1] > least
        status.running = able and asked > least and ready and mover.now.up[2] > STEADY
    runner.fast = status.running and runner.speed > (GALLOP_UNTIL if runner.fast else GALLOP_FROM) * unit
    status.gait, status.taut = runner.gaits[status.running + runner.fast], status.running or walk.jump_time > 0
    share = unit / mover.build.hip_height * dt
    racing = min(runner.speed / (RACING * unit), 1.0) * status.running
    walk.racing += clamp(racing - walk.racing, -share, share)
    walk.bounding += clamp(runner.flexes[runner.fast] - walk.bounding, -share / 4, share / 4)


@kernel
def _take_over(mover: Mover, runner: Row, strides: Table, steps: Table, gravity: float) -> None:
    """Start a run from wherever the feet are in the walk."""
    runner.speed = max(in_own_axes(mover, of(mover.now.velocity))[1], 0.0)
    runner.sag = runner.nod = runner.thrust = runner.last_tick = runner.leap_time = runner.leap_left = (
        runner.stumble
    ) = mover.walk.swerve = 0.0
    runner.bias[:] = runner.strains[:] = runner.acceleration[:] = runner.pushed[:] = 0.0
    time_stride(mover, runner, strides, math.sqrt(gravity / runner.length))
    off = ZERO
    for k in range(len(strides)):
        stride, step = strides[k], steps[k]
        duty, left = stride.stance_time / runner.period, 1 - step.progress
        stride.due = mover.status.phase + (left * (1 - duty) if step.swinging else 1 - duty + left * duty)
        store(stride.lifted, (step.lifted[0], step.lifted[1], 0.0))
        store(stride.earlier_tip, of(step.tip))
        stride.shift[:] = stride.lean[:] = stride.load = stride.miss = stride.bounce = 0.0
        angle = math.tau * (stride.lands[0] - stride.due)
        off = plus(off, (math.cos(angle), math.sin(angle), 0.0), 1.0)
    shift = math.atan2(off[1], off[0]) / math.tau  # The stride's phase is set to suit the feet.
    mover.status.phase += shift
    for stride in strides:
        stride.due += shift


@kernel
def _hand_back(mover: Mover, legs: Table, steps: Table, axes: Table) -> None:
    """Set the walk's phase so that the highest foot goes on swinging, and any other that is up comes down."""
    mover.status.limit, mover.status.stepping, mover.walk.ground_speed = NO_LIMIT, True, mover.walk.target_velocity[1]
    mover.walk.swerve = 0.0
    mover.walk.effort, gait, latest = min(mover.walk.effort, 0.6), mover.build.gaits[1], 0
    for k in range(len(legs)):
        release(legs[k], axes)
        if (steps[k].swinging, -steps[k].progress) > (steps[latest].swinging, -steps[latest].progress):
            latest = k
    step, duty, lag = steps[latest], 0.53, gait[3]
    phase = (
        (duty + (1 - duty) * step.progress if step.swinging else duty * step.progress) - step.rank * lag - step.offset
    )
    mover.status.phase += (phase - mover.status.phase + 0.5) % 1 - 0.5


@kernel
def _feel_drift(stride: Row, step: Row, links: Table, earlier: Table, seconds: float) -> None:
    girdle, before = links[step.girdle], earlier[step.girdle]
    was = plus(position(before), turned(before, unturned(girdle, minus(of(step.tip), position(girdle)))), 1.0)
    store(stride.drift, scaled(minus(of(step.tip), was), 1 / seconds) if seconds else ZERO)


@kernel
def _whole_spin(mover: Mover, runner: Row, links: Table, earlier: Table, dt: float) -> Vec:
    """Angular momentum over inertia, in the runner's axes. Unlike the trunk's spin, swinging legs do not disturb it."""
    momentum = angular_momentum(mover, links, earlier, runner.last_tick or dt)
    if not runner.last_tick:
        return (0.0, 0.0, mover.walk.turn_rate)
    x, y, z = in_own_axes(mover, momentum)
    return (x / runner.gyration[0], y / runner.gyration[1], z / runner.gyration[2])


@kernel
def _take_bearings(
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
    """Estimate how the body is moving, and find the height at which every foot can reach the ground."""
    w, late = math.sqrt(gravity / runner.length), runner.last_tick / 2  # Speeds are means over the last tick.
    velocity = plus(in_own_axes(mover, of(mover.now.velocity)), of(runner.pushed), late)
    x, y, _ = in_own_axes(mover, cross(UP, of(mover.now.up)))
    trunk = (x, y, math.sin(mover.now.heading - mover.walk.target_heading))
    # The trunk rocks against the legs. The whole body's tilt follows its own spin, and the trunk's only slowly.
    add_to(runner.tilt, minus(spin, (0.0, 0.0, mover.walk.turn_rate)), runner.last_tick)
    add_to(runner.tilt, minus(trunk, of(runner.tilt)), min(runner.trust * w * dt, 1.0) if runner.last_tick else 1.0)
    runner.speed, runner.last_tick = eased(runner.speed, velocity[1], 2 * w * dt), dt
    time_stride(mover, runner, strides, w)
    floor, slope = floor_ahead(mover, runner, ground, 0.0)
    height, tilting, spread = math.inf, 0.0, 0.1 * runner.length**2
    for k in range(len(strides)):
        stride, hip, out = strides[k], steps[k].hip_offset, steps[k].neutral[0] - steps[k].hip_offset[0]
        stride.track = hip[0] * runner.width + out * (runner.width + (1 - runner.width) * stride.sprawl)
        along = runner.speed * stride.stance_time / 2 + math.fabs(steps[k].neutral[1] - hip[1]) / 2
        room = (runner.stretch * stride.length) ** 2 - (stride.track - hip[0]) ** 2 - along**2
        tallest = math.sqrt(max(room, 0.0)) + legs[k].sole - hip[2] - stride.bounce
        tallest -= max(tallest - runner.height * mover.build.stand_height, 0.0) * (
            1 - runner.unfold * mover.walk.racing
        )
        height = min(height, tallest - runner.nod * hip[1])
        ahead = steps[k].neutral[1] * stride.share * len(strides) * (len(strides) > 2)
        tilting, spread = tilting + (tallest - runner.height * mover.build.stand_height) * ahead, spread + ahead**2
    runner.nod = eased(runner.nod, clamp(runner.level * tilting / spread, -0.2, 0.2), w * dt)
    leaning = math.sqrt(1 + (runner.acceleration[0] / gravity) ** 2)
    height = max(height, LOWEST * mover.build.stand_height) / leaning
    return Frame(gravity, w, velocity, plus(spin, of(runner.pushed[3:]), late), floor, slope, height, step, dt)


@kernel
def _run_one(
    mover: Mover,
    runner: Row,
    legs: Table,
    strides: Table,
    steps: Table,
    asked: float,
    frame: Frame,
    ground: HeightGrid,
    links: Table,
    axes: Table,
    habits: Table,
) -> None:
    """One tick: choose a speed and a turn, time each foot, plan the pushes, and move each leg."""
    feel_strain(mover, runner, strides, steps, frame)
    govern(mover, runner, asked, frame)
    if mover.delayed.rise > 0 and runner.least_duty[runner.fast] < GROUNDED:
        start_leap(mover, runner, strides, frame.gravity)
    time_landing(mover, runner, frame)
    low = (frame.floor + frame.height - mover.now.centre[2]) / runner.length
    runner.sag = clamp(runner.sag + runner.sag_gain * low * frame.tempo * frame.dt * (not runner.leap_left), -0.3, 0.8)
    tipped = minus(of(runner.tilt), attitude(mover, runner, frame.slope, frame.gravity))
    for k, gain in enumerate((runner.pitch_bias, runner.roll_bias, runner.roll_bias)):
        runner.bias[k] = clamp(runner.bias[k] + gain * tipped[k] * frame.tempo * frame.dt, -0.5, 0.5)
    slow = (mover.walk.target_velocity[1] - frame.velocity[1]) / runner.length
    runner.thrust = clamp(
        runner.thrust + runner.thrust_gain * slow * frame.dt, -0.1, runner.most_thrust * mover.walk.racing
    )
    for k in range(len(strides)):
        stride, step, was_swinging = strides[k], steps[k], steps[k].swinging
        stride.slip[0], stride.slip[1], _ = in_own_axes(
            mover, scaled(minus(of(step.tip), of(stride.earlier_tip)), 1 / frame.dt)
        )
        store(stride.earlier_tip, of(step.tip))
        advance_foot(mover, runner, stride, step, frame)
        if step.swinging and not was_swinging:
            stride.bounce = eased(stride.bounce, bounce_at_landing(runner, strides, steps, k, frame), 0.5)
        store(stride.arm, in_own_axes(mover, minus(pressing_point(runner, legs[k], step, links), of(mover.now.centre))))
    plan(mover, runner, strides, steps, frame, ground)
    force, moment = (0.0, 0.0, -frame.gravity), ZERO
    for stride in strides:
        force, moment = plus(force, of(stride.force), 1.0), plus(moment, cross(of(stride.arm), of(stride.force)), 1.0)
    for k in range(3):
        runner.pushed[k], runner.pushed[3 + k] = force[k], moment[k] / runner.gyration[k]
    for k in range(len(strides)):
        move_leg(mover, runner, strides[k], legs[k], steps[k], frame, links, axes, habits)
    steer(mover, runner, frame)
    advance_stride(mover, runner, frame.dt)
