"""Fights between the creatures of one simulation. Every wound starts from one of Bullet's contacts."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oe.body.components import AXES, LINKS
from oe.control.components import HABITS
from oe.control.gesture.posture_table import POSTURES
from oe.control.mover import Movers
from oe.control.strike.aiming import at_rest, in_world
from oe.control.strike.tables import HARMS, HORNS, MASS, SPIKES, WEAPONS
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.physics.bullet_rig import BulletRig
from oe.physiology.weapons import TOUGHNESS
from oe.sim.fighter import Fighter, Strike
from oe.sim.impacts import Impact, ImpactFinder
from oe.sim.landscape import LandscapeSimulation
from oe.sim.stages import CONTROL_EVERY

BLUNT, SPIKED = 0.5, 2.0  # The factors on the energy of a collision: anywhere, and at a spike.
SPIKE_ZONE = 1.0  # A contact is a spike's within this many of its lengths from its tip.
LIMB_HARM = 0.6  # A wound to a limb or the tail does this share of the harm.
BRUSHING = 0.25  # A body takes this much of the speed of a collision unharmed, in sqrt(g h).


class Wound(NamedTuple):
    striker: int  # The numbers under which the two were entered.
    victim: int
    kind: str  # one of HARMS
    joules: float
    share: float  # of what would kill the victim
    place: Array  # in the world
    point: Array  # The same, on the victim at rest.


def swing_call(world: World, medium: Table, tick: float) -> partial[Any]:
    """The kernel, bound to a World's tables. It still needs a weapon's row, a place and a gain."""
    from oe.control.rows import pack
    from oe.control.strike.swing import swing

    body = (world[WEAPONS], world[LINKS], world[AXES], world[HABITS])
    return partial(swing, pack(Movers.from_world(world)), *body, medium, tick)


class Combat:
    """Until a creature is given a foe, this adds nothing to the schedule, and between fights next to nothing."""

    def __init__(self, simulation: LandscapeSimulation, rough: bool = False) -> None:
        """If it is `rough`, every collision hurts. Otherwise only strikes and holds do."""
        self._simulation, self._rough, self._is_scheduled = simulation, rough, False
        self._rigs: dict[int, BulletRig] = {}
        self._fighters: dict[int, Fighter] = {}  # By number. Each is made when it is first needed.
        self._busy: list[Fighter] = []
        self._wounds: list[Wound] = []
        self._links: Table = np.zeros(0)  # The table that it last bound to,
        self._bound_tick = 0.0  # and the tick that the kernel was last bound for.
        self._numbers: dict[int, int] = {}  # by entity
        self._impacts: ImpactFinder | None = None
        self._before = self._poses = np.zeros(0)  # at the start of the last tick, and of this one
        if rough:
            self._schedule()

    def enter(self, number: int, entity: int) -> None:
        """Give a creature the number, from 1, by which orders and wounds name it. It leaves when it despawns."""
        rigs = self._simulation.rigs
        self._rigs = {other: rig for other, rig in self._rigs.items() if rig in rigs} | {number: rigs[entity]}
        self._links = np.zeros(0)
        self._simulation.world[POSTURES]["tip"][entity] = 0  # It may come stooping from a fight in another simulation.

    def fighter(self, number: int) -> Fighter:
        if number not in self._fighters or self._fighters[number].rig is not self._rigs[number]:
            self._fighters[number] = Fighter(self._simulation.world, self._rigs[number], number)
        return self._fighters[number]

    def order(self, number: int, foe: int, attacks: bool, eager: bool = False) -> Fighter | None:
        """Give a creature a foe, or 0 for none. An `eager` one with none takes the nearest. Returns it, if busy."""
        foe = foe if foe in self._rigs else 0
        if not (foe or eager or any(fighter.number == number for fighter in self._busy)):
            return None
        self._schedule()
        self._follow_spawns()
        fighter = self.fighter(number)
        if fighter.eager and fighter.strike:  # A tap of the key is enough for a whole strike.
            return fighter
        foe = foe or (self._nearest(number) if eager else 0)
        fighter.order(self.fighter(foe) if foe in self._rigs else None, attacks, eager)
        if fighter.is_busy and fighter not in self._busy:
            self._busy.append(fighter)
        return fighter

    def strike_the_air(self, number: int, facing: int) -> Strike | None:
        """Have a creature strike once with its best weapon ahead, or with a `facing` of -1, behind."""
        self._schedule()
        self._follow_spawns()
        (fighter := self.fighter(number)).strike_the_air(facing)
        if fighter not in self._busy:
            self._busy.append(fighter)
        return fighter.strike

    def held(self) -> set[int]:
        """The numbers of those that another has hold of."""
        return {fighter.grasp.victim.number for fighter in self._busy if fighter.grasp}

    def take_wounds(self) -> list[Wound]:
        """Those since the last call."""
        wounds, self._wounds = self._wounds, []
        return wounds

    def _nearest(self, number: int) -> int:
        """The nearest other that is alive, or the one that it holds."""
        if grasp := self.fighter(number).grasp:
            return grasp.victim.number
        centre = self._rigs[number].mover.now["centre"]
        others = [k for k, rig in self._rigs.items() if k != number and not rig.mover.controls["limp"]]
        return min(others, key=lambda k: math.dist(self._rigs[k].mover.now["centre"], centre), default=0)

    def _schedule(self) -> None:
        """The controllers run on the first step of a tick, and poses are read on the last."""
        if not self._is_scheduled:
            self._is_scheduled, simulation = True, self._simulation
            simulation.add_system("decide", self._check_spawns)
            simulation.add_tick_system("control", self._act)
            simulation.add_tick_system("read back", self._feel, last=True)

    def _check_spawns(self) -> None:
        if self._busy or self._rough:
            self._follow_spawns()

    def _follow_spawns(self) -> None:
        """Spawning and despawning replace the tables. A hold must not outlast either of its bodies by a step."""
        simulation = self._simulation
        if self._links is simulation.world[LINKS]:
            return
        self._links, self._impacts, self._bound_tick = simulation.world[LINKS], None, 0.0
        self._rigs = {number: rig for number, rig in self._rigs.items() if rig in simulation.rigs}
        staying = {number: one for number, one in self._fighters.items() if one.rig is self._rigs.get(number)}
        for fighter in self._busy:
            if fighter not in staying.values() or (fighter.foe and fighter.foe not in staying.values()):
                fighter.order(None, False)
            if fighter.grasp and fighter.grasp.victim is not fighter.foe:
                fighter.let_go()
        self._fighters, self._busy = staying, [fighter for fighter in self._busy if fighter in staying.values()]
        self._numbers = {simulation.rigs.index(rig): number for number, rig in self._rigs.items()}
        self._before = self._poses = self._links["pose"].copy()
        for fighter in staying.values():
            fighter.bind()

    def _act(self) -> None:
        if not self._busy:
            return
        simulation = self._simulation
        if self._bound_tick != (tick := simulation.substep * CONTROL_EVERY):
            from oe.core.compiler import direct

            self._bound_tick = tick
            self._swing = direct(swing_call(simulation.world, simulation.medium, tick), 0, (0.0, 0.0, 0.0), 0.0)
        for fighter in self._busy:
            fighter.act(tick, self._swing)
        self._busy = [fighter for fighter in self._busy if fighter.is_busy]

    def _feel(self) -> None:
        if not (self._rough or self._busy):
            return
        before, now, tick = self._before, self._poses, self._simulation.substep * CONTROL_EVERY
        self._before, self._poses = now, self._links["pose"].copy()
        if self._rough or any(fighter.is_striking for fighter in self._busy):
            self._impacts = self._impacts or ImpactFinder(self._simulation.rigs)
            for impact in self._impacts.since(before, now, tick):
                self._meet(impact)
        for fighter in self._busy:
            if (harm := fighter.chew()) and (grasp := fighter.grasp):
                place = in_world(grasp.victim.rig.links[grasp.link], grasp.point)
                self._wound(fighter, grasp.victim, *harm, grasp.link, place)

    def _meet(self, impact: Impact) -> None:
        numbers = [self._numbers.get(int(self._links["entity"][link]), 0) for link in (impact.link, impact.other)]
        striking = numbers[0] in self._fighters and self._fighters[numbers[0]].is_striking
        if all(numbers) and (striking or self._rough):
            striker, victim = map(self.fighter, numbers)
            may_strike = striking and (self._rough or victim is striker.foe)
            if harm := (may_strike and striker.land(impact, victim)) or (self._rough and self._collide(impact, victim)):
                self._wound(striker, victim, *harm, impact.other - victim.first_link, impact.place)

    def _collide(self, impact: Impact, victim: Fighter) -> tuple[int, float] | None:
        """The harm of a contact that is no strike: J v / 2, for its impulse J and its speed v."""
        closing = impact.closing - BRUSHING * float(victim.rig.mover.build["hip_height"]) / victim.beat
        if closing <= 0 or not impact.impulse:
            return None
        spikes = self._simulation.world[SPIKES]
        spikes = spikes[spikes["link"] == impact.link]
        gaps = np.linalg.norm(in_world(self._links[impact.link], spikes["tip"]) - impact.place, axis=1)
        if (gaps < SPIKE_ZONE * spikes["length"]).any():
            return HORNS, SPIKED * impact.impulse * closing / 2
        return (MASS, BLUNT * impact.impulse * min(impact.speed, closing) / 2) if impact.speed > 0 else None

    def _wound(self, striker: Fighter, victim: Fighter, kind: int, joules: float, link: int, place: Array) -> None:
        """`link` is counted from the victim's first."""
        joules = float(joules) * (1.0 if link in victim.targets.links[victim.targets.vital] else LIMB_HARM)
        share, point = (
            joules / (TOUGHNESS * float(victim.rig.mover.build["mass"])),
            at_rest(victim.rig.links[link], place),
        )
        victim.flinch(share)
        self._wounds.append(Wound(striker.number, victim.number, HARMS[kind], joules, share, place, point))
