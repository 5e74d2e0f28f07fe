"""The room that a body takes up among others, as one level capsule."""

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BODIES, COLLIDERS, LEGS, LINKS
from oe.core.world import World

STOUT = 0.6  # Its trunk is the part of its spine that is at least this thick, against the thickest.
NECK_SHARE, LEG_SHARE = 0.4, 0.35  # How much of its neck's reach, and of its feet's spread, it also keeps clear.


def room_of(world: World) -> tuple[float, float, float]:
    """How far ahead of its centre of mass the capsule's rear and front spheres are, and their radius, in metres."""
    links, colliders = world[LINKS], world[COLLIDERS]
    spine = colliders[links["role"][colliders["link"]] == Role.SPINE.value]
    spine = spine if len(spine) else colliders
    radii, ahead = spine["radii"].ravel(), spine["ends"][..., 1].ravel()
    trunk = np.concatenate([ahead[radii >= STOUT * radii.max()], world[LEGS]["hip"][:, 1]])
    radius = max(radii.max(), LEG_SHARE * np.abs(world[LEGS]["support"][:, 0]).max(initial=0))
    front = trunk.max() + NECK_SHARE * max(world[BODIES]["high"][0, 1] - trunk.max() - radius, 0)
    middle = np.average(links["centre"][:, 1], weights=links["mass"])
    return float(trunk.min() - middle), float(front - middle), float(radius)
