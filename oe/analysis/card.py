"""The report card: where a creature can live, how strong and enduring it is, what it eats, and all that is wrong."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from oe.analysis.climbing import Climbing, estimate_climbing
from oe.analysis.diagnosis import organ_problems
from oe.analysis.sprint import Sprint, estimate_sprint
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import tissue_edits
from oe.blueprint.parts.organs import Gill, Lung, Organ
from oe.blueprint.sketch import MUSCLE
from oe.body import flight, problems
from oe.body.components import AXES, BODIES, BONES, LEGS, LINKS, ORGANS
from oe.body.components import PLANTS as PLANT_PARTS
from oe.body.grow import grow
from oe.body.jets import has_tail_fin
from oe.body.problems import Problem, link_problems
from oe.body.reduction import spine_count
from oe.body.report import Abilities, BodyReport, leg_parts, report, wing_parts
from oe.body.sizing import size_refusal
from oe.control.components import STEPS
from oe.core.quantities import rounded_text
from oe.habitat.conditions import EARTH, EARTH_GRAVITY, Conditions
from oe.mesh.models import missing_mods
from oe.physiology import mating, plant_budget, rates
from oe.physiology.components import MEAT, MUSCLES, VEGETATION, VITALS
from oe.physiology.diet import Diet, diet_of
from oe.physiology.fit import fit_organs
from oe.physiology.muscles import STRESS, muscle_masses
from oe.physiology.species import species_problems
from oe.physiology.systems import OrganSystems
from oe.physiology.vitals import living_body

FOOD_ENERGY = {"plants": (VEGETATION, 4e6), "meat": (MEAT, 7e6)}  # J/kg, fresh
ACTIVE_DAY = 1.5  # against one at rest
STANDING_SWAY = 0.15  # The least lever that its weight has on a joint, in leg lengths.
TOO_WEAK = 0.5  # Legs that hold less of its weight than this cannot walk. Between this and 1, about half do.
BREATHLESS = 2.0  # W/kg. Walking takes more than this.
SHALLOWS = 5.0  # metres. A plant that pays its way this deep can live in water.
CROWDED = 0.35  # of its mass, in organs
FLIGHT_AFFORDED = 0.8  # A flyer that can keep up less than this share of the work of flight is spent within a minute.


class Habitats(Struct, frozen=True):
    land: bool
    water: bool
    air: bool


class Physique(Struct, frozen=True):
    lives: Habitats
    muscle_kg: float
    fat_kg: float
    strength_for_weight: float
    bone_stress_pa: float
    basal_power_w: float
    sustained_power_w: float
    daily_food_j: float
    daily_food_kg: float | None  # None if it cannot digest.
    diet: str | None  # The food that it digests best, of which it needs `daily_food_kg`.
    reaction_s: float
    behaviour_nodes: int
    sexes: list[str]
    plants_kg: float = 0.0
    leaves: int = 0
    leaf_area_m2: float = 0.0
    lit_area_m2: float = 0.0
    plant_income_w: float = 0.0
    plant_upkeep_w: float = 0.0
    eats: Diet | None = None
    tendon_j: float = 0.0  # The most energy that the tendons of all its legs hold.
    sprint: Sprint | None = None  # None if it cannot walk, or falls when it sprints.
    climbing: Climbing | None = None  # None if it has too few limbs to climb with.


class Measured(Struct, frozen=True):
    """What trials in Bullet have shown. A speed is None where the creature failed, or is not built to go that way."""

    walk_m_s: float | None
    sprint_m_s: float | None
    crawl_m_s: float | None
    swim_m_s: float | None
    fly_m_s: float | None
    stands_still: bool | None  # This and the next are None unless it walks.
    gets_up: bool | None
    takes_off: bool | None = None  # From level ground. This and the next are None without wings that beat.
    stays_up: bool | None = None
    would_fly_with: tuple[str, ...] = ()  # If it fails either: each change that lets it do both, in words.


class Card(NamedTuple):
    body: BodyReport
    physique: Physique
    problems: tuple[Problem, ...]
    systems: OrganSystems
    measured: Measured | None = None  # Without trials, its abilities are by rules of thumb.


def report_card(blueprint: Blueprint, conditions: Conditions = EARTH) -> Card:
    card = _plant_card(blueprint, conditions) if blueprint.is_rooted else _animal_card(blueprint, conditions)
    world = card.systems.world
    plants = world[PLANT_PARTS]
    physique = replace(
        card.physique,
        plants_kg=float(plants["mass"].sum()),
        leaves=int(plants["leaves"].sum()),
        leaf_area_m2=float(plants["leaf_area"].sum()),
        lit_area_m2=float(plants["lit_area"].sum()),
        plant_income_w=plant_budget.income(world, conditions, litter=blueprint.is_rooted),
        plant_upkeep_w=plant_budget.upkeep(world),
    )
    found = (*card.problems, *plant_budget.plant_problems(blueprint, world, conditions), *species_problems(blueprint))
    found = (*missing_mods(blueprint), *found)
    return card._replace(physique=physique, problems=found)


def _plant_card(blueprint: Blueprint, conditions: Conditions) -> Card:
    world = grow(blueprint)
    body = replace(report(world, conditions), bones=0, problems=(), can=Abilities(*[False] * 4))
    burnt = plant_budget.upkeep(world)
    ashore = plant_budget.income(world, conditions, conditions.water_level) > burnt
    submerged = plant_budget.income(world, conditions, conditions.water_level - SHALLOWS, litter=0) > burnt
    lives = Habitats(ashore, submerged, False)
    physique = Physique(lives, 0, 0, 0, 0, burnt, 0, rates.DAY * burnt, None, None, 0, 0, [])
    return Card(body, physique, (), OrganSystems(blueprint, world))


def _animal_card(blueprint: Blueprint, conditions: Conditions) -> Card:
    systems = living_body(blueprint)
    world, gravity = systems.world, max(conditions.gravity, 1e-3)
    body, life = report(world, conditions), world[VITALS][0]
    in_air, in_water = (_oxygen_supply(systems, conditions, wet) for wet in (False, True))
    strength = _strength(systems) * EARTH_GRAVITY / gravity
    stress = float(world[MUSCLES]["bone_stress"].max(initial=0)) * gravity / EARTH_GRAVITY
    bears = not body.legs or (strength >= TOO_WEAK and stress < rates.BREAKING)
    daily = ACTIVE_DAY * rates.DAY * float(life["basal"])
    diet = max(FOOD_ENERGY, key=lambda food: (life["yields"][FOOD_ENERGY[food][0]], food_worth(systems, food)))
    worth = food_worth(systems, diet)
    spare = rates.EFFICIENCY * max(max(in_air, in_water) - life["basal"], 0)
    physique = Physique(
        lives=habitats(systems, conditions, bears, body.can.fly),
        muscle_kg=float(life["muscle"]),
        fat_kg=float(world[BODIES]["fat"][0]),
        strength_for_weight=strength,
        bone_stress_pa=stress,
        basal_power_w=float(life["basal"]),
        sustained_power_w=float(min(spare, rates.SUSTAINED * life["muscle"])),
        daily_food_j=daily,
        daily_food_kg=float(daily / worth) if worth else None,
        diet=diet if worth else None,
        reaction_s=systems.reaction,
        behaviour_nodes=systems.map_nodes,
        sexes=mating.sexes(systems),
        eats=diet_of(systems),
        tendon_j=float(world[STEPS]["tendon_capacity"].sum()),
        climbing=estimate_climbing(world, gravity),
    )
    if blueprint.is_machine:
        physique = replace(physique, sustained_power_w=rates.SUSTAINED * physique.muscle_kg)
    found = (
        *(Problem(refusal, blueprint.root.id) for refusal in filter(None, [size_refusal(world)])),
        *link_problems(blueprint),
        *(problem for problem in body.problems if not (problem.automatic and is_hand_driven(blueprint))),
        *organ_problems(systems),
        *_strength_problems(systems, physique),
        *_breathing_problems(systems, physique, conditions),
        *(_flight_problems(systems, physique, conditions) if body.can.fly else ()),
    )
    stopped = {problem.stops for problem in found}
    if body.legs and TOO_WEAK <= strength < 1:  # A doubt, which leaves the ability for a trial to settle.
        found += (_weak_legs(leg_parts(world), strength, "with bent knees, so it may stumble"),)
    if 0 < physique.sustained_power_w < BREATHLESS * systems.mass:
        stopped.add("crawl")
    can = replace(body.can, **dict.fromkeys(stopped - {""}, False))
    physique = replace(physique, lives=habitats(systems, conditions, bears, can.fly))
    card = Card(replace(body, can=can), physique, found, systems)
    return card._replace(physique=replace(physique, sprint=likely_sprint(card, conditions) if can.walk else None))


def likely_sprint(card: Card, conditions: Conditions) -> Sprint | None:
    """The estimate for a body that can walk. There is none for one that is driven by its own keys."""
    systems, sustained = card.systems, card.physique.sustained_power_w
    if is_hand_driven(systems.blueprint):
        return None
    return estimate_sprint(systems.world, systems.blueprint.movement, conditions.gravity, sustained)


def food_worth(systems: OrganSystems, food: str) -> float:
    """The energy that the creature gets from "plants" or "meat", in J/kg."""
    column, energy = FOOD_ENERGY[food]
    return float(systems.world[VITALS]["yields"][0, column] * energy)


def breathes(systems: OrganSystems, conditions: Conditions, wet: bool) -> bool:
    """Whether the creature gets the oxygen to stay alive, in the water or out of it. A machine needs none."""
    basal = float(systems.world[VITALS]["basal"][0])
    return systems.blueprint.is_machine or bool(_oxygen_supply(systems, conditions, wet) > basal)


def habitats(systems: OrganSystems, conditions: Conditions, bears_its_weight: bool, flies: bool) -> Habitats:
    in_air = breathes(systems, conditions, wet=False)
    in_water = breathes(systems, conditions, wet=True) or (in_air and systems.is_diver)
    stranded = systems.is_diver and not len(systems.world[LEGS]) and has_tail_fin(systems.world)  # as a whale is
    return Habitats(in_air and bears_its_weight and not stranded, in_water, in_air and flies)


def is_hand_driven(blueprint: Blueprint) -> bool:
    return blueprint.is_machine or any(a.keys for a in blueprint.movement.actuators) or bool(blueprint.movement.wires)


def _oxygen_supply(systems: OrganSystems, conditions: Conditions, wet: bool) -> float:
    air, intakes = conditions.air, [intake for intake in systems.intakes if intake.in_water == wet]
    if rates.toxicity(air.pressure * air.co2, air.pressure * air.so2):
        return 0.0
    rich = rates.oxygen_uptake(air.pressure * air.o2, float(systems.world[VITALS]["least_oxygen"][0]))
    to_blood, to_flesh = sum(i.to_blood for i in intakes), sum(i.to_flesh for i in intakes)
    return rates.in_series(rich * to_blood, systems.circulation) + rich * to_flesh


def _strength(systems: OrganSystems) -> float:
    """How many times its weight on Earth its legs can hold up. With none, how many its trunk's muscle can pull."""
    world = systems.world
    legs, axes, links, weight = world[LEGS], world[AXES], world[LINKS], world[BODIES]["mass"][0] * EARTH_GRAVITY
    held = []
    for leg in legs[legs["limb_axes"] > 0]:
        own = axes[leg["axes"][: leg["limb_axes"]]]
        about = links["frame"][own["link"], :, own["number"]]
        x, y, _ = (leg["support"] - links["pivot"][own["link"]]).T
        levers = np.abs(about[:, 0] * y - about[:, 1] * x) + STANDING_SWAY * leg["reach"]
        held.append((own["strength"] / levers).min())
    if held:
        return float(min(held) * len(legs) / weight)
    count = spine_count(world)
    return float(STRESS * muscle_masses(world)[:count].sum() / MUSCLE / world[BONES]["length"][:count].sum() / weight)


