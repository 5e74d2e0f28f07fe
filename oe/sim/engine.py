"""Creatures in a landscape, in Bullet, at a fixed step."""

import copy
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import AXES, BONES, BULK, COLLIDERS, DEPOTS, LEGS, LINKS, SENSORS, SURFACES
from oe.control.components import (
    ACTUATORS,
    FLIGHTS,
    HABITS,
    MEDIUM,
    NODES,
    OARS,
    OBSTACLES,
    OUTLINE,
    STEPS,
    WINGS,
    WIRES,
)
from oe.control.mover import BUILDS, KINEMATICS, Movers
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.core.panda_config import configure
from oe.core.schedule import Schedule, System
from oe.core.world import NO_ROW, World
from oe.habitat.conditions import DRY, Conditions
from oe.habitat.landscape import Landscape
from oe.physics.bullet_rig import BulletRig, Space
from oe.physics.harness import Harness
from oe.physics.obstacles import MOST_OBSTACLES, Obstacles
from oe.physics.sensor_queries import Feelers
from oe.physics.static_friction import StaticFriction
from oe.physics.tether import Tether
from oe.physiology.components import ALIVE, BREATHERS, MUSCLES, VITALS
from oe.physiology.vitals import living_body
from oe.sim.placement import Placement, put_down

BASE_RATE = 120  # steps a second, for hips of BASE_HEIGHT or more. Smaller bodies are quicker, and get more.
BASE_HEIGHT = 0.4  # metres
STEPS_A_STROKE, STEPS_A_WINGBEAT = 48, 64
ACTUATED_HASTE = 2  # An actuator's torque is held for a tick, so its ticks are shorter.
FASTEST_RATE = 12 * BASE_RATE
CONTROL_EVERY, FOLLOW_EVERY, FEEL_EVERY, LIVE_EVERY = 2, 4, 4, 12  # steps
LEAST_FELT_GRAVITY = 0.5  # m/s2
WILDEST_SPEED = 2000.0  # m/s. Only a blow-up gives more.


class BlewUpError(InputError):
    """The body or its surroundings are beyond what the physics can hold together."""


def rigged(blueprint: Blueprint, moving: bool = True) -> World:
    """A World with one creature that is ready to be simulated, or unless it is `moving`, for `add_movement`."""
    if blueprint.is_rooted:
        raise InputError(f"{blueprint.name} is rooted in the ground, so it has no movement to simulate.")
    return living_body(blueprint, moving).world


def kernel_calls(world: World, land: Landscape, step: float) -> dict[str, partial[Any]]:
    """The kernels, bound to a World's tables. The first call of each compiles it or loads it from the cache."""
    from oe.control import actuate, carriage, fluid, modes, sense
    from oe.control.fly import controller as fly
    from oe.control.fly import lift
    from oe.control.get_up import controller as get_up
    from oe.control.swim import controller as swim
    from oe.control.walk import controller as walk
    from oe.control.walk import leap
    from oe.physiology.kernels import effort, living

    tick, layers = CONTROL_EVERY * step, np.ascontiguousarray(land.layers, float)
    thermals = np.ascontiguousarray(land.thermals, float)
    movers = Movers.from_world(world)
    links, axes, habits, medium = (world[table] for table in (LINKS, AXES, HABITS, MEDIUM))
    on_legs = (movers, world[LEGS], world[STEPS], links, axes, habits, medium, layers, tick)
    winged = (movers, world[FLIGHTS], world[WINGS])
    vitals, muscles = world[VITALS], world[MUSCLES]
    insides = (movers, vitals, world[BREATHERS], muscles, world[DEPOTS], world[BONES], links, world[BULK], medium)
    return {
        "react": partial(effort.react, movers, vitals, tick),
        "live": partial(living.live, *insides, layers, LIVE_EVERY * step),
        "sense": partial(sense.sense, movers, world[STEPS], links, axes, tick, step),
        "notice fluids": partial(fluid.notice_fluids, movers, medium, tick),
        "press": partial(fluid.press, movers, links, world[BULK], world[SURFACES], medium, thermals, tick),
        "choose mode": partial(modes.choose_mode, movers, medium, layers, tick),
        "carry": partial(
            carriage.carry, movers, world[OUTLINE], world[OBSTACLES], links, axes, habits, medium, layers, tick
        ),
        "walk": partial(walk.walk, world[OBSTACLES], *on_legs),
        "get up": partial(get_up.get_up, world[COLLIDERS], *on_legs),
        "leap": partial(leap.leap, *on_legs),
        "crawl": partial(swim.crawl, movers, links, axes, habits, world[OARS], medium, layers, tick),
        "swim": partial(swim.swim, movers, links, axes, habits, world[OARS], tick),
        "exert": partial(effort.exert, movers, vitals, axes, muscles, step, tick),
        "think": partial(
            actuate.think, movers, world[SENSORS], world[NODES], world[WIRES], links, axes, medium, layers, tick
        ),
        "actuate": partial(actuate.actuate, movers, world[ACTUATORS], world[NODES], links, axes, medium, step, tick),
        "fly": partial(fly.fly, *winged, world[LEGS], links, axes, habits, medium, thermals, tick),
        "lift": partial(lift.lift, *winged, links, medium, thermals, tick),
    }


