"""From the links' poses to what a creature feels: joint angles, balance, heading and effort."""

import math

from oe.blueprint.sketch import Role
from oe.control.components import FLYING, JETTING, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried, column, on_heading, turned
from oe.core.vectors import ZERO, Row, Vec, clamp, cross, dot, minus, of, plus, scaled, store, unit

SPINE = Role.SPINE.value
RESILIENCE = 0.8  # The share of braking work that a flyer's tendons give back, and a runner's back, neck and tail.
TENDON_RESILIENCE = 0.93  # The share of its stretching that a tendon gives back, as measured in mammals.
SLACKENING = 3.0  # The energy in tendons leaks away at this rate, in 1/s.


@system
def sense(movers: Movers, steps: Table, links: Table, axes: Table, elapsed: float, step: float) -> None:
    """`elapsed` is the time since the last call, or 0 at the first. `step` is the physics step."""
    per_second = 1 / elapsed if elapsed > 0 else 0.0
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            axis = axes[row]
            before = axis.angle
            _measure_axis(axis, links[axis.link], links[links[axis.link].parent])
            axis.rate = (axis.angle - before) * per_second
        work = _muscle_work(mover, steps, axes, elapsed, step)
        mover.energy.power, mover.energy.work = work * per_second, mover.energy.work + work

        centre = ZERO
        for row in range(mover.build.first_link, mover.build.first_link + mover.build.link_count):
            centre = plus(centre, carried(links[row], of(links[row].centre)), links[row].mass / mover.build.mass)
        if elapsed > 0:
            store(mover.now.velocity, scaled(minus(centre, of(mover.now.centre)), per_second))
        store(mover.now.centre, centre)
        _measure_attitude(mover, steps, links, per_second)


@kernel
def _muscle_work(mover: Mover, steps: Table, axes: Table, elapsed: float, step: float) -> float:
    """The positive work of the last tick that muscles did, and not tendons."""
    build, total, kept = mover.build, 0.0, 1 - SLACKENING * elapsed
    springy = mover.status.taut or mover.status.mode == FLYING
    for leg in steps[build.first_leg : build.first_leg + build.leg_count]:
        leg.spring *= kept
        leg.driving = leg.braking = leg.stretching = 0.0
    last, passed = build.first_axis + build.axis_count - 1, 0.0
    for row in range(build.first_axis, last + 1):
        axis = axes[row]
        work, passed = axis.impulse / step * axis.rate * elapsed + passed, 0.0
        if mover.status.mode == FLYING and row < last and axes[row + 1].link == axis.link:
            passed = work  # A slanted stroke turns two axes of one shoulder against each other, which is not work.
            continue
        if mover.status.taut and axis.leg >= 0:
            leg = steps[axis.leg]
            leg.driving += max(work, 0.0)
            leg.braking += max(-work, 0.0)
            leg.stretching += max(-work, 0.0) * axis.tendon
        else:
            held = axis.spring * kept * springy
            axis.spring = max(held - work * (RESILIENCE if work < 0 else 1.0), 0.0)
            total += max(work - held, 0.0)
    for leg in steps[build.first_leg : build.first_leg + build.leg_count]:
        total += _through_tendons(mover, leg)
    return total


@kernel
def _through_tendons(mover: Mover, leg: Row) -> float:
    """Store a share of a leg's braking work in its tendons, or pay for its work from them. Returns what is left to pay.

    A leg has one store, and work passes between its joints, since its long muscles and tendons cross several.
    """
    net = leg.driving - leg.braking
    if net < 0:
        taken = clamp(leg.tendon_capacity - leg.spring, 0.0, -net * leg.stretching / leg.braking)
        leg.spring, mover.energy.stored = leg.spring + TENDON_RESILIENCE * taken, mover.energy.stored + taken
        return 0.0
    given = min(net, leg.spring)
    leg.spring, mover.energy.returned = leg.spring - given, mover.energy.returned + given
    return float(net - given)


@kernel
def _measure_attitude(mover: Mover, steps: Table, links: Table, per_second: float) -> None:
    """Spines bend, so a walker's attitude is the mean of its hips', and a legless body's the mean of its spine's."""
    build, now = mover.build, mover.now
    trunk = links[build.trunk]
    right, up = turned(trunk, (1.0, 0.0, 0.0)), turned(trunk, of(build.level))
    if build.leg_count and mover.status.mode == WALKING:
        right, up = ZERO, ZERO
        for row in range(build.first_leg, build.first_leg + build.leg_count):
            girdle = links[steps[row].girdle]
            right = plus(right, turned(girdle, (1.0, 0.0, 0.0)), 1.0)
            up = plus(up, turned(girdle, of(build.stance_up)), 1.0)
        up = unit(up)
        right = unit(plus(right, up, -dot(right, up)))
    elif not (build.leg_count or build.oar_count or build.winged or build.swim_style == JETTING):
        right, ahead = ZERO, ZERO
        for row in range(build.first_link, build.first_link + build.link_count):
            if links[row].role == SPINE:
                right = plus(right, turned(links[row], (1.0, 0.0, 0.0)), links[row].mass)
                ahead = plus(ahead, turned(links[row], of(links[row].along)), links[row].mass)
        up = unit(cross(right, ahead))
        right = unit(cross(ahead, up))
    if mover.status.mode == SWIMMING:
        up = plus(scaled(up, math.cos(mover.swim.lean)), cross(up, right), -math.sin(mover.swim.lean))
    ahead = cross(up, right)
    turn = plus(plus(cross(of(now.right), right), cross(of(now.ahead), ahead), 1.0), cross(of(now.up), up), 1.0)
    store(now.spin, scaled(turn, per_second / 2))
    store(now.right, right)
    store(now.ahead, ahead)
    store(now.up, up)
    if mover.status.mode == SWIMMING:
        now.heading = math.atan2(-ahead[0], ahead[1])
    else:
        x, y, _ = on_heading(-mover.walk.sidling, right[0], right[1])
        now.heading = math.atan2(y, x)


@kernel
def _frame_axis(link: Row, carrier: Row, number: int) -> Vec:
    return turned(carrier, column(link.frame, number))


@kernel
def _measure_axis(axis: Row, link: Row, parent: Row) -> None:
    """A joint turns about its parent's X, then about Y, then about its child's Z."""
    parent_x, child_z = _frame_axis(link, parent, 0), _frame_axis(link, link, 2)
    if axis.number == 0:
        angle = math.atan2(-dot(_frame_axis(link, parent, 1), child_z), dot(_frame_axis(link, parent, 2), child_z))
        direction = parent_x
    elif axis.number == 1:
        angle = math.asin(clamp(dot(parent_x, child_z), -1.0, 1.0))
        direction = unit(cross(child_z, parent_x))
    else:
        angle = math.atan2(-dot(parent_x, _frame_axis(link, link, 1)), dot(parent_x, _frame_axis(link, link, 0)))
        direction = child_z
    middle = (axis.low + axis.high) / 2
    axis.angle = (angle - middle + math.pi) % (2 * math.pi) - math.pi + middle
    store(axis.direction, direction)
    store(axis.pivot, carried(link, of(link.pivot)))
