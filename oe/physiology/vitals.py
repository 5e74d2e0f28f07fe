"""Giving a rigged body its muscles, breath and stores."""

import math

from oe.blueprint.blood import PIGMENTS
from oe.blueprint.blueprint import Blueprint, without_loose_links
from oe.body.components import BODIES, BONES, DEPOTS, ORGANS, PLANTS, STRAPS
from oe.body.grow import grow
from oe.body.rig import add_rig
from oe.control.components import FLIGHTS
from oe.control.rigging import add_mover
from oe.control.run.fitting import add_runner
from oe.control.wiring import add_movement
from oe.physiology import plant_budget
from oe.physiology.components import BREATHERS, MUSCLES, VITALS
from oe.physiology.grips import add_grips
from oe.physiology.muscles import add_muscles, flight_muscle, muscle_masses
from oe.physiology.organs import USUAL_MASS
from oe.physiology.rates import BREAKING, DAY, FAT_ENERGY, SUSTAINED
from oe.physiology.systems import BASAL_SCALING, OrganSystems
from oe.physiology.weapons import add_weapons

# Watts for each kilogram at rest, in a body of 70 kg. Each organ's is in its tier.
MUSCLE_UPKEEP, FAT_UPKEEP, OTHER_UPKEEP = 0.8, 0.22, 0.3
BLOOD_UPKEEP = {"closed": 0.06, "open": 0.015}
THINNEST_AIR = 0.15  # of Earth's oxygen, for red blood
SUGAR_DAYS, FLESH_DAYS = 1.0, 6.0  # at rest


def living_body(blueprint: Blueprint, moving: bool = True) -> OrganSystems:
    """Grow a creature with its rig, controllers and anatomy, into the `world` of the result.

    Unless `moving` is set, `add_movement` is left to the caller, so that one body can try many movements.
    """
    world = grow(blueprint := without_loose_links(blueprint))
    add_rig(world, blueprint.movement)
    add_mover(world, blueprint.flap)
    systems = OrganSystems(blueprint, world)
    add_muscles(world)
    add_grips(systems)
    add_weapons(systems)
    world[FLIGHTS]["power"] = SUSTAINED * flight_muscle(world)
    add_runner(world, world[MUSCLES]["bone_stress"] / BREAKING)
    if moving:
        add_movement(world, blueprint.movement)
    organs, depots, pigment = world[ORGANS], world[DEPOTS], PIGMENTS[blueprint.blood.pigment]
    for group, intake in enumerate(systems.intakes):
        own = organs[intake.rows]
        rates = {key: getattr(intake, key) for key in ("in_water", "to_blood", "to_flesh")}
        links = world[BONES]["link"][own["bone"]]
        world.add(BREATHERS, 0, len(own), link=links, point=own["start"], group=group, **rates)

    muscle, fat = muscle_masses(world).sum() + world[STRAPS]["mass"].sum(), world[BODIES]["fat"][0]
    other = max(world[BODIES]["mass"][0] - muscle - fat - organs["mass"].sum() - world[PLANTS]["mass"].sum(), 0)
    basal = MUSCLE_UPKEEP * muscle + FAT_UPKEEP * fat + OTHER_UPKEEP * other + systems.upkeep
    basal += BLOOD_UPKEEP[blueprint.blood.circulation] * pigment.upkeep * systems.mass
    basal *= math.pow(systems.mass / USUAL_MASS, BASAL_SCALING)
    world.add(
        VITALS,
        0,
        1,
        needy=not blueprint.is_machine,
        mortal=not blueprint.is_machine,
        clock=1,
        first_breather=0,
        breather_count=len(world[BREATHERS]),
        first_depot=0,
        depot_count=len(depots),
        muscle=muscle,
        flight_muscle=flight_muscle(world),
        basal=basal,
        circulation=systems.circulation,
        least_oxygen=THINNEST_AIR * pigment.thinnest,
        oxygen_capacity=systems.oxygen_capacity,
        poisoning=pigment.poisoning,
        filtering=systems.filtering * systems.vents("liquid"),
        gut_capacity=systems.gut_capacity,
        digestion=systems.digestion * basal,
        yields=[share + (1 - share) * bool(share) * plant_budget.recycled(world, basal) for share in systems.yields],
        lit_area=world[PLANTS]["lit_area"].sum(),
        plant_upkeep=plant_budget.upkeep(world),
        sugar_capacity=SUGAR_DAYS * DAY * basal,
        fat_capacity=FAT_ENERGY * depots["capacity"][~depots["brood"]].sum(),
        flesh_capacity=FLESH_DAYS * DAY * basal,
        reaction=systems.reaction,
        oxygen=1,
        sugar=SUGAR_DAYS * DAY * basal,
        fat=FAT_ENERGY * fat,
        fat_carried=FAT_ENERGY * fat,
        condition=1,
    )
    return systems
