"""One creature in a fight: which weapon it uses, at which part of its foe, and how each strike and hold goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import COLLIDERS, LINKS
from oe.control.components import WALKING
from oe.control.gesture.posture_table import POSTURES
from oe.control.strike.tables import HORNS, MOUTHS, WEAPONS
from oe.control.strike.workspace import workspace
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_z, length, unit, vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig
from oe.physics.seizure import Seizure
from oe.sim.impacts import Impact

Swing = Callable[[int, tuple[float, float, float], float], None]  # A weapon's row, a place and a gain.

# Times are in beats, of sqrt(h / g) for hips at height h. Gains are for each beat.
LOOK_EVERY, WIND_UP, BLOW, LUNGE, PAUSE = 0.25, 0.8, 1.3, 3.5, 1.0
BLOW_REST, BITE_REST = 4.0, 1.5  # A weapon is not used again for this long.
PATIENCE = 25.0  # An attacker that leads with a seizing weapon tries that alone for this long.
WINDING_GAIN, STRIKING_GAIN, HOLDING_GAIN = 3.0, 6.0, 3.0
DRAWN_BACK = 0.3  # How far a weapon is wound up, in its reach.
FORESIGHT = 1.2  # It strikes at where its foe will be this long from now.
NEARLY = 0.12  # A weapon is tried on what is this share of its reach beyond it.
FULL_SPEED, GLANCING = 0.6, 0.1  # A blow at this speed, in sqrt(g reach), does its full harm. This share of it, none.
FIRST_BITE, CHEW, CHEW_EVERY = 0.5, 0.5, 3.0  # Shares of a bite's harm: as the jaws close, and again while they hold.
LONGEST_HOLD, FLINCH = 16.0, 4.0  # A hold weakens to nothing in this time, or for each share of health lost, this much.
HEAVIEST_PULL = 2.0  # A hold pulls with at most this many times the weight of what it holds.
TORN_OUT = 0.6  # It is lost once it has slipped by this much of its weapon's radius.
SHAKE, SHAKE_RATE = 0.12, 2.5  # Jaws shake what they hold by this much of their reach, at this many radians a beat.
SEIZING_WORTH = 4.0  # An attacker values a weapon that can seize at this many times its harm.
TURNED_WORTH = 0.25  # And one that it must first turn round to use, at this many.
# How far it will go to avoid a target: on a limb, in its foe's size; and for each metre of thinness, and of height.
LIMB_DETOUR, THIN_DETOUR, HEIGHT_DETOUR = 0.2, 3.0, 3.0
STOOPS_FROM = 1.5  # It starts to bend down this many of its sizes from striking range.
STOOPING_GAIN, DEEPEST_CROUCH, STEEPEST_TIP = 1.0, 0.35, 0.5  # The last is in radians.


class Spheres(NamedTuple):
    """A body's colliders, as spheres in the rest pose."""

    links: Array  # counted from its first
    points: Array
    radii: Array
    detours: Array  # The metres that an attacker will go to strike its neck or its trunk instead.


class Approach(NamedTuple):
    """How a fighter stands to its foe, for the weapon that it leads with."""

    target: Array  # The point of its foe that it makes for.
    gap: float  # The metres that it has still to go, or if that is negative, by which it is too near.
    slack: float  # It can still strike from this much too near.
    facing: int  # 1 to go there head first, or -1 to back up to it.
    stoops: bool  # Whether it must bend down to get there, which it cannot do at a run.


@dataclass
class Strike:
    weapon: int  # counted from the creature's first
    sphere: int | None  # of its foe, or None for a strike at the air
    began: float  # in beats


@dataclass
class Grasp:
    weapon: int
    victim: "Fighter"
    link: int  # The victim's, counted from its first,
    point: Array  # and the point of it in the rest pose.
    seizure: Seizure
    chewed: float  # When it last did harm, in beats.
    strength: float = 1.0  # The share of the weapon's `hold` that is left.


