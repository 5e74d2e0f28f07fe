"""The posture that puts a body's weight over its feet, as near as can be to how it was sculpted.

It is found from the side, where a point is the complex number y + iz, so that turning it is one product.
"""

from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, BODIES, COLLIDERS, LEGS, LINKS
from oe.body.rig import carried_links
from oe.control.components import HABITS, NECK, TAIL, WINGS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_axis

BODY_ROLES = (Role.SPINE.value, Role.HEAD.value, Role.JAW.value)
STRAIGHTEST = 0.988  # A standing leg is at most this share of its length.
# Each of these departures from the sculpted pose is thought as bad as the others.
LEAN, NECK_BEND, TAIL_BEND, LEG_FOLD = 0.2, 0.35, 0.5, 0.07  # radians
FOOT_SHIFT, TOO_LOW, TOO_LONG = 0.12, 0.03, 0.004  # in leg lengths
SLANT = 0.3  # of an upright leg, ahead or behind, as a sine
OFF_CENTRE = (0.12, 0.015)  # From its weight to the middle of its feet: shares of their spread, plus of a leg's length.
SHORTEST_BASE = 0.55  # Front and hind feet should be this far apart, against its height.
TIGHTEST_FOLD = 0.45  # A foot stands at least this far from its hip, as a share of the leg's length.
CLEARANCE = 0.15  # that head, belly and tail should keep from the ground, in hip heights
MOST_BEND = 0.7  # The share of a joint's range that posture may use. The rest is for moving.
SPRAWLING, WIDEST_OPENING = 0.6, 0.5  # Against a leg's drop: how far out a sprawling foot is, and a folded one may go.
PITCHING = 0.7  # An axis this nearly across the body, as a cosine, pitches its link.
LOWEST_HIPS, SIDE_BY_SIDE, SHORTEST_PITCHED = 0.2, 0.05, 0.3  # in leg lengths
# The search is over the lean, neck and tail, in radians, then the rise and the front and hind feet, in leg lengths.
FIRST_STEPS, ROUNDS, SHRINKING = (0.2, 0.3, 0.3, 0.05, 0.12, 0.12), 14, 0.76
MOVES = np.indices((3,) * 6).reshape(6, -1).T - 1.0
MOVES = MOVES[np.abs(MOVES).sum(1) <= 2]


class Posture(NamedTuple):
    lean: float  # of the trunk, nose up, in radians
    height: float  # of the centre of mass
    bends: Array  # for each axis, in radians from its rest
    hips: Array  # (legs, 3) from the centre of mass, in level axes
    tips: Array  # (legs, 3) the same
    clearances: Array  # (colliders, 2): of each of their spheres, over the ground


def find_posture(world: World) -> Posture:
    """By a pattern search over the lean of the trunk, the bends of neck and tail, the height and the feet."""
    side_view = _SideView(world)
    best, steps = side_view.sculpted, np.array(FIRST_STEPS)
    for _ in range(ROUNDS):
        tries = best + MOVES * steps
        best, steps = tries[side_view.evaluate(tries)[0].argmin()], steps * SHRINKING
    _, height, bends, hips, ahead, clearances = (found[0] for found in side_view.evaluate(best[None]))
    legs, middle = world[LEGS], world[LINKS]["mass"] @ world[LINKS]["centre"][:, 0] / world[LINKS]["mass"].sum()
    across = legs["hip"][:, 0] + side_view.offsets[:, 0]
    return Posture(
        lean=float(best[0]),
        height=float(height),
        bends=bends,
        hips=np.column_stack([legs["hip"][:, 0] - middle, hips.real, hips.imag]),
        tips=np.column_stack([across - across.mean(), ahead, legs["sole"] - height]),
        clearances=clearances.reshape(-1, 2),
    )


def raise_signs(world: World) -> Array:
    """For each axis of the neck or tail that pitches it: 1 if a positive angle raises it, or else -1. Otherwise 0."""
    axes, stretch = world[AXES], world[HABITS]["stretch"]
    across = world[LINKS]["frame"][axes["link"], 0, axes["number"]]
    signs: Array = np.sign(across) * (np.abs(across) > PITCHING) * np.isin(stretch, (TAIL, NECK))
    return signs


def _unfolded(legs: Table) -> Array:
    """From each hip to its tip. A tightly folded leg has no room to step, so its foot goes outwards."""
    offsets: Array = legs["tip"] - legs["hip"]
    across = np.sqrt(((TIGHTEST_FOLD * legs["reach"]) ** 2 - (offsets[:, 1:] ** 2).sum(1)).clip(0))
    widest = np.abs(offsets[:, 0]) - WIDEST_OPENING * offsets[:, 2]
    opened = (across > np.abs(offsets[:, 0])) & (legs["side"] != 0) & (len(legs) > 2)
    offsets[opened, 0] = (legs["side"] * np.minimum(across, widest))[opened]
    return offsets


def _centres(world: World) -> Array:
    """Of the links, with the wings folded down as they are on foot."""
    links, axes, centres = world[LINKS], world[AXES], world[LINKS]["centre"].copy()
    for row in world[WINGS]["axes"][:, 0]:
        link, carried = links[axes["link"][row]], carried_links(world)[axes["link"][row]]
        turn = about_axis(link["frame"][:, axes["number"][row]], world[HABITS]["stance"][row] * (row != NO_ROW))
        centres[carried] = link["pivot"] + (centres[carried] - link["pivot"]) @ turn.T
    return centres


