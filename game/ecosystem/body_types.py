"""From a blueprint to the rows that the kernels read."""

from typing import NamedTuple

import numpy as np

from game.crater.models import stem_hulls, stem_radius
from game.ecosystem import climate, rates
from game.ecosystem import components as c
from game.ecosystem.components import BODY_TYPES, NODE_KINDS, PLANT_TYPES, TRANSFER_METHODS
from game.ecosystem.genes.expression import GENE_ORGANS
from game.ecosystem.gesture_orders import fill_reach
from game.ecosystem.wounds import fighting_figures
from oe.blueprint.behaviour import QUARRIES, Node
from oe.blueprint.behaviour import kinds as node_kinds
from oe.blueprint.blueprint import Blueprint, without_identity
from oe.blueprint.edits.plant_edits import flowers
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Ground
from oe.blueprint.parts import organs as kinds
from oe.blueprint.parts.foliage import Leaf
from oe.body.components import BODIES, BULK, ORGANS, PLANTS
from oe.body.grow import grow
from oe.body.room import room_of
from oe.control.mover import mover_of
from oe.core.arrays import Table
from oe.core.elements import WATER
from oe.physiology import mating, plant_budget
from oe.physiology.bearing import lays_eggs
from oe.physiology.components import CAPACITIES, VITALS
from oe.physiology.faculties import faculties, runnable_map
from oe.physiology.organs import USUAL_MASS
from oe.physiology.species import map_of, other_sex, systems_of
from oe.physiology.systems import BASAL_SCALING, OrganSystems
from oe.physiology.vitals import living_body
from oe.physiology.weapons import weaponry_of
from oe.tasks.locomotion import LocomotionProfile

# By what a brood sac of the usual size bears, if there is one: the number of young, and their stature.
BROODS = {"": (1, 0.55), "young": (2, 0.55), "eggs": (4, 0.4)}
MOST_YOUNG = 24
LEAST_SPACING, CROWNS_APART = 0.5, 4.0  # between two plants: in metres, and in the radius of a crown


class BodyType(NamedTuple):
    """One caste of one strain, with the genes at which the strain was last measured."""

    blueprint: Blueprint
    profile: LocomotionProfile
    row: Table  # of BODY_TYPES
    nodes: tuple[Node, ...]
    look: Blueprint  # What is drawn. Two castes that differ only in their sex share it.
    lays_eggs: bool


def make_body_type(body: Blueprint, profile: LocomotionProfile) -> BodyType:
    row, nodes = _body_type_row(body, living_body(body), profile)
    return BodyType(body, profile, row, nodes, without_identity(as_female(body)), lays_eggs(body))


def as_female(body: Blueprint) -> Blueprint:
    return other_sex(body) if mating.sexes(systems_of(body)) == ["male"] else body


def anatomy_row(systems: OrganSystems) -> Table:
    """One row of BODY_TYPES, with the columns that need no trials. `systems` is of a rigged body."""
    world, rows, can = systems.world, np.zeros(1, BODY_TYPES.dtype), faculties(systems)
    life, build, box, row = world[VITALS][0], mover_of(world).build, world[BODIES][0], rows[0]
    for name in (*CAPACITIES, "mortal"):
        row[name] = life[name]
    for name in ("size", "length", "mass", "planar"):
        row[name] = build[name]
    row["stand_height"], row["leans"] = build["stand_height"], build["leg_count"] != 2
    row["height"], row["legged"] = box["high"][2] - box["low"][2], build["leg_count"] > 0
    row["room"] = room_of(world)
    row["day_length"] = rates.DAY_SECONDS * (build["mass"] / rates.DAY_MASS) ** rates.DAY_SCALING
    row["muscle"] = life["muscle"], life["muscle"], life["flight_muscle"]
    for intake in systems.intakes:
        row["gills" if intake.in_water else "lungs"] += intake.to_blood
        row["tracheae"] += intake.to_flesh
    upkeeps = world[ORGANS]["mass"] * [organ.tier.upkeep for organ in systems.parts]
    upkeeps *= (systems.mass / USUAL_MASS) ** BASAL_SCALING
    row["upkeeps"] = [upkeeps[[isinstance(organ, kind) for organ in systems.parts]].sum() for kind in GENE_ORGANS]
    row["eats"], row["jawed"], row["bite"] = (can.eats_plants, can.eats_meat), can.jawed, weaponry_of(systems).bite
    row["grip"], row["blows"], row["mark_sites"] = fighting_figures(world)
    row["ranges"] = rates.SIGHT * can.sees, rates.TOUCH * can.feels, rates.SMELL * can.smells
    for sex in ("female", "male"):
        row[sex] = sum(1 << TRANSFER_METHODS.index(method) for method in mating.methods(systems, sex))
    sacs = [sac for sac, _ in systems.working(kinds.BroodSac)]
    count, row["newborn"] = BROODS[sacs[0].bears if sacs else ""]
    row["brood"] = min(max(round(count * sum(sac.size for sac in sacs)), 1), MOST_YOUNG)
    row["surface"] = world[BULK]["areas"][:, 1].sum()
    row["warm_blooded"] = climate.is_warm_blooded(
        row["lungs"] > 0 and not row["tracheae"] + row["gills"], row["surface"], row["basal"]
    )
    return rows


