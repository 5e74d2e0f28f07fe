"""Contacts between a creature's own links. Bullet tests a pair only while it is near, which is far cheaper.

Attaching a constraint to any world tells its two bodies to ignore each other, whatever filter their own world has.
These go into a world that is never stepped, since in the bodies' own they would cost time, and would reshuffle the
order in which joints are solved.
"""

import math
import weakref
from collections.abc import Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
from panda3d.bullet import BulletConstraint, BulletRigidBodyNode, BulletSphericalConstraint, BulletWorld
from panda3d.core import LPoint3f

from oe.body.components import LINKS
from oe.body.self_collision import COLLIDING_PAIRS, HULLS
from oe.control.clearance.tables import STUMBLING
from oe.control.mover import BUILDS, KINEMATICS, WALK_STATE
from oe.core.world import Column, Component, World, integer, vector

SIGHTINGS = Component(  # One row for each hull. Places are from the creature's first link.
    "sightings",
    ends=Column("Its spheres' centres", "m", (2, 3)),
    moved=Column("How far each moved in the last tick", "m", (2, 3)),
    middle=vector("Between them", "m"),
    bound=Column("The radius round that of all that it may touch in the next tick", "m"),
)
HULL_PAIRS = Component(
    "hull_pairs",
    hulls=Column("Two that collide", shape=(2,), dtype=np.int32),
    link_pair=integer("The number of the pair of links that they are on"),
)


class SelfCollision:
    def __init__(self, world: World, entity: int, bodies: Sequence[BulletRigidBodyNode]) -> None:
        hull_rows, colliding = (
            world.rows_of(HULLS, entity),
            world[COLLIDING_PAIRS][world.rows_of(COLLIDING_PAIRS, entity)],
        )
        self._hulls, self._pairs = world[HULLS][hull_rows].copy(), np.zeros(len(colliding), HULL_PAIRS.dtype)
        self._hulls["link"] -= world.rows_of(LINKS, entity).start
        self._pairs["hulls"] = colliding["hulls"] - hull_rows.start
        linked = np.sort(self._hulls["link"][self._pairs["hulls"]], axis=1)
        link_pairs, numbers = np.unique(linked, axis=0, return_inverse=True)
        self._pairs["link_pair"], self._sightings = numbers.ravel(), np.zeros(len(self._hulls), SIGHTINGS.dtype)
        self._countdowns, self._are_solid = np.zeros(len(link_pairs), int), np.zeros(len(link_pairs), bool)
        solid = [k for k, body in enumerate(bodies) if body.get_num_shapes()]
        exemptions = {pair: _exemption(bodies[pair[0]], bodies[pair[1]]) for pair in combinations(solid, 2)}
        self._switched = [exemptions[one, other] for one, other in link_pairs.tolist()]
        self._attached = set(exemptions.values())
        weakref.finalize(self, _remove, self._attached, bodies)

    def bind(self, world: World, entity: int) -> None:
        from oe.core.compiler import direct
        from oe.physics.near_pairs import find_near_pairs

        rows = world[KINEMATICS][entity:], world[WALK_STATE][entity:], world[LINKS][world.rows_of(LINKS, entity)]
        most_caution = STUMBLING if world[BUILDS]["leg_count"][entity] == 2 else math.inf
        own = self._hulls, self._sightings, self._pairs, self._countdowns, self._are_solid
        self._find = direct(partial(find_near_pairs, most_caution, *rows, *own))

    def forget(self) -> None:
        """Start afresh, after the creature has been given another pose."""
        self._sightings["ends"], self._countdowns[:] = 0, 0

    def update(self) -> None:
        """Call this at every tick."""
        if self._find():
            for k in np.flatnonzero((self._countdowns > 0) != self._are_solid).tolist():
                constraint, self._are_solid[k] = self._switched[k], not self._are_solid[k]
                if self._are_solid[k]:
                    _unstepped_world().remove(constraint)
                    self._attached.remove(constraint)
                else:
                    _unstepped_world().attach_constraint(constraint, True)
                    self._attached.add(constraint)


def idle_call() -> partial[Any]:
    """The kernel with a link and nothing else, to have it compiled."""
    from oe.physics.near_pairs import find_near_pairs

    rows = np.zeros(1, KINEMATICS.dtype), np.zeros(1, WALK_STATE.dtype), np.zeros(1, LINKS.dtype)
    own = np.zeros(0, HULLS.dtype), np.zeros(0, SIGHTINGS.dtype), np.zeros(0, HULL_PAIRS.dtype)
    return partial(find_near_pairs, 0.0, *rows, *own, np.zeros(0, int), np.zeros(0, bool))


@cache
def _unstepped_world() -> BulletWorld:
    return BulletWorld()


def _exemption(one: BulletRigidBodyNode, other: BulletRigidBodyNode) -> BulletConstraint:
    constraint = BulletSphericalConstraint(one, other, LPoint3f(), LPoint3f())
    _unstepped_world().attach_constraint(constraint, True)
    return constraint


def _remove(constraints: set[BulletConstraint], _bodies: Sequence[BulletRigidBodyNode]) -> None:
    """It is given the bodies only so that they outlive their constraints."""
    for constraint in constraints:
        _unstepped_world().remove(constraint)
