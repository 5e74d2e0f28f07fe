"""From a blueprint to the rows that the kernels read, and from an animal's genes back to a blueprint."""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import FORMS, METHODS, NODE_KINDS, SORTS
from oe.blueprint import edits
from oe.blueprint.behaviour import QUARRIES, Node
from oe.blueprint.behaviour import kinds as node_kinds
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.plant_edits import flowers
from oe.blueprint.parts import Ground
from oe.blueprint.parts import organs as kinds
from oe.body.components import BODIES, ORGANS, PLANTS
from oe.body.grow import grow
from oe.control.mover import mover_of
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.physiology import mating, plant_budget
from oe.physiology.components import VITALS
from oe.physiology.faculties import faculties, mind_of
from oe.physiology.organs import USUAL_MASS
from oe.physiology.species import map_of
from oe.physiology.systems import BASAL_SCALING, Systems
from oe.physiology.weapons import arms_of
from oe.tasks.locomotion import Reel

GENE_ORGANS = (kinds.Lung, kinds.Gill, kinds.Pump, kinds.Stomach | kinds.Intestine, kinds.Filter)  # as GENES
BROODS = {
    "": (1, 0.55),
    "young": (2, 0.55),
    "eggs": (4, 0.4),
}  # For a sac of the usual size: how many, and their stature.
MOST_YOUNG, LEAST_ROOM, CROWNS_APART = 24, 0.5, 4.0  # and between two plants, in metres and in their radius


def form_of(body: Blueprint, systems: Systems, reel: Reel) -> tuple[Table, tuple[Node, ...]]:
    """One row of FORMS, and the nodes of its map in the order that they run. `systems` is of its rigged body."""
    world, rows, can = systems.world, np.zeros(1, FORMS.dtype), faculties(systems)
    life, mover, box, row = world[VITALS][0], mover_of(world), world[BODIES][0], rows[0]
    for name in {*FORMS.columns} & {*VITALS.columns} - {"muscle"}:
        row[name] = life[name]
    for name in ("size", "length", "mass", "planar"):
        row[name] = mover.build[name]
    row["stand"], row["height"], row["leans"] = (
        mover.build["stand_height"],
        box["high"][2] - box["low"][2],
        mover.build["leg_count"] != 2,
    )
    row["day"] = rates.DAY_SECONDS * (mover.build["mass"] / rates.DAY_MASS) ** rates.TEMPO
    row["muscle"], row["filtering"] = (
        (life["muscle"], life["muscle"], life["flight_muscle"]),
        life["filtering"] * life["voids"],
    )
    for intake in systems.intakes:
        row["gills" if intake.in_water else "lungs"] += intake.to_blood
        row["tracheae"] += intake.to_flesh
    upkeeps = (
        world[ORGANS]["mass"]
        * [organ.tier.upkeep for organ in systems.parts]
        * (systems.mass / USUAL_MASS) ** BASAL_SCALING
    )
    row["upkeeps"] = [upkeeps[[isinstance(organ, kind) for organ in systems.parts]].sum() for kind in GENE_ORGANS]
    row["eats"], row["jawed"], row["bite"] = (can.eats_plants, can.eats_meat), can.jawed, arms_of(systems).bite
    row["ranges"] = rates.SIGHT * can.sees, rates.TOUCH * can.feels, rates.SMELL * can.smells
    for sex in ("female", "male"):
        row[sex] = sum(1 << METHODS.index(method) for method in mating.methods(systems, sex))
    sacs = [sac for sac, _ in systems.working(kinds.BroodSac)]
    count, row["newborn"] = BROODS[sacs[0].bears if sacs else ""]
    row["brood"] = min(max(round(count * sum(sac.size for sac in sacs)), 1), MOST_YOUNG)
    for way in (LAND, WATER, AIR):
        row["speeds"][way], row["powers"][way], row["cycles"][way] = zip(
            *(gait[:3] for gait in reel.gaits[way][1:]), strict=True
        )
    row["turning"] = reel.turning
    airy, swims = bool(row["lungs"] + row["tracheae"]) or not life["mortal"], row["speeds"][WATER, 0] > 0
    row["afloat"] = bool(row["gills"]) or (can.aquatic and swims and life["mortal"])
    row["ashore"] = not row["afloat"] or (airy and bool(row["gills"]))
    nodes = mind_of(systems, map_of(body)).nodes
    _program(row, nodes)
    return rows, nodes


def _program(row: Table, nodes: tuple[Node, ...]) -> None:
    places = {node.id: k for k, node in enumerate(nodes)}
    row["node_count"], row["inputs"] = len(nodes), -1
    for k, node in enumerate(nodes):
        setting, number = node_kinds()[node.kind].setting, list(node_kinds()).index(node.kind)
        row["settings"][k] = QUARRIES.index(node.of) if setting == "of" else getattr(node, setting) if setting else 0
        row["kinds"][k] = number
        if number >= len(NODE_KINDS):
            row["kinds"][k], row["settings"][k] = c.PLUGGED, number - len(NODE_KINDS)
        for slot, source in enumerate(node.inputs):
            row["inputs"][k, slot] = (
                places[source] if source in places and row["kinds"][places[source]] < c.WANDER else -2
            )
    row["hunts"] = any(node.kind == "bite" for node in nodes) and any(
        node.title.endswith(("prey", "stranger")) for node in nodes
    )


def sort_of(plant: Blueprint, aquatic: bool) -> Table:
    world, root, rows = grow(plant), plant.root, np.zeros(1, SORTS.dtype)
    assert isinstance(root, Ground)
    parts, box, row = world[PLANTS], world[BODIES][0], rows[0]
    row["height"], row["radius"] = box["high"][2], (box["high"] - box["low"])[:2].mean() / 2
    row["room"], row["upkeep"] = (
        max(CROWNS_APART * row["radius"], root.spread, LEAST_ROOM),
        plant_budget.upkeep(world) + 1e-9,
    )
    row["lit_area"], row["feeding_area"] = parts["lit_area"].sum(), parts["feeding_area"].sum()
    row["food"] = rates.LEAF_FOOD * (parts["leaf_area"].sum() + parts["feeding_area"].sum()) + 1e-9
    row["fruits"] = flowers(plant)
    row["suckers"], row["spores"], row["aquatic"] = root.suckers, root.threads == "mycelium", aquatic
    return rows


def expressed(body: Blueprint, genes: Array) -> Blueprint:
    """With its organs at the sizes that these genes give them."""
    factors = zip(GENE_ORGANS, genes.tolist(), strict=True)
    organs = [(part, factor) for kind, factor in factors for part in body.parts if isinstance(part, kind)]
    return edits.replace(body, *(part.bulked(math.sqrt(factor), 0.5) for part, factor in organs if factor != 1))
