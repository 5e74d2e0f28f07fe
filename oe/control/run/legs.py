"""One leg of a runner: turning a planned push into joint torques, and swinging the foot to its next foothold."""

import math

from oe.control.dynamics import SOFTEST, motor_mobility, pose_ahead, release
from oe.control.mover import Mover
from oe.control.muscle_speed import pull_at_speed
from oe.control.run.planner import attitude, usual_arm
from oe.control.run.stride import Frame, time_until
from oe.control.walk.reach import FIRM_TICK, GENTLE_TICK, move_tip, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading, turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, unit

EARLY, TOUCHING = 0.65, 0.005  # From this share of its swing, a foot this near the ground, in L, has landed early.
STOP_EASING = 0.15  # radians from a stop, within which a joint pushes less
CONTACT_GAIN, FOOT_GAIN = 4.0, 6.0  # To regain the ground, and to turn a lifted foot, in w.


@kernel
def in_world(mover: Mover, a: Vec) -> Vec:
    return plus(on_heading(mover.walk.target_heading, a[0], a[1]), UP, a[2])


@kernel
def in_own_axes(mover: Mover, a: Vec) -> Vec:
    return plus(on_heading(-mover.walk.target_heading, a[0], a[1]), UP, a[2])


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
    w, dt = frame.tempo, frame.dt
    planted = not step.swinging or (step.progress > EARLY and step.clearance < TOUCHING * runner.length)
    spin = _wanted_spin(mover, runner, frame)
    if planted:
        velocity, droop = _stance(mover, runner, step, frame, spin), runner.toe * step.progress**2 * (not step.swinging)
    else:
        velocity = _swing(mover, runner, stride, leg, step, frame)
        droop = (
            runner.toe * (1 - step.progress) ** 2
            + runner.b * math.sin(math.pi * min(1.2 * step.progress, 1.0)) * mover.walk.racing
        )
    velocity, quick = minus(velocity, of(step.carried)), runner.quick * w
    # A leg turns far in one tick, so its rates are found again from where it will be half way through.
    move_tip(leg, axes, habits, of(step.tip), velocity, False, quick, dt)
    tip = pose_ahead(leg, axes, of(step.tip), dt / 2)
    shin = move_tip(leg, axes, habits, tip, velocity, False, quick, dt)
    if leg.ankle_axes:
        foot, slope = links[leg.foot_link], frame.slope
        flat = unit(in_world(mover, (-slope[0], math.tan(clamp(droop, -1.2, 1.2)) - slope[1], 1.0)))
        x, y, _ = cross(turned(foot, UP), flat)
        z = 0.0 if planted else cross(turned(foot, (1.0, 0.0, 0.0)), in_world(mover, (1.0, 0.0, 0.0)))[2]
        gain = min((runner.ankle if planted else FOOT_GAIN) * w, GENTLE_TICK / dt)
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
    righting = (runner.tilt_gain * x, runner.tilt_gain * y, runner.yaw_gain * clamp(z, -0.35, 0.35))
    keep = (frame.spin[0] * runner.c, frame.spin[1] * runner.d, mover.walk.turn_rate)
    return in_world(mover, plus(keep, righting, frame.tempo))


@kernel
def _stance(mover: Mover, runner: Row, step: Row, frame: Frame, spin: Vec) -> Vec:
    """The velocity of a planted foot against the body."""
    x, y, z = plus(frame.velocity, of(runner.pushed), frame.dt / 2)
    x, y = x + runner.push * (mover.walk.target_velocity[0] - x), y + runner.push * (mover.walk.target_velocity[1] - y)
    z += runner.rise * frame.tempo * (frame.floor + frame.height - mover.now.centre[2])
    z += min(runner.regain * frame.tempo, GENTLE_TICK / frame.dt) * max(step.clearance, 0.0)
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
    mass, load, shared, squared = mover.build.mass, 0.0, ZERO, ZERO
    peak = mass * frame.gravity * stride.share * runner.period / stride.stance_time
    force, scale = (
        scaled(in_world(mover, of(stride.force)), mass),
        mass * runner.length**2 * frame.tempo * 2 * stride.share,
    )
    for k in range(leg.limb_axes + leg.ankle_axes):
        axis, habit = axes[leg.axes[k]], habits[leg.axes[k]]
        direction = of(axis.direction)
        mobility = motor_mobility(axis, links) * frame.step
        axis.cfm = min(
            1 / ((runner.damping if k < leg.limb_axes else runner.ankle_damping) * scale * mobility), SOFTEST
        )
        torque = -dot(cross(direction, minus(point, of(axis.pivot))), force) - direction[2] * stride.torsion * mass
        most = axis.strength * pull_at_speed(axis, torque, step.spring > 0)
        if k < leg.limb_axes:
            load = max(load, math.fabs(torque) / most)
            x, y, z = in_own_axes(mover, scaled(cross(direction, minus(point, of(axis.pivot))), peak / axis.strength))
            shared, squared = plus(shared, (x, y, 0.0), z), plus(squared, (x * x, y * y, 0.0), 1.0)
        room = habit.high - axis.angle if torque > 0 else axis.angle - habit.low
        axis.command += clamp(torque, -most, most) * clamp(room / STOP_EASING, 0.0, 1.0) * axis.cfm * mobility
    if not step.swinging:
        for k in range(2):
            lean = clamp(-runner.ease * shared[k] / (1 + runner.ease * squared[k]), -0.3, 0.3)
            stride.lean[k] += (
                (lean - stride.lean[k]) * math.sin(math.pi * step.progress) ** 2 * frame.dt / stride.stance_time
            )
        stride.load += min(load, 3.0) * math.pi / 2 * math.sin(math.pi * step.progress) * frame.dt / stride.stance_time


