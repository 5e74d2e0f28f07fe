"""A body in a pose that it has not taken yet, so that it can try poses out before it moves."""

import math
from typing import NamedTuple

import numpy as np

from oe.control.mover import Mover
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.transforms import column
from oe.core.vectors import ZERO, Vec, cross, dot, minus, of, plus, scaled, store

STEEPEST_TIP = 0.5  # rise over run, in one round of settling
Quaternion = tuple[float, Vec]


class TrialPose(NamedTuple):
    """Places are from the centre of mass, in the axes of the trunk."""

    turns: Array  # (links, 4): of each link, as a quaternion
    places: Array  # (links, 3): of each link's centre
    spheres: Array  # (spheres, 4): the centre and radius of each end of each collider


@kernel
def empty_pose(mover: Mover) -> TrialPose:
    links = mover.build.link_count
    return TrialPose(np.empty((links, 4)), np.empty((links, 3)), np.empty((2 * mover.build.collider_count, 4)))


@kernel
def set_pose(body: TrialPose, angles: Array, mover: Mover, links: Table, axes: Table, colliders: Table) -> None:
    """Forward kinematics, with the trunk held still."""
    k, centre = 0, ZERO
    for own in range(mover.build.link_count):
        row, turn = mover.build.first_link + own, (1.0, ZERO)
        link, place = links[row], ZERO
        if own:
            parent = link.parent - mover.build.first_link
            turn = _turn_of(body, parent)
            arm = minus(of(link.pivot), of(links[link.parent].centre))
            place = plus(of(body.places[parent]), _rotated(turn, arm), 1.0)
            while k < mover.build.axis_count and axes[mover.build.first_axis + k].link == row:
                about = column(link.frame, axes[mover.build.first_axis + k].number)
                turn = _product(turn, (math.cos(angles[k] / 2), scaled(about, math.sin(angles[k] / 2))))
                k += 1
            place = plus(place, _rotated(turn, minus(of(link.centre), of(link.pivot))), 1.0)
        _store(body, own, turn, place)
        centre = plus(centre, place, link.mass / mover.build.mass)
    real, vector = _turn_of(body, mover.build.trunk - mover.build.first_link)
    back = (real, scaled(vector, -1.0))
    for own in range(mover.build.link_count):
        _store(body, own, _product(back, _turn_of(body, own)), _rotated(back, minus(of(body.places[own]), centre)))
    for k in range(2 * mover.build.collider_count):
        collider = colliders[mover.build.first_collider + k // 2]
        firm = links[collider.link].stiffness >= 0  # What is floppy can hold nothing up.
        x, y, z = point_of(body, mover, links, collider.link, of(collider.ends[k % 2])) if firm else ZERO
        body.spheres[k, 0], body.spheres[k, 1], body.spheres[k, 2] = x, y, z
        body.spheres[k, 3] = collider.radii[k % 2] * firm


@kernel
def direction_of(body: TrialPose, mover: Mover, link: int, direction: Vec) -> Vec:
    """Where a direction of the rest pose would point."""
    return _rotated(_turn_of(body, link - mover.build.first_link), direction)


@kernel
def point_of(body: TrialPose, mover: Mover, links: Table, link: int, point: Vec) -> Vec:
    """Where a point of the rest pose would be."""
    arm = direction_of(body, mover, link, minus(point, of(links[link].centre)))
    return plus(of(body.places[link - mover.build.first_link]), arm, 1.0)


@kernel
def resting_height(body: TrialPose, down: Vec, along: Vec) -> float:
    """The height of the centre of mass over ground that lies `down` from it, once the body has tipped `along`."""
    slope, height = 0.0, 0.0
    for _ in range(2):  # It comes to rest on the deepest sphere at each end, and tips until both touch.
        front, front_at, rear, rear_at = -math.inf, 0.0, -math.inf, 0.0
        for k in range(len(body.spheres)):
            centre = (body.spheres[k, 0], body.spheres[k, 1], body.spheres[k, 2])
            at = dot(centre, along)
            depth = dot(centre, down) + body.spheres[k, 3] - slope * at
            if at >= 0 and depth > front:
                front, front_at = depth, at
            if at <= 0 and depth > rear:
                rear, rear_at = depth, at
        if front_at == rear_at or not math.isfinite(front + rear):
            return max(front, rear)
        tipped = (front - rear) / (front_at - rear_at)
        height, slope = front - tipped * front_at, slope + min(max(tipped, -STEEPEST_TIP), STEEPEST_TIP)
    return height


@kernel
def _turn_of(body: TrialPose, own: int) -> Quaternion:
    return (body.turns[own, 0], (body.turns[own, 1], body.turns[own, 2], body.turns[own, 3]))


@kernel
def _store(body: TrialPose, own: int, turn: Quaternion, place: Vec) -> None:
    body.turns[own, 0], (body.turns[own, 1], body.turns[own, 2], body.turns[own, 3]) = turn
    store(body.places[own], place)


@kernel
def _product(a: Quaternion, b: Quaternion) -> Quaternion:
    return (a[0] * b[0] - dot(a[1], b[1]), plus(plus(cross(a[1], b[1]), a[1], b[0]), b[1], a[0]))


@kernel
def _rotated(turn: Quaternion, a: Vec) -> Vec:
    twice = scaled(cross(turn[1], a), 2.0)
    return plus(plus(a, twice, turn[0]), cross(turn[1], twice), 1.0)
