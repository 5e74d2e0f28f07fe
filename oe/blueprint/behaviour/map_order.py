"""Which nodes of a behaviour map can run, in what order, and what is wrong with the others."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from oe.blueprint.behaviour import MOST_NODES, MOST_TIMERS, BehaviourMap, Node, kinds
from oe.blueprint.behaviour.map_edits import gives_output
from oe.core import strict


class Flaw(NamedTuple):
    node: int
    sentence: str


class Order(NamedTuple):
    nodes: tuple[Node, ...]  # Each comes after those that feed it. An input that is not among them is always off.
    flaws: tuple[Flaw, ...]


def put_in_order(plan: BehaviourMap, room: int = MOST_NODES, lacks: Mapping[str, str] | None = None) -> Order:
    """`room` is how many nodes the brain holds, and `lacks` names what the body is missing for each kind of node.

    Actions are kept in the order that they were made, each with all that feeds it, while there is room.
    """
    nodes, lacks = {node.id: node for node in plan.nodes}, lacks or {}
    upstream = {number: _upstream(nodes, number) for number in nodes}
    flaws = [Flaw(node.id, sentence) for node in plan.nodes for sentence in _faults(node, nodes, upstream, lacks)]
    sound = {k for k, node in nodes.items() if node.kind in kinds() and node.kind not in lacks and k not in upstream[k]}
    kept: set[int] = set()
    for action in (node for node in plan.nodes if node.id in sound and not gives_output(node)):
        wanted = kept | {action.id} | (upstream[action.id] & sound)
        if len(wanted) > room:
            flaws.append(Flaw(action.id, f"Its brain holds {room} nodes, which leaves no room to {action.kind}."))
        elif sum(kinds()[nodes[k].kind].family == "timer" for k in wanted) > MOST_TIMERS:
            flaws.append(Flaw(action.id, f"A map runs {MOST_TIMERS} timers, which leaves none to {action.kind}."))
        else:
            kept = wanted
    running = sorted((node for node in plan.nodes if node.id in kept), key=lambda node: len(upstream[node.id]))
    return Order(tuple(running), tuple(flaws))


def _upstream(nodes: dict[int, Node], number: int) -> set[int]:
    found, waiting = set(), list(nodes[number].inputs)
    while waiting:
        if (source := waiting.pop()) in nodes and source not in found:
            found.add(source)
            waiting += nodes[source].inputs
    return found


def _faults(
    node: Node, nodes: dict[int, Node], upstream: dict[int, set[int]], lacks: Mapping[str, str]
) -> Iterator[str]:
    if node.kind not in kinds():
        yield f"{strict.unknown('node', node.kind, list(kinds()))}."
        return
    kind, name = kinds()[node.kind], f"The '{node.title}' node"
    if node.id in upstream[node.id]:
        yield f"{name} is in a loop, so it stays off."
    if node.kind in lacks:
        yield f"{name} needs {lacks[node.kind]}."
    for source in node.inputs:
        if source not in nodes or not gives_output(nodes[source]) or kind.family == "sense":
            yield f"{name} has a loose end: its wire from node {source} can bring it nothing."
    if kind.family != "sense" and not (kind.optional or node.inputs):
        yield f"{name} has a loose end: nothing feeds it."
    elif kind.family == "action" and kind.points:
        sources = (kinds().get(nodes[k].kind) for k in upstream[node.id])
        if not any(source and source.family == "sense" and source.points for source in sources):
            yield f"{name} has nothing to aim at. Feed it from a sense that finds something."
    if kind.family != "action" and not any(node.id in other.inputs for other in nodes.values()):
        yield f"{name} has a loose end: it feeds nothing."
