"""Which part of a foe to strike at, and where to stand for it. This is plain numpy, run a few times a second."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, COLLIDERS, LINKS
from oe.control.components import HABITS, TAIL
from oe.control.mover import BUILDS, Mover
from oe.control.strike.tables import HORNS, MOUTHS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_z

NEARLY = 0.12  # A weapon is tried on what is this share of its reach beyond it. A head, also on half of its radius.
# How far an attacker goes to avoid a target: one that is not vital, in the foe's size; and for each metre by which
# it is thinner than the trunk, or too high or too low.
LIMB_DETOUR, THIN_DETOUR, HEIGHT_DETOUR = 0.2, 3.0, 3.0
AIR_STROKE = 0.7  # of a weapon's reach
ALONG = np.array(((1, 0), (0.5, 0.5), (0, 1)))  # Each collider is a target at its ends and in its middle.


class Targets(NamedTuple):
    """A body's colliders, as spheres in the rest pose."""

    links: Array  # counted from its first
    points: Array
    radii: Array
    vital: Array  # Whether each is on the trunk, the neck or the head.
    detours: Array  # The metres that an attacker will go to strike the thickest part of the trunk instead.

    @staticmethod
    def of(world: World, entity: int) -> "Targets":
        own, build = world[COLLIDERS][world.rows_of(COLLIDERS, entity)], world[BUILDS][entity]
        axes, links = world.rows_of(AXES, entity), own["link"].repeat(len(ALONG))
        hips = world[AXES]["link"][axes][world[HABITS]["stretch"][axes] == TAIL].max(initial=0)
        vital = np.isin(world[LINKS]["role"][links], (Role.SPINE.value, Role.HEAD.value)) & (links >= hips)
        vital |= links == build["trunk"]
        points, radii = (ALONG @ own["ends"]).reshape(-1, 3), (own["radii"] @ ALONG.T).ravel()
        detours = LIMB_DETOUR * build["size"] * ~vital + THIN_DETOUR * (radii.max(initial=0) - radii)
        return Targets(links - build["first_link"], points, radii, vital, detours)

    def places(self, links: Table) -> Array:
        """Where they are now. `links` are the creature's own rows."""
        poses, arms = links["pose"][self.links], self.points - links["centre"][self.links]
        places: Array = (arms[:, None] @ poses[:, :3, :3])[:, 0] + poses[:, 3, :3]
        return places


class Approach(NamedTuple):
    """How an attacker stands to its foe, for the weapon that it leads with. Lengths are in metres."""

    target: Array  # The point of its foe that it makes for.
    vital: bool  # Whether that is on the trunk, the neck or the head.
    gap: float  # How far it has still to go, or if this is negative, by how much it is too near.
    slack: float  # It can still strike from this much too near.
    facing: int  # 1 to go there head first, or -1 to back up to it.
    too_low: float  # How far the target is below the weapon's reach, against that reach.


def opening(weapon: Table, reached: Array, targets: Targets, places: Array, allowed: Array) -> int | None:
    """The best of the allowed targets that a weapon can reach. `reached` is its workspace, where that is now."""
    spare = NEARLY * weapon["reach"] + 0.5 * weapon["radius"] * is_head(weapon)
    beyond = np.linalg.norm(places - reached[0], axis=1) - targets.radii
    if not len(near := np.flatnonzero(allowed & (beyond < 2 * weapon["reach"] + spare))):
        return None
    gaps = np.linalg.norm(places[near, None] - reached, axis=2)
    shortest = gaps.min(1) - targets.radii[near]
    costs, within = 4 * shortest + gaps[:, 0] + targets.detours[near], shortest < spare
    return int(near[within][costs[within].argmin()]) if within.any() else None


def approach(mover: Mover, weapon: Table, reached: Array, targets: Targets, places: Array) -> Approach:
    """Choose a target that is near, stout and at the weapon's height, and measure the way to it."""
    centre, facing, heights = mover.now["centre"], int(weapon["facing"]), reached[:, 2]
    too_low, too_high = heights.min() - places[:, 2], places[:, 2] - heights.max()
    away = np.linalg.norm((places - centre)[:, :2], axis=1)
    out_of_reach = (np.maximum(too_low, too_high) - targets.radii / 2).clip(0)
    best = int((away + HEIGHT_DETOUR * out_of_reach + targets.detours).argmin())
    radius, misses = float(targets.radii[best]), np.abs(heights - places[best, 2])
    level = reached[misses <= misses.min() + radius / 2 + NEARLY * weapon["reach"]]
    forward = (level - centre) @ ahead_of(mover) * facing
    gap, slack, below = away[best] - forward.max(), radius + np.ptp(forward), too_low[best] / weapon["reach"]
    return Approach(places[best], bool(targets.vital[best]), float(gap), float(slack), facing, float(below))


def air_stroke(weapon: Table, ahead: Array) -> Array:
    """From a weapon's stance to where it strikes when it has no target. A foot goes up, and anything else down."""
    stroke: Array = (ahead * weapon["facing"] + (0, 0, -0.4 if weapon["leg"] == NO_ROW else 0.6)) * AIR_STROKE
    return stroke * float(weapon["reach"])


def is_head(weapon: Table) -> bool:
    return bool(weapon["kind"] in (*MOUTHS, HORNS) and weapon["facing"] > 0)


def ahead_of(mover: Mover) -> Array:
    return about_z(float(mover.now["heading"]))[:, 1]


def in_world(link: Table, points: Array) -> Array:
    """Where points of the rest pose are now."""
    pose = link["pose"]
    places: Array = (points - link["centre"]) @ pose[:3, :3] + pose[3, :3]
    return places


def at_rest(link: Table, place: Array) -> Array:
    """The inverse of `in_world`."""
    point: Array = link["pose"][:3, :3] @ (place - link["pose"][3, :3]) + link["centre"]
    return point
