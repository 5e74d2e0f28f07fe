"""One step of a simulation: its named stages, the systems in each, and how short the step must be."""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from oe.body.components import AXES, BONES, BULK, COLLIDERS, DEPOTS, LEGS, LINKS, SENSORS, SURFACES
from oe.body.jets import JETS
from oe.body.self_collision import HULLS
from oe.control.clearance.tables import CLEARANCES, LANES, LINK_MOTIONS, SWEEPS, YIELDING_PAIRS
from oe.control.components import (
    ACTUATORS,
    FLIGHTS,
    HABITS,
    NODES,
    OARS,
    OBSTACLES,
    OUTLINE,
    STEPS,
    WINGS,
    WIRES,
)
from oe.control.gesture.posture_table import POSTURES
from oe.control.gesture.tables import BENDS, FOLDS, GESTURERS
from oe.control.mover import BUILDS, Movers
from oe.control.run.tables import EARLIER_POSES, RUNNERS, STRIDES
from oe.control.swim.tables import AIMED_LINKS, FLIPPERS, SWIMMERS
from oe.core.arrays import Array, Table
from oe.core.schedule import System
from oe.core.world import World
from oe.physics.bullet_rig import BulletRig
from oe.physics.sensor_queries import SensorQueries
from oe.physics.space import SOLVER_ITERATIONS, Space
from oe.physics.static_friction import StaticFriction
from oe.physics.terrain import Terrain
from oe.physiology.components import BREATHERS, MUSCLES, VITALS

BASE_RATE = 120  # steps a second, for hips of BASE_HEIGHT or more. Smaller bodies are quicker, and get more.
BASE_HEIGHT = 0.4  # metres
STEPS_A_STROKE, STEPS_A_WINGBEAT = 48, 64
ACTUATED_RATE_SCALE = 2  # An actuator's torque is held for a tick, so its ticks are shorter.
FASTEST_RATE = 12 * BASE_RATE
LONGEST_TRAVEL, MOST_SUBSTEPS = 0.06, 3  # Of a runner in one step of Bullet, in leg lengths.
LEAPING_TRAVEL, LEAPING_SUBSTEPS = 0.02, 8  # The same for a leaper, whose push is over in a few hundredths of a second.
CONTROL_EVERY, QUERY_EVERY, LIVE_EVERY = 2, 4, 12  # steps. A tick is the time between two runs of the controllers.
BEFORE_PHYSICS = ("decide", "physiology", "sense", "control", "fluids", "limit", "actuators", "apply")
AFTER_PHYSICS = ("read back",)


def step_rate(world: World, iterations: int = SOLVER_ITERATIONS) -> int:
    """The steps a second that the quickest creature needs. Legs need more if the solver makes fewer iterations."""
    builds, flights = world[BUILDS], world[FLIGHTS]
    height = BASE_HEIGHT * max(SOLVER_ITERATIONS / max(iterations, 1), 1)
    walking = BASE_RATE * math.sqrt(height / builds["hip_height"].min(initial=height))
    beating = STEPS_A_WINGBEAT * flights["wingbeat"][~flights["buzzes"]].max(initial=0)
    walking *= ACTUATED_RATE_SCALE if len(world[ACTUATORS]) else 1
    needed = max(walking, beating, STEPS_A_STROKE * builds["stroke_rate"].max(initial=0))
    return min(BASE_RATE * math.ceil(needed / BASE_RATE), FASTEST_RATE)


def substeps_needed(movers: Movers, step: float, present: int) -> int:
    """Into how many parts a step must be cut so that nobody runs or leaps far in one. It falls reluctantly."""
    running, leaping = movers.status["running"], movers.walk["leap_speed"]
    if any(leaping.tolist()):
        parts = (leaping / movers.build["leg_length"]).max() * step / LEAPING_TRAVEL
        return min(max(math.ceil(parts), present), LEAPING_SUBSTEPS)
    if not any(running.tolist()):
        return 1
    speeds = movers.walk["target_velocity"][running, 1] / movers.build["stride_length"][running]
    parts = max(speeds.tolist()) * step / LONGEST_TRAVEL
    return min(max(math.ceil(parts), min(math.ceil(1.2 * parts), present), 1), MOST_SUBSTEPS)