class _SideView:
    def __init__(self, world: World) -> None:
        links, legs, axes, habits, colliders = (world[table] for table in (LINKS, LEGS, AXES, HABITS, COLLIDERS))
        self._legs, self._habits, self._shares = legs, habits, links["mass"] / links["mass"].sum()
        self._signs, self._radii = raise_signs(world), colliders["radii"].ravel()
        self._bending = np.flatnonzero(self._signs)
        # The points are the links' centres, then the hips, the colliders' spheres and the bending joints.
        joints, spheres = axes["link"][self._bending], colliders["link"].repeat(2)
        places = np.vstack([_centres(world), legs["hip"], colliders["ends"].reshape(-1, 3), links["pivot"][joints]])
        self._points = places[:, 1] + 1j * places[:, 2]
        self._cuts = np.cumsum([len(links), len(legs), len(spheres)])
        trunk = np.full(len(legs), world[BODIES]["trunk"][0])
        self._carried = carried_links(world)[joints][:, np.concatenate([range(len(links)), trunk, spheres, joints])]
        self._on_body = np.isin(links["role"][spheres], BODY_ROLES)

        self._length = float(np.median(legs["reach"]))
        self._hip_height = max(float(world[BODIES]["hip_height"][0]), LOWEST_HIPS * self._length)
        self.offsets = _unfolded(legs)
        self._folds = np.arccos(np.minimum(np.linalg.norm(self.offsets, axis=1) / legs["reach"], STRAIGHTEST))
        self._upright = np.abs(self.offsets[:, 0]) < -SPRAWLING * self.offsets[:, 2]
        along = legs["hip"][:, 1] - legs["hip"][:, 1].min()
        paired = along.max() > SIDE_BY_SIDE * self._length  # Or else all its legs hang side by side, and move as one.
        self._forwardness, self._base = along / along.max() if paired else 1 + 0 * along, SHORTEST_BASE * paired
        _, y, z = legs["support"].T
        # Legs of unequal length pitch the body until all their feet are down.
        pitch = -np.arctan(np.polyfit(y, z, 1)[0]) if np.ptp(y) > SHORTEST_PITCHED * self._length else 0.0
        self.sculpted = np.array((pitch, 0.0, 0.0, 0.0, 0.0, 0.0))

    def evaluate(self, tries: Array) -> tuple[Array, ...]:
        """For each try: its cost, height, bends, hips, tips' y and spheres' clearances.

        The rise is from the height at which its legs are, on the whole, as straight as they were sculpted.
        """
        lean, neck, tail, rise, front, hind = tries.T
        legs, points = self._legs, np.tile(self._points, (len(tries), 1))
        bends = np.zeros((len(tries), len(self._habits)))
        for k, row in enumerate(self._bending):
            habit, sign = self._habits[row], self._signs[row]
            count = (self._habits["stretch"][self._bending] == habit["stretch"]).sum()
            wanted = habit["rest"] + sign * (tail if habit["stretch"] == TAIL else neck) / count
            low, high = min(MOST_BEND * habit["low"], habit["rest"]), max(MOST_BEND * habit["high"], habit["rest"])
            angle, pivot = wanted.clip(low, high), points[:, self._cuts[-1] + k, None]
            turn = np.exp((-1j if habit["stretch"] == TAIL else 1j) * sign * angle)[:, None]
            points = np.where(self._carried[k], pivot + (points - pivot) * turn, points)
            bends[:, row] = angle - habit["rest"]
        points = (points - (points[:, : self._cuts[0]] @ self._shares)[:, None]) * np.exp(1j * lean)[:, None]
        _, hips, spheres, _ = np.split(points, self._cuts, axis=1)

        shifts = hind[:, None] + (front - hind)[:, None] * self._forwardness
        ahead = self.offsets[:, 1] + shifts * self._length
        supports, level = hips.real + ahead + (legs["support"] - legs["tip"])[:, 1], self.offsets[:, 0] ** 2 + ahead**2
        spread = np.ptp(supports, axis=1)
        easy, tallest = (
            np.sqrt(((share * legs["reach"]) ** 2 - level).clip(0)) + legs["sole"] - hips.imag
            for share in (np.cos(self._folds), STRAIGHTEST)
        )
        height = np.minimum(easy.mean(1), tallest.min(1)) + rise * self._length
        drop = height[:, None] + hips.imag - legs["sole"]
        extension = np.sqrt(level + drop.clip(0) ** 2) / legs["reach"]
        clearances = height[:, None] + spheres.imag - self._radii
        too_low = (CLEARANCE * self._hip_height - clearances[:, self._on_body]).clip(0).max(1, initial=0)
        cost = (
            ((lean - self.sculpted[0]) / LEAN) ** 2
            + (neck / NECK_BEND) ** 2
            + (tail / TAIL_BEND) ** 2
            + ((shifts / FOOT_SHIFT) ** 2).mean(1)
            + ((ahead / legs["reach"] / SLANT) ** 4 * self._upright).mean(1)
            + (supports.mean(1) / (OFF_CENTRE[0] * spread + OFF_CENTRE[1] * self._length)) ** 2
            + ((self._base * height - spread).clip(0) / (FOOT_SHIFT * self._length)) ** 2
            + (((np.arccos(extension.clip(0, 1)) - self._folds) / LEG_FOLD) ** 2).mean(1)
            + (((extension - STRAIGHTEST).clip(0) / TOO_LONG) ** 2).mean(1)
            + (too_low / (TOO_LOW * self._length)) ** 2
        )
        return cost, height, bends, hips, hips.real + ahead, clearances
