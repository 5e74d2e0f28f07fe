"""One group of the sandbox's near animals, in one simulation, where they collide. Members come and go."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from oe.body.components import LINKS
from oe.control.components import FLYING, SWIMMING
from oe.control.mover import BUILDS
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import World
from oe.geometry.frames import length, vec
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.sim.combat import Combat, Wound
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.tasks.episode import TICKS_A_SECOND
from oe.tasks.footwork import fight
from oe.tasks.steering import Orders, Steerer

UNIT_RANGE = 3.0  # Its units serve hips from this many times lower than its founders' to this many times higher.
FIXTURE_REACH = 2.5  # It is given the fixtures within this many of a member's sizes, and a second's travel.


class Arrival(NamedTuple):
    """A body on its way into a simulation. One with no `placement` goes on from its tables, at these `speeds`."""

    world: World
    placement: Placement | None = None
    speeds: Array | None = None
    is_new: bool = True  # Whether it comes from the far model, rather than from another group.


class PoolReport(NamedTuple):
    poses: Array  # (samples, links, 4, 4), at even times from the start of the request to its end
    centres: Array  # (samples, 3)
    headings: Array
    furls: Array
    speed: float
    power: float
    way: int
    phase: float
    wounds: list[Wound]  # that it has suffered
    seized: bool  # Whether another has hold of it.


class SharedSimulation:
    def __init__(self, land: Landscape, conditions: Conditions, founders: Mapping[int, Arrival]) -> None:
        self.simulation = LandscapeSimulation([], land, conditions, together=True)
        self.combat, self._wounds = Combat(self.simulation), list[Wound]()
        self.members: list[int] = []  # Their ids, by entity.
        self._steerers: list[Steerer] = []
        self._newcomers: set[int] = set()
        hips = [_hip_height(arrival) for arrival in founders.values()]
        self._lowest, self._highest = min(hips) / UNIT_RANGE, max(hips) * UNIT_RANGE
        self.admit(founders)

    def suits(self, arrivals: Iterable[Arrival]) -> bool:
        return all(self._lowest < _hip_height(arrival) < self._highest for arrival in arrivals)

    def admit(self, arrivals: Mapping[int, Arrival]) -> None:
        simulation, first = self.simulation, len(self.members)
        simulation.add_bodies([(arrival.world, arrival.placement) for arrival in arrivals.values()])
        for rig, arrival in zip(simulation.rigs[first:], arrivals.values(), strict=True):
            if arrival.speeds is not None:
                rig.set_speeds(arrival.speeds)
        for entity, number in enumerate(arrivals, first):
            self.combat.enter(number, entity)
        simulation.set_needs(False)  # The sandbox keeps their breath and their stores.
        self.members, self._steerers = [*self.members, *arrivals], []
        self._newcomers |= {number for number, arrival in arrivals.items() if arrival.is_new}

    def departure(self, number: int) -> Arrival:
        """A member as it is now, ready for another group."""
        world, speeds = self.simulation.extract(self.members.index(number))
        return Arrival(world, None, speeds, is_new=False)

    def dismiss(self, number: int) -> None:
        self.simulation.despawn(self.simulation.creatures[self.members.index(number)])
        self.members.remove(number)
        self._steerers = []

    def set_surroundings(self, conditions: Conditions, fixtures: Table) -> None:
        simulation, movers = self.simulation, self.simulation.movers
        if simulation.conditions != conditions:
            simulation.set_conditions(conditions)
        gaps = np.linalg.norm(fixtures["centre"][:, None] - movers.now["centre"], axis=2) - fixtures["radius"][:, None]
        reach = FIXTURE_REACH * movers.build["size"] + np.linalg.norm(movers.now["velocity"], axis=1)
        simulation.set_fixtures(fixtures[(gaps < reach).any(1)])

    def advance(self, orders: Mapping[int, Orders], seconds: float) -> dict[int, PoolReport]:
        simulation, samples = self.simulation, round(seconds * TICKS_A_SECOND)
        links, now, work = simulation.world[LINKS], simulation.movers.now, simulation.movers.energy["work"].copy()
        poses, centres = np.empty((samples + 1, len(links), 4, 4)), np.empty((samples + 1, len(now), 3))
        headings = np.empty((samples + 1, len(now)))
        for sample in range(samples + 1):
            poses[sample], centres[sample], headings[sample] = links["pose"], now["centre"], now["heading"]
            if sample < samples:
                self._steer(orders, everyone=not sample)
                simulation.advance(1 / TICKS_A_SECOND)
        self._wounds = self.combat.take_wounds()
        return {
            number: self._report(entity, poses, centres[:, entity], headings[:, entity], work[entity], seconds)
            for entity, number in enumerate(self.members)
        }

    def _steer(self, orders: Mapping[int, Orders], everyone: bool) -> None:
        """Between two ticks of the sandbox, only those that are small, fast or attacking need steering again."""
        self._steerers = self._steerers or [Steerer(self.simulation, entity) for entity in range(len(self.members))]
        movers = self.simulation.movers
        are_due = everyone | (movers.build["size"] < 1) | (movers.status["mode"] == FLYING) | movers.status["running"]
        for number, steerer, is_due in zip(self.members, self._steerers, are_due.tolist(), strict=True):
            if is_due or orders[number].attacks:
                steerer.steer(fight(self.combat, number, orders[number]))
            if number in self._newcomers:
                self._newcomers.remove(number)
                steerer.take_effect()

    def _report(
        self, entity: int, poses: Array, centres: Array, headings: Array, work: float, seconds: float
    ) -> PoolReport:
        rig = self.simulation.rigs[entity]
        first, status = int(rig.mover.build["first_link"]), rig.mover.status
        way = {SWIMMING: WATER, FLYING: AIR}.get(int(status["mode"]), LAND)
        speed = length((centres[-1] - centres[0]) * vec(1, 1, way != LAND)) / seconds
        power, own = float(rig.mover.energy["work"] - work) / seconds, poses[:, first : first + len(rig.links)]
        number, furls, phase = self.members[entity], rig.links["furl"].copy(), float(status["phase"])
        wounds = [wound for wound in self._wounds if wound.victim == number]
        return PoolReport(own, centres, headings, furls, speed, power, way, phase, wounds, number in self.combat.held())


def _hip_height(arrival: Arrival) -> float:
    return float(arrival.world[BUILDS]["hip_height"][0])
