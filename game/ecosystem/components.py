"""The sandbox's tables. Energy is in joules of food, and times are in seconds of play unless they are in days."""

from typing import NamedTuple

import numpy as np

from game.ecosystem.genes.genome import GENES, ORGAN_GENES, PLANT_GENES
from oe.blueprint.behaviour import KINDS, MOST_INPUTS, MOST_NODES, MOST_PLUGGED, MOST_TIMERS, QUARRIES
from oe.core.arrays import Array
from oe.core.world import Column, Component, boolean, integer, reference, vector
from oe.physiology.components import CAPACITIES, METABOLISM, STAMINA
from oe.physiology.components import DEATHS as BODILY_DEATHS

DEATHS = (*BODILY_DEATHS, "killed", "old age", "removed", "froze", "overheated", "culled", "burnt")
KILLED, OLD_AGE, REMOVED, FROZE, OVERHEATED, CULLED, BURNT = range(len(BODILY_DEATHS), len(DEATHS))
TRANSFER_METHODS = ("deposited", "pollen", "spores", "organ contact", "any contact", "sprayed", "self")
DEPOSITED, POLLEN, SPORES, ORGAN_CONTACT, ANY_CONTACT, SPRAYED, SELF = (1 << k for k in range(len(TRANSFER_METHODS)))
SOUGHT = (*QUARRIES, "kin", "threat")  # What a sense can look for.
FOOD, PREY, MATE, QUEEN, STRANGER, KIN, THREAT = range(len(SOUGHT))
NODE_KINDS = tuple(KINDS)  # of a behaviour map: senses, then conditions and timers, then actions
SIGHT, TOUCH, SMELL, HUNGER, BREATH, PAIN, NEAR_KIN, NEAR_THREAT = range(8)
ABOVE, BELOW, ALL, ANY, NOT, PRIORITY, HOLD, AFTER, EVERY = range(8, 17)
WANDER, SEEK, FLEE, FOLLOW, EAT, BITE, GRAB, BREED, REST, SURFACE, TAKE_OFF = range(17, len(NODE_KINDS))
PLUGIN_SENSE = -1  # The kind of a node that a plug-in supplies.
NO_WIRE, ALWAYS_OFF = -1, -2  # Inputs of a node that are not other nodes.
NOTHING, SPOT, ANIMAL, PLANT, WILD_FOOD = range(5)  # The kinds of target that an action can have.
CRUISING, JOGGING, SPRINTING = range(3)  # The paces at which a body type was measured.
MOST_SPECIES = 250  # the extinct included
MOST_MARKS, MARK_SITES = 4, 12  # The wounds that show on an animal, and the places where a far one can get them.


def _int64(meaning: str) -> Column:
    return Column(meaning, dtype=np.int64)


