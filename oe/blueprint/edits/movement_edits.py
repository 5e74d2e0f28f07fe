"""Edits to actuators, their keys, the network's wires and the lab's furniture."""

from collections.abc import Callable, Iterable
from typing import Any

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.movement import (
    DAMPER_SHARE,
    MOST_ACTUATORS,
    MOST_KEYS,
    MOST_PROPS,
    MOST_WIRES,
    Actuator,
    JointAxis,
    Key,
    Lane,
    Load,
    Prop,
    Skill,
    Wire,
    hidden_node,
    ordered,
)
from oe.core.errors import InputError

SAME_TIME = 0.012  # of a cycle. A key that is set this near another takes its place.


def set_movement(blueprint: Blueprint, **values: Any) -> Blueprint:
    movement = blueprint.movement.changed(**values)
    gone = {hidden_node(k + 1) for k in range(movement.hidden, blueprint.movement.hidden)}
    wires = tuple(wire for wire in movement.wires if not {wire.source, wire.target} & gone)
    return blueprint.changed(movement=movement.changed(wires=wires))


def set_gait(blueprint: Blueprint, name: str, footfalls: Iterable[float] = ()) -> Blueprint:
    """Choose a gait. With no `footfalls`, the feet land at the gait's own times."""
    return set_movement(blueprint, gait=name, footfalls=tuple(round(time % 1, 3) % 1 for time in footfalls))


def add_actuator(blueprint: Blueprint, joint: JointAxis, spring: float, **values: Any) -> tuple[Blueprint, int]:
    """Put an actuator on a joint that has none. Also returns the id of the joint's actuator."""
    actuators = blueprint.movement.actuators
    for actuator in actuators:
        if actuator.joint == joint:
            return blueprint, actuator.id
    if len(actuators) >= MOST_ACTUATORS:
        raise InputError(f"A creature can have at most {MOST_ACTUATORS} actuators.")
    new = Actuator(id=max((a.id for a in actuators), default=0) + 1, joint=joint)
    usual = {"damper": DAMPER_SHARE * spring, "cycle": actuators[-1].cycle if actuators else new.cycle}
    return set_movement(blueprint, actuators=(*actuators, new.changed(spring=spring, **usual | values))), new.id


def remove_actuators(blueprint: Blueprint, ids: Iterable[int]) -> Blueprint:
    return blueprint.changed(movement=blueprint.movement.without(set(), frozenset(ids)))


def change_actuator(blueprint: Blueprint, actuator_id: int, change: Callable[[Actuator], Actuator]) -> Blueprint:
    actuators = tuple(change(a) if a.id == actuator_id else a for a in blueprint.movement.actuators)
    return set_movement(blueprint, actuators=actuators)


def set_actuator(blueprint: Blueprint, actuator_id: int, **values: Any) -> Blueprint:
    """Change an actuator. A new spring scales the damper in proportion, and a new cycle stretches the keys."""

    def change(actuator: Actuator) -> Actuator:
        new = actuator.stretched(values.get("cycle", actuator.cycle)).changed(**values)
        return new if "damper" in values else new.changed(damper=actuator.damper * new.spring / actuator.spring)

    return change_actuator(blueprint, actuator_id, change)


def stretch_cycles(blueprint: Blueprint, longest: float) -> Blueprint:
    actuators = blueprint.movement.actuators
    factor = longest / max((a.cycle for a in actuators), default=1)
    return set_movement(blueprint, actuators=tuple(a.stretched(a.cycle * factor) for a in actuators))


def set_keys(blueprint: Blueprint, actuator_id: int, lane: Lane, keys: Iterable[Key]) -> Blueprint:
    def change(actuator: Actuator) -> Actuator:
        if len(new := ordered(list(keys), actuator.cycle)) > MOST_KEYS:
            raise InputError(f"A cycle can have at most {MOST_KEYS} keys.")
        return actuator.changed(**{lane: new})

    return change_actuator(blueprint, actuator_id, change)


def keys_of(blueprint: Blueprint, actuator_id: int, lane: Lane) -> list[Key]:
    return list(getattr(blueprint.movement.actuator(actuator_id), lane, ()))


def set_key(blueprint: Blueprint, actuator_id: int, lane: Lane, time: float, angle: float) -> Blueprint:
    actuator = blueprint.movement.actuator(actuator_id)
    cycle, keys = actuator.cycle if actuator else 1, keys_of(blueprint, actuator_id, lane)
    near = [at for at, _ in keys if abs((at - time + cycle / 2) % cycle - cycle / 2) < SAME_TIME * cycle]
    return set_keys(blueprint, actuator_id, lane, [*keys, (near[0] if near else time, angle)])