def describe(medium: Table, conditions: Conditions) -> None:
    air = conditions.air
    medium["gravity"], medium["felt_gravity"] = conditions.gravity, max(conditions.gravity, LEAST_FELT_GRAVITY)
    medium["water_level"], medium["wave_height"] = conditions.water_level, conditions.wave_height
    medium["air_density"], medium["viscosity"], medium["wind"] = air.density, air.viscosity, conditions.wind_vector
    medium["daylight"] = conditions.daylight
    medium["thinning"] = conditions.gravity / air.pressure_per_density
    medium["oxygen"], medium["co2"], medium["so2"] = np.array((air.o2, air.co2, air.so2)) * air.pressure_per_density


def step_rate(world: World) -> int:
    """Steps a second, for the quickest creature."""
    movers, flights = Movers.from_world(world), world[FLIGHTS]
    walking = BASE_RATE * math.sqrt(BASE_HEIGHT / movers.build["hip_height"].min())
    beating = STEPS_A_WINGBEAT * flights["beat"][~flights["buzzes"]].max(initial=0)
    walking *= ACTUATED_HASTE if len(world[ACTUATORS]) else 1
    needed = max(walking, beating, STEPS_A_STROKE * movers.build["stroke_rate"].max())
    return min(BASE_RATE * math.ceil(needed / BASE_RATE), FASTEST_RATE)


