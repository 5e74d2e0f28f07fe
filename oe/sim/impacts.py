"""The contacts between creatures that share a Bullet world."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.physics.bullet_rig import BulletRig


class Impact(NamedTuple):
    """A contact, as one of its two links meets it."""

    link: int  # a row of the links table
    other: int  # the same, of another creature
    place: Array
    impulse: float  # N s, in the last step
    speed: float  # How fast the link was moving into the other before that tick, in m/s,
    closing: float  # and how fast the two were coming together.


class ImpactFinder:
    def __init__(self, rigs: Sequence[BulletRig]) -> None:
        """Make another whenever a creature has spawned or despawned."""
        self._spaces = list(dict.fromkeys(rig.space for rig in rigs))
        bodies = [(body, entity) for entity, rig in enumerate(rigs) for body in rig.bodies]
        self._owners: dict[Any, tuple[int, int]] = {body: (row, entity) for row, (body, entity) in enumerate(bodies)}

    def since(self, before: Array, now: Array, seconds: float) -> list[Impact]:
        """Each contact of the last step, from both sides. Speeds come from earlier poses, which are `seconds` apart."""
        found, owner = [], self._owners.get
        for space in self._spaces:
            for manifold in space.physics.get_manifolds():
                if not manifold.get_num_manifold_points():
                    continue
                first, second = owner(manifold.node0), owner(manifold.node1)
                if not (first and second and first[1] != second[1]):
                    continue
                one, other = first[0], second[0]
                for point in manifold.get_manifold_points():
                    if point.applied_impulse > 0 or point.distance <= 0:
                        place = space.origin + space.unit * np.array(point.position_world_on_a)
                        normal = np.array(point.normal_world_on_b)
                        a, b = (float(_velocity(before[k], now[k], place, seconds) @ normal) for k in (one, other))
                        impulse = point.applied_impulse * space.mass_unit * space.unit
                        found += [
                            Impact(one, other, place, impulse, -a, b - a),
                            Impact(other, one, place, impulse, b, b - a),
                        ]
        return found


def _velocity(before: Array, now: Array, place: Array, seconds: float) -> Array:
    local = now[:3, :3] @ (place - now[3, :3])
    velocity: Array = (place - local @ before[:3, :3] - before[3, :3]) / seconds
    return velocity