def make_stages(
    world: World,
    medium: Table,
    terrain: Terrain,
    rigs: list[BulletRig],
    frictions: Mapping[int, StaticFriction],
    step: float,
) -> dict[str, list[System]]:
    """Only what these creatures need is scheduled, so only that is compiled. `frictions` is by entity."""
    from oe.core.compiler import direct

    (layers, following), stepping = terrain.bind(world, medium), terrain.stepping(rigs, step)
    calls, movers = kernel_calls(world, medium, layers, terrain.thermals, step), Movers.from_world(world)
    automatic, legs = ~movers.controls["manual"], movers.build["leg_count"]
    reweighed, planted, holding = world[VITALS]["reweighed"], movers.walk["planted"], True

    def kernels(*names: str, when: Array | int = True, every: int = CONTROL_EVERY, last: bool = False) -> list[System]:
        needed = rigs and np.any(when)
        return [System(direct(calls[name]), every, last) for name in names if needed]

    def each(method: Callable[[BulletRig], None], last: bool = False) -> list[System]:
        return [System(partial(method, rig), CONTROL_EVERY, last) for rig in rigs]

    def reweigh() -> None:
        for entity in reweighed.nonzero()[0]:
            reweighed[entity] = False
            rigs[entity].reweigh()

    def hold_planted_feet() -> None:
        nonlocal holding
        if holding or any(planted.tolist()):
            manifolds = cache(Space.manifolds)
            for entity, friction in frictions.items():
                friction.apply(planted.item(entity), manifolds)
            holding = any(friction.is_holding for friction in frictions.values())

    sensing = [System(SensorQueries(world[SENSORS], rigs, terrain).run, QUERY_EVERY)] if len(world[SENSORS]) else []
    return {
        "decide": [],
        "physiology": [
            *kernels("live", every=LIVE_EVERY),
            *kernels("feed", when=len(world[GESTURERS]), every=LIVE_EVERY),
            System(reweigh, LIVE_EVERY),
            *kernels("react"),
        ],
        "sense": [
            *kernels("choose mode", "detect fluids"),
            *kernels("survey", when=movers.build["winged"]),
            *each(BulletRig.read_speeds),
        ],
        "control": [
            *kernels("gesture", when=len(world[GESTURERS])),
            *kernels("carry", when=automatic),
            *kernels("run", "walk", "get up", "leap", when=automatic & (legs > 0)),
            *kernels("crawl", when=automatic & (legs == 0)),
            *kernels("swim", when=automatic),
            *kernels("take off", "fly", when=automatic & movers.build["winged"]),
            *kernels("streamline", when=len(world[AIMED_LINKS])),
            *kernels("fly under water", when=len(world[FLIPPERS])),
            *kernels("hold postures", when=automatic & (legs > 0)),
            *kernels("move limbs", when=len(world[GESTURERS])),
            *kernels("follow manual rates", when=~automatic),
        ],
        "fluids": [
            *kernels("apply fluids"),
            *kernels("pulse", when=len(world[JETS])),
            *kernels("lift", when=movers.build["winged"]),
        ],
        "limit": [*kernels("keep to lanes", "give way", when=automatic & (legs > 0)), *kernels("exert")],
        "actuators": [
            *sensing,
            *kernels("think", when=len(world[NODES])),
            *kernels("actuate", when=len(world[ACTUATORS])),
        ],
        "apply": [
            *each(BulletRig.write),
            *(System(rig.self_collision.update, CONTROL_EVERY) for rig in rigs),
            *(System(rig.fold_wings, LIVE_EVERY) for rig in rigs if rig.has_wings),
            System(hold_planted_feet, CONTROL_EVERY),
            *stepping["apply"],
        ],
        "physics": stepping["physics"],
        "read back": [*each(BulletRig.read, last=True), *kernels("sense", last=True), *following],
    }


