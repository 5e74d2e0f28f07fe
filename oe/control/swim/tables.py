"""The swimming controllers' tables."""

from oe.core.world import Column, Component, boolean, integer, reference, vector

PITCH, ROLL, YAW = range(3)  # The places in a mover's `steering`.

SWIMMERS = Component(  # One row for each creature.
    "swimmers",
    prone=Column("How far it leans forwards from its sculpted pose, to swim level", "rad"),
    length=Column("From nose to tail, as it swims", "m"),
    trim=vector("How far its centre of buoyancy moves as it leans all that way", "m"),
    diving_trim=vector("How far that moves for each radian that it means to climb", "m"),
    quickness=Column("Its stroke rate in a sprint, against its build's `stroke_rate`"),
    cruise=Column("Its stroke rate in a cruise, against that in a sprint"),
    steepest=Column("Its steepest dive or climb", "rad"),
    stiffness=vector("How hard it steers for each radian of error in pitch, roll and yaw"),
    damping=vector("How hard it steers against spinning in each"),
    reverses=boolean("Whether it can go either end first"),
)
AIMED_LINKS = Component(  # Tentacles, feet and heads, which a swimmer holds in line with the flow.
    "aimed_links",
    link=reference("links", "The link that is aimed"),
    first_axis=reference("axes", "The first axis of its joint"),
    axis_count=integer("How many axes that has"),
    chord=vector("The way that it points, at rest"),
    aim=vector("The way that it should point: right, ahead and up, as the body swims"),
    swing=vector("How far that aim swings with each stroke"),
    lag=Column("Of that swing", "cycles"),
    rudder=Column("How far it turns towards the inside of a full turn", "rad"),
    weathercock=Column("If it leads: how far it turns into the flow, for each radian of sideslip"),
    kicks=boolean("Whether it is a foot that turns out along `swing` for each kick"),
    breathes=boolean("Whether it is a head or neck, which is raised for a breath"),
)
FLIPPERS = Component(  # Fins and wings that fly under water.
    "flippers",
    link=reference("links", "Its own link"),
    first_axis=reference("axes", "The first axis of its joint"),
    axis_count=integer("How many axes that has"),
    twist=reference("axes", "The one that turns it about its span, if any"),
    span=vector("From its root to where its force acts, at rest", "m"),
    normal=vector("Out of one face, at rest"),
    side=Column("1 on the right, and -1 on the left"),
    sweep=Column("How far it is swept back as it strokes", "rad"),
    swing=Column("How far it flaps either way", "rad"),
    attack=Column("The angle at which it meets the flow", "rad"),
    lead=Column("How far ahead in the stroke it is feathered for", "cycles"),
    pitching=Column("To pitch nose up: how far it droops, and how much more angle of attack it takes", "rad", (2,)),
    rolling=Column("How far its angle of attack changes in a full roll", "rad"),
    yawing=Column("On the inside of a full turn: the share of its stroke that it gives up"),
    sculls=boolean("Whether it cannot turn its edge to the flow, and follows `stroke` instead of flying"),
    stroke=Column("If it sculls: the middle, swing and lag of each axis", "rad, rad, cycles", (3, 3)),
    rudders=Column("If it sculls: how those middles and swings change, to pitch, roll and yaw", "rad", (3, 2, 3)),
    hurry=Column("If it sculls: how much faster than on average it goes at the start of its cycle"),
    is_wing=boolean("Whether it is a wing, which strokes only under the surface"),
    furl=Column("For a wing: how far it stays folded as it strokes"),
)
