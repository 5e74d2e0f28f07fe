"""From what the player set about movement to tables: actuators on axes, sensors on links, and the network."""

from functools import lru_cache

import numpy as np

from oe.blueprint.movement import BIAS, Actuator, JointAxis, Movement, hidden_node, sensor_node
from oe.blueprint.ranges import AXES as LETTERS
from oe.body.components import AXES, BONES, LEGS, LINKS, SENSORS
from oe.body.rig import carried_links
from oe.control.clearance.tables import let_limbs_pass, widen_walk
from oe.control.components import ACTUATORS, NODE_MEMORY, NODES, NOISE_SAMPLES, WIRES
from oe.control.mover import BUILDS
from oe.control.run.fitting import set_gaits
from oe.control.run.repertoire import chosen_gaits
from oe.control.run.tables import RUNNERS
from oe.control.skills import apply_skills
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.noise import fractal
from oe.habitat.conditions import EARTH_GRAVITY

NOISE_WAVES, NOISE_OCTAVES = 32, 3  # in one period of an actuator's noise
SAG = 0.12  # radians. A new spring gives this much under what its joint usually bears.


def add_movement(world: World, movement: Movement) -> None:
    """Add skills, actuators and wires to a World's one creature. Those on joints that it lacks are left out."""
    world[BUILDS]["planar"] = movement.planar
    hops_crouched = len(world[LEGS]) == 4 and chosen_gaits(world, movement).fast == "hop"  # with its knees by its ears
    if hops_crouched or movement.actuators or not all(skill.solid for skill in movement.skills):
        let_limbs_pass(world)
    widen_walk(world)
    set_gaits(world, movement)
    apply_skills(world, movement.skills)
    taken: dict[int, Actuator] = {}
    for actuator in movement.actuators:
        taken.setdefault(axis_row(world, actuator.joint), actuator)
    taken.pop(NO_ROW, None)
    if (world[AXES]["leg"][list(taken)] != NO_ROW).any():  # A run cannot plan round a leg that follows keys.
        world[RUNNERS]["runs"], world[RUNNERS]["fastest_walk"] = False, np.inf
    if not taken and not len(world[SENSORS]):
        return
    names = {name: row for row, name in enumerate(node_names(world, movement))}
    wires = [wire for wire in movement.wires if wire.source in names and wire.target in names]
    slot = max((wire.delay for wire in wires), default=0) / (NODE_MEMORY - 2)
    nodes = world.add(NODES, 0, len(names), summed=[not name.startswith(("sensor", BIAS)) for name in names], slot=slot)
    nodes["value"][0] = nodes["memory"][0] = 1
    ends = {end: [names[getattr(wire, end)] for wire in wires] for end in ("source", "target")}
    world.add(WIRES, 0, len(wires), **ends, weight=[w.weight for w in wires], delay=[w.delay for w in wires])
    for node, sensor in enumerate(world[SENSORS], 1):
        sensor["link"], sensor["node"] = world[BONES]["link"][sensor["bone"]], node
        own = np.flatnonzero(world[AXES]["link"] == sensor["link"])
        if len(own):
            sensor["axis"] = own[(world[AXES]["high"] - world[AXES]["low"])[own].argmax()]
    for axis, actuator in taken.items():
        _add_actuator(world, actuator, axis, names)


def node_names(world: World, movement: Movement) -> list[str]:
    """The name of each row of the nodes table."""
    sensors = [sensor_node(part, copy) for part, copy in world[SENSORS][["part", "copy"]].tolist()]
    hidden = [hidden_node(k + 1) for k in range(movement.hidden)]
    return [BIAS, *sensors, *hidden, *(actuator.node for actuator in movement.actuators)]


def joint_axes(world: World) -> list[JointAxis]:
    """The blueprint's name for each row of the axes table."""
    bones, found = world[BONES], []
    for link, about in world[AXES][["link", "about"]].tolist():
        row = int(world[LINKS]["bone"][link])
        part, copy = int(bones["part"][row]), int(bones["copy"][row])
        first = int(((bones["part"] == part) & (bones["copy"] == copy)).argmax())
        found.append(JointAxis(part=part, copy=copy, bone=row - first, axis=LETTERS[about]))  # type: ignore[arg-type]
    return found


def axis_row(world: World, joint: JointAxis) -> int:
    """A joint's row of the axes table. Along a chain the rig has fewer joints, so the nearest stands in."""
    bones, axes = world[BONES], world[AXES]
    own, owners = (bones["part"] == joint.part) & (bones["copy"] == joint.copy), world[LINKS]["bone"][axes["link"]]
    rows = np.flatnonzero(own[owners] & (axes["about"] == LETTERS.index(joint.axis)))
    return int(rows[np.abs(owners[rows] - own.argmax() - joint.bone).argmin()]) if len(rows) else NO_ROW


def stops(world: World, row: int) -> tuple[float, float]:
    """The lowest and highest angles of an axis, with the sign that keys use."""
    axis = world[AXES][row]
    low, high = sorted((float(axis["sense"] * axis["low"]), float(axis["sense"] * axis["high"])))
    return low, high


def usual_spring(world: World, row: int) -> float:
    """A stiffness that holds up what the joint carries, or its share of the body if that is more."""
    links, axis = world[LINKS], world[AXES][row]
    carried = carried_links(world)[axis["link"]]
    arms = np.linalg.norm(links["centre"] - links["pivot"][axis["link"]], axis=1)[carried]
    borne = links["mass"][carried] @ arms + links["mass"].sum() * arms.max() / 4
    return float(f"{min(EARTH_GRAVITY * borne, axis['strength']) / SAG:.2g}")


def _add_actuator(world: World, actuator: Actuator, axis: int, names: dict[str, int]) -> None:
    world[AXES]["gentle"][axis] = 1
    row = world.add(
        ACTUATORS,
        0,
        1,
        **{key: getattr(actuator, key) for key in ("cycle", "smooth", "driven", "steer")},
        number=actuator.id,
        axis=axis,
        stiffness=actuator.spring,
        damping=actuator.damper,
        noise=actuator.noise and actuator.noise * _noise(actuator.id),
        noise_rate=actuator.noise_rate * NOISE_SAMPLES / NOISE_WAVES,
        sensor=names.get(actuator.sensor, NO_ROW),
        shift=0 if actuator.switches else actuator.shift,
        threshold=actuator.threshold if actuator.switches else np.inf,
        node=names[actuator.node],
    )[0]
    for lane, keys in enumerate((actuator.keys, actuator.switched)):
        row["keys"][lane, : len(keys)], row["counts"][lane] = np.reshape(keys, (-1, 2)), len(keys)


@lru_cache(maxsize=64)
def _noise(seed: int) -> Array:
    along = np.arange(NOISE_SAMPLES) * NOISE_WAVES / NOISE_SAMPLES
    values = fractal(along + 7.3 * seed, np.array(0.37 + 1.618 * seed), NOISE_OCTAVES, NOISE_WAVES)
    scaled: Array = values / np.abs(values).max()
    return scaled