class Fighter:
    """It counts rows from its own first, so other creatures may come and go."""

    def __init__(self, world: World, rig: BulletRig, number: int) -> None:
        self.rig, self.number, self._world = rig, number, world
        self.foe: Fighter | None = None
        self.attacks = False  # Whether it goes for its foe. Otherwise it only strikes at one that comes in reach.
        self.eager = False  # Whether it strikes even with nothing in reach, as a player may ask.
        self.strike: Strike | None = None
        self.grasp: Grasp | None = None
        self.approach: Approach | None = None
        self.escapes = 0  # How many holds it has torn free of.
        self.beat = math.sqrt(rig.mover.build["hip_height"] / EARTH_GRAVITY)  # seconds
        self._time = self._next_look = self._stoop = 0.0
        self._seizes_first, self._patient_until = False, 0.0
        self._workspaces: list[Array] = []
        self.bind()
        self._rested = np.zeros(len(self.weapons))
        own = world[COLLIDERS][world.rows_of(COLLIDERS, self.entity)]
        shares = np.array(((1, 0), (0.5, 0.5), (0, 1)))
        points, radii = (shares @ own["ends"]).reshape(-1, 3), (own["radii"] @ shares.T).ravel()
        links = own["link"].repeat(len(shares))
        on_limb = ~np.isin(world[LINKS]["role"][links], (Role.SPINE.value, Role.HEAD.value))
        detours = LIMB_DETOUR * rig.mover.build["size"] * on_limb + THIN_DETOUR * (radii.max(initial=0) - radii)
        self._spheres = Spheres(links - self.first_link, points, radii, detours)

    def bind(self) -> None:
        """Fetch its rows, as is needed whenever a creature has spawned or despawned."""
        self.entity, self.first_link = int(self.rig.links["entity"][0]), int(self.rig.mover.build["first_link"])
        rows = self._world.rows_of(WEAPONS, self.entity)
        self.weapons, self._first_weapon = self._world[WEAPONS][rows], rows.start

    @property
    def is_busy(self) -> bool:
        return bool(self.foe or self.eager or self.strike or self.grasp or self._stoop)

    @property
    def is_striking(self) -> bool:
        """Whether a weapon is on its way, after its wind-up."""
        return self.strike is not None and self._time - self.strike.began > WIND_UP

    def order(self, foe: "Fighter | None", attacks: bool, eager: bool = False) -> None:
        if foe is not self.foe:
            self.strike = self.approach = None
            self._seizes_first, self._patient_until = False, self._time + PATIENCE
        self.foe, self.attacks, self.eager = foe, attacks, eager

    def act(self, seconds: float, swing: Swing) -> None:
        """For one tick: go on with a hold and a strike, or look for an opening."""
        mover, beats = self.rig.mover, seconds / self.beat
        self._time += beats
        able = len(self.weapons) and not (mover.controls["limp"] or mover.status["fallen"])
        if self.grasp and (mover.controls["limp"] or self.grasp.victim is not self.foe):
            self.let_go()
        if not (able and (self.foe or self.eager)):
            self.strike = self.approach = None
            self._stoop_by(-1.0)
        elif self._time >= self._next_look:
            self._next_look = self._time + LOOK_EVERY
            self._look(self.foe)
        if self.strike:
            self._go_on_striking(self.strike, swing)
        if self.grasp:
            self._go_on_holding(self.grasp, beats, swing)

    def land(self, impact: Impact, victim: "Fighter") -> tuple[int, float] | None:
        """If a contact is of the weapon that is on its way: the kind and the joules of its harm. It may then seize."""
        if not (self.strike and self.is_striking):
            return None
        number, links = self.strike.weapon, self._world[LINKS]
        weapon, bites = self.weapons[number], self.weapons["kind"][number] in MOUTHS
        if weapon["link"] not in (impact.link, links["parent"][impact.link]):
            return None
        if math.dist(carried(links[weapon["link"]], weapon["point"]), impact.place) > weapon["radius"]:
            return None
        seizes = weapon["hold"] > 0 and (self.attacks or self.eager) and victim is self.foe and not self.grasp
        share = min(impact.closing / (FULL_SPEED * math.sqrt(EARTH_GRAVITY * weapon["reach"])), 1.0)
        if share < GLANCING and not (bites or seizes):
            return None
        self._end_strike(number)
        if seizes:
            link = impact.other - victim.first_link
            seizure = Seizure(self.rig, int(weapon["link"]) - self.first_link, victim.rig, link, impact.place)
            self.grasp = Grasp(number, victim, link, at_rest(links[impact.other], impact.place), seizure, self._time)
        return int(weapon["kind"]), float(weapon["work"]) * (FIRST_BITE if bites else max(share, GLANCING))

    def chew(self) -> tuple[int, float] | None:
        """The kind and the joules of the harm that its hold does now, if any is due."""
        if not (self.grasp and self._time - self.grasp.chewed > CHEW_EVERY):
            return None
        weapon, self.grasp.chewed = self.weapons[self.grasp.weapon], self._time
        return int(weapon["kind"]), CHEW * float(weapon["work"])

    def flinch(self, share: float) -> None:
        """It has lost this share of its health, which loosens its hold."""
        if self.grasp:
            self.grasp.strength -= FLINCH * share

    def let_go(self) -> None:
        if self.grasp:
            self.grasp.seizure.release()
            self._rested[self.grasp.weapon], self.grasp = self._time + BITE_REST, None
            self._patient_until = self._time + PATIENCE

    def spheres_now(self) -> Array:
        links = self.rig.links[self._spheres.links]
        poses, arms = links["pose"], self._spheres.points - links["centre"]
        places: Array = (arms[:, None] @ poses[:, :3, :3])[:, 0] + poses[:, 3, :3]
        return places

    def _look(self, foe: "Fighter | None") -> None:
        """Plan its approach, and start a strike if a weapon is free and can reach."""
        if not self._workspaces:
            self._workspaces = [workspace(self._world, weapon) for weapon in self.weapons]
        worth = self.weapons["work"] * np.where(
            (self.weapons["hold"] > 0) & (self.attacks or self.eager), SEIZING_WORTH, 1
        )
        free = self._free_weapons() if not self.strike else []
        if foe and len(foe._spheres.radii):
            places, radii = foe.spheres_now(), foe._spheres.radii
            if self.attacks or self.eager:
                self._plan_approach(foe, places, radii, worth)
            drift = (foe.rig.mover.now["velocity"] - self.rig.mover.now["velocity"]) * FORESIGHT * self.beat
            for number in sorted(free, key=lambda number: -worth[number]):
                if (sphere := self._opening(number, places + drift, foe._spheres)) is not None:
                    self.strike = Strike(number, sphere, self._time)
                    return
        if self.eager and not self.grasp and (ahead := [k for k in free if self.weapons["facing"][k] > 0] or free):
            if worth[ahead].max() >= worth[self.weapons["facing"] > 0].max(initial=0):
                self.strike = Strike(ahead[int(worth[ahead].argmax())], None, self._time)

    def _free_weapons(self) -> list[int]:
        """Those that are rested, and not needed for a hold or for running."""
        mover, weapons = self.rig.mover, self.weapons
        free = self._rested <= self._time
        if self.grasp:
            free &= weapons["link"] != weapons["link"][self.grasp.weapon]
        elif self._seizes_first and self._time < self._patient_until:
            free &= weapons["hold"] > 0
        if mover.status["running"] or mover.status["mode"] != WALKING or mover.walk["recovery"]:
            free &= weapons["leg"] == NO_ROW
        return [*np.flatnonzero(free).tolist()]

    def _opening(self, number: int, places: Array, spheres: Spheres) -> int | None:
        """The best of a foe's spheres that a weapon can reach."""
        weapon, radii = self.weapons[number], spheres.radii
        base = self._world[LINKS][weapon["base"]]
        beyond = np.linalg.norm(places - carried(base, weapon["root"]), axis=1) - radii
        near = np.flatnonzero(beyond < (1 + NEARLY) * weapon["reach"] + 0.5 * weapon["radius"])
        if not len(near):
            return None
        reached = carried(base, self._workspaces[number])
        gaps = np.linalg.norm(places[near, None] - reached, axis=2)
        shortest = gaps.min(1) - radii[near]
        within = shortest < NEARLY * weapon["reach"] + 0.5 * weapon["radius"] * _is_head(weapon)
        costs = 2 * shortest + 0.5 * gaps[:, 0] + 0.5 * spheres.detours[near]
        return int(near[within][costs[within].argmin()]) if within.any() else None

    def _plan_approach(self, foe: "Fighter", places: Array, radii: Array, worth: Array) -> None:
        now = self.rig.mover.now
        ahead = about_z(float(now["heading"]))[:, 1]
        side = 1 if (foe.rig.mover.now["centre"] - now["centre"]) @ ahead > 0 else -1
        number = int((worth * np.where(self.weapons["facing"] == side, 1, TURNED_WORTH)).argmax())
        weapon = self.weapons[number]
        self._seizes_first = bool(weapon["hold"])
        base, facing = self._world[LINKS][weapon["base"]], int(weapon["facing"])
        reached = carried(base, self._workspaces[number])
        heights = reached[:, 2]
        too_low, too_high = heights.min() - places[:, 2], places[:, 2] - heights.max()
        away = np.linalg.norm((places - now["centre"])[:, :2], axis=1)
        costs = away + HEIGHT_DETOUR * (np.maximum(too_low, too_high) - radii / 2).clip(0) + foe._spheres.detours
        sphere = int(costs.argmin())
        misses = np.abs(heights - places[sphere, 2])
        forward = (reached[misses <= misses.min() + radii[sphere] / 2 + 0.1 * weapon["reach"]] - now["centre"]) @ ahead
        gap = away[sphere] - (facing * forward).max()
        can_stoop = weapon["leg"] == NO_ROW and facing > 0 and gap < STOOPS_FROM * self.rig.mover.build["size"]
        stoops = bool(can_stoop and too_low[sphere] > radii[sphere] / 2)
        self.approach = Approach(places[sphere], float(gap), float(radii[sphere] + np.ptp(forward)), facing, stoops)
        if can_stoop:
            self._stoop_by(STOOPING_GAIN * LOOK_EVERY * np.clip(4 * too_low[sphere] / weapon["reach"] + 0.2, -0.3, 0.6))
        else:
            self._stoop_by(-STOOPING_GAIN * LOOK_EVERY)

    def _stoop_by(self, change: float) -> None:
        """Crouch and tip forwards, to bring its head down to a low foe."""
        if self._stoop or change > 0:
            self._stoop = min(max(self._stoop + change, 0.0), 1.0)
            self._world[POSTURES]["tip"][self.entity] = STEEPEST_TIP * self._stoop

    @property
    def crouch(self) -> float:
        """The share of its standing height by which it should lower its hips."""
        return DEEPEST_CROUCH * self._stoop

    def _go_on_striking(self, strike: Strike, swing: Swing) -> None:
        weapon, age = self.weapons[strike.weapon], self._time - strike.began
        bites, is_head = weapon["kind"] in MOUTHS, _is_head(weapon)
        if age > WIND_UP + (LUNGE if is_head and strike.sphere is not None else BLOW):
            self._end_strike(strike.weapon)
            return
        rest = carried(self._world[LINKS][weapon["base"]], self._workspaces[strike.weapon][0])
        if self.foe and strike.sphere is not None:
            spheres = self.foe._spheres
            place = carried(self.foe.rig.links[spheres.links[strike.sphere]], spheres.points[strike.sphere])
        else:
            outward = about_z(float(self.rig.mover.now["heading"]))[:, 1] * weapon["facing"]
            place = rest + (outward + vec(0, 0, -0.4 if weapon["leg"] == NO_ROW else 0.6)) * 0.7 * weapon["reach"]
        if horn := length(weapon["tip"] - weapon["point"]):  # It levels its horns, and then drives them in.
            place = place + unit((place - rest) * (1, 1, 0)) * horn * (1 if age > WIND_UP else -1)
        elif age < WIND_UP:
            lift = vec(0, 0, 1.0 if weapon["leg"] != NO_ROW else 0.3)
            place = rest + unit(unit(rest - place) + lift) * DRAWN_BACK * weapon["reach"]
        if bites:
            self.rig.mover.controls["bite"] = 1
        x, y, z = place.tolist()
        swing(self._first_weapon + strike.weapon, (x, y, z), WINDING_GAIN if age < WIND_UP else STRIKING_GAIN)

    def _end_strike(self, number: int) -> None:
        self._rested[number] = self._time + (BITE_REST if self.weapons["kind"][number] in MOUTHS else BLOW_REST)
        self.strike, self._next_look = None, self._time + PAUSE

    def _go_on_holding(self, grasp: Grasp, beats: float, swing: Swing) -> None:
        weapon, victim = self.weapons[grasp.weapon], grasp.victim
        grasp.strength -= beats / LONGEST_HOLD
        force = min(weapon["hold"], HEAVIEST_PULL * EARTH_GRAVITY * victim.rig.mover.build["mass"]) * grasp.strength
        if force <= 0 or grasp.seizure.pull(float(force)) > TORN_OUT * weapon["radius"]:
            victim.escapes += bool(force > 0)
            self.let_go()
            return
        place = carried(victim.rig.links[grasp.link], grasp.point)
        if weapon["kind"] in MOUTHS:
            self.rig.mover.controls["bite"] = 0
            place = place + self.rig.mover.now["right"] * SHAKE * weapon["reach"] * math.sin(SHAKE_RATE * self._time)
        x, y, z = place.tolist()
        swing(self._first_weapon + grasp.weapon, (x, y, z), HOLDING_GAIN)


def _is_head(weapon: Table) -> bool:
    return bool(weapon["kind"] in (*MOUTHS, HORNS) and weapon["facing"] > 0)


def carried(link: Table, points: Array) -> Array:
    """Where points of the rest pose are now."""
    pose = link["pose"]
    places: Array = (points - link["centre"]) @ pose[:3, :3] + pose[3, :3]
    return places


def at_rest(link: Table, place: Array) -> Array:
    """The inverse of `carried`."""
    point: Array = link["pose"][:3, :3] @ (place - link["pose"][3, :3]) + link["centre"]
    return point
