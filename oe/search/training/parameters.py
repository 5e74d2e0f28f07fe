"""What training varies, as a vector: the dials of automatic movement, a pose cycle's keys, or a network's wires."""

import copy
import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import BIAS, MOST_WIRES, Actuator, Movement, Skill, Way, Wire, ordered
from oe.body.components import AXES, LEGS, SENSORS
from oe.control.mover import BUILDS
from oe.control.run.tables import RUNNERS
from oe.control.skills import DIALS, PACES, retained, shape_of
from oe.control.wiring import add_movement, axis_row, joint_axes, node_names, stops, usual_spring
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.world import NO_ROW, World
from oe.habitat.conditions import EARTH_GRAVITY

MOST_NEW, MOST_FREE_KEYS, NEW_KEYS = 24, 40, 4  # actuators that training fits itself; keys that it moves one by one
WEIGHT_STEP, DELAY_STEP = 1.5, 0.6
# Dials that make most bodies that cannot run walk faster.
# fmt: off
BIPED_HINT = {
    "sprinting speed": 2.4, "sprinting cadence": -2.1, "sprinting duty": 1.6, "cornering": -3.0,
    "sprinting lag": 0.6, "sprinting lift": 0.8, "sprinting height": -3.0, "sprinting width": -2.8,
    "sprinting ahead": 1.9, "sprinting push": 0.2, "sprinting place": -0.1, "sprinting tilt": 0.5,
    "sprinting rise": 1.3, "sprinting turn": -1.5, "sprinting ankle": -2.4, "sprinting follow": -3.3,
    "sprinting haste": 2.6,
}
MANY_LEGGED_HINT = {
    "sprinting speed": 4.3, "sprinting cadence": 1.7, "sprinting duty": 1.2, "cornering": 1.4,
    "sprinting lag": 0.2, "sprinting lift": -1.4, "sprinting height": -0.1, "sprinting width": 1.5,
    "sprinting ahead": 1.8, "sprinting push": -0.5, "sprinting place": 0.3, "sprinting tilt": -1.7,
    "sprinting rise": 1.0, "sprinting turn": -1.0, "sprinting ankle": -0.2, "sprinting follow": 1.0,
    "sprinting haste": 2.4,
}
# fmt: on
# An untrained runner leaves itself a margin in turns and on slopes, which most bodies do not need.
RUNNING_HINT = {
    "cornering": 2.0,
    "running turn": 3.0,
    "running daring": 1.5,
    "running acceleration": 1.0,
    "running boldness": 1.5,
    "running swing": -1.0,
}  # fmt: skip
# Most walkers that fall are steadied by quicker steps.
STEADY_HINTS = ({"walking cadence": 2.0, "walking speed": 0.7}, {"walking cadence": 3.0, "walking speed": 1.6})
GENTLE_TURNS = -4.0
GENTLE_HINT = {"rate": -2.0, "swing": -4.0}  # For a crawler that hauls itself over.


Controller = Literal["automatic", "keys", "network"]


class SearchSpace(NamedTuple):
    """A movement encoded as a vector, scaled so that a useful step in each number is about 1."""

    decode: Callable[[Array], Movement]
    start: Array
    hints: list[Array]  # Other places that are worth a try first.
    rugged: bool = False  # Whether good places are few and far apart, so that random trials come first.


def usual_controller(blueprint: Blueprint) -> Controller:
    movement = blueprint.movement
    return "network" if movement.wires else "keys" if any(a.keys for a in movement.actuators) else "automatic"


def time_scale(world: World) -> float:
    """The time that sets a body's rhythms, in seconds."""
    return math.sqrt(world[BUILDS]["hip_height"][0] / EARTH_GRAVITY)


def can_run(world: World, movement: Movement) -> bool:
    """`world` is a rigged body that has no movement yet."""
    add_movement(world := copy.copy(world), movement)
    return bool(world[RUNNERS]["runs"][0])


def _dial_names(way: Way, pace: str, leaping: bool = False) -> list[str]:
    unused = ({*PACES, "running"} - {pace}) | (set() if leaping else {"leap"})
    return [name for name in DIALS[way] if name.split()[0] not in unused]


def dial_search(blueprint: Blueprint, world: World, way: Way, sprinting: bool, leaping: bool = False) -> SearchSpace:
    known = next((skill for skill in blueprint.movement.skills if skill.way == way), None)
    held = {name: value * retained(world, known) for name, value in known.dials} if known else {}
    pace = "walking" if not sprinting else "running" if can_run(world, blueprint.movement) else "sprinting"
    names = _dial_names(way, pace, leaping)
    start, shape = np.array([held.get(name, 0.0) for name in names]), shape_of(world)

    solid = all(skill.solid for skill in blueprint.movement.skills if skill is not known)
    # A biped that learns to sprint is also given the steadier walk, if it has learned none.
    steadier = STEADY_HINTS[0] if way == "walk" and sprinting and len(world[LEGS]) == 2 else {}

    def decode(vector: Array) -> Movement:
        dials = steadier | held | dict(zip(names, vector.tolist(), strict=True))
        kept = tuple((name, round(min(max(dials[name], -10), 10), 2) + 0.0) for name in DIALS[way] if name in dials)
        return movement_edits.set_skill(blueprint, Skill(way=way, dials=kept, shape=shape, solid=solid)).movement

    quicker = np.eye(len(names))[0]
    if way == "walk" and not sprinting:
        return SearchSpace(decode, start, [start + [hint.get(name, 0.0) for name in names] for hint in STEADY_HINTS])
    if way != "walk":
        gentler = [start + [GENTLE_HINT.get(name, 0.0) for name in names]] * (way == "crawl")
        return SearchSpace(decode, start, [start + quicker * steps for steps in (-1, 1, 2)][len(gentler) :] + gentler)
    if pace == "running":
        hint = np.array([RUNNING_HINT.get(name, 0.0) for name in names])
        return SearchSpace(decode, start, [start + hint * share for share in (0.6, 1.0, 1.5)])
    hint = np.array([(BIPED_HINT if len(world[LEGS]) == 2 else MANY_LEGGED_HINT).get(name, 0.0) for name in names])
    hint[np.isin(names, "leap")] = held.get("leap", 0.0)
    return SearchSpace(decode, start, [hint + quicker * steps for steps in (-0.7, 0, 0.7)])


