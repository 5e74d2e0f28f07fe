"""One leg of a runner: turning a planned push into joint torques, and swinging the foot to its next foothold."""

import math

from oe.control.components import RUNNING_QUICKNESS
from oe.control.dynamics import SOFTEST, motor_mobility, pose_ahead, release
from oe.control.mover import Mover
from oe.control.muscle_speed import pull_at_speed
from oe.control.run.leaping import is_aloft, take_off_time, tuck
from oe.control.run.pushes import attitude, usual_arm
from oe.control.run.stride import Frame, in_world, time_until
from oe.control.walk.reach import FIRM_TICK, GENTLE_TICK, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading, turned
from oe.core.vectors import UP, Row, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, unit

# Gains are in w = sqrt(g / L).
EARLY, TOUCHING = 0.65, 0.005  # From this share of its swing, a foot this near the ground, in L, has landed early.
# A planted foot.
PUSH, RISE_GAIN, CONTACT_GAIN, ANKLE_GAIN = 0.35, 1.5, 8.0, 5.0  # PUSH is the share of the speed error that it resists.
YAW_GAIN, WIDEST_YAW, FREE_ROLL = 1.0, 0.35, 0.3  # The last is the share of the body's roll that it leaves undamped.
STOP_EASING, WORST_LOAD = 0.15, 3.0  # Within this many radians of a stop a joint pushes less.
# A lifted one. Heights are in hip heights, at speed.
TRACKING, LANDING_GAIN, FOOT_GAIN = 7.0, 2.5, 6.0
LIFT, HEEL_KICK, HOVER = 0.13, 0.12, 0.012  # It is still this high as it is due, since a foot that is early trips.
FOLLOW_THROUGH, RETRACTION_ONSET = 0.55, 2.5  # A share of the body's speed, and the power of the swing's progress.
VAULT = 0.14  # The last feet before a leap land this much farther ahead, in L, so that the body vaults over them.
DANGLE, GIRDLE_SHARE = 0.2, 0.7  # Radians of its toes, and how much of its girdle's bouncing it makes up for.


@kernel
def pressing_point(runner: Row, leg: Row, step: Row, links: Table) -> Vec:
    """Where the ground pushes on a foot. It starts under the ankle, and moves towards the toes."""
    under = plus(of(step.tip), UP, -leg.sole)
    if not leg.ankle_axes:
        return under
    x, y, _ = turned(links[leg.foot_link], of(step.toe))
    return plus(under, (x, y, 0.0), runner.toe_push * clamp(step.progress, 0.0, 1.0))


@kernel
def move_leg(
    mover: Mover, runner: Row, stride: Row, leg: Row, step: Row, frame: Frame, links: Table, axes: Table, habits: Table
) -> None:
    """Set the motors of one leg and its ankle."""
    dt, s, spin, quick = frame.dt, step.progress, _wanted_spin(mover, runner, frame), RUNNING_QUICKNESS * frame.tempo
    planted = not step.swinging or (s > EARLY and step.clearance < TOUCHING * runner.length)
    if planted:
        velocity, droop = _stance(mover, runner, step, frame, spin), runner.tiptoe * s * s * (not step.swinging)
    else:
        velocity = _swing(mover, runner, stride, step, frame)
        droop = runner.tiptoe * (1 - s) ** 2 + DANGLE * mover.walk.racing * math.sin(math.pi * min(1.2 * s, 1.0))
    # A leg turns far in one tick, so its rates are found again from where it will be half way through.
    move_tip(leg, axes, habits, of(step.tip), minus(velocity, of(step.carried)), False, quick, dt)
    tip = pose_ahead(leg, axes, of(step.tip), dt / 2)
    shin = move_tip(leg, axes, habits, tip, minus(velocity, of(step.carried)), False, quick, dt)
    if leg.ankle_axes:
        foot, slope = links[leg.foot_link], frame.slope
        x, y, _ = cross(turned(foot, UP), unit(in_world(mover, (-slope[0], math.tan(droop) - slope[1], 1.0))))
        z = 0.0 if planted else cross(turned(foot, (1.0, 0.0, 0.0)), in_world(mover, (1.0, 0.0, 0.0)))[2]
        gain = min((ANKLE_GAIN if planted else FOOT_GAIN) * frame.tempo, GENTLE_TICK / dt)
        turn_foot(leg, axes, habits, minus(scaled((x, y, z), gain), plus(shin, spin, 1.0 * planted)), quick, dt)
    if planted:
        point = plus(pressing_point(runner, leg, step, links), minus(tip, of(step.tip)), 1.0)
        _push(mover, runner, stride, leg, step, point, frame, links, axes, habits)
    else:
        release(leg, axes)


@kernel
def _wanted_spin(mover: Mover, runner: Row, frame: Frame) -> Vec:
    """How the trunk should turn, in the world. Planted legs damp any other spin."""
    x, y, z = minus(attitude(mover, runner, frame.slope, frame.gravity), of(runner.tilt))
    righting = (runner.righting * x, runner.righting * y, YAW_GAIN * clamp(z, -WIDEST_YAW, WIDEST_YAW))
    return in_world(mover, plus((0.0, FREE_ROLL * frame.spin[1], mover.walk.turn_rate), righting, frame.tempo))


@kernel
def _stance(mover: Mover, runner: Row, step: Row, frame: Frame, spin: Vec) -> Vec:
    """The velocity of a planted foot against the body."""
    x, y, z = plus(frame.velocity, of(runner.pushed), frame.dt / 2)
    x, y = x - PUSH * x, y + PUSH * (mover.walk.target_velocity[1] - y)
    z += RISE_GAIN * frame.tempo * (frame.floor + frame.height - mover.now.centre[2]) * (not runner.leap_left)
    z *= not is_aloft(mover, runner)
    z += min(CONTACT_GAIN * frame.tempo, GENTLE_TICK / frame.dt) * (
        max(step.clearance, 0.0) - tuck(mover, runner, frame, 0.0)
    )
    return minus(cross(minus(of(step.tip), of(mover.now.centre)), spin), in_world(mover, (x, y, z)))


