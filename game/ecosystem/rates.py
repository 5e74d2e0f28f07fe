"""The pace of life in the sandbox. Bodies move in real time, and all else is hurried, so these are set for play."""

TICK = 0.1  # seconds
THINK_EVERY, GROW_EVERY, CENSUS_EVERY = 5, 20, 100  # ticks
THINK_SECONDS = TICK * THINK_EVERY
DAY_SECONDS, DAY_MASS = 20.0, 100.0  # A day lasts this many seconds for an animal of this many kg.
DAY_SCALING = 1 / 6  # A day goes with mass to this power, as a stride does, so all sizes walk as many lengths in one.
PLANT_DAY, YEAR = 8.0, 480.0  # seconds
WORK_SHARE = 0.03  # No animal is on the move all day. What is seen of its work stands for this share of a day's.
LIFE_DAYS, GROWING_DAYS, GESTATION_DAYS, ROTTING_DAYS = 40.0, 7.0, 4.0, 8.0
MEAL_DAYS, BITE_DAYS, PAIN_DAYS = 0.2, 0.04, 0.3  # to fill a gut, between bites, and for pain to fade
RATE_SCALING = 2.25  # An animal's rates and stores go with its stature to this power, which is Kleiber's law.
FED_ENOUGH = 0.4  # An animal is content when its hunger is below this, and a hunter breeds only then.
OLD_AGE_ALLOWANCE = 0.45  # Age adds up to this much to that limit, or in lean years none would breed before dying.
# Any other breeds until it has burnt this share of its flesh, and if it is hungry its young start with less, down to
# the second share. If it waited to be fed, a herd at the limit of its food would die of age, with nothing selected.
TOO_THIN, LEAST_PROVISION = 0.6, 0.3
TOO_THIN_TO_COURT = 0.2  # For a male, who would otherwise go from one female to the next until he starved.
STUNTED = 0.25  # The pace at which the young grow while they are starving. A hunter's young wait.
GRIP = 3.0  # m/s2. About the hardest that a runner in Bullet speeds up, brakes or corners.
SIGHT, SMELL, TOUCH = 12.0, 9.0, 0.9  # The ranges of the senses, in body sizes.
STRIKE_DAYS = 0.035  # How long a far animal's lunge or kick lasts.
STALKER_SEEN = 0.45  # A hunter that stalks is noticed at this share of the usual distance.
CALLING = 3.0  # A mate or a queen is sensed this many times as far.
# Against an animal's own mass: its largest and smallest prey, what it swallows whole, and what it can hold.
LARGEST_PREY, SMALLEST_PREY, LARGEST_GULP, HEAVIEST_HELD = 2.5, 0.002, 0.05, 2.0
FIDGET_OFFSET = 3.7  # Moments between the fidgets of one animal and those of the next.
FORAGE, FORAGE_DAYS = 4.0, 5.0  # The richest turf or plankton grows this many W/m2, and this many days' growth stands.
FORAGE_CELL, TURF_HEIGHT = 8.0, 0.12  # metres
# A small eater takes only the tenderest shoots and spoils the rest, or the island would feed millions of them. One that
# burns the first of these watts at rest spoils none, and a smaller one spoils by this power of its smallness.
THRIFTY_BASAL, SPOILING = 150.0, 0.44
# The same for a flightless one that takes days to cross a patch. It cannot pick and choose, and would starve on less.
SLOW_THRIFTY_BASAL, SLOW_SPOILING = 8.0, 0.5
LEAF_ENERGY = 2e6  # J/m2
FRUIT_SHARE, WOOD_COST = 0.3, 1.5  # A crop of fruit, and growing up, against the energy in all a plant's leaves.
PLANT_DAYS, WITHERING_DAYS = 200.0, 6.0  # The life of a plant 1 m high, and how long one lasts with no income.
SEEDLING = 0.25  # of a plant's full height
NEWBORN_FAT, RELEASED_FAT = 0.15, 0.6  # How full an animal's depots are at first.
MEAT_ENERGY = 2.5e6  # J for each kg of a carcass, besides its stores. Growing costs less than that, as it is hurried.
