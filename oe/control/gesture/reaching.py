"""How low and how high a body can reach, and how low it can lie, from its skeleton and its joints' stops.

Poses are tried from the side, where a point is the complex number y + iz, so that turning it is one product.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, BONES, COLLIDERS, LEGS, LINKS
from oe.body.rig import carried_links
from oe.control.components import BACK, HABITS, STEPS
from oe.control.mover import BUILDS
from oe.control.walk.leg_kinematics import LegChains
from oe.control.walk.posture import BODY_ROLES, PITCHING
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World

# The crouches that are tried, as shares of the standing height, and the tips of the trunk, nose down in radians.
STOOPS = (
    np.linspace(0, 0.66, 12),
    np.array((0, 0.02, 0.04, 0.08, 0.16, 0.24, 0.32, 0.4, 0.5, 0.62, 0.75, 0.9, 1.05, 1.2)),
)
STRETCHES = np.array((0, 0.04, 0.08)), np.array((0, -0.1, -0.2, -0.35))
RESTS = np.linspace(0, 0.85, 18), np.array((0, 0.12, -0.12, 0.25, -0.25))
STEEPEST_DOWN, STEEPEST_UP = -1.35, 1.25  # radians. No stretch of a neck is turned past these.
ARCH, MOST_ARCH = 0.45, 0.6  # A stooping back arches by these radians, or by this share of its range.
CHEST_BEND = 0.4  # A joint that carries the arms uses this share of its range, or they would meet the thighs.
HEAVY_SHARE, WAIST_BEND = 0.35, 0.1  # In a biped, one that carries the first share of its mass uses the second.
SPARE_REACH = 0.16  # It plans to reach this far below level ground, for slopes, in hip heights.
MISSED_FOOT, BELLY_ROOM = 0.04, 0.02  # The most that a foot may miss its place, and the least under a belly, likewise.
PRESSING = 0.2  # With over four legs it may rest its chest on the ground, and plans to press it this far, likewise.
SPLAYING = 0.1  # A sprawling foot can slide outwards, so a miss that way counts only this much.
BALANCING_ROOM = 0.12  # radians that a biped keeps from the stops of its hips, with which it balances
TILTED_FOOT = 0.05  # radians. A biped cannot balance on a foot that is tilted more.
UPRIGHT = 0.9  # The sine of the least slope of a trunk that stands on end.
LYING = 0.3  # A biped whose belly comes this near the ground, in hip heights, sleeps on its haunches.
SQUATTING = 0.45  # One that cannot, but can crouch this much, rolls over. Any other sleeps on its feet.
# As awkward as this many radians of tip: a whole crouch, a hip height short of the ground, and one of spare reach.
CROUCH_COST, MISSING_COST, SPARE_COST = 1.3, 6.0, 2.0


class Reach(NamedTuple):
    """Each pair is a crouch and a tip. Each array has an angle from the stance for every axis."""

    stooping: tuple[float, float]
    stretching: tuple[float, float]
    resting: tuple[float, float]
    topples: bool
    belly: float  # The room under its trunk as it stands, in metres.
    lowered: Array
    arched: Array
    raised: Array
    highest: float  # How far above the ground its stretch takes its mouth, in metres.


class _Poses(NamedTuple):
    """Each array has a row for each pose."""

    postures: Array  # crouch and tip
    bends: Array
    mouth: Array  # The height of the muzzle's centre, or of the root of the limb that picks.
    belly: Array  # The room under the trunk.
    possible: Array  # Whether the legs can take it up, with the feet where they stand.


def plan_reach(world: World, gesturer: Table, neck: Array) -> Reach:
    """For the one creature in a World, which has legs. `neck` is the axes from its shoulders to its head."""
    side_view, height = _SideView(world, gesturer, neck), float(world[BUILDS]["hip_height"][0])
    arm = gesturer["picker_reach"] if gesturer["picker"] != NO_ROW else gesturer["muzzle_radius"]

    stoops = side_view.posed(*STOOPS, STEEPEST_DOWN)
    gap = (stoops.mouth - arm) / height
    short = MISSING_COST * np.maximum(gap, 0) + SPARE_COST * np.maximum(gap + SPARE_REACH, 0)
    awkward = np.hypot(*(stoops.postures * (CROUCH_COST, 1)).T)
    room = min((BELLY_ROOM if len(world[LEGS]) <= 4 else -PRESSING) * height, stoops.belly[0])
    stoop = _best(stoops.possible & (stoops.belly >= room), short + awkward)

    stretches = side_view.posed(*STRETCHES, STEEPEST_UP)
    awkward = np.abs(stretches.postures).sum(1)
    stretch = _best(stretches.possible & (stretches.belly >= 0), 0.1 * awkward - stretches.mouth / height)

    rests = side_view.posed(*RESTS, None)
    lowest = np.abs(rests.belly) / height + 0.2 * np.abs(rests.postures[:, 1]) - 0.3 * rests.postures[:, 0]
    rest = _best(rests.possible & (rests.belly > -BELLY_ROOM * height), lowest)
    lies = len(world[LEGS]) > 2 or (rests.belly[rest] < LYING * height and not is_upright(world))
    topples = not lies and rests.postures[rest, 0] >= SQUATTING
    return Reach(
        stooping=tuple(stoops.postures[stoop]),
        stretching=tuple(stretches.postures[stretch]),
        resting=tuple(rests.postures[rest if lies or topples else 0]),
        topples=bool(topples),
        belly=float(rests.belly[0]),
        lowered=stoops.bends[stoop] - side_view.arch * _arching(stoops.postures[stoop, 1]),
        arched=side_view.arch * _arching(stoops.postures[stoop, 1]),
        raised=stretches.bends[stretch],
        highest=float(stretches.mouth[stretch] + arm),
    )


def is_upright(world: World) -> bool:
    """Whether the one creature in a World stands with its trunk on end."""
    build = world[BUILDS][0]
    return bool(build["long_axis"] @ build["stance_up"] > UPRIGHT)


def _best(allowed: Array, costs: Array) -> int:
    """The first pose, which is the stance, if none is allowed."""
    return int(np.where(allowed, costs, np.inf).argmin())


def _arching(tips: Array) -> Array:
    """The share of its arch that a back has, with the trunk tipped this far."""
    shares: Array = np.clip(tips / 0.16, 0, 1)
    return shares


class _SideView:
    def __init__(self, world: World, gesturer: Table, neck: Array) -> None:
        links, axes, legs, colliders = world[LINKS], world[AXES], world[LEGS], world[COLLIDERS]
        self._world, self._build, self._habits, girdles = world, world[BUILDS][0], world[HABITS], world[STEPS]["girdle"]
        across = links["frame"][axes["link"], 0, axes["number"]]
        self._signs = np.sign(across) * (np.abs(across) > PITCHING)  # 1 where a positive angle turns its link nose up
        self._neck = neck[self._signs[neck] != 0]
        self._joints = np.union1d(np.flatnonzero((self._habits["stretch"] > 0) & (self._signs != 0)), self._neck)
        self.arch = self._plan_arch() if len(legs) <= 4 else np.zeros(len(axes))

        in_trunk = np.isin(links["role"][colliders["link"]], BODY_ROLES)
        in_trunk &= (girdles.min() <= colliders["link"]) & (colliders["link"] <= girdles.max())
        picks, trunk = gesturer["picker"] != NO_ROW, colliders[in_trunk]
        groups = (  # of points, each with the links that carry them
            (links["centre"], np.arange(len(links))),
            (legs["hip"], girdles),
            (legs["hip"] + (0, 1, 0), girdles),
            (trunk["ends"].reshape(-1, 3), trunk["link"].repeat(2)),
            (links["pivot"][axes["link"][self._joints]], axes["link"][self._joints]),
            ([gesturer["muzzle"]], [gesturer["head"]]),
            ([gesturer["picker_root" if picks else "muzzle"]], [gesturer["picker_base" if picks else "head"]]),
        )
        places, owners = (np.concatenate(column) for column in zip(*groups, strict=True))
        self._points, self._radii = places[:, 1] + 1j * places[:, 2], trunk["radii"].ravel()
        self._cuts, carried = np.cumsum([len(points) for points, _ in groups]), carried_links(world)
        self._carried = carried[axes["link"][self._joints]][:, owners]
        self._in_leg = carried[axes["link"][axes["leg"] != NO_ROW]].any(0)
        self._girths = np.zeros(len(links))
        np.maximum.at(self._girths, colliders["link"], colliders["radii"][:, 0])
        paired = (links["role"] == Role.LIMB.value) & (world[BONES]["side"][links["bone"]] != 0)
        arms = np.asarray(carried[:, paired].any(1))
        self._freedom = np.where(arms[axes["link"]] & (not picks), CHEST_BEND, 1.0)
        shares = carried[axes["link"]] @ links["mass"] / links["mass"].sum()
        self._freedom[(shares > HEAVY_SHARE) & (len(legs) == 2 and not picks)] = WAIST_BEND
        # A joint behind the trunk swings what it carries the other way.
        self._ways = np.where(carried[axes["link"], axes["link"]], 1, -1) * self._signs

    def _plan_arch(self) -> Array:
        habits, back = self._habits, (self._habits["stretch"] == BACK) & (self._signs != 0)
        wanted = -self._signs * back * ARCH / max(back.sum(), 1)
        low, high = (MOST_ARCH * (habits[stop] - habits["stance"]) for stop in ("low", "high"))
        return np.asarray(wanted.clip(low, high) * back)

    def posed(self, crouches: Array, tips: Array, slant: float | None) -> _Poses:
        """Every pair of a crouch and a tip, with the neck turned towards a slant, or left as it is."""
        build, steps, masses = self._build, self._world[STEPS], self._world[LINKS]["mass"]
        postures = np.stack(np.meshgrid(crouches, tips), axis=-1).reshape(-1, 2)
        pitch = math.atan2(*build["stance_up"][1:]) - postures[:, 1]
        bends = self.arch * _arching(postures[:, 1:]) * (slant == STEEPEST_DOWN)
        points = self._bent(bends, pitch)
        if slant is not None:
            self._turn_neck(bends, points, slant)
            points = self._bent(bends, pitch)
        centres, hips, ahead_of_hips, spheres, _, _, mouth = np.split(points, self._cuts[:-1], axis=1)
        hip_height = build["stand_height"] * (1 - postures[:, 0]) + steps["hip_offset"][:, 2].mean()
        # The legs' own weight is about halfway from the hips to the feet, which stay where they are.
        masses, of_legs = masses * ~self._in_leg, masses @ self._in_leg / 2
        moment = (centres @ masses).real + of_legs * (hips.real.mean(1) + steps["neutral"][:, 1].mean())
        shift = (1j * (hip_height - hips.imag.mean(1)) - moment / (masses.sum() + of_legs))[:, None]
        belly = ((spheres + shift).imag - self._radii).min(1, initial=np.inf)
        possible = self._legs_can(hips + shift, ahead_of_hips - hips)
        return _Poses(postures, bends, (mouth + shift).imag[:, 0], np.minimum(belly, hip_height), possible)

    def _bent(self, bends: Array, pitch: Array) -> Array:
        """The points of each pose. The mean pitch of the girdles is the trunk's, as the walker senses it."""
        points = np.tile(self._points, (len(bends), 1))
        for k, row in enumerate(self._joints):
            pivot = points[:, self._cuts[3] + k, None]
            turn = np.exp(1j * self._ways[row] * (self._habits["stance"][row] + bends[:, row, None]))
            points = np.where(self._carried[k], pivot + (points - pivot) * turn, points)
        _, hips, ahead_of_hips, _ = np.split(points, self._cuts[:3], axis=1)
        bent: Array = points * np.exp(1j * (pitch - np.angle((ahead_of_hips - hips).mean(1))))[:, None]
        return bent

    def _turn_neck(self, bends: Array, points: Array, slant: float) -> None:
        """From the shoulders on, turn each stretch of the neck as near to the slant as its joint allows."""
        ends = points[:, [*(self._cuts[3] + np.searchsorted(self._joints, self._neck)), self._cuts[4]]]
        turned = np.zeros(len(bends))
        for row, stretch in zip(self._neck, np.diff(ends, axis=1).T, strict=True):
            habit, sign = self._habits[row], self._signs[row]
            wanted = math.copysign(1, slant) * np.maximum(
                math.copysign(1, slant) * (slant - np.angle(stretch) - turned), 0
            )
            stops = (self._freedom[row] * (habit[stop] - habit["stance"]) for stop in ("low", "high"))
            bends[:, row] = np.clip(sign * wanted, *stops)
            turned += sign * bends[:, row]

    def _legs_can(self, hips: Array, girdles: Array) -> Array:
        """`girdles` is the way that each leg's girdle faces."""
        world, legs, steps = self._world, self._world[LEGS], self._world[STEPS]
        to_feet = (steps["neutral"][:, 1] + 1j * legs["sole"] - hips) / girdles
        outwards = np.broadcast_to(steps["neutral"][:, 0] - steps["hip_offset"][:, 0], to_feet.shape)
        targets = legs["hip"] + np.stack([outwards, to_feet.real, to_feet.imag], axis=-1)
        chains = LegChains(world)
        reached = chains.reaching(targets)
        weights = np.where(np.isinf(steps["longest"])[:, None], (SPLAYING, 1, 1), 1)
        misses = np.linalg.norm((reached.tip - targets) * weights, axis=-1).max(1)
        possible: Array = misses < misses[0] + MISSED_FOOT * self._build["hip_height"]
        knees = (reached.pivots - legs["hip"][:, None]) @ (0, 1, 1j) * girdles[..., None] + hips[..., None]
        rooms = np.where(chains.used, knees.imag - self._girths[world[AXES]["link"][chains.rows]], np.inf).min((1, 2))
        possible &= rooms >= min(rooms[0], 0)
        if len(legs) == 2:
            tilts = self._foot_tilts(np.angle(girdles) + np.arctan2(reached.turn[..., 2, 1], reached.turn[..., 1, 1]))
            habits, pitching = self._habits[chains.rows], chains.used & (self._signs[chains.rows] != 0)
            rooms = np.minimum(reached.angles - habits["low"], habits["high"] - reached.angles)
            owners = world[AXES]["link"][chains.rows]
            at_hip = pitching & (owners == np.where(pitching, owners, owners.max()).min(1, keepdims=True))
            free = rooms >= np.minimum(rooms[0] / 2, BALANCING_ROOM)
            possible &= (tilts < tilts[0] + TILTED_FOOT) & (free | ~at_hip).all((1, 2))
        return possible

    def _foot_tilts(self, shins: Array) -> Array:
        """How far from flat the ankles leave the worse foot, with the shins turned nose up by these angles."""
        tilts = np.zeros(len(shins))
        for leg, shin in zip(self._world[LEGS], shins.T, strict=True):
            rows = leg["axes"][leg["limb_axes"] : leg["limb_axes"] + leg["ankle_axes"]]
            stops = np.sort([self._signs[rows] * self._habits[stop][rows] for stop in ("low", "high")], axis=0).sum(1)
            tilts = np.maximum(tilts, np.abs(shin + np.clip(-shin, *stops)) * bool(len(rows)))
        return tilts