def _strength_problems(systems: OrganSystems, physique: Physique) -> Iterator[Problem]:
    legs, stress, strength = leg_parts(systems.world), physique.bone_stress_pa, physique.strength_for_weight
    if stress > rates.BREAKING:
        sentence = (
            f"Standing puts {stress / 1e6:.0f} MPa on its leg bones, which break at {rates.BREAKING / 1e6:.0f}. "
            "It needs thicker legs, or water."
        )
        girth = min(1.3 * (stress / rates.BREAKING) ** 0.4, 3)
        thicken = partial(problems.scale_parts, parts=legs, length=1, girth=girth)
        yield Problem(sentence, legs[0], "Thicken the legs", thicken, stops="walk")
    if legs and strength < TOO_WEAK:
        yield _weak_legs(legs, strength, "as it steps")
    if (share := systems.world[ORGANS]["mass"].sum() / systems.mass) > CROWDED:
        largest = systems.parts[systems.world[ORGANS]["mass"].argmax()]
        sentence = f"Its organs are {share:.0%} of its mass, which leaves little room for muscle."
        yield Problem(sentence, largest.id, "Shrink it", partial(edits.bulk, part_id=largest.id, factor=0.6))


def _weak_legs(legs: list[int], strength: float, ending: str) -> Problem:
    sentence = f"Its leg muscles can hold up only {strength:.0%} of its weight {ending}."
    grow_legs = partial(add_muscle, parts=legs, factor=2 / max(strength, 0.2))
    return Problem(sentence, legs[0], "Grow the leg muscles", grow_legs, stops="walk")


