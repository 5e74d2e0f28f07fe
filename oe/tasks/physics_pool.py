"""Creatures that come and go, each in a simulation of its own. One enters in mid-stride, from a frame of its reel."""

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
from oe.tasks.locomotion import Frame
from oe.tasks.steering import Orders, Steerer

FROUDE = {"m": 1, "m/s": 0.5, "rad/s": -0.5}  # How each unit goes with a body's size.


class Entrance(NamedTuple):
    body: Blueprint
    scale: float
    way: int
    frame: Frame  # at full scale
    place: Array
    heading: float
    attitude: Array  # That heading, and any lean, as a rotation.


class Cue(NamedTuple):
    id: int
    orders: Orders
    entrance: Entrance | None = None


class Report(NamedTuple):
    poses: Array  # (looks, links, 4, 4), at even times from the start of the spell to its end
    centres: Array  # (looks, 3)
    headings: Array
    furls: Array
    speed: float
    power: float
    way: int
    phase: float


class Call(NamedTuple):
    """Whoever has no cue leaves."""

    cues: Sequence[Cue]
    seconds: float
    conditions: Conditions


class Troupe:
    def __init__(self, land: Landscape) -> None:
        self._land, self._players = land, dict[int, Steerer]()
        self._bodies = lru_cache(maxsize=64)(_scaled_body)

    def perform(self, call: Call) -> dict[int, Report]:
        """One that blows up has no report."""
        players, self._players, reports = self._players, {}, {}
        for cue in call.cues:
            player = self._enter(cue.entrance, cue.orders, call.conditions) if cue.entrance else players[cue.id]
            try:
                reports[cue.id], self._players[cue.id] = _spell(player, cue.orders, call), player
            except BlewUpError:
                continue
        return reports

    def _enter(self, entrance: Entrance, orders: Orders, conditions: Conditions) -> Steerer:
        world, frame = copy.copy(self._bodies(entrance.body, entrance.scale)), entrance.frame
        x, y, z = entrance.place.tolist()
        if entrance.way == AIR or len(world[LINKS]) != len(frame.poses) or world[BUILDS]["planar"][0]:
            placement = Placement(x, y, entrance.heading, z=None if entrance.way == LAND else z)
            simulation = LandscapeSimulation([(world, placement)], self._land, conditions)
        else:
            speeds = _take_up(world, entrance, self._land)
            simulation = LandscapeSimulation([(world, None)], self._land, conditions)
            simulation.rigs[0].set_speeds(speeds)
        simulation.set_needs(False)  # The sandbox keeps its breath and its stores.
        player = Steerer(simulation, 0)
        player.steer(orders)
        player.take_effect()
        return player


def _scaled_body(body: Blueprint, scale: float) -> World:
    return rigged(body if scale == 1 else edits.scale(body, scale))


def _take_up(world: World, entrance: Entrance, land: Landscape) -> Array:
    """Pose it as in the frame, scaled by Froude's rule and turned to its heading. Returns its links' speeds."""
    frame, scale, attitude, mover = entrance.frame, entrance.scale, entrance.attitude, mover_of(world)
    poses = frame.poses.copy()
    poses[:, 3, :3] *= scale
    clear = clearance(world, poses, lambda x, y: 0 * x - mover.build["stand_height"])
    poses[..., :3] = poses[..., :3] @ attitude.T
    poses[:, 3, :3] += entrance.place
    below = clearance(world, poses, land.ground.height_at)
    poses[:, 3, 2] += max(clear, 0) - below if entrance.way == LAND else max(-below, 0)
    world[LINKS]["pose"], world[HABITS]["braced"], world[LINKS]["furl"] = poses, frame.braced, frame.furls
    for table, row, recorded in zip(MOVER_TABLES, mover, frame.mover, strict=True):
        for name in table.state:
            row[name] = recorded[name] * scale ** FROUDE.get(table.columns[name].unit, 0)
    mover.walk["target_heading"], mover.now["wet"] = entrance.heading, entrance.way == WATER
    mover.now["velocity"] = attitude @ frame.mover.now["velocity"] * math.sqrt(scale)
    world[STEPS]["swinging"] = frame.steps["swinging"]
    world[STEPS]["lifted"] = frame.steps["lifted"] @ about_z(entrance.heading)[:2, :2].T * scale
    speeds: Array = frame.speeds @ attitude.T * np.sqrt([[scale], [1 / scale]])
    return speeds


def _spell(player: Steerer, orders: Orders, call: Call) -> Report:
    simulation, mover = player.simulation, player.mover
    if simulation.conditions != call.conditions:
        simulation.set_conditions(call.conditions)
    links, looks, work = simulation.world[LINKS], round(call.seconds * TICKS_A_SECOND), float(mover.energy["work"])
    poses, centres, headings = np.empty((looks + 1, len(links), 4, 4)), np.empty((looks + 1, 3)), np.empty(looks + 1)
    for look in range(looks + 1):
        poses[look], centres[look], headings[look] = links["pose"], mover.now["centre"], mover.now["heading"]
        if look < looks:
            if (
                not look or mover.build["size"] < 1 or mover.status["mode"] == FLYING
            ):  # Quick bodies need a closer watch.
                player.steer(orders)
            simulation.advance(1 / TICKS_A_SECOND)
    way = {SWIMMING: WATER, FLYING: AIR}.get(int(mover.status["mode"]), LAND)
    speed = length((centres[-1] - centres[0]) * vec(1, 1, way != LAND)) / call.seconds
    furls = links["furl"].copy()
    return Report(
        poses,
        centres,
        headings,
        furls,
        speed,
        (mover.energy["work"] - work) / call.seconds,
        way,
        float(mover.status["phase"]),
    )