_GENES = Column("A factor for each of GENES", shape=(len(GENES),))
_PLANT_GENES = Column("A factor for each of PLANT_GENES", shape=(len(PLANT_GENES),))
_SIRE = {
    "sire": _int64("The father's id"),
    "sire_strain": integer("His strain"),
    "sire_generation": integer("His generation"),
    "sire_genes": _GENES,
}
# A body type has these for an adult as it was drawn. An animal has them scaled by its stature and genes.
_SCALED = {
    "size": Column("The longest side of its box", "m"),
    "stand_height": Column("The height of its centre, standing", "m"),
    "mass": Column("Of the whole body", "kg"),
    **CAPACITIES,
}
BODY_TYPES = Component(  # One row for each caste of each strain that is alive.
    "body_types",
    species=integer("Its index among the species"),
    **_SCALED,
    length=Column("From nose to tail", "m"),
    height=Column("From sole to crown", "m"),
    room=Column("The capsule that it keeps clear: how far ahead its two ends are, and its radius", "m", (3,)),
    day_length=Column("How long a day of its life lasts", "s"),
    mortal=boolean("Whether it has needs, and ages. A machine does not"),
    planar=boolean("Whether it cannot turn"),
    legged=boolean("Whether it has legs"),
    leans=boolean("Whether it leans with a slope"),
    lungs=Column("The oxygen that its lungs can pass to the blood, in Earth's air", "W"),
    tracheae=Column("The oxygen that air tubes take straight to the flesh", "W"),
    gills=Column("The oxygen that its gills can pass to the blood", "W"),
    upkeeps=Column("What the organs of each of the first GENES burn", "W", (ORGAN_GENES,)),
    surface=Column("Of its skin", "m2"),
    warm_blooded=boolean("Whether it keeps itself warm. Any other need only keep from freezing"),
    fertile=boolean("Whether its species may have births now"),
    muscle=Column("The muscle that moves it on LAND, in WATER and in AIR", "kg", (3,)),
    eats=Column("Whether it eats VEGETATION, and MEAT", shape=(2,), dtype=np.int8),
    jawed=boolean("Whether it can tear a piece from a large carcass"),
    bite=Column("The damage of one bite", "J"),
    grip=Column("The most force with which it holds another animal", "N"),
    blows=Column("The damage of its best blow or bite at what is ahead of it, and at what is behind", "J", (2,)),
    mark_sites=Column("Points on its skin at rest, clockwise round it from straight ahead", "m", (MARK_SITES, 3)),
    hunts=boolean("Whether its behaviour map attacks prey"),
    ashore=boolean("Whether it can live on land"),
    afloat=boolean("Whether it can live in water"),
    ranges=Column("Of its SIGHT, TOUCH and SMELL, in body sizes", shape=(3,)),
    female=integer("The TRANSFER_METHODS by which it can be fertilised, as bits"),
    male=integer("The TRANSFER_METHODS by which it can fertilise, as bits"),
    brood=integer("How many young it bears at once"),
    newborn=Column("The stature of those young"),
    # Measured in Bullet, by element and then for CRUISING, JOGGING and SPRINTING.
    speeds=Column("Its speed", "m/s", (3, 3)),
    powers=Column("The work that each speed takes", "W", (3, 3)),
    cycles=Column("The rate of its strides, strokes or wingbeats", "Hz", (3, 3)),
    turning=Column("Its fastest turn, by element", "rad/s", (3,)),
    # Measured in Bullet too, by its gestures.
    gestures=boolean("Whether it has any. A machine has none, and nor has a fish"),
    lowest_bite=Column("The height of the lowest food that it reaches: 0 if it reaches the ground", "m"),
    usual_bite=Column("That of its mouth, as it stands", "m"),
    highest_bite=Column("That of the highest food that it reaches", "m"),
    mouth_ahead=Column("How far ahead of its centre it bites", "m"),
    gesture_times=Column("How long it takes to stoop, to stretch up and to lie down", "s", (3,)),
    moment=Column("The unit of time of its chewing, calling and fidgeting", "s"),
    # The nodes of its behaviour map, in the order that they run.
    node_count=integer("How many nodes run"),
    kinds=Column("Each node's index in NODE_KINDS, or PLUGIN_SENSE", shape=(MOST_NODES,), dtype=np.int8),
    settings=Column("Each node's one setting", shape=(MOST_NODES,)),
    inputs=Column("Earlier nodes, NO_WIRE or ALWAYS_OFF", shape=(MOST_NODES, MOST_INPUTS), dtype=np.int8),
)
# Each animal has these for itself too, as its own genes would make it when grown.
ANATOMY = (
    *("size", "stand_height", "mass", "surface", "highest_bite", "muscle", "bite", "grip", "blows"),
    *("basal", "lungs", "tracheae", "gills", "circulation", "oxygen_capacity", "gut_capacity", "digestion", "yields"),
    *("sugar_capacity", "fat_capacity", "flesh_capacity"),
)
ADULT = {f"adult_{name}": BODY_TYPES.columns[name] for name in (*ANATOMY, "speeds", "powers", "cycles")} | {
    "adult_scale": Column("Its `size` gene, against its body type's"),
    "deepest": Column("The deepest water that it will enter, unless it lives in water", "m"),
    "boldness": Column("A threat seems this many times as far off as it is"),
    "coat": Column("The mean colour of its coat: red, green and blue", shape=(3,)),
    "fur": Column("The length of its fur or feathers times their density, against the thickness of its flesh"),
}
ANIMALS = Component(  # The living and their carcasses, in order of birth.
    "animals",
    id=_int64("From 1, and never reused"),
    mother=_int64("Her id, or 0 if it was released"),
    father=_int64("His id, or 0"),
    born=Column("When it was born, or laid", "s"),
    died=Column("When it died, if it has", "s"),
    species=integer("Its index among the species"),
    strain=integer("The number of the blueprint that it was born to"),
    caste=integer("Its index among that blueprint's castes"),
    body_type=reference("body_types", "That of its strain and caste"),
    generation=integer("0 for one that was released"),
    genes=_GENES,
    age=Column("Since its birth", "days"),
    lifespan=Column("The age at which it will die", "days"),
    stature=Column("Its length, against what it will grow to"),
    scale=Column("Its stature times its `adult_scale`"),
    **ADULT,
    **_SCALED,
    # Where it is, and how it moves.
    place=vector("Of its centre", "m"),
    heading=Column("Anticlockwise from north", "rad"),
    pitch=Column("Of its path through water or air", "rad"),
    previous=Column("Its place and heading a tick ago", shape=(4,)),
    element=integer("LAND, WATER or AIR"),
    speed=Column("Along its path", "m/s"),
    phase=Column("Strides, strokes or wingbeats so far"),
    near=boolean("Whether Bullet is moving it"),
    driven=boolean("Whether the player is steering it"),
    # Its physiology.
    **METABOLISM,
    **STAMINA,
    spoiling=Column("The joules that turf or a plant loses for each that it eats"),
    hunger=Column("From 0, with every store full, to 1"),
    health=Column("From 1 to 0, which kills"),
    pain=Column("From 0 to 1"),
    temperature=Column("Of the air or the water round it", "C"),
    warming=Column("What it burns to keep warm or cool, besides its resting burn", "W"),
    exposure=Column("The heat that it loses and cannot make up, or if negative cannot shed", "W"),
    chill=Column("From 0 to 1, at which it freezes, or to -1, at which it overheats"),
    protected=boolean("Whether the player keeps it from hunters, hunger and weather"),
    irradiated=boolean("Whether every gene of its young mutates, and by more"),
    attacker=_int64("The id of the last animal to hurt it"),
    held=Column("For how much longer another animal holds it", "s"),
    marks=Column(
        "Its wounds: each one's point on an adult at rest, and its severity, from 1 to 0", "", (MOST_MARKS, 4)
    ),
    death_recorded=boolean("Whether its death is in the lineage"),
    meat=Column("Left on its carcass", "J"),
    # The state of its behaviour map.
    timers=Column("For each timer node: its time, and the place that it remembers", shape=(MOST_TIMERS, 4)),
    plugin_senses=Column("What the senses of plug-ins read", shape=(MOST_PLUGGED,)),
    active_nodes=_int64("Which nodes of its map are on, as bits"),
    chosen_node=integer("The action node that it obeys, or -1"),
    action=integer("That node's kind"),
    hurry=Column("That node's pace, from 0, a walk, to 1, a sprint"),
    target_kind=integer("NOTHING, a SPOT, an ANIMAL, a PLANT or WILD_FOOD"),
    target=integer("The row of that animal or plant"),
    target_place=vector("Where the target is", "m"),
    wander_heading=Column("The heading that it wanders on", "rad"),
    separation=Column("East and north, away from kin that are too close. Longer is more urgent", shape=(2,)),
    veer_side=Column("1 or -1: the side on which it last passed an obstacle"),
    beacon=vector("In a race: the place that it takes for food", "m"),
    load=Column("The VEGETATION and MEAT that it carries", "J", (2,)),
    seed_species=integer("One more than the species of plant whose seed it has swallowed, or 0"),
    seed_generation=integer("That seed's generation"),
    seed_genes=_PLANT_GENES,
    cooldown=Column("Until it can bite again, or shed gametes again", "s"),
    # Its orders, which Bullet or the far model carries out.
    aim=vector("What it steers for", "m"),
    throttle=Column("From 0, standing, to 1"),
    effort=Column("From 0, a walk, to 1, a sprint"),
    aloft=boolean("Whether it means to fly"),
    biting=boolean("Whether its jaws are open. The player may ask for this"),
    # What it shows besides its gait.
    gesture=integer("One of `oe.control.gesture.kinds`, such as GRAZING, SLEEPING or CALLING"),
    gesture_time=Column("Since that began", "s"),
    chewing=boolean("Whether its mouth is at food or water, and working on it"),
    panting=Column("From 0, breathing easily, to 1"),
    food_height=Column("While it feeds: how far over the ground it bites", "m"),
    watering_place=Column("While it goes to drink: where", "m", (2,)),
    attending=boolean("Whether it is looking at something"),
    attention=vector("Where that is", "m"),
    gaze=Column("How far its head is turned to its left, eased", "rad"),
    recording=integer("The gesture whose recording it replays, which lags `gesture` until it has stood up"),
    recording_depth=Column("How far into that recording it is: from 0, standing, to 1"),
    shown_before=Column("That depth, and its `gaze`, a tick ago", shape=(2,)),
    refreshed=Column("From 1, when it has drunk its fill, to 0"),
    # Fighting.
    stalking=boolean("Whether it is creeping up on prey, slow and low"),
    strike_time=Column("Far from the eye: how much longer its lunge or kick lasts", "s"),
    kicking=boolean("Whether that strike is at something behind it"),
    seized=boolean("Whether another has hold of it in Bullet"),
    crouched=Column("From 0 to 1: `stalking`, eased"),
    # Breeding.
    can_breed=boolean("Whether it could breed now"),
    due=Column("When its young will be born, or 0", "s"),
    provision=Column("How well those young are provided for, from 0 to 1, by how fed it was as it conceived"),
    **_SIRE,
    mutant_brood=integer("0, or if the young will have a new body, one more than the element that it is bred for"),
    shedding=integer("The bit of TRANSFER_METHODS by which it is releasing gametes, or 0"),
)
GAMETES = Component(  # Sperm packets, pollen clouds and spores on their way to a female.
    "gametes",
    species=integer("The father's species"),
    method=integer("One of TRANSFER_METHODS, as a bit"),
    place=vector("Its middle", "m"),
    reach=Column("How near a female must come", "m"),
    expiry=Column("When it spoils", "s"),
    **_SIRE,
)
PLANT_TYPES = Component(  # One row for each species. An animal species' row is all zeros.
    "plant_types",
    height=Column("Full grown", "m"),
    radius=Column("Of its crown", "m"),
    stem=Column("The radius round its solid stems at the ground, or 0 if it has none", "m"),
    spacing=Column("The least distance between two plants", "m"),
    lit_area=Column("Of its leaves", "m2"),
    feeding_area=Column("Of its fungus", "m2"),
    upkeep=Column("What it burns", "W"),
    wood_upkeep=Column("The part of that which its stems burn", "W"),
    colour=Column("Of its leaves: red, green and blue", shape=(3,)),
    food=Column("In its leaves", "J"),
    aquatic=boolean("Whether it was planted in water"),
    fruits=boolean("Whether it flowers, and so bears fruit and seed"),
    suckers=boolean("Whether its roots sprout"),
    spores=boolean("Whether it sheds spores"),
)
# Each plant has these for itself, as its own genes would make it when grown.
GROWN_PLANT = {name: PLANT_TYPES.columns[name] for name in ("height", "lit_area", "upkeep", "food", "colour")} | {
    "wood": Column("What growing up costs it", "J"),
    "fruiting": Column("The share of its surplus that never goes to leaves"),
    "thorns": Column("From 0, with none. They slow each bite"),
    "poison": Column("From 0, with none. At 1, leaves for a day at rest are a deadly dose"),
}
PLANTS = Component(  # The plants and fungi.
    "plants",
    species=integer("Its index among the species"),
    genes=_PLANT_GENES,
    **GROWN_PLANT,
    place=vector("Its foot", "m"),
    rotation=Column("About the vertical, as it is drawn", "rad"),
    generation=integer("0 for one that was planted"),
    age=Column("Since it sprouted", "days"),
    lifespan=Column("The age at which it will die", "days"),
    grown=Column("Its height, against the full height"),
    leaves=Column("The share of its leaves that it has"),
    fruit=Column("What it has stored for fruit, spores or suckers", "J"),
    withered=Column("From 0 to 1, which kills"),
)
STATE = Component(  # One row.
    "state",
    seed=_int64("Of all random numbers"),
    tick=_int64("How many ticks have passed"),
    time=Column("So far", "s"),
    selection=boolean("Whether genes have any effect"),
    contest=boolean("Whether this is an arena, where all are rivals and only Bullet's contacts hurt"),
    beacons=boolean("Whether each animal makes for its beacon"),
    barrier=Column("As the rules have it"),
    territory=Column("As the rules have it"),
    air_temperature=Column("Now, at the height of the shore", "C"),
    water_temperature=Column("Now", "C"),
)


class GroundGrids(NamedTuple):
    """The crater as the kernels see it. Each array is a square grid, centred on the origin and indexed [x, y]."""

    heights: Array
    rough: Array  # On the same grid: whether there is a cliff, a rock or a trunk.
    light: Array  # On the same grid: the share of the daylight that reaches the ground.
    cell: float  # The spacing of those three grids, in metres.
    forage: Array  # Joules of turf or plankton, in cells of FORAGE_CELL.
    litter: Array  # On the forage's grid: dead matter, against the richest.
    lava: Array  # On the forage's grid: the share of the ground that eruptions have covered.
    warmth: Array  # On the forage's grid: how many degrees warmer than the shore it is.
    colours: Array  # On the forage's grid: the ground's red, green and blue, with its lava.
