"""Running, for any number of legs in any order. The controller plans forces, where the walker plans places.

It takes the legs from the walking controller as speed rises, and hands them back as it falls. All that comes out is
a rate and a softness for each motor.
"""

import math

from oe.control.components import NO_LIMIT, WALKING
from oe.control.dynamics import release
from oe.control.ground import ROOF, HeightGrid, ground_layer, ground_under
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.run.bearings import feel_girdle, take_bearings, whole_spin
from oe.control.run.leaping import start_leap, time_landing
from oe.control.run.legs import move_leg, pressing_point
from oe.control.run.lookout import avoid_solids, speed_for_ground
from oe.control.run.pace import asked_speed, feel_strain, govern, steer, walking_speeds
from oe.control.run.planner import plan
from oe.control.run.pushes import bounce_at_landing
from oe.control.run.stride import Frame, advance_foot, in_own_axes, time_stride
from oe.control.walk.controller import follow_the_back
from oe.control.walk.footsteps import feel_foot
from oe.control.walks import Gait
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import ZERO, Row, clamp, cross, eased, minus, of, plus, store

# Speeds are in sqrt(g h). The first is a Froude number of 0.5.
BREAK_INTO_RUN, DROP_TO_WALK = 0.707, 0.62
FLOUNDERING, UNSTEADY = 0.45, 0.5  # Held below this speed, with this strain on its balance, it is better walking.
RECOVERY = 5.0  # It then walks gently for this long, in sqrt(h / g).
FORCED_RUN, FORCED_WALK = 0.3, 0.25  # The same for a gait that the player chose.
GALLOP_FROM, GALLOP_UNTIL, RACING = 1.55, 1.3, 2.0
NEARLY, ALL_OUT = 0.9, 0.95  # It breaks into a run at this share of the speed, or when its walk has this much effort.
WET, STEADY = 0.1, 0.9  # It cannot run with this much of it under water, or start to with a tilt past this cosine.
LONGEST_TRAVEL = 0.1  # In leg lengths, in one step of the physics. It matters only when a host sets a long step.
BRISK, FLEX_RATE = 0.6, 0.25  # The effort of the walk that follows a run, and how fast a back starts, in sqrt(g / h).
DUTY, LAG = Gait._fields.index("duty"), Gait._fields.index("lag")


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
        own, was_running = (legs[first:last], strides[first:last], steps[first:last]), mover.status.running
        runner.safe_speed = math.inf
        if runner.runs and mover.status.mode == WALKING and (mover.controls.effort or runner.always or was_running):
            _look_ahead(mover, runner, obstacles, layers, mediums[0])
        asked = min(asked_speed(mover, runner, gravity), LONGEST_TRAVEL * mover.build.stride_length / step)
        asked = min(asked, max(runner.safe_speed, walking_speeds(mover, gravity)[0]))
        runner.shaken = max(runner.shaken - dt, 0.0)
        if runner.shaken or (mover.build.winged and mover.delayed.rise > 0):  # A flyer takes off from a walk.
            asked = min(asked, walking_speeds(mover, gravity)[0])
        _choose_gait(mover, runner, asked, gravity, dt)
        if mover.status.running and not was_running:
            _take_over(mover, runner, own[1], own[2], gravity)
        elif was_running and not mover.status.running:
            _hand_back(mover, own[0], own[2], axes)
        if mover.status.running:
            ground = ground_under(layers, mover)
            for row in range(first, last):
                feel_foot(mover, legs[row], steps[row], links, obstacles, ground)
                strides[row].home[0] = eased(strides[row].track[0], strides[row].track[1], mover.walk.racing)
                feel_girdle(strides[row], steps[row], links, earlier, runner.last_tick)
            follow_the_back(mover, steps, links, axes, habits)
            spin = whole_spin(mover, runner, links, earlier)
            frame = take_bearings(mover, runner, *own, spin, ground, gravity, step, dt)
            _run_one(mover, runner, *own, asked, frame, ground, links, axes, habits)


@kernel
def _look_ahead(mover: Mover, runner: Row, obstacles: Table, layers: Array, medium: Row) -> None:
    gravity, tops = medium.felt_gravity, ground_layer(layers, mover, ROOF)
    if not mover.status.running:
        runner.speed = mover.walk.ground_speed
    safe = speed_for_ground(mover, runner, ground_under(layers, mover), medium.water_level, gravity)
    runner.safe_speed = min(safe, avoid_solids(mover, runner, obstacles, tops, gravity))


