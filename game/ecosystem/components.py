"""The sandbox's tables. Energy is in joules of food, and times are in seconds of play unless they are in days."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.behaviour import KINDS, MOST_INPUTS, MOST_NODES, MOST_PLUGGED, MOST_TIMERS, QUARRIES
from oe.core.arrays import Array
from oe.core.world import Column, Component, boolean, integer, reference, vector
from oe.physiology.components import DEATHS as BODILY_DEATHS

DEATHS = (*BODILY_DEATHS, "killed", "old age", "removed")
KILLED, AGED, REMOVED = range(len(BODILY_DEATHS), len(DEATHS))
GENES = ("lungs", "gills", "heart", "gut", "filters")
LUNGS, GILLS, HEART, GUT, FILTERS = range(len(GENES))
TRAITS = (*GENES, "mass", "top speed", "generation")
METHODS = ("deposited", "pollen", "spores", "organ contact", "any contact", "sprayed", "self")
DEPOSITED, POLLEN, SPORES, ORGAN_CONTACT, ANY_CONTACT, SPRAYED, SELF = (1 << k for k in range(len(METHODS)))
NODE_KINDS, SOUGHT = tuple(KINDS), (*QUARRIES, "kin", "threat")
FOOD, PREY, MATE, QUEEN, STRANGER, KIN, THREAT = range(len(SOUGHT))
SIGHT, TOUCH, SMELL, HUNGER, BREATH, PAIN, NEAR_KIN, NEAR_THREAT = range(8)
ABOVE, BELOW, ALL, ANY, NOT, PRIORITY, HOLD, AFTER, EVERY = range(8, 17)
WANDER, SEEK, FLEE, FOLLOW, EAT, BITE, GRAB, BREED, REST, SURFACE, TAKE_OFF = range(17, len(NODE_KINDS))
PLUGGED = -1  # The kind of a plug-in's sense.
NOTHING, SPOT, ANIMAL, CROP, WILD_FOOD = range(5)  # What an action is aimed at.
MOST_SPECIES = 16


def _serial(meaning: str) -> Column:
    return Column(meaning, dtype=np.int64)


_GENES = Column("For each of GENES, a factor on the size of those organs", shape=(len(GENES),))
# These go with an animal's stature and genes. A form has them too, for an adult as it was drawn.
_BODY = {
    "size": Column("The longest side of its box", "m"),
    "stand": Column("The height of its centre, standing", "m"),
    "mass": Column("Of all of it", "kg"),
    "basal": Column("What it burns at rest", "W"),
    "digestion": Column("How fast food leaves its gut", "W"),
    "gut_room": Column("The largest meal", "J"),
    "yields": Column("The share that it absorbs of PLANTS and of MEAT", shape=(2,)),
    "sugar_room": Column("Its quick store", "J"),
    "fat_room": Column("All its depots", "J"),
    "flesh_room": Column("How much of its own flesh it can burn, and live", "J"),
    "oxygen_room": Column("In its lungs and blood", "J"),
}
FORMS = Component(  # One row for each caste of each strain that is alive.
    "forms",
    species=integer("Its place among the species"),
    **_BODY,
    length=Column("From nose to tail", "m"),
    height=Column("From sole to crown", "m"),
    day=Column("How long a day of its life lasts", "s"),
    mortal=boolean("Whether it has needs, and ages. A machine does not"),
    planar=boolean("Whether it cannot turn"),
    leans=boolean("Whether it leans with a slope"),
    lungs=Column("The oxygen that they can pass to the blood, in Earth's air", "W"),
    tracheae=Column("And that which air tubes take straight to the flesh", "W"),
    gills=Column("The same for its gills", "W"),
    circulation=Column("The most oxygen that its blood can carry", "W"),
    thinnest=Column("The least oxygen that it can take up, against Earth's"),
    poisoning=Column("How readily bad air poisons it, against the usual"),
    filtering=Column("How fast it clears poison, against the usual, or 0 if it cannot void it"),
    upkeeps=Column("What the organs of each of GENES burn", "W", (len(GENES),)),
    muscle=Column("That which works on LAND, in WATER and in AIR", "kg", (3,)),
    lit_area=Column("Of its plants' leaves", "m2"),
    plant_upkeep=Column("What those burn", "W"),
    eats=Column("Whether it takes PLANTS, and MEAT", shape=(2,), dtype=np.int8),
    jawed=boolean("Whether it can tear a piece from a large carcass"),
    bite=Column("The harm of one bite", "J"),
    hunts=boolean("Whether its map attacks prey"),
    ashore=boolean("Whether it can live on land"),
    afloat=boolean("Whether it can live in water"),
    ranges=Column("Of its SIGHT, TOUCH and SMELL, in its own size", shape=(3,)),
    female=integer("The METHODS by which it can be fertilised, as bits"),
    male=integer("And those by which it can fertilise"),
    brood=integer("How many young it bears at once"),
    newborn=Column("Their stature"),
    speeds=Column("From its trials: by element, cruising and sprinting", "m/s", (3, 2)),
    powers=Column("The work that each of those takes", "W", (3, 2)),
    cycles=Column("And the strides, strokes or beats of each", "Hz", (3, 2)),
    turning=Column("By element", "rad/s", (3,)),
    # Its behaviour map, in the order that it runs.
    node_count=integer("How many of its nodes run"),
    kinds=Column("Each one's place in NODE_KINDS", shape=(MOST_NODES,), dtype=np.int8),
    settings=Column("The one number that each has", shape=(MOST_NODES,)),
    inputs=Column(
        "Earlier nodes; -1 for no wire, or -2 for one that is always off",
        shape=(MOST_NODES, MOST_INPUTS),
        dtype=np.int8,
    ),
)
ANIMALS = Component(  # The living and their carcasses, in order of birth.
    "animals",
    id=_serial("From 1. It is also its place in the lineage, plus 1"),
    species=integer("Its place among the species"),
    strain=integer("The number of the blueprint that it was born to"),
    caste=integer("Its place among that blueprint's castes"),
    form=reference("forms", "Which follows from those"),
    generation=integer("0 for one that was released"),
    genes=_GENES,
    age=Column("Since its birth", "days"),
    span=Column("The age at which it will die", "days"),
    stature=Column("Its length, against an adult's"),
    **_BODY,
    # Where it is, and how it moves.
    place=vector("Of its centre", "m"),
    heading=Column("Anticlockwise from north", "rad"),
    pitch=Column("Of its way through water or air", "rad"),
    was=Column("Its place and heading a tick ago", shape=(4,)),
    way=integer("LAND, WATER or AIR"),
    speed=Column("Along that way", "m/s"),
    phase=Column("Strides, strokes or beats so far"),
    power=Column("The work that it is doing", "W"),
    near=boolean("Whether Bullet is moving it"),
    driven=boolean("Whether the player is"),
    # Its insides.
    gut=Column("Undigested PLANTS and MEAT", "J", (2,)),
    sugar=Column("In its quick store", "J"),
    fat=Column("In its depots", "J"),
    wasted=Column("Of its own flesh that it has burnt", "J"),
    eaten=Column("So far", "J"),
    spent=Column("So far", "J"),
    excreted=Column("So far", "J"),
    hunger=Column("From 0, with every store full, to 1"),
    supply=Column("The oxygen that it could take up here", "W"),
    harvest=Column("What its plants spare it", "W"),
    foulness=Column("Of what it is breathing, up to 1"),
    submerged=boolean("Whether its lungs are cut off by water"),
    oxygen=Column("How full its store is, up to 1"),
    poison=Column("From 0 to 1, which kills"),
    reserve=Column("How full its store for bursts is, up to 1"),
    sustained=Column("The work that it can keep up", "W"),
    winded=boolean("Whether it is keeping to that"),
    health=Column("From 1 to 0, which kills"),
    pain=Column("From 0 to 1"),
    foe=_serial("The id of the last to hurt it"),
    held=Column("For how much longer it is held", "s"),
    death=integer("ALIVE, or its place in DEATHS"),
    mourned=boolean("Whether its death is in the lineage"),
    meat=Column("Left on its carcass", "J"),
    # Its mind.
    timers=Column("For each: its time, and the place that it remembers", shape=(MOST_TIMERS, 4)),
    plugged=Column("What the senses of plug-ins read", shape=(MOST_PLUGGED,)),
    lit=_serial("Which nodes of its form's map are on, as bits"),
    chosen=integer("The one of those that it obeys, or -1"),
    action=integer("That node's kind"),
    hurry=Column("From a walk to a sprint"),
    aimed_at=integer("NOTHING, a SPOT, an ANIMAL, a CROP or WILD_FOOD"),
    target=integer("The row of that animal or crop"),
    spot=vector("Where the target is", "m"),
    roaming=Column("The heading that it wanders on", "rad"),
    elbow=Column("The way out from a neighbour that is too close, as long as it is urgent", shape=(2,)),
    veer=Column("The side on which it last passed an obstacle"),
    beacon=vector("In a contest: what it takes for food", "m"),
    load=Column("The PLANTS and MEAT that it carries", "J", (2,)),
    pip=integer("One more than the sort of plant whose seed it has swallowed, or 0"),
    pip_generation=integer("That seed's"),
    busy=Column("Until it can bite again, or shed again", "s"),
    # Its orders, which Bullet or the far model carries out.
    aim=vector("What it steers for", "m"),
    throttle=Column("From 0 to 1"),
    effort=Column("From a walk to a sprint"),
    aloft=boolean("Whether it means to fly"),
    biting=boolean("Whether its jaws are open. The player may ask for this"),
    # Breeding.
    ready=boolean("Whether it could breed now"),
    due=Column("When its young will be born, or 0", "s"),
    sire=_serial("Their father's id"),
    sire_strain=integer("His strain"),
    sire_generation=integer("His generation"),
    sire_genes=_GENES,
    sport=integer("0, or if they will have a new body, one more than the element that it leans to"),
    shedding=integer("The one of METHODS by which it is letting a parcel go, or 0"),
)
PARCELS = Component(  # Packets, pollen and spores on their way to a female.
    "parcels",
    species=integer("Of their father"),
    method=integer("One of METHODS, as a bit"),
    place=vector("Its middle", "m"),
    reach=Column("How near a female must come", "m"),
    until=Column("When it spoils", "s"),
    sire=_serial("Their father's id"),
    sire_strain=integer("His strain"),
    sire_generation=integer("His generation"),
    sire_genes=_GENES,
)
SORTS = Component(  # One row for each species. An animal's is empty.
    "sorts",
    height=Column("Full grown", "m"),
    radius=Column("Of its crown", "m"),
    room=Column("Between two of them", "m"),
    lit_area=Column("Of its leaves", "m2"),
    feeding_area=Column("Of its fungus", "m2"),
    upkeep=Column("What it burns", "W"),
    food=Column("In its leaves", "J"),
    aquatic=boolean("Whether it was planted in water"),
    fruits=boolean("Whether it flowers, and so bears fruit and seed"),
    suckers=boolean("Whether its roots sprout"),
    spores=boolean("Whether it sheds them"),
)
CROPS = Component(  # The plants and fungi.
    "crops",
    species=integer("Its place among the species"),
    place=vector("Its foot", "m"),
    turn=Column("As it is drawn", "rad"),
    generation=integer("0 for one that was planted"),
    age=Column("Since it sprouted", "days"),
    span=Column("The age at which it will die", "days"),
    grown=Column("Its height, against the full"),
    leaves=Column("The share of them that it has"),
    fruit=Column("What it has laid by for fruit, spores or suckers", "J"),
    withered=Column("From 0 to 1, which kills"),
)
STATE = Component(  # One row.
    "state",
    seed=_serial("Of all chance"),
    tick=_serial("How many have passed"),
    time=Column("So far", "s"),
    selection=boolean("Whether genes have any effect"),
    contest=boolean("Whether all are rivals, and only Bullet's contacts hurt"),
    beacons=boolean("Whether each has one"),
    fertile=Column("For each species: whether it may have births now", shape=(MOST_SPECIES,), dtype=np.int8),
)
LINEAGE = Component(  # Every animal that has lived, by id.
    "lineage",
    species=integer("Its place among the species"),
    strain=integer("The number of its blueprint"),
    caste=integer("Its place among that blueprint's castes"),
    generation=integer("0 for one that was released"),
    mother=_serial("Her id, or 0"),
    father=_serial("His id, or 0"),
    born=Column("When", "s"),
    died=Column("When, if it has", "s"),
    death=integer("ALIVE, or its place in DEATHS"),
)
CENSUS = Component(  # One row for each species at each count.
    "census",
    time=Column("Of the count", "s"),
    species=integer("Its place among the species"),
    alive=integer("How many there were"),
    traits=Column("Their means, in the order of TRAITS", shape=(len(TRAITS),)),
)


class Ground(NamedTuple):
    """The crater as the kernels see it. Each is a square grid, centred on the origin and indexed [x, y]."""

    heights: Array
    rough: Array  # On the same grid: cliffs, rocks and trunks.
    light: Array  # And the share of the daylight that reaches the ground.
    cell: float
    forage: Array  # Joules of turf or plankton, in cells of FORAGE_CELL.
    litter: Array  # On that grid: dead matter, against the richest.
