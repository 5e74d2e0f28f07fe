"""The pace of life in the sandbox. Bodies move in real time, and all else is hurried, so these are set for play."""

TICK, THINK_EVERY, GROW_EVERY, COUNT_EVERY = 0.1, 5, 20, 100  # seconds, and then ticks
DAY_SECONDS, DAY_MASS = 20.0, 100.0  # A day lasts this long for an animal of this many kg,
PLANT_DAY = 8.0  # and this long for a plant.
TEMPO = 1 / 6  # A day goes with mass to this power, as a stride does, so all sizes walk as many lengths in one.
WORK_SHARE = 0.03  # No animal is on the move all day. What is seen of its work stands for this share of a day's.
LIFE_DAYS, GROWING_DAYS, CARRYING_DAYS, HEALING_DAYS, ROTTING_DAYS = 40.0, 7.0, 4.0, 5.0, 8.0
RATE_SCALING = 2.25  # Its rates and stores go with its stature to this power, which is Kleiber's law.
# It breeds when it is less hungry than the first, to which age adds up to the second. Without that, a herd at the
# limit of its food stops breeding, and then all die of age together.
FED_ENOUGH, LAST_CHANCE = 0.4, 0.45
MEAL_DAYS, BITE_DAYS, PAIN_DAYS = 0.2, 0.04, 0.3  # to fill its gut, between bites, and for pain to fade
SIGHT, SMELL, TOUCH, CALLING = (
    12.0,
    9.0,
    0.9,
    3.0,
)  # Ranges in its own size. A mate or a queen is sensed farther off.
LARGEST_PREY, SMALLEST_PREY, GULP, STRONGEST_HELD = 2.5, 0.002, 0.05, 2.0  # against its own mass
FORAGE, FORAGE_DAYS, FORAGE_CELL = 4.0, 5.0, 8.0  # W/m2 of the richest turf or plankton, what stands of that, and m
LEAF_FOOD, FRUIT_SHARE, WOOD_COST = 2e6, 0.3, 1.5  # J/m2 of leaf. A crop of fruit, and growing up, against all of that.
PLANT_DAYS, WITHERING_DAYS, SEEDLING = 200.0, 6.0, 0.25  # for a plant 1 m high, and its share of its height at first
NEWBORN_FAT = 0.15  # of its depots
MEAT_FOOD = 2.5e6  # J for each kg of a carcass, besides its stores. Growing costs less than that, as it is hurried.
