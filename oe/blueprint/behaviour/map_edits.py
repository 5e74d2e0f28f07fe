"""Changes to a behaviour map. Each is a pure function."""

from typing import Any

from oe.blueprint.behaviour import MOST_INPUTS, MOST_NODES, BehaviourMap, Node, kinds
from oe.core.errors import InputError


def add_node(plan: BehaviourMap, kind: str, x: float, y: float) -> BehaviourMap:
    """Append a node. Its id is the lowest that no node has and no loose wire names."""
    if len(plan.nodes) >= MOST_NODES:
        raise InputError(f"A map holds at most {MOST_NODES} nodes.")
    taken = {number for node in plan.nodes for number in (node.id, *node.inputs)}
    node = Node(id=min(set(range(1, len(taken) + 2)) - taken), kind=kind, x=round(x), y=round(y))
    return plan.changed(nodes=(*plan.nodes, node))


def set_node(plan: BehaviourMap, node_id: int, **values: Any) -> BehaviourMap:
    return plan.changed(nodes=tuple(node.changed(**values) if node.id == node_id else node for node in plan.nodes))


def delete_node(plan: BehaviourMap, node_id: int) -> BehaviourMap:
    kept = (node for node in plan.nodes if node.id != node_id)
    return plan.changed(nodes=tuple(n.changed(inputs=tuple(k for k in n.inputs if k != node_id)) for n in kept))


def wire(plan: BehaviourMap, source: Node, target: Node) -> BehaviourMap:
    if not takes_input(target) or not gives_output(source):
        raise InputError("A wire runs from a node's right side to another's left.")
    if source.id in target.inputs:
        return plan
    if len(target.inputs) >= MOST_INPUTS:
        raise InputError(f"A node takes at most {MOST_INPUTS} wires.")
    return set_node(plan, target.id, inputs=(*target.inputs, source.id))


def cut(plan: BehaviourMap, source_id: int, target_id: int) -> BehaviourMap:
    target = plan.find(target_id)
    return set_node(plan, target_id, inputs=tuple(k for k in target.inputs if k != source_id)) if target else plan


def takes_input(node: Node) -> bool:
    return node.kind not in kinds() or kinds()[node.kind].family != "sense"


def gives_output(node: Node) -> bool:
    return node.kind not in kinds() or kinds()[node.kind].family != "action"