def _breathing_problems(systems: OrganSystems, physique: Physique, conditions: Conditions) -> Iterator[Problem]:
    air, breathers = conditions.air, [organ for kind in (Lung, Gill) for organ, _ in systems.working(kind)]
    if not breathers or not (systems.circulation or any(intake.to_flesh for intake in systems.intakes)):
        return  # The organ that is at fault has been named.
    if rates.toxicity(air.pressure * air.co2, air.pressure * air.so2):
        yield Problem("This air would poison it.", breathers[0].id)
    elif (power := physique.sustained_power_w / systems.mass) < BREATHLESS:
        outcome = f"{power:.1f} W/kg of work, so it tires at once" if power else "too little oxygen to keep it alive"
        sentence, stops = f"Its breathing and blood give {outcome}.", "walk" if power else ""
        if air.pressure * air.o2 < 0.5 * rates.EARTH_OXYGEN:
            sentence = f"This air has {rounded_text(air.pressure * air.o2 / 1e3, 2)} kPa of oxygen. {sentence}"
            yield Problem(sentence, breathers[0].id, stops=stops)
        else:
            enlarge = partial(enlarge_organs, parts=oxygen_organs(systems))
            starved = systems.tracheal_share < 0.2 and all(intake.to_flesh for intake in systems.intakes)
            if starved:
                yield Problem(sentence, breathers[0].id, "Fit organs", fit_organs, stops=stops)
            else:
                yield Problem(sentence, breathers[0].id, "Enlarge them", enlarge, stops=stops)