def shift_phase(blueprint: Blueprint, actuator_id: int, lane: Lane, seconds: float) -> Blueprint:
    keys = [(time + seconds, angle) for time, angle in keys_of(blueprint, actuator_id, lane)]
    return set_keys(blueprint, actuator_id, lane, keys)


def flip_keys(blueprint: Blueprint, actuator_id: int, lane: Lane) -> Blueprint:
    keys = [(time, -angle) for time, angle in keys_of(blueprint, actuator_id, lane)]
    return set_keys(blueprint, actuator_id, lane, keys)


def paste_keys(blueprint: Blueprint, actuator_id: int, lane: Lane, copied: Actuator, from_lane: Lane) -> Blueprint:
    """Give an actuator the keys of `copied`, stretched to fit its own cycle."""
    actuator = blueprint.movement.actuator(actuator_id) or copied
    edited = set_keys(blueprint, actuator_id, lane, getattr(copied.stretched(actuator.cycle), from_lane))
    return set_actuator(edited, actuator_id, smooth=copied.smooth)


def twin_joint(blueprint: Blueprint, joint: JointAxis) -> JointAxis | None:
    """The same joint on the other side."""
    layout = lay_out(blueprint)
    copies = layout.copies.get(joint.part, [])
    if joint.copy >= len(copies) or not copies[joint.copy].side:
        return None
    places = [copy.placed(layout.rails[joint.part].points.mean(0)) for copy in copies]
    others = [k for k, copy in enumerate(copies) if copy.side == -copies[joint.copy].side]
    nearest = min(others, key=lambda k: abs(places[k] * (-1, 1, 1) - places[joint.copy]).sum(), default=None)
    return None if nearest is None else joint.changed(copy=nearest)


def mirror_actuator(blueprint: Blueprint, actuator_id: int, lag: float) -> Blueprint:
    """Copy an actuator to the same joint on the other side, delayed by `lag` of a cycle."""
    actuator = blueprint.movement.actuator(actuator_id)
    if actuator is None or (twin := twin_joint(blueprint, actuator.joint)) is None:
        raise InputError("This joint has no twin on the other side.")
    edited, twin_id = add_actuator(blueprint, twin, actuator.spring)
    edited = change_actuator(edited, twin_id, lambda _: actuator.changed(id=twin_id, joint=twin, steer=-actuator.steer))
    for lane in ("keys", "switched"):
        edited = shift_phase(edited, twin_id, lane, lag * actuator.cycle)
    return edited


def set_wire(blueprint: Blueprint, source: str, target: str, **values: Any) -> Blueprint:
    """Change the wire between two nodes, adding it if there is none."""
    wires = {(wire.source, wire.target): wire for wire in blueprint.movement.wires}
    wires[source, target] = (wires.get((source, target)) or Wire(source=source, target=target)).changed(**values)
    if len(wires) > MOST_WIRES:
        raise InputError(f"A network can have at most {MOST_WIRES} wires.")
    return set_movement(blueprint, wires=tuple(wires.values()))


def cut_wire(blueprint: Blueprint, source: str, target: str) -> Blueprint:
    wires = blueprint.movement.wires
    return set_movement(blueprint, wires=tuple(w for w in wires if (w.source, w.target) != (source, target)))


def set_skill(blueprint: Blueprint, skill: Skill) -> Blueprint:
    return set_movement(blueprint, skills=(*(s for s in blueprint.movement.skills if s.way != skill.way), skill))


def set_lab(blueprint: Blueprint, **values: Any) -> Blueprint:
    return set_movement(blueprint, lab=blueprint.movement.lab.changed(**values))


def add_prop(blueprint: Blueprint, prop: Prop) -> Blueprint:
    if len(props := blueprint.movement.lab.props) >= MOST_PROPS:
        raise InputError(f"The lab has room for {MOST_PROPS} things.")
    return set_lab(blueprint, props=(*props, prop))


def set_prop(blueprint: Blueprint, index: int, **values: Any) -> Blueprint:
    props = blueprint.movement.lab.props
    return set_lab(blueprint, props=tuple(p.changed(**values) if k == index else p for k, p in enumerate(props)))


def remove_prop(blueprint: Blueprint, index: int) -> Blueprint:
    return set_lab(blueprint, props=tuple(p for k, p in enumerate(blueprint.movement.lab.props) if k != index))


def set_load(blueprint: Blueprint, part: int, copy: int, mass: float) -> Blueprint:
    loads = [load for load in blueprint.movement.lab.loads if (load.part, load.copy) != (part, copy)]
    added = [Load(part=part, copy=copy).changed(mass=mass)] if mass > 0 else []
    return set_lab(blueprint, loads=(*loads, *added)[-MOST_ACTUATORS:])
