"""From the links' poses to what a creature feels: joint angles, balance, heading and effort."""

import math

from oe.blueprint.sketch import Role
from oe.control.components import FLYING, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import (
    ZERO,
    Row,
    Vec,
    carried,
    clamp,
    column,
    cross,
    dot,
    minus,
    of,
    on_heading,
    plus,
    scaled,
    store,
    turned,
    unit,
)

SPINE = Role.SPINE.value
RESILIENCE = 0.8  # The share of braking work that a flyer's tendons give back.
SLACKENING = 3.0  # What they hold leaks away at this rate, a second.


@system
def sense(movers: Movers, steps: Table, links: Table, axes: Table, elapsed: float, step: float) -> None:
    """`elapsed` is the time since the last call, or 0 at the first. `step` is the physics step."""
    per_second = 1 / elapsed if elapsed > 0 else 0.0
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        mover.energy.power = 0.0
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            axis = axes[row]
            before = axis.angle
            _measure(axis, links[axis.link], links[links[axis.link].parent])
            axis.rate = (axis.angle - before) * per_second
            work = axis.impulse / step * axis.rate * elapsed
            held = axis.spring * (1 - SLACKENING * elapsed) if mover.status.mode == FLYING else 0.0
            axis.spring = max(held - work * (RESILIENCE if work < 0 else 1.0), 0.0)
            mover.energy.power += max(work - held, 0.0) * per_second
        mover.energy.work += mover.energy.power * elapsed

        centre = ZERO
        for row in range(mover.build.first_link, mover.build.first_link + mover.build.link_count):
            centre = plus(centre, carried(links[row], of(links[row].centre)), links[row].mass / mover.build.mass)
        if elapsed > 0:
            store(mover.now.velocity, scaled(minus(centre, of(mover.now.centre)), per_second))
        store(mover.now.centre, centre)
        _feel_attitude(mover, steps, links, per_second)


@kernel
def _feel_attitude(mover: Mover, steps: Table, links: Table, per_second: float) -> None:
    """Spines bend, so a walker goes by the mean of its hips, and a legless body by the mean of its spine."""
    right, up = (
        turned(links[mover.build.trunk], (1.0, 0.0, 0.0)),
        turned(links[mover.build.trunk], of(mover.build.level)),
    )
    if mover.build.leg_count and mover.status.mode == WALKING:
        right, up = ZERO, ZERO
        for row in range(mover.build.first_leg, mover.build.first_leg + mover.build.leg_count):
            girdle = links[steps[row].girdle]
            right, up = (
                plus(right, turned(girdle, (1.0, 0.0, 0.0)), 1.0),
                plus(up, turned(girdle, of(mover.build.stance_up)), 1.0),
            )
        up = unit(up)
        right = unit(plus(right, up, -dot(right, up)))
    elif not (mover.build.leg_count or mover.build.oar_count or mover.build.winged):
        right, ahead = ZERO, ZERO
        for row in range(mover.build.first_link, mover.build.first_link + mover.build.link_count):
            if links[row].role == SPINE:
                right = plus(right, turned(links[row], (1.0, 0.0, 0.0)), links[row].mass)
                ahead = plus(ahead, turned(links[row], of(links[row].along)), links[row].mass)
        up = unit(cross(right, ahead))
        right = unit(cross(ahead, up))
    ahead = cross(up, right)
    turn = plus(
        plus(cross(of(mover.now.right), right), cross(of(mover.now.ahead), ahead), 1.0),
        cross(of(mover.now.up), up),
        1.0,
    )
    store(mover.now.spin, scaled(turn, per_second / 2))
    store(mover.now.right, right)
    store(mover.now.ahead, ahead)
    store(mover.now.up, up)
    if mover.status.mode == SWIMMING:
        mover.now.heading = math.atan2(-ahead[0], ahead[1])
    else:
        x, y, _ = on_heading(-mover.walk.sidling, right[0], right[1])
        mover.now.heading = math.atan2(y, x)


@kernel
def _frame_axis(link: Row, carrier: Row, number: int) -> Vec:
    return turned(carrier, column(link.frame, number))


@kernel
def _measure(axis: Row, link: Row, parent: Row) -> None:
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
