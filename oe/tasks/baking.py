"""Recording one cycle of automatic movement as keys."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Lab, Skill, ordered
from oe.body.components import AXES, LEGS
from oe.control.skills import PACES, apply_skills, shape_of
from oe.control.wiring import joint_axes, usual_spring
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.sim.simulation import rigged
from oe.tasks.episode import Episode
from oe.tasks.experiment import Experiment
from oe.tasks.scenarios import PracticeGround

RUN_UP, CYCLES, TIME_LIMIT = 6, 4, 60.0  # cycles to skip, cycles to average, and seconds at a size of 1 m
SPEEDING_UP = 25.0  # The least time that legs get to reach a sprint, in sqrt(h / g).
KEYS, LEAST_SWING = 12, 0.05  # keys in a cycle, and the radians that a joint must sweep to get them
STIFFER, DAMPER_SHARE = 4.0, 0.03  # A baked joint must keep up with a gait: against the usual spring, and in cycles.
# Keys have no sense of balance, so ever wider walks with quicker steps are recorded, until one stays up for so many
# cycles of a replay. If none does, the one that stays up longest is kept.
REPLAYED, CAUTIONS = 25, (0.0, 1.0, 1.5, 2.0, 2.5)
STEADIER = {"width": 4.0, "height": -1.0, "duty": 2.0, "speed": -0.5, "cadence": 1.0}


def bake(blueprint: Blueprint, element: Element, effort: float = 0.0) -> Blueprint:
    """Record the automatic gait as keys on the legs and every other joint that moves. Old actuators are removed."""
    if element == "air":
        raise InputError("A flyer changes its stroke at every beat to stay up, so flight cannot be baked to keys.")
    bare = movement_edits.remove_actuators(blueprint, [actuator.id for actuator in blueprint.movement.actuators])
    if element != "land" or effort:
        return _record(bare, rigged(bare), element, effort)
    tried = []
    for caution in CAUTIONS:
        world = rigged(bare)
        steadier = tuple((f"{pace} {name}", caution * steps) for pace in PACES for name, steps in STEADIER.items())
        apply_skills(world, [Skill(way="walk", dials=steadier, shape=shape_of(world), solid=True)] if caution else [])
        baked = _record(bare, world, element, effort)
        tried.append((_cycles_upright(baked), baked))
        if tried[-1][0] == REPLAYED:
            break
    return max(tried, key=lambda outcome: outcome[0])[1]


def _cycles_upright(baked: Blueprint) -> int:
    """For how many cycles it stays up, both in an empty lab, which steers it, and when left to go straight."""
    steered = Experiment(baked.changed(movement=baked.movement.changed(lab=Lab())))
    straight, seconds = _set_off(rigged(baked), "land", 0.0), baked.movement.actuators[0].cycle
    for cycle in range(REPLAYED):
        steered.advance(seconds)
        straight.coast(seconds)
        if straight.is_down or steered.mover.status["falls"]:
            return cycle
    return REPLAYED


def _set_off(world: World, element: Element, effort: float) -> Episode:
    episode = Episode.solo(world, PracticeGround(bumps=0.0)(world, element, 0), steered=False)
    episode.simulation.set_needs(False)
    episode.mover.controls["forward"], episode.mover.controls["effort"] = 1, effort
    return episode


def _record(bare: Blueprint, world: World, element: Element, effort: float) -> Blueprint:
    episode = _set_off(world, element, effort)
    mover, axes, phases, times, angles = episode.mover, episode.simulation.world[AXES], [], [], []
    if effort and element == "land" and mover.build["leg_count"]:
        episode.coast(SPEEDING_UP * effort * math.sqrt(mover.build["hip_height"] / EARTH_GRAVITY))
    first = max(math.ceil(mover.status["phase"]), RUN_UP)
    count = KEYS * (2 if mover.status["running"] else 1)  # A runner's foot is down for only a few of them.
    while mover.status["phase"] < first + CYCLES:
        episode.coast(0)
        if episode.is_down or episode.time > TIME_LIMIT * math.sqrt(max(mover.build["size"], 1)):
            raise InputError(f"{bare.name} has no steady gait here to bake.")
        phases.append(float(mover.status["phase"]))
        times.append(episode.time)
        angles.append(axes["angle"] * axes["sense"])
    cycle = float(np.ptp(np.interp((first, first + CYCLES), phases, times))) / CYCLES
    moments = first + np.arange(CYCLES * count) / count
    for row, (joint, track) in enumerate(zip(joint_axes(world), np.transpose(angles), strict=True)):
        keys = np.interp(moments, phases, track).reshape(CYCLES, count).mean(0)
        if np.ptp(keys) > LEAST_SWING or row in world[LEGS]["axes"]:
            spring, lag = STIFFER * usual_spring(world, row), DAMPER_SHARE * cycle
            early = ordered([(cycle * k / count - lag, angle) for k, angle in enumerate(keys.round(3).tolist())], cycle)
            values = {"damper": spring * lag, "cycle": cycle, "smooth": True, "driven": True}
            bare, number = movement_edits.add_actuator(bare, joint, spring, **values)
            bare = movement_edits.set_keys(bare, number, "keys", early)
    if not bare.movement.actuators:
        raise InputError(f"No joint of {bare.name} moves by itself here, so there is nothing to bake.")
    return bare
