"""The sandbox's near animals in Bullet. Each enters from a recorded frame, and shares a simulation with those near it.

They are not all in one, because each size needs its own step rate and units, and a blow-up must not stop them all.
"""

import copy
import math
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.control.components import HABITS, STEPS
from oe.control.gesture.fitting import enliven
from oe.control.mover import BUILDS, MOVER_TABLES, mover_of
from oe.control.run.tables import RUNNERS, STRIDES
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import World
from oe.geometry.frames import about_z
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.sim.gesturing import resume_gesture
from oe.sim.placement import Placement, clearance
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.locomotion import GaitFrame
from oe.tasks.shared_simulation import Arrival, PoolReport, SharedSimulation
from oe.tasks.steering import Orders

FROUDE = {"m": 1, "m/s": 0.5, "s": 0.5, "rad/s": -0.5, "Hz": -0.5}  # Each unit scales by this power of a body's size.


class PoolEntry(NamedTuple):
    body: Blueprint
    scale: float
    way: int
    frame: GaitFrame  # at full scale
    place: Array
    heading: float
    attitude: Array  # That heading, and any lean, as a rotation.


class PoolCommand(NamedTuple):
    id: int
    orders: Orders
    size: float  # metres
    entry: PoolEntry | None = None


class PoolRequest(NamedTuple):
    """Creatures that are missing from `commands` are despawned."""

    commands: Sequence[PoolCommand]
    groups: Mapping[int, int]  # By id: the label of the simulation that it must be in.
    arrivals: Mapping[int, Arrival]  # By id: those that come from another pool.
    seconds: float
    conditions: Conditions
    fixtures: Table  # The solids that stand among them, besides the land's.


class PhysicsPool:
    def __init__(self, land: Landscape) -> None:
        self._land, self._groups = land, dict[int, SharedSimulation]()
        self._bodies = lru_cache(maxsize=64)(_scaled_body)

    def run(self, request: PoolRequest) -> dict[int, PoolReport]:
        """Run every creature for the request's seconds. Those of a group whose physics blows up have no reports."""
        entries = {command.id: command.entry for command in request.commands if command.entry}
        homes = {command.id: request.groups[command.id] for command in request.commands}
        arrivals = {**self._leave(homes, entries), **request.arrivals}
        arrivals |= {number: self._enter(entry) for number, entry in entries.items()}
        for label in dict.fromkeys(homes[number] for number in arrivals):
            self._join(label, {k: arrival for k, arrival in arrivals.items() if homes[k] == label}, request.conditions)
        orders, reports = {command.id: command.orders for command in request.commands}, dict[int, PoolReport]()
        for label, group in list(self._groups.items()):
            group.set_surroundings(request.conditions, request.fixtures)
            try:
                reports |= group.advance(orders, request.seconds)
            except BlewUpError:
                del self._groups[label]
        return reports

    def departures(self, numbers: Container[int]) -> dict[int, Arrival]:
        """These creatures as they are now, ready for another pool."""
        return {k: group.departure(k) for group in self._groups.values() for k in group.members if k in numbers}

    def _leave(self, homes: Mapping[int, int], entering: Container[int]) -> dict[int, Arrival]:
        """Take out those that no longer belong where they are. Returns those that go on in another group."""
        moving: dict[int, Arrival] = {}
        for label, group in list(self._groups.items()):
            leaving = [k for k in group.members if homes.get(k) != label or k in entering]
            moving |= {k: group.departure(k) for k in leaving if k in homes and k not in entering}
            if len(leaving) == len(group.members):
                del self._groups[label]
                continue
            for number in leaving:
                group.dismiss(number)
        return moving

    def _join(self, label: int, arrivals: dict[int, Arrival], conditions: Conditions) -> None:
        """A group whose units do not suit a newcomer starts afresh, in units that suit them all."""
        group = self._groups.get(label)
        if group and group.suits(arrivals.values()):
            group.admit(arrivals)
        else:
            members = self.departures(group.members) if group else {}
            self._groups[label] = SharedSimulation(self._land, conditions, members | arrivals)

    def _enter(self, entry: PoolEntry) -> Arrival:
        world, (x, y, z) = copy.copy(self._bodies(entry.body, entry.scale)), entry.place.tolist()
        if entry.way == AIR or len(world[LINKS]) != len(entry.frame.poses) or world[BUILDS]["planar"][0]:
            return Arrival(world, Placement(x, y, entry.heading, z=None if entry.way == LAND else z))
        return Arrival(world, None, _pose_from_frame(world, entry, self._land))


def _scaled_body(body: Blueprint, scale: float) -> World:
    return enliven(rigged(body if scale == 1 else edits.scale(body, scale)), body)


def _pose_from_frame(world: World, entry: PoolEntry, land: Landscape) -> Array:
    """Pose the body as in the frame, scaled by Froude's rule and turned to its heading. Returns its links' speeds."""
    frame, scale, attitude, mover = entry.frame, entry.scale, entry.attitude, mover_of(world)
    poses = frame.poses.copy()
    poses[:, 3, :3] *= scale
    clear = clearance(world, poses, lambda x, y: 0 * x - mover.build["stand_height"])
    poses[..., :3] = poses[..., :3] @ attitude.T
    poses[:, 3, :3] += entry.place
    below = clearance(world, poses, land.ground.height_at)
    poses[:, 3, 2] += max(clear, 0) - below if entry.way == LAND else max(-below, 0)
    world[LINKS]["pose"], world[HABITS]["braced"], world[LINKS]["furl"] = poses, frame.braced, frame.furls
    running = (RUNNERS, world[RUNNERS], frame.runner), (STRIDES, world[STRIDES], frame.strides)
    for table, row, recorded in (*zip(MOVER_TABLES, mover, frame.mover, strict=True), *running):
        for name in table.state:
            row[name] = recorded[name] * scale ** FROUDE.get(table.columns[name].unit, 0)
    mover.walk["target_heading"], mover.now["wet"] = entry.heading, entry.way == WATER
    mover.now["velocity"] = attitude @ frame.mover.now["velocity"] * math.sqrt(scale)
    world[STEPS]["swinging"], world[STEPS]["progress"] = frame.steps["swinging"], frame.steps["progress"]
    world[RUNNERS]["last_tick"] = 0  # It has no earlier poses.
    world[STRIDES]["lifted"] = world[STRIDES]["lifted"] @ about_z(entry.heading).T
    world[STEPS]["lifted"] = frame.steps["lifted"] @ about_z(entry.heading)[:2, :2].T * scale
    resume_gesture(world, frame.gesturing, scale)
    speeds: Array = frame.speeds @ attitude.T * np.sqrt([[scale], [1 / scale]])
    return speeds
