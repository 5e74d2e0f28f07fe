"""Making two bodies pass through each other, whatever collision filter their world has.

Attaching a constraint to any world tells its two bodies to ignore each other. These go into a world that is never
stepped, since in the bodies' own they would cost time, and would reshuffle the order in which joints are solved.
"""

import weakref
from collections.abc import Sequence
from functools import cache

from panda3d.bullet import BulletConstraint, BulletRigidBodyNode, BulletSphericalConstraint, BulletWorld
from panda3d.core import LPoint3f

Pairs = Sequence[tuple[BulletRigidBodyNode, BulletRigidBodyNode]]


def exempt(owner: object, pairs: Pairs) -> None:
    """Keep the bodies of each pair from colliding, for as long as `owner` lives."""
    constraints = [BulletSphericalConstraint(*pair, LPoint3f(), LPoint3f()) for pair in pairs]
    for constraint in constraints:
        _unstepped_world().attach_constraint(constraint, True)
    weakref.finalize(owner, _remove, constraints, pairs)


@cache
def _unstepped_world() -> BulletWorld:
    return BulletWorld()


def _remove(constraints: Sequence[BulletConstraint], _pairs: Pairs) -> None:
    """It is given the bodies only so that they outlive their constraints."""
    for constraint in constraints:
        _unstepped_world().remove(constraint)
