"""The tables of a living body. Energy is in joules of food; oxygen is counted as the food that it can burn."""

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
VITALS = Component(  # One row for each creature.
    "vitals",
    # The player's switches.
    needy=boolean("Whether it needs air and food, and can be hurt"),
    clock=Column("How much faster than real time it digests, rests and heals"),
    # Fixed by the body.
    mortal=boolean("Whether it can have such needs. A machine cannot"),
    first_breather=reference("breathers", "The first of its breathers"),
    breather_count=integer("How many it has"),
    first_depot=reference("depots", "The first of its depots"),
    depot_count=integer("How many it has"),
    muscle=Column("All of it", "kg"),
    flight_muscle=Column("That which works its wings", "kg"),
    basal=Column("What it burns at rest", "W"),
    circulation=Column("The most oxygen that its blood can carry", "W"),
    least_oxygen=Column("The least oxygen that it can take up, against Earth's"),
    oxygen_capacity=Column("In its lungs and blood", "J"),
    poisoning=Column("How readily bad air poisons it, against the usual"),
    filtering=Column("How fast it clears poison, against the usual"),
    voids=boolean("Whether it can filter its own wastes out, and be rid of them"),
    gut_capacity=Column("The largest meal", "J"),
    digestion=Column("How fast food leaves its gut", "W"),
    yields=Column("The share of that which it absorbs, of VEGETATION and of MEAT", shape=(2,)),
    sugar_capacity=Column("Its quick store", "J"),
    fat_capacity=Column("All its depots", "J"),
    flesh_capacity=Column("How much of its own flesh it can burn, and live", "J"),
    lit_area=Column("Of its plants' leaves", "m2"),
    plant_upkeep=Column("What those plants burn, before it gets any", "W"),
    reaction=Column("From a control's change to its muscles'", "s"),
    # Now.
    supply=Column("The oxygen that it could take up here", "W"),
    harvest=Column("The sugar, and the oxygen to burn it, that its plants spare it", "W"),
    oxygen=Column("How full its store is, up to 1"),
    poison=Column("From 0 to 1, which kills"),
    fouled=boolean("Whether it is breathing poison"),
    submerged=boolean("Whether its lungs are cut off by water"),
    winded=boolean("Whether it has stopped to get its breath back"),
    feeding=boolean("Whether it is eating"),
    gut=Column("Undigested VEGETATION and MEAT", "J", (2,)),
    sugar=Column("In its quick store", "J"),
    fat=Column("In its depots", "J"),
    wasted=Column("Of its own flesh that it has burnt", "J"),
    fat_carried=Column("That which its links' masses count", "J"),
    reweighed=boolean("Whether those have changed, and Bullet is yet to be told"),
    fitness=Column("The share of its drive that breathlessness, poison and hunger leave it"),
    bone_load=Column("On its legs, against its weight on Earth"),
    rising=Column("Its upward speed at the last look", "m/s"),
    worked=Column("Its motors' work at the last look", "J"),
    death=integer("ALIVE, or what killed it"),
    # The ledger.
    eaten=Column("So far, with what its plants gave", "J"),
    spent=Column("So far, at rest and in work", "J"),
    excreted=Column("So far", "J"),
    # What it has been asked to do, on its way from brain to muscle.
    orders=Column("The controls at each of the last few moments", shape=(REMEMBERED_ORDERS, 4)),
    ticks=integer("How many ticks it has lived"),
)
