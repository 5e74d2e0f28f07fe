"""One creature in a fight: which weapon it uses, at which part of its foe, and how each strike and hold goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oe.body.components import LINKS
from oe.control.components import STEPS, WALKING
from oe.control.gesture.posture_table import POSTURES
from oe.control.strike.aiming import (
    Approach,
    Targets,
    ahead_of,
    air_stroke,
    approach,
    at_rest,
    in_world,
    is_head,
    opening,
)
from oe.control.strike.tables import MOUTHS, WEAPONS
from oe.control.strike.workspace import workspace
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.frames import length, unit, vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physics.bullet_rig import BulletRig
from oe.physics.seizure import Seizure
from oe.sim.impacts import Impact

Swing = Callable[[int, tuple[float, float, float], float], None]  # A weapon's row, a place and a gain.

# Times are in beats, of sqrt(h / g) for hips at height h. Gains are for each beat.
LOOK_EVERY, WIND_UP, BLOW, LUNGE, PAUSE = 0.25, 0.8, 1.3, 3.5, 1.0
BLOW_REST, BITE_REST = 4.0, 1.5  # A weapon is not used again for this long.
PATIENCE = 25.0  # An attacker that leads with a seizing weapon tries that alone, at vital parts, for this long.
SNAP_KICK = 0.25, 0.75  # A biped's wind-up and blow, since it cannot stand long on one leg.
JUST_LIFTED = 0.35  # While it steps, it kicks only with a foot that is less than this far through its swing.
WINDING_GAIN, STRIKING_GAIN, HOLDING_GAIN = 3.0, 6.0, 3.0
DRAWN_BACK = 0.3  # How far a weapon is wound up, in its reach.
FORESIGHT = 1.2  # It strikes at where its foe will be this long from now.
FULL_SPEED, GLANCING = 0.6, 0.1  # A blow at this speed, in sqrt(g reach), does its full harm. This share of it, none.
FIRST_BITE, CHEW, CHEW_EVERY = 0.5, 1.0, 3.0  # Shares of a bite's harm: as the jaws close, and again while they hold.
LONGEST_HOLD, FLINCH = 16.0, 2.5  # A hold weakens to nothing in this time, or for each share of health lost, this much.
HEAVIEST_PULL = 2.0  # A hold pulls with at most this many times the weight of what it holds.
TORN_OUT = 0.9  # It is lost once it has slipped by this much of its weapon's radius.
SHAKE, SHAKE_RATE = 0.35, 2.5  # Jaws shake what they hold by this much of that radius, at this many radians a beat.
SEIZING_WORTH = 4.0  # An attacker values a weapon that can seize at this many times its harm.
TURNED_WORTH = 0.25  # And one that it must first turn round to use, at this many.
STOOPS_FROM = 1.5  # It starts to bend down this many of its sizes from striking range.
DEEPEST_CROUCH, STEEPEST_TIP = 0.35, 0.5  # In a full stoop: a share of its height, and radians.
STOOPING, STOOPING_GAIN = (
    0.6,
    4.0,
)  # The most of a full stoop that it adds in a beat, and how much for each reach short.
LOW = 0.25  # It slows to a walk for a foe that is this many hip heights below its reach.
SPARE_REACH = 0.05  # It stoops until it could reach this much lower than it needs.
ESCAPING = 0.45  # A foe that goes away at this speed, in sqrt(g h), is chased, and bitten wherever it can be.


@dataclass
class Strike:
    weapon: int  # counted from the creature's first
    target: int | None  # among its foe's, or None for a strike at the air
    sent: float  # When its wind-up ends, in beats,
    ends: float  # and when it is given up.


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
        self.must_stoop = False  # Whether its foe is too low for it as it stands. It cannot bend down at a run.
        self.escapes = 0  # How many holds it has torn free of.
        self.beat = math.sqrt(rig.mover.build["hip_height"] / EARTH_GRAVITY)  # seconds
        self._time = self._next_look = self._stoop = 0.0
        self._seizes_first, self._patient_until = False, 0.0
        self.bind()
        self._rested = np.zeros(len(self.weapons))
        self.targets = Targets.of(world, self.entity)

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
        return self.strike is not None and self._time > self.strike.sent

    def order(self, foe: "Fighter | None", attacks: bool, eager: bool = False) -> None:
        if foe is not self.foe:
            self.strike = self.approach = None
            self._seizes_first, self._patient_until = False, self._time + PATIENCE
        self.foe, self.attacks, self.eager = foe, attacks, eager

    def strike_the_air(self, facing: int) -> None:
        """Start a strike with its best weapon at one end, if that is free."""
        worth = self._worth(attacking=True) * (self.weapons["facing"] == facing)
        if worth.any() and self._free_weapons()[best := int(worth.argmax())]:
            self.strike = self._new_strike(best, None)

    def act(self, seconds: float, swing: Swing) -> None:
        """For one tick: go on with a hold and a strike, or look for an opening."""
        mover, beats = self.rig.mover, seconds / self.beat
        self._time += beats
        able = len(self.weapons) and not (mover.controls["limp"] or mover.status["fallen"])
        if self.grasp and (mover.controls["limp"] or self.grasp.victim is not self.foe):
            self.let_go()
        if not (able and (self.foe or self.eager)):
            self.strike, self.approach = self.strike if able else None, None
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
        if math.dist(in_world(links[weapon["link"]], weapon["point"]), impact.place) > weapon["radius"]:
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

    def _look(self, foe: "Fighter | None") -> None:
        """Plan its approach, and start a strike if a weapon is free and can reach."""
        if foe and len(foe.targets.radii):
            places, worth = foe.targets.places(foe.rig.links), self._worth(self.attacks or self.eager)
            if self.attacks or self.eager:
                self._plan_approach(foe, places, worth)
            self.strike = self.strike or self._find_strike(foe, places, worth)
        if self.eager and not (self.strike or self.grasp):
            self.strike_the_air(1 if (self.weapons["facing"] > 0).any() else -1)

    def _worth(self, attacking: bool) -> Array:
        worth: Array = self.weapons["work"] * np.where((self.weapons["hold"] > 0) & attacking, SEIZING_WORTH, 1)
        return worth

    @cached_property
    def _workspaces(self) -> list[Array]:
        return [workspace(self._world, weapon) for weapon in self.weapons]

    def _find_strike(self, foe: "Fighter", places: Array, worth: Array) -> Strike | None:
        own, theirs = self.rig.mover, foe.rig.mover
        places = places + (theirs.now["velocity"] - own.now["velocity"]) * FORESIGHT * self.beat
        is_escaping = theirs.now["velocity"] @ ahead_of(own) * self.beat > ESCAPING * own.build["hip_height"]
        is_choosy = self._is_patient and self.attacks and self.approach and self.approach.vital and not is_escaping
        allowed, free = foe.targets.vital | (not is_choosy), self._free_weapons()
        for number in sorted(np.flatnonzero(free).tolist(), key=lambda number: -worth[number]):
            target = opening(self.weapons[number], self._reached(number), foe.targets, places, allowed)
            if target is not None:
                return self._new_strike(number, target)
        return None

    def _new_strike(self, number: int, target: int | None) -> Strike:
        weapon = self.weapons[number]
        wind_up, lasts = WIND_UP, LUNGE if is_head(weapon) and target is not None else BLOW
        if weapon["leg"] != NO_ROW and self.rig.mover.build["leg_count"] == 2:
            wind_up, lasts = SNAP_KICK
        return Strike(number, target, self._time + wind_up, self._time + wind_up + lasts)

    @property
    def _is_patient(self) -> bool:
        return self._seizes_first and not self.grasp and self._time < self._patient_until

    def _free_weapons(self) -> Array:
        """Which are rested, and not needed for a hold, for running or for standing on."""
        mover, weapons = self.rig.mover, self.weapons
        free: Array = (self._rested <= self._time) & ((weapons["hold"] > 0) | (not self._is_patient))
        if self.grasp:
            free &= weapons["link"] != weapons["link"][self.grasp.weapon]
        if mover.status["running"] or mover.status["mode"] != WALKING or mover.walk["recovery"]:
            free &= weapons["leg"] == NO_ROW
        elif mover.build["leg_count"] == 2 and (mover.status["stepping"] or self.grasp):
            steps = self._world[STEPS][weapons["leg"]]
            free &= (weapons["leg"] == NO_ROW) | (steps["swinging"] & (steps["progress"] < JUST_LIFTED))
        return free

    def _reached(self, number: int) -> Array:
        return in_world(self._world[LINKS][self.weapons["base"][number]], self._workspaces[number])

    def _plan_approach(self, foe: "Fighter", places: Array, worth: Array) -> None:
        mover = self.rig.mover
        side = 1 if (foe.rig.mover.now["centre"] - mover.now["centre"]) @ ahead_of(mover) > 0 else -1
        number = int((worth * np.where(self.weapons["facing"] == side, 1, TURNED_WORTH)).argmax())
        weapon = self.weapons[number]
        self.approach = plan = approach(mover, weapon, self._reached(number), foe.targets, places)
        self._seizes_first = bool(weapon["hold"])
        can_stoop = weapon["leg"] == NO_ROW and plan.facing > 0 and plan.gap < STOOPS_FROM * mover.build["size"]
        self.must_stoop = bool(can_stoop and plan.too_low * weapon["reach"] > LOW * mover.build["hip_height"])
        rate = (
            min(max(STOOPING_GAIN * (plan.too_low + SPARE_REACH), -STOOPING / 2), STOOPING) if can_stoop else -STOOPING
        )
        self._stoop_by(rate * LOOK_EVERY)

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
        if self._time > strike.ends:
            self._end_strike(strike.weapon)
            return
        weapon, sent = self.weapons[strike.weapon], self.is_striking
        rest = in_world(self._world[LINKS][weapon["base"]], self._workspaces[strike.weapon][0])
        kicks = weapon["leg"] != NO_ROW
        if self.foe and strike.target is not None:
            targets = self.foe.targets
            place = in_world(self.foe.rig.links[targets.links[strike.target]], targets.points[strike.target])
        else:
            place = rest + air_stroke(weapon, ahead_of(self.rig.mover))
        if horn := length(weapon["tip"] - weapon["point"]):  # It levels its horns, and then drives them in.
            place = place + unit((place - rest) * (1, 1, 0)) * horn * (1 if sent else -1)
        elif not sent:
            place = rest + unit(unit(rest - place) + vec(0, 0, 1.0 if kicks else 0.3)) * DRAWN_BACK * weapon["reach"]
        if weapon["kind"] in MOUTHS:
            self.rig.mover.controls["bite"] = 1
        x, y, z = place.tolist()
        swing(self._first_weapon + strike.weapon, (x, y, z), STRIKING_GAIN if sent else WINDING_GAIN)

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
        place = in_world(victim.rig.links[grasp.link], grasp.point)
        if weapon["kind"] in MOUTHS:
            self.rig.mover.controls["bite"] = 0
            place = place + self.rig.mover.now["right"] * SHAKE * weapon["radius"] * math.sin(SHAKE_RATE * self._time)
        x, y, z = place.tolist()
        swing(self._first_weapon + grasp.weapon, (x, y, z), HOLDING_GAIN)
