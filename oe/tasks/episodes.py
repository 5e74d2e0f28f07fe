"""One timed run of one movement over one course. This is the work that training hands to other processes."""

import copy
import math
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Movement
from oe.control.mover import BUILDS
from oe.control.wiring import add_movement
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.frames import vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.rates import EFFICIENCY
from oe.sim.engine import BlewUpError, Simulation, rigged
from oe.tasks.autopilot import TICKS_A_SECOND, Autopilot
from oe.tasks.scenarios import Meet, Venue, slalom, straightened

Layout = Literal["course", "straight", "slalom"]
SHOVE_EVERY = 5.0  # in sqrt(h / g)


class Heat(NamedTuple):
    body: Blueprint  # It is rigged once in each process, and `movement` is tried on that.
    movement: Movement
    venue: Venue
    element: Element
    layout: Layout
    seed: int
    effort: float
    seconds: float
    shoving: float = 0.0  # It is shoved from all sides, ever harder, up to this in sqrt(g h) of speed.


class Mark(NamedTuple):
    speed: float = 0.0  # m/s towards its waypoints, over all the time allowed. A fall ends the run.
    power: float = 0.0  # W of food, at rest and in work
    fell: bool = True
    lasted: float = 0.0  # The share of the time before that.
    waypoints: int = 0
    lean: float = 0.0  # The furthest that it tipped, in radians.


def run_heat(heat: Heat) -> Mark:
    world = copy.copy(body_of(heat.body))
    add_movement(world, heat.movement)
    land, conditions, course = _meet(heat.body, heat.venue, heat.element, heat.layout, heat.seed)
    simulation = Simulation([(world, course.start)], land, conditions)
    mover, life = simulation.movers.of(0), simulation.vitals[0]
    pilot, ticks = Autopilot(mover, course, heat.effort), max(round(heat.seconds * TICKS_A_SECOND), 1)
    beat, chance = math.sqrt(mover.build["hip_height"] / EARTH_GRAVITY), np.random.default_rng(heat.seed)
    pause, upright = math.ceil(SHOVE_EVERY * beat * TICKS_A_SECOND), 1.0
    pilot.steer()
    try:
        for tick in range(ticks):
            if heat.shoving and tick % pause == pause - 1:
                turn, hardness = chance.random() * math.tau, heat.shoving * tick / ticks * EARTH_GRAVITY * beat
                push = vec(math.cos(turn), math.sin(turn), 0) * hardness * mover.build["mass"]
                simulation.rigs[0].tug(int(mover.build["trunk"]), push, np.zeros(3))
            simulation.advance(1 / TICKS_A_SECOND)
            pilot.steer()
            upright = min(upright, float(mover.now["up"][2]))
            if mover.status["falls"] or life["death"]:
                break
    except BlewUpError:
        return Mark()
    power = life["basal"] + mover.energy["work"] / EFFICIENCY / simulation.time
    fell, lasted = bool(mover.status["falls"] or life["death"]), min(simulation.time / heat.seconds, 1)
    return Mark(pilot.progress / heat.seconds, float(power), fell, lasted, pilot.reached, math.acos(max(upright, 0)))


@lru_cache(maxsize=8)
def body_of(blueprint: Blueprint) -> World:
    world = rigged(blueprint, moving=False)
    world[BUILDS]["planar"] = blueprint.movement.planar
    return world


@lru_cache(maxsize=32)
def _meet(body: Blueprint, venue: Venue, element: Element, layout: Layout, seed: int) -> Meet:
    meet = venue(body_of(body), element, seed)
    if layout == "slalom":
        return meet._replace(course=slalom(meet.course, body.movement.planar, seed))
    return meet._replace(course=straightened(meet.course)) if layout == "straight" else meet
