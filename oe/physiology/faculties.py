"""What a body can sense, eat and do, and so which nodes of a behaviour map it can run."""

from typing import NamedTuple

from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.behaviour.map_order import Order, put_in_order
from oe.blueprint.parts import Horn
from oe.blueprint.parts import organs as kinds
from oe.blueprint.sketch import Role
from oe.body import flight
from oe.body.components import BONES, LEGS, ORGANS, SURFACES
from oe.mods.catalogue import load_catalogue
from oe.physiology.systems import Systems

LEAST_YIELD = 0.3  # It does not trouble with plants if it absorbs less of them,
LEAST_AGAINST_MEAT = 0.35  # or less than this share of what it absorbs of meat.


class Faculties(NamedTuple):
    sees: bool
    smells: bool
    feels: bool
    jawed: bool  # Whether it can tear a piece from something too large to swallow.
    grasps: bool
    eats_plants: bool
    eats_meat: bool
    winged: bool
    aquatic: bool  # Whether it has fins or gills, and neither legs nor wings.


def faculties(systems: Systems) -> Faculties:
    parts, world, (plants, meat) = systems.blueprint.parts, systems.world, systems.yields
    senses = {sense for part in parts for sense in part.senses}
    organs = zip(systems.parts, world[ORGANS]["bone"].tolist(), strict=True)
    snouts = {int(world[BONES]["part"][bone]) for organ, bone in organs if isinstance(organ, kinds.Mouth)}
    jawed = any(part.can_bite for part in parts) or any(
        isinstance(part, Horn) and part.parent in snouts for part in parts
    )
    winged, gilled = len(flight.flapping_shoulders(world)) > 1, bool(systems.working(kinds.Gill))
    return Faculties(
        sees="sight" in senses,
        smells=gilled or "smell" in senses,
        feels="touch" in senses,
        jawed=jawed,
        grasps=jawed or bool(world[BONES]["grasps"].any()) or Role.TENTACLE.value in world[BONES]["role"],
        eats_plants=plants >= max(LEAST_YIELD, LEAST_AGAINST_MEAT * meat) or plants > meat,
        eats_meat=meat > plants,
        winged=winged,
        aquatic=not (winged or len(world[LEGS])) and (len(world[SURFACES]) > 0 or gilled),
    )


def lacks(systems: Systems) -> dict[str, str]:
    """For each kind of node that it cannot run, what it would need."""
    can = faculties(systems)
    needs = {
        "sight": (can.sees, "an eye"),
        "smell": (can.smells, "an air hole, a nose, an antenna or a gill"),
        "touch": (can.feels, "whiskers, an antenna, a tentacle, a paw or a touch sensor"),
        "hunger": (systems.gut_capacity > 0, "a stomach or an intestine that works"),
        "breath": (bool(systems.intakes), "a lung or a gill that works"),
        "pain": (bool(systems.working(kinds.Brain)), "a brain"),
        "kin": (can.sees or can.smells, "sight or smell"),
        "threat": (can.sees or can.smells, "sight or smell"),
        "grab": (can.grasps, "jaws, hands or tentacles"),
        "take off": (can.winged, "wings that beat"),
    }
    return {kind: part for kind, (present, part) in needs.items() if not present}


def instinct(systems: Systems) -> BehaviourMap:
    """The stock map that suits its body. With no eyes it goes by smell."""
    can = faculties(systems)
    hunter = can.eats_meat and can.jawed and not can.eats_plants
    if can.winged:
        name = "hawk" if hunter else "flock"
    else:
        name = "shoal" if can.aquatic else "predator" if hunter else "grazer"
    return suited(load_catalogue().behaviours[name], can)


def suited(plan: BehaviourMap, can: Faculties) -> BehaviourMap:
    swaps = {} if can.sees == can.smells else {"smell": "sight"} if can.sees else {"sight": "smell"}
    return plan.changed(nodes=tuple(node.changed(kind=swaps.get(node.kind, node.kind)) for node in plan.nodes))


def mind_of(systems: Systems, plan: BehaviourMap) -> Order:
    return put_in_order(plan, systems.map_nodes, lacks(systems))