@kernel
def _choose_gait(mover: Mover, runner: Row, asked: float, gravity: float, dt: float) -> None:
    """Walk, run slowly or run fast, by the Froude number. A walker is told how much to hurry."""
    status, walk = mover.status, mover.walk
    unit, (slow, hurried) = math.sqrt(gravity * mover.build.hip_height), walking_speeds(mover, gravity)
    walk.hurry = clamp((asked - slow) / max(hurried - slow, 1e-9), 0.0, 1.0)
    able = runner.runs and status.mode == WALKING and mover.now.wet < WET
    able = able and not (status.fallen or mover.controls.limp or walk.jump_time)
    if status.running:
        slowest = (FORCED_WALK if runner.always else DROP_TO_WALK) * unit
        floundering = runner.speed < FLOUNDERING * unit and runner.strains[-1] > UNSTEADY and not runner.always
        status.running = able and (max(asked, runner.speed) > slowest or runner.leap_left > 0) and not floundering
        runner.shaken = RECOVERY * mover.build.hip_height / unit * floundering
    else:
        least = (FORCED_RUN if runner.always else BREAK_INTO_RUN) * unit
        ready = walk.ground_speed > NEARLY * least or walk.effort > ALL_OUT or walk.target_velocity[1] > least
        status.running = able and asked > least and ready and mover.now.up[2] > STEADY
    runner.fast = status.running and runner.speed > (GALLOP_UNTIL if runner.fast else GALLOP_FROM) * unit
    status.gait, status.taut = runner.gaits[status.running + runner.fast], status.running or walk.jump_time > 0
    share = unit / mover.build.hip_height * dt
    racing = min(runner.speed / (RACING * unit), 1.0) * status.running
    walk.racing += clamp(racing - walk.racing, -share, share)
    walk.bounding += clamp(runner.flexes[runner.fast] - walk.bounding, -FLEX_RATE * share, FLEX_RATE * share)


@kernel
def _take_over(mover: Mover, runner: Row, strides: Table, steps: Table, gravity: float) -> None:
    """Start a run from wherever the feet are in the walk."""
    runner.speed = max(in_own_axes(mover, of(mover.now.velocity))[1], 0.0)
    runner.sag = runner.nod = runner.thrust = runner.cycling = 0.0
    runner.last_tick = runner.leap_time = runner.leap_left = 0.0
    runner.bias[:] = runner.strains[:] = runner.gaining[:] = runner.pushed[:] = 0.0
    mover.walk.swerve = mover.walk.target_velocity[0] = mover.walk.rock_height = 0.0
    time_stride(mover, runner, strides, 0.0, math.sqrt(gravity / runner.length))
    off = ZERO
    for k in range(len(strides)):
        stride, step = strides[k], steps[k]
        duty, left = stride.stance_time / runner.period, 1 - step.progress
        stride.due = mover.status.phase + (left * (1 - duty) if step.swinging else 1 - duty + left * duty)
        store(stride.lifted, (step.lifted[0], step.lifted[1], 0.0))
        stride.shift[:] = stride.load = stride.miss = stride.bounce = 0.0
        angle = math.tau * (stride.lands[0] - stride.due)
        off = plus(off, (math.cos(angle), math.sin(angle), 0.0), 1.0)
    shift = math.atan2(off[1], off[0]) / math.tau  # The stride's phase is set to suit the feet.
    mover.status.phase += shift
    for stride in strides:
        stride.due += shift


@kernel
def _hand_back(mover: Mover, legs: Table, steps: Table, axes: Table) -> None:
    """Set the walk's phase so that the foot that lifted last goes on swinging, and any other that is up comes down."""
    status, walk, gaits, latest = mover.status, mover.walk, mover.build.gaits, 0
    status.limit, status.stepping, walk.ground_speed = NO_LIMIT, True, walk.target_velocity[1]
    walk.swerve, walk.effort = 0.0, min(walk.effort, BRISK)
    for k in range(len(legs)):
        release(legs[k], axes)
        if (steps[k].swinging, -steps[k].progress) > (steps[latest].swinging, -steps[latest].progress):
            latest = k
    step, duty = steps[latest], eased(gaits[0, DUTY], gaits[1, DUTY], walk.effort)
    phase = duty + (1 - duty) * step.progress if step.swinging else duty * step.progress
    status.phase += (phase - step.rank * gaits[1, LAG] - step.offset - status.phase + 0.5) % 1 - 0.5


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
    if mover.delayed.rise > 0:
        start_leap(mover, runner, strides, frame.gravity)
    time_landing(mover, runner, strides, frame)
    for k in range(len(strides)):
        stride, step, was_swinging = strides[k], steps[k], steps[k].swinging
        advance_foot(mover, runner, stride, step, frame.dt)
        if step.swinging and not was_swinging:
            stride.bounce = (stride.bounce + bounce_at_landing(runner, strides, k, step.hip_offset[1], frame)) / 2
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
    mover.status.phase += frame.dt / runner.period
