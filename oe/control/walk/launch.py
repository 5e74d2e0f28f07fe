"""The push of a standing leap: which legs give it, how hard they can, and how they share it so as to leave no spin.

`legs` and `steps` are one creature's rows. Forces are for each kilogram of the body, and h is its hip height.
"""

import math

from oe.control.components import WALKING
from oe.control.dynamics import SOFTEST, motor_mobility, pose_ahead
from oe.control.mover import Mover
from oe.control.muscle_speed import pull_at_speed
from oe.control.walk.reach import GENTLE_TICK, move_tip, solve, turn_foot
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading, turned
from oe.core.vectors import UP, Row, Vec, clamp, cross, dot, eased, minus, norm, of, plus, scaled, unit
from oe.habitat.conditions import EARTH_GRAVITY

FOLDED, FULLY_FOLDED = 0.7, 1.4  # How far a leaping leg can straighten, in h: at the least, and to wind up fully.
STRAIGHT, AIRBORNE = 0.8, 1.02  # A push lasts until a leg has this share of its length, and the body of its height.
LIFTED = 0.15  # A foot this far off the ground, in h, has stopped pushing.
EFFORT, MOST_EFFORT = 0.65, 0.85  # The share of their strength that legs push with, untrained and trained.
WEAKEST, HARDEST = 1.3, 8.0  # The least and the most that muscle alone pushes, in g on Earth.
EASING = 0.15  # Tendons are spent as if the stroke were longer by this many leg lengths, so that it ends gently.
LONGEST_TRAVEL = 0.035  # In leg lengths, in one step of the physics. It matters only when a host sets a long step.
# How far ahead a push leans for each metre up. A leaper's is as far as friction allows, and never under the last.
LEAN, LEAPERS_LEAN, LEAST_LEAN = 0.3, 0.6, 0.3
SPIN_GAIN = 0.9  # The share of the body's angular momentum that one tick cancels.
TWIST_DAMPING = 0.1  # in h
JOINT_HASTE, FOOT_GAIN = 10.0, 6.0  # How many times faster than in a walk a joint may turn, and in sqrt(g / h).


@kernel
def folding(mover: Mover, leg: Row) -> float:
    """From 0 for an ordinary leg to 1 for one that stands folded like a frog's."""
    room = (leg.reach - norm(minus(of(leg.hip), of(leg.tip)))) / mover.build.hip_height
    return clamp((room - FOLDED) / (FULLY_FOLDED - FOLDED), 0.0, 1.0)


@kernel
def is_leaper(mover: Mover, legs: Table) -> bool:
    """Whether its hind legs are long and folded."""
    return folding(mover, legs[-1]) > 0


@kernel
def pushes(mover: Mover, legs: Table, k: int) -> bool:
    """A leaper pushes with its folded legs only, and any other body with all."""
    return folding(mover, legs[k]) > 0 or not is_leaper(mover, legs)


@kernel
def lean(mover: Mover, legs: Table) -> float:
    forward = max(mover.delayed.forward, 0.0)
    return float(max(LEAPERS_LEAN * forward, LEAST_LEAN) if is_leaper(mover, legs) else LEAN * forward)


@kernel
def push(
    mover: Mover,
    legs: Table,
    steps: Table,
    links: Table,
    axes: Table,
    habits: Table,
    momentum: Vec,
    gravity: float,
    step: float,
    dt: float,
) -> bool:
    """One tick of the push, unless the legs have no stroke left. `momentum` is the body's angular momentum."""
    way = unit(plus(on_heading(mover.now.heading, 0.0, lean(mover, legs)), UP, 1.0))
    stroke = _stroke_left(mover, legs, steps, way)
    travel = max(dot(of(mover.now.velocity), way) * dt, 0.0)
    if stroke <= travel * is_leaper(mover, legs):  # A leaper's push has faded by then.
        return False
    force, count = _force(mover, legs, steps, axes, way, stroke, step)
    if not count:
        return False
    force = eased(gravity, force, min(stroke / (travel + 1e-30), 1.0))  # The stroke may end within the tick.
    each = scaled(way, force / count)
    twist = _twist(mover, legs, steps, each, scaled(momentum, -SPIN_GAIN / dt))
    velocity = plus(of(mover.now.velocity), plus(scaled(way, force), UP, -gravity), dt)
    for k in range(len(legs)):
        steps[k].swinging = False
        if _bears(mover, legs, steps, k):
            own = plus(each, cross(twist, _arm(mover, legs[k], steps[k])), 1.0)
            _extend(mover, legs[k], of(steps[k].tip), links, axes, habits, velocity, own, step, dt)
        else:
            for row in legs[k].axes[: legs[k].limb_axes + legs[k].ankle_axes]:
                axes[row].command = 0.0
    return True


@kernel
def _bears(mover: Mover, legs: Table, steps: Table, k: int) -> bool:
    """Whether a leg can push now."""
    return bool(pushes(mover, legs, k) and legs[k].limb_axes and steps[k].clearance < LIFTED * mover.build.hip_height)


