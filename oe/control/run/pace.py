"""How fast a runner goes, and how it turns. It speeds up until some part of its body has nothing left to give."""

import math

from oe.control.components import BONE, BREATH, GROUND, NO_LIMIT, SUPPORT, WALKING
from oe.control.mover import Mover
from oe.control.run.lookout import WIDEST_SWERVE
from oe.control.run.planner import attitude
from oe.control.run.speeds import effort_share
from oe.control.run.stride import Frame, swing_time
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp, eased, minus, of
from oe.habitat.conditions import EARTH_GRAVITY

_effort_share = kernel(effort_share)
SPEED = 0  # The place of `speed` among a Gait's fields.
JOG = 0.75  # Strain never slows it below this, in sqrt(g h).
SWERVE_GAIN = 1.0  # in w
WIDEST_YAW = 0.8  # The sine of the largest error of heading that it turns back to recover.


@kernel
def walking_speeds(mover: Mover, runner: Row, gravity: float) -> tuple[float, float]:
    """Those of the walking controller, with no effort and with all."""
    build = mover.build
    unit = math.sqrt(gravity * build.hip_height * build.stride_share)
    return build.gaits[0, SPEED] * unit, build.gaits[1, SPEED] * build.sprint_scale * unit


@kernel
def asked_speed(mover: Mover, runner: Row, gravity: float) -> float:
    """What the controls ask for. Effort goes evenly from a walk towards its top speed, and full effort knows no limit."""
    forward, (walk, hurried) = max(mover.delayed.forward, 0.0), walking_speeds(mover, runner, gravity)
    effort = mover.controls.effort * mover.energy.throttle_limit * forward
    if not runner.runs:
        return float(walk + max(min(hurried, runner.fastest_walk) - walk, 0.0) * effort)
    top = max(mover.build.top_speed * min(math.sqrt(gravity / EARTH_GRAVITY), 1.0), hurried)
    return float(walk * forward + (top - walk) * _effort_share(effort))


@kernel
def feel_strain(mover: Mover, runner: Row, strides: Table, steps: Table, frame: Frame) -> None:
    """Measure how near each limit is, where 1 is at it."""
    load = miss = bone = 0.0
    for k in range(len(strides)):
        stride = strides[k]
        load += stride.share * (stride.load if steps[k].swinging else runner.strains[0] * runner.most_load)
        miss += stride.miss * steps[k].swinging / len(strides)
        peak = math.pi / 2 * stride.share * runner.period / stride.stance_time * frame.gravity / EARTH_GRAVITY
        bone = max(bone, peak / stride.breaking)
    x, y, z = minus(of(runner.tilt), attitude(mover, runner, frame.slope, frame.gravity))
    upset = (
        math.hypot(x, y)
        + 0.2 * math.fabs(z)
        + max(frame.floor + frame.height - mover.now.centre[2], 0.0) / runner.length
    )
    upset += 0.3 * math.fabs(frame.velocity[0] - mover.walk.target_velocity[0]) / (frame.tempo * runner.length)
    hurried = swing_time(runner, frame.tempo) / (runner.period * (1 - runner.least_duty[runner.fast]))
    hurried *= strides[0].stance_time < 1.1 * runner.period * runner.least_duty[runner.fast]
    miss = max(miss, hurried / 1.15 * runner.most_miss)
    share = 1.5 * frame.tempo * frame.dt
    for k, strain in enumerate((load / runner.most_load, miss / runner.most_miss, bone, upset / runner.most_upset)):
        runner.strains[k] = eased(runner.strains[k], strain, share)


@kernel
def govern(mover: Mover, runner: Row, asked: float, frame: Frame) -> None:
    """Move the target speed towards what is asked, as far as strain allows."""
    walk, w, dt, g = mover.walk, frame.tempo, frame.dt, frame.gravity
    spare, limit = 1.0, NO_LIMIT
    for k in range(4):
        own = runner.keen * (1 - runner.strains[k] / (1.0 if SUPPORT + k == BONE else runner.bold))
        if own < spare:
            spare, limit = own, SUPPORT + k
    runner.stumble = clamp(runner.strains[3] - 1, 0.0, 1.0)
    if walk.target_velocity[1] < JOG * math.sqrt(g * mover.build.hip_height):
        spare = max(spare, 0.3)
    wanted = (asked - walk.target_velocity[1]) / (0.3 * w * runner.length)
    mover.status.limit = (
        limit
        if spare < wanted
        else GROUND
        if asked >= runner.safe_speed
        else BREATH
        if mover.energy.throttle_limit < 1
        else NO_LIMIT
    )
    keen = clamp(min(spare, wanted), -runner.brake * mover.build.turn_scale[WALKING] / runner.haste, 1.0)
    keen *= 1 if keen < 0 else 1 / (1 + runner.fade * runner.speed / (w * runner.length))
    keen = min(keen, 1 - runner.circle * math.fabs(runner.acceleration[0]) / (runner.corner * g))
    runner.acceleration[1] = eased(runner.acceleration[1], keen * runner.haste * g, 2 * w * dt)
    lead = runner.lead * w * runner.length
    walk.target_velocity[1] = clamp(
        walk.target_velocity[1] + runner.acceleration[1] * dt,
        runner.speed - lead,
        runner.speed + lead * clamp(0.6 + 2 * runner.acceleration[1] / (runner.haste * g), 0.0, 1.0),
    )
    walk.target_velocity[0] *= 1 - w * dt


@kernel
def steer(mover: Mover, runner: Row, frame: Frame) -> None:
    """Turn the heading to hold, no harder than the feet's grip allows."""
    walk, build, w, dt = mover.walk, mover.build, frame.tempo, frame.dt
    cornering = runner.corner * build.turn_scale[WALKING] * frame.gravity / max(runner.speed, 1e-9)
    cornering *= clamp(1 - runner.shy * (max(runner.strains[0], runner.strains[3]) - 0.6), 0.3, 1.0)
    fastest = min(runner.turn * w * min(1.0, build.hip_height / build.footprint), cornering)
    lagging = -runner.tilt[2] * math.copysign(1.0, walk.turn_rate)
    fastest *= clamp(1.3 - runner.patience * lagging, 0.1, 1.0)
    steered = mover.delayed.turn * fastest
    swerving = clamp(steered - SWERVE_GAIN * w * (runner.swerve_to - walk.swerve), -fastest, fastest)
    walk.swerve = clamp(walk.swerve + (steered - swerving) * dt, -WIDEST_SWERVE, WIDEST_SWERVE)
    walk.turn_rate = eased(walk.turn_rate, swerving, 1.5 * w * dt)
    runner.acceleration[0] = -walk.turn_rate * runner.speed
    astray = clamp(math.sin(walk.target_heading + walk.turn_rate * dt - mover.now.heading), -WIDEST_YAW, WIDEST_YAW)
    walk.target_heading = mover.now.heading + math.asin(astray)