def kernel_calls(world: World, medium: Table, layers: Array, thermals: Array, step: float) -> dict[str, partial[Any]]:
    """The kernels, bound to a World's tables. The first call of each compiles it or loads it from the cache."""
    from oe.control import actuate, carriage, fluid, manual, modes, sense
    from oe.control.clearance.lanes import keep_to_lanes
    from oe.control.clearance.yielding import give_way
    from oe.control.fly import controller as fly
    from oe.control.fly import lift, survey, take_off
    from oe.control.gesture.controller import gesture
    from oe.control.gesture.limbs import move_limbs
    from oe.control.gesture.posture import hold_postures
    from oe.control.get_up import controller as get_up
    from oe.control.rows import pack
    from oe.control.run import controller as run
    from oe.control.swim import controller as swim
    from oe.control.swim.flippers import fly_under_water
    from oe.control.swim.jets import pulse
    from oe.control.swim.streamlining import streamline
    from oe.control.walk import controller as walk
    from oe.control.walk import leap
    from oe.physiology.kernels import effort, feeding, living

    tick, movers = CONTROL_EVERY * step, pack(Movers.from_world(world))
    links, axes, habits = world[LINKS], world[AXES], world[HABITS]
    bulk, obstacles, nodes = world[BULK], world[OBSTACLES], world[NODES]
    on_legs = (movers, world[LEGS], world[STEPS], links, axes, habits)
    winged = (movers, world[FLIGHTS], world[WINGS])
    vitals, muscles = world[VITALS], world[MUSCLES]
    insides = (movers, vitals, world[BREATHERS], muscles, world[DEPOTS], world[BONES], links, bulk, medium)
    solid = (world[CLEARANCES], world[YIELDING_PAIRS], world[HULLS], world[SWEEPS], world[LINK_MOTIONS])
    posing = (world[GESTURERS], world[FOLDS], world[POSTURES])
    gesturing = (world[GESTURERS], world[BENDS], world[POSTURES], world[FLIGHTS], movers, world[STEPS], links, habits)
    return {
        "keep to lanes": partial(keep_to_lanes, movers, world[LANES], *on_legs[1:3], axes, habits, medium, tick),
        "give way": partial(give_way, movers, *solid, links, axes, habits, medium, tick),
        "react": partial(effort.react, movers, vitals, tick),
        "live": partial(living.live, *insides, layers, LIVE_EVERY * step),
        "feed": partial(feeding.feed, world[GESTURERS], movers, vitals, axes, muscles, LIVE_EVERY * step),
        "sense": partial(sense.sense, movers, world[STEPS], links, axes, tick, step),
        "detect fluids": partial(fluid.detect_fluids, movers, medium, tick),
        "apply fluids": partial(fluid.apply_fluids, movers, links, bulk, world[SURFACES], medium, thermals, tick),
        "choose mode": partial(modes.choose_mode, movers, medium, layers, tick),
        "carry": partial(carriage.carry, movers, world[OUTLINE], obstacles, links, axes, habits, medium, layers, tick),
        "run": partial(
            run.run,
            world[RUNNERS],
            world[STRIDES],
            world[EARLIER_POSES],
            obstacles,
            *on_legs,
            medium,
            layers,
            step,
            tick,
        ),
        "walk": partial(walk.walk, obstacles, *on_legs, medium, layers, tick),
        "get up": partial(get_up.get_up, world[COLLIDERS], *on_legs, medium, layers, tick),
        "leap": partial(leap.leap, world[EARLIER_POSES], *on_legs, medium, step, tick),
        "crawl": partial(swim.crawl, movers, links, axes, habits, world[OARS], medium, layers, tick),
        "swim": partial(swim.swim, movers, world[SWIMMERS], links, axes, habits, world[OARS], medium, tick),
        "streamline": partial(streamline, movers, world[AIMED_LINKS], links, axes, habits, tick),
        "fly under water": partial(fly_under_water, movers, world[FLIPPERS], links, axes, habits, tick),
        "pulse": partial(pulse, movers, world[JETS], world[BONES], links, medium, tick),
        "gesture": partial(gesture, *gesturing, medium, layers, tick),
        "move limbs": partial(move_limbs, *posing, movers, world[STEPS], links, axes, habits, medium, tick),
        "hold postures": partial(hold_postures, movers, world[POSTURES], medium, tick),
        "follow manual rates": partial(manual.follow_manual_rates, movers, axes, habits, tick),
        "exert": partial(effort.exert, movers, vitals, world[STEPS], axes, muscles, step, tick),
        "think": partial(actuate.think, movers, world[SENSORS], nodes, world[WIRES], links, axes, medium, layers, tick),
        "actuate": partial(actuate.actuate, movers, world[ACTUATORS], nodes, links, axes, medium, step, tick),
        "survey": partial(survey.survey, movers, world[FLIGHTS], world[STEPS], obstacles, medium, layers),
        "take off": partial(take_off.take_off, *winged[:2], world[LEGS], links, axes, habits, medium, thermals, tick),
        "fly": partial(fly.fly, *winged, world[LEGS], links, axes, habits, medium, thermals, tick),
        "lift": partial(lift.lift, *winged, links, medium, thermals, tick),
    }