def with_gentle_turns(search: SearchSpace, way: Way) -> SearchSpace:
    """Add a copy of each hint with gentler turns, since a body that oversteers weaves until it falls."""
    gentler = GENTLE_TURNS * np.isin(_dial_names(way, "walking"), "cornering")
    return search._replace(hints=[*search.hints, *(hint + gentler for hint in (search.start, *search.hints))])


def with_actuators(blueprint: Blueprint, world: World) -> Blueprint:
    """Give a body with no actuators one on each axis, or on those that need most strength if it has too many."""
    if not len(world[AXES]):
        raise InputError(f"{blueprint.name} has no joint that can move, so there is nothing to train.")
    if any(axis_row(world, actuator.joint) != NO_ROW for actuator in blueprint.movement.actuators):
        return blueprint
    joints = joint_axes(world)
    for row in sorted(np.argsort(-world[AXES]["need"], kind="stable")[:MOST_NEW].tolist()):
        values = {"cycle": 7 * time_scale(world), "smooth": True}
        blueprint, _ = movement_edits.add_actuator(blueprint, joints[row], usual_spring(world, row), **values)
    return blueprint


def key_search(blueprint: Blueprint, world: World) -> SearchSpace:
    """The space of keyframes: the cycle's length, each actuator's phase, swing and middle, and few keys' angles."""
    movement = blueprint.movement
    rows = {a.id: row for a in movement.actuators if (row := axis_row(world, a.joint)) != NO_ROW}
    keyed = [a for a in movement.actuators if a.id in rows and len(a.keys) > 1]
    blank = [a.changed(keys=tuple((a.cycle * k / NEW_KEYS, 0.0) for k in range(NEW_KEYS))) for a in movement.actuators]
    varied = keyed or [a for a in blank if a.id in rows]
    free = not keyed or sum(len(a.keys) for a in varied) <= MOST_FREE_KEYS
    counts = [3 + free * len(a.keys) for a in varied]

    def vary(actuator: Actuator, numbers: Array) -> Actuator:
        (times, angles), (low, high) = np.array(actuator.keys).T, stops(world, rows[actuator.id])
        step = (high - low) * (0.06 if keyed else 0.2)
        angles = angles.mean() + (angles - angles.mean()) * math.exp(0.15 * numbers[1]) + numbers[2] * step / 2
        angles = np.clip(angles + (numbers[3:] * step if free else 0), low, high)
        times = times + numbers[0] * actuator.cycle * (0.03 if keyed else 0.1)
        return actuator.changed(keys=ordered(list(zip(times.tolist(), angles.tolist(), strict=True)), actuator.cycle))

    def decode(vector: Array) -> Movement:
        new = {a.id: vary(a, own) for a, own in zip(varied, np.split(vector[1:], np.cumsum(counts)), strict=False)}
        factor = math.exp((0.1 if keyed else 0.25) * vector[0])
        actuators = tuple(new.get(a.id, a).stretched(a.cycle * factor) for a in movement.actuators)
        return movement.changed(actuators=actuators)

    return SearchSpace(decode, np.zeros(1 + sum(counts)), [], rugged=not keyed)


def full_wiring(world: World, movement: Movement) -> list[tuple[str, str]]:
    """The wires of a fully connected network, in which every node feeds the hidden nodes and the actuators."""
    names = node_names(world, movement)
    sources = [name for name in names if not name.startswith("actuator")]
    targets = [name for name in names if not name.startswith(("sensor", BIAS))]
    pairs = [(source, target) for source in sources for target in targets]
    return sorted(pairs, key=lambda pair: pair[0].startswith("sensor") and pair[1].startswith("actuator"))[:MOST_WIRES]


def wire_search(blueprint: Blueprint, world: World) -> SearchSpace:
    """The space of networks: each wire's weight, and for each node a factor on the delays of its outgoing wires."""
    movement, usual = blueprint.movement, time_scale(world)
    if not len(world[SENSORS]) and not movement.hidden:
        raise InputError(f"{blueprint.name} has no sensors and no hidden nodes, so it has no network to train.")
    wires = movement.wires or tuple(
        Wire(source=source, target=target, weight=0.0, delay=usual * (source != BIAS))
        for source, target in full_wiring(world, movement)
    )
    sources = {name: k for k, name in enumerate(dict.fromkeys(wire.source for wire in wires), len(wires))}

    def decode(vector: Array) -> Movement:
        slower = np.exp(DELAY_STEP * vector.clip(-5, 5)).tolist()
        varied = (
            wire.changed(weight=round(WEIGHT_STEP * weight, 3), delay=wire.delay * slower[sources[wire.source]])
            for wire, weight in zip(wires, vector.tolist(), strict=False)
        )
        return movement.changed(wires=tuple(varied))

    start = np.array([wire.weight / WEIGHT_STEP for wire in wires] + [0.0] * len(sources))
    return SearchSpace(decode, start, [], rugged=not movement.wires)