@kernel
def _arm(mover: Mover, leg: Row, step: Row) -> Vec:
    """From the centre of mass to the ground under a leg's tip."""
    return minus(plus(of(step.tip), UP, -leg.sole), of(mover.now.centre))


@kernel
def _stroke_left(mover: Mover, legs: Table, steps: Table, way: Vec) -> float:
    """How much farther the body can go along `way` with its feet down."""
    stroke, to_standing = math.inf, float(AIRBORNE * mover.build.stand_height - mover.now.height)
    for k in range(len(legs)):
        if pushes(mover, legs, k):
            if not _bears(mover, legs, steps, k):
                return to_standing
            span = minus(of(steps[k].hip), of(steps[k].tip))
            along, longest = dot(span, way), STRAIGHT * legs[k].reach
            stroke = min(stroke, math.sqrt(max(longest**2 - dot(span, span) + along**2, 0.0)) - along)
    return max(stroke, to_standing)


@kernel
def _force(
    mover: Mover, legs: Table, steps: Table, axes: Table, way: Vec, stroke: float, step: float
) -> tuple[float, int]:
    """The whole push, and how many legs give it. Each is as strong as its weakest joint, at its present speed."""
    build, strength, wound, count = mover.build, 0.0, 0.0, 0
    for k in range(len(legs)):
        if _bears(mover, legs, steps, k):
            weakest = math.inf
            for row in legs[k].axes[: legs[k].limb_axes]:
                axis = axes[row]
                lever = -dot(cross(of(axis.direction), minus(of(steps[k].tip), of(axis.pivot))), way)
                pull = axis.strength * pull_at_speed(axis, lever, steps[k].spring > 0)
                weakest = min(weakest, pull / math.fabs(lever))
            strength, wound, count = strength + weakest / build.mass, wound + steps[k].spring / build.mass, count + 1
    trained, hardest = build.amplitude_scale[WALKING] ** 2, HARDEST * EARTH_GRAVITY
    if is_leaper(mover, legs):  # It pushes as a spring does: hardest at first, and with nothing left at the end.
        hardest = max(2 * wound, hardest * stroke) / (stroke + EASING * legs[-1].reach)
        hardest = min(hardest, (LONGEST_TRAVEL / step) ** 2 * build.leg_length)
    force = min(min(trained * EFFORT, MOST_EFFORT) * strength, trained * hardest)
    return max(force, WEAKEST * EARTH_GRAVITY), count


@kernel
def _twist(mover: Mover, legs: Table, steps: Table, each: Vec, moment: Vec) -> Vec:
    """The least change to the feet's equal forces that gives `moment`. A foot adds this vector crossed with its arm."""
    damping = (TWIST_DAMPING * mover.build.hip_height) ** 2
    x, y, z = (damping, 0.0, 0.0), (0.0, damping, 0.0), (0.0, 0.0, damping)
    for k in range(len(legs)):
        if _bears(mover, legs, steps, k):
            arm = _arm(mover, legs[k], steps[k])
            moment = minus(moment, cross(arm, each))
            x = plus(x, cross(arm, cross((1.0, 0.0, 0.0), arm)), 1.0)
            y = plus(y, cross(arm, cross((0.0, 1.0, 0.0), arm)), 1.0)
            z = plus(z, cross(arm, cross(UP, arm)), 1.0)
    return solve(x, y, z, moment)


@kernel
def _extend(
    mover: Mover,
    leg: Row,
    tip: Vec,
    links: Table,
    axes: Table,
    habits: Table,
    velocity: Vec,
    force: Vec,
    step: float,
    dt: float,
) -> None:
    """Straighten a leg as fast as the body leaves at `velocity`, with soft motors that add the torque for `force`."""
    tempo = math.sqrt(EARTH_GRAVITY / mover.build.hip_height)
    quick, backwards = JOINT_HASTE * tempo, scaled(velocity, -1.0)
    move_tip(leg, axes, habits, tip, backwards, False, quick, dt)
    tip = pose_ahead(leg, axes, tip, dt / 2)
    shin = move_tip(leg, axes, habits, tip, backwards, False, quick, dt)
    if leg.ankle_axes:
        levelling = scaled(cross(turned(links[leg.foot_link], UP), UP), min(FOOT_GAIN * tempo, GENTLE_TICK / dt))
        turn_foot(leg, axes, habits, minus(levelling, shin), quick, dt)
    sole = plus(tip, UP, -leg.sole)
    for row in leg.axes[: leg.limb_axes + leg.ankle_axes]:
        axis = axes[row]
        torque = -mover.build.mass * dot(cross(of(axis.direction), minus(sole, of(axis.pivot))), force)
        axis.cfm = SOFTEST
        axis.command += torque * SOFTEST * motor_mobility(axis, links) * step
