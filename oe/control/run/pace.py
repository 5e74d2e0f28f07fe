"""How fast a runner goes, and how it turns. It speeds up until some part of its body has nothing left to give."""

import math

from oe.control.components import BONE, BREATH, GROUND, NO_LIMIT, SUPPORT, WALKING
from oe.control.mover import Mover
from oe.control.run.lookout import WIDEST_SWERVE
from oe.control.run.pushes import attitude
from oe.control.run.speeds import effort_share
from oe.control.run.stride import Frame, swing_time
from oe.control.walks import Gait
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import Row, clamp, eased, minus, of
from oe.habitat.conditions import EARTH_GRAVITY

SPEED = Gait._fields.index("speed")
# The limits. A plan may ask a joint for a little more than it has, since the landing itself does some of the work.
MOST_LOAD, MOST_MISS, MOST_HURRY = 1.2, 0.085, 1.15  # of a joint's strength, in L, and against a swing's usual speed
YAW_UPSET, SLIDE_UPSET = 0.2, 0.3  # How much a radian of yaw and w L of sideways speed count, against a radian of tilt.
STRAIN_GAIN, EASING, TURN_GAIN, SWERVE_GAIN = 1.5, 2.0, 1.2, 1.0  # in w = sqrt(g / L)
KEENNESS, APPROACH = 2.5, 0.3  # It eases off over 1 / this of a limit, and within this many w L of the speed asked.
FADING, TURNING_LOSS = 0.2, 0.5  # Acceleration falls with each w L of speed, and in the hardest turn.
BRAKING, LEAD = 0.36, 0.42  # In g, and how far its target speed may be from its speed, in w L.
UNEVEN, CALMING = 0.1, 0.15  # On this slope it is fully wary, and that fades at this rate, in w.
JOG, JOGGING = 0.75, 0.3  # Below this, in sqrt(g h), strain leaves it this share of its acceleration.
EASY_STRAIN, GENTLEST_TURN = 0.6, 0.3  # Past the first it turns less hard, down to this share.
PATIENCE, WIDEST_YAW = 4.5, 0.55  # Its turn slows for each radian that its hips lag, and it recovers this sine at most.
_effort_share = kernel(effort_share)


@kernel
def walking_speeds(mover: Mover, gravity: float) -> tuple[float, float]:
    """Those of the walking controller, with no effort and with all."""
    build = mover.build
    unit = math.sqrt(gravity * build.hip_height * build.stride_share)
    return build.gaits[0, SPEED] * unit, build.gaits[1, SPEED] * build.sprint_scale * unit


@kernel
def asked_speed(mover: Mover, runner: Row, gravity: float) -> float:
    """What the controls ask for. Effort goes evenly from a walk towards top speed, and full effort asks for more."""
    forward, (walk, hurried) = max(mover.delayed.forward, 0.0), walking_speeds(mover, gravity)
    effort = mover.controls.effort * mover.energy.throttle_limit * forward
    if not runner.runs:
        return float(walk + max(min(hurried, runner.fastest_walk) - walk, 0.0) * effort)
    top = max(mover.build.top_speed * min(math.sqrt(gravity / EARTH_GRAVITY), 1.0), hurried)
    return float(walk * forward + (top - walk) * _effort_share(effort))


@kernel
def feel_strain(mover: Mover, runner: Row, strides: Table, steps: Table, frame: Frame) -> None:
    """Measure how near each limit is: the legs' push, their swing, their bones, and its balance."""
    support = swing = bone = stance_time = 0.0
    for k in range(len(strides)):
        stride = strides[k]
        support += stride.share * (stride.load / MOST_LOAD if steps[k].swinging else runner.strains[0])
        swing += stride.miss * steps[k].swinging / MOST_MISS / len(strides)
        peak = math.pi / 2 * stride.share * runner.period / stride.stance_time * frame.gravity / EARTH_GRAVITY
        bone = max(bone, peak / stride.breaking)
        stance_time += stride.stance_time / len(strides)
    hurry = swing_time(runner, frame.tempo) / (runner.period - stance_time)
    if hurry > 1.001:  # Its gait keeps its feet down for so long that they must rush their swings.
        swing = max(swing, hurry / MOST_HURRY)
    x, y, z = minus(of(runner.tilt), attitude(mover, runner, frame.slope, frame.gravity))
    sunk = max(frame.floor + frame.height - mover.now.centre[2], 0.0) / runner.length
    sliding = math.fabs(frame.velocity[0]) / (frame.tempo * runner.length)
    upset = (math.hypot(x, y) + YAW_UPSET * math.fabs(z) + sunk + SLIDE_UPSET * sliding) / runner.most_upset
    for k, strain in enumerate((support, swing, bone, upset)):
        runner.strains[k] = eased(runner.strains[k], strain, STRAIN_GAIN * frame.tempo * frame.dt)