def _flight_problems(systems: OrganSystems, physique: Physique, conditions: Conditions) -> Iterator[Problem]:
    """Wings that are large enough to carry a flyer may still be more than it can keep beating."""
    world, mass = systems.world, systems.mass
    needed = flight.cruising_power(mass, flight.wing_area(world), conditions.air.density, conditions.gravity)
    from_muscle = rates.SUSTAINED * float(world[VITALS]["flight_muscle"][0])
    given = min(from_muscle, physique.sustained_power_w)
    if not physique.sustained_power_w or given >= FLIGHT_AFFORDED * needed:
        return  # If it cannot breathe at all, that has been named.
    wings, chests, shortfall = wing_parts(world), chest_parts(systems), needed / max(given, 0.2 * needed)
    if given < from_muscle and (organs := oxygen_organs(systems)):
        source, part, fix, mend = "heart and lungs", min(organs), "Enlarge them", partial(enlarge_organs, parts=organs)
    elif chests:
        source, part, fix = "wing muscles", chests[-1], "Grow its chest muscles"
        mend = partial(add_muscle, parts=[part], factor=1.3 * shortfall)
    else:
        source, part, fix = "wing muscles", wings[0], "Enlarge the wings"
        mend = partial(problems.enlarge_wings, wings=wings, factor=shortfall)
    figures = f"about {needed / mass:.0f} W/kg, and its {source} give {given / mass:.0f}"
    yield Problem(f"Flying takes it {figures}, so it is soon spent.", part, fix, mend, stops="fly")


def chest_parts(systems: OrganSystems) -> list[int]:
    """The ids of the parts of the trunk that carry the wings, the nearest to them last."""
    blueprint, wing = systems.blueprint, wing_parts(systems.world)[0]
    trunks = [part.id for part in blueprint.parts if part.can_be_trunk]
    return [trunk for trunk in trunks if wing in (part.id for part in blueprint.branch(trunk))]


def oxygen_organs(systems: OrganSystems) -> set[int]:
    """The ids of the working pumps, lungs and gills."""
    return {organ.id for organ, _ in systems.working(Organ) if organ.supplies_oxygen}


def add_muscle(blueprint: Blueprint, parts: list[int], factor: float) -> Blueprint:
    for part in parts:
        if blueprint.part(part).has_shell:
            blueprint = edits.bulk(blueprint, part, math.sqrt(factor))
        else:
            blueprint = tissue_edits.grow_muscle(blueprint, part, 0, 1, factor)
    return blueprint


def enlarge_organs(blueprint: Blueprint, parts: set[int]) -> Blueprint:
    organs = map(blueprint.part, parts)
    return edits.replace(blueprint, *(organ.changed(size=max(2 * getattr(organ, "size", 1), 1)) for organ in organs))