@kernel
def _push(
    mover: Mover,
    runner: Row,
    stride: Row,
    leg: Row,
    step: Row,
    point: Vec,
    frame: Frame,
    links: Table,
    axes: Table,
    habits: Table,
) -> None:
    """Make each motor a damper about its commanded rate, plus the torque that gives the planned force at `point`.

    A soft motor's torque is its damping times the error in its rate, so the torque is asked for as extra rate.
    """
    mass, load = mover.build.mass, 0.0
    force, scale = scaled(in_world(mover, of(stride.force)), mass), 2 * stride.share * mass * runner.length**2
    for k in range(leg.limb_axes + leg.ankle_axes):
        axis, habit = axes[leg.axes[k]], habits[leg.axes[k]]
        direction, mobility = of(axis.direction), motor_mobility(axis, links) * frame.step
        damping = (runner.damping if k < leg.limb_axes else runner.ankle_damping) * scale * frame.tempo
        axis.cfm = min(1 / (damping * mobility), SOFTEST)
        torque = -dot(cross(direction, minus(point, of(axis.pivot))), force) - direction[2] * stride.torsion * mass
        most = axis.strength * pull_at_speed(axis, torque, step.spring > 0)
        load = max(load, math.fabs(torque) / most * (k < leg.limb_axes))
        room = habit.high - axis.angle if torque > 0 else axis.angle - habit.low
        axis.command += clamp(torque, -most, most) * clamp(room / STOP_EASING, 0.0, 1.0) * axis.cfm * mobility
    if not step.swinging:  # The middle of the stance counts most.
        weight = math.pi / 2 * math.sin(math.pi * step.progress) * frame.dt / stride.stance_time
        stride.load += min(load, WORST_LOAD) * weight


@kernel
def _swing(mover: Mover, runner: Row, stride: Row, step: Row, frame: Frame) -> Vec:
    """The velocity of a lifted foot against the body, which keeps the foot on its path."""
    dt, s, left = frame.dt, step.progress, max(time_until(mover, runner, stride.due), frame.dt / 2)
    x, y, _ = usual_arm(runner, stride, frame, 0.0)
    y += VAULT * runner.length * (runner.leap_left > 0 and 0 < take_off_time(mover, runner) - left < runner.period / 2)
    heading = mover.walk.target_heading + mover.walk.turn_rate * left
    landing, velocity = on_heading(heading, x + stride.shift[0], y + stride.shift[1]), in_world(mover, frame.velocity)
    step.landing[0], step.landing[1] = landing[0], landing[1]
    back = scaled((velocity[0], velocity[1], 0.0), stride.stance_time - runner.period)
    x, y, z = minus(of(step.tip), of(mover.now.centre))
    hip = plus(minus(of(step.hip), of(mover.now.centre)), UP, step.altitude - z)
    here = plus(_path(mover, runner, stride, landing, back, s), UP, tuck(mover, runner, frame, 0.0))
    soon = plus(
        _path(mover, runner, stride, landing, back, s + (1 - s) * dt / left), UP, tuck(mover, runner, frame, dt)
    )
    outwards = on_heading(mover.walk.target_heading, math.copysign(1.0, step.hip_offset[0]), 0.0)
    here, soon = _reachable(here, hip, outwards, stride), _reachable(soon, hip, outwards, stride)
    error = minus(here, (x, y, step.clearance))
    stride.miss = norm(error) / runner.length
    rate = plus(scaled(minus(soon, here), 1 / dt), error, min(TRACKING * frame.tempo, FIRM_TICK / dt))
    rising = velocity[2] + GIRDLE_SHARE * (stride.rising - velocity[2] - step.carried[2])
    landing_rate = error[2] * s * min(LANDING_GAIN * frame.tempo, (1 - FIRM_TICK) / dt)
    return plus(rate, UP, dot(in_world(mover, frame.slope), plus(velocity, rate, 1.0)) - rising + landing_rate)


@kernel
def _path(mover: Mover, runner: Row, stride: Row, landing: Vec, back: Vec, s: float) -> Vec:
    """From the centre of mass, and over the ground. A foot follows through, and is moving backwards as it lands."""
    lifted, racing = of(stride.lifted), mover.walk.racing
    at = plus(lifted, minus(landing, lifted), s * s * (3 - 2 * s))
    at = plus(at, back, (1 - s) * (FOLLOW_THROUGH * s * (1 - s) ** 2 - runner.retraction * s**RETRACTION_ONSET))
    kick = 27 / 4 * s * (1 - s) ** 2 * min(3 * s, 1.0)  # This peaks at 1, a third of the way through.
    flare = 27 / 4 * s * s * (1 - s) * stride.flare
    at = plus(at, on_heading(mover.walk.target_heading, racing * flare, 0.0), 1.0)
    height = LIFT * (1 + racing) / 2 * math.sin(math.pi * s) + racing * (HEEL_KICK * kick + HOVER * s**3)
    return plus(at, UP, height * mover.build.hip_height)


@kernel
def _reachable(at: Vec, hip: Vec, outwards: Vec, stride: Row) -> Vec:
    """A point out of reach would lock the knee, so it is drawn in. One too near for a stiff knee is swung outwards."""
    way = minus(at, hip)
    short = stride.folded**2 - dot(way, way)
    if short > 0:
        return plus(at, outwards, min(short / (0.6 * stride.length), 0.45 * stride.length))
    return plus(at, way, min(stride.length / norm(way) - 1, 0.0))
