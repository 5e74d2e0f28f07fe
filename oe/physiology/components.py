"""The tables of a living body. Energy is in joules of food; oxygen is counted as the food that it can burn."""

from oe.control.mover import ENERGY
from oe.core.world import Column, Component, boolean, integer, reference, vector

DEATHS = ("", "suffocated", "drowned", "poisoned", "starved")
ALIVE, SUFFOCATED, DROWNED, POISONED, STARVED = range(len(DEATHS))
VEGETATION, MEAT = range(2)
REMEMBERED_ORDERS = 32

MUSCLES = Component(  # One row for each row of the axes table.
    "muscles",
    mass=Column("Of the muscle that works its joint", "kg"),
    section=Column("That muscle's cross-section", "m2"),
    lever=Column("From the joint to the muscle's pull", "m"),
    firm=boolean("Whether it fights a load, rather than hang slack"),
    bone_stress=Column("In a leg: of the bone below it, standing on Earth", "Pa"),
    leg=reference("legs", "The leg that it is in, if any"),
    strain=Column("Now: how far it has lately been forced back at full strength", "rad"),
    torn=Column("Now: the share of its strength that it has lost"),
    broken=Column("Now: from 1, just after its leg's bone has broken, to 0, healed"),
)
BREATHERS = Component(  # Where oxygen enters: each gill, and each opening that leads to lungs.
    "breathers",
    link=reference("links", "The link that carries it"),
    point=vector("Where it is", "m"),
    in_water=boolean("Whether it needs water, rather than air"),
    group=integer("Openings that share their lungs have the same number, and are adjacent. Any one will do"),
    to_blood=Column("The oxygen that it can pass to the blood, in Earth's air", "W"),
    to_flesh=Column("And that which it takes straight to the flesh", "W"),
)
# The test drive's VITALS and the sandbox's animals both have these columns, and `kernels.metabolism` runs on either.
CAPACITIES = {
    "basal": Column("What the body burns at rest", "W"),
    "circulation": Column("The most oxygen that its blood can carry", "W"),
    "least_oxygen": Column("The thinnest oxygen that it can take up, against Earth's"),
    "oxygen_capacity": Column("What its lungs and blood hold", "J"),
    "poisoning": Column("How readily bad air poisons it, against the usual"),
    "filtering": Column("How fast it clears poison, against the usual, or 0 if it cannot filter and void its wastes"),
    "gut_capacity": Column("The largest meal", "J"),
    "digestion": Column("How fast food leaves its gut", "W"),
    "yields": Column("The share that it absorbs of VEGETATION and of MEAT", shape=(2,)),
    "sugar_capacity": Column("What its quick store holds", "J"),
    "fat_capacity": Column("What all its depots hold", "J"),
    "flesh_capacity": Column("How much of its own flesh it can burn, and live", "J"),
    "lit_area": Column("Of the leaves that grow on it", "m2"),
    "plant_upkeep": Column("What those plants burn, before it gets any", "W"),
}
METABOLISM = {
    "needy": boolean("Whether the body needs air and food, and can be hurt"),
    "clock": Column("How much faster than real time it digests, rests and heals"),
    "supply": Column("The oxygen that it could take up here", "W"),
    "harvest": Column("The sugar, and the oxygen to burn it, that its plants spare it", "W"),
    "toxicity": Column("Of what it is breathing, from 0 to 1"),
    "submerged": boolean("Whether its lungs are cut off by water"),
    "oxygen": Column("How full its store is, up to 1"),
    "poison": Column("From 0 to 1, which kills"),
    "winded": boolean("Whether it has stopped to get its breath back"),
    "gut": Column("Undigested VEGETATION and MEAT", "J", (2,)),
    "sugar": Column("In its quick store", "J"),
    "fat": Column("In its depots", "J"),
    "wasted": Column("Of its own flesh that it has burnt", "J"),
    "condition": Column("The share of its throttle that breathlessness, poison and starvation leave it"),
    "death": integer("ALIVE, or the index of what killed it"),
    "eaten": Column("So far, with what its plants gave", "J"),
    "spent": Column("So far, at rest and in work", "J"),
    "excreted": Column("So far", "J"),
}
# A simulation keeps these in its ENERGY table, where the controllers read them.
STAMINA = {name: ENERGY.columns[name] for name in ("power", "sustained", "reserve", "throttle_limit")}
VITALS = Component(  # One row for each creature.
    "vitals",
    **CAPACITIES,
    **METABOLISM,
    # Fixed by the body.
    mortal=boolean("Whether it can have needs. A machine cannot"),
    first_breather=reference("breathers", "The first of its breathers"),
    breather_count=integer("How many it has"),
    first_depot=reference("depots", "The first of its depots"),
    depot_count=integer("How many it has"),
    muscle=Column("The mass of all its muscle", "kg"),
    flight_muscle=Column("The mass of the muscle that works its wings", "kg"),
    reaction=Column("The delay from a control's change to its muscles'", "s"),
    # Now.
    feeding=boolean("Whether it is eating"),
    fat_carried=Column("The fat that its links' masses count", "J"),
    reweighed=boolean("Whether those masses have changed, and Bullet is yet to be told"),
    bone_load=Column("On its legs, against its weight on Earth"),
    last_climb=Column("Its upward speed when `live` last ran", "m/s"),
    last_work=Column("Its motors' work when `live` last ran", "J"),
    orders=Column("The controls of the last few ticks, on their way to the muscles", shape=(REMEMBERED_ORDERS, 4)),
    ticks=integer("How many ticks it has lived"),
)
