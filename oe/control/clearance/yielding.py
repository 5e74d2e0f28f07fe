"""A walker's neck, tail and arms get out of the way of its legs, of its trunk and of each other.

It runs after the other controllers, and changes their commands as little as it can. Legs are left to `lanes`, since a
leg that dodges on the spur of the moment misses its foothold.
"""

import math
from typing import NamedTuple

from oe.control.components import WALKING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import drive
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, Vec, clamp, cross, dot, minus, of, plus, store
from oe.geometry.encounters import across, evasion, nearest_shares, point_at

HORIZON, LEAST_HORIZON = 0.3, 2.0  # How far ahead it looks: in sqrt(h / g), and in ticks.
MARGIN = 0.4  # The gap that it aims for, in the thinner hull's radius.
DAMPING = 0.03  # in hip heights. It keeps a joint that can hardly help from racing.
FASTEST = 0.05  # It adds at most this speed, in sqrt(g h), since a flung arm or tail upsets a runner.
LEARNING = 2.0  # A limb is carried this many times each dodge farther that way in a run, and so stays out of the way.
NEAR_STOP = 0.02  # radians


class Rig(NamedTuple):
    links: Table
    motions: Table
    axes: Table
    habits: Table
    hulls: Table
    sweeps: Table


@system
def give_way(
    movers: Movers,
    clearances: Table,
    pairs: Table,
    hulls: Table,
    sweeps: Table,
    motions: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    dt: float,
) -> None:
    rig = Rig(links, motions, axes, habits, hulls, sweeps)
    for own in clearances:
        mover = mover_at(movers, own.entity)
        if not is_on_its_feet(mover):
            continue
        tempo = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height)
        horizon = max(HORIZON / tempo, LEAST_HORIZON * dt)
        _foresee(mover, links, motions, axes)
        for row in range(own.first_hull, own.first_hull + own.hull_count):
            link = hulls[row].link
            _sweep(hulls[row], sweeps[row], links[link], motions[link], of(mover.now.centre), horizon)
        for pair in pairs[own.first_pair : own.first_pair + own.pair_count]:
            if _boxes_meet(sweeps[pair.hulls[0]], sweeps[pair.hulls[1]]):
                _avoid(mover, rig, pair, horizon, tempo, dt)


@kernel
def is_on_its_feet(mover: Mover) -> bool:
    is_slack = mover.controls.manual or mover.controls.limp
    return mover.status.mode == WALKING and not (is_slack or mover.status.fallen or mover.walk.jump_time > 0)


@kernel
def coming_rate(axis: Row) -> float:
    """A runner's planted leg asks for torque as extra rate, so its measured rates say more than its commands."""
    return float(axis.rate if axis.cfm else axis.command)


@kernel
def lever(axis: Row, point: Vec) -> Vec:
    """How fast a point in the world moves, for each radian a second of an axis."""
    return cross(of(axis.direction), minus(point, of(axis.pivot)))


@kernel
def _foresee(mover: Mover, links: Table, motions: Table, axes: Table) -> None:
    for row in range(mover.build.first_link + 1, mover.build.first_link + mover.build.link_count):
        motion, above = motions[row], motions[links[row].parent]
        spin, velocity = of(above.spin), of(above.velocity)
        for k in range(motion.first_axis, motion.first_axis + motion.axis_count):
            spin = plus(spin, of(axes[k].direction), coming_rate(axes[k]))
            velocity = plus(velocity, lever(axes[k], of(mover.now.centre)), coming_rate(axes[k]))
        store(motion.spin, spin)
        store(motion.velocity, velocity)


@kernel
def _velocity_at(motion: Row, arm: Vec) -> Vec:
    return plus(of(motion.velocity), cross(of(motion.spin), arm), 1.0)


@kernel
def _sweep(hull: Row, sweep: Row, link: Row, motion: Row, centre: Vec, horizon: float) -> None:
    for k in range(3):
        sweep.low[k], sweep.high[k] = math.inf, -math.inf
    for end in range(2):
        now, radius = minus(carried(link, of(hull.ends[end])), centre), (1 + MARGIN / 2) * hull.radii[end]
        soon = plus(now, _velocity_at(motion, now), horizon)
        store(sweep.ends[end], now)
        for k in range(3):
            sweep.low[k] = min(sweep.low[k], min(now[k], soon[k]) - radius)
            sweep.high[k] = max(sweep.high[k], max(now[k], soon[k]) + radius)


@kernel
def _boxes_meet(one: Row, other: Row) -> bool:
    meet = True
    for k in range(3):
        meet &= (one.low[k] < other.high[k]) & (other.low[k] < one.high[k])
    return meet


@kernel
def _avoid(mover: Mover, rig: Rig, pair: Row, horizon: float, tempo: float, dt: float) -> None:
    """If two hulls are about to meet, share the evasion among the yielding joints between them, by least squares."""
    one, other = rig.hulls[pair.hulls[0]], rig.hulls[pair.hulls[1]]
    ends, other_ends = rig.sweeps[pair.hulls[0]].ends, rig.sweeps[pair.hulls[1]].ends
    s, t = nearest_shares(ends, one.radii, other_ends, other.radii)
    here, there = point_at(ends, s), point_at(other_ends, t)
    radius = one.radii[0] + s * (one.radii[1] - one.radii[0])
    other_radius = other.radii[0] + t * (other.radii[1] - other.radii[0])
    room = radius + other_radius + min(MARGIN * min(radius, other_radius), pair.rest_gap / 2)
    apart = minus(here, there)
    velocity = minus(_velocity_at(rig.motions[one.link], here), _velocity_at(rig.motions[other.link], there))
    way, lacking = evasion(apart, across(across(velocity, ends, s, apart), other_ends, t, apart), room, horizon)
    if lacking > 0:
        lacking = min(lacking, FASTEST * tempo * mover.build.hip_height)
        point, times = plus(of(mover.now.centre), here, 1.0), 0.0
        for _ in range(2):  # The first turn only measures.
            effect = _turn_apart(rig, one.link, other.link, point, way, times, tempo, dt)
            times = lacking / (effect + (DAMPING * mover.build.hip_height) ** 2)
        _foresee(mover, rig.links, rig.motions, rig.axes)


@kernel
def _turn_apart(rig: Rig, one: int, other: int, point: Vec, way: Vec, times: float, tempo: float, dt: float) -> float:
    """Add `times` its leverage to the rate of each yielding axis between two links. Returns the leverages' squares."""
    total = 0.0
    while one != other:  # A link's row is after its parent's, so this climbs to where the two branches meet.
        motion, sign = rig.motions[max(one, other)], 1.0 if one > other else -1.0
        for row in range(motion.first_axis, motion.first_axis + motion.axis_count * motion.yields):
            axis, habit = rig.axes[row], rig.habits[row]
            leverage = sign * dot(lever(axis, point), way)
            if (habit.high - axis.angle if leverage > 0 else axis.angle - habit.low) > NEAR_STOP:
                total += leverage**2
                if times:
                    drive(axis, habit, axis.command + times * leverage, tempo, dt)
                    carriage = habit.running + LEARNING * (not habit.stretch) * times * leverage * dt
                    habit.running = clamp(carriage, habit.low - habit.stance, habit.high - habit.stance)
        one, other = (rig.links[one].parent, other) if one > other else (one, rig.links[other].parent)
    return total
