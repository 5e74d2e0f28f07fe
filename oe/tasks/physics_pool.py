"""The sandbox's near animals in Bullet. Each has a simulation of its own, and enters it from a recorded frame.

They do not share one, because each needs its own step rate, and one that blows up must not stop the others.
"""

import copy
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.control.components import FLYING, HABITS, STEPS, SWIMMING
from oe.control.mover import BUILDS, MOVER_TABLES, mover_of
from oe.control.run.tables import RUNNERS, STRIDES
from oe.core.arrays import Array
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import World
from oe.geometry.frames import about_z, length, vec
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement, clearance
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.episode import TICKS_A_SECOND
from oe.tasks.locomotion import GaitFrame
from oe.tasks.steering import Orders, Steerer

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
    entry: PoolEntry | None = None


class PoolReport(NamedTuple):
    poses: Array  # (samples, links, 4, 4), at even times from the start of the request to its end
    centres: Array  # (samples, 3)
    headings: Array
    furls: Array
    speed: float
    power: float
    way: int
    phase: float


class PoolRequest(NamedTuple):
    """Creatures that are missing from `commands` are despawned."""

    commands: Sequence[PoolCommand]
    seconds: float
    conditions: Conditions


class PhysicsPool:
    def __init__(self, land: Landscape) -> None:
        self._land, self._steerers = land, dict[int, Steerer]()
        self._bodies = lru_cache(maxsize=64)(_scaled_body)

    def run(self, request: PoolRequest) -> dict[int, PoolReport]:
        """Run every creature for the request's seconds. One whose physics blows up has no report."""
        steerers, self._steerers, reports = self._steerers, {}, {}
        for command in request.commands:
            entry = command.entry
            steerer = self._enter(entry, command.orders, request.conditions) if entry else steerers[command.id]
            try:
                reports[command.id], self._steerers[command.id] = _advance(steerer, command.orders, request), steerer
            except BlewUpError:
                continue
        return reports

    def _enter(self, entry: PoolEntry, orders: Orders, conditions: Conditions) -> Steerer:
        world, frame = copy.copy(self._bodies(entry.body, entry.scale)), entry.frame
        x, y, z = entry.place.tolist()
        if entry.way == AIR or len(world[LINKS]) != len(frame.poses) or world[BUILDS]["planar"][0]:
            placement = Placement(x, y, entry.heading, z=None if entry.way == LAND else z)
            simulation = LandscapeSimulation([(world, placement)], self._land, conditions)
        else:
            speeds = _pose_from_frame(world, entry, self._land)
            simulation = LandscapeSimulation([(world, None)], self._land, conditions)
            simulation.rigs[0].set_speeds(speeds)
        simulation.set_needs(False)  # The sandbox keeps its breath and its stores.
        steerer = Steerer(simulation, 0)
        steerer.steer(orders)
        steerer.take_effect()
        return steerer


def _scaled_body(body: Blueprint, scale: float) -> World:
    return rigged(body if scale == 1 else edits.scale(body, scale))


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
    speeds: Array = frame.speeds @ attitude.T * np.sqrt([[scale], [1 / scale]])
    return speeds


def _advance(steerer: Steerer, orders: Orders, request: PoolRequest) -> PoolReport:
    simulation, mover = steerer.simulation, steerer.mover
    if simulation.conditions != request.conditions:
        simulation.set_conditions(request.conditions)
    links, samples, work = simulation.world[LINKS], round(request.seconds * TICKS_A_SECOND), float(mover.energy["work"])
    poses = np.empty((samples + 1, len(links), 4, 4))
    centres, headings = np.empty((samples + 1, 3)), np.empty(samples + 1)
    for sample in range(samples + 1):
        poses[sample], centres[sample], headings[sample] = links["pose"], mover.now["centre"], mover.now["heading"]
        if sample < samples:
            is_quick = mover.build["size"] < 1 or mover.status["mode"] == FLYING or mover.status["running"]
            if not sample or is_quick:
                steerer.steer(orders)
            simulation.advance(1 / TICKS_A_SECOND)
    way = {SWIMMING: WATER, FLYING: AIR}.get(int(mover.status["mode"]), LAND)
    speed = length((centres[-1] - centres[0]) * vec(1, 1, way != LAND)) / request.seconds
    power, phase = (mover.energy["work"] - work) / request.seconds, float(mover.status["phase"])
    return PoolReport(poses, centres, headings, links["furl"].copy(), speed, power, way, phase)
