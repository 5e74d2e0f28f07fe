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
from oe.physiology.systems import OrganSystems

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


def faculties(systems: OrganSystems) -> Faculties:
    parts, world, (plants, meat) = systems.blueprint.parts, systems.world, systems.yields
    senses = {sense for part in parts for sense in part.senses}
    organs = zip(systems.parts, world[ORGANS]["bone"].tolist(), strict=True)
    snouts = {int(world[BONES]["part"][bone]) for organ, bone in organs if isinstance(organ, kinds.Mouth)}
    beaked = any(isinstance(part, Horn) and part.parent in snouts for part in parts)
    jawed = beaked or any(part.can_bite for part in parts)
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
        aquatic=not (winged or len(world[LEGS])) and (len(world[SURFACES]) > 0 or gilled or systems.is_diver),
    )


def lacks(systems: OrganSystems) -> dict[str, str]:
    """For each kind of behaviour node that a body cannot run, the parts that it would need."""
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


def is_hunter(can: Faculties) -> bool:
    return can.eats_meat and can.jawed and not can.eats_plants


def instinct(systems: OrganSystems) -> BehaviourMap:
    """The stock behaviour map that suits a body and its diet."""
    can = faculties(systems)
    hunter = is_hunter(can)
    if can.winged:
        name = "hawk" if hunter else "flock"
    else:
        name = "shoal" if can.aquatic else "predator" if hunter else "grazer"
    return adapted_to_senses(load_catalogue().behaviours[name], can)


def adapted_to_senses(plan: BehaviourMap, can: Faculties) -> BehaviourMap:
    """The map with sight in place of smell, or smell in place of sight, for a body that has only one of them."""
    swaps = {} if can.sees == can.smells else {"smell": "sight"} if can.sees else {"sight": "smell"}
    return plan.changed(nodes=tuple(node.changed(kind=swaps.get(node.kind, node.kind)) for node in plan.nodes))


def runnable_map(systems: OrganSystems, plan: BehaviourMap) -> Order:
    """The nodes of a map that a body's brain and senses can run, in order, and the flaws of the rest."""
    return put_in_order(plan, systems.map_nodes, lacks(systems))
