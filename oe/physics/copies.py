"""Copies between the links' table and Bullet's buffers, which have their own units. numpy is slow on so few rows."""

from functools import partial
from typing import Any

import numpy as np

from oe.core.arrays import Array, Table
from oe.core.compiler import system
from oe.core.transforms import carried
from oe.core.vectors import minus, norm, of


@system
def take_poses(links: Table, matrices: Array, unit: float, x: float, y: float, z: float) -> None:
    """Bullet's origin is at x, y, z."""
    for row, link in enumerate(links):
        for k, origin in enumerate((x, y, z)):
            for axis in range(3):
                link.pose[axis, k] = matrices[row, axis, k]
            link.pose[3, k] = matrices[row, 3, k] * unit + origin


@system
def take_speeds(links: Table, velocities: Array, spins: Array, unit: float) -> None:
    for row, link in enumerate(links):
        for k in range(3):
            link.velocity[k], link.spin[k] = velocities[row, k] * unit, spins[row, k]


@system
def give_forces(
    links: Table, forces: Array, torques: Array, sent: Array, force_unit: float, torque_unit: float
) -> bool:
    """Returns whether any link carries other water than Bullet was told of."""
    changed = False
    for row, link in enumerate(links):
        changed |= link.carried != sent[row]
        for k in range(3):
            forces[row, k], torques[row, k] = link.force[k] / force_unit, link.torque[k] / torque_unit
    return changed


@system
def measure_gaps(links: Table, worst: Array) -> None:
    """Raise each entity's `worst` to the widest gap between the two halves of one of its joints."""
    for link in links:
        if link.parent >= 0:
            gap = norm(minus(carried(link, of(link.pivot)), carried(links[link.parent], of(link.pivot))))
            worst[link.entity] = max(worst[link.entity], gap)


def idle_calls(links: Table) -> dict[str, partial[Any]]:
    """Each with no links to copy, to have it compiled."""
    vectors = np.zeros((0, 3), np.float32)
    return {
        "measure gaps": partial(measure_gaps, links[:0], np.zeros(0)),
        "take poses": partial(take_poses, links[:0], np.zeros((0, 4, 4), np.float32), 1.0, 0.0, 0.0, 0.0),
        "take speeds": partial(take_speeds, links[:0], vectors, vectors, 1.0),
        "give forces": partial(give_forces, links[:0], vectors, vectors, np.zeros(0), 1.0, 1.0),
    }