class Simulation:
    """All creatures share one World. They are entities 0, 1, ... in the order given."""

    def __init__(
        self,
        creatures: Sequence[tuple[World, Placement | None]],
        land: Landscape,
        conditions: Conditions = DRY,
        refinement: int = 1,
        together: bool = False,
    ) -> None:
        """`refinement` multiplies the step rate, to check that a result does not depend on it. Creatures that
        are `together` collide.

        A creature with no placement goes on from the pose and the state that its World holds.
        """
        from oe.core.compiler import direct

        configure()
        self.land, self.world = land, World()
        for creature, placement in creatures:
            placed = copy.copy(creature)
            if placement:
                put_down(placed, placement, land.ground, conditions)
            placed[BUILDS]["first_obstacle"] = 0
            placed.add(OBSTACLES, 0, MOST_OBSTACLES * bool(len(land.solids)))
            self.world.merge(placed)
        self.world.add(MEDIUM, 0, 1)
        self.world[KINEMATICS]["ground_layers"], self.world[KINEMATICS]["ground_cell"] = (0, 1), land.ground.cell
        self.movers, self.rate = Movers.from_world(self.world), refinement * step_rate(self.world)
        self.vitals, step = self.world[VITALS], 1 / self.rate
        self._reweighed = self.vitals["reweighed"]
        calls = kernel_calls(self.world, land, step)
        calls["sense"].func(self.movers, self.world[STEPS], self.world[LINKS], self.world[AXES], 0.0, step)
        shared = Space(self.movers.build, self.movers.now["centre"].mean(0)) if together else None
        self.rigs = [BulletRig(self.world, entity, land, step, shared) for entity in range(self.world.entity_count)]
        self.harness = Harness(self.movers, self.world[LINKS], self.rigs, step)
        self.tether = Tether(self.movers, self.world[LINKS], self.rigs, step)
        self.set_conditions(conditions)

        def kernel(name: str, needed: bool = True, last: bool = False) -> list[System]:
            return [System(direct(calls[name]), CONTROL_EVERY, last)] if needed else []

        def each(method: Callable[[BulletRig], None], every: int = CONTROL_EVERY, last: bool = False) -> list[System]:
            return [System(partial(method, rig), every, last) for rig in self.rigs]

        legged, winged = bool(self.movers.build["leg_count"].any()), bool(self.movers.build["winged"].any())
        self.physiology = live, reweigh, react, exert = (
            direct(calls["live"]),
            self._reweigh,
            direct(calls["react"]),
            direct(calls["exert"]),
        )
        # Actuators may move feet that the walker takes to be planted.
        standers = set(np.flatnonzero(self.movers.build["leg_count"])) - set(self.world[ACTUATORS]["entity"])
        frictions = [StaticFriction(self.world, int(k), self.rigs[k], CONTROL_EVERY * step) for k in sorted(standers)]
        self.schedule = Schedule(
            {
                "step": [
                    System(live, LIVE_EVERY),
                    System(reweigh, LIVE_EVERY),
                    System(react, CONTROL_EVERY),
                    *kernel("choose mode"),
                    *kernel("notice fluids"),
                    *each(BulletRig.read_speeds),
                    *(
                        [System(Obstacles(self.world, self.rigs).refresh, LIVE_EVERY)]
                        if legged and len(land.solids)
                        else []
                    ),
                    *kernel("carry"),
                    *kernel("walk", legged),
                    *kernel("get up", legged),
                    *kernel("leap", legged),
                    *kernel("crawl", not self.movers.build["leg_count"].all()),
                    *kernel("swim"),
                    *kernel("fly", winged),
                    *kernel("press"),
                    *kernel("lift", winged),
                    System(exert, CONTROL_EVERY),
                    *(
                        [System(Feelers(self.world[SENSORS], self.rigs).feel, FEEL_EVERY)]
                        if len(self.world[SENSORS])
                        else []
                    ),
                    *kernel("think", len(self.world[NODES]) > 0),
                    *kernel("actuate", len(self.world[ACTUATORS]) > 0),
                    *each(BulletRig.write),
                    *(System(friction.apply, CONTROL_EVERY) for friction in frictions),
                    System(self.harness.apply),
                    System(self.tether.apply),
                    *each(BulletRig.step, 1),
                    *each(BulletRig.read, last=True),
                    *kernel("sense", last=True),
                    *each(BulletRig.follow, FOLLOW_EVERY, last=True),
                ]
            }
        )

    def set_conditions(self, conditions: Conditions) -> None:
        self.conditions = conditions
        describe(self.world[MEDIUM], conditions)
        for rig in self.rigs:
            rig.set_gravity(conditions.gravity)

    def set_needs(self, on: bool) -> None:
        """Switching them off also revives and heals."""
        vitals, muscles = self.vitals, self.world[MUSCLES]
        vitals["needy"] = on & vitals["mortal"]
        if not on:
            self.movers.controls["limp"] &= vitals["death"] == ALIVE
            vitals["death"], vitals["oxygen"], vitals["poison"], vitals["wasted"] = ALIVE, 1, 0, 0
            muscles["torn"] = muscles["broken"] = 0

    @property
    def time(self) -> float:
        return self.schedule.steps / self.rate

    def advance(self, seconds: float) -> None:
        """Run the whole number of steps nearest to `seconds`."""
        try:
            self.schedule.run(round(seconds * self.rate))
            sound = bool(abs(self.movers.now["velocity"]).max() < WILDEST_SPEED)
        except (AssertionError, OverflowError, ValueError):  # How Panda3D and Python report a NaN.
            sound = False
        if not sound:
            raise BlewUpError("The simulation blew up: this body or this setting is too extreme for the physics.")

    def joint_gaps(self) -> Array:
        """How far apart the two halves of each creature's worst joint are, in metres."""
        links = self.world[LINKS]
        rows = np.flatnonzero(links["parent"] != NO_ROW)
        ends = np.stack([rows, links["parent"][rows]])
        poses, arms = links["pose"][ends], links["pivot"][rows] - links["centre"][ends]
        child, parent = (arms[..., None] * poses[..., :3, :3]).sum(2) + poses[..., 3, :3]
        worst = np.zeros(self.world.entity_count)
        np.maximum.at(worst, links["entity"][rows], np.linalg.norm(child - parent, axis=1))
        return worst

    def _reweigh(self) -> None:
        for entity in self._reweighed.nonzero()[0]:
            self._reweighed[entity] = False
            self.rigs[entity].reweigh()