@kernel
def govern(mover: Mover, runner: Row, asked: float, frame: Frame) -> None:
    """Move the target speed towards what is asked, as far as strain allows."""
    walk, g, unit = mover.walk, frame.gravity, frame.tempo * runner.length
    keen = min((asked - walk.target_velocity[1]) / (APPROACH * unit), 1.0)
    limit = GROUND if asked >= runner.safe_speed else BREATH if mover.energy.throttle_limit < 1 else NO_LIMIT
    least = JOGGING if walk.target_velocity[1] < JOG * math.sqrt(g * mover.build.hip_height) else -math.inf
    trouble = min(runner.steepness / UNEVEN + math.fabs(runner.gaining[0]) / (runner.cornering * g), 1.0)
    runner.wariness = max(trouble, runner.wariness - CALMING * frame.tempo * frame.dt)
    for k in range(len(runner.strains)):
        most = 1.0 if SUPPORT + k == BONE else runner.boldness * (1 - runner.margin * runner.wariness)
        spare = max(KEENNESS * (1 - runner.strains[k] / most), least)
        if spare < keen:
            keen, limit = spare, SUPPORT + k
    mover.status.limit = limit
    if keen > 0:
        turning = TURNING_LOSS * math.fabs(runner.gaining[0]) / (runner.cornering * g)
        keen = min(keen / (1 + FADING * runner.speed / unit), 1 - turning)
    gaining = max(keen * runner.acceleration, -BRAKING * mover.build.turn_scale[WALKING]) * g
    runner.gaining[1] = eased(runner.gaining[1], gaining, EASING * frame.tempo * frame.dt)
    # Held back, its target must not run on without it, least of all when it means to brake.
    lead = LEAD * unit * clamp(0.6 + 2 * runner.gaining[1] / (runner.acceleration * g), 0.0, 1.0)
    target = walk.target_velocity[1] + runner.gaining[1] * frame.dt
    walk.target_velocity[1] = clamp(target, runner.speed - LEAD * unit, runner.speed + lead)


@kernel
def steer(mover: Mover, runner: Row, frame: Frame) -> None:
    """Turn the heading to hold, as the controls and any swerve ask, and no harder than its legs can spare."""
    walk, build, w, dt = mover.walk, mover.build, frame.tempo, frame.dt
    spare = clamp(1 + EASY_STRAIN - max(runner.strains[0], runner.strains[-1]), GENTLEST_TURN, 1.0)
    cornering = spare * runner.cornering * build.turn_scale[WALKING] * frame.gravity / max(runner.speed, 1e-9)
    lagging = -runner.tilt[2] * math.copysign(1.0, walk.turn_rate)
    fastest = min(runner.turn * w * min(1.0, build.hip_height / build.footprint), cornering)
    fastest *= clamp(1.3 - PATIENCE * lagging, 0.1, 1.0)
    steered = mover.delayed.turn * fastest
    swerving = clamp(steered - SWERVE_GAIN * w * (runner.swerve_to - walk.swerve), -fastest, fastest)
    walk.swerve = clamp(walk.swerve + (steered - swerving) * dt, -WIDEST_SWERVE, WIDEST_SWERVE)
    walk.turn_rate = eased(walk.turn_rate, swerving, TURN_GAIN * w * dt)
    runner.gaining[0] = -walk.turn_rate * runner.speed
    astray = clamp(math.sin(walk.target_heading + walk.turn_rate * dt - mover.now.heading), -WIDEST_YAW, WIDEST_YAW)
    walk.target_heading = mover.now.heading + math.asin(astray)
