"""The contacts between creatures that share a Bullet world."""

from typing import Any, NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.sim.landscape import LandscapeSimulation


class Impact(NamedTuple):
    links: tuple[int, int]  # rows of the links table
    place: Array
    impulse: float  # N s, in the last step
    closing: tuple[float, float]  # How fast each link was moving into the other before that step, in m/s.


class ImpactFinder:
    def __init__(self, simulation: LandscapeSimulation) -> None:
        self._space = simulation.rigs[0].space
        self._rows = {body: row for row, body in enumerate(body for rig in simulation.rigs for body in rig.bodies)}

    def since(self, before: Array, now: Array, seconds: float) -> list[Impact]:
        """The last step's impacts. Closing speeds come from the links' earlier poses, which are `seconds` apart."""
        space, found = self._space, []
        for manifold in space.physics.get_manifolds():
            nodes: list[Any] = [manifold.node0, manifold.node1]
            if not (manifold.get_num_manifold_points() and nodes[0] in self._rows and nodes[1] in self._rows):
                continue
            one, other = self._rows[nodes[0]], self._rows[nodes[1]]
            for point in (point for point in manifold.get_manifold_points() if point.applied_impulse > 0):
                place = space.origin + space.unit * np.array(point.position_world_on_a)
                normal = np.array(point.normal_world_on_b)
                a, b = (float(_velocity(before[k], now[k], place, seconds) @ normal) for k in (one, other))
                found.append(Impact((one, other), place, point.applied_impulse * space.mass_unit * space.unit, (-a, b)))
        return found


def _velocity(before: Array, now: Array, place: Array, seconds: float) -> Array:
    local = now[:3, :3] @ (place - now[3, :3])
    velocity: Array = (place - local @ before[:3, :3] - before[3, :3]) / seconds
    return velocity
