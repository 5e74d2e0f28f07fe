"""The tables of what a body fights with."""

from oe.core.world import Column, Component, integer, reference, vector

# What does the harm. The first three are mouths, and the last is any part of a body that runs into another.
HARMS = ("teeth", "beak", "jaws", "claws", "hooves", "feet", "arms", "horns", "sting", "club", "tail", "mass")
TEETH, BEAK, JAWS, CLAWS, HOOVES, FEET, ARMS, HORNS, STING, CLUB, TAIL, MASS = range(len(HARMS))
MOUTHS = (TEETH, BEAK, JAWS)

WEAPONS = Component(  # One row for each mouth, limb, horned head or tail that a body strikes with.
    "weapons",
    kind=integer("Its place in HARMS"),
    link=reference("links", "The link that carries it"),
    point=vector("Where it strikes from", "m"),
    tip=vector("What it points at its foe: the tip of a horn, or else `point`", "m"),
    radius=Column("A contact within this distance of `point` is the weapon's", "m"),
    base=reference("links", "The link that its neck, limb or tail hangs from"),
    root=vector("Where that starts", "m"),
    reach=Column("From `root` to `point`, straightened", "m"),
    leg=reference("legs", "The leg that it ends, if any"),
    facing=integer("1 if it strikes ahead of the body, or -1 if behind"),
    work=Column("The harm of one full bite or blow", "J"),
    hold=Column("The most force with which it holds another creature, or 0 if it cannot seize", "N"),
)
SPIKES = Component(  # Horns, quills and stings, which also hurt whatever runs onto them.
    "spikes",
    link=reference("links", "The link that carries it"),
    tip=vector("Its point", "m"),
    length=Column("From its root to its tip", "m"),
)
