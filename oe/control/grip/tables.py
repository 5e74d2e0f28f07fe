"""The tables of what a body can take hold with, and of what it is doing with them."""

from oe.core.world import Column, Component, boolean, integer, reference, state, vector

SOLE, CLAWS, HAND, PADS, SUCKERS, JAWS, TAIL = range(7)  # What a grip holds with.
GRIP_NAMES = ("foot", "claws", "hand", "pads", "suckers", "jaws", "tail")
FREE, STANDING, ON_SURFACE, ON_BOUGH, ON_THING = range(5)  # What it is on. Only the last three have a constraint.
IDLE, CLIMB, HANG, APPROACH, FETCH, RISE = range(6)  # What a creature is doing with its grips.
NO_MISHAP, SLIPPED, OUT_OF_REACH, TOO_HEAVY = range(4)  # Why that last came to nothing.
NO_THING = -1
FEWEST_LIMBS = 3  # A body with fewer has none to spare for reaching, and cannot climb.

GRIPS = Component(
    "grips",
    kind=integer("SOLE, CLAWS, HAND, PADS, SUCKERS, JAWS or TAIL"),
    link=reference("links", "The link that holds `point`"),
    point=vector("Where it is pinned to a surface: a wrist, an ankle or a tip", "m"),
    sole=Column("From there to the surface", "m"),
    palm_link=reference("links", "The link that holds `palm`"),
    palm=vector("Where it holds a thing", "m"),
    facing=vector("The direction from there to the middle of the thing"),
    support=vector("For a foot: the middle of the patch that it stands on", "m"),
    span=Column("The radius of the largest thing that it closes on, or 0 if it cannot close", "m"),
    base=reference("links", "The link that its limb hangs from"),
    root=vector("Where that limb starts", "m"),
    reach=Column("From `root` to `point`, straightened", "m"),
    leg=reference("legs", "The leg that it ends, if any"),
    climbs=boolean("Whether its limb steps in a climb"),
    station=vector("In a climb, from `root` to the middle of its step: right, ahead, and towards the surface", "m"),
    on_bark=Column("The most force that it bears on wood", "N"),
    on_rock=Column("The same on rock or earth", "N"),
    on_thing=Column("The same when it is closed on a thing", "N"),
    **state(
        on=integer("FREE, STANDING, ON_SURFACE, ON_BOUGH or ON_THING"),
        bears=Column("The most force that its present hold bears", "N"),
        anchor=vector("Where it has taken hold, or where it let go, in the world", "m"),
        normal=vector("Out of the surface there"),
        lean=vector("The normal of the surface that its limb's base is leaning to, which it looks for"),
        progress=Column("Through its step. Past 1 it is feeling for the surface"),
    ),
)
GRIPPERS = Component(  # One row for each creature.
    "grippers",
    first_grip=reference("grips", "The first of its grips"),
    grip_count=integer("How many grips it has"),
    limb_count=integer("How many of them step in a climb"),
    reach=Column("The reach that sets their stride: between the shortest and the mean", "m"),
    ahead=vector("The direction of its body that leads in a climb"),
    back=vector("The direction that faces away from the surface"),
    head=reference("links", "The link of its head"),
    nose=vector("The point of its body that is farthest along `ahead`", "m"),
    **state(
        willing=boolean("Whether it has been asked to climb what it meets"),
        activity=integer("IDLE, CLIMB, HANG, APPROACH, FETCH or RISE"),
        activity_time=Column("Since that began, in sqrt(reach / g)"),
        mishap=integer("NO_MISHAP, SLIPPED, OUT_OF_REACH or TOO_HEAVY"),
        slips=integer("How many holds have been torn off"),
        pace=vector("The eased shares of its speed: right, ahead, and turning left"),
        caution=Column("From 0, with grip to spare, to 1"),
        unheld_time=Column("For how long nothing has held it, in sqrt(reach / g)"),
        level_time=Column("For how long it has been on ground that it could walk on, in sqrt(reach / g)"),
        steepness=Column("Of the surface that it is on", "rad"),
        bough_near=boolean("Whether there is a bough that it could hang from"),
        thing=Column("The number of the thing that it is fetching or carrying, or NO_THING", dtype=int),
        fetcher=reference("grips", "The grip that does so"),
        goal=vector("Where the middle of that thing is", "m"),
        goal_radius=Column("Of that thing", "m"),
    ),
)
