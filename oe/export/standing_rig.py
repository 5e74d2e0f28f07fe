"""The physics rig as a tree that hangs from its trunk, in the pose that it stands in."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oe.body.components import AXES, COLLIDERS, LEGS, LINKS
from oe.control.components import HABITS
from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_axis, about_x

TOUCHING = 0.04  # What is this near its lowest point, in standing heights, is its soles.


class Stance(NamedTuple):
    angles: Array  # of each axis, from the rest pose
    directions: Array  # of each axis
    turns: Array  # of each link
    centres: Array

    def soles(self, world: World) -> Array:
        """The lowest point of each sphere of its colliders."""
        colliders = world[COLLIDERS]
        own = colliders["link"]
        points = np.einsum("nij,nkj->nki", self.turns[own], colliders["ends"] - world[LINKS]["centre"][own, None])
        lowest: Array = points + self.centres[own, None] - colliders["radii"][..., None] * (0, 0, 1)
        return lowest.reshape(-1, 3)


def stance_of(world: World) -> Stance:
    """A walker as it stands, with its weight over its feet. Any other body is as it was sculpted."""
    axes, build = world[AXES], world[BUILDS][0]
    if not build["leg_count"]:
        return _posed(world, np.zeros(len(axes)), 0.0)
    lean = math.atan2(*build["stance_up"][1:])
    stance = _posed(world, np.clip(world[HABITS]["stance"], axes["low"], axes["high"]), lean)
    return _over_its_feet(world, stance, lean) if build["leg_count"] == 2 else stance


def _over_its_feet(world: World, stance: Stance, lean: float) -> Stance:
    """A biped's controller keeps it up with its weight near its feet. With none, it must lean on flat feet."""
    soles, height, angles = stance.soles(world), world[BUILDS]["stand_height"][0], stance.angles.copy()
    of_feet = np.isin(world[COLLIDERS]["link"], world[LEGS][["tip_link", "foot_link"]].tolist()).repeat(2)
    touching = soles[:, 2] < soles[of_feet, 2].min(initial=np.inf) + TOUCHING * height
    if (touching & ~of_feet & (soles[:, 1] < soles[of_feet, 1].min(initial=np.inf) - height / 2)).any():
        return stance  # Its tail is a prop.
    _, y, z = soles[touching & of_feet].T
    ahead = np.average(stance.centres[:, 1], weights=world[LINKS]["mass"]) - (y.min() + y.max()) / 2
    toes_up = (z[y.argmax()] - z[y.argmin()]) / max(np.ptp(y), TOUCHING * height)
    for leg in world[LEGS]:
        pitching = [
            row for row in leg["axes"][: leg["limb_axes"] + leg["ankle_axes"]] if abs(stance.directions[row, 0]) > 0.7
        ]
        angles[pitching[-1:]] -= (ahead / height + toes_up) / stance.directions[pitching[-1:], 0]
    return _posed(world, np.clip(angles, world[AXES]["low"], world[AXES]["high"]), lean + ahead / height)


def _posed(world: World, angles: Array, lean: float) -> Stance:
    links, axes = world[LINKS], world[AXES]
    stance = Stance(angles, np.zeros((len(axes), 3)), np.zeros((len(links), 3, 3)), links["centre"].copy())
    for row, link in enumerate(links):
        parent = link["parent"]
        turn = about_x(lean) if parent == NO_ROW else stance.turns[parent]
        pivot = (
            link["pivot"]
            if parent == NO_ROW
            else stance.centres[parent] + turn @ (link["pivot"] - links["centre"][parent])
        )
        for k in np.flatnonzero(axes["link"] == row):
            stance.directions[k] = turn @ link["frame"][:, axes["number"][k]]
            turn = about_axis(stance.directions[k], angles[k]) @ turn
        stance.turns[row], stance.centres[row] = turn, pivot + turn @ (link["centre"] - link["pivot"])
    return stance


class Branch(NamedTuple):
    """A link, and how it hangs from the next one towards the trunk."""

    link: int
    parent: int
    joint: int  # The link whose joint that is: this one, or on the way to the tail its parent.
    carried: list[int]  # This link, and all beyond it.


def branches_of(world: World) -> list[Branch]:
    """Parents first. The rig's own root is the tip of the tail, which is too light to carry a free joint."""
    parents = world[LINKS]["parent"].tolist()

    def hanging(link: int, parent: int) -> Iterator[Branch]:
        others = [k for k, above in enumerate(parents) if k != parent and (above == link or k == parents[link])]
        below = [branch for other in others for branch in hanging(other, link)]
        joint = link if parent in (NO_ROW, parents[link]) else parent
        yield Branch(link, parent, joint, [link, *(branch.link for branch in below)])
        yield from below

    return list(hanging(int(world[BUILDS]["trunk"][0]), NO_ROW))