def _body_type_row(
    body: Blueprint, systems: OrganSystems, profile: LocomotionProfile
) -> tuple[Table, tuple[Node, ...]]:
    """One row of BODY_TYPES, and the nodes of its map in the order that they run."""
    rows, can = anatomy_row(systems), faculties(systems)
    row = rows[0]
    for element, (_, *paces) in enumerate(profile.gaits):
        for pace, gait in enumerate(paces):
            row["speeds"][element, pace], row["powers"][element, pace], row["cycles"][element, pace] = gait[:3]
    row["turning"] = profile.turning
    fill_reach(row, profile)
    breathes_air = bool(row["lungs"] + row["tracheae"]) or not row["mortal"]
    swims = row["speeds"][WATER, c.CRUISING] > 0
    row["afloat"] = bool(row["gills"]) or ((can.aquatic or systems.is_diver) and swims and row["mortal"])
    row["ashore"] = not row["afloat"] or (breathes_air and bool(row["gills"] or not can.aquatic))
    nodes = runnable_map(systems, map_of(body)).nodes
    _compile_map(row, nodes)
    return rows, nodes


def _compile_map(row: Table, nodes: tuple[Node, ...]) -> None:
    indices = {node.id: k for k, node in enumerate(nodes)}
    row["node_count"], row["inputs"] = len(nodes), c.NO_WIRE
    for k, node in enumerate(nodes):
        setting, number = node_kinds()[node.kind].setting, list(node_kinds()).index(node.kind)
        row["settings"][k] = QUARRIES.index(node.of) if setting == "of" else getattr(node, setting) if setting else 0
        row["kinds"][k] = number
        if number >= len(NODE_KINDS):
            row["kinds"][k], row["settings"][k] = c.PLUGIN_SENSE, number - len(NODE_KINDS)
        for slot, source in enumerate(node.inputs):
            live = source in indices and row["kinds"][indices[source]] < c.WANDER  # An action gives no signal.
            row["inputs"][k, slot] = indices[source] if live else c.ALWAYS_OFF
    seeks_prey = any(node.title.endswith(("prey", "stranger")) for node in nodes)
    row["hunts"] = seeks_prey and any(node.kind == "bite" for node in nodes)


def plant_type_row(plant: Blueprint, aquatic: bool) -> Table:
    world, root, rows = grow(plant), plant.root, np.zeros(1, PLANT_TYPES.dtype)
    assert isinstance(root, Ground)
    parts, box, row = world[PLANTS], world[BODIES][0], rows[0]
    row["height"], row["radius"] = box["high"][2], (box["high"] - box["low"])[:2].mean() / 2
    row["stem"] = row["height"] * max((stem_radius(hull) for hull in stem_hulls(plant)), default=0)
    row["spacing"] = max(CROWNS_APART * row["radius"], root.spread, LEAST_SPACING)
    row["upkeep"] = plant_budget.upkeep(world) + 1e-9
    row["wood_upkeep"] = plant_budget.WOOD_UPKEEP * parts["mass"].sum()
    leaves = [rgb(leaf.tint) for part in plant.parts if (leaf := getattr(part, "leaf", None))]
    row["colour"] = np.mean(leaves or [rgb(Leaf().tint)], axis=0)
    row["lit_area"], row["feeding_area"] = parts["lit_area"].sum(), parts["feeding_area"].sum()
    row["food"] = rates.LEAF_ENERGY * (parts["leaf_area"].sum() + parts["feeding_area"].sum()) + 1e-9
    row["fruits"] = flowers(plant)
    row["suckers"], row["spores"], row["aquatic"] = root.suckers, root.threads == "mycelium", aquatic
    return rows