@kernel
def _swing(mover: Mover, runner: Row, stride: Row, leg: Row, step: Row, frame: Frame) -> Vec:
    """The velocity of a lifted foot against the body, which keeps the foot on its path."""
    dt, s, left = frame.dt, step.progress, max(time_until(mover, runner, stride.due), frame.dt / 2)
    x, y, _ = usual_arm(runner, stride, step, frame, 0.0)
    heading = mover.walk.target_heading + mover.walk.turn_rate * left
    landing = on_heading(heading, x + stride.shift[0], y + stride.shift[1])
    step.landing[0], step.landing[1] = landing[0], landing[1]
    velocity = in_world(mover, frame.velocity)
    back = scaled((velocity[0], velocity[1], 0.0), stride.stance_time - runner.period)
    offset = minus(of(step.tip), of(mover.now.centre))
    hip = plus(minus(of(step.hip), of(mover.now.centre)), UP, step.altitude - offset[2])
    here = _within(_path(mover, runner, stride, landing, back, s), hip, stride.length)
    soon = _within(_path(mover, runner, stride, landing, back, s + (1 - s) * dt / left), hip, stride.length)
    error = minus(here, (offset[0], offset[1], step.altitude))
    stride.miss = norm(error) / runner.length
    rate = plus(scaled(minus(soon, here), 1 / dt), error, min(runner.tracking * frame.tempo, FIRM_TICK / dt))
    rate = plus(rate, UP, dot(in_world(mover, frame.slope), plus(velocity, rate, 1.0)) - velocity[2])
    usual = plus(plus(velocity, of(step.carried), 1.0), cross(in_world(mover, frame.spin), offset), runner.spin_comp)
    x, y, z = minus(usual, of(stride.drift)) if stride.drift[1] else ZERO
    rate = plus(rate, (runner.drift * x, runner.drift * y, runner.spin_lift * z), 1.0)
    rate = plus(rate, UP, error[2] * s * min(runner.landing * frame.tempo, 0.3 / dt))
    return plus(rate, cross(offset, in_world(mover, frame.spin)), runner.spin_comp)


@kernel
def _path(mover: Mover, runner: Row, stride: Row, landing: Vec, back: Vec, s: float) -> Vec:
    """From the centre of mass, and over the ground. A foot follows through, and is moving backwards as it lands."""
    lifted = of(stride.lifted)
    at = plus(lifted, minus(landing, lifted), s * s * (3 - 2 * s))
    at = plus(at, back, runner.follow_through * s * (1 - s) ** 3 + runner.retract * s**runner.late * (s - 1))
    lift = runner.lift * mover.build.hip_height * (0.5 + 0.5 * mover.walk.racing) * math.sin(math.pi * s)
    kick = runner.kick * mover.build.hip_height * mover.walk.racing * 6.75 * s * (1 - s) ** 2 * min(3 * s, 1.0)
    return plus(at, UP, lift + kick - runner.dig * runner.length * s**3)


@kernel
def _within(at: Vec, hip: Vec, reach: float) -> Vec:
    """A foot that is sent out of reach would lock its knee, so the point is drawn in towards the hip."""
    way = minus(at, hip)
    return plus(at, way, min(reach / norm(way) - 1, 0.0))
